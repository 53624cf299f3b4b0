import enum
import json
import random
from dataclasses import dataclass

import numpy as np
import pytest
from conftest import ROOT
from faults import diagonals, never_freed, no_undo, one_cell, over_budget, overflow
from queens import Queens
from sudokus import TWO

import clew
from clew.problems import edge, queens, sudoku
from clew.problems.combinatorics.kind import CLASSICS


def check(problem, **keywords):
    return clew.check(problem, **{"compiled": False, "nodes": 20_000} | keywords)


@pytest.mark.parametrize(
    ("problem", "path", "attributes", "words"),
    [
        (no_undo.Subsets(3), (0, 1, 0), ("taken",), "self.taken[2] is True, and should be False"),
        (never_freed.Permutations(3), (0,), ("used",), "1 solution in 4 nodes"),
        (diagonals.Queens(8), (0, 2, 4), ("falling",), "0 solutions in 11 nodes"),
        (one_cell.LatinSquare(3), (1, 2, 3, 2), ("cell",), "self.cell[depth]"),
    ],
)
def test_faults_of_undo(problem, path, attributes, words):
    (fault,) = check(problem).faults
    assert (fault.check, fault.path, fault.attributes) == ("undo", path, attributes)
    assert words in fault.message


@pytest.mark.parametrize(("maker", "hook"), [(over_budget.InViable, "viable"), (over_budget.InAllowed, "allowed")])
def test_a_false_cut(maker, hook):
    (fault,) = check(maker([8, 5, -5], 6)).faults
    assert (fault.check, fault.path, fault.solution) == ("pruning", (1,), [8, -5])
    assert fault.message.startswith(hook)
    assert "4 of the 5 solutions" in fault.message
    assert f"save {6 + (hook == 'allowed')} of 15 nodes" in check(maker([8, 5, 1], 6))["pruning"].message


class Judged(Queens):
    def valid(self, columns):
        return queens.is_valid(columns, self.n)


def test_a_false_cut_in_a_tree_too_large_to_search_uncut():
    class NoCorner(Judged):
        def viable(self, row):
            return not (row == 1 and self.column[0])

    assert check(NoCorner(8))["pruning"].solution == (0, 4, 7, 5, 2, 6, 1, 3)


def test_an_invalid_solution():
    class Rooks(Judged):
        def allowed(self, row, col):
            return not self.column[col]

    assert check(Rooks(4))["pruning"].solution == (0, 1, 2, 3)


class NewestQueen(clew.Problem):
    def __init__(self, n):
        self.n, self.columns = n, np.zeros(n, int)

    def options(self, row):
        return range(self.n)

    def choose(self, row, column):
        self.columns[row] = column

    def viable(self, row):
        return all(abs(self.columns[row - 1] - self.columns[it]) not in (0, row - 1 - it) for it in range(row - 1))

    def complete(self, row):
        return row == self.n


def test_a_viable_that_tests_only_the_newest_queen():
    report = check(NewestQueen(5))
    assert (report.ok, report.status) == (True, "trusted")
    assert "taken on trust" in str(report)
    with_valid = type("WithValid", (NewestQueen,), {"valid": Judged.valid})
    assert check(with_valid(5)).status == "passed"


class Drifting(over_budget.Shopping):
    def solution(self):
        return [*super().solution(), self.total - sum(super().solution())]


class WithSets(clew.Problem):
    """Permutations of a multiset, each once."""

    def __init__(self):
        self.items, self.unused, self.order = [1, 1, 2, 9], {0, 1, 2, 3}, []

    def options(self, depth):
        return list(self.unused)

    def allowed(self, depth, item):
        return item != 1 or 0 not in self.unused

    def choose(self, depth, item):
        self.unused.remove(item)
        self.order.append(self.items[item])

    def undo(self, depth, item):
        self.unused.add(item)
        self.order.pop()

    def complete(self, depth):
        return depth == 4

    def solution(self):
        return self.order

    def valid(self, order):
        return sorted(order) == self.items


USED = set()


class WithGlobal(never_freed.Permutations):
    def allowed(self, place, item):
        return item not in USED

    def choose(self, place, item):
        USED.add(item)

    def undo(self, place, item):
        USED.remove(item)

    def valid(self, place, item):
        """A helper, and not the hook."""


@pytest.mark.parametrize(
    ("problem", "status"),
    [(Drifting([0.1, 0.2, 0.7, 0.31], 0.95), "passed"), (WithSets(), "passed"), (WithGlobal(4), "trusted")],
)
def test_correct_classes_in_other_styles(problem, status):
    assert check(problem).status == status
    assert not USED


class Steps(clew.Problem):
    """Without its cut, this tree has no end."""

    def __init__(self):
        self.total, self.seen = 0, np.zeros(6, bool)

    def options(self, depth):
        return range(1, 3)

    def allowed(self, depth, step):
        return self.total + step <= 5

    def choose(self, depth, step):
        self.total += step

    def undo(self, depth, step):
        self.total -= step

    def complete(self, depth):
        return self.total == 5

    def valid(self, steps):
        return sum(steps) == 5


