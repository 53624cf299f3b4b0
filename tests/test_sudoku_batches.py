import itertools
import json
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from sudokus import SEVENTY_EIGHT, TWO, UNIQUE, random_grid

from clew.problems import sudoku

CLASH = "11" + "." * 79
MIXED = "\n".join([UNIQUE, TWO, "oops", CLASH, ".....1..1.43.31.", SEVENTY_EIGHT])


def solved(puzzle):
    return str(sudoku.solve(puzzle).solution)


@pytest.mark.parametrize("workers", [1, 3])
def test_batches_keep_their_order(workers):
    puzzles = [random_grid((3, 3), seed, 0.6, spoil=seed % 3 == 0) for seed in range(200)]
    expected = [sudoku.solve(it).solution for it in puzzles]
    for batch in (puzzles, map(str, puzzles), np.array(puzzles), [it.tolist() for it in puzzles]):
        assert [it.solution for it in sudoku.solve_many(batch, workers=workers)] == expected


@pytest.mark.parametrize("workers", [1, 2])
def test_an_endless_batch_is_read_lazily(workers):
    batch = sudoku.count_many(itertools.cycle([UNIQUE, TWO]), workers=workers)
    assert [it.solutions for it in itertools.islice(batch, 4)] == [1, 2, 1, 2]
    batch.close()


def test_a_file_is_a_path_or_an_open_file(tmp_path):
    (tmp_path / "file.txt").write_text(f"# two\n{UNIQUE}\n{TWO}\n")
    with open(tmp_path / "file.txt") as file:
        assert [it.solutions for it in sudoku.count_many(file)] == [1, 2]
    with pytest.raises(ValueError, match="give Path"):
        sudoku.count_many(str(tmp_path / "file.txt"))


def test_a_genetic_batch_shows_its_best():
    assert [it.closest.blanks for it in sudoku.solve_many([UNIQUE] * 2, "genetic", nodes=400)] == [0, 0]


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_keeps_the_answers_before_it(cli, tmp_path, workers):
    (tmp_path / "file").write_text("\n".join([UNIQUE, TWO, "." * 81, TWO]))
    cli("sudoku", "count", TWO)
    threading.Timer(1.5, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT]).start()
    printed = cli("sudoku", "count", "file", "--workers", workers, status=130)
    assert (printed.out, "2 puzzles in" in printed.err) == ("1\n2\n", True)


def test_arrays():
    arrays = sudoku.count_many([TWO, "oops", CLASH]).arrays()
    assert arrays["status"].tolist() == ["exhausted", "bad_input", "exhausted"]
    assert arrays["solutions"].tolist() == [2, 0, 0]
    assert arrays["solution"].sum(axis=(1, 2)).tolist() == [405, 0, 0]


@pytest.mark.parametrize("workers", [1, 2])
def test_lines_with_no_answer_keep_their_place(cli, tmp_path, workers):
    (tmp_path / "mixed.txt").write_text(MIXED)
    printed = cli("sudoku", "solve", "mixed.txt", "--workers", workers, status=2)
    small, many = solved(".....1..1.43.31."), solved(SEVENTY_EIGHT)
    assert printed.out.splitlines() == [solved(UNIQUE), solved(TWO), "bad input", "no solution", small, many]
    assert "mixed.txt, line 3: this is not a puzzle" in printed.err
    assert "mixed.txt, line 4: no solution: r1c1 and r1c2 both hold 1 in row 1" in printed.err
    assert cli("sudoku", "count", "mixed.txt", status=2).out == "1\n2\nbad input\n0\n2\n78\n"
    assert cli("sudoku", "count", "mixed.txt", "--limit", 2, status=2).out == "1\n2\nbad input\n0\n2\n2\n"
    records = map(json.loads, cli("sudoku", "count", "mixed.txt", "--json", status=2).out.splitlines())
    assert [(it["line"], it["solutions"]) for it in records] == [*enumerate([1, 2, 0, 0, 2, 78], 1)]


def test_the_time_limit_is_for_each_puzzle(cli, tmp_path):
    (tmp_path / "file").write_text(f"{'.' * 81}\n" * 20 + TWO)
    *stopped, last = cli("sudoku", "count", "file", "--time", 0.1, "--workers", 1).out.splitlines()
    assert [it.startswith("at least") for it in stopped] == [True] * 20
    assert last == "2"


def test_one_puzzle(cli, monkeypatch):
    assert cli("sudoku", "solve", UNIQUE).out == solved(UNIQUE) + "\n"
    assert "r1c1 and r1c2" in cli("sudoku", "solve", CLASH, status=1).err
    assert cli("sudoku", "count", CLASH).out == "0\n"
    assert len(set(cli("sudoku", "list", SEVENTY_EIGHT).out.split())) == 78
    assert "80 cells" in cli("sudoku", "solve", UNIQUE[1:], status=2).err
    assert "No such file" in cli("sudoku", "solve", "puzzles_2020_01_hard.txt", status=2).err
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert cli("sudoku", "solve", UNIQUE).out.startswith("+-------+-------+-------+\n| 2 ")


def test_answers_come_while_stdin_is_open_and_ctrl_c_ends_it():
    command = [sys.executable, "-m", "clew", "sudoku", "count", "--workers", "2"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        process.stdin.write(f"{UNIQUE}\n{TWO}\n")
        process.stdin.flush()
        assert [process.stdout.readline() for _ in range(2)] == ["1\n", "2\n"]
        process.stdin.write("." * 81 + "\n")
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert "Traceback" not in process.stderr.read()


def test_a_count_that_reaches_its_limit_is_a_bare_number(cli):
    assert cli("sudoku", "count", SEVENTY_EIGHT, "--limit", 2).out == "2\n"


def test_a_count_that_is_cut_off_says_so(cli):
    assert cli("sudoku", "count", SEVENTY_EIGHT, "--nodes", 2).out.startswith("at least ")


def test_a_clash_is_named_once(cli):
    assert cli("sudoku", "solve", CLASH, status=1).err.count("both hold 1") == 1


def test_the_default_for_a_large_grid_takes_a_seed(cli):
    assert "warning" not in cli("sudoku", "solve", "11" + "." * 254, "--seed", 1, status=1).err


@pytest.mark.parametrize("verb", ["list", "estimate"])
def test_a_declared_variant(cli, tmp_path, verb):
    (tmp_path / "mine.toml").write_text(
        'problem = "sudoku"\n[[variant]]\nname = "mine"\nparent = "reading-order"\ncell = "fewest"\n'
    )
    assert cli("sudoku", verb, ".....1..1.43.31.", "--variant", "mine", "--variants", "mine.toml").out
