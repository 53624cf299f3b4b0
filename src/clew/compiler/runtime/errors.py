"""Exceptions. One is a record, whose shape gives its class."""

from typing import NoReturn

from clew.compiler.runtime import bridge, heap, lists, python, strings, tuples
from clew.compiler.runtime.primitives import cold, inline, pure, throw
from clew.compiler.runtime.protocol import ENDS_ITERATION, OUTGROWN
from clew.compiler.runtime.state import state
from clew.compiler.runtime.values import FIELDS, FIRST_ERROR, NONE, RECORD, UNBOUND, field, small

# The classes that the runtime raises. Any other that Python raises stays Python's object.
CLASSES = (
    *(IndexError, KeyError, ValueError, TypeError, ZeroDivisionError, OverflowError, RuntimeError, RecursionError),
    *(MemoryError, StopIteration, AttributeError, NameError, UnboundLocalError),
)
INDEX_ERROR, KEY_ERROR, VALUE_ERROR, TYPE_ERROR, ZERO_DIVISION = range(FIRST_ERROR, FIRST_ERROR + 5)
OVERFLOW_ERROR, RUNTIME_ERROR, RECURSION_ERROR, MEMORY_ERROR, STOP_ITERATION = range(FIRST_ERROR + 5, FIRST_ERROR + 10)

# Every exception starts with these fields. The trace lists the places that it has passed, innermost first.
PARTS = ("args", "__context__", "__cause__", "trace")
ARGS, CONTEXT, CAUSE, TRACE = (field(index, None) for index in range(len(PARTS)))
TRACE_ENDS = 2000  # of a very long trace, only the two ends are kept


@pure
@cold
def fail(shape: int, message: str) -> NoReturn:
    fail_with(shape, strings.from_c(message))


@pure
@cold
def fail_with(shape: int, argument: int) -> NoReturn:
    args = tuples.new(1)
    tuples.ITEMS[args, 0] = argument
    start(new(shape, args))


@pure
@cold
def out_of_memory() -> NoReturn:
    state.usable_pages = state.page_count
    state.allocated = 0
    start(new(MEMORY_ERROR, tuples.new(0)))


def new(shape: int, args: int) -> int:
    error = heap.new(shape << 32 | RECORD, 8 + 8 * 4, 0)
    ARGS[error] = args
    for index in range(1, 4):
        FIELDS[error, index] = UNBOUND
    return error


@cold
def start(error: int) -> NoReturn:
    """Raise it, with the exception being handled as its context."""
    if state.handling != NONE and state.handling != error:
        link = state.handling
        while link != UNBOUND and link != NONE:  # Python keeps the chain free of cycles
            if CONTEXT[link] == error:
                CONTEXT[link] = UNBOUND
            link = CONTEXT[link]
        CONTEXT[error] = state.handling
    state.error = error
    throw()


@pure
@cold
def passing(place: int) -> None:
    error = state.error
    if TRACE[error] == UNBOUND:
        TRACE[error] = lists.new(lists.PRIVATE, 4)
    if lists.length(TRACE[error]) == 3 * TRACE_ENDS:
        lists.delete_part(TRACE[error], TRACE_ENDS, TRACE_ENDS, 1)
    lists.append(TRACE[error], small(place))


@cold
def outgrown() -> NoReturn:
    """End the call with nothing written back. It will be made again, by a program that takes big ints everywhere."""
    state.abandoned, state.outcome = 1, OUTGROWN
    start(new(OVERFLOW_ERROR, UNBOUND))


@cold
def already_running() -> NoReturn:
    fail(VALUE_ERROR, "generator already executing")


def is_stop() -> int:
    return bridge.has_trait(state.error, ENDS_ITERATION)


@cold
def leave_generator() -> NoReturn:
    error = state.error
    if is_stop():
        args = tuples.new(1)
        tuples.ITEMS[args, 0] = strings.from_c("generator raised StopIteration")
        state.error = new(RUNTIME_ERROR, args)
        CAUSE[state.error] = CONTEXT[state.error] = error
    throw()


@inline
def caught() -> int:
    if state.abandoned:
        throw()
    return state.error


@cold
def start_again(error: int) -> NoReturn:
    if error == NONE:
        python.abandon("a bare `raise` has no exception to raise again")
    state.error = error
    throw()
