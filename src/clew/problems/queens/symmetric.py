"""Counting with all eight symmetries of the board."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from clew.native.primitives import bits, lowest_bit, rarely
from clew.problems.queens.rows import MOST_IN_BITS, QueensSearch

CROSS = 4
NO_QUEEN = -1


class Symmetric(QueensSearch, bounds_check=False):
    """The first four choices fill the cross: the two rows and the two columns beside the board's middle.

    A symmetry takes the cross to itself, so of the crosses that are images of each other only the first is searched,
    and it counts for all of them. The other rows follow from the middle out, where queens attack the most.
    Each depth has its own masks, so there is nothing to undo.
    """

    def __init__(self, n: int) -> None:
        super().__init__(n, MOST_IN_BITS)
        self.last, self.near = n - 1, max(0, n // 2 - 1)
        self.row_at = np.array(sorted(range(n), key=lambda row: abs(2 * row - n + 1)))
        self.rank_of = np.argsort(self.row_at)
        self.free_rows, self.free_columns = np.full((2, n + CROSS + 1), 2**n - 1)  # rows by rank
        self.rising, self.falling, self.row = np.zeros((3, n + CROSS + 1), np.int64)
        self.cross = np.zeros(CROSS, np.int64)
        self.column_of = np.zeros(n, np.int64)
        self.copies = 1

    def options(self, depth: int) -> Any:
        if rarely(depth < CROSS):
            return bits(self.open_in_cross(depth))
        row = self.row[depth] = self.row_at[lowest_bit(self.free_rows[depth])]
        return bits(self.open_in_row(depth, row))

    def open_in_row(self, depth: int, row: int) -> Any:
        return self.free_columns[depth] & ~(self.rising[depth] >> row | self.falling[depth] >> (self.last - row))

    def open_in_cross(self, depth: int) -> int:
        """If an earlier queen stands on this line, its place is the one option."""
        places = 0
        for place in range(self.n):
            row, column = self.square(depth, place)
            if self.free_rows[depth] >> self.rank_of[row] & 1:
                places |= (self.open_in_row(depth, row) >> column & 1) << place
            elif self.column_of[row] == column:
                return 1 << place
        return places

    def square(self, depth: int, option: int) -> tuple[int, int]:
        if rarely(depth < CROSS):
            line = self.last - self.near if depth & 1 else self.near
            return (line, option) if depth < 2 else (option, line)
        return self.row[depth], option

    def choose(self, depth: int, option: int) -> None:
        row, column = self.square(depth, option)
        self.column_of[row] = column
        self.free_rows[depth + 1] = self.free_rows[depth] & ~(1 << self.rank_of[row])
        self.free_columns[depth + 1] = self.free_columns[depth] & ~(1 << column)
        self.rising[depth + 1] = self.rising[depth] | 1 << (column + row)
        self.falling[depth + 1] = self.falling[depth] | 1 << (column + self.last - row)
        if rarely(depth < CROSS):
            self.cross[depth] = option

    def viable(self, depth: int) -> bool:
        if rarely(depth == CROSS):
            own, unmoved = self.image_of_cross(0), 0
            for symmetry in range(8):
                if self.image_of_cross(symmetry) < own:
                    return False
                unmoved += self.image_of_cross(symmetry) == own
            self.copies = 8 // unmoved
        return True

    def image_of_cross(self, symmetry: int) -> Any:
        """As one number. The bits of `symmetry` say whether to mirror, to flip and to transpose."""
        top, bottom, left, right = self.cross[0], self.cross[1], self.cross[2], self.cross[3]
        if symmetry & 1:
            top, bottom, left, right = self.last - top, self.last - bottom, right, left
        if symmetry & 2:
            top, bottom, left, right = bottom, top, self.last - left, self.last - right
        if symmetry & 4:
            top, bottom, left, right = left, right, top, bottom
        return ((top * self.n + bottom) * self.n + left) * self.n + right

    def complete(self, depth: int) -> bool:
        return bool(self.free_rows[depth] == 0 and depth >= CROSS)

    def weight(self, depth: int) -> int:
        return self.copies

    def solution(self) -> tuple[int, ...]:
        return tuple(self.column_of.tolist())

    def _solutions_at(self, paths: Any) -> Iterable[tuple[int, ...]]:
        """After the cross, a path gives the columns of the rows that are still empty, by rank."""
        each, by_rank = np.arange(len(paths)), np.full((len(paths), self.n), NO_QUEEN)
        for depth in range(CROSS):
            row, column = self.square(depth, paths[:, depth])
            by_rank[each, self.rank_of[row]] = column
        by_rank[by_rank == NO_QUEEN] = paths[:, CROSS:].ravel()
        return self.checked(by_rank[:, self.rank_of])

    def images(self, columns: tuple[int, ...]) -> list[tuple[int, ...]]:
        """One for each different cross."""
        near, far, found = self.near, self.last - self.near, {}
        for upright in (columns, tuple(sorted(range(self.n), key=columns.__getitem__))):
            mirrored = tuple([self.last - column for column in upright])
            for image in (upright, mirrored, upright[::-1], mirrored[::-1]):
                found[image[near], image.index(near), image[far], image.index(far)] = image
        return sorted(found.values())
