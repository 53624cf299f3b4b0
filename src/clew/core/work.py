"""Unfinished parts of a tree, as plain data, and the way back into them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

import numpy as np

from clew.core import clock
from clew.core.loop import NEEDS_ROOM
from clew.core.names import Name, Names
from clew.core.stack import DONE, ENTER, LEAVE, NO_LIMIT, SCAN, Stack
from clew.native.primitives import SEQUENCE

DEPTHS_THAT_COUNT = 200  # toward a share of the tree


@dataclass(frozen=True)
class Work:
    """A part of a search tree that is still to be searched, as plain data.

    `Search.open_work` returns one, and `Work(path)` is the whole subtree below a path of options such as `(0, 2)`. To
    search it, pass it as the keyword `start`. `split` and `halves` divide it into pieces that can be searched
    separately.
    """

    # If `entered`, the node at `path` has been counted and judged, and only its last `left` options remain (all, if
    # None). `above` gives the number of options left at each of its nearest ancestors, outermost first. The work ends
    # on leaving the outermost of them, whose last `spared` options belong to another piece. An optimiser's options may
    # depend on the incumbent, so `incumbents` has the one that each open node saw. A node's options may come in another
    # order when it is opened again, as a set's do, so `orders` may hold, for each depth, their names in the order that
    # the counts refer to. `widths` may hold how many options each open node had, to judge the work's size by.
    # `reorders_sets` is that of the executor which made the path, if one did.

    path: tuple[Any, ...] = ()
    entered: bool = False
    left: int | None = None
    above: tuple[int, ...] = ()
    spared: int = 0
    incumbents: tuple[Any, ...] = field(default=(), repr=False)
    orders: tuple[tuple[Any, ...] | None, ...] = field(default=(), repr=False)
    widths: tuple[int, ...] = field(default=(), repr=False, compare=False)
    reorders_sets: bool | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        for name in ("path", "above", "incumbents", "orders", "widths"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        is_sound = len(self.above) <= len(self.path) and (self.entered or self.left is None)
        if not is_sound or not 0 <= self.spared <= (self.above[0] if self.above else self.left or 0):
            raise ValueError(f"{self} describes no place in a tree")

    @property
    def floor(self) -> int:
        return len(self.path) - len(self.above)

    @property
    def _lefts(self) -> tuple[int, ...]:
        """The options left at each open node, from the floor down."""
        return self.above if self.left is None else (*self.above, self.left)

    def _at(self, depth: int, left: int, above: tuple[int, ...] = (), spared: int = 0) -> "Work":
        seen, orders = self.incumbents[: depth + 1], self.orders[: depth + 1]
        return Work(self.path[:depth], True, left, above, spared, seen, orders, self.widths, self.reorders_sets)

    def begins_with(self, part: "Work") -> bool:
        """Whether `part` starts at the same place, and ends no later."""
        start = self.path, self.entered, self.left, self.incumbents
        return (
            start == (part.path, part.entered, part.left, part.incumbents)
            and (self.floor, self.spared) <= (part.floor, part.spared)
            and self.above[part.floor - self.floor :] == part.above
            and self.orders[part.floor :] == part.orders[part.floor :]
        )

    def split(self) -> list["Work"]:
        """Divide the work into one piece for each level of the tree that it spans, deepest first.

        The counts from searching the pieces add up exactly to those from searching the whole.
        """
        ancestors = [self._at(depth, left) for depth, left in enumerate(self.above, self.floor)]
        *inner, outermost = replace(self, above=(), spared=0), *reversed(ancestors)
        return [*inner, replace(outermost, spared=self.spared)]

    def halves(self, within_a_node: bool = True) -> list["Work"]:
        """Divide the work into two pieces, in search order, at the shallowest node that has options to spare.

        The second piece takes about half of that node's remaining options, or all of them if `within_a_node` is false.
        The two pieces may differ greatly in size. If the work can't be divided, the list holds only this `Work`.
        """
        for level, left in enumerate(self._lefts):
            depth, spared = self.floor + level, 0 if level else self.spared
            own, is_current = left - spared, depth == len(self.path)
            if own > 1 and within_a_node:
                given = spared + own // 2
                first = replace(self, above=self.above[level:], spared=given)
                return [first, self._at(depth, given, self.above[:level], self.spared)]
            if own and not is_current:
                first = replace(self, above=self.above[level + 1 :], spared=0)
                return [first, self._at(depth, left, self.above[:level], self.spared)]
        return [self]


def open_work(stack: Stack, incumbents: Sequence[Any] = ()) -> Work | None:
    """What a paused search has yet to do. `incumbents` has one for each era."""
    if stack.phase == DONE or (stack.phase == LEAVE and stack.depth == stack.floor):
        return None
    path, is_scanning = stack.current_path(), stack.phase == SCAN
    lefts = stack.options_left_above() + ([stack.options_left(stack.depth)] if is_scanning else [])
    lefts[:1] = [left + stack.spared for left in lefts[:1]]
    seen = tuple(incumbents[era] for era in stack.eras[: stack.depth + is_scanning]) if incumbents else ()
    if is_scanning or stack.phase == LEAVE:
        return Work(path[: stack.floor + len(lefts) - 1], True, lefts[-1], tuple(lefts[:-1]), stack.spared, seen)
    return Work(path, stack.phase != ENTER, None, tuple(lefts), stack.spared, seen)


def named(work: Work, stack: Stack, names: Names) -> Work:
    """The work at which this stack stands, in terms that hold for any copy of the problem, in any process."""
    path = list(work.path)
    orders: list[Any] = [None] * (len(path) + (work.left is not None))
    for depth in (level for level in range(len(orders)) if stack.kinds[level] == SEQUENCE):
        if stack.holder:
            names.note(depth, stack.listed(depth), stack.as_offered(depth))
        orders[depth] = order = names.of_all(stack.listed(depth), depth)
        if depth < len(path):
            path[depth] = order[stack.cursors[depth] - stack.firsts[depth] - 1]
    orders[: work.floor] = [None] * work.floor
    return replace(work, path=tuple(path), orders=tuple(orders) if any(orders) else ())


def go_to(work: Work, stack: Stack, advance: Callable[[], int], recall: Callable[[Any], object], names: Names) -> None:
    """Take a fresh stack, and its problem, from the root to the start of the work.

    The loop itself takes each step, so the state is exactly what a search would have had there.
    `recall` sets the incumbent.
    """
    stack.tick, stack.is_replaying = clock.NEVER, True
    stack.node_limit = stack.solution_limit = NO_LIMIT
    stack.reserve(len(work.path) + 1)
    for depth in range(len(work.path) + work.entered):
        if work.incumbents:
            recall(work.incumbents[min(depth, len(work.incumbents) - 1)])
        _open_node(work, stack, advance)
        options, total = _in_order(work, stack, names), stack.options_left(depth)
        left = total if work.left is None else work.left
        left = _place_of_option(work, depth, options, total) if depth < len(work.path) else left
        _check(work, 0 <= left <= total, depth, "has fewer options")
        stack.keep_last(left)
        if depth == work.floor and work.spared:
            stack.spare(depth, work.spared)
        if depth < len(work.path):
            _choose(work, stack, advance)
    stack.floor, stack.is_replaying = work.floor, False
    stack.reset_counters()
    stack.mark_partial()


def widths_of(stack: Stack) -> tuple[int, ...]:
    """How many options each open node had."""
    return tuple(map(stack.width, range(min(stack.depth + (stack.phase == SCAN), DEPTHS_THAT_COUNT))))


def share_ahead(stack: Stack) -> float:
    """The share of the tree that a paused search has left."""
    if stack.depth > stack.floor + DEPTHS_THAT_COUNT:
        above = tuple(stack.options_left(stack.floor + level) for level in range(DEPTHS_THAT_COUNT))
        return share_of(Work((0,) * (stack.floor + len(above)), above=above, widths=widths_of(stack)))
    work = open_work(stack)
    return share_of(replace(work, widths=widths_of(stack))) if work else 0.0


def share_of(work: Work) -> float:
    """The work's share of the whole tree, if the subtrees of each node were equal."""
    widths = work.widths
    sizes = list(accumulate(widths, lambda size, width: size / max(width, 1), initial=1.0))
    lefts = [left - work.spared * (level == 0) for level, left in enumerate(work._lefts[: len(widths)])]
    below = 0.0 if work.left is not None else sizes[min(len(work.path), len(widths))]
    return below + sum(left * size for left, size in zip(lefts, sizes[work.floor + 1 :], strict=False))


