"""A search under way, whatever its method."""

from collections.abc import Iterator
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from clew.errors import InputError
from clew.running.result import Result

FIRST_WORDS = 2**20  # the room that an array starts with, unless it is to be smaller
NO_ROWS = np.zeros((0, 0), np.int64)


class Listing(Enum):
    """What a run gives of each solution. An optimiser's solutions are its improvements."""

    NOTHING = 0
    VALUES = 1
    PATHS = 2


class Paths(NamedTuple):
    """Row `i` of `options` has a path of `depths[i]` options, and then anything."""

    options: Any
    depths: Any

    @classmethod
    def of(cls, paths: list[tuple[Any, ...]]) -> "Paths":
        for option in (option for path in paths for option in path):
            if not (isinstance(option, int | np.integer) and -(2**63) <= option < 2**63):
                raise InputError(f"an array holds paths of 64-bit integers, and {option!r} is an option")
        depths = np.array([len(path) for path in paths])
        return cls(np.array([path + (0,) * (depths.max() - len(path)) for path in paths], np.int64), depths)


class _Rows:
    """Gathers paths in an array. No reader could tell `fill` from an option of that value, so the two must not meet."""

    def __init__(self, size: int, fill: int) -> None:
        self._size, self._fill = size, fill
        self._has_padding = self._has_fill = False
        self._array, self.count = NO_ROWS, 0

    def add(self, block: Paths) -> None:
        first, end, before = self.count, self.count + len(block.depths), self._array.shape[1]
        longest = int(block.depths.max())
        options, width = block.options[:, :longest], max(longest, before)
        is_option = np.arange(longest) < block.depths[:, None] if block.depths.min() < longest else None
        if end > len(self._array) or width > before:
            array = np.empty((min(self._size, max(2 * end, FIRST_WORDS // (width + 1))), width), np.int64)
            array[:first, :before], array[:first, before:] = self._array[:first], self._fill
            self._array = array
        rows = self._array[first:end]
        rows[:, :longest] = options if is_option is None else np.where(is_option, options, self._fill)
        rows[:, longest:] = self._fill
        self._has_padding |= is_option is not None or longest < width or (first > 0 and before < width)
        self._has_fill |= self._fill in (rows[:, :longest] if is_option is None else options[is_option])
        if self._has_padding and self._has_fill:
            self.count = 0
            raise InputError(
                f"the paths differ in length, and {self._fill} is an option, so give arrays() another fill"
            )
        self.count = end

    def take(self) -> Any:
        array, self._array, self.count = self._array[: self.count], NO_ROWS, 0
        return array


def padded(blocks: Iterator[Paths], size: int, fill: int) -> Iterator[Any]:
    """Arrays of `size` paths. If the search fails, the paths that it had found come first."""
    rows = _Rows(size, fill)
    try:
        for block in blocks:
            rows.add(block)
            if rows.count == size:
                yield rows.take()
    except Exception:
        if rows.count:
            yield rows.take()
        raise
    if rows.count:
        yield rows.take()


class Run:
    """It searches only while `found` or `paths` is being read, and only one of them is, once."""

    has_begun = False

    def found(self, listing: Listing) -> Iterator[Any]:
        raise NotImplementedError

    def paths(self, size: int) -> Iterator[Paths]:
        """In blocks, one of which ends at each multiple of `size`. A block is good until the next is asked for."""
        return (Paths.of([path]) for path in self.found(Listing.PATHS))

    @property
    def result(self) -> Result:
        """As it stood at the solution that was read last, or at the end."""
        raise NotImplementedError

    def finish(self) -> Result:
        for _ in self.found(Listing.NOTHING):
            pass
        return self.result
