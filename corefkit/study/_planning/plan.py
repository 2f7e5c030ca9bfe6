"""A study, checked whole, and the runs that it asks for."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from corefkit._io.corpora import read_corpus
from corefkit._pipeline.strip_gold import strip_gold
from corefkit._runtime.models.recipe import Recipe, read_toml
from corefkit._runtime.plugins.components import build
from corefkit._runtime.plugins.registry import Registry
from corefkit.contracts import FolderWriter
from corefkit.document import Document
from corefkit.errors import CorefkitError, InputError, UsageError, unknown, warn
from corefkit.scoring._scores import CHAIN_METRICS
from corefkit.study._planning.corpora import Corpus, StudyCorpora, folds_of
from corefkit.study._planning.file import ALL, CorpusEntry, Size, StudyFile, structured, within
from corefkit.study._planning.systems import MOST_COMBINATIONS, System, label, systems_of

_JOINABLE = ("conll2012", "corefud", "e2e", "json")
"""The formats in which the files of a run's folds, end to end, make one file."""


@frozen
class Run:
    """One system on one corpus, with one size and one seed. Folds are scored together."""

    system: System
    corpus: Corpus = field(eq=lambda corpus: corpus.name)
    size: Size
    seed: int
    swept: tuple[str, int] | None = None
    """In a sweep: the option, and the position of its value."""

    @property
    def setting(self) -> dict[str, Any]:
        """The swept option with its value, or nothing."""
        if self.swept is None:
            return {}
        path, position = self.swept
        return {path: self.system.sweep[path][position]}

    @property
    def tune(self) -> dict[str, Sequence[Any]]:
        """The options to choose, with the values to choose among."""
        return {path: own for path, own in self.system.tune.items() if path not in self.setting}

    def __str__(self) -> str:
        parts = [self.system.name, *(label(*item) for item in self.setting.items())]
        parts += [f"on {self.corpus.name}"] + ([] if self.size == ALL else [f"size {self.size}"])
        return ", ".join(parts + ([f"seed {self.seed}"] if self.system.recipe else []))


@frozen
class Contrast:
    """Two systems to test against each other: at each size that both have, or at two sizes."""

    first: System
    second: System
    sizes: tuple[Size, Size] | None = None


@frozen(eq=False)
class Plan:
    """All that is known before the work."""

    file: StudyFile
    registry: Registry
    documents: Mapping[str, Document]
    corpora: Sequence[Corpus]
    systems: Sequence[System]
    runs: Sequence[Run]
    responses: Mapping[tuple[System, str], Sequence[Document]]
    """What each outside system answered on each corpus."""
    contrasts: Sequence[Contrast]
    metric: str
    inputs: Sequence[Path]


def plan_study(
    path: Path,
    registry: Registry,
    overrides: Mapping[str, Mapping[str, Any]],
    settings: Mapping[str, Any],
    reader: Mapping[str, Any],
) -> Plan:
    """Read a study and its documents. Any `overrides` take the place of the file's own corpora."""
    with _naming(path):
        file = structured(StudyFile, {"title": path.stem, **read_toml(path, "study file")})
        if isinstance(build(registry, "writer", form := file.predictions), FolderWriter):
            raise UsageError(f"predictions needs a format of one file, and {form} has more")
        systems = systems_of(file, path.parent, settings, registry)
        contrasts = _contrasts(file, systems)
        store, corpora = StudyCorpora(registry, reader), []
        for name, table in (overrides or file.corpora).items():
            with within(f"corpus {name!r}"):
                entry = structured(CorpusEntry, table)
                corpora.append(store.corpus(name, entry, Path() if overrides else path.parent))
        if not corpora:
            raise UsageError("the study has no corpus; add a [corpora.NAME] table, or use --corpus")
        runs: list[Run] = []
        responses, documents, inputs = {}, store.documents, [path, *store.paths]
        for corpus in corpora:
            if len(corpus.splits) > 1 and form not in _JOINABLE:
                raise UsageError(f"with folds, predictions must be one of {', '.join(_JOINABLE)}")
            _warn_of_sizes(systems, corpus)
            for system in systems:
                with within(f"system {system.name!r} on {corpus.name}"):
                    if system.recipe:
                        _check_layers(system.recipe, corpus, documents)
                        runs += _runs(system, system.recipe, corpus, file, registry)
                    elif output := _output(system, corpus, file, bool(overrides)):
                        inputs.append(path.parent / output)
                        found = read_corpus(inputs[-1], options=system.reader, registry=registry)
                        responses[system, corpus.name] = list(found)
                        runs.append(Run(system, corpus, ALL, 0))
                if len(runs) > MOST_COMBINATIONS:
                    raise UsageError(f"the study has more than {MOST_COMBINATIONS:,} runs")
        metric = _metric(file, corpora, documents)
    return Plan(
        file, registry, documents, corpora, systems, runs, responses, contrasts, metric, inputs
    )


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """An error of this block that names no file names the study's."""
    try:
        yield
    except CorefkitError as error:
        raise type(error)(error.message, error.path or path, error.line) from error
    except OSError as error:  # such as from a name too long to be a path
        raise InputError(f"cannot read {error.filename!r:.80}: {error.strerror}", path) from error


