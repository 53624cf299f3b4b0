"""NumPy's scalars, and machine numbers.

A scalar is a box on the heap around a Python number. Compiled code sees a value that may be one as three parts: its
shape's number, the machine number in it, and the value itself. `passes.unboxing` keeps those in registers, and so needs
readers that are safe on any value.
"""

from typing import NoReturn

from clew.compiler.runtime import big, errors, floats, heap, hosted, integers, python, tuples, wording
from clew.compiler.runtime.primitives import (
    below,
    cold,
    float_equal,
    hosted_object,
    hot,
    inline,
    likely,
    pure,
    removable,
    rotate_left,
    unsigned_divide,
    unsigned_remainder,
)
from clew.compiler.runtime.values import (
    BIG,
    BOXED,
    FIELDS,
    FLOAT_TAG,
    KIND,
    SHAPE,
    TRUE,
    boolean,
    is_object,
    small,
)

SIGNED, UNSIGNED, FLOATING, TRUTH = range(4)


@inline
@removable
def box(shape: int, number: int, _: int, form: int) -> int:
    if form == FLOATING:
        inner = floats.box(number)
    elif form == TRUTH:
        inner = boolean(number)
    else:
        inner = integers.from_unsigned(number) if form == UNSIGNED else integers.from_signed(number)
    value = heap.new(shape << 32 | BOXED, 16, 0)
    FIELDS[value] = inner
    return value


@inline
@removable
def no_box(_: int, __: int, value: int) -> int:
    """For a value that is known to be no scalar."""
    return value


@inline
def box_if(value: int, found: int, shape: int, number: int, form: int) -> int:
    return box(shape, number, 0, form) if found == shape else value


@inline
@removable
def shape_in(value: int) -> int:
    return SHAPE[value] if is_object(value) else 0


@inline
@removable
def number_in(value: int) -> int:
    if not (is_object(value) and KIND[value] == BOXED):
        return 0
    return _number_of(FIELDS[value]) if FIELDS[value] & 1 else FIELDS[value] >> 1


@pure
@hot
def _number_of(inner: int) -> int:
    if is_object(inner) and KIND[inner] == BIG:
        return big.LIMBS[inner]
    return 1 if inner == TRUE else bits_in(inner)


@inline
@removable
def itself(value: int) -> int:
    return value


@inline
@removable
def word_in(value: int) -> int:
    return value >> 1 if value & 1 == 0 else big.LIMBS[value] if is_object(value) else 0


@inline
@removable
def bits_in(value: int) -> int:
    return floats.bits_of(value) if value & 7 == FLOAT_TAG or is_object(value) else 0


@pure
@hot
def read_int(value: int) -> int:
    return integers.low_word(value)


@pure
@hot
def write_int(number: int) -> int:
    return integers.from_signed(number)


@pure
@hot
def read_float(value: int) -> int:
    return floats.bits_of(value)


@pure
@hot
def write_float(bits: int) -> int:
    return floats.box(bits)


@inline
def fits_signed(value: int) -> int:
    return integers.limb_count(value) == 1


@inline
def fits_unsigned(value: int) -> int:
    if value & 1 == 0:
        return value >= 0
    return integers.limb_count(value) <= 2 and (
        big.LIMBS[value, 1] == 0 if big.LIMBS[value] < 0 else fits_signed(value)
    )


@inline
def floor_divide(left: int, right: int) -> int:
    if likely(right > 0):
        sign = left >> 63
        return unsigned_divide(left ^ sign, right) ^ sign
    return _divide_oddly(left, right, 0)


@inline
def modulo(left: int, right: int) -> int:
    if likely(right > 0):
        rest = left % right
        return rest + (right & rest >> 63)
    return _divide_oddly(left, right, 1)


@pure
@cold
def _divide_oddly(left: int, right: int, wants_rest: int) -> int:
    if right == 0:
        errors.fail(errors.ZERO_DIVISION, wording.MODULO_BY_ZERO if wants_rest else wording.DIVISION_BY_ZERO)
    if right == -1:
        return 0 if wants_rest else -left
    quotient, rest = left // right, left % right
    return (rest + right if wants_rest else quotient - 1) if rest > 0 else rest if wants_rest else quotient


@inline
def divide_unsigned(left: int, right: int, wants_rest: int) -> int:
    if right == 0:
        return _divide_oddly(0, 0, wants_rest)
    return unsigned_remainder(left, right) if wants_rest else unsigned_divide(left, right)


@inline
def is_quiet(result: int, left: int, right: int) -> int:
    """Whether NumPy gives this float without a warning."""
    if likely(floats.is_finite(result)):
        return 1
    return float_equal(result, result) & (not floats.is_finite(left) & floats.is_finite(right))


@inline
def position(index: int, count: int, axis: int) -> int:
    """Of a machine number as an index into an array."""
    if likely(below(index, count)):
        return index
    if not below(index + count, count):
        _out_of_bounds(integers.from_signed(index), count, axis)
    return index + count


@inline
def position_of_int(index: int, count: int, axis: int) -> int:
    """The rotation makes a big int's tag the sign."""
    number = rotate_left(index, 63)
    if likely(below(number, count)):
        return number
    if index & 1 or not below((index >> 1) + count, count):
        _out_of_bounds(index, count, axis)
    return (index >> 1) + count


@inline
def unchecked_position(index: int, count: int) -> int:
    return index if likely(index >= 0) else index + count


@pure
@cold
def _out_of_bounds(index: int, count: int, axis: int) -> NoReturn:
    python.apply(hosted_object(hosted.fail_to_index), tuples.triple(index, small(axis), small(count)))
    python.impossible()
