"""Floats. Arithmetic works on their bits; `box` and `bits_of` convert from and to values."""

import operator
import struct

from clew.compiler.runtime import errors, heap, hosted, integers, python, wording
from clew.compiler.runtime.primitives import (
    below,
    cold,
    float_add,
    float_divide,
    float_equal,
    float_floor,
    float_less,
    float_subtract,
    hosted_object,
    inline,
    interpreted,
    libm,
    pure,
    removable,
    rotate_left,
    to_float,
    truncate,
)
from clew.compiler.runtime.values import FLOAT, FLOAT_TAG, field, small


@interpreted
def as_bits(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


BITS = field(0, "float")
BIAS = (1 + 2 * FLOAT_TAG) << 58  # added to the exponent, it gives the tag for 0, infinity and 1e-19 to 1e19
MAGNITUDE = (1 << 63) - 1
INFINITY, ONE, ONE_HALF, SMALL_LIMIT = map(as_bits, (float("inf"), 1.0, 0.5, 2.0**62))
UNORDERED = 2

_fmod, _pow = libm("fmod", 2), libm("pow", 2)


@inline
@removable
def box(bits: int) -> int:
    """A NaN goes on the heap, since containers tell one from another."""
    value = rotate_left(bits + BIAS, 5)
    return value if value & 7 == FLOAT_TAG and float_equal(bits, bits) else _box_on_heap(bits)


@pure
@cold
def _box_on_heap(bits: int) -> int:
    value = heap.new(FLOAT, 16, 1)
    BITS[value] = bits
    return value


@inline
@removable
def bits_of(value: int) -> int:
    return rotate_left(value, 59) - BIAS if value & 2 else BITS[value]


@inline
def is_exact(integer: int) -> int:
    return integer & 1 == 0 and below(integer + (1 << 54), 1 << 55)


@inline
def is_finite(bits: int) -> int:
    return bits & MAGNITUDE < INFINITY


@inline
def from_integer(value: int) -> int:
    return _from_big(value) if value & 1 else to_float(value >> 1)


@pure
@cold
def _from_big(value: int) -> int:
    return bits_of(python.ask(hosted_object(operator.mul), value, box(ONE)))


@inline
def to_integer(bits: int) -> int:
    return small(truncate(bits)) if bits & MAGNITUDE < SMALL_LIMIT else _to_big(bits)


@pure
@cold
def _to_big(bits: int) -> int:
    return python.ask(hosted_object(hosted.whole), box(bits), 0)


@inline
def divide(left: int, right: int) -> int:
    if right & MAGNITUDE == 0:
        errors.fail(errors.ZERO_DIVISION, wording.FLOAT_DIVISION_BY_ZERO)
    return box(float_divide(left, right))


@pure
def modulo(left: int, right: int) -> int:
    if right & MAGNITUDE == 0:
        return python.ask(hosted_object(operator.mod), box(left), box(right))
    rest = _fmod(left, right)
    if rest & MAGNITUDE == 0:
        return box(right & ~MAGNITUDE)
    return box(float_add(rest, right) if float_less(rest, 0) != float_less(right, 0) else rest)


@pure
def floor_divide(left: int, right: int) -> int:
    if not (0 < left < INFINITY and 0 < right < INFINITY):
        return python.ask(hosted_object(operator.floordiv), box(left), box(right))
    quotient = float_divide(float_subtract(left, _fmod(left, right)), right)
    floor = float_floor(quotient)
    return box(float_add(floor, ONE) if float_less(ONE_HALF, float_subtract(quotient, floor)) else floor)


@pure
def power(base: int, exponent: int) -> int:
    result = _pow(base, exponent)
    if is_finite(result) and is_finite(base) and is_finite(exponent):
        return box(result)
    return python.ask(hosted_object(operator.pow), box(base), box(exponent))


@inline
def comparable(integer: int, other: int) -> int:
    """The bits of a float that compares with the other as this int does."""
    return to_float(integer >> 1) if is_exact(integer) else _comparable(integer, other)


@pure
@cold
def _comparable(integer: int, other: int) -> int:
    if not is_finite(other):
        return 0
    whole = to_integer(other)  # it drops no fraction that matters, since this int is beyond 2**53
    if integers.equal(integer, whole, 1):
        return other
    return INFINITY | ~MAGNITUDE if integers.less(integer, whole, 1) else INFINITY


@inline
def is_nan(value: int) -> int:
    return not float_equal(bits_of(value), bits_of(value))
