"""A file is replaced only by a result, in the format that its ending asks for. No option is dropped in silence."""

import json
import signal
import subprocess
import sys

import pytest
from conftest import ROOT
from sudokus import UNIQUE

import clew
from clew.problems import edge, sudoku

QUEENS = ROOT / "examples" / "queens.py"


@pytest.fixture
def kept(tmp_path):
    (tmp_path / "keep.txt").write_text("old\n")
    return tmp_path / "keep.txt"


@pytest.fixture
def interrupting(tmp_path):
    """Writes a class that presses Ctrl-C once, when its first queen reaches a column."""

    def write(column):
        (tmp_path / "mine.py").write_text(
            "import signal\nfrom queens import Queens\nPRESSED = []\n"
            "class Mine(Queens):\n"
            "    def viable(self, row):\n"
            f"        if row == 1 and self.column[{column}] and not PRESSED:\n"
            "            PRESSED.append(signal.raise_signal(signal.SIGINT))\n"
            "            __import__('time').sleep(0.05)\n"
            "        return True\n"
        )
        return "mine.py"

    return write


@pytest.mark.parametrize(
    "command",
    [
        "run {} 12 --interpreted --workers 1",
        "run {} 12 --interpreted --workers 1 --json",
        "run {} 12 --interpreted --workers 1 --count",
        "run {} 12 --interpreted --list",
        "check {} 12 --interpreted",
        "trace {} 12",
    ],
)
def test_ctrl_c_keeps_the_old_file(cli, kept, interrupting, command):
    cli(*command.format(interrupting(0)).split(), "--out", kept, status=130)
    assert kept.read_text() == "old\n"


def test_what_came_before_ctrl_c_goes_beside_it(cli, tmp_path, kept, interrupting):
    for name in ("keep.partial.txt", "keep.partial2.txt"):
        assert name in cli("run", interrupting(2), 6, "--interpreted", "--list", "--out", kept, status=130).err
        assert (tmp_path / name).read_text() == "(1, 3, 5, 0, 2, 4)\n"
    assert kept.read_text() == "old\n"
    cli("run", interrupting(2), 6, "--interpreted", "--list", "--out", "new.txt", status=130)
    assert (tmp_path / "new.txt").read_text() == "(1, 3, 5, 0, 2, 4)\n"


def test_ctrl_c_before_the_first_puzzle_is_made(cli, tmp_path, kept, monkeypatch):
    monkeypatch.setattr(sudoku.Generator, "_full_grids", lambda _: [signal.raise_signal(signal.SIGINT) for _ in "12"])
    cli("sudoku", "generate", "--out", kept, status=130)
    assert kept.read_text() == "old\n"
    assert list(tmp_path.iterdir()) == [kept]


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("queens solve 30 --nodes 5", 0),
        ("queens list 12 --nodes 5", 0),
        (f"sudoku solve {UNIQUE} --variant reading-order --nodes 2", 0),
        ("sudoku solve bad.txt", 2),
        ("sudoku rate bad.txt", 2),
        ("sudoku generate --time 0", 2),
    ],
)
def test_no_result_replaces_no_file(cli, tmp_path, kept, command, status):
    (tmp_path / "bad.txt").write_text("123\n456\n")
    cli(*command.split(), "--out", kept, status=status)
    assert kept.read_text() == "old\n"


@pytest.mark.parametrize(
    ("command", "status", "text"),
    [("queens solve 3", 1, "no solution\n"), ("queens list 3", 0, ""), ("queens count 8 --nodes 1", 0, "at least 0\n")],
)
def test_a_result_does(cli, kept, command, status, text):
    cli(*command.split(), "--out", kept, status=status)
    assert kept.read_text() == text


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such names")
@pytest.mark.parametrize(("out", "shell"), [("/dev/stdout", ">>"), ("/dev/fd/3", "3>>")])
def test_a_descriptor_is_appended_to(kept, out, shell):
    command = f'"{sys.executable}" -m clew run "{QUEENS}" 4 --list --interpreted --out {out}'
    subprocess.run(f'{command} {shell} "{kept}"', shell=True, check=True)
    assert kept.read_text() == "old\n(1, 3, 0, 2)\n(2, 0, 3, 1)\n"


@pytest.mark.parametrize(
    "command",
    [
        "sudoku generate --out booklet.pdf",
        "sudoku generate --json --out puzzles.csv",
        "sudoku play --out page.txt",
        f"sudoku export {UNIQUE} --to lp --out model.mps",
        "queens solve 6 --out board.PNG",
        "queens list 6 --out all.xlsx",
        "permutations 3 --out all.csv",
        "trace queens 4 --out tree.gif",
        "trace queens 4 --json --out tree.html",
        "check queens 4 --out report.html",
        "growth queens 4..5 --out growth.png",
        "edge generate --out puzzle.xml",
        "edge generate --to csv --out puzzle.json",
        "edge generate --solution board.csv",
        "edge solve --out board.svg",
        "study run study.toml --out runs.csv",
        "study report runs.jsonl --out report.html",
    ],
)
def test_an_ending_that_can_not_be_met_is_refused(cli, tmp_path, command):
    ending = command.rpartition(".")[2].lower()
    assert f"can't be written as .{ending}" in cli(*command.split(), status=2).err
    assert not list(tmp_path.iterdir())


