from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corefkit.testing import sample_mentions
from corefkit_neural.detector import NeuralDetector, _shapes, uncrossed
from corefkit_neural.networks.layers import Layers
from corefkit_neural.networks.passages import Passage, inputs_of, passages, read
from corefkit_neural.networks.torch_layers import TorchLayers
from corefkit_neural.networks.training import Trained
from corefkit_neural.parser import best_tree


def test_numpy_computes_what_pytorch_trained():
    words = sample_mentions()[0].words
    passage, state = Passage.around(words, np.arange(len(words))), {"inputs": inputs_of(words)}
    detector = NeuralDetector(width=15, dropout=0.0)
    training = TorchLayers({}, np.random.default_rng(0))
    trained = detector.spans(training, passage, state)[2].detach().numpy()
    layers = Layers({name: one.detach().numpy() for name, one in training.weights.items()})
    assert trained.std() > 0.1
    np.testing.assert_allclose(detector.spans(layers, passage, state)[2], trained, atol=1e-4)


def test_padding_does_not_reach_a_words_state():
    words = sample_mentions()[0].words
    layers, inputs = TorchLayers({}, np.random.default_rng(0)), inputs_of(words)
    options = Trained(width=8, dropout=0)
    together = read(layers, Passage.around(words, np.arange(len(words))), inputs, options).detach()
    for passage in passages(words):
        alone = read(layers, passage, inputs, options).detach()
        np.testing.assert_allclose(alone, together[passage.tokens], atol=1e-5)


def is_tree(heads):
    top = np.array(heads)
    for _ in heads:
        top = np.array(heads)[top]
    return len(set(top)) == 1 and sum(head == word for word, head in enumerate(heads)) == 1


@given(st.integers(1, 12), st.integers(0, 10_000))
def test_any_scores_give_one_tree(size, seed):
    assert is_tree(best_tree(np.random.default_rng(seed).normal(size=(size, size))).tolist())


def test_a_cycle_is_broken_where_that_costs_least():
    scores = np.array([[9, 0, 0], [1, 0, 5], [4, 5, 0]], dtype=float)
    trees = [heads for heads in product(range(3), repeat=3) if is_tree(heads)]
    best = max(trees, key=lambda heads: scores[range(3), heads].sum())
    assert tuple(best_tree(scores)) == best == (0, 2, 0)


@given(st.sets(st.tuples(st.integers(0, 8), st.integers(1, 5)), max_size=12))
def test_a_span_is_dropped_only_for_a_better_one_that_it_crosses(drawn):
    spans, kept = [(first, first + length) for first, length in drawn], []
    for a, b in spans:
        if not any(a < c < b < d or c < a < d < b for c, d in kept):
            kept.append((a, b))
    first, stop = np.array(spans, dtype=int).reshape(-1, 2).T
    assert uncrossed(first, stop, -np.arange(len(spans))).tolist() == [s in kept for s in spans]


def test_a_spans_shape_counts_the_arcs_that_cross_its_edge():
    words = sample_mentions([0])[0].words
    passage = next(passages(words))
    length = int(words.sentence_offsets[1])
    first, last = np.triu_indices(length)
    for low, high, shape in zip(first, last, _shapes(passage, first, last), strict=True):
        inside = set(range(low, high + 1))
        entering = sum(words.is_root[t] or words.parent[t] not in inside for t in inside)
        leaving = sum(words.parent[t] in inside for t in set(range(length)) - inside)
        assert shape == min(entering - 1, 2) * 3 + min(leaving, 2)
