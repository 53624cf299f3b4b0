"""Predicts a count: its size from passes of a population of probes, and its speed from a trial of the real search."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import zip_longest
from typing import Any

from clew.core.hooks import Hooks, hooks_of
from clew.core.loop import FINISHED
from clew.core.problem import Problem
from clew.core.stack import NO_LIMIT
from clew.core.watchdog import Overrun, Watchdog
from clew.errors import InputError
from clew.methods.population import Pass, Population
from clew.methods.ranges import Range, mean_and_range
from clew.native.bytecode import attribute_names
from clew.running.budget import Budget
from clew.running.cursor import Cursor
from clew.running.failures import endless_hook
from clew.running.limits import Limits, positive_count
from clew.running.request import Request
from clew.running.result import Result
from clew.running.traversal import Traversal
from clew.text import counted, duration, rough, sentence

KEYWORDS = ("time", "seed", "workers", "compiled", "profile")  # of a request
SECONDS = 1.5
TRIAL_SHARE, TRIAL_NODES = 0.2, 10**5  # of the time; and the trial's nodes where there is no time limit
REPEATS = 20  # the passes that the time or the probes are shared among, once the population is as wide as it can be
PATIENCE = 0.2  # the share of the time that the narrowest population may take over a pass
WARM = 4  # a pass that is this many times narrower than the widest only served to guide the later ones
PACE_ERROR = 1.25  # a short trial judges the speed no better than this factor
IGNORES_BOUND = "this is for a count, which ignores bound and incumbent; minimize or maximize may search far less"


@dataclass(frozen=True, kw_only=True, repr=False)
class Estimate:
    """A prediction of what `clew.count` would find and how long it would take, from `clew.estimate`.

    Each range is a pair `(low, high)` that is meant to contain the true value 19 times in 20. When the repeats of the
    sampling differ too much to support an upper limit, `high` is infinite, and the true value may be far above the
    estimate.

    Attributes:
        nodes: The predicted number of nodes.
        nodes_range: The range for `nodes`.
        solutions: The predicted number of solutions.
        solutions_range: The range for `solutions`.
        seconds: The predicted search time.
        seconds_range: The range for `seconds`.
        probes: The number of random probes sent down the tree.
        is_exact: Whether the short trial search finished the whole tree, so that the figures are measured.
        ignores_key: True if the problem defines `key`. The estimate ignores memoisation, so the real search may be far
            smaller.
        ignores_bound: True if the problem uses `bound` or `incumbent`. A count cuts nothing by those, so `minimize` or
            `maximize` may search far less.
        repeats: The number of sampling passes that the figures and their ranges come from.
        profile: The predicted number of nodes at each depth, starting at the root. They add up to `nodes`. It is `None`
            with `profile=False`.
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
    repeats: int = 0
    profile: tuple[float, ...] | None = field(default=None, repr=False)

    def fields(self) -> dict[str, Any]:
        """Return the attributes as a dict, leaving out those that are `None`."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    def __repr__(self) -> str:
        figures = "; ".join(f"{label} {words}" for label, words in figures_in_words(self).items())
        return f"<{type(self).__name__}: {figures}>"

    def _repr_html_(self) -> str:
        from clew.view import cards  # not at the top, where it would slow every start

        return cards.card("Estimate of a count", figures_in_words(self).items(), map(sentence, self._remarks()))

    def _remarks(self) -> list[str]:
        return [origin(self), *[IGNORES_BOUND] * self.ignores_bound]


def figures_in_words(estimate: Estimate) -> dict[str, str]:
    """The nodes, solutions and time, rounded, each with its range."""

    def words(name: str, show: Callable[[float], str]) -> str:
        value, (low, high) = getattr(estimate, name), getattr(estimate, f"{name}_range")
        if estimate.is_exact:
            return f"{value:,}" if name != "seconds" else show(value)
        if value == math.inf:
            return f"too {'long' if name == 'seconds' else 'many'} to say"
        if high == math.inf:
            why = "the repeats are too few or too varied to give a range" if value else "no probe found one"
            return f"{show(value)} by the probes, but perhaps far more: {why}"
        return f"about {show(value)} ({show(low)} to {show(high)})"

    return {"nodes": words("nodes", rough), "solutions": words("solutions", rough), "time": words("seconds", duration)}


def origin(estimate: Estimate) -> str:
    if estimate.is_exact:
        source = "exact: the search ended during its trial"
    else:
        source = f"from {counted(estimate.probes, 'probe')} in {counted(estimate.repeats, 'repeat')}"
    return source + "; key may save most of these nodes" * estimate.ignores_key


def estimate(
    problem: Problem,
    *,
    time: float | None = None,
    probes: int | None = None,
    seed: int | None = None,
    workers: int | str | None = None,
    compiled: bool | None = None,
    profile: bool = True,
) -> Estimate:
    """Predict the nodes, solutions and time of `clew.count`, without searching the whole tree.

    Random probes down the tree give its size, and a short trial of the real search gives its speed.

    Args:
        problem: An instance of a `Problem` subclass.
        time: The seconds to spend on the estimate. If neither `time` nor `probes` is given, it takes 1.5 s.
        probes: The number of probes to make. With `probes` and no `time`, the same seed always predicts the same nodes
            and solutions.
        seed: The seed of the random probes.
        workers: The number of cores to predict the time for, 1 by default.
        compiled: As in `clew.solve`.
        profile: Whether to predict the number of nodes at each depth too.

    Returns:
        An `Estimate`, with a range for each figure.
    """
    keywords: Any = {"time": time, "seed": seed, "workers": workers, "compiled": compiled, "profile": profile}
    return estimate_with(partial(Cursor, problem), probes=probes, **keywords)


def estimate_with(make: Callable[[Request], Cursor], *, probes: int | None = None, **keywords: Any) -> Estimate:
    """As `estimate`, where `make` gives the cursor for the trial."""
    for unknown in keywords.keys() - KEYWORDS:
        raise TypeError(f"unknown keyword {unknown!r}; an estimate's are probes, {', '.join(KEYWORDS)}")
    request = Request.of("count", {"profile": True} | keywords)
    seconds, most = budget_of(request.time, probes)
    cursor = make(request.but(profile=False))  # which would slow the trial
    ignores_bound = _is_bounded(cursor.hooks)
    trial = _counted(cursor, Limits.checked(TRIAL_SHARE * seconds, TRIAL_NODES if seconds == math.inf else None, None))
    request = request if trial.compiled else request.but(compiled=False)  # so that it warns only once
    if trial.status == "exhausted":
        whole = _counted(make(request), Limits.checked(None, None, None)) if request.profile else trial
        figures: Any = {"nodes": whole.nodes, "solutions": whole.solutions, "seconds": trial.seconds}
        figures |= {f"{name}_range": (value, value) for name, value in figures.items()}
        return Estimate(**figures, probes=0, is_exact=True, ignores_bound=ignores_bound, profile=whole.profile)

    passes = _probed(cursor.original, request, (1 - TRIAL_SHARE) * seconds, most)
    kept = _past_warming_up(passes)
    nodes, nodes_range = _figure(kept, "nodes", trial.nodes)
    solutions, solutions_range = _figure(kept, "solutions", trial.solutions)
    pace = trial.seconds / max(trial.nodes, 1) / request.cores
    return Estimate(
        nodes=nodes,
        nodes_range=nodes_range,
        solutions=solutions,
        solutions_range=solutions_range,
        seconds=nodes * pace,
        seconds_range=(nodes_range[0] * pace / PACE_ERROR, nodes_range[1] * pace * PACE_ERROR),
        probes=sum(each.width for each in passes),
        ignores_key=cursor.hooks.remembers,
        ignores_bound=ignores_bound,
        repeats=len(kept),
        profile=_profile(kept, nodes) if request.profile else None,
    )


def budget_of(time: float | None, probes: int | None) -> tuple[float, int]:
    seconds = SECONDS if time is None and probes is None else Limits.checked(time, None, None).time
    return seconds, positive_count("probes", probes)


def _is_bounded(hooks: Hooks) -> bool:
    codes = (hook.__code__ for hook in hooks.written())
    return "bound" in hooks.defined or any("incumbent" in attribute_names(code) for code in codes)


def _counted(cursor: Cursor, limits: Limits) -> Result:
    result = Traversal(cursor, Budget(limits)).finish()
    cursor.unwind()
    if result.status == "interrupted":
        raise KeyboardInterrupt
    return result


class _Widths:
    """The population doubles until a pass takes its share of the time or of the probes."""

    def __init__(self, budget: Budget, most: int) -> None:
        self._budget, self._most = budget, most
        self._began, self._quickest = 0.0, math.inf
        self._seconds: list[float] = []  # of each pass at the present width

    def runs_out_of_patience(self) -> bool:
        """With the present pass, whose time is then forgotten. The first at a width has the poorest guidance."""
        spent, patience = self._budget.spent, PATIENCE * self._budget.limits.time / (2 if self._seconds else 1)
        if is_slow := spent - self._began > patience:
            self._began, self._seconds = spent, []
        return is_slow

    def __call__(self, passes: list[Pass]) -> int:
        budget, width = self._budget, passes[-1].width
        self._seconds.append(budget.spent - self._began)
        self._began, self._quickest = budget.spent, min(self._quickest, self._seconds[-1])
        usual = sum(self._seconds) / len(self._seconds)
        # A pass that is cut off is lost. Those are the long ones, with the high estimates, so few should be.
        if usual > budget.time_left:
            return 0
        # The quickest pass stands for the cost of setting one up, which a wider population doesn't add to.
        is_quick = 2 * (usual - self._quickest / 2) * REPEATS <= budget.limits.time
        if is_quick and width < (widest := max(2, self._most // REPEATS)):
            width, self._seconds = min(2 * width, widest), []
        return width if self._most == NO_LIMIT else min(width, self._most - sum(each.width for each in passes))


def _probed(problem: Problem, request: Request, seconds: float, most: int) -> list[Pass]:
    """It ends its first pass, which is one probe, however short the time."""
    budget = Budget(Limits.checked(seconds, None, None))
    population = Population(hooks_of(problem, weighted=True), request.seed, widths := _Widths(budget, most))
    cursor = Cursor(problem, request.but(profile=False), population)
    watchdog = Watchdog(lambda: cursor.steps if budget.is_overdue() else None)
    try:
        with budget, watchdog:
            while (budget.judge() == "running" or not population.passes) and not budget.is_interrupted:
                if cursor.step() == FINISHED:
                    break
                if population.breadth == 2 and not population.is_by_depth and widths.runs_out_of_patience():
                    population.abandon()
    except Overrun as overrun:
        if not watchdog.has_raised:
            raise
        if not budget.is_interrupted:
            raise InputError(f"there is no estimate, since {endless_hook(overrun)}") from None
    if budget.is_interrupted:
        raise KeyboardInterrupt
    cursor.unwind()
    # A pass that was cut off must count if it has found more than any other, though it would have found more still.
    passes, last = population.passes, population.so_far()
    return [*passes, last] if last.width and last.nodes > max(each.nodes for each in passes) else passes


def _past_warming_up(passes: list[Pass]) -> list[Pass]:
    if passes[-1].is_whole or passes[-1].nodes == math.inf:
        return passes[-1:]
    widest = max(each.width for each in passes)
    return [each for each in passes if WARM * each.width > widest and (each.width > 1 or widest == 1)]


def _figure(passes: list[Pass], name: str, seen: float) -> tuple[float, Range]:
    values = [getattr(each, name) for each in passes]
    if passes[-1].is_whole:
        return values[-1], (values[-1], values[-1])
    return mean_and_range(values, [each.width for each in passes], seen)


def _profile(passes: list[Pass], nodes: float) -> tuple[float, ...]:
    """If the trial met more nodes than the probes expect, the depths below the root share the excess."""
    probes = sum(each.width for each in passes)
    parts = ([each.width / probes * part for part in each.profile] for each in passes)
    root, below = 1.0, [*map(sum, zip_longest(*parts, fillvalue=0))][1:]
    if nodes == math.inf or math.isclose(root + sum(below), nodes):
        return root, *below
    return (root, *(part * (nodes - root) / sum(below) for part in below)) if below else (root, nodes - root)
