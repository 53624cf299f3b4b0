"""One call into a compiled program, or the steps of a generator that it returned."""

import sys
from collections.abc import Generator
from typing import Any, NamedTuple, NoReturn

from clew.compiler import heaps, loading
from clew.compiler.heaps import WORD, Heap
from clew.compiler.linking import Linked
from clew.compiler.parts import Call
from clew.compiler.runtime import protocol, state
from clew.compiler.runtime.hosted import Abandoned, Stopped
from clew.core import clock
from clew.errors import CompileError
from clew.running.result import Status

_FUEL, _DEEPEST, _DEPTH_LIMIT, _PROGRAM, _WATCH = (
    WORD[name] for name in ("fuel", "deepest", "depth_limit", "program", "watch")
)
_OUTCOME, _EFFECTS, _RUNNING, _OWN_STACK, _TOP = (
    WORD[name] for name in ("outcome", "effects", "running", "own_stack", "stack_top")
)
_STEPPING = (protocol.NEXT, protocol.LIST_ALL)
NO_LIMIT = 2**63 - 1


class Misfit(Exception):
    """The program was compiled for other types. Nothing has happened."""


class Outgrown(Exception):
    """The program was compiled for small ints, and has made a big one. Nothing has happened."""


class Meter:
    """The measures of one call."""

    most_nodes = NO_LIMIT
    nodes = max_depth = 0
    compile_seconds = running = 0.0  # the second leaves out the copying
    stopped: Status | None = None
    heap: Heap | None = None  # while compiled code runs

    def compiled_in(self, seconds: float) -> None:
        """The call then starts afresh."""
        self.compile_seconds += seconds
        self.nodes = self.max_depth = 0

    def look(self) -> None:
        """Compiled code calls this a hundred times a second, which lets Python handle signals. It may raise."""

    def stop(self, status: Status) -> NoReturn:
        self.stopped = status
        if self.heap:
            self.heap.stop()
        raise Stopped

    def read(self) -> None:
        if self.heap:
            self.nodes, self.max_depth = self.most_nodes - self.heap.words[_FUEL], self.heap.words[_DEEPEST]


def _enter(
    heap: Heap, program: Linked, action: int, call: list[Any], keep: list[Any], pin: int, meter: Meter
) -> tuple[int, Any]:
    words, look = heap.words, meter.look
    with heap.lock:
        outer = words[: state.CALL_WORDS].tobytes() if heap.calls else None  # this call is from inside another
        words[_FUEL], words[_DEEPEST], words[_DEPTH_LIMIT] = (
            meter.most_nodes - meter.nodes,
            meter.max_depth,
            sys.getrecursionlimit(),
        )
        words[_PROGRAM], words[_WATCH] = program.address, id(look)
        meter.heap = heap
        heap.calls += 1
        try:
            clock.ring(heap.address, words)
            value = loading.runtime().enter(heap.address, action, call, keep, pin)
            outcome, meter.running = words[_OUTCOME], words[_RUNNING] * 1e-9
            if outcome == protocol.RAISED and type(value) is Abandoned and (words[_EFFECTS] or action in _STEPPING):
                value = CompileError(f"compiled code can't go on, since {value}; run this function without clew.fast")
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


def run(program: Linked, call: Call, meter: Meter) -> Any:
    """Raises Misfit or Outgrown, or Abandoned if Python should make the call instead."""
    heap = heaps.own_heap()
    if program.is_lazy:
        return Stepper(heap, program, call, meter)
    outcome, value = _enter(heap, program, protocol.CALL, call, [], 0, meter)
    heaps.give_back(heap)
    if outcome == protocol.RETURNED:
        return value
    raise _error(outcome, value)


def _error(outcome: int, value: Any) -> BaseException:
    if outcome == protocol.MISFIT:
        return Misfit()
    if outcome == protocol.OUTGROWN:
        return Outgrown()
    return (
        value
        if isinstance(value, BaseException)
        else MemoryError("the changes of compiled code could not be written back")
    )


class Trial(NamedTuple):
    running: float  # seconds in compiled code
    stepping: float  # what it would have cost to hand each item to Python
    has_more: bool


class _Brief(Meter):
    def __init__(self) -> None:
        self._ticks = 0

    def look(self) -> None:
        self._ticks += 1
        if self._ticks > 1:  # the first may come at once
            self.stop("time_limit")


class Stepper:
    """A generator that is suspended in compiled code."""

    def __init__(self, heap: Heap, program: Linked, call: Call, meter: Meter) -> None:
        self._heap, self._program, self._call, self._meter = heap, program, call, meter
        self._keep: list[Any] = []
        with heap.lock:
            self._pin = heap.new_pin()
        outcome, value = _enter(heap, program, protocol.START_GENERATOR, call, self._keep, self._pin, meter)
        if outcome != protocol.RETURNED:
            raise _error(outcome, value)

    def __del__(self) -> None:
        self._heap.free_pin(self._pin)

    def trial(self, seconds: float) -> Trial | None:
        """Run a copy of the generator, for as many steps as would take Python this long, if that leaves no trace."""
        if not self._program.description.can_be_tried:
            return None
        outcome, value = _enter(self._heap, self._program, protocol.TRY, self._call, [], int(seconds * 1e9), _Brief())
        if isinstance(value, Exception) and not value.__traceback__:  # the generator's own, which it will raise again
            return None
        if outcome != protocol.RETURNED:
            raise _error(outcome, value)
        steps, running, step = value
        return Trial(running * 1e-9, steps * step * 1e-9, steps * step >= int(seconds * 1e9))

    def list_into(self, items: list[Any]) -> None:
        outcome, value = _enter(self._heap, self._program, protocol.LIST_ALL, items, self._keep, self._pin, self._meter)
        if outcome != protocol.FINISHED:
            raise _error(outcome, value)

    def steps(self) -> Generator[Any, Any, Any]:
        arguments = self._heap, self._program, protocol.NEXT, self._call, self._keep, self._pin, self._meter
        while True:
            outcome, value = _enter(*arguments)
            if outcome == protocol.FINISHED:
                return self._call.result
            if outcome == protocol.MISFIT:
                raise CompileError(
                    "between two steps of a compiled generator, something that it uses got a value of a new type; "
                    "change a copy instead, or run this function without clew.fast"
                )
            if outcome == protocol.RAISED:
                raise _error(outcome, value)
            try:
                sent = yield value
            except Exception as error:
                if self._program.description.has_guarded_yield:
                    raise CompileError("a compiled generator can't catch what is thrown into it") from error
                raise
            if sent is not None:
                raise CompileError("a compiled generator can't be sent a value; run this function without clew.fast")
