"""`enumerate`, `zip` and the like. They are classes, so that a loop over one needs no state machine."""

import itertools
import operator
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from clew.compiler import shapes
from clew.compiler.library.intrinsics import may_stop, returned, successor
from clew.compiler.library.protocols import iterate, steps_of
from clew.compiler.ops.table import implements
from clew.compiler.read.syntax import DONE

C = TypeVar("C", bound=type)


def standing_for(original: type) -> Callable[[C], C]:
    def mark(cls: C) -> C:
        cls.stands_for, cls.__name__ = original, original.__name__  # type: ignore[attr-defined]
        return cls

    return mark


class Ours:
    def __iter__(self) -> Any:
        return self


@standing_for(enumerate)
class Enumerate(Ours):
    source: Any
    count: int

    def __init__(self, items: Any, start: int) -> None:
        self.source, self.count = iterate(items), start

    def __next__(self) -> Any:
        for item in self.source:
            count = self.count
            self.count = count + 1
            return count, item
        return DONE


@standing_for(enumerate)
class EnumerateFromZero(Enumerate):
    def __next__(self) -> Any:
        for item in self.source:
            count = self.count
            self.count = successor(count)
            return count, item
        return DONE


implements(enumerate)(lambda iterable: EnumerateFromZero(iterable, 0))
implements(enumerate)(lambda iterable, start: Enumerate(iterable, operator.index(start)))


@standing_for(zip)
class ZipTwo(Ours):
    first: Any
    second: Any

    def __init__(self, first: Any, second: Any) -> None:
        self.first, self.second = iterate(first), iterate(second)

    def __next__(self) -> Any:
        for first in self.first:
            for second in self.second:
                return first, second
            break
        return DONE


@standing_for(zip)
class ZipThree(Ours):
    pairs: Any
    third: Any

    def __init__(self, first: Any, second: Any, third: Any) -> None:
        self.pairs, self.third = ZipTwo(first, second), iterate(third)

    def __next__(self) -> Any:
        for first, second in self.pairs:
            for third in self.third:
                return first, second, third
            break
        return DONE


@standing_for(zip)
class Zip(Ours):
    sources: list[Any]
    is_strict: bool

    def __init__(self, iterables: Any, is_strict: bool) -> None:
        self.sources, self.is_strict = [iterate(iterable) for iterable in iterables], is_strict

    def __next__(self) -> Any:
        items = []
        for source in self.sources:
            for item in source:
                items.append(item)
                break
            else:
                if self.is_strict:
                    _check_all_end(self.sources, len(items))
                return DONE
        if items:
            return tuple(items)
        return DONE


def _check_all_end(sources: list[Any], ended: int) -> None:
    if ended:
        raise _uneven(ended, "shorter")
    for index in range(1, len(sources)):
        for _ in sources[index]:
            raise _uneven(index, "longer")


def _uneven(index: int, how: str) -> ValueError:
    return ValueError(f"zip() argument {index + 1} is {how} than argument{' ' if index == 1 else 's 1-'}{index}")


implements(zip)(lambda first, second, /: ZipTwo(first, second))
implements(zip)(lambda first, second, third, /: ZipThree(first, second, third))
implements(zip)(lambda *iterables, strict=False: Zip(iterables, strict))


@standing_for(map)
class Map(Ours):
    function: Any
    source: Any

    def __init__(self, function: Any, items: Any) -> None:
        self.function, self.source = function, iterate(items)

    def __next__(self) -> Any:
        for item in self.source:
            if not may_stop():
                return self.function(item)
            try:
                return self.function(item)
            except StopIteration:
                break
        return DONE


implements(map)(lambda function, items, /: Map(function, items))
implements(map)(lambda function, first, second, /: Map(lambda both: function(*both), ZipTwo(first, second)))
implements(map)(lambda function, first, /, *others: Map(lambda each: function(*each), Zip((first, *others), False)))
implements(itertools.starmap)(lambda function, items, /: Map(lambda each: function(*each), items))


@standing_for(filter)
class Filter(Ours):
    test: Any
    source: Any

    def __init__(self, test: Any, items: Any) -> None:
        self.test, self.source = test, iterate(items)

    def __next__(self) -> Any:
        test = self.test
        for item in self.source:
            if not may_stop():
                if item if test is None else test(item):
                    return item
                continue
            try:
                if item if test is None else test(item):
                    return item
            except StopIteration:
                break
        return DONE


implements(filter)(lambda test, items, /: Filter(test, items))


@implements(next)
def _next(iterator: Any, /) -> Any:
    for item in steps_of(iterator):
        return item
    value = returned(iterator)
    raise StopIteration() if value is None else StopIteration(value)


@implements(next)
def _next_or(iterator: Any, default: Any, /) -> Any:
    for item in steps_of(iterator):
        return item
    return default


@implements(iter)
def _until(function: Any, sentinel: Any, /) -> Iterator[Any]:
    while (item := function()) != sentinel:
        yield item


@implements(iter, lambda shape: shape.family is shapes.Instance and shapes.defines(shape.cls, "__getitem__"))
def _by_getitem(items: Any, /) -> Iterator[Any]:
    for index in itertools.count():
        try:
            item = items[index]
        except IndexError:
            return
        yield item


implements(reversed, range)(lambda span, /: iter(span[::-1]))
implements(reversed, (shapes.Instance, np.ndarray))(
    lambda items, /: (items[index] for index in range(len(items) - 1, -1, -1))
)
