"""What holds for the stages that work on pairs: selectors, featurizers and strategies."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from attrs import evolve, fields

from corefkit._pipeline import stages
from corefkit._pipeline.features.layout import Layout
from corefkit.arrays import Floats, Ints, row_max, row_ranks, runs
from corefkit.candidates import Candidates, Examples, Instances, Pairs, Sets, Twins
from corefkit.columns import Categories, Columns
from corefkit.contracts import Selector, Strategy
from corefkit.gold import Gold
from corefkit.mentions import Mentions
from corefkit.testing._checks import (
    BATCH,
    BLOCK,
    GOLD,
    SAVED,
    SEED,
    TWO_RUNS,
    Checks,
    copied,
    require,
    require_same,
)
from corefkit.testing._samples import DOCUMENTS, sample_documents, sample_mentions
from corefkit.words import Words

_WINDOW = 12
_ANSWERS = 4
"""How many things the oracle can see in an instance."""


class SelectorChecks(Checks):
    MEMBERS = ("select", "fit, load")

    def earlier(self) -> None:
        """It proposes only earlier mentions of the document, once each and the closest last."""
        mentions, answers = sample_mentions()
        asked = np.arange(1, len(mentions))
        for given in (None, answers):
            found = stages.select(self._trained, mentions, asked, given)
            unasked = np.isin(found.anaphors, asked, invert=True)
            require(not unasked.any(), "it gives anaphors that were not asked for")
            require((np.diff(found.anaphors) > 0).all(), "it changes the order of the anaphors")
            require(len(found), "it proposes no candidate for any mention of the sample")

    def repeats(self) -> None:
        """The same mentions and seed give the same candidates."""
        require_same(_pairs(self._whole), _pairs(_selected(self._train(), _mentions())), TWO_RUNS)

    def saving(self) -> None:
        """What `fit` returns fits in a model file, and gives the same candidates from there."""
        again = _selected(self._train(saved=True), _mentions())
        require_same(_pairs(self._whole), _pairs(again), SAVED)

    def batch(self) -> None:
        """A document's candidates are the same alone as among other documents."""
        document = self._whole.mentions.document[self._whole.anaphor]
        for number in range(DOCUMENTS):
            alone = _selected(self._trained, _mentions([number]))
            require_same(_pairs(self._whole), _pairs(alone), BATCH, document == number)

    def blocks(self) -> None:
        """An anaphor's candidates are the same whichever others are asked for, even none."""
        whole = self._whole
        for asked in (np.arange(2, len(whole.mentions), 3), np.arange(0)):
            part = stages.select(self._trained, _mentions(), asked, None)
            require_same(_pairs(whole), _pairs(part), BLOCK, np.isin(whole.anaphor, asked))

    def gold(self) -> None:
        """When resolving, no candidate depends on the gold chains."""
        require_same(_pairs(self._whole), _pairs(_selected(self._trained, _with_chains())), GOLD)

    @cached_property
    def _whole(self) -> Candidates:
        return _selected(self._trained, _mentions())


