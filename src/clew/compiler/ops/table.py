"""Rows, and how a call finds its row. A row is keyed by the Python object that it implements, such as `list.append`."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from clew.compiler.shapes import Opaque, Shape

F = TypeVar("F", bound=Callable[..., Any])
ANY = object
WRAPPING = "wrapping"  # with a callable, the key of the rows that come first where numbers have 64 bits

# A family or a class, a test of a shape, or a tuple of patterns.
Pattern = type | Callable[[Shape], bool] | tuple[Any, ...]


class Row(NamedTuple):
    patterns: tuple[Pattern, ...]  # for the first arguments
    function: Any  # its parameters say which arguments the row takes
    is_rule: bool  # or else it is compiled


ROWS: dict[Any, list[Row]] = defaultdict(list)


def matches(pattern: Pattern, shape: Shape) -> bool:
    if isinstance(pattern, tuple):
        return any(matches(each, shape) for each in pattern)
    if not isinstance(pattern, type):
        return pattern(shape)
    return pattern in (ANY, shape.family) or (pattern is shape.cls and shape.family is not Opaque)


def _adding(is_rule: bool, keys: Any, patterns: tuple[Pattern, ...], first: bool) -> Callable[[F], F]:
    def add(function: F) -> F:
        for key in keys if isinstance(keys, list) else [keys]:
            ROWS[key].insert(0 if first else len(ROWS[key]), Row(patterns, function, is_rule))
        return function

    return add


def rule(keys: Any, *patterns: Pattern, first: bool = False) -> Callable[[F], F]:
    """Add a row for a callable, or for a list of them. The first row that fits the arguments is used."""
    return _adding(True, keys, patterns, first)


def implements(keys: Any, *patterns: Pattern, first: bool = False) -> Callable[[F], F]:
    """As `rule`, for a function of the library."""
    return _adding(False, keys, patterns, first)


def rows(key: Any) -> list[Row]:
    try:
        return ROWS.get(key, [])
    except TypeError:  # it has no hash
        return []
