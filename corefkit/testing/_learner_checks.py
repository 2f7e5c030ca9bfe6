"""What holds for a learner: of its classifiers of two and three classes, and of its ranker."""

from functools import cached_property
from typing import Any

import numpy as np

from corefkit.arrays import Floats, Ints
from corefkit.contracts import State
from corefkit.table import Block, Feature, Groups, Table
from corefkit.testing._checks import SEED, Checks, NotApplicableError, require, same, through_a_file

_ROWS, _GROUP = 600, 4
_BETTER_THAN_GUESSING = 0.1


class LearnerChecks(Checks):
    MEMBERS = ("fit, load",)

    def probabilities(self) -> None:
        """Each row gets a probability for each class, and they sum to 1, missing values or not."""
        for fit in self._fits[:2]:
            output, shape = fit.output, (_ROWS, fit.classes)
            require(output.shape == shape, f"{fit}, the shape is {output.shape}, not {shape}")
            require((output >= 0).all(), f"{fit}, a probability is negative or NaN")
            worst = output.sum(axis=1)[np.abs(output.sum(axis=1) - 1).argmax()]
            require(abs(worst - 1) < 1e-4, f"{fit}, a row's probabilities sum to {worst:.4g}")

    def scores(self) -> None:
        """Its ranker gives each row one finite score."""
        if not self._ranks:
            raise NotApplicableError
        output = self._fits[-1].output
        require(output.shape == (_ROWS,), f"the shape is {output.shape}, not {(_ROWS,)}")
        require(np.isfinite(output).all(), "a score is infinite or NaN")

    def learns(self) -> None:
        """On an easy problem it beats guessing, so its columns are in the order of the labels."""
        for fit in self._fits:
            answers = fit.answers(_problem(1)[1])
            right = np.mean(fit.output.reshape(len(answers), -1).argmax(axis=1) == answers)
            guessed = np.bincount(answers).max() / len(answers)
            fault = f"{fit}, it gets {right:.0%} right, where one fixed answer gets {guessed:.0%}"
            require(right > guessed + _BETTER_THAN_GUESSING, fault)

    def seed(self) -> None:
        """The same data and seed give the same predictions."""
        for fit in self._fits:
            again = _Fit(self._build(), fit.classes)
            equal = np.array_equal(fit.output, again.output, equal_nan=True)
            require(equal, f"{fit}, two trainings with one seed predict differently")

    def saving(self) -> None:
        """What `fit` returns fits in a model file, and is all that `load` needs."""
        table, hidden = _problem(0)
        for fit in self._fits:
            state = through_a_file(fit.state)
            fit.learn(self._build(), table, -hidden)  # whatever it keeps elsewhere is now wrong
            output = fit.ask(fit.load(self._build(), state), _problem(1)[0])
            require(same(output, fit.output), f"{fit}, it predicts differently once saved")

    def batch(self) -> None:
        """A row's prediction does not depend on the other rows."""
        for fit in self._fits:
            for rows in (np.array([5]), np.arange(90, 10, -3)):
                output = fit.ask(fit.model, _problem(1)[0].take(rows))
                fault = f"{fit}, a row's prediction changes with the rows around it"
                require(same(output, fit.output[rows]), fault)

    def reasons(self) -> None:
        """`explain` gives each row a list of texts, each with a weight or None."""
        models = [fit.model for fit in self._fits if hasattr(fit.model, "explain")]
        if not models:
            raise NotApplicableError
        for model in models:
            given = model.explain(_problem(1)[0].take(slice(3)))
            require(len(given) == 3, f"it explains {len(given)} rows, not 3")
            for text, weight in (reason for row in given for reason in row):
                sound = isinstance(text, str) and (weight is None or np.isfinite(weight))
                require(sound, f"the reason {(text, weight)} is not a text and a weight")

    @property
    def _ranks(self) -> bool:
        return hasattr(self.entry.component, "fit_ranker")

    @cached_property
    def _fits(self) -> "list[_Fit]":
        return [_Fit(self._build(), n) for n in ((2, 3, None) if self._ranks else (2, 3))]


class _Fit:
    """A classifier of so many classes, or a ranker, with its output for rows that it never saw."""

    def __init__(self, learner: Any, classes: int | None) -> None:
        self.classes = classes
        self.state = self.learn(learner, *_problem(0))
        self.model = self.load(learner, self.state)
        self.output = self.ask(self.model, _problem(1)[0])

    def __str__(self) -> str:
        return f"with {self.classes} classes" if self.classes else "as a ranker"

    def answers(self, hidden: Floats) -> Ints:
        """Each row's class, or each group's correct row."""
        if self.classes is None:
            return np.asarray(hidden.reshape(-1, _GROUP).argmax(axis=1))
        return np.digitize(hidden, [0] if self.classes == 2 else [-1.5, 1.5])

    def learn(self, learner: Any, table: Table, hidden: Floats) -> State:
        if self.classes:
            state: State = learner.fit(table, self.answers(hidden), SEED)
        else:
            correct = np.eye(_GROUP, dtype=bool)[self.answers(hidden)].ravel()
            groups = Groups(np.arange(0, len(table) + 1, _GROUP), correct, np.ones(len(table)))
            state = learner.fit_ranker(table, groups, SEED)
        return state

    def load(self, learner: Any, state: State) -> Any:
        return learner.load(state) if self.classes else learner.load_ranker(state)

    def ask(self, model: Any, table: Table) -> Floats:
        return np.array(model.predict(table) if self.classes else model.score(table), dtype=float)


def _problem(number: int) -> tuple[Table, Floats]:
    """A table with a shared block, categories, missing values and a constant; and a score."""
    rng = np.random.default_rng(number)
    shared = np.column_stack([rng.integers(3, size=50), rng.normal(size=50)])
    shared[-1] = np.nan
    own = np.column_stack([rng.normal(size=_ROWS), rng.integers(2, size=_ROWS), np.ones(_ROWS)])
    own[rng.random(_ROWS) < 0.05, 0] = np.nan
    colour = Feature("colour", ("red", "green", "blue"), (200, 200, 200))
    numbers = tuple(map(Feature, ("size", "flag", "constant")))
    table = Table(
        (
            Block(
                (colour, Feature("noise")), shared.astype(np.float32), rng.integers(-1, 49, _ROWS)
            ),
            Block(numbers, own.astype(np.float32), np.arange(_ROWS)),
        )
    )
    colours, _, size, flag, _ = table.dense().T
    return table, 2 * np.nan_to_num(size) + 3 * (flag - 0.5) + (colours == 1) - (colours == 2)
