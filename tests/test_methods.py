"""Each method against brute force, and what each may claim."""

import json
import random
import shutil
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from conftest import ROOT
from fifteen import KORF_12, Fifteen
from golomb import Golomb
from hypothesis import given
from hypothesis import strategies as st
from knapsack import Knapsack
from queens import Queens
from trees import CostTree, cost_of, trees, walk

import clew
from clew import study
from clew.problems import cover, edge, queens

IN_PASSES = ["deepening", "discrepancy", "beam"]
EVERY = ["depth-first", "restarts", *IN_PASSES]
OPTIMISERS = {1: (clew.minimize, min), -1: (clew.maximize, max)}

cost_trees = st.builds(
    CostTree, st.integers(0, 10**9), st.sampled_from([6, 5, 3]), st.just(5), st.sampled_from([1, -1])
)
pytestmark = pytest.mark.filterwarnings("ignore:a beam ranks nodes")


def any_tree(compiled):
    """Each class takes seconds to compile, so only the one with every hook is."""
    return cost_trees if compiled else trees | cost_trees


@pytest.mark.parametrize("method", IN_PASSES)
@given(data=st.data())
def test_a_count_equals_brute_force(method, compiled, data):
    tree = data.draw(any_tree(compiled))
    result = clew.count(tree, method=method, compiled=compiled)
    assert result.status == "exhausted"
    assert result.solutions == walk(tree).solutions
    assert result.compiled == compiled


@pytest.mark.parametrize("method", IN_PASSES)
@given(data=st.data())
def test_a_list_has_each_solution_once(method, compiled, data):
    tree = data.draw(any_tree(compiled))
    assert sorted(clew.solutions(tree, method=method, compiled=compiled)) == sorted(walk(tree).found)


@pytest.mark.parametrize("method", IN_PASSES)
@given(tree=trees, seed=st.integers(0, 9))
def test_a_shuffle_loses_nothing(method, tree, seed):
    found = clew.solutions(tree, method=method, shuffle=True, seed=seed, compiled=False)
    assert sorted(found) == sorted(walk(tree).found)


@pytest.mark.parametrize("method", EVERY)
@given(tree=cost_trees)
def test_solve_finds_a_solution_if_there_is_one(method, compiled, tree):
    result, found = clew.solve(tree, method=method, compiled=compiled), walk(tree).found
    assert result.status == ("solved" if found else "exhausted")
    assert result.solution in (found or [None])


@pytest.mark.parametrize("dominance", [None, "same-depth"])
@pytest.mark.parametrize("method", EVERY)
@given(tree=cost_trees)
def test_an_optimum_equals_brute_force(method, dominance, compiled, tree):
    compiled = compiled and (tree.sign > 0) == (dominance is None)  # each pairing takes seconds to compile
    optimise, best = OPTIMISERS[tree.sign]
    optimum = best((cost_of(tree, path) for path in walk(tree).found), default=None)
    more = {"restarts": 3} if method == "restarts" else {}
    result = optimise(tree, method=method, dominance=dominance, compiled=compiled, **more)
    assert result.status == "exhausted"
    assert result.cost == optimum
    assert result.optimal == (optimum is not None)
    assert optimum is None or cost_of(tree, result.solution) == optimum


@pytest.mark.parametrize("method", IN_PASSES)
@given(tree=cost_trees.filter(lambda tree: tree.sign > 0), nodes=st.integers(1, 300))
def test_both_modes_agree_and_claim_only_what_they_proved(method, tree, nodes):
    optimise, best = OPTIMISERS[tree.sign]
    native, plain = (optimise(tree, method=method, nodes=nodes, compiled=mode) for mode in (True, False))
    assert native.status == plain.status
    assert native.nodes == plain.nodes
    assert native.solution == plain.solution
    assert native.nodes <= nodes
    assert not native.optimal or native.cost == best(cost_of(tree, path) for path in walk(tree).found)


