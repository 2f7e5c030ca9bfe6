"""Models of other languages than English, and texts in another language than their model's."""

import json
import re
import shutil
import warnings
from hashlib import sha256

import pytest
from attrs import evolve

import corefkit
from corefkit._pipeline.language import other_language
from corefkit._runtime.plugins.registry import load_plugin_file
from corefkit.document import Chain, Document, Mention
from corefkit.errors import CorefkitWarning

GERMAN = (
    "Maria fand eine alte Karte auf dem Dachboden. Sie zeigte sie ihrem Bruder, und er erkannte "
    "die Insel sofort. Am Samstag mieteten die beiden ein Boot."
)
ENGLISH = (
    "Maria found an old map in the attic. She showed it to her brother, and he recognised the "
    "island at once. On Saturday the two of them rented a boat."
)
CHINESE = (
    "玛丽在阁楼上发现了一张旧地图。她把地图给哥哥看，他立刻认出了那座岛。星期六，他们租了一条船。"
)
DUTCH_STORY = (
    "[{}|1] vond [een oude kaart|2] op de zolder van het huis. [Ze|1] liet [de kaart|2] aan "
    "[{}|3] zien, en [hij|3] herkende het eiland meteen. Op zaterdag huurden zij samen een boot."
)
DUTCH_PEOPLE = [("Anna", "Kees"), ("Marieke", "Jan"), ("Els", "Pieter"), ("Noor", "Daan")]
CHINESE_STORY = "[{}|1]发现了[一张地图|2]。[她|1]把[地图|2]给[{}|3]看，[他|3]笑了。"
CHINESE_PEOPLE = [("玛丽", "王明"), ("小红", "李强"), ("张丽华", "大卫"), ("安娜", "刘建国")]


def annotated(marked):
    text, chains = "", {}
    for before, mention, chain in re.findall(r"([^\[]*)(?:\[(.*?)\|(\d)\])?", marked):
        text += before + mention
        if mention:
            chains.setdefault(chain, []).append(
                Mention(len(text) - len(mention), len(text), mention)
            )
    return Document(text, chains=tuple(Chain(tuple(found)) for found in chains.values()))


def stories(story, people):
    return [annotated(story.format(she, he)) for she, _ in people for _, he in people]


def spans(document):
    return [[(m.start, m.end, m.text) for m in chain.mentions] for chain in document.chains]


