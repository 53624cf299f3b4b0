"""A population of probes is unbiased, and its ranges hold the truth."""

import json
import math
import statistics
from collections import Counter

import pytest
from trees import ArrayTree, BitTree, RangeTree, walk

import clew
from clew.core.hooks import hooks_of
from clew.core.loop import FINISHED
from clew.methods import population
from clew.methods.ranges import mean_and_range
from clew.problems import combinatorics, edge, queens
from clew.running.cursor import Cursor
from clew.running.request import Request

NODES_OF_13_QUEENS, SOLUTIONS_OF_13_QUEENS = 4_674_890, 73_712


def probed(tree, width, repeats, compiled=False, is_by_depth=False):
    guide = population.Population(hooks_of(tree, weighted=True), 1, lambda passes: width * (len(passes) < repeats))
    guide.is_by_depth = is_by_depth
    cursor = Cursor(tree, Request(goal="count", weighted=True, compiled=compiled), guide)
    while cursor.step() != FINISHED:
        pass
    return guide


def bushy(kind):
    return next(tree for seed in range(100) if 100 < walk(tree := kind(seed, 5, 6)).nodes < 1000)


@pytest.mark.parametrize("kind", [RangeTree, ArrayTree, BitTree])
@pytest.mark.parametrize(
    ("width", "most_tested", "is_by_depth"),
    [(1, 4096, False), (3, 4096, False), (3, 4096, True), (1, 2, False), (2, 2, False)],
)
def test_the_mean_of_many_passes_is_the_truth(kind, width, most_tested, is_by_depth, monkeypatch):
    monkeypatch.setattr(population, "MOST_TESTED", most_tested)
    tree = bushy(kind)
    truth, passes = walk(tree), probed(tree, width, 200, is_by_depth=is_by_depth).passes
    for figure in ("nodes", "solutions"):
        values = [getattr(each, figure) for each in passes]
        error = statistics.stdev(values) / math.sqrt(len(values))
        assert statistics.mean(values) == pytest.approx(getattr(truth, figure), abs=4 * error)


@pytest.mark.parametrize("kind", [RangeTree, ArrayTree, BitTree])
def test_a_population_as_wide_as_the_tree_counts_it(kind):
    guide, truth = probed(bushy(kind), 10**6, 5), walk(bushy(kind))
    assert guide.passes[-1][:4] == (10**6, truth.nodes, truth.solutions, True)
    assert dict(enumerate(guide.passes[-1].profile)) == Counter(map(len, truth.paths))


def test_an_abandoned_pass_is_made_again_by_depth(compiled):
    tree = combinatorics.Permutations(range(7))
    guide = population.Population(hooks_of(tree, weighted=True), 1, lambda passes: 2 * (len(passes) < 3))
    cursor = Cursor(tree, Request(goal="count", weighted=True, compiled=compiled), guide)
    while cursor.step(hurry=True) != FINISHED:
        if guide.passes and not guide.is_by_depth and cursor.stack.depth == 3:
            guide.abandon()
    assert guide.is_by_depth
    assert [each.solutions for each in guide.passes] == pytest.approx([5040] * 3)


def test_compiled_passes_are_the_interpreters():
    assert probed(bushy(ArrayTree), 5, 20, compiled=True).passes == probed(bushy(ArrayTree), 5, 20).passes


def test_most_ranges_hold_the_truth_and_are_narrow():
    guesses = [clew.estimate(queens.problem(13), probes=2000, seed=seed) for seed in range(40)]
    assert sum(each.nodes_range[0] <= NODES_OF_13_QUEENS <= each.nodes_range[1] for each in guesses) >= 34
    assert sum(each.solutions_range[0] <= SOLUTIONS_OF_13_QUEENS <= each.solutions_range[1] for each in guesses) >= 34
    assert max(each.nodes_range[1] / each.nodes_range[0] for each in guesses) < 1.2


@pytest.mark.parametrize("seed", range(3))
def test_a_tree_that_single_probes_die_in(edge_data, seed):
    guess = edge.estimate(edge.read_puzzle(edge_data / "small" / "set1_pieces_10x10.txt"), probes=10_000, seed=seed)
    assert 1.8e19 < guess.nodes < 4e19
    assert guess.nodes_range[1] < 2 * guess.nodes_range[0]


def test_more_probes_narrow_the_range_of_a_binary_tree():
    """Thinning at a fixed stride would take the same child of every node."""
    low, high = clew.estimate(combinatorics.Budget(range(1, 29), 110), probes=10_000).nodes_range
    assert high / low < 1.2


class Lopsided(clew.Problem):
    """Half of each subtree is under its last option."""

    def __init__(self, rank):
        self.ranks = [rank] * (rank + 2)

    def options(self, depth):
        return range(self.ranks[depth])

    def choose(self, depth, option):
        self.ranks[depth + 1] = option

    def complete(self, depth):
        return self.ranks[depth] == 0


def test_a_rare_kind_of_node_is_kept():
    assert clew.estimate(Lopsided(20), probes=25, compiled=False).nodes == pytest.approx(2**20, rel=0.3)


def test_an_even_tree_has_its_exact_profile():
    guess = clew.estimate(combinatorics.Permutations(range(12)), time=0, compiled=False)
    assert guess.profile == pytest.approx([math.perm(12, depth) for depth in range(13)])


def test_the_profile_adds_up():
    guess = clew.estimate(queens.problem(13), probes=333)
    assert sum(guess.profile) == pytest.approx(guess.nodes)
    assert guess.probes == 333


def test_an_exact_estimate_has_the_counted_profile():
    assert clew.estimate(queens.problem(4), compiled=False).profile == (1, 4, 6, 4, 2)


def test_a_tree_beyond_floats_has_too_many_nodes_to_say(cli):
    assert "nodes      too many to say" in cli("subsets", "estimate", 1100, "--time", 0.01, "--profile").out


def test_the_json_has_a_profile_only_when_asked(cli):
    assert "profile" not in json.loads(cli("queens", "estimate", 6, "--variant", "pruned", "--json").out)


class Moves(clew.Problem):
    """Its options are new objects, in an order that differs from visit to visit."""

    def options(self, depth):
        return {object() for _ in range(3)}

    def choose(self, depth, option):
        pass

    def complete(self, depth):
        return depth == 70


def test_options_need_no_names_or_order():
    assert clew.estimate(Moves(), probes=100, time=5e-3, compiled=False).solutions == pytest.approx(3**70)


@pytest.mark.parametrize(
    ("values", "seen"),
    [([5.0], 1), ([1.0] * 19 + [1000.0], 1), ([0.0] * 20, 0), ([10.0] * 20, 50)],
    ids=["one repeat", "one outweighs the rest", "nothing met", "below what the trial saw"],
)
def test_repeats_that_support_no_range(values, seen):
    assert mean_and_range(values, [100] * len(values), seen)[1][1] == math.inf


def test_the_command_says_when_there_is_no_range(cli):
    assert (
        "the repeats are too few or too varied to give a range"
        in cli("queens", "estimate", 30, "--variant", "pruned", "--time", 0).out
    )
