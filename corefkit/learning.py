"""A learner joined to featurizers: how the core, and any component, fits one and asks it."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from attrs import frozen

from corefkit._pipeline.features.layout import Layout
from corefkit._pipeline.features.schema import Schema
from corefkit._pipeline.features.tabulating import fit_classifier, fit_table, table_of, tabulate
from corefkit._runtime.plugins.blame import breach, running
from corefkit.arrays import Floats, Ints
from corefkit.candidates import Candidates, Examples, Instances, Pairs, Sets
from corefkit.columns import Columns
from corefkit.contracts import Featurizer, Learner, State
from corefkit.errors import ModelError
from corefkit.mentions import Mentions
from corefkit.table import Table

__all__ = ["Fitted", "PairTables", "Predictor", "fit_examples", "fit_singles"]


def fit_examples(
    learner: Learner,
    featurizers: Sequence[Featurizer],
    candidates: Candidates,
    examples: Examples,
    seed: int,
) -> State:
    """Learn from instances of pairs, twins or candidate sets."""
    schema, table = tabulate(featurizers, candidates, examples.instances)
    return fit_table(learner, schema, table, examples, seed)


def fit_singles(
    learner: Learner,
    featurizers: Sequence[Featurizer],
    mentions: Mentions,
    rows: Ints,
    labels: Ints,
    classes: tuple[str, ...],
    seed: int,
) -> State:
    """Learn to classify single mentions by the featurizers' `anaphor` columns."""
    schema, table = table_of(Layout(featurizers, mentions).singles(rows))
    return fit_classifier(learner, schema, table, labels, classes, seed)


@frozen(eq=False)
class Fitted:
    """What one of the `fit_` functions learned, ready for use."""

    learner: Learner
    featurizers: Sequence[Featurizer]
    _schema: Schema
    state: State
    model: Any
    """The learner's classifier or ranker."""

    @classmethod
    def load(cls, learner: Learner, featurizers: Sequence[Featurizer], state: State) -> Self:
        """Load a state with the learner and featurizers that made it."""
        _check(state)
        ranks = state["kind"] == "ranker"
        load = learner.load_ranker if ranks else learner.load  # type: ignore[attr-defined]
        schema = Schema.load(state["schema"])
        model, method = load(state["learned"]), "score" if ranks else "predict"
        if not hasattr(model, method):
            raise breach("learner", learner, f"loaded a {type(model).__name__}, with no {method}")
        return cls(learner, featurizers, schema, state, model)

    def on(self, mentions: Mentions) -> "Predictor":
        """A predictor for one mention table, whose columns it computes only once."""
        return Predictor(self, mentions)

    def predict(self, table: Table) -> Floats:
        """[rows, classes] probabilities, or [rows] scores if it learned from candidate sets."""
        if self.state["kind"] == "ranker":
            return self._checked(self.model.score, table, (len(table),))
        seen = self.state["seen"]
        probabilities = np.zeros((len(table), len(self.state["classes"])))
        probabilities[:, seen] = self._checked(self.model.predict, table, (len(table), len(seen)))
        if self.state["kind"] == "classifier":
            return probabilities
        # The reduction: a softmax over log-probabilities shares a set out in proportion to them.
        scores: Floats = np.log(probabilities[:, 1].clip(1e-12))
        return scores

    def _checked(self, ask: Callable[[Table], Any], table: Table, shape: tuple[int, ...]) -> Floats:
        with running("learner", self.learner):
            array = np.asarray(ask(table) if len(table) else np.empty(shape), dtype=np.float64)
        if array.shape != shape:
            raise breach("learner", self.learner, f"predicted the shape {array.shape}, not {shape}")
        if not np.isfinite(array).all():
            raise breach("learner", self.learner, "predicted NaN or infinity")
        return array


class Predictor:
    """A fitted learner at work on one mention table."""

    def __init__(self, fitted: Fitted, mentions: Mentions) -> None:
        self._fitted = fitted
        self._layout = Layout(fitted.featurizers, mentions)
        self._encoded: dict[int, tuple[Columns, Floats]] = {}

    def table(self, candidates: Candidates, instances: Instances) -> Table:
        """The rows that the learner sees for these instances."""
        return self._fitted._schema.encode(self._layout.parts(candidates, instances), self._encoded)

    def predict(self, candidates: Candidates, instances: Instances) -> Floats:
        """[instances, classes] probabilities, or [instances] scores for candidate sets."""
        if isinstance(instances, Sets) == (self._fitted.state["kind"] == "classifier"):
            raise ModelError("the model learned from another kind of instance than it is given")
        return self._fitted.predict(self.table(candidates, instances))

    def predict_singles(self, rows: Ints) -> Floats:
        """[rows, classes]: probabilities, from a state that `fit_singles` made."""
        table = self._fitted._schema.encode(self._layout.singles(rows), self._encoded)
        return self._fitted.predict(table)


class PairTables:
    """Featurizers' columns as numbers, for a component that learns from them without a learner."""

    def __init__(self, featurizers: Sequence[Featurizer], state: State) -> None:
        self._featurizers, self._schema = featurizers, Schema.load(state)

    @staticmethod
    def fit(featurizers: Sequence[Featurizer], candidates: Candidates) -> State:
        """The columns and categories that these pairs have."""
        layout = Layout(featurizers, candidates.mentions)
        return Schema.fit(layout.parts(candidates, Pairs(np.arange(len(candidates))))).state()

    def of(self, mentions: Mentions) -> Callable[[Candidates], Table]:
        """What gives each pair a row, in blocks: the anaphor's, the candidate's, and its own."""
        layout = Layout(self._featurizers, mentions)
        encoded: dict[int, tuple[Columns, Floats]] = {}
        return lambda pairs: self._schema.encode(
            layout.parts(pairs, Pairs(np.arange(len(pairs)))), encoded
        )


def _check(state: State) -> None:
    match state:
        case {"kind": "ranker"}:
            return
        case {"kind": "classifier" | "reduced", "classes": [*classes], "seen": [_, _, *_] as seen}:
            typed = {*map(type, classes)} == {str} and {*map(type, seen)} == {int}
            if typed and list(seen) == [n for n in range(len(classes)) if n in seen]:
                return
    raise ModelError("the model's record of a learner's classes is missing or damaged")
