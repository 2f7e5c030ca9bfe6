"""The `pruned` selector: coarse to fine."""

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints, blocks, row_max, row_softmax, runs
from corefkit.candidates import Candidates, Examples, Sets
from corefkit.contracts import Featurizer, Learner, State
from corefkit.gold import Gold
from corefkit.learning import Fitted, fit_examples
from corefkit.mentions import Mentions
from corefkit.options import nested, option
from corefkit.shortlists import shortlist, within_reach

_PAIRS_A_BLOCK = 30_000


@frozen
class Pruned:
    """A cheap ranker's shortlist, with its scores and its chains as evidence for the learner."""

    features: tuple[Featurizer, ...] = nested("featurizer", ["ud"], "What the ranker sees.")
    learner: Learner = nested("learner", "network", "The ranker.")
    near: int = option(40, "How many mentions back are all considered.", low=1)
    namesakes: int = option(5, "How many are considered for each shared noun or name.", low=0)
    shortlist: int = option(6, "The most candidates that an anaphor keeps.", low=1)
    floor: float = option(0.01, "The least probability of a kept candidate.", low=0, high=1)

    def fit(self, mentions: Mentions, gold: Gold, seed: int) -> State:
        candidates = gold.judged(within_reach(mentions, self.near, self.namesakes))
        sets = Sets.of(candidates, new=True)
        corefer = gold.corefer(candidates)
        anaphoric = row_max(corefer, candidates.offsets, False)
        correct = np.where(sets.pair < 0, ~anaphoric[sets.owner], np.append(corefer, 0)[sets.pair])
        examples = Examples(sets, correct.astype(np.int64))
        return fit_examples(self.learner, self.features, candidates, examples, seed)

    def load(self, state: State) -> "_Trained":
        return _Trained(self, Fitted.load(self.learner, self.features, state))


@frozen(eq=False)
class _Trained:
    options: Pruned
    ranker: Fitted

    def select(self, mentions: Mentions, anaphors: Ints, gold: Gold | None) -> Candidates:
        return mentions.derive(self._shortlists).take(anaphors)

    def _shortlists(self, mentions: Mentions) -> Candidates:
        """Every mention's shortlist at once, since the first pass's chains span the document."""
        wide = within_reach(mentions, self.options.near, self.options.namesakes)
        size, floor = self.options.shortlist, self.options.floor
        return shortlist(wide, *self._probabilities(wide), size, floor)

    def _probabilities(self, wide: Candidates) -> tuple[Floats, Floats]:
        """[pairs], and [anaphors] for "no antecedent"."""
        predictor = self.ranker.on(wide.mentions)
        of_pairs: list[Floats] = [np.empty(0)]
        of_new: list[Floats] = [np.empty(0)]
        for part in blocks(wide.sizes + 1, _PAIRS_A_BLOCK):
            block = wide.take(part)
            sets = Sets.of(block, new=True)
            shares = row_softmax(predictor.predict(block, sets), runs(sets.owner))
            of_pairs.append(shares[sets.pair >= 0])
            of_new.append(shares[sets.pair < 0])
        return np.concatenate(of_pairs), np.concatenate(of_new)
