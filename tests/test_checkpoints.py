import copy
import errno
import json
import random
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from conftest import ROOT
from golomb import Golomb
from hypothesis import given, settings
from hypothesis import strategies as st
from queens import Queens
from trees import counters, trees, walk

import clew
from clew.problems import edge

FOURTEEN = {"solutions": 365_596, "nodes": 27_358_553, "backtracks": 26_992_957}


@given(trees, st.integers(20, 200))
@settings(max_examples=10)
def test_a_count_in_many_runs(tmp_path, tree, nodes):
    file = tmp_path / "saved.json"
    file.unlink(missing_ok=True)
    for workers in (1, 3, 2) * 500:
        if (result := clew.count(tree, checkpoint=file, nodes=nodes, workers=workers)).status == "exhausted":
            break
    expected = walk(copy.deepcopy(tree))
    assert (counters(result), result.score) == (counters(expected), expected.score)
    assert result.solution in (expected.found or [None])
    assert counters(clew.count(tree, checkpoint=file)) == counters(result)


def test_an_optimiser_in_many_runs(tmp_path):
    results = [
        clew.minimize(Golomb(8), checkpoint=tmp_path / "saved", nodes=400, workers=1 + it % 2) for it in range(40)
    ]
    assert (results[0].optimal, results[-1].optimal, results[-1].cost, results[-1].solution[-1]) == (
        False,
        True,
        34,
        34,
    )


class Fickle(clew.Problem):
    """Five digits, where the place that each depth fills depends on the incumbent."""

    def __init__(self):
        self.at, self.digits = np.zeros(5, int), np.zeros(5, int)

    def options(self, depth):
        blanks = np.flatnonzero(self.digits == 0)
        self.at[depth] = blanks[self.incumbent % len(blanks)]
        return range(3, 0, -1)

    def choose(self, depth, digit):
        self.digits[self.at[depth]] = digit

    def undo(self, depth, digit):
        self.digits[self.at[depth]] = 0

    def complete(self, depth):
        return depth == 5

    def cost(self, depth):
        return int(np.abs(self.digits - [1, 2, 3, 1, 2]).sum()) + 7

    def solution(self):
        return self.digits.tolist()


def test_the_best_solution_is_rebuilt_under_the_incumbents_that_it_saw(tmp_path):
    for _ in range(2):
        assert clew.minimize(Fickle(), checkpoint=tmp_path / "saved", compiled=False).solution == [1, 2, 3, 1, 2]


@pytest.mark.parametrize(
    ("old", "new"),
    [("(row + 1) * 2", "row + 1 * 2"), ("BONUS = 0", "BONUS = 1"), ("LATE = 99", "LATE = 98"), ("at(99)", "at(98)")],
)
def test_edits_that_show_only_deep_in_the_tree(cli, tmp_path, old, new):
    source = (ROOT / "examples" / "queens.py").read_text() + (
        "LATE = 99\n"
        "def at(limit):\n    return lambda it: it < limit\n"
        "class Mine(Queens):\n    BONUS = 0\n    fits = staticmethod(at(99))\n"
        "    def viable(self, row):\n        return self.fits((row + 1) * 2 + self.BONUS) and row < LATE\n"
    )
    command = "run", "mine.py:Mine", 8, "--count", "--interpreted", "--nodes", 50, "--checkpoint", "saved"
    (tmp_path / "mine.py").write_text(source)
    cli(*command)
    cli(*command)
    (tmp_path / "mine.py").write_text(source.replace(old, new))
    assert "code has changed" in cli(*command, status=2).err


