"""Arithmetic on NumPy's scalars.

It is done here while the result plainly fits its class, and by NumPy otherwise, which then wraps, rounds, warns or
raises as it does. A class's hooks differ in one way, which its first release promised: narrow ints and bools count as
int64. A result that NumPy would not give is then kept, with a warning.
"""

import operator
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from clew.compiler import parts, shapes
from clew.compiler.ir import Operand
from clew.compiler.lower import boxes, calls, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import attributes, logic, numbers, wrapping
from clew.compiler.ops.casts import (
    NUMERIC,
    all_of,
    by_numpy,
    cut,
    fits,
    is_convertible,
    is_narrow,
    is_within,
    kind_of,
    python_number,
    real,
    rounded,
)
from clew.compiler.ops.table import ANY, rule
from clew.compiler.ops.wrapping import COMPARISONS, INSTRUCTIONS, is_unsigned
from clew.compiler.runtime import floats, primitives, scalars
from clew.compiler.shapes import Scalar

WRAP_SETTING = 'for 64-bit ints that wrap around in silence, put arithmetic="wrap" in the class statement'
_TO_INT = "put int(...) around the element"
_SHIFTS = {operator.lshift: primitives.shift_left, operator.rshift: primitives.shift_right}
_OVERFLOWS = {
    operator.add: primitives.add_overflows,
    operator.sub: primitives.subtract_overflows,
    operator.mul: primitives.multiply_overflows,
}
_ON_FLOATS = {
    operator.add: primitives.float_add,
    operator.sub: primitives.float_subtract,
    operator.mul: primitives.float_multiply,
    operator.truediv: primitives.float_divide,
}
_BINARY = (*INSTRUCTIONS, *_SHIFTS, operator.floordiv, operator.mod, operator.truediv, operator.pow)


def _result_class(b: Builder, function: Any, operands: list[Value]) -> type:
    mistakes.raise_if_python_does(b, function, operands, {})
    with warnings.catch_warnings(action="ignore"):
        result = function(*(mistakes.sample(operand.shape) for operand in operands))
    if not (isinstance(result, np.generic) and parts.is_numeric(result.dtype)):
        raise mistakes.unknown_use(function, operands, {})
    return type(result)


def _widened(b: Builder, function: Any, operands: list[Value]) -> list[Value]:
    """Where NumPy would add bools up as `or` does, or refuse them, or refuse a uint64 beside a signed int."""
    kinds = [kind_of(operand) for operand in operands]
    if set(kinds) == {"b"} and function in (operator.add, operator.sub, operator.neg):
        b.note_oddity("NumPy's bools are taken as the numbers 0 and 1 here, and not when interpreted", _TO_INT)
        return [b.scalar(np.int64, b.number(operand)) for operand in operands]
    is_bitwise = function in (*_SHIFTS, operator.and_, operator.or_, operator.xor)
    is_signed = any(kind_of(operand) == "i" and operand.shape.family is Scalar for operand in operands)
    if is_bitwise and is_signed and any(map(is_unsigned, operands)):
        b.note_oddity("a signed element is taken as uint64 here, where NumPy raises a TypeError", _TO_INT)
        return [b.scalar(np.uint64, b.number(operand)) for operand in operands]
    return operands


def _operate(b: Builder, function: Any, operands: list[Value]) -> Value:
    b.program.is_final = True  # NumPy may warn
    operands = _widened(b, function, operands) if b.is_widened else operands
    cls = _result_class(b, function, operands)
    slowly = partial(by_numpy, b, function, operands, cls)
    has_floats = any(kind_of(operand) == "f" for operand in operands)
    if function in COMPARISONS:
        return _compare_floats(b, function, operands, slowly) if has_floats else _compare_ints(b, function, operands)
    if cls is np.bool_ and function in (operator.and_, operator.or_, operator.xor):
        return b.scalar(cls, b.run(INSTRUCTIONS[function], *map(b.number, operands)))
    if cls is np.bool_ and function is operator.invert:
        return b.scalar(cls, b.negate(b.number(operands[0])))
    if function is operator.pow and operands[1].constant == 2 and issubclass(cls, np.integer) and b.is_widened:
        function, operands = operator.mul, [operands[0]] * 2
    if issubclass(cls, np.integer) and function not in (operator.pow, operator.pos, round):
        return _on_ints(b, function, operands, cls, slowly)
    if issubclass(cls, np.floating) and function not in (operator.pos, round):
        return _on_floats(b, function, operands, cls, slowly)
    if function is operator.pow and b.is_widened and boxes.form_of(cls) == scalars.SIGNED:
        return _power(b, operands, cls, slowly)
    return slowly()


