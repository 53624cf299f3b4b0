"""Breaks out of a hook that does not return. With a cut overruled, a correct hook may loop for ever."""

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SECONDS = 1.0


class Overrun(Exception):
    pass


@contextmanager
def watchdog(progress: Callable[[], int | None]) -> Iterator[None]:
    """Raises Overrun in this thread, once, if `progress` stays at one number for a second."""
    watched, ended = threading.get_ident(), threading.Event()

    def watch() -> None:
        before = None
        while not ended.wait(SECONDS):
            if (now := progress()) is not None and now == before:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(watched), ctypes.py_object(Overrun))
                return
            before = now

    threading.Thread(target=watch, name="clew watchdog", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