class Indexing(Steps):
    def complete(self, depth):
        return self.seen[self.total] or self.total == 5


@pytest.mark.parametrize(
    ("problem", "why"), [(Steps(), "without end"), (Indexing(), "IndexError"), (Judged(8), "of the tree")]
)
def test_a_reference_that_overruns_or_raises_is_inconclusive(problem, why):
    report = check(problem, nodes=3000)
    assert (report.ok, report["pruning"].verdict) == (True, "inconclusive")
    assert why in report["pruning"].message


def classic(name, variant, size):
    kind = CLASSICS[name]
    return kind.problem(kind.sized(size), kind.find(variant), 0)


def test_coverage_is_stated():
    report = check(classic("subsets", "plain", 12), nodes=2048, compiled=None)
    assert [round(report[it].covered, 2) for it in ("undo", "compiling")] == [0.25, 0.25]
    assert (report.status, "about 25% of the tree" in report["undo"].message) == ("inconclusive", True)


def test_chance_and_exceptions_are_faults():
    class Chancy(Queens):
        def allowed(self, row, col):
            return random.random() < 0.8

    class Raising(Queens):
        def complete(self, row):
            return self.column[2 * row] and False

    assert "answers differently" in check(Chancy(5))["undo"].message
    assert "IndexError" in check(Raising(4))["undo"].message


class NumpyProducts(overflow.Products, arithmetic="exact"):
    def __init__(self, n):
        super().__init__(n)
        self.products = np.ones(n + 1, np.int64)

    def choose(self, depth, factor):
        self.products[depth + 1] = self.products[depth] * factor

    def undo(self, depth, factor):
        pass

    def accept(self, depth):
        return self.complete(depth) and self.products[depth] % 5 == 0


@pytest.mark.parametrize(("maker", "attribute"), [(overflow.Products, "product"), (NumpyProducts, "products")])
def test_overflow(maker, attribute):
    assert clew.check(maker(3)).status == "passed"
    (fault,) = clew.check(maker(4)).faults
    assert (fault.check, fault.attributes) == ("compiling", (attribute,))


@pytest.mark.parametrize("variant", queens.VARIANTS)
def test_queens_pass(variant):
    assert clew.check(queens.problem(5, variant)).status == "passed"


@pytest.mark.parametrize(("name", "variant"), [(name, it) for name in CLASSICS for it in CLASSICS[name].variants])
def test_classics_pass(name, variant):
    assert clew.check(classic(name, variant, 4)).status == "passed"


@pytest.mark.parametrize("variant", ["reading-order", "fewest-options", "naked-singles", "propagation"])
def test_sudoku_passes(variant):
    assert clew.check(sudoku.problem("12343.1..1.34321", variant)).status == "passed"
    assert check(sudoku.problem(TWO, variant), nodes=500)["undo"].verdict == "passed"


@pytest.mark.parametrize(
    "variant", [name for name, it in edge.VARIANTS.items() if isinstance(it.settings, edge.Backtracker)]
)
def test_edge_matching_passes(variant):
    assert check(edge.problem(edge.generate(3)[0], variant), nodes=400).ok


def test_the_command(cli):
    faulty = f"{ROOT}/examples/faults/over_budget.py:InViable"
    assert "loses the valid solution [8, -5]" in cli("check", faulty, "[8,5,-5]", 6, "--interpreted", status=1).out
    assert json.loads(cli("check", "budget", 8, 5, -5, "--budget", 6, "--json").out)["status"] == "passed"


class Totals(clew.Problem):
    """Takes or leaves each weight, on top of a total that may be huge."""

    def __init__(self, start, kept_as=float, mistake=0.0):
        self.weights, self.kept_as, self.mistake = [0.1, 0.2, 0.3, 0.4, 0.7, 0.6, 0.5], kept_as, mistake
        self.total, self.scratch = kept_as(start), 0.0

    def value(self):
        return float(np.sum(self.total))

    def options(self, depth):
        return range(2)

    def choose(self, depth, take):
        self.scratch = take * self.weights[depth]
        self.total = self.kept_as(self.value() + self.scratch)

    def undo(self, depth, take):
        self.total = self.kept_as(self.value() - take * self.weights[depth] * (1 - self.mistake))

    def complete(self, depth):
        return depth == 7

    def cost(self, depth):
        return -self.value()


@pytest.mark.parametrize("kept_as", [float, lambda it: [it], lambda it: (it,), lambda it: np.array([it])])
@pytest.mark.parametrize("start", [0, 1e6, 1e12])
def test_a_large_total_hides_no_fault_and_rounding_is_none(start, kept_as):
    assert check(Totals(start, kept_as), goal="minimize", compiled=False)["undo"].verdict == "passed"
    for mistake in (1, 0.1):
        (fault,) = check(Totals(start, kept_as, mistake), goal="minimize", compiled=False).faults
        assert (fault.check, fault.attributes) == ("undo", ("total",))


