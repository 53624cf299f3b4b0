"""Tells in microseconds whether a survey would still find what it found.

A survey notes here each thing that it reads. If every one is the same object as it was, or has the same contents, a
new survey would be the same as the old. A guard may fail without need, which only costs that new survey.
The loop's own code has no guards: nothing edits it, and it is most of what a small search reaches.
"""

import builtins
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, compress
from operator import attrgetter, call, is_
from types import FunctionType, MemberDescriptorType
from typing import Any

import numpy as np

from clew.native.layout import array_kind
from clew.protocols import Shared

ABSENT = object()
IMMUTABLE_TYPE = 1 << 8  # among a class's flags
LOOP = ("clew.core.loop", "clew.core.stack", "clew.core.guide", "clew.core.hooks", "clew.core.memo", "clew.protocols")
EXACT = (bool, int, str)  # two of one type that are equal can't be told apart

_function_parts = attrgetter("__code__", "__defaults__", "__kwdefaults__")


class Guards:
    """Over code, classes and constants, and over the attributes of the objects that the code is given."""

    def __init__(self) -> None:
        self.can_hold = True
        self._seen: dict[Any, Any] = {}  # also keeps each id taken
        # Everything that is known by identity is found in one of three ways, each a loop in C.
        self._reads: list[Callable[[], Any]] = []
        self._functions: list[FunctionType] = []
        self._collections: list[Any] = []
        self._tests: list[Callable[[], bool]] = []

    def _found(self) -> Iterable[Any]:
        parts = chain.from_iterable(map(_function_parts, self._functions))
        return chain(map(call, self._reads), parts, *self._collections)

    def close(self, objects: Sequence[object], constants: Sequence[Iterable[str]]) -> None:
        """The survey has ended. `constants` names each object's attributes that are built into the code."""
        try:
            self._as_found, self._sizes = list(self._found()), list(map(len, self._collections))
        except ValueError:  # a variable that a function closes over has no value yet
            self.can_hold = False
        self._attributes = list(map(_Attributes, objects, constants))

    def hold(self, objects: Sequence[object]) -> bool:
        """For objects of the same classes as those that were surveyed."""
        try:
            return (
                all(map(_Attributes.match, self._attributes, objects))
                and list(map(len, self._collections)) == self._sizes
                and all(map(is_, self._found(), self._as_found))
                and all(map(call, self._tests))
            )
        except (ValueError, RuntimeError):  # a variable was deleted, or another thread is editing a class
            return False

    def _is_new(self, owner: Any, name: str = "") -> bool:
        key = id(owner), name
        is_new = key not in self._seen
        self._seen[key] = owner
        return is_new

    def entry(self, table: Mapping[str, Any], name: str) -> None:
        """Also that it is absent."""
        if self._is_new(table, name):
            self._reads.append(partial(table.get, name, ABSENT))

    def function(self, function: FunctionType, global_names: Iterable[str]) -> None:
        if function.__globals__.get("__name__") in LOOP:
            return
        self._functions.append(function)
        for name in global_names:
            self.entry(function.__globals__, name)
            if name not in function.__globals__:
                self.entry(vars(builtins), name)
        self._reads += [partial(getattr, cell, "cell_contents") for cell in function.__closure__ or ()]
        if defaults := function.__kwdefaults__:
            self._collections += [defaults, defaults.values()]

    def members(self, maker: type) -> None:
        """All that a class has or inherits."""
        if not (maker.__flags__ & IMMUTABLE_TYPE or maker.__module__ in LOOP) and self._is_new(maker):
            self._reads.append(partial(type.__getattribute__, maker, "__mro__"))
            self._collections += [vars(maker).keys(), vars(maker).values()]
            for base in maker.__bases__:
                self.members(base)

    def namespace(self, owner: Any, names: Iterable[str]) -> None:
        """These members of a module, a class or any other object."""
        self.members(type(owner))
        if isinstance(owner, type):
            self.members(owner)
            return
        self._reads.append(partial(type, owner))
        if hasattr(owner, "__dict__"):
            self._reads.append(partial(vars, owner))
        for name in names:
            if hasattr(owner, "__dict__"):
                self.entry(vars(owner), name)
            if hasattr(type(owner), "__slots__"):
                self._reads.append(partial(_slot, owner, name))

    def contents(self, constant: Any) -> None:
        """Of a list or an array, or of those in a tuple."""
        if not (isinstance(constant, list | tuple | np.ndarray) and self._is_new(constant)):
            return
        if isinstance(constant, np.ndarray):
            was = _array_contents(constant)
            self._tests.append(lambda: _array_contents(constant) == was)
            return
        if isinstance(constant, list):
            self._collections.append(constant)
        for item in constant:
            self.contents(item)


class _Attributes:
    """The names and types of an object's attributes, and the values of those that are built into the code."""

    def __init__(self, owner: object, constants: Iterable[str]) -> None:
        self._unchanging = owner if isinstance(owner, Shared) else None
        own = vars(owner)
        values = list(own.values())
        self._names, self._types = list(own), list(map(type, values))
        self._is_array = [isinstance(value, np.ndarray) for value in values]
        self._arrays = list(map(array_kind, compress(values, self._is_array)))
        self._is_int = [isinstance(value, int) for value in values]
        self._widths = _widths(list(compress(values, self._is_int)))
        self._is_constant = list(map(set(constants).__contains__, own))
        self._constants = list(compress(values, self._is_constant))

    def match(self, owner: object) -> bool:
        if owner is self._unchanging:
            return True
        own = vars(owner)
        values = own.values()
        return (
            list(own) == self._names
            and list(map(type, values)) == self._types
            and list(map(array_kind, compress(values, self._is_array))) == self._arrays
            and _widths(list(compress(values, self._is_int))) == self._widths
            and (
                all(map(is_, compress(values, self._is_constant), self._constants))
                or all(map(_is_same, compress(values, self._is_constant), self._constants))
            )
        )


def _widths(numbers: list[int]) -> list[tuple[bool, bool]]:
    """Whether each fits int64, and uint64. It is empty in the usual case, where all fit int64."""
    if not numbers or -(2**63) <= min(numbers) <= max(numbers) < 2**63:
        return []
    return [(-(2**63) <= number < 2**63, 0 <= number < 2**64) for number in numbers]


def _is_same(value: Any, other: Any) -> bool:
    if value is other or type(value) is not type(other):
        return value is other
    if isinstance(value, tuple):
        return len(value) == len(other) and all(map(_is_same, value, other))
    return type(value) in EXACT and value == other


def _array_contents(array: Any) -> tuple[Any, ...]:
    return array.dtype, array.shape, array.tobytes()


def _slot(owner: object, name: str) -> Any:
    """Without running any of the owner's code."""
    member = getattr(type(owner), name, None)
    return getattr(owner, name, ABSENT) if isinstance(member, MemberDescriptorType) else None
