"""What clew adds to Numba's pipeline for one function."""

from typing import Any

import numpy as np
from numba import types
from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions, get_definition, guard

from clew.native.compiler import refusals
from clew.native.compiler.arithmetic import OPERATORS, truth
from clew.native.compiler.state import StateType
from clew.native.layout import RAISED
from clew.native.survey import Constant, Method, Opaque

WIDENING = ["bool", "int64", "uint64", "float64"]


class _Pass(FunctionPass):
    def __init__(self) -> None:
        super().__init__()


def _statements(function: Any) -> list[Any]:
    return [statement for block in function.blocks.values() for statement in block.body]


def _definition(function: Any, variable: Any) -> Any:
    return guard(get_definition, function, variable)


def _is_expression(value: Any, operation: str) -> bool:
    return isinstance(value, ir.Expr) and value.op == operation


def _known_value(function: Any, variable: Any) -> Any:
    """A variable's value if it is a constant, a global or a member of a module; else None."""
    found = _definition(function, variable)
    if isinstance(found, ir.Const | ir.Global | ir.FreeVar):
        return found.value
    if _is_expression(found, "getattr"):
        return getattr(_known_value(function, found.value), found.attr, None)
    return None


def _owner(state: Any, variable: Any) -> StateType | None:
    found = _definition(state.func_ir, variable)
    kind = state.args[found.index] if isinstance(found, ir.Arg) else None
    return kind if isinstance(kind, StateType) else None


def _without_sources(statements: list[Any], result: Any) -> list[Any]:
    """The statements that do more than compute `result`."""
    dropped, needed, kept = {result.name}, set[str](), []
    for statement in reversed(statements):
        target = statement.target.name if isinstance(statement, ir.Assign) else None
        reads = {variable.name for variable in statement.list_vars()}
        if target in dropped - needed and not isinstance(statement.value, ir.Arg):
            dropped |= reads
        else:
            needed |= reads
            kept.append(statement)
    return kept[::-1]


@register_pass(mutates_CFG=True, analysis_only=False)
class SimplifyRaises(_Pass):
    """Reduce `raise` to the exception's name and constant arguments.

    Formatting a message takes seconds to compile, if it compiles at all. The engine gets the real
    exception by running the failed step again in Python.
    """

    _name = "clew_simplify_raises"

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        for block in function.blocks.values():
            end = block.terminator
            if not isinstance(end, ir.Raise) or end.exception is None:
                continue
            call = _definition(function, end.exception)
            called = _is_expression(call, "call")
            kind = _known_value(function, call.func if called else end.exception)
            if isinstance(kind, type) and issubclass(kind, BaseException):
                arguments = [_known_value(function, argument) for argument in call.args] if called else []
                if not all(isinstance(argument, str | int | float) for argument in arguments):
                    arguments = []
                name = f"{kind.__module__}.{kind.__qualname__}"
                kept = _without_sources(block.body[:-1], end.exception)
                block.body = [*kept, ir.StaticRaise(RuntimeError, (RAISED, name, *arguments), end.loc)]
        function._definitions = build_definitions(function.blocks)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class FoldSettings(_Pass):
    """Put None and constant flags in place, so that the branches they rule out are never typed."""

    _name = "clew_fold_settings"

    def run_pass(self, state: Any) -> bool:
        for statement in _statements(state.func_ir):
            value = getattr(statement, "value", None)
            if _is_expression(value, "getattr") and (owner := _owner(state, statement.value.value)):
                member = owner.members.get(statement.value.attr)
                if isinstance(member, Constant) and isinstance(member.value, bool | None):
                    statement.value = ir.Const(member.value, statement.loc)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class UseCarefulOperators(_Pass):
    """Swap in the operators of `arithmetic`, and read `int`, `float` and `bool` as dtypes where they are arguments."""

    _name = "clew_use_careful_operators"

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        for value in [statement.value for statement in _statements(function) if isinstance(statement, ir.Assign)]:
            if _is_expression(value, "binop") or _is_expression(value, "inplace_binop"):
                self._swap_operator(value)
            elif _is_expression(value, "call") and _known_value(function, value.func) is not isinstance:
                self._swap_globals(function, value)
        return True

    def _swap_operator(self, expression: Any) -> None:
        expression.fn = OPERATORS.get(expression.fn, expression.fn)
        if expression.op == "inplace_binop":
            expression.immutable_fn = OPERATORS.get(expression.immutable_fn, expression.immutable_fn)

    def _swap_globals(self, function: Any, call: Any) -> None:
        callee = _definition(function, call.func)
        if isinstance(callee, ir.Global) and callee.value is bool and len(call.args) == 1:
            callee.value = truth
        for argument in (*call.args, *dict(call.kws).values()):
            found = _definition(function, argument)
            if isinstance(found, ir.Global) and isinstance(found.value, type) and found.value in (bool, int, float):
                found.value = np.dtype(found.value).type


