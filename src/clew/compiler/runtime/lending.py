"""Calls of Python that work on compiled code's arrays where they lie, and may return arrays."""

import operator

from clew.compiler.runtime import bridge, buffers, exporting, hosted, importing, lists, python, tuples
from clew.compiler.runtime.buffers import BASE, CONTENTS, HOST_DATA, HOST_RANK, HOST_SIZES, HOST_STRIDES
from clew.compiler.runtime.primitives import (
    WORD,
    Instruction,
    anchor_frame,
    apart,
    cold,
    hosted_object,
    hot,
    inline,
    move,
    set_stack_pointer,
    spill_registers,
    stack_pointer,
)
from clew.compiler.runtime.protocol import CLASS
from clew.compiler.runtime.state import SCRATCH, state
from clew.compiler.runtime.values import small

_call_address = Instruction("inttoptr i64 {0} to ptr; call i64 $1(i64 {1}, i64 {1}, i64 {1})", has_effect=True)


@cold
def call(items: int) -> int:
    """A tuple of the function and its arguments. An array comes back as a tuple: its base, data and geometry."""
    thread, lent, result = python.take_gil(), 0, 0
    try:
        lent = exporting.snapshot(items)
        result = python.call(hosted_object(operator.call), python.hold(lent))
        return _receive(result, items, lent)
    finally:
        python.release(result)
        python.release(lent)
        python.restore_gil(thread)


def _receive(item: int, items: int, lent: int) -> int:
    if python.TYPE[item] == hosted_object(hosted.ARRAY):
        return _receive_array(item, items, lent)
    if python.TYPE[item] != hosted_object(tuple):
        return importing.receive(item, 0)
    result = tuples.new(python.tuple_size(item))
    for index in range(python.tuple_size(item)):
        part = _receive(python.tuple_item(item, index), items, lent)
        tuples.ITEMS[result, index] = part
    return result


def _receive_array(array: int, items: int, lent: int) -> int:
    """A view of an argument stays one. Any other array is copied to the heap, with its strides."""
    address, rank = HOST_DATA[array], HOST_RANK[array]
    start, end = _start(array), _end(array)
    base = _lender(items, lent, address) if start < end else buffers.new(0)
    if start >= end:
        address = base + CONTENTS
    elif base == 0:
        base = buffers.new(end - start)
        move(base + CONTENTS, start, end - start)
        address += base + CONTENTS - start
    result = tuples.new(2 + 2 * rank)
    tuples.ITEMS[result, 0] = base
    tuples.ITEMS[result, 1] = small(address)
    for axis in range(rank):
        tuples.ITEMS[result, 2 + 2 * axis] = small(WORD[HOST_SIZES[array], axis])
        tuples.ITEMS[result, 3 + 2 * axis] = small(WORD[HOST_STRIDES[array], axis])
    return result


def _start(array: int) -> int:
    """The lowest address of its elements."""
    address = HOST_DATA[array]
    for axis in range(HOST_RANK[array]):
        address += min(0, (WORD[HOST_SIZES[array], axis] - 1) * WORD[HOST_STRIDES[array], axis])
    return address


def _end(array: int) -> int:
    """Just past the highest, or 0 if it has none."""
    size = python.checked(python.attribute(array, "itemsize"))
    address = HOST_DATA[array] + python.int_value(size, state.address + SCRATCH)
    python.release(size)
    for axis in range(HOST_RANK[array]):
        if WORD[HOST_SIZES[array], axis] == 0:
            return 0
        address += max(0, (WORD[HOST_SIZES[array], axis] - 1) * WORD[HOST_STRIDES[array], axis])
    return address


def _lender(value: int, item: int, address: int) -> int:
    """The base of the array that has this address, inside a value that Python saw as this item, or else 0."""
    kind, base = python.TYPE[item], 0
    if kind == hosted_object(hosted.ARRAY):
        return BASE[value] if _start(item) <= address < _end(item) else 0
    if kind == hosted_object(tuple):
        for index in range(python.tuple_size(item)):
            base = base or _lender(tuples.item(value, index), python.tuple_item(item, index), address)
    elif kind == hosted_object(list):
        for index in range(min(python.list_size(item), lists.length(value))):
            base = base or _lender(lists.item(value, index), python.list_item(item, index), address)
    return base


@inline
def first_word(shape: int) -> int:
    """Of the array that is this singleton."""
    return WORD[HOST_DATA[CLASS[bridge.described(shape)]]]


@apart
@hot
def call_c(function: int, row: int) -> int:
    """See `jitted.Entrance`. It runs on Python's stack, since it may call the interpreter."""
    spill_registers()
    anchor_frame(state.entries)
    own = state.own_stack = stack_pointer()
    set_stack_pointer(state.host_stack)
    result = _call_address(function, row)
    set_stack_pointer(own)
    return result
