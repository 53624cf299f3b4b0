"""An exception from machine code has no traceback and little message. These get them back."""

from collections.abc import Callable
from functools import partial

from clew.core import clock
from clew.core.guide import Guide
from clew.core.hooks import Hooks
from clew.core.loop import NEEDS_MEMORY, advance
from clew.core.problem import Problem
from clew.core.stack import ENTER, LEAVE, SCAN, Stack
from clew.core.work import Work

Rebuild = Callable[[Work], tuple[Problem, Stack]]  # a clean problem and an interpreted stack, at the work

SHOWN_OPTIONS = 24
CARRIED_OVER = (
    "nodes",
    "attempts",
    "backtracks",
    "solutions",
    "max_depth",
    "best_score",
    "best_depth",
    "node_limit",
    "solution_limit",
    "fence",
    "lists_solutions",
    "last_solution",
    "buffer",
    "buffered",
)


def repeat_in_python(
    failure: Exception, rebuild: Rebuild, live: Problem, hooks: Hooks, stack: Stack, guide: Guide
) -> Exception:
    """The exception that the failed step raises when it is interpreted; failing that, `failure` itself."""
    # First at a clean copy of the node. Then, for hooks that break the replay rule, where it happened.
    for attempt in (partial(_on_a_copy, rebuild), partial(_in_place, live, guide)):
        try:
            attempt(hooks, stack)
        except Exception as error:
            if isinstance(error, type(failure)):
                return error
    failure.add_note("This came from compiled code, and not from the same step interpreted. ")
    failure.add_note("An integer that outgrows 64 bits is the usual cause; compiled=False avoids it.")
    return failure


def _on_a_copy(rebuild: Rebuild, hooks: Hooks, failed: Stack) -> None:
    left = failed.options_left(failed.depth) if failed.phase == SCAN else None
    problem, stack = rebuild(Work(failed.current_path(), failed.phase == SCAN, left))
    if failed.phase == LEAVE:
        stack.phase, stack.floor = LEAVE, 0
    while advance(problem, hooks, stack, Guide()) == NEEDS_MEMORY:
        stack.make_room_to_remember()


def _in_place(live: Problem, guide: Guide, hooks: Hooks, stack: Stack) -> None:
    stack.use_lists()
    stack.tick = clock.NEVER
    advance(live, hooks, stack, guide)


def resume_in_python(rebuild: Rebuild, work: Work | None, failed: Stack) -> Problem:
    """A clean problem at the step that failed. The stack is rebuilt for the interpreter, counters and all."""
    problem, stack = rebuild(work or Work())
    stack.reserve(failed.room)
    for name in CARRIED_OVER:
        setattr(stack, name, getattr(failed, name))
    stack.nodes -= failed.phase == ENTER  # it was counted, and will be entered again
    stack.best[: len(failed.best)] = failed.best.tolist()
    vars(failed).update(vars(stack))
    return problem


def note_path(failure: Exception, path: tuple[int, ...]) -> None:
    shown = ", ".join(map(repr, path[-SHOWN_OPTIONS:]))
    earlier = "..., " if len(path) > SHOWN_OPTIONS else ""
    failure.add_note(f"The search was at depth {len(path)}, on the path [{earlier}{shown}].")
