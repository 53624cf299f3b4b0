"""Every method takes the classes that depth-first search takes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import CostTree, timeless

import clew

WAYS = [
    {},
    {"workers": 2},
    {"method": "deepening"},
    {"method": "discrepancy"},
    {"method": "beam"},
    {"restarts": 5},
    {"restarts": 5, "opening": 2},
]
ways = pytest.mark.parametrize("way", [way for way in WAYS if "workers" not in way], ids=str)
pytestmark = pytest.mark.filterwarnings("ignore:a beam ranks nodes")

PLACED = []


class InAGlobal(clew.Problem):
    def options(self, depth):
        return range(6)

    def allowed(self, depth, column):
        return all(abs(column - other) not in (0, len(PLACED) - row) for row, other in enumerate(PLACED))

    def choose(self, depth, column):
        PLACED.append(column)

    def undo(self, depth, column):
        PLACED.pop()

    def complete(self, depth):
        return depth == 6


@ways
@pytest.mark.parametrize("seed", range(3))
def test_state_in_a_global(way, seed):
    PLACED.clear()
    found = clew.solve(InAGlobal(), seed=seed, compiled=False, **way).solution
    assert found in [(1, 3, 5, 0, 2, 4), (2, 5, 1, 4, 0, 3), (3, 0, 4, 1, 5, 2), (4, 2, 0, 5, 3, 1)]


def test_restarts_keep_an_interpreted_class_on_one_core():
    PLACED.clear()
    with pytest.warns(UserWarning, match="an interpreted class with restarts runs on one core"):
        assert clew.solve(InAGlobal(), restarts=5, workers=2, compiled=False).status == "solved"


class Card:
    def __init__(self, rank):
        self.rank = rank


class Descending(clew.Problem):
    def __init__(self, make):
        self.cards, self.order = [make(rank) for rank in range(5)], []

    def options(self, depth):
        return [card for rank, card in enumerate(self.cards) if rank not in self.order]

    def choose(self, depth, card):
        self.order.append(self.cards.index(card))

    def undo(self, depth, card):
        self.order.pop()

    def complete(self, depth):
        return depth == 5

    def accept(self, depth):
        return self.order == [4, 3, 2, 1, 0]

    def solution(self):
        return self.order


@pytest.mark.parametrize("way", [*WAYS[2:], {"shuffle": True}], ids=str)
@pytest.mark.parametrize(
    "make", [Card, "abcde".__getitem__, lambda rank: ("card", rank)], ids=["object", "str", "tuple"]
)
def test_options_of_any_type(way, make):
    assert clew.solve(Descending(make), compiled=False, **way).solution == [4, 3, 2, 1, 0]


class Coins(clew.Problem):
    def __init__(self, amount):
        self.left = amount

    def options(self, depth):
        return range(1, min(3, self.left) + 1)

    def choose(self, depth, coin):
        self.left -= coin

    def undo(self, depth, coin):
        self.left += coin

    def complete(self, depth):
        return self.left == 0

    def cost(self, depth):
        return depth


@pytest.mark.parametrize("way", WAYS[:5], ids=str)
def test_an_edit_after_the_call_changes_no_list(way):
    problem = Coins(7)
    found = clew.solutions(problem, compiled="workers" in way, **way)
    problem.left = 4
    assert [sum(coins) for coins in found] == [7] * 44


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_an_edit_during_a_search_changes_no_optimum(way):
    problem = Coins(9)
    result = clew.minimize(problem, compiled="workers" in way, improved=lambda _: setattr(problem, "left", 0), **way)
    assert result.solution == (3, 3, 3)


class BoundOutgrows(clew.Problem):
    """The first node below the root is the best solution, and its bound is beyond compiled code."""

    def options(self, depth):
        return range(1)

    def choose(self, depth, option):
        pass

    def complete(self, depth):
        return depth == 2

    def accept(self, depth):
        return depth > 0

    def cost(self, depth):
        return depth

    def bound(self, depth):
        return max(depth, abs((-depth) ** 0.5))


@pytest.mark.parametrize("method", ["depth-first", "beam"])
def test_falling_back_at_a_solution_keeps_it_once(method):
    with pytest.warns(clew.InterpretedWarning, match="At depth 1"):
        result = clew.minimize(BoundOutgrows(), method=method)
    assert result.solution == (0,)
    assert result.solutions == 1


@given(tree=st.builds(CostTree, st.integers(0, 10**9), st.just(6), st.just(5)), opening=st.integers(1, 4))
def test_both_modes_restart_alike(tree, opening):
    native, plain = (
        clew.minimize(tree, restarts=3, opening=opening, dominance=True, compiled=mode) for mode in (True, False)
    )
    assert timeless(native) == timeless(plain)


class Even(clew.Problem):
    """Every node has two allowed options of three, so every probe is exact."""

    def __init__(self, offer):
        self.offer = offer

    def options(self, depth):
        return self.offer()

    def allowed(self, depth, option):
        return option != 32

    def choose(self, depth, option):
        pass

    def complete(self, depth):
        return depth == 100


@pytest.mark.parametrize(
    "offer",
    [lambda: range(63, 0, -31), lambda: clew.bits(-(2**63) | 2**32 | 2), lambda: (63, 32, 1)],
    ids=["range", "bits", "tuple"],
)
def test_probes_take_options_of_every_kind(offer, compiled):
    estimate = clew.estimate(Even(offer), probes=20, compiled=compiled)
    assert estimate.nodes == pytest.approx(2**101)
    assert estimate.solutions == pytest.approx(2**100)
