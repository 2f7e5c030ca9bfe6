"""Deciding under many settings of a strategy's rules, with the learner asked only once."""

import time
from collections.abc import Sequence
from functools import partial

import numpy as np
from attrs import evolve, fields

from corefkit._pipeline import stages
from corefkit._pipeline.analysis import Decision
from corefkit._pipeline.pipeline import Linker
from corefkit.arrays import Floats, Ints, blocks, offsets_of
from corefkit.candidates import Candidates, Instances, Pairs, Twins
from corefkit.contracts import Predict
from corefkit.mentions import Mentions
from corefkit.study._planning.ablation import without_columns
from corefkit.study._running.outcomes import Stopwatch

_MOST_SLOTS = 4_000_000


def shared_decisions(
    linkers: Sequence[tuple[Linker, Stopwatch]], mentions: Mentions, hidden: Sequence[str]
) -> list[list[Decision]]:
    """As `Linker.decisions` for each. Its stopwatch gets the time that it would take alone."""
    first, is_shared, selecting = linkers[0][0], len(linkers) > 1, Stopwatch()
    predictor = first.fitted.on(mentions)

    def predict(block: Candidates, instances: Instances) -> Floats:
        return first.fitted.predict(without_columns(predictor.table(block, instances), hidden))

    with selecting:
        selected = list(first.candidates(mentions))
    for _, watch in linkers:
        watch.seconds += selecting.seconds
    if is_shared:  # in blocks whose twins can all be remembered
        selected = [b.take(part) for b in selected for part in blocks(b.sizes**2, _MOST_SLOTS)]
    decisions: list[list[Decision]] = [[] for _ in linkers]
    for block in filter(len, selected):
        memory = _Predictions(block, fresh := partial(predict, block))
        for (linker, watch), own in zip(linkers, decisions, strict=True):
            ask = partial(memory.predict, watch) if is_shared else fresh
            with watch:
                verdict = stages.decide(linker.strategy, block, ask)
            own.append(Decision(block, evolve(verdict, trace={}), predictor))
    return decisions


class _Predictions:
    """A learner's predictions for one block of candidates. Each instance is scored at most once."""

    def __init__(self, candidates: Candidates, predict: Predict) -> None:
        self._candidates, self._predict = candidates, predict
        self._known, self._values = np.empty(0, dtype=bool), np.empty(0)
        self._watch, self._scored = Stopwatch(), 0
        # A twin's slot is its first candidate's place, among the slots of its second.
        self._twin_slots = offsets_of(candidates.sizes[candidates.owner])
        self._place = np.arange(len(candidates)) - candidates.offsets[candidates.owner]

    def predict(self, watch: Stopwatch, instances: Instances) -> Floats:
        """The running stopwatch gets the learner's mean time for each, in place of this call's."""
        begun = time.process_time()
        values = self._recalled(instances)
        alone = len(values) * self._watch.seconds / max(self._scored, 1)
        watch.seconds += alone - (time.process_time() - begun)
        return values

    def _fresh(self, instances: Instances) -> Floats:
        with self._watch:
            values = self._predict(instances)
        self._scored += len(values)
        return values

    def _recalled(self, instances: Instances) -> Floats:
        slots, count = self._slots(instances)
        if not len(slots) or (isinstance(instances, Twins) and count > _MOST_SLOTS):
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
