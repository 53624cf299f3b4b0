"""Subsets, permutations and combinations."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from clew.core.problem import Problem
from clew.problems.combinatorics.items import Chosen, Items, check_paths, checked_size


class Subsets(Problem, arithmetic="wrap"):
    """The search for every subset of `items`.

    Depth d decides item d: the option 0 leaves it out, and then the option 1 takes it.
    """

    def __init__(self, items: Iterable[Any]) -> None:
        self.items = Items(items)
        self.n = len(self.items.all)
        self.taken = np.zeros(self.n, bool)

    def options(self, depth: int) -> range:
        return range(2)

    def choose(self, depth: int, take: int) -> None:
        self.taken[depth] = take

    def undo(self, depth: int, take: int) -> None:
        self.taken[depth] = False

    def complete(self, depth: int) -> bool:
        return depth == self.n

    def solution(self) -> Chosen:
        return self.items.at(np.flatnonzero(self.taken).tolist())

    def _solutions_at(self, paths: Any) -> Iterable[Any]:
        check_paths(paths, self.n)
        return self.items.rows_of(paths != 0)

    def describe(self, depth: int, take: int) -> str:
        return f"{'with' if take else 'without'} {self.items.all[depth]}"

    def space(self) -> int:
        return 1 << self.n


class TakeFirstSubsets(Subsets):
    """The search of `Subsets`, but trying to take each item before leaving it out.

    The whole set therefore comes first, and the empty set last.
    """

    def options(self, depth: int) -> range:
        return range(1, -1, -1)

    _solutions_at = Subsets._solutions_at


class Picking(Problem, arithmetic="wrap"):
    """Depth d picks the item for place d, of `k` places."""

    def __init__(self, items: Iterable[Any], k: int | None) -> None:
        self.items = Items(items)
        self.n = len(self.items.all)
        self.k = self.n if k is None else checked_size("k", k)
        self.picked = np.zeros(self.k, np.int64)

    def complete(self, depth: int) -> bool:
        return depth == self.k

    def solution(self) -> Chosen:
        return self.items.at(self.picked.tolist())

    def valid(self, chosen: Chosen) -> bool:
        if not isinstance(chosen, Chosen):  # as a listing gives it
            return len(chosen) == self.k and Counter(map(id, chosen)) <= Counter(map(id, self.items.all))
        return len(set(chosen.positions)) == self.k

    def picks_at(self, paths: Any) -> Iterable[Any]:
        """A path is the positions of the items, and none may be in it twice."""
        if self.n < 64:
            is_valid = np.bitwise_count(np.bitwise_or.reduce(np.int64(1) << paths.T.copy(), initial=0)) == self.k
        else:
            is_valid = np.diff(np.sort(paths)).all(axis=1)
        check_paths(paths, self.k, is_valid)
        return self.items.rows_at(paths)

    def describe(self, depth: int, item: int) -> str:
        return str(self.items.all[item])


class Permutations(Picking):
    """The search for every ordering of `k` of the items, or of all of them if `k` is `None`.

    Depth d picks the item for position d, from those that are not yet used.
    """

    def __init__(self, items: Iterable[Any], k: int | None = None) -> None:
        super().__init__(items, k)
        self.used = np.zeros(self.n, bool)

    def options(self, depth: int) -> range:
        return range(self.n if self.k <= self.n else 0)

    def allowed(self, depth: int, item: int) -> bool:
        return not self.used[item]

    def choose(self, depth: int, item: int) -> None:
        self.used[item] = True
        self.picked[depth] = item

    def undo(self, depth: int, item: int) -> None:
        self.used[item] = False

    def space(self) -> int:
        return int(self.n**self.k)

    _solutions_at = Picking.picks_at


class Combinations(Picking):
    """The search for every way to choose `k` of the items.

    Each depth picks an item that comes after the previous pick. With `cut`, it refuses an item so late in the list that
    too few would be left to reach `k`.
    """

    def __init__(self, items: Iterable[Any], k: int, cut: bool = True) -> None:
        super().__init__(items, checked_size("k", k))
        self.cut = cut

    def options(self, depth: int) -> range:
        return range(self.picked[depth - 1] + 1 if depth else 0, self.n)

    def allowed(self, depth: int, item: int) -> bool:
        return not self.cut or self.n - item >= self.k - depth

    def choose(self, depth: int, item: int) -> None:
        self.picked[depth] = item

    def space(self) -> int:
        return 1 << self.n

    _solutions_at = Picking.picks_at
