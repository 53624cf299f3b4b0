"""`clew.check`: finds the faults that make a search quietly wrong."""

from time import perf_counter

import numpy as np

from clew.checking.compiling import check_compiling
from clew.checking.pruning import check_pruning
from clew.checking.report import Finding, Report
from clew.checking.undo import check_undo
from clew.checking.walks import Budget
from clew.engine.limits import Limits, positive_count
from clew.engine.problem import Problem

SECONDS, NODES = 20, 200_000
UNDO_SHARE, PRUNING_SHARE = 0.4, 0.7  # of the time that is left


def check(
    problem: Problem,
    *,
    time: float | None = None,
    nodes: int | None = None,
    limit: int | None = None,
    seed: int | None = None,
    shuffle: bool = False,
    workers: int | None = None,
    compiled: bool | None = None,
) -> Report:
    """Check the problem's undo, its pruning, and its compiled form, each against a search that can't have the fault.

    `time` is for the whole check, and `nodes` and `limit` for each of its searches. It takes one core.
    `compiled=False` leaves out the compiled form, and `compiled=True` makes a class that has none a fault.
    """
    positive_count("workers", workers)
    if time is None and nodes is None:
        time, nodes = SECONDS, NODES
    limits = Limits.checked(time, nodes, limit)
    budget = Budget(perf_counter() + limits.time, limits.nodes, limits.solutions, seed or 0, shuffle)
    with np.errstate(over="ignore"):  # the last check looks into overflow
        undo, walk = check_undo(problem, budget.share(UNDO_SHARE))
        if walk.error:
            rest = [Finding(it, "skipped", "The search as written raises.") for it in ("pruning", "compiling")]
        else:
            rest = [check_pruning(problem, budget.share(PRUNING_SHARE)), check_compiling(problem, budget, compiled)]
    return Report(type(problem).__name__, (undo, *rest), walk.result)
