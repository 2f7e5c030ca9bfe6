"""Out-of-fold predictions: a later stage learns from the mistakes that an earlier one will make.

Each document, with its excerpts, is handled by a copy of the stage that was fitted without it.
The copies are independent, so workers can featurize and fit them side by side. A recipe with
`held_out` has only one copy, and its learner learns only from the documents that this one lacked.
"""

import math
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import Any, Self, TypeVar

import numpy as np
from attrs import evolve, frozen

from corefkit import progress
from corefkit._pipeline import stages
from corefkit._pipeline.training.excerpts import Texts
from corefkit._runtime import checkpoints
from corefkit._runtime.models.recipe import Recipe
from corefkit._runtime.plugins.blame import blaming, learned, running
from corefkit._runtime.plugins.registry import Registry
from corefkit._runtime.workers import map_tasks
from corefkit.arrays import Array, Bools, Ints, offsets_of
from corefkit.candidates import Candidates
from corefkit.contracts import Learning, LearningDetector, LearningParser, Refitting, State
from corefkit.document import Document
from corefkit.errors import ModelError
from corefkit.gold import Gold, Key
from corefkit.mentions import Mentions
from corefkit.words import Words

_Found = TypeVar("_Found")
_Data = Callable[[Bools], tuple[Any, ...]]
"""What a stage's `fit` takes before the seed, for the chosen texts."""


@frozen(eq=False)
class Folds:
    """How the training texts are divided, and what is needed to fit a stage on some of them."""

    parts: list[Bools]
    """[texts] each: the folds, or the held-out texts alone."""
    native: Bools
    """[texts]: those that follow the model's own guidelines."""
    recipe: Recipe
    registry: Registry
    jobs: int

    @classmethod
    def of(cls, words: Words, source: Ints, recipe: Recipe, registry: Registry, jobs: int) -> Self:
        """`source` gives the document that each text is, or was cut from."""
        documents = words.documents
        native = np.array([document.guidelines == recipe.guidelines for document in documents])
        if recipe.held_out:  # by content, so that two annotations of one text stay together
            wholes = [documents[number] for number in np.searchsorted(source, source).tolist()]
            sums = np.array([zlib.crc32(ascii(whole.text).encode()) for whole in wholes])
            distinct = np.unique(sums)
            parts = [sums <= distinct[math.ceil(recipe.held_out * len(distinct)) - 1]]
            if len(own := np.unique(sums[native])) > 1:  # a small corpus among large ones
                parts[0] |= sums == own[0]
        else:
            count = min(recipe.folds, len(np.unique(source)))
            parts = [source % count == fold for fold in range(count)]
        return cls(parts, native, recipe, registry, jobs)

    def run(
        self, kind: str, stage: Any, data: _Data, apply: Callable[[Any, Bools], _Found], rest: bool
    ) -> tuple[State, list[_Found]]:
        """The stage as fitted on every text, and what it finds in each part when fitted without it.

        With `rest`, the texts that are in no part get a result too.
        """
        everything = np.ones(len(self.native), dtype=bool)
        fit = partial(self._fit, kind, stage, data)

        def without(held: Bools) -> State | None:
            try:
                return None if held.all() else fit(~held)
            except ModelError:  # the other texts are too few to learn from
                return None

        if self.recipe.held_out:
            (held,) = self.parts
            first = without(held)
            goes_on = first is not None and isinstance(stage, Refitting)
            whole = fit(held | self.native, first) if goes_on else fit(everything)
            parts = [held, ~held] if rest and not held.all() else [held]
            with progress.step(f"Running the {kind}"), running(kind, stage):
                return whole, [apply(stage.load(first or whole), part) for part in parts]

        def work(held: Bools | None) -> Any:
            with blaming(self.registry, self.recipe.asdict()), running(kind, stage):
                if held is None:
                    return fit(everything)
                return None if (state := without(held)) is None else apply(stage.load(state), held)

        done = []
        results = map_tasks(work, [None, *self.parts], jobs=self.jobs, registry=self.registry)
        with closing(results), progress.step(f"Fitting the {kind}", 1 + len(self.parts)) as advance:
            for result in results:
                done.append(result)
                advance(1)
        whole, *found = done
        pairs = zip(found, self.parts, strict=True)
        return whole, [own or apply(stage.load(whole), held) for own, held in pairs]

    def _fit(
        self, kind: str, stage: Any, data: _Data, chosen: Bools, start: State | None = None
    ) -> State:
        fit = stage.fit if start is None else partial(stage.refit, start)
        return checkpoints.once(
            lambda: learned(kind, stage, fit, *data(chosen), self.recipe.seed),
            self.recipe.shaping(kind, self.registry),
            chosen.tobytes(),
            start is None,
        )