def _open_node(work: Work, stack: Stack, advance: Callable[[], int]) -> None:
    while advance() == NEEDS_ROOM:
        stack.grow()
    _check(work, stack.phase == SCAN, stack.depth, "is a leaf, or is not viable")


def _in_order(work: Work, stack: Stack, names: Names) -> Any:
    """Put the options of the node just opened in the work's order, and return them in the work's terms."""
    depth, options = stack.depth, stack.remaining()
    order = work.orders[depth] if depth < len(work.orders) else None
    if order is None and not (depth < len(work.path) and isinstance(work.path[depth], Name)):
        return options
    own = names.of_all(options, depth)
    if order is None or own == order:
        return own
    _check(work, stack.kinds[depth] == SEQUENCE and Counter(own) == Counter(order), depth, "has other options")
    places = {name: place for place, name in enumerate(own)}
    stack.reorder([places[name] for name in order])
    return order


def _place_of_option(work: Work, depth: int, options: Any, total: int) -> int:
    """How many options there are from the path's own on."""
    option = work.path[depth]
    if isinstance(option, np.ndarray):  # which has no plain ==
        options, option = list(map(id, options)), id(option)
    _check(work, option in options, depth, f"does not offer {work.path[depth]}")
    position = options.index(option)
    if depth >= work.floor:  # an option may be listed twice, so its place comes from what follows it
        position = total - 1 - work.above[depth - work.floor]
        _check(work, 0 <= position < total and options[position] == option, depth, "has other options")
    return int(total - position)


def _choose(work: Work, stack: Stack, advance: Callable[[], int]) -> None:
    depth = stack.depth
    stack.fence = 0  # so that the loop returns before it enters the child
    advance()
    stack.fence = NO_LIMIT
    _check(work, stack.depth > depth, depth, f"does not allow {work.path[depth]}")


def _check(work: Work, holds: bool, depth: int, fault: str) -> None:
    if not holds:
        raise ValueError(f"the path is not in this problem's tree: the node at {work.path[:depth]} {fault}")
