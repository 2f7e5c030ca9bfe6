"""Rewriting: the text with its pronouns spelt out, and every other character as it was."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import Any, Literal, overload

import numpy as np
from attrs import evolve, frozen

from corefkit._files import markup as markups
from corefkit._plugins.components import build
from corefkit._resolving.python_input import document_of
from corefkit._resolving.resolver import Resolver, batches_of, load
from corefkit.contracts import Edit, Rewriter
from corefkit.document import Document, Prose
from corefkit.errors import InputError, PluginError, UsageError
from corefkit.gold import Key
from corefkit.words import Words


@frozen(slots=False)
class Rewritten:
    """A rewritten text, with the edits that made it. Their offsets are those of the original."""

    text: str
    edits: tuple[Edit, ...]

    @classmethod
    def of(cls, original: str, edits: Sequence[Edit]) -> "Rewritten":
        """Apply edits, which are in order."""
        pieces: list[str] = []
        position = 0
        for edit in edits:
            pieces += original[position : edit.start], edit.replacement
            position = edit.end
        return cls("".join(pieces) + original[position:], tuple(edits))

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """The stretch of the original that a stretch of `text` came from.

        One that touches a replacement takes in the whole of what was replaced.
        """
        first = self._source(start)[0]
        return first, self._source(end - 1)[1] if end > start else first

    def _source(self, offset: int) -> tuple[int, int]:
        number = bisect_right(self._starts, offset) - 1
        if number >= 0:
            edit = self.edits[number]
            past = offset - self._starts[number] - len(edit.replacement)
            if past < 0:
                return edit.start, edit.end
            offset = edit.end + past
        return offset, offset + 1

    @cached_property
    def _starts(self) -> list[int]:
        """Where each replacement starts in `text`."""
        growth = accumulate((len(e.replacement) - e.end + e.start for e in self.edits), initial=0)
        return [edit.start + grown for edit, grown in zip(self.edits, growth, strict=False)]


@overload
def rewrite(
    text: str | Document,
    resolver: Resolver | None = None,
    *,
    edits: Literal[False] = False,
    markup: str | None = None,
    **options: Any,
) -> str: ...
@overload
def rewrite(
    text: str | Document,
    resolver: Resolver | None = None,
    *,
    edits: Literal[True],
    markup: str | None = None,
    **options: Any,
) -> Rewritten: ...
def rewrite(
    text: str | Document,
    resolver: Resolver | None = None,
    *,
    edits: bool = False,
    markup: str | None = None,
    **options: Any,
) -> str | Rewritten:
    """The text with each third-person pronoun replaced by its chain's best mention.

    A string is resolved first, by `resolver` or else the default model. So is a document with no
    chains; any other is rewritten from the chains that it has. With `edits`, the result has the
    text and the list of edits. `options` are the rewriter's, such as `confidence=0.8`.
    """
    if not isinstance(text, str | Document):
        raise UsageError(f"rewrite takes a string or a Document, not {type(text).__name__}")
    resolver = resolver or _default_resolver()
    rewriter = rewriter_for(resolver, options)
    document = document_of(text, limits=resolver._limits)
    if document.error is not None:
        raise InputError(document.error)
    if markup is not None:
        document = markups.with_prose(document, markup, resolver._limits)
    (result,) = _rewrite_batch(
        [document if document.chains else resolver(document)], resolver, rewriter
    )
    return result if edits else result.text


def rewriter_for(resolver: Resolver, options: Mapping[str, Any]) -> Rewriter:
    """The rewriter that `options` name; else the one named as the describer is, or the only one."""
    names = resolver.registry.names("rewriter")
    language = resolver.pipeline.recipe.describer["name"]
    usual = names[0] if len(names) == 1 else language
    if "name" not in options and usual not in names:
        raise UsageError(f"name a rewriter with --set rewriter.name=NAME ({', '.join(names)})")
    rewriter: Rewriter = build(resolver.registry, "rewriter", {"name": usual, **options})
    return rewriter


def rewrite_all(
    documents: Iterable[Document], resolver: Resolver, rewriter: Rewriter
) -> Iterator[tuple[Document, Rewritten]]:
    """Each resolved document with its rewriting, lazily."""
    for batch in batches_of(documents):
        yield from zip(batch, _rewrite_batch(batch, resolver, rewriter), strict=True)


@cache
def _default_resolver() -> Resolver:
    return load()


def _rewrite_batch(
    documents: Sequence[Document], resolver: Resolver, rewriter: Rewriter
) -> Iterator[Rewritten]:
    pipeline = resolver.pipeline
    seen = [evolve(d.as_read(), judgements=()) if d.chains else Document("") for d in documents]
    words = Words(pipeline.annotator.annotate(seen, training=False))
    mentions = pipeline.describer.describe(Key.of(words, seen).mentions)
    bounds = np.searchsorted(mentions.document, np.arange(len(documents) + 1)).tolist()
    for document, read, rows in zip(documents, words.documents, pairwise(bounds), strict=True):
        edits = rewriter.edits(read, mentions.take(np.arange(*rows))) if read.chains else []
        offsets = [0, *(offset for e in edits for offset in (e.start, e.end)), len(read.text)]
        if offsets != sorted(offsets):
            raise PluginError(
                f"the rewriter {type(rewriter).__name__} gave edits that overlap, "
                "are out of order, or lie outside the text"
            )
        yield Rewritten.of(
            document.text, _outward(edits, document.prose) if document.prose else edits
        )


def _outward(edits: Sequence[Edit], prose: Prose) -> list[Edit]:
    """Edits to the prose as edits to its source, less those that would touch markup or a link."""
    moved = []
    for edit in edits:
        if edit.start == edit.end:
            continue
        start, end = prose.starts[edit.start], prose.ends[edit.end - 1]
        unbroken = all(
            prose.ends[i - 1] == prose.starts[i] for i in range(edit.start + 1, edit.end)
        )
        is_whole = prose.inward(start, end) == (edit.start, edit.end)
        link = bisect_right(prose.fixed, (end, 0)) - 1
        if unbroken and is_whole and (link < 0 or prose.fixed[link][1] <= start):
            moved.append(Edit(start, end, markups.escaped(edit.replacement, prose.markup)))
    return moved
