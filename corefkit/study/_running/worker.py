"""What a worker does in one go: it fits a model, and tries it under every setting that is asked."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from attrs import define, evolve, field, frozen

from corefkit import progress
from corefkit._pipeline import stages
from corefkit._pipeline.analysis import Analysis, Decision
from corefkit._pipeline.batches import batch_slices
from corefkit._pipeline.evaluation import searches_of
from corefkit._pipeline.pipeline import Linker
from corefkit._runtime.models.model_file import Model
from corefkit._runtime.plugins.blame import blaming
from corefkit.arrays import Floats, Ints, blocks
from corefkit.candidates import Candidates, Instances
from corefkit.contracts import State
from corefkit.document import Document
from corefkit.gold import Gold
from corefkit.mentions import Mentions
from corefkit.scoring._mistakes import Search
from corefkit.study._planning.ablation import without_columns
from corefkit.study._running.attempts import Failure, Stopwatch, attempt, attempt_all
from corefkit.study._running.data import StudyData
from corefkit.study._running.fitter import Fitter
from corefkit.study._running.keys import Keys
from corefkit.study._running.outcomes import Outcome
from corefkit.study._running.predictions import MOST_SLOTS, Predictions
from corefkit.study._running.scorer import Scorer
from corefkit.study._running.trials import Trial


@frozen(eq=False)
class Job:
    """Trials with one model and the same test documents."""

    trials: Sequence[Trial]
    keys: Keys
    """Those of any one of them."""
    model: State | None
    """The model, if the cache has it."""
    selection: State | None
    """Or else the fitted selector with its training pairs, if the cache has those."""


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
    """Carries out jobs."""

    def __init__(self, data: StudyData, scorer: Scorer) -> None:
        self._data, self._scorer, self._fitter = data, scorer, Fitter(data)

    def __call__(self, job: Job) -> tuple[State | None, Sequence[Outcome | Failure]]:
        """The model if it is new, and the outcome of each trial."""
        model = job.model or attempt(self._fitter.fit, job.trials[0], job.keys, job.selection)
        if isinstance(model, Failure):
            return None, [model] * len(job.trials)
        outcomes = attempt_all(partial(self._outcomes, job.keys, model), job.trials)
        return None if job.model else model, outcomes

    def _outcomes(self, keys: Keys, model: State, trials: Sequence[Trial]) -> list[Outcome]:
        scorer, trial, facts = self._scorer, trials[0], model["facts"]
        with blaming(self._data.registry, trial.recipe.asdict()):
            responses, searches = self._resolve(trials, keys, Model({}, model["states"]))
        key, outcomes = self._data.of(trial.test), []
        shown = (f"mentions:{trial.recipe.mentions}", f"syntax:{trial.recipe.syntax}")
        for response in responses:
            documents = response.documents
            scored = scorer.scored(key, documents, searches if trial.reported else None, *shown)
            predictions, lost = scorer.written(key, documents) if trial.reported else ("", [])
            outcome = evolve(
                scored,
                **{**facts, "warnings": [*facts["warnings"], *scored.warnings, *lost]},
                predictions=predictions,
                anaphors=response.anaphors.tolist(),
                tokens=response.tokens,
                resolving_seconds=response.watch.seconds,
            )
            outcomes.append(outcome)
        return outcomes

    def _resolve(
        self, trials: Sequence[Trial], keys: Keys, model: Model
    ) -> tuple[list[_Response], list[Search]]:
        """Each trial's response, and for a trial that is reported, what they all considered."""
        data, trial, searches = self._data, trials[0], list[Search]()
        responses = [_Response(Linker.load(model, each.recipe, data.registry)) for each in trials]
        for response in () if trial.validating else responses:
            response.watch.seconds += data.mentions[keys.found]["seconds"]
        singletons = self._scorer.rules.singletons == "keep"
        with progress.step("Resolving", len(trial.test)) as advance:
            for batch in batch_slices(data.of(trial.test)):
                documents = data.of(trial.test[batch])
                mentions, gold = data.in_test(trial, keys, trial.test[batch])
                decisions = _decisions(responses, mentions, trial.hidden)
                for response, own in zip(responses, decisions, strict=True):
                    keep_pairs = trial.reported and response is responses[0]
                    with response.watch:
                        analysis = response.linker.link(documents, mentions, own, keep_pairs)
                    response.add(evolve(analysis, singletons=singletons), gold)
                    searches += searches_of(analysis) if keep_pairs else []
                advance(len(documents))
        return responses, searches


def _decisions(
    responses: Sequence[_Response], mentions: Mentions, hidden: Sequence[str]
) -> list[list[Decision]]:
    """As `Linker.decisions` for each response, with the candidates and predictions shared."""
    linker, is_shared, selecting = responses[0].linker, len(responses) > 1, Stopwatch()
    predictor = linker.fitted.on(mentions)

    def predict(block: Candidates, instances: Instances) -> Floats:
        return linker.fitted.predict(without_columns(predictor.table(block, instances), hidden))

    with selecting:
        selected = list(linker.candidates(mentions))
    if is_shared:  # in blocks whose twins can all be remembered
        selected = [b.take(part) for b in selected for part in blocks(b.sizes**2, MOST_SLOTS)]
    decisions: list[list[Decision]] = [[] for _ in responses]
    for block in filter(len, selected):
        shared = Predictions(block, partial(predict, block), is_shared)
        for response, own in zip(responses, decisions, strict=True):
            asked, waited = shared.asked, shared.watch.seconds
            with response.watch:
                verdict = stages.decide(response.linker.strategy, block, shared)
            response.watch.seconds += (shared.asked - asked) * shared.seconds_an_instance
            response.watch.seconds -= shared.watch.seconds - waited
            own.append(Decision(block, evolve(verdict, trace={}), predictor))
    for response in responses:
        response.watch.seconds += selecting.seconds
    return decisions