@pytest.mark.parametrize("method", IN_PASSES)
@given(tree=cost_trees, nodes=st.integers(1, 300))
def test_a_stopped_count_is_a_lower_bound(method, tree, nodes):
    result, truth = clew.count(tree, method=method, nodes=nodes), walk(tree).solutions
    assert result.solutions == truth if result.status == "exhausted" else result.solutions <= truth


@given(tree=cost_trees, width=st.integers(1, 8))
def test_a_narrow_beam_is_exhausted_only_if_it_dropped_nothing(compiled, tree, width):
    found, truth = clew.solutions(tree, method="beam", width=width, compiled=compiled), Counter(walk(tree).found)
    listed = Counter(found)
    assert listed == truth if found.result.status == "exhausted" else listed <= truth
    assert found.result.status in ("exhausted", "gave_up")


@given(tree=trees)
def test_deepening_lists_the_shallowest_first(tree):
    depths = [len(path) for path in clew.solutions(tree, method="deepening", compiled=False)]
    assert depths == sorted(depths)


@given(tree=cost_trees.filter(lambda tree: tree.sign > 0))
def test_deepening_with_a_bound_lists_the_cheapest_first(tree):
    costs = [cost_of(tree, path) for path in clew.solutions(tree, method="deepening")]
    assert costs == sorted(costs)


class Digits(clew.Problem):
    def __init__(self, length, base):
        self.length, self.base = length, base

    def options(self, depth):
        return range(self.base)

    def choose(self, depth, digit):
        pass

    def complete(self, depth):
        return depth == self.length


def test_discrepancy_lists_by_distance_from_the_first_choices(compiled):
    found = list(clew.solutions(Digits(4, 3), method="discrepancy", compiled=compiled))
    assert found == sorted(clew.solutions(Digits(4, 3)), key=sum)


class Scored(Digits):
    def __init__(self, table):
        super().__init__(*table.shape)
        self.table, self.totals = table, np.zeros(len(table) + 1, int)

    def choose(self, depth, digit):
        self.totals[depth + 1] = 2 * self.totals[depth] + self.table[depth, digit] - self.totals[depth] % 7 * digit

    def score(self, depth):
        return self.totals[depth]


@given(seed=st.integers(0, 10**6), width=st.sampled_from([1, 2, 5, 300]))
def test_a_beam_keeps_the_best_of_each_depth(compiled, seed, width):
    table = np.random.default_rng(seed).integers(0, 50, (6, 4))

    def score(path):
        total = 0
        for depth, digit in enumerate(path):
            total = 2 * total + table[depth, digit] - total % 7 * digit
        return total

    live = [()]
    for _ in range(5):
        live = sorted(sorted(((*path, digit) for path in live for digit in range(4)), key=score, reverse=True)[:width])
    found = clew.solutions(Scored(table), method="beam", width=width, compiled=compiled)
    assert list(found) == [(*path, digit) for path in live for digit in range(4)]


class Unordered(clew.Problem):
    """Its options are words, and come in a new order at each visit."""

    def __init__(self):
        self.free = {"ant", "bee", "cat", "dog"}

    def options(self, depth):
        return random.sample(sorted(self.free), len(self.free))

    def choose(self, depth, word):
        self.free.remove(word)

    def undo(self, depth, word):
        self.free.add(word)

    def complete(self, depth):
        return not self.free


@pytest.mark.parametrize("method", IN_PASSES)
def test_options_may_come_in_a_new_order(method):
    random.seed(0)
    assert clew.count(Unordered(), method=method, compiled=False).solutions == 24
    assert len(found := list(clew.solutions(Unordered(), method=method, compiled=False))) == 24
    assert len(set(found)) == 24


@pytest.mark.parametrize(
    ("start", "moves"),
    [
        (KORF_12, 45),
        ((0, 1, 9, 7, 11, 13, 5, 3, 14, 12, 4, 2, 8, 6, 10, 15), 42),
        ((13, 8, 14, 3, 9, 1, 0, 7, 15, 5, 4, 10, 12, 2, 6, 11), 41),
        ((4, 5, 7, 2, 9, 14, 12, 13, 0, 3, 6, 11, 8, 1, 15, 10), 42),
    ],
)
def test_the_fifteen_puzzle(start, moves):
    puzzle = Fifteen(start)
    first = clew.solve(puzzle, method="deepening", compiled=True)
    assert len(first.solution) == moves
    assert puzzle.valid(first.solution)
    best = clew.minimize(puzzle, method="deepening", compiled=True)
    assert best.cost == moves
    assert best.optimal


