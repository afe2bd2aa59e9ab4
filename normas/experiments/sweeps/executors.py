"""Perform tasks here, in a pool or on a Dask cluster. Records come as they finish."""

import json
import os
import random
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from types import BuiltinMethodType, MethodType, ModuleType, SimpleNamespace
from typing import Any
from uuid import uuid4

from normas.errors import NormasError
from normas.experiments.sweeps.worker import Record, Task, failure, perform
from normas.language_models.budget import Account, Spending

_DIED = "the worker's process died, as when it runs out of memory"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_CONNECT_SECONDS = 10
Batches = Generator[list[Record], None, None]


def in_process(tasks: Iterator[Task]) -> Batches:
    """One after another."""
    return ([perform(task)] for task in tasks)


def _finished(
    executor: Any,
    tasks: Iterator[Task],
    room: Callable[[], int],
    work: Callable[[Task], Record] = perform,
) -> Iterator[list[tuple[Future[Record], Task]]]:
    """Keep only a few tasks under way, so that memory does not grow with the sweep."""
    running: dict[Future[Record], Task] = {}
    while True:
        for task in islice(tasks, max(0, room() - len(running))):
            try:
                running[executor.submit(work, task)] = task
            except BrokenExecutor as cause:
                broken: Future[Record] = Future()
                running[broken] = task
                broken.set_exception(cause)
        if not running:
            return
        done, _ = wait(running, return_when=FIRST_COMPLETED)
        yield [(future, running.pop(future)) for future in done]


def _follow(parent: int) -> None:
    """End this worker when the sweep's own process is gone. Ctrl-C is for that one to answer."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _pool(workers: int) -> Iterator[Any]:
    # loky starts fresh interpreters that do not import the user's script again.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        workers, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD
    )
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def in_pool(tasks: Iterator[Task], workers: int) -> Batches:
    """When a worker dies, the runs under way are tried alone, to find whose fault it is."""
    while True:
        suspects: list[Task] = []
        with _pool(workers) as pool:
            for done in _finished(pool, tasks, lambda: 0 if suspects else 2 * workers):  # noqa: B023
                suspects += [task for future, task in done if _is_lost(future)]
                yield [future.result() for future, _ in done if not _is_lost(future)]
        if not suspects:
            return
        while suspects:
            with _pool(1) as pool:
                while suspects:
                    future = pool.submit(perform, task := suspects.pop())
                    yield [failure(task, _DIED) if _is_lost(future) else future.result()]
                    if _is_lost(future):
                        break


def _is_lost(future: Future[Record]) -> bool:
    return isinstance(future.exception(), BrokenExecutor)


@dataclass(frozen=True)
class _ClusterAccount:
    """An account that Dask's scheduler keeps, since its workers may share no disk."""

    name: str

    @contextmanager
    def opened(self) -> Iterator[Spending]:
        from distributed import Lock, Variable

        with Lock(f"{self.name}-lock"):
            stored = Variable(self.name)
            spending = json.loads(stored.get())
            yield spending
            stored.set(json.dumps(spending))


@contextmanager
def _lent_to_cluster(account: Account, client: Any) -> Iterator[Account]:
    from distributed import Variable

    lent = _ClusterAccount(f"normas-{uuid4().hex}")
    stored = Variable(lent.name, client)
    with account.opened() as spending:
        stored.set(json.dumps(spending))
        yield lent
        spending |= json.loads(stored.get())
        stored.delete()


def _perform_beside_dask(task: Task) -> Record:
    """Dask's own threads draw from the global generator, which a run needs for itself."""
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in ("dask", "distributed", "tornado"):
            _give_own_generator(module)
    return perform(task)


@cache
def _give_own_generator(module: ModuleType) -> None:
    """It takes the place of `random` in a module, and of what that has imported from there."""
    own, shared = random.Random(), random.random.__self__  # type: ignore[attr-defined]
    for key, value in list(vars(module).items()):
        if value is random:
            methods = {name: getattr(own, name) for name in random.__all__ if hasattr(own, name)}
            setattr(module, key, SimpleNamespace(**vars(random) | methods))
        elif isinstance(value, MethodType | BuiltinMethodType) and value.__self__ is shared:
            setattr(module, key, getattr(own, value.__name__))


def on_cluster(
    tasks: Iterator[Task], account: Account, address: str, say: Callable[[str], None]
) -> Batches:
    """The scheduler gives a dead worker's runs to another."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise NormasError("a scheduler needs Dask: pip install 'normas[cluster]'") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as cause:
        raise NormasError(f"{address}: no Dask scheduler answers there: {cause}") from None
    with client, _lent_to_cluster(account, client) as lent:
        tasks = (replace(task, account=lent) for task in tasks)
        threads = sum(client.nthreads().values())
        if not threads:
            say("The scheduler has no workers yet. Waiting for one.")
        room = max(256, 4 * threads)
        executor = client.get_executor(pure=False)
        for done in _finished(executor, tasks, lambda: room, _perform_beside_dask):
            records, trouble = [], None
            for future, task in done:
                try:
                    records.append(future.result())
                except KilledWorker:
                    records.append(failure(task, _DIED))
                except (Exception, CancelledError) as cause:  # the cluster's, and not the model's
                    trouble = cause
            yield records
            if trouble is not None:
                raise NormasError(
                    f"{address}: the cluster failed: {type(trouble).__name__}: {trouble}; "
                    "what was finished is kept, and the same command goes on from there"
                )
