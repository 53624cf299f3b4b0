"""The limit on how deeply JSON and TOML may nest."""

from collections.abc import Callable
from typing import Any, TypeVar

from clew.errors import InputError

T = TypeVar("T")

MOST_LEVELS = 100


class NestingError(InputError):
    def __init__(self, message: str = f"it is nested more deeply than the limit of {MOST_LEVELS} levels") -> None:
        super().__init__(message)


def parsed(parse: Callable[[str], T], text: str) -> T:
    """What the parser gives, if code that recurses through it is safe on any Python."""
    try:
        value = parse(text)
    except RecursionError:
        raise NestingError from None
    level: list[Any] = [value] if isinstance(value, list | tuple | dict) else []
    for _ in range(MOST_LEVELS):
        parts = (
            part for container in level for part in (container.values() if isinstance(container, dict) else container)
        )
        if not (level := [part for part in parts if isinstance(part, list | dict)]):
            return value
    raise NestingError
