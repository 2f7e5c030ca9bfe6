"""Finished work on disk. An entry has the form of a model file: checksummed, and free of pickle."""

from pathlib import Path

from attrs import frozen

from corefkit._files.atomic import make_folder
from corefkit._models.model_file import Model
from corefkit.contracts import State
from corefkit.errors import ModelError, warn


@frozen
class Cache:
    """A folder with a subfolder for each kind of entry."""

    folder: Path

    def get(self, kind: str, key: str) -> State | None:
        """The entry, unless it is missing or damaged."""
        path = self._path(kind, key)
        if not path.is_file():
            return None
        try:
            entry = Model.open(path)
        except ModelError:
            entry = None
        if entry is None or entry.manifest.get("key") != key or kind not in entry.states:
            warn("this entry of the cache is damaged, and its work is done again", path)
            return None
        return entry.states[kind]

    def put(self, kind: str, key: str, state: State) -> None:
        """Store an entry, whole or not at all."""
        path = self._path(kind, key)
        make_folder(path.parent)
        Model({"key": key}, {kind: state}).save(path)

    def _path(self, kind: str, key: str) -> Path:
        return self.folder / kind / f"{key}.zip"
