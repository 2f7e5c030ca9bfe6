"""Layers over named weights, in NumPy.

A network is a function that takes a `Layers`. Training passes it a subclass on PyTorch, so it is
written once, with only the operators and methods that arrays and tensors have in common.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from corefkit.arrays import Array

Tensor = Any
"""A NumPy array, or in training a PyTorch tensor."""


@contextmanager
def one_thread() -> Iterator[None]:
    """More threads would only wait on such small products, and would change their sums."""
    with _libraries().limit(limits=1, user_api="blas"):
        yield


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


class Layers:
    """A trained network's weights, ready for use."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights: dict[str, Tensor] = {k: v.astype(np.float32) for k, v in weights.items()}

    def weight(self, name: str, *shape: int, spread: float = 0.0, mean: float = 0.0) -> Tensor:
        """The weight of that name. Training makes it on first use, around `mean`."""
        return self.weights[name]

    def dense(self, name: str, x: Tensor, width: int) -> Tensor:
        """[..., width]: an affine map."""
        matrix = self.weight(name, x.shape[-1], width, spread=0.6 * x.shape[-1] ** -0.5)
        product = x @ matrix
        product += self.weight(f"{name}.bias", width)
        return product

    def hidden(self, name: str, x: Tensor, width: int, dropout: float = 0.0) -> Tensor:
        """[..., width]: a layer of rectified units."""
        return self.dropout(self.relu(self.dense(name, x, width)), dropout)

    def binary_loss(self, odds: Tensor, truth: Array) -> Tensor:
        """The summed cross-entropy of independent decisions, from their log-odds."""
        return self.softplus(odds * self.tensor(1 - 2.0 * truth)).sum()

    def tensor(self, array: Array) -> Tensor:
        """An input as numbers."""
        return array.astype(np.float32, copy=False)

    def take(self, x: Tensor, rows: Array) -> Tensor:
        """`x[rows]`, for rows of any shape."""
        return x.take(rows, axis=0)

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        """In training, `x` with this share of its values hidden."""
        return x

    def relu(self, x: Tensor) -> Tensor:
        return np.maximum(x, 0)

    def sigmoid(self, x: Tensor) -> Tensor:
        return 0.5 + 0.5 * np.tanh(0.5 * x)

    def softplus(self, x: Tensor) -> Tensor:
        return np.logaddexp(x, 0)

    def join(self, parts: Sequence[Tensor]) -> Tensor:
        """The parts side by side."""
        return np.concatenate(parts, axis=-1)

    def lstm(self, name: str, x: Tensor, width: int) -> Tensor:
        """[steps, sequences, width], from [steps, sequences, inputs]."""
        inputs, recurrent, bias = self._lstm_weights(name, x.shape[-1], width)
        given = (x.reshape(-1, x.shape[-1]) @ inputs.T + bias).reshape(*x.shape[:2], -1)
        states = np.zeros((len(x), x.shape[1], width), dtype=np.float32)
        state = cell = states[0]
        for step, gates in enumerate(given):  # the gates: input, forget, new content, output
            gates += state @ recurrent.T
            opened = self.sigmoid(gates)
            content = np.tanh(gates[:, 2 * width : 3 * width])
            cell = opened[:, width : 2 * width] * cell + opened[:, :width] * content
            state = states[step] = opened[:, 3 * width :] * np.tanh(cell)
        return states

    def _lstm_weights(self, name: str, inputs: int, width: int) -> list[Tensor]:
        return [
            self.weight(f"{name}.inputs", 4 * width, inputs, spread=0.6 * inputs**-0.5),
            self.weight(f"{name}.recurrent", 4 * width, width, spread=0.6 * width**-0.5),
            self.weight(f"{name}.bias", 4 * width),
        ]