def _compare_ints(b: Builder, function: Any, operands: list[Value]) -> Value:
    left, right = operands
    is_mixed = is_unsigned(left) != is_unsigned(right) and function in (operator.eq, operator.ne)
    others = [operand for operand in operands if not is_unsigned(operand)]
    is_plain = all_of(b, [fits(b, np.uint64 if is_mixed else np.int64, operand) for operand in others])

    def exactly() -> Value:
        return b.scalar(
            np.bool_, logic.truth(b, wrapping.exactly(b, function, python_number(b, left), python_number(b, right)))
        )

    if is_mixed and is_plain == 1:
        return b.scalar(np.bool_, COMPARISONS[function](b, left, right))
    return b.either(is_plain, lambda: b.scalar(np.bool_, COMPARISONS[function](b, left, right)), exactly)


def _compare_floats(b: Builder, function: Any, operands: list[Value], slowly: Callable[[], Value]) -> Value:
    cls = np.result_type(*(mistakes.sample(operand.shape) for operand in operands)).type

    def compare() -> Value:
        reals = [numbers.boxed(b, rounded(b, cls, real(b, operand))) for operand in operands]
        if function is operator.ne:
            return b.scalar(np.bool_, b.negate(logic.truth(b, calls.apply(b, operator.eq, *reals))))
        return b.scalar(np.bool_, logic.truth(b, calls.apply(b, function, *reals)))

    return b.either(all_of(b, [is_convertible(b, cls, operand) for operand in operands]), compare, slowly)


def _on_floats(b: Builder, function: Any, operands: list[Value], cls: type, slowly: Callable[[], Value]) -> Value:
    def compute() -> Value:
        reals = [rounded(b, cls, real(b, operand)) for operand in operands]
        if function in (operator.neg, abs):
            return b.box(cls, Scalar, calls.apply(b, function, numbers.boxed(b, reals[0])))
        if function in _ON_FLOATS:
            result = rounded(b, cls, b.run(_ON_FLOATS[function], *reals))
            return b.either(b.run(scalars.is_quiet, result, *reals), lambda: b.scalar(cls, result), slowly)
        if cls is np.float32:
            return slowly()
        # Python and NumPy agree on these, for positive numbers of a modest size.
        least, most = floats.as_bits(2.0**-20), floats.as_bits(2.0**40)
        tests = [is_within(b, reals[0], least, most), is_within(b, reals[1], least, most)]
        if function is operator.pow:
            tests[1] = is_within(b, b.run(primitives.both, reals[1], floats.MAGNITUDE), 0, floats.as_bits(16.0))
        plain = [numbers.boxed(b, bits) for bits in reals]
        return b.either(all_of(b, tests), lambda: b.box(cls, Scalar, calls.apply(b, function, *plain)), slowly)

    return b.either(all_of(b, [is_convertible(b, cls, operand) for operand in operands]), compute, slowly)


