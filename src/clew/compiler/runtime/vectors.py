"""The loops over arrays that are the same for every program."""

from clew.compiler.runtime import buffers
from clew.compiler.runtime.primitives import (
    BYTE,
    HALF,
    QUARTER,
    WORD,
    float_add,
    hot,
    inline,
    move,
    narrow_to_single,
    pure,
    widen_single,
)

LANES, BLOCK = 8, 128  # of NumPy's pairwise sum


@pure
@hot
def gather(data: int, rows: int, row_stride: int, count: int, stride: int, size: int) -> int:
    """A buffer with a copy of these rows, whose elements have this size."""
    buffer = buffers.new(rows * count * size)
    target = buffer + buffers.CONTENTS
    if stride == size and (rows == 1 or row_stride == count * size):
        move(target, data, rows * count * size)
        return buffer
    for row in range(rows):
        for index in range(count):
            source = data + row * row_stride + index * stride
            if size == 8:
                WORD[target] = WORD[source]
            elif size == 4:
                HALF[target] = HALF[source]
            elif size == 2:
                QUARTER[target] = QUARTER[source]
            else:
                BYTE[target] = BYTE[source]
            target += size
    return buffer


@inline
def _element(address: int, size: int) -> int:
    return WORD[address] if size == 8 else widen_single(HALF[address])


@inline
def _add(left: int, right: int, size: int) -> int:
    total = float_add(left, right)
    return total if size == 8 else widen_single(narrow_to_single(total))


@pure
@hot
def float_sum(data: int, count: int, stride: int, size: int) -> int:
    """It adds in NumPy's order, and so rounds as NumPy does: halves, then blocks of eight lanes, then what is left."""
    if count > BLOCK:
        half = count >> 1 & -LANES
        first = float_sum(data, half, stride, size)
        return _add(first, float_sum(data + half * stride, count - half, stride, size), size)
    whole = count & -LANES
    total = _lane_sum(data, whole, stride, size, LANES) if whole else 0
    for index in range(whole, count):
        total = _add(total, _element(data + index * stride, size), size)
    return total


@hot
def _lane_sum(data: int, count: int, stride: int, size: int, lanes: int) -> int:
    if lanes > 1:
        first = _lane_sum(data, count, stride, size, lanes >> 1)
        return _add(first, _lane_sum(data + (lanes >> 1) * stride, count, stride, size, lanes >> 1), size)
    total = _element(data, size)
    for index in range(LANES, count, LANES):
        total = _add(total, _element(data + index * stride, size), size)
    return total
