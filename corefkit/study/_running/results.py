"""From a plan to the result of each run: first the choices of tuned options, then the tests."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from attrs import evolve, field, frozen

from corefkit._runtime.models.recipe import Recipe
from corefkit.study._planning.plan import Plan, Run
from corefkit.study._planning.systems import Settings, combinations
from corefkit.study._running.outcomes import Failure, Outcome, Scorer, attempt, joined, over_folds
from corefkit.study._running.runner import Runner
from corefkit.study._running.trials import final_trial, tuning_trials


@frozen(eq=False)
class Tuning:
    """How one fold chose its tuned options."""

    tried: Sequence[tuple[Settings, float]]
    """Each choice, with its score on the held-out training documents or on dev."""

    @property
    def chosen(self) -> Settings:
        """The best, and of equals the first."""
        return max(self.tried, key=lambda choice: choice[1])[0]


@frozen(eq=False)
class Result:
    """What became of a run."""

    run: Run
    outcome: Outcome | Failure
    recipe: Recipe | None = None
    """With its tuned options as the first fold chose them."""
    documents: int | None = None
    """How many it was trained on."""
    tunings: Sequence[Tuning] = ()
    versions: Mapping[str, str] = field(factory=dict)


def results_of(plan: Plan, runner: Runner) -> list[Result]:
    """Carry out every run."""
    tunings, failures = _tunings(plan, runner)
    finals = {
        run: [
            final_trial(plan, run, split, tunings[run][fold].chosen if run.tune else {})
            for fold, split in enumerate(run.corpus.splits)
        ]
        for run in plan.runs
        if run.system.recipe and run not in failures
    }
    outcomes = runner.outcomes([trial for own in finals.values() for trial in own], "Testing")

    def result(run: Run) -> Result:
        if run in failures:
            return Result(run, failures[run], run.system.recipe)
        if run not in finals:
            return Result(run, attempt(_outside, plan, run, runner.scorer))
        folds, recipe = _all([outcomes[trial] for trial in finals[run]]), finals[run][0].recipe
        outcome = folds if isinstance(folds, Failure) else over_folds(folds)
        documents = min(len(trial.train) for trial in finals[run])
        versions = runner.key_maker.versions_for(recipe)
        return Result(run, outcome, recipe, documents, tunings.get(run, ()), versions)

    return list(map(result, plan.runs))


def _tunings(plan: Plan, runner: Runner) -> tuple[dict[Run, list[Tuning]], dict[Run, Failure]]:
    """For each run that tunes, the choice of each fold; and the runs that failed to choose."""
    folds = [
        (run, [(c, tuning_trials(plan, run, split, c)) for c in combinations(run.tune)])
        for run in plan.runs
        if run.tune
        for split in run.corpus.splits
    ]
    outcomes = runner.outcomes([t for _, fold in folds for _, own in fold for t in own], "Tuning")
    tunings, failures = defaultdict[Run, list[Tuning]](list), dict[Run, Failure]()
    for run, fold in folds:
        tried = []
        for choice, trials in fold:
            if isinstance(parts := _all([outcomes[trial] for trial in trials]), Failure):
                failures.setdefault(run, Failure(f"in tuning: {parts.message}"))
            else:
                tried.append((choice, joined([part.scores for part in parts])[plan.metric].f1))
        tunings[run].append(Tuning(tried))
    return tunings, failures


def _all(outcomes: Sequence[Outcome | Failure]) -> list[Outcome] | Failure:
    """The outcomes, or the first failure among them."""
    sound = [outcome for outcome in outcomes if isinstance(outcome, Outcome)]
    return next((outcome for outcome in outcomes if isinstance(outcome, Failure)), sound)


def _outside(plan: Plan, run: Run, scorer: Scorer) -> Outcome:
    key = [plan.documents[name] for name in run.corpus.test]
    outcome = scorer.scored(key, plan.responses[run.system, run.corpus.name], [None] * len(key))
    return evolve(outcome, tokens=sum(len(document.tokens or ()) for document in key))
