"""Exact ints: a machine instruction while they fit in 63 bits, and `big` beyond.

`tags` is the operands or-ed together, leaving out those that are known to be small, so that their test folds away.
"""

import operator

from clew.compiler.runtime import big, errors, floats, python, wording
from clew.compiler.runtime.primitives import (
    add_overflows,
    below,
    cold,
    count_ones,
    hosted_object,
    increase,
    inline,
    leading_zeros,
    multiply_overflows,
    pure,
    removable,
    subtract_overflows,
    unsigned_divide,
    unsigned_remainder,
)
from clew.compiler.runtime.values import FIXED_LENGTH, UNBOUND, small

ONE = 2


@inline
@removable
def from_signed(number: int) -> int:
    return big.from_limbs(number, number >> 63) if add_overflows(number, number) else small(number)


@inline
@removable
def from_unsigned(number: int) -> int:
    return small(number) if below(number, 1 << 62) else big.from_limbs(number, 0)


@inline
@removable
def low_word(value: int) -> int:
    return big.LIMBS[value] if value & 1 else value >> 1


@inline
def limb_count(value: int) -> int:
    return FIXED_LENGTH[value] if value & 1 else 1


@inline
def is_negative(value: int) -> int:
    return (big.LIMBS[value, FIXED_LENGTH[value] - 1] if value & 1 else value) < 0


@inline
def add(left: int, right: int, tags: int) -> int:
    if tags & 1 or add_overflows(left, right):
        return big.add(left, right, 0)
    return left + right


@inline
def subtract(left: int, right: int, tags: int) -> int:
    if tags & 1 or subtract_overflows(left, right):
        return big.add(left, right, -1)
    return left - right


@inline
def multiply(left: int, right: int, tags: int) -> int:
    if tags & 1 or multiply_overflows(left >> 1, right):
        return big.multiply(left, right)
    return (left >> 1) * right


@inline
def add_small(left: int, right: int) -> int:
    """This and its like are for a program that was compiled in the hope that its sums stay small."""
    if add_overflows(left, right):
        errors.outgrown()
    return increase(left, right)


@inline
def subtract_small(left: int, right: int) -> int:
    if subtract_overflows(left, right):
        errors.outgrown()
    return left - right


@inline
def multiply_small(left: int, right: int) -> int:
    if multiply_overflows(left >> 1, right):
        errors.outgrown()
    return (left >> 1) * right


@inline
def divide_small(left: int, right: int) -> int:
    quotient = divide(left, right, 0)
    if quotient & 1:
        errors.outgrown()
    return quotient


@inline
def absolute_small(value: int) -> int:
    return max(value, subtract_small(0, value))


@inline
def _is_easy_division(left: int, right: int, tags: int) -> int:
    """Then it takes a 32-bit division, which is several times faster than a 64-bit one."""
    return tags & 1 == 0 and below(left | right, 1 << 32) and right != 0


@inline
def divide(left: int, right: int, tags: int) -> int:
    if _is_easy_division(left, right, tags):
        return small(unsigned_divide(left, right))
    if tags & 1 == 0 and right > 0:
        sign = left >> 63
        return small(unsigned_divide(left ^ sign, right) ^ sign)
    return _divide(left, right, 0)


@inline
def modulo(left: int, right: int, tags: int) -> int:
    if _is_easy_division(left, right, tags):
        return unsigned_remainder(left, right) & -2
    if tags & 1 == 0 and right > 0:
        rest = left % right
        return (rest + (right & rest >> 63)) & -2
    return _divide(left, right, 1)


@pure
@cold
def _divide(left: int, right: int, wants_rest: int) -> int:
    if right == 0:
        errors.fail(errors.ZERO_DIVISION, wording.MODULO_BY_ZERO if wants_rest else wording.DIVISION_BY_ZERO)
    if (left | right) & 1:
        return big.divide(left, right, wants_rest)
    quotient, rest = (left >> 1) // (right >> 1), (left >> 1) % (right >> 1)
    if rest and rest ^ right < 0:
        quotient, rest = quotient - 1, rest + (right >> 1)
    return small(rest) if wants_rest else from_signed(quotient)


@inline
def both(left: int, right: int, tags: int) -> int:
    return big.bitwise(left, right, big.AND) if tags & 1 else left & right


@inline
def mask(value: int, bits: int) -> int:
    """`value & bits`, where the bits are a small int that is not negative."""
    return small(low_word(value)) & bits


@inline
def shifted_mask(value: int, count: int, bits: int) -> int:
    """`value >> count & bits`, with no big int in between. The count is small and not negative."""
    if value & 1:
        return small(big.low_word_after_shift(value, count >> 1)) & bits
    return value >> min(count >> 1, 63) & bits


@inline
def either(left: int, right: int, tags: int) -> int:
    return big.bitwise(left, right, big.OR) if tags & 1 else left | right


@inline
def differ(left: int, right: int, tags: int) -> int:
    return big.bitwise(left, right, big.XOR) if tags & 1 else left ^ right


@inline
def shift_left(value: int, count: int, tags: int) -> int:
    if tags & 1 == 0 and below(count, 128) and value << (count >> 1) >> (count >> 1) == value:
        return value << (count >> 1)
    return big.shift_left(value, count)


@inline
@removable
def shift_right(value: int, count: int) -> int:
    """The count is small and not negative."""
    return big.shift_right(value, count) if value & 1 else value >> min(count >> 1, 63) & -2


@inline
def equal(left: int, right: int, tags: int) -> int:
    """Here the tags are and-ed: a big int never equals a small one."""
    return big.compare(left, right) == 0 if tags & 1 else left == right


@inline
def less(left: int, right: int, tags: int) -> int:
    return big.compare(left, right) < 0 if tags & 1 else left < right


@inline
def absolute(value: int) -> int:
    if value & 1 or subtract_overflows(0, value):
        return big.add(0, value, -is_negative(value))
    return max(value, -value)


@inline
def bit_length(value: int) -> int:
    return big.bit_length(value) if value & 1 else 64 - leading_zeros(max(value >> 1, -(value >> 1)))


@inline
def bit_count(value: int) -> int:
    return big.bit_count(value) if value & 1 else count_ones(max(value >> 1, -(value >> 1)))


@pure
def power(base: int, exponent: int) -> int:
    """A float if the exponent is negative."""
    if exponent & 1 or exponent < 0:
        return python.ask(hosted_object(operator.pow), base, exponent)
    result = ONE
    while exponent:
        if exponent & ONE:
            result = multiply(result, base, result | base)
        exponent = exponent >> 1 & -2
        if exponent:
            base = multiply(base, base, base)
    return result


@inline
def true_divide(left: int, right: int) -> int:
    if floats.is_exact(left) and floats.is_exact(right) and right:
        return floats.divide(floats.from_integer(left), floats.from_integer(right))
    return _true_divide(left, right)


@pure
@cold
def _true_divide(left: int, right: int) -> int:
    if right == 0:
        errors.fail(errors.ZERO_DIVISION, "division by zero")
    return python.ask(hosted_object(operator.truediv), left, right)


@inline
def append_digit(number: int, base: int, digit: int) -> int:
    """The number may be UNBOUND, for none yet."""
    if number == UNBOUND:
        return digit
    shifted = multiply(number, base, number)
    return add(shifted, digit, shifted)