@pytest.fixture(scope="module")
def small(tiny_encoder):
    """Settings with which the recipe `multilingual` trains in seconds."""
    sizes = {"width": 16, "least_steps": 60, "rate": 0.03, "dropout": 0.0}
    return {
        "encoder.path": str(tiny_encoder),
        "encoder.layers": [1, 2],
        "encoder.sha256": sha256((tiny_encoder / "model.safetensors").read_bytes()).hexdigest(),
        "selector.floor": 0.0,  # these stories are so easy that no wrong candidate would be left
        "learner.min_leaf": 2,
        **{f"{stage}.{k}": v for stage in ("detector", "selector") for k, v in sizes.items()},
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dutch")
    corefkit.write(stories(DUTCH_STORY, DUTCH_PEOPLE), folder / "corpus.jsonl")
    return folder


@pytest.fixture(scope="module")
def dutch(folder, small, cli):
    """The file of a Dutch model."""
    flags = [f"--set={key}={value}" for key, value in small.items()]
    model = folder / "dutch.corefkit"
    recipe = ("--recipe", "multilingual", "--language", "nl")
    result = cli("train", folder / "corpus.jsonl", *recipe, *flags, "-o", model)
    assert result.exit_code == 0, result.stderr
    return model


def test_a_dutch_model_resolves_raw_text_from_python_and_the_command_line(dutch, cli):
    story = annotated(DUTCH_STORY.format("Anna", "Jan"))
    resolver = corefkit.load(dutch)
    assert spans(resolver(story.text)) == spans(story)
    recipe = resolver.manifest["recipe"]
    assert (recipe["language"], recipe["annotator"]["language"]) == ("nl", "nl")
    assert recipe["parser"] is None
    result = cli("resolve", "--model", dutch, "--text", story.text, "--to", "json")
    assert len(json.loads(result.stdout)["clusters"]) == 3


def test_it_is_explained_and_evaluated(dutch, folder, cli):
    text = annotated(DUTCH_STORY.format("Anna", "Jan")).text
    explained = cli("explain", "--model", dutch, "--text", text, "--mention", "hij")
    assert explained.exit_code == 0, explained.stderr
    assert re.search("hij.*Jan", explained.stdout, re.DOTALL)
    assert corefkit.evaluate(folder / "corpus.jsonl", dutch, errors=True).scores["muc"].f1 > 90


def test_an_unlikely_span_is_no_singleton(dutch):
    def found(**settings):
        settings["detector.threshold"] = 0.001
        return corefkit.load(dutch, singletons="keep", settings=settings)(
            "Op zolder lag iets ouds."
        )

    assert len(found().chains) < len(found(singleton_threshold=0).chains)


def test_a_study_takes_the_recipe_by_name(small, folder, cli):
    corefkit.write(stories(DUTCH_STORY, [("Anna", "Els")]), folder / "test.jsonl")
    settings = "\n".join(f"{key} = {json.dumps(value)}" for key, value in small.items())
    (folder / "study.toml").write_text(
        f'[settings]\nlanguage = "nl"\n{settings}\n'
        '[corpora.nl]\ntrain = "corpus.jsonl"\ntest = "test.jsonl"\n'
        '[[systems]]\nname = "any"\nrecipe = "multilingual"\n'
    )
    result = cli("study", folder / "study.toml", "-o", folder / "results")
    assert result.exit_code == 0, result.stderr
    assert "any" in (folder / "results" / "results.csv").read_text()


def test_it_does_not_rewrite_with_english_grammar(dutch, cli):
    result = cli("resolve", "--model", dutch, "--text", "Anna kwam. Ze at.", "--rewrite")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no rewriter for Dutch" in result.stderr


def test_the_example_package_publishes_it(dutch, examples, tmp_path):
    package = shutil.copytree(examples / "corefkit-dutch" / "corefkit_dutch", tmp_path / "package")
    shutil.copy(dutch, package)
    registry = corefkit.load_registry([load_plugin_file(package / "__init__.py")])
    assert corefkit.load("dutch", registry=registry).manifest["recipe"]["language"] == "nl"
    assert corefkit.load(registry=registry).manifest["recipe"]["language"] == "en"


def test_a_script_without_spaces_trains_and_resolves_with_right_offsets(small):
    corpus = stories(CHINESE_STORY, CHINESE_PEOPLE)
    resolver = corefkit.train(corpus, "multilingual", settings={**small, "language": "zh"})
    story = annotated(CHINESE_STORY.format("张丽华", "王明"))
    assert spans(resolver(story.text)) == spans(story)


@pytest.mark.parametrize("strategy", ["closest-first", "best-first", "round-robin"])
def test_every_strategy_works_without_trees(strategy, small, folder):
    settings = {**small, "language": "nl", "strategy": strategy}
    resolver = corefkit.train(
        folder / "corpus.jsonl", "multilingual", settings=settings, checkpoints=folder / "kept"
    )
    story = annotated(DUTCH_STORY.format("Els", "Kees"))
    assert spans(resolver(story.text)) == spans(story)


def test_a_model_goes_on_to_another_language(dutch):
    corpus, story = stories(CHINESE_STORY, CHINESE_PEOPLE), CHINESE_STORY.format("张丽华", "王明")
    story = annotated(story)
    assert spans(corefkit.load(dutch)(story.text)) != spans(story)
    resolver = corefkit.train(corpus, init=dutch, settings={"language": "zh"})
    assert spans(resolver(story.text)) == spans(story)
    assert resolver.manifest["recipe"]["annotator"]["language"] == "zh"


def test_trees_are_used_if_the_corpus_has_them(small, examples):
    quick = {f"{stage}.least_steps": 5 for stage in ("parser", "detector", "selector")}
    settings = {**small, **quick, "parser.width": 16, "language": "en"}
    resolver = corefkit.train(examples / "tiny" / "train.conllu", "multilingual", settings=settings)
    assert resolver("Maria waved. She left.").syntax is not None


def test_a_helping_corpus_gives_neither_its_guidelines_nor_a_parser(small, examples):
    english = corefkit.read(examples / "tiny" / "train.conllu")
    corpus = [evolve(d, guidelines="english") for d in english] + stories(DUTCH_STORY, DUTCH_PEOPLE)
    quick = {f"{stage}.least_steps": 5 for stage in ("detector", "selector")}
    settings = {**small, **quick, "language": "nl"}
    recipe = corefkit.train(corpus, "multilingual", settings=settings).manifest["recipe"]
    assert (recipe["guidelines"], recipe["parser"]) == (None, None)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ((), "is in Dutch and the recipe is for English; use --recipe multilingual --language nl"),
        (("--language", "nl"), "the annotator spacy is for English, not Dutch"),
        (("--recipe", "universal", "--syntax", "predicted"), "is in Dutch and the recipe is for"),
        (("--recipe", "multilingual", "--language", "de"), "is for German; use --language nl"),
        (("--recipe", "multilingual", "--language", "Dutch"), "a code such as nl"),
    ],
)
def test_training_in_the_wrong_language_is_refused(flags, message, folder, examples, cli):
    flags = [examples / "recipes" / "universal.toml" if f == "universal" else f for f in flags]
    result = cli("train", folder / "corpus.jsonl", *flags, "-o", folder / "never.corefkit")
    assert result.exit_code == 2
    assert message in result.stderr


