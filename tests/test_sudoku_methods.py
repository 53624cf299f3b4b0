import csv
import json
import sys
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sudokus import SEVENTY_EIGHT, TWO, UNIQUE, brute_force, random_grid

import clew
from clew import study
from clew.problems import sudoku
from clew.problems.sudoku.answers import COUNTERS
from clew.problems.sudoku.learning import search as learning

EXACT = [name for name, it in sudoku.VARIANTS.items() if it.family != "genetic"]
QUICK = [it for it in EXACT if it != "ilp"]
seeds = st.integers(0, 10**6)


def counters(result):
    return result.status, result.solution, *(getattr(result, it) for it in COUNTERS)


@pytest.mark.parametrize("variant", EXACT)
def test_known_counts(variant):
    known = {"11" + "." * 79: 0, TWO: 2, ".....1..1.43.31.": 2, UNIQUE: 1}
    for puzzle, count in (known | ({SEVENTY_EIGHT: 78, "." * 16: 288} if variant != "ilp" else {})).items():
        result = sudoku.count(puzzle, variant)
        assert (result.status, result.solutions) == ("exhausted", count)


@pytest.mark.parametrize("variant", ["fewest-options", "propagation", "vector", "learning"])
def test_published_counts(sudoku_data, variant):
    file = sudoku_data / "sets" / "tdoku_counts.txt"
    for line, result in zip(file.read_text().split(), sudoku.count_many(file, variant), strict=True):
        _, count, *solution = line.split(":")
        assert (result.status, result.solutions) == ("exhausted", int(count))
        assert not solution or str(result.solution) == solution[0]


def test_textbook_nodes(sudoku_data):
    with open(sudoku_data / "textbook_nodes.tsv") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            assert sudoku.solve(row["puzzle"], "reading-order").nodes == int(row["reading_order_nodes"])
            assert sudoku.solve(row["puzzle"], "fewest-options").nodes == int(row["fewest_options_nodes"])


@pytest.mark.parametrize(("box", "share"), [((2, 2), 0.8), ((3, 2), 0.7), ((3, 3), 0.58), ((3, 4), 0.42)])
@settings(max_examples=15)
@given(seed=seeds, spoil=st.booleans(), marks=st.booleans())
def test_exact_methods_agree_with_brute_force(box, share, seed, spoil, marks):
    puzzle = random_grid(box, seed, share, spoil, marks)
    expected = [] if puzzle.clash() else brute_force(puzzle)
    for variant in (it for it in QUICK if it != "vector" or puzzle.side <= 9):
        result = sudoku.count(puzzle, variant)
        assert result.solutions == len(expected), variant
        assert result.solution is None or result.solution.cells in expected
    assert sudoku.count(puzzle, "ilp", limit=3).solutions == min(3, len(expected))
    assert sorted(it.cells for it in sudoku.solutions(puzzle)) == sorted(expected)


@pytest.mark.parametrize("box", [(2, 2), (3, 2), (2, 4), (3, 3)])
@pytest.mark.parametrize("limits", [{"limit": 1}, {"limit": 7}, {"nodes": 5}, {"nodes": 40}], ids=str)
def test_vector_searches_the_tree_of_its_readable_variant(box, limits):
    puzzles = [random_grid(box, seed, 0.72, spoil=seed % 2, marks=seed % 9 == 0) for seed in range(100)]
    fast, readable = (list(sudoku.count_many(puzzles, it, **limits)) for it in ("vector", "propagation"))
    assert list(map(counters, fast)) == list(map(counters, readable))


@given(seed=seeds)
@settings(max_examples=20)
def test_lanes_that_share_a_count_match_the_readable_variant(seed):
    puzzle = random_grid((3, 3), seed, 0.62)
    assert counters(sudoku.count(puzzle, "vector")) == counters(sudoku.count(puzzle, "propagation"))


