"""Turns the bytecode of CPython 3.11 to 3.14 into IR."""

from functools import lru_cache
from types import CodeType

from clew.compiler.ir import Block, Function, Line
from clew.compiler.read.bytecode import decode, split
from clew.compiler.read.frame import Frame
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
    for block in function.blocks():
        block.ops[-1].exits = tuple(map(_destination, block.ops[-1].exits))
    return function


def _destination(block: Block) -> Block:
    """Looks past blocks that only jump: those on the edges that needed no copies."""
    passed = set()
    while block.ops[0].name == "jump" and block not in passed:
        passed.add(block)
        block = block.ops[0].exits[0]
    return block
