"""What the record formats share: a text among other fields, with `clusters` and `entities`."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from attrs import evolve

from corefkit.document import Chain, Document, Mention, Origin, Span
from corefkit.errors import InputError, warn
from corefkit.options import option
from corefkit.source import Limits
from corefkit_formats.chains import text_order
from corefkit_formats.offsets import Shift, countings, same_words

_SURROGATE = re.compile("[\ud800-\udfff]")


def text_field_option() -> Any:
    """The option behind `--text-field`."""
    return option("text", "The field that holds the text.")


def id_field_option() -> Any:
    """The option behind `--id-field`."""
    return option(None, "The field that names a record; by default `id`, if there is one.")


def failed(
    message: str, id: str, origin: Origin, fields: Mapping[str, Any] | None = None
) -> Document:
    """The document that keeps a bad record's place."""
    error = str(InputError(message, origin.name, origin.line))
    return Document("", id, fields=fields or {}, origin=origin, error=error)


def find_field(name: str, names: Collection[str]) -> str | None:
    """The field of that name, or else the one that differs only in case."""
    if name in names:
        return name
    alike = [other for other in names if other.strip().casefold() == name.strip().casefold()]
    return alike[0] if len(alike) == 1 else None


def no_such_field(name: str, flag: str, names: Iterable[str]) -> str:
    """The message for a field that is missing."""
    present = ", ".join(repr(other[:40]) for other in list(names)[:40]) or "none"
    return f"no field {name!r}; name one with {flag} (fields present: {present})"


def document_of(
    record: Mapping[str, Any],
    text_field: str,
    id_field: str | None,
    unnamed: str,
    origin: Origin,
    limits: Limits,
) -> Document:
    """A record's document, which has an `error` if the record is bad."""
    text_key, id_key = find_field(text_field, record), find_field(id_field or "id", record)
    given = record[id_key] if id_key is not None else None
    id = unnamed if given is None or given == "" else str(given)
    # A text or id under another name, or of another type, is to come back as it came.
    fields = {key: value for key, value in record.items() if (key, value) != ("id", id)}
    try:
        if text_key is None:
            raise InputError(no_such_field(text_field, "--text-field", record))
        if id_field is not None and id_key is None:
            raise InputError(no_such_field(id_field, "--id-field", record))
        text = "" if record[text_key] is None else record[text_key]
        if not isinstance(text, str):
            raise InputError(f"the field {text_key!r} holds {repr(text)[:40]}, not a string")
        text = whole_characters(text, origin)
        chains = _chains(text, record.get("clusters"), limits)
    except InputError as error:
        return failed(error.message, id, origin, fields)
    if text_key == "text":
        del fields["text"]
    if "clusters" in fields:
        del fields["clusters"]
        if _describes(fields.get("entities"), chains):
            pairs = zip(chains, fields.pop("entities"), strict=True)
            chains = [evolve(chain, **entity) for chain, entity in pairs]
    kept = tuple(chain for chain in chains if chain.mentions)
    return Document(text, id, kept, fields=fields, origin=origin)


def whole_characters(text: str, origin: Origin) -> str:
    """The text without the halves of characters that JSON's escapes can spell."""
    text, count = _SURROGATE.subn("\ufffd", text)
    if count:
        warn("half of a surrogate pair is read as U+FFFD", origin.name, origin.line)
    return text


def annotation_of(document: Document) -> dict[str, Any]:
    """A document's `clusters` and `entities`."""
    return {
        "clusters": [[_values(m) for m in chain.mentions] for chain in document.chains],
        "entities": [{"name": chain.name, "type": chain.type} for chain in document.chains],
    }


def with_fields(
    own: dict[str, Any], fields: Mapping[str, Any], renamed: set[str]
) -> dict[str, Any]:
    """A writer's own fields, then the record's. One whose name is taken gets `input_` before it.

    `renamed` holds the names that were warned of already.
    """
    record = dict(own)
    for name, value in fields.items():
        key = name
        if name in own and value != own[name]:
            while key in own or key in fields:
                key = f"input_{key}"
            if name not in renamed:
                renamed.add(name)
                warn(f"the output has its own {name!r}, so the input's is kept as {key!r}")
        record[key] = value
    return record


def id_of(document: Document) -> Any:
    """The id as the record had it: perhaps a number, or empty."""
    given = document.fields.get("id", document.id)
    return given if given in (None, "") or str(given) == document.id else document.id


def is_pair(value: Any) -> bool:
    """Whether a JSON value is two whole numbers."""
    return isinstance(value, list) and [type(item) for item in value] == [int, int]


def _values(mention: Mention) -> dict[str, Any]:
    values: dict[str, Any] = {"start": mention.start, "end": mention.end, "text": mention.text}
    for name in ("antecedent", "confidence", "head"):
        if (value := getattr(mention, name)) is not None:
            values[name] = value
    for name in ("parts", "empty_nodes", "optional"):
        if value := getattr(mention, name):
            values[name] = value
    return values


def _describes(entities: Any, chains: list[Chain]) -> bool:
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


def _chains(text: str, clusters: Any, limits: Limits) -> list[Chain]:
    if clusters is None:
        return []
    if not isinstance(clusters, list) or not all(isinstance(c, list) for c in clusters):
        raise InputError("'clusters' is not a list of lists of mentions")
    pairs = (_offsets(item) for cluster in clusters for item in cluster)
    limits.check_mentions(filter(is_pair, pairs), None)
    errors = []
    for shift in countings(text):
        try:
            return [_chain([_mention(text, item, shift) for item in c]) for c in clusters]
        except InputError as error:
            errors.append(error)
            if not all(isinstance(m, dict) and "text" in m for c in clusters for m in c):
                break  # nothing could confirm another way of counting
    raise errors[0]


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
    if quoted is not None and not same_words(words, _SURROGATE.sub("\ufffd", quoted)):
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
    )
