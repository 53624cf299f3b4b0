"""The classics as lazy functions. They take the keywords of `clew.solutions`."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

from clew import api
from clew.api import Keywords, Solutions
from clew.problems.combinatorics.classics import CLASSICS
from clew.problems.variants import Variant

Choice = str | Variant | None


def subsets(items: Iterable[Any], **keywords: Unpack[Keywords]) -> Solutions:
    """Every subset, as a tuple in the items' order."""
    return listed(CLASSICS["subsets"].problem(None, items), **keywords)


def permutations(items: Iterable[Any], k: int | None = None, **keywords: Unpack[Keywords]) -> Solutions:
    """As `itertools.permutations`."""
    return listed(CLASSICS["permutations"].problem(None, items, k), **keywords)


def combinations(items: Iterable[Any], k: int, variant: Choice = None, **keywords: Unpack[Keywords]) -> Solutions:
    """As `itertools.combinations`."""
    return listed(CLASSICS["combinations"].problem(variant, items, k), **keywords)


def strings(
    alphabet: Iterable[str], length: int, forbidden: Iterable[Sequence[str]] = (), **keywords: Unpack[Keywords]
) -> Solutions:
    """Every string in which no two neighbours are a forbidden pair."""
    return listed(CLASSICS["strings"].problem(None, alphabet, length, forbidden), **keywords)


def parentheses(pairs: int, **keywords: Unpack[Keywords]) -> Solutions:
    """Every balanced string of so many pairs."""
    return listed(CLASSICS["parentheses"].problem(None, pairs), **keywords)


def subset_sum(values: Iterable[Any], target: Any, variant: Choice = None, **keywords: Unpack[Keywords]) -> Solutions:
    """The subsets that add up to the target."""
    return listed(CLASSICS["subset-sum"].problem(variant, values, target), **keywords)


def budget(prices: Iterable[Any], budget: Any, variant: Choice = None, **keywords: Unpack[Keywords]) -> Solutions:
    """The subsets that cost at most the budget."""
    return listed(CLASSICS["budget"].problem(variant, prices, budget), **keywords)


def listed(problem: Any, **keywords: Unpack[Keywords]) -> Solutions:
    return api.solutions(problem, **keywords).mapped(lambda it: checked(problem, it))


def checked(problem: Any, solution: Any) -> Any:
    """The solution as a plain tuple or string."""
    if not problem.valid(solution):
        raise RuntimeError(f"the search returned {solution!r}, which is no solution")
    return solution if isinstance(solution, str) else tuple(solution)
