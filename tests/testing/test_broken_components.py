"""Each check, with a component that is sound but for the one fault that the check is about."""

import itertools
import threading
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest
from attrs import evolve, field, frozen

from corefkit._runtime.plugins.registry import Registry
from corefkit.candidates import Candidates, Examples, Pairs, Sets, Twins, Verdict
from corefkit.columns import Categories
from corefkit.contracts import Download, Edit
from corefkit.document import Chain, Document, Mention, Syntax, Tokens
from corefkit.errors import CorefkitWarning
from corefkit.testing import _CHECKS, check, outcomes
from corefkit.testing._checks import checks_of
from corefkit_formats.records.json_lines import JsonReader, JsonWriter
from toy_plugin import Annotator, Detector

TICKS = itertools.count(1)
KEPT = {}


def like(sound, **members):
    """A sound class with some members replaced."""
    return frozen(slots=False)(type("Broken", (sound,), {"__doc__": "Broken.", **members}))


def then(sound, method, spoil):
    """A sound class with the result of one method spoilt. `spoil` gets the arguments too."""

    def spoilt(self, *args, **named):
        return spoil(getattr(sound, method)(self, *args, **named), *args)

    return like(sound, **{method: spoilt})


@frozen
class Reader:
    """Marks the first two words of each line."""

    examples: ClassVar = {"a.names": "names\nZoë Zoë\nTom Tom\n"}

    def recognises(self, source):
        return float(source.suffix == ".names")

    def read(self, source):
        return [self.document(line.strip()) for line in list(source.lines())[1:]]

    def document(self, text):
        mentions = (Mention(0, 3, text[:3]), Mention(4, 7, text[4:7]))
        return Document(text, chains=(Chain(mentions),) if len(text) > 6 else ())


def with_chain(document, *mention):
    return evolve(document, chains=(Chain((Mention(*mention),)),))


@frozen
class Learner:
    """Least squares."""

    def fit(self, table, labels, seed):
        return {"weights": np.linalg.lstsq(matrix(table), np.eye(labels.max() + 1)[labels])[0]}

    def load(self, state):
        return Linear(state["weights"])


@frozen
class Linear:
    weights: np.ndarray
    spoil: object = None

    def predict(self, table):
        odds = np.exp(matrix(table) @ self.weights)
        shares = odds / odds.sum(axis=1, keepdims=True)
        return self.spoil(shares) if self.spoil else shares

    def score(self, table):
        return self.predict(table)


def matrix(table):
    return np.nan_to_num(table.dense())


def predicting(spoil):
    return then(Learner, "load", lambda model, _: evolve(model, spoil=spoil))


def normalised(values):
    return values / values.sum(axis=1, keepdims=True)


class Mute(Linear):
    def explain(self, table):
        return [[]]


@frozen
class Selector:
    """The two mentions before."""

    def select(self, mentions, anaphors, gold):
        return back(mentions, anaphors, 2)


def back(mentions, anaphors, reach):
    first = np.maximum(mentions.earliest[anaphors], anaphors - reach)
    return Candidates.between(mentions, anaphors, first, anaphors)


def selecting(function):
    return like(Selector, select=lambda _, mentions, anaphors, gold: function(mentions, anaphors))


def learning_a_tuple(sound, spoilt):
    """A tuple comes back from a file as a list."""
    return like(
        sound,
        fit=lambda *_: {"shape": (1, 2)},
        load=lambda _, state: sound() if state["shape"] == (1, 2) else spoilt(),
    )


@frozen
class Featurizer:
    """The length of a mention."""

    def anaphor(self, mentions):
        return {"length": mentions.stop - mentions.first}


def of_mentions(function):
    return like(Featurizer, candidate=lambda _, mentions: {"x": function(mentions)})


def of_pairs(function):
    return like(Featurizer, pair=lambda _, candidates: {"x": function(candidates)})


