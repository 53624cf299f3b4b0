"""NumPy's scalars.

A scalar is a box around a Python number. Arithmetic is done here while it plainly fits the result's type, and by NumPy
otherwise, which then wraps, rounds, warns or raises as it does.
"""

import operator
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from clew.compiler import parts
from clew.compiler.ir import Operand
from clew.compiler.lower import calls, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import delegation, logic, numbers
from clew.compiler.ops.table import ANY, rule
from clew.compiler.runtime import arrays, floats, hosted, values
from clew.compiler.shapes import BOOL, FLOAT, INT, SMALL, Scalar, Type

NUMERIC = (int, float, bool, Scalar)


def _contents(cls: type) -> Type:
    dtype = np.dtype(cls)
    return FLOAT if dtype.kind == "f" else BOOL if dtype.kind == "b" else INT if dtype.itemsize == 8 else SMALL


def _scalar(b: Builder, cls: type, word: Operand) -> Value:
    return b.box(cls, Scalar, Value(word, _contents(cls)))


def _plain(b: Builder, value: Value) -> Value:
    return b.get(value, 0) if value.shape.family is Scalar else value


rule(np.generic.item, Scalar)(lambda b, value: b.each(value, lambda one: b.get(one, 0)))


def _fits(b: Builder, cls: type, value: Value) -> Operand:
    """Whether an int plainly fits. It must be small, so that the test is cheap."""
    limits = np.iinfo(cls)
    return b.run(arrays.fits, value, max(limits.min, values.SMALLEST), min(limits.max, values.LARGEST))


def _by_numpy(b: Builder, function: Any, operands: list[Value], result: type) -> Value:
    described = [item for value in operands for item in (b.constant(value.shape.cls), _plain(b, value))]
    return delegation.ask(b, hosted.with_numpy, [b.constant(function), *described], _contents(result))


def _converted(b: Builder, cls: type, value: Value) -> Value:
    plain, kind = _plain(b, value), np.dtype(cls).kind
    if value.shape.cls is cls or (cls is np.float64 and plain.type == FLOAT):
        return plain
    if kind == "b":
        return b.boolean(logic.truth(b, plain))
    plain = b.each(plain, lambda one: calls.unboxed(b, one))

    def slowly() -> Value:
        return delegation.ask(
            b, hosted.as_element, [b.constant(cls), b.constant(value.shape.cls), _plain(b, value)], _contents(cls)
        )

    if kind in "iu" and plain.type <= INT:
        return b.either(_fits(b, cls, plain), lambda: plain, slowly)
    if cls is np.float64:
        return b.either(b.run(floats.is_exact, plain), lambda: numbers.boxed(b, numbers.bits(b, plain)), slowly)
    return slowly()


def _result_class(b: Builder, function: Any, operands: list[Value]) -> type:
    mistakes.raise_if_python_does(b, function, operands, {})
    with warnings.catch_warnings(action="ignore"):
        result = function(*(mistakes.sample(operand.shape) for operand in operands))
    if not (isinstance(result, np.generic) and parts.is_numeric(result.dtype)):
        raise mistakes.unknown_use(function, operands, {})
    return type(result)


def _operate(b: Builder, function: Any, operands: list[Value]) -> Value:
    b.program.is_final = True  # NumPy may warn
    cls = _result_class(b, function, operands)
    plain = [_plain(b, operand) for operand in operands]
    kinds = {arg.shape.cls for arg in plain}
    is_double = all(operand.shape.cls is not np.float32 for operand in operands)

    def slowly() -> Value:
        return _by_numpy(b, function, operands, cls)

    def checked(result: Value, test: Callable[[Value], Operand]) -> Value:
        return b.either(test(result), lambda: Value(result.word, result.type & _contents(cls)), slowly)

    def requiring(bits: Sequence[Operand], then: Callable[[], Value]) -> Value:
        return b.either(b.negate(logic.any_of(b, [b.negate(bit) for bit in bits])), then, slowly)

    exact = (
        [b.run(floats.is_exact, arg) for arg in plain if arg.type <= INT] if float in kinds or cls is np.float64 else []
    )
    if function in _COMPARISONS and is_double:
        result = requiring(exact, lambda: calls.apply(b, function, *plain))
    elif cls is np.bool_ and function in (operator.and_, operator.or_, operator.xor):
        result = calls.apply(b, function, *plain)
    elif issubclass(cls, np.integer) and function in _EXACT:
        ints = [calls.unboxed(b, arg) for arg in plain]
        safe = [_fits(b, cls, arg) for arg in ints]
        if function in (operator.floordiv, operator.mod, operator.lshift, operator.rshift):
            is_shift = function in (operator.lshift, operator.rshift)
            safe.append(b.run(arrays.fits, ints[1], 0 if is_shift else 1, 63 if is_shift else values.LARGEST))
        result = requiring(safe, lambda: checked(calls.apply(b, function, *ints), lambda item: _fits(b, cls, item)))
    elif cls is np.float64 and function in (operator.add, operator.sub, operator.mul, operator.neg, abs):
        reals = [calls.unboxed(b, arg) for arg in plain]
        result = requiring(
            exact,
            lambda: checked(
                calls.apply(b, function, *(calls.apply(b, float, arg) for arg in reals)),
                lambda item: b.run(floats.is_finite, numbers.bits(b, item)),
            ),
        )
    else:
        result = slowly()
    return _scalar(b, cls, result.word)


_COMPARISONS = (operator.eq, operator.ne, *logic.RELATIONS)
_EXACT = (
    operator.add,
    operator.sub,
    operator.mul,
    operator.floordiv,
    operator.mod,
    operator.and_,
    operator.or_,
    operator.xor,
    operator.lshift,
    operator.rshift,
    operator.neg,
    abs,
)


def _operator_rule(keys: list[Any], *patterns: Any) -> None:
    def write(b: Builder, *operands: Value) -> Value:
        if len(operands) != len(patterns):
            raise mistakes.unknown_use(keys[0], operands, {})
        return calls.each_of(b, operands, lambda ones: _operate(b, keys[0], ones))

    rule(keys, *patterns, first=True)(write)


for _function in (*_EXACT[:-2], operator.truediv, operator.pow, *_COMPARISONS):
    _keys = (
        [_function]
        if _function in _COMPARISONS
        else numbers.with_in_place(_function) + [pow] * (_function is operator.pow)
    )
    _operator_rule(_keys, Scalar, NUMERIC)
    _operator_rule(_keys, NUMERIC, Scalar)
for _unary in list[Any]([operator.neg, operator.pos, operator.invert, abs]):
    _operator_rule([_unary], Scalar)


@rule([operator.eq, operator.ne], ANY, ANY)
def _compare_with_other(b: Builder, left: Value, right: Value) -> Value:
    """Only scalars and arrays come this far. With a sequence, NumPy would make an array."""
    raise mistakes.unknown_use(operator.eq, [left, right], {})


def _with_none(function: Any, b: Builder, left: Value, right: Value) -> Value:
    result = function(np.int64(0), None)
    return b.constant(result) if type(result) is bool else b.box(np.bool_, Scalar, b.constant(bool(result)))


for _function in (operator.eq, operator.ne):
    rule(_function, Scalar, type(None), first=True)(partial(_with_none, _function))
    rule(_function, type(None), Scalar, first=True)(partial(_with_none, _function))


@rule(round, Scalar, int, first=True)
def _round(b: Builder, value: Value, digits: Value) -> Value:
    return calls.each_of(b, [value, digits], lambda ones: _operate(b, round, ones))
