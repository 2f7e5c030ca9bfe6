"""Resolving from Python: one text at a time, or a stream of them."""

import logging
import os
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from copy import deepcopy
from functools import cache, partial
from typing import Any

from attrs import evolve

from corefkit._io.limits import Limits
from corefkit._io.markup import check_kind, with_prose
from corefkit._pipeline.analysis import Analysis
from corefkit._pipeline.batches import batches_of
from corefkit._pipeline.known.matching import Known
from corefkit._pipeline.known.table import Entry, read_entries
from corefkit._pipeline.pipeline import Pipeline
from corefkit._pipeline.python_input import History, Input, Speakers, document_of
from corefkit._runtime.models.archive import LIMIT_SETTING
from corefkit._runtime.models.lookup import find_model
from corefkit._runtime.models.model_file import Model
from corefkit._runtime.models.needs import warn_of_another
from corefkit._runtime.plugins.blame import CrashError
from corefkit._runtime.plugins.registry import Registry, cause_of, load_registry
from corefkit._runtime.workers import map_tasks
from corefkit.document import Document, Span
from corefkit.errors import CorefkitError, InputError, ModelError, UsageError, unknown

Reading = Callable[[Analysis], Sequence[Any]]
"""Takes something besides the chains out of an analysis, for each of its documents."""
Resolved = tuple[Document, Any]
"""A result, with what was read for it. A document that failed has None."""


