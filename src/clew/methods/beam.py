"""Beam search: go down a depth at a time, and keep only the most promising nodes of each."""

from typing import Any

import numpy as np

from clew.core.hooks import Hooks
from clew.core.names import Names
from clew.core.problem import Problem
from clew.core.stack import Stack
from clew.errors import InputError, warn
from clew.methods.passes import REPLAY_RULE, InPasses, Passes
from clew.native.primitives import as_int
from clew.running.request import Request

FIRST_WIDTH, GROWTH = 16, 4
FIRST_CANDIDATES = 256
BYTES_A_NODE = 64  # of the tree or among the candidates, with the arrays that sort and prune them
CHANGED = f"a node offered other options when the beam came back to it. {REPLAY_RULE}"


class LiveTree(Passes):
    """It keeps no copies of the state. The paths to the live nodes form a tree, which it walks once for each `level`.

    A walk follows only live options down to the live nodes, enters all their children, and lists as candidates those
    that it could go below. The `width` best are then the live nodes. A pass is all the levels at one width.

    The tree's nodes are numbered depth by depth, so a node's children are those from `first_child[node]` to
    `first_child[node + 1]`. An open node's note is its number. Interpreted, `option` holds numbers for names.
    """

    _compile_time = (*Passes._compile_time, "has_score", "has_bound", "by_name")
    hides_incumbent = lists_options = True

    def __init__(self, hooks: Hooks, request: Request) -> None:
        super().__init__(hooks, request)
        self.has_score, self.has_bound = "score" in hooks.defined, "bound" in hooks.defined
        self.score, self.bound = hooks.own.get("score", Problem.score), hooks.own.get("bound", Problem.bound)
        self.sign, self.incumbent = request.sign or 1, 0
        self._width, self._widens = request.width or FIRST_WIDTH, request.width is None
        self._most_nodes = int(request.megabytes * 1e6 / BYTES_A_NODE)
        self._lacks_memory = self._has_warned = False
        self._numbers: dict[Any, int] = {}
        self._plant()

    def reports(self, problem: Any, stack: Stack) -> bool:
        return not self.revisits(stack)

    def is_full(self) -> bool:
        return self.count == len(self.ranks)

    def revisits(self, stack: Stack) -> bool:
        return stack.depth < self.level and self.level > 1

    def opens(self, problem: Any, stack: Stack) -> bool:
        depth = stack.depth
        if depth == 0:
            stack.notes[depth] = 0
            return True
        parent, place = stack.notes[depth - 1], stack.cursors[depth - 1] - stack.firsts[depth - 1] - 1
        if depth < self.level:
            stack.notes[depth] = self.first_child[parent] + place
            return True
        rank = self.rank(problem, depth)
        if not (self.has_cutoff and rank >= self.cutoff):
            self.ranks[self.count], self.parents[self.count] = rank, parent
            self.options[self.count] = self._offered[place] if self.by_name else as_int(stack.path[depth - 1])
            self.count += 1
        return False

    def rank(self, problem: Any, depth: int) -> float:
        """Less is better."""
        rank = 0.0
        if self.has_score:
            rank = -float(self.score(problem, depth))
        elif self.has_bound:
            rank = self.sign * float(self.bound(problem, depth))
        return rank if rank == rank else np.inf

    def opened(self, problem: Any, stack: Stack) -> None:
        if self.by_name:
            self._opened_by_name(stack)
        else:
            self.keep_live(stack)

    def keep_live(self, stack: Stack) -> None:
        """Above the live nodes, put a node's live options in the place of all. They may have come in a new order."""
        if stack.depth == self.level - 1:
            return
        node, start, offered = stack.notes[stack.depth], stack.cursor, stack.end - stack.cursor
        first, live = self.first_child[node], self.first_child[node + 1] - self.first_child[node]
        place = 0
        for child in range(first, first + live):
            tries = offered
            while tries and stack.pool[start + place] != self.option[child]:
                place, tries = (place + 1) % offered, tries - 1
            if not tries or live > offered:
                raise InputError(CHANGED)
        for child in range(live):
            stack.pool[start + child] = self.option[first + child]
        stack.end = stack.ends[stack.depth] = stack.pool_starts[stack.depth + 1] = start + int(live)

    # The rest runs only in Python.

    def begin(self, stack: Stack, names: Names) -> None:
        super().begin(stack, names)
        self.by_name = isinstance(stack.path, list)

    def _opened_by_name(self, stack: Stack) -> None:
        options, numbers = stack.remaining(), self._numbers
        self._offered = [numbers.setdefault(name, len(numbers)) for name in self._names.of_all(options, stack.depth)]
        by_number = dict(zip(self._offered, options, strict=True))
        stack.pool[stack.cursor : stack.end] = self._offered
        self.keep_live(stack)
        stack.pool[stack.cursor : stack.end] = [by_number[number] for number in stack.remaining()]

    def _plant(self) -> None:
        self.level, self.count = 1, 0
        self.parent, self.option, self.first_child = np.zeros(1, np.int64), np.zeros(1, np.int64), np.ones(2, np.int64)
        self.has_cutoff, self.cutoff = False, 0.0  # the rank that a candidate must beat, once some have been dropped
        self.ranks: Any = np.zeros(FIRST_CANDIDATES)
        self.parents, self.options = np.zeros((2, FIRST_CANDIDATES), np.int64)

    def make_room(self) -> None:
        self._drop_the_worst()
        if (more := 2 * self.count - len(self.ranks)) > 0:
            self.ranks, self.parents, self.options = (
                np.pad(column, (0, more)) for column in (self.ranks, self.parents, self.options)
            )

    def _drop_the_worst(self) -> None:
        """Of equals, the first in the tree stay."""
        width = min(self._width, max(1, (self._most_nodes - len(self.parent)) // 3))
        if self.count <= width:
            return
        best = np.argsort(self.ranks[: self.count], kind="stable")[:width]
        self.has_cutoff, self.cutoff, self.count, self.is_cut = True, float(self.ranks[best[-1]]), width, True
        best.sort()
        for column in (self.ranks, self.parents, self.options):
            column[:width] = column[best]
        self._lacks_memory |= width < self._width
        if not (self.has_score or self.has_bound):
            self._warn("a beam ranks nodes by score or bound, and this class has neither, so the first ones are kept")
        elif self._lacks_memory and not self._widens:
            self._warn(f"the beam is narrower than {self._width:,}, so that it fits its memory")

    def _warn(self, message: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            warn(message)

    def again(self, stack: Stack, cost: Any) -> bool:
        self._drop_the_worst()
        if not self.count:
            return super().again(stack, cost)
        parent = np.concatenate([self.parent, self.parents[: self.count]])
        is_live, ancestor = np.arange(len(parent)) >= len(self.parent), parent
        for _ in range(self.level.bit_length()):  # each round reaches twice as far up
            is_live[ancestor[is_live]] = True
            ancestor = ancestor[ancestor]
        self.option = np.concatenate([self.option, self.options[: self.count]])[is_live]
        self.parent = (np.cumsum(is_live) - 1)[parent[is_live]]
        self.first_child = 1 + np.searchsorted(self.parent[1:], np.arange(len(self.parent) + 1))
        self.level, self.count, self.has_cutoff = self.level + 1, 0, False
        return True

    def widen(self, cost: Any) -> bool:
        self._width *= GROWTH
        return self._widens and not self._lacks_memory

    def start_over(self, stack: Stack) -> None:
        super().start_over(stack)
        self._plant()


class Beam(InPasses):
    name = "beam search"
    guide = LiveTree
    takes = InPasses.takes | {"width"}
    uses_memory = True
