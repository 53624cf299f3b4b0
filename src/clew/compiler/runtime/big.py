"""Ints beyond 63 bits, as 64-bit limbs in two's complement, lowest first. Masks then need no special cases.

Each function takes small ints too. Where schoolbook methods would be slow, Python does the work.
"""

import operator

from clew.compiler.runtime import heap, integers, python
from clew.compiler.runtime.primitives import (
    HALF,
    WORD,
    add_overflows,
    below,
    cold,
    count_ones,
    hosted_object,
    hot,
    inline,
    leading_zeros,
    multiply_high,
    pure,
    unsigned_divide,
    unsigned_shift,
)
from clew.compiler.runtime.state import state
from clew.compiler.runtime.values import BIG, FIXED_LENGTH, field, small

LIMBS = field(1, None)
AND, OR, XOR = range(3)
SCHOOLBOOK_LIMBS = 200
DIGIT = 0xFFFFFFFF


@inline
def new(count: int) -> int:
    result = heap.new(BIG, 16 + 8 * count, 1)
    FIXED_LENGTH[result] = count
    return result


@inline
def _limb(value: int, index: int) -> int:
    """At any index: past the end, the sign goes on."""
    if value & 1 == 0:
        return value >> 63 if index else value >> 1
    last = FIXED_LENGTH[value] - 1
    return LIMBS[value, index] if index <= last else LIMBS[value, last] >> 63


@inline
def finish(value: int) -> int:
    count = FIXED_LENGTH[value]
    while count > 1 and LIMBS[value, count - 1] == LIMBS[value, count - 2] >> 63:
        count -= 1
    if count == 1 and not add_overflows(LIMBS[value], LIMBS[value]):
        return small(LIMBS[value])
    FIXED_LENGTH[value] = count
    if count > state.widest:
        state.widest = count
    return value


@pure
@cold
def from_limbs(low: int, high: int) -> int:
    result = new(2)
    LIMBS[result, 0] = low
    LIMBS[result, 1] = high
    return finish(result)


@pure
@cold
@hot
def add(left: int, right: int, flip: int) -> int:
    """With a flip of -1 it subtracts."""
    count = max(integers.limb_count(left), integers.limb_count(right)) + 1
    result = new(count)
    carry = flip & 1
    for index in range(count):
        first = _limb(left, index)
        partial = first + (_limb(right, index) ^ flip)
        LIMBS[result, index] = partial + carry
        carry = below(partial, first) | below(partial + carry, partial)
    return finish(result)


@pure
@cold
@hot
def bitwise(left: int, right: int, operation: int) -> int:
    count = max(integers.limb_count(left), integers.limb_count(right))
    result = new(count)
    for index in range(count):
        first, second = _limb(left, index), _limb(right, index)
        LIMBS[result, index] = (
            first & second if operation == AND else first | second if operation == OR else first ^ second
        )
    return finish(result)


@pure
@cold
def compare(left: int, right: int) -> int:
    top = max(integers.limb_count(left), integers.limb_count(right)) - 1
    for index in range(top, -1, -1):
        first, second = _limb(left, index), _limb(right, index)
        if first != second:
            return -1 if (first < second if index == top else below(first, second)) else 1
    return 0


@pure
@cold
@hot
def shift_left(value: int, count: int) -> int:
    if count & 1 or not below(count, 1 << 32):
        return python.ask(hosted_object(operator.lshift), value, count)
    whole, bits = count >> 7, count >> 1 & 63
    length = integers.limb_count(value) + 1
    result = new(whole + length)
    carry = 0
    for index in range(length):
        limb = _limb(value, index)
        LIMBS[result, whole + index] = limb << bits | carry
        carry = unsigned_shift(unsigned_shift(limb, 1), 63 - bits)
    return finish(result)


@inline
def low_word_after_shift(value: int, count: int) -> int:
    """Of `value >> count`, where the count is a machine number that is not negative."""
    whole, bits = count >> 6, count & 63
    return unsigned_shift(_limb(value, whole), bits) | _limb(value, whole + 1) << 1 << (63 - bits)