def parse_out_of_fold(
    parser: LearningParser, words: Words, annotated: Sequence[Document], folds: Folds
) -> tuple[State, list[Document]]:
    """The parser as fitted on the trees that are `annotated`, and the documents as parsed."""

    def data(chosen: Bools) -> tuple[Words]:
        trees = trees_of(_taken(words.documents, chosen), _taken(annotated, chosen))
        if not trees:
            raise ModelError(
                "the parser has no UD trees to learn from; "
                "add a treebank such as ewt:train, or use --set parser=none"
            )
        return (Words(trees),)

    def parse(loaded: Any, held: Bools) -> dict[int, Document]:
        parsed = stages.parse(loaded, _taken(words.documents, held))
        return dict(zip(np.flatnonzero(held).tolist(), parsed, strict=True))

    whole, found = folds.run("parser", parser, data, parse, rest=True)
    merged = {number: document for part in found for number, document in part.items()}
    return whole, [merged[number] for number in range(len(annotated))]


def trees_of(seen: Sequence[Document], annotated: Sequence[Document]) -> list[Document]:
    """The documents that have trees, as the stages see them but with those. No text comes twice."""
    pairs = zip(seen, annotated, strict=True)
    trees = {one.text: evolve(one, syntax=own.syntax) for one, own in pairs if own.syntax}
    return list(trees.values())


def detect_out_of_fold(
    detector: LearningDetector, texts: Texts, complete: Bools, folds: Folds
) -> tuple[State, Mentions]:
    """The detector as fitted on all the training documents, and their mentions.

    It learns from the texts that are `complete`, and with `held_out` not from their excerpts.
    """
    words = texts.words
    if folds.recipe.held_out:
        complete = complete & (np.diff(texts.source, prepend=-1) > 0)

    def data(chosen: Bools) -> tuple[Words, Key]:
        own = words if chosen.all() else Words(_taken(words.documents, chosen))
        return own, evolve(Key.of(own, _taken(texts.answers, chosen)), complete=complete[chosen])

    def detect(loaded: Any, held: Bools) -> tuple[Array, ...]:
        part = stages.detect(loaded, Words(_taken(words.documents, held)))
        token = np.flatnonzero(held[words.document])
        return token[part.first], token[part.stop - 1] + 1, token[part.head], part.score

    whole, found = folds.run("detector", detector, data, detect, rest=True)
    first, stop, head, score = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((-stop, first))
    return whole, Mentions.at(words, first[order], stop[order], head[order], score[order])


def select_out_of_fold(
    selector: Learning, mentions: Mentions, gold: Gold, folds: Folds
) -> tuple[State, Candidates]:
    """The selector as fitted on all the training documents, and the candidates to learn from."""

    def data(chosen: Bools) -> tuple[Mentions, Gold]:
        rows = chosen[mentions.document]
        return (mentions, gold) if chosen.all() else (mentions.take(rows), gold.take(rows))

    def select(loaded: Any, held: Bools) -> tuple[Any, ...]:
        rows = np.flatnonzero(held[mentions.document])
        part = stages.select(loaded, mentions.take(rows), np.arange(len(rows)), gold.take(rows))
        return rows[part.anaphors], part.sizes, rows[part.candidate], part.evidence

    whole, found = folds.run("selector", selector, data, select, rest=False)
    anaphors, sizes, candidate, evidence = zip(*found, strict=True)
    merged: dict[str, Any] = {
        name: np.concatenate([each[name] for each in evidence]) for name in evidence[0]
    }
    offsets = offsets_of(np.concatenate(sizes))
    joined = Candidates(
        mentions, np.concatenate(anaphors), offsets, np.concatenate(candidate), merged
    )
    return whole, joined.take(np.argsort(joined.anaphors))


def _taken(documents: Sequence[Document], chosen: Bools) -> list[Document]:
    return [documents[number] for number in np.flatnonzero(chosen).tolist()]
