"""How a corpus divides its documents into training, dev and test."""

from collections.abc import Iterable

import numpy as np
from attrs import frozen

from corefkit.errors import UsageError
from corefkit.study._planning.sizes import Size

Ids = tuple[str, ...]
"""Documents, each known by a hash of its content."""


@frozen
class Split:
    """One division of a corpus. A corpus of k folds has k of them."""

    train: Ids
    dev: Ids
    test: Ids

    def sample(self, size: Size, seed: int) -> Ids:
        """Some training documents, in the corpus's order. With one seed, sizes are nested."""
        size = size.within(len(self.train))
        order = np.random.default_rng(seed).permutation(len(self.train)).tolist()
        return tuple(self.train[n] for n in sorted(order[size.skipped :][: size.count]))


@frozen
class Corpus:
    """A corpus as the study names it."""

    name: str
    splits: tuple[Split, ...]

    @property
    def test(self) -> Ids:
        """The documents that are scored."""
        return tuple(name for split in self.splits for name in split.test)

    @property
    def available(self) -> int:
        """How many training documents every split has."""
        return min(len(split.train) for split in self.splits)


def folds_of(ids: Ids, count: int) -> list[tuple[Ids, Ids]]:
    """For each fold, the other documents and its own. They are dealt out in turn."""
    if count > len(ids):
        raise UsageError(f"{len(ids)} training documents are too few for {count} folds")
    return [(without(ids, ids[fold::count]), ids[fold::count]) for fold in range(count)]


def without(ids: Ids, others: Iterable[str]) -> Ids:
    """The documents that are not among the others."""
    unwanted = set(others)
    return tuple(name for name in ids if name not in unwanted)
