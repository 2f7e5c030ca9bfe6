"""Carrying out trials: each step once, only if the cache lacks it, and stored when it ends."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, cast

from attrs import astuple, frozen

from corefkit import progress
from corefkit._io.atomic import make_folder, replacing
from corefkit._pipeline.batches import batch_slices
from corefkit._pipeline.training.vector_store import with_vectors
from corefkit._runtime.models.archive import read_archive, write_archive
from corefkit._runtime.models.recipe import Recipe
from corefkit._runtime.plugins.blame import blaming
from corefkit._runtime.plugins.components import build
from corefkit._runtime.workers import map_tasks
from corefkit.contracts import Learning, State
from corefkit.document import Document
from corefkit.errors import ModelError, warn
from corefkit.scoring._comparison import Rules
from corefkit.study._planning.plan import Plan
from corefkit.study._running.data import StudyData, annotate, load_document
from corefkit.study._running.outcomes import Failure, Outcome, Scorer, attempt, attempt_all
from corefkit.study._running.trials import KeyedTrial, KeyMaker, Trial
from corefkit.study._running.worker import Job, Worker

_T = TypeVar("_T")
_Trials = Sequence[KeyedTrial]
_Step = Callable[[KeyedTrial], State]


class Runner:
    """Only this process touches the cache."""

    def __init__(self, plan: Plan, cache: Path, jobs: int, scheduler: str | None) -> None:
        file = plan.file
        rules = Rules(file.singletons, file.match, file.task)
        self.scorer = Scorer(rules, file.predictions, plan.registry)
        self.key_maker = KeyMaker(plan.registry, (rules, file.predictions), cache)
        self._cache, self._jobs, self._scheduler = _Cache(cache), jobs, scheduler
        self._data = StudyData(plan.registry, plan.documents)
        self._outcomes: dict[str, Outcome] = {}
        self._failures: dict[str, Failure] = {}
        """By the key of the step that failed."""

    def outcomes(self, trials: Sequence[Trial], purpose: str) -> dict[Trial, Outcome | Failure]:
        """The outcome of each trial."""
        keyed = {trial: self.key_maker.keyed(trial) for trial in trials}
        waiting = []
        for key, trial in _one_each("outcome", keyed.values()).items():
            if state := self._cache.get("outcomes", key):
                self._outcomes[key] = Outcome.load(state)
            else:
                waiting.append(trial)
        shared = (self._annotate, self._encode, self._fit_pools, self._find, self._fit_selectors)
        for step in (*shared, partial(self._try, purpose)):
            step([trial for trial in waiting if not self._fate(trial)])
        return {trial: cast(Outcome | Failure, self._fate(own)) for trial, own in keyed.items()}

    def _fate(self, trial: KeyedTrial) -> Outcome | Failure | None:
        failures = filter(None, map(self._failures.get, astuple(trial.keys)))
        return self._outcomes.get(trial.keys.outcome) or next(failures, None)

    def _annotate(self, trials: _Trials) -> None:
        annotated, registry = self._data.annotated, self._data.registry
        distinct = _one_each("found", trials)
        lacking = defaultdict[tuple[str, bool], dict[str, Document]](dict)
        for trial in distinct.values():
            for key, (name, for_training) in trial.annotations().items():
                if key not in annotated and (state := self._cache.get("annotations", key)):
                    annotated[key] = load_document(state)
                elif key not in annotated:
                    lacking[trial.keys.annotator, for_training][key] = self._data.documents[name]
        keys, batches, by_annotator = list[str](), [], _one_each("annotator", trials)
        for (annotator, for_training), own in lacking.items():
            documents, recipe = list(own.values()), by_annotator[annotator].recipe
            keys += own
            batches += [(documents[part], recipe, for_training) for part in batch_slices(documents)]

        def work(batch: tuple[list[Document], Recipe, bool]) -> Sequence[State | Failure]:
            return attempt_all(lambda some: annotate(some, *batch[1:], registry), batch[0])

        done = chain.from_iterable(self._map("Annotating", work, batches, len(batches)))
        for key, state in self._stored("annotations", keys, done):
            annotated[key] = load_document(state)
        for found, trial in distinct.items():
            for key in trial.annotations():
                if key in self._failures:
                    self._failures.setdefault(found, self._failures[key])

    def _encode(self, trials: _Trials) -> None:
        data = self._data

        def encode(trial: KeyedTrial, name: str) -> None:
            if lacking := [key for key in trial.annotations() if (name, key) not in data.vectors]:
                encoder = build(data.registry, "encoder", trial.recipe.encoder or {})
                documents = [data.annotated[key] for key in lacking]
                folder = self._cache.folder / "vectors" / name
                with blaming(data.registry, trial.recipe.asdict()):
                    encoded = with_vectors(documents, encoder, folder, data.registry, self._jobs)
                for key, document in zip(lacking, encoded, strict=True):
                    data.vectors[name, key] = document.vectors

        for found, trial in _one_each("found", trials).items():
            if trial.keys.encoder and (failure := attempt(encode, trial, trial.keys.encoder)):
                self._failures[found] = failure

    def _fit_pools(self, trials: _Trials) -> None:
        self._keep("pool", "Learning to find mentions", self._data.fit_pool, trials)

    def _find(self, trials: _Trials) -> None:
        tested = [trial for trial in trials if not trial.validating]
        self._keep("found", "Finding mentions", self._data.find, tested)

    def _keep(self, kind: str, purpose: str, make: _Step, trials: _Trials) -> None:
        """Have a table of mentions at hand for each trial's key of this kind."""
        kept, lacking = self._data.mentions, {}
        for key, trial in _one_each(kind, trials).items():
            if state := kept.get(key) or self._cache.get(kind, key):
                kept[key] = state
            else:
                lacking[key] = trial
        kept.update(self._made(kind, purpose, make, lacking))

    def _fit_selectors(self, trials: _Trials) -> None:
        """A selector that learns nothing is quick, and its pairs may be too many to store."""
        has, find = self._cache.has, partial(self._data.registry.find, "selector")
        lacking = {
            trial.keys.candidates: trial
            for trial in trials
            if issubclass(find(trial.recipe.selector["name"]).component, Learning)
            if not has("models", trial.keys.model) and not has("candidates", trial.keys.candidates)
        }
        for _ in self._made("candidates", "Fitting selectors", self._data.select, lacking):
            pass  # each is read again by the job that needs it

    def _try(self, purpose: str, trials: _Trials) -> None:
        tables = defaultdict[str, dict[tuple[str, str], list[KeyedTrial]]](dict)
        for trial in trials:
            keys = trial.keys
            tables[keys.table].setdefault((keys.model, keys.found), []).append(trial)
        groups = [group for own in tables.values() for group in own.values()]

        def job(group: _Trials) -> Job:
            keys = group[0].keys
            model = self._cache.get("models", keys.model)
            return group, model, None if model else self._cache.get("candidates", keys.candidates)

        done = self._map(purpose, Worker(self._data, self.scorer), map(job, groups), len(groups))
        for (model, outcomes), group in zip(done, groups, strict=True):
            if model is not None:
                self._cache.put("models", group[0].keys.model, model)
            for trial, outcome in zip(group, outcomes, strict=True):
                if isinstance(outcome, Failure):
                    self._failures[trial.keys.outcome] = outcome
                else:
                    self._outcomes[trial.keys.outcome] = outcome
                    self._cache.put("outcomes", trial.keys.outcome, outcome.state())

    def _made(
        self, kind: str, purpose: str, make: _Step, trials: dict[str, KeyedTrial]
    ) -> Iterator[tuple[str, State]]:
        done = self._map(purpose, lambda trial: attempt(make, trial), trials.values(), len(trials))
        return self._stored(kind, trials, done)

    def _stored(
        self, kind: str, keys: Iterable[str], results: Iterable[State | Failure]
    ) -> Iterator[tuple[str, State]]:
        """Those that did not fail, each stored as soon as it arrives."""
        for result, key in zip(results, keys, strict=True):
            if isinstance(result, Failure):
                self._failures[key] = result
            else:
                self._cache.put(kind, key, result)
                yield key, result

    def _map(
        self, purpose: str, function: Callable[[Any], _T], tasks: Iterable[Any], count: int
    ) -> Iterator[_T]:
        if not count:
            return  # and start no workers
        registry = self._data.registry
        results = map_tasks(
            function, tasks, jobs=self._jobs, scheduler=self._scheduler, registry=registry
        )
        with closing(results), progress.step(purpose, count) as advance:
            for result in results:
                yield result
                advance(1)


def _one_each(step: str, trials: Iterable[KeyedTrial]) -> dict[str, KeyedTrial]:
    """One trial for each key of a step."""
    return {getattr(trial.keys, step): trial for trial in trials}


@frozen
class _Cache:
    """Finished work. An entry has the form of a model file: checksummed, and free of pickle."""

    folder: Path

    def has(self, kind: str, key: str) -> bool:
        """Whether there is such an entry, which may yet prove to be damaged."""
        return self._path(kind, key).is_file()

    def get(self, kind: str, key: str) -> State | None:
        """The entry, unless it is missing or damaged."""
        path = self._path(kind, key)
        if not path.is_file():
            return None
        try:
            manifest, states = read_archive(path)
        except ModelError:
            manifest, states = {}, {}
        if manifest.get("key") != key or kind not in states:
            warn("this entry of the cache is damaged, and its work is done again", path)
            return None
        return states[kind]

    def put(self, kind: str, key: str, state: State) -> None:
        """Store an entry, whole or not at all."""
        path = self._path(kind, key)
        make_folder(path.parent)
        with replacing(path) as stream:
            write_archive(stream, {"key": key}, {kind: state})

    def _path(self, kind: str, key: str) -> Path:
        return self.folder / kind / f"{key}.zip"