def test_generated_code_in_many_runs(tmp_path):
    puzzle = edge.generate(5, seed=1)[0]
    whole = edge.count(puzzle)
    results = [
        edge.count(puzzle, checkpoint=tmp_path / "saved", nodes=whole.nodes // 5, workers=1 + it % 3) for it in range(7)
    ]
    assert (counters(results[-1]), results[-1].solution.is_perfect) == (counters(whole), True)


def saved_nodes(file):
    return json.loads(file.read_text())["counters"]["nodes"] if file.exists() else 0


def started(file, workers):
    """The command, once it has saved some progress."""
    arguments = [
        "queens",
        "count",
        "14",
        "--variant",
        "random-order",
        "--json",
        "--checkpoint",
        file,
        "--workers",
        str(workers),
    ]
    before = saved_nodes(file)
    process = subprocess.Popen(
        [sys.executable, "-m", "clew", *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    while process.poll() is None and saved_nodes(file) == before:
        time.sleep(0.005)
    return process


def test_killed_again_and_again(tmp_path):
    draw, file = random.Random(0), tmp_path / "saved.json"
    for workers in (1, 2, 1):
        with started(file, workers) as process:
            time.sleep(draw.uniform(0, 0.05))
            process.kill()
    assert 0 < saved_nodes(file) < FOURTEEN["nodes"]
    with started(file, 2) as process:
        printed = process.stdout.read()
    assert json.loads(printed).items() >= FOURTEEN.items()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_all_that_was_done(tmp_path, stop):
    with started(tmp_path / "saved.json", 1) as process:
        process.send_signal(stop)
        result = json.loads(process.stdout.read())
    assert (process.returncode, result["status"], result["nodes"]) == (
        130,
        "interrupted",
        saved_nodes(tmp_path / "saved.json"),
    )


def test_a_full_disk_leaves_the_checkpoint_whole(tmp_path, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = tmp_path / "saved.json"
    clew.count(Queens(9), checkpoint=file, nodes=1000)
    before = file.read_bytes()
    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="No space left"):  # noqa: PT031
        patch.setattr("os.fsync", no_space)
        assert clew.count(Queens(9), checkpoint=file).solutions == 352
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (before, [file])
    assert clew.count(Queens(9), checkpoint=file).nodes == 8394


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ("queens count 9 --variant pruned", "it is of 8 queens, and this is 9 queens"),
        ("queens count 8 --variant mirror", "the variant pruned, and this is mirror"),
        ("queens solve 8 --variant pruned", "of a count, and this is a solve"),
        ("queens count 8 --variant pruned --shuffle", "another order"),
        ("subsets count 8", "and this is subsets"),
    ],
)
def test_another_search_is_refused(cli, tmp_path, other, reason):
    cli("queens", "count", 8, "--variant", "pruned", "--nodes", 50, "--checkpoint", "saved")
    before = (tmp_path / "saved").read_bytes()
    assert reason in cli(*other.split(), "--checkpoint", "saved", status=2).err
    assert (tmp_path / "saved").read_bytes() == before


def test_a_users_class_is_known_by_its_data_and_code(cli, tmp_path):
    file, source = tmp_path / "mine.py", (ROOT / "examples" / "queens.py").read_text()
    command = "--count", "--interpreted", "--nodes", 50, "--checkpoint", "saved"
    file.write_text(source)
    cli("run", file, 8, *command)
    assert "another instance" in cli("run", file, 9, *command, status=2).err
    file.write_text(source.replace("return row == self.n", "return row == self.n  # a comment"))
    cli("run", file, 8, *command)
    file.write_text(source.replace("return row == self.n", "return row >= self.n"))
    assert "code has changed" in cli("run", file, 8, *command, status=2).err


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda it: it[:200], "not whole JSON"),
        (lambda it: it.replace('"nodes": 50', '"nodes": 51'), "checksum does not match"),
        (lambda it: it.replace('"version": 2', '"version": 3'), "needs a newer clew"),
        (lambda it: "my notes", "not a checkpoint"),
        (lambda it: "", "empty"),
    ],
)
def test_a_damaged_checkpoint_is_refused(tmp_path, damage, reason):
    file = tmp_path / "saved"
    clew.count(Queens(8), checkpoint=file, nodes=50)
    file.write_text(text := damage(file.read_text()))
    with pytest.raises(clew.InputError, match=reason):
        clew.count(Queens(8), checkpoint=file)
    assert file.read_text() == text


def test_what_takes_no_checkpoint_says_so(cli, tmp_path):
    (tmp_path / "two").write_text(".....1..1.43.31.\n" * 2)
    assert "is for one puzzle" in cli("sudoku", "solve", "two", "--checkpoint", "saved", status=2).err
    assert "can't save" in cli("queens", "count", 8, "--checkpoint", "nowhere/saved", status=2).err
