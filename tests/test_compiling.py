"""What users write compiles, or says why not; either way it gives the interpreter's answer."""

import enum
import inspect
import math
import random
import re
import traceback
from dataclasses import dataclass
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import timeless

import clew
from clew.native import primitives
from clew.running.compiled import Compiled

STEPS = [(0, 1), (1, 0), (2, 2)]
TABLE = np.array([3, 1, 2])
SETTINGS = SimpleNamespace(modulus=5)
VERBOSE = False


class Colour(enum.IntEnum):
    RED = 1


def gcd(a, b):
    return a if b == 0 else gcd(b, a % b)


def is_even(n):
    return True if n == 0 else is_odd(n - 1)


def is_odd(n):
    return False if n == 0 else is_even(n - 1)


@numba.njit
def twice(n):
    return 2 * n


def scaled(n, by=3):
    return n * by


class Digits(clew.Problem):
    def __init__(self):
        self.total = 0
        self.digits = np.zeros(4, np.int64)

    def options(self, depth):
        return range(3)

    def choose(self, depth, option):
        self.digits[depth] = option
        self.total += option

    def undo(self, depth, option):
        self.total -= option

    def complete(self, depth):
        return depth == 4

    def solution(self):
        return self.total, self.digits.tolist()


class Doubling(Digits):
    def choose(self, depth, option):
        super().choose(depth, 2 * option)

    def undo(self, depth, option):
        Digits.undo(self, depth, 2 * option)


class Shifting(Digits):
    def choose(self, depth, option):
        super(Shifting, self).choose(depth, option=option + 1)  # noqa: UP008

    def undo(self, depth, option):
        super().undo(depth, option + 1)


class Diamond(Doubling, Shifting):
    BASE = 2

    def accept(self, depth):
        return self.is_full and self.triangle(depth) + self.half(self.total) + self.base() > 18

    @property
    def is_full(self):
        return self.total > 8

    @staticmethod
    def half(n):
        return n // 2

    @classmethod
    def base(cls):
        return cls.BASE

    def triangle(self, n):
        return 0 if n == 0 else n + self.triangle(n - 1)


class Outsiders(Digits):
    def __init__(self):
        super().__init__()
        offset = 1
        self.rule = lambda n: n + offset
        self.shape = (2, 3)
        self.nothing = None
        self.unused = {"any": "object"}

    def allowed(self, depth, option):
        if VERBOSE:
            print(option)
        across, down = STEPS[option]
        mixed = gcd(self.total, 6) + twice(across) + scaled(down) + TABLE[option] + int(math.sqrt(depth)) + Colour.RED
        mixed += self.rule(option) + self.shape[1] + is_even(self.total) + self.total.bit_count() + depth.bit_length()
        return self.nothing is None and mixed % SETTINGS.modulus != 0


class Scalars(Digits):
    """`total` starts as an int and must become a float, and `weight` and `score` are data, not hooks."""

    def __init__(self):
        super().__init__()
        self.weight = np.array([0.5, 0.25, 2.0])
        self.score = False
        self.mask = np.uint64(2**63)

    def choose(self, depth, option):
        self.total += self.weight[option]
        self.score += 1
        self.mask ^= np.uint64(1 << option)

    def undo(self, depth, option):
        self.total -= self.weight[option]
        self.score -= 1
        self.mask ^= np.uint64(1 << option)

    def solution(self):
        return self.total, self.score, int(self.mask)


class Arrays(Digits):
    def __init__(self):
        super().__init__()
        self.grid = np.arange(12).reshape(3, 4).T
        self.sums = np.zeros(3, np.int64)

    def options(self, depth):
        return np.flatnonzero(self.grid[depth] % 5)

    def choose(self, depth, option):
        self.digits[depth - 4] = self.grid[depth, -option]
        self.sums += self.grid[depth]

    def undo(self, depth, option):
        self.sums -= self.grid[depth]

    def score(self, depth):
        return self.sums.sum() / 2 + (self.digits[depth - 1] if depth else 0)


class Comprehension(Digits):
    def options(self, depth):
        return [bit for bit in clew.bits(13) if bit != self.total]


class Generator(Digits):
    def options(self, depth):
        for option in range(3):
            if option != self.total:
                yield option