def test_german_gets_no_chains_no_rewriting_and_one_message(cli, tmp_path):
    (path := tmp_path / "german.txt").write_text(GERMAN, encoding="utf-8")
    found, rewritten = cli("resolve", path, "--to", "json"), cli("resolve", path, "--rewrite")
    assert json.loads(found.stdout)["clusters"] == []
    assert rewritten.stdout.strip() == GERMAN
    for result in (found, rewritten):
        (message,) = result.stderr.splitlines()
        assert result.exit_code == 0
        assert re.search("german.txt.* is in German.*--language de.*check_language=false", message)


def test_german_keeps_its_words_in_every_other_command(cli, tmp_path):
    (path := tmp_path / "german.txt").write_text(GERMAN, encoding="utf-8")
    cli("resolve", path, "-o", tmp_path / "first.conll")
    again = cli("resolve", tmp_path / "first.conll", "--to", "conll2012")
    assert again.stdout == (tmp_path / "first.conll").read_text(encoding="utf-8")
    assert "Dachboden" in again.stdout
    explained = cli("explain", path, "--mention", "ihrem")
    assert (explained.exit_code, "is in German" in explained.stderr) == (0, True)
    marked = annotated(f"[Maria|1] sah, dass [she|1] kam. {GERMAN}")
    with pytest.warns(CorefkitWarning, match="is in German"):
        assert corefkit.rewrite(marked) == marked.text


def test_only_the_foreign_document_of_a_batch_is_passed_over():
    with pytest.warns(CorefkitWarning, match="is in Chinese") as caught:
        before, foreign, after = corefkit.load().pipe([ENGLISH, CHINESE, ENGLISH])
    assert len(caught) == 1
    assert (foreign.text, foreign.chains, foreign.error) == (CHINESE, (), None)
    assert spans(before) == spans(after) != []


def test_the_check_can_be_turned_off_and_a_model_with_no_language_has_none(examples):
    nameless = corefkit.train(examples / "tiny" / "train.conllu", examples / "recipes" / "sc.toml")
    for resolver in (corefkit.load(settings={"annotator.check_language": False}), nameless):
        with warnings.catch_warnings(action="error", category=CorefkitWarning):
            assert resolver(GERMAN, mentions=[(0, 5), (46, 49)]).syntax is not None


@pytest.mark.parametrize(
    ("text", "own", "found"),
    [
        (GERMAN, "en", "de"),
        (ENGLISH, "de", "en"),
        (CHINESE, "en", "zh"),
        (f"{GERMAN * 60} {ENGLISH} {GERMAN * 60}", "en", "de"),
        (GERMAN, "de", None),
        (GERMAN[:90], "en", None),
        (f"{GERMAN} {ENGLISH}", "en", None),
        (f"{GERMAN * 200} {ENGLISH * 50}", "en", None),
        (GERMAN, "gsw", None),
        ("ACGTTGCA" * 100, "en", None),
        ("12 \ud800 \0" * 100, "en", None),
    ],
    ids=range(11),
)
def test_only_a_clear_case_is_another_language(text, own, found):
    assert other_language(Document(text), own) == found


def test_no_english_passage_is_taken_for_another_language(data):
    documents = list(corefkit.read_corpus("gap:development"))
    assert {other_language(document, "en") for document in documents} == {None}
