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
from clew.core.loop import enter
from clew.core.problem import Problem
from clew.core.stack import LEAVE, Stack
from clew.errors import Beyond64Bits, CompileError, DepthLimitError, warn
from clew.native.bytecode import attribute_names
from clew.native.primitives import RANGE, kind_of, scramble, span_of
from clew.running.budget import Budget
from clew.running.cursor import Cursor
from clew.running.executors import executor_for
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
PAUSED, FINISHED, TOO_DEEP = range(3)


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


class Tally(Guide):
    """The sums of the probes' estimates, and of their squares. To the loop it is a guide that steers nothing."""

    def __init__(self, seed: int, most: int) -> None:
        self.seed, self.most, self.probes = seed % 2**63, most, 0
        self.nodes = self.nodes_squared = self.solutions = self.solutions_squared = 0.0


def probe_on(problem: Any, hooks: Hooks, stack: Stack, tally: Tally) -> int:
    while tally.probes < tally.most:
        if not probe(problem, hooks, stack, tally):
            return TOO_DEEP
        if stack.must_pause():
            return PAUSED
    return FINISHED


def probe(problem: Any, hooks: Hooks, stack: Stack, tally: Tally) -> bool:
    """Down one random path and back. False if the stack had no room for it."""
    chance = scramble(tally.seed, tally.probes)
    like_this, nodes, solutions = 1.0, 0.0, 0.0
    while stack.depth < stack.room:
        depth, stack.solutions = stack.depth, 0
        enter(problem, hooks, stack, tally)
        nodes += like_this
        if stack.solutions:
            solutions += like_this * stack.solutions
        if stack.phase == LEAVE:
            break
        chance = scramble(chance, depth)
        children = pick(problem, hooks, stack, chance)
        if not children:
            break
        hooks.allowed(problem, depth, stack.path[depth])  # again, in case it prepares for choose
        hooks.choose(problem, depth, stack.path[depth])
        stack.depth, like_this = depth + 1, like_this * children
    had_room = stack.depth < stack.room
    while stack.depth:
        stack.depth -= 1
        hooks.undo(problem, stack.depth, stack.path[stack.depth])
    if had_room:
        tally.probes += 1
        tally.nodes += nodes
        tally.nodes_squared += nodes * nodes
        tally.solutions += solutions
        tally.solutions_squared += solutions * solutions
    return had_room


def pick(problem: Any, hooks: Hooks, stack: Stack, chance: int) -> float:
    """Put one allowed option on the path, each as likely as the others, and return how many there are."""
    options, children = hooks.options(problem, stack.depth), 0
    start, end, step = span_of(options) if kind_of(options) == RANGE else (0, 0, 1)
    width = (end - start) // step
    if width > MOST_TESTED:  # a sample stands for them all
        for draw in range(MOST_TESTED):
            option = start + step * (scramble(~chance, draw) % width)
            children = consider(problem, hooks, stack, option, children, chance)
        return children * (width / MOST_TESTED)
    for option in options:
        children = consider(problem, hooks, stack, option, children, chance)
    return float(children)


def consider(problem: Any, hooks: Hooks, stack: Stack, option: int, children: int, chance: int) -> int:
    if not hooks.allowed(problem, stack.depth, option):
        return children
    if scramble(chance, children) % (children + 1) == 0:
        stack.path[stack.depth] = option
    return children + 1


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

    tally = Tally(request.seed, most)
    try:
        _probe_for((1 - TRIAL_SHARE) * seconds, cursor.original, tally, trial.compiled)
    except (CompileError, Beyond64Bits):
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
    codes = (hook.__code__ for hook in hooks.own.values())
    return "bound" in hooks.defined or any("incumbent" in attribute_names(code) for code in codes)


def _probe_for(seconds: float, original: Problem, tally: Tally, compiled: bool) -> None:
    stack, executor = Stack(original._depth_limit, False, 0), executor_for(compiled, original._bounds_check)
    if not executor.needs_arrays:
        stack.use_lists()
    step = executor.bind(probe_on, private_copy(original), hooks_of(original, weighted=True), stack, tally)
    with Budget(Limits.checked(seconds, None, None)) as budget:
        while not tally.probes or budget.judge() == "running":
            stack.tick = clock.now()
            if (event := step()) == FINISHED:
                break
            if event == TOO_DEEP:
                if stack.room > original._depth_limit:
                    raise DepthLimitError(
                        f"a probe passed the depth limit of {original._depth_limit:,}. Is `complete` ever true?"
                    )
                stack.reserve(stack.room + 1)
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
