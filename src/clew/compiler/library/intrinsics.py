"""What the library can do that Python code can't. Each of these has a rule in `ops`; the bodies say what they mean."""

import copy
import dataclasses
from collections import deque
from collections.abc import Iterator
from typing import Any

from clew.compiler import shapes


def may_stop() -> bool:
    """Whether the program raises StopIteration anywhere."""
    return True


def has_type(item: Any, *classes: type) -> bool:
    return type(item) in classes


def is_instance(item: Any) -> bool:
    """Of one of the user's plain classes."""
    return hasattr(item, "__dict__")


def is_atomic(item: Any) -> bool:
    """It has no parts that a copy would copy."""
    return item is None or isinstance(item, int | float | str | range) or callable(item)


def defines(item: Any, name: str) -> bool:
    return shapes.defines(type(item), name)


def successor(count: int) -> int:
    """For a count that started near 0, so that it can't overflow."""
    return count + 1


def matches(item: Any, value: Any) -> bool:
    return item is value or bool(item == value)


def returned(generator: Any) -> Any:
    """The value of the `return` that finished it."""
    return getattr(generator, "value", None)


def clone(item: Any, is_deep: bool) -> Any:
    return copy.deepcopy(item) if is_deep else copy.copy(item)


def check_iterator(item: Any) -> None:
    if not hasattr(item, "__next__"):
        raise TypeError(f"'{type(item).__name__}' object is not an iterator")


def replace_fields(item: Any, /, **changes: Any) -> Any:
    return item._replace(**changes)


def sort_by(items: list[Any], keys: list[Any]) -> None:
    items[:] = [items[place] for place in sorted(range(len(items)), key=keys.__getitem__)]


def new_deque(maxlen: int | None) -> deque[Any]:
    return deque(maxlen=maxlen)


def insert(items: deque[Any], index: int, value: Any) -> None:
    items.insert(index, value)


def new_dict(cls: type) -> Any:
    return cls()


def set_factory(table: Any, factory: Any) -> None:
    table.default_factory = factory


def values_of(table: dict[Any, Any], backward: bool = False) -> Iterator[Any]:
    return reversed(table.values()) if backward else iter(table.values())


def items_of(table: dict[Any, Any], backward: bool = False) -> Iterator[tuple[Any, Any]]:
    return reversed(table.items()) if backward else iter(table.items())


def has_value(table: dict[Any, Any], value: Any) -> bool:
    return value in table.values()


def first_key(table: dict[Any, Any]) -> Any:
    return next(iter(table))


def last_key(table: dict[Any, Any]) -> Any:
    return next(reversed(table))


def add(members: Any, key: Any) -> None:
    """Also to a frozenset that is still being made."""
    members.add(key)


def update(members: Any, others: Any) -> None:
    members.update(others)


def copy_set(members: Any) -> Any:
    return type(members)(list(members))


def select(like: Any, members: Any, others: Any, shared: bool) -> Any:
    return type(like)(member for member in members if (member in others) == shared)


def has_any(members: Any, others: Any, shared: bool) -> bool:
    return any((member in others) == shared for member in members)


def find(text: str, piece: str, start: int) -> int:
    return text.find(piece, start)


def occurs_at(text: str, piece: str, start: int) -> bool:
    return start >= 0 and text.startswith(piece, start)


def shift_letters(text: str, first: int, shift: int) -> str:
    """The 26 from this code point on, in ASCII text."""
    return text.translate({point: point + shift for point in range(first, first + 26)})


def printable(item: Any) -> Any:
    return str(item) if defines(item, "__str__") else item


def print_all(items: Any, sep: Any, end: Any, file: Any, flush: Any) -> None:
    print(*items, sep=sep, end=end, file=file, flush=flush)


def joined(first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
    """If the two lengths are known when compiling, so is the result's."""
    return first + second


def is_dataclass(item: Any) -> bool:
    return dataclasses.is_dataclass(item)


def field_names(item: Any) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(item))


def field_values(item: Any) -> tuple[Any, ...]:
    return tuple(getattr(item, name) for name in field_names(item))
