"""The twin-candidate model of Yang, Su and Tan (2005): candidates play each other in turn."""

from typing import Literal

import numpy as np
from attrs import evolve, frozen

from corefkit.arrays import Bools, Floats, Ints
from corefkit.candidates import Candidates, Examples, Verdict
from corefkit.contracts import Featurizer, Learner, Predict, State
from corefkit.gold import Gold
from corefkit.learning import Fitted, fit_singles
from corefkit.mentions import Mentions
from corefkit.options import nested, option
from corefkit_strategies.tournament import Records, Step, anchored, exhaustive, matches

MATCHES_AT_ONCE = 1 << 16


@frozen
class RoundRobin:
    """Links to the winner of a tournament between the candidates (Yang, Su and Tan 2005)."""

    class_00: bool = option(True, "Learn that neither candidate fits (Figure 2; else Figure 1).")
    pairing: Literal["anchor", "all"] = option(
        "anchor", "Train on the anchor against each other candidate, or on every two candidates."
    )
    out_of_reach: Literal["skip", "00"] = option(
        "skip", "What anchor pairing makes of an anaphor with no antecedent among its candidates."
    )
    threshold: float | None = option(
        None,
        "A match of lower confidence changes no record, and a winner needs a positive record.",
        retrain=False,
        low=0,
        high=1,
    )
    step: Step = option(
        "unit",
        "What a match adds or takes: 1, its confidence, or P(win) - P(loss) - P(00).",
        retrain=False,
    )
    odds_00: float = option(
        1.0, "A factor on the odds of 00: lower links more.", retrain=False, low=1e-6, high=1e6
    )
    anaphoricity: Learner | None = nested(
        "learner", None, "The learner of a classifier that keeps non-anaphors out (TC_AD)."
    )
    anaphoricity_features: tuple[Featurizer, ...] = nested(
        "featurizer", [], "The featurizers of that classifier."
    )
    anaphoricity_cost: float = option(
        1.0,
        "What keeping an anaphor out costs, where letting a non-anaphor in costs 1.",
        retrain=False,
        low=0,
        high=1e6,
    )

    def __attrs_post_init__(self) -> None:
        if self.anaphoricity is not None and not self.anaphoricity_features:
            raise ValueError("an anaphoricity classifier needs anaphoricity_features")

    def examples(self, candidates: Candidates, gold: Gold, rng: np.random.Generator) -> Examples:
        """Instances labelled 10, 01 and 00."""
        if self.pairing == "all":
            return exhaustive(candidates, gold, self.class_00)
        non_anaphors = (gold.closest[candidates.anaphors] < 0) | (self.out_of_reach == "00")
        return anchored(candidates, gold, non_anaphors & self.class_00, rng)

    def decide(self, candidates: Candidates, predict: Predict) -> Verdict:
        """A tournament for every anaphor."""
        return self.play(candidates, predict, np.ones(len(candidates.anaphors), dtype=bool))

    def play(self, candidates: Candidates, predict: Predict, playing: Bools) -> Verdict:
        """ANTE-SEL, for the anaphors that are `playing`. The others stay unresolved."""
        records = Records(len(candidates), self.step, self.threshold or 0.0)
        for twins in matches(candidates, playing, MATCHES_AT_ONCE):
            records.enter(twins, self._leaned(predict(twins)))
        record = records.record
        always_a_winner = not self.class_00 and self.threshold is None  # Figure 1
        eligible = playing[candidates.owner] if always_a_winner else record > 0
        trace = {**records.counts, "record": record}
        return Verdict(np.where(eligible, record, np.nan), records.chance, trace)

    def work(self, sizes: Ints) -> int:
        """How many matches candidate sets of these sizes make."""
        k = sizes.astype(np.int64)
        return int((k * (k - 1) // 2 + (k == 1)).sum())

    def fit(self, mentions: Mentions, gold: Gold, seed: int) -> State:
        """Train the anaphoricity classifier, if there is one."""
        if self.anaphoricity is None:
            return {}
        rows = np.flatnonzero(gold.as_anaphor)
        labels = (gold.closest[rows] >= 0).astype(np.int64)
        classes = ("non-anaphor", "anaphor")
        return fit_singles(
            self.anaphoricity, self.anaphoricity_features, mentions, rows, labels, classes, seed
        )

    def load(self, state: State) -> "RoundRobin | Gated":
        """The strategy, behind its anaphoricity classifier if it has one."""
        if self.anaphoricity is None:
            return self
        return Gated(self, Fitted.load(self.anaphoricity, self.anaphoricity_features, state))

    def _leaned(self, probabilities: Floats) -> Floats:
        if self.odds_00 == 1:
            return probabilities
        weights = probabilities * [1, 1, self.odds_00]
        leaned: Floats = weights / weights.sum(axis=1, keepdims=True)
        return leaned


@frozen(eq=False)
class Gated:
    """TC_AD: only the mentions that a classifier takes for anaphors get a tournament."""

    strategy: RoundRobin
    classifier: Fitted

    def examples(self, candidates: Candidates, gold: Gold, rng: np.random.Generator) -> Examples:
        """The instances that the tournament would have without the classifier."""
        return self.strategy.examples(candidates, gold, rng)

    def decide(self, candidates: Candidates, predict: Predict) -> Verdict:
        """A mention plays if keeping it out is expected to cost more than letting it in."""
        anaphoric = candidates.mentions.derive(self._anaphoric)[candidates.anaphors]
        playing = anaphoric * self.strategy.anaphoricity_cost > 1 - anaphoric
        verdict = self.strategy.play(candidates, predict, playing)
        of_pair = anaphoric[candidates.owner]
        return evolve(
            verdict, support=verdict.support * of_pair, trace={**verdict.trace, "anaphor": of_pair}
        )

    def work(self, sizes: Ints) -> int:
        """The most matches that candidate sets of these sizes can make."""
        return self.strategy.work(sizes)

    def _anaphoric(self, mentions: Mentions) -> Floats:
        return self.classifier.on(mentions).predict_singles(np.arange(len(mentions)))[:, 1]
