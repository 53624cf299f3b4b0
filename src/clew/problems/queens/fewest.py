"""One placement on a large board."""

import numpy as np

from clew.native.primitives import scramble
from clew.problems.queens.rows import Queens

NO_QUEEN = -1
SPREAD = 8


class FewestOptions(Queens, bounds_check=False):
    """Fill the row with the fewest free squares, from the middle out (Kalé's order), but for a few columns that the
    seed moves to the end. An option is a place in that order, or n more than one.
    """

    def __init__(self, n: int, seed: int = 0) -> None:
        super().__init__(n)
        self.seed = seed % 2**63
        self.free = np.full(n, n)
        self.column_of = np.full(n, NO_QUEEN)
        self.row = np.zeros(n, np.int64)

    def options(self, depth: int) -> range:
        fewest = self.n + 1
        for row in range(self.n):
            if self.column_of[row] == NO_QUEEN and self.free[row] < fewest:
                fewest, self.row[depth] = self.free[row], row
        start = scramble(self.seed, depth) % min(self.n, SPREAD)
        return range(start, start + self.n if fewest else start)

    def square(self, depth: int, option: int) -> tuple[int, int]:
        place = option if option < self.n else option - self.n
        return self.row[depth], self.n // 2 + (-(place + 1) // 2 if place & 1 else place // 2)

    def allowed(self, depth: int, option: int) -> bool:
        row, column = self.square(depth, option)
        return Queens.allowed(self, row, column)

    def choose(self, depth: int, option: int) -> None:
        row, column = self.square(depth, option)
        self.column_of[row] = column
        self.count_attacks(row, column, -1)
        self.mark(row, column, True)

    def undo(self, depth: int, option: int) -> None:
        row, column = self.square(depth, option)
        self.mark(row, column, False)
        self.count_attacks(row, column, 1)
        self.column_of[row] = NO_QUEEN

    def count_attacks(self, row: int, column: int, change: int) -> None:
        """For each square in an empty row that only a queen here would attack."""
        for other in range(self.n):
            if self.column_of[other] == NO_QUEEN:
                for slope in range(-1, 2):
                    attacked = column + slope * (other - row)
                    if 0 <= attacked < self.n:
                        self.free[other] += change * Queens.allowed(self, other, attacked)

    def solution(self) -> tuple[int, ...]:
        return tuple(self.column_of.tolist())
