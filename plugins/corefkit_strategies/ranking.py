"""The ranker of Denis and Baldridge (2007): all the candidates of an anaphor compete at once."""

from typing import Any

import numpy as np
from attrs import frozen

from corefkit.arrays import offsets_of, row_softmax
from corefkit.candidates import Candidates, Examples, Sets, Verdict
from corefkit.contracts import Predict
from corefkit.gold import Gold
from corefkit.options import option
from corefkit_strategies.single_candidate import closest


def _cost(mistake: str) -> Any:
    return option(1.0, f"The training cost of {mistake}.", low=1e-6, high=1e6)


@frozen
class Ranking:
    """Links to the top of one softmax over the candidate set (Denis and Baldridge 2007)."""

    new: bool = option(True, 'Let "no antecedent" compete. Without it, every anaphor is linked.')
    latent: bool = option(True, "Count every antecedent as correct; the paper counts the closest.")
    false_link: float = _cost("linking a non-anaphor")
    false_new: float = _cost("not linking an anaphor")
    wrong_link: float = _cost("a wrong antecedent")
    new_bias: float = option(
        0.0,
        'Added to the score of "no antecedent": lower links more.',
        retrain=False,
        low=-1e6,
        high=1e6,
    )

    def examples(self, candidates: Candidates, gold: Gold, rng: np.random.Generator) -> Examples:
        """A set for each anaphor. The other members of its chain are never wrong answers."""
        corefer = gold.corefer(candidates)
        anchor = closest(candidates, corefer)
        sets = Sets.of(candidates, new=self.new)
        is_new, anaphoric = sets.pair < 0, anchor[sets.owner] >= 0
        antecedent = np.append(corefer, False)[sets.pair]
        right_link = antecedent & (self.latent | (sets.pair == anchor[sets.owner]))
        correct = np.where(is_new, ~anaphoric, right_link)
        costs = np.select(
            [correct, is_new, anaphoric], [1.0, self.false_new, self.wrong_link], self.false_link
        )
        answerable = anaphoric | (self.new & (candidates.sizes[sets.owner] > 0))
        kept = answerable & (correct | ~antecedent)
        return Examples(
            Sets(sets.owner[kept], sets.pair[kept]),
            correct[kept].astype(np.int64),
            costs=costs[kept],
        )

    def decide(self, candidates: Candidates, predict: Predict) -> Verdict:
        """Equation 3. A candidate may be chosen only if it outscores "no antecedent"."""
        sets = Sets.of(candidates, new=self.new)
        scores = predict(sets)
        shares = row_softmax(scores, offsets_of(candidates.sizes + self.new))
        real = sets.pair >= 0
        merit, trace = scores[real], {"probability": shares[real]}
        if self.new:
            bar = scores[~real][candidates.owner] + self.new_bias
            merit = np.where(merit > bar, merit, np.nan)
            trace["no antecedent"] = shares[~real][candidates.owner]
        return Verdict(merit, shares[real], trace)
