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
    """Return a variant's search for `n` queens as a `clew.Problem`, for example to check or trace it.

    The default variant is "pruned". `seed` affects only the variants "fewest-options" and "restarts".
    """
    return QUEENS.problem(n, QUEENS.find(variant or QUEENS.plain_variant), seed)


def solve(n: int, variant: Choice = None, **keywords: Unpack[Keywords]) -> Result:
    """Find a placement of `n` queens, and return a `Result` whose `solution` has each row's column.

    Takes the keywords of `clew.solve`. The default variant is "restarts", unless a keyword such as `limit` or
    `checkpoint` needs another.
    """
    return QUEENS.search(n, variant, "solve", keywords)


def count(n: int, variant: Choice = None, **keywords: Unpack[Keywords]) -> Result:
    """Count the placements of `n` queens, and return a `Result` whose `solutions` is the count.

    Takes the keywords of `clew.solve`. The default variant is "symmetric" where it applies. That variant saves time by
    symmetry, but still counts rotations and reflections as different solutions.
    """
    return QUEENS.search(n, variant, "count", keywords)


def solutions(n: int, variant: Choice = None, **keywords: Unpack[Keywords]) -> Solutions:
    """Return a lazy iterator over the placements of `n` queens, each a tuple of the rows' columns.

    Takes the keywords of `clew.solve`. By default the placements come in lexicographic order.
    """
    return QUEENS.solutions(n, variant, keywords)


def estimate(n: int, variant: Choice = None, **keywords: Any) -> Estimate:
    """Predict the nodes, solutions and time of `count` for `n` queens. Takes the keywords of `clew.estimate`."""
    return QUEENS.estimate(n, variant, keywords)
