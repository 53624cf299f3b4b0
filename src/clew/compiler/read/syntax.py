"""Pieces of Python's syntax that have no function in `operator`. Each body here states what the IR means by it."""

from collections.abc import Mapping, Sequence
from types import CodeType
from typing import Any, NamedTuple


class _Mark:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return self.name


UNBOUND: Any = _Mark("UNBOUND")  # in a variable, cell or attribute that has no value
DONE: Any = _Mark("DONE")  # what the library's iterators return, in place of raising StopIteration


class Definition(NamedTuple):
    """A `def` or `lambda`: its code, how many positional defaults it has, and which keywords have one."""

    code: CodeType
    defaults: int
    keyword_defaults: tuple[str, ...]


def concatenate(*parts: str) -> str:
    return "".join(parts)


def catches(error: BaseException, classes: Any) -> bool:
    return isinstance(error, classes)


def is_sequence(subject: Any) -> bool:
    return isinstance(subject, Sequence) and not isinstance(subject, str | bytes | bytearray)


def is_mapping(subject: Any) -> bool:
    return isinstance(subject, Mapping)


def match_keys(subject: Any, *keys: Any) -> tuple[Any, ...] | None:
    return tuple(subject[key] for key in keys) if all(key in subject for key in keys) else None


def match_class(subject: Any, cls: type, positional: int, *keywords: str) -> tuple[Any, ...] | None:
    if not isinstance(subject, cls):
        return None
    if positional and not hasattr(cls, "__match_args__"):
        found = (subject, *(getattr(subject, name, UNBOUND) for name in keywords))
    else:
        names = (*getattr(cls, "__match_args__", ())[:positional], *keywords)
        found = tuple(getattr(subject, name, UNBOUND) for name in names)
    return None if any(value is UNBOUND for value in found) else found
