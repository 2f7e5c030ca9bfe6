"""Fitting the stages of a recipe, in order."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import numpy as np
from attrs import evolve, frozen

from corefkit import progress
from corefkit._io.atomic import replacing
from corefkit._pipeline import stages
from corefkit._pipeline.batches import batch_slices
from corefkit._pipeline.features.schema import Schema
from corefkit._pipeline.features.tabulating import fit_table, tabulate
from corefkit._pipeline.linking.calibration import calibrate
from corefkit._pipeline.pipeline import Pipeline
from corefkit._pipeline.strip_gold import strip_gold
from corefkit._pipeline.training.excerpts import Texts
from corefkit._pipeline.training.folds import (
    Folds,
    detect_out_of_fold,
    parse_out_of_fold,
    select_out_of_fold,
)
from corefkit._pipeline.training.instance_file import write_instances
from corefkit._pipeline.training.vector_store import with_vectors
from corefkit._runtime import checkpoints
from corefkit._runtime.models.archive import as_stored
from corefkit._runtime.models.model_file import Model
from corefkit._runtime.models.needs import identity_of
from corefkit._runtime.models.recipe import Recipe
from corefkit._runtime.plugins.blame import blaming, learned, running
from corefkit._runtime.plugins.components import build
from corefkit._runtime.plugins.registry import Registry
from corefkit._runtime.workers import map_tasks
from corefkit.candidates import Candidates, Examples
from corefkit.contracts import Encoder, Learning, LearningDetector, State
from corefkit.document import Document
from corefkit.errors import ModelError
from corefkit.gold import Gold, Key
from corefkit.mentions import Mentions
from corefkit.scoring import score
from corefkit.table import Table
from corefkit.words import Words

_LIBRARIES = ("corefkit", "numpy", "scipy", "scikit-learn", "lightgbm", "spacy")


@frozen(eq=False)
class Prepared:
    """Training data after some of the stages, which recipes that agree so far can share."""

    texts: Texts
    mentions: Mentions
    gold: Gold
    states: Mapping[str, State]
    candidates: Candidates | None = None


def fit(
    documents: Sequence[Document],
    recipe: Recipe,
    registry: Registry,
    *,
    dev: Sequence[Document] = (),
    credits: Sequence[Mapping[str, Any]] = (),
    instances: Path | None = None,
    jobs: int = 1,
    folder: Path | None = None,
    parser: State | None = None,
) -> Model:
    """Train a model. `dev` only calibrates its confidence, and is scored.

    A recipe with an encoder keeps its vectors and checkpoints in `folder`. `parser` is what the
    recipe's parser has learned already, for documents that have no trees to teach it.
    """
    check_recipe(recipe, registry)
    require_chains(documents)
    recipe = with_guidelines(recipe, documents)
    recipe = recipe if parser else without_idle_parser(recipe, documents, registry)
    with ExitStack() as stack, blaming(registry, recipe.asdict()):
        stream = stack.enter_context(replacing(instances)) if instances else None
        given = [parser] if parser else []
        folder = stack.enter_context(kept_work(documents, recipe, folder, *given))
        words = annotate(documents, recipe, registry, jobs, folder)
        prepared = fit_mentions(documents, words, recipe, registry, jobs, parser)
        prepared = fit_selector(prepared, recipe, registry, jobs)
        model = fit_learner(prepared, recipe, registry, credits, stream)
    return with_dev(model, dev, registry) if dev else model


def check_recipe(recipe: Recipe, registry: Registry) -> None:
    """Find a bad option, or a library that training lacks, before the work."""
    recipe.check(registry)
    for kind, spec in recipe.specs():
        if check := getattr(build(registry, kind, spec), "check_training", None):
            check()


def require_chains(documents: Sequence[Document]) -> None:
    """Refuse data that has nothing to teach."""
    if not any(d.judgements or any(len(c.mentions) > 1 for c in d.chains) for d in documents):
        raise ModelError("the training data has no chains: no two of its mentions corefer")


@contextmanager
def kept_work(
    documents: Sequence[Document], recipe: Recipe, folder: Path | None, *origin: object
) -> Iterator[Path | None]:
    """The folder for an encoder's vectors and the checkpoints, if the recipe has an encoder.

    `origin` is whatever else the result depends on.
    """
    with ExitStack() as stack:
        if recipe.encoder:
            temporary = partial(TemporaryDirectory, ignore_cleanup_errors=True)
            folder = folder or Path(stack.enter_context(temporary()))
            stack.enter_context(checkpoints.within(_fingerprint(documents), *origin, folder=folder))
        yield folder


def with_guidelines(recipe: Recipe, documents: Sequence[Document]) -> Recipe:
    """The recipe, following the guidelines of the first document unless it names others."""
    first = next((d for d in documents if not only_teaches_parser(d, recipe)), documents[0])
    return evolve(recipe, guidelines=recipe.guidelines or first.guidelines)


def without_idle_parser(
    recipe: Recipe, documents: Sequence[Document], registry: Registry
) -> Recipe:
    """The recipe without its parser, if no stage needs trees and its own corpus has none."""
    own = (d for d in documents if d.guidelines in (None, recipe.guidelines))
    idle = recipe.parser and not any(document.syntax for document in own)
    return evolve(recipe, parser=None) if idle and not recipe.needs("trees", registry) else recipe


def annotate(
    documents: Sequence[Document],
    recipe: Recipe,
    registry: Registry,
    jobs: int = 1,
    folder: Path | None = None,
) -> Words:
    """The words of the training documents, with vectors that are kept in `folder`."""
    encoder = encoder_of(recipe, registry)
    identity_of(encoder)  # so that an encoder which cannot be had is named before the work
    annotator = build(registry, "annotator", recipe.annotator)
    # Judged pairs hold under any guidelines, so they teach the ones that the model is to follow.
    seen = [
        strip_gold(d, recipe, recipe.guidelines if is_partial(d, recipe) else d.guidelines)
        for d in documents
    ]
    annotated: list[Document] = []
    batches = (seen[batch] for batch in batch_slices(seen))
    work = partial(stages.annotate, annotator, training=True)
    with progress.step("Annotating", len(seen)) as advance:
        for batch in map_tasks(work, batches, jobs=jobs, registry=registry):
            annotated += batch
            advance(len(batch))
    if encoder:
        assert folder is not None
        annotated = with_vectors(annotated, encoder, folder, registry, jobs)
    return Words(annotated)


def encoder_of(recipe: Recipe, registry: Registry) -> Encoder | None:
    """The recipe's encoder, if it has one."""
    return build(registry, "encoder", recipe.encoder) if recipe.encoder else None


