import gc
import io
import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from attrs import evolve, frozen

import corefkit
from corefkit._pipeline.pipeline import MentionFinder
from corefkit._pipeline.python_input import document_of
from corefkit._runtime.plugins.registry import Entry, Registry, load_registry
from corefkit.document import Turn
from corefkit.errors import InputError, ModelError, PluginError, UsageError

STORY = "Maria waved. Tom thanked her."
SENTENCES = [["Maria", "waved", "."], [], ["Tom", "thanked", "her", "."]]


@pytest.fixture(scope="module")
def resolver(toy):
    return corefkit.load(toy.model, registry=toy.registry)


def texts(document):
    return [[mention.text for mention in chain.mentions] for chain in document.chains]


def ready(registry, **models):
    """The registry with these ready models, each a path and a priority, in place of its own."""
    entries = [entry for entry in registry.entries if entry.kind != "model"]
    for name, (path, priority) in models.items():
        component = frozen(type("Ready", (), {"path": path, "priority": priority}))
        entries.append(Entry("model", name.replace("_", "-"), component, "test", None))
    return Registry(tuple(entries))


def test_a_string_is_resolved_and_nothing_is_printed(resolver, capfd):
    assert texts(resolver(STORY)) == [["Maria", "her"]]
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("empty", ["", " \n", [], [[]]])
def test_empty_input_has_no_chains(resolver, empty):
    assert resolver(empty).chains == ()


def test_sentences_of_tokens_are_kept(resolver):
    document = resolver(SENTENCES)
    assert document.text == "Maria waved . Tom thanked her ."
    assert document.tokens.sentences == (0, 3)
    assert texts(document) == [["Maria", "her"]]


def test_speakers_go_by_sentence_by_token_or_by_offset():
    turns = (Turn(0, 13, "A"), Turn(14, 31, "B"))
    assert document_of(SENTENCES, ["A", None, "B"]).turns == turns
    assert document_of(SENTENCES, [["A"] * 3, [], ["B"] * 4]).turns == turns
    assert document_of(SENTENCES, iter(["A", None, "B"])).turns == turns
    assert document_of("x" * 31, zip([0, 14], [13, 31], "AB", strict=True)).turns == turns
    assert document_of("x" * 31, [(14, 31, "B"), (0, 13, "A")]).turns == turns


def test_the_callers_mentions_replace_the_detectors(toy):
    resolver = corefkit.load(toy.model, singletons="keep", registry=toy.registry)
    assert texts(resolver(STORY)) == [["Maria", "her"], ["Tom"]]
    expected = [["Maria", "her"], ["waved"]]
    assert texts(resolver(STORY, mentions=[(25, 28), (0, 5), (6, 11)])) == expected
    assert texts(resolver(SENTENCES, mentions=[(0, 1), (1, 2), (5, 6)])) == expected
    assert texts(resolver(STORY, mentions=[])) == []


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (b"bytes", {}, "not bytes"),
        (None, {}, "not NoneType"),
        (["One text.", "Another."], {}, "use pipe"),
        ([["a", " "]], {}, "token 1"),
        (STORY, {"mentions": [(25, 99)]}, "29 characters"),
        (STORY, {"mentions": [0, 5]}, "two whole numbers"),
        (SENTENCES, {"mentions": [(2, 2)]}, "7 tokens"),
        (STORY, {"speakers": ["Ann"]}, "start, end, name"),
        (SENTENCES, {"speakers": {0: "A", 1: "A", 2: "B"}}, "a list, not dict"),
        (SENTENCES, {"speakers": ["Ann"]}, "3 sentences"),
        (SENTENCES, {"speakers": [["A"], [], ["B"]]}, "3 tokens and 1 speakers"),
    ],
)
def test_input_of_the_wrong_shape_is_explained(resolver, text, options, message):
    with pytest.raises(UsageError, match=message):
        resolver(text, **options)


def test_threads_share_a_resolver(resolver):
    stories = [f"{'So ' * number}{STORY}" for number in range(24)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(resolver, stories)) == [resolver(story) for story in stories]


def test_a_pickled_resolver_keeps_its_choices(toy):
    resolver = corefkit.load(toy.model, singletons="keep", registry=toy.registry)
    assert texts(pickle.loads(pickle.dumps(resolver))(STORY)) == [["Maria", "her"], ["Tom"]]


def test_pipe_resolves_an_endless_stream_in_batches(resolver, monkeypatch):
    sizes, words = [], MentionFinder.words
    monkeypatch.setattr(MentionFinder, "words", lambda f, b: sizes.append(len(b)) or words(f, b))
    assert texts(next(resolver.pipe(itertools.repeat(STORY)))) == [["Maria", "her"]]
    assert len(sizes) == 1
    assert 100 < sizes[0] < 1000


def test_pipe_lets_go_of_the_documents_that_it_has_given(resolver, monkeypatch):
    monkeypatch.setattr("corefkit._pipeline.batches._DOCUMENTS_A_BATCH", 10)
    stream = resolver.pipe(f"{STORY} Record {number}" for number in itertools.count())
    assert sum(1 for _ in itertools.islice(stream, 100)) == 100
    gc.collect()
    held = {
        int(thing.text.split()[-1])
        for thing in gc.get_objects()
        if type(thing) is corefkit.Document and thing.text.startswith(f"{STORY} Record")
    }
    assert 90 <= min(held) <= max(held) == 99  # the last batch, and nothing read ahead


