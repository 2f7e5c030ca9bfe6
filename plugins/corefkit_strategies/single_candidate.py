"""The single-candidate model: a classifier judges each pair {C, M} on its own."""

from typing import Literal

import numpy as np
from attrs import frozen

from corefkit.arrays import Bools, Floats, Ints, row_max
from corefkit.candidates import Candidates, Examples, Pairs, Verdict
from corefkit.contracts import Predict
from corefkit.gold import Gold
from corefkit.mentions import Form
from corefkit.options import option

CLASSES = ("not-coref", "coref")

Sample = Literal["anchor", "all"]

_THRESHOLD = "A candidate is linked only if its probability is above this."
_SAMPLE = "Train on the anchor and the non-antecedents after it, or on all pairs."


@frozen
class ClosestFirst:
    """Links to the closest candidate that the classifier accepts (Soon et al. 2001)."""

    threshold: float = option(0.5, _THRESHOLD, retrain=False, low=0, high=1)
    sample: Sample = option("anchor", _SAMPLE)

    def examples(self, candidates: Candidates, gold: Gold, rng: np.random.Generator) -> Examples:
        """The closest antecedent, and each mention between it and the anaphor."""
        corefer = gold.corefer(candidates)
        return _examples(candidates, corefer, corefer, self.sample)

    def decide(self, candidates: Candidates, predict: Predict) -> Verdict:
        """All accepted candidates are of equal merit, so the closest is chosen."""
        probability = _probability(candidates, predict)
        merit = np.where(probability > self.threshold, 1.0, np.nan)
        return Verdict(merit, probability, {"probability": probability})


@frozen
class BestFirst:
    """Links to the most probable candidate that the classifier accepts (Ng and Cardie 2002)."""

    threshold: float = option(0.5, _THRESHOLD, retrain=False, low=0, high=1)
    sample: Sample = option("anchor", _SAMPLE)

    def examples(self, candidates: Candidates, gold: Gold, rng: np.random.Generator) -> Examples:
        """As for closest-first, but only a pronoun may have a pronoun as its anchor."""
        corefer = gold.corefer(candidates)
        pronoun = candidates.mentions.form == Form.PRONOUN
        confident = corefer & (pronoun[candidates.anaphor] | ~pronoun[candidates.candidate])
        return _examples(candidates, corefer, confident, self.sample)

    def decide(self, candidates: Candidates, predict: Predict) -> Verdict:
        """The merit of an accepted candidate is its probability."""
        probability = _probability(candidates, predict)
        merit = np.where(probability > self.threshold, probability, np.nan)
        return Verdict(merit, probability, {"probability": probability})


def _examples(candidates: Candidates, corefer: Bools, eligible: Bools, sample: Sample) -> Examples:
    pair = np.arange(len(candidates))
    if sample == "anchor":
        anchor = closest(candidates, eligible)[candidates.owner]
        between = (anchor >= 0) & (pair > anchor)
        pair = pair[(pair == anchor) | (between & ~corefer)]
    return Examples(Pairs(pair), corefer[pair].astype(np.int64), CLASSES)


def _probability(candidates: Candidates, predict: Predict) -> Floats:
    return predict(Pairs(np.arange(len(candidates))))[:, 1]


def closest(candidates: Candidates, wanted: Bools) -> Ints:
    """[anaphors]: the position of the closest of each anaphor's wanted pairs, or -1.

    That is the anchor: the one candidate around which an anaphor's training instances are built.
    """
    return row_max(np.where(wanted, np.arange(len(candidates)), -1), candidates.offsets, -1)
