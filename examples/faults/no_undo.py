"""Subsets with no undo. Try: clew check examples/faults/no_undo.py 3"""

import numpy as np

import clew


class Subsets(clew.Problem):
    def __init__(self, n):
        self.n = n
        self.taken = np.zeros(n, bool)

    def options(self, item):
        return range(2)

    def choose(self, item, take):
        if take:
            self.taken[item] = True

    def complete(self, item):
        return item == self.n

    def solution(self):
        return np.flatnonzero(self.taken).tolist()
