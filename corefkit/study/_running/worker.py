"""What a worker does in one go: it fits a model, and tries it under every setting that is asked."""

import io
from collections.abc import Sequence
from functools import partial

import numpy as np
from attrs import define, evolve, field, frozen

from corefkit import progress
from corefkit._pipeline.analysis import Analysis
from corefkit._pipeline.batches import batch_slices
from corefkit._pipeline.evaluation import searches_of
from corefkit._pipeline.features.schema import Schema
from corefkit._pipeline.features.tabulating import fit_table
from corefkit._pipeline.pipeline import Linker
from corefkit._pipeline.training.fitting import fit_strategy
from corefkit._runtime.models.archive import as_stored
from corefkit._runtime.models.model_file import Model
from corefkit._runtime.plugins.blame import blaming
from corefkit._runtime.plugins.components import build
from corefkit.arrays import Ints
from corefkit.candidates import Candidates, Examples
from corefkit.contracts import State
from corefkit.document import Document
from corefkit.gold import Gold
from corefkit.scoring._mistakes import Search
from corefkit.study._planning.ablation import without_columns
from corefkit.study._running.data import StudyData
from corefkit.study._running.outcomes import (
    Failure,
    Outcome,
    Scorer,
    Stopwatch,
    attempt,
    attempt_all,
    noted,
)
from corefkit.study._running.predictions import shared_decisions
from corefkit.study._running.trials import KeyedTrial
from corefkit.table import Table

Job = tuple[Sequence[KeyedTrial], State | None, State | None]
"""Trials that share a model and a test, and what the cache has: that model, or its selection."""


@frozen(eq=False)
class _Instances:
    """A training table, with what was learned and spent on the way to it."""

    key: str
    states: dict[str, State]
    examples: Examples
    schema: Schema
    table: Table
    seconds: float
    warnings: list[str]


@define(eq=False)
class _Response:
    """What one trial has made of its test documents so far."""

    linker: Linker
    documents: list[Document] = field(factory=list)
    anaphors: Ints = field(factory=lambda: np.zeros(3, dtype=np.int64))
    """Among the mentions that it had: the anaphors that it linked, the anaphors, and its links."""
    tokens: int = 0
    watch: Stopwatch = field(factory=Stopwatch)
    """The time that it would have taken alone."""

    def add(self, analysis: Analysis, gold: Gold) -> None:
        with self.watch:
            self.documents += analysis.results()
        linked = (analysis.links.antecedent >= 0) & gold.as_anaphor
        anaphoric = (gold.closest >= 0) & gold.as_anaphor
        self.anaphors += np.array([linked & anaphoric, anaphoric, linked]).sum(axis=1)
        self.tokens += len(analysis.words)


class Worker:
    """It keeps its latest training table, so jobs that share one should come in a row."""

    def __init__(self, data: StudyData, scorer: Scorer) -> None:
        self._data, self._scorer = data, scorer
        self._latest: _Instances | None = None

    def __call__(self, job: Job) -> tuple[State | None, Sequence[Outcome | Failure]]:
        """The model if it is new, and the outcome of each trial."""
        trials, stored, selection = job
        model = stored or attempt(self._fit, trials[0], selection)
        if isinstance(model, Failure):
            return None, [model] * len(trials)
        return None if stored else model, attempt_all(partial(self._outcomes, model), trials)

    def _fit(self, trial: KeyedTrial, selection: State | None) -> State:
        """What the model learned, and what that took. A shared step counts in full."""
        registry, recipe, watch = self._data.registry, trial.recipe, Stopwatch()
        with noted() as warnings, blaming(registry, recipe.asdict()):
            if self._latest is None or self._latest.key != trial.keys.table:
                self._latest = None  # before the next one needs the memory
                self._latest = self._tabulate(trial, selection or self._data.select(trial))
            shared, examples = self._latest, self._latest.examples
            learner = build(registry, "learner", recipe.learner)
            table = without_columns(shared.table, trial.hidden)
            with watch:
                learned = fit_table(learner, shared.schema, table, examples, recipe.seed)
        states = as_stored({**shared.states, "learner": learned})
        Model({"recipe": recipe.asdict()}, states).write(file := io.BytesIO())
        counts = np.bincount(examples.labels, minlength=len(examples.classes)).tolist()
        costs = {
            "training_seconds": shared.seconds + watch.seconds,
            "model_bytes": file.tell(),
            "instances": dict(zip(examples.classes, counts, strict=True)),
            "reduction": learned["kind"] == "reduced",
        }
        return {"states": states, "costs": costs, "warnings": [*shared.warnings, *warnings]}

    def _tabulate(self, trial: KeyedTrial, selection: State) -> _Instances:
        data, watch = self._data, Stopwatch()
        pool, own = data.mentions[trial.keys.pool], data.in_pool(trial, trial.train)
        candidates = Candidates(own.mentions, **selection["pairs"])
        own = evolve(own, states=selection["states"], candidates=candidates)
        is_other = trial.strategy_train != trial.train
        on = data.in_pool(trial, trial.strategy_train) if is_other else None
        with noted() as warnings, watch:
            made = fit_strategy(own, trial.recipe, data.registry, on)
        seconds = pool["seconds"] + selection["seconds"] + watch.seconds
        warnings = [*pool["warnings"], *selection["warnings"], *warnings]
        return _Instances(trial.keys.table, *made, seconds, warnings)

    def _outcomes(self, model: State, trials: Sequence[KeyedTrial]) -> list[Outcome]:
        scorer, trial = self._scorer, trials[0]
        with blaming(self._data.registry, trial.recipe.asdict()):
            responses, searches = self._resolve(trials, Model({}, model["states"]))
        key, outcomes = self._data.of(trial.test), []
        shown = (f"mentions:{trial.recipe.mentions}", f"syntax:{trial.recipe.syntax}")
        for response in responses:
            documents = response.documents
            scored = scorer.scored(key, documents, searches if trial.reported else None, *shown)
            predictions, lost = scorer.written(key, documents) if trial.reported else ("", [])
            outcome = evolve(
                scored,
                **model["costs"],
                warnings=[*model["warnings"], *scored.warnings, *lost],
                predictions=predictions,
                anaphors=response.anaphors.tolist(),
                tokens=response.tokens,
                resolving_seconds=response.watch.seconds,
            )
            outcomes.append(outcome)
        return outcomes

    def _resolve(
        self, trials: Sequence[KeyedTrial], model: Model
    ) -> tuple[list[_Response], list[Search]]:
        """Each trial's response, and for a trial that is reported, what they all considered."""
        data, trial, searches = self._data, trials[0], list[Search]()
        responses = [_Response(Linker.load(model, each.recipe, data.registry)) for each in trials]
        for response in () if trial.validating else responses:
            response.watch.seconds += data.mentions[trial.keys.found]["seconds"]
        singletons = self._scorer.rules.singletons == "keep"
        linkers = [(response.linker, response.watch) for response in responses]
        with progress.step("Resolving", len(trial.test)) as advance:
            for batch in batch_slices(data.of(trial.test)):
                documents = data.of(trial.test[batch])
                mentions, gold = data.in_test(trial, trial.test[batch])
                decisions = shared_decisions(linkers, mentions, trial.hidden)
                for response, own in zip(responses, decisions, strict=True):
                    keep_pairs = trial.reported and response is responses[0]
                    with response.watch:
                        analysis = response.linker.link(documents, mentions, own, keep_pairs)
                    response.add(evolve(analysis, singletons=singletons), gold)
                    searches += searches_of(analysis) if keep_pairs else []
                advance(len(documents))
        return responses, searches
