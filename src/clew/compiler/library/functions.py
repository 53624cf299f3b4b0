"""`functools`, the functions that `operator` makes, and special methods as values."""

import functools
import operator
import typing
from collections import deque
from types import GeneratorType
from typing import Any

from clew.compiler.library.intrinsics import first_key, has_type, joined
from clew.compiler.library.iterators import standing_for
from clew.compiler.library.protocols import iterate
from clew.compiler.ops.attributes import STAND_INS
from clew.compiler.ops.table import implements
from clew.compiler.read.classes import CACHED

CacheInfo = type(functools.cache(len).cache_info())


@standing_for(CACHED)
class Cached:
    """Its fields are those of `memos.Fields`. The table's order is from the least recently used."""

    function: Any
    table: dict[Any, Any]
    maxsize: int | None
    typed: bool
    hits: int
    misses: int
    size: int
    clears: int
    unseen: int | None
    mark: Any

    def __init__(self, function: Any, maxsize: int | None, typed: bool) -> None:
        self.function, self.table, self.typed = function, {}, typed
        self.maxsize = None if maxsize is None else max(maxsize, 0)
        self.hits = self.misses = self.size = self.clears = 0
        self.unseen, self.mark = None, Cached

    def __call__(self, /, *args: Any, **named: Any) -> Any:
        table, maxsize, key = self.table, self.maxsize, cache_key(args, named, self.typed, self.mark)
        found = table.get(key, Cached) if maxsize != 0 else Cached
        if found is not Cached:
            self.hits += 1
            if maxsize is not None:
                table[key] = table.pop(key)
            return found
        self.misses += 1
        result = self.function(*args, **named)
        if maxsize is None:
            table[key] = result
        elif maxsize and key not in table:
            if len(table) >= maxsize:
                del table[first_key(table)]
            table[key] = result
        self.size = len(table)
        return result

    def cache_clear(self) -> None:
        self.table.clear()
        self.hits = self.misses = self.size = 0
        self.clears = 1

    def cache_info(self) -> Any:
        return tuple.__new__(CacheInfo, (self.hits, self.misses, self.maxsize, len(self.table)))

    @property
    def __wrapped__(self) -> Any:
        return self.function


def cache_key(args: tuple[Any, ...], named: Any, typed: bool, mark: Any) -> Any:
    """As Python's, since the two may share a table."""
    if named or typed:
        keywords = [mark, *[part for pair in named.items() for part in pair]] if named else []
        return (*args, *keywords, *([type(item) for item in (*args, *named.values())] if typed else ()))
    return args[0] if len(args) == 1 and has_type(args[0], int, str) else args


STAND_INS[CACHED] = Cached
implements(functools.cache)(lambda function, /: Cached(function, None, False))


@implements(functools.lru_cache)
def _lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return Cached(maxsize, 128, typed)
    return lambda function: Cached(function, maxsize, typed)


@implements(functools.reduce)
def _reduce(function: Any, items: Any, /) -> Any:
    iterator = iterate(items)
    for first in iterator:
        return _reduce_from(function, iterator, first)
    raise TypeError("reduce() of empty iterable with no initial value")


@implements(functools.reduce)
def _reduce_from(function: Any, items: Any, total: Any, /) -> Any:
    for item in items:
        total = function(total, item)
    return total


@implements(functools.partial)
def _partial(function: Any, /, *first: Any, **fixed: Any) -> Any:
    return lambda *rest, **named: function(*joined(first, rest), **fixed, **named)


class _Key:
    compare: Any
    item: Any

    def __init__(self, compare: Any, item: Any) -> None:
        self.compare, self.item = compare, item

    def __lt__(self, other: "_Key") -> Any:
        return self.compare(self.item, other.item) < 0

    def __gt__(self, other: "_Key") -> Any:
        return self.compare(self.item, other.item) > 0

    def __le__(self, other: "_Key") -> Any:
        return self.compare(self.item, other.item) <= 0

    def __ge__(self, other: "_Key") -> Any:
        return self.compare(self.item, other.item) >= 0

    def __eq__(self, other: Any) -> Any:
        return self.compare(self.item, other.item) == 0


implements(functools.cmp_to_key)(lambda compare: lambda item: _Key(compare, item))
implements(operator.itemgetter)(lambda key, /: lambda item: item[key])
implements(operator.itemgetter)(lambda *keys: lambda item: tuple([item[key] for key in keys]))
implements(typing.cast)(lambda typ, val: val)

# The result is the library's function, so its name can't be read, and Python can't get to keep it.
implements(functools.wraps)(lambda wrapped: lambda wrapper: lambda *args, **named: wrapper(*args, **named))


def _special_methods(cls: type) -> None:
    """As in `key=items.__getitem__`."""
    for name, function in (
        ("__getitem__", lambda items, key, /: items[key]),
        ("__setitem__", lambda items, key, value, /: operator.setitem(items, key, value)),
        ("__contains__", lambda items, value, /: value in items),
        ("__len__", lambda items, /: len(items)),
    ):
        if hasattr(cls, name):
            implements(getattr(cls, name), lambda shape: shape.family is cls and not hasattr(shape.cls, "_fields"))(
                function
            )


def _int_method(name: str) -> None:
    function = getattr(operator, name)
    implements(getattr(int, name), int, int)(lambda left, right, /: function(left, right))


for _cls in (list, tuple, str, dict, set, frozenset, deque, range):
    _special_methods(_cls)
for _name in "add sub mul and or xor lt le gt ge eq ne".split():  # noqa: SIM905
    _int_method(f"__{_name}__")
implements(GeneratorType.__next__, GeneratorType)(lambda generator, /: next(generator))
