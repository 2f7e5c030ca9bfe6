"""A loaded encoder: from a document's words to their vectors."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from corefkit.arrays import Array, Floats, Ints
from corefkit.document import Document
from corefkit.errors import ModelError
from corefkit_neural.encoder import graph, runtime
from corefkit_neural.encoder.pieces import Pieces

_FAMILIES = ("bert", "roberta", "xlm-roberta")


class Transformer:
    """The model in a folder that holds `config.json`, `tokenizer.json` and `model.safetensors`."""

    def __init__(self, folder: Path, layers: Sequence[int], threads: int) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        family, depth = config.get("model_type"), config.get("num_hidden_layers", 0)
        if family not in _FAMILIES:
            raise ModelError(
                f"the encoder is a {family} model, not {' or '.join(_FAMILIES)}", folder
            )
        if max(layers) > depth:
            raise ModelError(f"the encoder has {depth} layers, and no layer {max(layers)}", folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._opening, self._closing = self._tokenizer.encode("").ids
        self._tokenizer.encode_special_tokens = True  # "<s>" in a text is text

        with safe_open(folder / "model.safetensors", "np") as file:
            stored = {_plain_name(name): name for name in file.keys()}  # noqa: SIM118, no dict

            def weight(name: str) -> Floats:
                return np.asarray(file.get_tensor(stored[name]), dtype=np.float32)

            unused = 0 if family == "bert" else config["pad_token_id"] + 1
            self._positions = weight("embeddings.position_embeddings.weight")[unused:]
            self._positions += weight("embeddings.token_type_embeddings.weight")[0]
            self._embeddings = weight("embeddings.word_embeddings.weight").astype(np.float16)
            model = graph.serialized(config, weight, layers)
        self._session = runtime.session(model, threads)
        self._shape = (len(layers), config["hidden_size"])

    def encode(self, document: Document) -> Array:
        """[tokens, layers, width], int8: each word is the mean of its pieces."""
        pieces = Pieces.of(document, self._tokenizer)
        limit = len(self._positions) - 2
        return pieces.vectors(lambda window: self._run(pieces.ids[window]), limit, *self._shape)

    def _run(self, ids: Ints) -> Floats:
        """[pieces, layers, width]. A window runs alone, as int8 scales depend on all the input."""
        ids = np.array([self._opening, *ids, self._closing])
        embedded = self._embeddings[ids] + self._positions[: len(ids)]
        return np.stack(self._session.run(None, {"embedded": embedded[None]}), axis=2)[0, 1:-1]


def _plain_name(name: str) -> str:
    """A weight's name without its model's prefix, and without the first BERT's spelling."""
    name = name.removeprefix("roberta.").removeprefix("bert.")
    return name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
