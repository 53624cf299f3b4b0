"""Object files for the runtime and for programs."""

import importlib
import pkgutil
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any, NoReturn

from clew.compiler import flow, runtime
from clew.compiler.emit.module import Behaviour, Module, marks, routine_name
from clew.compiler.lower.routines import lower_routine
from clew.native import machine

NOT_COMPILED = {"primitives", "state", "hosted", "wording"}


def routines() -> Iterable[FunctionType]:
    for found in pkgutil.iter_modules(runtime.__path__):
        if found.name not in NOT_COMPILED:
            module = importlib.import_module(f"{runtime.__name__}.{found.name}")
            for value in vars(module).values():
                if isinstance(value, FunctionType) and value.__module__ == module.__name__:
                    if "interpreted" not in marks(value):
                        yield value


def _behaviour(everything: list[FunctionType]) -> Behaviour:
    callers: dict[Any, list[FunctionType]] = {None: [], **{routine: [] for routine in everything}}
    for routine in everything:
        for block in lower_routine(routine).blocks():
            for op in block.ops if block.handler is None else ():
                if op.name in ("call", "throw"):  # the detail is None for a throw, and for a call of the program
                    callers[op.detail].append(routine)
    raising = set(flow.reachable(callers[None], lambda it: callers[it] * ("contained" not in marks(it))))
    return Behaviour(
        [routine_name(it) for it in everything if it in raising and "contained" not in marks(it)],
        [routine_name(it) for it in everything if it.__annotations__["return"] is NoReturn],
    )


def compile_runtime() -> tuple[bytes, list[str], Behaviour]:
    """The object file, the symbols that programs may use, and what those functions do."""
    everything = list(routines())
    behaviour = _behaviour(everything)
    inlined = [it for it in everything if "inline" in marks(it)]
    called_inline = {op.detail for it in inlined for op in lower_routine(it).ops() if op.name == "call"}
    shared = [it for it in everything if it not in inlined and (it in called_inline or it.__name__[0] != "_")]
    module = Module(behaviour, is_runtime=True)
    for routine in shared:
        module.export(routine)
    return compile_module(module, machine.tidy), [f"clew.{routine_name(it)}" for it in shared], behaviour


def compile_module(module: Module, optimise: Callable[[Any], None] = machine.optimise) -> bytes:
    text = str(module)
    with machine.LOCK:
        parsed = machine.parse(text)
        optimise(parsed)
        return machine.emit(parsed)
