"""A model as plain data, and its `.corefkit` file."""

import typing
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, NotRequired, Self, TypedDict

from attrs import field, frozen

from corefkit._io.atomic import replacing
from corefkit._io.plain_data import conforms, too_deep
from corefkit._runtime.models.archive import read_archive, write_archive
from corefkit.contracts import State
from corefkit.errors import ModelError

MAX_UNPACKED = 2**30
_STATES = frozenset({"parser", "detector", "selector", "strategy", "learner", "calibration"})


class _Named(TypedDict):
    name: str


class _Recipe(TypedDict):
    """The part of a recipe that is read even when its plugins are not installed."""

    learner: _Named
    strategy: _Named


class _Component(_Named):
    kind: str
    plugin: str
    distribution: str | None


class _Init(_Named):
    """The model that training went on from, the documents that it took, and the scores before."""

    documents: int
    dev: dict[str, Any] | None


class _Manifest(TypedDict):
    """A later release may add keys, which this one passes over."""

    recipe: _Recipe
    seed: int
    corpora: list[_Named]
    documents: int
    instances: dict[str, int]
    reduction: bool
    features: list[str]
    annotator: NotRequired[str | None]
    encoder: NotRequired[str | None]
    components: list[_Component]
    versions: dict[str, str]
    init: NotRequired[_Init | None]
    dev: dict[str, Any] | None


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
    def open(cls, path: str | PathLike[str], max_unpacked: int = MAX_UNPACKED) -> Self:
        """Read a model file, and check that it is whole."""
        manifest, states = read_archive(path, max_unpacked)
        if fault := _fault_of(manifest, states):
            raise ModelError(f"is not a corefkit model, or is damaged: {fault}", path)
        return cls(manifest, states)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model file, whole or not at all."""
        with replacing(Path(path)) as stream:
            self.write(stream)

    def write(self, stream: BinaryIO) -> None:
        """Write the model file to a stream. One model always gives the same bytes."""
        write_archive(stream, self.manifest, self.states)


def _fault_of(manifest: dict[str, Any], states: dict[str, State]) -> str | None:
    if too_deep(manifest):
        return "its manifest nests too deeply"
    for key, annotation in typing.get_type_hints(_Manifest).items():
        missing = key not in manifest and key in _Manifest.__required_keys__
        if missing or not conforms(manifest.get(key), annotation):
            return f"its manifest has no valid {key!r}"
    if "learner" not in states or not _STATES.issuperset(states):
        return "its states are not those of a model"
    match states["learner"]:
        case {"classes": [*classes]} if len(classes) != len(manifest["instances"]):
            return "its learner has other classes than its manifest counts"
    return None
