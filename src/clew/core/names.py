"""Names for options, by which one copy of a problem can tell another where it is in the tree."""

import dataclasses
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from datetime import date, time, timedelta
from enum import Enum
from functools import cached_property
from numbers import Number
from types import FunctionType
from typing import Any

import numpy as np

from clew.core.copying import held, own_attributes
from clew.native.primitives import SEQUENCE, as_list, kind_of

CONSTANTS = (Number, str, bytes, range, date, time, timedelta, type(None), np.generic, Enum)
AGAIN = " again"


@dataclasses.dataclass(frozen=True)
class Name:
    """Stands for an option that is not an integer."""

    name: str

    def __repr__(self) -> str:
        return self.name


def is_constant(value: Any) -> bool:
    """Whether it can't change, and equals its own copy."""
    members = _members(value)
    return isinstance(value, CONSTANTS) or (members is not None and all(map(is_constant, members)))


def _members(value: Any) -> Iterable[Any] | None:
    """Of a container that can't change."""
    if isinstance(value, tuple | frozenset):
        return value
    return [getattr(value, field.name) for field in dataclasses.fields(value)] if is_record(type(value)) else None


def is_record(cls: type) -> bool:
    """A frozen dataclass, which is compared by its fields."""
    settings = getattr(cls, "__dataclass_params__", None)
    return bool(settings and settings.frozen and settings.eq)


def _snapshot(value: Any) -> Any:
    """What an object holds now, one level down."""
    if isinstance(value, list | deque | set | dict | np.ndarray):
        return value.copy()
    if isinstance(value, FunctionType):
        captured = [content for cell in value.__closure__ or () for content in held(cell)]
        return [value.__code__.co_name, *captured, *(value.__defaults__ or ())]
    if callable(value) and hasattr(value, "__name__"):  # a method, a class or a library's function
        return [value.__name__, getattr(value, "__self__", None)]
    if hasattr(type(value), "__slots__"):
        return own_attributes(value)
    return dict(getattr(value, "__dict__", ()))


class Names:
    """A constant is named by its value, a part of the problem by its place among `parts`, and any other object by what
    it held when it was offered, `depth` levels down. Options of one node that are alike go by their order.
    """

    def __init__(self, parts: Callable[[], Sequence[Any]], depth: int = 1) -> None:
        self._parts, self._depth = parts, depth
        self._offered: dict[int, dict[int, Any]] = {}  # for each open node, the snapshots of its options, by id

    @cached_property
    def _places(self) -> dict[int, int]:
        return {id(part): place for place, part in enumerate(self._parts()) if part is not None}

    def noting(self, options: Callable[[Any, int], Any]) -> Callable[[Any, int], Any]:
        """The hook, keeping snapshots. Names are made at a pause, by when `choose` may have changed an option."""

        def noted(problem: Any, depth: int) -> Any:
            if kind_of(given := options(problem, depth)) != SEQUENCE:
                return given
            listed = as_list(given)
            self.note(depth, listed, listed)
            return listed

        return noted

    def note(self, depth: int, options: Sequence[Any], copies: Sequence[Any]) -> None:
        """Each copy holds what its option did when it was offered. None stands for the option itself."""
        snapshots = self._offered[depth] = {}
        pending = [pair for pair in zip(options, copies, strict=True) if type(pair[0]) is not int]
        while pending:
            value, copy = pending.pop()
            copy = value if copy is None else copy
            if (members := _members(value)) is not None:
                pairs = zip(members, copy if isinstance(value, tuple) else members, strict=True)
                pending += [pair for pair in pairs if type(pair[0]) is not int]
            elif not (isinstance(value, CONSTANTS) or id(value) in self._places):
                snapshots[id(value)] = _snapshot(copy)

    def of_all(self, options: Sequence[Any], depth: int) -> tuple[Any, ...]:
        """Of the options of the open node at this depth."""
        if set(map(type, options)) <= {int}:
            return tuple(options)
        names: list[Any] = []
        snapshots, times = self._offered.get(depth, {}), Counter[str]()
        for option in options:
            if type(option) is int or isinstance(option, np.integer):
                names.append(int(option))
                continue
            text = self._text(option, snapshots, self._depth)
            names.append(Name(text + f"{AGAIN} {times[text]}" * bool(times[text])))
            times[text] += 1
        return tuple(names)

    def _text(self, value: Any, snapshots: dict[int, Any], depth: int) -> str:
        kind = type(value).__name__
        if isinstance(value, Enum):
            return f"{kind}.{value.name or value.value}"
        if isinstance(value, CONSTANTS):
            return ascii(value.item() if isinstance(value, np.generic) else value)
        if (members := _members(value)) is not None:
            texts = [self._text(member, snapshots, depth) for member in members]
            return f"{kind * (kind != 'tuple')}({', '.join(sorted(texts) if isinstance(value, frozenset) else texts)})"
        if id(value) in self._places:
            return f"<{kind} {self._places[id(value)]}>"
        if not depth:
            return f"<{kind}>"
        content = snapshots[id(value)] if id(value) in snapshots else _snapshot(value)
        if isinstance(content, np.ndarray):
            content = content.ravel().tolist()
        texts = [
            self._text(member, {}, depth - 1) for member in (content.items() if isinstance(content, dict) else content)
        ]
        return f"{kind}[{', '.join(sorted(texts) if isinstance(content, set | dict) else texts)}]"
