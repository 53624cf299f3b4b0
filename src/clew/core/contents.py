"""What a value is made of, in terms that are the same in every process and on every Python."""

import dataclasses
import functools
import re
import warnings
import weakref
from array import array
from collections import deque
from collections.abc import ItemsView, Iterator, KeysView, ValuesView
from contextlib import suppress
from datetime import date, time, timedelta
from enum import Enum
from numbers import Number
from pathlib import PurePath
from types import BuiltinFunctionType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from clew.core.copying import own_attributes

LITERALS = {type(None), type(...), bool, int, float, complex, str, bytes}
BY_TEXT = (Number, range, slice, PurePath, date, time, timedelta, np.dtype)
IN_ORDER = (list, tuple, deque, array, bytearray, KeysView, ValuesView, ItemsView)
# The attributes that hold all that matters of such an object.
WRAPPERS: dict[Any, tuple[str, ...]] = {
    MethodType: ("__func__", "__self__"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    property: ("fget", "fset", "fdel"),
    functools.cached_property: ("func",),
    functools.partial: ("func", "args", "keywords"),
    functools.partialmethod: ("func", "args", "keywords"),
    functools.singledispatchmethod: ("dispatcher",),
    re.Pattern: ("pattern", "flags"),
}


class Content(NamedTuple):
    """The `members` of a set have no order."""

    text: str | bytes
    parts: list[Any] = []  # noqa: RUF012
    members: list[Any] = []  # noqa: RUF012


def is_value(value: Any) -> bool:
    """Whether nothing can depend on which of two equal ones this is."""
    return type(value) in LITERALS or isinstance(value, (tuple, frozenset, np.generic, *BY_TEXT))


def name_of(value: Any) -> str:
    """Of a class, function or module. A library may move these between its own modules."""
    return str(getattr(value, "__qualname__", None) or getattr(value, "__name__", type(value).__qualname__))


def content_of(value: Any, is_the_users: bool) -> Content:
    """Code counts here by its name alone. `is_the_users` says whose the value's class is."""
    kind = type(value)
    if kind in LITERALS:
        return Content(f"{value:#x}" if kind is int else ascii(value))
    if isinstance(value, type | FunctionType | ModuleType):
        return Content(name_of(value))
    if isinstance(value, Enum):
        added = [pair for pair in vars(value).items() if not (pair[0].startswith("_") and pair[0].endswith("_"))]
        return Content("member", [kind, value.value, *sorted(added)])
    text, parts, members = _inherited(value) or (Content("object") if is_the_users else _of_a_library(value))
    own = sorted(_attributes(value).items()) if is_the_users else []
    return Content(text, [kind, *parts, *own], members)


def _attributes(value: Any) -> dict[str, Any]:
    with suppress(TypeError):
        return own_attributes(value)
    return dict(getattr(value, "__dict__", {}))


def _inherited(value: Any) -> Content | None:
    """What the value holds by being of a built-in type."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        mask = [value.mask] if hasattr(value, "mask") else []
        return Content(f"{value.dtype.descr} {value.shape} ".encode() + value.tobytes(), mask)
    if isinstance(value, np.ndarray | np.generic):
        return Content("array", [value.tolist()] if isinstance(value, np.ndarray) else [value.tobytes()])
    if isinstance(value, set | frozenset):
        return Content("set", members=list(value))
    if isinstance(value, dict | MappingProxyType):
        return Content("dict", [getattr(value, "default_factory", None), *value, *value.values()])
    if isinstance(value, IN_ORDER):
        if set(map(type, value)) <= {int, float, bool}:
            with suppress(ValueError):  # an int may be too long to print
                return Content(repr(list(value)), [getattr(value, "maxlen", None)])
        return Content("list", [getattr(value, "maxlen", None), *value])
    if isinstance(value, str | bytes):
        return Content(str.__str__(value) if isinstance(value, str) else bytes(value))
    if isinstance(value, BY_TEXT):
        return Content(str(value))
    names = next((attributes for wrapper, attributes in WRAPPERS.items() if isinstance(value, wrapper)), None)
    return Content("wrapper", [getattr(value, name) for name in names]) if names else None


def _of_a_library(value: Any) -> Content:
    if isinstance(value, BuiltinFunctionType):
        owner = value.__self__
        return Content(value.__name__, [owner.__name__.lstrip("_") if isinstance(owner, ModuleType) else owner])
    if wrapped := getattr(value, "__dict__", {}).get("__wrapped__"):  # as by functools.cache or numba.njit
        return Content("wrapper", [wrapped])
    if isinstance(value, weakref.ref):
        return Content("reference", [value()])
    if dataclasses.is_dataclass(value):
        return Content("fields", [getattr(value, field.name, None) for field in dataclasses.fields(value)])
    if not isinstance(value, Iterator) and type(value).__module__ != "threading":
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            recipe = value.__reduce_ex__(4)
            if isinstance(recipe, str):
                return Content(recipe)
            return Content("pickled", [list(part) if isinstance(part, Iterator) else part for part in recipe[1:]])
    return Content(name_of(value))  # a file, a lock, a NumPy function
