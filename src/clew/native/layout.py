"""How an object's attributes are laid out for machine code: a block of 8-byte words.

Scalars come first, one word each. An array follows as its address, its shape and its strides.
"""

import ctypes
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

PACKING = {"bool": "?7x", "int64": "q", "uint64": "Q", "float64": "d"}


@dataclass(frozen=True)
class Scalar:
    dtype: str

    @property
    def words(self) -> int:
        return 1


@dataclass(frozen=True)
class Array:
    dtype: str
    ndim: int
    contiguous: bool
    writable: bool

    @property
    def words(self) -> int:
        return 1 + 2 * self.ndim


def scalar_type(value: Any) -> Scalar | None:
    if isinstance(value, bool | np.bool_):
        return Scalar("bool")
    if isinstance(value, np.uint64) or (isinstance(value, int) and 2**63 <= value < 2**64):
        return Scalar("uint64")
    if isinstance(value, int | np.integer) and -(2**63) <= value < 2**63:
        return Scalar("int64")
    if isinstance(value, float | np.float32):
        return Scalar("float64")
    return None


def array_type(value: Any) -> Array | None:
    if type(value) not in (np.ndarray, np.memmap) or not (value.dtype.isnative and value.flags.aligned):
        return None
    if value.dtype.kind not in "biu" and value.dtype.char not in "fdFD":
        return None
    return Array(value.dtype.name, value.ndim, value.flags.c_contiguous, value.flags.writeable)


class Layout:
    def __init__(self, fields: dict[str, Scalar | Array]) -> None:
        self.scalars = {name: it for name, it in fields.items() if isinstance(it, Scalar)}
        self.arrays = {name: it for name, it in fields.items() if isinstance(it, Array)}
        self.offsets: dict[str, int] = {}
        self.words = 0
        for name in (*self.scalars, *self.arrays):
            self.offsets[name] = self.words
            self.words += fields[name].words


class Block:
    """One object's words, and the copying between the two."""

    def __init__(self, owner: object, layout: Layout, assigned: list[str]) -> None:
        self._owner = owner
        self._layout = layout
        self._memory = (ctypes.c_int64 * layout.words)()
        self._scalars = struct.Struct("=" + "".join(PACKING[it.dtype] for it in layout.scalars.values()))
        self._assigned = [(name, layout.offsets[name]) for name in assigned]
        self._arrays: dict[str, Any] = dict.fromkeys(layout.arrays)  # also keeps them alive
        self.address = ctypes.addressof(self._memory)

    def store(self) -> None:
        owner = self._owner
        self._scalars.pack_into(self._memory, 0, *[getattr(owner, name) for name in self._layout.scalars])
        for name, stored in self._arrays.items():
            if (array := getattr(owner, name)) is not stored:
                self._store_array(name, array)

    def _store_array(self, name: str, array: Any) -> None:
        expected = self._layout.arrays[name]
        if array_type(array) != expected:
            raise TypeError(f"self.{name} was replaced by a value of another type during the search")
        start = self._layout.offsets[name]
        self._memory[start : start + expected.words] = [array.ctypes.data, *array.shape, *array.strides]
        self._arrays[name] = array

    def load(self) -> None:
        values = self._scalars.unpack_from(self._memory)
        for name, offset in self._assigned:
            setattr(self._owner, name, values[offset])
