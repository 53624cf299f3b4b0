"""Arithmetic on ints and floats."""

import math
import operator
from collections.abc import Callable
from typing import Any

from clew.compiler import shapes
from clew.compiler.ir import Operand
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import delegation, logic
from clew.compiler.ops.table import rule
from clew.compiler.runtime import floats, indexing, integers, primitives, strings
from clew.compiler.shapes import FLOAT, INT, SMALL, STR, Type

NUMBER = (int, float)


def with_in_place(function: Any) -> list[Any]:
    return [function, getattr(operator, f"i{function.__name__.rstrip('_')}")]


def _tags(b: Builder, *operands: Value) -> Operand:
    return logic.any_of(b, [it.word for it in operands if shapes.big in it.type])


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

for _function, _instruction in (
    (operator.and_, primitives.both),
    (operator.or_, primitives.either),
    (operator.xor, primitives.differ),
):
    rule(with_in_place(_function), bool, bool)(
        lambda b, left, right, *, _by=_instruction: b.boolean(b.run(_by, logic.truth(b, left), logic.truth(b, right)))
    )

rule(with_in_place(operator.truediv), int, int)(
    lambda b, left, right: Value(b.run(integers.true_divide, left, right), FLOAT)
)
rule(operator.neg, int)(lambda b, value: calls.apply(b, operator.sub, b.constant(0), value))
rule(operator.invert, int)(lambda b, value: calls.apply(b, operator.xor, value, b.constant(-1)))
rule([abs, operator.abs], int)(
    lambda b, value: (
        Value(b.run(integers.absolute_small, value), SMALL)
        if b.program.is_hopeful and value.type == SMALL
        else Value(b.run(integers.absolute, value), INT)
    )
)
rule(int.bit_length, int)(lambda b, value: b.small(b.run(integers.bit_length, value)))
rule(int.bit_count, int)(lambda b, value: b.small(b.run(integers.bit_count, value)))
rule([operator.pos, operator.index, int, round, math.floor, math.ceil, math.trunc], int)(lambda b, value: value)
rule([operator.pos, float], float)(lambda b, value: value)
rule(int)(lambda b: b.constant(0))
rule(float)(lambda b: b.constant(0.0))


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
    if value.bit is None and value.type == FLOAT:
        return b.run(floats.bits_of, value)
    return b.each(
        value, lambda it: Value(b.run(floats.bits_of if it.type == FLOAT else floats.from_integer, it), FLOAT)
    ).word


def boxed(b: Builder, word: Operand) -> Value:
    return Value(b.run(floats.box, word), FLOAT)


def _float_rule(keys: list[Any], write: Callable[[Builder, Operand, Operand], Value]) -> None:
    """The rows for two ints come before these."""
    rule(keys, NUMBER, NUMBER)(lambda b, left, right: write(b, bits(b, left), bits(b, right)))


for _function, _instruction in (
    (operator.add, primitives.float_add),
    (operator.sub, primitives.float_subtract),
    (operator.mul, primitives.float_multiply),
):
    _float_rule(with_in_place(_function), lambda b, left, right, by=_instruction: boxed(b, b.run(by, left, right)))  # type: ignore[misc]
_float_rule(with_in_place(operator.truediv), lambda b, *both: Value(b.run(floats.divide, *both), FLOAT))
_float_rule(with_in_place(operator.floordiv), lambda b, *both: Value(b.run(floats.floor_divide, *both), FLOAT))
_float_rule(with_in_place(operator.mod), lambda b, *both: Value(b.run(floats.modulo, *both), FLOAT))
_float_rule([*with_in_place(operator.pow), pow], lambda b, *both: Value(b.run(floats.power, *both), FLOAT))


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
rule(float, int)(lambda b, value: boxed(b, bits(b, value)))
rule([abs, operator.abs], float)(lambda b, value: _magnitude(b, value))
rule(math.fabs, NUMBER)(lambda b, value: _magnitude(b, value))
rule([int, math.trunc], float)(lambda b, value: Value(b.run(floats.to_integer, bits(b, value)), INT))
rule(int, str)(lambda b, text: Value(b.run(strings.to_integer, text), INT))
for _function, _instruction in (
    (math.floor, primitives.float_floor),
    (math.ceil, primitives.float_ceiling),
    (round, primitives.float_round),
):
    rule(_function, float)(
        lambda b, value, *, _by=_instruction: Value(b.run(floats.to_integer, b.run(_by, bits(b, value))), INT)
    )


