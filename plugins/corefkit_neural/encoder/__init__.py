"""The `huggingface` encoder: a pretrained transformer, frozen, in ONNX Runtime."""

import os
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen

from corefkit.arrays import Array
from corefkit.document import Document
from corefkit.errors import ModelError, require_extra
from corefkit.options import option

if TYPE_CHECKING:
    from corefkit_neural.encoder.transformer import Transformer

_LIBRARIES = ("huggingface_hub", "onnx", "safetensors")


@frozen
class HuggingFace:
    """A BERT, RoBERTa or XLM-R model from the Hugging Face hub, run with int8 weights."""

    repository: str = option("FacebookAI/roberta-base", "The model's name on the hub.")
    sha256: str | None = option(None, "The checksum that its model.safetensors must have.")
    layers: tuple[int, ...] = option((3, 6, 8, 10), "The layers to read. Later ones are not run.")
    path: str | None = option(None, "A folder with its files, in place of the hub.", retrain=False)

    def __attrs_post_init__(self) -> None:
        if min(self.layers, default=0) < 1:
            raise ValueError("layers must name at least one layer, counting from 1")

    def identity(self) -> str:
        layers = ", ".join(map(str, self.layers))
        return f"{self.repository} (layers {layers}; SHA-256 {self._files()[1]})"

    def encode(self, document: Document) -> Array:
        return _loaded(*self._files(), tuple(self.layers)).encode(document)

    def _files(self) -> tuple[Path, str]:
        require_extra("large", "the encoder", *_LIBRARIES)
        from corefkit_neural.encoder.files import WEIGHTS, checksum, folder_of

        folder = folder_of(self.repository, self.path)
        if (found := checksum(folder)) != (self.sha256 or found):
            remedy = "name the right folder" if self.path else "delete it to have it fetched again"
            fault = f"has the SHA-256 {found}, where the model needs {self.sha256}; {remedy}"
            raise ModelError(fault, (folder / WEIGHTS).resolve())
        return folder, found


@lru_cache(maxsize=2)
def _loaded(folder: Path, checksum: str, layers: tuple[int, ...]) -> "Transformer":
    from corefkit_neural.encoder.transformer import Transformer

    threads = os.environ.get("OMP_NUM_THREADS", "")  # set for workers; the runtime ignores it
    try:
        return Transformer(folder, layers, int(threads) if threads.isdecimal() else 0)
    except (ModelError, MemoryError):
        raise
    except Exception as error:  # the readers of its three files raise plain exceptions
        fault = f"the encoder's files are damaged, or are not those of a model: {error}"
        raise ModelError(fault, folder) from error
