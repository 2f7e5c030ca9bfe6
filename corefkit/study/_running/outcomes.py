"""What is kept of a trial: its counts, its mistakes, its predictions and its costs."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from attrs import asdict, field, frozen

from corefkit.contracts import State
from corefkit.scoring._mistakes import SIDES
from corefkit.scoring._scores import Scores


@frozen(eq=False, kw_only=True)
class Outcome:
    """A scored response. An outside system's has no costs."""

    scores: Scores
    mistakes: Mapping[str, Mapping[str, int]] = field(factory=dict)
    """For recall and for precision: how many of each cause."""
    predictions: str = ""
    anaphors: Sequence[int] | None = None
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
    names = [name for name in parts[0].counts if all(name in part.counts for part in parts)]
    return Scores(
        tuple(document for part in parts for document in part.documents),
        {name: np.concatenate([part.counts[name] for part in parts]) for name in names},
        parts[0].signature,
    )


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
        anaphors=np.sum([fold.anaphors or () for fold in folds], axis=0).tolist(),
        tokens=sum(fold.tokens for fold in folds),
        training_seconds=mean("training_seconds"),
        resolving_seconds=mean("resolving_seconds") * len(folds),
        model_bytes=round(mean("model_bytes")),
        instances={name: round(count / len(folds)) for name, count in instances.items()},
        reduction=folds[0].reduction,
        warnings=list(dict.fromkeys(warning for fold in folds for warning in fold.warnings)),
    )
