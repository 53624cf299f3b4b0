"""What keeps a short run short: the modules that it leaves out, and the command line's shortcut."""

import functools
import importlib
import json

import pytest
import typer
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

import clew
from clew import public
from clew.cli.main import COMMANDS, HURRIED, command
from clew.cli.shortcut import arguments_for
from clew.problems.registry import BUILT_IN

PACKAGES = [f"clew.problems.{name}" for name in ("edge", "queens", "sudoku", "cover", "combinatorics")]
HEAVY = {
    *("numba", "pydantic", "rich", "distributed", "highspy", "tomllib", "webbrowser", "multiprocessing", "cloudpickle"),
    *("clew.study", "clew.checking", "clew.tracing", "clew.view", "clew.compiler.pipeline", *PACKAGES),
}
FOR_WORKERS = {"concurrent.futures", "clew.sharing.coordinator"}
LISTING = """
import atexit, json, runpy, sys
atexit.register(lambda: print(json.dumps(list(sys.modules))))
runpy.%s
"""
COMMAND = LISTING % "run_module('clew', run_name='__main__')"
QUEENS, PLAIN = ROOT / "examples" / "queens.py", ROOT / "examples" / "plain_queens.py"


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        ((COMMAND, "run", f"{QUEENS}:Queens", 8, "--count"), HEAVY),
        ((COMMAND, "fast", PLAIN, 8), HEAVY | FOR_WORKERS),
        ((LISTING % "run_path(sys.argv[1], run_name='__main__')", QUEENS), HEAVY | FOR_WORKERS | {"typer"}),
    ],
    ids=["run", "fast", "script"],
)
def test_a_cached_run_imports_nothing_heavy(python, arguments, unwanted):
    python("-c", *arguments)
    answer, modules = python("-c", *arguments).stdout.splitlines()
    assert "92" in answer
    assert not unwanted & set(json.loads(modules))


def test_the_registry_promises_the_kinds_that_there_are():
    kinds = [kind for package in PACKAGES for kind in importlib.import_module(f"{package}.kind").KINDS]
    assert list(BUILT_IN.items()) == [(kind.name, kind) for kind in kinds]


@pytest.mark.parametrize("name", sorted(clew._APART.keys() - clew._ON_LLVM.keys()))
def test_a_name_that_loads_apart_is_the_public_one(name):
    assert getattr(importlib.import_module(clew._APART[name]), name) is getattr(public, name)


@functools.cache
def typers(name):
    """Typer's own parser, for a command that only returns its arguments."""
    app = typer.Typer(add_completion=False)
    app.command(context_settings=COMMANDS[name][1])(functools.wraps(command(name))(lambda **given: given))
    return typer.main.get_command(app)


def agree(name, words):
    """Whether the shortcut took the words. If it did, it must have read them as Typer does."""
    if (ours := arguments_for(command(name), words)) is not None:
        theirs = typers(name).main(list(words), "clew", standalone_mode=False)
        assert repr(sorted(ours.items())) == repr(sorted(theirs.items()))
    return ours is not None


def flags(name):
    return [flag for each in typers(name).params for flag in (*each.opts, *each.secondary_opts) if flag[0] == "-"]


VALUES = ["0", "8", "007", "2.5", "1e3", "1_000", "9" * 30, "nan", "٣", "n=8", "a b", " 8", "", "-", "--", "-1", "-h"]


@pytest.mark.parametrize("flag", flags("run"))
def test_the_shortcut_reads_each_flag_as_typer_does(flag):
    taken = [value for value in VALUES if agree("run", ["a.py:A", flag, value, "x"])]
    assert "8" in taken


@pytest.mark.parametrize("name", HURRIED)
@settings(max_examples=300)
@given(st.data())
def test_the_shortcut_reads_any_words_as_typer_does(name, data):
    words = data.draw(st.lists(st.sampled_from(VALUES) | st.sampled_from([*flags(name), "--time=1", "--help"])))
    agree(name, [str(PLAIN), *words])
    agree(name, words)


@pytest.mark.parametrize("name", HURRIED)
def test_no_option_needs_more_than_the_shortcut_knows(name):
    """Such as a range or a callback, which it would skip."""
    known = {"default", "metavar", "help", "parser"}
    for parameter, annotation in command(name).__annotations__.items():
        if parameter != "return":
            [declared] = annotation.__metadata__
            usual = vars(typer.Option() if isinstance(declared, typer.models.OptionInfo) else typer.Argument())
            assert {key for key, value in vars(declared).items() if value != usual[key]} <= known
