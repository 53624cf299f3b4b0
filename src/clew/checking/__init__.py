"""`clew.check`: finds the faults that make a search quietly wrong."""

from collections.abc import Iterable
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from clew.checking.compiling import check_compiling
from clew.checking.ideas import check_ideas
from clew.checking.pruning import check_pruning
from clew.checking.report import Finding, Report
from clew.checking.subtrees import check_subtrees
from clew.checking.undo import check_options, check_undo
from clew.checking.values import rounding_of
from clew.checking.walks import Allowance
from clew.core.copying import private_copy
from clew.core.dispatch import for_functions
from clew.core.hooks import hooks_of
from clew.core.optimising import SIGNS, first_incumbent
from clew.core.problem import Problem
from clew.core.stack import NO_LIMIT
from clew.errors import EndlessHookWarning, InputError, check_choice, warn_unused
from clew.protocols import subject_for
from clew.running.limits import Limits, positive_count
from clew.running.request import Request

if TYPE_CHECKING:
    from clew.watching.subjects import Subject

SECONDS, NODES = 20, 200_000
UNDO_SHARE, SUBTREE_SHARE, PRUNING_SHARE = 0.4, 0.4, 0.7  # of the time that is left


def _check_call(
    function: Any,
    /,
    *args: Any,
    time: float | None = None,
    nodes: int | None = None,
    compiled: bool | None = None,
    keeps: str | Iterable[str] | None = None,
    **keywords: Any,
) -> Report:
    from clew.watching.subjects import subject_of  # which loads the compiler

    ours = {"time": time, "nodes": nodes, "compiled": compiled, "keeps": keeps}
    return check_subject(subject_of("clew.check", function, args, keywords, ours), time, nodes, compiled, keeps)


def check_subject(
    subject: "Subject", time: float | None, nodes: int | None, compiled: bool | None, keeps: str | Iterable[str] | None
) -> Report:
    from clew.checking.functions import check_function

    names = [keeps] if isinstance(keeps, str) else list(keeps or ())
    if not all(isinstance(name, str) for name in names):
        raise InputError('keeps takes the names of variables, as in keeps="visited"')
    names = [name.strip() for text in names for name in text.split(",")]
    return check_function(subject, _allowance(time, nodes), names, compiled)


def _allowance(
    time: float | None, nodes: int | None, limit: int | None = None, seed: int = 0, shuffle: bool = False
) -> Allowance:
    if time is None and nodes is None:
        time, nodes = SECONDS, NODES
    limits = Limits.checked(time, nodes, limit)
    return Allowance(perf_counter() + limits.time, limits.nodes, limits.solutions, seed, shuffle)


@for_functions(_check_call)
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
    goal: str | None = None,
    dominance: bool | str | None = None,
) -> Report:
    """Look for bugs that make a search give wrong answers silently, such as a forgotten undo.

    It tests the problem's `undo`, pruning, `bound`, `key` and compiled code, each by comparison with a slower search
    that can't have that fault. Give it a small instance. In a test, write `assert clew.check(Mine(5))`.

    `check(function, *args)` checks a call of a plain recursive function instead: its undo, its results and its compiled
    code. That form takes `time`, `nodes`, `compiled` and `keeps`, and passes any other keyword to the function. `keeps`
    names the variables whose changes are meant to stay, such as `keeps="seen"` for the marks of a flood fill.

    Args:
        problem: An instance of a `Problem` subclass, or a function followed by its arguments.
        time: The most seconds for the whole check. With neither `time` nor `nodes`, the limits are 20 s and 200,000
            nodes.
        nodes: The most nodes for each search that the check runs.
        limit: The most solutions for each search that the check runs.
        seed: As in `clew.solve`.
        shuffle: As in `clew.solve`.
        workers: Has no effect, since a check runs on one core. More than 1 gives a warning.
        compiled: `False` skips the check of the compiled code. `True` makes it a fault if the class can't be compiled.
        goal: "minimize" or "maximize", for a class with `cost`. It says whether `bound` is a lower or an upper bound.
        dominance: With a `goal`, check that `key` is safe to use with this value of `dominance`.

    Returns:
        A `Report`, which is true if no fault was found. Print it to read the findings.
    """
    warn_unused("a check runs on one core", workers=workers is not None and positive_count("workers", workers) > 1)
    check_choice("goal", goal, (None, *SIGNS))
    request = Request(goal=goal or "count", weighted=not goal, seed=seed or 0, shuffle=shuffle, dominance=dominance)
    if goal:
        if dominance and "key" not in hooks_of(problem).defined:
            raise InputError(f"{subject_for(problem)} must define key(self, depth) for dominance")
        defined, problem = hooks_of(problem).defined, private_copy(problem)
        if "bound" in defined and type(problem).cost is Problem.cost:
            vars(problem).setdefault("cost", _depth)
        hooks_of(problem, sign=request.sign)
        problem.incumbent = first_incumbent(problem, SIGNS[goal])
    has_no_budget = time is None and nodes is None
    allowance = _allowance(time, nodes, limit, seed or 0, shuffle)
    if isinstance(problem, Problem) and (ideas := problem._ideas()):
        nodes = NO_LIMIT if has_no_budget else allowance.nodes  # the usual number suits the interpreter
        return check_ideas(problem, ideas, allowance, nodes, request.but(compiled=compiled))
    with rounding_of(problem), np.errstate(over="ignore"):  # the last check looks into overflow
        undo, walk = check_undo(problem, allowance.share(UNDO_SHARE))
        if walk.error:
            why = "does not end" if isinstance(walk.error, EndlessHookWarning) else "raises"
            rest = [Finding(name, "skipped", f"The search as written {why}.") for name in ("pruning", "compiling")]
        else:
            rest = check_subtrees(problem, allowance.share(SUBTREE_SHARE), request, undoes_well=undo.path is None)
            rest.insert(0, check_pruning(problem, allowance.share(PRUNING_SHARE)))
            rest.append(check_compiling(problem, allowance, request.but(compiled=compiled)))
    return Report(subject_for(problem), (undo, *check_options(walk), *rest), walk.result)


def _depth(depth: int) -> int:
    """The cost that deepening gives a class with `bound` and no `cost`."""
    return depth
