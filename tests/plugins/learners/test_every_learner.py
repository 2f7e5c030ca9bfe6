"""What every learner must do, as a classifier and, if it has one, as a ranker."""

import copy
from functools import cache

import numpy as np
import pytest

from corefkit._runtime.models.archive import as_stored
from corefkit._runtime.plugins.components import build
from corefkit.arrays import row_softmax
from corefkit.errors import ModelError, UsageError
from corefkit.table import Block, Feature, Groups, Table
from corefkit_learners.average import Average
from corefkit_learners.boosting import LightGBM
from corefkit_learners.c5 import C5
from corefkit_learners.linear import Liblinear, Maxent
from corefkit_learners.network import Network
from tables import GROUP, groups_of, labels_of, numbers, problem

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")

LEARNERS = {
    "c5": C5(trials=3),
    "maxent": Maxent(),
    "liblinear": Liblinear(),
    "liblinear-l1": Liblinear(penalty="l1"),
    "lightgbm": LightGBM(trees=30, rate=0.3, leaves=6, min_leaf=5, row_fraction=0.8),
    "network": Network(widths=(16, 8), rate=0.02),
    "average": Average(learners=(Maxent(), C5())),
}
RANKERS = ["maxent", "lightgbm", "network", "average"]
TASKS = [(name, classes) for name in LEARNERS for classes in (2, 3)]
TASKS += [(name, "ranking") for name in RANKERS]
every_task = pytest.mark.parametrize(("name", "task"), TASKS)


def fit(name, task, table, hidden):
    if name.startswith("liblinear"):
        pytest.importorskip("liblinear")
    if task == "ranking":
        state = LEARNERS[name].fit_ranker(table, groups_of(hidden), 0)
    else:
        state = LEARNERS[name].fit(table, labels_of(hidden, task), 0)
    return as_stored({"learner": state})["learner"]


@cache
def trained(name, task):
    return fit(name, task, *problem())


def load(name, task, state):
    return (LEARNERS[name].load_ranker if task == "ranking" else LEARNERS[name].load)(state)


def ask(name, task, state, table):
    model = load(name, task, state)
    return model.score(table) if task == "ranking" else model.predict(table)


def accuracy(task, answers, hidden):
    if task == "ranking":
        groups = groups_of(hidden)
        return groups.correct[groups.offsets[:-1] + answers.reshape(-1, GROUP).argmax(1)].mean()
    assert answers.shape == (len(hidden), task)
    assert answers.min() >= 0
    np.testing.assert_allclose(answers.sum(axis=1), 1)
    return (answers.argmax(axis=1) == labels_of(hidden, task)).mean()


@every_task
def test_learns_from_numbers_categories_and_missing_values(name, task):
    table, hidden = problem(seed=1)
    assert accuracy(task, ask(name, task, trained(name, task), table), hidden) > 0.8


@every_task
def test_the_same_seed_gives_the_same_model_and_nothing_is_printed(name, task, capfd):
    np.testing.assert_equal(fit(name, task, *problem()), trained(name, task))
    assert capfd.readouterr() == ("", "")


@every_task
def test_an_answer_does_not_depend_on_the_batch_or_on_how_blocks_are_shared(name, task):
    table, state = problem(rows=2100, seed=1)[0], trained(name, task)
    whole = ask(name, task, state, table)
    for rows in (slice(0), slice(7, 8), slice(5, 800), np.array([2099, 3, 3])):
        np.testing.assert_array_equal(ask(name, task, state, table.take(rows)), whole[rows])
    copies = [Block(b.features, b.values[b.index], np.arange(2100)) for b in table.blocks]
    np.testing.assert_array_equal(ask(name, task, state, Table(tuple(copies))), whole)


@every_task
def test_values_that_training_never_saw_give_finite_answers(name, task):
    table = problem(rows=15)[0]
    own = table.blocks[1].values
    own[0] = np.nan
    own[1:5, 0] = own[1:5, 2] = [np.inf, -np.inf, 3e38, -3e38]
    assert np.isfinite(ask(name, task, trained(name, task), table)).all()


@pytest.mark.parametrize("name", LEARNERS)
def test_trains_on_huge_infinite_constant_and_empty_columns(name):
    signal = np.random.default_rng(0).normal(size=200)
    wild = np.where(np.arange(200) % 7, 1, np.inf)
    table = numbers(1e9 * signal, wild, np.full(200, 5), np.full(200, np.nan))
    assert accuracy(2, ask(name, 2, fit(name, 2, table, signal), table), signal) > 0.9


