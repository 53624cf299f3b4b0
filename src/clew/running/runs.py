"""A search under way, whatever its method."""

from collections.abc import Iterator
from enum import Enum
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from clew.errors import InputError
from clew.running.result import Result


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


def padded(groups: Iterator[list[Paths]], fill: int) -> Iterator[Any]:
    """Each group as one array. No reader could tell `fill` from an option of that value, so the two must not meet."""
    has_padding = has_fill = False
    for blocks in groups:
        depths = np.concatenate([block.depths for block in blocks])
        array, row = np.empty((len(depths), depths.max()), np.int64), 0
        for options, _ in blocks:
            options = options[:, : array.shape[1]]
            array[row : row + len(options), : options.shape[1]] = options
            row += len(options)
        padding = np.arange(array.shape[1]) >= depths[:, None] if depths.min() < array.shape[1] else None
        if padding is not None:
            array[padding], has_padding = ~fill, True
        has_fill = has_fill or bool((array == fill).any())
        if has_padding and has_fill:
            raise InputError(f"the paths differ in length, and {fill} is an option, so give arrays() another fill")
        if padding is not None:
            array[padding] = fill
        yield array


class Run:
    """It searches only while `found` or `paths` is being read, and only one of them is, once."""

    has_begun = False

    def found(self, listing: Listing) -> Iterator[Any]:
        raise NotImplementedError

    def paths(self, size: int) -> Iterator[list[Paths]]:
        """Groups of `size` paths, each in one or more blocks. The last group may be smaller."""
        found = self.found(Listing.PATHS)
        while paths := list(islice(found, size)):
            yield [Paths.of(paths)]

    @property
    def result(self) -> Result:
        """As it stood at the solution that was read last, or at the end."""
        raise NotImplementedError

    def finish(self) -> Result:
        for _ in self.found(Listing.NOTHING):
            pass
        return self.result