class FeaturizerChecks(Checks):
    MEMBERS = ("anaphor", "candidate", "pair", "twin")

    def columns(self) -> None:
        """Each column has a name of its own, and a number, a vector or a category for each row."""
        scopes = self._whole
        require(any(scopes.values()), "it gives no column")
        for name, column in (item for scope in scopes.values() for item in scope.items()):
            if isinstance(column, Categories):
                known = (column.codes >= -1) & (column.codes < len(column.values))
                require(known.all(), f"{name!r} has a code that stands for none of its values")
                strings = all(isinstance(value, str) for value in column.values)
                require(strings, f"{name!r} mixes None with numbers; a missing number is NaN")
            else:
                require(column.dtype.kind in "biuf", f"{name!r} holds {column.dtype}, not numbers")
                finite = not np.isinf(column).any()
                require(finite, f"{name!r} is infinite; a missing number is NaN")
        names = [name for scope in ("anaphor", "candidate", "pair") for name in scopes[scope]]
        for name in names:
            require(names.count(name) == 1, f"{name!r} is the name of a column in two scopes")

    def repeats(self) -> None:
        """The same mentions give the same columns."""
        for scope, again in self._scopes(_every_pair(_mentions())).items():
            require_same(self._whole[scope], again, TWO_RUNS)

    def batch(self) -> None:
        """A document's columns are the same alone as among other documents."""
        pairs = _every_pair(_mentions())
        document = pairs.mentions.document
        of_pair = document[pairs.anaphor]
        owners = {"pair": of_pair, "twin": of_pair[_twins(pairs).first]}
        for number in range(DOCUMENTS):
            for scope, alone in self._scopes(_every_pair(_mentions([number]))).items():
                rows = owners.get(scope, document) == number
                require_same(self._whole[scope], alone, BATCH, rows)

    def blocks(self) -> None:
        """A pair's columns are the same whichever other anaphors are in its block."""
        pairs = _every_pair(_mentions())
        chosen, part = pairs.owner % 3 == 2, self._scopes(pairs.take(slice(2, None, 3)))
        for scope, rows in (("pair", chosen), ("twin", chosen[_twins(pairs).first])):
            require_same(self._whole[scope], part[scope], BLOCK, rows)

    def gold(self) -> None:
        """No column depends on the gold chains."""
        for scope, leaked in self._scopes(_every_pair(_with_chains())).items():
            require_same(self._whole[scope], leaked, GOLD)

    def empty(self) -> None:
        """It gives the same columns, with no rows, where there are no pairs or no mentions."""
        for rows in (np.arange(1), np.arange(0)):
            for scope, given in self._scopes(_every_pair(_mentions([0]).take(rows))).items():
                fault = f"its {scope} columns have other names for a table of {len(rows)} mentions"
                require(list(given) == list(self._whole[scope]), fault)

    def read_only(self) -> None:
        """It leaves the mention table as it was, for the other featurizers."""
        mentions = _mentions()
        names = [one.name for one in fields(Mentions) if one.init and one.name != "words"]
        table = {name: getattr(mentions, name) for name in names}
        before = copied(table)
        self._scopes(_every_pair(mentions))
        require_same(before, table, "were changed in the mention table")

    @cached_property
    def _whole(self) -> dict[str, Columns]:
        return self._scopes(_every_pair(_mentions()))

    def _scopes(self, pairs: Candidates) -> dict[str, Columns]:
        parts = Layout([self._build()], pairs.mentions).parts(pairs, _twins(pairs))
        anaphor, candidate, pair, *_, twin = (copied(part.columns) for part in parts)
        return {"anaphor": anaphor, "candidate": candidate, "pair": pair, "twin": twin}


class StrategyChecks(Checks):
    """Its learner is an oracle, which sees which pairs corefer."""

    MEMBERS = ("examples, decide", "fit, load")

    def examples(self) -> None:
        """Its instances lie among the pairs that it was given, and are of two classes or more."""
        made = _examples(self._trained)
        _require_among(made.instances, _nearby()[0])
        labels = np.asarray(made.labels)
        require(len(np.unique(labels)) > 1, "its instances are all of one class")
        if isinstance(made.instances, Sets):
            answered = row_max(labels, runs(made.instances.owner), 0)
            require(answered.all(), "one of its sets has no correct row")

    def verdict(self) -> None:
        """It asks about the kind of instance that it trained on, and judges every pair."""
        count = len(_nearby()[0])
        for name, values in self._whole.items():
            require(len(values) == count, f"its {name!r} is not one value for each pair")
        merit, support = np.asarray(self._whole["merit"]), np.asarray(self._whole["support"])
        require(((support >= 0) & (support <= 1 + 1e-6)).all(), "a support is not between 0 and 1")
        require(not np.isinf(merit).any(), "a merit is infinite; use NaN")

    def links(self) -> None:
        """With a learner that is never wrong, it links most anaphors to an antecedent."""
        pairs, gold = _nearby()
        merit, corefer = np.asarray(self._whole["merit"]), gold.corefer(pairs)
        is_best = row_ranks(np.nan_to_num(merit, nan=-np.inf), pairs.offsets) == 0
        right = (is_best & ~np.isnan(merit) & corefer).sum()
        possible = row_max(corefer, pairs.offsets, False).sum()
        require(right > possible / 2, f"it finds an antecedent for {right} of {possible} anaphors")

    def repeats(self) -> None:
        """The same pairs and seed give the same instances and the same verdicts."""
        again = self._train()
        made = map(_examples, (self._trained, again))
        one, two = (
            copied({"instances": _positions(m.instances), "labels": m.labels}) for m in made
        )
        require_same(one, two, TWO_RUNS)
        require_same(self._whole, _judged(again, _nearby()[0]), TWO_RUNS)

    def saving(self) -> None:
        """What `fit` returns fits in a model file, and gives the same verdicts from there."""
        again = _judged(self._train(saved=True), _nearby()[0])
        require_same(self._whole, again, SAVED)

    def blocks(self) -> None:
        """An anaphor's verdict is the same whichever other anaphors are in its block."""
        pairs = _nearby()[0]
        for positions in (np.arange(2, len(pairs.anaphors), 3), np.arange(2)):
            part = _judged(self._trained, pairs.take(positions))
            require_same(self._whole, part, BLOCK, np.isin(pairs.owner, positions))

    @cached_property
    def _whole(self) -> Columns:
        return _judged(self._trained, _nearby()[0])


