"""Knuth's estimate of a tree's size: follow random paths, and take every level to branch as the path's node does."""

import math
import operator
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from clew.core import clock
from clew.core.copying import private_copy
from clew.core.hooks import Hooks
from clew.core.problem import Problem
from clew.errors import Beyond64Bits, CompileError, DepthLimitError, warn
from clew.native.bytecode import attribute_names
from clew.native.primitives import RANGE, kind_of, read_shared, scramble, span_of
from clew.running.cores import checked_workers
from clew.running.limits import Limits, positive_count
from clew.running.search import Search
from clew.running.watch import Watch

SECONDS = 1.5
TRIAL_SHARE, TRIAL_NODES = 0.2, 10**5  # of the time; and the trial's nodes where there is no time limit
STANDARD_ERRORS = 2
FEWEST_THAT_COUNT = 10  # probes, by Kish's effective sample size
PACE_ERROR = 1.25  # a short trial judges the speed no better than this factor
FIRST_DEPTHS, MOST_TESTED = 256, 4096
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


class Tally:
    """The sums of the probes' estimates, and of their squares."""

    _trusted = True

    def __init__(self, seed: int, most: int) -> None:
        self.seed, self.most, self.probes = seed % 2**63, most, 0
        self.nodes = self.nodes_squared = self.solutions = self.solutions_squared = 0.0
        self.path: Any = np.zeros(FIRST_DEPTHS, np.int64)
        self.clock, self.tick = clock.TICKS, 0


def probe_on(problem: Any, hooks: Hooks, tally: Tally) -> int:
    while tally.probes < tally.most:
        if not probe(problem, hooks, tally):
            return TOO_DEEP
        if read_shared(tally.clock) != tally.tick:
            return PAUSED
    return FINISHED


def probe(problem: Any, hooks: Hooks, tally: Tally) -> bool:
    """Down one random path and back. False if `path` had no room for it."""
    chance = scramble(tally.seed, tally.probes)
    depth, like_this, nodes, solutions = 0, 1.0, 0.0, 0.0
    while depth < len(tally.path):
        nodes += like_this
        if not hooks.viable(problem, depth):
            break
        is_leaf = bool(hooks.complete(problem, depth))
        if hooks.accept(problem, depth) if hooks.accepts else is_leaf:
            solutions += like_this * hooks.weight(problem, depth)
        if is_leaf:
            break
        chance = scramble(chance, depth)
        children = pick(problem, hooks, tally, depth, chance)
        if not children:
            break
        hooks.allowed(problem, depth, tally.path[depth])  # again, in case it prepares for choose
        hooks.choose(problem, depth, tally.path[depth])
        depth, like_this = depth + 1, like_this * children
    for above in range(depth - 1, -1, -1):
        hooks.undo(problem, above, tally.path[above])
    if depth == len(tally.path):
        return False
    tally.probes += 1
    tally.nodes, tally.nodes_squared = tally.nodes + nodes, tally.nodes_squared + nodes * nodes
    tally.solutions, tally.solutions_squared = (
        tally.solutions + solutions,
        tally.solutions_squared + solutions * solutions,
    )
    return True


def pick(problem: Any, hooks: Hooks, tally: Tally, depth: int, chance: int) -> float:
    """Put one allowed option on the path, each as likely as the others, and return how many there are."""
    options, children = hooks.options(problem, depth), 0
    start, end, step = span_of(options) if kind_of(options) == RANGE else (0, 0, 1)
    width = (end - start) // step
    if width > MOST_TESTED:  # a sample stands for them all
        for draw in range(MOST_TESTED):
            children = consider(
                problem, hooks, tally, depth, start + step * (scramble(~chance, draw) % width), children, chance
            )
        return children * (width / MOST_TESTED)
    for option in options:
        children = consider(problem, hooks, tally, depth, option, children, chance)
    return float(children)


def consider(problem: Any, hooks: Hooks, tally: Tally, depth: int, option: int, children: int, chance: int) -> int:
    if not hooks.allowed(problem, depth, option):
        return children
    if scramble(chance, children) % (children + 1) == 0:
        tally.path[depth] = option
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
    return estimate_by(Search(problem, compiled=compiled), time=time, probes=probes, seed=seed, workers=workers)


def estimate_by(
    search: Search,
    *,
    time: float | None = None,
    probes: int | None = None,
    seed: int | None = None,
    workers: int | str | None = None,
) -> Estimate:
    """As `estimate`, with this search for the trial."""
    cores, most = checked_workers(workers), positive_count("probes", probes)
    seconds = Limits.checked(SECONDS if time is None and probes is None else time, None, None).time
    set_up, ignores_bound = search.result.seconds, _is_bounded(search._hooks)
    trial = search.run(nodes=TRIAL_NODES) if seconds == math.inf else search.run(time=set_up + TRIAL_SHARE * seconds)
    if trial.status == "interrupted":
        raise KeyboardInterrupt
    if trial.status == "exhausted":
        figures: Any = {name: getattr(trial, name) for name in ("nodes", "solutions", "seconds")}
        figures |= {f"{name}_range": (it, it) for name, it in figures.items()}
        return Estimate(**figures, probes=0, is_exact=True, ignores_bound=ignores_bound)

    tally = Tally(operator.index(seed or 0), most)
    try:
        _probe_for((1 - TRIAL_SHARE) * seconds, search._original, tally, trial.compiled)
    except (CompileError, Beyond64Bits):
        warn("the probes can't be compiled, so there are fewer of them")
        _probe_for((1 - TRIAL_SHARE) * seconds, search._original, tally, False)
    nodes, nodes_range = _mean(tally.nodes, tally.nodes_squared, tally.probes, trial.nodes)
    solutions, solutions_range = _mean(tally.solutions, tally.solutions_squared, tally.probes, trial.solutions)
    pace = (trial.seconds - set_up) / trial.nodes / cores
    return Estimate(
        nodes=nodes,
        nodes_range=nodes_range,
        solutions=solutions,
        solutions_range=solutions_range,
        seconds=nodes * pace,
        seconds_range=(nodes_range[0] * pace / PACE_ERROR, nodes_range[1] * pace * PACE_ERROR),
        probes=tally.probes,
        ignores_key=search._hooks.remembers,
        ignores_bound=ignores_bound,
    )


def _is_bounded(hooks: Hooks) -> bool:
    return "bound" in hooks.defined or any("incumbent" in attribute_names(it.__code__) for it in hooks.own.values())


def _probe_for(seconds: float, original: Problem, tally: Tally, compiled: bool) -> None:
    problem, hooks = private_copy(original), Hooks(original, weighted=True)
    step: Callable[[], int] = partial(probe_on, problem, hooks, tally)
    if compiled:
        from clew.native.kernel import Kernel  # loads LLVM

        step = Kernel(probe_on, problem, hooks, tally, bounds_check=original._bounds_check)
    else:
        tally.path = tally.path.tolist()
    with Watch(seconds) as watch:
        while not tally.probes or watch.status == "running":
            tally.tick = clock.now()
            if (event := step()) == FINISHED:
                break
            if event == TOO_DEEP:
                if len(tally.path) > original._depth_limit:
                    raise DepthLimitError(
                        f"a probe passed the depth limit of {original._depth_limit:,}. Is `complete` ever true?"
                    )
                tally.path = np.tile(tally.path, 2) if compiled else tally.path * 2
    if watch.interrupted:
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
