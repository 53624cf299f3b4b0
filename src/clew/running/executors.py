"""What runs the loop: the interpreter, machine code compiled from it, or a problem's own generated code."""

import copy
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

from clew.core import loop, quick_loop
from clew.core.hooks import Hooks
from clew.core.stack import Stack
from clew.core.undo.trail import quick_hooks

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
        problem, *rest = objects
        if getattr(problem, "_has_auto_undo", False):
            rest = [_for_this_problem(item, problem) if isinstance(item, Hooks) else item for item in rest]
        return partial(quick_loop.advance if function is loop.advance else function, problem, *rest)

    def take_over(self, step: Step, problem: Any, stack: Stack) -> Step:
        """The bound loop has walked to the start of its work. What is returned does the rest."""
        return step

    def exposed(self, step: Step) -> AbstractContextManager[None]:
        """While Python reads or changes the problem that the step is bound to."""
        return nullcontext()

    def fork(self) -> "Executor":
        """For another thread."""
        return self


def _for_this_problem(hooks: Hooks, problem: Any) -> Hooks:
    own = copy.copy(hooks)
    own.choose, own.undo = quick_hooks(problem, *hooks.written("choose"))
    return own