def _magnitude(b: Builder, value: Value) -> Value:
    return boxed(b, b.run(primitives.both, bits(b, value), floats.MAGNITUDE))


@rule(float, str)
def _float_of_text(b: Builder, text: Value) -> Value:
    if (
        type(text.constant) is str
        and text.constant.lower().lstrip("+-") in ("inf", "infinity")
        and text.constant[1] not in "+-"
    ):
        return b.constant(float(text.constant))
    return delegation.ask(b, float, [text], FLOAT)


rule(math.isfinite, NUMBER)(lambda b, value: b.boolean(b.run(floats.is_finite, bits(b, value))))
rule(math.isinf, NUMBER)(
    lambda b, value: b.boolean(
        b.run(primitives.same, b.run(primitives.both, bits(b, value), floats.MAGNITUDE), floats.INFINITY)
    )
)
rule(math.isnan, NUMBER)(
    lambda b, value: b.boolean(
        b.run(primitives.less, floats.INFINITY, b.run(primitives.both, bits(b, value), floats.MAGNITUDE))
    )
)


def _libm_rule(function: Any, instruction: Any) -> None:
    """Python has its own ways with big ints, and with results that are not finite."""

    @rule(function, (float, lambda it: it is shapes.small))
    def _(b: Builder, value: Value) -> Value:
        result = b.run(instruction, bits(b, value))
        return b.either(
            b.run(floats.is_finite, result),
            lambda: boxed(b, result),
            lambda: delegation.ask(b, function, [value], FLOAT),
        )


_libm_rule(math.sqrt, primitives.float_root)
for _name in ("exp", "log", "log2", "log10", "sin", "cos", "tan", "atan"):
    _libm_rule(getattr(math, _name), primitives.libm(_name))

for _name in [
    "sqrt",
    "exp",
    "log",
    "log2",
    "log10",
    "log1p",
    "expm1",
    "exp2",
    "cbrt",
    "pow",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "atan2",
    "sinh",
    "cosh",
    "tanh",
    "asinh",
    "acosh",
    "atanh",
    "hypot",
    "degrees",
    "radians",
    "copysign",
    "fmod",
    "remainder",
    "gamma",
    "lgamma",
    "erf",
    "erfc",
    "ldexp",
    "nextafter",
    "ulp",
]:
    delegation.delegated(getattr(math, _name), FLOAT, NUMBER, NUMBER, NUMBER)
delegation.delegated(math.dist, FLOAT, (tuple, list), (tuple, list))
delegation.delegated(math.isclose, shapes.BOOL, NUMBER, NUMBER)
delegation.delegated([math.modf, math.frexp], INT | FLOAT, NUMBER, into=tuple)
delegation.delegated([math.comb, math.perm, math.factorial, math.isqrt], INT, int, int)
delegation.delegated(float.is_integer, shapes.BOOL, float)
delegation.delegated(float.as_integer_ratio, INT, float, into=tuple)
delegation.delegated([bin, oct, hex], STR, int)
rule(int, str, int)(lambda b, text, base: delegation.ask(b, int, [text, base], INT))
rule(int, str)(lambda b, text, *, base: delegation.ask(b, int, [text], INT, {"base": base}))
rule(round, NUMBER, type(None))(lambda b, value, digits: calls.apply(b, round, value))
rule(round, int, int)(lambda b, value, digits: delegation.ask(b, round, [value, digits], INT))
rule(round, float, int)(lambda b, value, digits: delegation.ask(b, round, [value, digits], FLOAT))
