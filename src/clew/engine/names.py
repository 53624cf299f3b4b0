"""Names for options, by which one copy of a problem can tell another where it is in the tree."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from datetime import date, time, timedelta
from enum import Enum
from functools import cached_property
from numbers import Number
from typing import Any

import numpy as np

BY_TEXT = (Number, str, bytes, range, date, time, timedelta, type(None))


@dataclasses.dataclass(frozen=True)
class Name:
    """Stands for an option that is not an integer."""

    name: str

    def __repr__(self) -> str:
        return self.name


class Names:
    """An option that can't change is named by its value, and a part of the problem by its place among `parts`.

    Other options, such as a list made for the occasion, can be told apart only by their position.
    """

    def __init__(self, parts: Callable[[], Sequence[Any]]) -> None:
        self._parts = parts

    @cached_property
    def _places(self) -> dict[int, int]:
        return {id(it): place for place, it in enumerate(self._parts())}

    def place_of(self, part: Any) -> int | None:
        return self._places.get(id(part))

    def of_all(self, options: Sequence[Any]) -> tuple[Any, ...]:
        """Of the options of one node."""
        if set(map(type, options)) <= {int}:
            return tuple(options)
        try:
            return tuple(
                int(it) if type(it) is int or isinstance(it, np.integer) else Name(self.text(it)) for it in options
            )
        except LookupError:
            return tuple(Name(f"option {it + 1} of {len(options)}") for it in range(len(options)))

    def text(self, value: Any) -> str:
        """Raises LookupError if it has no name."""
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, Enum):
            return f"{type(value).__name__}.{value.name or value.value}"
        if isinstance(value, BY_TEXT):
            return ascii(value)
        if isinstance(value, tuple):
            return f"{'' if type(value) is tuple else type(value).__name__}({self.texts(value)})"
        if isinstance(value, frozenset):
            return f"{{{', '.join(sorted(map(self.text, value)))}}}"
        if dataclasses.is_dataclass(value) and _is_frozen(value) and id(value) not in self._places:
            return f"{type(value).__name__}({self.texts(getattr(value, it.name) for it in dataclasses.fields(value))})"
        return f"part {self._places[id(value)]}"

    def texts(self, values: Iterable[Any]) -> str:
        return ", ".join(map(self.text, values))


def _is_frozen(value: Any) -> bool:
    return not isinstance(value, type) and value.__dataclass_params__.frozen
