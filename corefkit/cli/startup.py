"""Starting quickly: most of a short command's time goes into importing libraries."""

import sys
from collections.abc import Mapping
from types import ModuleType

import corefkit


def import_less(
    registry: "corefkit.Registry", model: str | None, changes: Mapping[str, object]
) -> None:
    """Keep spaCy from importing PyTorch and its own command line, which no bundled model uses.

    This lasts as long as the process, so it is for commands and not for the Python API. Another
    package's component may need either, and a recipe may name a pipeline that needs PyTorch.
    """
    has_plugins = any(entry.distribution != "corefkit" for entry in registry.entries)
    if has_plugins or changes or model not in (None, *registry.names("model")):
        return
    sys.meta_path.insert(0, _WithoutTorch())
    stand_in = ModuleType("spacy.cli.info")  # spaCy imports all its commands to offer `spacy.info`
    vars(stand_in)["info"] = None
    sys.modules.setdefault(stand_in.__name__, stand_in)


class _WithoutTorch:
    """Hides PyTorch while Thinc, which can do without it, is being imported, and only then."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        thinc = sys.modules.get("thinc")
        if name == "torch" and thinc and getattr(thinc.__spec__, "_initializing", False):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
