"""Random trees, as Problems, and a recursive search that shares no code with the engine."""

from dataclasses import dataclass, field

import numpy as np
from hypothesis import strategies as st

import clew

COUNTERS = ("solutions", "nodes", "attempts", "backtracks")


class RangeTree(clew.Problem):
    """Every answer is drawn from a hash of the path, which is a scalar that `undo` must restore."""

    def __init__(self, seed, height, width):
        self.height, self.width = height, width
        self.state = seed
        self.states = np.zeros(height + 1, np.int64)

    def draw(self, salt, bound):
        return (self.state * 48271 + salt * 7919 + 11) % 2147483647 // 7 % bound

    def options(self, depth):
        start, step = self.draw(1, 7) - 3, (1, 1, 2, -1, -3)[self.draw(2, 5)]
        return range(start, start + step * (self.draw(3, self.width + 2) - 1) + 1, step)

    def allowed(self, depth, option):
        return self.draw(100 + option, 5) > 0

    def choose(self, depth, option):
        self.states[depth] = self.state
        self.state = (self.state * 69621 + option * 104729 + 977) % 2147483647

    def undo(self, depth, option):
        self.state = int(self.states[depth])

    def viable(self, depth):
        return self.draw(4, 11) > 0

    def complete(self, depth):
        return depth == self.height or self.draw(5, 13) == 0

    def accept(self, depth):
        return self.draw(6, 4) == 0

    def weight(self, depth):
        return 1 + self.draw(7, 3)

    def score(self, depth):
        return self.draw(8, 40) - 30


class ArrayTree(RangeTree):
    """Returns one buffer, which deeper nodes overwrite. Options repeat."""

    def __init__(self, seed, height, width):
        super().__init__(seed, height, width)
        self.buffer = np.zeros(width, np.int16)

    def options(self, depth):
        for i in range(self.width):
            self.buffer[i] = self.draw(20 + i, 6) - 2
        return self.buffer[: self.draw(3, self.width + 1)]


class BitTree(RangeTree):
    def options(self, depth):
        mask = 0
        for i in range(self.draw(3, self.width + 1)):
            mask |= 1 << (0, 1, 31, 32, 62, 63)[self.draw(20 + i, 6)]
        return clew.bits(mask)


trees = st.builds(
    lambda kind, *arguments: kind(*arguments),
    st.sampled_from([RangeTree, ArrayTree, BitTree]),
    st.integers(0, 10**9),
    st.sampled_from([6, 5, 4, 0, 1]),
    st.sampled_from([6, 5, 3]),
)


@dataclass
class Walk:
    paths: list = field(default_factory=list)
    found: list = field(default_factory=list)
    solutions: int = 0
    attempts: int = 0
    backtracks: int = 0
    score: float = None
    best: tuple = None

    @property
    def nodes(self):
        return len(self.paths)


def walk(tree, path=(), seen=None):
    seen, depth = seen or Walk(), len(path)
    seen.paths.append(path)
    if seen.best is None or tree.score(depth) > seen.score:
        seen.score, seen.best = tree.score(depth), path
    if not tree.viable(depth):
        return seen
    if tree.accept(depth):
        seen.solutions += tree.weight(depth)
        seen.found.append(path)
    if tree.complete(depth):
        return seen
    for option in [int(it) for it in tree.options(depth)]:
        seen.attempts += 1
        if tree.allowed(depth, option):
            tree.choose(depth, option)
            walk(tree, (*path, option), seen)
            tree.undo(depth, option)
    seen.backtracks += 1
    return seen


def counters(*results):
    return [sum(getattr(it, name) for it in results) for name in COUNTERS]


def timeless(result):
    """All that two runs of one search must agree on."""
    names = (*COUNTERS, "status", "max_depth", "depth_at_stop", "solution", "best", "score")
    return {name: getattr(result, name) for name in names}


class CostTree(RangeTree):
    """Steps cost from 0 to 4 times `sign`. Its few states repeat, and a subtree depends on state and depth."""

    def __init__(self, seed, height, width, sign=1):
        super().__init__(seed % 29, height, width)
        self.salt, self.sign = seed, sign
        self.spent = np.zeros(height + 1, np.int64)

    def draw(self, salt, bound):
        return ((self.state + self.salt) * 48271 + salt * 7919 + 11) % 2147483647 * 16807 % 2147483647 // 7 % bound

    def choose(self, depth, option):
        self.states[depth] = self.state
        self.spent[depth + 1] = self.spent[depth] + self.sign * self.draw(200 + option, 5)
        self.state = self.draw(300 + option, 29)

    def accept(self, depth):
        return depth > self.height - 3 and self.draw(6, 3) == 0

    def cost(self, depth):
        return self.spent[depth]

    def bound(self, depth):
        return self.spent[depth]

    def key(self, depth):
        return self.state


def cost_of(tree, path):
    for depth, option in enumerate(path):
        tree.choose(depth, option)
    cost = tree.cost(len(path))
    for depth, option in reversed(list(enumerate(path))):
        tree.undo(depth, option)
    return cost
