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
    """While it is entered, it raises Overrun in this thread whenever `progress` stays at one number for a second."""

    def __init__(self, progress: Callable[[], int | None]) -> None:
        self._progress, self._thread = progress, threading.get_ident()
        self._before: int | None = None
        self._since = 0.0
        self._has_raised = False

    def __enter__(self) -> None:
        clock.WATCHERS[id(self)] = self._look
        clock.start()

    def __exit__(self, *_: object) -> None:
        del clock.WATCHERS[id(self)]
        clock.stop()
        if self._has_raised:
            self._raise(None)  # the hook may have returned at that very moment

    def _look(self) -> None:
        now = self._progress()
        if now is None or now != self._before:
            self._before, self._since = now, perf_counter()
        elif perf_counter() - self._since >= SECONDS:
            self._before, self._has_raised = None, True
            self._raise(ctypes.py_object(Overrun))

    def _raise(self, error: object) -> None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread), error)