def test_a_document_that_fails_keeps_its_place_without_its_gold_chains(resolver):
    poisoned = document_of("POISON", mentions=[(0, 6)])
    documents = list(resolver.pipe([STORY, STORY, poisoned, STORY]))
    assert [len(document.chains) for document in documents] == [1, 1, 0, 1]
    assert ["poisoned" in (document.error or "") for document in documents] == [0, 0, 1, 0]
    with pytest.raises(InputError, match="poisoned"):
        resolver(documents[2])


def test_an_empty_cell_of_a_table_keeps_its_place(resolver):
    documents = list(resolver.pipe([None, STORY, float("nan")]))
    assert [len(document.chains) for document in documents] == [0, 1, 0]
    assert ["missing" in (document.error or "") for document in documents] == [1, 0, 1]


def test_pipe_hides_markup_as_a_call_does(resolver):
    page = f"<p title='Anna'>{STORY}"
    assert list(resolver.pipe([page], markup="html")) == [resolver(page, markup="html")]
    assert next(resolver.pipe([">" * 9999 + " a"], markup="markdown")).error


def test_a_name_keeps_a_clitic_that_is_its_own():
    text = "Macy's is old. It shut its shops. We met Tom's wife, and she took Tom's car."
    names = {chain.name for chain in corefkit.load()(text).chains}
    assert {"Macy's", "Tom"} <= names
    assert corefkit.load()("Maria's running late. She missed the bus.").chains[0].name == "Maria"


def test_a_name_has_no_marks_of_a_quoted_message():
    document = corefkit.load()("> > We met Carla\n> > Mendez. She smiled.")
    corefkit.write(document, table := io.StringIO(), format="entities")
    assert table.getvalue().splitlines()[1] == ",1,Carla Mendez,person,,2,1"


def test_text_and_open_files_are_not_taken_for_documents_and_paths(tmp_path):
    with pytest.raises(UsageError, match="not a string"):
        corefkit.write(STORY, tmp_path / "a.jsonl")
    with pytest.raises(UsageError, match="not an open file"):
        corefkit.read(io.StringIO(STORY))


def test_pipe_refuses_a_lone_string(resolver):
    with pytest.raises(UsageError, match="many texts"):
        resolver.pipe(STORY)


def test_a_component_registered_from_python_reaches_the_workers(toy, examples):
    @frozen
    class Reversed:
        """Learns nothing, and links the mentions that disagree."""

        def fit(self, table, labels, seed):
            return {}

        def load(self, state):
            return self

        def predict(self, table):
            return table.dense() * [1, -1] + [0, 1]

    class Hooks:
        @corefkit.hookimpl
        def corefkit_learners(self):
            return {"reversed": Reversed}

    registry = Registry(tuple({*toy.registry.entries, *load_registry([Hooks()]).entries}))
    resolver = corefkit.train(
        examples / "tiny/train.conllu",
        toy.model,
        settings={"learner": "reversed"},
        registry=registry,
    )
    assert [texts(d) for d in resolver.pipe([STORY], jobs=2)] == [[["Maria", "Tom", "her"]]]


def test_what_cannot_name_a_model_is_explained():
    with pytest.raises(UsageError, match="a name, a path or a Resolver, not int"):
        corefkit.load(3)


def test_a_model_is_found_by_priority_by_strategy_or_by_name(toy, tmp_path):
    registry = ready(toy.registry, closest_first=(toy.model, 1), best=(tmp_path / "best", 2))
    for asked in ({"strategy": "closest-first"}, {"model": "closest-first"}):
        assert (
            corefkit.load(**asked, registry=registry).manifest["recipe"]["learner"]["name"] == "toy"
        )
    with pytest.raises(ModelError, match="best: cannot read"):
        corefkit.load(registry=registry)
    with pytest.raises(UsageError, match="ranking has no ready model"):
        corefkit.load(strategy="ranking", registry=registry)


def test_a_model_whose_plugin_is_absent_asks_for_it(toy):
    with pytest.raises(PluginError, match="--plugin"):
        corefkit.load(toy.model)


def test_another_selector_does_not_inherit_the_default_recipes_tuning(examples):
    def threshold(selector):
        settings = {"strategy": "closest-first", "selector": selector, "learner": "maxent"}
        settings["mentions"] = "given"
        trained = corefkit.train(examples / "tiny/train.conllu", settings=settings)
        return trained.manifest["recipe"]["strategy"]["threshold"]

    assert (threshold("window"), threshold("pruned")) == (0.5, 0.35)


def test_a_models_recipe_follows_the_guidelines_of_the_new_data(toy, examples):
    documents = list(corefkit.read(examples / "tiny/train.conllu"))
    first = corefkit.train(
        [evolve(d, guidelines="old") for d in documents], toy.recipe, registry=toy.registry
    )
    second = corefkit.train([evolve(d, guidelines="new") for d in documents], first)
    assert [r.manifest["recipe"]["guidelines"] for r in (first, second)] == ["old", "new"]


def test_load_takes_another_resolvers_model_and_components_but_not_its_choices(toy):
    keeping = corefkit.load(toy.model, singletons="keep", registry=toy.registry)
    text = "Maria waved. Tom thanked her."
    assert [len(r(text).chains) for r in (keeping, corefkit.load(keeping))] == [2, 1]


def test_singletons_are_spelt_as_the_scorer_spells_them(toy):
    with pytest.raises(UsageError, match="drop, keep"):
        corefkit.load(toy.model, singletons=True, registry=toy.registry)


def test_changing_the_manifest_does_not_change_the_model(resolver):
    resolver.manifest["recipe"]["learner"]["name"] = "other"
    assert resolver.manifest["recipe"]["learner"]["name"] == "toy"
