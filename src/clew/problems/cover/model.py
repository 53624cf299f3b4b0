"""An exact cover problem, from Python's values, and the check of its solutions."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, compress
from numbers import Real
from operator import length_hint
from typing import Any

import numpy as np

from clew.errors import InputError
from clew.problems.cover.multiplicities import check_secondary, primary_bounds
from clew.protocols import Shared
from clew.text import brief, counted

MOST_ENTRIES = 20_000_000
UNKNOWN = 2**31 - 1
ROWS, BITS = (list, tuple, np.ndarray), (int, np.number, np.bool_)  # what a matrix may be made of


@dataclass(frozen=True)
class Coloured:
    """A secondary item with a colour, for use in an option, such as `Coloured("x", "red")`.

    Any number of the options in a solution may share the item, provided that they all give it the same colour.

    Attributes:
        item: The secondary item.
        colour: Its colour in this option, which may be any hashable value.
    """

    item: Hashable
    colour: Hashable


class OptionError(InputError):
    def __init__(self, option: int, name: Any, cause: str) -> None:
        super().__init__(f"option {name!r}: {cause}")
        self.option, self.cause = option, cause


class Cover(Shared):
    """An exact cover problem: its options, and its primary and secondary items.

    Items may be any hashable values. In an option, the text "x:red" is short for `Coloured("x", "red")` if x is a
    secondary item. An option with no primary item is never chosen.

    Args:
        options: A list of options, each a list of items, such as `[["a", "b"], ["c"]]`. It may also be a dict of such
            lists by name, or a matrix of 0 and 1 with a row for each option and a column for each item.
        primary: The items that must be covered. The default is every item that is not secondary. A dict also says how
            often to cover each item, as a number or a pair `(least, most)`, as in `{"a": 2, "b": (0, 3)}`.
        secondary: The items that may be left uncovered, and that may have colours.

    Attributes:
        bounds: A dict with the `(least, most)` of each primary item that is not to be covered exactly once.
    """

    # Items are numbered with the primary ones first. Option i has the `entries` from `starts[i]` to `starts[i + 1]`. A
    # use is an item in one colour, or in none, and `uses` has the number of each entry's use. If there are `bounds`,
    # `least` and `most` have every primary item's bounds, by number.

    def __init__(
        self, options: Any, primary: Iterable[Hashable] | None = None, secondary: Iterable[Hashable] | None = None
    ) -> None:
        if not isinstance(options, Iterable) or isinstance(options, str):
            raise InputError(f"the options are a list of lists of items, a dict or a matrix, not {options!r}")
        self.bounds = primary_bounds(primary)
        check_secondary(secondary)
        secondary = [] if secondary is None else _in_order(secondary)
        rows = list(options.values()) if isinstance(options, Mapping) else _in_order(options)
        self.names: Sequence[Any] = list(options) if isinstance(options, Mapping) else range(len(rows))
        if (matrix := _as_matrix(options, rows, has_items=primary is not None)) is not None:
            rows = [np.flatnonzero(row).tolist() for row in matrix]
            primary = (
                [column for column in range(matrix.shape[1]) if column not in secondary] if primary is None else primary
            )
        self.options = [row[:] if type(row) is list else self._option(number, row) for number, row in enumerate(rows)]
        known = set(secondary)
        self._meaning = {entry: _meaning(entry, known) for entry in self._distinct()}
        if primary is None:
            primary = [
                meaning
                for meaning in self._meaning.values()
                if not isinstance(meaning, Coloured) and meaning not in known
            ]
        self.primary = len(primary := _in_order(primary))
        self.items = [*primary, *secondary]
        if len(set(self.items)) < len(self.items):
            raise InputError(f"the item {Counter(self.items).most_common(1)[0][0]!r} is listed twice")
        self._number()
        if self.bounds:
            self.least, self.most = self._bound_tables()
        self.obstacle = self._obstacle()

    def _option(self, number: int, items: Any) -> list[Any]:
        if not isinstance(items, Iterable):
            raise OptionError(number, self.names[number], f"an option is a list of items, not {items!r}")
        for item, value in items.items() if isinstance(items, Mapping) else ():
            if not (value is None or (isinstance(value, Real | np.bool_) and value == 1)):
                cause = f"it is a dict, and the value {value!r} of {item!r} would be lost"
                raise OptionError(number, self.names[number], f"{cause}; list the items, with Coloured for a colour")
        return _in_order(items)

    def _distinct(self) -> dict[Hashable, None]:
        if sum(map(len, self.options)) > MOST_ENTRIES:
            raise InputError(f"the options hold more than the limit of {MOST_ENTRIES:,} items in all")
        unread = iter(self.options)
        try:
            return dict.fromkeys(chain.from_iterable(unread))
        except TypeError as error:
            number = len(self.options) - length_hint(unread) - 1
            raise OptionError(number, self.names[number], f"an item is not hashable ({error}); use a tuple") from None

    def _number(self) -> None:
        numbers = {item: number for number, item in enumerate(self.items)}
        palette: dict[Hashable, int] = {}
        uses: dict[tuple[int, int], int] = {}  # by the item's number and the colour's, from 1
        item_of, use_of, wrong = {}, {}, set()
        for given, meant in self._meaning.items():
            if isinstance(meant, Coloured):
                item, colour = numbers.get(meant.item, UNKNOWN), palette.setdefault(meant.colour, len(palette) + 1)
            else:
                item, colour = numbers.get(meant, UNKNOWN), 0
            item_of[given], use_of[given] = item, uses.setdefault((item, colour), len(uses))
            if item == UNKNOWN or (colour and item < self.primary):
                wrong.add(given)
        sizes = self._sizes(item_of.__getitem__, wrong)
        self.use_items = np.array([item for item, _ in uses], np.int32)
        self.use_colours = np.array([colour for _, colour in uses], np.int32)
        self.uses = np.fromiter(map(use_of.get, chain.from_iterable(compress(self.options, sizes))), np.intp)
        self.entries, self.colours = self.use_items[self.uses], self.use_colours[self.uses]
        self.starts = np.fromiter(accumulate(sizes, initial=0), np.int32)
        self.option_of = np.arange(len(sizes), dtype=np.int32).repeat(sizes)
        for table in (self.entries, self.colours, self.starts, self.option_of):
            table.setflags(write=False)
        self.lengths = np.bincount(self.entries, minlength=len(self.items))

    def _bound_tables(self) -> Any:
        """A bound past the item's number of options is cut down, to the same effect."""
        tables = np.ones((2, self.primary), np.int32)
        for number, item in enumerate(self.items[: self.primary]):
            if item in self.bounds:
                tables[:, number] = [min(bound, int(self.lengths[number]) + 1) for bound in self.bounds[item]]
        tables.setflags(write=False)
        return tables

    def tables(self) -> tuple[Any, ...]:
        """All that a search depends on, beside the number of primary items. Checkpoints hold a hash of these."""
        return self.starts, self.entries, self.colours, *((self.least, self.most) if self.bounds else ())

    def _sizes(self, item_of: Callable[[Hashable], int], wrong: set[Hashable]) -> list[int]:
        """Each option's number of entries. One that is never chosen has none."""
        sizes, primary = [], self.primary
        barred = {item_of(item) for item, (_, most) in self.bounds.items() if most == 0 and item in self._meaning}
        for index, option in enumerate(self.options):
            items = set(map(item_of, option))
            if len(items) < len(option) or (wrong and not wrong.isdisjoint(option)):
                raise OptionError(index, self.names[index], self._fault(self.covers(index), [*map(item_of, option)]))
            sizes.append(len(items) if items and min(items) < primary and not (barred and items & barred) else 0)
        return sizes

    def covers(self, option: int) -> list[Any]:
        """Return the items of the option at this position, with the coloured ones as `Coloured` objects."""
        return [self._meaning[entry] for entry in self.options[option]]

    def _fault(self, option: list[Any], numbers: list[int]) -> str:
        for given, number in zip(option, numbers, strict=True):
            item = given.item if isinstance(given, Coloured) else given
            if number == UNKNOWN and isinstance(item, str) and item.partition(":")[0] in self.items[: self.primary]:
                return f"{item.partition(':')[0]!r} is a primary item, so it takes no colour"
            if number == UNKNOWN:
                return f"{item!r} is neither a primary nor a secondary item"
            if number < self.primary and item is not given:
                return f"{item!r} is a primary item, so it takes no colour"
        return f"the item {self.items[Counter(numbers).most_common(1)[0][0]]!r} is in it twice"

    def _obstacle(self) -> str | None:
        """In words, a primary item that too few options have."""
        if self.bounds:
            return self._shortage()
        if all(self.lengths[: self.primary].tolist()):
            return None
        missing = np.flatnonzero(self.lengths[: self.primary] == 0)
        more = f", and so are {len(missing) - 1:,} more" if len(missing) > 1 else ""
        return brief(f"the primary item {self.items[missing[0]]!r} is in no option{more}")

    def _shortage(self) -> str | None:
        short = np.flatnonzero(self.lengths[: self.primary] < self.least)
        if not len(short):
            return None
        item, length = self.items[short[0]], int(self.lengths[short[0]])
        options = f"only {counted(length, 'option')}" if length else "no option"
        usable = " that can be chosen" if (0, 0) in self.bounds.values() else ""
        more = f"; {len(short) - 1:,} more {'are' if len(short) > 2 else 'is'} in too few" if len(short) > 1 else ""
        return brief(f"the primary item {item!r} is in {options}{usable}{', and needs more' * (length > 0)}{more}")

    @property
    def idle(self) -> list[int]:
        """The positions of the options that have no primary item, and so are never chosen."""
        empty = np.flatnonzero(np.diff(self.starts) == 0).tolist()
        return [option for option in empty if self.bounds.keys().isdisjoint(self.covers(option))]

    def text(self, option: int) -> str:
        """Return the option at this position as a line of text, such as "a b x:red"."""
        return " ".join(
            f"{entry.item}:{entry.colour}" if isinstance(entry, Coloured) else str(entry)
            for entry in self.options[option]
        )

    def is_solution(self, chosen: Iterable[int]) -> bool:
        """Return whether the options at the positions `chosen`, counted from 0, are a solution.

        The test reads the options as you gave them, and uses none of the solvers' tables.
        """
        chosen = list(chosen)
        covers = [entry for option in chosen for entry in self.covers(option)]
        plain = [item for item in covers if not isinstance(item, Coloured)]
        if self.bounds:
            times = Counter(plain)
            is_within = all(least <= times[item] <= most for item, (least, most) in self.bounds.items())
            if not is_within or len({option % len(self.options) for option in chosen}) < len(chosen):
                return False
            plain = [item for item in plain if item not in self.bounds] + list(self.bounds)  # each as if met once
        taken = plain + [use.item for use in {item for item in covers if isinstance(item, Coloured)}]
        return len(set(taken)) == len(taken) and set(plain).issuperset(self.items[: self.primary])


