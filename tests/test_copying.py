"""A search works on a copy. Whatever in it leads back to the problem must lead to the copy."""

import functools
from collections import defaultdict, deque, namedtuple

import numpy as np
import pytest

import clew
from clew.core.copying import private_copy

Pair = namedtuple("Pair", "first second")


class Slotted:
    __slots__ = ("held",)

    def __init__(self, held):
        self.held = held


class Orders(clew.Problem):
    """The orders of four items. `reader` makes the test of an item, and `store` and `fetch` hide it somewhere."""

    def __init__(self, reader, store=lambda it: it, fetch=lambda it: it):
        self.used = [False] * 4
        self.hidden, self.fetch = store(reader(self)), fetch

    def options(self, depth):
        return range(4)

    def allowed(self, depth, item):
        return not self.fetch(self.hidden)(item)

    def choose(self, depth, item):
        self.used[item] = True

    def undo(self, depth, item):
        self.used[item] = False

    def complete(self, depth):
        return depth == 4

    def is_used(self, item):
        return self.used[item]


def through_a_helper(problem):
    def helper(item):
        return problem.used[item]

    return lambda item: helper(item)


def through_a_method(problem):
    read = problem.is_used
    return lambda item: read(item)


@pytest.mark.parametrize(
    "reader",
    [
        lambda problem: lambda item: problem.used[item],
        lambda problem: lambda item, used=problem.used: used[item],
        lambda problem: lambda item, *, used=problem.used: used[item],
        lambda problem: problem.is_used,
        lambda problem: problem.used.__getitem__,
        lambda problem: functools.partial(lambda unused, item: problem.used[item], 0),
        lambda problem: functools.partial(lambda op, item: op(problem.used[item], 0), np.add),
        through_a_helper,
        through_a_method,
    ],
)
def test_a_function_reads_the_copy(reader):
    assert clew.count(Orders(reader), compiled=False).solutions == 24


@pytest.mark.parametrize(
    ("store", "fetch"),
    [
        (lambda it: [it], lambda it: it[0]),
        (lambda it: ((it,),), lambda it: it[0][0]),
        (lambda it: {"a": it}, lambda it: it["a"]),
        (lambda it: {it}, lambda it: next(iter(it))),
        (lambda it: deque([it]), lambda it: it[0]),
        (lambda it: Pair(0, it), lambda it: it.second),
        (lambda it: defaultdict(list, a=[it]), lambda it: it["a"][0]),
        (Slotted, lambda it: it.held),
    ],
)
def test_wherever_the_function_is_kept(store, fetch):
    problem = Orders(lambda problem: lambda item: problem.used[item], store, fetch)
    assert clew.count(problem, compiled=False).solutions == 24


def test_functions_that_share_a_variable_still_do():
    class Masked(Orders):
        def __init__(self):
            mask = 0

            def flip(depth, item):
                nonlocal mask
                mask ^= 1 << item

            self.choose = self.undo = flip
            self.allowed = lambda depth, item: not mask >> item & 1

    assert clew.count(Masked(), compiled=False).solutions == 24


def test_what_is_no_part_of_the_problem_is_shared():
    seen = []

    class Reporting(Orders):
        def choose(self, depth, item):
            self.report(item)
            super().choose(depth, item)

    problem = Reporting(lambda it: it.is_used)
    problem.report = seen.append
    assert clew.count(problem, compiled=False).nodes == len(seen) + 1


NOWHERE = (-1, (-1, "none"))


class FromOne:
    def __set__(self, owner, number):
        vars(owner)["number"] = number - 1


class Numbered:
    number = FromOne()

    def __init__(self):
        self.number, self.place = 5, NOWHERE


def test_a_copy_keeps_constants_and_runs_no_descriptor():
    problem = Orders(lambda it: it.is_used)
    problem.parts = Numbered(), type("Hashed", (Numbered,), {"__hash__": lambda _: 0})()
    for part in private_copy(problem).parts:
        assert part.number == 4
        assert part.place is NOWHERE


class Tally(clew.Problem):
    """Writes to `marks` and reads from `view`, so it has a solution only if the two share memory."""

    def options(self, depth):
        return range(1)

    def choose(self, depth, option):
        self.marks[0] = 1

    def complete(self, depth):
        return depth == 1 and self.view[0] == 1

    def viable(self, depth):
        return depth <= 1


@pytest.mark.parametrize("is_writable", [True, False])
def test_views_of_one_array_stay_views(is_writable):
    problem = Tally()
    problem.marks = np.zeros(2, int)
    problem.view = problem.marks[:1]
    problem.view.flags.writeable = is_writable
    assert clew.count(problem, compiled=False).solutions == 1
    assert problem.marks[0] == 0


def test_an_array_of_the_class_is_copied():
    marks = np.zeros(2, int)
    problem = type("WithArrays", (Tally,), {"marks": marks, "view": marks[:1]})()
    assert clew.count(problem, compiled=False).solutions == 1
    assert marks[0] == 0
