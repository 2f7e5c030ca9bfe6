"""The study file: its keys, and the checks that need nothing but the file."""

import re
import typing
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self, TypeVar

import attrs
from attrs import field, frozen

from corefkit._io.plain_data import conforms, described
from corefkit.errors import CorefkitError, UsageError, unknown
from corefkit.scoring._comparison import Rules

_T = TypeVar("_T")
_RANGE = re.compile(r"(?:([1-9][0-9]{0,8})-)?([1-9][0-9]{0,8})")


@frozen(order=True)
class Size:
    """A stretch of the shuffled training documents."""

    count: int
    skipped: int = 0

    @classmethod
    def of(cls, value: int | str) -> Self:
        """The size that `30`, `"101-130"` or `"all"` stands for."""
        if value == "all":
            return cls(ALL.count)
        found = _RANGE.fullmatch(str(value))
        if not found or (skipped := int(found[1] or 1) - 1) >= int(found[2]):
            raise UsageError(
                f'a size is a number of documents, a range such as "101-130", or "all", '
                f"not {value!r}"
            )
        return cls(int(found[2]) - skipped, skipped)

    def within(self, available: int) -> "Size":
        """The nearest size that so many documents can fill."""
        stop = min(self.skipped + self.count, available)
        return ALL if self.count >= available else Size(self.count, stop - self.count)

    def __str__(self) -> str:
        if self.skipped:
            return f"{self.skipped + 1}-{self.skipped + self.count}"
        return "all" if self == ALL else str(self.count)


ALL = Size(2**62)


@frozen(kw_only=True)
class CorpusEntry:
    """A `[corpora.NAME]` table."""

    train: str | list[str]
    dev: str | list[str] | None = None
    test: str | list[str] | None = None
    folds: int | None = None
    format: str | None = None
    include: list[str] | None = None
    reader: dict[str, Any] = field(factory=dict)


@frozen(kw_only=True)
class SystemEntry:
    """A `[[systems]]` table."""

    name: str | None = None
    recipe: str | dict[str, Any] | None = None
    output: str | dict[str, str] | None = None
    reader: dict[str, Any] = field(factory=dict)
    settings: dict[str, Any] = field(factory=dict)
    grid: dict[str, Any] = field(factory=dict)
    tune: dict[str, Any] = field(factory=dict)
    sweep: dict[str, Any] = field(factory=dict)
    ablate: list[str] = field(factory=list)
    ablate_columns: list[str] = field(factory=list)
    sizes: list[int | str] | None = None
    stage_sizes: dict[str, int | str] = field(factory=dict)


@frozen(kw_only=True)
class StudyFile:
    """A whole study file."""

    systems: list[dict[str, Any]]
    corpora: dict[str, dict[str, Any]] = field(factory=dict)
    title: str
    recipe: str | dict[str, Any] | None = None
    settings: dict[str, Any] = field(factory=dict)
    seeds: list[int] | None = None
    sizes: list[int | str] = field(factory=lambda: ["all"])
    stage_sizes: dict[str, int | str] = field(factory=dict)
    tune_on: int | str = 5
    tune_size: int | str | None = None
    task: str = "coreference"
    singletons: str = "drop"
    match: str = "exact"
    metric: str | None = None
    baseline: str | None = None
    compare: list[list[str]] = field(factory=list)
    measures: list[str] = field(factory=lambda: ["f1"])
    predictions: str = "conll2012"

    def __attrs_post_init__(self) -> None:
        for key in ("systems", "seeds", "sizes", "measures"):
            if getattr(self, key) == []:
                raise UsageError(f"{key} must not be empty")
        if self.singletons not in ("drop", "keep"):  # a study tunes and tests one score
            raise unknown("treatment of singletons in a study:", self.singletons, ("drop", "keep"))
        Rules(self.singletons, self.match, self.task)
        if self.tune_on != "dev" and (isinstance(self.tune_on, str) or self.tune_on < 2):
            raise UsageError(f'tune_on takes "dev", or two or more folds, not {self.tune_on!r}')
        if self.tune_size is not None:
            Size.of(self.tune_size)
        for measure in set(self.measures) - {"f1", "recall", "precision"}:
            raise unknown("measure", measure, ("f1", "recall", "precision"))
        if self.metric == "blanc" and "precision" in self.measures:
            raise UsageError("the precision of blanc cannot be tested on its own")
        if any(len(pair) != 2 for pair in self.compare):
            raise UsageError('compare takes pairs of systems, such as [["SC", "TC_NEW"]]')


def structured(kind: type[_T], table: Mapping[str, Any]) -> _T:
    """A TOML table as the class whose fields are its keys."""
    annotations = typing.get_type_hints(kind)
    for key, value in table.items():
        if key not in annotations:
            raise unknown("key", key, annotations)
        if not conforms(value, annotations[key]):
            raise UsageError(f"{key} takes {described(annotations[key])}, not {value!r:.80}")
    for known in attrs.fields(kind):  # type: ignore[arg-type]
        if known.default is attrs.NOTHING and known.name not in table:
            raise UsageError(f"the key {known.name!r} is missing")
    return kind(**table)


def dotted(table: Mapping[str, Any]) -> dict[str, Any]:
    """The table with `a.b = 1` as one key, quoted or not. A table with a name is a component."""
    flat: dict[str, Any] = {}
    waiting = list(table.items())
    for key, value in waiting:
        if isinstance(value, dict) and "name" not in value:
            waiting += [(f"{key}.{inner}", item) for inner, item in value.items()]
        else:
            flat[key] = value
    return flat


@contextmanager
def within(place: str) -> Iterator[None]:
    """An error of this block that names no file says which table of the study caused it."""
    try:
        yield
    except CorefkitError as error:
        if error.path is not None:
            raise
        raise type(error)(f"{place}: {error.message}") from error
