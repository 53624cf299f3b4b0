"""NumPy arrays, read and written by index, and the scalars that come out of them.

A scalar is a box around a Python number. Arithmetic is done here while it plainly fits the result's type, and by NumPy
otherwise, which then wraps, rounds, warns or raises as it does.
"""

import math
import operator
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from clew.compiler import parts, shapes
from clew.compiler.ir import Operand
from clew.compiler.library import protocols
from clew.compiler.lower import calls, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import delegation, logic, numbers
from clew.compiler.ops.table import ANY, rule
from clew.compiler.runtime import arrays, floats, hosted, indexing, primitives, values
from clew.compiler.runtime.wording import message_of
from clew.compiler.shapes import BOOL, FLOAT, INT, SMALL, Scalar, Shape, Type

NUMERIC = (int, float, bool, Scalar)
_FORMS = {"i": arrays.SIGNED, "u": arrays.UNSIGNED, "f": arrays.FLOATING, "b": arrays.TRUTH}


def _contents(cls: type) -> Type:
    dtype = np.dtype(cls)
    return FLOAT if dtype.kind == "f" else BOOL if dtype.kind == "b" else INT if dtype.itemsize == 8 else SMALL


def _scalar(b: Builder, cls: type, word: Operand) -> Value:
    return b.box(cls, Scalar, Value(word, _contents(cls)))


def _plain(b: Builder, value: Value) -> Value:
    return b.get(value, 0) if value.shape.family is Scalar else value


def _size(b: Builder, array: Value, axis: int) -> Value:
    return Value(b.get_word(array, f"size {axis}"), SMALL)


rule(len, np.ndarray)(lambda b, array: b.each(array, lambda one: _size(b, one, 0)))
rule((np.ndarray, "ndim"))(lambda b, array: b.constant(array.shape.value.rank))
rule((np.ndarray, "shape"))(lambda b, array: b.tuple(_size(b, array, index) for index in range(array.shape.value.rank)))
rule((np.ndarray, "size"))(lambda b, array: calls.apply(b, math.prod, calls.apply(b, (np.ndarray, "shape"), array)))
rule(iter, np.ndarray)(lambda b, array: calls.apply(b, protocols.by_index, array))
rule(np.generic.item, Scalar)(lambda b, value: b.each(value, lambda one: b.get(one, 0)))


def _is_index(shape: Shape) -> bool:
    return shape.family is int or (shape.family is Scalar and issubclass(shape.cls, np.integer))


def _as_index(b: Builder, value: Value) -> Value:
    if value.shape.family is float or issubclass(value.shape.cls, np.floating):
        b.fail(IndexError, message_of(operator.getitem, np.empty(1), 0.0))
    if not _is_index(value.shape):
        raise Unsupported(f"an array is indexed by a {value.shape.cls.__name__}", mistakes.fix_for("numpy"))
    return _plain(b, value)


def _indexed(b: Builder, array: Value, index: Value, then: Callable[[Value, int, Operand], Value]) -> Value:
    """`then` gets the array, the number of indices and the address."""

    def locate(one: Value, indices: list[Value]) -> Value:
        rank = one.shape.value.rank
        if len(indices) > rank:
            b.fail(
                IndexError,
                f"too many indices for array: array is {rank}-dimensional, but {len(indices)} were indexed",
            )
        address: Operand = b.run(primitives.shift_right, b.get_word(one, "data"), 1)
        for axis, given in enumerate(indices):
            at, size = b.each(given, lambda one: _as_index(b, one)), _size(b, one, axis)
            count = b.run(primitives.shift_right, size, 1)
            position = b.run(indexing.position, at, count)
            fail = partial(delegation.ask, b, hosted.fail_to_index, [at, b.constant(axis), size], shapes.NOTHING)
            b.unless(b.run(primitives.below, position, count), fail)
            stride = b.run(primitives.shift_right, b.get_word(one, f"stride {axis}"), 1)
            address = b.run(primitives.add, address, b.run(primitives.multiply, position, stride))
        return then(one, len(indices), address)

    def of(one: Value, key: Value) -> Value:
        if key.shape.family is tuple:
            return calls.each_length(b, key, one.shape.value.rank + 1, lambda indices: locate(one, indices))
        return locate(one, [key])

    return calls.each_of(b, [array, index], lambda ones: of(*ones))


@rule(operator.getitem, np.ndarray)
def _get(b: Builder, array: Value, index: Value) -> Value:
    def read(one: Value, count: int, address: Operand) -> Value:
        cls, rank, is_writable = one.shape.value
        if count == rank:
            return _scalar(b, cls, b.run(arrays.load, address, np.dtype(cls).itemsize, _FORMS[np.dtype(cls).kind]))
        form = shapes.ArrayForm(cls, rank - count, is_writable)
        shape = b.program.shape(("view", form), lambda: Shape(values.RECORD, np.ndarray, np.ndarray, form))
        rest = [
            Value(b.get_word(one, f"{measure} {axis}"), SMALL)
            for axis in range(count, rank)
            for measure in ("size", "stride")
        ]
        return b.record(
            shape, dict(zip(parts.field_names(shape, 0), [one, index, b.small(address), *rest], strict=True))
        )

    return _indexed(b, array, index, read)


@rule(operator.setitem, np.ndarray, ANY, NUMERIC)
def _set(b: Builder, array: Value, index: Value, value: Value) -> Value:
    b.procedure.has_effects = b.program.is_final = True

    def write(one: Value, count: int, address: Operand) -> Value:
        cls, rank, _ = one.shape.value
        if count < rank:
            if index.shape.family is tuple and any(shape.value is None for shape in index.type):
                b.abandon("it assigned to a whole row of an array")
            raise Unsupported("this assigns to a whole row of an array", mistakes.fix_for("numpy"))
        element = b.each(value, lambda one: _converted(b, cls, one))
        b.run(arrays.store, address, np.dtype(cls).itemsize, _FORMS[np.dtype(cls).kind], element)
        return b.none

    return b.split(
        array,
        [shape for shape in array.type if shape.value.is_writable],
        lambda one: _indexed(b, one, index, write),
        lambda _: b.fail(ValueError, "assignment destination is read-only"),
    )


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
