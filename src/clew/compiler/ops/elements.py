"""One element of an array, or one row, read and written by integer indices."""

import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clew.compiler import parts, shapes
from clew.compiler.dialects import Indexing
from clew.compiler.ir import Operand
from clew.compiler.lower import boxes, calls, mistakes
from clew.compiler.lower.builder import Builder, Change, Value
from clew.compiler.lower.routines import STATE
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import casts, wrapping
from clew.compiler.ops.table import ANY, rule
from clew.compiler.runtime import primitives, trail, values
from clew.compiler.runtime import scalars as routines
from clew.compiler.runtime.primitives import Field
from clew.compiler.runtime.state import FIELDS
from clew.compiler.runtime.wording import message_of
from clew.compiler.shapes import SMALL, Scalar, Shape, Type

MAKES_ARRAYS = "the flag of a program that makes arrays of its own"


class Place(NamedTuple):
    """So many elements on from an address."""

    address: Operand
    offset: Operand = 0


def _field(cls: type) -> Field:
    return Field(0, "elements", 8 * np.dtype(cls).itemsize)


def measure(b: Builder, array: Value, name: str) -> Operand:
    return b.run(primitives.shift_right, b.get_word(array, name), 1)


def is_index(shape: Shape) -> bool:
    return shape.family is int or (shape.family is Scalar and issubclass(shape.cls, np.integer))


def position_of(b: Builder, index: Value, count: Operand, axis: int) -> Value:
    """A machine number, though it has the type of an int so that the ways to it can be joined."""
    if index.shape.family is float or issubclass(index.shape.cls, np.floating):
        b.fail(IndexError, message_of(operator.getitem, np.empty(1), 0.0))
    if shapes.is_int_member(index.shape):
        return b.each(calls.unboxed(b, index), lambda number: position_of(b, number, count, axis))
    if not is_index(index.shape):
        raise Unsupported(f"an array is indexed by a {index.shape.cls.__name__}", mistakes.fix_for("numpy"))
    if b.dialect.indexing is Indexing.TRUSTED:
        return Value(b.number(index), SMALL)
    if b.dialect.indexing is Indexing.UNCHECKED:
        return Value(b.run(routines.unchecked_position, b.number(index), count), SMALL)
    if shapes.huge in index.type or wrapping.is_unsigned(index):
        return Value(b.run(routines.position_of_int, calls.unboxed(b, index), count, axis), SMALL)
    return Value(b.run(routines.position, b.number(index), count, axis), SMALL)


def _indexed(b: Builder, array: Value, index: Value, then: Callable[[Value, int, Place], Value]) -> Value:
    """`then` gets the array, the number of indices, and the place that they pick."""

    def locate(one: Value, indices: list[Value]) -> Value:
        form = one.shape.value
        if len(indices) > form.rank:
            many = f"too many indices for array: array is {form.rank}-dimensional, but {len(indices)} were indexed"
            b.fail(IndexError, many)
        address = measure(b, one, "data")
        for axis, given in enumerate(indices):
            count = measure(b, one, f"size {axis}")
            position = b.each(given, lambda each, count=count, axis=axis: position_of(b, each, count, axis)).word  # type: ignore[misc]
            if form.is_dense and axis == form.rank - 1:
                if given.type == SMALL and not b.dialect.wraps:
                    b.run(primitives.assume_modest, given)
                return then(one, form.rank, Place(address, position))
            distance = b.run(primitives.multiply, position, measure(b, one, f"stride {axis}"))
            address = b.run(primitives.add, address, distance)
        return then(one, len(indices), Place(address))

    def of(one: Value, key: Value) -> Value:
        if key.shape.family is tuple:
            return calls.each_length(b, key, one.shape.value.rank + 1, lambda indices: locate(one, indices))
        return locate(one, [key])

    # The kinds of number are told apart at each axis, so that the rest is written once.
    return b.each(array, lambda one: b.each(index, lambda key: of(one, key), lambda shape: shape.family is tuple))


def load(b: Builder, cls: type, place: Place) -> Operand:
    number = b.run(_field(cls), *place)
    if cls is np.bool_:
        return b.run(primitives.unlike, number, 0)
    if issubclass(cls, np.signedinteger):
        return casts.cut(b, cls, number)
    return b.run(primitives.widen_single, number) if cls is np.float32 else number


def store(b: Builder, cls: type, place: Place, number: Operand) -> None:
    b.do(
        "store", *place, b.run(primitives.narrow_to_single, number) if cls is np.float32 else number, detail=_field(cls)
    )


def as_read(b: Builder, cls: type, number: Operand) -> Value:
    is_plain = b.dialect.wraps and boxes.form_of(cls) != routines.UNSIGNED
    return (b.plain if is_plain else b.scalar)(cls, number)


@rule(operator.getitem, np.ndarray)
def _get(b: Builder, array: Value, index: Value) -> Value:
    def read(one: Value, count: int, place: Place) -> Value:
        form = one.shape.value
        if count == form.rank:
            return as_read(b, form.element, load(b, form.element, place))
        inner = form._replace(rank=form.rank - count)
        shape = b.program.shape(("view", inner), lambda: Shape(values.RECORD, np.ndarray, np.ndarray, inner))
        rest = [
            Value(b.get_word(one, f"{name} {axis}"), SMALL)
            for axis in range(count, form.rank)
            for name in ("size", "stride")
        ]
        fields = [Value(b.get_word(one, "base"), Type({shape})), b.small(place.address), *rest]
        return b.record(shape, dict(zip(parts.field_names(shape, 0), fields, strict=True)))

    return _indexed(b, array, index, read)


def refuse_to_write(b: Builder) -> Value:
    if b.program.is_kernel:  # the survey takes a global array as read-only
        raise Unsupported("this writes to an array that is read-only, or no part of the problem", "keep it on self")
    b.fail(ValueError, "assignment destination is read-only")


@rule(operator.setitem, np.ndarray, ANY, casts.NUMERIC)
def _set(b: Builder, array: Value, index: Value, value: Value) -> Value:
    b.procedure.has_effects = b.program.is_final = True

    def write(one: Value, count: int, place: Place) -> Value:
        cls = one.shape.value.element
        if count < one.shape.value.rank:
            if any(shape.family is tuple and shape.value is None for shape in index.type):
                b.abandon("it assigned to a whole row of an array")
            raise Unsupported("this assigns to a whole row of an array", mistakes.fix_for("numpy"))
        number = b.each(value, lambda each: Value(casts.as_element(b, cls, each), SMALL)).word
        size = np.dtype(cls).itemsize
        if b.program.is_kernel:
            log = trail.before_writing_in if b.read(b.program.flag(MAKES_ARRAYS)) else trail.before_writing
            b.note_change(Change(one.type, log), b.get_word(one, "base"), *place, size)
        else:
            b.do("store", STATE, 1, detail=FIELDS["effects"])
        store(b, cls, place, number)
        return b.none

    writable = [shape for shape in array.type if shape.value.is_writable]
    return b.split(array, writable, lambda one: _indexed(b, one, index, write), lambda _: refuse_to_write(b))
