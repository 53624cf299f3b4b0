import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from puzzles import brute_force, puzzles
from trees import counters, timeless

import clew
from clew.problems import edge
from clew.problems.edge.candidates import Candidates
from clew.problems.edge.codegen.search import GeneratedSearch
from clew.problems.edge.fixed_order import FixedOrder
from clew.problems.edge.orders import open_cells

both_variants = pytest.mark.parametrize("variant", ["naive-clean", "naive-codegen"])


@both_variants
@pytest.mark.parametrize(
    ("size", "solutions", "nodes"),
    [("04x03", 32, 919), ("04x04", 36, 4471), ("05x05", 16, 113212), ("06x04", 8, 80117), ("06x06", 260, 69284104)],
)
def test_published_counts(edge_data, variant, size, solutions, nodes):
    result = edge.count(edge.read_puzzle(edge_data / "small" / f"set1_pieces_{size}.txt"), variant)
    assert (result.status, result.solutions, result.nodes) == ("exhausted", solutions, nodes)


@both_variants
@given(puzzles())
def test_finds_what_brute_force_finds(variant, puzzle):
    expected = brute_force(puzzle)
    assert edge.count(puzzle, variant).solutions == len(expected)
    assert [it.placements for it in edge.solutions(puzzle, variant, limit=20)] == expected[:20]


@both_variants
def test_best_partial_board_keeps_the_pins(edge_data, variant):
    puzzle = edge.read_puzzle(edge_data / "study" / "variant_00.json")
    result = edge.solve(puzzle, variant, nodes=10**6)
    assert (result.status, result.breaks, result.solution) == ("node_limit", 0, None)
    assert result.board.placed == result.max_depth > 150
    assert all(result.board.placements[pin.cell] == 4 * pin.piece + pin.rotation for pin in puzzle.pins)


def tables(puzzle, order):
    return Candidates(puzzle, open_cells(puzzle, order or "row-major"), range(4 * puzzle.cells))


def twins(puzzle, order, start=()):
    candidates = tables(puzzle, order)
    return clew.Search(FixedOrder(candidates), start=start, compiled=True), GeneratedSearch(candidates, start)


stops = st.lists(st.one_of(st.just({"limit": 1}), st.builds(dict, nodes=st.integers(1, 40))), max_size=8)


@given(puzzles(), st.randoms(use_true_random=True), stops, stops)
def test_generated_code_is_the_same_search_in_any_order(puzzle, chance, before, after):
    order = chance.sample(range(puzzle.cells), puzzle.cells)
    general, generated = twins(puzzle, order)
    for limits in before:
        assert timeless(generated.run(**limits)) == timeless(general.run(**limits))
        assert generated.open_work() == general.open_work()
    work = general.open_work() or clew.Work()
    for start in (work, work.path, *work.split()[-2:]):
        general, generated = twins(puzzle, order, start)
        for limits in (*after, {"nodes": 10**5}):
            assert timeless(generated.run(**limits)) == timeless(general.run(**limits))


@pytest.mark.parametrize("cpu", ["host", "generic"])
@pytest.mark.parametrize(
    ("width", "height", "inner", "rim", "shuffled"),
    [
        (16, 16, 17, 5, False),
        (9, 7, 5, 3, True),
        (32, 32, 12, 6, False),
        (40, 44, 70, 9, True),
        (64, 40, 200, 30, False),
    ],
)
def test_generated_code_on_large_boards_and_plain_cpus(width, height, inner, rim, shuffled, cpu, monkeypatch):
    puzzle, _ = edge.generate(width, height, inner_colours=inner, rim_colours=rim, pins=6)
    order = random.Random(1).sample(range(puzzle.cells), puzzle.cells) if shuffled else None
    general, _ = twins(puzzle, order)
    monkeypatch.setenv("CLEW_CPU", cpu)
    candidates = tables(puzzle, order)
    generated = GeneratedSearch(candidates)
    assert timeless(generated.run(nodes=200_000)) == timeless(general.run(nodes=200_000))
    resumed = GeneratedSearch(candidates, general.open_work() or clew.Work())
    before = counters(general.result)
    assert counters(generated.result, resumed.run(nodes=50_000)) == counters(general.run(nodes=50_000)) != before


def test_a_wrong_board_from_a_solver_is_caught(monkeypatch):
    puzzle, solution = edge.generate(3)
    doubled = edge.Board.of(puzzle, [solution.placements[0]] * 9)
    monkeypatch.setattr(Candidates, "board", lambda self, path: doubled if path else edge.Board.of(puzzle, [-1] * 9))
    with pytest.raises(RuntimeError, match="illegal board"):
        edge.solve(puzzle)
