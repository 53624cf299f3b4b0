"""Arithmetic on ints and floats."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from clew.compiler import shapes
from clew.compiler.ir import Operand
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import logic
from clew.compiler.ops.table import rule
from clew.compiler.runtime import floats, indexing, integers, primitives
from clew.compiler.shapes import FLOAT, INT, SMALL, Type

NUMBER = (int, float)


def with_in_place(function: Any) -> list[Any]:
    return [function, getattr(operator, f"i{function.__name__.rstrip('_')}")]


def _tags(b: Builder, *operands: Value) -> Operand:
    return logic.any_of(b, [operand.word for operand in operands if shapes.big in operand.type])


def _is_natural(value: Value) -> bool:
    return type(value.constant) is int and value.constant >= 0 and value.type == SMALL


def _integer_rule(function: Any, routine: Any, result: Callable[[Value, Value], Type], hopeful: Any = None) -> None:
    @rule(with_in_place(function), int, int)
    def _(b: Builder, left: Value, right: Value) -> Value:
        if hopeful and b.program.is_hopeful and left.type == right.type == SMALL:
            return Value(b.run(hopeful, left, right), SMALL)
        return Value(b.run(routine, left, right, _tags(b, left, right)), result(left, right))


@rule(with_in_place(operator.and_), int, int)
def _and(b: Builder, left: Value, right: Value) -> Value:
    for value, bits in ((left, right), (right, left)):
        if _is_natural(bits) and value.shifts:
            return Value(b.run(integers.shifted_mask, *value.shifts, bits), SMALL)
        if _is_natural(bits) and shapes.big in value.type:
            return Value(b.run(integers.mask, value, bits), SMALL)
    return Value(b.run(integers.both, left, right, _tags(b, left, right)), left.type | right.type | SMALL)


@rule(with_in_place(operator.rshift), int, int)
def _shift_right(b: Builder, value: Value, count: Value) -> Value:
    b.unless(b.negate(b.run(integers.is_negative, count)), lambda: b.fail(ValueError, "negative shift count"))
    if shapes.big in count.type:
        count = b.small(b.run(indexing.clamp, count))
    if value.type == SMALL:
        return Value(b.run(integers.shifted_mask, value, count, -2), SMALL)
    operands = b.emit("copy", value.word), b.emit("copy", count.word)
    return Value(b.run(integers.shift_right, *operands), INT, shifts=operands)


_integer_rule(operator.add, integers.add, lambda *_: INT, integers.add_small)
_integer_rule(operator.sub, integers.subtract, lambda *_: INT, integers.subtract_small)
_integer_rule(operator.mul, integers.multiply, lambda *_: INT, integers.multiply_small)
_integer_rule(
    operator.floordiv,
    integers.divide,
    lambda left, right: left.type | SMALL if _is_natural(right) else INT,
    integers.divide_small,
)
_integer_rule(operator.mod, integers.modulo, lambda left, right: right.type | SMALL)
_integer_rule(operator.or_, integers.either, lambda left, right: left.type | right.type | SMALL)
_integer_rule(operator.xor, integers.differ, lambda left, right: left.type | right.type | SMALL)
_integer_rule(operator.lshift, integers.shift_left, lambda *_: INT)


def _on_bits(instruction: Any, b: Builder, left: Value, right: Value) -> Value:
    return b.boolean(b.run(instruction, logic.truth(b, left), logic.truth(b, right)))


rule(with_in_place(operator.and_), bool, bool)(partial(_on_bits, primitives.both))
rule(with_in_place(operator.or_), bool, bool)(partial(_on_bits, primitives.either))
rule(with_in_place(operator.xor), bool, bool)(partial(_on_bits, primitives.differ))
rule(operator.neg, int)(lambda b, value: calls.apply(b, operator.sub, b.constant(0), value))
rule(operator.invert, int)(lambda b, value: calls.apply(b, operator.xor, value, b.constant(-1)))
rule(int.bit_length, int)(lambda b, value: b.small(b.run(integers.bit_length, value)))
rule(int.bit_count, int)(lambda b, value: b.small(b.run(integers.bit_count, value)))
rule(operator.index, int)(lambda b, value: value)
rule(operator.pos, NUMBER)(lambda b, value: value)
rule(operator.abs)(lambda b, value: calls.apply(b, abs, value))


@rule(abs, int)
def _absolute(b: Builder, value: Value) -> Value:
    if b.program.is_hopeful and value.type == SMALL:
        return Value(b.run(integers.absolute_small, value), SMALL)
    return Value(b.run(integers.absolute, value), INT)


@rule(with_in_place(operator.truediv), int, int)
def _true_divide(b: Builder, left: Value, right: Value) -> Value:
    return Value(b.run(integers.true_divide, left, right), FLOAT)


@rule([*with_in_place(operator.pow), pow], int, int)
def _power(b: Builder, base: Value, exponent: Value) -> Value:
    if exponent.constant == 2:
        return calls.apply(b, operator.mul, base, base)
    return Value(b.run(integers.power, base, exponent), INT if _is_natural(exponent) else INT | FLOAT)


@rule(operator.eq, int, int, first=True)
def _equal(b: Builder, left: Value, right: Value) -> Value:
    if shapes.big in left.type & right.type:
        return b.boolean(b.run(integers.equal, left, right, b.run(primitives.both, left, right)))
    return b.boolean(b.run(primitives.same, left, right))


def _less(b: Builder, left: Value, right: Value) -> Operand:
    tags = _tags(b, left, right)
    return b.run(primitives.less, left, right) if tags == 0 else b.run(integers.less, left, right, tags)


rule(operator.lt, int, int)(lambda b, left, right: b.boolean(_less(b, left, right)))
rule(operator.gt, int, int)(lambda b, left, right: b.boolean(_less(b, right, left)))
rule(operator.le, int, int)(lambda b, left, right: b.boolean(b.negate(_less(b, right, left))))
rule(operator.ge, int, int)(lambda b, left, right: b.boolean(b.negate(_less(b, left, right))))


def bits(b: Builder, value: Value) -> Operand:
    """Of an int or a float, as a float."""
    if type(value.constant) is float or (type(value.constant) is int and value.type == SMALL):
        return floats.as_bits(value.constant)

    def of(one: Value) -> Value:
        if one.type == shapes.WORD:
            return Value(b.run(primitives.to_float, b.number(one)), FLOAT)
        return Value(b.run(floats.bits_of if one.type == FLOAT else floats.from_integer, one), FLOAT)

    return b.each(value, of).word


def boxed(b: Builder, word: Operand) -> Value:
    return Value(b.run(floats.box, word), FLOAT)


def _on_floats(operation: Any, b: Builder, left: Value, right: Value) -> Value:
    """An instruction gives bits, and a function of the runtime gives a value."""
    result = b.run(operation, bits(b, left), bits(b, right))
    return boxed(b, result) if isinstance(operation, primitives.Instruction) else Value(result, FLOAT)


for _keys, _operation in (
    (with_in_place(operator.add), primitives.float_add),
    (with_in_place(operator.sub), primitives.float_subtract),
    (with_in_place(operator.mul), primitives.float_multiply),
    (with_in_place(operator.truediv), floats.divide),
    (with_in_place(operator.floordiv), floats.floor_divide),
    (with_in_place(operator.mod), floats.modulo),
    ([*with_in_place(operator.pow), pow], floats.power),
):
    rule(_keys, NUMBER, NUMBER)(partial(_on_floats, _operation))  # the rows for two ints come before these


def _compare_floats(function: Any, instruction: Any, is_swapped: bool) -> None:
    def write(b: Builder, left: Value, right: Value) -> Value:
        if left.type == FLOAT:
            first = bits(b, left)
            second = bits(b, right) if right.type == FLOAT else b.run(floats.comparable, right, first)
        else:
            second = bits(b, right)
            first = b.run(floats.comparable, left, second)
        return b.boolean(b.run(instruction, *((second, first) if is_swapped else (first, second))))

    for pair in ((float, float), (float, int), (int, float)):
        rule(function, *pair, first=True)(write)


_compare_floats(operator.eq, primitives.float_equal, False)
_compare_floats(operator.lt, primitives.float_less, False)
_compare_floats(operator.le, primitives.float_at_most, False)
_compare_floats(operator.gt, primitives.float_less, True)
_compare_floats(operator.ge, primitives.float_at_most, True)

rule(operator.neg, float)(lambda b, value: boxed(b, b.run(primitives.differ, bits(b, value), ~floats.MAGNITUDE)))