def test_a_large_constant_elsewhere_hides_no_fault():
    problem = Totals(0, mistake=1e-3)
    problem.penalty = 1e14
    assert check(problem, goal="minimize")["undo"].verdict == "fault"


@pytest.mark.parametrize(("slack", "verdict"), [(0, "passed"), (0.05, "fault")])
def test_a_large_total_hides_no_false_bound(slack, verdict):
    class Bounded(Totals):
        def bound(self, depth):
            return -self.value() - sum(self.weights[depth:]) + slack

    assert check(Bounded(1e12), goal="minimize")["bound"].verdict == verdict


def test_an_option_that_repeats_is_pointed_out():
    class Twice(Judged):
        def options(self, row):
            return [*range(self.n), 2]

    report = check(Twice(4))
    assert (report.status, report["options"].path) == ("inconclusive", (0,))
    assert "gives 2 more than once" in report["options"].message


@pytest.mark.parametrize("base", [Judged, Queens, lambda: None])
def test_a_weight_that_stands_for_nothing_is_pointed_out(base):
    parent, arguments = (base, [4]) if isinstance(base, type) else (Totals, [0])
    report = check(type("Doubled", (parent,), {"weight": lambda self, depth: 2})(*arguments))
    assert report.status != "passed"
    assert "weight" in report["pruning"].message


class Crate:
    def __init__(self, size):
        self.size, self.is_packed, self.packed_at = size, False, None


@dataclass
class Move:
    crate: Crate
    way: object


UPRIGHT, FLAT = object(), Crate(0)
Way = enum.Enum("Way", "UP DOWN")


class Packing(clew.Problem):
    """Every order of three crates. `wrap` makes an option of a crate, and `unwrap` finds the crate again."""

    def __init__(self, wrap, unwrap, forgets=False):
        self.crates, self.forgets = [Crate(1), Crate(1), Crate(2)], forgets
        self.wrap, self.unwrap = wrap, unwrap

    def options(self, depth):
        return [self.wrap(it) for it in set(self.crates)]

    def allowed(self, depth, option):
        return not self.unwrap(option).is_packed

    def choose(self, depth, option):
        self.unwrap(option).is_packed, self.unwrap(option).packed_at = True, depth

    def undo(self, depth, option):
        self.unwrap(option).is_packed = self.forgets

    def complete(self, depth):
        return depth == 3

    def valid(self, path):
        return set(map(self.unwrap, path)) == set(self.crates)


@pytest.mark.parametrize(
    ("wrap", "unwrap"),
    [
        (lambda it: it, lambda it: it),
        (lambda it: (Way.UP, it), lambda it: it[1]),
        (lambda it: ["roll again 1", it], lambda it: it[1]),
        (lambda it: Move(it, UPRIGHT), lambda it: it.way is UPRIGHT and it.crate),
        (lambda it: Move(it, FLAT), lambda it: it.way is FLAT and it.crate),
        (lambda it: lambda: it, lambda it: it()),
    ],
)
def test_options_that_are_objects(wrap, unwrap):
    assert check(Packing(wrap, unwrap)).status == "passed"
    (fault,) = check(Packing(wrap, unwrap, forgets=True)).faults
    assert (fault.check, fault.attributes) == ("undo", ("crates",))


def test_options_that_are_views_of_the_state():
    class Rows(Packing):
        def __init__(self):
            self.table = np.array([[0, 1], [0, 2], [0, 3]])

        def options(self, depth):
            return [self.table[it] for it in range(3)]

        def allowed(self, depth, row):
            return not row[0]

        def choose(self, depth, row):
            row[0] = 1

        def undo(self, depth, row):
            row[0] = 0

        def valid(self, rows):
            return sorted(it[1] for it in rows) == [1, 2, 3]

    assert check(Rows()).status == "passed"


def test_workers_are_said_to_have_no_effect():
    with pytest.warns(UserWarning, match="workers has no effect"):
        check(Queens(4), workers=2)


def test_methods_as_options_are_no_repeats():
    class Calling(Steps):
        def one(self):
            return 1

        def two(self):
            return 2

        def options(self, depth):
            return [self.one, self.two]

        def allowed(self, depth, step):
            return True

        def choose(self, depth, step):
            self.total += step()

        def undo(self, depth, step):
            self.total -= step()

        def complete(self, depth):
            return depth == 3

        def valid(self, steps):
            return self.total == sum(it() for it in steps)

    assert check(Calling()).status == "passed"


def test_a_small_slip_in_a_large_step_is_a_fault():
    problem = Totals(0, mistake=1e-12)
    problem.weights = [1e12 * it for it in range(1, 8)]
    assert check(problem, goal="minimize")["undo"].verdict == "fault"


def test_rounding_that_changes_an_answer_is_named_and_is_no_fault():
    problem = Totals(0)
    problem.weights = [0.1, 0.3, 1e-7, 0.1, 0.3, 0.1, 0.1]
    problem.cost = lambda depth: 1e9 * (problem.value() - round(problem.value(), 7))
    report = check(problem, goal="minimize")
    assert report.status == "inconclusive"
    assert "The cause is the rounding" in report["undo"].message
