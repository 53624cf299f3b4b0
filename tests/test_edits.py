"""A second search reuses the first one's code, unless anything that it was made from has changed."""

import sys
from types import ModuleType

import numpy as np
import pytest

import clew

SOURCE = """
import numpy as np
import clew

WIDTH, LIST, ARRAY = 1, [1], np.ones(1, int)

class Config:
    width = 1

def helper(by=1):
    return by

def make(factor):
    def scaled():
        return factor
    return scaled

closure = make(1)

class Base(clew.Problem):
    inherited = 1

    def more(self):
        return 1

class Wide(Base):
    own = 1

    def __init__(self):
        self.number, self.table = 1, np.ones(1, np.int64)

    def options(self, depth):
        constants = WIDTH * LIST[-1] * ARRAY[0] * Config.width * self.own * self.inherited
        return range(int(constants * helper() * closure() * self.more() * self.number * self.table[0] * abs(2)))

    def choose(self, depth, option):
        pass

    def complete(self, depth):
        return depth == 1

problem = Wide()
"""


@pytest.fixture
def module(monkeypatch):
    monkeypatch.setitem(sys.modules, "edited", made := ModuleType("edited"))
    exec(SOURCE, vars(made))
    assert clew.count(made.problem, compiled=True).solutions == 2
    return made


@pytest.mark.parametrize(
    "edit",
    [
        "WIDTH = 3",
        "LIST[0] = 3",
        "LIST.append(3)",
        "ARRAY[0] = 3",
        "Config.width = 3",
        "Wide.own = 3",
        "Base.inherited = 3",
        "Wide.inherited = 3",
        "problem.own = 3",
        "helper.__defaults__ = (3,)",
        "helper.__code__ = (lambda by: 3).__code__",
        "closure.__closure__[0].cell_contents = 3",
        "Base.more = lambda self: 3",
        "Wide.options = lambda self, depth: range(6)",
        "abs = lambda number: 6",
        "problem.number = 3.0",
        "problem.table = np.full(1, 3, np.int8)",
        "problem.table[0] = 3",
    ],
)
def test_an_edit_is_noticed(module, edit):
    exec(edit, vars(module))
    assert clew.count(module.problem, compiled=True).solutions == 6


def test_a_new_hook_is_noticed(module):
    module.Base.allowed = lambda self, depth, option: option == 0
    assert clew.count(module.problem, compiled=True).solutions == 1


def test_an_unchanged_class_is_not_surveyed_again(module, monkeypatch):
    monkeypatch.setattr("clew.compiler.read.survey.Survey.__init__", None)
    other = module.Wide()
    other.number = 5
    assert clew.count(other, compiled=True).solutions == 10


class Beyond(clew.Problem):
    _trusted = False

    def __init__(self):
        self.marks = np.zeros(2, int)

    def options(self, depth):
        return range(3)

    def choose(self, depth, option):
        self.marks[option] = 1

    def complete(self, depth):
        return depth == 1


def test_an_untrusted_class_has_its_indices_checked():
    with pytest.raises(IndexError):
        clew.count(Beyond(), compiled=True)
