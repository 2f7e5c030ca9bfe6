"""The candidates that the neural selector ranks."""

from itertools import pairwise

import numpy as np

from corefkit.arrays import Ints, offsets_of, runs
from corefkit.candidates import Candidates
from corefkit.mentions import Mentions
from corefkit.shortlists import within_reach
from corefkit_neural.features import cosines

_FARTHEST = 600
_ANAPHORS_AT_ONCE = 300


def wide_candidates(mentions: Mentions, near: int, namesakes: int, similar: int) -> Candidates:
    """Those within reach, and the `similar` further ones whose last words are most like each's."""
    reached, scale = within_reach(mentions, near, namesakes), max(len(mentions), 1)
    pairs = [reached.anaphor * scale + reached.candidate]
    for low, high in pairwise(runs(mentions.document).tolist() if similar else ()):
        for start in range(low + near + 1, high, _ANAPHORS_AT_ONCE):
            anaphors = np.arange(start, min(start + _ANAPHORS_AT_ONCE, high))
            earlier = np.arange(max(low, start - _FARTHEST), anaphors[-1] - near)
            m, c = _most_similar(mentions, anaphors, earlier, near, similar)
            pairs.append(m * scale + c)
    anaphor, candidate = np.divmod(np.unique(np.concatenate(pairs)), scale)
    offsets = offsets_of(np.bincount(anaphor, minlength=len(mentions)))
    return Candidates(mentions, reached.anaphors, offsets, candidate)


def _most_similar(
    mentions: Mentions, anaphors: Ints, earlier: Ints, near: int, count: int
) -> tuple[Ints, Ints]:
    # The head, or with no tree the last word, which says more than the first.
    token = np.where(mentions.words.upos.isin("")[mentions.head], mentions.stop - 1, mentions.head)
    likeness = cosines(mentions, token[anaphors], token[earlier]).sum(axis=0)
    likeness = likeness + 1e-12 * np.arange(len(earlier))  # of two that tie, the closer
    likeness[earlier >= anaphors[:, None] - near] = -np.inf
    best = np.argpartition(likeness, -min(count, len(earlier)), axis=1)[:, -count:]
    row, place = np.nonzero(np.take_along_axis(likeness, best, axis=1) > -np.inf)
    return anaphors[row], earlier[best[row, place]]
