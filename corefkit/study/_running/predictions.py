"""A learner's predictions, kept so that every setting of a strategy's rules can use them."""

import numpy as np
from attrs import evolve, fields

from corefkit.arrays import Floats, Ints, offsets_of
from corefkit.candidates import Candidates, Instances, Pairs, Twins
from corefkit.contracts import Predict
from corefkit.study._running.attempts import Stopwatch

MOST_SLOTS = 4_000_000


class Predictions:
    """A `Predict` for one block of candidates that scores each instance at most once."""

    def __init__(self, candidates: Candidates, predict: Predict, remember: bool) -> None:
        self._candidates, self._predict, self._remember = candidates, predict, remember
        self._known = np.empty(0, dtype=bool)
        self._values = np.empty(0)
        self._watch, self._scored = Stopwatch(), 0
        self.asked = 0
        """How many instances it has answered for."""
        self.watch = Stopwatch()
        """The time spent in its calls."""
        # A twin's slot is its first candidate's place, among the slots of its second.
        self._twin_slots = offsets_of(candidates.sizes[candidates.owner])
        self._place = np.arange(len(candidates)) - candidates.offsets[candidates.owner]

    @property
    def seconds_an_instance(self) -> float:
        """What the learner took, on average."""
        return self._watch.seconds / max(self._scored, 1)

    def __call__(self, instances: Instances) -> Floats:
        with self.watch:
            values = self._recalled(instances) if self._remember else self._fresh(instances)
        self.asked += len(values)
        return values

    def _fresh(self, instances: Instances) -> Floats:
        with self._watch:
            values = self._predict(instances)
        self._scored += len(values)
        return values

    def _recalled(self, instances: Instances) -> Floats:
        slots, count = self._slots(instances)
        if not len(slots) or (isinstance(instances, Twins) and count > MOST_SLOTS):
            return self._fresh(instances)
        if not len(self._known):
            self._known = np.zeros(count, dtype=bool)
        new = np.flatnonzero(~self._known[slots])
        if len(new):
            parts = {f.name: getattr(instances, f.name)[new] for f in fields(type(instances))}
            values = self._fresh(evolve(instances, **parts))
            if not len(self._values):
                self._values = np.empty((count, *values.shape[1:]))
            self._values[slots[new]], self._known[slots[new]] = values, True
        return self._values.take(slots, axis=0)

    def _slots(self, instances: Instances) -> tuple[Ints, int]:
        """Where each instance is kept, and how many places there are."""
        pairs, anaphors = len(self._candidates), len(self._candidates.anaphors)
        if isinstance(instances, Pairs):
            return instances.pair, pairs
        if isinstance(instances, Twins):
            slots = self._twin_slots[instances.second] + self._place[instances.first]
            return slots, int(self._twin_slots[-1])
        slots = np.where(instances.pair < 0, pairs + instances.owner, instances.pair)
        return slots, pairs + anaphors
