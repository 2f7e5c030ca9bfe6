"""One function over many tasks: in this process, in worker processes, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from corefkit._runtime.plugins.registry import Registry
from corefkit._runtime.workers.transport import (
    Checked,
    Identities,
    Runner,
    Workers,
    pack,
    unpack_result,
)
from corefkit.errors import CorefkitError, UsageError, require_extra

__all__ = ["map_tasks", "worker_count"]

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_A_WORKER = 3  # one at work, and enough waiting that a slow task does not idle the others
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_RUNNER: ContextVar[Runner] = ContextVar("runner")


def map_tasks(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    registry: Registry | None = None,
    identities: Identities | None = None,
) -> Generator[Result, None, None]:
    """The function's result for each task, lazily and in order.

    The function, with all that it refers to, is sent to each worker once, and only a few tasks for
    each worker are read ahead. A task's warnings and errors arise here, in their turn. The code of
    the components of `registry` that are not installed is sent along. On a cluster, `identities`
    must give the same on each worker as it does here.
    """
    jobs = worker_count(jobs)
    if scheduler is None and jobs == 1:
        return (function(task) for task in tasks)
    if scheduler is not None and jobs != 1:
        raise UsageError("--jobs and --scheduler exclude each other: a cluster has its own workers")
    if scheduler is not None and identities is not None:
        function = Checked(function, identities, identities())
    return _spread(function, tasks, jobs, scheduler, registry)


def worker_count(jobs: int) -> int:
    """The number of processes that `jobs` asks for: -1 is one for each core."""
    if jobs == -1:
        from loky import cpu_count

        return int(cpu_count())
    if not isinstance(jobs, int) or jobs < 1:
        raise UsageError(f"jobs must be at least 1, or -1 for one a core, not {jobs!r}")
    return jobs


def _spread(
    function: Callable[[Any], Result],
    tasks: Iterable[Any],
    jobs: int,
    scheduler: str | None,
    registry: Registry | None,
) -> Generator[Result, None, None]:
    with _workers(pack(function, registry), jobs, scheduler) as workers:
        waiting: deque[Future[bytes]] = deque()
        faults: list[CorefkitError] = []
        for task in _until_fault(tasks, faults):
            waiting.append(workers.submit(pack(task, registry)))
            if len(waiting) >= _TASKS_A_WORKER * max(workers.count(), 1):
                yield unpack_result(waiting.popleft().result())
        while waiting:
            yield unpack_result(waiting.popleft().result())
        if faults:  # its turn comes after the tasks that were read
            raise faults[0]


def _until_fault(tasks: Iterable[Task], faults: list[CorefkitError]) -> Iterable[Task]:
    try:
        yield from tasks
    except CorefkitError as error:
        faults.append(error)


def _workers(function: bytes, jobs: int, scheduler: str | None) -> AbstractContextManager[Workers]:
    if scheduler is None:
        return _local_workers(function, jobs)
    require_extra("dask", "a scheduler", "distributed")
    from corefkit._runtime.workers.cluster import cluster_workers

    return cluster_workers(function, scheduler)


@contextmanager
def _local_workers(function: bytes, jobs: int) -> Iterator[Workers]:
    """Processes that last as long as the block. They are spawned: forking after OpenMP hangs."""
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(
        jobs, initializer=_start, initargs=(function, os.getpid()), env=_ONE_THREAD
    )
    try:
        yield Workers(partial(executor.submit, _run), lambda: jobs)
    except BrokenExecutor as error:
        raise CorefkitError(
            "a worker process died, perhaps for lack of memory; try fewer --jobs"
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


def _start(function: bytes, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    _RUNNER.set(Runner(function))
    if os.name == "posix":
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """Do not outlive a parent that was killed outright, as loky's workers would."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _run(task: bytes) -> bytes:
    return _RUNNER.get()(task)
