"""Every setting of the backtracker, against brute force and against plain restatements of its rule."""

import copy
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from puzzles import brute_force, puzzles, rotated
from trees import timeless

import clew
from clew.problems import edge
from clew.problems.edge.dfs.domains import LOOK_AHEADS
from clew.problems.edge.dfs.schedules import budgets
from clew.problems.edge.model.orders import FILL_ORDERS, VALUE_ORDERS, open_cells
from clew.problems.edge.tree import Tree
from clew.running.request import Request

CLEAN = edge.VARIANTS["naive-clean"]
value_orders = st.sampled_from(list(VALUE_ORDERS))
schedules = st.lists(st.integers(0, 256), min_size=1, max_size=3)


def variant(**settings):
    return clew.Variant("trial", "trial", None, "", edge.Backtracker(**settings))


def readable(puzzle, seed=0, **settings):
    tree = Tree(edge.Backtracker(**settings), puzzle, Request(time=1, nodes=10**6, seed=seed))
    return tree.problem, tree.board_at


def fixed_orders(puzzle):
    return st.one_of(st.sampled_from(list(FILL_ORDERS)), st.permutations(range(puzzle.cells)))


@pytest.mark.parametrize("look_ahead", LOOK_AHEADS)
@pytest.mark.parametrize("order", [*FILL_ORDERS, "mrv"])
@settings(max_examples=20)
@given(puzzles(), value_orders, st.integers(0, 9))
def test_strict_settings_find_what_brute_force_finds(order, look_ahead, puzzle, values, seed):
    problem, board_at = readable(puzzle, seed, order=order, values=values, look_ahead=look_ahead)
    found = [board_at(path).placements for path in clew.solutions(problem, compiled=True)]
    assert sorted(found) == brute_force(puzzle)


@given(puzzles(), value_orders, st.data())
def test_stronger_look_ahead_never_adds_nodes(puzzle, values, data):
    order = data.draw(fixed_orders(puzzle))
    results = [edge.count(puzzle, variant(order=order, values=values, look_ahead=it)) for it in LOOK_AHEADS]
    assert all(weak.nodes >= strong.nodes for weak, strong in pairwise(results))
    assert {it.solutions for it in results} == {len(brute_force(puzzle))}


def test_each_look_ahead_cuts_something():
    sample = [edge.generate(4, inner_colours=4, rim_colours=2, seed=seed)[0] for seed in range(5)]
    order = [0, 2, 5, 7, 8, 10, 13, 15, 1, 3, 4, 6, 9, 11, 12, 14]  # a chequerboard, which leaves many sides waiting
    nodes = [sum(edge.count(one, variant(order=order, look_ahead=it)).nodes for one in sample) for it in LOOK_AHEADS]
    assert all(weak > strong for weak, strong in pairwise(nodes))


def random_walk(problem, chance, steps=40):
    """The paths of a walk down and up the tree. The problem is at each when it is yielded."""
    path = []
    for _ in range(steps):
        depth = len(path)
        options = list(problem.options(depth)) if problem.viable(depth) and not problem.complete(depth) else []
        options = [it for it in options if problem.allowed(depth, int(it))]
        if options and chance.random() < 0.8:
            path.append(int(chance.choice(options)))
            problem.choose(depth, path[-1])
        elif path:
            problem.undo(depth - 1, path.pop())
        yield tuple(path)


