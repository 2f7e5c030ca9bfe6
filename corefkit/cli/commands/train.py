"""`corefkit train`."""

import os
from pathlib import Path
from typing import Annotated

import typer

import corefkit
from corefkit.cli.messages import examples, say
from corefkit.cli.options import (
    Components,
    JobsOption,
    MentionsOption,
    Reading,
    StrategyOption,
    SyntaxOption,
    recipe_flags,
    with_groups,
)
from corefkit.errors import UsageError

app = typer.Typer()


@app.command(
    epilog=examples(
        "corefkit train examples/tiny/train.conllu -o tiny.corefkit",
        "corefkit train corrected/ --init ranking --dev checked/ -o mine.corefkit",
        "corefkit train gum:train --dev gum:dev --strategy round-robin --learner c5 -o m.corefkit",
        "corefkit train dutch/ --recipe multilingual --language nl -o dutch.corefkit",
    )
)
@with_groups
def train(
    corpora: Annotated[
        list[str],
        typer.Argument(metavar="CORPUS...", help="Files, folders, or names such as gum:train."),
    ],
    *,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="MODEL", help="The model file to write.")
    ],
    recipe: Annotated[
        str | None,
        typer.Option(
            metavar="FILE|NAME",
            help="A TOML recipe, features, multilingual, or a model whose recipe to follow. "
            "[default: features]",
        ),
    ] = None,
    init: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="Go on from this trained model, such as ranking (the default model) or large.",
        ),
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The language of the texts, such as nl.")
    ] = None,
    strategy: StrategyOption = None,
    learner: Annotated[
        str | None, typer.Option(metavar="NAME", help="Replace the recipe's learner.")
    ] = None,
    selector: Annotated[
        str | None, typer.Option(metavar="NAME", help="Replace the recipe's selector.")
    ] = None,
    features: Annotated[
        str | None, typer.Option(metavar="A,B", help="Replace the recipe's featurizers.")
    ] = None,
    dev: Annotated[
        list[str] | None,
        typer.Option(metavar="CORPUS", help="Calibrate confidence on this, and score it."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The random seed.")] = None,
    mentions: MentionsOption = None,
    syntax: SyntaxOption = None,
    instances: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write the training instances out.")
    ] = None,
    checkpoints: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Keep an encoder's vectors and the finished passes here. "
            "[default: MODEL.checkpoints, removed at the end]",
        ),
    ] = None,
    reading: Reading,
    jobs: JobsOption = 1,
    components: Components,
) -> None:
    """Train a model on annotated documents."""
    from corefkit._io.atomic import replacing
    from corefkit._io.inputs import Protected
    from corefkit._pipeline.explaining.model_report import dev_scores
    from corefkit._pipeline.training.vector_store import discard

    settings = components.settings("recipe", "reader")
    flags = recipe_flags(
        language=language,
        strategy=strategy,
        learner=learner,
        selector=selector,
        features=features,
        seed=seed,
        mentions=mentions,
        syntax=syntax,
    )
    if instances and os.path.realpath(instances) == os.path.realpath(output):
        raise UsageError("--instances and -o name the same file")
    inputs = [*corpora, *(dev or ()), recipe, init, *(components.files or ())]
    protected = Protected([path for path in inputs if path], reading.include, components.registry)
    for target in filter(None, (output, instances)):
        protected.check(target)
    folder = checkpoints or output.with_name(f"{output.name}.checkpoints")
    with replacing(output) as stream:
        model = corefkit.train(
            corpora,
            recipe,
            init=init,
            settings=flags | settings.recipe,
            dev=dev,
            instances=instances,
            checkpoints=folder,
            jobs=jobs,
            registry=components.registry,
            **reading.keywords(settings),
        )._model
        model.write(stream)
    if checkpoints is None:
        discard(folder)
    count, documents = sum(model.manifest["instances"].values()), model.manifest["documents"]
    if start := model.manifest.get("init"):
        say(f"Wrote {output} (from {start['name']}; documents: {start['documents']:,})")
    else:
        say(f"Wrote {output} (documents: {documents:,}; instances: {count:,})")
    if start and dev:
        say(f"Dev F1 before: {dev_scores(start)}")
        say(f"Dev F1 after:  {dev_scores(model.manifest)}")
    elif scores := dev_scores(model.manifest):
        say(f"Dev F1: {scores}")
