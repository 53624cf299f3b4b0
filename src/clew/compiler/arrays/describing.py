"""What an array says about itself, and dtypes, which are constants."""

import operator
from functools import partial
from typing import Any

import numpy as np

from clew.compiler.arrays import dtypes
from clew.compiler.arrays.views import View
from clew.compiler.arrays.words import Declined
from clew.compiler.lower import calls, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops.table import ANY, rule
from clew.compiler.runtime import values
from clew.compiler.shapes import Scalar, Shape


def _dtype(b: Builder, name: Any) -> Value:
    return b.only(b.program.singleton(np.dtype(name), np.dtype))


def _named(function: Any, value: Value) -> dtypes.Dtype:
    try:
        dtype = dtypes.named_by(value, dtypes.FLOAT64)
    except Declined:
        raise mistakes.unknown_use(function, [value], {}) from None
    assert dtype is not None
    return dtype


def transposed(b: Builder, array: Value) -> Value:
    return View.of(b, array).transposed().value()


rule((np.ndarray, "T"))(transposed)
rule([np.transpose, np.ndarray.transpose], np.ndarray, first=True)(
    lambda b, array, /: b.each(array, partial(transposed, b))
)
rule((np.ndarray, "size"))(lambda b, array: View.of(b, array).count.tagged)
rule((np.ndarray, "strides"))(lambda b, array: b.tuple(stride.tagged for stride in View.of(b, array).strides))
rule((np.ndarray, "itemsize"))(lambda b, array: b.constant(View.of(b, array).dtype.itemsize))
rule((np.ndarray, "nbytes"))(lambda b, array: ((view := View.of(b, array)).count * view.dtype.itemsize).tagged)
rule([(np.ndarray, "real"), (Scalar, "real")])(lambda b, value: value)
rule((np.ndarray, "dtype"))(lambda b, array: _dtype(b, array.shape.value.element))
rule((Scalar, "dtype"))(lambda b, value: _dtype(b, value.shape.cls))
rule(np.dtype)(lambda b, name, /: b.each(name, lambda one: _dtype(b, _named(np.dtype, one))))


def _attribute(name: str, b: Builder, item: Value) -> Value:
    found = getattr(item.shape.value, name)
    if isinstance(found, np.generic):
        return b.scalar(type(found), b.number(b.constant(found.item())))
    return b.constant(found)


def _limits(cls: Any, b: Builder, name: Value, /) -> Value:
    def of(one: Value) -> Value:
        dtype = _named(cls, one)
        if dtype.kind not in ("iu" if cls is np.iinfo else "f"):
            raise mistakes.unknown_use(cls, [one], {})
        return b.only(b.program.shape((cls, dtype), lambda: Shape(values.SINGLETON, cls, cls, cls(dtype))))

    return b.each(name, of)


for _cls, _names in (
    (np.dtype, "type kind itemsize name char"),
    (np.iinfo, "min max bits"),
    (np.finfo, "min max bits eps epsneg tiny smallest_normal resolution precision nmant"),
):
    for _name in _names.split():
        rule((_cls, _name))(partial(_attribute, _name))
for _cls in (np.iinfo, np.finfo):
    rule(_cls)(partial(_limits, _cls))


def _compare(function: Any, b: Builder, left: Value, right: Value) -> Value:
    return calls.each_of(b, [left, right], lambda ones: b.constant(function(*(_named(function, one) for one in ones))))


for _function in (operator.eq, operator.ne):
    rule(_function, np.dtype, ANY, first=True)(partial(_compare, _function))
    rule(_function, ANY, np.dtype, first=True)(partial(_compare, _function))
