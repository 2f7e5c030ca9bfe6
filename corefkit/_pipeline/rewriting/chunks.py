"""Chunks that stand alone: each entity is named where a chunk first refers to it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NotRequired, TypedDict

from corefkit._pipeline.python_input import checked_span
from corefkit._pipeline.resolver import Resolver, ResolverOrModel, resolver_of
from corefkit._pipeline.rewriting.rewrite import Rewritten, resolved_with_edits, rewriter_for
from corefkit.contracts import Edit, Rewriter
from corefkit.document import Chain, Document, Mention, Span
from corefkit.errors import UsageError

SIZE = 1000


class Chunk(TypedDict):
    """A stretch of a document. `start` and `end` count in the document's text."""

    id: str
    chunk: int
    start: int
    end: int
    page: NotRequired[int]
    text: str
    entities: list[str]


def chunks(
    text: str | Document,
    spans: Iterable[Span] | None = None,
    resolver: ResolverOrModel | None = None,
    *,
    size: int = SIZE,
    overlap: int = 0,
    markup: str | None = None,
    options: Mapping[str, Any] | None = None,
) -> list[Chunk]:
    """The document in chunks, each of which names the entities that it refers to.

    `spans` are the `(start, end)` of your own splitter's chunks. Without them, the text is cut at
    paragraphs and sentences into chunks of at most `size` characters, which share up to `overlap`.
    The other arguments are those of `rewrite`.
    """
    check_sizes(size, overlap)
    resolver = resolver_of(resolver)
    rewriter = chunk_rewriter(resolver, options or {})
    document, edits = resolved_with_edits(text, resolver, rewriter, markup)
    if spans is None:
        return chunks_of(document, edits, split(document, size, overlap))
    return chunks_of(document, edits, [checked_span(s, len(document.text)) for s in spans])


def chunk_rewriter(resolver: Resolver, options: Mapping[str, Any]) -> Rewriter:
    """The rewriter for chunks, in which "the company" and "I" tell no more than "it" does."""
    rewriter = rewriter_for(resolver, options)
    names = ("descriptions", "full_names", "glosses")
    wanted = {name: True for name in names if hasattr(rewriter, name)}
    return rewriter_for(resolver, {**wanted, **options})


def check_sizes(size: int, overlap: int) -> None:
    """Refuse sizes that no chunks can have."""
    if not 0 <= overlap < size:
        raise UsageError(f"the overlap ({overlap}) must be from 0 to below the size ({size})")


def split(document: Document, size: int, overlap: int) -> list[Span]:
    """Cut at paragraphs, then at sentences, then at words."""
    from semantic_text_splitter import TextSplitter

    # The splitter prefers a line break to a sentence's end, so it gets one sentence a line.
    text, tokens = document.text, document.tokens
    firsts = (tokens.sentences or ()) if tokens else ()
    bounds = [0, *(tokens.starts[first] for first in firsts if tokens), len(text)]
    lines = []
    for start, end in pairwise(bounds):
        words = text[start:end].rstrip()
        space = text[start + len(words) : end]
        lines.append(re.sub(r"\s+", _unwrapped, words) if firsts else words)
        lines.append(_line_breaks(space, max(space.count("\n"), 1)) if space else "")
    plain = re.sub("[\ud800-\udfff]", "?", "".join(lines))
    most = min(size, len(text) + 1)
    found = TextSplitter(most, min(overlap, most - 1)).chunk_indices(plain)
    return [(start, start + len(piece)) for start, piece in found]


def chunks_of(document: Document, edits: Sequence[Edit], spans: Iterable[Span]) -> list[Chunk]:
    """The chunks of a resolved document, given the edits that would rewrite the whole of it."""
    naming, pages = Naming(document, edits), document.origin.pages if document.origin else ()
    made = []
    for number, (start, end) in enumerate(spans):
        kept, names = naming.within(start, end)
        moved = [Edit(edit.start - start, edit.end - start, edit.replacement) for edit in kept]
        text = Rewritten.of(document.text[start:end], moved).text
        chunk = Chunk(id=document.id, chunk=number, start=start, end=end, text=text, entities=names)
        if pages:
            chunk["page"] = max(bisect_right(pages, start), 1)
        made.append(chunk)
    return made


class Naming:
    """A document's mentions in order, each with the edits that would replace it."""

    def __init__(self, document: Document, edits: Sequence[Edit]) -> None:
        self._document = document
        self._names = [chain.name or self._name_of(chain) for chain in document.chains]
        tags = ({self._tag(mention) for mention in chain.mentions} for chain in document.chains)
        self._tags = ["PROPN" if "PROPN" in own else "NOUN" for own in tags]
        """What it takes to name each entity: "the trail" does not name the Wildwood Trail."""
        self._mentions = sorted(
            ((m, number) for number, chain in enumerate(document.chains) for m in chain.mentions),
            key=lambda pair: (pair[0].start, -pair[0].end),
        )
        self._starts = [mention.start for mention, _ in self._mentions]
        self._edits: dict[int, list[Edit]] = {}
        owner = -1
        for edit in edits:  # one that replaces no mention, but a verb, goes with the one before
            owner = next((n for n in self._inside(edit.start, edit.end)), owner)
            self._edits.setdefault(owner, []).append(edit)

    def within(self, start: int, end: int) -> tuple[list[Edit], list[str]]:
        """The edits that a chunk needs, and the names of the entities that it then holds."""
        kept: list[Edit] = []
        named: dict[int, str] = {}
        described: set[int] = set()
        for position in self._inside(start, end):
            mention, chain = self._mentions[position]
            name, edits = self._names[chain], self._edits.get(position, [])
            if chain in named:
                continue
            if self._tag(mention) in (self._tags[chain], None) and self._head(mention) & _words(
                name
            ):
                named[chain] = name
            elif edits and edits[-1].end <= end:
                if _words(edits[0].replacement) & _words(name):
                    named[chain] = name
                if chain in named or chain not in described:
                    kept += edits
                described.add(chain)
            elif self._tag(mention) in ("NOUN", "PROPN"):
                described.add(chain)
        return sorted(kept, key=lambda edit: edit.start), list(dict.fromkeys(named.values()))

    def _inside(self, start: int, end: int) -> Iterator[int]:
        positions = range(bisect_left(self._starts, start), bisect_left(self._starts, end))
        return (position for position in positions if self._mentions[position][0].end <= end)

    def _name_of(self, chain: Chain) -> str:
        """A file's own chains may have no names."""
        tags = ("PROPN", "NOUN")
        named = (m.text for tag in tags for m in chain.mentions if self._tag(m) == tag)
        return " ".join(next(named, "").split())

    def _head(self, mention: Mention) -> set[str]:
        return _words(self._document.text[slice(*mention.head)] if mention.head else mention.text)

    def _tag(self, mention: Mention) -> str | None:
        tokens, syntax = self._document.tokens, self._document.syntax
        if not (tokens and syntax):
            return None
        return syntax.upos[bisect_left(tokens.starts, (mention.head or (0, mention.end))[1]) - 1]


def _words(phrase: str) -> set[str]:
    """Those that can tell one entity from another."""
    return set(re.findall(r"\w+", phrase.casefold())) - {"the", "a", "an", "of", "and", "s"}


def _unwrapped(space: re.Match[str]) -> str:
    """A blank line stays, as it may lie in markup that no sentence holds."""
    return _line_breaks(space[0], 2 * (space[0].count("\n") > 1))


def _line_breaks(space: str, count: int) -> str:
    """As much white space, with so many line breaks, but at most a paragraph's two."""
    return ("\n" * min(count, 2)).ljust(len(space))
