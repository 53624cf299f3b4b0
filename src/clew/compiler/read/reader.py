"""Turns the bytecode of CPython 3.11 to 3.14 into IR."""

from functools import lru_cache
from types import CodeType

from clew.compiler import flow
from clew.compiler.ir import Function, Line, Op
from clew.compiler.read.bytecode import decode, split
from clew.compiler.read.frame import NO_VALUE, Frame
from clew.compiler.read.opcodes import ACTIONS, unknown


def read(code: CodeType) -> Function:
    """The IR of a code object. Every caller gets the same one, so none may change it."""
    return _read(id(code), code)  # code objects from different files can be equal


@lru_cache(maxsize=4096)
def _read(identity: int, code: CodeType) -> Function:
    instructions = decode(code)
    runs = split(instructions)
    frame = Frame(code, instructions)
    frame.go(runs[0], frame.entry, [])
    for run in runs:
        frame.enter(run)
        for instruction in run.instructions:
            if instruction.line != frame.lines[0].number:
                frame.lines = (Line(code, instruction.line),)
            action = ACTIONS.get(instruction.name) or unknown(instruction.name)
            action(frame, instruction.arg)
        if run.following:
            frame.go(run.following, frame.block, frame.stack)

    function = Function(code.co_qualname, frame.parameters, frame.entry)
    flow.skip_jumps(function.blocks())  # those on the edges that needed no copies
    _start_unbound(function, set(frame.variables) - set(frame.parameters), (Line(code, code.co_firstlineno),))
    return function


def _start_unbound(function: Function, variables: set[str], lines: tuple[Line, ...]) -> None:
    """Only those that may be read unassigned. Most others then have one assignment, which later stages can follow."""
    early = flow.live_in(function.blocks(), variables)[function.entry]
    function.entry.ops[:0] = [Op("copy", (name,), (NO_VALUE,), lines=lines) for name in sorted(early)]
