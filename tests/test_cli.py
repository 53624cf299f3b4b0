import json
import signal
import subprocess
import sys

import pytest
from conftest import ROOT

from clew.problems import edge

QUEENS = ROOT / "examples" / "queens.py"
STATISTICS = {"status", "solutions", "nodes", "attempts", "backtracks", "max_depth", "depth_at_stop", "seconds"}


def test_help_loads_no_compiler(python):
    imports = python("-X", "importtime", "-m", "clew", "--help").stderr
    assert "clew.problems.edge.kind" in imports
    assert "numba" not in imports
    assert "llvmlite" not in imports


def test_queens(cli):
    assert cli("queens", "count", 8).out == "92\n"
    assert cli("queens", "count", 8, "--nodes", "1e2").out.startswith("at least ")
    assert cli("queens", "list", 4).out == "1 3 0 2\n2 0 3 1\n"
    assert cli("queens", "solve", 4, "--variant", "pruned").out == ". Q . .\n. . . Q\nQ . . .\n. . Q .\n1 3 0 2\n"
    assert cli("queens", "solve", 3, status=1).out == "no solution\n"
    assert "no solution" not in cli("queens", "solve", 30, "--nodes", 5).out
    assert json.loads(cli("queens", "count", 8, "--json").out).keys() >= STATISTICS | {"compile_seconds"}


def test_run(cli, tmp_path):
    assert cli("run", f"{QUEENS}:Queens", 6, "--count").out == "4\n"
    assert cli("run", QUEENS, "n=4", "--list", "--interpreted").out == "(1, 3, 0, 2)\n(2, 0, 3, 1)\n"
    assert cli("run", QUEENS, 8, "--json", "--out", "result.json").out == ""
    assert json.loads((tmp_path / "result.json").read_text())["nodes"] == 114


def test_run_shows_the_users_exception_and_none_of_clew(cli, tmp_path):
    (tmp_path / "wrong.py").write_text(QUEENS.read_text().replace("range(self.n)", "range(self.n + 1)"))
    error = cli("run", "wrong.py:Queens", 4, status=2).err
    assert "IndexError: index 4 is out of bounds" in error
    assert "self.column[col]" in error
    assert "engine" not in error


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "missing.py:A"], "missing.py: No such file"),
        (["run", f"{QUEENS}:Kings"], "there is no class Kings; it has Queens"),
        (["run", QUEENS], "missing a required argument: 'n'"),
        (["run", QUEENS, 4, "--cuont"], "there is no option --cuont"),
        (["queens", "count", 0], "from 1 to 10,000"),
        (["queens", "count", 8, "--time", -1], "time must be"),
        (["edge", "solve", "missing.json"], "missing.json: No such file"),
        (["edge", "solve", "--variant", "naive-clen"], "Did you mean naive-clean?"),
        (["edge", "solve", "--out", "no/folder.json"], "there is no folder no"),
        (["edge", "score", "https://e2.bucas.name/#puzzle=x"], "no board_edges"),
        (["edge", "generate", "--size", "big"], "a size is a number"),
    ],
)
def test_bad_input_is_one_line(cli, arguments, message):
    printed = cli(*arguments, status=2)
    assert printed.out == ""
    assert message in printed.err.splitlines()[-1]
    assert "Traceback" not in printed.err


def test_generate_solve_score(cli, tmp_path):
    cli("edge", "generate", "--size", "5x4", "--pins", 2, "--seed", 3, "--out", "puzzle.json")
    result = json.loads(cli("edge", "solve", "puzzle.json", "--json", "--out", "board.json").out)
    assert result.keys() >= STATISTICS
    assert (result["status"], result["score"], result["breaks"], result["max_depth"]) == ("solved", 31, 0, 20)
    (tmp_path / "result.json").write_text(json.dumps(result))
    for board in ("board.json", "result.json", result["url"]):
        scored = json.loads(cli("edge", "score", board, "--puzzle", "puzzle.json", "--json").out)
        assert (scored["score"], scored["legal"]) == (31, True)
    cli("edge", "generate", "--size", "5x4", "--out", "other.json")
    assert "is no piece of the puzzle" in cli("edge", "score", "board.json", "--puzzle", "other.json", status=1).out


