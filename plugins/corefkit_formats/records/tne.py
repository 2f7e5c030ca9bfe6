"""Reading TNE (Elazar, Basmov, Goldberg and Tsarfaty 2022).

JSON Lines. A record has a `text`, its base noun phrases in `nps` (a list, or a table by id), and
their chains in `coref`. Its relations between phrases are not coreference, and are not read.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, ClassVar

from attrs import frozen

from corefkit.document import Document, Origin
from corefkit.errors import InputError
from corefkit.source import Limits, Source
from corefkit_formats.chains import chain_of, mention_of
from corefkit_formats.records.clusters import is_pair
from corefkit_formats.records.json_values import json_documents, looks_like_json


@frozen
class TneReader:
    """TNE: news articles with their base noun phrases and chains."""

    examples: ClassVar = {
        "example.jsonl": '{"id": "r1", "text": "Zoë left. She ran.", "nps": ['
        '{"id": "np0", "first_char": 0, "last_char": 3}, '
        '{"id": "np1", "first_char": 10, "last_char": 13}], '
        '"coref": [{"members": ["np0", "np1"]}]}\n'
    }

    def recognises(self, source: Source) -> float:
        """By the keys of its records."""
        has_keys = '"nps":' in source.head and '"first_char":' in source.head
        return 0.97 if has_keys and looks_like_json(source.head) else 0

    def read(self, source: Source) -> Iterator[Document]:
        return json_documents(source, partial(_document, source.limits), "id")


def _document(limits: Limits, record: dict[str, Any], id: str, origin: Origin) -> Document:
    try:
        text, phrases = record["text"], record["nps"]
        if not isinstance(text, str):
            raise TypeError("its text is not a string")
        listed = phrases.values() if isinstance(phrases, dict) else phrases
        spans = {phrase["id"]: (phrase["first_char"], phrase["last_char"]) for phrase in listed}
        for name, (start, end) in spans.items():
            if not (is_pair([start, end]) and 0 <= start < end <= len(text)):
                raise ValueError(f"the offsets of the phrase {name!r} do not fit the text")
        members = [[spans[name] for name in chain["members"]] for chain in record.get("coref", ())]
        limits.check_mentions((span for own in members for span in own), None)
        chains = tuple(chain_of(mention_of(text, [span]) for span in own) for own in members if own)
    except (KeyError, TypeError, ValueError) as error:
        fault = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"not a record of TNE: {fault}") from error
    return Document(text, id, chains, guidelines="tne", origin=origin)
