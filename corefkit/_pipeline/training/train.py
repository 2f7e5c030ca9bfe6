"""Training from Python: corpora and a recipe in, a resolver out."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve

from corefkit import progress
from corefkit._io.corpora import NameOrPath, credit, read_corpus
from corefkit._io.inputs import Protected
from corefkit._pipeline.language import own_language_first
from corefkit._pipeline.resolver import Resolver, ResolverOrModel
from corefkit._pipeline.training.adapting import Start, stages_that_go_on
from corefkit._pipeline.training.fitting import encoder_of, fit, only_teaches_parser
from corefkit._runtime.models.archive import LIMIT_SETTING
from corefkit._runtime.models.lookup import find_model, member_of
from corefkit._runtime.models.model_file import Model
from corefkit._runtime.models.needs import identity_of, recipe_of
from corefkit._runtime.models.recipe import (
    DEFAULT_RECIPE,
    Recipe,
    read_recipe,
    shipped_recipe,
    shipped_recipes,
)
from corefkit._runtime.plugins.registry import Registry, load_registry
from corefkit._runtime.workers import worker_count
from corefkit.contracts import State
from corefkit.document import Document
from corefkit.errors import InputError, UsageError, warn

Corpora = NameOrPath | Document | Iterable[NameOrPath | Document]

_FEW_WORDS = 50_000


def train(
    corpora: Corpora,
    recipe: ResolverOrModel | None = None,
    *,
    init: ResolverOrModel | None = None,
    settings: Mapping[str, Any] | None = None,
    dev: Corpora | None = None,
    instances: str | os.PathLike[str] | None = None,
    checkpoints: str | os.PathLike[str] | None = None,
    jobs: int = 1,
    registry: Registry | None = None,
    **read_options: Any,
) -> Resolver:
    """Train a model on named corpora, files, folders or documents.

    `recipe` is a TOML file, `"features"` (the default), `"multilingual"`, or a model or resolver
    whose recipe to follow. `init`, in its place, is a trained model or a resolver to go on from.
    `settings` maps dotted paths to values, as `--set` does: `{"language": "nl", "seed": 1}`. `dev`
    calibrates the confidence and is scored. `instances` names a CSV file for the instances.
    `checkpoints` names a folder in which a recipe with an encoder keeps its vectors and its
    finished passes, so that the same call goes on after an interruption.
    `read_options` go to `read`.
    """
    given = recipe if init is None else init
    registry = registry or (given._registry if isinstance(given, Resolver) else load_registry())
    settings = dict(settings or {})
    limit = settings.pop(LIMIT_SETTING, None)
    start = followed_model = None
    if init is None:
        plan, followed_model = _recipe(recipe, settings.get("strategy"), registry, limit)
        own_selector = plan.selector["name"]
        if recipe is None and settings.get("selector", own_selector) != own_selector:
            plan = _untuned(plan, registry)
        plan = plan.changed(settings, registry)
    elif recipe is not None:
        raise UsageError("--init goes on by the model's own recipe, so it takes no --recipe")
    elif instances is not None:
        raise UsageError("--init keeps the model's learner, so there are no --instances to write")
    else:
        start = _start(init, settings, registry, limit)
        plan = start.recipe
    jobs, folder = worker_count(jobs), None if checkpoints is None else Path(checkpoints)
    documents, credits = _gathered(corpora, plan, registry, read_options)
    documents = own_language_first(documents, plan, registry)
    held_out = [] if dev is None else _gathered(dev, plan, registry, read_options)[0]
    trained = {document.text for document in documents}
    if seen := sum(document.text in trained for document in held_out):
        warn(f"{seen} of the dev documents are trained on, so dev's scores and confidence flatter")
    if start is not None:
        return Resolver(start.adapted(documents, held_out, credits, jobs, folder), registry)
    if recipe is None and plan.language == "en":
        _suggest_init(documents, "ranking")
    elif followed_model and stages_that_go_on(
        followed_model, recipe_of(followed_model, registry), registry
    ):
        _suggest_init(documents, "MODEL" if isinstance(recipe, Resolver) else str(recipe))
    if instances is not None:
        sources = [d.origin.name for d in (*documents, *held_out) if d.origin is not None]
        named = [recipe] if isinstance(recipe, str | os.PathLike) else []
        Protected([*sources, *named], None, registry).check(Path(instances))
    followed = {document.guidelines for document in documents}
    if followed_model and "guidelines" not in settings and plan.guidelines not in followed:
        plan = evolve(plan, guidelines=None)  # they were those of the other model's data
    model = fit(
        documents,
        plan,
        registry,
        dev=held_out,
        credits=credits,
        instances=None if instances is None else Path(instances),
        jobs=jobs,
        folder=folder,
        parser=_parser_of(followed_model, plan, registry) if followed_model else None,
    )
    return Resolver(model, registry)


def _start(
    init: ResolverOrModel, settings: Mapping[str, Any], registry: Registry, max_unpacked: Any
) -> Start:
    """The model to go on from. A strategy only picks among ready models, as in resolving."""
    rest = dict(settings)
    strategy = rest.pop("strategy") if isinstance(rest.get("strategy"), str) else None
    if isinstance(init, Resolver):
        return Start.of(find_model(init._model, strategy, registry), "the model", rest, registry)
    model = find_model(init, strategy, registry, max_unpacked)
    return Start.of(model, Path(member_of(init, strategy, registry)).name, rest, registry)


def _suggest_init(documents: Sequence[Document], model: str) -> None:
    words = sum(len(document.tokens or document.text.split()) for document in documents)
    if words < _FEW_WORDS and _is_annotated(documents):
        warn(
            f"{words:,} words are very little to train on from nothing; going on from a trained "
            f"model, with --init {model}, would serve better"
        )


def _recipe(
    given: ResolverOrModel | None, strategy: Any, registry: Registry, max_unpacked: Any
) -> tuple[Recipe, Model | None]:
    """The recipe to start from, and the model whose recipe it is."""
    if isinstance(given, Resolver):
        return recipe_of(given._model, registry), given._model
    if not isinstance(given, str | os.PathLike | None):
        raise UsageError(
            f"a recipe is a path, a model's name or a Resolver, not {type(given).__name__}; "
            "give changes to a recipe as settings={...}"
        )
    name = strategy.get("name") if isinstance(strategy, Mapping) else strategy
    if given is None and name in registry.names("model") and not _is_built_in(name, registry):
        given = name  # a plugin's strategy, which only its own model has options for
    elif given is None or (given in shipped_recipes() and not Path(given).is_file()):
        return shipped_recipe(str(given or DEFAULT_RECIPE), str(name), registry), None
    elif _is_toml(Path(given)):
        return read_recipe(Path(given), registry), None
    model = find_model(member_of(given, name, registry), None, registry, max_unpacked)
    return recipe_of(model, registry), model


def _is_built_in(strategy: str, registry: Registry) -> bool:
    return registry.find("strategy", strategy).distribution == "corefkit"


def _parser_of(model: Model, recipe: Recipe, registry: Registry) -> State | None:
    """What the model's parser learned, if this recipe's parser reads the same vectors."""
    same = identity_of(encoder_of(recipe, registry)) == model.manifest.get("encoder")
    same &= recipe.parser == recipe_of(model, registry).parser
    return model.states.get("parser") if same else None


def _untuned(recipe: Recipe, registry: Registry) -> Recipe:
    """The recipe without the options that were tuned to its own selector's candidates."""
    bare = {stage: {"name": getattr(recipe, stage)["name"]} for stage in ("strategy", "learner")}
    return recipe.changed({**bare, "consistent": False}, registry)


