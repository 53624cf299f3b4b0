"""The quick way of automatic undo: a rewritten `choose` notes each change as it makes it, so nothing else is copied.

It knows only the common operations on the built-in containers. At any other it gives up, before anything is changed.
"""

import bisect
import heapq
import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from functools import partial
from numbers import Number
from types import BuiltinMethodType, FunctionType, MemberDescriptorType, MethodType
from typing import Any

import numpy as np

from clew.core.undo.exposure import Exposure
from clew.core.undo.rewriting import Unjournalled, rewritten
from clew.core.undo.snapshots import KEEPERS, Keeper, Restore
from clew.core.undo.variables import ABSENT, Slot, Variable

DICTS = frozenset({dict, defaultdict, Counter})
TOUCHED: dict[type, Keeper] = {
    kind: KEEPERS[dict if kind in DICTS else kind] for kind in (list, set, deque, bytearray, *DICTS)
}
READABLE = frozenset({list, tuple, dict, Counter, deque, str, bytes, bytearray, range, np.ndarray})
UNCHANGING = (int, float, str, tuple, frozenset, bytes, Number, np.bool_)
INTS = frozenset({int, np.int64})
PURE = {abs, all, any, bin, bool, chr, dict, divmod, enumerate, float, frozenset, int, isinstance, len, list, max, min}
PURE |= {ord, pow, range, reversed, round, set, sorted, str, sum, tuple, zip, bisect.bisect_left, bisect.bisect_right}
PURE |= {function for function in vars(math).values() if type(function) is BuiltinMethodType}
CHANGE_THE_FIRST = {heapq.heappush, heapq.heappop, heapq.heapify, bisect.insort_left, bisect.insort_right}
GIVING_A_MEMBER = {"get", "pop", "popleft", "setdefault", "min", "max", "sum", "heappop"}
LOOKING = {"get", "keys", "values", "items", "copy", "count", "index", "isdisjoint", "issubset", "issuperset"}


class Facts:
    """About the objects at the root, by their ids, from what any hook and what the other hooks may do to them."""

    def __init__(self, everything: Exposure, others: Exposure) -> None:
        self._alive = found = everything.seen
        looked_at = {id(value) for key, value in found.items() if type(value) is set and key[1].last}
        # No hook can tell the order of these.
        self.unordered_sets = {id(value) for value in found.values() if type(value) is set} - looked_at
        # Only choose changes these, so it can be undone step by step.
        self.own_lists = {id(value) for value in found.values() if type(value) is list} - others.changes()
        self._memories = {_memory(value) for value in found.values() if type(value) is np.ndarray}

    def has_array(self, array: Any) -> bool:
        """Any other may be one that choose has just made."""
        return array.dtype.kind in "biuf" and _memory(array) in self._memories


def _memory(array: Any) -> int:
    return id(array if array.base is None else array.base)


class Journal:
    """A lambda or a generator may outlast the `choose` that made it, so nothing is noted unless this `is_open`."""

    def __init__(self, is_readable: Callable[[Any], bool], facts: Facts) -> None:
        self._is_readable, self.facts = is_readable, facts
        self._twins: dict[FunctionType, FunctionType] = {}
        self.restores: list[Any] = []
        # The containers that are new, or saved whole with a place in `restores`. They need no further notes.
        self.touched: dict[int, tuple[int | None, Any, Any]] = {}
        self.is_open = False
        self.items, self.attributes = _Items(self), _Attributes(self)

    def record(self, choose: FunctionType, problem: Any, depth: int, option: Any) -> list[Restore] | None:
        """What takes the choice back, in reverse. None if it gave up or `choose` raised, and all is as it was."""
        restores = self.restores = []
        self.is_open = has_failed = True
        try:
            (self._twins.get(choose) or self._twin(choose))(problem, depth, option)
            has_failed = False
        except (Unjournalled, Exception):
            pass
        finally:
            self.is_open = False
        if self.touched:
            for place, container, before in self.touched.values():
                if place is not None:
                    restores[place] = TOUCHED[type(container)].compare(container, before) or _nothing
            self.touched.clear()
        if has_failed:
            for restore in reversed(restores):
                restore()
        return None if has_failed else restores

    def _twin(self, function: Any) -> FunctionType:
        if not (type(function) is FunctionType and self._is_readable(function)) or len(self._twins) > 1000:
            raise Unjournalled
        return self._twins.setdefault(function, rewritten(function, self))

    def touch(self, value: Any) -> Any:
        """It may be about to change in any way."""
        if self.is_open and not isinstance(value, UNCHANGING) and id(value) not in self.touched:
            if type(value) not in TOUCHED:
                raise Unjournalled
            self.touched[id(value)] = len(self.restores), value, TOUCHED[type(value)].save(value)
            self.restores.append(None)
        return value

    def made(self, value: Any) -> Any:
        """It is new, so it has no state to go back to. Another hook may keep it, as the best answer so far."""
        if type(value) in TOUCHED and self.is_open:
            self.touched[id(value)] = None, value, None
        return value

    def read(self, owner: Any, key: Any) -> Any:
        if type(owner) in READABLE:
            return self.made(owner[key]) if type(key) is slice else owner[key]
        if type(owner) is not defaultdict:
            return self.touch(owner)[key]
        if key in owner or not self.is_open:
            return owner[key]
        if owner.default_factory not in (int, float, list, set, dict):
            raise Unjournalled
        return self.made(self.touch(owner)[key])

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        kind = type(function)
        if not self.is_open:
            return function(*arguments, **keywords)
        if kind is BuiltinMethodType and type(owner := function.__self__) in TOUCHED:
            if function.__name__ not in LOOKING and id(owner) not in self.touched:
                self._before_method(owner, function.__name__, arguments)
        elif kind is MethodType:
            twin = self._twins.get(function.__func__) or self._twin(function.__func__)
            return twin(function.__self__, *arguments, **keywords)
        elif kind is FunctionType:
            return (self._twins.get(function) or self._twin(function))(*arguments, **keywords)
        elif kind is not type and kind is not BuiltinMethodType:
            raise Unjournalled
        elif function in CHANGE_THE_FIRST:
            self.touch(arguments[0])
        elif not (function in PURE or isinstance(getattr(function, "__self__", None), UNCHANGING)):
            raise Unjournalled
        result = function(*arguments, **keywords)
        return self.made(result) if type(result) in TOUCHED and function.__name__ not in GIVING_A_MEMBER else result

    def _before_method(self, owner: Any, name: str, arguments: tuple[Any, ...]) -> None:
        if name == "append" and id(owner) in self.facts.own_lists:
            self.restores.append(partial(owner.__delitem__, slice(len(owner), None)))
        elif name == "pop" and not arguments and id(owner) in self.facts.own_lists:
            self.restores.append(partial(owner.append, owner[-1]))
        elif name in ("add", "remove", "discard") and id(owner) in self.facts.unordered_sets:
            if (arguments[0] in owner) != (name == "add"):
                self.restores.append(partial(owner.discard if name == "add" else owner.add, arguments[0]))
        else:
            self.touch(owner)


