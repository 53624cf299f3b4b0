"""What the classics share: the items that they choose among, and the checks of their arguments."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from clew.errors import InputError, warn
from clew.protocols import Shared

MOST_ITEMS = 100_000


class Items(Shared):
    """The user's own objects, which may be anything. As in itertools, they are told apart by position."""

    def __init__(self, items: Iterable[Any]) -> None:
        if not isinstance(items, Iterable):
            raise InputError(f"the items must be a list or another iterable, such as range(5); not {items!r}")
        if isinstance(items, Mapping) and any(value is not None for value in items.values()):
            warn("the items are a dict's keys, and its values are not used; give a list to say what is meant")
        self.all = tuple(islice(items, MOST_ITEMS + 1))
        if len(self.all) > MOST_ITEMS:
            raise InputError(f"there are more items than the limit of {MOST_ITEMS:,}")

    def at(self, positions: Iterable[int]) -> "Chosen":
        chosen = Chosen(self.all[position] for position in positions)
        chosen.positions = list(positions)
        return chosen

    def rows_at(self, positions: Any) -> Iterable[tuple[Any, ...]]:
        """A tuple of items for each row of a 2-D array."""
        if not positions.shape[1]:
            return [()] * len(positions)
        return zip(*self._array.take(positions.T).tolist(), strict=True)

    @cached_property
    def _array(self) -> Any:
        return np.fromiter(self.all, object, len(self.all))


class Chosen(Shared, tuple[Any, ...]):
    """A tuple of items that knows where they came from, so that equal items can be told apart."""

    positions: list[int]


def checked_size(name: str, value: Any) -> int:
    if not (hasattr(value, "__index__") and 0 <= value <= MOST_ITEMS):
        raise InputError(f"{name} must be a whole number from 0 to {MOST_ITEMS:,}, not {value!r}")
    return int(value)