def _int_result(b: Builder, function: Any, operands: list[Value], cls: type) -> tuple[Operand, Operand]:
    """In 64 bits, and whether NumPy would warn of an overflow of those."""
    first, *others = map(b.number, operands)
    is_uint64 = boxes.form_of(cls) == scalars.UNSIGNED
    if function in (operator.neg, abs):
        result = (
            b.run(primitives.subtract, 0, first) if function is operator.neg else wrapping.magnitude(b, operands[0])
        )
        return result, int(function is not abs) if is_uint64 else b.run(primitives.subtract_overflows, 0, first)
    if function is operator.invert:
        return b.run(primitives.differ, first, -1), 0
    if function in _SHIFTS:
        is_logical = is_uint64 and function is operator.rshift
        return wrapping.shifted(b, primitives.unsigned_shift if is_logical else _SHIFTS[function], first, *others), 0
    if function in (operator.floordiv, operator.mod):
        if is_uint64:
            return b.run(scalars.divide_unsigned, first, *others, int(function is operator.mod)), 0
        return b.run(scalars.modulo if function is operator.mod else scalars.floor_divide, first, *others), 0
    result = b.run(INSTRUCTIONS[function], first, *others)
    if is_uint64 and function in _OVERFLOWS:
        carries = {operator.add: (result, first), operator.sub: (first, *others)}
        if function is operator.mul:
            return result, b.run(primitives.unlike, b.run(primitives.multiply_high, first, *others), 0)
        return result, b.run(primitives.below, *carries[function])
    return result, b.run(_OVERFLOWS[function], first, *others) if function in _OVERFLOWS else 0


def _noting(b: Builder, is_plain: Operand, cause: str, fix: str) -> None:
    def note() -> Value:
        b.note_oddity(cause, fix)
        return b.none

    b.either(is_plain, lambda: b.none, note)


def _keep_wide(b: Builder, cls: type, bits: list[Operand]) -> None:
    cause = f"a value does not fit {np.dtype(cls).name}: it is kept as int64 here, and not when interpreted"
    _noting(b, all_of(b, bits), cause, _TO_INT)


def _on_ints(b: Builder, function: Any, operands: list[Value], cls: type, slowly: Callable[[], Value]) -> Value:
    pythons = [operand for operand in operands if operand.shape.family is int]
    tests = [fits(b, cls, operand) for operand in pythons]
    if function in (operator.floordiv, operator.mod):
        divisor = b.number(operands[1])
        is_safe = (
            b.run(primitives.unlike, divisor, 0) if is_unsigned(operands[1]) else b.negate(is_within(b, divisor, -1, 0))
        )
    else:
        is_safe = 1

    def strictly() -> Value:
        result, overflows = _int_result(b, function, operands, cls)
        is_plain = [b.negate(overflows), fits(b, cls, b.signed(result)) if is_narrow(cls) else 1]
        if function in _SHIFTS and is_narrow(cls):
            is_plain.append(is_within(b, b.number(operands[1]), 0, 31))
        return b.either(all_of(b, is_plain), lambda: b.scalar(cls, result), slowly)

    def widely() -> Value:
        result, overflows = _int_result(b, function, operands, cls)
        if is_narrow(cls) and function is operator.invert:  # of a value that fits, it is NumPy's
            result = b.run(primitives.select, fits(b, cls, operands[0]), cut(b, cls, result), result)
        elif is_narrow(cls):
            _keep_wide(b, cls, [*tests, fits(b, cls, b.signed(result))])
        elif boxes.form_of(cls) == scalars.SIGNED:
            _noting(
                b, all_of(b, [b.negate(overflows)]), "an int64 overflows, and wraps around as in NumPy", WRAP_SETTING
            )
        else:
            _noting(b, all_of(b, tests), "a negative int is taken as uint64 here, where NumPy raises", WRAP_SETTING)
        return b.scalar(cls, result)

    if not b.is_widened:
        return b.either(all_of(b, [*tests, is_safe]), strictly, slowly)
    has_64_bits = [fits(b, np.int64, operand) for operand in pythons]
    if boxes.form_of(cls) == scalars.UNSIGNED:
        has_64_bits = [logic.any_of(b, list(pair)) for pair in zip(has_64_bits, tests, strict=True)]
    return b.either(all_of(b, [*has_64_bits, is_safe]), widely, slowly)


