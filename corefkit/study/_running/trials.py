"""The unit of work and of caching: one recipe, fitted on some documents and tried on others."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from attrs import asdict, evolve, field, frozen

from corefkit._pipeline.training import fitting
from corefkit._runtime.fingerprints import code_of, digest, named_by, strings_in, version_of
from corefkit._runtime.models.needs import identity_of
from corefkit._runtime.models.recipe import STAGES, Recipe
from corefkit._runtime.plugins.components import build, named_in, options_of
from corefkit._runtime.plugins.registry import Registry
from corefkit.study._planning.corpora import Ids, Split, folds_of, without
from corefkit.study._planning.file import Size
from corefkit.study._planning.plan import Plan, Run

_LAYOUT = 3
"""The version of what the cache's entries hold."""
_NUMERICAL = ("numpy", "scipy", "scikit-learn", "lightgbm", "liblinear-official", "spacy")
_WITH_AN_ENCODER = ("onnxruntime", "tokenizers", "torch")


@frozen(eq=False)
class Trial:
    """What to fit, and what to score."""

    recipe: Recipe
    hidden: tuple[str, ...]
    pool: Ids
    """What the parser and the detector learn from. Its mentions are found out of fold."""
    train: Ids
    strategy_train: Ids
    """The documents from which a strategy learns whatever it learns of its own."""
    test: Ids
    validating: bool = False
    """Whether `test` is a fold of `pool`, and so has its mentions already."""
    reported: bool = True
    """Whether its predictions and mistakes are kept, as well as its scores."""


@frozen
class Keys:
    """The keys of a trial's steps. Trials with an equal key share that step."""

    annotator: str
    encoder: str | None
    pool: str
    """The parser and the detector, and the mentions of the training documents."""
    found: str
    """The mentions of the test documents."""
    candidates: str
    table: str
    model: str
    outcome: str

    def annotation(self, name: str, for_training: bool) -> str:
        """The key of one annotated document. A parser treats training documents differently."""
        return digest(self.annotator, name, for_training)


@frozen(eq=False)
class KeyedTrial(Trial):
    """A trial that is ready to be carried out."""

    keys: Keys = field(kw_only=True)

    def annotations(self) -> dict[str, tuple[str, bool]]:
        """By their keys, the documents that it needs, and whether each is for training."""
        needs = [(name, True) for name in self.pool]
        needs += [] if self.validating else [(name, False) for name in self.test]
        return {self.keys.annotation(*need): need for need in needs}


def final_trial(plan: Plan, run: Run, split: Split, choice: Mapping[str, Any]) -> Trial:
    """A run's trial on the test documents, with these values for its tuned options."""
    recipe = run.system.varied({**choice, **run.setting, "seed": run.seed}, plan.registry)
    documents = [plan.documents[name] for name in split.train]
    recipe = fitting.with_guidelines(recipe, documents)
    recipe = fitting.without_idle_parser(recipe, documents, plan.registry)
    train = split.sample(run.size, run.seed)
    own = {stage: split.sample(size, run.seed) for stage, size in run.system.stage_sizes.items()}
    used = {*train, *own.get("detector", ()), *own.get("strategy", ())}
    pool = tuple(name for name in split.train if name in used)
    treebank = [name for name in pool if fitting.only_teaches_parser(plan.documents[name], recipe)]
    train, strategy_train = without(train, treebank), without(own.get("strategy", train), treebank)
    return Trial(recipe, run.system.hidden, pool, train, strategy_train, split.test)


def tuning_trials(plan: Plan, run: Run, split: Split, choice: Mapping[str, Any]) -> list[Trial]:
    """The trials that judge a choice. None of them sees a test document."""
    if plan.file.tune_size is not None:
        run = evolve(run, size=Size.of(plan.file.tune_size))
    trial = evolve(final_trial(plan, run, split, choice), test=split.dev, reported=False)
    if isinstance(plan.file.tune_on, str):
        return [trial]
    trial, strategy_train = evolve(trial, validating=True), trial.strategy_train
    return [
        evolve(trial, train=rest, strategy_train=without(strategy_train, held), test=held)
        for rest, held in folds_of(trial.train, plan.file.tune_on)
    ]


class KeyMaker:
    """It looks at each plugin, each library and each named file once."""

    def __init__(self, registry: Registry, scoring: Any, folder: Path) -> None:
        """`scoring` is plain data: whatever else decides an outcome. `folder` is the cache's."""
        self._registry, self._scoring = registry, scoring
        self._named = cache(partial(named_by, results=folder.resolve()))
        self._code, self._version = cache(code_of), cache(version_of)

    def keyed(self, trial: Trial) -> KeyedTrial:
        """Each key is a hash of all that a step depends on, the earlier steps included."""
        recipe, stage = trial.recipe, partial(self._stage, trial.recipe)
        general = (_LAYOUT, self._versions(), recipe.syntax, recipe.guidelines, recipe.links_only)
        annotator, encoder = digest(general, stage("annotator")), self._encoder(recipe)
        folds = (recipe.seed, recipe.folds, recipe.held_out)
        vectors = encoder and (encoder, self._versions(*_WITH_AN_ENCODER))
        parser = recipe.parser and (stage("parser"), folds)
        detector = (stage("detector"), folds) if recipe.mentions == "predicted" else None
        finding = (annotator, vectors, parser, detector, stage("describer"))
        pool = digest(finding, trial.pool, recipe.excerpts)
        found = digest(pool, trial.test, trial.validating)
        candidates = digest(pool, trial.train, stage("selector"), folds)
        strategy = stage("strategy", in_training=True)
        table = digest(candidates, stage("features"), strategy, trial.strategy_train)
        model = digest(table, stage("learner"), trial.hidden)
        rest = {key: value for key, value in recipe.asdict().items() if key not in STAGES}
        outcome = digest(model, found, stage("strategy"), rest, self._scoring, trial.reported)
        keys = Keys(annotator, encoder, pool, found, candidates, table, model, outcome)
        return KeyedTrial(**asdict(trial, recurse=False), keys=keys)

    def versions_for(self, recipe: Recipe) -> dict[str, str]:
        """The versions of the libraries, and of the packages whose components a recipe uses."""
        packages = sorted(filter(None, {e.distribution for e in recipe.components(self._registry)}))
        return self._versions(*(_WITH_AN_ENCODER if recipe.encoder else ()), *packages)

    def _versions(self, *more: str) -> dict[str, str]:
        names = ("corefkit", *_NUMERICAL, *more)
        return {name: found for name in names if (found := self._version(name))}

    def _encoder(self, recipe: Recipe) -> str | None:
        """Encoding takes hours, so this leaves out the libraries and the folder of the weights."""
        if recipe.encoder is None:
            return None
        identity = identity_of(build(self._registry, "encoder", recipe.encoder))
        return digest(identity, self._stage(recipe, "encoder", in_training=identity is not None))

    def _stage(self, recipe: Recipe, key: str, in_training: bool = False) -> Any:
        """A spec, with the code of its components and whatever its options name.

        `in_training` leaves out the options that need no retraining.
        """
        registry, kind, spec = self._registry, STAGES[key], getattr(recipe, key)
        if in_training:
            options = options_of(registry.find(kind, spec["name"]).component)
            later = [name for name, one in options.items() if not one.metadata.get("retrain", True)]
            spec = spec | dict.fromkeys(later)
        code = [self._code(registry.find(*named)) for named in named_in(registry, kind, spec)]
        return spec, code, [self._named(text) for text in strings_in(spec)]
