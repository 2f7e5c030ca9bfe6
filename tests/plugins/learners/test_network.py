import numpy as np
import pytest

from corefkit.table import Block, Feature, Table
from corefkit_learners.losses import class_loss
from corefkit_learners.network import Adam, Dropout, Network, minibatches
from corefkit_learners.network_inputs import Inputs
from corefkit_learners.network_layers import Layers, Pass, Projection
from tables import WORD, labels_of, numbers, numeric_gradient, problem


def plain_pass(layers, table, dropout=lambda hidden: 1.0, numbers=lambda scaled: 1.0):
    blocks = [block.compact() for block in table.blocks]
    return Pass.through(layers, blocks, lambda _, codes: codes, dropout, numbers)


def test_every_gradient_is_right():
    table, hidden = problem(rows=30)
    labels, rng = labels_of(hidden, 3), np.random.default_rng(0)
    shapes = Layers.random(Inputs.of(table, 2, 100), 2, (5, 4, 3), 0)

    def like(array):
        return rng.normal(scale=0.5, size=array.shape)

    layers = Layers(
        tuple(Projection(p.inputs, like(p.embedding), like(p.weights)) for p in shapes.projections),
        tuple(map(like, shapes.weights)),
        tuple(map(like, shapes.biases)),
    )
    masks = {width: 2.0 * (rng.random((30, width)) < 0.7) for width in (5, 4)}

    def forward():
        return plain_pass(
            layers, table, lambda hidden: masks[hidden.shape[1]], lambda scaled: scaled > 0
        )

    gradients = forward().gradients(class_loss(forward().scores, labels)[1])
    assert len(gradients) == 3 + 2 + 2 * 2  # biases, later layers, and each block's two arrays
    for parameter, gradient, rows in gradients:
        whole = np.zeros_like(parameter)
        whole[slice(None) if rows is None else rows] = gradient
        expected = numeric_gradient(lambda: class_loss(forward().scores, labels)[0], parameter)
        np.testing.assert_allclose(whole, expected, atol=1e-6)


def test_fixed_point_scores_are_close_to_the_trained_networks():
    table = problem()[0]
    layers = Layers.random(Inputs.of(table, 2, 100), 8, (96, 32, 1), 0)
    for projection in layers.projections:
        projection.embedding[:] = np.random.default_rng(0).normal(size=projection.embedding.shape)
    exact = plain_pass(layers, table).scores[:, 0]
    assert np.std(Layers.load(layers.state()).score(table) - exact) < 0.03 * exact.std()


def test_learns_whether_categories_of_two_blocks_agree():
    rng = np.random.default_rng(0)
    left, right = rng.integers(3, size=(2, 600))
    stored = np.arange(3, dtype=np.float32)[:, None]
    sides = [
        Block((Feature(n, ("a", "b", "c")),), stored, i) for n, i in (("l", left), ("r", right))
    ]
    table, learner = Table(tuple(sides)), Network(min_count=1)
    model = learner.load(learner.fit(table, (left == right).astype(np.int64), 0))
    assert (model.predict(table).argmax(axis=1) == (left == right)).all()


@pytest.mark.parametrize(("min_count", "vocabulary", "size"), [(1, 99, 4), (5, 99, 3), (1, 2, 2)])
def test_only_common_categories_get_an_embedding(min_count, vocabulary, size):
    table = Table.of((WORD,), np.repeat([0, 1, 2, 3], [9, 7, 5, 4])[:, None])
    (inputs,) = Inputs.of(table, min_count, vocabulary)
    codes = inputs.codes(np.array([[size - 1], [size], [11], [np.nan]], dtype=np.float32))
    assert codes.ravel().tolist() == [size - 1, size, size, size]


def test_columns_that_miss_together_share_one_flag_and_full_ones_have_none():
    table = numbers([1, 2, 3], [np.nan, 2, 3], [np.nan, 5, 6], [1, np.nan, 3])
    assert Inputs.of(table, 1, 1)[0].gaps.tolist() == [1, 3]


@pytest.mark.parametrize(
    ("items", "size", "run"), [(1, 1, 1), (100, 8, 1), (1001, 32, 8), (5, 9, 2)]
)
def test_an_epoch_visits_every_item_once(items, size, run):
    batches = list(minibatches(items, size, run, np.random.default_rng(0)))
    assert sorted(np.concatenate(batches)) == list(range(items))
    assert all(0 < len(batch) <= size + run for batch in batches)


def test_dropout_drops_its_share_and_spares_closed_classes():
    dropout = Dropout(0.25, 0.4, np.random.default_rng(0))
    factors = dropout.units(np.zeros((200, 50)))
    assert ((factors == 0).mean(), factors.mean()) == pytest.approx((0.25, 1), abs=0.02)
    features = (Feature("word", tuple(map(str, range(100)))), Feature("kind", ("a", "b")))
    table = Table.of(features, np.column_stack([np.arange(5000) % 100, np.arange(5000) % 2]))
    (inputs,) = Inputs.of(table, 1, 1000)
    codes = inputs.codes(table.dense())
    dropped = dropout.categories(inputs, codes)
    assert (dropped[:, 0] == 100).mean() == pytest.approx(0.4, abs=0.02)
    assert (dropped[:, 1] == codes[:, 1]).all()


@pytest.mark.parametrize("rows", [None, np.array([0, 2])])
def test_adam_follows_its_definition_and_leaves_other_rows_alone(rows):
    rng, visited = np.random.default_rng(0), slice(None) if rows is None else rows
    parameter = rng.normal(size=(3, 2)).astype(np.float32)
    expected, first, second, adam = parameter.astype(np.float64), 0, 0, Adam(0.5)
    for step in (1, 2, 3):
        gradient = rng.normal(size=parameter[visited].shape)
        first, second = 0.9 * first + 0.1 * gradient, 0.999 * second + 0.001 * gradient**2
        change = first / (1 - 0.9**step) / np.sqrt(second / (1 - 0.999**step))
        expected[visited] -= 0.1 * (change + 0.5 * expected[visited])
        adam.step([(parameter, gradient.astype(np.float32), rows)], 0.1)
    np.testing.assert_allclose(parameter, expected, atol=1e-5)
