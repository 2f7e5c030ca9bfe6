"""Who speaks to whom in a run of utterances, as a conditional random field.

The state of a turn is a pair: its speaker and its hearer. Mostly the next turn swaps the two, so
one "said Anna" or one "Yes, Tom" settles a whole dialogue, in both directions. How prominent
people are counts only as they enter a dialogue, and not again at each of its turns.
"""

from typing import Self

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints

NOBODY = -1
"""The candidate that stands for a person whom no other candidate is."""
MOVES = (
    "two enter",
    "goes on",
    "is answered",
    "speaker stays",
    "hearer stays",
    "speaker is told",
    "hearer speaks",
)
"""What a turn keeps of the pair before. In each of the last four, one person enters."""
_BACKWARDS = [0, 1, 2, 3, 4, 6, 5]


@frozen(eq=False)
class Dialogue:
    """Each array begins with the turns. Several dialogues may be stacked on a second axis."""

    candidates: Ints
    """[turns, candidates], with `NOBODY` first."""
    evidence: Floats
    """[turns, speakers, hearers]: what each turn's own cues say."""
    entering: Floats
    """[turns, candidates, 2]: the chance that each is the one who enters, as speaker or hearer."""
    moves: Floats
    """[turns, moves]: their weights."""

    @classmethod
    def of(cls, candidates: Ints, own: Floats, prominence: Floats, moves: Floats) -> Self:
        """From scores, which are logarithms. `own` and `prominence` are [turns, candidates, 2]."""
        evidence = np.exp(own[..., :, None, 0] + own[..., None, :, 1])
        people = np.arange(1, candidates.shape[-1])
        evidence[..., people, people] = 0
        return cls(candidates, evidence, _shares(np.exp(prominence), -2), np.exp(moves))

    def messages(self) -> tuple[Floats, Floats]:
        """[turns, speakers, hearers]: beliefs from the turns up to each, and from those after."""
        forward, backward = self.evidence.copy(), np.ones(self.evidence.shape)
        forward[0] *= self.entering[0, ..., :, None, 0] * self.entering[0, ..., None, :, 1]
        ones = np.ones(self.entering.shape[1:])
        for turn in range(1, len(forward)):
            ways = moved(forward[turn - 1], self.same(turn - 1, turn), ones, self.entering[turn])
            forward[turn] *= _mixed(ways, self.moves[turn])
        for turn in range(len(forward) - 1, 0, -1):
            later = backward[turn] * self.evidence[turn]
            ways = moved(later, self.same(turn, turn - 1), self.entering[turn], ones)
            backward[turn - 1] = _mixed(ways, self.moves[turn][..., _BACKWARDS])
        return forward, backward

    def same(self, one: int | slice, other: int | slice) -> Floats:
        """[candidates, candidates]: 1 where a candidate of one turn is one of the other."""
        rows, columns = self.candidates[one][..., :, None], self.candidates[other][..., None, :]
        return np.where(rows == columns, 1.0, 0.0)


def moved(pairs: Floats, same: Floats, leaving: Floats, entering: Floats) -> tuple[Floats, ...]:
    """For each move, what it carries from one turn's [speakers, hearers] to its neighbour's.

    Those who do not stay are weighed by `leaving` and `entering`, which are [candidates, 2].
    """
    pairs = _shares(pairs, (-1, -2))
    speakers, hearers = _turned(pairs @ leaving[..., 1:]), _turned(leaving[..., :1]) @ pairs
    both, speaker, hearer = _turned(same) @ pairs @ same, speakers @ same, hearers @ same
    new_speaker, new_hearer = entering[..., :1], _turned(entering[..., 1:])
    return (
        speakers @ leaving[..., :1] * new_speaker * new_hearer,
        both,
        _turned(both),
        _turned(speaker) * new_hearer,
        new_speaker * hearer,
        new_speaker * speaker,
        _turned(hearer) * new_hearer,
    )


def roles(pairs: Floats) -> Floats:
    """[candidates, 2]: the weight that each has in [speakers, hearers], in those two roles."""
    return np.stack([pairs.sum(axis=-1), pairs.sum(axis=-2)], axis=-1)


def _mixed(ways: tuple[Floats, ...], weights: Floats) -> Floats:
    return np.asarray(sum(map(np.multiply, weights.T[..., None, None], ways)))


def _shares(weights: Floats, axis: int | tuple[int, int]) -> Floats:
    return np.asarray(weights / weights.sum(axis, keepdims=True))


def _turned(table: Floats) -> Floats:
    return table.swapaxes(-1, -2)