def _is_toml(path: Path) -> bool:
    if path.suffix in (".toml", ".corefkit") or not os.path.isfile(path):  # noqa: PTH113
        return path.suffix == ".toml"
    with path.open("rb") as stream:
        return stream.read(4) != b"PK\x03\x04"  # how a zip, and so a model, begins


def _gathered(
    corpora: Corpora, recipe: Recipe, registry: Registry, read_options: Mapping[str, Any]
) -> tuple[list[Document], list[dict[str, str]]]:
    """The documents of the corpora, and the credit for each corpus."""
    documents, credits, bare = [], [], []
    single = isinstance(corpora, str | os.PathLike | Document)
    with progress.step("Reading") as advance:
        for corpus in [corpora] if single else corpora:  # type: ignore[union-attr]
            if isinstance(corpus, Document):
                documents.append(corpus)
            elif isinstance(corpus, str | os.PathLike):
                credits.append(credit(corpus, registry))
                before = len(documents)
                for document in read_corpus(corpus, registry=registry, **read_options):
                    documents.append(document)
                    advance(1)
                own = [d for d in documents[before:] if not only_teaches_parser(d, recipe)]
                bare += [corpus] if own and not _is_annotated(own) else []
            else:
                raise UsageError(f"a corpus is a name, a path or a Document, not {corpus!r:.60}")
    for document in documents:
        if document.error:
            raise InputError(document.error)
    for corpus in bare if _is_annotated(documents) else ():
        warn("has no chains, so it counts as text in which nothing corefers", corpus)
    return documents, credits


def _is_annotated(documents: Sequence[Document]) -> bool:
    return any(document.chains or document.judgements for document in documents)
