"""What numbers and indices mean in a procedure. Only a kernel has any but the first of each."""

import enum
from typing import NamedTuple


class Arithmetic(enum.Enum):
    STRICT = enum.auto()  # Python's and NumPy's
    WIDENED = enum.auto()  # the same, but NumPy's narrow ints and bools count as int64, with a warning where that shows
    WRAP = enum.auto()  # every number is a 64-bit int or float
    LOOP = enum.auto()  # as WRAP on the loop's own numbers, and exact on what a hook gives that may not fit


class Indexing(enum.Enum):
    CHECKED = enum.auto()
    UNCHECKED = enum.auto()  # a negative index still counts from the end
    TRUSTED = enum.auto()  # never negative


class Dialect(NamedTuple):
    arithmetic: Arithmetic = Arithmetic.STRICT
    indexing: Indexing = Indexing.CHECKED
    polls: bool = True  # clew's own code looks at the clock by itself

    @property
    def wraps(self) -> bool:
        return self.arithmetic in (Arithmetic.WRAP, Arithmetic.LOOP)


PLAIN = Dialect()
LOOP = Dialect(Arithmetic.LOOP, Indexing.TRUSTED, polls=False)

_LOOP_MODULES = ("clew.core.loop", "clew.core.stack", "clew.core.memo", "clew.core.guide", "clew.methods.")
# The parts of the library that only do for their caller what it could have written out.
_TRANSPARENT = ("arrays", "builtins", "iterators", "protocols", "searching")


def of_module(name: str, kernel: Dialect | None) -> Dialect:
    """`kernel` is that of the class's own code."""
    return PLAIN if kernel is None else LOOP if name.startswith(_LOOP_MODULES) else kernel


def of_library(name: str, caller: Dialect) -> Dialect:
    return caller if name.rpartition(".")[2] in _TRANSPARENT else Dialect(polls=caller.polls)