def only_teaches_parser(document: Document, recipe: Recipe) -> bool:
    """Whether this is from a treebank, in which nobody looked for chains."""
    judged = document.chains or document.judgements or document.guidelines
    return bool(recipe.parser and document.syntax and not judged)


def fit_parser(
    documents: Sequence[Document],
    words: Words,
    recipe: Recipe,
    registry: Registry,
    jobs: int = 1,
    state: State | None = None,
) -> tuple[State, list[Document]]:
    """The recipe's parser, and the documents with the syntax that later stages learn from."""
    assert recipe.parser is not None
    parser = build(registry, "parser", recipe.parser)
    if state is not None and not any(document.syntax for document in documents):
        with progress.step("Parsing"):
            return state, stages.parse(parser.load(state), words.documents)
    folds = Folds.of(words, np.arange(len(documents)), recipe, registry, jobs)
    state, parsed = parse_out_of_fold(parser, words, documents, folds)
    return state, list(words.documents) if recipe.syntax == "given" else parsed


def fit_mentions(
    documents: Sequence[Document],
    words: Words,
    recipe: Recipe,
    registry: Registry,
    jobs: int = 1,
    parser: State | None = None,
) -> Prepared:
    """Fit the parser and the detector, and describe the mentions that later stages learn from."""
    states = {}
    if recipe.parser:
        states["parser"], parsed = fit_parser(documents, words, recipe, registry, jobs, parser)
        kept = [n for n, one in enumerate(documents) if not only_teaches_parser(one, recipe)]
        documents, words = [documents[n] for n in kept], Words([parsed[n] for n in kept])
    texts = Texts.of(documents, words, recipe.excerpts)
    key = Key.of(texts.words, texts.answers)
    complete = np.array([not is_partial(document, recipe) for document in documents])
    key = evolve(key, complete=complete[texts.source])
    detector = build(registry, "detector", recipe.detector)
    if recipe.mentions == "given":
        found = key.mentions
    elif isinstance(detector, LearningDetector):
        folds = Folds.of(texts.words, texts.source, recipe, registry, jobs)
        states["detector"], found = detect_out_of_fold(detector, texts, key.complete, folds)
    else:
        found = stages.detect(detector, texts.words)
    mentions = stages.describe(build(registry, "describer", recipe.describer), found)
    return Prepared(texts, mentions, key.judge(mentions), states)


def fit_selector(prepared: Prepared, recipe: Recipe, registry: Registry, jobs: int = 1) -> Prepared:
    """Fit the selector, and select the judged pairs."""
    mentions, gold, states = prepared.mentions, prepared.gold, dict(prepared.states)
    selector = build(registry, "selector", recipe.selector)
    if isinstance(selector, Learning):
        folds = Folds.of(mentions.words, prepared.texts.source, recipe, registry, jobs)
        states["selector"], found = select_out_of_fold(selector, mentions, gold, folds)
    else:
        found = stages.select(selector, mentions, np.flatnonzero(gold.as_anaphor), gold)
    return evolve(prepared, states=states, candidates=gold.judged(found))


