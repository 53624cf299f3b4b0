import re
from itertools import combinations, product

import polyominoes
import pytest
from colouring import Colouring
from conftest import ROOT
from golomb import Golomb
from hypothesis import given
from hypothesis import strategies as st
from jobshop import JobShop
from killer import Killer
from knapsack import Knapsack
from knights_tour import KnightsTour
from peg_solitaire import Pegs
from roster import Roster
from timetable import LESSONS, Timetable

import clew
from clew.problems import cover


def test_published_chromatic_numbers(graph_data):
    for name, colours in {"myciel3": 4, "myciel4": 5, "queen5_5": 5, "queen6_6": 7, "anna": 11}.items():
        problem = Colouring(graph_data / f"{name}.col")
        result = clew.minimize(problem)
        assert (result.cost, result.optimal, problem.valid(result.solution)) == (colours, True, True)


@given(st.sets(st.sampled_from(list(combinations(range(6), 2)))))
def test_colouring(tmp_path, edges):
    (tmp_path / "graph").write_text(f"p edge 6 {len(edges)}\n" + "".join(f"e {a + 1} {b + 1}\n" for a, b in edges))
    fewest = next(
        k for k in range(1, 7) if any(all(it[a] != it[b] for a, b in edges) for it in product(range(k), repeat=6))
    )
    assert clew.minimize(Colouring(tmp_path / "graph")).cost == fewest


def test_a_bad_graph_names_its_line(tmp_path):
    (tmp_path / "graph").write_text("c two\np edge 2 1\ne 1 3\n")
    with pytest.raises(clew.InputError, match="line 3: expected e U V, from 1 to 2"):
        Colouring(tmp_path / "graph")


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 12)), min_size=1, max_size=8), st.integers(0, 40))
def test_knapsack(items, capacity):
    subsets = (it for size in range(len(items) + 1) for it in combinations(items, size))
    best = max(sum(value for value, _ in it) for it in subsets if sum(size for _, size in it) <= capacity)
    assert clew.maximize(Knapsack(*zip(*items, strict=True), capacity)).cost == best


def test_golomb_rulers():
    results = [clew.minimize(Golomb(marks)) for marks in range(1, 11)]
    assert [it.cost for it in results if it.optimal] == [0, 1, 3, 6, 11, 17, 25, 34, 44, 55]


def test_knights_tours():
    for n in (5, 8, 30):
        assert KnightsTour(n).valid(clew.solve(KnightsTour(n), nodes=2 * n * n).solution)


def test_peg_solitaire():
    problem = Pegs()
    pegs = {it for jump in problem.jumps for it in jump} - {(3, 3)}
    for start, over, end in (problem.jumps[it] for it in clew.solve(problem, nodes=10**5).solution):
        assert {start, over, end} & pegs == {start, over}
        pegs ^= {start, over, end}
    assert pegs == {(3, 3)}


def test_timetable():
    problem = Timetable(LESSONS[:6], hours=4)
    tables = (
        it
        for it in product(range(4), repeat=6)
        if problem.valid([(hour, *LESSONS[i][:3]) for i, hour in enumerate(it)])
    )
    assert clew.minimize(problem).cost == min(problem.minds @ it for it in tables)
    assert clew.minimize(Timetable()).optimal


def test_killer_sudoku():
    assert clew.solve(Killer(), compiled=True).solution.startswith("215647398368952174")


def test_rosters(compiled):
    assert clew.count(Roster(3), compiled=compiled).solutions == 1146


def test_job_shop(compiled):
    assert clew.minimize(JobShop(), compiled=compiled).cost == 55


def test_polyominoes():
    puzzle = polyominoes.tiling("\n".join(["#" * 20] * 3), polyominoes.PENTOMINOES)
    result = cover.count(puzzle)
    assert (result.solutions, len(set(polyominoes.drawn(puzzle, result.solution)))) == (8, 13)


@pytest.mark.parametrize(
    ("problem", "goal", "status"),
    [
        (Golomb(4), "minimize", "passed"),
        (Timetable(LESSONS[:5], hours=3), "minimize", "passed"),
        (KnightsTour(4), None, "passed"),
        (Knapsack([60, 100, 120], [10, 20, 30], 50), "maximize", "trusted"),  # these two have no valid
        (Pegs("oooo/o.oo/oooo"), None, "trusted"),
    ],
)
def test_examples_pass_the_check(problem, goal, status):
    assert clew.check(problem, goal=goal, nodes=20_000, compiled=False).status == status


def test_colouring_passes_the_check(tmp_path):
    (tmp_path / "wheel").write_text("p edge 6 10\n" + "".join(f"e {it} {it % 5 + 1}\ne {it} 6\n" for it in range(1, 6)))
    assert clew.check(Colouring(tmp_path / "wheel"), goal="minimize", compiled=False).status == "passed"


def test_examples_use_only_the_public_api():
    for file in (ROOT / "examples").rglob("*.py"):
        assert set(re.findall(r"\bclew\.(\w+)", file.read_text())) <= {*clew.__all__, "problems"}, file
