"""Rebuilds the functions of a survey for Numba, with globals that hold only what the survey recorded."""

import inspect
from types import CellType, FunctionType, ModuleType
from typing import Any

from numba import types
from numba.core.registry import CPUDispatcher

from clew.native.compiler.intrinsics import NATIVE_FORMS
from clew.native.compiler.pipeline import Pipeline
from clew.native.compiler.refusals import Refusal
from clew.native.compiler.stand_ins import STAND_INS
from clew.native.survey import Constant, Function, Library, Namespace, Raisable, Survey


class Compilable(CPUDispatcher):
    def __init__(self, function: Any, bounds_check: bool, failures: list[tuple["Compilable", Exception]]) -> None:
        options = {
            "nopython": True,
            "forceinline": True,
            "boundscheck": bounds_check,
            "no_cpython_wrapper": True,
            "no_cfunc_wrapper": True,
        }
        super().__init__(function, targetoptions=options, pipeline_class=Pipeline)
        self._failures = failures

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        code = self.py_func.__code__
        if code.co_flags & inspect.CO_VARKEYWORDS:
            cause = f"{code.co_name} takes **keywords"
            raise Refusal(code.co_filename, code.co_firstlineno, cause, "name its parameters, or drop the decorator")
        # One version for all constant arguments; LLVM specialises it after inlining.
        plain = {name: types.unliteral(kind) for name, kind in keywords.items()}
        return super().get_call_template(tuple(types.unliteral(kind) for kind in arguments), plain)

    def compile(self, signature: Any) -> Any:
        try:
            return super().compile(signature)
        except Exception as error:
            self._failures.append((self, error))
            raise


class Translator:
    def __init__(self, survey: Survey, bounds_check: bool) -> None:
        self._exceptions = survey.exceptions
        self._bounds_check = bounds_check
        self._made: dict[Any, Compilable] = {}
        self.failures: list[tuple[Compilable, Exception]] = []  # innermost first

    def __call__(self, part: Any) -> Any:
        match part:
            case Function():
                return self._made.get(part) or self._function(part)
            case Constant():
                return part.value
            case Library():
                return self._library(part.value)
            case Raisable():
                return self._exceptions[part.name]
            case Namespace():
                module = ModuleType("namespace")
                vars(module).update({name: self(member) for name, member in part.members.items()})
                return module
        return part

    def _library(self, known: Any) -> Any:
        value = (NATIVE_FORMS | STAND_INS).get(known, known)
        if value is known or not isinstance(value, FunctionType):
            return value
        if value not in self._made:
            self._made[value] = Compilable(value, False, self.failures)
        return self._made[value]

    def _function(self, part: Function) -> Compilable:
        scope: dict[str, Any] = {}  # with a module name here, Numba would misspell recursive calls
        cells = tuple(CellType() for _ in part.closure)
        defaults = tuple(self(default) for default in part.defaults)
        clone = FunctionType(part.code, scope, None, defaults or None, cells)
        clone.__kwdefaults__ = {name: self(default) for name, default in part.keyword_defaults.items()} or None
        # Registered before its globals are filled, since they may lead back to it.
        made = self._made[part] = Compilable(clone, self._bounds_check, self.failures)
        scope.update({name: self(value) for name, value in part.globals.items()})
        for cell, content in zip(cells, part.closure, strict=True):
            cell.cell_contents = self(content)
        return made
