"""A counter that a background thread raises a hundred times a second, while any search runs.

Machine code returns to Python when the counter moves. So deadlines, Ctrl-C and progress are prompt
however long a node takes, and the loop never reads the time.
"""

import os
import threading
import time
from collections.abc import Callable

import numpy as np

PERIOD = 0.01
LINGER = 20  # ticks after the last search, since starting the thread takes longer than a small search
NEVER = -1  # a tick that the counter never shows, so the loop pauses at every chance

TICKS = np.zeros(1, np.int64)
LATEST = [object()]  # a new one at each tick, which the interpreter tests faster than the array
ALARMS: dict[int, memoryview] = {}  # each tick also sets the first word of these to -1
WATCHERS: dict[int, Callable[[], object]] = {}  # and calls these


class _Ticker:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.users = self.idle_ticks = 0
        self.running = False

    def start(self) -> None:
        self.idle_ticks = 0
        if not self.running:
            self.running = True
            threading.Thread(target=self.run, name="clew clock", daemon=True).start()

    def run(self) -> None:
        while True:
            time.sleep(PERIOD)
            tick()
            for alarm in list(ALARMS.values()):
                alarm[0] = -1
            _watch()
            with self.lock:
                self.idle_ticks = 0 if self.users or ALARMS else self.idle_ticks + 1
                if self.idle_ticks > LINGER:
                    self.running = False
                    return


def _watch() -> None:
    """Apart from the thread's own frame, whose variable would keep the last search alive."""
    for watcher in list(WATCHERS.values()):
        watcher()


_ticker = _Ticker()
if hasattr(os, "register_at_fork"):  # a child process has none of its parent's threads
    os.register_at_fork(after_in_child=_ticker.__init__)  # type: ignore[misc]


def tick() -> None:
    TICKS[0] += 1
    LATEST[0] = object()


def now() -> int:
    return int(TICKS.item(0))


def ring(key: int, alarm: memoryview) -> None:
    """At every tick, until the key is taken out of `ALARMS`."""
    with _ticker.lock:
        ALARMS[key] = alarm
        _ticker.start()


def start() -> None:
    """Tick until the matching `stop`."""
    with _ticker.lock:
        _ticker.users += 1
        _ticker.start()


def stop() -> None:
    with _ticker.lock:
        _ticker.users -= 1
