"""The loop as machine code."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from clew.running.executors import Executor, Step


class Compiled(Executor):
    """The first `bind` compiles, and may raise CompileError."""

    is_compiled = needs_arrays = True

    def __init__(self, bounds_check: bool = False) -> None:
        self._bounds_check = bounds_check
        self._kernel: Any = None

    def bind(self, function: Callable[..., int], *objects: Any) -> Step:
        began = perf_counter()
        import clew.native.kernel as native  # loads LLVM

        if self._kernel:
            return native.Call(self._kernel, objects)
        try:
            self._kernel = native.kernel_for(function, objects, self._bounds_check)
        finally:
            self.compile_seconds = perf_counter() - began
        return native.Call(self._kernel, objects, is_checked=True)


def executor_for(compiled: bool | None, bounds_check: bool = False) -> Executor:
    """By the keyword `compiled`, which compiles unless it is false."""
    return Compiled(bounds_check) if compiled is None or compiled else Executor()
