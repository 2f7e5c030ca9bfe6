"""The bundled encoder on PyTorch: the lower layers of MiniLM, made narrower, under a BiLSTM."""

from collections.abc import Sequence

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from corefkit_neural.encoder.minilm import WIDTH, WINDOW
from corefkit_neural.encoder.pieces import SHAPES

REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS, HEADS, INNER, RECURRENT = 4, 12, 640, 128
EPSILON = 1e-12
_EMBEDDING_LEVELS = 31


def tokenizer() -> Tokenizer:
    """MiniLM's, for texts of any length."""
    loaded = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
    loaded.no_truncation()
    loaded.no_padding()
    return loaded


class Student(nn.Module):
    """MiniLM's weights keep their names, and its word embeddings are not trained."""

    def __init__(self) -> None:
        super().__init__()
        given = load_file(hf_hub_download(REPOSITORY, "model.safetensors"))
        words = given["embeddings.word_embeddings.weight"]
        self.word_scales = words.abs().amax(1, keepdim=True) / _EMBEDDING_LEVELS
        self.word_levels = (words / self.word_scales).round().to(torch.int8)
        kept = ("embeddings.LayerNorm", *(f"encoder.layer.{n}." for n in range(LAYERS)))
        self.bert = {k: v.requires_grad_() for k, v in given.items() if k.startswith(kept)}
        positions = given["embeddings.position_embeddings.weight"][: WINDOW + 2]
        self.positions = nn.Parameter(
            positions + given["embeddings.token_type_embeddings.weight"][0]
        )
        self.shapes = nn.Parameter(torch.zeros(SHAPES, WIDTH))
        self.lstms = nn.ModuleList(nn.LSTM(WIDTH, RECURRENT, batch_first=True) for _ in range(2))
        self.joined = nn.Linear(2 * RECURRENT, WIDTH)

    def forward(self, ids: Tensor, shapes: Tensor, lengths: Tensor) -> Tensor:
        """[windows, pieces, width], from padded windows."""
        x, places = self._embedded(ids, shapes), torch.arange(ids.shape[1])
        filled = places < lengths[:, None]
        for number in range(LAYERS):
            name = f"encoder.layer.{number}"
            x = self._fed(self._attended(x, filled, name), name)
        mirrored = torch.where(filled, lengths[:, None] - 1 - places, places)[..., None]
        backward = self.lstms[1](x.take_along_dim(mirrored, 1))[0].take_along_dim(mirrored, 1)
        context: Tensor = self.joined(torch.cat([self.lstms[0](x)[0], backward], -1))
        return x + context

    @torch.no_grad()
    def narrow(self, samples: Sequence[tuple[Tensor, Tensor, Tensor]]) -> None:
        """Keep each layer's most telling inner units, and fit them to do the work of all."""
        states = [self._embedded(ids, shapes) for ids, shapes, _ in samples]
        masks = [torch.arange(ids.shape[1]) < lengths[:, None] for ids, _, lengths in samples]
        for number in range(LAYERS):
            name = f"encoder.layer.{number}"
            inner, outer = f"{name}.intermediate.dense", f"{name}.output.dense"
            states = [self._attended(x, mask, name) for x, mask in zip(states, masks, strict=True)]
            given = torch.cat([x[mask] for x, mask in zip(states, masks, strict=True)])
            units = functional.gelu(self._dense(given, inner))
            worth = units.std(0) * self.bert[f"{outer}.weight"].norm(dim=0)
            kept = worth.topk(INNER).indices
            design = torch.cat([units[:, kept], torch.ones(len(units), 1)], 1).double()
            ridge = design.T @ design + 10 * torch.eye(INNER + 1)
            fit = torch.linalg.solve(ridge, design.T @ self._dense(units, outer).double()).float()
            changed = {f"{inner}.{p}": self.bert[f"{inner}.{p}"][kept] for p in ("weight", "bias")}
            changed |= {f"{outer}.weight": fit[:-1].T, f"{outer}.bias": fit[-1]}
            self.bert |= {k: v.contiguous().clone().requires_grad_() for k, v in changed.items()}
            states = [self._fed(x, name) for x in states]

    def _embedded(self, ids: Tensor, shapes: Tensor) -> Tensor:
        x = self.word_levels[ids] * self.word_scales[ids] + self.positions[: ids.shape[1]]
        x = x + functional.embedding(shapes, self.shapes)
        return self._normalized(x, "embeddings.LayerNorm")

    def _attended(self, x: Tensor, filled: Tensor, name: str) -> Tensor:
        query, key, value = (
            self._dense(x, f"{name}.attention.self.{part}")
            .view(*x.shape[:2], HEADS, -1)
            .swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        heads = functional.scaled_dot_product_attention(query, key, value, filled[:, None, None])
        x = x + self._dense(heads.swapaxes(1, 2).flatten(2), f"{name}.attention.output.dense")
        return self._normalized(x, f"{name}.attention.output.LayerNorm")

    def _fed(self, x: Tensor, name: str) -> Tensor:
        units = functional.gelu(self._dense(x, f"{name}.intermediate.dense"))
        x = x + self._dense(units, f"{name}.output.dense")
        return self._normalized(x, f"{name}.output.LayerNorm")

    def _dense(self, x: Tensor, name: str) -> Tensor:
        return functional.linear(x, self.bert[f"{name}.weight"], self.bert[f"{name}.bias"])

    def _normalized(self, x: Tensor, name: str) -> Tensor:
        gain, bias = self.bert[f"{name}.weight"], self.bert[f"{name}.bias"]
        return functional.layer_norm(x, (WIDTH,), gain, bias, EPSILON)
