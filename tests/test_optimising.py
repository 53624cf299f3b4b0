import json
import math
from itertools import product

import numpy as np
import pytest
from conftest import ROOT
from golomb import Golomb
from hypothesis import given, settings
from hypothesis import strategies as st
from knapsack import Knapsack
from queens import Queens

import clew
from clew.core.optimising import first_incumbent
from clew.problems import queens


class Route(clew.Problem):
    """One entry from each row of a table, with no column twice running. Any route of two or more rows counts."""

    def __init__(self, table, sign):
        self.table, self.sign = np.array(table), sign
        self.totals = np.zeros(len(table) + 1, self.table.dtype)
        self.columns = np.full(len(table) + 1, -1)
        self.hopes = sign * np.minimum(0, (sign * self.table).min(axis=1))

    def options(self, depth):
        return range(self.table.shape[1])

    def allowed(self, depth, column):
        return column != self.columns[depth]

    def choose(self, depth, column):
        self.columns[depth + 1], self.totals[depth + 1] = column, self.totals[depth] + self.table[depth, column]

    def complete(self, depth):
        return depth == len(self.table)

    def accept(self, depth):
        return depth >= 2

    def cost(self, depth):
        return self.totals[depth]

    def bound(self, depth):
        return self.totals[depth] + self.hopes[depth:].sum()


def brute_force(table):
    routes = (it for rows in range(2, len(table) + 1) for it in product(range(3), repeat=rows))
    return [
        sum(row[column] for row, column in zip(table, it, strict=False))
        for it in routes
        if all(map(int.__ne__, it, it[1:]))
    ]


@pytest.mark.parametrize(("optimise", "best", "sign"), [(clew.minimize, min, 1), (clew.maximize, max, -1)])
@pytest.mark.parametrize("scale", [1, 0.25, 2**55 + 1])
@settings(max_examples=20)
@given(st.lists(st.lists(st.integers(-9, 9), min_size=3, max_size=3), min_size=1, max_size=5))
def test_equal_to_brute_force(optimise, best, sign, scale, table):
    table = [[it * scale for it in row] for row in table]
    seen = []
    result = optimise(Route(table, sign), improved=lambda it: seen.append(sign * it.cost), compiled=True)
    expected = best(brute_force(table), default=None)
    assert (result.status, result.cost, result.optimal) == ("exhausted", expected, expected is not None)
    assert type(result.cost) is type(expected)
    assert (seen, len(seen)) == (sorted(set(seen), reverse=True), result.solutions)
    assert expected is None or sum(row[it] for row, it in zip(table, result.solution, strict=False)) == expected
    plain = optimise(Route(table, sign), compiled=False)
    assert (plain.nodes, plain.solution) == (result.nodes, result.solution)


def test_a_bound_that_only_equals_the_best_is_cut():
    assert clew.minimize(Route([[0] * 3] * 6, 1)).nodes == 1 + 3 + 2


@pytest.mark.parametrize("limits", [{"nodes": 500}, {"limit": 2}, {"time": 0}])
def test_a_stopped_search_never_claims_the_optimum(limits):
    assert clew.minimize(Golomb(9), **limits).optimal is False


def test_resuming_when_options_depend_on_the_incumbent():
    search = clew.Search(Golomb(7), goal="minimize")
    while search.run(nodes=37).status != "exhausted":
        work = search.open_work()
        assert clew.Search(Golomb(7), goal="minimize", start=work).open_work() == work
    assert search.result.cost == 25


def test_bad_costs():
    with pytest.raises(clew.InputError, match="must define cost"):
        clew.minimize(Queens(4))
    with pytest.raises(ValueError, match="NaN"):
        clew.minimize(Route([[np.nan] * 3] * 2, 1))


def test_the_command(cli):
    golomb = ROOT / "examples" / "golomb.py"
    printed = cli("run", golomb, 10, "--minimize")
    assert printed.out == "[0, 1, 6, 10, 23, 26, 34, 41, 53, 55]\ncost 55, proved optimal\n"
    assert "cost 80" in printed.err
    assert "optimal" not in cli("run", golomb, 10, "--minimize", "--nodes", 99).out
    result = json.loads(
        cli("run", ROOT / "examples" / "knapsack.py", "[6,10,12]", "[1,2,3]", 5, "--maximize", "--json").out
    )
    assert (result["cost"], result["optimal"], result["solution"]) == (22, True, [1, 2])
    assert "cut by the bound" in cli("trace", golomb, 5, "--minimize").out


