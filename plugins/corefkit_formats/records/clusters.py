"""Chains as JSON values, both ways: the `clusters`, `entities` and `quotations` of a record."""

import re
from typing import Any

from attrs import asdict, evolve

from corefkit.document import Chain, Document, Mention, Origin, Quotation, Span
from corefkit.errors import InputError, warn
from corefkit.source import Limits
from corefkit_formats.chains import text_order
from corefkit_formats.offsets import Shift, countings, same_words

SURROGATE = re.compile("[\ud800-\udfff]")


def annotation_of(document: Document, shift: int = 0) -> dict[str, Any]:
    """A document's `clusters`, `entities` and any `quotations`, with `shift` characters before."""
    values = {
        "clusters": [[_values(m, shift) for m in chain.mentions] for chain in document.chains],
        "entities": [{"name": chain.name, "type": chain.type} for chain in document.chains],
    }
    if document.quotations is None:
        return values
    moved = (evolve(q, start=q.start + shift, end=q.end + shift) for q in document.quotations)
    return {**values, "quotations": list(map(asdict, moved))}


def _values(mention: Mention, shift: int) -> dict[str, Any]:
    def moved(span: Span) -> Span:
        return span[0] + shift, span[1] + shift

    values = {
        "start": mention.start + shift,
        "end": mention.end + shift,
        "text": mention.text,
        "antecedent": mention.antecedent,
        "confidence": mention.confidence,
        "head": mention.head and moved(mention.head),
        "parts": tuple(map(moved, mention.parts)) or None,
        "empty_nodes": mention.empty_nodes or None,
        "optional": mention.optional or None,
        "other_heads": tuple(map(moved, mention.other_heads)) or None,
    }
    return {name: value for name, value in values.items() if value is not None}


def is_pair(value: Any) -> bool:
    """Whether a JSON value is two whole numbers."""
    return isinstance(value, list) and [type(item) for item in value] == [int, int]


def describes(entities: Any, chains: list[Chain]) -> bool:
    """Whether `entities` runs parallel to the chains, and is not some field of the user's."""
    return (
        isinstance(entities, list)
        and len(entities) == len(chains)
        and all(
            isinstance(entity, dict)
            and entity.keys() <= {"name", "type"}
            and all(isinstance(value, str | None) for value in entity.values())
            for entity in entities
        )
    )


def quotations_of(values: Any, text: str, chains: list[Chain]) -> tuple[Quotation, ...] | None:
    """A record's `quotations`, or None if that is some field of the user's."""
    if not isinstance(values, list) or not all(chain.mentions for chain in chains):
        return None
    found = []
    for value in values:
        match value:
            case {
                "start": int(start),
                "end": int(end),
                "speaker": str() | None,
                "entity": int() | None as entity,
                "confidence": float() | int() | None,
                **others,
            } if not others and 0 <= start < end <= len(text):
                if entity is not None and not 0 <= entity < len(chains):
                    return None
                found.append(Quotation(**value))
            case _:
                return None
    return tuple(found)


def chains_of(text: str, clusters: Any, limits: Limits, guarded: bool = False) -> list[Chain]:
    """The chains of a record's `clusters`, however their offsets were counted.

    A `guarded` text had an apostrophe before it, which the offsets may count.
    """
    if clusters is None:
        return []
    if not isinstance(clusters, list) or not all(isinstance(c, list) for c in clusters):
        raise InputError("'clusters' is not a list of lists of mentions")
    pairs = (_offsets(item) for cluster in clusters for item in cluster)
    limits.check_mentions(filter(is_pair, pairs), None)
    errors = []
    for shift in countings(text, stray=guarded):
        try:
            return [_chain([_mention(text, item, shift) for item in c]) for c in clusters]
        except InputError as error:
            errors.append(error)
            if not all(isinstance(m, dict) and "text" in m for c in clusters for m in c):
                break  # nothing could confirm another way of counting
    raise errors[0]


def warn_if_astray(text: str, clusters: Any, origin: Origin) -> None:
    """Offsets that quote no words can betray an edited text only by where they fall."""

    def in_a_word(offset: int) -> bool:
        around = text[max(offset - 1, 0) : offset + 1]
        return len(around) == 2 and all(c.islower() or c.isupper() for c in around)

    items = (item for cluster in clusters or () for item in cluster)
    bare = (_offsets(i) for i in items if not isinstance(i, dict) or i.get("text") is None)
    for start, end in bare:
        words = text[start:end]
        if words and (words != words.strip() or in_a_word(start) or in_a_word(end)):
            fault = f"the mention {words[:60]!r} at {start}-{end} is not whole words"
            warn(f"{fault}; were the offsets counted in this text?", origin.name, origin.line)
            return


def _chain(mentions: list[Mention]) -> Chain:
    if any(m.antecedent is not None and not 0 <= m.antecedent < len(mentions) for m in mentions):
        raise InputError("an 'antecedent' is not a position in its cluster")
    order = sorted(range(len(mentions)), key=lambda index: text_order(mentions[index]))
    moved = {old: new for new, old in enumerate(order)}
    return Chain(
        tuple(
            m if m.antecedent is None else evolve(m, antecedent=moved[m.antecedent])
            for m in map(mentions.__getitem__, order)
        )
    )


def _offsets(item: Any) -> Any:
    return [item.get("start"), item.get("end")] if isinstance(item, dict) else item


def _mention(text: str, item: Any, shift: Shift) -> Mention:
    def span(pair: Any) -> Span:
        if not is_pair(pair):
            raise InputError(f"a mention needs a whole 'start' and 'end': {repr(item)[:80]}")
        start, end = map(shift, pair)
        if not 0 <= start <= end <= len(text):
            raise InputError(f"the offsets {pair} do not fit a text of {len(text)} characters")
        return start, end

    def value(name: str, *types: type) -> Any:
        if (found := values.get(name)) is not None and type(found) not in types:
            raise InputError(f"a mention's {name!r} cannot be {repr(found)[:40]}")
        return found

    values = item if isinstance(item, dict) else {}
    start, end = span(_offsets(item))
    words, quoted = text[start:end], value("text", str)
    if quoted is not None and not same_words(words, SURROGATE.sub("\ufffd", quoted)):
        raise InputError(f"the text at {start}-{end} is {words[:60]!r}, not {quoted[:60]!r}")
    empty_nodes = tuple(map(str, value("empty_nodes", list) or ()))
    if start == end and not empty_nodes:
        raise InputError(f"the mention at {start} is empty")
    parts = tuple(sorted(map(span, value("parts", list) or ())))
    if parts and (parts[0][0], max(last for _, last in parts)) != (start, end):
        raise InputError(f"the 'parts' of the mention at {start}-{end} do not span it")
    head = value("head", list, str)  # other tools give the head as a word, which has no place
    return Mention(
        start,
        end,
        words,
        value("antecedent", int),
        value("confidence", float, int),
        span(head) if isinstance(head, list) else None,
        parts,
        empty_nodes,
        bool(value("optional", bool)),
        tuple(map(span, value("other_heads", list) or ())),
    )
