"""Decodes a code object into runs of instructions, and irons out what differs between versions only in spelling."""

import dis
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType
from typing import NamedTuple

VERSION = sys.version_info[:2]

_SYNONYMS = {
    **dict.fromkeys(("COPY_FREE_VARS", "EXTENDED_ARG", "NOT_TAKEN", "PRECALL", "RESUME"), "NOP"),
    **dict.fromkeys(("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"), "JUMP"),
    **{
        f"POP_JUMP_{direction}_IF_{test}": f"POP_JUMP_IF_{test}"
        for direction in ("FORWARD", "BACKWARD")
        for test in ("TRUE", "FALSE", "NONE", "NOT_NONE")
    },
    "LOAD_CLOSURE": "LOAD_FAST",
    "LOAD_FAST_BORROW": "LOAD_FAST",
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": "LOAD_FAST_LOAD_FAST",
    "POP_ITER": "POP_TOP",
    **({"LOAD_FAST": "LOAD_FAST_CHECK"} if VERSION == (3, 11) else {}),
}
_NAMES = [_SYNONYMS.get(name, name) for name in dis.opname]
_PAIRS = {
    "LOAD_FAST_LOAD_FAST": ("LOAD_FAST", "LOAD_FAST"),
    "STORE_FAST_LOAD_FAST": ("STORE_FAST", "LOAD_FAST"),
    "STORE_FAST_STORE_FAST": ("STORE_FAST", "STORE_FAST"),
}
_INTRINSICS = {
    2: "IMPORT_STAR",
    3: "STOPITERATION_ERROR",
    4: "ASYNC_GEN_WRAP",
    5: "UNARY_POSITIVE",
    6: "LIST_TO_TUPLE",
}
_DIRECTIONS = {
    opcode: -1 if "BACKWARD" in dis.opname[opcode] else 1
    for opcode in dis.hasjrel
    if dis.opname[opcode] != "END_ASYNC_FOR"  # its argument is only for debuggers
}
_NO_FALLTHROUGH = {"JUMP", "RAISE_VARARGS", "RERAISE", "RETURN_CONST", "RETURN_VALUE"}
_TESTS_TRUTH = {"POP_JUMP_IF_FALSE", "POP_JUMP_IF_TRUE", "UNARY_NOT"}
_INLINED_BUILTIN = ["COPY", "LOAD_COMMON_CONSTANT", "IS_OP"]
_COMPARISON_SHIFT = {(3, 11): 0, (3, 12): 4}.get(VERSION, 5)


class Handler(NamedTuple):
    target: int
    depth: int  # how much of the stack it keeps
    lasti: bool  # whether it finds an instruction's offset under the exception


@dataclass(slots=True)
class Instruction:
    name: str
    arg: int
    line: int
    handler: Handler | None
    target: int | None = None  # like a handler's, an index into the instructions


@dataclass(slots=True, eq=False)
class Run:
    """A basic block of bytecode, all under one handler."""

    instructions: list[Instruction]
    handler: Handler | None
    following: "Run | None" = field(default=None, repr=False)
    target: "Run | None" = field(default=None, repr=False)
    catcher: "Run | None" = field(default=None, repr=False)
    heads_loop: bool = False

    def successors(self) -> Iterator["Run"]:
        return filter(None, (self.catcher, self.target, self.following))


