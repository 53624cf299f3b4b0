"""Numba's pipeline for one function, with clew's passes in it."""

from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering, NopythonTypeInference
from numba.core.untyped_passes import IRProcessing, LiteralPropagationSubPipelinePass

from clew.native.compiler.arithmetic import trap
from clew.native.compiler.passes import (
    FoldSettings,
    RecordAssignments,
    RefuseUnusable,
    SimplifyRaises,
    UseCarefulOperators,
)


class _Lower(Lower):
    def lower_assign(self, kind: Any, statement: Any) -> Any:
        """A variable that also holds uint64 values can't keep a negative one."""
        given = statement.value
        if kind == types.uint64 and isinstance(given, ir.Var) and getattr(self.typeof(given.name), "signed", False):
            negative = cgutils.is_neg_int(self.builder, self.loadvar(given.name))
            trap(self.context, self.builder, negative, "one variable holds both negative and uint64 values")
        return super().lower_assign(kind, statement)


@register_pass(mutates_CFG=True, analysis_only=False)
class Lowering(NativeLowering):
    _name = "clew_lowering"
    lowering_class = _Lower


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
        passes.add_pass_after(FoldSettings, SimplifyRaises)
        passes.add_pass_after(RefuseUnusable, LiteralPropagationSubPipelinePass)
        passes.add_pass_after(UseCarefulOperators, RefuseUnusable)
        passes.add_pass_after(RecordAssignments, NopythonTypeInference)
        passes.passes = [(Lowering if stage is NativeLowering else stage, note) for stage, note in passes.passes]
        passes.finalize()
        return [passes]