@dataclass(slots=True)
class Slotted(clew.Problem):
    size: int = 3
    total: int = 0

    def options(self, depth):
        return (1, 5)

    def choose(self, depth, option):
        self.total += option

    def undo(self, depth, option):
        self.total -= option

    def complete(self, depth):
        return self.total >= self.size


class Idioms(Digits):
    def __init__(self):
        super().__init__()
        self.rows = np.zeros((5, 3), int)
        self.cap = None

    def options(self, depth):
        return (False, True)

    def allowed(self, depth, option):
        if self.cap is None or option < self.cap:
            return any([self.rows[depth, i] < 2 for i in reversed(range(math.isqrt(10)))])  # noqa: C419
        return None

    def choose(self, depth, option):
        self.rows[depth + 1] = self.rows[depth] + np.ones(3, bool) * option
        self.rows[depth + 1, 1:] += np.zeros(2, dtype=int)

    def complete(self, depth):  # noqa: RET503
        if depth == 4:
            return True


class Masks(Digits):
    def __init__(self):
        super().__init__()
        self.full, self.used, self.seen = 2**64 - 1, 0, 0
        self.parts = np.array([2**63 + 1, 2**62, 2**62 - 2], np.uint64)

    def choose(self, depth, option):
        self.used ^= self.parts[option]
        self.seen ^= 1 << 63 if option == 0 else (1 << 63) - 1

    undo = choose

    def accept(self, depth):
        mixed = 0
        for i in range(depth):
            mixed = (mixed * 6364136223846793005 + 1442695040888963407 + i) & 0xFFFFFFFFFFFFFFFF
        top = (self.used & (self.used | 1) - 1) >> 60
        return self.used == self.full or (self.used > 8 and top == 8) or self.seen == self.full or mixed >> 62 == 3


class Ordinary(Digits):
    def __init__(self):
        super().__init__()
        self.banned = {1}

    def options(self, depth):
        return (0.0, 1, 2.0)

    def allowed(self, depth, option):
        print(end="")
        self.last, self.digits = option, self.digits.copy()
        return option not in self.banned and all(math.comb(2, it) for it in self.digits.flat)


class LongShift(Digits):
    def allowed(self, depth, option):
        best = np.uint64(option) if option == 2 else 5 - self.total
        return (1 << 20 * self.total) % 3 == 1 and best > -1


class Entangled(Digits):
    """Reaches its own state through a closure, and through a view kept in a dict."""

    def __init__(self):
        super().__init__()
        self.fits = lambda depth, option: self.views["all"][:depth].sum() + option <= 3
        self.views = {"all": self.digits[:]}

    def allowed(self, depth, option):
        return self.fits(depth, option)


@pytest.mark.parametrize(
    "kind",
    [
        *(Idioms, Masks, Diamond, Outsiders, Scalars, Arrays, Comprehension, Generator, Slotted),
        *(Ordinary, LongShift, Entangled),
    ],
)
def test_compiles_to_the_same_search(kind):
    fast, slow = (clew.solutions(kind(), compiled=it) for it in (True, False))
    assert list(fast) == list(slow) != []
    assert timeless(fast.result) == timeless(slow.result)


class WithRandom(Digits):
    def allowed(self, depth, option):
        return random.random() < 2 and option != 1  # here


class WithPattern(Digits):
    def allowed(self, depth, option):
        return self.is_free(option)

    def is_free(self, option):
        return not re.match("1", str(option))  # here


class WithIterator(Digits):
    def allowed(self, depth, option):
        self.rest = iter([option])  # here
        return option != 1


@pytest.mark.parametrize(
    ("kind", "advice"), [(WithRandom, "shuffle=True"), (WithPattern, "methods of strings"), (WithIterator, "a list")]
)
def test_falls_back_with_one_warning_that_names_the_line(kind, advice):
    lines, first = inspect.getsourcelines(kind)
    line = first + next(i for i, it in enumerate(lines) if "# here" in it)
    with pytest.warns(clew.InterpretedWarning, match=advice) as caught:
        result = clew.count(kind())
    assert (result.solutions, result.compiled, len(caught), caught[0].filename) == (16, False, 1, __file__)
    assert f"test_compiling.py, line {line}:" in str(caught[0].message)
    with pytest.raises(clew.CompileError, match=advice):
        clew.count(kind(), compiled=True)