def candidates(puzzle, board, most_breaks=0):
    """For each empty cell, the codes that could go there."""

    def fits(cell, tile):
        across = [puzzle.neighbour(cell, side) for side in range(4)]
        clashes = [
            it is not None and board.tiles[it] and board.tiles[it][s - 2] != tile[s] for s, it in enumerate(across)
        ]
        return [it is None for it in across] == [it == 0 for it in tile] and sum(map(bool, clashes)) <= most_breaks

    free = [code for code in range(4 * puzzle.cells) if code // 4 not in board.pieces]
    empty = [cell for cell in range(puzzle.cells) if not board.tiles[cell]]
    return {cell: {it for it in free if fits(cell, laid(puzzle, it))} for cell in empty}


def laid(puzzle, code):
    return rotated(puzzle.tiles[code // 4], code % 4)


def arc_consistent(puzzle, domains):
    while True:
        before = copy.deepcopy(domains)
        for cell in domains:
            for side in range(4):
                if (other := puzzle.neighbour(cell, side)) in domains:
                    shown = {laid(puzzle, it)[side - 2] for it in domains[other]}
                    domains[cell] = {it for it in domains[cell] if laid(puzzle, it)[side] in shown}
        if domains == before:
            return domains


@pytest.mark.parametrize("look_ahead", ["forward", "ac3"])
@settings(max_examples=25)
@given(puzzles(), st.randoms(use_true_random=True))
def test_incremental_mrv_equals_a_fresh_count(look_ahead, puzzle, chance):
    problem, board_at = readable(puzzle, order="mrv", look_ahead=look_ahead)
    for path in filter(None, random_walk(problem, chance)):
        domains = candidates(puzzle, board_at(path))
        domains = arc_consistent(puzzle, domains) if look_ahead == "ac3" else domains
        assert problem.viable(len(path)) == all(domains.values())
        if domains and all(domains.values()):
            cell = min(domains, key=lambda it: (len(domains[it]), not puzzle.is_border(it), it))
            offered = [board_at([int(it)]).placements[cell] for it in problem.options(len(path))]
            assert offered == sorted(domains[cell])


@pytest.mark.parametrize("order", ["mrv", "row-major"])
def test_a_break_between_pins_does_not_bar_matching_tiles(order):
    tiles = [
        (0, 0, 1, 2),
        (2, 0, 3, 2),
        (0, 0, 2, 3),
        (0, 3, 2, 3),
        (2, 2, 0, 1),
        (3, 0, 0, 3),
        (0, 0, 3, 1),
        (0, 1, 2, 1),
    ]
    puzzle = edge.Puzzle(2, 4, tuple(tiles), (edge.Pin(1, 0, 0), edge.Pin(0, 5, 2)))
    problem, board_at = readable(puzzle, order=order, breaks=[200], breaks_per_cell=1)
    assert {board_at([int(it)]).breaks for it in problem.options(0) if problem.allowed(0, it)} == {1}


def breaks_by_cell(board):
    ends = [(cell, board.neighbour(cell, side)) for cell, side, matches in board.joins() if not matches]
    return Counter(cell for pair in ends for cell in pair)


@given(puzzles(), schedules, st.sampled_from([1, 2]), st.randoms(use_true_random=True), st.data())
def test_breaks_offer_exactly_what_budget_and_cap_allow(puzzle, schedule, cap, chance, data):
    order = data.draw(st.one_of(fixed_orders(puzzle), st.just("mrv")))
    problem, board_at = readable(puzzle, order=order, breaks=schedule, breaks_per_cell=cap)
    for path in random_walk(problem, chance, 20):
        board = board_at(path)
        assert problem.breaks == board.breaks
        assert problem.score(len(path)) == board.score
        if board.placed < puzzle.cells:
            # Pins may break a join between them before the schedule allows one. A matching tile is still legal.
            budget = max(board.breaks, sum(depth * puzzle.cells / 256 <= board.placed + 1 for depth in schedule))
            depth = len(path)
            cell = int(problem.next_cell(depth) if order == "mrv" else open_cells(puzzle, order)[depth])
            children = [
                edge.Board.of(puzzle, [*board.placements[:cell], code, *board.placements[cell + 1 :]])
                for code in sorted(candidates(puzzle, board, 4)[cell])
            ]
            legal = [
                it for it in children if it.breaks <= budget and max(breaks_by_cell(it).values(), default=0) <= cap
            ]
            offered = [board_at([*path, int(it)]) for it in problem.options(depth) if problem.allowed(depth, it)]
            assert sorted(offered, key=lambda it: it.placements) == legal
            if order in ("mrv", "row-major"):
                assert offered == sorted(legal, key=lambda it: it.breaks)


@given(puzzles(), schedules)
def test_only_perfect_boards_count_under_breaks(puzzle, schedule):
    assert edge.count(puzzle, variant(breaks=schedule)).solutions == len(brute_force(puzzle))


@pytest.mark.parametrize("name", edge.VARIANTS)
def test_shipped_variants_run_as_they_read(name):
    puzzle, _ = edge.generate(5, 4, pins=1)
    fast, slow = (edge.solve(puzzle, name, nodes=120, compiled=it) for it in (True, False))
    assert timeless(fast) == timeless(slow)
    assert edge.solve(puzzle, name).board.is_perfect


def test_schedules():
    blackwood, verhaard = budgets("blackwood", 256), budgets("verhaard", 256)
    assert [blackwood[it] for it in (200, 201, 205, 206, 255, 256)] == [0, 1, 1, 2, 11, 12]
    assert [verhaard[it] for it in (192, 193, 239, 240, 256)] == [0, 1, 9, 12, 12]
    assert budgets("blackwood", 64)[50:53] == [0, 1, 2]


@pytest.mark.parametrize(
    ("order", "cells"),
    [
        ("bottom-up", [8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3]),
        ("spiral-in", [0, 1, 2, 3, 7, 11, 10, 9, 8, 4, 5, 6]),
        ("spiral-out", [6, 5, 4, 8, 9, 10, 11, 7, 3, 2, 1, 0]),
    ],
)
def test_fill_orders(order, cells):
    assert open_cells(edge.generate(4, 3)[0], order) == cells


def test_comb_and_border_first():
    puzzle, _ = edge.generate(16)
    assert open_cells(puzzle, "comb")[158:168] == [158, 159, 160, 176, 192, 208, 224, 240, 161, 177]
    assert open_cells(puzzle, "border-first")[58:63] == [32, 16, 17, 18, 19]


def test_value_orders():
    puzzle = edge.Puzzle(2, 2, [(0, 0, 1, 1), (0, 0, 1, 2), (0, 0, 3, 2), (0, 0, 1, 1)])
    assert [it // 4 for it in VALUE_ORDERS["rare"](puzzle, 0)[::4]] == [2, 1, 0, 3]
    big, shuffled = edge.generate(8)[0], variant(values="random")
    boards = [edge.solve(big, shuffled, nodes=50, seed=it).board for it in (1, 1, 2)]
    assert boards[0] == boards[1] != boards[2]


@pytest.mark.parametrize(
    ("parent", "settings", "message"),
    [
        ("break-1", {"look_ahead": "ac3"}, "unsound with breaks: it assumes that every join must match"),
        ("mrv-fc", {"breaks": "verhaard"}, "unsound with breaks"),
        ("naive-clean", {"order": "comb", "values": "rare"}, "in one setting, but differs in order and values"),
        ("naive-clean", {"order": "row-major"}, "differs in none"),
        ("naive-clean", {"ordre": "comb"}, "no setting 'ordre'"),
        ("naive-clean", {"order": "zigzag"}, "must be one of row-major"),
        ("naive-codegen", {"order": "mrv"}, "needs a fixed order"),
    ],
)
def test_bad_declarations_fail_at_once(parent, settings, message):
    with pytest.raises(clew.InputError, match=message):
        edge.VARIANTS[parent].child("mine", **settings)


@pytest.mark.parametrize(("order", "fault"), [([0, 1, 2], "leaves out cell 3"), ([0, 0, 1, 2], "twice"), ([4], "off")])
def test_a_users_order_must_fit_the_board(order, fault):
    with pytest.raises(clew.InputError, match=fault):
        edge.solve(edge.generate(2)[0], CLEAN.child("mine", order=order))