@register_pass(mutates_CFG=False, analysis_only=True)
class RefuseUnusable(_Pass):
    """Report the common reasons that a function can't be compiled, in the user's terms."""

    _name = "clew_refuse_unusable"

    def run_pass(self, state: Any) -> bool:
        for statement in _statements(state.func_ir):
            if isinstance(statement, ir.SetAttr):
                self._check_write(state, statement)
            elif isinstance(statement, ir.Assign):
                self._check_call(state, statement)
                self._check_read(state, statement)
        return False

    def _check_call(self, state: Any, statement: Any) -> None:
        call = statement.value
        callee = _known_value(state.func_ir, call.func) if _is_expression(call, "call") else None
        if state.flags.boundscheck and isinstance(callee, np.ufunc) and len(call.args) > callee.nin:
            raise refusals.unchecked(statement.loc, "an output argument", "assign the result: self.a[:] = ...")

    def _check_read(self, state: Any, statement: Any) -> None:
        value = statement.value
        if isinstance(value, ir.Global | ir.FreeVar) and isinstance(value.value, Opaque):
            raise refusals.unusable(statement.loc, value.name, value.value.what)
        if not _is_expression(value, "getattr"):
            return
        if value.attr == "flat" and state.flags.boundscheck and not _owner(state, value.value):
            raise refusals.unchecked(statement.loc, ".flat", "keep self.a.ravel() in an attribute of its own")
        if owner := _owner(state, value.value):
            member = owner.members.get(value.attr)
            if member is None:
                raise refusals.unset(statement.loc, value.attr)
            if isinstance(member, Opaque):
                raise refusals.unusable(statement.loc, f"self.{value.attr}", member.what)
        elif isinstance(member := getattr(_known_value(state.func_ir, value.value), value.attr, None), Opaque):
            raise refusals.unusable(statement.loc, value.attr, member.what)

    def _check_write(self, state: Any, statement: Any) -> None:
        owner, name = _owner(state, statement.target), statement.attr
        if owner and isinstance(owner.members.get(name), Method):
            raise refusals.unusable(statement.loc, f"self.{name}", "a property")
        if owner and name not in owner.layout.offsets:
            raise refusals.unset(statement.loc, name)


@register_pass(mutates_CFG=False, analysis_only=True)
class RecordAssignments(_Pass):
    """Note each scalar that is assigned, and the type it needs: `self.total = 0` may later hold a float."""

    _name = "clew_record_assignments"

    def run_pass(self, state: Any) -> bool:
        for statement in _statements(state.func_ir):
            owner = state.typemap[statement.target.name] if isinstance(statement, ir.SetAttr) else None
            if not isinstance(owner, StateType):
                continue
            name = statement.attr
            if name in owner.layout.scalars:
                held = owner.assigned.get(name, owner.layout.scalars[name].dtype)
                owner.assigned[name] = _widened(held, state.typemap[statement.value.name])
            elif not self._updates_in_place(state.func_ir, statement):
                raise refusals.rebound(statement.loc, name)
        return False

    def _updates_in_place(self, function: Any, statement: Any) -> bool:
        value = _definition(function, statement.value)
        left = _definition(function, value.lhs) if _is_expression(value, "inplace_binop") else None
        return _is_expression(left, "getattr") and bool(left.attr == statement.attr)  # type: ignore[union-attr]


def _widened(held: str, given: Any) -> str:
    kinds = {"float64": types.Float, "bool": types.Boolean}
    other = "uint64" if types.unliteral(given) == types.uint64 else "int64"
    needed = next((name for name, kind in kinds.items() if isinstance(given, kind)), other)
    return max(held, needed, key=WIDENING.index)