def _mentions(numbers: Iterable[int] = range(DOCUMENTS)) -> Mentions:
    return sample_mentions(numbers)[0]


def _with_chains() -> Mentions:
    """The mentions as they would be if the documents' chains had been left in them."""
    return evolve(_mentions(), words=Words([evolve(one, id="") for one in sample_documents()]))


def _selected(selector: Selector, mentions: Mentions) -> Candidates:
    return stages.select(selector, mentions, np.arange(len(mentions)), None)


def _pairs(found: Candidates) -> Columns:
    """The pairs, as rows counted from the start of their document."""
    opening = found.mentions.earliest[found.anaphor]
    pairs = {"anaphor": found.anaphor - opening, "candidate": found.candidate - opening}
    return copied({**pairs, **found.evidence})


def _every_pair(mentions: Mentions) -> Candidates:
    rows = np.arange(len(mentions))
    return Candidates.between(mentions, rows, mentions.earliest, rows)


def _twins(pairs: Candidates) -> Twins:
    """Each pair with the next closer one of its anaphor."""
    first: Ints = np.flatnonzero(np.diff(pairs.owner) == 0)
    return Twins(first, first + 1)


def _nearby() -> tuple[Candidates, Gold]:
    mentions, gold = sample_mentions()
    rows = np.arange(len(mentions))
    first = np.maximum(mentions.earliest, rows - _WINDOW)
    return Candidates.between(mentions, rows, first, rows), gold


def _examples(strategy: Strategy) -> Examples:
    return stages.examples(strategy, *_nearby(), np.random.default_rng(SEED))


def _judged(strategy: Strategy, block: Candidates) -> Columns:
    """The verdict on a block, when the oracle has counted the labels of the strategy's examples."""
    (pairs, gold), made = _nearby(), _examples(strategy)
    counts = np.full((_ANSWERS, len(made.classes)), 0.01)
    np.add.at(counts, (_seen(made.instances, pairs, gold), np.asarray(made.labels, dtype=int)), 1)
    shares, trained = counts / counts.sum(axis=1, keepdims=True), type(made.instances)

    def oracle(asked: Instances) -> Floats:
        fault = f"it trains on {trained.__name__}, and asks about {type(asked).__name__}"
        require(type(asked) is trained, fault)
        _require_among(asked, block)
        probabilities: Floats = shares[_seen(asked, block, gold)]
        return np.log(probabilities[:, 1]) if isinstance(asked, Sets) else probabilities

    given = stages.decide(strategy, block, oracle)
    return copied({"merit": given.merit, "support": given.support, **given.trace})


def _seen(instances: Instances, pairs: Candidates, gold: Gold) -> Ints:
    """[instances]: all that the oracle knows of each, as a number."""
    corefer = gold.corefer(pairs).astype(np.int64)
    if isinstance(instances, Twins):
        return 2 * corefer[instances.first] + corefer[instances.second]
    if isinstance(instances, Pairs):
        return corefer[instances.pair]
    anaphoric = row_max(corefer, pairs.offsets, 0)[instances.owner]
    return np.where(instances.pair < 0, 2 + anaphoric, np.append(corefer, 0)[instances.pair])


def _positions(instances: Instances) -> Ints:
    if isinstance(instances, Twins):
        return np.column_stack([instances.first, instances.second])
    return instances.pair


def _require_among(instances: Instances, pairs: Candidates) -> None:
    if isinstance(instances, Twins):
        first, second = instances.first, instances.second
        require((pairs.owner[first] == pairs.owner[second]).all(), "twins have two anaphors")
        require((first <= second).all(), "the second of two twins must be the closer")
    if isinstance(instances, Sets):
        owner, real = instances.owner, instances.pair >= 0
        require((pairs.owner[instances.pair[real]] == owner[real]).all(), "a set has two anaphors")
        require(len(runs(owner)) - 1 == len(np.unique(owner)), "a set's rows must stand together")
