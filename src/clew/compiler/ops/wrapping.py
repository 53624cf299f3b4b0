"""Ints of 64 bits that wrap around, for the loop, the built-in kernels, and classes with `arithmetic="wrap"`.

An int from 2**63 up is unsigned, and so is any result that it takes part in, as a mask or a hash needs.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from clew.compiler import dialects, shapes
from clew.compiler.dialects import Arithmetic, Indexing
from clew.compiler.ir import Operand
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import logic, numbers, table
from clew.compiler.runtime import primitives, scalars
from clew.compiler.shapes import Shape

Write = Callable[..., Value]


def is_integral(shape: Shape) -> bool:
    return shape.family in (int, bool) or (shape.family is shapes.Scalar and np.dtype(shape.cls).kind in "biu")


def is_unsigned(value: Value) -> bool:
    return value.shape.family is shapes.Scalar and np.dtype(value.shape.cls) == np.uint64


def exactly(b: Builder, function: Any, *operands: Value) -> Value:
    before, b.dialect = b.dialect, dialects.PLAIN
    try:
        return calls.apply(b, function, *operands)
    finally:
        b.dialect = before


def _with_signs(b: Builder, operands: list[Value], then: Callable[[list[Value]], Value]) -> Value:
    """Each int that may be past 63 bits is tested."""
    for index, value in enumerate(operands):
        if shapes.huge in value.type:

            def taking(one: Value, index: int = index) -> Value:
                return _with_signs(b, [*operands[:index], one, *operands[index + 1 :]], then)

            number = b.number(value)
            is_signed = int(value.constant < 0) if type(value.constant) is int else b.run(scalars.fits_signed, value)
            return b.either(
                is_signed,
                lambda number=number: taking(b.signed(number)),  # type: ignore[misc]
                lambda number=number: taking(b.scalar(np.uint64, number)),  # type: ignore[misc]
            )
    return then(operands)


def _rule(function: Any, write: Write, count: int = 2, has_in_place: bool = False) -> None:
    def of(b: Builder, ones: list[Value]) -> Value:
        if b.dialect.arithmetic is Arithmetic.LOOP and any(shapes.huge in one.type or is_unsigned(one) for one in ones):
            return exactly(b, function, *(calls.unboxed(b, one) for one in ones))
        if all(type(one.constant) is int for one in ones) and function in _FOLDED:
            return b.constant(function(*(one.constant for one in ones)))
        return _with_signs(b, ones, lambda signed: write(b, *signed))

    keys = [(table.WRAPPING, key) for key in (numbers.with_in_place(function) if has_in_place else [function])]
    if count == 1:
        table.rule(keys, is_integral)(lambda b, value, /: b.each(value, lambda one: of(b, [one])))
    else:
        table.rule(keys, is_integral, is_integral)(
            lambda b, left, right, /: calls.each_of(b, [left, right], partial(of, b))
        )


def _result(b: Builder, number: Operand, *operands: Value) -> Value:
    return b.scalar(np.uint64, number) if any(map(is_unsigned, operands)) else b.signed(number)


def _is_truth(value: Value) -> bool:
    return value.shape.cls in (bool, np.bool_)


def _by_instruction(instruction: Any, b: Builder, left: Value, right: Value) -> Value:
    number = b.run(instruction, b.number(left), b.number(right))
    if instruction in (primitives.both, primitives.either, primitives.differ) and _is_truth(left) and _is_truth(right):
        return b.boolean(number)
    return _result(b, number, left, right)


def _divide(wants_rest: bool, b: Builder, left: Value, right: Value) -> Value:
    top, bottom = b.number(left), b.number(right)
    if is_unsigned(left) or is_unsigned(right):
        return b.scalar(np.uint64, b.run(scalars.divide_unsigned, top, bottom, int(wants_rest)))
    if isinstance(bottom, int) and bottom > 0 and bottom.bit_count() == 1:
        by_bits = (primitives.both, bottom - 1) if wants_rest else (primitives.shift_right, bottom.bit_length() - 1)
        return b.signed(b.run(by_bits[0], top, by_bits[1]))
    return b.signed(b.run(scalars.modulo if wants_rest else scalars.floor_divide, top, bottom))


def shifted(b: Builder, instruction: Any, number: Operand, count: Operand) -> Operand:
    """By any count. A negative one is like one that is too large."""
    is_near = b.run(primitives.below, count, 64)
    result = b.run(instruction, number, b.run(primitives.select, is_near, count, 63))
    return result if instruction is primitives.shift_right else b.run(primitives.select, is_near, result, 0)


def _shift(instruction: Any, b: Builder, value: Value, count: Value) -> Value:
    if instruction is primitives.shift_right and is_unsigned(value):
        instruction = primitives.unsigned_shift
    if b.dialect.indexing is Indexing.CHECKED:
        return _result(b, shifted(b, instruction, b.number(value), b.number(count)), value)
    return _result(b, b.run(instruction, b.number(value), b.run(primitives.both, b.number(count), 63)), value)


def is_less(b: Builder, left: Value, right: Value) -> Operand:
    first, second = b.number(left), b.number(right)
    if not (is_unsigned(left) or is_unsigned(right)):
        return b.run(primitives.less, first, second)
    is_below = b.run(primitives.below, first, second)
    if not is_unsigned(left):
        return b.run(primitives.either, b.run(primitives.less, first, 0), is_below)
    return is_below if is_unsigned(right) else b.run(primitives.both, b.run(primitives.less, -1, second), is_below)


COMPARISONS: dict[Any, Callable[[Builder, Value, Value], Operand]] = {
    operator.eq: lambda b, left, right: b.run(primitives.same, b.number(left), b.number(right)),
    operator.ne: lambda b, left, right: b.run(primitives.unlike, b.number(left), b.number(right)),
    operator.lt: is_less,
    operator.gt: lambda b, left, right: is_less(b, right, left),
    operator.le: lambda b, left, right: b.negate(is_less(b, right, left)),
    operator.ge: lambda b, left, right: b.negate(is_less(b, left, right)),
}
INSTRUCTIONS = {
    operator.add: primitives.add,
    operator.sub: primitives.subtract,
    operator.mul: primitives.multiply,
    operator.and_: primitives.both,
    operator.or_: primitives.either,
    operator.xor: primitives.differ,
}
_FOLDED = set(COMPARISONS)


def as_float(b: Builder, value: Value) -> Value:
    return numbers.boxed(
        b, b.run(primitives.unsigned_to_float if is_unsigned(value) else primitives.to_float, b.number(value))
    )


def _power(b: Builder, base: Value, exponent: Value) -> Value:
    if exponent.constant == 2:
        return _by_instruction(primitives.multiply, b, base, base)
    whole = exactly(b, operator.pow, calls.unboxed(b, base), calls.unboxed(b, exponent))
    return b.split(whole, shapes.INT, lambda one: _result(b, b.number(one), base), lambda one: one)


def _invert(b: Builder, value: Value) -> Value:
    if _is_truth(value):  # it may have come from an array
        return b.boolean(b.negate(b.number(value)))
    return _result(b, b.run(primitives.differ, b.number(value), -1), value)


def magnitude(b: Builder, value: Value) -> Operand:
    number = b.number(value)
    return number if is_unsigned(value) else b.run(primitives.most, number, b.run(primitives.subtract, 0, number))


def bit_length(b: Builder, value: Value) -> Value:
    return b.small(b.run(primitives.subtract, 64, b.run(primitives.leading_zeros, magnitude(b, value))))


def _compare(compare: Any, b: Builder, left: Value, right: Value) -> Value:
    return b.boolean(compare(b, left, right))


def _compare_with_float(function: Any, b: Builder, left: Value, right: Value) -> Value:
    def converted(value: Value) -> Value:
        is_rounded = b.dialect.arithmetic is Arithmetic.WRAP and value.type <= shapes.WORD
        return as_float(b, value) if is_rounded else value

    return exactly(b, function, converted(left), converted(right))


for _function, _instruction in INSTRUCTIONS.items():
    _rule(_function, partial(_by_instruction, _instruction), has_in_place=True)
_rule(operator.floordiv, partial(_divide, False), has_in_place=True)
_rule(operator.mod, partial(_divide, True), has_in_place=True)
_rule(operator.lshift, partial(_shift, primitives.shift_left), has_in_place=True)
_rule(operator.rshift, partial(_shift, primitives.shift_right), has_in_place=True)
_rule(operator.pow, _power, has_in_place=True)
_rule(
    operator.truediv,
    lambda b, left, right: calls.apply(b, operator.truediv, as_float(b, left), as_float(b, right)),
    has_in_place=True,
)
for _function, _comparison in COMPARISONS.items():
    _rule(_function, partial(_compare, _comparison))
    for _pair in ((int, float), (float, int)):
        table.rule((table.WRAPPING, _function), *_pair)(partial(_compare_with_float, _function))
for _test in logic.TRUTH:
    _rule(_test, lambda b, value: b.boolean(b.run(primitives.unlike, b.number(value), 0)), 1)
_rule(operator.neg, lambda b, value: _result(b, b.run(primitives.subtract, 0, b.number(value)), value), 1)
_rule(operator.invert, _invert, 1)
_rule(abs, lambda b, value: _result(b, magnitude(b, value), value), 1)
_rule(int.bit_length, bit_length, 1)
_rule(int.bit_count, lambda b, value: b.small(b.run(primitives.count_ones, magnitude(b, value))), 1)


@table.rule((table.WRAPPING, int), float)
def _whole(b: Builder, value: Value, /) -> Value:
    if b.dialect.arithmetic is Arithmetic.LOOP:
        return exactly(b, int, value)
    return b.signed(b.run(primitives.truncate, b.number(value)))
