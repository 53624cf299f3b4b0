"""A product that outgrows the 64 bits that its class asks for. Try: clew check examples/faults/overflow.py 4"""

import clew


class Products(clew.Problem, arithmetic="wrap"):
    """The lists of n factors, each 100,000 or 200,000, whose product is a multiple of 5."""

    def __init__(self, n):
        self.n = n
        self.product = 1

    def options(self, depth):
        return range(100_000, 200_001, 100_000)

    def choose(self, depth, factor):
        self.product *= factor

    def undo(self, depth, factor):
        self.product //= factor

    def complete(self, depth):
        return depth == self.n

    def accept(self, depth):
        return self.complete(depth) and self.product % 5 == 0
