"""Starting quickly: most of a short command's time goes into importing libraries."""

import sys
from collections.abc import Mapping
from types import ModuleType

import corefkit

_OF_LIGHTGBM = dict.fromkeys(("sklearn", "pandas", "matplotlib", "dask", "pyarrow"), "lightgbm")
_OF_SPACY = {"torch": "thinc"}


def import_less(
    registry: "corefkit.Registry", model: str | None, changes: Mapping[str, object]
) -> None:
    """Keep LightGBM and spaCy from importing the optional libraries that they would not use.

    This lasts as long as the process, so it is for commands and not for the Python API. Another
    package's component may need any of them, and a recipe may name a pipeline that needs PyTorch.
    """
    if any(entry.distribution != "corefkit" for entry in registry.entries):
        return
    is_ready_model = model in (None, *registry.names("model")) and not changes
    sys.meta_path.insert(0, _Withholding(_OF_LIGHTGBM | (_OF_SPACY if is_ready_model else {})))
    if is_ready_model:  # spaCy imports its whole command line, only to offer `spacy.info`
        stand_in = ModuleType("spacy.cli.info")
        vars(stand_in)["info"] = None
        sys.modules.setdefault(stand_in.__name__, stand_in)


class _Withholding:
    """Hides a library while the one that can do without it is being imported, and only then."""

    def __init__(self, importers: Mapping[str, str]) -> None:
        self._importers = importers

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        importer = sys.modules.get(self._importers.get(name, ""))
        if importer and getattr(importer.__spec__, "_initializing", False):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
