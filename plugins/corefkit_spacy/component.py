"""corefkit as a component of a spaCy pipeline: `nlp.add_pipe("corefkit")`.

spaCy imports this module whenever it makes a pipeline, so the resolver loads on first use.
"""

import re
import tempfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

import corefkit

_MODEL_FILE = "model.corefkit"


class Component:
    """Puts each chain in `doc.spans`, and changes nothing else."""

    def __init__(self, prefix: str, **choices: Any) -> None:
        self._prefix = prefix
        self._choices = choices
        self._stored: bytes | None = None
        """The model file, if the pipeline was saved with one."""

    @cached_property
    def resolver(self) -> "corefkit.Resolver":
        """The resolver behind the component."""
        if self._stored is None:
            return corefkit.load(**self._choices)
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, _MODEL_FILE)).write_bytes(self._stored)
            return corefkit.load(**{**self._choices, "model": path})

    def __call__(self, doc: Doc) -> Doc:
        return self._filled(doc, self.resolver(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        """The docs with their chains, lazily and in order."""
        remaining = iter(docs)
        while batch := list(islice(remaining, batch_size)):
            documents = self.resolver.pipe(doc.text for doc in batch)
            for doc, document in zip(batch, documents, strict=True):
                # One that failed is tried again alone, which raises its error.
                yield self(doc) if document.error else self._filled(doc, document)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """A model file of the user's own travels with the pipeline; a ready model is only named."""
        model = self._choices["model"]
        if self._stored is None and model is not None and Path(model).is_file():
            return Path(model).read_bytes()
        return self._stored or b""

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take the model that `to_bytes` gave."""
        self._stored = content or None
        vars(self).pop("resolver", None)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the model in the component's folder."""
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _MODEL_FILE).unlink(missing_ok=True)
        if content := self.to_bytes():
            Path(path, _MODEL_FILE).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Take the model that `to_disk` saved."""
        file = Path(path, _MODEL_FILE)
        return self.from_bytes(file.read_bytes() if file.is_file() else b"")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "resolver"}

    def _filled(self, doc: Doc, document: corefkit.Document) -> Doc:
        for key in list(doc.spans):
            if re.fullmatch(rf"{re.escape(self._prefix)}_\d+", key):
                del doc.spans[key]
        number = 0
        for chain in document.chains:
            # Where the user's tokens are coarser than ours, two mentions may become one span.
            found = (doc.char_span(m.start, m.end, alignment_mode="expand") for m in chain.mentions)
            spans = list({(span.start, span.end): span for span in found if span}.values())
            if len(spans) > 1 or (spans and self._choices["singletons"] == "keep"):
                number += 1
                key, attrs = f"{self._prefix}_{number}", {"name": chain.name, "type": chain.type}
                doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)
        return doc


@Language.factory(
    "corefkit",
    assigns=["doc.spans"],
    default_config={
        "model": None,
        "strategy": None,
        "min_confidence": 0.0,
        "singletons": "drop",
        "prefix": "coref_clusters",
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    strategy: str | None,
    min_confidence: float,
    singletons: str,
    prefix: str,
) -> Component:
    """The factory that the `spacy_factories` entry point names."""
    return Component(
        prefix, model=model, strategy=strategy, min_confidence=min_confidence, singletons=singletons
    )
