"""The twin-candidate model's instances {C1, C2, M}, and the won-lost records of its tournament.

C2 is the closer to M. The records are kept for many anaphors at once.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from corefkit.arrays import Bools, Floats, Ints, blocks, ranges
from corefkit.candidates import Candidates, Examples, Twins
from corefkit.gold import Gold
from corefkit_strategies.single_candidate import closest

CLASSES = ("10", "01", "00")
FIRST, SECOND, NEITHER = range(3)
Step = Literal["unit", "confidence", "expected"]

_WON, _LOST, _BOTH_LOST, _VOID = range(4)
_GAIN = np.array([1.0, -1.0, -1.0, 0.0])
"""[result]: Figure 2's increments. A match under the threshold is void."""
_OPPONENT = np.array([_LOST, _WON, _BOTH_LOST, _VOID])
"""[result]: the same match, as the other candidate sees it."""
_GRID = 2.0**30


def matches(candidates: Candidates, playing: Bools, limit: int) -> Iterator[Twins]:
    """Every two candidates of each playing anaphor, about `limit` matches at a time.

    A lone candidate plays itself. One anaphor's matches may be spread over many blocks.
    """
    pair = np.flatnonzero(playing[candidates.owner])
    owner = candidates.owner[pair]
    farthest, stop = candidates.offsets[owner], pair + (candidates.sizes[owner] == 1)
    for block in blocks(stop - farthest, limit):
        first, offsets = ranges(farthest[block], stop[block])
        if len(first):
            yield Twins(first, np.repeat(pair[block], np.diff(offsets)))


def anchored(
    candidates: Candidates, gold: Gold, non_anaphors: Bools, rng: np.random.Generator
) -> Examples:
    """Sections 2.2 and 3.2: each anchor against the other candidates, but not its own chain.

    The anchor is the closest antecedent; for the `non_anaphors` that have none, any candidate.
    """
    corefer = gold.corefer(candidates)
    anchors = closest(candidates, corefer)
    drawn = non_anaphors & (anchors < 0) & (candidates.sizes > 0)
    anchors[drawn] = candidates.offsets[:-1][drawn] + rng.integers(candidates.sizes[drawn])
    anchor = anchors[candidates.owner]
    other = np.flatnonzero((anchor >= 0) & (anchor != np.arange(len(anchor))) & ~corefer)
    twins = Twins(np.minimum(anchor[other], other), np.maximum(anchor[other], other))
    return Examples(twins, _labels(twins, corefer), CLASSES)


def exhaustive(candidates: Candidates, gold: Gold, class_00: bool) -> Examples:
    """Every match that the tournament would play."""
    everyone, none = np.ones(len(candidates.anaphors), dtype=bool), np.empty(0, dtype=np.int64)
    twins = next(matches(candidates, everyone, len(candidates) ** 2), Twins(none, none))
    labels = _labels(twins, gold.corefer(candidates))
    kept = class_00 | (labels != NEITHER)
    return Examples(Twins(twins.first[kept], twins.second[kept]), labels[kept], CLASSES)


def _labels(twins: Twins, corefer: Bools) -> Ints:
    """Of two antecedents, the closer is preferred."""
    return np.select([corefer[twins.second], corefer[twins.first]], [SECOND, FIRST], NEITHER)


class Records:
    """How each pair's candidate has fared so far."""

    def __init__(self, pairs: int, step: Step, threshold: float) -> None:
        self._step, self._threshold = step, threshold
        self._tally = np.zeros((pairs, len(_GAIN)), dtype=np.int64)
        self._weighted = np.zeros(pairs)
        self._chances = np.zeros(pairs)

    def enter(self, twins: Twins, probabilities: Floats) -> None:
        """Enter a block of matches, with their [matches, 3] probabilities of 10, 01 and 00."""
        p10, p01, p00 = probabilities.T
        preferred = np.maximum(p10, p01)
        confidence = np.maximum(preferred, p00)
        result = np.where(p10 > p01, _LOST, _WON)  # for C2, which wins a tie
        result[p00 > preferred] = _BOTH_LOST
        if self._threshold:
            result[confidence < self._threshold] = _VOID

        lone = twins.first == twins.second
        if lone.any():  # it is both C1 and C2, so 10 and 01 are both a win
            own = np.where(result[lone] == _LOST, _WON, result[lone])
            self._add(twins.first[lone], own, p10[lone] + p01[lone], confidence[lone])
            rest = ~lone
            twins = Twins(twins.first[rest], twins.second[rest])
            result, p10, p01, confidence = result[rest], p10[rest], p01[rest], confidence[rest]
        self._add(twins.first, _OPPONENT[result], p10, confidence)
        self._add(twins.second, result, p01, confidence)

    @property
    def record(self) -> Floats:
        """[pairs]: Figure 2's `Score`."""
        return self._tally @ _GAIN if self._step == "unit" else self._weighted

    @property
    def chance(self) -> Floats:
        """[pairs]: the mean probability of winning a match."""
        chance: Floats = self._chances / np.maximum(self._tally.sum(axis=1), 1)
        return chance.clip(0, 1)

    @property
    def counts(self) -> dict[str, Ints]:
        """[pairs] each: how many matches ended in each way."""
        columns = {"wins": _WON, "losses": _LOST, "00s": _BOTH_LOST}
        return {name: self._tally[:, result] for name, result in columns.items()}

    def _add(self, pair: Ints, result: Ints, chance: Floats, confidence: Floats) -> None:
        if not len(pair):
            return
        low, high = int(pair.min()), int(pair.max()) + 1
        pair, width = pair - low, len(_GAIN)
        tally = np.bincount(pair * width + result, minlength=(high - low) * width)
        self._tally[low:high] += tally.reshape(-1, width)
        self._chances[low:high] += np.bincount(pair, _exact(chance))
        if self._step == "confidence":
            self._weighted[low:high] += np.bincount(pair, _GAIN[result] * _exact(confidence))
        elif self._step == "expected":  # P(win) - P(loss) - P(00), as the three sum to 1
            gain = (2 * _exact(chance) - 1) * (result != _VOID)
            self._weighted[low:high] += np.bincount(pair, gain)


def _exact(probabilities: Floats) -> Floats:
    """Rounded so that sums are exact: a tie must not depend on where the blocks are cut."""
    rounded: Floats = np.rint(probabilities * _GRID) / _GRID
    return rounded
