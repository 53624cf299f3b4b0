"""A member of an IntEnum or an IntFlag beside NumPy's numbers. NumPy takes it for an int64, and not for a plain int."""

import operator
from functools import partial
from typing import Any

import numpy as np

from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import casts, elements
from clew.compiler.ops.table import rule
from clew.compiler.shapes import Scalar, is_int_member

_ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift"]
_OF_NUMPY = (Scalar, np.ndarray)


def _as_int64(b: Builder, member: Value) -> Value:
    number = calls.unboxed(b, member)
    b.unless(casts.fits(b, np.int64, number), lambda: b.abandon("NumPy is given an enum's member past 64 bits"))
    return elements.as_read(b, np.int64, b.number(number))


def _operate(function: Any, b: Builder, left: Value, right: Value) -> Value:
    def of(ones: list[Value]) -> Value:
        return calls.apply(b, function, *(_as_int64(b, one) if is_int_member(one.shape) else one for one in ones))

    return calls.each_of(b, [left, right], of)


for _name in (*_ARITHMETIC, *(f"i{name}" for name in _ARITHMETIC), "lt", "le", "gt", "ge", "eq", "ne"):
    _function = getattr(operator, f"__{_name}__")
    rule(_function, _OF_NUMPY, is_int_member, first=True)(partial(_operate, _function))
    rule(_function, is_int_member, _OF_NUMPY, first=True)(partial(_operate, _function))
