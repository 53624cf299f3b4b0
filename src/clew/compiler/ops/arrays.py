"""The sizes of arrays, and loops over them. The other rules for whole arrays are in `compiler.arrays`."""

import numpy as np

from clew.compiler.library import protocols
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops.table import rule
from clew.compiler.shapes import SMALL


def _size(b: Builder, array: Value, axis: int) -> Value:
    return Value(b.get_word(array, f"size {axis}"), SMALL)


rule(len, np.ndarray)(lambda b, array: b.each(array, lambda one: _size(b, one, 0)))
rule((np.ndarray, "ndim"))(lambda b, array: b.constant(array.shape.value.rank))
rule((np.ndarray, "shape"))(lambda b, array: b.tuple(_size(b, array, index) for index in range(array.shape.value.rank)))
rule(iter, np.ndarray)(lambda b, array: calls.apply(b, protocols.by_index, array))
