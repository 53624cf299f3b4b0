"""How an object's attributes are laid out for machine code: a block of 8-byte words.

Scalars come first, one word each. An array follows as its address, its shape and its strides.
"""

import ctypes
import struct
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter, is_
from typing import Any

import numpy as np

ENTRY = "clew_entry"  # the symbol that takes the blocks
RAISED = "clew: raised"  # stands first in the arguments of the exception that replaces a `raise` statement
DATA_OFFSET = object.__basicsize__  # of an array's address, by NumPy's C interface; `array.ctypes` is far slower
PACKING = {"bool": "?7x", "int64": "q", "uint64": "Q", "float64": "d"}
ARRAYS = {np.ndarray, np.memmap}
array_kind = attrgetter("dtype", "ndim", "flags.num")
_word_at = ctypes.c_int64.from_address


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
    if type(value) not in ARRAYS or not (value.dtype.isnative and value.flags.aligned):
        return None
    if value.dtype.kind not in "biu" and value.dtype.char not in "fdFD":
        return None
    return Array(value.dtype.name, value.ndim, value.flags.c_contiguous, value.flags.writeable)


class Layout:
    def __init__(self, fields: dict[str, Scalar | Array]) -> None:
        self.scalars = {name: field for name, field in fields.items() if isinstance(field, Scalar)}
        self.arrays = {name: field for name, field in fields.items() if isinstance(field, Array)}
        self.offsets: dict[str, int] = {}
        self.words = 0
        for name in (*self.scalars, *self.arrays):
            self.offsets[name] = self.words
            self.words += fields[name].words


class Packing:
    """How to copy one class of object into its words, and the scalars that the code assigns back out of them."""

    def __init__(self, layout: Layout, assigned: list[str], maker: Any) -> None:
        self.is_plain = maker.__setattr__ is object.__setattr__ and not hasattr(maker, "__slots__")
        self.layout, self.words = layout, ctypes.c_int64 * layout.words
        self.scalars_of, self.arrays_of = _getter(list(layout.scalars)), _getter(list(layout.arrays))
        self.scalars = struct.Struct("=" + "".join(PACKING[kind.dtype] for kind in layout.scalars.values()))
        self.arrays = struct.Struct(f"={layout.words - len(layout.scalars)}q")
        self.assigned = [name for name in layout.scalars if name in assigned]
        self.changes = struct.Struct(
            "=" + "".join(PACKING[kind.dtype] if name in assigned else "8x" for name, kind in layout.scalars.items())
        )
        self._kinds: list[Any] = []  # of the last arrays that were found to fit the layout

    def check(self, arrays: tuple[Any, ...]) -> None:
        kinds = list(map(array_kind, arrays)) if ARRAYS.issuperset(map(type, arrays)) else []
        if not kinds or kinds != self._kinds:
            for (name, expected), array in zip(self.layout.arrays.items(), arrays, strict=True):
                if array_type(array) != expected:
                    raise TypeError(f"self.{name} was replaced by a value of another type during the search")
            self._kinds = kinds


def _getter(names: list[str]) -> Callable[[object], tuple[Any, ...]]:
    if len(names) > 1:
        return attrgetter(*names)
    return (lambda owner: (getattr(owner, names[0]),)) if names else lambda owner: ()


class Block:
    """One object's words, and the copying between the two."""

    def __init__(self, owner: object, packing: Packing, is_checked: bool) -> None:
        """With `is_checked`, the owner's arrays are known to fit the layout."""
        self._owner, self._packing, self._memory = owner, packing, packing.words()
        self._arrays: tuple[Any, ...] = ()  # also keeps them alive
        self.address = ctypes.addressof(self._memory)
        if is_checked:
            self._point_at(packing.arrays_of(owner))

    def store(self) -> None:
        packing = self._packing
        packing.scalars.pack_into(self._memory, 0, *packing.scalars_of(self._owner))
        arrays = packing.arrays_of(self._owner)
        if arrays and not (self._arrays and all(map(is_, arrays, self._arrays))):
            packing.check(arrays)
            self._point_at(arrays)

    def _point_at(self, arrays: tuple[Any, ...]) -> None:
        words: list[int] = []
        for array in arrays:
            words.append(_word_at(id(array) + DATA_OFFSET).value)
            words += array.shape
            words += array.strides
        self._packing.arrays.pack_into(self._memory, self._packing.scalars.size, *words)
        self._arrays = arrays

    def load(self) -> None:
        owner, packing = self._owner, self._packing
        changes = zip(packing.assigned, packing.changes.unpack_from(self._memory))  # noqa: B905
        if packing.is_plain:
            owner.__dict__.update(changes)
        else:
            for name, value in changes:
                setattr(owner, name, value)
