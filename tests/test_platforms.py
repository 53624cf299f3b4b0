"""What clew may not assume of the machine, the shell, or the other code in its process."""

import errno
import os
import signal
import subprocess
import sys

import loky
import pytest
from conftest import ROOT
from sudokus import TWO

from clew import study
from clew.running.cores import cores

posix = pytest.mark.skipif(os.name != "posix", reason="it needs a POSIX shell and signals")
CLEW = f'"{sys.executable}" -m clew'
# Presses Ctrl-C in the whole process group, when the process that is named imports NumPy.
PRESSING = """
import os, signal, sys

def hook(event, arguments):
    if event == "import" and arguments[0] == "numpy" and ("--multiprocessing-fork" in sys.orig_argv) == %s:
        os.killpg(0, signal.SIGINT)

sys.addaudithook(hook)
"""
HIGHS = f"""
import highspy
from clew.problems import sudoku

def own():
    model = highspy.Highs()
    model.setOptionValue("output_flag", False)
    model.setOptionValue("threads", 2)
    model.maximize(model.addIntegral(0, 3))
    return model.getObjectiveValue()

def clews():
    return sudoku.count("{TWO}", "ilp").solutions

print(*(it() for it in (%s)))
"""


def test_the_cores_are_those_that_loky_finds(monkeypatch):
    assert cores() == loky.cpu_count()
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert cores() == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has cgroups")
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000\n"}, 8),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu.max": "5000000 100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
    ],
)
def test_the_cores_are_within_a_quota(tmp_path, monkeypatch, files, expected):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr("clew.running.cores.CGROUP", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(8)))
    monkeypatch.delenv("LOKY_MAX_CPU_COUNT", raising=False)
    assert cores() == expected


@posix
@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK])
def test_a_study_runs_where_there_is_no_lock(tmp_path, monkeypatch, number):
    def flock(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr("fcntl.flock", flock)
    with pytest.warns(UserWarning, match="can't be locked"):
        [record] = study.run(study.Study("queens", [6], ["pruned"], goal="count", nodes=999), tmp_path / "runs")
    assert record["solutions"] == 4


def test_stdout_may_lack_a_character(python):
    done = python("-m", "clew", "cover", "solve", ROOT / "tests" / "inputs" / "symbols.dlx", PYTHONIOENCODING="cp1252")
    assert done.stdout == "\\u2605 \\u25cf\n"


@posix
@pytest.mark.parametrize(
    ("command", "status", "out", "err"),
    [
        ("queens count 6 >&-", 2, "", "clew: output: it is closed\n"),
        ("queens count 6 2>&-", 0, "4\n", ""),
        ("sudoku solve <&-", 2, "", "clew: stdin: Bad file descriptor\n"),
    ],
)
def test_a_closed_stream(command, status, out, err):
    done = subprocess.run(f"{CLEW} {command}", shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (status, out, err)


@posix
@pytest.mark.parametrize("in_a_worker", [False, True])
def test_ctrl_c_during_imports_is_one_line(tmp_path, in_a_worker):
    (tmp_path / "sitecustomize.py").write_text(PRESSING % in_a_worker)
    (tmp_path / "study.toml").write_text('problem = "queens"\ninstances = [30]\ngoal = "count"\ntime = 50')
    done = subprocess.run(
        [sys.executable, "-m", "clew", "study", "run", "study.toml", "--workers", "1"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        process_group=0,
    )
    assert done.returncode == 128 + signal.SIGINT
    [line] = done.stderr.strip().splitlines()
    assert "interrupted" in line


@pytest.mark.parametrize(("order", "printed"), [("own, clews", "3.0 2\n"), ("clews, own", "2 3.0\n")])
def test_highs_is_shared_with_the_users_own_models(python, order, printed):
    assert python("-c", HIGHS % order).stdout == printed


def test_importing_clew_offers_what_it_did(python):
    script = "from clew import *; import clew; print(Problem is clew.Problem, 'count' in dir(clew), hasattr(clew, 'x'))"
    assert python("-c", script).stdout == "True True False\n"


FORKING = """
import mmap, os, clew

vars(mmap).pop("MADV_HUGEPAGE", None)
clew.fast(lambda: 0, compiled=True)()
os.wait() if os.fork() else os._exit(0)
"""


@posix
def test_a_process_with_a_heap_can_fork_where_there_are_no_huge_pages(python):
    """The heap's regions then merge into one mapping, which is larger than the machine's memory."""
    python("-c", FORKING)
