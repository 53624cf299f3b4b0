"""Tuples. Pairs and triples of modest ints, such as the cells of a grid, are packed into the word."""

from clew.compiler.runtime import errors, heap, indexing
from clew.compiler.runtime.primitives import Field, below, hot, inline, pure
from clew.compiler.runtime.values import FIXED_LENGTH, PACKED_TAG, SHAPE, TUPLE, TUPLE_SHAPE, field

LENGTH = Field(FIXED_LENGTH.offset, "fixed length", bits=32)
CODE = Field(FIXED_LENGTH.offset + 4, None, bits=32)  # for hash tables, or 0 until it is needed
ITEMS = field(1, "tuple item")
PLAIN = TUPLE_SHAPE << 32 | TUPLE
TRIPLE = 8  # the bit after the tag


@inline
def new(count: int) -> int:
    """Fill it, and then pass it through `finish`."""
    return new_as(PLAIN, count)


@inline
def new_as(header: int, count: int) -> int:
    return _allocate(header, count, 0)


@inline
def _allocate(header: int, count: int, leaf: int) -> int:
    if count >> 32:
        errors.out_of_memory()
    result = heap.new(header, 16 + 8 * count, leaf)
    LENGTH[result] = count
    return result


@inline
def _misfit(value: int, bits: int) -> int:
    """0 if this is an int of so many bits."""
    return (value + (1 << bits)) & ~((2 << bits) - 2)


@inline
def _pack_pair(first: int, second: int) -> int:
    return second << 33 | (first << 3) & ((1 << 34) - 1) | PACKED_TAG


@inline
def _pack_triple(first: int, second: int, third: int) -> int:
    return third << 43 | (second << 23) & ((1 << 44) - 1) | (first << 3) & ((1 << 24) - 1) | TRIPLE | PACKED_TAG


@inline
def pair(first: int, second: int) -> int:
    if _misfit(first, 30) | _misfit(second, 30) == 0:
        return _pack_pair(first, second)
    return _unpacked(2, first, second, 0)


@inline
def triple(first: int, second: int, third: int) -> int:
    if _misfit(first, 20) | _misfit(second, 20) | _misfit(third, 20) == 0:
        return _pack_triple(first, second, third)
    return _unpacked(3, first, second, third)


@pure
@hot
def _unpacked(count: int, first: int, second: int, third: int) -> int:
    result = new(count)
    ITEMS[result, 0] = first
    ITEMS[result, 1] = second
    if count == 3:
        ITEMS[result, 2] = third
    return result


@pure
@hot
def finish(value: int) -> int:
    count = LENGTH[value]
    if count in (2, 3) and SHAPE[value] == TUPLE_SHAPE:
        first, second, last = ITEMS[value, 0], ITEMS[value, 1], ITEMS[value, count - 1]
        if count == 2 and _misfit(first, 30) | _misfit(second, 30) == 0:
            return _pack_pair(first, second)
        if count == 3 and _misfit(first, 20) | _misfit(second, 20) | _misfit(last, 20) == 0:
            return _pack_triple(first, second, last)
    return value


@inline
def length(value: int) -> int:
    return 2 + (value >> 3 & 1) if value & 4 else LENGTH[value]


@inline
def item(value: int, index: int) -> int:
    if value & 4 == 0:
        return ITEMS[value, index]
    if value & TRIPLE:
        return value << (40 - 20 * index) >> 44 << 1
    return value << (30 - 30 * index) >> 34 << 1


@inline
def position(count: int, index: int) -> int:
    found = indexing.position(index, count)
    if not below(found, count):
        indexing.out_of_range(index, "tuple index out of range")
    return found


@pure
@hot
def from_words(words: int, count: int, leaf: int) -> int:
    """It is a leaf if no item is on the heap."""
    result = _allocate(PLAIN, count, leaf)
    heap.copy_words(result + ITEMS.offset, words, count)
    return finish(result) if count <= 3 else result


@pure
@hot
def part(value: int, start: int, count: int, step: int, leaf: int) -> int:
    if step == 1 and value & 4 == 0:
        return from_words(value + ITEMS.offset + 8 * start, count, leaf)
    result = new(count)
    for index in range(count):
        ITEMS[result, index] = item(value, start + index * step)
    return finish(result)


@pure
@hot
def concatenate(left: int, right: int) -> int:
    first, second = length(left), length(right)
    result = new(first + second)
    for index in range(first):
        ITEMS[result, index] = item(left, index)
    for index in range(second):
        ITEMS[result, first + index] = item(right, index)
    return finish(result)


@pure
def repeat(value: int, times: int) -> int:
    count = length(value)
    total = indexing.repeated(count, times)
    result = new(total)
    for index in range(total):
        ITEMS[result, index] = item(value, index % count)
    return finish(result)
