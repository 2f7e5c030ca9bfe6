"""A model at work: one batch of documents through every stage, left to right.

A `MentionFinder` takes documents as far as their described mentions, and a `Linker` takes those to
an `Analysis`. A `Pipeline` is the two together. None keeps anything from one batch to the next.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Self

import numpy as np
from attrs import asdict, evolve, frozen

from corefkit._pipeline import stages
from corefkit._pipeline.analysis import Analysis, Decision
from corefkit._pipeline.conversations import with_history
from corefkit._pipeline.known.marking import Listed, marked, with_uses
from corefkit._pipeline.known.matching import Known
from corefkit._pipeline.language import is_refused
from corefkit._pipeline.linking.calibration import confidence
from corefkit._pipeline.linking.links import link
from corefkit._pipeline.quotations import with_quotations
from corefkit._pipeline.strip_gold import refuse_raw_text, strip_gold
from corefkit._pipeline.topics import linked_to_topics, with_titles
from corefkit._runtime.models.model_file import Model
from corefkit._runtime.models.needs import identity_of, misfit, recipe_of, require_same
from corefkit._runtime.models.recipe import Recipe
from corefkit._runtime.plugins.blame import blaming, running
from corefkit._runtime.plugins.components import build
from corefkit._runtime.plugins.registry import Registry, cause_of
from corefkit.arrays import Floats, Ints
from corefkit.candidates import Candidates, Instances, Verdict
from corefkit.contracts import (
    Annotator,
    Describer,
    Detector,
    Encoder,
    Learning,
    LearningDetector,
    Parser,
    Selector,
    State,
    Strategy,
)
from corefkit.document import Document
from corefkit.errors import UsageError, warn
from corefkit.gold import Key
from corefkit.learning import Fitted, Predictor
from corefkit.mentions import Mentions
from corefkit.words import Words

_SLOW_ROWS = 2e9
"""Some ten minutes' work for the fastest learner."""
_MANY_CANDIDATES = 100
"""A selector that gives no anaphor more is taken to be bounded."""


@frozen(eq=False)
class MentionFinder:
    """Annotate, encode, parse, find mentions and describe them. Its documents have no markup."""

    recipe: Recipe
    annotator: Annotator
    encoder: Encoder | None
    parser: Parser | None
    detector: Detector
    describer: Describer

    @classmethod
    def load(cls, model: Model, recipe: Recipe, registry: Registry) -> Self:
        """The stages of a recipe, with what the model's have learned."""
        kinds = ("annotator", "encoder", "parser", "detector", "describer")
        return cls(recipe, *(_loaded(model, recipe, registry, kind) for kind in kinds))

    def words(self, documents: Sequence[Document]) -> Words:
        """Annotate, encode and parse."""
        seen = [strip_gold(document, self.recipe, self.recipe.guidelines) for document in documents]
        annotated = stages.annotate(self.annotator, seen, training=False)
        return self.parsed([self._encoded(document) for document in annotated])

    def parsed(self, encoded: Sequence[Document]) -> Words:
        """The words of documents that have been annotated and encoded."""
        if self.parser and self.recipe.syntax == "predicted":
            return Words(stages.parse(self.parser, encoded))
        return Words(encoded)

    def mentions(
        self, words: Words, documents: Sequence[Document], known: Known | None = None
    ) -> Mentions:
        """The detector's mentions, or the documents' own if they are given, described."""
        if self.recipe.mentions == "given":
            return stages.describe(self.describer, Key.of(words, documents).mentions)
        found = with_titles(stages.detect(self.detector, words), documents)
        return stages.describe(self.describer, with_uses(found, known) if known else found)

    def described(self, document: Document, *readers: object) -> Mentions:
        """The mentions of a document's own chains. It gets only the layers that it lacks.

        `readers` are further components that will look at the mentions.
        """
        (seen,) = stages.annotate(self.annotator, [document], training=False)
        parser = None if document.syntax else self.parser
        readers = (self.describer, *readers)
        if parser or any("vectors" in getattr(reader, "needs", ()) for reader in readers):
            seen = self._encoded(seen)
        words = Words(stages.parse(parser, [seen]) if parser else [seen])
        return stages.describe(self.describer, Key.of(words, [document]).mentions)

    def _encoded(self, document: Document) -> Document:
        if self.encoder is None:
            return document
        return evolve(document, vectors=stages.encode(self.encoder, document))


