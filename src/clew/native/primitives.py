"""Operations with a hand-written native form. These readable forms run interpreted.

The modules named `searching` in `clew.compiler` have the native forms.
"""

import ctypes
import operator
import zlib
from collections.abc import Iterator
from typing import Any, SupportsIndex

WORD = 2**64 - 1

# How a collection of integers is walked.
RANGE, BITS, SEQUENCE, UNKNOWN = range(4)

# Compiled, an option that is no small int stands in the stack's tables as a handle, which counts from FIRST_HANDLE.
# Each place has one for the pool's option, one for a copy of that as it was offered, and one for the best path's.
FIRST_HANDLE, LAST_HANDLE = -(2**63), -(2**62)
PER_PLACE, AS_OFFERED, IN_BEST = 3, 1, 2

SCRAMBLE_STEP = 0x9E3779B97F4A7C15
SCRAMBLE_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))


class Bits:
    """The positions of a mask's set bits, lowest first."""

    def __init__(self, mask: int) -> None:
        self.mask = mask

    def __iter__(self) -> Iterator[int]:
        mask = self.mask
        while mask:
            yield lowest_bit(mask)
            mask &= mask - 1

    def __len__(self) -> int:
        return self.mask.bit_count()

    def __repr__(self) -> str:
        return f"bits({self.mask:#b})"


def bits(mask: SupportsIndex) -> Bits:
    """Return the positions of the set bits of an integer, lowest first.

    For example, `bits(0b10110)` gives 1, 2 and 4. Loop over the result, or return it from `Problem.options`. A negative
    mask is read as 64 bits of two's complement.
    """
    value = operator.index(mask)
    return Bits(value & WORD if value < 0 else value)


def lowest_bit(mask: int) -> int:
    """The position of the lowest set bit of a mask that is not 0."""
    mask = int(mask)
    return (mask & -mask).bit_length() - 1


def scramble(state: int, value: int) -> int:
    """A well-mixed 63-bit hash of two integers (the output function of Steele, Lea and Flood's SplitMix64)."""
    mixed = (int(state) + (as_number(value) + 1) * SCRAMBLE_STEP) & WORD
    for shift, factor in SCRAMBLE_ROUNDS:
        mixed = (mixed ^ mixed >> shift) * factor & WORD
    return (mixed ^ mixed >> 31) >> 1


def as_number(option: Any) -> int:
    """The same in every process, since a shuffle is drawn from the options on the path."""
    if isinstance(option, str | tuple):
        return zlib.crc32(ascii(option if isinstance(option, str) else [*map(as_number, option)]).encode())
    try:
        return int(option)
    except (TypeError, ValueError, OverflowError):
        return 0


def read_shared(words: Any) -> int:
    """The first of an array of int64 that another thread writes. The read is never optimised away."""
    return words.item(0)  # type: ignore[no-any-return]


def call_native(address: int, array: Any) -> int:
    """Call the machine code at `address`, a C function from the array's data to an int64."""
    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(address)(array.ctypes.data)  # type: ignore[no-any-return]


def rarely(condition: bool) -> bool:
    """The condition, with a hint to keep the code that it guards out of the way."""
    return condition


def known_kind() -> int:
    """The kind of collection that `options` always returns. Only the compiler can know."""
    return UNKNOWN


def known_step() -> int:
    """The step of every range that `options` returns, or else 0. Only the compiler can know."""
    return 0


def kind_of(values: Any) -> int:
    return RANGE if isinstance(values, range) else BITS if isinstance(values, Bits) else SEQUENCE


def span_of(values: Any) -> tuple[int, int, int]:
    """A range as (start, first value past its end, step); bits as (mask, 0, 0)."""
    if isinstance(values, Bits):
        return values.mask, 0, 0
    length = max(0, -((values.start - values.stop) // values.step))
    return values.start, values.start + length * values.step, values.step


def as_list(options: Any) -> list[Any]:
    """An array gives Python's numbers, which are the faster in the interpreter."""
    return options.tolist() if hasattr(options, "tolist") else list(options)


def copy_into(target: Any, start: int, values: Any) -> int:
    """Store the values from `start` on and return where they end, or -1 if they don't fit.

    A list is extended to fit, since an iterator can't be read twice.
    """
    items = as_list(values)
    end = start + len(items)
    if end > len(target) and not isinstance(target, list):
        return -1
    target[start:end] = items
    return end


def as_count(weight: Any, is_stored: bool) -> Any:
    """The weight. Compiled, an int must fit in 64 bits, and only an int can be stored in a table."""
    return weight


def as_int(word: int) -> int:
    """The option that a stack's table holds. Compiled, it must be an int."""
    return word


def put_key(table: Any, at: int, key: Any, numbering: Any) -> int:
    """Store a key, if the table has room, and return how many words it takes. A list takes any key as one word.

    Compiled, a part that is no machine number is stored as a code. `numbering` is an array with the count of the codes
    given out, and the most keys to keep for them.
    """
    if at < len(table):
        table[at] = key.tobytes() if hasattr(key, "shape") and key.shape else key
    return 1


def hash_words(state: int, table: Any, at: int, length: int) -> int:
    for word in table[at : at + length]:
        state = scramble(state, hash(word))
    return state


def copy_path(target: Any, source: Any, length: int) -> None:
    target[:length] = source[:length]


def copy_words(array: Any, to: int, start: int, length: int) -> None:
    """Copy within one array. The two stretches must not overlap."""
    array[to : to + length] = array[start : start + length]
