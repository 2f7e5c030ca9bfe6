"""What holds for a component of any kind, and what the checks of each kind are written with."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from attrs import astuple, frozen

from corefkit._runtime.models.archive import as_stored
from corefkit._runtime.plugins.components import FullSpec, build, complete
from corefkit._runtime.plugins.registry import Entry, Registry
from corefkit._runtime.workers.transport import pack
from corefkit.arrays import Array
from corefkit.columns import Categories, Column, Columns
from corefkit.contracts import State
from corefkit.document import Document, Span
from corefkit.testing._samples import sample_mentions

SEED = 7
TWO_RUNS = "differ between two runs"
SAVED = "differ once it is saved"
BATCH = "change with the other documents of the batch"
BLOCK = "change with the other anaphors of the block"
GOLD = "change when the documents have their gold chains"


class BreachError(Exception):
    """The component does not keep its contract."""


class NotApplicableError(Exception):
    """The check is about a part of the contract that this component does not take up."""


class NoSampleError(Exception):
    """The check applies, and has nothing to run on."""


@frozen(eq=False, slots=False)
class Checks:
    """A component under test. Each public method is a check, whose docstring says what holds."""

    MEMBERS: ClassVar[tuple[str, ...]]
    """The sets of members of which a component of this kind needs one."""

    registry: Registry
    entry: Entry
    spec: FullSpec
    samples: Sequence[Path]
    folder: Path
    """Empty at first, and removed after the last check."""

    def methods(self) -> None:
        """It can be built, and has the methods of its kind."""
        has = partial(hasattr, self._build())
        whole = any(all(map(has, choice.split(", "))) for choice in self.MEMBERS)
        require(whole, f"it needs {'; or '.join(self.MEMBERS)}")
        for fit, load in (("fit", "load"), ("fit_ranker", "load_ranker")):
            require(has(load) or not has(fit), f"it has {fit} but no {load}")

    def summary(self) -> None:
        """It has a docstring, whose first line `plugins list` shows."""
        require((self.entry.component.__doc__ or "").strip(), "its class has no docstring")

    def options(self) -> None:
        """Its options come back the same from a model's recipe."""
        try:
            stored = json.loads(json.dumps(self.spec))
        except TypeError as error:
            raise BreachError(f"an option is no JSON value: {error}") from error
        again = complete(self.registry, self.entry.kind, stored)
        require(again == self.spec, f"{self.spec} comes back as {again}")

    def workers(self) -> None:
        """It can be sent to another process, as --jobs does."""
        pack(self._build(), self.registry)  # unpacking it here would rewrite its class

    def _build(self) -> Any:
        return build(self.registry, self.entry.kind, self.spec)

    def _training_data(self) -> tuple[Any, ...]:
        return sample_mentions()

    def _train(self, saved: bool = False) -> Any:
        """A stage that may learn, ready for use; with `saved`, as a model file would give it."""
        component = self._build()
        if not hasattr(component, "fit"):
            if saved:
                raise NotApplicableError
            return component
        state = component.fit(*self._training_data(), SEED)
        return self._build().load(through_a_file(state)) if saved else component.load(state)

    @cached_property
    def _trained(self) -> Any:
        return self._train()


def checks_of(kind: type[Checks]) -> list[Callable[[Checks], None]]:
    """The checks in their order, those of every kind first."""
    members = (vars(Checks) | vars(kind)).items()
    return [one for name, one in members if inspect.isfunction(one) and name[0] != "_"]


def require(condition: Any, fault: str) -> None:
    """Fail the check unless the condition holds."""
    if not condition:
        raise BreachError(fault)


def require_same(one: Columns, other: Columns, fault: str, rows: Array | slice = np.s_[:]) -> None:
    """Fail unless these rows of the first columns agree with the other columns."""
    require(list(one) == list(other), f"the names of the columns, or their order, {fault}")
    for name in one:
        require(same(one[name][rows], other[name]), f"the values of {name!r} {fault}")


def same(one: Column, other: Column) -> bool:
    """Whether two columns agree, apart from 32-bit rounding and the codes of categories."""
    if isinstance(one, Categories) or isinstance(other, Categories):
        return one.tolist() == other.tolist()
    return one.shape == other.shape and np.allclose(one, other, 1e-4, 1e-5, equal_nan=True)


def copied(values: Mapping[str, Any]) -> Columns:
    """Copies of the values as columns, which the component can no longer change."""
    return {
        name: Categories.of(value.tolist()) if isinstance(value, Categories) else np.array(value)
        for name, value in values.items()
    }


def through_a_file(state: State) -> State:
    """The state as saving and loading leave it."""
    return as_stored({"component": state})["component"]


def require_sound(document: Document, name: str) -> None:
    """Fail unless every layer of the document points into its text as it should."""
    require(isinstance(document, Document), f"{name} gives a {type(document).__name__}")
    require(isinstance(document.text, str), f"{name} gives a text that is not a string")
    text = document.text
    for mention in (mention for chain in document.chains for mention in chain.mentions):
        _require_inside((mention.start, mention.end), text, f"in {name}, a mention")
        found = text[mention.start : mention.end]
        require(
            mention.text == found or mention.parts or mention.empty_nodes,
            f"in {name}, the mention {mention.text!r} has the offsets of {found!r}",
        )
    for judgement in document.judgements:
        for span in (judgement.anaphor, judgement.candidate):
            _require_inside(span, text, f"in {name}, a judged span")
    for turn in document.turns:
        _require_inside((turn.start, turn.end), text, f"in {name}, a turn")
    _require_words(document, name)


def _require_words(document: Document, name: str) -> None:
    tokens, syntax, text = document.tokens, document.syntax, document.text
    if tokens is None:
        require(syntax is None, f"{name} has syntax without tokens")
        return
    require(len(tokens.starts) == len(tokens.ends), f"{name} has tokens without an end")
    spans = list(zip(tokens.starts, tokens.ends, strict=True))
    for start, end in spans:
        _require_inside((start, end), text, f"in {name}, a token")
        word = text[start:end]
        require(word == word.strip(), f"in {name}, the token {word!r} has a space at its edge")
    ordered = all(end <= start for (_, end), (start, _) in pairwise(spans))
    require(ordered, f"in {name}, tokens overlap or are out of order")
    if tokens.sentences is not None and spans:
        edges = (*tokens.sentences, len(tokens))
        sound = edges[0] == 0 and all(a < b for a, b in pairwise(edges))
        require(sound, f"in {name}, sentences must be their first tokens, in order from 0")
    if syntax is not None:
        lengths = {len(layer) for layer in astuple(syntax)}
        require(lengths == {len(tokens)}, f"in {name}, syntax must have one entry for each token")
        sound = all(-1 <= head < len(tokens) and head != n for n, head in enumerate(syntax.heads))
        require(sound, f"in {name}, a head must be another token's position, or -1")


def _require_inside(span: Span, text: str, what: str) -> None:
    require(0 <= span[0] <= span[1] <= len(text), f"{what} at {span} lies outside the text")
