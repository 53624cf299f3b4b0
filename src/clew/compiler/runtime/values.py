"""How a Python value fits in a word.

    ...xx0  an int of 63 bits
    ...001  the address of an object on the heap, plus one; but 1 is False and 9 is True
    ...011  a float whose exponent is ordinary, rotated (Melançon, Feeley and Serrano's self-tagging)
    ...101  a pair of 30-bit ints, or a triple of 20-bit ints
    00LLL111  a string of L < 8 Latin-1 characters
    01000111  a singleton, such as None, a class or a built-in function, under the number of its shape

A value that fits in the word is never on the heap. So unless a word ends in 001 or 011, it equals only itself.
"""

from clew.compiler.runtime.primitives import Field, below, inline, interpreted, select, unsigned_shift

FALSE, TRUE = 1, 9
POINTER_TAG, FLOAT_TAG, PACKED_TAG, SHORT_TAG, SINGLETON_TAG = 1, 3, 5, 7, 0x47
SMALLEST, LARGEST = -(1 << 62), (1 << 62) - 1

# A kind is a layout in memory.
SMALL, BOOL, BIG, FLOAT, BOXED, STR, TUPLE, LIST, DEQUE, DICT, SET, RANGE, RECORD, SINGLETON = range(14)

# A shape is a kind with a Python class and types for its parts. These have the same numbers in every program.
NONE_SHAPE, UNBOUND_SHAPE, DONE_SHAPE, NOT_IMPLEMENTED_SHAPE, TUPLE_SHAPE, FOREIGN_ERROR, FIRST_ERROR = range(1, 8)

NONE = NONE_SHAPE << 8 | SINGLETON_TAG
UNBOUND = UNBOUND_SHAPE << 8 | SINGLETON_TAG
DONE = DONE_SHAPE << 8 | SINGLETON_TAG  # from an iterator that has no more
NOT_IMPLEMENTED = NOT_IMPLEMENTED_SHAPE << 8 | SINGLETON_TAG


@interpreted
def field(index: int, region: str | None) -> Field:
    """The word at this index after an object's header."""
    return Field(8 * (index + 1) - POINTER_TAG, region)


HEADER = Field(-POINTER_TAG, "header")
KIND = Field(-POINTER_TAG, "header", bits=8)
CHANGED = Field(1 - POINTER_TAG, "header", bits=8)  # since Python last saw it
YOUNG = Field(3 - POINTER_TAG, "header", bits=8)  # see `trail`
SHAPE = Field(4 - POINTER_TAG, "header", bits=32)
FIELDS = field(0, None)
FIXED_LENGTH = field(0, "fixed length")  # of a big int or a string

# The program's `hook` does these for objects whose classes have methods of their own.
EQUAL_HOOK, HASH_HOOK, REPR_HOOK, LESS, AT_MOST, GREATER, AT_LEAST = range(7)
HOOKED = Field(2 - POINTER_TAG, "header", bits=8)  # bit h is set if hook h applies to this object


@inline
def small(number: int) -> int:
    return number << 1


@inline
def number_of(value: int) -> int:
    return value >> 1


@inline
def boolean(bit: int) -> int:
    return select(bit, TRUE, FALSE)


@inline
def is_object(value: int) -> int:
    return (value & 7 == POINTER_TAG) & below(TRUE, value)


@inline
def is_unique(value: int) -> int:
    """Whether no other unique word equals this one."""
    return value & 5 != 1


@inline
def is_short(value: int) -> int:
    return value & 0xC7 == SHORT_TAG


@inline
def kind_of(value: int) -> int:
    if value & 1 == 0:
        return SMALL
    if value & 7 == POINTER_TAG:
        return KIND[value] if below(TRUE, value) else BOOL
    if value & 7 == FLOAT_TAG:
        return FLOAT
    if value & 7 == PACKED_TAG:
        return TUPLE
    return STR if is_short(value) else SINGLETON


@inline
def shape_of(value: int) -> int:
    """0 for numbers and strings."""
    if is_object(value):
        return SHAPE[value]
    if value & 0xFF == SINGLETON_TAG:
        return unsigned_shift(value, 8)
    return TUPLE_SHAPE if value & 7 == PACKED_TAG else 0
