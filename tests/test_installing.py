import json
import subprocess
import sys
import zipfile

from conftest import ROOT


def test_the_wheel_solves_a_puzzle_outside_the_checkout(python, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT], check=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as contents:
        contents.extractall(tmp_path / "site")
    path = tmp_path / "site"
    assert python("-c", "import clew; print(clew.__file__)", PYTHONPATH=path).stdout.startswith(str(path))
    assert json.loads(python("-m", "clew", "edge", "solve", "--json", PYTHONPATH=path).stdout)["status"] == "solved"
