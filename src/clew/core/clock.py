"""A counter that a background thread raises a hundred times a second, while any search runs.

Machine code returns to Python when the counter moves. So deadlines, Ctrl-C and progress are prompt
however long a node takes, and the loop never reads the time.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

PERIOD = 0.01
NEVER = -1  # a tick that the counter never shows, so the loop pauses at every chance

TICKS = np.zeros(1, np.int64)
ALARMS: dict[int, memoryview] = {}  # each tick also sets the first word of these to -1


class _Ticker:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.users = 0
        self.running = False

    def start(self) -> None:
        if not self.running:
            self.running = True
            threading.Thread(target=self.run, name="clew clock", daemon=True).start()

    def run(self) -> None:
        while True:
            time.sleep(PERIOD)
            TICKS[0] += 1
            for alarm in list(ALARMS.values()):
                alarm[0] = -1
            with self.lock:
                if not (self.users or ALARMS):
                    self.running = False
                    return


_ticker = _Ticker()
if hasattr(os, "register_at_fork"):  # a child process has none of its parent's threads
    os.register_at_fork(after_in_child=_ticker.__init__)  # type: ignore[misc]


def now() -> int:
    return int(TICKS.item(0))


def ring(key: int, alarm: memoryview) -> None:
    """At every tick, until the key is taken out of `ALARMS`."""
    with _ticker.lock:
        ALARMS[key] = alarm
        _ticker.start()


@contextmanager
def ticking() -> Iterator[None]:
    with _ticker.lock:
        _ticker.users += 1
        _ticker.start()
    try:
        yield
    finally:
        with _ticker.lock:
            _ticker.users -= 1