@every_task
def test_a_table_that_says_nothing_gives_every_row_the_same_answer(name, task):
    table = Table.of((Feature("none", ()), Feature("zero")), np.tile([np.nan, 0], (5, 1)))
    answers = ask(name, task, fit(name, task, table, np.array([-3.0, 0, 0, 0, 3])), table)
    assert np.isfinite(answers).all()
    assert (answers == answers[0]).all()


@every_task
def test_explains_a_row_by_the_feature_that_decides_it(name, task):
    table, _ = problem(seed=1)
    row = int(np.nanargmin(table.dense()[:, 2]))
    model = load(name, task, trained(name, task))
    (reasons,) = model.explain(table.take(np.array([row])))
    assert reasons[0][0].removeprefix("trial 1: ").startswith("size ")
    if not name.startswith("c5"):
        # A very small size speaks against class 1 and a high rank, and for the lowest of 3 classes.
        assert (reasons[0][1] > 0) == (task == 3)
    assert model.explain(table.take(slice(0))) == []


@every_task
def test_refuses_a_table_of_other_columns(name, task):
    with pytest.raises(ModelError, match="other columns"):
        ask(name, task, trained(name, task), numbers(np.zeros(3)))


def places(value):
    """Every container within a state, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def damaged(value, rng):
    if isinstance(value, np.ndarray) and value.size and rng.random() < 0.8:
        changed = value.astype(np.float64 if value.dtype.kind == "f" else np.int64)
        odd = [np.nan, np.inf, -1, 1e4] if value.dtype.kind == "f" else [-1, -(2**40), 2**31 - 1]
        changed.flat[rng.integers(value.size)] = rng.choice([*odd, 0, 1, rng.choice(value.ravel())])
        return [changed, changed, changed, value[:-1], value[::-1], value[None]][rng.integers(6)]
    return [None, "text", -1, 0, 7, 2**40, 0.5, [], [1], {}, np.zeros(0)][rng.integers(11)]


# LightGBM trusts its trees, so only the checksums of a model file protect them.
@pytest.mark.parametrize(("name", "task"), [pair for pair in TASKS if pair[0] != "lightgbm"])
def test_a_damaged_state_is_refused_or_still_answers(name, task):
    rng, table, refused = np.random.default_rng(0), problem(rows=15)[0], 0
    for _ in range(80):
        state = copy.deepcopy(trained(name, task))
        everywhere = list(places(state))
        holder, key = everywhere[rng.integers(len(everywhere))]
        holder[key] = damaged(holder[key], rng)
        try:
            assert np.isfinite(ask(name, task, state, table)).all()
            assert len(load(name, task, state).explain(table)) == len(table)
        except ModelError:
            refused += 1
    assert refused > 20


@pytest.mark.parametrize("name", ["maxent", "lightgbm", "network"])
def test_a_ranker_gives_the_probability_to_the_correct_row_that_it_can_recognise(name):
    # The marked row is always correct. So is one other, which looks like the wrong ones.
    table = numbers(np.tile([1, 0, 0, 0], 100))
    groups = Groups(np.arange(0, 401, 4), np.tile([True, True, False, False], 100), np.ones(400))
    scores = ask(name, "ranking", LEARNERS[name].fit_ranker(table, groups, 0), table)
    assert row_softmax(scores, groups.offsets)[0] > 0.9  # sharing it out evenly would give 0.5


@pytest.mark.parametrize("name", ["maxent", "lightgbm", "network"])
def test_a_costly_mistake_must_lose_by_the_log_of_its_cost(name):
    # Each of two rows is correct half the time, but picking the first wrongly costs 9.
    table = numbers(np.tile([1, 0], 400))
    correct = np.tile([True, False, False, True], 200)
    groups = Groups(np.arange(0, 801, 2), correct, np.tile([1.0, 1, 9, 1], 200))
    scores = ask(name, "ranking", LEARNERS[name].fit_ranker(table, groups, 0), table)
    # With odds x, the loss is log(1 + 1/x) + log(1 + 9x), which is least at x = 1/3.
    assert scores[0] - scores[1] == pytest.approx(np.log(1 / 3), abs=0.2)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"name": "c5", "costs": [1, 0]}, "costs must lie between"),
        ({"name": "network", "widths": []}, "widths must be"),
        ({"name": "average", "learners": []}, "at least one"),
        ({"name": "maxent", "variance": 0}, "variance must be at least"),
        ({"name": "liblinear", "penalty": "l3"}, "l2 or l1"),
    ],
)
def test_a_senseless_option_is_refused_before_training(registry, spec, message):
    with pytest.raises(UsageError, match=message):
        build(registry, "learner", spec)
