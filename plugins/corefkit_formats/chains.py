"""Putting chains together from what a file says of them."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from corefkit.document import Chain, Mention, Span

Key = TypeVar("Key", bound=Hashable)


def mention_of(
    text: str,
    pieces: Sequence[Span],
    *,
    head: Span | None = None,
    other_heads: tuple[Span, ...] = (),
    optional: bool = False,
    empty_nodes: tuple[str, ...] = (),
) -> Mention:
    """The mention of one stretch of text, or of several, which are in order."""
    start, end = pieces[0][0], max(end for _, end in pieces)
    parts = tuple(pieces) if len(pieces) > 1 else ()
    return Mention(
        start,
        end,
        text[start:end],
        head=head,
        other_heads=other_heads,
        parts=parts,
        optional=optional,
        empty_nodes=empty_nodes,
    )


def text_order(mention: Mention) -> tuple[int, int]:
    """Sorts mentions as their brackets open: by start, and the longer first."""
    return mention.start, -mention.end


def chain_of(mentions: Iterable[Mention], type: str | None = None) -> Chain:
    """A chain with its mentions in the order of the text."""
    return Chain(tuple(sorted(mentions, key=text_order)), type=type.lower() if type else None)


def in_order(chains: Iterable[Chain]) -> tuple[Chain, ...]:
    """The chains that have mentions, by their first."""
    return tuple(sorted((c for c in chains if c.mentions), key=lambda c: text_order(c.mentions[0])))


def connected(keys: Iterable[Key], links: Iterable[tuple[Key, Key]]) -> list[list[Key]]:
    """The groups that the links join the keys into. A link may pass through any other key."""
    parents: dict[Key, Key] = {}

    def root(key: Key) -> Key:
        while (parent := parents.get(key, key)) != key:
            parents[key] = key = parents.get(parent, parent)
        return key

    for first, second in links:
        parents[root(first)] = root(second)
    groups: dict[Key, list[Key]] = {}
    for key in keys:
        groups.setdefault(root(key), []).append(key)
    return list(groups.values())