class Heavy(Digits):
    def weight(self, depth):
        return 2**62


def test_a_count_beyond_64_bits_hands_the_search_to_the_interpreter():
    with pytest.warns(clew.InterpretedWarning, match=r"past 2\*\*63"):
        result = clew.count(Heavy())
    assert (result.status, result.compiled) == ("exhausted", False)
    assert timeless(result) == timeless(clew.count(Heavy(), compiled=False))


def test_an_exception_that_only_python_can_make():
    class Picky(Digits):
        def viable(self, depth):
            if self.total > self.most:
                raise FileNotFoundError(2, re.sub("x", "y", "x" if depth else ""))
            return True

    problem = Picky()
    problem.most = 8
    assert clew.count(problem, compiled=True).solutions == 81
    problem.most = 3
    with pytest.raises(FileNotFoundError, match="y"):
        clew.count(problem, compiled=True)


def test_shapes_that_do_not_match_are_an_error():
    class Mismatched(Digits):
        def choose(self, depth, option):
            if self.total:
                self.digits[:] = TABLE
            self.digits += TABLE

    for total in (0, 1):
        problem = Mismatched()
        problem.total = total
        with pytest.raises(ValueError, match=r"broadcast.*\(3,\)"):
            clew.count(problem, compiled=True)


class OwnError(Exception):
    def __init__(self, depth, total):
        super().__init__(f"{total} at {depth}")


class Faulty(Digits):
    def __init__(self, hook, index=None):
        super().__init__()
        self.hook, self.index, self.calls = hook, index or 0, 0

    def fail_in(self, hook, depth):
        if hook == self.hook and self.total == 3:
            self.digits[self.index] = 1
            raise OwnError(depth, self.total)

    def options(self, depth):
        self.fail_in(0, depth)
        return range(3)

    def allowed(self, depth, option):
        self.fail_in(1, depth)
        self.calls += 1
        if self.hook == 5 and self.calls > 50:
            raise OwnError(depth, f"call {self.calls > 50}")
        return True

    def choose(self, depth, option):
        super().choose(depth, option)
        self.fail_in(2, depth)

    def undo(self, depth, option):
        self.fail_in(3, depth)
        super().undo(depth, option)

    def viable(self, depth):
        self.fail_in(4, depth)
        return True


@pytest.mark.parametrize("hook", range(6))
def test_an_exception_reaches_the_user_as_itself(hook):
    errors = []
    for compiled in (True, False):
        with pytest.raises(OwnError) as caught:
            clew.count(Faulty(hook), compiled=compiled)
        errors.append((str(caught.value), caught.value.__notes__, traceback.extract_tb(caught.tb)[-1].line))
    assert errors[0] == errors[1]


@pytest.mark.parametrize("index", [4, -5, 2**40, -(2**63)])
def test_a_wrong_index_is_an_index_error(index):
    with pytest.raises(IndexError, match=f"index {index} is out of bounds"):
        clew.count(Faulty(2, index), compiled=True)


def test_a_subclass_of_an_unchecked_class_is_checked():
    from clew.problems.queens import Queens

    class Wider(Queens):
        def options(self, row):
            return range(self.n + 1)

    with pytest.raises(IndexError):
        clew.count(Wider(4), compiled=True)


class Operands:
    def __init__(self):
        self.a = self.b = self.step = 0
        self.out = np.zeros(6, np.int64)

    def apply(self):
        self.out[0] = primitives.scramble(self.a, self.b)
        self.out[1] = primitives.lowest_bit(self.a | 1 << 62)
        self.out[2] = len(primitives.bits(self.a))
        self.out[3], self.out[4], self.out[5] = primitives.span_of(range(self.a >> 2, self.b >> 2, self.step))
        return 0


@given(*[st.integers(-(2**63), 2**63 - 1)] * 2, st.integers(-9, 9).filter(bool))
def test_primitives_equal_their_readable_forms(a, b, step):
    fast, slow = Operands(), Operands()
    for it in (fast, slow):
        it.a, it.b, it.step = a, b, step
    Compiled().bind(Operands.apply, fast)()
    slow.apply()
    assert fast.out.tolist() == slow.out.tolist()
