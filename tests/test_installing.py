import json
import os
import subprocess
import sys
import zipfile

import pytest
from conftest import ROOT

# Fails if the runtime has to be compiled.
LOADING = """
from unittest import mock
from clew.compiler import loading

with mock.patch.object(loading, "compiled_runtime", side_effect=SystemExit("compiling")):
    loading.runtime()
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT], check=True)
    [built] = folder.glob("*.whl")
    return built


@pytest.fixture
def path(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as contents:
        contents.extractall(tmp_path / "site")
    return tmp_path / "site"


def test_the_wheel_solves_a_puzzle_outside_the_checkout(python, path):
    assert python("-c", "import clew; print(clew.__file__)", PYTHONPATH=path).stdout.startswith(str(path))
    assert json.loads(python("-m", "clew", "edge", "solve", "--json", PYTHONPATH=path).stdout)["status"] == "solved"


def test_the_wheel_brings_its_runtime(python, path, tmp_path):
    python("-c", LOADING, PYTHONPATH=path, CLEW_CACHE_DIR=tmp_path / "empty")
    script = ROOT / "examples" / "plain_queens.py"
    done = python("-m", "clew", "fast", script, 8, PYTHONPATH=path, CLEW_CACHE_DIR=tmp_path / "empty")
    assert done.stdout == "92\n"
    assert "compiled count_queens" in done.stderr


@pytest.mark.parametrize("changed", ["compiler/runtime/heap.py", "native/machine.py", "compiler/runtime.clew-code"])
def test_a_stale_or_damaged_runtime_is_not_used(python, path, tmp_path, changed):
    with open(path / "clew" / changed, "a") as file:
        file.write("\n")
    assert python("-c", LOADING, status=1, PYTHONPATH=path, CLEW_CACHE_DIR=tmp_path / "empty").stderr == "compiling\n"


@pytest.mark.skipif(os.environ.get("CLEW_CPU") == "generic", reason="the wheel is then built for that CPU")
def test_a_runtime_for_another_cpu_is_not_used(python, path, tmp_path):
    done = python("-c", LOADING, status=1, PYTHONPATH=path, CLEW_CACHE_DIR=tmp_path / "empty", CLEW_CPU="generic")
    assert done.stderr == "compiling\n"
