"""Calls into the interpreter, through the stable part of its C API.

Compiled code runs without the GIL, and on a stack of its own, which has room for any recursion limit.
Python checks that it is on its thread's stack, so each call goes back there.
"""

import operator
from typing import Any, NoReturn

from clew.compiler.runtime import bridge, errors, exporting, hosted, importing, lists, strings, tuples
from clew.compiler.runtime.primitives import (
    WORD,
    Field,
    Instruction,
    anchor_frame,
    apart,
    c_function,
    cold,
    hosted_object,
    inline,
    pure,
    set_stack_pointer,
    spill_registers,
    stack_pointer,
    throw,
)
from clew.compiler.runtime.protocol import ERROR_CLASSES
from clew.compiler.runtime.state import SCRATCH, state
from clew.compiler.runtime.values import CHANGED, FIRST_ERROR, FOREIGN_ERROR, UNBOUND

TYPE = Field(object.__basicsize__ - 8)

_add_reference, release = c_function("Py_IncRef", 1), c_function("Py_DecRef", 1)
_save_thread, _restore_thread = c_function("PyEval_SaveThread", 0), c_function("PyEval_RestoreThread", 1)
_call = c_function("PyObject_CallObject", 2)
_fetch_error, _normalise_error = c_function("PyErr_Fetch", 3), c_function("PyErr_NormalizeException", 3)
_set_traceback = c_function("PyException_SetTraceback", 2)
new_tuple, tuple_size = c_function("PyTuple_New", 1), c_function("PyTuple_Size", 1)
tuple_item, set_tuple_item = c_function("PyTuple_GetItem", 2), c_function("PyTuple_SetItem", 3)
new_list, list_size, list_to_tuple = (
    c_function("PyList_New", 1),
    c_function("PyList_Size", 1),
    c_function("PyList_AsTuple", 1),
)
list_item, set_list_item = c_function("PyList_GetItem", 2), c_function("PyList_SetItem", 3)
append, set_list_slice = c_function("PyList_Append", 2), c_function("PyList_SetSlice", 4)
attribute = c_function("PyObject_GetAttrString", 2)
own_attribute, set_own_attribute = c_function("PyObject_GenericGetAttr", 2), c_function("PyObject_GenericSetAttr", 3)
dict_size, dict_next = c_function("PyDict_Size", 1), c_function("PyDict_Next", 4)
pause_collector, resume_collector = c_function("PyGC_Disable", 0, "i32"), c_function("PyGC_Enable", 0)
new_int, int_value = c_function("PyLong_FromLongLong", 1), c_function("PyLong_AsLongLongAndOverflow", 2)
new_float = Instruction(
    "bitcast i64 {0} to double; call i64 @PyFloat_FromDouble(double $1)", "i64 @PyFloat_FromDouble(double)"
)
float_bits = c_function("PyFloat_AsDouble", 1, "double")
new_str, str_size = c_function("PyUnicode_FromKindAndData", 3), c_function("PyUnicode_GetLength", 1)
copy_str = c_function("PyUnicode_AsUCS4", 4)
new_bytes, bytes_size = c_function("PyBytes_FromStringAndSize", 2), c_function("PyBytes_Size", 1)
bytes_data = c_function("PyBytes_AsString", 1)


@inline
def hold(item: int) -> int:
    _add_reference(item)
    return item


def single(item: int) -> int:
    """A tuple, which takes over the reference."""
    result = new_tuple(1)
    set_tuple_item(result, 0, item)
    return result


def couple(first: int, second: int) -> int:
    result = new_tuple(2)
    set_tuple_item(result, 0, first)
    set_tuple_item(result, 1, second)
    return result


def triple(first: int, second: int, third: int) -> int:
    result = new_tuple(3)
    set_tuple_item(result, 0, first)
    set_tuple_item(result, 1, second)
    set_tuple_item(result, 2, third)
    return result


def take_gil() -> int:
    """Pass the result to `restore_gil`."""
    thread = state.thread
    if thread:
        _restore_thread(thread)
        state.thread = 0
    return thread


def restore_gil(thread: int) -> None:
    if thread:
        state.thread = _save_thread()


def call(function: int, args: int) -> int:
    """It takes over the reference to the tuple of arguments, and gives one to the result."""
    return checked(_call_on_host_stack(function, args))


def call_with(function: int, item: int) -> int:
    return call(function, single(hold(item)))


@apart
def _call_on_host_stack(function: int, args: int) -> int:
    spill_registers()  # for a collection, if Python calls in again
    anchor_frame(state.entries)
    own = state.own_stack = stack_pointer()
    set_stack_pointer(state.host_stack)
    result = _call(function, args)
    release(args)
    set_stack_pointer(own)
    return result


@inline
def checked(result: int) -> int:
    if result == 0:
        _raise_python_error()
    return result


@cold
def _raise_python_error() -> NoReturn:
    parts = state.address + SCRATCH
    _fetch_error(parts, parts + 8, parts + 16)
    _normalise_error(parts, parts + 8, parts + 16)
    error = WORD[parts, 1]
    if WORD[parts, 2]:
        _set_traceback(error, WORD[parts, 2])
    release(WORD[parts, 0])
    release(WORD[parts, 2])
    plain = call(hosted_object(hosted.plain_error), couple(hold(error), hold(ERROR_CLASSES[state.program])))
    if plain != hosted_object(None):
        found = importing.receive(plain, 0)
        release(plain)
        release(error)
        errors.fail_with(FIRST_ERROR + (tuples.item(found, 0) >> 1), tuples.item(found, 1))
    foreign = errors.new(FOREIGN_ERROR, UNBOUND)
    CHANGED[foreign] = 1
    bridge.share(foreign, error, plain)
    release(plain)
    release(error)
    state.error = foreign
    throw()


@pure
def ask(function: int, left: int, right: int) -> int:
    args = tuples.new(2)
    tuples.ITEMS[args, 0] = left
    tuples.ITEMS[args, 1] = right
    return _delegate(function, args, lists.PRIVATE)


@pure
def apply(function: int, args: int) -> int:
    return _delegate(function, args, lists.PRIVATE)


@pure
def delegate(call: int, header: int) -> int:
    """Have Python make a call: a tuple of the function and its arguments. The header is for a list that it returns."""
    return _delegate(hosted_object(operator.call), call, header)


@pure
def delegate_effect(call: int) -> int:
    state.effects = 1
    return delegate(call, lists.PRIVATE)


def _delegate(function: int, args: int, header: int) -> int:
    """The function gets copies, so it must not change its arguments."""
    thread, result = take_gil(), 0
    try:
        result = call(function, exporting.snapshot(args))
        return importing.receive(result, header)
    finally:
        release(result)
        restore_gil(thread)


@cold
def abandon(why: Any) -> NoReturn:
    """End the call, past all handlers."""
    args = tuples.new(1)
    tuples.ITEMS[args, 0] = strings.from_c(why)
    state.abandoned = 1
    _delegate(hosted_object(hosted.abandon), args, 0)
    throw()


@cold
def impossible() -> NoReturn:
    abandon("it reached code that the compiler took to be unreachable, which is a fault in clew")
