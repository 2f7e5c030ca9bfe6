"""What holds for a learner: of its classifiers of two and three classes, and of its ranker."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from attrs import frozen

from corefkit.arrays import Floats, Ints
from corefkit.contracts import State
from corefkit.table import Block, Feature, Groups, Table
from corefkit.testing._comparing import same
from corefkit.testing._subject import SEED, NotApplicableError, Subject, require, through_a_file

_ROWS, _GROUP = 600, 4
_BETTER_THAN_GUESSING = 0.1


@frozen(eq=False)
class _Task:
    """A classifier of so many classes, or a ranker."""

    classes: int | None

    def __str__(self) -> str:
        return f"with {self.classes} classes" if self.classes else "as a ranker"

    def answers(self, hidden: Floats) -> Ints:
        """Each row's class, or each group's correct row."""
        if self.classes is None:
            return np.asarray(hidden.reshape(-1, _GROUP).argmax(axis=1))
        return np.digitize(hidden, [0] if self.classes == 2 else [-1.5, 1.5])

    def fit(self, learner: Any, table: Table, hidden: Floats) -> State:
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


@frozen(eq=False)
class _Run:
    task: _Task
    state: State
    model: Any
    output: Floats
    """For the unseen rows."""


def probabilities(subject: Subject) -> None:
    """Each row gets a probability for each class, and they sum to 1, missing values or not."""
    for run in subject.derive(_runs)[:2]:
        task, output = run.task, run.output
        shape = (len(_unseen()[0]), task.classes)
        require(output.shape == shape, f"{task}, the shape is {output.shape}, not {shape}")
        require((output >= 0).all(), f"{task}, a probability is negative or NaN")
        worst = output.sum(axis=1)[np.abs(output.sum(axis=1) - 1).argmax()]
        require(abs(worst - 1) < 1e-4, f"{task}, a row's probabilities sum to {worst:.4g}")


def scores(subject: Subject) -> None:
    """Its ranker gives each row one finite score."""
    subject.require_method("fit_ranker")
    output, shape = subject.derive(_runs)[-1].output, (len(_unseen()[0]),)
    require(output.shape == shape, f"the shape is {output.shape}, not {shape}")
    require(np.isfinite(output).all(), "a score is infinite or NaN")


def learns(subject: Subject) -> None:
    """On an easy problem it beats guessing, so its columns are in the order of the labels."""
    for run in subject.derive(_runs):
        answers = run.task.answers(_unseen()[1])
        right = np.mean(run.output.reshape(len(answers), -1).argmax(axis=1) == answers)
        guessed = np.bincount(answers).max() / len(answers)
        require(
            right > guessed + _BETTER_THAN_GUESSING,
            f"{run.task}, it gets {right:.0%} right, where one fixed answer gets {guessed:.0%}",
        )


def seed(subject: Subject) -> None:
    """The same data and seed give the same predictions."""
    for first, second in zip(subject.derive(_runs), _runs(subject), strict=True):
        equal = np.array_equal(first.output, second.output, equal_nan=True)
        require(equal, f"{first.task}, two trainings with one seed predict differently")


def saving(subject: Subject) -> None:
    """What `fit` returns fits in a model file, and is all that `load` needs."""
    table, hidden = _problem(0)
    for run in subject.derive(_runs):
        state = through_a_file(run.state)
        run.task.fit(subject.build(), table, -hidden)  # whatever it keeps elsewhere is now wrong
        output = run.task.ask(run.task.load(subject.build(), state), _unseen()[0])
        require(same(output, run.output), f"{run.task}, it predicts differently once saved")


def batch(subject: Subject) -> None:
    """A row's prediction does not depend on the other rows."""
    for run in subject.derive(_runs):
        for rows in (np.array([5]), np.arange(90, 10, -3)):
            output = run.task.ask(run.model, _unseen()[0].take(rows))
            fault = f"{run.task}, a row's prediction changes with the rows around it"
            require(same(output, run.output[rows]), fault)


def reasons(subject: Subject) -> None:
    """`explain` gives each row a list of texts, each with a weight or None."""
    models = [run.model for run in subject.derive(_runs) if hasattr(run.model, "explain")]
    if not models:
        raise NotApplicableError
    for model in models:
        given = model.explain(_unseen()[0].take(slice(3)))
        require(len(given) == 3, f"it explains {len(given)} rows, not 3")
        for text, weight in (reason for row in given for reason in row):
            sound = isinstance(text, str) and (weight is None or np.isfinite(weight))
            require(sound, f"the reason {(text, weight)} is not a text and a weight")


CHECKS = (probabilities, scores, learns, seed, saving, batch, reasons)


def _runs(subject: Subject) -> list[_Run]:
    def runs() -> Iterator[_Run]:
        ranks = hasattr(subject.entry.component, "fit_ranker")
        for task in map(_Task, (2, 3, None) if ranks else (2, 3)):
            learner = subject.build()
            state = task.fit(learner, *_problem(0))
            model = task.load(learner, state)
            yield _Run(task, state, model, task.ask(model, _unseen()[0]))

    return list(runs())


def _unseen() -> tuple[Table, Floats]:
    return _problem(1)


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
