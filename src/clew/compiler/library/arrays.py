"""NumPy's iterators."""

import itertools
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from clew.compiler import ndarrays
from clew.compiler.library.intrinsics import has_type, successor
from clew.compiler.library.iterators import Ours, standing_for
from clew.compiler.ops.table import implements
from clew.compiler.read.syntax import DONE


def around(array: Any, position: int) -> Any:
    """A view of the one element that is at this position in C's order. It has a rule."""
    return array[np.unravel_index([position], array.shape)]


@standing_for(np.flatiter)
class Flat(Ours):
    array: Any
    position: int

    def __init__(self, array: Any) -> None:
        self.array, self.position = array, 0

    def __next__(self) -> Any:
        position = self.position
        if position >= self.array.size:
            return DONE
        self.position = successor(position)
        return around(self.array, position)[0]

    def __len__(self) -> Any:
        return self.array.size

    def __getitem__(self, key: Any) -> Any:
        self.position = 0
        if has_type(key, int) and 0 <= key < self.array.size:
            return around(self.array, key)[0]
        return ndarrays.get_flat(self.array, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.position = 0
        if has_type(key, int) and has_type(value, int, bool) and 0 <= key < self.array.size and 0 <= value < 128:
            around(self.array, key).fill(value)
        else:
            ndarrays.set_flat(self.array, key, value)


implements((np.ndarray, "flat"))(lambda array: Flat(array))


def _span(size: Any) -> range:
    if operator.index(size) < 0:
        raise ValueError("negative dimensions are not allowed")
    return range(size)


def _indices(sizes: Any) -> Iterator[Any]:
    return itertools.product(*[_span(size) for size in sizes])


implements(np.ndindex, tuple)(lambda shape, /: np.ndindex(*shape))
implements(np.ndindex)(lambda rows, columns, /: itertools.product(_span(rows), _span(columns)))
implements(np.ndindex)(lambda *sizes: _indices(sizes))
implements(np.ndenumerate, np.ndarray)(lambda arr: zip(np.ndindex(arr.shape), Flat(arr)))  # noqa: B905
implements(np.nditer, (np.ndarray, tuple))(lambda op: iter(ndarrays.list_steps(op)))
