"""What the classics share: the items that they choose among, and the checks of their arguments."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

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
        return zip(*_as_array(self).take(positions.T).tolist(), strict=True)

    def rows_of(self, taken: Any) -> Iterable[tuple[Any, ...]]:
        """A tuple of items for each row of a 2-D array of booleans, which has a column for each item."""
        in_a_row = tuple(np.broadcast_to(_as_array(self), taken.shape)[taken].tolist())
        return cut_up(in_a_row, taken.sum(axis=1))


def once_for_items(derive: Callable[[Items], Any]) -> Callable[[Items], Any]:
    """Keeps each answer apart from the problem, since a checkpoint knows a problem by a hash of all that it holds."""
    known: WeakKeyDictionary[Items, Any] = WeakKeyDictionary()

    @wraps(derive)
    def derived(items: Items) -> Any:
        if items not in known:
            known[items] = derive(items)
        return known[items]

    return derived


@once_for_items
def _as_array(items: Items) -> Any:
    return np.fromiter(items.all, object, len(items.all))


class Chosen(Shared, tuple[Any, ...]):
    """A tuple of items that knows where they came from, so that equal items can be told apart."""

    positions: list[int]


def cut_up(whole: Sequence[Any], lengths: Any) -> Iterable[Any]:
    """Consecutive slices, of the lengths in an array."""
    ends = lengths.cumsum().tolist()
    return map(whole.__getitem__, map(slice, [0, *ends], ends))


def check_paths(paths: Any, depth: int, is_valid: Any = True) -> None:
    """`is_valid` has a boolean for each row of `paths`."""
    if paths.shape[1] != depth or not np.all(is_valid):
        raise RuntimeError(f"the search returned the path {paths[np.argmin(is_valid)]}, which is no solution")


def checked_size(name: str, value: Any) -> int:
    if not (hasattr(value, "__index__") and 0 <= value <= MOST_ITEMS):
        raise InputError(f"{name} must be a whole number from 0 to {MOST_ITEMS:,}, not {value!r}")
    return int(value)
