"""The documents that a command's inputs, or its `--text`, stand for, and what becomes of them."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from corefkit._io.corpora import is_named, read_corpus
from corefkit._io.limits import Limits
from corefkit._io.markup import with_prose
from corefkit._io.reading import read
from corefkit._io.writing import output_format
from corefkit._pipeline.resolver import Resolver
from corefkit._pipeline.rewriting.output import CHUNKS, Output
from corefkit._runtime.plugins.registry import Registry
from corefkit.cli.messages import say
from corefkit.cli.options import Settings, Writing
from corefkit.document import Document
from corefkit.errors import InputError, UsageError


def given_documents(
    inputs: list[str],
    text: str | None,
    reading: Mapping[str, Any],
    registry: Registry,
    *,
    keep_going: bool,
) -> tuple[Iterator[Document], list[str]]:
    """The documents, and those of the inputs that are paths. `reading` has options of `read`."""
    if text is not None:
        settings = dict(reading["options"] or {})
        limits = Limits.taken_from(settings)
        if inputs or any({**reading, "options": settings, "markup": None}.values()):
            raise UsageError("--text stands in for INPUT and for the options that read it")
        limits.check_characters(len(text), None)
        return iter([with_prose(Document(text, "text"), reading["markup"] or "none", limits)]), []
    inputs = inputs or ["-"]
    if len(inputs) == 1 and inputs[0].count(" ") > 1 and not os.path.lexists(inputs[0]):
        raise InputError("no such file; a text itself goes after --text", inputs[0])
    options = {**reading, "keep_going": keep_going, "registry": registry}
    paths = [one for one in inputs if not is_named(one, registry)]
    if paths != inputs:
        parts = [(read if one in paths else read_corpus)(one, **options) for one in inputs]
        return chain(*parts), paths
    if "-" in inputs and sys.stdin.isatty():
        say("Reading standard input; end it with Ctrl-D.")
    return read(inputs, **options), paths


def planned_output(
    documents: Iterator[Document],
    rewrite: bool,
    writing: Writing,
    settings: Settings,
    registry: Registry,
    resolver: Callable[[], Resolver],
) -> tuple[Iterator[Document], Output]:
    """The same documents, and what is to be written of them."""
    if rewrite:
        taken = list(islice(documents, 1))
        first = next(iter(taken), Document(""))
        plan = Output.rewritten(writing.to, writing.output, first, resolver(), settings.rewriter)
        return chain(taken, documents), plan
    if (to := writing.to or output_format(writing.output, registry)) == CHUNKS:
        return documents, Output.chunked(resolver(), settings.rewriter, settings.writer)
    if settings.rewriter:
        raise UsageError("the rewriter's options need --rewrite or --to chunks")
    return documents, Output(to)
