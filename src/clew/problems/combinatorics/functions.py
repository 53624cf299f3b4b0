"""The classics as lazy functions. They take the keywords of `clew.solutions`."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

from clew.problems.combinatorics.kind import CLASSICS
from clew.problems.variants import Choice
from clew.running.request import Keywords
from clew.running.search import Solutions


def subsets(items: Iterable[Any], variant: Choice = None, **keywords: Unpack[Keywords]) -> Solutions:
    """Iterate over every subset of `items`, each as a tuple in the items' order.

    The default variant, "plain", gives the empty set first. The variant "take-first" gives the whole set first.
    """
    return _listed("subsets", variant, keywords, items)


def permutations(items: Iterable[Any], k: int | None = None, **keywords: Unpack[Keywords]) -> Solutions:
    """Iterate over the orderings of `k` of the items, or of all of them, as `itertools.permutations` does."""
    return _listed("permutations", None, keywords, items, k)


def combinations(items: Iterable[Any], k: int, variant: Choice = None, **keywords: Unpack[Keywords]) -> Solutions:
    """Iterate over the ways to choose `k` of the items, as `itertools.combinations` does.

    The default variant, "pruned", cuts a branch when too few items are left. The variant "no-pruning" doesn't.
    """
    return _listed("combinations", variant, keywords, items, k)


def strings(
    alphabet: Iterable[str], length: int, forbidden: Iterable[Sequence[str]] = (), **keywords: Unpack[Keywords]
) -> Solutions:
    """Iterate over the strings of `length` letters from `alphabet` that contain no forbidden pair of neighbours.

    Each entry of `forbidden` is two letters: "ab" means that b may not come directly after a. For example,
    `strings("01", 2, ["11"])` gives "00", "01" and "10".
    """
    return _listed("strings", None, keywords, alphabet, length, forbidden)


def parentheses(pairs: int, **keywords: Unpack[Keywords]) -> Solutions:
    """Iterate over the balanced strings with this many pairs of parentheses: for 2, "(())" and "()()"."""
    return _listed("parentheses", None, keywords, pairs)


def subset_sum(values: Iterable[Any], target: Any, variant: Choice = None, **keywords: Unpack[Keywords]) -> Solutions:
    """Iterate over the subsets of `values` that add up to `target`, each as a tuple.

    Values may be negative. Sums are exact, and a float counts as the decimal that it prints as, so 0.1 and 0.2 make
    0.3. The variants are "no-pruning", "pruned", "dearest-first" (the default) and "cheapest-first".
    """
    return _listed("subset-sum", variant, keywords, values, target)


def budget(prices: Iterable[Any], budget: Any, variant: Choice = None, **keywords: Unpack[Keywords]) -> Solutions:
    """Iterate over the subsets of `prices` that add up to at most `budget`, each as a tuple.

    Prices may be negative. The arithmetic and the variants are those of `subset_sum`.
    """
    return _listed("budget", variant, keywords, prices, budget)


def _listed(name: str, variant: Choice, keywords: Keywords, *arguments: Any) -> Solutions:
    return CLASSICS[name].solutions((arguments, {}), variant, keywords)