def fit_strategy(
    prepared: Prepared, recipe: Recipe, registry: Registry, on: Prepared | None = None
) -> tuple[dict[str, State], Examples, Schema, Table]:
    """Fit the strategy, `on` other data if that is given, and make the table of its instances."""
    candidates, gold, states = prepared.candidates, prepared.gold, dict(prepared.states)
    assert candidates is not None
    strategy = build(registry, "strategy", recipe.strategy)
    if isinstance(strategy, Learning):
        data = (on or prepared).mentions, (on or prepared).gold, recipe.seed
        states["strategy"] = learned("strategy", strategy, strategy.fit, *data)
        with running("strategy", strategy):
            strategy = strategy.load(states["strategy"])
    with progress.step("Featurizing"):
        examples = stages.examples(strategy, candidates, gold, np.random.default_rng(recipe.seed))
        featurizers = [build(registry, "featurizer", spec) for spec in recipe.features]
        return states, examples, *tabulate(featurizers, candidates, examples.instances)


def fit_learner(
    prepared: Prepared,
    recipe: Recipe,
    registry: Registry,
    credits: Sequence[Mapping[str, Any]] = (),
    instances: BinaryIO | None = None,
) -> Model:
    """Fit the strategy and the learner on data that `fit_selector` has been through."""
    assert prepared.candidates is not None
    states, examples, schema, table = fit_strategy(prepared, recipe, registry)
    if instances:
        with progress.step("Writing instances"):
            ids = [text.id for text in prepared.texts.answers]
            write_instances(instances, ids, prepared.candidates, examples, table)
    with progress.step("Fitting the learner"):
        learner = build(registry, "learner", recipe.learner)
        states["learner"] = fit_table(learner, schema, table, examples, recipe.seed)
    counts = np.bincount(examples.labels, minlength=len(examples.classes)).tolist()
    manifest = {
        **provenance(recipe, registry),
        "corpora": list(credits),
        "documents": len(np.unique(prepared.texts.source)),
        "instances": dict(zip(examples.classes, counts, strict=True)),
        "reduction": states["learner"]["kind"] == "reduced",
        "features": schema.names,
    }
    return Model(manifest, as_stored(states))


def provenance(recipe: Recipe, registry: Registry) -> dict[str, Any]:
    """The part of a new model's manifest that does not depend on its data."""
    used = recipe.components(registry)
    packages = [*_LIBRARIES, *(entry.distribution for entry in used if entry.distribution)]
    return {
        "recipe": recipe.asdict(),
        "seed": recipe.seed,
        "annotator": identity_of(build(registry, "annotator", recipe.annotator)),
        "encoder": identity_of(encoder_of(recipe, registry)),
        "components": [
            {"kind": e.kind, "name": e.name, "plugin": e.plugin, "distribution": e.distribution}
            for e in used
        ],
        "versions": {package: version(package) for package in packages},
        "dev": None,
    }


def with_dev(model: Model, dev: Sequence[Document], registry: Registry) -> Model:
    """The model with its confidence calibrated on these documents, and its scores on them."""
    pipeline = Pipeline.load(model, registry)
    with progress.step("Calibrating"), pipeline.blaming():
        # With its excerpts, so that confidence holds for short texts too.
        texts = Texts.of(dev, pipeline.finder.words(dev), pipeline.recipe.excerpts)
        mentions = pipeline.finder.mentions(texts.words, texts.answers)
        analysis = pipeline.link(texts.answers, mentions)
        gold = Key.of(texts.words, texts.answers).judge(mentions)
        calibration = calibrate(mentions, analysis.links, gold)
        results, wholes = analysis.results(), np.unique(texts.source, return_index=True)[1]
        scores = score([texts.answers[n] for n in wholes], [results[n] for n in wholes])
    states = {**model.states, **({"calibration": calibration} if calibration else {})}
    return Model({**model.manifest, "dev": scores.asdict()}, as_stored(states))


def is_partial(document: Document, recipe: Recipe) -> bool:
    """Whether its annotation judges only some of the mentions that the model is to find."""
    return bool(document.judgements) or document.guidelines in recipe.links_only


def _fingerprint(documents: Sequence[Document]) -> str:
    """A hash of the training data, and of the release that learns from it."""
    digest = hashlib.sha256(version("corefkit").encode())
    for d in documents:
        layers = (d.text, d.tokens, d.syntax, d.turns, d.chains, d.judgements, d.guidelines)
        digest.update(ascii(layers).encode())
    return digest.hexdigest()
