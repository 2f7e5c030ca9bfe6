"""Coreference resolution: finding which mentions in a text refer to the same thing.

resolver = corefkit.load()
document = resolver("Maria waved. Tom thanked her.")
"""

import time
from importlib import import_module
from typing import TYPE_CHECKING, Any

from corefkit.document import Chain, Document, Mention
from corefkit.errors import CorefkitError, CorefkitWarning
from corefkit.hookspecs import hookimpl

if TYPE_CHECKING:
    from corefkit._evaluation import Evaluation, evaluate
    from corefkit._explaining.explain import explain
    from corefkit._files.corpora import read_corpus
    from corefkit._files.reading import read
    from corefkit._files.writing import write
    from corefkit._plugins.registry import Registry, load_registry
    from corefkit._resolving.resolver import Resolver, load
    from corefkit._rewriting.rewrite import rewrite
    from corefkit._rewriting.rewritten import Rewritten
    from corefkit._training.train import train
    from corefkit.scoring import score

__all__ = [
    "Chain",
    "CorefkitError",
    "CorefkitWarning",
    "Document",
    "Evaluation",
    "Mention",
    "Registry",
    "Resolver",
    "Rewritten",
    "evaluate",
    "explain",
    "hookimpl",
    "load",
    "load_registry",
    "read",
    "read_corpus",
    "rewrite",
    "score",
    "train",
    "write",
]

_STARTED = time.time()
"""A module whose file has changed since may not be the code that is running."""

_HOMES = {
    "Evaluation": "_evaluation",
    "Registry": "_plugins.registry",
    "Resolver": "_resolving.resolver",
    "Rewritten": "_rewriting.rewritten",
    "evaluate": "_evaluation",
    "explain": "_explaining.explain",
    "load": "_resolving.resolver",
    "load_registry": "_plugins.registry",
    "read": "_files.reading",
    "read_corpus": "_files.corpora",
    "rewrite": "_rewriting.rewrite",
    "score": "scoring",
    "train": "_training.train",
    "write": "_files.writing",
}
"""Imported on first use, so that the command line starts quickly."""

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'corefkit' has no attribute {name!r}")
        return getattr(import_module(f"corefkit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