def _meaning(item: Hashable, secondary: set[Hashable]) -> Any:
    name, _, colour = item.partition(":") if isinstance(item, str) else ("", "", "")
    return Coloured(name, colour) if colour and name in secondary and item not in secondary else item


def _in_order(values: Iterable[Any]) -> list[Any]:
    """A set is sorted, so that no result depends on the hash seed."""
    if isinstance(values, np.ndarray):
        return list(values.tolist())
    return sorted(values, key=_spelling) if isinstance(values, set | frozenset) else list(values)


def _spelling(value: Any) -> tuple[int, Any]:
    if isinstance(value, int | float):
        return 0, value
    if isinstance(value, tuple | frozenset):
        return 1, [_spelling(member) for member in _in_order(value)]
    return (2, repr(value)) if not isinstance(value, Coloured) else (3, _spelling((value.item, value.colour)))


def _is_row_of_bits(row: Any) -> bool:
    return isinstance(row, ROWS) and all(isinstance(value, BITS) and value in (0, 1) for value in row)


def _as_matrix(options: Any, rows: list[Any], has_items: bool) -> Any:
    """Rows of 0 and 1 are a matrix if, as items, they would hold one twice."""
    if not isinstance(options, np.ndarray):
        if not (rows and all(_is_row_of_bits(row) and len(row) == len(rows[0]) for row in rows)):
            return None
        if all(len(set(row)) == len(row) for row in rows) and np.array(rows).dtype != bool:
            if has_items or not len(rows[0]):
                return None
            raise InputError(
                "these options could be a 0/1 matrix, or hold the items 0 and 1: give an array, or `primary`"
            )
    matrix = np.array(options if isinstance(options, np.ndarray) else rows)
    if matrix.ndim != 2 or not np.isin(matrix, (0, 1)).all():
        raise InputError("an array of options must be a 0/1 matrix; for lists of items, use .tolist()")
    return matrix
