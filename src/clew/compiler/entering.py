"""One call from Python into the runtime."""

import sys
from typing import TYPE_CHECKING, Any, NoReturn

from clew.compiler import loading
from clew.compiler.heaps import WORD, Heap
from clew.compiler.linking import Linked
from clew.compiler.runtime import protocol, state
from clew.compiler.runtime.hosted import Stopped
from clew.core import clock
from clew.core.stack import NO_LIMIT

if TYPE_CHECKING:
    from clew.running.result import Status

_FUEL, _DEEPEST, _DEPTH_LIMIT, _PROGRAM, _WATCH = (
    WORD[name] for name in ("fuel", "deepest", "depth_limit", "program", "watch")
)
_OUTCOME, _EFFECTS, _RUNNING, _OWN_STACK, _TOP = (
    WORD[name] for name in ("outcome", "effects", "running", "own_stack", "stack_top")
)
_ODDITY, _WIDEST = WORD["oddity"], WORD["widest"]


class Misfit(Exception):
    """The program was compiled for other types. Nothing has happened."""


class Outgrown(Exception):
    """The program was compiled for small ints, and has made a big one. Nothing has happened."""


class Meter:
    """The measures of one call."""

    most_nodes = NO_LIMIT
    nodes = max_depth = least_depth_limit = 0
    has_effects, oddity, widest = False, 0, 0  # see `runtime.state`
    compile_seconds = running = 0.0  # the second leaves out the copying
    stopped: "Status | None" = None
    heap: Heap | None = None  # while compiled code runs

    def compiled_in(self, seconds: float) -> None:
        """The call then starts afresh."""
        self.compile_seconds += seconds
        self.nodes = self.max_depth = 0

    def look(self) -> None:
        """Compiled code calls this a hundred times a second, which lets Python handle signals. It may raise."""

    def stop(self, status: "Status") -> NoReturn:
        self.stopped = status
        if self.heap:
            self.heap.stop()
        raise Stopped

    def read(self) -> None:
        if self.heap:
            self.nodes, self.max_depth = self.most_nodes - self.heap.words[_FUEL], self.heap.words[_DEEPEST]


def enter(
    heap: Heap, program: Linked, action: int, call: list[Any], keep: list[Any], pin: int, meter: Meter
) -> tuple[int, Any]:
    words, look = heap.words, meter.look
    with heap.lock:
        outer = words[: state.CALL_WORDS].tobytes() if heap.calls else None  # this call is from inside another
        words[_FUEL], words[_DEEPEST], words[_DEPTH_LIMIT] = (
            meter.most_nodes - meter.nodes,
            meter.max_depth,
            max(sys.getrecursionlimit(), meter.least_depth_limit),
        )
        words[_PROGRAM], words[_WATCH], words[_ODDITY], words[_WIDEST] = program.address, id(look), 0, 0
        meter.heap = heap
        heap.calls += 1
        try:
            clock.ring(heap.address, words)
            value = loading.runtime().enter(heap.address, action, call, keep, pin)
            outcome, meter.running = words[_OUTCOME], words[_RUNNING] * 1e-9
            meter.has_effects, meter.oddity, meter.widest = bool(words[_EFFECTS]), words[_ODDITY], words[_WIDEST]
            return outcome, value
        finally:
            heap.calls -= 1
            meter.read()
            meter.heap = None
            if outer is None:
                words[_OWN_STACK] = words[_TOP]
                clock.ALARMS.pop(heap.address, None)
            else:
                words[: state.CALL_WORDS] = memoryview(outer).cast("q")


def error_for(outcome: int, value: Any) -> BaseException:
    if outcome == protocol.MISFIT:
        return Misfit()
    if outcome == protocol.OUTGROWN:
        return Outgrown()
    return (
        value
        if isinstance(value, BaseException)
        else MemoryError("the changes of compiled code could not be written back")
    )
