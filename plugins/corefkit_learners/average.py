"""The `average` learner: an ensemble of other learners."""

from collections import defaultdict
from typing import Any

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints
from corefkit.contracts import Classifier, Explaining, Learner, RankingLearner, State
from corefkit.options import nested
from corefkit.table import Groups, Table
from corefkit_learners import fitted
from corefkit_learners.fitted import Reasons


@frozen
class Average:
    """The mean of several learners' probabilities or, when ranking, of their scores."""

    learners: tuple[Learner, ...] = nested("learner", ["lightgbm", "network"], "The members.")

    def __attrs_post_init__(self) -> None:
        if not self.learners:
            raise ValueError("learners must name at least one")

    def fit(self, table: Table, labels: Ints, seed: int) -> State:
        # Each has its own seed, so that a learner named twice gives two models.
        return {"members": [m.fit(table, labels, seed + i) for i, m in enumerate(self.learners)]}

    def fit_ranker(self, table: Table, groups: Groups, seed: int) -> State:
        members = [
            member.fit_ranker(table, groups, seed + i)
            if isinstance(member, RankingLearner)
            else member.fit(table, groups.correct.astype(np.int64), seed + i)
            for i, member in enumerate(self.learners)
        ]
        return {"members": members}

    def load(self, state: State) -> "Ensemble":
        return Ensemble(tuple(member.load(own) for member, own in self._members(state)))

    def load_ranker(self, state: State) -> "Ensemble":
        rankers = (
            member.load_ranker(own)
            if isinstance(member, RankingLearner)
            else _Reduced(member.load(own))
            for member, own in self._members(state)
        )
        return Ensemble(tuple(rankers))

    def _members(self, state: State) -> list[tuple[Learner, State]]:
        states = fitted.parts(state, "members")
        fitted.require(len(states) == len(self.learners), "members")
        return list(zip(self.learners, states, strict=True))


@frozen(eq=False)
class Ensemble:
    """Fitted classifiers, or fitted rankers."""

    _members: tuple[Any, ...]

    def predict(self, table: Table) -> Floats:
        answers = [member.predict(table) for member in self._members]
        fitted.require(len({answer.shape for answer in answers}) == 1, "members")
        return np.asarray(np.mean(answers, axis=0))

    def score(self, table: Table) -> Floats:
        return np.asarray(np.mean([member.score(table) for member in self._members], axis=0))

    def explain(self, table: Table) -> Reasons:
        """The members' mean weight for each reason, then the reasons that have no weight."""
        given = [m.explain(table) for m in self._members if isinstance(m, Explaining)]
        merged: Reasons = []
        for row in range(len(table)):
            reasons = [reason for member in given for reason in member[row]]
            weights: dict[str, float] = defaultdict(float)
            for text, weight in reasons:
                if weight is not None:
                    weights[text] += weight / len(self._members)
            ranked = sorted(weights.items(), key=lambda reason: -abs(reason[1]))
            merged.append([*ranked, *(reason for reason in reasons if reason[1] is None)])
        return merged


@frozen(eq=False)
class _Reduced:
    """A member that has no ranker, ranking as the core would make it: by its log-probability."""

    _classifier: Classifier

    def score(self, table: Table) -> Floats:
        return np.asarray(np.log(self._classifier.predict(table)[:, 1].clip(1e-12)))

    def explain(self, table: Table) -> Reasons:
        if isinstance(self._classifier, Explaining):
            return self._classifier.explain(table)
        return [[] for _ in range(len(table))]