@frozen(eq=False)
class Linker:
    """Select, featurize, score and link."""

    recipe: Recipe
    selector: Selector
    strategy: Strategy
    fitted: Fitted
    calibration: State | None

    @classmethod
    def load(cls, model: Model, recipe: Recipe, registry: Registry) -> Self:
        """The stages of a recipe, with what the model's have learned."""
        stage = partial(_loaded, model, recipe, registry)
        calibration = model.states.get("calibration")
        return cls(recipe, stage("selector"), stage("strategy"), stage("learner"), calibration)

    def candidates(self, mentions: Mentions) -> Iterator[Candidates]:
        """Select, in blocks."""
        estimated = False
        for block in stages.select_in_blocks(self.selector, mentions):
            if not estimated and block.sizes.max() > _MANY_CANDIDATES:
                self._warn_if_slow(mentions)
                estimated = True
            yield block

    def decisions(self, mentions: Mentions, watch: int | None = None) -> Iterator[Decision]:
        """Featurize, score and decide, block by block. The row to `watch` gets a block alone."""
        predictor = self.fitted.on(mentions)
        for block in self.candidates(mentions):
            if watch is None or watch not in block.anaphors:
                yield self._decided(block, predictor, False)
                continue
            at = block.anaphors.tolist().index(watch)
            for part in map(block.take, (slice(at), slice(at, at + 1), slice(at + 1, None))):
                if len(part):
                    yield self._decided(part, predictor, part.anaphors[0] == watch)

    def link(
        self,
        documents: Sequence[Document],
        mentions: Mentions,
        decisions: Iterable[Decision],
        keep_pairs: bool = False,
        listed: Listed | None = None,
    ) -> Analysis:
        """Choose each mention's antecedent. Of the decisions, only what was asked for is kept."""
        pairs: list[tuple[Ints, Ints]] = []
        watched = None

        def verdicts() -> Iterator[tuple[Candidates, Verdict]]:
            nonlocal watched
            for decision in decisions:
                block = decision.candidates
                if keep_pairs:
                    pairs.append((block.anaphor.astype(np.int32), block.candidate.astype(np.int32)))
                if decision.asked is not None:
                    watched = decision
                yield block, decision.verdict

        links = link(mentions, verdicts(), self.recipe.consistent, listed)
        chance = confidence(mentions, links, self.calibration)
        rows = np.array(list(links.entries), dtype=np.int64)
        chance[rows[np.isin(links.antecedent[rows], rows)]] = 1  # the list says so
        links, chance = linked_to_topics(documents, mentions, links, chance)
        are_given = self.recipe.mentions == "given"
        found = Analysis(documents, mentions, are_given, links, chance, pairs, watched)
        return evolve(found, singleton_threshold=self.recipe.singleton_threshold)

    def _decided(self, block: Candidates, predictor: Predictor, is_watched: bool) -> Decision:
        asked = []

        def predict(instances: Instances) -> Floats:
            answers = predictor.predict(block, instances)
            if is_watched:
                asked.append((instances, answers.copy()))
            return answers

        verdict = stages.decide(self.strategy, block, predict)
        return Decision(block, verdict, predictor, asked if is_watched else None)

    def _warn_if_slow(self, mentions: Mentions) -> None:
        if (work := getattr(self.strategy, "work", None)) is None:
            return
        sample = np.linspace(0, len(mentions) - 1, 100).astype(np.int64)
        sizes = stages.select(self.selector, mentions, sample, None).sizes
        if (rows := work(sizes) * len(mentions) / len(sample)) > _SLOW_ROWS:
            warn(
                f"the selector {self.recipe.selector['name']} makes the strategy score about "
                f"{rows / 1e9:,.0f} billion instances for this text, which may take hours; "
                "split the text, or use a model with bounded candidates, as the default one has"
            )


