"""Complex numbers, Python's and NumPy's: a record of two floats. An array of them is a record of an array of pairs.

Sums, products and magnitudes are native while they are finite. Python or NumPy does all else.
"""

import cmath
import operator
import sys
from functools import partial
from typing import Any

import numpy as np

from clew.compiler import shapes
from clew.compiler.arrays import asking
from clew.compiler.lower import calls, constants, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import casts, logic
from clew.compiler.ops.elements import is_index
from clew.compiler.ops.numbers import bits, boxed
from clew.compiler.ops.table import ANY, rule
from clew.compiler.runtime import floats, primitives
from clew.compiler.shapes import FLOAT, ComplexArray, Shape

_NATIVE = (complex, np.complex128, float, int, np.float64, np.int64)
_KEEPS_REALS = sys.version_info >= (3, 14)  # where a real operand is no longer made complex, which shows in zeros


def _make(b: Builder, cls: type, real: Value, imag: Value) -> Value:
    return b.record(constants.complex_shape(b.program, cls), {"real": real, "imag": imag})


def _parts(b: Builder, value: Value) -> tuple[Value, Value]:
    if value.shape.family is complex:
        return b.get(value, "real"), b.get(value, "imag")
    return calls.apply(b, float, value), b.constant(0.0)


def _part(name: str, b: Builder, value: Value) -> Value:
    part, cls = b.get(value, name), value.shape.cls
    return part if cls is complex or b.dialect.wraps else b.scalar(type(cls(0).real), b.number(part))


def _is_finite(b: Builder, *parts: Value) -> Any:
    return logic.truth(b, calls.apply(b, all, b.tuple(b.boolean(b.run(floats.is_finite, bits(b, it))) for it in parts)))


def _ask(function: Any, b: Builder, /, *args: Value, **keywords: Value) -> Value:
    return asking.ask(b, function, args, keywords)


def _arithmetic(function: Any, b: Builder, left: Value, right: Value) -> Value:
    def of(ones: list[Value]) -> Value:
        first, second = classes = [one.shape.cls for one in ones]
        cls = type(function(first(1), second(1))) if set(classes) <= set(_NATIVE) else None
        if cls is None:
            return asking.ask(b, function, ones)
        (p, q), (r, s), do = _parts(b, ones[0]), _parts(b, ones[1]), partial(calls.apply, b)
        is_real = [_KEEPS_REALS and cls is complex and one.shape.family is not complex for one in ones]
        if function is not operator.mul:
            alone = q if is_real[1] else s if function is operator.add else do(operator.neg, s)
            parts = do(function, p, r), alone if any(is_real) else do(function, q, s)
        elif any(is_real):
            parts = do(function, p, r), do(function, *((p, s) if is_real[0] else (q, r)))
        else:
            pr, qs, ps, qr = (do(function, *pair) for pair in ((p, r), (q, s), (p, s), (q, r)))
            parts = do(operator.sub, pr, qs), do(operator.add, ps, qr)
        return b.either(_is_finite(b, *parts), lambda: _make(b, cls, *parts), lambda: asking.ask(b, function, ones))

    return calls.each_of(b, [left, right], of)


def _equality(function: Any, b: Builder, left: Value, right: Value) -> Value:
    def of(ones: list[Value]) -> Value:
        if not {one.shape.cls for one in ones} <= {complex, float, int}:
            return asking.ask(b, function, ones)
        sides = (_parts(b, one) if one.shape.family is complex else (one, b.constant(0.0)) for one in ones)
        same = [calls.apply(b, operator.eq, *pair) for pair in zip(*sides, strict=True)]
        is_equal = calls.apply(b, all, b.tuple(same))
        return is_equal if function is operator.eq else logic.negated(b, is_equal)

    return calls.each_of(b, [left, right], of)


def _binary(key: Any, implementation: Any) -> None:
    rule(key, complex, ANY, first=True)(implementation)
    rule(key, ANY, complex, first=True)(implementation)


for _name in ("add", "sub", "mul", "truediv", "pow"):
    _function = getattr(operator, _name)
    _implementation = partial(_ask if _name in ("truediv", "pow") else _arithmetic, _function)
    _binary(_function, _implementation)
    rule(getattr(operator, f"i{_name}"), complex, ANY, first=True)(_implementation)
    rule(getattr(operator, f"i{_name}"), casts.NUMERIC, complex, first=True)(_implementation)
for _function in (operator.eq, operator.ne):
    _binary(_function, partial(_equality, _function))
for _name in ("real", "imag"):
    rule((complex, _name))(partial(_part, _name))
for _function in (operator.neg, operator.pos, complex.conjugate):
    rule(_function, complex, first=True)(partial(_ask, _function))
rule(logic.TRUTH, complex, first=True)(partial(_ask, bool))
rule(complex, (int, float), (int, float))(
    lambda b, real, imag, /: _make(b, complex, calls.apply(b, float, real), calls.apply(b, float, imag))
)
for _function in (complex, np.complex64, np.complex128, *filter(callable, vars(cmath).values())):
    if _function is not cmath.__loader__:
        rule(_function)(partial(_ask, _function))


@rule(abs, complex, first=True)
def _magnitude(b: Builder, value: Value, /) -> Value:
    def of(one: Value) -> Value:
        if one.shape.cls is np.complex64:
            return asking.ask(b, abs, [one])
        size = boxed(b, b.run(primitives.libm("hypot", 2), *(bits(b, part) for part in _parts(b, one))))
        result = size if one.shape.cls is complex or b.dialect.wraps else b.scalar(np.float64, b.number(size))
        return b.either(_is_finite(b, size), lambda: result, lambda: asking.ask(b, abs, [one]))

    return b.each(value, of)


# Arrays


def _pair(function: Any, b: Builder, array: Value, key: Value) -> Value:
    """Of the one element that the key picks."""

    def picks_one(shape: Shape) -> bool:
        rank = array.shape.value.rank
        if shape.family is not tuple:
            return is_index(shape) and rank == 1
        return shape.value == rank and all(is_index(inner) for slot in shape.slots.values() for inner in b.read(slot))

    if not all(map(picks_one, key.type)):
        raise mistakes.unknown_use(function, [array, key], {})
    return calls.apply(b, operator.getitem, b.get(array, "pairs"), key)


@rule(operator.getitem, ComplexArray, first=True)
def _get(b: Builder, array: Value, key: Value) -> Value:
    def of(one: Value) -> Value:
        pair = _pair(operator.getitem, b, one, key)
        parts = (calls.apply(b, float, calls.apply(b, operator.getitem, pair, b.constant(it))) for it in (0, 1))
        return _make(b, one.shape.value.element, *parts)

    return b.each(array, of)


@rule(operator.setitem, ComplexArray, ANY, (complex, int, float, shapes.Scalar), first=True)
def _set(b: Builder, array: Value, key: Value, value: Value) -> Value:
    def of(ones: list[Value]) -> Value:
        pair = _pair(operator.setitem, b, ones[0], key)
        for index, part in enumerate(_parts(b, ones[1])):
            calls.apply(b, operator.setitem, pair, b.constant(index), Value(part.word, FLOAT))
        return b.none

    return calls.each_of(b, [array, value], of)


def _sizes(b: Builder, array: Value) -> Value:
    sizes = calls.apply(b, (np.ndarray, "shape"), b.get(array, "pairs"))
    return b.tuple(calls.items_of(b, sizes, array.shape.value.rank + 1)[:-1])


rule((ComplexArray, "shape"))(_sizes)
rule(len, ComplexArray, first=True)(lambda b, array: b.each(array, lambda one: calls.tuple_item(b, _sizes(b, one), 0)))
