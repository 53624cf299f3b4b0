"""The searches that fill the rows from the top. A solution is each row's column, counted from 0."""

from collections.abc import Iterable, Sequence
from operator import add, sub
from typing import Any

import numpy as np

from clew.core.problem import Problem
from clew.errors import InputError
from clew.native.primitives import bits
from clew.problems.queens.drawing import QueensPicture

MOST_QUEENS = 10_000
MOST_IN_BITS = 31  # so that the diagonals fit a word
FEWEST_FOR_ARRAYS = 8  # fewer placements are checked sooner one by one


def is_valid(columns: Sequence[int], n: int) -> bool:
    """Return whether `columns`, the column of each row's queen from 0, places `n` queens with none attacked."""
    rows = list(range(n))
    return sorted(columns) == rows and len({*map(add, columns, rows)}) == len({*map(sub, columns, rows)}) == n


def are_valid(placements: Any, n: int) -> Any:
    """`is_valid` for each row of a 2-D array."""
    if placements.shape[1] != n:
        return np.zeros(len(placements), bool)
    rows = np.arange(n)
    rising, falling = (np.diff(np.sort(placements + slope * rows)).all(axis=1) for slope in (1, -1))
    return (np.sort(placements) == rows).all(axis=1) & rising & falling


def checked_size(n: int, most: int = MOST_QUEENS) -> int:
    if not (hasattr(n, "__index__") and 1 <= n <= most):
        which = "" if most == MOST_QUEENS else " for this variant"
        raise InputError(f"the number of queens must be from 1 to {most:,}{which}, not {n}")
    return int(n)


class QueensSearch(Problem, arithmetic="wrap"):
    """What every queens search shares."""

    def __init__(self, n: int, most: int = MOST_QUEENS) -> None:
        self.n = checked_size(n, most)

    def complete(self, depth: int) -> bool:
        return depth == self.n

    def valid(self, columns: Sequence[int]) -> bool:
        return is_valid(columns, self.n)

    def checked(self, paths: Any) -> Iterable[tuple[int, ...]]:
        """`_solutions_at` for paths that give each row's column, from the top."""
        if len(paths) < FEWEST_FOR_ARRAYS:
            wrong = [columns for columns in paths.tolist() if not is_valid(columns, self.n)]
        else:
            wrong = paths[~are_valid(paths, self.n)].tolist()
        if wrong:
            raise RuntimeError(f"the search returned {tuple(wrong[0])}, which is no solution")
        return map(tuple, paths.tolist())

    def square(self, depth: int, option: int) -> tuple[int, int]:
        """The row and column that an option stands for."""
        return depth, option

    def images(self, columns: tuple[int, ...]) -> list[tuple[int, ...]]:
        """The placements that a solution stands for."""
        return [columns]

    def _picture(self) -> QueensPicture:
        return QueensPicture(self.n, is_from_the_top=type(self).square is QueensSearch.square)


class BruteForce(QueensSearch, bounds_check=False):
    """Looks at a board only when it is full."""

    _solutions_at = QueensSearch.checked

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.column_of = np.zeros(n, np.int64)

    def options(self, row: int) -> range:
        return range(self.n)

    def choose(self, row: int, column: int) -> None:
        self.column_of[row] = column

    def accept(self, depth: int) -> bool:
        if depth < self.n:
            return False
        for row in range(self.n):
            for above in range(row):
                apart = abs(self.column_of[row] - self.column_of[above])
                if apart == 0 or apart == row - above:
                    return False
        return True


class Queens(QueensSearch, bounds_check=False):
    """The textbook search for `n` queens, as a `clew.Problem`.

    It fills the rows from the top, and skips the columns and diagonals that are taken. This is the variant "pruned".
    """

    _solutions_at = QueensSearch.checked

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.column = np.zeros(n, bool)
        self.rising = np.zeros(2 * n, bool)
        self.falling = np.zeros(2 * n, bool)

    def options(self, row: int) -> range:
        return range(self.n)

    def allowed(self, row: int, column: int) -> bool:
        # `|` in place of `or`: three loads cost less than two more branches that the CPU can't predict.
        return not (self.column[column] | self.rising[row + column] | self.falling[row - column + self.n])

    def choose(self, row: int, column: int) -> None:
        self.mark(row, column, True)

    def undo(self, row: int, column: int) -> None:
        self.mark(row, column, False)

    def mark(self, row: int, column: int, taken: bool) -> None:
        self.column[column] = self.rising[row + column] = self.falling[row - column + self.n] = taken


class Mirror(Queens, bounds_check=False):
    """The first queen stays in the left half, and a solution counts for its mirror image too.

    With the first queen in the middle of an odd board, the image is in the tree itself.
    """

    _solutions_at = QueensSearch.checked

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.first = 0

    def options(self, row: int) -> range:
        return range(self.n if row else (self.n + 1) // 2)

    def choose(self, row: int, column: int) -> None:
        self.mark(row, column, True)
        self.first = self.first if row else column

    def weight(self, row: int) -> int:
        return 1 if 2 * self.first == self.n - 1 else 2

    def images(self, columns: tuple[int, ...]) -> list[tuple[int, ...]]:
        return (
            [columns] if 2 * columns[0] == self.n - 1 else [columns, tuple(self.n - 1 - column for column in columns)]
        )


class Bitboard(QueensSearch, bounds_check=False):
    """The tree of `Queens`, with a bit for each column and diagonal, so that a row's free squares come at once."""

    _solutions_at = QueensSearch.checked

    def __init__(self, n: int) -> None:
        super().__init__(n, MOST_IN_BITS)
        self.free_columns = 2**n - 1
        self.rising = self.falling = 0

    def options(self, row: int) -> Any:
        return bits(self.free_columns & ~(self.rising >> row | self.falling >> (self.n - 1 - row)))

    def choose(self, row: int, column: int) -> None:
        self.free_columns ^= 1 << column
        self.rising ^= 1 << (column + row)
        self.falling ^= 1 << (column + self.n - 1 - row)

    def undo(self, row: int, column: int) -> None:
        self.choose(row, column)
