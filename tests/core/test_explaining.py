"""`corefkit.explain` and its command."""

import json

import numpy as np
import pytest
from attrs import evolve

import corefkit
from corefkit.errors import InputError, UsageError

STRATEGIES = ["closest-first", "best-first", "round-robin", "ranking"]
LEARNERS = ["c5", "maxent", "liblinear", "lightgbm"]
TEXT = "Maria waved. Tom thanked her. Then Tom gave her the key."


@pytest.fixture(scope="module")
def trained(examples):
    corpus = list(corefkit.read(examples / "tiny" / "train.conllu"))

    def train(strategy, learner, **more):
        settings = {"strategy": {"name": strategy}, "learner": learner, "describer": "ud", **more}
        settings |= {"mentions": "given", "syntax": "given"}
        if learner == "lightgbm":
            settings |= {"learner.trees": 10, "learner.min_leaf": 5}
        return corefkit.train(corpus, examples / "recipes" / "tc_new.toml", settings=settings)

    return train


@pytest.fixture(scope="module")
def story(examples):
    return next(corefkit.read(examples / "tiny" / "dev.conllu"))


def pronouns(document):
    """Each pronoun's `TEXT:N` and its start."""
    words = [
        document.text[a:b]
        for a, b in zip(document.tokens.starts, document.tokens.ends, strict=True)
    ]
    starts = {m.start for chain in document.chains for m in chain.mentions}
    return [
        (f"{word}:{words[: n + 1].count(word)}", document.tokens.starts[n])
        for n, word in enumerate(words)
        if document.syntax.upos[n] == "PRON" and document.tokens.starts[n] in starts
    ]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("learner", LEARNERS)
def test_explain_reports_the_scores_that_resolve_used(
    trained, story, monkeypatch, strategy, learner
):
    if learner == "liblinear":
        pytest.importorskip("liblinear")
    resolver, used = trained(strategy, learner), {}
    decide = corefkit._pipeline.stages.decide

    def watching(strategy, block, predict):
        verdict, mentions = decide(strategy, block, predict), block.mentions
        for pair, (anaphor, other) in enumerate(zip(block.anaphor, block.candidate, strict=True)):
            merit = None if np.isnan(verdict.merit[pair]) else verdict.merit[pair]
            trace = {name: column[pair] for name, column in verdict.trace.items()}
            scores = used.setdefault((mentions.start[anaphor], mentions.end[anaphor]), {})
            scores[mentions.start[other], mentions.end[other]] = merit, verdict.support[pair], trace
        return verdict

    with monkeypatch.context() as patch:
        patch.setattr(corefkit._pipeline.stages, "decide", watching)
        chains = resolver(story).chains
    links = {
        (m.start, m.end): ([chain.mentions[m.antecedent].start], m.confidence)
        for chain in chains
        for m in chain.mentions
        if m.antecedent is not None
    }
    for mention, start in pronouns(story)[:3]:
        found = corefkit.explain(story, mention, resolver)
        span = (start, found.end)
        assert {(c.start, c.end): (c.merit, c.support, c.trace) for c in found.candidates} == used[
            span
        ]
        chosen = [c.start for c in found.candidates if c.chosen]
        assert (chosen, found.confidence) == links.get(span, ([], None))
        assert (found.matches or found.candidates)[0].reasons


@pytest.mark.parametrize("leaning", [{}, {"strategy.odds_00": 30}, {"strategy.threshold": 0.9}])
def test_the_matches_add_up_to_the_records(trained, story, leaning):
    resolver = trained("round-robin", "maxent", **leaning)
    found = corefkit.explain(story, pronouns(story)[-1][0], resolver, top=100)
    count = len(found.candidates)
    assert count > 2 and len(found.matches) == count * (count - 1) // 2
    for place, candidate in enumerate(found.candidates):
        own = [match for match in found.matches if place in (match.first, match.second)]
        winners = [getattr(m, m.result) for m in own if m.result in ("first", "second")]
        assert candidate.trace["wins"] == winners.count(place)
        assert candidate.trace["losses"] == len(winners) - winners.count(place)
        assert candidate.trace["00s"] == sum(match.result == "neither" for match in own)


