import clew

CALLS = [0]  # the first steps change it


class Rule:
    def least(self):
        return 10


class Dice(clew.Problem):
    def __init__(self):
        self.total, self.rule, self.sizes = 0, Rule(), {"n": 6}

    def options(self, depth):
        return range(4)

    def choose(self, depth, pips):
        self.total += pips
        CALLS[0] += 1

    def undo(self, depth, pips):
        self.total -= pips

    def complete(self, depth):
        return str(depth) == f"{self.sizes['n']}"

    def accept(self, depth):
        return depth == 6 and self.total >= self.rule.least()
