"""The two searches that every course teaches."""

from typing import Any

import numpy as np

from clew.core.problem import Problem
from clew.native.primitives import bits
from clew.problems.sudoku.checker import is_solution
from clew.problems.sudoku.drawing.picture import SudokuPicture
from clew.problems.sudoku.grid import Grid


class Sudoku(Problem, arithmetic="wrap"):
    """What the tree searches share. An option is a digit, from 1. The givens must not clash."""

    def __init__(self, puzzle: Grid) -> None:
        self.side = puzzle.side
        self.homes = puzzle.shape.homes
        self.load(puzzle)

    def load(self, puzzle: Grid) -> None:
        """Start over on a puzzle of the same shape."""
        self.puzzle = puzzle

    def valid(self, solution: Grid) -> bool:
        return is_solution(solution, self.puzzle)

    def _picture(self) -> SudokuPicture:
        return SudokuPicture(self)


class ReadingOrder(Sudoku, bounds_check=False):
    """Fill the blanks in reading order, trying every digit."""

    _trusted = True

    def load(self, puzzle: Grid) -> None:
        super().load(puzzle)
        self.digits = np.array(puzzle.cells)
        self.marks = np.array(puzzle.candidates) << 1  # here, bit d stands for the digit d
        self.blanks = np.flatnonzero(self.digits == 0)
        self.taken = np.bitwise_or.reduce(1 << self.digits[puzzle.shape.units], axis=1)
        self.cell = self.blanks.copy()  # the one that each depth fills

    def options(self, depth: int) -> Any:
        return range(1, self.side + 1)

    def allowed(self, depth: int, digit: int) -> bool:
        return bool(self.fitting(self.cell[depth]) >> digit & 1)

    def choose(self, depth: int, digit: int) -> None:
        self.digits[self.cell[depth]] = digit
        self.flip(self.cell[depth], digit)

    def undo(self, depth: int, digit: int) -> None:
        self.digits[self.cell[depth]] = 0
        self.flip(self.cell[depth], digit)

    def complete(self, depth: int) -> bool:
        return depth == len(self.blanks)

    def solution(self) -> Grid:
        return self.puzzle.filled(self.digits)

    def fitting(self, cell: Any) -> Any:
        row, column, box = self.homes[cell, 0], self.homes[cell, 1], self.homes[cell, 2]
        return self.marks[cell] & ~(self.taken[row] | self.taken[column] | self.taken[box])

    def flip(self, cell: int, digit: int) -> None:
        for kind in range(3):
            self.taken[self.homes[cell, kind]] ^= 1 << digit


class FewestOptions(ReadingOrder, bounds_check=False):
    """Fill the blank that the fewest digits fit, and of those the first in reading order."""

    _trusted = True

    def options(self, depth: int) -> Any:
        fewest = self.side + 1
        for cell in self.blanks:
            if self.digits[cell] == 0:
                count = len(bits(self.fitting(cell)))
                if count < fewest:
                    fewest, self.cell[depth] = count, cell
        return bits(self.fitting(self.cell[depth]))
