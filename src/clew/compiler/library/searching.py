"""The native forms of those of `clew.native.primitives` that can be written in the language."""

import operator
from typing import Any, Self

import numpy as np

from clew.compiler.library.intrinsics import has_type
from clew.compiler.ops.delegation import in_python
from clew.compiler.ops.table import implements
from clew.compiler.read.syntax import DONE
from clew.native import primitives
from clew.native.primitives import lowest_bit


def without_lowest(mask: Any) -> Any:
    """Of a mask that is not 0."""
    return mask & (mask - 1)


def count_of(mask: Any) -> int:
    return int(mask).bit_count()


def word_for(option: Any, place: int, is_from_array: bool) -> int:
    """As the pool is to have it."""
    return int(option)


class Bits:
    """A mask that is known to fit in 64 bits may be negative."""

    stands_for = primitives.Bits
    mask: Any

    def __init__(self, mask: Any) -> None:
        self.mask = mask

    def __iter__(self) -> "BitsLeft":
        return BitsLeft(self.mask)

    def __len__(self) -> int:
        return count_of(self.mask)


class BitsLeft:
    stands_for = primitives.Bits
    mask: Any

    def __init__(self, mask: Any) -> None:
        self.mask = mask

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        mask = self.mask
        if not mask:
            return DONE
        self.mask = without_lowest(mask)
        return lowest_bit(mask)


@implements(primitives.copy_into)
def _copy_into(target: Any, start: int, values: Any) -> int:
    for value in _options_in(values):
        if start == len(target):
            return -1
        target[start] = word_for(value, start, True) if has_type(values, np.ndarray) else word_for(value, start, False)
        start += 1
    return start


def _options_in(values: Any) -> Any:
    return values.tolist() if has_type(values, np.ndarray) and values.ndim > 1 else values


@implements(primitives.hash_words)
def _hash_words(state: int, table: Any, at: int, length: int) -> int:
    for place in range(at, at + length):
        state = primitives.scramble(state, table[place])
    return state


def number_for(option: Any) -> int:
    return operator.index(option) if has_type(option, int) else in_python(primitives.as_number, option, returns=int)
