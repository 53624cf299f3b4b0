"""The shortest ruler whose marks are all different distances apart. Try: clew run examples/golomb.py 10 --minimize"""

from itertools import combinations

import numpy as np

import clew


class Golomb(clew.Problem):
    def __init__(self, marks):
        self.gaps = marks - 1
        self.longest = marks * marks  # a ruler this short is known for every size that can be searched
        self.mark = np.zeros(marks, int)
        self.measured = np.zeros(self.longest + 1, bool)

    def options(self, depth):
        last = min(self.incumbent - 1, self.longest) - self.least_length(self.gaps - depth - 1)
        return range(self.mark[depth] + 1, last + 1)

    def allowed(self, depth, place):
        for earlier in range(depth, -1, -1):  # noqa: SIM110
            if self.measured[place - self.mark[earlier]]:
                return False
        return True

    def choose(self, depth, place):
        self.mark[depth + 1] = place
        self.measure(depth, place, True)

    def undo(self, depth, place):
        self.measure(depth, place, False)

    def measure(self, depth, place, is_measured):
        for earlier in range(depth + 1):
            self.measured[place - self.mark[earlier]] = is_measured

    def least_length(self, gaps):
        """The gaps still to come differ from each other, and from every distance so far."""
        length = gap = 0
        while gaps:
            gap += 1
            if gap > self.longest or not self.measured[gap]:
                length, gaps = length + gap, gaps - 1
        return length

    def complete(self, depth):
        return depth == self.gaps

    def cost(self, depth):
        return self.mark[depth]

    def bound(self, depth):
        return self.mark[depth] + self.least_length(self.gaps - depth)

    def solution(self):
        return self.mark.tolist()

    def valid(self, marks):
        distances = [b - a for a, b in combinations(marks, 2)]
        return len(set(distances)) == len(distances)
