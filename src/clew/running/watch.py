"""Time, Ctrl-C and progress, for a method that has a loop of its own."""

from collections.abc import Callable
from contextlib import ExitStack
from time import perf_counter

from clew.core import clock
from clew.running.interrupts import Interrupt
from clew.running.result import Result, Status
from clew.running.search import PROGRESS_PERIOD, Progress


class Watch:
    """While this is entered, the clock ticks and Ctrl-C is a request to stop."""

    def __init__(self, time: float, progress: Progress | None = None) -> None:
        self._time, self._progress = time, progress
        self._began, self._report_at = perf_counter(), PROGRESS_PERIOD
        self._interrupt = Interrupt()
        self._entered = ExitStack()

    def __enter__(self) -> "Watch":
        self._entered.enter_context(self._interrupt)
        self._entered.enter_context(clock.ticking())
        return self

    def __exit__(self, *_: object) -> None:
        self._entered.close()

    @property
    def seconds(self) -> float:
        return perf_counter() - self._began

    @property
    def time_left(self) -> float:
        return max(0, self._time - self.seconds)

    @property
    def interrupted(self) -> bool:
        return self._interrupt.requested

    @property
    def status(self) -> Status:
        return "time_limit" if not self.time_left else "interrupted" if self.interrupted else "running"

    def report(self, result: Callable[[], Result]) -> None:
        if self._progress and self.seconds >= self._report_at:
            self._progress(result())
            self._report_at = self.seconds + PROGRESS_PERIOD
