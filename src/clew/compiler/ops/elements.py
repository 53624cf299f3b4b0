"""One element of an array, or one row, read and written by integer indices."""

import operator
from collections.abc import Callable
from functools import partial

import numpy as np

from clew.compiler import parts, shapes
from clew.compiler.ir import Operand
from clew.compiler.lower import calls, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import delegation
from clew.compiler.ops.arrays import _size
from clew.compiler.ops.scalars import NUMERIC, _converted, _plain, _scalar
from clew.compiler.ops.table import ANY, rule
from clew.compiler.runtime import arrays, hosted, indexing, primitives, values
from clew.compiler.runtime.wording import message_of
from clew.compiler.shapes import SMALL, Scalar, Shape

_FORMS = {"i": arrays.SIGNED, "u": arrays.UNSIGNED, "f": arrays.FLOATING, "b": arrays.TRUTH}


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
