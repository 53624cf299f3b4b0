"""The elements of NumPy arrays, which compiled code reads and writes where they are."""

from clew.compiler.runtime import floats, integers
from clew.compiler.runtime.primitives import BYTE, HALF, WORD, Field, inline, narrow_to_single, widen_single
from clew.compiler.runtime.state import state
from clew.compiler.runtime.values import boolean

QUARTER = Field(0, bits=16)
SIGNED, UNSIGNED, FLOATING, TRUTH = range(4)


@inline
def load(address: int, size: int, form: int) -> int:
    raw = (
        BYTE[address] if size == 1 else QUARTER[address] if size == 2 else HALF[address] if size == 4 else WORD[address]
    )
    if form == SIGNED:
        return integers.from_signed(raw << (64 - 8 * size) >> (64 - 8 * size))
    if form == FLOATING:
        return floats.box(widen_single(raw) if size == 4 else raw)
    return integers.from_unsigned(raw) if form == UNSIGNED else boolean(raw)


@inline
def store(address: int, size: int, form: int, value: int) -> None:
    """The value is one that the element can hold."""
    if form == FLOATING:
        raw = narrow_to_single(floats.bits_of(value)) if size == 4 else floats.bits_of(value)
    else:
        raw = value >> 3 if form == TRUTH else integers.low_word(value)
    state.effects = 1
    if size == 1:
        BYTE[address] = raw
    elif size == 2:
        QUARTER[address] = raw
    elif size == 4:
        HALF[address] = raw
    else:
        WORD[address] = raw


@inline
def fits(value: int, least: int, most: int) -> int:
    return value & 1 == 0 and least <= value >> 1 <= most
