"""A class whose choices depend on the order of a set has one tree, however its search is shared out."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import clew
from clew.errors import InterpretedWarning


@dataclass(frozen=True)
class Town:
    name: str


class Depot:
    def __init__(self, number):
        self.number = number


LABELS = {
    "ints": lambda number: 1000 + 37 * number,
    "pairs": lambda number: (number % 3, f"row {number}"),
    "records": lambda number: Town(f"town {number}"),
    "objects": Depot,
}


class Spreading(clew.Problem, undo="auto"):
    """Takes whichever cell of the frontier the set gives first. Its value decides which cells join the frontier."""

    def __init__(self, label=LABELS["ints"], size=9):
        labels = [label(number) for number in range(size)]
        self.frontier, self.size = set(labels[:2]), size
        self.spare = set(labels[2:])
        self.numbers = {label: number for number, label in enumerate(labels)}
        self.total = 0

    def options(self, depth):
        return range(3)

    def choose(self, depth, value):
        self.total += (depth + 1) * value * self.numbers[self.frontier.pop()]
        for cell in [cell for cell in self.spare if (self.numbers[cell] + value) % 3 == 0 or not self.frontier][:2]:
            self.spare.remove(cell)
            self.frontier.add(cell)

    def viable(self, depth):
        return self.total % 7 != 3

    def complete(self, depth):
        return not self.frontier


class Growing(clew.Problem):
    """With an undo of its own, after which the set has been through more than the path."""

    def __init__(self):
        self.frontier, self.taken, self.total = {500, 900}, [], 0

    def options(self, depth):
        return range(3)

    def choose(self, depth, value):
        cell = next(iter(self.frontier))
        new = 1000 * (depth + 1) + (cell * 7 + value) % 11
        self.frontier.remove(cell)
        self.frontier.add(new)
        self.taken.append((cell, new))
        self.total += cell * value

    def undo(self, depth, value):
        cell, new = self.taken.pop()
        self.frontier.remove(new)
        self.frontier.add(cell)
        self.total -= cell * value

    def viable(self, depth):
        return self.total % 7 != 3

    def complete(self, depth):
        return depth == 8


def counts(result):
    return result.solutions, result.nodes


def in_pieces(make, file, nodes, **keywords):
    while (result := clew.count(make(), checkpoint=file, nodes=nodes, **keywords)).status != "exhausted":
        pass
    return result


@pytest.mark.parametrize("make", [*(lambda label=label: Spreading(label) for label in LABELS.values()), Growing])
def test_pieces_add_up_to_the_whole(make, tmp_path):
    whole = clew.count(make(), compiled=True)
    assert whole.nodes > 1000
    assert counts(clew.count(make(), workers=2, compiled=True)) == counts(whole)
    assert counts(in_pieces(make, tmp_path / "pieces.json", whole.nodes // 7, compiled=True)) == counts(whole)


@pytest.mark.parametrize("label", ["pairs", "records"])
def test_the_tree_does_not_depend_on_the_hash_seed(label):
    code = f"from test_set_order import *; print(counts(clew.count(Spreading(LABELS['{label}']), compiled=True)))"
    variables = os.environ | {"PYTHONHASHSEED": "5"}
    there = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parent, env=variables, text=True)
    assert there.strip() == str(counts(clew.count(Spreading(LABELS[label]))))


def test_siblings_pop_the_same_member():
    class Seating(clew.Problem, undo="auto"):
        def __init__(self):
            self.waiting, self.chairs = {f"guest {number}" for number in range(5)}, [""] * 5

        def options(self, depth):
            return [chair for chair in range(5) if not self.chairs[chair]]

        def choose(self, depth, chair):
            self.chairs[chair] = self.waiting.pop()
            rest = list(self.waiting)
            self.waiting.clear()
            self.waiting.update(rest[::-1])

        def complete(self, depth):
            return not self.waiting

        def solution(self):
            return tuple(self.chairs)

    assert len(set(clew.solutions(Seating(), compiled=True))) == 120


def test_a_checkpoint_of_an_interpreted_search_goes_on_in_pythons_order(tmp_path):
    whole = clew.count(Spreading(), compiled=False)
    assert counts(whole) != counts(clew.count(Spreading()))
    clew.count(Spreading(), compiled=False, checkpoint=tmp_path / "half.json", nodes=whole.nodes // 2)
    with pytest.warns(InterpretedWarning, match="order of a set"):
        assert counts(clew.count(Spreading(), checkpoint=tmp_path / "half.json")) == counts(whole)


def test_a_compiled_search_that_rests_on_the_order_does_not_go_on_interpreted(tmp_path):
    clew.count(Spreading(), checkpoint=tmp_path / "half.json", nodes=500)
    with pytest.raises(ValueError, match="order of a set"):
        clew.count(Spreading(), checkpoint=tmp_path / "half.json", compiled=False)


class Summing(clew.Problem, undo="auto"):
    """The order of its set makes no difference."""

    def __init__(self):
        self.left, self.total = {1000 + 37 * number for number in range(6)}, 0

    def options(self, depth):
        return self.left

    def choose(self, depth, number):
        self.left.remove(number)
        self.total += depth * number

    def complete(self, depth):
        return not self.left


class Heavy(Summing):
    def weight(self, depth):
        return 2**55 + self.total % 2


@pytest.mark.parametrize("first", [True, False])
def test_a_checkpoint_changes_mode_if_the_order_makes_no_difference(first, tmp_path):
    clew.count(Summing(), checkpoint=tmp_path / "half.json", nodes=500, compiled=first)
    result = clew.count(Summing(), checkpoint=tmp_path / "half.json", compiled=not first)
    assert (result.solutions, result.compiled) == (720, not first)


def test_python_takes_over_if_the_order_makes_no_difference():
    with pytest.warns(InterpretedWarning, match="past 2"):
        assert clew.count(Heavy()).solutions == clew.count(Heavy(), compiled=False).solutions
