"""The documents of a study, and the steps that many of its trials share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from attrs import astuple, evolve, field, fields, frozen

from corefkit._pipeline import stages
from corefkit._pipeline.pipeline import MentionFinder
from corefkit._pipeline.strip_gold import strip_gold
from corefkit._pipeline.training import fitting
from corefkit._pipeline.training.excerpts import Texts
from corefkit._runtime.models.archive import as_stored
from corefkit._runtime.models.model_file import Model
from corefkit._runtime.models.recipe import Recipe
from corefkit._runtime.plugins.blame import blaming
from corefkit._runtime.plugins.components import build
from corefkit._runtime.plugins.registry import Registry
from corefkit.arrays import Array, Ints
from corefkit.candidates import Candidates
from corefkit.columns import Categories
from corefkit.contracts import State
from corefkit.document import Document, Syntax, Tokens, Turn
from corefkit.gold import Gold, Key
from corefkit.mentions import Mentions
from corefkit.study._planning.corpora import Ids
from corefkit.study._running.outcomes import Stopwatch, noted
from corefkit.study._running.trials import KeyedTrial
from corefkit.words import Words

_COLUMNS = [column.name for column in fields(Mentions) if column.init][1:]
_TOKEN_COLUMNS = ("first", "stop", "head")


def annotate(
    documents: Sequence[Document], recipe: Recipe, for_training: bool, registry: Registry
) -> list[State]:
    """The documents as the encoder and the later stages see them."""
    with blaming(registry, recipe.asdict()):
        if for_training:
            done = fitting.annotate(documents, evolve(recipe, encoder=None), registry).documents
        else:
            seen = [strip_gold(document, recipe, recipe.guidelines) for document in documents]
            annotator = build(registry, "annotator", recipe.annotator)
            done = stages.annotate(annotator, seen, training=False)
    return [_document_state(document) for document in done]


@frozen(eq=False)
class StudyData:
    """What workers are given, so that none of them needs the cache or a shared disk."""

    registry: Registry
    documents: Mapping[str, Document]
    annotated: dict[str, Document] = field(factory=dict)
    vectors: dict[tuple[str | None, str], Array | None] = field(factory=dict)
    """By the keys of the encoder and of the annotated document."""
    mentions: dict[str, State] = field(factory=dict)
    """What `fit_pool` and `find` gave."""

    def fit_pool(self, trial: KeyedTrial) -> State:
        """Fit the parser and the detector, and describe the mentions of the training documents."""
        recipe, words, watch = trial.recipe, self._words(trial, trial.pool, True), Stopwatch()
        with noted() as warnings, blaming(self.registry, recipe.asdict()), watch:
            prepared = fitting.fit_mentions(self.of(trial.pool), words, recipe, self.registry)
        ids = [n for n in trial.pool if not fitting.only_teaches_parser(self.documents[n], recipe)]
        table = _table(recipe, ids, prepared.texts.source, prepared.mentions, prepared.gold)
        states = as_stored(prepared.states)
        return {**table, "states": states, "seconds": watch.seconds, "warnings": warnings}

    def find(self, trial: KeyedTrial) -> State:
        """Parse the test documents, and find and describe their mentions."""
        recipe, watch = trial.recipe, Stopwatch()
        model = Model({}, self.mentions[trial.keys.pool]["states"])
        documents = [document.as_read() for document in self.of(trial.test)]
        with blaming(self.registry, recipe.asdict()):
            finder = MentionFinder.load(model, recipe, self.registry)
            words = finder.parsed(self._words(trial, trial.test, False).documents)
            with watch:
                mentions = finder.mentions(words, documents)
        gold = Key.of(words, documents).judge(mentions)
        table = _table(recipe, trial.test, np.arange(len(documents)), mentions, gold)
        return {**table, "seconds": watch.seconds}

    def select(self, trial: KeyedTrial) -> State:
        """Fit the selector, and select the training pairs."""
        prepared, watch = self.in_pool(trial, trial.train), Stopwatch()
        with noted() as warnings, blaming(self.registry, trial.recipe.asdict()), watch:
            prepared = fitting.fit_selector(prepared, trial.recipe, self.registry)
        pairs = {one.name: getattr(prepared.candidates, one.name) for one in fields(Candidates)[1:]}
        states = as_stored(prepared.states)
        return {"pairs": pairs, "states": states, "seconds": watch.seconds, "warnings": warnings}

    def of(self, ids: Ids) -> list[Document]:
        """The documents as they were read."""
        return [self.documents[name] for name in ids]

    def in_pool(self, trial: KeyedTrial, ids: Ids) -> fitting.Prepared:
        """The mentions of some training documents, and of their excerpts."""
        pool = self.mentions[trial.keys.pool]
        texts = Texts.of(self.of(ids), self._words(trial, ids, True, pool), trial.recipe.excerpts)
        numbers = np.flatnonzero(np.isin(pool["source"], _positions(ids, pool)))
        return fitting.Prepared(texts, *_load_mentions(pool, numbers, texts.words), pool["states"])

    def in_test(self, trial: KeyedTrial, ids: Ids) -> tuple[Mentions, Gold]:
        """The mentions of some of the documents that a trial is scored on."""
        table = self.mentions[trial.keys.pool if trial.validating else trial.keys.found]
        wholes = np.searchsorted(table["source"], _positions(ids, table))
        return _load_mentions(table, wholes, self._words(trial, ids, trial.validating, table))

    def _words(
        self, trial: KeyedTrial, ids: Ids, training: bool, table: State | None = None
    ) -> Words:
        """Documents with their vectors, and with the parser's trees if `table` has any."""
        keys, parsed, documents = trial.keys, table["parsed"] if table else {}, []
        for name in ids:
            key = keys.annotation(name, training)
            document = load_document(parsed[name]) if parsed else self.annotated[key]
            documents.append(evolve(document, vectors=self.vectors.get((keys.encoder, key))))
        return Words(documents)