def _runs(
    system: System, recipe: Recipe, corpus: Corpus, file: StudyFile, registry: Registry
) -> Iterator[Run]:
    sizes = sorted({size.within(corpus.available) for size in system.sizes})
    for seed in dict.fromkeys(file.seeds or [recipe.seed]):
        recipe.changed({"seed": seed}, registry)  # which checks it
        for size in sizes:
            if system.tune:
                _check_tuning(corpus, Size.of(file.tune_size or str(size)), file.tune_on)
            yield Run(system, corpus, size, seed)
        for path, values in system.sweep.items():
            yield from (Run(system, corpus, sizes[-1], seed, (path, n)) for n in range(len(values)))


def _check_tuning(corpus: Corpus, size: Size, tune_on: int | str) -> None:
    for split in corpus.splits:
        if isinstance(tune_on, int):
            folds_of(split.sample(size, 0), tune_on)
        elif not split.dev:
            raise UsageError('tune_on is "dev", and the corpus has no dev')


def _check_layers(recipe: Recipe, corpus: Corpus, documents: Mapping[str, Document]) -> None:
    for split in corpus.splits:
        for name in (*split.train, *split.dev, *split.test):
            strip_gold(evolve(documents[name], prose=None), recipe, None)


def _output(system: System, corpus: Corpus, file: StudyFile, overridden: bool) -> str | None:
    """An outside system's response on a corpus, if it has one."""
    output = system.output or {}
    if isinstance(output, str):
        if len(file.corpora) > 1:
            raise UsageError("with several corpora, output is a table with a file for each")
        output = {next(iter(file.corpora), corpus.name): output}
    for name in output.keys() - file.corpora.keys() if file.corpora else ():
        raise unknown("corpus of this study:", name, file.corpora)
    if overridden and corpus.name not in output:
        warn(f"{system.name} has no output for {corpus.name}, and is left out")
    return output.get(corpus.name)


def _warn_of_sizes(systems: Sequence[System], corpus: Corpus) -> None:
    available = corpus.available
    sizes = {size for system in systems for size in system.sizes} - {ALL}
    if short := [size for size in sorted(sizes) if size.skipped + size.count > available]:
        changes = ", ".join(f"{size} becomes {size.within(available)}" for size in short)
        warn(f"{corpus.name} has only {available} training documents, so the size {changes}")


def _metric(file: StudyFile, corpora: Sequence[Corpus], documents: Mapping[str, Document]) -> str:
    judged = {bool(documents[name].judgements) for corpus in corpora for name in corpus.test}
    if judged == {True, False} or (judged == {True} and file.task == "pronouns"):
        raise UsageError("a test that judges only some pairs needs a study of its own, by gap")
    valid = (
        ("pronouns",) if file.task == "pronouns" else ("gap",) if True in judged else CHAIN_METRICS
    )
    if file.metric is not None and file.metric not in valid:
        raise unknown("metric for this task and corpus:", file.metric, valid)
    return file.metric or valid[-1]


def _contrasts(file: StudyFile, systems: Sequence[System]) -> list[Contrast]:
    """Each ablation against its whole, each other system against the baseline, and `compare`."""
    named = {system.name: system for system in systems}

    def find(text: str) -> tuple[System, Size | None]:
        name, at, rest = (text, "", "") if text in named else text.rpartition(" @ ")
        if name not in named:
            raise unknown("system", name or text, named)
        if at and Size.of(rest) not in named[name].sizes:
            raise unknown(f"size of {name}:", rest, map(str, named[name].sizes))
        return named[name], Size.of(rest) if at else None

    if file.baseline is not None and file.baseline not in named:
        raise unknown("baseline", file.baseline, named)
    baseline = named[file.baseline] if file.baseline else None if file.compare else systems[0]
    against = ((named[system.whole] if system.whole else baseline, system) for system in systems)
    contrasts = [Contrast(first, second) for first, second in against if first and first != second]
    for pair in file.compare:
        (first, one), (second, other) = map(find, pair)
        if (one is None) != (other is None) or pair[0] == pair[1]:
            raise UsageError(f"compare two systems, both with a size or both without, not {pair}")
        contrasts.append(Contrast(first, second, (one, other) if one and other else None))
    _warn_of_untested(contrasts)
    return list(dict.fromkeys(contrasts))


def _warn_of_untested(contrasts: Sequence[Contrast]) -> None:
    sized = [{one.first, one.second} for one in contrasts if one.sizes]
    for first, second in ((one.first, one.second) for one in contrasts):
        is_shared = not (first.recipe and second.recipe) or {*first.sizes} & {*second.sizes}
        if not is_shared and {first, second} not in sized:
            warn(f"{first.name} and {second.name} share no size, so their difference is not tested")
