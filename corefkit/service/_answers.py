"""From the bodies of requests to those of their answers, with the command line's own formats."""

import asyncio
import io
import json
import logging
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple

from attrs import frozen

from corefkit._io.reading import documents_in
from corefkit._pipeline.batches import batches_of
from corefkit._pipeline.python_input import with_histories
from corefkit._pipeline.resolver import Resolved, Resolver
from corefkit._pipeline.rewriting.chunks import chunk_rewriter
from corefkit._pipeline.rewriting.output import CHUNKS, Output
from corefkit._pipeline.rewriting.rewrite import edits_of, rewriter_for
from corefkit._runtime.plugins.components import build
from corefkit.document import Document
from corefkit.errors import InputError, UsageError
from corefkit.source import Source

_BYTES_A_BATCH = 100_000
_LONGEST_WAIT = 0.05
"""Seconds for which a batch is held back, if fewer clients are waiting than were last time."""


@frozen
class Asked:
    """What a request wants. Requests that want the same are resolved as one batch."""

    rewrite: bool = False
    min_confidence: float = 0.0
    singletons: bool = False
    quotations: bool = False
    chunks: tuple[int, int] | None = None
    """Their size and overlap."""


class Answer(NamedTuple):
    """A status, and a body of JSON."""

    status: int
    body: str


def refusal(status: int, message: str) -> Answer:
    """The answer to a request that was not carried out."""
    return Answer(status, json.dumps({"error": message}))


class Answerer:
    """A resolver, with the reader, the rewriters and the writers that requests need."""

    def __init__(self, resolver: Resolver, options: Mapping[str, Any]) -> None:
        self._resolver, registry = resolver, resolver._registry
        self._rewriter = cache(partial(rewriter_for, resolver, options))
        self._chunk_rewriter = cache(partial(chunk_rewriter, resolver, options))
        if options:  # otherwise a model whose language has no rewriter may still resolve
            self._rewriter()
        self._reader = build(registry, "reader", "json")
        self._writers = {name: build(registry, "writer", name) for name in ("json", CHUNKS)}

    def __call__(self, requests: Sequence[tuple[Asked, bytes]]) -> list[Answer]:
        """Answer some requests, in their order."""
        answers: dict[int, Answer] = {}
        alike: dict[Asked, list[tuple[int, bool, list[Document]]]] = defaultdict(list)
        for number, (asked, body) in enumerate(requests):
            try:
                self._output(asked)
                alike[asked].append((number, *self._read(body)))
            except (InputError, UsageError) as error:
                answers[number] = refusal(422, str(error))
        for asked, group in alike.items():
            output = self._output(asked)
            results = self._resolved(
                asked, output, (one for *_, documents in group for one in documents)
            )
            for number, is_list, documents in group:
                answers[number] = self._written(output, is_list, [*islice(results, len(documents))])
        return [answers[number] for number in range(len(requests))]

    def _read(self, body: bytes) -> tuple[bool, list[Document]]:
        """Whether the body is a list, and its records."""
        try:
            value = json.loads(body, strict=False)
            records = value if isinstance(value, list) else [value]
            lines = [json.dumps(record if isinstance(record, dict) else None) for record in records]
        except (ValueError, RecursionError) as error:
            raise InputError(f"the body is not JSON: {error}") from None
        content, limits = "\n".join(lines).encode(), self._resolver._limits
        source = Source("request", content=content, limits=limits)
        documents = documents_in(source, "json", self._reader, None, keep_going=True)
        return isinstance(value, list), [*with_histories(documents, "history", expected=False)]

    def _output(self, asked: Asked) -> Output:
        if asked.chunks:
            return Output(CHUNKS, self._chunk_rewriter(), sizes=asked.chunks)
        return (
            Output("json", self._rewriter(), lambda _: "json") if asked.rewrite else Output("json")
        )

    def _resolved(
        self, asked: Asked, output: Output, documents: Iterable[Document]
    ) -> Iterator[Resolved]:
        resolver = self._resolver._changed(
            {}, asked.singletons, min_confidence=asked.min_confidence, quotations=asked.quotations
        )
        read = partial(edits_of, output.rewriter) if output.rewriter else None
        for batch in resolver._map_batches(batches_of(documents), 1, None, read):
            yield from batch

    def _written(self, output: Output, is_list: bool, results: list[Resolved]) -> Answer:
        self._writers[output.format].write(output.documents(results), lines := io.StringIO())
        records = lines.getvalue().split("\n")[:-1]
        if not is_list and results[0][0].error is not None:
            return Answer(422, records[0])
        return Answer(200, f"[{','.join(records)}]" if is_list or output.sizes else records[0])


class Batcher:
    """Answers together the requests that arrive together, since a batch costs little more than one.

    It runs one batch at a time, in a thread, so that the server goes on taking requests.
    """

    def __init__(self, answerer: Answerer) -> None:
        self._answerer = answerer
        self._waiting: deque[tuple[Asked, bytes, asyncio.Future[Answer]]] = deque()
        self._worker: asyncio.Task[None] | None = None
        self._clients, self._deadline = 1, 0.0
        """How many requests were under way when the last batch ended, and until when to wait."""

    async def answer(self, asked: Asked, body: bytes) -> Answer:
        """The answer to one request."""
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((asked, body, answer))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await asyncio.shield(answer)

    async def _work(self) -> None:
        while self._waiting:
            while len(self._waiting) < self._clients and time.monotonic() < self._deadline:
                await asyncio.sleep(0.002)
            batch = [self._waiting.popleft()]
            size = len(batch[0][1])
            while self._waiting and (size := size + len(self._waiting[0][1])) <= _BYTES_A_BATCH:
                batch.append(self._waiting.popleft())
            answers = await asyncio.to_thread(self._answers, [request[:2] for request in batch])
            self._clients = len(batch) + len(self._waiting)
            self._deadline = time.monotonic() + _LONGEST_WAIT
            for (*_, future), answer in zip(batch, answers, strict=True):
                future.set_result(answer)

    def _answers(self, requests: list[tuple[Asked, bytes]]) -> list[Answer]:
        """If a batch fails, only the requests at fault do."""
        try:
            return self._answerer(requests)
        except Exception as error:
            if len(requests) > 1:
                return [self._answers([request])[0] for request in requests]
            # Its message may quote the text, so it goes to the sender and not into the log.
            logging.getLogger("corefkit").error("a request failed with %s", type(error).__name__)
            return [refusal(500, f"{type(error).__name__}: {error}")]
