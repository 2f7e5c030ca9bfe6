"""Training a network in passes, each of which leaves a checkpoint."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self, TypeVar

import numpy as np
from attrs import evolve, frozen

from corefkit import checkpoints, progress
from corefkit.arrays import Array
from corefkit.contracts import State
from corefkit.errors import require_extra
from corefkit.options import option
from corefkit_neural.networks.layers import Layers, Tensor

_Step = TypeVar("_Step")
_WARM_UP = 0.04
_REFIT_RATE = 0.5


@frozen
class Trained:
    """The options of every neural component."""

    needs = ("vectors",)

    width: int = option(256, "The width of a word's state.", low=2, high=4096)
    recurrent: bool = option(True, "Read the vectors through a BiLSTM, as a frozen encoder needs.")
    dropout: float = option(0.25, "The share of values that training hides.", low=0, high=0.9)
    passes: int = option(4, "The passes over the training data.", low=1)
    more_passes: int = option(2, "The passes that a trained network goes on for.", low=0)
    least_steps: int = option(300, "A small corpus gets more passes, up to so many steps.", low=0)
    rate: float = option(0.002, "The highest learning rate.", low=0, high=1)
    init_passes: int = option(4, "The passes of train --init.", retrain=False, low=1)
    init_rate: float = option(
        0.00025, "The highest learning rate of train --init.", retrain=False, low=0, high=0.5
    )

    def adapting(self, to_another_language: bool) -> Self:
        """The stage as `--init` refits it. Within a language, little data moves it little."""
        tuned = evolve(self, passes=self.init_passes, more_passes=self.init_passes)
        if to_another_language:
            return tuned
        return evolve(tuned, least_steps=0, rate=self.init_rate / _REFIT_RATE)

    def known_guidelines(self, state: State) -> list[str | None]:
        return list(state["inputs"]["guidelines"])

    def check_training(self) -> None:
        require_extra("train", "training the neural stages", "torch")

    def train(
        self,
        name: str,
        weights: Mapping[str, Array],
        steps_of: Callable[[np.random.Generator], Sequence[_Step]],
        loss: Callable[[Layers, _Step], Tensor],
        seed: int,
    ) -> dict[str, Array]:
        """The weights after AdamW, whose rate falls to zero. With no `weights` it starts anew.

        `steps_of` shuffles the data into the steps of one pass. `loss` uses every weight.
        """
        self.check_training()
        import torch

        from corefkit_neural.networks.torch_layers import TorchLayers

        saved = checkpoints.restore() or {"passes": 0, "weights": weights, "moments": []}
        layers = TorchLayers(saved["weights"], np.random.default_rng(seed))
        sample = steps_of(layers.random)
        loss(layers, sample[0])  # which makes the weights
        passes = max(self.passes, -(-self.least_steps // len(sample)))
        passes = passes * self.more_passes // self.passes if weights else passes
        rate = self.rate * (_REFIT_RATE if weights else 1)
        tensors = list(layers.weights.values())
        optimizer = torch.optim.AdamW(tensors, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
        for tensor, moments in zip(tensors, saved["moments"], strict=False):
            optimizer.state[tensor] = {key: torch.tensor(value) for key, value in moments.items()}

        with progress.step(f"Training the {name}", passes) as advance:
            advance(saved["passes"])
            for number in range(saved["passes"], passes):
                layers.random = np.random.default_rng([seed, number, bool(weights)])
                steps = steps_of(layers.random)
                for place, step in enumerate(steps):
                    done = (number + (place + 0.5) / len(steps)) / passes
                    optimizer.param_groups[0]["lr"] = rate * min(done / _WARM_UP, 1 - done)
                    optimizer.zero_grad()
                    loss(layers, step).backward()
                    torch.nn.utils.clip_grad_norm_(tensors, 1.0)
                    optimizer.step()
                    advance(1 / len(steps))
                state = [_arrays(optimizer.state[tensor]) for tensor in tensors]
                checkpoints.save(
                    {"passes": number + 1, "weights": _arrays(layers.weights), "moments": state}
                )
        return {key: value.astype(np.float16) for key, value in _arrays(layers.weights).items()}


def _arrays(tensors: Mapping[str, Any]) -> dict[str, Array]:
    return {key: tensor.detach().numpy() for key, tensor in tensors.items()}
