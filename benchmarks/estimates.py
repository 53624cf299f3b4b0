"""How often an estimate's range holds the truth, on trees of known size that its trial can't finish.

`python benchmarks/estimates.py [RUNS [BUDGET...]]`, where a budget is a number of probes, or seconds as in `0.2s`.
"""

import math
import statistics
import sys
from functools import partial

import numpy as np
from measure import machine, public

import clew
from clew.problems import combinatorics, cover, edge, queens, sudoku

RUNS, BUDGETS = 100, ("300", "3000")
SPARSE_GRID = "060070082480001700000820500000100970000002051516097000000048000000000000000000000"


class Drawn(clew.Problem, arithmetic="wrap"):
    """A random tree, in which a node's number of children is drawn from a hash of its path."""

    def __init__(self, height):
        self.height, self.hashes = height, np.ones(height + 1, np.int64)

    def draw(self, depth):
        return (self.hashes[depth] >> 20 & 2**20 - 1) / 2**20

    def choose(self, depth, option):
        mixed = (self.hashes[depth] + option + 1) * 6364136223846793005
        self.hashes[depth + 1] = (mixed ^ mixed >> 29) * 2862933555777941757

    def complete(self, depth):
        return depth == self.height


class HeavyTailed(Drawn, arithmetic="wrap"):
    """The numbers of children follow Pareto's law, with no finite variance."""

    def options(self, depth):
        return range(int(0.9 * (1e-6 + self.draw(depth)) ** (-1 / 1.5)) if depth else 10)


class Spindly(Drawn, arithmetic="wrap"):
    """Deep, and most lines die out."""

    def options(self, depth):
        return range(50 if depth == 0 else 2 if self.draw(depth) < 0.525 else 0)


class Lopsided(clew.Problem):
    """A child of rank r has subtrees of each rank below r, so half of every subtree is under one option."""

    def __init__(self, rank):
        self.ranks = np.full(rank + 2, rank)

    def options(self, depth):
        return range(self.ranks[depth])

    def choose(self, depth, option):
        self.ranks[depth + 1] = option

    def complete(self, depth):
        return self.ranks[depth] == 0


def trees():
    """Each with its `count` and its `estimate`."""
    problems = {
        "13 queens": queens.problem(13),
        "A sparse sudoku": sudoku.problem(SPARSE_GRID, "reading-order"),
        "Pentominoes 6x10": cover.problem(cover.read(public("cover/pentominoes_6x10.dlx"))),
        "Permutations of 10": combinatorics.Permutations(range(10)),
        "Subsets within a budget": combinatorics.Budget(range(1, 29), 110),
        "Lopsided": Lopsided(24),
        "Heavy-tailed": HeavyTailed(18),
        "Spindly, 200 deep": Spindly(200),
    }
    six = edge.read_puzzle(public("edge/small/set1_pieces_06x06.txt"))
    yield "`set1_pieces_06x06`", partial(edge.count, six), partial(edge.estimate, six)
    for name, problem in problems.items():
        yield name, partial(clew.count, problem), partial(clew.estimate, problem)


def cell(guesses, figure, truth):
    """Of the ranges with two ends: how many hold the truth, and their median width as a factor either way."""
    ranges = [getattr(guess, f"{figure}_range") for guess in guesses]
    closed = [(low, high) for low, high in ranges if high < math.inf]
    held = sum(low <= truth <= high for low, high in closed)
    if not closed:
        return "none"
    return f"{held} of {len(closed)}, x{statistics.median(math.sqrt(high / low) for low, high in closed):.2f}"


def main(runs=RUNS, *budgets):
    budgets = budgets or BUDGETS
    print(f"{machine()}\n\nOf {runs} runs, the ranges with two ends that hold the truth, and their median factor")
    heads = [f"{figure}, {budget}" for figure in ("Nodes", "Solutions") for budget in budgets]
    print(f"\n| Tree | Nodes | {' | '.join(heads)} |\n|---|--:|{'--:|' * len(heads)}")
    for name, count, estimate in trees():
        truth = count()
        keywords = [{"time": float(each[:-1])} if each.endswith("s") else {"probes": int(each)} for each in budgets]
        guesses = [[estimate(seed=seed, **each) for seed in range(int(runs))] for each in keywords]
        cells = [cell(some, figure, getattr(truth, figure)) for figure in ("nodes", "solutions") for some in guesses]
        is_finished = any(guess.is_exact for some in guesses for guess in some)
        print(f"| {name}{' (a trial finished)' * is_finished} | {truth.nodes:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