def test_solve_with_no_puzzle_shows_a_board_its_score_and_its_url(cli):
    *drawing, score, url = cli("edge", "solve").out.splitlines()
    board = edge.read_board(url)
    assert board.is_perfect
    assert (len(drawing), score) == (board.height, f"score {board.score} of {board.score}: perfect")


def test_standard_input(python):
    text = edge.convert(edge.generate(3)[0], "pieces")
    assert int(python("-m", "clew", "edge", "count", "-", stdin=text).stdout) % 4 == 0


@pytest.mark.parametrize("variant", ["naive-clean", "naive-codegen"])
def test_ctrl_c_prints_and_saves_the_best_board(tmp_path, variant):
    puzzle, _ = edge.generate(16, pins=3)
    edge.write(puzzle, tmp_path / "puzzle.json")
    command = [sys.executable, "-m", "clew", "edge", "solve", "puzzle.json", "--json", "--out", "best.json"]
    with subprocess.Popen(
        [*command, "--variant", variant],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert "best score" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, result["status"]) == (130, "interrupted")
    assert edge.read_board(tmp_path / "best.json", puzzle).score == result["score"] > 200


def test_an_optimum_does_not_claim_the_whole_tree(cli):
    start = (1, 2, 0, *range(3, 16))
    printed = cli(
        "run", ROOT / "examples" / "fifteen.py", start, "--minimize", "--method", "deepening", "--interpreted"
    )
    assert "proved the optimum" in printed.err
    assert "whole tree" not in printed.err


def test_a_count_that_ends_has_searched_the_whole_tree(cli):
    assert "searched the whole tree" in cli("run", QUEENS, 4, "--count", "--interpreted").err


@pytest.mark.parametrize(("colours", "start"), [(3, "https://"), (40, "{")])
def test_edge_lists_boards_that_it_can_read(cli, tmp_path, colours, start):
    puzzle, _ = edge.generate(3 if colours == 3 else 6, inner_colours=colours)
    edge.write(puzzle, tmp_path / "puzzle.json")
    lines = cli("edge", "list", "puzzle.json").out.splitlines()
    assert len(set(lines)) == edge.count(puzzle).solutions
    assert lines[0].startswith(start)
    (tmp_path / "board.txt").write_text(lines[0])
    assert "perfect" in cli("edge", "score", "board.txt", "--puzzle", "puzzle.json").out


def test_edge_lists_board_json(cli, tmp_path):
    edge.write(edge.generate(3, inner_colours=3)[0], tmp_path / "puzzle.json")
    listed = json.loads(cli("edge", "list", "puzzle.json", "--limit", 1, "--json").out)
    (tmp_path / "board.json").write_text(json.dumps(listed["solution"]))
    assert "perfect" in cli("edge", "score", "board.json", "--puzzle", "puzzle.json").out


FLAGGED = """
import clew

class Picks(clew.Problem):
    def __init__(self, word, wide=True):
        self.word, self.wide = word, wide
    def options(self, depth):
        return [self.word, "extra"] if self.wide else [self.word]
    def choose(self, depth, option):
        pass
    def complete(self, depth):
        return depth == 1

def down(n, wide=True):
    return down(n - 1, wide) if n else wide
"""


@pytest.mark.parametrize("word", ["false", "wide=false", "wide=FALSE", "wide=False"])
def test_false_means_false_where_the_default_is_a_bool(cli, tmp_path, word):
    (tmp_path / "flagged.py").write_text(FLAGGED)
    assert cli("run", "flagged.py:Picks", "false", word, "--list", "--interpreted").out == "('false',)\n"
    assert "Solutions: 1." in cli("trace", "flagged.py:Picks", "a", word).out
    assert "\nreturn False\n" in cli("trace", "flagged.py:down", 1, word).out


def test_run_says_how_to_run_a_plain_function(cli, tmp_path):
    (tmp_path / "flagged.py").write_text(FLAGGED)
    assert "use `clew fast SCRIPT.py`" in cli("run", "flagged.py:down", 1, status=2).err
