"""Putting chains together from what a file says of them, and reporting what it gets wrong."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from attrs import define

from corefkit.document import Chain, Mention, Span
from corefkit.errors import InputError, warn
from corefkit.options import option

Key = TypeVar("Key", bound=Hashable)

UNTYPED = "Mention"
"""The label of a mention without a type, in the tools that demand one."""
_OTHER_RELATION = re.compile("bridg|part|non|not_|split", re.IGNORECASE)
_COREFERENCE = re.compile(
    "co[-_]?ref|(?:an|cat)aphor|anteced|^(?:ident|equiv|alias|same)", re.IGNORECASE
)


def mention_of(text: str, pieces: Sequence[Span], **known: Any) -> Mention:
    """The mention of one stretch of text, or of several in order, with its other fields."""
    start, end = pieces[0][0], max(end for _, end in pieces)
    parts = tuple(pieces) if len(pieces) > 1 else ()
    return Mention(start, end, text[start:end], parts=parts, **known)


def text_order(mention: Mention) -> tuple[int, int]:
    """Sorts mentions as their brackets open: by start, and the longer first."""
    return mention.start, -mention.end


def chain_of(mentions: Iterable[Mention], type: str | None = None) -> Chain:
    """A chain with its mentions in the order of the text."""
    return Chain(tuple(sorted(mentions, key=text_order)), type=type.lower() if type else None)


def linked_chains(
    mentions: Mapping[Key, Mention],
    links: Iterable[tuple[Key, Key]],
    type_of: Callable[[Key], str | None] = lambda _: None,
) -> tuple[Chain, ...]:
    """The chains that links join the mentions into, each with the first type among its mentions.

    A link may pass through a key that is no mention's.
    """
    import numpy as np
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    numbers = {key: number for number, key in enumerate(mentions)}
    ends = [numbers.setdefault(key, len(numbers)) for link in links for key in link]
    edges = np.ones(len(ends) // 2), (ends[0::2], ends[1::2])
    _, labels = connected_components(coo_matrix(edges, shape=(len(numbers) + 1,) * 2))
    groups: dict[int, list[Key]] = {}
    for key in sorted(mentions, key=lambda key: text_order(mentions[key])):
        groups.setdefault(labels[numbers[key]], []).append(key)
    return tuple(
        chain_of((mentions[key] for key in keys), next(filter(None, map(type_of, keys)), None))
        for keys in groups.values()
    )


def relations_option() -> Any:
    """The option of every reader whose mentions are joined by relations of several types."""
    return option(
        None, "The relation types that mean coreference, as A,B; by default, those named like it."
    )


def is_coreference(names: Sequence[str], chosen: str | None) -> bool:
    """Whether a relation, which may have several names, is among the `chosen` or named like it."""
    if chosen:
        listed = {*chosen.lower().replace(",", " ").split(), *chosen.lower().split(",")}
        return any(name.lower() in listed for name in names)
    return any(map(_COREFERENCE.search, names)) and not any(map(_OTHER_RELATION.search, names))


def warn_of_relations(ignored: Iterable[str], path: str) -> None:
    """Name the types of relation of a file in which none was taken for coreference."""
    if names := ", ".join(sorted(ignored)):
        hint = "--set reader.relations=TYPE names those that are"
        warn(f"{names}: not read as coreference; {hint}", path)


def skip_broken_option() -> Any:
    """The option of every reader whose mentions can be broken."""
    return option(False, "Skip a broken mention with a warning, instead of stopping.")


@define
class Faults:
    """Reports the broken mentions of one document."""

    path: str
    skip: bool
    count: int = 0

    def report(self, message: str, line: int | None) -> None:
        """Raise an error that names the way round it, or warn if that way was taken."""
        if not self.skip:
            hint = "--set reader.skip_broken=true skips it"
            raise InputError(f"{message} ({hint})", self.path, line)
        warn(f"{message}; skipped", self.path, line)
        self.count += 1
