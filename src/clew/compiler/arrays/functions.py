"""A row that asks NumPy, for each of its functions and methods that only computes. Native rows go before these."""

import copy
import operator
from collections.abc import Iterator
from functools import partial
from types import MethodDescriptorType
from typing import Any

import numpy as np

from clew.compiler import ndarrays
from clew.compiler.arrays import asking
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops.table import rule
from clew.compiler.shapes import Scalar

# NumPy marks the functions that take arrays with a class of their own. These make arrays from other things.
_MAKERS = (
    "arange array asanyarray asarray asarray_chkfinite ascontiguousarray asfortranarray bartlett base_repr binary_repr "
    "blackman broadcast_shapes diag_indices empty eye frombuffer fromiter full hamming hanning identity indices "
    "isfortran isscalar issubdtype kaiser ones require row_stack tri tril_indices triu_indices zeros"
)
# They write files, or change what a record takes to be fixed.
_WITH_EFFECTS = {"save", "savetxt", "savez", "savez_compressed"}
_METHODS_WITH_EFFECTS = {"dump", "tofile", "resize", "setflags"}


def _functions() -> Iterator[Any]:
    for module in (np, np.linalg, np.lib.stride_tricks):
        for name, item in vars(module).items():
            if isinstance(item, np.ufunc | type(np.sum)) and name not in _WITH_EFFECTS:
                yield item
            if isinstance(item, np.ufunc) and item.nin == 2:
                yield from (item.reduce, item.accumulate, item.outer)
    yield from (vars(np)[name] for name in _MAKERS.split() if name in vars(np))
    yield np.lib.stride_tricks.as_strided
    for cls in (np.ndarray, np.generic, np.float32, np.float64):
        for name, item in vars(cls).items():
            if type(item) is MethodDescriptorType and not name.startswith("_") and name not in _METHODS_WITH_EFFECTS:
                yield item


def _ask(function: Any, b: Builder, /, *args: Value, **keywords: Value) -> Value:
    return asking.ask(b, function, args, keywords)


for _function in (*dict.fromkeys(_functions()), ndarrays.get_flat, ndarrays.set_flat, ndarrays.list_steps):
    rule(_function)(partial(_ask, _function))
rule([(np.ndarray, "imag"), (Scalar, "imag")])(lambda b, value: asking.ask(b, np.imag, [value]))
for _function in (int, float, operator.index, copy.copy, copy.deepcopy):
    rule(_function, np.ndarray, first=True)(partial(_ask, _function))
for _function in (len, iter, reversed):
    rule(_function, lambda shape: shape.family is np.ndarray and not shape.value.rank, first=True)(
        partial(_ask, _function)
    )
