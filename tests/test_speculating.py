"""A chain of tests of elements becomes one branch, and still stops where Python stops."""

import random

import pytest
from array_cases import differences

from clew.compiler import pipeline
from clew.compiler.ir import FREE
from clew.compiler.read.survey import Survey

HEAD = """
FLAGS, COUNTS = [True, False, False, True, False], [0, 2, 0, -1, 2**70]
ROWS, MAYBE, EITHER = [[0, 1], [], [1]], [None, [1], None, [0]], [False, [1], False, [0]]
"""
INDICES = ("x", "y", "x + y", "x - y", "x * 2**61 + y", "3", "p[y]")
OPERANDS = (
    *("m[{}]", "m[{}]", "not m[{}]", "FLAGS[{}]", "not FLAGS[{}]", "a[{}]", "COUNTS[{}]", "COUNTS[{}] == 0"),
    *("m[8 // ({})]", "ROWS[{}][y]", "(t := FLAGS[{}])", "m[(x := {})]"),
    *("((r := MAYBE[{}]) and r[0])", "((e := EITHER[{}]) and e[0])"),
)
FORMS = ("t = None; {}, t, x", "t = None; 1 if {} else 2, t, x", "t = None; not ({}), t, x")


def chain(draw):
    operands = [draw.choice(OPERANDS).format(draw.choice(INDICES)) for _ in range(draw.randint(2, 6))]
    words = draw.choice([["or"], ["and"], ["or", "and"]])
    return draw.choice(FORMS).format(operands[0] + "".join(f" {draw.choice(words)} {it}" for it in operands[1:]))


@pytest.mark.parametrize("seed", range(2))
def test_random_chains(seed):
    draw = random.Random(seed)
    assert differences([chain(draw) for _ in range(30)], HEAD) == {}


def test_nothing_is_read_past_a_test_that_tells_a_type():
    cases = ["r = MAYBE[x]; 1 if r is not None and r[0] else 2", "e = EITHER[x]; 1 if e is False or e[0] else 2"]
    assert differences(cases, HEAD) == {}


def test_a_chain_of_list_items_is_merged():
    def is_attacked(columns, rising, falling, row, col):
        return 1 if columns[col] or rising[row + col] or falling[row - col] else 0

    analysis = pipeline.analyse(Survey(is_attacked, [[True, False], [True, False], [True, False], 1, 1]), (), True)
    (main,) = pipeline.optimise(analysis)
    tests = [op.args[0] for op in main.ops() if op.detail is FREE and op.name == "branch"]
    assert any(name.startswith("either") for name in tests)
