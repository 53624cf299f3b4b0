"""What Python's syntax does with objects that have no rule of their own."""

import operator
from collections.abc import Iterator
from typing import Any

from clew.compiler.library.intrinsics import check_iterator, has_type, is_instance, matches, successor
from clew.compiler.read.syntax import DONE


class Steps:
    """An iterator of the user's, on which `for` won't call `__iter__` a second time."""

    source: Any

    def __init__(self, source: Any) -> None:
        self.source = source

    def __next__(self) -> Any:
        try:
            return self.source.__next__()
        except StopIteration:
            return DONE


def iterate(items: Any) -> Any:
    """An iterator that the library can take one item from at a time, with `for item in it: return item`."""
    iterator = iter(items)
    return Steps(iterator) if is_instance(iterator) else iterator


def steps_of(iterator: Any) -> Any:
    check_iterator(iterator)
    return Steps(iterator) if is_instance(iterator) else iterator


def missing(table: Any, key: Any) -> Any:
    factory = table.default_factory
    if factory is None:
        raise KeyError(key)
    value = table[key] = factory()
    return value


def next_of(iterator: Any) -> Any:
    try:
        return iterator.__next__()
    except StopIteration:
        return DONE


def search(items: Any, value: Any) -> bool:
    for item in items:  # noqa: SIM110
        if matches(item, value):
            return True
    return False


def first_items(items: Any, most: int) -> list[Any]:
    found = []
    for item in items:
        found.append(item)
        if len(found) == most:
            break
    return found


def by_index(items: Any) -> Iterator[Any]:
    index = 0
    while index < len(items):
        yield items[index]
        index = successor(index)


def is_any_instance(item: Any, classes: Any) -> bool:
    for cls in classes:  # noqa: SIM110
        if isinstance(item, cls):
            return True
    return False


def member_with_value(cls: Any, members: Any, value: Any) -> Any:
    for member in members:
        if isinstance(value, cls):
            return value
        if matches(member._value_, value):
            return member
    raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")


def fields_as_dict(item: Any) -> dict[str, Any]:
    return dict(zip(item._fields, item))  # noqa: B905


def property_or(descriptor: Any, item: Any, default: Any) -> Any:
    try:
        return descriptor.fget(item)
    except AttributeError:
        return default


def first_or_none(items: tuple[Any, ...]) -> Any:
    return items[0] if items else None


def checked_length(length: Any) -> int:
    if operator.index(length) < 0:
        raise ValueError("__len__() should return >= 0")
    return int(length)


def checked_truth(truth: Any) -> Any:
    if not has_type(truth, bool):
        raise TypeError(f"__bool__ should return bool, returned {type(truth).__name__}")
    return truth


def make_named_tuple(cls: Any, items: Any) -> Any:
    return tuple.__new__(cls, tuple(items))


class Getter:
    """An `attrgetter`. Its shape has the names."""

    stands_for = operator.attrgetter

    def __call__(self, item: Any) -> Any: ...


def method_caller(getter: Any, /, *args: Any, **named: Any) -> Any:
    return lambda item: getter(item)(*args, **named)
