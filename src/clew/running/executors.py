"""What runs the loop: the interpreter, machine code compiled from it, or a problem's own generated code."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

from clew.core import loop, quick_loop
from clew.core.stack import Stack
from clew.core.undoing import lease

Step = Callable[[], int]


class Executor:
    """The interpreter, and the base of the others."""

    is_compiled = False  # as a result reports it
    needs_arrays = False  # otherwise the stack's tables are lists
    needs_names = True  # whether options may be objects, or come in another order in another copy
    reorders_sets = False  # whether it walks a set in another order than Python does
    can_spare = True  # whether it takes a Work that leaves some of a node's options to another
    can_narrow = True  # whether it sees a change that Python makes to the stack
    compile_seconds = 0.0

    def bind(self, function: Callable[..., int], *objects: Any) -> Step:
        """`function(*objects)`, ready to call. Later calls must give the same function, and copies of the objects."""
        step = partial(quick_loop.advance if function is loop.advance else function, *objects)
        if getattr(objects[0], "_has_auto_undo", False):
            vars(step)["lease"] = lease(objects[0])  # a search that is dropped leaves no trail behind
        return step

    def take_over(self, step: Step, problem: Any, stack: Stack) -> Step:
        """The bound loop has walked to the start of its work. What is returned does the rest."""
        return step

    def exposed(self, step: Step) -> AbstractContextManager[None]:
        """While Python reads or changes the problem that the step is bound to."""
        return nullcontext()

    def fork(self) -> "Executor":
        """For another thread."""
        return self