class Hasty(Knapsack):
    def bound(self, depth):
        return self.total + self.values[depth]


class TooEager(Golomb):
    def allowed(self, depth, place):
        return place < self.incumbent - 1 and super().allowed(depth, place)


def test_check_finds_a_bound_that_cuts_the_optimum():
    arguments = [60, 100, 120], [10, 20, 30], 50
    assert clew.check(Knapsack(*arguments), goal="maximize", compiled=False)["bound"].verdict == "passed"
    (fault,) = clew.check(Hasty(*arguments), goal="maximize", compiled=False).faults
    assert (fault.check, fault.solution, "the optimum" in fault.message) == ("bound", [1, 2], True)
    assert clew.check(Hasty(*arguments), compiled=False)["bound"].verdict == "fault"
    assert "Name the goal" in clew.check(Knapsack(*arguments), compiled=False)["bound"].message
    assert "reads incumbent" in clew.check(TooEager(4), goal="minimize", compiled=False)["bound"].message


class Choosy(clew.Problem):
    """Three digits. Its cost is defined for solutions alone, and its hooks read the incumbent."""

    def __init__(self, unit):
        self.unit, self.total, self.asked_early = unit, 0 * unit, np.zeros(1, bool)

    def options(self, depth):
        return range(3, 0, -1)

    def allowed(self, depth, digit):
        return self.total + digit * self.unit < self.incumbent

    def choose(self, depth, digit):
        self.total += digit * self.unit

    def undo(self, depth, digit):
        self.total -= digit * self.unit

    def complete(self, depth):
        return depth == 3

    def cost(self, depth):
        return self.total


@pytest.mark.parametrize("unit", [1, 0.5, 2.0**100])
def test_costs_of_any_size_beat_the_first_incumbent(compiled, unit):
    result = clew.minimize(Choosy(unit), compiled=compiled)
    assert (result.cost, type(result.cost)) == (3 * unit, type(unit))


def test_cost_is_asked_only_of_solutions():
    depths = []

    class Watched(Choosy):
        def cost(self, depth):
            depths.append(depth)
            return self.total

    clew.minimize(Watched(1), compiled=False)
    clew.check(Watched(1), goal="minimize", compiled=False)
    clew.trace(Watched(1), goal="minimize")
    with pytest.warns(clew.InterpretedWarning):
        clew.minimize(Watched(1))
    assert set(depths) == {3}


@pytest.mark.parametrize(
    ("total", "cost", "is_infinite"),
    [
        (0, lambda self, depth: self.total, False),
        (0.0, lambda self, depth: self.total, True),
        (0, lambda self, depth: -self.total / 2, True),
        (np.zeros(3), lambda self, depth: abs(self.total[depth - 1]) + self.total.sum(), True),
        (0.0, lambda self, depth: round(self.total), False),
        (np.zeros(3), lambda self, depth: (self.total > 0.5).sum(), False),
        ([0.5], lambda self, depth: sum(it for it in self.total[:depth]), False),
        ([1e20], lambda self, depth: sum(it for it in self.total[:depth]), True),
    ],
)
def test_the_first_incumbent_is_infinite_only_for_clear_floats(total, cost, is_infinite):
    problem = type("Costed", (Choosy,), {"cost": cost})(1)
    problem.total = total
    assert first_incumbent(problem, -1) == (-math.inf if is_infinite else -(2**62))


def test_a_class_that_expects_infinity_gets_it():
    class Testing(Choosy):
        def viable(self, depth):
            return self.incumbent == math.inf or depth < 9

    class Declaring(Choosy):
        incumbent = math.inf

    assert first_incumbent(Testing(1), 1) == first_incumbent(Declaring(1), 1) == math.inf


def test_a_hook_may_do_any_arithmetic_on_an_integer_incumbent(compiled):
    class Gap(Choosy):
        def viable(self, depth):
            return self.total < self.incumbent - 0.01 * abs(self.incumbent) and int(math.sqrt(self.incumbent)) > 0

    assert clew.minimize(Gap(1), compiled=compiled).cost == 3


def test_an_estimate_says_that_it_ignores_the_bound(cli):
    assert clew.estimate(Golomb(5), compiled=False).ignores_bound
    assert clew.estimate(Choosy(1), compiled=False).ignores_bound
    assert not clew.estimate(queens.problem(5), compiled=False).ignores_bound
    assert "ignores bound" in cli("run", ROOT / "examples" / "golomb.py", 5, "--estimate", "--interpreted").err