def _power(b: Builder, operands: list[Value], cls: type, slowly: Callable[[], Value]) -> Value:
    base, exponent = operands

    def compute() -> Value:
        whole = wrapping.exactly(b, operator.pow, b.signed(b.number(base)), b.small(b.number(exponent)))
        whole = b.value(whole.word, whole.type & shapes.INT)

        def keep() -> Value:
            if is_narrow(cls):
                _keep_wide(b, cls, [fits(b, cls, whole)])
            return b.scalar(cls, b.number(whole))

        return b.either(fits(b, np.int64, whole), keep, slowly)

    tests = [fits(b, np.int64, operand) for operand in operands]
    return b.either(all_of(b, [*tests, is_within(b, b.number(exponent), 0, 63)]), compute, slowly)


def _operator_rule(keys: list[Any], *patterns: Any) -> None:
    def write(b: Builder, *operands: Value) -> Value:
        if len(operands) != len(patterns):
            raise mistakes.unknown_use(keys[0], operands, {})
        return calls.each_of(b, operands, lambda ones: _operate(b, keys[0], ones))

    rule(keys, *patterns, first=True)(write)


for _function in (*_BINARY, *COMPARISONS):
    _keys = [_function] if _function in COMPARISONS else numbers.with_in_place(_function)
    _operator_rule(_keys + [pow] * (_function is operator.pow), Scalar, NUMERIC)
    _operator_rule(_keys + [pow] * (_function is operator.pow), NUMERIC, Scalar)
for _unary in list[Any]([operator.neg, operator.pos, operator.invert, abs]):
    _operator_rule([_unary], Scalar)


def _truth(b: Builder, value: Value) -> Value:
    if kind_of(value) == "f":
        return calls.apply(b, bool, python_number(b, value))
    return b.boolean(b.number(value) if kind_of(value) == "b" else b.run(primitives.unlike, b.number(value), 0))


rule(logic.TRUTH, Scalar)(lambda b, value, /: b.each(value, partial(_truth, b)))
rule(np.generic.item, Scalar)(lambda b, value: b.each(value, lambda one: b.get(one, 0)))


def _count_bits(b: Builder, value: Value) -> Value:
    return b.small(b.run(primitives.count_ones, wrapping.magnitude(b, value)))


def _measure_bits(b: Builder, value: Value) -> Value:
    if not b.is_widened:
        b.fail(AttributeError, f"'numpy.{value.shape.cls.__name__}' object has no attribute 'bit_length'")
    if not b.dialect.wraps:
        b.note_oddity("NumPy's ints have no bit_length, so this fails when interpreted", _TO_INT)
    return attributes.bound(b, b.constant(int.bit_length), python_number(b, value))


for _cls in {np.dtype(code).type for code in "bBhHiIlLqQ"}:
    rule(_cls.bit_count, Scalar)(lambda b, value, /: b.each(value, partial(_count_bits, b)))
rule((Scalar, "bit_length"), lambda shape: issubclass(shape.cls, np.integer))(_measure_bits)


@rule([operator.eq, operator.ne], ANY, ANY)
def _compare_with_other(b: Builder, left: Value, right: Value) -> Value:
    """Only scalars and arrays come this far. With a sequence, NumPy would make an array."""
    raise mistakes.unknown_use(operator.eq, [left, right], {})


def _with_none(function: Any, b: Builder, left: Value, right: Value) -> Value:
    result = function(np.int64(0), None)
    return b.constant(result) if type(result) is bool else b.scalar(np.bool_, int(result))


for _function in (operator.eq, operator.ne):
    rule(_function, Scalar, type(None), first=True)(partial(_with_none, _function))
    rule(_function, type(None), Scalar, first=True)(partial(_with_none, _function))


@rule(round, Scalar, int, first=True)
def _round(b: Builder, value: Value, digits: Value) -> Value:
    return calls.each_of(b, [value, digits], lambda ones: _operate(b, round, ones))
