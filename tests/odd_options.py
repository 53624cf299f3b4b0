"""Problems whose options, solutions and errors don't pass easily between processes."""

import enum
import os
import sys
import threading
from dataclasses import dataclass

import numpy as np

import clew

Step = enum.Enum("Step", "A B C D E F")


class Token:
    """Known by identity alone."""

    def __init__(self, number):
        self.number = number


@dataclass(frozen=True)
class Frozen:
    number: int


GLOBALS = [Token(it) for it in range(6)]
# How the six options of a node are made, and how each gives its number back.
KINDS = {
    "enum": (lambda _: list(Step), lambda it: it.value - 1),
    "set of strings": (lambda _: set("012345"), int),
    "set of frozen objects": (lambda _: {(Frozen(it), str(it)) for it in range(6)}, lambda it: it[0].number),
    "set of parts": (lambda problem: set(problem.tokens), lambda it: it.number),
    "new objects": (lambda _: [Token(it) for it in range(6)], lambda it: it.number),
    "globals": (lambda _: GLOBALS, GLOBALS.index),
    "set of globals": (lambda _: set(GLOBALS), GLOBALS.index),
    "set of new objects": (lambda _: {Token(it) for it in range(6)}, lambda it: it.number),
    "arrays": (lambda _: [np.array([it, it]) for it in range(6)], lambda it: int(it[0])),
    "functions": (lambda _: [lambda it=it: it for it in range(6)], lambda it: it()),
    "reordered by undo": (lambda problem: problem.recent[:], int),
    "locks": (lambda _: [(it, threading.Lock()) for it in range(6)], lambda it: it[0]),
}


class Orders(clew.Problem):
    """The orders of six things in which none is in its own place, counted with weights that tell them apart."""

    def __init__(self, kind):
        self.kind, self.taken = kind, []
        self.tokens, self.recent = {Token(it) for it in range(6)}, list(range(6))

    def number(self, option):
        return KINDS[self.kind][1](option)

    def options(self, depth):
        return KINDS[self.kind][0](self)

    def allowed(self, depth, option):
        return self.number(option) not in (*self.taken, depth)

    def choose(self, depth, option):
        self.taken.append(self.number(option))
        if "new" in self.kind:
            option.chosen_at = depth

    def undo(self, depth, option):
        self.recent.remove(self.taken[-1])
        self.recent.append(self.taken.pop())

    def complete(self, depth):
        return depth == 6

    def weight(self, depth):
        return int("".join(map(str, self.taken)))


class Fussy(Exception):
    def __init__(self, row, reason):
        super().__init__(f"row {row}: {reason}")
        self.lock = threading.Lock()


class Failing(Orders):
    def __init__(self, how):
        super().__init__("enum")
        self.how, self.parent = how, os.getpid()

    def complete(self, depth):
        if depth == 3 and os.getpid() != self.parent:
            if self.how == "raise":
                raise Fussy(depth, "no good")
            (sys.exit if self.how == "exit" else os._exit)(7)
        return depth == 6
