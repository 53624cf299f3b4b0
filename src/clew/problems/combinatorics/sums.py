"""Subsets with a wanted sum, and subsets that fit a budget."""

import math
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np

from clew.errors import InputError, check_choice
from clew.problems.combinatorics.arrangements import Subsets
from clew.problems.combinatorics.items import Chosen, Items, check_paths, once_for_items

ORDERS = {"given": 0, "dearest-first": -1, "cheapest-first": 1}
MOST_FIGURES = 400


def exact(number: Any) -> Fraction:
    """A float counts as the decimal that it prints as, so that 0.1 and 0.2 make 0.3."""
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    try:
        decimal = Decimal(str(number))
    except InvalidOperation:
        decimal = Decimal("NaN")
    if not decimal.is_finite() or abs(decimal.adjusted()) > MOST_FIGURES:
        raise InputError(f"{number!r} is not a number that can be added up")
    return Fraction(decimal)


@once_for_items
def _in_units(items: Items) -> tuple[Any, int]:
    """For the checks: each item as a whole number of units, and how many units make 1."""
    numbers = [exact(item) for item in items.all]
    scale = math.lcm(*(number.denominator for number in numbers))
    units = [int(number * scale) for number in numbers]
    return np.array(units, np.int64 if sum(map(abs, units)) < 2**63 else object), scale


class WithinBudget(Subsets):
    """The search for the subsets of `prices` that add up to at most `budget`.

    Args:
        prices: The numbers to choose from, which may be negative.
        budget: The largest total allowed.
        prune: Whether to cut a branch that would be over budget even if it took every remaining negative price.
        order: The order in which to decide the items: "given", "dearest-first" or "cheapest-first".
    """

    def __init__(self, prices: Iterable[Any], budget: Any, prune: bool = True, order: str = "given") -> None:
        super().__init__(prices)
        check_choice("order", order, ORDERS)
        self.prune, self.wanted = prune, exact(budget)
        numbers = [exact(item) for item in self.items.all]
        scale = math.lcm(self.wanted.denominator, *(number.denominator for number in numbers))
        self.limit, *whole = (int(number * scale) for number in (self.wanted, *numbers))
        self.item_at = np.array(sorted(range(self.n), key=lambda position: ORDERS[order] * whole[position]), np.int64)
        fits_a_word = abs(self.limit) + sum(map(abs, whole)) < 2**63
        self.value = np.array([whole[position] for position in self.item_at], np.int64 if fits_a_word else object)
        # The least and the most that the items from each depth on can add.
        self.least, self.most = (
            np.append(np.cumsum(part(self.value, 0)[::-1])[::-1], 0) for part in (np.minimum, np.maximum)
        )
        self.total = 0

    def choose(self, depth: int, take: int) -> None:
        self.taken[self.item_at[depth]] = take
        self.total += take * self.value[depth]

    def undo(self, depth: int, take: int) -> None:
        self.taken[self.item_at[depth]] = False
        self.total -= take * self.value[depth]

    def viable(self, depth: int) -> bool:
        return not self.prune or bool(self.total + self.least[depth] <= self.limit)

    def accept(self, depth: int) -> bool:
        return depth == self.n and self.total <= self.limit

    def valid(self, chosen: Chosen) -> bool:
        return sum(map(exact, chosen)) <= self.wanted

    def _solutions_at(self, paths: Any) -> Iterable[Any]:
        taken, totals, wanted = self._added_up(paths)
        check_paths(paths, self.n, totals <= math.floor(wanted))
        return self.items.rows_of(taken)

    def _added_up(self, paths: Any) -> tuple[Any, Any, Fraction]:
        """Which items each path takes, their totals and what is wanted, from the items and not the search's tables."""
        check_paths(paths, self.n)
        taken = np.empty(paths.shape, bool)
        taken[:, self.item_at] = paths
        units, scale = _in_units(self.items)
        return taken, (taken * units).sum(axis=1), self.wanted * scale

    def describe(self, depth: int, take: int) -> str:
        return super().describe(self.item_at[depth], take)


class SubsetSum(WithinBudget):
    """The search for the subsets of `values` that add up to exactly `target`.

    With `prune`, a branch is cut when the remaining values can't bring its total down to the target, or can't bring it
    up to the target. `order` is as in `WithinBudget`.
    """

    def __init__(self, values: Iterable[Any], target: Any, prune: bool = True, order: str = "given") -> None:
        super().__init__(values, target, prune, order)

    def viable(self, depth: int) -> bool:
        return not self.prune or bool(self.least[depth] <= self.limit - self.total <= self.most[depth])

    def accept(self, depth: int) -> bool:
        return depth == self.n and self.total == self.limit

    def valid(self, chosen: Chosen) -> bool:
        return sum(map(exact, chosen)) == self.wanted

    def _solutions_at(self, paths: Any) -> Iterable[Any]:
        taken, totals, wanted = self._added_up(paths)
        check_paths(paths, self.n, (totals == wanted.numerator) & (wanted.denominator == 1))
        return self.items.rows_of(taken)


class Budget(WithinBudget):
    """The name that `WithinBudget` had in release 0.1.0."""

    # It is a subclass and not an alias, because checkpoints record a class's name.

    _solutions_at = WithinBudget._solutions_at
