"""Every way in which a hook can reach code or data."""

import abc
import collections
import contextlib
import dataclasses
import enum
import fractions
import functools
import logging
import operator
import pathlib
import re
import threading
import typing
from math import floor

import numpy as np
import reaching_helper

import clew

T = typing.TypeVar("T")
LOG, LOCK = logging.getLogger("dice"), threading.Lock()
RULES = [lambda: 30, lambda: 31]
FIRST = RULES[0]
NAMES = {"one", "two", "three", ("four", frozenset({"a", "b"}))}
OTHERS = [fractions.Fraction(104, 3), pathlib.Path("a/b"), re.compile("105"), collections.deque([106]), range(3)]
SECOND = operator.itemgetter(1)


class Rule(abc.ABC, typing.Generic[T]):
    def least(self):
        return 107

    def __call__(self):
        return 108

    @property
    def most(self):
        return 109

    @functools.cached_property
    def cached(self):
        return 110

    @classmethod
    def made(cls, *, size=111):
        return size


class Settings:
    __slots__ = ("own",)
    shared = 112

    def __init__(self):
        self.own = 113


SETTINGS = Settings()


@dataclasses.dataclass(order=True)
class Point:
    x: int = 114
    tags: list = dataclasses.field(default_factory=list)


class Pair(typing.NamedTuple):
    first: int
    second: int = 115


class Size(enum.IntEnum):
    SMALL = 1
    LARGE = 116


class Flags(enum.Flag):
    A = 1
    B = 2


@functools.cache
def remembered():
    return 117


@functools.singledispatch
def dispatched(value):
    return 0


@dispatched.register(int)
def _(value):
    return 118


@contextlib.contextmanager
def managed():
    yield 119


class Dice(clew.Problem):
    def __init__(self):
        self.total, self.rule, self.helper, self.sizes = 0, Rule(), reaching_helper, {"n": 7}
        self.defaults = collections.defaultdict(lambda: 120)
        self.bound_method = {"a": 121}.get
        self.partial = functools.partial(max, 122)
        self.table, self.flags = np.arange(3), Flags.A | Flags.B

    def options(self, depth):
        return [Size.SMALL, "zero", 2, (3,)]

    def pips(self, option):
        match option:
            case (pips,):
                return pips
            case str():
                return 0
        return int(option)

    def choose(self, depth, option):
        self.total += self.pips(option)

    def undo(self, depth, option):
        self.total -= self.pips(option)

    def complete(self, depth):
        return f"{depth:>{1}}!" == f"{self.sizes['n']}" "!"

    def accept(self, depth):
        if self.total == 21:
            assert all(it for it in self.limits())
        return depth == 7 and self.is_enough()

    def is_enough(self):
        return self.total >= 14

    def limits(self):
        from reaching_late import LIMIT

        with managed() as limit, LOCK:
            LOG.debug("%s", [it for it in NAMES])
            return [
                limit, LIMIT, self.helper.LIMIT, reaching_helper.limit(), FIRST(), OTHERS, SECOND("ab"), floor(1.5),
                self.rule.least(), self.rule(), self.rule.most, self.rule.cached, Rule.made(), SETTINGS.own,
                SETTINGS.shared, Point().x, Pair(1).second, Size.LARGE, remembered(), dispatched(1),
                self.defaults[0], self.bound_method("a"), self.partial(0),
            ]