def chain_counts(mentions):
    return np.array([len(d.chains) for d in mentions.words.documents])[mentions.document]


def overwritten(mentions):
    mentions.gender[:] = 0
    return mentions.gender


@frozen
class Strategy:
    """The likeliest candidate."""

    def examples(self, candidates, gold, rng):
        return Examples(Pairs(np.arange(len(candidates))), gold.corefer(candidates) * 1)

    def decide(self, candidates, predict):
        chance = predict(Pairs(np.arange(len(candidates))))[:, 1]
        return Verdict(chance, chance)


def teaching(spoil):
    return then(Strategy, "examples", lambda made, candidates, *_: spoil(made, candidates))


def judging(spoil):
    return then(Strategy, "decide", lambda verdict, *_: spoil(verdict))


def twins(first, second):
    return teaching(lambda *_: Examples(Twins(np.array(first), np.array(second)), np.arange(2)))


@frozen
class Corpus:
    """One file."""

    credit, splits = "Somebody", ("train",)

    def licence(self, selection):
        return "MIT"

    def downloads(self):
        return [Download("file:///a", "a", "0" * 64, 1)]

    def documents(self, root, selection, read):
        return read(root / "a", "json")


@frozen
class Encoder:
    """One number for each token: its length."""

    def encode(self, document):
        return np.subtract(document.tokens.ends, document.tokens.starts).reshape(-1, 1, 1) * 1.0


@frozen
class Parser:
    """Hangs every word on the first of its sentence."""

    def fit(self, words, seed):
        return {}

    def load(self, state):
        return self

    def parse(self, words):
        return [self.tree(document.tokens, len(words)) for document in words.documents]

    def tree(self, tokens, batch_size):
        count, firsts = (len(tokens), tokens.sentences) if tokens else (0, ())
        heads = [-1 if at in firsts else max(f for f in firsts if f < at) for at in range(count)]
        return Syntax(*[("",) * count] * 4, tuple(heads), ("dep",) * count)


def parsing(spoil):
    return then(Parser, "tree", lambda tree, _, batch_size: evolve(tree, **spoil(tree, batch_size)))


def labelling(label):
    return parsing(lambda tree, size: {"deprels": (label(size),) * len(tree.heads)})


def hanging(head):
    """`head` gets each token's position and its sound head."""
    return parsing(lambda t, _: {"heads": tuple(itertools.starmap(head, enumerate(t.heads)))})


@frozen
class Describer:
    """Leaves everything unknown."""

    def describe(self, mentions):
        return mentions


@frozen
class Rewriter:
    """Two edits."""

    def edits(self, document, mentions):
        return [Edit(0, 2, "a"), Edit(2, 3, "b")]


@frozen
class Undocumented(Featurizer):
    pass


@frozen
class WithAPath(Featurizer):
    """Has an option that is not JSON."""

    folder: Path = Path("here")


@frozen
class WithALock(Featurizer):
    """Cannot be pickled."""

    lock: object = field(factory=threading.Lock, init=False)


def unchained(documents):
    return (evolve(document, chains=document.chains[1:]) for document in documents)


