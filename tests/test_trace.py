import json
import re
from collections import Counter

import pytest
from conftest import ROOT
from faults import over_budget
from queens import Queens
from sudokus import TWO

import clew
from clew.problems import combinatorics, edge, queens, sudoku

COUNTERS = ("nodes", "attempts", "backtracks", "solutions")


@pytest.mark.parametrize(
    "problem",
    [
        Queens(5),
        queens.problem(5, "mirror"),
        queens.problem(6, "symmetric"),
        over_budget.InViable([8, 5, -5], 6),
        sudoku.problem(TWO),
        edge.problem(edge.generate(3)[0]),
    ],
    ids=lambda it: type(it).__name__,
)
def test_a_trace_counts_as_the_search_does(problem):
    made, counted = clew.trace(problem), clew.count(problem, compiled=False, nodes=10**6, workers=1)
    kinds = Counter(it.kind for it in made.events)
    assert kinds["solution"] == len(list(clew.solutions(problem, compiled=False)))
    assert [getattr(made.events[-1], it) for it in COUNTERS] == [getattr(counted, it) for it in COUNTERS]
    assert [getattr(made.result, it) for it in COUNTERS] == [getattr(counted, it) for it in COUNTERS]
    assert kinds["place"] == kinds["undo"] == counted.nodes - 1


def test_a_trace_that_is_cut_counts_by_weight():
    made = clew.trace(queens.problem(5, "mirror"), events=20)
    assert made.result.solutions == 2


def test_text():
    assert str(clew.trace(combinatorics.Budget([8], 6))).splitlines() == [
        "start",
        "  place without 8",
        "    solution ()",
        "  undo without 8",
        "  place with 8",
        "    cut by viable",
        "  undo with 8",
        "The whole tree was searched. Nodes: 3. Attempts: 2. Backtracks: 1. Solutions: 1.",
    ]


def test_compact_text():
    assert clew.trace(Queens(3)).text(compact=True).splitlines()[:-1] == [
        "start",
        "  place 0",
        "    place 2",
        "      dead end",
        "  place 1",
        "    dead end",
        "  place 2",
        "    place 0",
        "      dead end",
    ]


def test_compact_text_has_solutions_and_cuts(cli):
    assert cli("trace", "budget", 8, "--budget", 6, "--compact").out.splitlines()[1:-1] == [
        "  place without 8",
        "    solution ()",
        "  place with 8",
        "    dead end: cut by viable",
    ]


def test_a_root_with_nothing_to_place_is_a_dead_end():
    assert clew.trace(combinatorics.Permutations("a", 2)).text(compact=True).splitlines()[1] == "  dead end"


def test_a_node_at_which_the_trace_is_cut_is_no_dead_end():
    assert "dead end" not in clew.trace(Queens(4), events=4).text(compact=True)


@pytest.mark.filterwarnings("always")
@pytest.mark.parametrize("flags", [["--json"], ["--out", "page.html", "--no-open"]])
def test_only_text_is_compact(cli, flags):
    assert "compact has no effect" in cli("trace", "queens", 4, "--compact", *flags).err


@pytest.mark.parametrize("events", range(1, 30))
def test_a_large_search_is_cut_and_says_so(events):
    made = clew.trace(Queens(4), events=events)
    assert (len(made.events), made.is_cut, made.result.nodes) == (events, True, made.events[-1].nodes)
    assert f"stops at {events} event" in made.text()
    assert f"stops at {events} event" in made.html()


@pytest.mark.parametrize(
    ("problem", "move"),
    [
        (sudoku.problem(TWO), r"\d in r\dc\d"),
        (sudoku.problem(TWO, "reading-order"), r"\d in r\dc\d"),
        (queens.problem(4), r"row \d, column \d"),
        (queens.problem(4, "fewest-options"), r"row \d, column \d"),
        (edge.problem(edge.generate(3)[0]), r"piece \d, turned \d, at row \d, column \d"),
        (edge.problem(edge.generate(3)[0], "border-mrv"), r"piece \d, turned \d, at row \d, column \d"),
    ],
)
def test_built_in_problems_name_their_moves(problem, move):
    label = next(event.label for event in clew.trace(problem, limit=1).events if event.kind == "place")
    assert re.fullmatch(move, label)


def test_the_command_made_the_animation_in_the_readme(cli, tmp_path):
    cli("trace", "queens", 4, "--out", "queens.svg", "--no-open")
    assert (tmp_path / "queens.svg").read_text() == (ROOT / "docs" / "images" / "queens.svg").read_text()
    assert json.loads(cli("trace", ROOT / "examples" / "queens.py", 8, "--events", 5, "--json").out)["is_cut"]