def test_vector_on_a_cpu_without_avx2(python):
    printed = python("-m", "clew", "sudoku", "count", SEVENTY_EIGHT, "--json", CLEW_CPU="generic").stdout
    assert [json.loads(printed)[it] for it in ("solutions", "nodes")] == [78, sudoku.count(SEVENTY_EIGHT).nodes]


@pytest.mark.parametrize("variant", ["fewest-options", "propagation", "vector", "learning"])
def test_compiled_equals_interpreted(variant):
    compiled, interpreted = (sudoku.count(SEVENTY_EIGHT, variant, compiled=it) for it in (True, False))
    assert (compiled.compiled, interpreted.compiled) == (True, False)
    assert counters(compiled) == counters(interpreted)


def test_each_rule_saves_nodes():
    puzzles = list(islice(sudoku.Generator(), 200))
    nodes = [
        sudoku.count_many(puzzles, it).arrays()["nodes"].sum()
        for it in ("fewest-options", "naked-singles", "hidden-singles", "locked-candidates")
    ]
    for before, after in pairwise(nodes):
        assert after < 0.9 * before


def test_learning_stays_exact_while_it_restarts_and_forgets(monkeypatch):
    monkeypatch.setattr(learning, "CONFLICTS_BETWEEN_RESTARTS", 2)
    monkeypatch.setattr(learning, "FIRST_CLAUSE_LIMIT", 3)
    monkeypatch.setattr(learning, "CLAUSE_LIMIT_STEP", 1)
    cells = [0, *sudoku.as_grid(UNIQUE).cells[1:]]
    result = sudoku.count(cells, "learning", compiled=False)
    assert result.backtracks > 8
    assert result.solutions == sudoku.count(cells).solutions > 1


@pytest.mark.parametrize("side", [10, 16, 25])
def test_large_grids(side):
    full = sudoku.solve([0] * side**2, seed=side).solution
    puzzle = full.filled(full.cells * (np.random.default_rng(0).random(side**2) < 0.46))
    assert sudoku.is_solution(sudoku.solve(puzzle, nodes=10**6).solution, puzzle)


@pytest.mark.parametrize("variant", [*EXACT, "genetic"])
def test_a_stopped_search_says_so(variant):
    if variant == "genetic":
        assert sudoku.solve(UNIQUE, variant, nodes=450).nodes == 450
        assert sudoku.solve(UNIQUE, variant, time=0).status == "time_limit"
    else:
        assert sudoku.count("." * 81, variant, nodes=3).status == "node_limit"
        assert sudoku.count("." * 81, variant, time=0.05).status == "time_limit"


@pytest.mark.parametrize("variant", sudoku.VARIANTS)
def test_clashing_givens_are_named(variant):
    result = sudoku.solve("7" + "." * 9 + "7" + "." * 70, variant)
    assert (result.status, result.solutions, result.nodes) == ("exhausted", 0, 1)
    assert result.reason == "r1c1 and r2c2 both hold 7 in box 1"


@given(seed=seeds)
def test_the_checker_refuses_wrong_answers(seed):
    draw = np.random.default_rng(seed)
    full = random_grid([(2, 3), (3, 3), (4, 4)][seed % 3], seed, 0)
    empty, side = full.filled([0] * len(full.cells)), full.side
    assert sudoku.is_solution(full, full)
    assert not sudoku.is_solution(full, full.filled(np.array(full.cells) % side + 1))
    assert not sudoku.is_solution(full.filled((np.add.outer(range(side), range(side)) % side + 1).ravel()), empty)
    for axes in ((0, 1), (1, 0)):
        rows = np.array(full)
        view, line = rows.transpose(axes), draw.integers(side)
        view[line, :2] = view[line, 1::-1].copy()
        assert not sudoku.is_solution(full.filled(rows.ravel()), empty)
    assert not sudoku.is_solution(full, replace(empty, marks=(1,) * side**2))


