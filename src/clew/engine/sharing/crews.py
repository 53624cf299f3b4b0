"""Those who do the units: threads, processes or a cluster."""

import os
import secrets
import signal
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from time import perf_counter, sleep
from typing import Any

from clew.engine import clock
from clew.engine.interrupts import stop_with
from clew.engine.search import Search
from clew.engine.sharing.clusters import connected, ignore_ctrl_c
from clew.engine.sharing.shipping import packed
from clew.engine.sharing.units import Outcome, Unit, perform, perform_elsewhere
from clew.errors import InputError

ROLL_CALL_SECONDS = 1
MOST_LOSSES = 1000  # in a row


class Crew(ExitStack):
    size = 1
    shortest_slice, longest_slice = 0.02, 1.0

    def submit(self, unit: Unit) -> Future[Any]:
        raise NotImplementedError

    def outcome(self, future: Future[Any]) -> Outcome | None:
        """None if the unit was lost."""
        import cloudpickle

        outcome: Outcome = cloudpickle.loads(future.result())
        return outcome

    def recall(self) -> None:
        """Have the units come back early, if they can."""


class Threads(Crew):
    """Compiled code runs without the GIL. A piece goes back to the search that stands at it, if there is one."""

    shortest_slice = longest_slice = 0.1

    def __init__(self, first: Search, size: int) -> None:
        super().__init__()
        self.size, self._first, self._idle = size, first, [first]
        self._running: dict[Future[Any], tuple[Search, threading.Event]] = {}
        self._pool = self.enter_context(ThreadPoolExecutor(size, "clew worker"))
        self.callback(self.recall)

    def submit(self, unit: Unit) -> Future[Any]:
        self._idle.sort(key=lambda it: it.open_work() == unit.piece.work)
        search, stop = self._idle.pop() if self._idle else self._first._twin(), threading.Event()

        def work() -> Outcome:
            stop_with(stop)
            return perform(search, unit)

        future = self._pool.submit(work)
        self._running[future] = search, stop
        return future

    def outcome(self, future: Future[Any]) -> Outcome:
        self._idle.append(self._running.pop(future)[0])
        outcome: Outcome = future.result()
        return outcome

    def recall(self) -> None:
        for _, stop in self._running.values():
            stop.set()
        clock.TICKS[0] += 1


class Processes(Crew):
    """For a class that runs interpreted."""

    longest_slice = 0.15

    def __init__(self, make: Callable[[], Search], size: int) -> None:
        from loky import ProcessPoolExecutor

        super().__init__()
        self.size, self._job = size, (secrets.token_hex(), packed(make))
        self._pool = ProcessPoolExecutor(size, initializer=_serve, initargs=(os.getpid(),))
        self.callback(self._pool.shutdown, kill_workers=True)

    def submit(self, unit: Unit) -> Future[Any]:
        future: Future[Any] = self._pool.submit(perform_elsewhere, *self._job, unit)
        return future

    def outcome(self, future: Future[Any]) -> Outcome | None:
        if isinstance(future.exception(), BrokenExecutor):
            raise InputError("a worker process died, perhaps for want of memory; a checkpoint keeps the work done")
        return super().outcome(future)


def _serve(parent: int) -> None:
    """Signals are for the parent to handle, and a worker never outlives it."""

    def end_with_parent() -> None:
        while os.getppid() == parent:
            sleep(ROLL_CALL_SECONDS)
        os._exit(0)

    ignore_ctrl_c()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


class Cluster(Crew):
    """Dask runs a lost worker's unit again by itself, and gives one result for it."""

    def __init__(self, make: Callable[[], Search], cluster: Any, workers: Any) -> None:
        super().__init__()
        job = packed(make)
        self._client = self.enter_context(connected(cluster, workers))
        self._pool = self._client.get_executor(pure=False)
        self.callback(self._pool.shutdown, wait=False)
        # As a task, and not scattered, so that the scheduler can make it again for a new worker.
        self._job = secrets.token_hex(), self._client.submit(bytes, job, pure=False)
        self._size, self._next_roll_call, self._losses = -1, 0.0, 0

    @property
    def size(self) -> int:  # type: ignore[override]
        """Workers may come and go."""
        if perf_counter() >= self._next_roll_call:
            self._next_roll_call, before = perf_counter() + ROLL_CALL_SECONDS, self._size
            try:
                self._size = sum(self._client.nthreads().values())
            except Exception as error:
                raise InputError(f"the cluster's scheduler is lost: {error}") from None
            if before and not self._size:
                warnings.warn("the cluster has no workers, so the search waits for one", stacklevel=2)
        return max(self._size, 1)

    def submit(self, unit: Unit) -> Future[Any]:
        future: Future[Any] = self._pool.submit(perform_elsewhere, *self._job, unit)
        return future

    def outcome(self, future: Future[Any]) -> Outcome | None:
        from distributed import KilledWorker

        if future.cancelled() or isinstance(future.exception(), KilledWorker):
            self._next_roll_call, self._losses = 0, self._losses + 1
            if self._losses > MOST_LOSSES:
                raise InputError(f"{MOST_LOSSES} units running were lost; see the workers' logs")
            return None
        self._losses = 0
        return super().outcome(future)
