"""The `minilm` encoder, which ships in the package. `scripts/distil` makes its two files."""

import zlib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from attrs import frozen

from corefkit.arrays import Array, Floats
from corefkit.document import Document
from corefkit_neural.encoder import runtime
from corefkit_neural.encoder.pieces import Pieces

GRAPH, TOKENIZER = (Path(__file__).parents[1] / "data" / f"minilm.{e}" for e in ("onnx", "json"))
WINDOW, WIDTH = 256, 384
OPENING, CLOSING = 101, 102
"""The ids of the pieces that BERT puts around a window."""


@frozen
class MiniLm:
    """Four narrowed layers of MiniLM under a BiLSTM, taught by the large model. English only."""

    only_language = "en"

    def identity(self) -> str:
        return f"minilm {_checksum():08x}"

    def encode(self, document: Document) -> Array:
        tokenizer, session = _loaded()
        pieces = Pieces.of(document, tokenizer)

        def run(window: slice) -> Floats:
            ids = np.concatenate([[OPENING], pieces.ids[window], [CLOSING]])
            shapes = np.concatenate([[0], pieces.shapes[window], [0]])
            given = {"ids": ids[None], "places": np.arange(len(ids))[None], "shapes": shapes[None]}
            states: Floats = session.run(None, given)[0][0, 1:-1, None]
            return states

        return pieces.vectors(run, WINDOW, 1, WIDTH)


@cache
def _checksum() -> int:
    return zlib.crc32(GRAPH.read_bytes())


@cache
def _loaded() -> tuple[Any, Any]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(TOKENIZER))
    tokenizer.encode_special_tokens = True  # "[SEP]" in a text is text
    slower = ["SkipLayerNormFusion"]  # the fused operator takes five times as long as its parts
    return tokenizer, runtime.session(GRAPH, 1, slower)  # the products are too small to share out
