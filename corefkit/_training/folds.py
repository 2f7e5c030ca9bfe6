"""Out-of-fold predictions: a later stage learns from the mistakes that an earlier one will make.

Each document, with its excerpts, is handled by a copy of the stage that was fitted without it.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from corefkit import progress
from corefkit._models.recipe import Recipe
from corefkit._resolving import stages
from corefkit._training.excerpts import Texts
from corefkit.arrays import Bools, Ints, offsets_of
from corefkit.candidates import Candidates
from corefkit.contracts import Learning, LearningDetector, State
from corefkit.document import Document
from corefkit.errors import ModelError
from corefkit.gold import Gold, Key
from corefkit.mentions import Mentions
from corefkit.words import Words


def detect_out_of_fold(
    detector: LearningDetector, whole: State, texts: Texts, recipe: Recipe
) -> Mentions:
    """The mentions of the training documents. `whole` was fitted on all of them."""
    words, answers = texts.words, texts.answers

    def subset(chosen: Bools) -> tuple[Words, list[Document]]:
        numbers = np.flatnonzero(chosen).tolist()
        return Words([words.documents[n] for n in numbers]), [answers[n] for n in numbers]

    def fit(chosen: Bools) -> State:
        part, documents = subset(chosen)
        return detector.fit(part, Key.of(part, documents), recipe.seed)

    found = []
    for held, state in _folds("detector", texts.source, recipe.folds, fit, whole):
        part = stages.detect(detector.load(state), subset(held)[0])
        token = np.flatnonzero(held[words.document])
        found.append((token[part.first], token[part.stop - 1] + 1, token[part.head], part.score))
    first, stop, head, score = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((-stop, first))
    return Mentions.at(words, first[order], stop[order], head[order], score[order])


def select_out_of_fold(
    selector: Learning, whole: State, mentions: Mentions, gold: Gold, source: Ints, recipe: Recipe
) -> Candidates:
    """The candidates of the training documents. `whole` was fitted on all of them."""

    def fit(chosen: Bools) -> State:
        rows = chosen[mentions.document]
        return selector.fit(mentions.take(rows), gold.take(rows), recipe.seed)

    found = []
    for held, state in _folds("selector", source, recipe.folds, fit, whole):
        rows = np.flatnonzero(held[mentions.document])
        everyone = np.arange(len(rows))
        part = stages.select(selector.load(state), mentions.take(rows), everyone, gold.take(rows))
        found.append((rows[part.anaphors], part.sizes, rows[part.candidate], part.evidence))
    anaphors, sizes, candidate, evidence = zip(*found, strict=True)
    merged: dict[str, Any] = {
        name: np.concatenate([each[name] for each in evidence]) for name in evidence[0]
    }
    offsets = offsets_of(np.concatenate(sizes))
    joined = Candidates(
        mentions, np.concatenate(anaphors), offsets, np.concatenate(candidate), merged
    )
    return joined.take(np.argsort(joined.anaphors))


def _folds(
    stage: str, source: Ints, folds: int, fit: Callable[[Bools], State], whole: State
) -> Iterator[tuple[Bools, State]]:
    """Each fold's documents, with the stage as fitted on the others."""
    folds = min(folds, len(np.unique(source)))
    with progress.step(f"Cross-validating the {stage}", folds) as advance:
        for fold in range(folds):
            held = source % folds == fold
            try:
                state = whole if held.all() else fit(~held)
            except ModelError:  # the other folds are too small to learn from
                state = whole
            yield held, state
            advance(1)