BROKEN = {
    "featurizer": [
        ("methods", like(object, pairs=lambda *_: {}), "it needs anaphor; or"),
        ("summary", Undocumented, "no docstring"),
        ("options", WithAPath, "no JSON value"),
        ("workers", WithALock, "cannot send"),
        ("columns", of_mentions(lambda m: np.zeros(3)), "the shape (3,)"),
        ("columns", of_mentions(lambda m: np.full(len(m), np.inf)), "infinite"),
        ("columns", of_mentions(lambda m: [1, None] * (len(m) // 2) + [1]), "mixes None"),
        ("columns", like(Featurizer, candidate=Featurizer.anaphor), "in two scopes"),
        ("repeats", of_mentions(lambda m: np.full(len(m), next(TICKS))), "between two runs"),
        ("batch", of_mentions(lambda m: m.sentence), "'x' change with the other documents"),
        ("batch", of_mentions(lambda m: m.words.lower.codes[m.head]), "other documents"),
        ("batch", like(Featurizer, twin=lambda _, c, p, a, b: {"x": a}), "other documents"),
        ("blocks", of_pairs(lambda c: c.owner), "other anaphors"),
        ("gold", of_mentions(chain_counts), "gold chains"),
        ("empty", of_pairs(lambda c: c.anaphor / c.anaphor.max()), "test_broken_components.py:"),
        ("read_only", of_mentions(overwritten), "'gender' were changed"),
    ],
    "learner": [
        ("methods", like(Learner, fit_ranker=None), "fit_ranker but no load_ranker"),
        ("probabilities", predicting(lambda p: p * 2), "sum to 2"),
        ("probabilities", predicting(lambda p: p[:, 1]), "the shape is (600,)"),
        ("probabilities", predicting(lambda p: normalised(p[:, :2])), "with 3 classes"),
        ("probabilities", predicting(lambda p: p * np.nan), "negative or NaN"),
        (
            "scores",
            like(
                Learner,
                fit_ranker=lambda self, table, groups, seed: self.fit(table, groups.correct * 1, 0),
                load_ranker=Learner.load,
            ),
            "the shape is (600, 2)",
        ),
        ("learns", predicting(lambda p: p[:, ::-1]), "one fixed answer"),
        (
            "seed",
            then(Learner, "fit", lambda s, *_: {"weights": s["weights"] * (1 + 1 / next(TICKS))}),
            "one seed",
        ),
        ("saving", then(Learner, "fit", lambda s, *_: {**s, "model": object()}), "only JSON"),
        (
            "saving",
            like(
                Learner,
                fit=lambda *args: KEPT.update(Learner.fit(*args)) or {},
                load=lambda *_: Linear(KEPT["weights"]),
            ),
            "once saved",
        ),
        ("batch", predicting(lambda p: normalised(p / p.mean(axis=0))), "rows around it"),
        ("reasons", like(Learner, load=lambda _, state: Mute(state["weights"])), "1 rows, not 3"),
    ],
    "selector": [
        ("earlier", selecting(lambda m, a: Candidates.between(m, a, a, a + 1)), "not precede"),
        (
            "earlier",
            selecting(lambda m, a: Candidates.between(m, a, (a - 1).clip(0), a)),
            "not precede",
        ),
        ("earlier", selecting(lambda m, a: back(m, np.arange(len(m)), 1)), "not asked for"),
        ("repeats", selecting(lambda m, a: back(m, a, 1 + next(TICKS) % 2)), "two runs"),
        ("saving", learning_a_tuple(Selector, selecting(lambda m, a: back(m, a, 1))), "saved"),
        ("batch", selecting(lambda m, a: back(m, a, 1 + len(m) // 50)), "other documents"),
        ("blocks", selecting(lambda m, a: back(m, a, 1 + len(a) // 50)), "other anaphors"),
        ("gold", selecting(lambda m, a: back(m, a, 1 + chain_counts(m)[a])), "gold chains"),
    ],
    "strategy": [
        ("examples", teaching(lambda e, _: evolve(e, labels=e.labels[1:])), "labels of the shape"),
        ("examples", teaching(lambda e, _: evolve(e, labels=e.labels + 1)), "among its classes"),
        ("examples", teaching(lambda e, _: evolve(e, labels=e.labels * 0)), "all of one class"),
        ("examples", twins([0, 1], [1, 2]), "two anaphors"),
        ("examples", twins([2, 2], [1, 1]), "must be the closer"),
        (
            "examples",
            teaching(lambda e, c: evolve(e, instances=Sets.of(c, new=False))),
            "no correct row",
        ),
        ("verdict", judging(lambda v: Verdict(v.merit[1:], v.support)), "for each of the"),
        ("verdict", judging(lambda v: Verdict(v.merit, v.support + 1)), "between 0 and 1"),
        ("verdict", twins([1, 1], [2, 2]), "trains on Twins, and asks about Pairs"),
        ("links", judging(lambda v: Verdict(-v.merit, v.support)), "finds an antecedent for"),
        ("repeats", judging(lambda v: Verdict(v.merit + next(TICKS), v.support)), "two runs"),
        (
            "saving",
            learning_a_tuple(Strategy, judging(lambda v: Verdict(v.merit * 2, v.support))),
            "saved",
        ),
        (
            "blocks",
            judging(lambda v: Verdict(v.merit / v.merit.sum(), v.support)),
            "other anaphors",
        ),
    ],
    "reader": [
        ("recognises", like(Reader, recognises=lambda *_: 2), "2.0 sure"),
        ("recognises", like(Reader, recognises=lambda *_: 0), "none of its samples"),
        ("recognises", like(Reader, recognises=lambda _, s: s.head[0] == "n"), "IndexError"),
        (
            "offsets",
            then(Reader, "document", lambda d, text: with_chain(d, 0, len("Zoë".encode()), "Zoë")),
            "'Zoë' has the offsets of 'Zoë '",
        ),
        (
            "offsets",
            then(Reader, "document", lambda d, _: evolve(d, tokens=Tokens((0, 3), (3, 6)))),
            "a space at its edge",
        ),
        (
            "offsets",
            like(
                Reader,
                examples={},
                recognises=lambda *_: 0.5,
                read=lambda _, source: [with_chain(Document(source.text()), 0, 3, "Zoë")],
            ),
            "in prose.txt",
        ),
        ("repeats", then(Reader, "document", lambda d, _: evolve(d, id=next(TICKS))), "second"),
        (
            "line_endings",
            like(Reader, read=lambda _, s: [with_chain(Document(s.text()), 6, 9, "Zoë")]),
            "with CRLF, the mention",
        ),
        ("damage", then(Reader, "document", lambda d, _: d.chains[0] and d), "not an InputError"),
    ],
    "writer": [
        ("extensions", like(JsonWriter, extensions=".json"), "they are '.json'"),
        ("repeats", like(JsonWriter, write=lambda _, d, s: s.write(str(next(TICKS)))), "second"),
        (
            "round_trip",
            like(JsonWriter, write=lambda self, d, s: JsonWriter.write(self, unchained(d), s)),
            "is lost or changed",
        ),
    ],
    "corpus": [
        ("terms", like(Corpus, licence=lambda *_: ""), "no licence"),
        ("downloads", then(Corpus, "downloads", lambda d: [evolve(d[0], path="../a")]), "leaves"),
    ],
    "annotator": [
        ("layers", then(Annotator, "one", lambda d, _: evolve(d, text=d.text.strip())), "texts"),
        (
            "keeps",
            like(Annotator, one=lambda self, d: Annotator.one(self, Document(d.text))),
            "replaces given tokens",
        ),
        (
            "batch",
            then(Annotator, "annotate", lambda done, _: [evolve(d, id=len(done)) for d in done]),
            "other documents",
        ),
    ],
    "encoder": [
        ("vectors", then(Encoder, "encode", lambda v, _: v[1:]), "[tokens, layers, width]"),
        ("vectors", then(Encoder, "encode", lambda v, _: v.repeat(len(v), axis=2)), "width vary"),
        ("vectors", then(Encoder, "encode", lambda v, _: v * np.nan), "NaN"),
        ("repeats", then(Encoder, "encode", lambda v, _: v + next(TICKS)), "two runs"),
        ("repeats", then(Encoder, "encode", lambda v, d: v + len(d.chains)), "two runs"),
    ],
    "parser": [
        ("trees", hanging(lambda at, head: min(head, 0)), "leaves its sentence"),
        ("trees", hanging(lambda at, head: -1), "not one root"),
        ("trees", hanging(lambda at, head: {1: 2, 2: 1}.get(at, head)), "cycle"),
        ("saving", learning_a_tuple(Parser, labelling(lambda _: "obj")), "saved"),
        ("batch", labelling(str), "other documents"),
    ],
    "detector": [
        ("spans", then(Detector, "detect", lambda m, _: m.take(slice(None, None, -1))), "start"),
        (
            "saving",
            learning_a_tuple(Detector, then(Detector, "detect", lambda m, _: m.take(slice(3)))),
            "saved",
        ),
        ("batch", then(Detector, "detect", lambda m, _: m.take(slice(5))), "other documents"),
    ],
    "describer": [
        ("rows", then(Describer, "describe", lambda m, _: m.take(slice(5))), "the rows that"),
        ("rows", then(Describer, "describe", lambda m, _: evolve(m, person=m.form)), "a person"),
        (
            "batch",
            then(
                Describer, "describe", lambda m, _: evolve(m, type=Categories.of(map(str, m.head)))
            ),
            "other documents",
        ),
    ],
    "rewriter": [("edits", then(Rewriter, "edits", lambda e, *_: e[::-1]), "overlap")],
    "model": [("resolves", like(object, path=Path(__file__), priority=0), "not a corefkit model")],
}
SOUND = {
    "reader": Reader,
    "writer": JsonWriter,
    "corpus": Corpus,
    "annotator": Annotator,
    "encoder": Encoder,
    "parser": Parser,
    "detector": Detector,
    "describer": Describer,
    "selector": Selector,
    "featurizer": Featurizer,
    "learner": Learner,
    "strategy": Strategy,
    "rewriter": Rewriter,
}


def alone(kind, component):
    """A registry with the component, and a reader for the round trip of a writer."""
    registry = Registry(()).with_component("reader", "mine", JsonReader)
    return registry.with_component(kind, "mine", component)


@pytest.mark.parametrize("kind", SOUND)
def test_the_components_are_sound_before_they_are_broken(kind):
    ended = outcomes(kind, "mine", registry=alone(kind, SOUND[kind]))
    assert [str(outcome) for outcome in ended if outcome.status != "passed"] == []


@pytest.mark.parametrize(
    ("kind", "name", "component", "reason"),
    [
        pytest.param(kind, *case, id=f"{kind}-{case[0]}")
        for kind, cases in BROKEN.items()
        for case in cases
    ],
)
def test_a_check_catches_its_fault(kind, name, component, reason):
    ended = outcomes(kind, "mine", registry=alone(kind, component))
    outcome = next(outcome for outcome in ended if outcome.name == name)
    assert outcome.status == "failed"
    assert reason in outcome.reason


def test_every_check_has_a_broken_component_and_states_its_rule():
    for kind, checks in _CHECKS.items():
        for one in checks_of(checks):
            owner = kind if one.__name__ in vars(checks) else "featurizer"  # for those of any kind
            assert one.__doc__ and one.__name__ in {case[0] for case in BROKEN[owner]}


def test_check_raises_with_every_failure():
    registry = alone("learner", predicting(lambda p: p[:, ::-1] * 2))
    with pytest.raises(AssertionError, match=r"(?s)learner mine breaks.*probabilities:.*learns:"):
        check("learner", "mine", registry=registry)


def test_a_reader_with_nothing_to_read_is_not_passed_in_silence(tmp_path):
    registry = alone("reader", like(Reader, examples={}))
    with pytest.warns(CorefkitWarning, match="not fully checked"):
        check("reader", "mine", registry=registry)
    (tmp_path / "b.names").write_text("names\nAnn Ann\n")
    ended = outcomes("reader", "mine", samples=[tmp_path / "b.names"], registry=registry)
    assert {outcome.status for outcome in ended} == {"passed"}


def test_a_writers_round_trip_is_judged_on_its_own_examples():
    own = Reader().document("Ann Ann")
    check("writer", "mine", registry=alone("writer", like(JsonWriter, examples=(own,))))