@pytest.mark.parametrize("method", EVERY)
def test_hooks_that_read_the_incumbent(method):
    result = clew.minimize(Golomb(7), method=method, compiled=True)
    assert result.cost == 25
    assert result.optimal


@pytest.mark.parametrize("method", EVERY)
def test_each_improvement_is_reported(method):
    costs = []
    problem = Knapsack([60, 100, 120, 75, 31, 44], [10, 20, 30, 17, 8, 12], 55)
    result = clew.maximize(problem, method=method, improved=lambda now: costs.append(now.cost), compiled=False)
    assert all(earlier < later for earlier, later in pairwise(costs))
    assert costs[-1] == result.cost
    assert result.cost == clew.maximize(problem, compiled=False).cost


@pytest.mark.parametrize("method", EVERY)
def test_time_limits_hold(method):
    assert clew.minimize(Golomb(15), method=method, time=0.05).status == "time_limit"


class Roads(clew.Problem):
    """The cheapest way from town 0 to the last. With a toll, a road costs more the later it is taken."""

    def __init__(self, lengths, toll=0):
        self.lengths, self.toll = np.array(lengths), toll
        self.towns, self.spent = np.zeros((2, len(lengths) + 1), int)

    def options(self, depth):
        return range(self.towns[depth] + 1, len(self.lengths))

    def choose(self, depth, town):
        self.towns[depth + 1] = town
        self.spent[depth + 1] = self.spent[depth] + self.lengths[self.towns[depth], town] + self.toll * depth

    def complete(self, depth):
        return self.towns[depth] == len(self.lengths) - 1

    def cost(self, depth):
        return self.spent[depth]

    def key(self, depth):
        return self.towns[depth]


@pytest.mark.parametrize("method", EVERY)
@given(seed=st.integers(0, 10**6), memory=st.sampled_from([None, 0.0001]))
def test_dominance_at_any_depth_finds_shortest_paths(method, seed, memory):
    lengths = np.random.default_rng(seed).integers(1, 9, (12, 12)) * np.subtract.outer(range(12), range(12)) ** 2
    least = [0]
    for town in range(1, 12):
        least.append(min(least[before] + lengths[before, town] for before in range(town)))
    table = {} if method == "beam" else {"memory": memory}
    result = clew.minimize(Roads(lengths), method=method, dominance="any-depth", compiled=method == EVERY[0], **table)
    assert result.cost == least[-1]
    assert result.optimal


def test_dominance_saves_nodes_and_is_off_by_default():
    roads = Roads(np.ones((16, 16), int))
    assert clew.minimize(roads).nodes == 2**15
    assert clew.minimize(roads, dominance=True).nodes < 2**10


def test_dominance_on_workers():
    roads = Roads(np.random.default_rng(1).integers(1, 9, (22, 22)) * np.subtract.outer(range(22), range(22)) ** 2)
    assert clew.minimize(roads, dominance="any-depth", workers=2).cost == clew.minimize(roads).cost


class CostAtLeaves(Roads):
    def cost(self, depth):
        return int(self.spent[depth]) // depth


def test_check_finds_a_cost_that_dominance_cannot_call():
    report = clew.check(CostAtLeaves(np.ones((4, 4), int)), goal="minimize", dominance=True, compiled=False)
    assert report["key"].verdict == "fault"
    assert "inner nodes" in report["key"].message


class Overshoots(Digits):
    def bound(self, depth):
        return depth + self.excess


@pytest.mark.parametrize(("excess", "verdict"), [(1, "passed"), (2, "fault")])
def test_check_judges_a_bound_without_cost_by_depth(excess, verdict):
    problem = Overshoots(3, 2)
    problem.excess = excess
    assert clew.check(problem, goal="minimize", compiled=True).status == verdict