@frozen(eq=False)
class Pipeline:
    """The loaded stages of a model, with the settings that need no retraining."""

    model: Model
    registry: Registry
    finder: MentionFinder
    linker: Linker
    min_confidence: float = 0.0
    singletons: bool = False
    known: Known | None = None
    quotations: bool = False

    def __attrs_post_init__(self) -> None:
        if not 0 <= (least := self.min_confidence) <= 1:
            raise UsageError(f"the least confidence must lie between 0 and 1, not {least}")
        if self.quotations and not hasattr(self.finder.describer, "attribute"):
            name = self.recipe.describer["name"]
            raise UsageError(f"this model's describer, {name}, does not attribute quotations")
        learns = isinstance(self.finder.detector, LearningDetector)
        if learns and "detector" not in self.model.states and self.recipe.mentions == "predicted":
            raise UsageError(
                "this model was trained with --mentions given, so it has not learned to find "
                "mentions; train it with --mentions predicted"
            )

    @classmethod
    def load(
        cls,
        model: Model,
        registry: Registry,
        settings: Mapping[str, Any] | None = None,
        min_confidence: float = 0.0,
        singletons: bool = False,
    ) -> Self:
        """Build each component of the model, once."""
        recipe = recipe_of(model, registry).changed(settings or {}, registry, trained=True)
        try:
            recipe.check_layers(registry)
            with blaming(registry, recipe.asdict()):
                finder = MentionFinder.load(model, recipe, registry)
                with running("encoder", finder.encoder):
                    require_same(finder.encoder, model)
                linker = Linker.load(model, recipe, registry)
        except UsageError as error:
            if settings:
                raise
            raise misfit(model, error.message) from error
        return cls(model, registry, finder, linker, min_confidence, singletons)

    @property
    def recipe(self) -> Recipe:
        """The model's recipe, with the settings that it was loaded with."""
        return self.finder.recipe

    @property
    def identities(self) -> dict[str, str | None]:
        """What the annotator and the encoder are on this machine, since a model holds neither."""
        finder = self.finder
        return {"annotator": identity_of(finder.annotator), "encoder": identity_of(finder.encoder)}

    def taking(self, **layers: Any) -> Self:
        """The same stages, with `mentions` or `syntax` given or predicted."""
        recipe = evolve(self.recipe, **layers)
        recipe.check_layers(self.registry)
        finder, linker = evolve(self.finder, recipe=recipe), evolve(self.linker, recipe=recipe)
        return evolve(self, finder=finder, linker=linker)

    def resolve(self, documents: Sequence[Document]) -> list[Document]:
        """The documents with the chains that the model finds. A failed record stays as it is."""
        done = iter(self.analyse([d for d in documents if d.error is None]).results())
        return [document if document.error else next(done) for document in documents]

    def analyse(self, documents: Sequence[Document], keep_pairs: bool = False) -> Analysis:
        """Take the documents through every stage."""
        return self.link(documents, self.mentions(documents), keep_pairs)

    def mentions(self, documents: Sequence[Document]) -> Mentions:
        """The first half of `analyse`. A document in another language gets no mentions."""
        for document in documents:
            refuse_raw_text(document, self.recipe)
        read = [
            Document("") if is_refused(d, self.recipe) else with_history(d.as_read())
            for d in documents
        ]
        with self.blaming():
            return self.finder.mentions(self.finder.words(read), read, self.known)

    def link(
        self,
        documents: Sequence[Document],
        mentions: Mentions,
        keep_pairs: bool = False,
        watch: int | None = None,
    ) -> Analysis:
        """The second half of `analyse`. The decision on the row to `watch` is kept."""
        mentions, listed = marked(mentions, self.known) if self.known else (mentions, None)
        with self.blaming():
            decisions = self.linker.decisions(mentions, watch)
            analysis = self.linker.link(documents, mentions, decisions, keep_pairs, listed)
            if self.quotations:
                analysis = with_quotations(analysis, self.finder.describer)
        return evolve(analysis, min_confidence=self.min_confidence, singletons=self.singletons)

    def blaming(self) -> AbstractContextManager[None]:
        """A block in which a component's fault is reported under its name in the recipe."""
        return blaming(self.registry, asdict(self.recipe, recurse=False))


def _loaded(model: Model, recipe: Recipe, registry: Registry, kind: str) -> Any:
    """A stage, with what it learned. One that has taken up learning since gets an empty state."""
    if (spec := getattr(recipe, kind)) is None:
        return None
    component, state = build(registry, kind, spec), model.states.get(kind)
    with running(kind, component):
        try:
            if kind == "learner":
                featurizers = [build(registry, "featurizer", spec) for spec in recipe.features]
                return Fitted.load(component, featurizers, state or {})
            learns = kind in ("parser", "selector", "strategy") and isinstance(component, Learning)
            return component.load(state or {}) if learns or state is not None else component
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            fault = f"the {kind} {spec['name']} cannot load what it learned ({cause_of(error)})"
            raise misfit(model, fault) from error
