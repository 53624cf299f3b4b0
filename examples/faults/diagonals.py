"""Queens that free the column, but not the diagonals. Try: clew check examples/faults/diagonals.py 8"""

import numpy as np

import clew


class Queens(clew.Problem):
    def __init__(self, n):
        self.n = n
        self.column = np.zeros(n, bool)
        self.rising = np.zeros(2 * n, bool)
        self.falling = np.zeros(2 * n, bool)

    def options(self, row):
        return range(self.n)

    def allowed(self, row, col):
        return not (self.column[col] or self.rising[row + col] or self.falling[row - col + self.n])

    def choose(self, row, col):
        self.column[col] = self.rising[row + col] = self.falling[row - col + self.n] = True

    def undo(self, row, col):
        self.column[col] = False

    def complete(self, row):
        return row == self.n
