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
    """Search until the first solution, or until `limit` solutions have been found.

    The search works on a copy, so `problem` is left unchanged. Ctrl-C ends it with the status "interrupted". A keyword
    that the search method can't use raises `InputError`, or gives a warning if it merely has no effect.

    Args:
        problem: An instance of a `Problem` subclass.

    Keyword Args:
        time: Stop after this many seconds. Set-up is counted, but compiling is not.
        nodes: Stop after entering this many nodes.
        limit: Stop after this many solutions. The default is 1 for `solve`, and no limit for the other searches.
        shuffle: If true, try each node's options in a random order drawn from `seed`.
        seed: The seed for `shuffle` and for restarts, 0 by default. A seed alone reorders nothing.
        method: How to search the tree: "depth-first" (the default), "restarts", "deepening" (iterative deepening, or
            `IDA*` if the problem has `bound`), "discrepancy" (limited discrepancy search) or "beam".
        restarts: Start afresh in a new random order after about this many nodes. The allowance grows over time, so the
            search can still finish. Giving this keyword selects the method "restarts".
        opening: With restarts, randomise only this many choices from the root, and keep the problem's own order below
            that depth.
        width: The number of nodes that a beam search keeps at each depth. Giving it selects the method "beam". Without
            it, a beam gets wider in each pass.
        dominance: For `minimize` and `maximize` only. Cut a node whose `key` has already been reached at a cost that
            was as good. `True` or "same-depth" compares nodes at the same depth, and "any-depth" compares all nodes.
        memory: The most megabytes to use for the table of a problem with `key`, or for a beam. The default is 512.
        compiled: `True` raises `CompileError` if the problem can't be compiled. `False` runs it interpreted, which
            suits a debugger. By default clew compiles it if it can, and warns if it can't.
        workers: The number of cores to use, 1 by default. "auto" uses them all once the search has lasted 0.1 s.
        checkpoint: The path of a file to save the search in as it runs. If the file exists, the search resumes from it.
        cluster: Run on a Dask cluster, given as a scheduler's address, a `Client`, or "local".
        start: Search only part of the tree: the subtree below a path of options such as `(0, 2)`, or a `Work`.
        progress: A function that is called with a `Result` about ten times a second.
        profile: If true, count the nodes at each depth, and return them as `Result.profile`.

    Returns:
        A `Result`, whose `solution` is the first solution, or `None` if none was found.
    """
    return _search(problem, "solve", {**keywords, "restarts": restarts, "opening": opening})


def count(problem: Problem, **keywords: Unpack[Keywords]) -> Result:
    """Count the solutions, and return a `Result` whose `solutions` is the count.

    The count is exact when `Result.status` is "exhausted". If a limit stopped the search, it is the count so far. If
    the problem defines `weight`, each solution adds its weight.

    Takes the keywords of `clew.solve`, but can't use restarts, which may meet a solution twice.
    """
    return _search(problem, "count", keywords)


def solutions(problem: Problem, **keywords: Unpack[Keywords]) -> Solutions:
    """Return a lazy iterator over the solutions, which searches as you read from it.

    With one worker, the default method gives the solutions in depth-first order. With several, the order varies.

    Takes the keywords of `clew.solve`, except that it can't use restarts or a `checkpoint`. Time spent in the body of
    your loop does not count against `time`.
    """
    request = Request.of("list", keywords)
    return method_for(request).listing(problem, request)


def minimize(problem: Problem, *, improved: Progress | None = None, **keywords: Unpack[Keywords]) -> Result:
    """Find the solution with the lowest `cost`, by branch and bound.

    The problem defines `cost`. If it also defines `bound`, the search cuts each branch whose bound can't beat the best
    solution so far. Takes the keywords of `clew.solve`.

    Args:
        problem: An instance of a `Problem` subclass.
        improved: A function that is called with a `Result` each time a better solution is found.

    Returns:
        A `Result` with the best `solution` found and its `cost`. Its `optimal` is true if the search proved that there
        is no better one.
    """
    return _search(problem, "minimize", keywords, improved)


def maximize(problem: Problem, *, improved: Progress | None = None, **keywords: Unpack[Keywords]) -> Result:
    """Find the solution with the highest `cost`, by branch and bound.

    This takes the same arguments as `minimize` and returns the same result. Here `bound` must be an upper bound.
    """
    return _search(problem, "maximize", keywords, improved)


def _search(problem: Problem, goal: str, keywords: Mapping[str, Any], improved: Progress | None = None) -> Result:
    request = Request.of(goal, keywords, improved)
    return method_for(request).search(problem, request)
