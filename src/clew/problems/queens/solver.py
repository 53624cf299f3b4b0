"""Solving, counting and listing. Every placement that comes out is checked."""

from typing import Any, Unpack

from clew.methods.estimate import Estimate
from clew.problems.queens.kind import QUEENS
from clew.problems.queens.rows import QueensSearch
from clew.problems.variants import Choice
from clew.running.request import Keywords
from clew.running.result import Result
from clew.running.search import Solutions


def problem(n: int, variant: Choice = None, seed: int = 0) -> QueensSearch:
    """The search as a `Problem`; by default, `pruned`."""
    return QUEENS.problem(n, QUEENS.find(variant or QUEENS.plain_variant), seed)


def solve(n: int, variant: Choice = None, **keywords: Unpack[Keywords]) -> Result:
    return QUEENS.search(n, variant, "solve", keywords)


def count(n: int, variant: Choice = None, **keywords: Unpack[Keywords]) -> Result:
    return QUEENS.search(n, variant, "count", keywords)


def solutions(n: int, variant: Choice = None, **keywords: Unpack[Keywords]) -> Solutions:
    return QUEENS.solutions(n, variant, keywords)


def estimate(n: int, variant: Choice = None, **keywords: Any) -> Estimate:
    """Predict `count`, with the keywords of `clew.estimate`."""
    return QUEENS.estimate(n, variant, keywords)
