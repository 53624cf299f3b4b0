"""The functions that most programs call."""

from collections.abc import Mapping
from typing import Any, Unpack

from clew.core.problem import Problem
from clew.methods.registry import method_for
from clew.running.budget import Progress
from clew.running.request import CommonKeywords, Keywords, Request
from clew.running.result import Result
from clew.running.search import Solutions


def solve(
    problem: Problem, *, restarts: int | None = None, opening: int | None = None, **keywords: Unpack[CommonKeywords]
) -> Result:
    """Search until the first solution, or until `limit` of them. `Result.solution` is the first.

    `method` is "depth-first", "restarts", "deepening", "discrepancy" or "beam".
    With `restarts`, the search starts afresh after about that many nodes, in a new order drawn from the seed.
    `opening` keeps the problem's own order below that depth.
    """
    return _search(problem, "solve", {**keywords, "restarts": restarts, "opening": opening})


def count(problem: Problem, **keywords: Unpack[Keywords]) -> Result:
    """Count the solutions. The count is exact when `Result.status` is "exhausted"."""
    return _search(problem, "count", keywords)


def solutions(problem: Problem, **keywords: Unpack[Keywords]) -> Solutions:
    """Iterate over the solutions, searching as they are read. One worker keeps depth-first order."""
    request = Request.of("list", keywords)
    return method_for(request).listing(problem, request)


def minimize(problem: Problem, *, improved: Progress | None = None, **keywords: Unpack[Keywords]) -> Result:
    """Find the solution of least `cost`, cutting where `bound` can't beat the best so far.

    `improved` is given a Result for each better solution. `Result.optimal` says whether the last is proved best.
    """
    return _search(problem, "minimize", keywords, improved)


def maximize(problem: Problem, *, improved: Progress | None = None, **keywords: Unpack[Keywords]) -> Result:
    """As `minimize`, for the greatest `cost`."""
    return _search(problem, "maximize", keywords, improved)


def _search(problem: Problem, goal: str, keywords: Mapping[str, Any], improved: Progress | None = None) -> Result:
    request = Request.of(goal, keywords, improved)
    return method_for(request).search(problem, request)
