"""Random programs, and random operations on each container, give what CPython gives."""

import runpy

import pytest
from conftest import ROOT
from fuzzing import containers, judge, programs
from fuzzing.compare import difference

import clew

# The most varied kind of item for each container.
KINDS = dict(containers.CASES)


@pytest.mark.parametrize("seed", range(40))
def test_random_programs(seed):
    assert difference(programs.program(seed), judge.compiled if seed < 8 else judge.unoptimised) is None


@pytest.mark.parametrize("name", KINDS)
def test_random_operations(name):
    assert difference(containers.program(name, KINDS[name], 0, sequences=2, length=200), judge.unoptimised) is None


def test_the_example_script():
    count_queens = runpy.run_path(str(ROOT / "examples" / "plain_queens.py"))["count_queens"]
    assert [clew.fast(count_queens, compiled=True)(it) for it in range(1, 9)] == [1, 0, 0, 2, 10, 4, 40, 92]
