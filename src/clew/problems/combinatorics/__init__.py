"""The classic backtracking generators: subsets, permutations, combinations, strings and sums.

Each function returns a lazy `clew.Solutions` iterator, whose `result` has the node counts so far, and takes the
keywords of `clew.solve`. The classes are the same searches as `clew.Problem` subclasses, to pass to `clew.count`,
`clew.trace` and the like. Items may be any objects. As in `itertools`, they are told apart by position and not by
value.
"""

from clew.problems.combinatorics.arrangements import Combinations, Permutations, Subsets, TakeFirstSubsets
from clew.problems.combinatorics.functions import (
    budget,
    combinations,
    parentheses,
    permutations,
    strings,
    subset_sum,
    subsets,
)
from clew.problems.combinatorics.sums import Budget, SubsetSum, WithinBudget
from clew.problems.combinatorics.words import Parentheses, Strings

__all__ = [
    "Budget",
    "Combinations",
    "Parentheses",
    "Permutations",
    "Strings",
    "SubsetSum",
    "Subsets",
    "TakeFirstSubsets",
    "WithinBudget",
    "budget",
    "combinations",
    "parentheses",
    "permutations",
    "strings",
    "subset_sum",
    "subsets",
]
