"""A compiled listing is buffered, but lazy and exact."""

from itertools import islice, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import RangeTree, timeless, walk

import clew
from clew.problems import combinatorics, queens


class Unscored(RangeTree):
    score = None  # with a score, a listing is not buffered


unscored = st.builds(Unscored, st.integers(0, 10**9), st.sampled_from([7, 6, 0]), st.just(6))


def paths_of(tree):
    scored = RangeTree(tree.state, tree.height, tree.width)
    return walk(scored).found


@given(tree=unscored)
def test_statistics_are_exact_at_every_solution(tree):
    native, plain = (clew.solutions(tree, compiled=mode) for mode in (True, False))
    for one, other in zip(native, plain, strict=True):
        assert one == other
        assert timeless(native.result) == timeless(plain.result)
    assert timeless(native.result) == timeless(plain.result)


@given(tree=unscored, limits=st.fixed_dictionaries({}, optional=dict.fromkeys(["nodes", "limit"], st.integers(1, 400))))
def test_limits_are_exact(tree, limits):
    native, plain = (clew.solutions(tree, compiled=mode, **limits) for mode in (True, False))
    assert list(native) == list(plain)
    assert timeless(native.result) == timeless(plain.result)


@given(tree=unscored, size=st.sampled_from([1, 3, 64, 1000]), fill=st.sampled_from([-99, 2**62]))
def test_arrays_hold_the_paths(compiled, tree, size, fill):
    arrays = list(clew.solutions(tree, compiled=compiled).arrays(size, fill))
    assert [tuple(row[row != fill]) for array in arrays for row in array] == paths_of(tree)
    assert {len(array) for array in arrays[:-1]} <= {size}
    assert {array.dtype for array in arrays} <= {np.dtype(np.int64)}


@given(tree=unscored, size=st.sampled_from([1, 3, 64]))
def test_statistics_are_exact_after_an_array(tree, size):
    found, plain = clew.solutions(tree), clew.solutions(tree, compiled=False)
    for array in islice(found.arrays(size, -99), 3):
        list(islice(plain, len(array) + (len(array) < size)))
        assert found.result.solutions == plain.result.solutions
        assert len(array) < size or found.result.nodes == plain.result.nodes


class Early(clew.Problem):
    """Its first `n` options are solutions. Below the next lies a barren tree that no search could finish."""

    def __init__(self, n, room):
        self.n, self.first, self.marks = n, 0, np.zeros(room, int)

    def options(self, depth):
        return range(self.n + 1)

    def choose(self, depth, option):
        if depth == 0:
            self.first, self.marks[option] = option, 1

    def complete(self, depth):
        return depth == 60 or (depth == 1 and self.first < self.n)

    def accept(self, depth):
        return depth == 1 and self.first < self.n


def test_a_solution_does_not_wait_for_the_next():
    assert list(islice(clew.solutions(Early(100, room=101), compiled=True), 100)) == [
        (option,) for option in range(100)
    ]


def test_an_error_comes_after_the_solutions_before_it(compiled):
    found = clew.solutions(Early(100, room=100), compiled=compiled)
    assert len(list(islice(found, 100))) == 100
    with pytest.raises(IndexError):
        next(found)


def test_an_error_comes_after_the_array_before_it(compiled):
    arrays = clew.solutions(Early(100, room=100), compiled=compiled).arrays(1000)
    assert len(next(arrays)) == 100
    with pytest.raises(IndexError):
        next(arrays)


def test_fill_may_not_be_mistaken_for_an_option(compiled):
    with pytest.raises(clew.InputError, match="0 is an option"):
        list(clew.solutions(Unscored(2, 7, 6), compiled=compiled).arrays(3, fill=0))


def test_permutations():
    rows = np.concatenate(list(combinatorics.permutations(range(7)).arrays(1000)))
    assert rows.tolist() == [list(order) for order in permutations(range(7))]
    assert list(combinatorics.permutations("abcdefg")) == list(permutations("abcdefg"))


def test_arrays_of_a_method():
    rows = np.concatenate(list(queens.solutions(6, method="discrepancy").arrays(3)))
    assert sorted(map(tuple, rows)) == list(queens.solutions(6))


def test_no_other_reading_comes_after_arrays():
    next((found := queens.solutions(6)).arrays(1))
    with pytest.raises(clew.InputError, match="is being read by arrays"):
        list(found)


def test_arrays_come_before_any_reading():
    next(found := queens.solutions(6))
    with pytest.raises(clew.InputError, match="has been read from already"):
        found.arrays()


@pytest.mark.parametrize(("size", "fill", "message"), [(0, -1, "size must be"), (5, 0.5, "fill must be")])
def test_refusals(size, fill, message):
    with pytest.raises(clew.InputError, match=message):
        queens.solutions(6).arrays(size, fill)
