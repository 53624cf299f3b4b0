"""Object files for the runtime and for programs."""

import importlib
import math
import pkgutil
from collections.abc import Callable
from types import FunctionType
from typing import Any, NoReturn

from clew.compiler import flow, runtime
from clew.compiler.emit.module import Behaviour, Module, routine_name
from clew.compiler.ir import Function
from clew.compiler.lower.routines import lower_routine
from clew.compiler.passes import cleaning
from clew.compiler.passes.inlining import inline_routines
from clew.compiler.runtime.primitives import marks
from clew.native import machine

NOT_COMPILED = {"primitives", "state", "hosted", "wording"}
TINY = 8  # operations


def _routines() -> dict[FunctionType, Function]:
    modules = [
        importlib.import_module(f"{runtime.__name__}.{module.name}")
        for module in pkgutil.iter_modules(runtime.__path__)
        if module.name not in NOT_COMPILED
    ]
    found = [
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, FunctionType) and value.__module__ == module.__name__
    ]
    return {routine: lower_routine(routine) for routine in found if "interpreted" not in marks(routine)}


def _behaviour(routines: dict[FunctionType, Function]) -> Behaviour:
    callers: dict[Any, list[FunctionType]] = {None: [], **{routine: [] for routine in routines}}
    for routine, function in routines.items():
        for block in function.blocks() if "contained" not in marks(routine) else ():
            for op in block.ops if block.handler is None else ():
                if op.name in ("call", "throw"):  # the detail is None for a throw, and for a call of the program
                    callers[op.detail].append(routine)
    raising = [routine_name(routine) for routine in flow.reachable(callers[None], callers.__getitem__)]
    return Behaviour(
        raising, [routine_name(routine) for routine in routines if routine.__annotations__["return"] is NoReturn]
    )


def compile_runtime() -> tuple[list[bytes], list[str], Behaviour]:
    """The object files, their symbols, and what those functions do.

    Everyone's first call waits for this, so only the hot functions get a good code generator and all their inlining.
    """
    routines = _routines()
    behaviour = _behaviour(routines)

    def flatten(routine: FunctionType) -> list[FunctionType]:
        inline_routines(routines[routine], math.inf if "hot" in marks(routine) else TINY)
        cleaning.tidy(routines[routine])
        return [op.detail for op in routines[routine].ops() if op.name == "call" and op.detail]

    needed = flow.reachable([routine for routine in routines if "inline" not in marks(routine)], flatten)
    hot, rest = Module(behaviour), Module(behaviour)
    for routine in needed:
        (hot if marks(routine) & {"hot", "inline"} else rest).define(routine, routines[routine])
    files = [compile_module(hot, machine.tidy), compile_module(rest, machine.tidy, is_quick=True)]
    return files, [f"clew.{routine_name(routine)}" for routine in needed], behaviour


def compile_module(module: Module, optimise: Callable[[Any], None], is_quick: bool = False) -> bytes:
    text = str(module)
    with machine.LOCK:
        parsed = machine.parse(text)
        optimise(parsed)
        return machine.emit(parsed, 0 if is_quick else 2)
