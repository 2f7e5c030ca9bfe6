"""Annotated documents and mention tables as plain data, for the cache and for workers."""

from typing import Any

import numpy as np
from attrs import astuple, fields

from corefkit.arrays import Ints
from corefkit.columns import Categories
from corefkit.contracts import State
from corefkit.document import Document, Syntax, Tokens, Turn
from corefkit.gold import Gold
from corefkit.mentions import Mentions
from corefkit.words import Words

_COLUMNS = [column.name for column in fields(Mentions) if column.init][1:]
_TOKEN_COLUMNS = ("first", "stop", "head")


def document_state(document: Document) -> State:
    """What an annotator returned."""
    tokens, syntax = document.tokens, document.syntax
    return {
        "text": document.text,
        "guidelines": document.guidelines,
        "breaks": document.breaks,
        "turns": [astuple(turn) for turn in document.turns],
        "tokens": None if tokens is None else astuple(tokens, recurse=False),
        "syntax": None if syntax is None else astuple(syntax, recurse=False),
    }


def load_document(state: State) -> Document:
    """The document that `document_state` described."""

    def layer(name: str) -> list[Any]:
        return [None if column is None else tuple(column) for column in state[name]]

    return Document(
        state["text"],
        guidelines=state["guidelines"],
        breaks=tuple(state["breaks"]),
        turns=tuple(Turn(*turn) for turn in state["turns"]),
        tokens=state["tokens"] and Tokens(*layer("tokens")),
        syntax=state["syntax"] and Syntax(*layer("syntax")),
    )


def mentions_state(mentions: Mentions, gold: Gold) -> State:
    """A described table with its answers. Tokens are counted from the start of each document."""
    columns: dict[str, Any] = {name: getattr(mentions, name) for name in _COLUMNS}
    for name, column in columns.items():
        if isinstance(column, Categories):
            columns[name] = {"codes": column.codes, "values": list(column.values)}
        elif name in _TOKEN_COLUMNS:
            columns[name] = column - mentions.words.document_offsets[mentions.document]
    return {"document": mentions.document, "columns": columns, "gold": astuple(gold, recurse=False)}


def load_mentions(state: State, numbers: Ints, words: Words) -> tuple[Mentions, Gold]:
    """The rows of some of a state's documents, which ascend, and whose words these are."""
    rows = np.flatnonzero(np.isin(state["document"], numbers))
    offsets = words.document_offsets[np.searchsorted(numbers, state["document"][rows])]
    columns: dict[str, Any] = {}
    for name, column in state["columns"].items():
        if isinstance(column, dict):
            columns[name] = Categories(column["codes"][rows], column["values"])
        else:
            columns[name] = column[rows] + offsets if name in _TOKEN_COLUMNS else column[rows]
    return Mentions(words, **columns), Gold(*state["gold"]).take(rows)
