"""Nine short, model-labelled documents, whose mentions are described without any plugin."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve

from corefkit.arrays import Ints, joint_key
from corefkit.columns import Categories
from corefkit.document import Chain, Document, Mention, Syntax, Tokens, Turn
from corefkit.gold import Gold
from corefkit.mentions import Mentions
from corefkit.words import Words

DOCUMENTS = 9


def sample_documents(numbers: Iterable[int] = range(DOCUMENTS)) -> list[Document]:
    """Documents with tokens, vectors, UD trees and chains. One has speakers."""
    return [_document(record) for record in _records(numbers)]


def sample_mentions(numbers: Iterable[int] = range(DOCUMENTS)) -> tuple[Mentions, Gold]:
    """The mention table of those documents as a stage gets it, and the right answers."""
    records = _records(numbers)
    words = Words([evolve(_document(record), id="", chains=()) for record in records])
    sizes = np.array([len(record["chain"]) for record in records], dtype=np.int64)
    document = np.repeat(np.arange(len(records)), sizes)

    def joined(name: str) -> list[Any]:
        return [value for record in records for value in record[name]]

    def column(name: str, dtype: type = np.int8) -> Ints:
        return np.array(joined(name), dtype=dtype)

    opening = words.document_offsets[document]
    spans = (column(name, np.int64) + opening for name in ("first", "stop", "head"))
    mentions = evolve(
        Mentions.at(words, *spans),  # type: ignore[arg-type]
        form=column("form"),
        number=column("number"),
        gender=column("gender"),
        person=column("person"),
        type=Categories.of(joined("type")),
        identity=Categories.of(joined("identity")),
    )
    known = np.ones(len(mentions), dtype=bool)
    return mentions, Gold(joint_key(document, column("chain", np.int64)), known, known, known)


def _records(numbers: Iterable[int]) -> list[dict[str, Any]]:
    lines = Path(__file__).with_name("sample.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(lines[number]) for number in numbers]


def _document(record: dict[str, Any]) -> Document:
    text, tokens = record["text"], Tokens(*map(tuple, record["tokens"]))
    chains: dict[int, list[Mention]] = {}
    for chain, first, stop in zip(record["chain"], record["first"], record["stop"], strict=True):
        start, end = tokens.starts[first], tokens.ends[stop - 1]
        chains.setdefault(chain, []).append(Mention(start, end, text[start:end]))
    return Document(
        text,
        record["id"],
        chains=tuple(Chain(tuple(mentions)) for mentions in chains.values()),
        tokens=tokens,
        syntax=Syntax(*map(tuple, record["syntax"])),
        turns=tuple(Turn(*turn) for turn in record["turns"]),
        vectors=np.array(
            [_vectors(text[a:b]) for a, b in zip(tokens.starts, tokens.ends, strict=True)]
        ),
    )


def _vectors(word: str) -> Ints:
    """[2, 16]: they stand in for an encoder's, and say only which word this is."""
    return np.frombuffer(hashlib.sha256(word.encode()).digest(), dtype=np.int8).reshape(2, 16)