@pure
@cold
@hot
def shift_right(value: int, count: int) -> int:
    whole, bits = count >> 7, count >> 1 & 63
    length = integers.limb_count(value) - whole
    if length <= 0:
        return small(-integers.is_negative(value))
    if length == 1:
        return integers.from_signed(_limb(value, whole) >> bits)
    result = new(length)
    for index in range(length):
        above = _limb(value, whole + index + 1)
        LIMBS[result, index] = unsigned_shift(_limb(value, whole + index), bits) | above << 1 << (63 - bits)
    return finish(result)


def _magnitude(value: int) -> int:
    return add(0, value, -1) if integers.is_negative(value) else value


@pure
@cold
def bit_length(value: int) -> int:
    value = _magnitude(value)
    top = integers.limb_count(value) - 1
    return 64 * top + 64 - leading_zeros(_limb(value, top))


@pure
@cold
def bit_count(value: int) -> int:
    value = _magnitude(value)
    total = 0
    for index in range(integers.limb_count(value)):
        total += count_ones(_limb(value, index))
    return total


@pure
@cold
@hot
def multiply(left: int, right: int) -> int:
    if integers.limb_count(left) * integers.limb_count(right) > SCHOOLBOOK_LIMBS * SCHOOLBOOK_LIMBS:
        return python.ask(hosted_object(operator.mul), left, right)
    negative = integers.is_negative(left) ^ integers.is_negative(right)
    left, right = _magnitude(left), _magnitude(right)
    rows, columns = integers.limb_count(left), integers.limb_count(right)
    result = new(rows + columns)
    for row in range(rows):
        factor, carry = _limb(left, row), 0
        for column in range(columns):
            other = _limb(right, column)
            low = factor * other + carry
            total = low + LIMBS[result, row + column]
            LIMBS[result, row + column] = total
            carry = multiply_high(factor, other) + below(low, carry) + below(total, low)
        LIMBS[result, row + columns] = carry
    return add(0, result, -1) if negative else finish(result)


@pure
def divide(left: int, right: int, wants_rest: int) -> int:
    """Floor division, by Knuth's Algorithm D on digits of 32 bits. The divisor is not 0."""
    if min(integers.limb_count(right), integers.limb_count(left) - integers.limb_count(right)) > SCHOOLBOOK_LIMBS:
        return python.ask(hosted_object(operator.mod) if wants_rest else hosted_object(operator.floordiv), left, right)
    bits = bit_length(right)
    width = (bits + 31) >> 5
    scale = small(32 * width - bits)  # so that the divisor's top digit has its top bit set
    divisor = _spread(shift_left(_magnitude(right), scale), 0)
    rest = _spread(shift_left(_magnitude(left), scale), (width >> 1) + 1)
    quotient = new(FIXED_LENGTH[rest])
    for place in range(2 * FIXED_LENGTH[rest] - width - 1, -1, -1):
        digit = _divide_once(rest + LIMBS.offset + 4 * place, divisor + LIMBS.offset, width)
        HALF[quotient + LIMBS.offset, place] = digit
    rest = finish(rest)
    opposed = integers.is_negative(left) ^ integers.is_negative(right)
    if not wants_rest:
        return add(small(-(rest != 0)), quotient, -1) if opposed else finish(quotient)
    rest = shift_right(rest, scale)
    if integers.is_negative(left):
        rest = add(0, rest, -1)
    return add(rest, right, 0) if opposed and rest else rest


def _spread(value: int, least: int) -> int:
    """A copy on the heap, with a limb to spare."""
    count = integers.limb_count(value)
    result = new(max(count + 1, least))
    for index in range(count):
        LIMBS[result, index] = _limb(value, index)
    return result


def _divide_once(rest: int, divisor: int, width: int) -> int:
    """Take the largest multiple of the divisor from these `width + 1` digits. The guess is at most 2 too high."""
    guess = min(unsigned_divide(WORD[rest + 4 * (width - 1)], HALF[divisor, width - 1]), DIGIT)
    if guess == 0:
        return 0
    carry = 0
    for index in range(width):
        product = guess * HALF[divisor, index] + carry
        difference = HALF[rest, index] - (product & DIGIT)
        HALF[rest, index] = difference
        carry = unsigned_shift(product, 32) + (difference < 0)
    top = HALF[rest, width] - carry
    while top < 0:
        guess -= 1
        carry = 0
        for index in range(width):
            total = HALF[rest, index] + HALF[divisor, index] + carry
            HALF[rest, index] = total
            carry = total >> 32
        top += carry
    HALF[rest, width] = top
    return guess
