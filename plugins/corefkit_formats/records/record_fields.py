"""What the record formats share: a text and an id among other fields, which are kept."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from attrs import evolve, frozen

from corefkit.document import Document, Origin
from corefkit.errors import InputError, warn
from corefkit.options import option
from corefkit.source import Limits
from corefkit_formats.records import clusters

PROSE = (".txt", ".text", ".md", ".markdown", ".rst", ".html", ".htm")
"""The extensions under which a file holds records only if it can be nothing else."""


def text_field_option() -> Any:
    """The option behind `--text-field`."""
    return option("text", "The field that holds the text.")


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


@frozen
class RecordReader:
    """What the readers of JSON and CSV share."""

    text_field: str = text_field_option()
    id_field: str | None = option(
        None, "The field that names a record; by default `id`, if there is one."
    )

    def identified(self, record: Mapping[str, Any], unnamed: str) -> tuple[str, dict[str, Any]]:
        """A record's id, and its other fields."""
        id_key = find_field(self.id_field or "id", record)
        given = record[id_key] if id_key is not None else None
        id = unnamed if given is None or given == "" else str(given)
        # A text or id under another name, or of another type, is to come back as it came.
        return id, {key: value for key, value in record.items() if (key, value) != ("id", id)}

    def text_key(self, names: Collection[str]) -> str:
        """The field that holds the text. A named field that is missing is an error."""
        if (key := find_field(self.text_field, names)) is None:
            raise InputError(no_such_field(self.text_field, "--text-field", names))
        if self.id_field is not None and find_field(self.id_field, names) is None:
            raise InputError(no_such_field(self.id_field, "--id-field", names))
        return key

    def document(
        self,
        record: Mapping[str, Any],
        unnamed: str,
        origin: Origin,
        limits: Limits,
        guarded: bool = False,
    ) -> Document:
        """A record's document, which has an `error` if the record is bad."""
        id, fields = self.identified(record, unnamed)
        try:
            text_key = self.text_key(record)
            text = "" if record[text_key] is None else record[text_key]
            if not isinstance(text, str):
                raise InputError(f"the field {text_key!r} holds {repr(text)[:40]}, not a string")
            text = whole_characters(text, origin)
            chains = clusters.chains_of(text, record.get("clusters"), limits, guarded)
        except InputError as error:
            return failed(error.message, id, origin, fields)
        clusters.warn_if_astray(text, record.get("clusters"), origin)
        if text_key == "text":
            del fields["text"]
        quotations = None
        if "clusters" in fields:
            del fields["clusters"]
            quotations = clusters.quotations_of(fields.get("quotations"), text, chains)
            if quotations is not None:
                del fields["quotations"]
            if clusters.describes(fields.get("entities"), chains):
                pairs = zip(chains, fields.pop("entities"), strict=True)
                chains = [evolve(chain, **entity) for chain, entity in pairs]
        kept = tuple(chain for chain in chains if chain.mentions)
        return Document(text, id, kept, fields=fields, origin=origin, quotations=quotations)


def whole_characters(text: str, origin: Origin) -> str:
    """The text without the halves of characters that JSON's escapes can spell."""
    text, count = clusters.SURROGATE.subn("\ufffd", text)
    if count:
        warn("half of a surrogate pair is read as U+FFFD", origin.name, origin.line)
    return text


def own_fields(
    document: Document, id: Any, text_field: str = "text", shift: int = 0
) -> dict[str, Any]:
    """What a writer makes of a document. Of a bad record, what it had is all there is to keep."""
    own = {"id": id, text_field: document.text, **clusters.annotation_of(document, shift)}
    if document.error is not None:
        own |= {key: document.fields[key] for key in own if key in document.fields}
        own["error"] = document.error
    return own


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
