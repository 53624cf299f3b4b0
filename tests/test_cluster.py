"""A real scheduler and two worker processes, on loopback. The workers can't import the tests or the examples."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import pytest
from conftest import ROOT
from golomb import Golomb
from odd_options import Failing, Fussy, Orders, Step
from trees import counters

import clew
from clew import study
from clew.problems import edge, queens

HARD = edge.generate(12, seed=3, pins=4)[0]
RESTARTING = edge.VARIANTS["naive-codegen"].child("restarting", restarts=1000)
SCRIPT = """
import sys
import clew
from helper import Base

class Mine(Base):
    def weight(self, row):
        return 2

print(clew.count(Mine(10), cluster=sys.argv[1]).solutions)
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    from distributed import Client

    folder = tmp_path_factory.mktemp("dask")
    file = folder / "scheduler.json"

    def start(*arguments):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--scheduler-file",
            file,
            "--no-dashboard",
        ]
        processes.append(
            subprocess.Popen([*command, "--dashboard-address", "127.0.0.1:0"], cwd=folder, stderr=subprocess.DEVNULL)
        )

    processes = []
    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        with Client(scheduler_file=str(file), timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for it in processes:
            it.kill()
            it.wait()


def test_a_class_in_a_script(cluster, python, tmp_path):
    (tmp_path / "helper.py").write_text((ROOT / "examples" / "queens.py").read_text().replace("Queens", "Base"))
    (tmp_path / "script.py").write_text(SCRIPT)
    assert python("script.py", cluster[0].scheduler.address).stdout == "1448\n"


def test_optimising_and_generated_code(cluster):
    result = clew.minimize(Golomb(9), cluster=cluster[0])
    assert (result.cost, result.optimal) == (44, True)
    puzzle = edge.generate(5)[0]
    assert counters(edge.count(puzzle, cluster=cluster[0])) == counters(edge.count(puzzle))


def test_options_and_errors_that_dask_could_not_pickle(cluster):
    result = clew.count(Orders("enum"), cluster=cluster[0], compiled=False)
    assert counters(result) == counters(clew.count(Orders("enum"), compiled=False))
    assert result.solution[0] is Step.B
    with pytest.raises(Fussy, match="row 3: no good"):
        clew.count(Failing("raise"), cluster=cluster[0], compiled=False)
    with pytest.raises(clew.InputError, match=r"cannot pickle '_thread\.lock'"):
        clew.count(Orders("locks"), cluster=cluster[0], compiled=False)


def test_a_problem_that_a_worker_can_not_load(cluster):
    class Unloadable:
        def __reduce__(self):
            return __import__, ("trees",)

    problem = Orders("enum")
    problem.extra = lambda held=Unloadable(): held  # noqa: B008
    with pytest.raises(clew.InputError, match="a worker can't load the problem: ModuleNotFoundError"):
        clew.count(problem, cluster=cluster[0], compiled=False)


def test_a_study(cluster, tmp_path):
    plan = study.Study(f"{ROOT}/examples/queens.py:Queens", [6, 7, 8], goal="count", nodes=10**6)
    assert [it["solutions"] for it in study.run(plan, tmp_path / "runs.jsonl", cluster=cluster[0])] == [4, 40, 92]


def test_arrays_that_share_memory_still_do(cluster):
    """The general edge matcher writes its tiles to one array, and reads their colours from a view of it."""
    puzzle = edge.generate(4)[0]
    for compiled in (True, False):
        there = edge.count(puzzle, "naive-clean", cluster=cluster[0], compiled=compiled)
        assert counters(there) == counters(edge.count(puzzle, "naive-clean", compiled=False))


def test_restarts(cluster, tmp_path):
    keywords = {"restarts": 50, "cluster": cluster[0], "compiled": False}
    first, again = (clew.solve(Orders("enum"), checkpoint=tmp_path / "saved", **keywords) for _ in range(2))
    assert isinstance(first.solution[0], Step)
    assert again.solution == first.solution
    result = clew.minimize(Golomb(6), **keywords)
    assert (result.cost, result.optimal) == (17, True)
    with pytest.raises(Fussy, match="no good"):
        clew.solve(Failing("raise"), **keywords)


@pytest.mark.parametrize(("variant", "least"), [("beam", 220), (RESTARTING, 50)], ids=["beam", "restarts"])
def test_a_campaign_keeps_the_boards_that_threads_would(cluster, tmp_path, variant, least):
    def kept(name, **keywords):
        edge.solve(HARD, variant, nodes=6000, keep=least, boards=tmp_path / name, **keywords)
        return set((tmp_path / name).read_text().splitlines())

    assert len(kept("threads", workers=2) & kept("cluster", cluster=cluster[0], checkpoint=tmp_path / "saved")) > 2
    assert json.loads((tmp_path / "saved").read_text())["stints"] == 2


def test_workers_leave_a_campaign_whose_coordinator_is_killed(cluster, tmp_path):
    edge.write(HARD, tmp_path / "puzzle.json")
    command = [sys.executable, "-m", "clew", "edge", "solve", tmp_path / "puzzle.json", "--variant=beam", "--time=999"]
    command += ["--memory=5", "--cluster", cluster[0].scheduler.address]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "best score" in process.stderr.readline()
        process.kill()
    for worker in cluster[0].nthreads():
        assert cluster[0].submit(abs, -1, workers=worker, pure=False).result(timeout=100) == 1


def test_a_worker_is_killed_during_a_campaign(cluster, tmp_path):
    client, workers = cluster
    spare = subprocess.Popen(workers[0].args, cwd=tmp_path, stderr=subprocess.DEVNULL)
    try:
        client.wait_for_workers(3, timeout=120)

        def kill_one(result):
            if all(client.processing().values()):
                spare.kill()

        result = edge.solve(HARD, "beam", nodes=9e6, memory=2, cluster=client, progress=kill_one)
        assert spare.wait(5) == -9
    finally:
        spare.kill()
        spare.wait()
    assert result.status == "node_limit"
    assert 8.99e6 < result.nodes <= 9e6


def test_a_worker_is_killed_during_a_count(cluster):
    client, workers = cluster

    def kill_one(result):
        if result.nodes > 2e7:
            workers[0].kill()

    result = queens.count(15, "bitboard", cluster=client, progress=kill_one)
    assert (result.solutions, result.nodes, workers[0].wait(5)) == (2_279_184, 171_129_072, -9)


def test_a_local_cluster(python):
    done = python("-m", "clew", "queens", "count", 12, "--cluster", "local", "--workers", 2, "--json")
    assert (json.loads(done.stdout)["solutions"], "Traceback" in done.stderr) == (14_200, False)


@pytest.mark.parametrize("index", [0, 1], ids=["by hand", "SLURM"])
def test_the_manuals_scripts(index, tmp_path):
    """On loopback, with one worker and a small count."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    page = (ROOT / "docs" / "how-to" / "clusters.md").read_text()
    script = [block for block in re.findall(r"(?s)```sh\n(.*?)```", page) if "dask" in block][index]
    changes = {r"10\.0\.0\.1": "127.0.0.1", "8786": port, "--nworkers 8": "--nworkers 1", r"count \d+": "count 10"}
    for pattern, replacement in changes.items():
        script = re.sub(pattern, str(replacement), script)
    stand_ins = {
        "hostname": "echo 127.0.0.1",
        "srun": 'exec "$@"',
        "dask": f'exec "{sys.executable}" -m dask "$@"',
        # On a busy machine, the scheduler may take longer to start than clew waits.
        "clew": f'until (: </dev/tcp/127.0.0.1/{port}); do sleep 0.2; done; exec "{sys.executable}" -m clew "$@"',
    }
    for name, body in stand_ins.items():
        (tmp_path / name).write_text(f"#!/usr/bin/env bash\n{body}\n")
        (tmp_path / name).chmod(0o755)
    variables = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    with (tmp_path / "out").open("w") as out:
        shell = subprocess.Popen(["bash", "-c", script], cwd=tmp_path, env=variables, stdout=out, process_group=0)
        try:
            assert shell.wait(timeout=120) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
    assert (tmp_path / "out").read_text() == "724\n"


def test_sigterm_to_all_of_a_local_cluster():
    command = [sys.executable, "-m", "clew", "queens", "count", "20", "--time=99", "--cluster=local", "--workers=2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, process_group=0) as run:
        while " 0 nodes" in run.stderr.readline():
            pass
        os.killpg(run.pid, signal.SIGTERM)
        out, err = run.communicate(timeout=100)
    assert (run.returncode, out[:9]) == (130, "at least ")
    assert [it[:12] for it in err.splitlines() if "% done" not in it] == ["interrupted:"]


def test_a_missing_extra_names_its_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install '.[cluster]'" in cli("queens", "count", 8, "--cluster", "local", status=2).err