def test_an_ending_that_can_be_met_is(cli, tmp_path):
    cli("queens", "count", 6, "--out", "count.json")
    assert json.loads((tmp_path / "count.json").read_text())["solutions"] == 4
    puzzle = edge.generate(4)[0]
    cli("edge", "generate", "--size", 4, "--out", "puzzle.csv")
    edge.write(puzzle, tmp_path / "written.csv")
    assert (
        (tmp_path / "puzzle.csv").read_text() == (tmp_path / "written.csv").read_text() == edge.convert(puzzle, "csv")
    )
    with pytest.raises(clew.InputError, match=r"can't be written as \.pdf"):
        edge.write(puzzle, tmp_path / "puzzle.pdf")


def test_two_results_do_not_share_a_file(cli):
    assert "would overwrite" in cli("edge", "generate", "--out", "a.json", "--solution", "a.json", status=2).err


@pytest.mark.filterwarnings("always::UserWarning")
@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("check queens 4 --interpreted --workers 2", "workers"),
        (f"run {QUEENS} 4 --interpreted --seed 3", "seed"),
        (f"run {QUEENS} 4 --interpreted --memory 9", "memory"),
        (f"run {QUEENS} 4 --interpreted --estimate --shuffle", "shuffle"),
        ("queens count 6 --seed 3", "seed"),
        ("queens solve 6 --shuffle", "shuffle"),
        ("subsets list 2 --count", "count"),
        (f"sudoku count {UNIQUE} --grid", "grid"),
        (f"sudoku solve {UNIQUE} --workers 2", "workers"),
        (f"sudoku play {UNIQUE} --seed 1 --no-open --out page.html", "seed"),
        ("edge generate --json --to csv", "to"),
        ("edge generate --size 4 --width 3 --height 3", "size"),
        ("edge count puzzle.json --sides udlr", "sides"),
        ("edge count puzzle.json --row-first", "row_first"),
    ],
)
def test_an_option_with_no_effect_is_named(cli, tmp_path, command, option):
    edge.write(edge.generate(3)[0], tmp_path / "puzzle.json")
    assert f"{option} has no effect" in cli(*command.split()).err


@pytest.mark.parametrize("command", ["queens solve 6 --seed 3", "queens count 6 --seed 3 --shuffle", "subsets a b"])
def test_an_option_that_is_used_is_not(cli, command):
    assert "warning" not in cli(*command.split()).err


def test_one_long_item_gets_a_hint(cli):
    printed = cli("permutations", "abc")
    assert printed.out == "abc\n"
    assert "'abc' is one item; for several, put spaces between them, as in: a b c" in printed.err


def test_a_new_puzzle_is_played_in_the_symbols_given(cli, tmp_path):
    cli("sudoku", "play", "--size", 4, "--symbols", "0-3", "--no-open", "--out", "page.html")
    assert '"symbols":["0","1","2","3"]' in (tmp_path / "page.html").read_text().replace(" ", "")


def test_a_spoilt_hint_is_not_dropped(tmp_path):
    puzzle = edge.generate(4, pins=3)[0]
    edge.write(puzzle.with_pins(()), tmp_path / "puzzle.json")
    (tmp_path / "hints").write_text(edge.convert(puzzle, "hints").partition("\n")[2] + "7 2 x y\n")
    with pytest.raises(clew.InputError, match="line 4: 'x' is not a whole number"):
        edge.read_puzzle(tmp_path / "puzzle.json", hints=tmp_path / "hints")


def test_pins_under_another_key_are_pointed_out(tmp_path):
    (tmp_path / "puzzle.json").write_text(edge.convert(edge.generate(4, pins=1)[0]).replace('"hints"', '"pins"'))
    with pytest.warns(UserWarning, match='"pins" is not read'):
        edge.read_puzzle(tmp_path / "puzzle.json")


def test_an_error_in_a_hook_is_not_blamed_on_the_file(cli, tmp_path, kept):
    hook = "Queens.solution = lambda _, seen=[]: open('missing') if seen else seen.append(0) or 5"
    (tmp_path / "mine.py").write_text(f"{QUEENS.read_text()}\n{hook}")
    assert "FileNotFoundError" in cli("run", "mine.py", 4, "--list", "--interpreted", "--out", kept, status=2).err
    assert kept.read_text() == "old\n"
    assert (tmp_path / "keep.partial.txt").read_text() == "5\n"
