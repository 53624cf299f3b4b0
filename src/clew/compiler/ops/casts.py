"""A number as one of NumPy's classes: whether it fits, and its conversion, which NumPy makes when it may not."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from clew.compiler import shapes
from clew.compiler.ir import Operand
from clew.compiler.lower import boxes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import delegation, logic, wrapping
from clew.compiler.ops.table import rule
from clew.compiler.ops.wrapping import is_unsigned
from clew.compiler.runtime import floats, hosted, primitives, scalars
from clew.compiler.shapes import Scalar

NUMERIC = (int, float, bool, Scalar)


def python_number(b: Builder, value: Value) -> Value:
    return b.get(value, 0) if value.shape.family is Scalar else value


def kind_of(value: Value) -> str:
    return {int: "i", float: "f", bool: "b"}.get(value.shape.cls) or np.dtype(value.shape.cls).kind


def is_narrow(cls: type) -> bool:
    return issubclass(cls, np.integer) and np.dtype(cls).itemsize < 8


def all_of(b: Builder, bits: list[Operand]) -> Operand:
    unknown = [bit for bit in bits if not isinstance(bit, int)]
    return (
        0 if 0 in bits else b.run(primitives.likely, reduce(partial(b.run, primitives.both), unknown)) if unknown else 1
    )


def is_within(b: Builder, number: Operand, least: int, most: int) -> Operand:
    if isinstance(number, int):
        return int(least <= number <= most)
    return b.run(primitives.below, b.run(primitives.subtract, number, least), most - least + 1)


def fits(b: Builder, cls: type, value: Value) -> Operand:
    """Whether an int or a bool is one that the class can hold."""
    limits = np.iinfo(cls)
    if type(value.constant) is int:
        return int(limits.min <= value.constant <= limits.max)
    if kind_of(value) == "b" or (value.shape.cls is cls and not is_narrow(cls)):
        return 1
    if np.dtype(cls) == np.uint64:
        if shapes.huge in value.type:
            return b.run(scalars.fits_unsigned, value)
        return 1 if is_unsigned(value) else b.run(primitives.less, -1, b.number(value))
    bits = [b.run(scalars.fits_signed, value)] if shapes.huge in value.type else list[Operand]()
    if is_unsigned(value):
        bits.append(b.run(primitives.less, -1, b.number(value)))
    return all_of(b, [*bits, is_within(b, b.number(value), limits.min, limits.max) if is_narrow(cls) else 1])


def _described(b: Builder, value: Value) -> list[Value]:
    cls = np.int64 if b.is_widened and is_narrow(value.shape.cls) else value.shape.cls
    return [b.constant(cls), python_number(b, value)]


def by_numpy(b: Builder, function: Any, operands: list[Value], cls: type) -> Value:
    described = [item for value in operands for item in _described(b, value)]
    found = boxes.contents(cls, b.is_widened)
    return b.box(cls, Scalar, delegation.ask(b, hosted.with_numpy, [b.constant(function), *described], found))


def rounded(b: Builder, cls: type, bits: Operand) -> Operand:
    return b.run(primitives.widen_single, b.run(primitives.narrow_to_single, bits)) if cls is np.float32 else bits


def real(b: Builder, value: Value) -> Operand:
    """The bits of the nearest float, unless it is an int past 64 bits."""
    return b.number(value if kind_of(value) == "f" else wrapping.as_float(b, value))


def is_convertible(b: Builder, cls: type, value: Value) -> Operand:
    """Whether `real`, and then `rounded`, give what NumPy does."""
    if value.shape.family is float and cls is np.float32:
        return b.run(scalars.is_quiet, rounded(b, cls, b.number(value)), b.number(value), 0)
    if value.shape.family is int and type(value.constant) is int:
        return int(abs(value.constant) < 2**53)
    return b.run(floats.is_exact, value) if value.shape.family is int else 1


def converted(b: Builder, cls: type, value: Value, slowly: Callable[[], Value]) -> Operand:
    """The machine number of a value of one group, as an element of this class. `slowly` gives the Python number."""
    kind, given = np.dtype(cls).kind, kind_of(value)

    def checked(bit: Operand, number: Operand) -> Operand:
        word = b.either(bit, lambda: Value(number, shapes.SMALL), lambda: Value(b.number(slowly()), shapes.SMALL))
        return word.word

    if value.shape.cls is cls or (kind == given == "b"):
        return b.number(value)
    if kind == "b":
        return logic.truth(b, python_number(b, value))
    if kind == "f":
        number = rounded(b, cls, real(b, value))
        if b.dialect.wraps or (cls is np.float64 and value.shape.family is not int):
            return number
        is_plain = b.run(floats.is_finite, number) if given == "f" else is_convertible(b, cls, value)
        return checked(is_plain if cls is np.float64 or value.shape.family is not Scalar or given == "f" else 0, number)
    if given == "f":
        number = b.run(primitives.truncate, b.number(value))
        if b.dialect.wraps:
            return number
        is_modest = b.run(
            primitives.less, b.run(primitives.both, b.number(value), floats.MAGNITUDE), floats.SMALL_LIMIT
        )
        return checked(all_of(b, [is_modest, fits(b, cls, b.signed(number))]), number)
    return b.number(value) if b.dialect.wraps else checked(fits(b, cls, value), b.number(value))


def as_element(b: Builder, cls: type, value: Value) -> Operand:
    def slowly() -> Value:
        return delegation.ask(b, hosted.as_element, [b.constant(cls), *_described(b, value)], boxes.contents(cls))

    return converted(b, cls, value, slowly)


def _construct(cls: type, b: Builder, value: Value, /) -> Value:
    def of(one: Value) -> Value:
        if one.shape.family is Scalar and kind_of(one) in "iu" and issubclass(cls, np.integer):  # a cast
            number = cut(b, cls, b.number(one))
        else:
            number = converted(b, cls, one, lambda: python_number(b, by_numpy(b, cls, [one], cls)))
        return b.scalar(cls, cut(b, cls, number) if b.dialect.wraps else number)

    return b.each(value, of)


def cut(b: Builder, cls: type, number: Operand) -> Operand:
    """The lowest bits, as an int of this class has them."""
    if not is_narrow(cls):
        return number
    spare = 64 - 8 * np.dtype(cls).itemsize
    back = primitives.shift_right if issubclass(cls, np.signedinteger) else primitives.unsigned_shift
    return b.run(back, b.run(primitives.shift_left, number, spare), spare)


for _cls in {np.dtype(code).type for code in "?bBhHiIlLqQfd"}:
    rule(_cls, NUMERIC)(partial(_construct, _cls))
