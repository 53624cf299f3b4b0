"""Latin squares, with the chosen cell kept in one attribute for all depths.

Try: clew check examples/faults/one_cell.py 3
"""

import numpy as np

import clew


class LatinSquare(clew.Problem):
    def __init__(self, n):
        self.n = n
        self.grid = np.zeros(n * n, int)
        self.cell = 0

    def options(self, depth):
        self.cell = np.argmin(self.grid)  # the first blank
        return range(1, self.n + 1)

    def allowed(self, depth, digit):
        row, column = divmod(self.cell, self.n)
        return digit not in self.grid[row * self.n : (row + 1) * self.n] and digit not in self.grid[column :: self.n]

    def choose(self, depth, digit):
        self.grid[self.cell] = digit

    def undo(self, depth, digit):
        self.grid[self.cell] = 0

    def complete(self, depth):
        return depth == self.n * self.n