def _table(
    recipe: Recipe, ids: Sequence[str], source: Ints, mentions: Mentions, gold: Gold
) -> dict[str, Any]:
    """Mentions and their answers as plain data. Tokens are counted from the start of each text.

    `source` says which of `ids` each text is, or was cut from.
    """
    columns: dict[str, Any] = {name: getattr(mentions, name) for name in _COLUMNS}
    for name, column in columns.items():
        if isinstance(column, Categories):
            columns[name] = {"codes": column.codes, "values": list(column.values)}
        elif name in _TOKEN_COLUMNS:
            columns[name] = column - mentions.words.document_offsets[mentions.document]
    texts, wholes = mentions.words.documents, np.searchsorted(source, np.arange(len(ids)))
    parsed = zip(ids, wholes, strict=True) if recipe.parser else ()
    return {
        "ids": ids,
        "source": source,
        "document": mentions.document,
        "columns": columns,
        "gold": astuple(gold, recurse=False),
        "parsed": {name: _document_state(texts[number]) for name, number in parsed},
    }


def _load_mentions(state: State, numbers: Ints, words: Words) -> tuple[Mentions, Gold]:
    """The rows of some of a table's texts, which ascend, and whose words these are."""
    rows = np.flatnonzero(np.isin(state["document"], numbers))
    offsets = words.document_offsets[np.searchsorted(numbers, state["document"][rows])]
    columns: dict[str, Any] = {}
    for name, column in state["columns"].items():
        if isinstance(column, dict):
            columns[name] = Categories(column["codes"][rows], column["values"])
        else:
            columns[name] = column[rows] + offsets if name in _TOKEN_COLUMNS else column[rows]
    return Mentions(words, **columns), Gold(*state["gold"]).take(rows)


def _positions(ids: Ids, table: State) -> Ints:
    number = {name: position for position, name in enumerate(table["ids"])}
    return np.array([number[name] for name in ids], dtype=np.int64)


def _document_state(document: Document) -> State:
    """What an annotator returned, as plain data."""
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
    """An annotated document, from the cache or from a worker."""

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
