"""The interpreter's side of arrays: making them for `runtime.buffers`, and making the calls of `runtime.lending`."""

import ctypes
import math
import sys
from types import NoneType
from typing import Any, NamedTuple

import numpy as np

from clew.compiler.shapes import ArrayForm

_FIRST_ADDRESS = 8  # a buffer can't start at 0
_MEMORY: Any = (ctypes.c_char * (sys.maxsize >> 1)).from_address(_FIRST_ADDRESS)
PLAIN = (int, float, bool, str, NoneType)
COMPLEX = (complex, np.complex64, np.complex128)


def is_dense(array: Any) -> bool:
    return bool(array.ndim and (array.strides[-1] == array.itemsize or not array.size))


def has_form(array: Any, form: ArrayForm) -> bool:
    if array.dtype.type is not form.element or array.ndim != form.rank or not array.dtype.isnative:
        return False
    return form.is_writable in (None, array.flags.writeable) and (not form.is_dense or is_dense(array))


class _Window:
    """Part of an array that has gaps, and so can't serve as a buffer."""

    def __init__(self, owner: Any, **interface: Any) -> None:
        self.base, self.__array_interface__ = owner, interface


def make(form: ArrayForm, memory: Any, offset: int, *geometry: int) -> Any:
    """The memory is an array, the number of bytes to allocate, or None if the offset is an address."""
    sizes, strides = geometry[::2], geometry[1::2]
    array: Any
    if memory is None:
        array = np.ndarray(sizes, form.element, _MEMORY, offset - _FIRST_ADDRESS, strides)
    elif type(memory) is int:
        array = _allocate(form, memory, offset, sizes, strides)
    elif memory.flags.forc:
        array = _view(form, memory, offset, sizes, strides)
    else:
        data = memory.ctypes.data + offset, not memory.flags.writeable
        typestr = np.dtype(form.element).str
        array = np.asarray(_Window(memory, version=3, data=data, typestr=typestr, shape=sizes, strides=strides))
    if form.is_writable is False or (form.is_writable is None and memory is None):
        array.flags.writeable = False
    return array


def _view(form: ArrayForm, memory: Any, offset: int, sizes: tuple[int, ...], strides: tuple[int, ...]) -> Any:
    return np.ndarray(sizes, form.element, memory, offset if all(sizes) else 0, strides)


def _allocate(form: ArrayForm, size: int, offset: int, sizes: tuple[int, ...], strides: tuple[int, ...]) -> Any:
    """An array that has all of its buffer owns the copy, as it would if NumPy had made it."""
    if form.is_writable and size == math.prod(sizes) * np.dtype(form.element).itemsize:
        array: Any = np.empty(sizes, form.element)
        if array.strides == strides or not size:
            return array
    return _view(form, np.empty(size, np.uint8), offset, sizes, strides)


class Kind(NamedTuple):
    """A type that a call may return. A tuple has the kinds of each item, and a list those of all its items."""

    cls: Any
    form: ArrayForm | None = None
    parts: tuple[tuple["Kind", ...], ...] = ()


def _encoded(value: Any, kinds: tuple[Kind, ...]) -> tuple[int, Any] | None:
    """Which of the kinds it has, and its contents in the types that the runtime takes."""
    for index, (cls, form, parts) in enumerate(kinds):
        if value.__class__ is not cls:
            continue
        if form:
            if has_form(value, form):
                return index, value
        elif cls in PLAIN:
            return index, value
        elif cls in COMPLEX:
            return index, (float(value.real), float(value.imag))
        elif isinstance(value, np.generic):
            return index, value.item()
        elif cls is list or len(value) == len(parts):
            items = tuple(map(_encoded, value, parts * len(value) if cls is list else parts))
            if None not in items:
                return index, items
    return None


class Request:
    """A call that compiled code leaves to the interpreter. Its last arguments go by these keywords."""

    def __init__(self, function: Any, keywords: tuple[str, ...], kinds: tuple[Kind, ...]) -> None:
        self.function, self.keywords, self.kinds = function, keywords, kinds

    def __call__(self, *args: Any) -> tuple[int, Any]:
        try:
            if self.keywords:
                split = len(args) - len(self.keywords)
                result = self.function(*args[:split], **dict(zip(self.keywords, args[split:], strict=True)))
            else:
                result = self.function(*args)
        except BaseException as error:
            # The frames hold arrays that were only lent, and whose memory will soon be used again.
            link: BaseException | None = error
            while link is not None:
                link.__traceback__, link = None, link.__context__
            raise
        return _encoded(result, self.kinds) or (-1, None)


class Discarding(NamedTuple):
    """An in-place operator, whose result is only its first operand again."""

    function: Any

    def __call__(self, *args: Any) -> None:
        self.function(*args)


def get_flat(array: Any, key: Any) -> Any:
    return array.flat[key]


def set_flat(array: Any, key: Any, value: Any) -> None:
    array.flat[key] = value


def list_steps(operands: Any) -> list[Any]:
    return list(np.nditer(operands))