class _Items:
    """`items[owner, key]` stands for `owner[key]` as a target. It is read only for an operator such as `+=`."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def __getitem__(self, place: tuple[Any, Any]) -> Any:
        value = self._journal.read(*place)
        return value if type(value) is int else self._journal.touch(value)

    def __setitem__(self, place: tuple[Any, Any], value: Any) -> None:
        (owner, key), journal = place, self._journal
        kind = type(owner)
        if not journal.is_open or id(owner) in journal.touched:
            pass
        elif kind is list and type(key) in INTS:
            if (old := owner[key]) is not value:
                journal.restores.append(partial(_put_item, owner, key % len(owner), old))
        elif kind in DICTS:
            if (old := owner.get(key, ABSENT)) is ABSENT:
                journal.restores.append(partial(owner.pop, key, None))
            elif old is not value:
                journal.restores.append(partial(owner.__setitem__, key, old))
        elif kind is np.ndarray and _is_fixed(key) and journal.facts.has_array(owner):
            old, owner[key] = owner[key].copy(), value
            journal.restores.append(partial(owner.__setitem__, key, old))
            return
        else:
            journal.touch(owner)
        owner[key] = value

    def __delitem__(self, place: tuple[Any, Any]) -> None:
        del self._journal.touch(place[0])[place[1]]


def _nothing() -> None:
    pass


def _is_fixed(index: Any) -> bool:
    return type(index) in INTS or (type(index) is tuple and INTS.issuperset(map(type, index)))


def _put_item(owner: list[Any], place: int, item: Any) -> None:
    if place < len(owner):  # another hook may have made it shorter
        owner[place] = item


class _Attributes:
    """As `_Items`, for `owner.name`."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._in_dicts: set[tuple[type, str]] = set()

    def __getitem__(self, place: tuple[Any, str]) -> Any:
        value = getattr(*place)
        return value if type(value) is int else self._journal.touch(value)

    def __setitem__(self, place: tuple[Any, str], value: Any) -> None:
        (owner, name), journal = place, self._journal
        if not journal.is_open:
            setattr(owner, name, value)
            return
        space = owner.__dict__ if (type(owner), name) in self._in_dicts else self._space(owner, name)
        old, space[name] = space.get(name, ABSENT), value
        if old is ABSENT:
            journal.restores.append(partial(Variable(space, name).put, old))
        elif old is not value:
            journal.restores.append(partial(space.__setitem__, name, old))

    def _space(self, owner: Any, name: str) -> Any:
        kind: Any = type(owner)
        member = next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)
        if kind.__setattr__ is not object.__setattr__ or name == "incumbent":
            raise Unjournalled
        if type(member) is MemberDescriptorType:
            return Slot(owner, member)
        if hasattr(type(member), "__set__") or hasattr(type(member), "__delete__"):
            raise Unjournalled
        self._in_dicts.add((kind, name))
        return owner.__dict__
