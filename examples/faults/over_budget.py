"""The rule "over budget, so stop" is false when a later price is negative.

Try: clew check examples/faults/over_budget.py:InViable [8,5,-5] 6
"""

import numpy as np

import clew


class Shopping(clew.Problem):
    """With no pruning, this is right."""

    def __init__(self, prices, budget):
        self.prices, self.budget = np.array(prices), budget
        self.taken = np.zeros(len(prices), bool)
        self.total = 0

    def options(self, item):
        return range(2)

    def choose(self, item, take):
        self.taken[item] = take
        self.total += take * self.prices[item]

    def undo(self, item, take):
        self.total -= take * self.prices[item]

    def complete(self, item):
        return item == len(self.prices)

    def accept(self, item):
        return self.complete(item) and self.total <= self.budget

    def solution(self):
        return self.prices[self.taken].tolist()

    def valid(self, prices):
        return sum(prices) <= self.budget


class InViable(Shopping):
    def viable(self, item):
        return self.total <= self.budget


class InAllowed(Shopping):
    def allowed(self, item, take):
        return self.total + take * self.prices[item] <= self.budget
