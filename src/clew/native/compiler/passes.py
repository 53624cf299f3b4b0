"""What clew adds to Numba's pipeline for one function."""

from typing import Any

from numba import types
from numba.core import ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.typed_passes import NopythonTypeInference
from numba.core.untyped_passes import IRProcessing, LiteralPropagationSubPipelinePass

from clew.native.compiler import refusals
from clew.native.compiler.state import StateType
from clew.native.kernel import RAISED
from clew.native.survey import Opaque

WIDENING = ["bool", "int64", "float64"]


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


def _without_sources(statements: list[Any], result: Any) -> list[Any]:
    """The statements that do more than compute `result`."""
    dropped, needed, kept = {result.name}, set[str](), []
    for statement in reversed(statements):
        target = statement.target.name if isinstance(statement, ir.Assign) else None
        reads = {it.name for it in statement.list_vars()}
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
                arguments = [_known_value(function, it) for it in call.args] if called else []
                if not all(isinstance(it, str | int | float) for it in arguments):
                    arguments = []
                name = f"{kind.__module__}.{kind.__qualname__}"
                kept = _without_sources(block.body[:-1], end.exception)
                block.body = [*kept, ir.StaticRaise(RuntimeError, (RAISED, name, *arguments), end.loc)]
        function._definitions = build_definitions(function.blocks)
        return True


@register_pass(mutates_CFG=False, analysis_only=True)
class RefuseUnusable(_Pass):
    """Report the common reasons that a function can't be compiled, in the user's terms."""

    _name = "clew_refuse_unusable"

    def run_pass(self, state: Any) -> bool:
        for statement in _statements(state.func_ir):
            if isinstance(statement, ir.SetAttr):
                self._check_write(state, statement)
            elif isinstance(statement, ir.Assign):
                self._check_read(state, statement)
        return False

    def _owner(self, state: Any, variable: Any) -> StateType | None:
        found = _definition(state.func_ir, variable)
        kind = state.args[found.index] if isinstance(found, ir.Arg) else None
        return kind if isinstance(kind, StateType) else None

    def _check_read(self, state: Any, statement: Any) -> None:
        value = statement.value
        if isinstance(value, ir.Global | ir.FreeVar) and isinstance(value.value, Opaque):
            raise refusals.unusable(statement.loc, value.name, value.value.what)
        if not _is_expression(value, "getattr"):
            return
        if owner := self._owner(state, value.value):
            member = owner.members.get(value.attr)
            if member is None:
                raise refusals.unset(statement.loc, value.attr)
            if isinstance(member, Opaque):
                raise refusals.unusable(statement.loc, f"self.{value.attr}", member.what)
        elif isinstance(member := getattr(_known_value(state.func_ir, value.value), value.attr, None), Opaque):
            raise refusals.unusable(statement.loc, value.attr, member.what)

    def _check_write(self, state: Any, statement: Any) -> None:
        owner, name = self._owner(state, statement.target), statement.attr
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
    needed = "float64" if isinstance(given, types.Float) else "bool" if isinstance(given, types.Boolean) else "int64"
    if held == "uint64":
        return "float64" if needed == "float64" else held
    return max(held, needed, key=WIDENING.index)


class UnlinkedCode(JITCodeLibrary):
    """Holds one function's LLVM IR as it was made. Only the whole program is optimised and loaded."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        return self

    def set_env(self, name: str, environment: Any) -> None:
        """Numba would store a Python object in the loaded code, and nothing is loaded."""


class Pipeline(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        self.state.library = UnlinkedCode(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(SimplifyRaises, IRProcessing)
        passes.add_pass_after(RefuseUnusable, LiteralPropagationSubPipelinePass)
        passes.add_pass_after(RecordAssignments, NopythonTypeInference)
        passes.finalize()
        return [passes]
