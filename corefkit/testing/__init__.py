"""Contract checks, which any component can be put through, and sample data for a plugin's tests.

def test_it_keeps_its_contract():
    corefkit.testing.check("learner", "mine")
"""

import logging
import tempfile
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from attrs import frozen

from corefkit._runtime.plugins.blame import blaming
from corefkit._runtime.plugins.components import build, change, complete
from corefkit._runtime.plugins.registry import Registry, cause_of, load_registry
from corefkit.errors import InputError, UsageError, unknown, warn
from corefkit.testing._checks import (
    BreachError,
    Checks,
    NoSampleError,
    NotApplicableError,
    checks_of,
)
from corefkit.testing._file_checks import CorpusChecks, ModelChecks, ReaderChecks, WriterChecks
from corefkit.testing._learner_checks import LearnerChecks
from corefkit.testing._pair_checks import FeaturizerChecks, SelectorChecks, StrategyChecks
from corefkit.testing._samples import sample_documents, sample_mentions
from corefkit.testing._text_checks import (
    AnnotatorChecks,
    DescriberChecks,
    DetectorChecks,
    EncoderChecks,
    ParserChecks,
    RewriterChecks,
)

__all__ = ["Outcome", "check", "outcomes", "sample_documents", "sample_mentions"]

_CHECKS: Mapping[str, type[Checks]] = {
    "reader": ReaderChecks,
    "writer": WriterChecks,
    "corpus": CorpusChecks,
    "annotator": AnnotatorChecks,
    "encoder": EncoderChecks,
    "parser": ParserChecks,
    "detector": DetectorChecks,
    "describer": DescriberChecks,
    "selector": SelectorChecks,
    "featurizer": FeaturizerChecks,
    "learner": LearnerChecks,
    "strategy": StrategyChecks,
    "rewriter": RewriterChecks,
    "model": ModelChecks,
}


@frozen
class Outcome:
    """How one check ended."""

    name: str
    claim: str
    """What must hold."""
    status: Literal["passed", "failed", "skipped"]
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.status:8}{self.name}: {self.reason or self.claim}"


def check(
    kind: str,
    name: str,
    *,
    options: Mapping[str, Any] | None = None,
    samples: Iterable[str | PathLike[str]] = (),
    registry: Registry | None = None,
) -> None:
    """Raise an `AssertionError` that lists the checks which the component fails, if there are any.

    `options` are the component's own, and may be dotted paths. `samples` are files for a reader to
    read. A check that had nothing to run on is warned of.
    """
    __tracebackhide__ = True
    ended = list(outcomes(kind, name, options=options, samples=samples, registry=registry))
    if failed := [str(outcome) for outcome in ended if outcome.status == "failed"]:
        raise AssertionError("\n".join([f"the {kind} {name} breaks its contract", *failed]))
    for reason in {outcome.reason for outcome in ended if outcome.status == "skipped"}:
        warn(f"the {kind} {name} was not fully checked: {reason}")


def outcomes(
    kind: str,
    name: str,
    *,
    options: Mapping[str, Any] | None = None,
    samples: Iterable[str | PathLike[str]] = (),
    registry: Registry | None = None,
) -> Iterator[Outcome]:
    """The outcome of each check that applies to the component, as it ends."""
    if kind not in _CHECKS:
        raise unknown("kind", kind, _CHECKS)
    registry = registry or load_registry()
    entry = registry.find(kind, name)
    given = dict(options or {})
    spec = complete(
        registry, kind, {k: v for k, v in given.items() if "." not in k} | {"name": name}
    )
    for path in (key for key in given if "." in key):
        spec = change(registry, kind, spec, path.split("."), given[path], trained=False)
    if given:  # a bad value is the caller's fault, and not the component's
        build(registry, kind, spec)
    files = [Path(samples)] if isinstance(samples, str | PathLike) else list(map(Path, samples))
    if files and kind != "reader":
        raise UsageError(f"samples are for a reader, not for a {kind}")
    for file in files:
        if not file.is_file():
            raise InputError("no such file", file)
    with tempfile.TemporaryDirectory() as folder:
        subject = _CHECKS[kind](registry, entry, spec, files, Path(folder))
        for one in checks_of(type(subject)):
            if outcome := _run(one, subject):
                yield outcome
                if outcome.status == "failed" and one is Checks.methods:
                    return  # every other check would say the same


def _run(one: Callable[[Checks], None], subject: Checks) -> Outcome | None:
    name, claim = one.__name__, one.__doc__ or ""
    try:
        with blaming(subject.registry, {subject.entry.kind: subject.spec}):
            one(subject)
    except NotApplicableError:
        return None
    except NoSampleError as lack:
        return Outcome(name, claim, "skipped", str(lack))
    except BreachError as breach:
        return Outcome(name, claim, "failed", str(breach))
    except Exception as error:
        logging.getLogger("corefkit").debug("the check %s failed", name, exc_info=True)
        return Outcome(name, claim, "failed", cause_of(error) + _place(error, subject))
    return Outcome(name, claim, "passed")


def _place(error: BaseException, subject: Checks) -> str:
    """The last line of the component's own package that an exception passed through."""
    package = subject.entry.component.__module__.partition(".")[0]
    places = [
        f" ({Path(frame.f_code.co_filename).name}:{line})"
        for frame, line in traceback.walk_tb((error.__cause__ or error).__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] == package
    ]
    return places[-1] if places else ""
