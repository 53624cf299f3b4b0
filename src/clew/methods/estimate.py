"""Knuth's estimate of a tree's size: follow random paths, and take every level to branch as the path's node does."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from clew.core import clock
from clew.core.copying import private_copy
from clew.core.guide import Guide
from clew.core.hooks import Hooks, hooks_of
from clew.core.loop import FINISHED, NEEDS_ROOM, advance
from clew.core.problem import Problem
from clew.core.stack import DONE, ENTER, Stack
from clew.core.watchdog import Overrun, Watchdog
from clew.errors import Beyond64Bits, CannotGoOn, CompileError, InputError, warn
from clew.native.bytecode import attribute_names
from clew.native.primitives import RANGE, scramble
from clew.running.budget import Budget
from clew.running.compiled import executor_for
from clew.running.cursor import Cursor
from clew.running.failures import endless_hook
from clew.running.limits import Limits, positive_count
from clew.running.request import Request
from clew.running.traversal import Traversal

KEYWORDS = ("time", "seed", "workers", "compiled")  # of a request
SECONDS = 1.5
TRIAL_SHARE, TRIAL_NODES = 0.2, 10**5  # of the time; and the trial's nodes where there is no time limit
STANDARD_ERRORS = 2
FEWEST_THAT_COUNT = 10  # probes, by Kish's effective sample size
PACE_ERROR = 1.25  # a short trial judges the speed no better than this factor
MOST_TESTED = 4096


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """What `count` would find and take. Each range is two standard errors either way, and may still miss a rare, large
    subtree. With `is_exact`, the search ended during its trial. With `ignores_key`, the real search may be far smaller.
    So may an optimiser's, with `ignores_bound`: a count cuts nothing by `bound` or `incumbent`.
    """

    nodes: float
    nodes_range: tuple[float, float]
    solutions: float
    solutions_range: tuple[float, float]
    seconds: float
    seconds_range: tuple[float, float]
    probes: int
    is_exact: bool = False
    ignores_key: bool = False
    ignores_bound: bool = False

    def fields(self) -> dict[str, Any]:
        return asdict(self)


class Probes(Guide):
    """Narrows each node to one allowed option, each as likely as the others, so that a walk is one random path.

    It keeps the sums of the probes' estimates, and of their squares.
    """

    steers = True

    def __init__(self, hooks: Hooks, seed: int, most: int) -> None:
        self.allowed, self.seed, self.most, self.probes = hooks.allowed, seed % 2**63, most, 0
        self.nodes = self.nodes_squared = self.solutions = self.solutions_squared = 0.0
        # Of the probe in hand. It takes the tree to have `like_this` nodes like the one at which it stands.
        self.chance = 0
        self.like_this = self.own_nodes = self.own_solutions = 0.0

    def set_out(self, stack: Stack) -> None:
        self.chance = scramble(self.seed, self.probes)
        self.like_this, self.own_nodes, self.own_solutions = 1.0, 1.0, 0.0
        stack.phase, stack.solutions = ENTER, 0

    def opened(self, problem: Any, stack: Stack) -> None:
        self.take_solutions(stack)
        self.chance = scramble(self.chance, stack.depth)
        kind = stack.kinds[stack.depth]
        width = (stack.end - stack.cursor) // stack.step if kind == RANGE else 0
        is_sampled = width > MOST_TESTED  # a sample then stands for them all
        first, kept, children, draws = stack.cursor, stack.end, 0, 0
        while draws < MOST_TESTED if is_sampled else stack.cursor != stack.end:
            if is_sampled:
                stack.cursor = first + stack.step * (scramble(~self.chance, draws) % width)
                draws += 1
            if self.allowed(problem, stack.depth, stack.peek(kind)):
                kept = stack.cursor if scramble(self.chance, children) % (children + 1) == 0 else kept
                children += 1
            stack.skip(kind)
        stack.cursor = kept
        if children:
            stack.keep_first(kind)
            self.like_this *= children * (width / MOST_TESTED if is_sampled else 1.0)
            self.own_nodes += self.like_this

    def take_solutions(self, stack: Stack) -> None:
        if stack.solutions:
            self.own_solutions += self.like_this * stack.solutions
            stack.solutions = 0

    def come_back(self, stack: Stack) -> None:
        self.take_solutions(stack)
        self.probes += 1
        self.nodes += self.own_nodes
        self.nodes_squared += self.own_nodes * self.own_nodes
        self.solutions += self.own_solutions
        self.solutions_squared += self.own_solutions * self.own_solutions


def probe_on(problem: Any, hooks: Hooks, stack: Stack, guide: Probes) -> int:
    """As `advance`, which it repeats, since a probe is too short to be worth a return to Python."""
    while guide.probes < guide.most:
        if stack.phase == DONE:
            guide.set_out(stack)
        event = advance(problem, hooks, stack, guide)
        if event != FINISHED:
            return event
        guide.come_back(stack)
    return FINISHED


def estimate(
    problem: Problem,
    *,
    time: float | None = None,
    probes: int | None = None,
    seed: int | None = None,
    workers: int | str | None = None,
    compiled: bool | None = None,
) -> Estimate:
    """Predict the nodes, solutions and time of `count`, from random probes for `time` seconds or `probes` of them.

    A short trial of the real search gives its speed. The time is for so many `workers`.
    """
    return estimate_with(
        partial(Cursor, problem), time=time, probes=probes, seed=seed, workers=workers, compiled=compiled
    )


def estimate_with(make: Callable[[Request], Cursor], *, probes: int | None = None, **keywords: Any) -> Estimate:
    """As `estimate`, where `make` gives the cursor for the trial."""
    for unknown in keywords.keys() - KEYWORDS:
        raise TypeError(f"unknown keyword {unknown!r}; an estimate's are probes, {', '.join(KEYWORDS)}")
    cursor = make(request := Request.of("count", keywords))
    most, ignores_bound = positive_count("probes", probes), _is_bounded(cursor.hooks)
    seconds = SECONDS if request.time is None and probes is None else request.limits.time
    limits = Limits.checked(TRIAL_SHARE * seconds, TRIAL_NODES if seconds == math.inf else None, None)
    trial = Traversal(cursor, Budget(limits)).finish()
    if trial.status == "interrupted":
        raise KeyboardInterrupt
    if trial.status == "exhausted":
        figures: Any = {name: getattr(trial, name) for name in ("nodes", "solutions", "seconds")}
        figures |= {f"{name}_range": (value, value) for name, value in figures.items()}
        return Estimate(**figures, probes=0, is_exact=True, ignores_bound=ignores_bound)

    tally = Probes(cursor.hooks, request.seed, most)
    try:
        _probe_for((1 - TRIAL_SHARE) * seconds, cursor.original, tally, trial.compiled)
    except (CompileError, Beyond64Bits, CannotGoOn):
        warn("the probes can't be compiled, so there are fewer of them")
        _probe_for((1 - TRIAL_SHARE) * seconds, cursor.original, tally, False)
    nodes, nodes_range = _mean(tally.nodes, tally.nodes_squared, tally.probes, trial.nodes)
    solutions, solutions_range = _mean(tally.solutions, tally.solutions_squared, tally.probes, trial.solutions)
    pace = trial.seconds / trial.nodes / request.cores
    return Estimate(
        nodes=nodes,
        nodes_range=nodes_range,
        solutions=solutions,
        solutions_range=solutions_range,
        seconds=nodes * pace,
        seconds_range=(nodes_range[0] * pace / PACE_ERROR, nodes_range[1] * pace * PACE_ERROR),
        probes=tally.probes,
        ignores_key=cursor.hooks.remembers,
        ignores_bound=ignores_bound,
    )


def _is_bounded(hooks: Hooks) -> bool:
    codes = (hook.__code__ for hook in hooks.written())
    return "bound" in hooks.defined or any("incumbent" in attribute_names(code) for code in codes)


def _probe_for(seconds: float, original: Problem, tally: Probes, compiled: bool) -> None:
    stack, executor = Stack(original._depth_limit, False, 0), executor_for(compiled)
    if not executor.needs_arrays:
        stack.use_lists()
    stack.phase = DONE
    hooks = hooks_of(original, weighted=True)
    step = executor.bind(probe_on, private_copy(original), hooks, stack, tally)
    budget = Budget(Limits.checked(seconds, None, None))
    watchdog = Watchdog(lambda: stack.tick if budget.is_overdue() else None)
    try:
        with budget, watchdog:
            while not tally.probes or budget.judge() == "running":
                stack.tick = clock.now()
                if (event := step()) == FINISHED:
                    break
                if event == NEEDS_ROOM:
                    stack.grow()
    except Overrun as overrun:
        if not watchdog.has_raised:
            raise
        if not budget.is_interrupted:
            raise InputError(f"there is no estimate, since {endless_hook(overrun)}") from None
    if budget.is_interrupted:
        raise KeyboardInterrupt


def _mean(total: float, squares: float, count: int, seen: int) -> tuple[float, tuple[float, float]]:
    """With its range, and none below what the trial has `seen`. A sum that rests on a few probes has no upper end."""
    mean = total / count
    is_known = 0 < squares < math.inf and total * total / squares >= FEWEST_THAT_COUNT
    margin = STANDARD_ERRORS * math.sqrt(max(0, squares / count - mean * mean) / (count - 1)) if is_known else math.inf
    return max(mean, seen), (
        max(seen, mean - margin if is_known else 0),
        mean + margin if mean + margin >= seen else math.inf,
    )
