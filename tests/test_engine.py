import os
import signal
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from queens import Queens
from trees import counters, timeless, trees, walk

import clew


@pytest.mark.parametrize(
    ("n", "solutions", "nodes"), [(4, 2, 17), (5, 10, 54), (6, 4, 153), (7, 40, 552), (8, 92, 2057)]
)
def test_queens_counts(n, solutions, nodes, compiled):
    result = clew.count(Queens(n), compiled=compiled)
    assert (result.status, result.solutions, result.nodes, result.compiled) == ("exhausted", solutions, nodes, compiled)


def test_queens_statistics(compiled):
    whole, first = clew.count(Queens(8), compiled=compiled), clew.solve(Queens(8), compiled=compiled)
    assert (whole.attempts, whole.backtracks, whole.max_depth, whole.depth_at_stop) == (15720, 1965, 8, 0)
    assert (first.status, first.nodes, first.depth_at_stop) == ("solved", 114, 8)
    assert first.solution == whole.solution == (0, 4, 7, 5, 2, 6, 1, 3)


def test_twelve_queens():
    assert counters(clew.count(Queens(12)))[:3] == [14200, 856189, 10103868]


@given(trees)
def test_equals_a_recursive_search(compiled, tree):
    expected, result = walk(tree), clew.count(tree, compiled=compiled)
    assert counters(result) == counters(expected)
    assert (result.best, result.score) == (expected.best, expected.score)
    assert result.max_depth == max(map(len, expected.paths))
    assert list(clew.solutions(tree, compiled=compiled)) == expected.found


stops = st.lists(
    st.one_of(st.just({"time": 0}), st.just({"limit": 1}), st.builds(dict, nodes=st.integers(1, 12))), max_size=25
)


@given(trees, stops, st.booleans())
def test_stopping_and_going_on_changes_nothing(compiled, tree, stops, shuffle):
    search = clew.Search(tree, compiled=compiled, shuffle=shuffle, seed=3)
    for limits in stops:
        search.run(**limits)
    assert timeless(search.run()) == timeless(clew.count(tree, compiled=not compiled, shuffle=shuffle, seed=3))


@given(trees, stops, st.booleans())
def test_open_work_is_exactly_the_rest(compiled, tree, stops, shuffle):
    results, work = [], clew.Work()
    for turn, limits in enumerate(stops):
        search = clew.Search(tree, start=work, compiled=compiled == turn % 2, shuffle=shuffle)
        results.append(search.run(**limits))
        if (work := search.open_work()) is None:
            break
    results += [clew.count(tree, start=it, compiled=compiled, shuffle=shuffle) for it in (work.split() if work else ())]
    assert counters(*results) == counters(walk(tree))


@given(trees, st.data())
def test_a_prefix_searches_its_subtree(compiled, tree, data):
    prefix = data.draw(st.sampled_from(walk(tree).paths))
    result = clew.count(tree, start=prefix, compiled=compiled)
    for depth, option in enumerate(prefix):
        tree.choose(depth, option)
    expected = walk(tree, prefix)
    assert (counters(result), result.best) == (counters(expected), expected.best)


@pytest.mark.parametrize(
    ("prefix", "fault"), [((4,), "does not offer 4"), ((0, 1), "does not allow 1"), ((1, 3, 0, 2, 0), "is a leaf")]
)
def test_a_prefix_outside_the_tree_is_refused(prefix, fault, compiled):
    with pytest.raises(ValueError, match=fault):
        clew.count(Queens(4), start=prefix, compiled=compiled)


@pytest.mark.parametrize(
    ("limits", "status", "nodes"),
    [
        ({"nodes": 1}, "node_limit", 1),
        ({"nodes": 2056}, "node_limit", 2056),
        ({"nodes": 2057}, "exhausted", 2057),
        ({"nodes": 114, "limit": 1}, "solved", 114),
        ({"limit": 93}, "exhausted", 2057),
        ({"time": 0}, "time_limit", 1),
    ],
)
def test_status(limits, status, nodes, compiled):
    result = clew.count(Queens(8), compiled=compiled, **limits)
    assert (result.status, result.nodes) == (status, nodes)