@pytest.mark.parametrize(
    ("strategy", "setting", "reason"),
    [
        ("round-robin", {"strategy.odds_00": 1e6}, "no candidate's record is above 0"),
        ("ranking", {"strategy.new_bias": 100}, '"no antecedent" outscores'),
        ("best-first", {"strategy.threshold": 1}, "no probability is above the threshold"),
    ],
)
def test_an_unresolved_mention_is_given_its_reason(trained, story, strategy, setting, reason):
    found = corefkit.explain(story, pronouns(story)[0][0], trained(strategy, "c5", **setting))
    assert found.outcome.startswith(f"Unresolved: {reason}")


def test_an_object_kept_from_its_subject_is_not_said_to_be_another_person():
    resolver = corefkit.load(settings={"strategy.new_bias": -100})
    found = corefkit.explain("Maria saw her.", "her", resolver)
    assert found.outcome == (
        "Unresolved: each acceptable candidate's chain is kept apart from it "
        "by names, gender, number, grammar or distance."
    )


def test_words_are_found_whole_and_counted_through_the_documents(toy):
    resolver = corefkit.load(toy.model, registry=toy.registry)
    one = corefkit.Document("There, Maria met her\nfather.", "one")
    two = evolve(one, text=TEXT, id="two")

    def place(mention):
        found = corefkit.explain([one, two], mention, resolver)
        return found.document, found.start

    assert [place("her"), place("her:3"), place("TOM:2")] == [("one", 17), ("two", 44), ("two", 35)]
    assert "not among the mentions" in corefkit.explain(one, "her father", resolver).outcome
    assert "no candidates" in corefkit.explain(one, "Maria", resolver).outcome
    with pytest.raises(InputError, match="'her' occurs only 3 times"):
        place("her:4")
    with pytest.raises(InputError, match="write '10:30:1'"):
        place("10:30")
    assert corefkit.explain("We met Maria’s dog.", "Maria's", resolver).start == 7


def test_offsets_are_those_of_the_marked_up_text(cli, toy):
    text = "<p title='her'><b>Maria</b> waved. Tom thanked her."
    args = ("--text", text, "--markup", "html", "--mention", "her", "--json")
    found = json.loads(cli("explain", *args, *toy.flags).stdout)
    assert (found["start"], found["candidates"][0]["start"]) == (
        text.rindex("her"),
        text.index("Maria"),
    )


def test_the_command_prints_the_tournament_and_the_path_through_the_tree(
    cli, trained, examples, story, tmp_path
):
    trained("round-robin", "c5").save(tmp_path / "tree.corefkit")
    args = ("--model", tmp_path / "tree.corefkit", "--mention", pronouns(story)[-1][0], "--top", 3)
    lines = cli("explain", examples / "tiny" / "dev.conllu", *args).stdout.splitlines()
    assert lines[4].split()[-4:] == ["wins", "losses", "00s", "record"]
    assert "more; --top shows them" in lines[8]
    assert [line.split()[-3:].index(".") for line in lines[12:15]] == [0, 1, 2]
    assert lines[-1].split()[:2] in (["class", "10"], ["class", "01"], ["class", "00"])


@pytest.mark.parametrize("given", [[TEXT], [TEXT.split()]], ids=["texts", "tokens"])
def test_a_list_of_anything_but_documents_is_refused(given):
    with pytest.raises(UsageError, match="a string or Documents"):
        corefkit.explain(given, "her")


def test_a_mention_is_explained_with_its_history(cli, tmp_path):
    text, history = "Where did she go?", ["Maria Lopez left the office."]
    found = corefkit.explain(text, "she", history=history)
    assert (found.start, found.end) == (10, 13)
    assert found.outcome.startswith('Linked to "Maria Lopez"')
    assert next(one.start for one in found.candidates if one.chosen) == -len(history[0] + "\n\n")
    (path := tmp_path / "chat.jsonl").write_text(json.dumps({"text": text, "before": history}))
    assert found.outcome in cli("explain", path, "--mention=she", "--history-field=before").stdout
