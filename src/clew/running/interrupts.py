"""Ctrl-C as a request to stop at the next consistent point."""

import _signal  # type: ignore[import-not-found]  # the wrappers in `signal` take 20 times as long
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

STOPS = {signal.SIGINT, signal.SIGTERM}

_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


def stop_with(event: threading.Event) -> None:
    """In this thread, which Ctrl-C doesn't reach, treat the event as one."""
    _stop.set(event)


def ignore_ctrl_c() -> None:
    """For a worker process. A SIGTERM that came while it started is dropped, since its parent has had that too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    before = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOPS)
    signal.signal(signal.SIGTERM, before)


@contextmanager
def starting_processes() -> Iterator[None]:
    """Processes started in here inherit a block on signals, which would end their imports in a traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it lifts the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOPS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Interrupt:
    """While this is entered, the first Ctrl-C only sets `requested`. A second raises KeyboardInterrupt.

    A handler that the program installed itself is left alone. Nested uses share one request.
    With `also_terminate`, SIGTERM is such a request too.
    """

    def __init__(self, also_terminate: bool = False) -> None:
        self._also_terminate, self._takes_terminate = also_terminate, False
        self._pressed = False
        self._outermost = self
        self._installed = False
        self._stop = _stop.get()

    @property
    def requested(self) -> bool:
        return self._outermost._pressed or (self._stop is not None and self._stop.is_set())

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if self._pressed:
            raise KeyboardInterrupt
        self._pressed = True

    def __enter__(self) -> "Interrupt":
        handler = _signal.getsignal(_signal.SIGINT)
        if isinstance(handler, Interrupt):
            self._outermost = handler
        elif handler is signal.default_int_handler and threading.current_thread() is threading.main_thread():
            _signal.signal(_signal.SIGINT, self)
            self._installed = True
        if self._also_terminate and threading.current_thread() is threading.main_thread():
            self._takes_terminate = signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
            if self._takes_terminate:
                signal.signal(signal.SIGTERM, lambda *_: setattr(self._outermost, "_pressed", True))
        return self

    def __exit__(self, *_: object) -> None:
        if self._takes_terminate:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if self._installed:
            _signal.signal(_signal.SIGINT, signal.default_int_handler)
