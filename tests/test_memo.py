import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clew


class Sums(clew.Problem):
    """Subsets with a sum, whose prefixes count too, each weighted."""

    def __init__(self, values, target):
        self.values, self.left = np.array(values, int), target

    def options(self, depth):
        return range(2)

    def choose(self, depth, take):
        self.left -= take * self.values[depth]

    def undo(self, depth, take):
        self.left += take * self.values[depth]

    def complete(self, depth):
        return depth == len(self.values)

    def accept(self, depth):
        return self.left == 0

    def weight(self, depth):
        return depth + 1


class Remembered(Sums):
    def key(self, depth):
        return self.left


class InParts(Sums):
    def key(self, depth):
        return self.left // 3, self.left % 3 == 1, np.uint64(self.left % 3)


@pytest.mark.parametrize("maker", [Remembered, InParts])
@settings(max_examples=20)
@given(st.lists(st.integers(-4, 4), max_size=11), st.integers(-5, 5), st.sampled_from([None, 0, 0.001]))
def test_equal_to_the_plain_search(compiled, maker, values, target, memory):
    plain, keywords = Sums(values, target), {"compiled": compiled, "memory": memory}
    counted, expected = clew.count(maker(values, target), **keywords), clew.count(plain)
    assert (counted.solutions, counted.solution) == (expected.solutions, expected.solution)
    assert counted.nodes <= expected.nodes
    assert clew.solve(maker(values, target), **keywords).solution == expected.solution
    assert list(clew.solutions(maker(values, target), **keywords)) == list(clew.solutions(plain))


def test_each_key_is_searched_once_while_the_table_grows(compiled):
    values = list(range(1, 41))
    result = clew.count(Remembered(values, 400), compiled=compiled)
    assert result.nodes == 1 + 2 * sum(depth * (depth + 1) // 2 + 1 for depth in range(40))


def test_a_full_table_costs_only_time():
    roomy, tight = (clew.count(Remembered(range(1, 31), 200), memory=it) for it in (None, 0.1))
    assert (tight.solutions, tight.nodes > roomy.nodes) == (roomy.solutions, True)


def test_dead_subtrees_are_skipped():
    odd = Remembered([2] * 60, 31)
    assert (clew.solve(odd).status, list(clew.solutions(odd))) == ("exhausted", [])


@pytest.mark.parametrize("n", [62, 66, 130])
@pytest.mark.filterwarnings("ignore::clew.InterpretedWarning")
def test_a_count_past_64_bits_is_exact(n):
    assert clew.count(Remembered([1] * n, n // 2)).solutions == sum(
        (it + 1) * math.comb(it, n // 2) for it in range(n + 1)
    )


def test_a_subtree_that_was_split_is_not_remembered():
    problem = Remembered([1, 2, 1, 2, 3, 1, 2, 3, 1, 1], 6)
    for nodes in range(2, 80, 7):
        search = clew.Search(problem)
        done = search.run(nodes=nodes)
        rest = sum(clew.count(problem, start=it).solutions for it in search.open_work().halves())
        assert done.solutions + rest == clew.count(problem).solutions


def test_a_key_that_is_no_integer():
    class Text(Sums):
        def key(self, depth):
            return self.left / 2

    halved, whole = (clew.count(kind([1] * 9, 4), compiled=True) for kind in (Text, Sums))
    assert halved.solutions == whole.solutions


def test_check_finds_a_key_that_merges_subtrees():
    class Parity(Sums):
        def key(self, depth):
            return self.left % 2

    verdicts = {it.check: it.verdict for it in clew.check(Remembered([1, 2, 3, 2, 1], 4)).findings}
    assert verdicts == {"undo": "passed", "pruning": "inconclusive", "key": "passed", "compiling": "passed"}  # weight
    (fault,) = clew.check(Parity([1, 2, 3, 2, 1], 4), compiled=False).faults
    assert (fault.check, "solutions below them" in fault.message) == ("key", True)