def test_a_missing_cost_is_the_only_error():
    with pytest.raises(clew.InputError, match="must define cost") as raised:
        clew.minimize(Digits(2, 2))
    assert raised.value.__context__ is None


def test_check_finds_a_false_dominance():
    roads = Roads([[0, 1, 13, 99], [0, 0, 1, 99], [0, 0, 0, 1], [0, 0, 0, 0]], toll=10)
    assert clew.minimize(roads).cost == 24
    assert clew.check(roads, goal="minimize", dominance="same-depth", compiled=False).ok
    report = clew.check(roads, goal="minimize", dominance="any-depth", compiled=False)
    assert not report.ok
    assert "dominance may cut" in " ".join(str(report).split())


@pytest.mark.parametrize(
    ("search", "keywords", "message"),
    [
        (clew.count, {"method": "bean"}, "method"),
        (clew.count, {"method": "restarts"}, "can't count"),
        (clew.count, {"dominance": True}, "only for minimize and maximize"),
        (clew.minimize, {"dominance": True}, "must define key"),
        (clew.minimize, {"dominance": "some"}, "dominance"),
        (clew.count, {"method": "deepening", "width": 5}, "deepening takes no width; beam search does"),
        (clew.count, {"method": "depth-first", "width": 5}, "takes no width"),
        (clew.count, {"method": "beam", "width": 0}, "width must be"),
        (clew.count, {"method": "beam", "checkpoint": "saved"}, "takes no checkpoint"),
        (clew.solve, {"method": "discrepancy", "restarts": 5}, "takes no restarts"),
    ],
)
def test_refusals(search, keywords, message):
    with pytest.raises(clew.InputError, match=message):
        search(Golomb(4), **keywords)


def test_workers_get_a_warning():
    with pytest.warns(UserWarning, match="workers has no effect: deepening runs on one core"):
        clew.count(Queens(5), method="deepening", workers=2, compiled=False)


@pytest.mark.parametrize("method", IN_PASSES)
def test_built_in_problems(method):
    assert queens.count(7, method=method, compiled=method == "deepening").solutions == 40
    assert len(set(queens.solutions(7, method=method, compiled=False))) == 40
    options = [["a"], ["b"], ["a", "b"], ["c"], ["b", "c"]]
    assert cover.count(options, method=method, compiled=method == "beam").solutions == 3
    puzzle = edge.generate(3, seed=1)[0]
    assert edge.count(puzzle, method=method, compiled=method == "discrepancy").solutions == edge.count(puzzle).solutions


@pytest.mark.parametrize("method", EVERY)
def test_from_the_command_line(cli, method):
    fields = json.loads(cli("run", ROOT / "examples/golomb.py", 6, "--minimize", "--method", method, "--json").out)
    assert fields["cost"] == 17
    assert fields["optimal"]
    assert fields["compiled"]


def test_restarts_have_a_flag(cli):
    fields = json.loads(cli("run", ROOT / "examples/queens.py", 20, "--restarts", 100, "--workers", 1, "--json").out)
    assert fields["nodes"] == clew.solve(Queens(20), restarts=100).nodes


def test_in_a_study(cli, tmp_path):
    shutil.copy(ROOT / "examples/golomb.py", tmp_path)
    tables = "".join(f'[[variant]]\nname = "{name}"\nparent = "default"\nmethod = "{name}"\n' for name in EVERY)
    head = f'problem = "golomb.py:Golomb"\ngoal = "minimize"\ninstances = [6]\ntime = 9\nvariants = {EVERY}\n'
    (tmp_path / "study.toml").write_text(head + tables)
    cli("study", "run", "study.toml", "--workers", 1)
    for record in (records := study.read_records(tmp_path / "study.jsonl")):
        assert record["cost"] == 17
        assert record["nodes"] == clew.minimize(Golomb(6), method=record["variant"], seed=record["seed"]).nodes
    assert {record["variant"] for record in records} == set(EVERY)
