"""Iterative deepening and, for a problem with `bound`, IDA*. Both are from Richard Korf's paper of 1985."""

from typing import Any

from clew.core.hooks import Hooks
from clew.core.problem import Problem
from clew.core.stack import Stack
from clew.methods.passes import InPasses, Passes
from clew.running.request import Request


class Threshold(Passes):
    """A pass leaves out all that lies beyond its threshold, and the nearest of that sets the next threshold.

    Without `bound`, a threshold is a depth. With it, a threshold is a cost; without `cost`, that is a solution's depth.

    Assumption: no solution below a node is better than the node's bound. Then all that earlier passes left out is no
    better than the threshold, and a cost that reaches the threshold is optimal. A count assumes nothing.
    """

    _compile_time = (*Passes._compile_time, "has_bound", "has_cost", "takes_any", "rises")

    def __init__(self, hooks: Hooks, request: Request) -> None:
        super().__init__(hooks, request)
        self.has_bound = "bound" in hooks.defined
        self.has_cost = self.has_bound and "cost" in hooks.defined
        self.bound, self.cost = hooks.own.get("bound", Problem.bound), hooks.own.get("cost", Problem.cost)
        self.takes_any = bool(request.sign)  # to an optimiser, a solution beyond the threshold is still one to beat
        self.rises = request.sign >= 0 or not self.has_bound
        self.has_threshold = not self.has_bound  # or else the first pass is of the root alone
        self.threshold: Any = 0
        self.nearest: Any = 0
        self._upcoming: Any = 0

    def enters(self, stack: Stack) -> None:
        if stack.depth == 0:
            self.threshold = self.nearest  # here, so that compiled code gives the two one type

    def reports(self, problem: Any, stack: Stack) -> bool:
        if self.takes_any:
            return True
        return self.is_within(self.cost(problem, stack.depth) if self.has_cost else stack.depth)

    def opens(self, problem: Any, stack: Stack) -> bool:
        return self.is_within(self.bound(problem, stack.depth) if self.has_bound else stack.depth + 1)

    def is_within(self, value: Any) -> bool:
        if value != value or (self.has_threshold and not self.is_beyond(value, self.threshold)):  # NaN cuts nothing
            return True
        if not self.is_cut or self.is_beyond(self.nearest, value):
            self.nearest = value
        self.is_cut = True
        return False

    def is_beyond(self, value: Any, limit: Any) -> bool:
        return bool(value > limit if self.rises else value < limit)

    # The rest runs only in Python.

    def proves(self, cost: Any) -> bool:
        return self.has_bound and self.has_threshold and cost is not None and not self.is_beyond(cost, self._upcoming)

    def widen(self, cost: Any) -> bool:
        if not self.proves(cost):
            self._upcoming, self.has_threshold = self.nearest, True
        self.is_cut = not self.proves(cost)
        return self.is_cut

    def start_over(self, stack: Stack) -> None:
        super().start_over(stack)
        self.nearest = self._upcoming


class Deepening(InPasses):
    name = "deepening"
    guide = Threshold
