"""The compile cache, seen from separate processes."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

import clew
from clew.native.fingerprint import fingerprint
from clew.native.survey import Survey

PROGRAM = """
import sys
import clew
import rules

class Strings(clew.Problem):
    def options(self, depth): return range(rules.LETTERS)
    def allowed(self, depth, option): return rules.permits(option)
    def choose(self, depth, option): pass
    def complete(self, depth): return depth == 2

print(clew.count(Strings(), compiled=True).solutions, "compiled" if "numba" in sys.modules else "cached")
"""
RULES = "LETTERS = {}\ndef permits(option): return option >= {}\n"


@pytest.fixture
def run(tmp_path, python):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "rules.py").write_text(RULES.format(4, 1))
    return lambda cache=tmp_path / "cache": python("program.py", CLEW_CACHE_DIR=cache).stdout.strip()


def test_edits_in_another_file_take_effect(run, tmp_path):
    assert [run(), run()] == ["9 compiled", "9 cached"]
    (tmp_path / "rules.py").write_text(RULES.format(4, 2))
    assert run() == "4 compiled"
    (tmp_path / "rules.py").write_text(RULES.format(7, 2))
    assert run() == "25 compiled"


def test_concurrent_processes_and_a_damaged_entry(run, tmp_path):
    with ThreadPoolExecutor() as pool:
        assert [it.split()[0] for it in pool.map(lambda _: run(), range(3))] == ["9"] * 3
    [entry] = (tmp_path / "cache").iterdir()
    whole = entry.read_bytes()
    entry.write_bytes(whole[:-300] + bytes(300))
    assert [run(), run()] == ["9 compiled", "9 cached"]


def test_a_cache_folder_that_cannot_be_made(run, tmp_path):
    # Below a file, which stops even root.
    assert run(cache=tmp_path / "rules.py" / "cache") == "9 compiled"


def test_a_class_typed_at_the_repl(run, python):
    assert python("-i", stdin=PROGRAM).stdout.startswith("9 ")


def key_of(function):
    survey = Survey(function, ())
    return fingerprint(survey.entry, survey.states)


def closing_over(value):
    return lambda: value.inner[0] if value is None else value


def with_default(value):
    return lambda given=value: given


@pytest.mark.parametrize("wrap", [closing_over, with_default])
def test_every_kind_of_constant_is_in_the_key(wrap):
    def values():
        plain = [0, 1, 1.0, True, -0.0, 0.0, "1", (1, 2), (1, (2,)), [2, 1], np.int8(1), np.sin, np.cos, min, None]
        arrays = [np.zeros(2), np.ones(2), np.zeros(2, int), np.zeros((1, 2)), np.arange(5000), np.arange(5000) % 4999]
        return [*plain, *arrays, list(range(300)), with_default(1), with_default(2), lambda: 1, lambda: 2]

    keys = [key_of(wrap(it)) for it in values()]
    assert len(set(keys)) == len(keys)
    assert keys == [key_of(wrap(it)) for it in values()]


def test_a_change_within_one_process_takes_effect():
    settings = SimpleNamespace(inner=SimpleNamespace(letters=2))

    class Strings(clew.Problem):
        def options(self, depth):
            return range(settings.inner.letters)

        def choose(self, depth, option):
            pass

        def complete(self, depth):
            return depth == 2

    assert clew.count(Strings(), compiled=True).solutions == 4
    settings.inner.letters = 3
    assert clew.count(Strings(), compiled=True).solutions == 9
    Strings.complete = lambda self, depth: depth == 3
    assert clew.count(Strings(), compiled=True).solutions == 27
