"""How compiled code stays stoppable, and counts its nodes."""

from clew.compiler.runtime import errors, hosted, python
from clew.compiler.runtime.primitives import below, cold, hosted_object, inline, pure, stack_pointer
from clew.compiler.runtime.protocol import SOLE_COUNT
from clew.compiler.runtime.state import state


@inline
def poll() -> None:
    """At the end of each loop."""
    if state.stack_limit < 0:
        attend()


@inline
def descend() -> None:
    """At the start of each function that may recurse."""
    if below(stack_pointer(), state.stack_limit):
        attend()


@inline
def reach(depth: int) -> None:
    if depth > state.deepest:
        _go_deeper(depth)


@inline
def count_node() -> None:
    fuel = state.fuel = state.fuel - 1
    if fuel < 0:
        _run_dry()


@pure
@cold
def attend() -> None:
    """Let the interpreter run: it handles signals, and the watch sees to deadlines and progress."""
    state.stack_limit = state.stack_floor
    if stack_pointer() < state.stack_floor:
        errors.fail(errors.RECURSION_ERROR, "maximum recursion depth exceeded")
    if state.watch:
        abandoned, effects = state.abandoned, state.effects
        if SOLE_COUNT[state.program]:  # no `except` in a hook may swallow the watchdog
            state.abandoned = state.effects = 1
        _tell(state.watch)
        if SOLE_COUNT[state.program]:
            state.abandoned, state.effects = abandoned, effects


@pure
@cold
def _go_deeper(depth: int) -> None:
    if depth > state.depth_limit:
        errors.fail(errors.RECURSION_ERROR, "maximum recursion depth exceeded")
    state.deepest = depth


@pure
@cold
def _run_dry() -> None:
    state.fuel = 0
    state.abandoned = state.effects = 1  # past all handlers, and with the changes written back
    _tell(hosted_object(hosted.stop_at_node_limit))


def _tell(function: int) -> None:
    thread = python.take_gil()
    try:
        python.release(python.call(function, python.new_tuple(0)))
    finally:
        python.restore_gil(thread)
