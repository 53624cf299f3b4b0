"""The classics by name, each with its variants and a standard instance of any size."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from clew.core.problem import Label
from clew.errors import InputError
from clew.problems.combinatorics.arrangements import Combinations, Permutations, Subsets
from clew.problems.combinatorics.sums import ORDERS, Budget, SubsetSum
from clew.problems.combinatorics.words import Parentheses, Strings
from clew.problems.variants import Variant, Variants, check_choice


@dataclass(frozen=True)
class Plain:
    pass


@dataclass(frozen=True)
class Cutting:
    cut: bool = False

    def __post_init__(self) -> None:
        check_choice("cut", self.cut, (False, True))


@dataclass(frozen=True)
class Summing:
    prune: bool = False
    order: str = "given"

    def __post_init__(self) -> None:
        check_choice("prune", self.prune, (False, True))
        check_choice("order", self.order, ORDERS)


@dataclass(frozen=True)
class Classic:
    """A variant's settings are keywords of `maker`. `sized` gives its other arguments, for a size."""

    maker: Callable[..., Any]
    sized: Callable[[int], tuple[Any, ...]]
    variants: Variants
    default: str

    def settings(self, variant: str | Variant | None) -> dict[str, Any]:
        chosen = self.variants.find(variant or self.default)
        if type(chosen.settings) is not type(self.variants[self.default].settings):
            raise InputError(f"{chosen.name} is a variant of another problem")
        return chosen.values

    def problem(self, variant: str | Variant | None, *arguments: Any) -> Any:
        return self.labelled(self.maker(*arguments, **self.settings(variant)), variant)

    def labelled(self, problem: Any, variant: str | Variant | None) -> Any:
        name = next(key for key, it in CLASSICS.items() if it is self)
        given = [getattr(problem, it, None) for it in ("k", "wanted", "letters", "length", "forbidden", "pairs")]
        items = problem.items.all if hasattr(problem, "items") else ()
        chosen = self.variants.find(variant or self.default)
        problem._label = Label(name, chosen.name, (items, str(given)), chosen.settings)
        return problem


def _prices(n: int) -> tuple[list[int], int]:
    """From 1 to 99, the same every time, and a third of their sum."""
    draw = random.Random(0)
    prices = [1 + int(99 * draw.random()) for _ in range(n)]
    return prices, sum(prices) // 3


_plain = Variants([Variant("plain", "plain", None, "the only method", Plain())]), "plain"
_uncut = Variant("no-pruning", "combinations", None, "pick any later item", Cutting())
_cutting = Variants([_uncut.child("pruned", "not one so late that too few are left", cut=True)]), "pruned"
_unpruned = Variant("no-pruning", "sums", None, "add up every subset", Summing())
_pruned = _unpruned.child("pruned", "cut where the items left can't mend the total", prune=True)
_ordered = [_pruned.child(it, f"decide the {it.replace('-', ' items ')}", order=it) for it in list(ORDERS)[1:]]
_summing = Variants(_ordered), "dearest-first"

CLASSICS = {
    "subsets": Classic(Subsets, lambda n: (range(1, n + 1),), *_plain),
    "permutations": Classic(Permutations, lambda n: (range(1, n + 1),), *_plain),
    "combinations": Classic(Combinations, lambda n: (range(1, n + 1), n // 2), *_cutting),
    "strings": Classic(Strings, lambda n: ("01", n, ["11"]), *_plain),
    "parentheses": Classic(Parentheses, lambda n: (n,), *_plain),
    "subset-sum": Classic(SubsetSum, _prices, *_summing),
    "budget": Classic(Budget, _prices, *_summing),
}