@pytest.mark.parametrize("to", ["lp", "mps"])
def test_exported_models_solve_elsewhere(to, cli):
    import highspy

    cli("sudoku", "export", UNIQUE, "--out", f"model.{to}")
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.readModel(f"model.{to}")
    model, puzzle = highs.getLp(), sudoku.as_grid(UNIQUE)
    assert (model.num_col_, model.num_row_) == (729, 4 * 81 + 81 - puzzle.blanks)
    assert set(model.integrality_) == {highspy.HighsVarType.kInteger}
    highs.run()
    chosen = sorted(name for name, it in zip(model.col_names_, highs.getSolution().col_value, strict=True) if it > 0.5)
    assert "".join(it[-1] for it in chosen) == str(sudoku.solve(puzzle).solution)


def test_a_missing_extra_names_its_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "highspy", None)
    assert "pip install '.[ilp]'" in cli("sudoku", "solve", UNIQUE, "--variant", "ilp", status=2).err


@pytest.mark.parametrize("variant", [it for it in sudoku.VARIANTS if it.startswith("genetic")])
def test_genetic_solves_thirty_blanks(variant):
    puzzle = sudoku.generate(blanks=30, seed=5)
    results = [sudoku.solve(puzzle, variant, seed=seed) for seed in range(10)]
    assert sum(it.status == "solved" for it in results) >= 8
    assert results[0].history == sudoku.solve(puzzle, variant, seed=0).history != results[1].history


def test_genetic_gives_up_and_shows_its_best(cli, tmp_path):
    result = sudoku.solve(UNIQUE, sudoku.VARIANTS["genetic"].child("brief", generations=5))
    assert (result.status, result.solution, len(result.history)) == ("gave_up", None, 5)
    assert result.score == sum(len({result.closest.cells[it] for it in unit}) for unit in result.closest.shape.units)
    printed = cli("sudoku", "solve", "123....4........", "--variant", "genetic", "--plot", "plot.svg").out
    assert printed.startswith("gave_up; the best grid has")
    assert "generation" in (tmp_path / "plot.svg").read_text()
    with pytest.raises(clew.InputError, match="can't count"):
        sudoku.count(UNIQUE, "genetic")


def test_a_study_compares_methods_and_plots_generations(tmp_path):
    (tmp_path / "two.txt").write_text(f"{TWO}\n{TWO[::-1]}\n")
    instances = [{"blanks": 30, "count": 2}, "two.txt", TWO]
    plan = study.Study(
        "sudoku", instances, ["fewest-options", "vector", "genetic", "genetic-pairs"], nodes=10**5, folder=tmp_path
    )
    records = study.run(plan, tmp_path / "runs.jsonl")
    assert [it["status"] for it in records] == ["solved"] * 20
    study.report(tmp_path / "runs.jsonl", tmp_path)
    assert "score by generation" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("variant", "keywords", "message"),
    [
        (None, {"method": "nonsense"}, "nonsense"),
        ("learning", {"method": "deepening"}, "a method of its own"),
        ("learning", {"checkpoint": "saved"}, "takes no checkpoint"),
    ],
)
def test_a_clash_excuses_no_bad_request(variant, keywords, message):
    with pytest.raises(clew.InputError, match=message):
        sudoku.solve("11" + "." * 14, variant, **keywords)


@pytest.mark.parametrize(("nodes", "status"), [(399, "node_limit"), (401, "gave_up")])
def test_genetic_gives_up_only_after_its_last_generation(nodes, status):
    brief = sudoku.VARIANTS["genetic"].child("brief", generations=2)
    assert sudoku.solve(UNIQUE, brief, nodes=nodes).status == status


@pytest.mark.parametrize(
    ("keywords", "status"),
    [({}, "exhausted"), ({"limit": 1}, "solved"), ({"nodes": 1}, "node_limit"), ({"time": 0}, "time_limit")],
)
def test_why_ilp_stops(keywords, status):
    assert sudoku.count(".....1..1.43.31.", "ilp", **keywords).status == status


def test_a_variant_with_no_tree_has_no_problem():
    with pytest.raises(clew.InputError, match="learning is no search of a fixed tree"):
        sudoku.problem(UNIQUE, "learning")
