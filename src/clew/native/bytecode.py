"""Reads and edits bytecode, which every function has, even one typed at the REPL with no source."""

import dis
import inspect
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

ATTRIBUTE_OPS = {"LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR"}
# What may stand between the name `super` and the method looked up on it.
SUPER_CALL_OPS = {"LOAD_GLOBAL", "LOAD_DEREF", "LOAD_FAST", "LOAD_FAST_BORROW", "PRECALL", "CALL"}
# The inline cache that follows a LOAD_GLOBAL; its size depends on the Python version.
GLOBAL_CACHE_BYTES = len((lambda: dis).__code__.co_code) - len((lambda value: value).__code__.co_code)


@lru_cache(maxsize=1024)
def instructions(code: CodeType) -> tuple[dis.Instruction, ...]:
    return tuple(dis.get_instructions(code))


def nested_codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_codes(constant)


def _names(code: CodeType, operations: set[str]) -> set[str]:
    return {
        instruction.argval
        for part in nested_codes(code)
        for instruction in instructions(part)
        if instruction.opname in operations
    }


def attribute_names(code: CodeType) -> set[str]:
    return _names(code, ATTRIBUTE_OPS)


def global_names(code: CodeType) -> set[str]:
    return _names(code, {"LOAD_GLOBAL"})


def cell_names(code: CodeType) -> set[str]:
    return _names(code, {"LOAD_DEREF"})


def bind_direct_calls(function: FunctionType, classes: list[type]) -> tuple[CodeType, dict[str, Any]]:
    """Turn `super().name(...)`, and a method's call to itself, into calls of plain functions.

    Numba knows no `super`, and allows recursion only through a global name. Returns the new code and
    the globals that it needs. A call with no room for the edit is left for the compiler to report.
    """
    code = function.__code__
    if not {"super", function.__name__} & set(code.co_names) or not code.co_argcount:
        return code, {}
    steps = instructions(code)
    edited = bytearray(code.co_code)
    callees: dict[str, Any] = {}
    for first, last, callee, then in _direct_calls(function, steps, classes):
        name = f"{callee.__qualname__} at {steps[first].offset}"
        operand = 2 * (len(code.co_names) + len(callees))
        new = bytes([dis.opmap["LOAD_GLOBAL"], operand % 256]) + bytes(GLOBAL_CACHE_BYTES) + then
        start, end = steps[first].offset, steps[last + 1].offset
        if operand < 256 and len(new) <= end - start:
            edited[start:end] = new + bytes([dis.opmap["NOP"], 0]) * ((end - start - len(new)) // 2)
            callees[name] = callee
    return code.replace(co_code=bytes(edited), co_names=(*code.co_names, *callees)), callees


def _direct_calls(
    function: FunctionType, steps: tuple[dis.Instruction, ...], classes: list[type]
) -> Iterator[tuple[int, int, FunctionType, bytes]]:
    """Each call's first and last instruction, its callee, and the instruction that puts `self` above it."""
    code = function.__code__
    receiver = code.co_varnames[0]
    for first, step in enumerate(steps):
        if step.opname == "LOAD_GLOBAL" and step.argval == "super" and receiver not in code.co_cellvars:
            last = next(i for i in range(first, len(steps)) if steps[i].opname not in SUPER_CALL_OPS)
            if _loads_method(steps[last]):
                owner = _super_owner(function, steps[first + 1 : last])
                callee = _inherited(owner, steps[last].argval, classes)
                if isinstance(callee, FunctionType):
                    yield first, last, callee, bytes([dis.opmap["LOAD_FAST"], 0])
        elif _loads_method(step) and step.argval == function.__name__ and step.opname != "LOAD_SUPER_ATTR":
            loaded = steps[first - 1].argval
            on_self = (loaded[-1] if isinstance(loaded, tuple) and loaded else loaded) == receiver
            if on_self and any(inspect.getattr_static(cls, step.argval, None) is function for cls in classes):
                yield first, first, function, bytes([dis.opmap["SWAP"], 2])


def _loads_method(step: dis.Instruction) -> bool:
    if "LOAD_SUPER_ATTR" not in dis.opmap:  # Python 3.11
        return step.opname == "LOAD_METHOD"
    return step.opname in ("LOAD_ATTR", "LOAD_SUPER_ATTR") and bool((step.arg or 0) & 1)


def _super_owner(function: FunctionType, arguments: tuple[dis.Instruction, ...]) -> Any:
    """The class whose parents `super` searches: its first argument, or the class that holds the method."""
    named = next((argument for argument in arguments if argument.opname in ("LOAD_GLOBAL", "LOAD_DEREF")), None)
    if named and named.opname == "LOAD_GLOBAL":
        return function.__globals__.get(named.argval)
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    cell = cells.get(named.argval if named else "__class__")
    return cell and cell.cell_contents


def _inherited(owner: Any, name: str, classes: list[type]) -> Any:
    for order in (cls.__mro__ for cls in classes if owner in cls.__mro__):
        return next((vars(base)[name] for base in order[order.index(owner) + 1 :] if name in vars(base)), None)
    return None