def decode(code: CodeType) -> list[Instruction]:
    raw = code.co_code
    lines: list[int | None] = []
    for start, end, number in code.co_lines():
        lines += [number] * ((end - start) // 2)
    lines += [None] * (len(raw) // 2 - len(lines))

    # Until all are decoded, positions are counted in words of bytecode.
    words = [word for word, opcode in enumerate(raw[::2]) if opcode]  # the rest are inline caches
    indices = [0] * (len(raw) // 2 + 1)
    instructions: list[Instruction] = []
    line, extension = code.co_firstlineno, 0
    for word, following in zip(words, [*words[1:], len(raw) // 2], strict=True):
        opcode, arg = raw[2 * word], raw[2 * word + 1] | extension
        extension = arg << 8 if opcode == dis.EXTENDED_ARG else 0
        line = lines[word] or line
        if (name := _NAMES[opcode]) != "NOP":
            target = following + _DIRECTIONS[opcode] * arg if opcode in _DIRECTIONS else None
            _append(instructions, Instruction(name, arg, line, None, target))
        indices[following] = len(instructions)

    for instruction in instructions:
        if instruction.target is not None:
            instruction.target = indices[instruction.target]
    if code.co_exceptiontable:
        _attach_handlers(code, instructions, indices)
    return instructions


def _attach_handlers(code: CodeType, instructions: list[Instruction], indices: list[int]) -> None:
    for entry in dis.Bytecode(code).exception_entries:  # type: ignore[attr-defined]
        handler = Handler(indices[entry.target // 2], entry.depth, entry.lasti)
        for instruction in instructions[indices[entry.start // 2] : indices[entry.end // 2]]:
            instruction.handler = handler
    for instruction in instructions:
        if instruction.handler:
            # PUSH_EXC_INFO cannot fail, and the handler that covers it needs the value that it makes.
            cannot_fail = instruction.name == "PUSH_EXC_INFO"
            instruction.handler = None if cannot_fail else _needed(instruction.handler, instructions)


def _append(instructions: list[Instruction], new: Instruction) -> None:
    name = new.name
    if name in _PAIRS:
        first, new.name = _PAIRS[name]
        instructions.append(Instruction(first, new.arg >> 4, new.line, None))
        new.arg &= 15
    elif name == "COMPARE_OP":
        instructions.append(Instruction(name, new.arg >> _COMPARISON_SHIFT, new.line, None))
        if VERSION < (3, 13) or not new.arg & 16:
            return
        new.name = "TO_BOOL"
    elif name == "CALL_INTRINSIC_1":
        new.name = _INTRINSICS.get(new.arg, name)
    elif name == "SET_FUNCTION_ATTRIBUTE" and instructions[-1].name == "MAKE_FUNCTION":
        instructions[-1].arg |= new.arg
        return
    elif name in _TESTS_TRUTH:
        if instructions[-1].name == "TO_BOOL":
            instructions[-1].name = "NOP"
        elif [instruction.name for instruction in instructions[-3:]] == _INLINED_BUILTIN:
            # 3.14 has a loop of its own for `any(x for ...)` and the like, and jumps over it to the plain call.
            for instruction in instructions[-3:]:
                instruction.name = "NOP"
            new.name = "JUMP"
    instructions.append(new)


def _needed(handler: Handler | None, instructions: list[Instruction]) -> Handler | None:
    """Looks past the handlers that Python adds where the user wrote no `try`."""
    if handler is None:
        return None
    first = instructions[handler.target]
    if first.name == "STOPITERATION_ERROR":
        return None
    if first.name == "CLEANUP_THROW":
        return _needed(first.handler, instructions)
    if first.name == "SWAP" and not _needed(first.handler, instructions):
        return None  # it restores the variables that a comprehension hid, and nothing is left to read them
    return handler


def split(instructions: list[Instruction]) -> list[Run]:
    """The reachable runs in reverse postorder: each comes after all that lead to it, except round a loop."""
    leaders, handler = {0}, None
    for index, instruction in enumerate(instructions):
        if instruction.handler != handler:
            handler = instruction.handler
            leaders.update((index, handler.target) if handler else (index,))
        if instruction.target is not None:
            leaders.update((index + 1, instruction.target))
        elif instruction.name in _NO_FALLTHROUGH:
            leaders.add(index + 1)
    starts = sorted(leaders - {len(instructions)})
    spans = list(zip(starts, [*starts[1:], len(instructions)], strict=True))
    runs = {start: Run(instructions[start:end], instructions[start].handler) for start, end in spans}
    for start, end in spans:
        run, last = runs[start], instructions[end - 1]
        run.following = None if last.name in _NO_FALLTHROUGH else runs.get(end)
        run.target = None if last.target is None else runs[last.target]
        run.catcher = runs[run.handler.target] if run.handler else None

    order, finished, path = [], {runs[0]: False}, [(runs[0], runs[0].successors())]
    while path:
        for run in path[-1][1]:
            if run not in finished:
                finished[run] = False
                path.append((run, run.successors()))
                break
            run.heads_loop |= not finished[run]
        else:
            run = path.pop()[0]
            finished[run] = True
            order.append(run)
    return order[::-1]


def intercepts_close(handler: Handler | None, instructions: list[Instruction], code: CodeType) -> bool:
    """Whether GeneratorExit, raised under this handler, would run some of the user's code."""
    while handler:
        at = handler.target
        if instructions[at].name == "PUSH_EXC_INFO":
            at += 1
            while instructions[at].name not in ("RERAISE", "WITH_EXCEPT_START"):
                test = _clause_test(instructions, at)
                if test is None:
                    return True  # `finally`, or a bare `except`
                names = {
                    code.co_names[instruction.arg >> 1]
                    for instruction in instructions[at:test]
                    if instruction.name == "LOAD_GLOBAL"
                }
                if names & {"BaseException", "GeneratorExit"}:
                    return True
                next_clause = instructions[test + 1].target
                if next_clause is None:
                    break  # `except*`, which is an obstacle already
                at = next_clause
        handler = instructions[at].handler
    return False


def _clause_test(instructions: list[Instruction], start: int) -> int | None:
    for at in range(start, len(instructions)):
        if instructions[at].name in ("CHECK_EXC_MATCH", "CHECK_EG_MATCH"):
            return at
        if instructions[at].name in ("PUSH_EXC_INFO", "RERAISE"):
            break
    return None
