"""One call into a compiled program, or the steps of a generator that it returned."""

from collections.abc import Generator
from typing import Any, NamedTuple

from clew.compiler import heaps
from clew.compiler.entering import Meter, enter, error_for
from clew.compiler.heaps import Heap
from clew.compiler.linking import Linked
from clew.compiler.parts import Call
from clew.compiler.runtime import protocol
from clew.compiler.runtime.hosted import Abandoned
from clew.errors import CompileError

_STEPPING = (protocol.NEXT, protocol.LIST_ALL)


def _enter(
    heap: Heap, program: Linked, action: int, call: list[Any], keep: list[Any], pin: int, meter: Meter
) -> tuple[int, Any]:
    outcome, value = enter(heap, program, action, call, keep, pin, meter)
    if outcome == protocol.RAISED and type(value) is Abandoned and (meter.has_effects or action in _STEPPING):
        value = CompileError(f"compiled code can't go on, since {value}; run this function without clew.fast")
    return outcome, value


def run(program: Linked, call: Call, meter: Meter) -> Any:
    """Raises Misfit or Outgrown, or Abandoned if Python should make the call instead."""
    heap = heaps.own_heap()
    if program.is_lazy:
        return Stepper(heap, program, call, meter)
    outcome, value = _enter(heap, program, protocol.CALL, call, [], 0, meter)
    heaps.give_back(heap)
    if outcome == protocol.RETURNED:
        return value
    raise error_for(outcome, value)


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
            raise error_for(outcome, value)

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
            raise error_for(outcome, value)
        steps, running, step = value
        return Trial(running * 1e-9, steps * step * 1e-9, steps * step >= int(seconds * 1e9))

    def list_into(self, items: list[Any]) -> None:
        outcome, value = _enter(self._heap, self._program, protocol.LIST_ALL, items, self._keep, self._pin, self._meter)
        if outcome != protocol.FINISHED:
            raise error_for(outcome, value)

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
                raise error_for(outcome, value)
            try:
                sent = yield value
            except Exception as error:
                if self._program.description.has_guarded_yield:
                    raise CompileError("a compiled generator can't catch what is thrown into it") from error
                raise
            if sent is not None:
                raise CompileError("a compiled generator can't be sent a value; run this function without clew.fast")
