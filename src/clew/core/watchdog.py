"""Breaks out of a hook that does not return. Compiled code calls Python at each tick, so this reaches that too."""

import ctypes
import threading
from collections.abc import Callable
from time import perf_counter

from clew.core import clock

SECONDS = 1.0


class Overrun(BaseException):
    """No `except Exception` in the hook may swallow it."""


class Watchdog:
    """While it is entered, it raises Overrun in this thread whenever `progress` stays at one number for a second.

    A hook may run a search of its own, so whoever catches an Overrun must pass it on unless `has_raised`.
    """

    def __init__(self, progress: Callable[[], int | None]) -> None:
        self._progress, self._thread = progress, threading.get_ident()
        self._before: int | None = None
        self._since = 0.0
        self.has_raised = False

    def __enter__(self) -> None:
        clock.WATCHERS[id(self)] = self._look
        clock.start()

    def __exit__(self, *_: object) -> None:
        del clock.WATCHERS[id(self)]
        clock.stop()

    def _look(self) -> None:
        now = self._progress()
        if now is None or now != self._before:
            self._before, self._since = now, perf_counter()
        elif perf_counter() - self._since >= SECONDS:
            self._before, self.has_raised = None, True
            # It is never withdrawn: after that, Python 3.11 hangs as soon as a debugger or coverage traces it.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread), ctypes.py_object(Overrun))
