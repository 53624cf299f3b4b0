"""N queens: one in each row, with no two on a column or a diagonal."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Unpack

import numpy as np

from clew.engine import api
from clew.engine.api import Keywords
from clew.engine.problem import Problem
from clew.engine.result import Result
from clew.engine.variants import Variant, Variants, check_choice
from clew.errors import InputError

__all__ = ["VARIANTS", "Queens", "count", "is_valid", "solutions", "solve"]

MOST_QUEENS = 10_000


class Queens(Problem, bounds_check=False):
    """Row by row, columns ascending. A solution is each row's column, counted from 0."""

    _trusted = True

    def __init__(self, n: int) -> None:
        if not 1 <= n <= MOST_QUEENS:
            raise InputError(f"the number of queens must be from 1 to {MOST_QUEENS:,}, not {n}")
        self.n = n
        self.column = np.zeros(n, bool)
        self.rising = np.zeros(2 * n, bool)
        self.falling = np.zeros(2 * n, bool)

    def options(self, row: int) -> range:
        return range(self.n)

    def allowed(self, row: int, column: int) -> bool:
        # `|` in place of `or`: three loads cost less than two more branches that the CPU can't predict.
        return not (self.column[column] | self.rising[row + column] | self.falling[row - column + self.n])

    def choose(self, row: int, column: int) -> None:
        self.mark(row, column, True)

    def undo(self, row: int, column: int) -> None:
        self.mark(row, column, False)

    def complete(self, row: int) -> bool:
        return row == self.n

    def mark(self, row: int, column: int, taken: bool) -> None:
        self.column[column] = self.rising[row + column] = self.falling[row - column + self.n] = taken


def is_valid(columns: Sequence[int], n: int) -> bool:
    """Whether this places n queens safely, judged pair by pair."""
    pairs = combinations(enumerate(columns), 2)
    return sorted(columns) == list(range(n)) and all(abs(a - b) != below - row for (row, a), (below, b) in pairs)


def _checked(columns: tuple[int, ...], n: int) -> tuple[int, ...]:
    if not is_valid(columns, n):
        raise RuntimeError(f"the search returned a placement in which queens attack: {columns}")
    return columns


def _with_checked_solution(result: Result, n: int) -> Result:
    if result.solution is not None:
        _checked(result.solution, n)
    return result


@dataclass(frozen=True)
class RowByRow:
    """The settings of the search. `order` is how each row tries its columns."""

    order: str = "ascending"

    def __post_init__(self) -> None:
        check_choice("order", self.order, ("ascending", "random"))


_pruned = Variant("pruned", "row by row", None, "skip the columns and diagonals that are taken", RowByRow())
VARIANTS = Variants([_pruned.child("random-order", "columns in an order drawn from the seed", order="random")])


def _keywords(variant: str | Variant | None, keywords: Keywords) -> Keywords:
    return {**keywords, "shuffle": True} if VARIANTS.find(variant or _pruned).settings.order == "random" else keywords


def solve(n: int, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> Result:
    return _with_checked_solution(api.solve(Queens(n), **_keywords(variant, keywords)), n)


def count(n: int, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> Result:
    return _with_checked_solution(api.count(Queens(n), **_keywords(variant, keywords)), n)


def solutions(n: int, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> api.Solutions:
    return api.solutions(Queens(n), **_keywords(variant, keywords)).mapped(lambda columns: _checked(columns, n))