class Resolver:
    """A model, ready for work. `load` and `train` make one; threads may share it."""

    def __init__(
        self,
        model: Model,
        registry: Registry,
        settings: Mapping[str, Any] | None = None,
        min_confidence: float = 0.0,
        singletons: bool = False,
        known: Sequence[Entry] = (),
        quotations: bool = False,
    ) -> None:
        self._model = model
        self._registry = registry
        self._settings = dict(settings or {})
        self._min_confidence, self._singletons = min_confidence, singletons
        changes = dict(self._settings)  # those to the recipe
        self._limits = Limits.taken_from(changes, "reader.")
        self._known, self._quotations = known, quotations
        pipeline = Pipeline.load(model, registry, changes, min_confidence, singletons)
        index = Known(known) if known else None
        self._pipeline = evolve(pipeline, known=index, quotations=quotations)

    def __call__(
        self,
        text: Input,
        *,
        speakers: Speakers | None = None,
        mentions: Iterable[Span] | None = None,
        markup: str | None = None,
        history: History | None = None,
    ) -> Document:
        """The document with its chains. `text` is a string, a Document, or sentences of tokens.

        With a string or a Document, `speakers` are `(start, end, name)` and `mentions` are
        `(start, end)`, counted in characters. With sentences, each has a speaker or a list of one
        for each token, and `mentions` count tokens through the whole text. An `end` is exclusive.
        Given `mentions` take the place of those that the model would find. `markup` is `markdown`,
        `html`, `srt`, `vtt` or `gutenberg`, for a text whose markup the model should not see.
        `history` is the conversation so far, oldest first: strings, or `{"role", "content"}`.

        The result's offsets count characters of its `text`, where spaces join any given tokens.
        """
        spans = None if mentions is None else list(mentions)
        document = document_of(text, speakers, spans, self._limits, history)
        if document.error:
            raise InputError(document.error)
        if markup is not None:
            document = with_prose(document, markup, self._limits)
        if mentions is not None and not document.chains:
            return document
        pipeline = self._pipeline if mentions is None else self._pipeline.taking(mentions="given")
        return pipeline.resolve([document])[0]

    def pipe(
        self,
        inputs: Iterable[Input],
        *,
        markup: str | None = None,
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> Generator[Document, None, None]:
        """The inputs with their chains, lazily and in order.

        One that fails keeps its place, with no chains and the cause in its `error`. The work is
        spread over `jobs` processes, or over the Dask cluster whose address is `scheduler`.
        """
        if isinstance(inputs, str | Document):
            raise UsageError("pipe takes many texts; call the resolver itself on one")
        check_kind(markup)
        streamed = (self._streamed(one, markup) for one in inputs)
        batches = self._map_batches(batches_of(streamed), jobs, scheduler)

        def documents() -> Generator[Document, None, None]:
            with closing(batches):
                for batch in batches:
                    yield from (document for document, _ in batch)

        return documents()

    @property
    def manifest(self) -> dict[str, Any]:
        """How the model was made, as `model info --json` prints it: its recipe, data and scores."""
        return deepcopy(dict(self._model.manifest))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file, as it was trained: the choices made in `load` are not in it."""
        self._model.save(path)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), (self._model, self._registry, *self._choices)

    def __repr__(self) -> str:
        recipe = self._pipeline.recipe
        return f"<Resolver: {recipe.strategy['name']} with {recipe.learner['name']}>"

    @property
    def _choices(self) -> tuple[Any, ...]:
        """All that sets this resolver apart from another of the same model."""
        return self._settings, self._min_confidence, self._singletons, self._known, self._quotations

    def _map_batches(
        self,
        batches: Iterable[list[Document]],
        jobs: int,
        scheduler: str | None,
        read: Reading | None = None,
        keep_pairs: bool = False,
    ) -> Generator[list[Resolved], None, None]:
        """Each batch's results. The worker that analysed a batch also calls `read` on it."""
        return map_tasks(
            partial(_resolve_batch, self, read, keep_pairs),
            batches,
            jobs=jobs,
            scheduler=scheduler,
            registry=self._registry,
            identities=lambda: self._pipeline.identities,
        )

    def _streamed(self, given: Input | float | None, markup: str | None) -> Document:
        if given is None or isinstance(given, float):  # an empty cell of a table: None or NaN
            return Document("", error=f"the text is missing ({given})")
        document = document_of(given, limits=self._limits)
        try:
            return document if markup is None else with_prose(document, markup, self._limits)
        except InputError as error:
            return _failed(document, error)

    def _changed(self, layers: Mapping[str, str], singletons: bool, **choices: Any) -> "Resolver":
        """The same loaded stages, with other layers given, `min_confidence` or `quotations`."""
        changed = object.__new__(Resolver)  # a copy would load the model again
        vars(changed).update(vars(self), **{f"_{name}": value for name, value in choices.items()})
        changed._settings, changed._singletons = {**self._settings, **layers}, singletons
        pipeline = self._pipeline.taking(**layers) if layers else self._pipeline
        changed._pipeline = evolve(pipeline, singletons=singletons, **choices)
        return changed


ResolverOrModel = Resolver | str | os.PathLike[str]


def load(
    model: ResolverOrModel | None = None,
    *,
    strategy: str | None = None,
    settings: Mapping[str, Any] | None = None,
    min_confidence: float = 0.0,
    singletons: str = "drop",
    known: str | os.PathLike[str] | None = None,
    quotations: bool = False,
    registry: Registry | None = None,
) -> Resolver:
    """A resolver for a model file, a ready model's name, or the model of another resolver.

    With no model, it takes the ready model of `strategy`, or else the default model.
    `settings` maps dotted paths to values, as `--set` does. Links less likely than
    `min_confidence` are left out, and `singletons="keep"` keeps the chains of one mention.
    `known` is the path of a table of entities, whose names then join their chains. With
    `quotations`, each result has its quotations and their speakers.
    """
    if singletons not in ("keep", "drop"):
        raise unknown("treatment of singletons", str(singletons), ("keep", "drop"))
    registry = registry or (model._registry if isinstance(model, Resolver) else load_registry())
    given, settings = model._model if isinstance(model, Resolver) else model, dict(settings or {})
    found = find_model(given, strategy, registry, settings.pop(LIMIT_SETTING, None))
    entries = () if known is None else tuple(read_entries(known, registry))
    try:
        choices = (settings, min_confidence, singletons == "keep", entries, quotations)
        resolver = Resolver(found, registry, *choices)
    except ModelError as error:
        if isinstance(given, str | os.PathLike) and error.path is None:
            raise ModelError(error.message, given) from error
        raise
    if resolver._pipeline.recipe.syntax == "predicted":
        warn_of_another(resolver._pipeline.finder.annotator, found)
    return resolver


def resolver_of(given: ResolverOrModel | None) -> Resolver:
    """A resolver as it is, or else that of a model. The default model is loaded only once."""
    if given is None:
        return _default_resolver()
    return given if isinstance(given, Resolver) else load(given)


@cache
def _default_resolver() -> Resolver:
    return load()


def _resolve_batch(
    resolver: Resolver, read: Reading | None, keep_pairs: bool, batch: Sequence[Document]
) -> list[Resolved]:
    """Resolve a batch. If it fails, halve it until the documents at fault stand alone."""
    pipeline = resolver._pipeline
    if not (sound := [document for document in batch if document.error is None]):
        return [(document, None) for document in batch]
    try:
        with pipeline.blaming():
            analysis = pipeline.analyse(sound, keep_pairs)
            readings = read(analysis) if read else [None] * len(sound)
        done = zip(analysis.results(), readings, strict=True)
        return [next(done) if document.error is None else (document, None) for document in batch]
    except Exception as error:
        if isinstance(error, CorefkitError) and not isinstance(error, InputError | CrashError):
            raise  # the call, the model or a plugin: every document would meet it
        if len(batch) == 1:
            logging.getLogger("corefkit").debug("a document failed", exc_info=True)
            return [(_failed(batch[0], error), None)]
    resolve, middle = partial(_resolve_batch, resolver, read, keep_pairs), len(batch) // 2
    return resolve(batch[:middle]) + resolve(batch[middle:])


def _failed(document: Document, error: Exception) -> Document:
    if not isinstance(error, InputError):
        cause = error if isinstance(error, CrashError) else f"unexpected {cause_of(error)}"
        error = InputError(f"cannot be resolved: {cause}")
    if error.path is None and document.origin is not None:
        error = InputError(error.message, document.origin.name, document.origin.line)
    return evolve(document, chains=(), quotations=None, error=str(error))
