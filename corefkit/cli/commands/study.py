"""`corefkit study`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from corefkit.cli.messages import examples, say
from corefkit.cli.options import Components, JobsOption, SchedulerOption, with_groups
from corefkit.errors import UsageError
from corefkit.escaping import inert

app = typer.Typer()


@app.command(
    epilog=examples(
        "corefkit study examples/studies/quick.toml -o quick",
        "corefkit study examples/studies/yang2005.toml --corpus MUC-6=dryrun/,formal/ -o muc6",
    )
)
@with_groups
def study(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The study, in TOML.")],
    *,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FOLDER", help="For the results and the cache."),
    ] = None,
    corpora: Annotated[
        list[str] | None,
        typer.Option(
            "--corpus",
            metavar="NAME=TRAIN[,DEV],TEST",
            help="Use this corpus in place of the study's own. Repeatable.",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check the study and list its runs.")
    ] = False,
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    components: Components,
) -> None:
    """Compare systems, and write tables, plots, significance tests and a report."""
    settings, named = components.settings("recipe", "reader"), _corpora(corpora or ())
    if dry_run:
        from corefkit.study._planning.plan import plan_study

        plan = plan_study(file, components.registry, named, settings.recipe, settings.reader)
        for run in plan.runs:
            print(inert(f"{run}; tunes {', '.join(run.tune)}" if run.tune else str(run)))
        return
    if output is None:
        raise UsageError("name a folder for the results with -o, or use --dry-run")
    from corefkit.study import run_study

    findings = run_study(
        file,
        output,
        corpora=named,
        settings=settings.recipe,
        reader=settings.reader,
        jobs=jobs,
        scheduler=scheduler,
        registry=components.registry,
    )
    print(findings.table, end="")
    for failure in findings.failures:
        say(f"error: {failure}")
    done = len(findings.runs) - len(findings.failures)
    say(f"{done} of {len(findings.runs)} runs finished; see {output / 'report.html'}")
    if findings.failures:
        raise typer.Exit(1)


def _corpora(assignments: Sequence[str]) -> dict[str, dict[str, str]]:
    corpora = {}
    for assignment in assignments:
        name, _, rest = assignment.partition("=")
        parts = rest.split(",")
        if not name or not all(parts) or len(parts) not in (2, 3):
            raise UsageError(
                f"--corpus takes NAME=TRAIN,TEST or NAME=TRAIN,DEV,TEST, not {assignment!r}"
            )
        if name in corpora:
            raise UsageError(f"--corpus names {name!r} twice")
        keys = ("train", "dev", "test") if len(parts) == 3 else ("train", "test")
        corpora[name] = dict(zip(keys, parts, strict=True))
    return corpora
