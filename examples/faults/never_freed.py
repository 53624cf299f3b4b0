"""Permutations that never free an item. Try: clew check examples/faults/never_freed.py 3"""

import numpy as np

import clew


class Permutations(clew.Problem):
    def __init__(self, n):
        self.n = n
        self.used = np.zeros(n, bool)
        self.order = np.zeros(n, int)

    def options(self, place):
        return range(self.n)

    def allowed(self, place, item):
        return not self.used[item]

    def choose(self, place, item):
        self.used[item] = True
        self.order[place] = item

    def undo(self, place, item):
        self.order[place] = 0

    def complete(self, place):
        return place == self.n
