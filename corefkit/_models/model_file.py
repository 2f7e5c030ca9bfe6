"""The `.corefkit` file: a zip of JSON and NumPy arrays. Loading one runs no code from it.

manifest.json     the format's version, the recipe, and how the model was made
states.json       what each stage learned; {"$array": NAME} stands for the member NAME
arrays/N.npy
checksums.json    the SHA-256 of every other member
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
from attrs import field, frozen

from corefkit._files.atomic import replacing
from corefkit.contracts import State
from corefkit.errors import ModelError, PluginError

FORMAT = 1
_MAX_UNPACKED_BYTES = 2 << 30


@frozen(eq=False)
class Model:
    """A recipe, and what was learned by it. This is plain data; a `Resolver` puts it to work."""

    manifest: Mapping[str, Any]
    states: Mapping[str, State] = field(repr=False)

    @property
    def recipe(self) -> Mapping[str, Any]:
        """The recipe, with every option spelt out."""
        recipe: Mapping[str, Any] = self.manifest["recipe"]
        return recipe

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Self:
        """Read a model file, and check that it is whole."""
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                    raise ModelError("unpacks to more than the limit of 2 GB for a model", path)
                members = {name: archive.read(name) for name in archive.namelist()}
            manifest = json.loads(members["manifest.json"])
            if manifest["format"] > FORMAT:
                raise ModelError(
                    f"has model format {manifest['format']}, and this corefkit reads up to "
                    f"{FORMAT}; upgrade corefkit",
                    path,
                )
            if json.loads(members.pop("checksums.json")) != _checksums(members):
                raise ModelError("was altered or damaged: its checksums do not match", path)
            return cls(manifest, _unpacked(members))
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise ModelError(f"cannot read the model: {error.strerror}", path) from error
        except _DAMAGE as error:
            raise ModelError("is not a corefkit model, or is damaged", path) from error

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model file, whole or not at all."""
        with replacing(Path(path)) as stream:
            self.write(stream)

    def write(self, stream: BinaryIO) -> None:
        """Write the model file to a stream. One model always gives the same bytes."""
        manifest = json.dumps({"format": FORMAT, **self.manifest}, indent=1)
        members = {"manifest.json": manifest.encode(), **_packed(self.states)}
        members["checksums.json"] = json.dumps(_checksums(members), indent=1).encode()
        with zipfile.ZipFile(stream, "w") as archive:
            for name, content in members.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def as_stored(states: Mapping[str, State]) -> dict[str, State]:
    """The states exactly as a model file would give them back."""
    return _unpacked(_packed(states))


_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    MemoryError,
    OSError,
    RuntimeError,  # an encrypted member, an unknown compression, or JSON nested too deeply
    TypeError,
    ValueError,
)


def _packed(states: Mapping[str, State]) -> dict[str, bytes]:
    members: dict[str, bytes] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Mapping):
            return dict(value)
        if not isinstance(value, np.ndarray) or value.dtype.hasobject:
            raise PluginError(
                f"a component's state holds a {type(value).__name__}; "
                "only JSON values and arrays of numbers can be stored"
            )
        buffer = io.BytesIO()
        np.save(buffer, value, allow_pickle=False)
        name = f"arrays/{len(members)}.npy"
        members[name] = buffer.getvalue()
        return {"$array": name}

    text = json.dumps(states, default=plain, separators=(",", ":"))
    return {"states.json": text.encode(), **members}


def _unpacked(members: Mapping[str, bytes]) -> dict[str, State]:
    def revived(value: dict[str, Any]) -> Any:
        if value.keys() != {"$array"}:
            return value
        return np.load(io.BytesIO(members[value["$array"]]), allow_pickle=False)

    return dict(json.loads(members["states.json"], object_hook=revived))


def _checksums(members: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in members.items()}