@pytest.mark.parametrize("limits", [{"nodes": 0}, {"limit": -1}, {"nodes": 1.5}, {"time": -1}, {"time": float("nan")}])
def test_bad_limits(limits):
    with pytest.raises(clew.InputError, match=next(iter(limits))):
        clew.solutions(Queens(4), **limits)


def test_solutions_are_lazy():
    found = clew.solutions(Queens(8), limit=2)
    assert next(found) == (0, 4, 7, 5, 2, 6, 1, 3)
    assert (found.result.nodes, found.result.status) == (114, "running")
    assert len(list(found)) == 1
    assert found.result.status == "solved"


def test_a_seed_reorders_only_with_shuffle():
    plain = list(clew.solutions(Queens(7)))
    first, second = (list(clew.solutions(Queens(7), seed=seed, shuffle=True)) for seed in (1, 2))
    assert list(clew.solutions(Queens(7), seed=1)) == plain
    assert plain != first != second
    assert sorted(first) == sorted(second) == plain


class Corridor(clew.Problem):
    def __init__(self, length):
        self.length = length

    def options(self, depth):
        return range(1)

    def choose(self, depth, option):
        pass

    def complete(self, depth):
        return depth == self.length


class ShortCorridor(Corridor, depth_limit=100):
    pass


def test_a_deep_tree(compiled):
    result = clew.count(Corridor(100_000), compiled=compiled)
    assert (result.solutions, result.nodes, len(result.solution)) == (1, 100_001, 100_000)


def test_an_endless_tree_meets_the_depth_limit(compiled):
    assert clew.count(ShortCorridor(100), compiled=compiled).solutions == 1
    with pytest.raises(clew.DepthLimitError, match="depth limit of 100"):
        clew.count(ShortCorridor(101), compiled=compiled)
    with pytest.raises(clew.DepthLimitError, match="1,000,000"):
        clew.count(Corridor(-1))


def test_an_endless_wide_tree_meets_the_limit_on_options(compiled):
    class Wide(Corridor):
        def options(self, depth):
            return np.arange(self.length * -5000)

    with pytest.raises(clew.DepthLimitError, match="8,388,608 options"):
        clew.count(Wide(-1), compiled=compiled)


def test_time_runs_out_among_refused_options(compiled):
    class Barren(Corridor):
        def options(self, depth):
            return range(2**62)

        def allowed(self, depth, option):
            return option == self.length

    result = clew.solve(Barren(-1), time=0.05, compiled=compiled)
    assert (result.status, result.nodes) == ("time_limit", 1)


def test_ctrl_c_returns_the_search_so_far(compiled):
    reports = []

    def press_ctrl_c(result):
        reports.append(result)
        os.kill(os.getpid(), signal.SIGINT)

    result = clew.count(Queens(30), compiled=compiled, progress=press_ctrl_c, time=60)
    assert [it.status for it in (*reports, result)] == ["running", "interrupted"]
    assert result.nodes >= reports[0].nodes > 1
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_threads_search_side_by_side():
    problem, counts = Queens(10), []
    threads = [threading.Thread(target=lambda: counts.append(clew.count(problem).solutions)) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert counts == [724] * 4


class Grid(Corridor):
    counts = np.zeros(1, int)

    def __init__(self):
        super().__init__(2)
        self.grid = np.zeros((1, 2), int)
        self.flat = self.grid.ravel()

    def options(self, depth):
        return range(1, 3)

    def choose(self, depth, option):
        self.flat[depth] = option
        self.counts[0] += 1

    def solution(self):
        return self.grid


def test_the_copy_keeps_views_and_leaves_the_original_alone(compiled):
    problem = Grid()
    found = list(clew.solutions(problem, compiled=compiled))
    assert [it.tolist() for it in found] == [[[1, 1]], [[1, 2]], [[2, 1]], [[2, 2]]]
    assert not problem.grid.any()
    assert not Grid.counts.any()


def test_misuse_is_explained():
    with pytest.raises(TypeError, match="not the class Queens"):
        clew.count(Queens)
    with pytest.raises(TypeError, match="must define options, choose, complete"):
        clew.count(clew.Problem())
    with pytest.raises(TypeError, match="unknown keyword 'timeout'"):
        clew.count(Queens(4), timeout=1)
