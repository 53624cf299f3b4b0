"""Side effects where they matter: in cached functions (see `memos`), and in some special methods."""

from collections import deque
from collections.abc import Mapping
from types import CellType, FunctionType

import numpy as np

from clew.compiler import flow, parts, shapes
from clew.compiler.infer.program import Procedure, Program
from clew.compiler.ir import Function, Line
from clew.compiler.memos import Memo
from clew.compiler.obstacles import Obstacle
from clew.compiler.read.classes import CACHED
from clew.compiler.runtime import values
from clew.compiler.runtime.protocol import OPTIONAL, RESIDENT, WRITTEN_THROUGH
from clew.compiler.shapes import NOTHING, VALUE, Shape, Type

_CONSTANT = (values.SMALL, values.BIG, values.BOOL, values.FLOAT, values.STR, values.SINGLETON, values.BOXED)


def choose_residents(
    program: Program, called: Mapping[Function, Procedure], callees: Mapping[Function, list[Function]], is_lazy: bool
) -> None:
    for cached in (shape for shape in program.survey.shapes if shape.cls is CACHED):
        bodies = [
            function for function, procedure in called.items() if procedure.closure in cached.slot("function").type
        ]
        inside = [called[function] for function in flow.reachable(bodies, callees.__getitem__)]
        tables = cached.slot("table").type
        is_bounded, has_unseen = (cached.slot(name).type != shapes.NONE for name in ("maxsize", "unseen"))
        is_constant = all(map(_is_constant, flow.reachable(tables, program.contents)))
        if is_constant and not (is_bounded or is_lazy):
            is_needed = any(_has_effects(procedure) or _reads_variables(procedure) for procedure in inside)
            program.residents |= dict.fromkeys(tables, RESIDENT | WRITTEN_THROUGH | (0 if is_needed else OPTIONAL))
        elif is_constant and all(map(_is_pure, inside)):
            program.residents |= dict.fromkeys(tables, RESIDENT)
        elif (
            bodies and is_bounded and (has_unseen or _gives_mutables(program, tables) or any(map(_has_effects, inside)))
        ):
            code = called[bodies[0]].code.code
            cause = "it matters to this function what its cache holds, and compiled code can't reach a bounded one"
            fix = "use functools.cache, or lru_cache(maxsize=None)"
            program.obstacles.append(Obstacle(Line(code, code.co_firstlineno), cause, fix))


def check_special_methods(
    program: Program, called: Mapping[Function, Procedure], callees: Mapping[Function, list[Function]]
) -> None:
    """Compiled code hashes keys, compares them, and turns objects into text at other times than Python does."""
    has_keys = any(function.name == "__hash__" for function in called)
    names = ("__str__", "__repr__", *(("__hash__", "__eq__") if has_keys else ()))
    for method in (function for function in called if function.name in names):
        if any(called[function].has_effects for function in flow.reachable([method], callees.__getitem__)):
            code = called[method].code.code
            cause, fix = f"{code.co_qualname} has side effects", "take the printing or counting out of it"
            program.obstacles.append(Obstacle(Line(code, code.co_firstlineno), cause, fix))


def _is_pure(procedure: Procedure) -> bool:
    reads_data = _reads_variables(procedure) or not all(all(map(_is_code, slot.type)) for slot in procedure.globals)
    return not (procedure.has_effects or reads_data or any(map(_may_change, procedure.uses)))


def _reads_variables(procedure: Procedure) -> bool:
    return any(slot.is_written for slot in procedure.globals)


def _is_code(shape: Shape) -> bool:
    return shape.family in (shapes.Static, FunctionType) or shape.cls in (CACHED, property, staticmethod, classmethod)


def _is_mutable(shape: Shape) -> bool:
    if shape.family is shapes.Instance:
        return not getattr(getattr(shape.cls, "__dataclass_params__", None), "frozen", False)
    return shape.family in (list, set, dict, deque, CellType)


def _gives_mutables(program: Program, tables: Type) -> bool:
    results = NOTHING.union(*(shape.slot(VALUE).type for shape in tables))
    return any(map(_is_mutable, flow.reachable(results, program.contents)))


def _is_constant(shape: Shape) -> bool:
    return shape.kind in _CONSTANT or shape.family in (tuple, frozenset) or shape.cls is Memo


def _may_change(shape: Shape) -> bool:
    """Between one call and the next."""
    if shape.cls is CellType:
        contents = shape.slot("contents")
        return shape.is_given and (contents.is_written or not all(map(_is_code, contents.type)))
    return (
        shape.is_given
        and (not parts.is_frozen(shape) or shape.family is np.ndarray)
        and shape.cls not in (CACHED, Memo)
    )


def _has_effects(procedure: Procedure) -> bool:
    return procedure.has_effects or any(
        _may_change(shape) and any(slot.is_written for slot in shape.slots.values()) for shape in procedure.uses
    )
