"""What becomes of a piece of work: its scores, mistakes, predictions and costs, or its failure."""

import io
import logging
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, ParamSpec, Self, TypeVar

import numpy as np
from attrs import asdict, evolve, field, frozen

from corefkit._io.writing import write
from corefkit._runtime.plugins.registry import Registry
from corefkit.contracts import State
from corefkit.document import Document
from corefkit.errors import CorefkitError
from corefkit.scoring._alignment import tokens_of
from corefkit.scoring._comparison import Rules
from corefkit.scoring._mistakes import SIDES, Search, mistakes_of
from corefkit.scoring._scorer import compare_documents, scores_of
from corefkit.scoring._scores import Score, Scores

_P = ParamSpec("_P")
_T = TypeVar("_T")
_Item = TypeVar("_Item")


@frozen
class Failure:
    """Why a step has no result. It is never cached, so the next start tries again."""

    message: str


def attempt(function: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T | Failure:
    """The function's result, or why it has none."""
    try:
        return function(*args, **kwargs)
    except Exception as error:
        logging.getLogger("corefkit").debug("a run failed", exc_info=True)
        ours = isinstance(error, CorefkitError)
        return Failure(str(error) if ours else f"unexpected {type(error).__name__}: {error}")


def attempt_all(
    function: Callable[[Sequence[_Item]], Sequence[_T]], items: Sequence[_Item]
) -> Sequence[_T | Failure]:
    """A result for each item. If they fail together, each is tried alone to find those at fault."""
    if not isinstance(results := attempt(function, items), Failure):
        return results
    return [results] if len(items) == 1 else [attempt_all(function, [one])[0] for one in items]


class Stopwatch:
    """Adds up the CPU time of the blocks that it guards."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def __enter__(self) -> None:
        self.seconds -= time.process_time()

    def __exit__(self, *_: object) -> None:
        self.seconds += time.process_time()


@contextmanager
def noted() -> Iterator[list[str]]:
    """The block's warnings, once it has ended. They are kept with its result, and outlast it."""
    messages: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield messages
    messages += dict.fromkeys(str(warning.message) for warning in caught)


@frozen(eq=False, kw_only=True)
class Outcome:
    """A scored response. An outside system's has no costs."""

    scores: Scores
    mistakes: Mapping[str, Mapping[str, int]] = field(factory=dict)
    """For recall and for precision: how many of each cause."""
    predictions: str = ""
    anaphors: Sequence[int] = ()
    """Among the mentions that it had: the anaphors that it linked, the anaphors, and its links."""
    tokens: int = 0
    training_seconds: float | None = None
    resolving_seconds: float | None = None
    model_bytes: int | None = None
    instances: Mapping[str, int] = field(factory=dict)
    reduction: bool = False
    warnings: Sequence[str] = ()

    def state(self) -> State:
        """The outcome as plain data."""
        return {**asdict(self, recurse=False), "scores": asdict(self.scores, recurse=False)}

    @classmethod
    def load(cls, state: State) -> Self:
        """The outcome that `state` described."""
        scores = Scores(**{**state["scores"], "documents": tuple(state["scores"]["documents"])})
        return cls(**{**state, "scores": scores})


def joined(parts: Sequence[Scores]) -> Scores:
    """The scores of the parts' documents together."""
    documents = tuple(document for part in parts for document in part.documents)
    # Of the folds of a mixed corpus, only some may have a GAP passage.
    names = [name for name in parts[0].counts if all(name in part.counts for part in parts)]
    counts = {name: np.concatenate([part.counts[name] for part in parts]) for name in names}
    return Scores(documents, counts, parts[0].signature)


def anaphor_score(outcomes: Sequence[Outcome]) -> Score | None:
    """How well anaphors were told from non-anaphors, whatever they were linked to."""
    if not outcomes[0].anaphors:
        return None
    right, anaphors, links = np.sum([one.anaphors for one in outcomes], axis=0).tolist()
    wholes = (anaphors, links, (anaphors + links) / 2)
    return Score(*(100 * right / whole if whole else 0.0 for whole in wholes))


def over_folds(folds: Sequence[Outcome]) -> Outcome:
    """The outcome of all the folds' test documents. What training took is that of a mean fold."""

    def mean(name: str) -> Any:
        return sum(getattr(fold, name) for fold in folds) / len(folds)

    def total(counts: Iterable[Mapping[str, int]]) -> Counter[str]:
        summed = Counter[str]()
        for each in counts:
            summed.update(each)
        return summed

    instances = total(fold.instances for fold in folds)
    return Outcome(
        scores=joined([fold.scores for fold in folds]),
        mistakes={side: total(fold.mistakes[side] for fold in folds) for side in SIDES},
        predictions="".join(fold.predictions for fold in folds),
        anaphors=np.sum([fold.anaphors for fold in folds], axis=0).tolist(),
        tokens=sum(fold.tokens for fold in folds),
        training_seconds=mean("training_seconds"),
        resolving_seconds=mean("resolving_seconds") * len(folds),
        model_bytes=round(mean("model_bytes")),
        instances={name: round(count / len(folds)) for name, count in instances.items()},
        reduction=folds[0].reduction,
        warnings=list(dict.fromkeys(warning for fold in folds for warning in fold.warnings)),
    )


@frozen
class Scorer:
    """Scores responses, all in one way."""

    rules: Rules
    format: str
    """That of the predictions."""
    registry: Registry

    def scored(
        self,
        key: Sequence[Document],
        response: Sequence[Document],
        searches: Iterable[Search | None] | None,
        *settings: str,
    ) -> Outcome:
        """The outcome of a response. Without `searches`, it has only the scores."""
        with noted() as warnings:
            comparisons = compare_documents(key, response, self.rules)
            scores, mistakes = scores_of(comparisons, self.rules, *settings), {}
            if searches is not None:
                found = mistakes_of(comparisons, self.rules, searches)
                mistakes = {
                    side: {cause: sum(row.values()) for cause, row in found.table(side).items()}
                    for side in SIDES
                }
        return Outcome(scores=scores, mistakes=mistakes, warnings=warnings)

    def written(self, key: list[Document], response: list[Document]) -> tuple[str, list[str]]:
        """A file of the response's chains on the key's words, and what it could not hold."""
        # The official scorers align files by position, so words must not depend on the chains.
        pairs = zip(key, response, strict=True)
        documents = (
            evolve(ours, tokens=tokens_of(ours), chains=theirs.chains, judgements=theirs.judgements)
            for ours, theirs in pairs
        )
        stream = io.StringIO()
        with noted() as warnings:
            write(documents, stream, format=self.format, registry=self.registry)
        return stream.getvalue(), warnings
