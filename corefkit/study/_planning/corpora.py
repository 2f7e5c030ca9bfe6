"""A study's corpora and their splits. Each document is kept once, under a hash of its content."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve, frozen

from corefkit import progress
from corefkit._io.corpora import is_named, read_corpus
from corefkit._runtime.plugins.registry import Registry
from corefkit.document import Document
from corefkit.errors import InputError, UsageError, warn
from corefkit.study._planning.file import CorpusEntry, Size

_FOLD = "{fold}"
_MOST_FOLDS = 1000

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


class StudyCorpora:
    """Every document that a study has read."""

    def __init__(self, registry: Registry, reader: Mapping[str, Any]) -> None:
        self.documents: dict[str, Document] = {}
        self.paths: list[Path] = []
        """The files and folders that were named."""
        self._registry, self._reader = registry, reader

    def corpus(self, name: str, entry: CorpusEntry, folder: Path) -> Corpus:
        """Read a corpus. Its paths start from `folder`."""
        parts = [_listed(part) for part in (entry.train, entry.dev, entry.test)]
        numbered = any(_FOLD in source for part in parts for source in part)
        if entry.folds is not None and not 2 <= entry.folds <= _MOST_FOLDS:
            raise UsageError(f"folds must lie between 2 and {_MOST_FOLDS}, not {entry.folds}")
        if numbered and not (entry.folds and entry.test):
            raise UsageError(f"names with {_FOLD} need both folds and a test")
        if not numbered and bool(entry.folds) == bool(entry.test):
            raise UsageError("name either a test, or the folds into which to divide train")

        def split(fold: int) -> Split:
            sources = ([source.replace(_FOLD, str(fold)) for source in part] for part in parts)
            return Split(*(self._read(part, entry, folder) for part in sources))

        splits = [split(fold) for fold in range(entry.folds or 1 if numbered else 1)]
        if entry.folds and not numbered:
            whole = splits[0]
            splits = [
                Split(rest, whole.dev, held) for rest, held in folds_of(whole.train, entry.folds)
            ]
        for each in splits:
            self._check(name, each)
        return Corpus(name, tuple(splits))

    def _read(self, sources: list[str], entry: CorpusEntry, folder: Path) -> Ids:
        ids, repeats = [], Counter[str]()
        for source in sources:
            named = not (folder / source).exists() and is_named(source, self._registry)
            self.paths += [] if named else [folder / source]
            documents = read_corpus(
                source if named else folder / source,
                format=entry.format,
                include=entry.include,
                options={**entry.reader, **self._reader},
                registry=self._registry,
            )
            with progress.step(f"Reading {source}") as advance:
                for document in documents:
                    if document.error:
                        raise InputError(document.error)
                    digest = _digest(document)
                    ids.append(f"{digest}.{repeats[digest]}")
                    repeats[digest] += 1
                    self.documents[ids[-1]] = _bare(document)
                    advance(1)
        return tuple(ids)

    def _check(self, name: str, split: Split) -> None:
        for part, ids in (("train", split.train), ("test", split.test), ("dev", split.dev)):
            documents = [self.documents[each] for each in ids]
            if (ids or part != "dev") and not any(d.chains or d.judgements for d in documents):
                raise InputError(f"{part} has no document with chains")
        trained = {self.documents[each].text for each in split.train}
        if leaked := sum(self.documents[each].text in trained for each in split.dev):
            warn(f"{leaked} of the dev documents of {name} are in its train too")
        seen = trained | {self.documents[each].text for each in split.dev}
        if leaked := sum(self.documents[each].text in seen for each in split.test):
            warn(f"{leaked} of the test documents of {name} are in its train or dev too")


def _listed(sources: str | list[str] | None) -> list[str]:
    return [sources] if isinstance(sources, str) else sources or []


def _bare(document: Document) -> Document:
    """The document with nothing that its hash leaves out, but for its place, for messages."""
    origin = document.origin and evolve(document.origin, layout=None, format=None)
    return evolve(document, origin=origin, fields={})


def _digest(d: Document) -> str:
    prose = d.prose and (d.prose.text, list(d.prose.starts), list(d.prose.ends))
    layers = (d.chains, d.tokens, d.syntax, d.breaks, d.turns, prose, d.guidelines, d.judgements)
    return hashlib.sha256(ascii((d.id, d.text, *layers)).encode()).hexdigest()[:32]
