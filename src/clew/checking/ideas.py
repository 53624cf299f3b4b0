"""Compares one of clew's own searches that has a user's pruning rule or value order with the same search without.

The rest of the search is known to be right, so nothing is overruled, and both can run compiled.
"""

import warnings
from dataclasses import dataclass, replace
from time import perf_counter

from clew.checking.compiling import check_compiling
from clew.checking.report import Finding, Report
from clew.checking.walks import Allowance, described
from clew.core.copying import private_copy
from clew.core.problem import Problem
from clew.errors import EndlessHookWarning, InterpretedWarning
from clew.protocols import Ideas, subject_for
from clew.running.limits import Limits
from clew.running.request import Request
from clew.running.result import Result
from clew.running.search import Search, Solutions

CHECK = "pruning"
PRUNING_SHARE = 0.8  # of the time


def check_ideas(problem: Problem, ideas: Ideas, allowance: Allowance, nodes: int, request: Request) -> Report:
    """`nodes` is for each search that looks for lost solutions."""
    comparison = Comparison(problem, ideas, replace(allowance, nodes=nodes).share(PRUNING_SHARE), request.compiled)
    undo = Finding("undo", "skipped", "The state is clew's own, and your functions only read it.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", InterpretedWarning)  # that is a finding of the last check
            warnings.simplefilter("error", EndlessHookWarning)
            pruning = comparison.finding()
    except Exception as error:
        what = f"ends late: {error}" if isinstance(error, EndlessHookWarning) else f"raises {described(error)}"
        pruning = Finding(CHECK, "fault", f"With {comparison.subject}, the search {what}")
        compiling = Finding("compiling", "skipped", "The search as written fails.")
    else:
        allowance = replace(allowance, deadline=allowance.deadline + comparison.compile_seconds)
        compiling = check_compiling(problem, allowance, request)
    return Report(subject_for(problem), (undo, pruning, compiling), comparison.searches[0].result)


@dataclass(frozen=True)
class Sought:
    """What the user's functions must not lose, in words."""

    one: str
    many: str
    blame: str  # between the cut and what it loses
    if_none: str

    def counted(self, result: Result) -> str:
        return f"{result.solutions:,} {self.one if result.solutions == 1 else self.many}"


SOLUTIONS = Sought("solution", "solutions", ", and so loses", "Try one that has.")
NEAR_MISSES = Sought(
    "full board with breaks",
    "full boards with breaks",
    ". It is declared sound with breaks, but loses",
    "Try another, or allow more breaks.",
)


class Comparison:
    def __init__(self, problem: Problem, ideas: Ideas, allowance: Allowance, compiled: bool | None) -> None:
        self._problem, self._ideas, self._allowance = problem, ideas, allowance
        self._compiled = False if compiled is False else None
        self._share = allowance.seconds / (6 if ideas.near_misses else 3)
        self.searches: list[Search] = []  # the first is the one as written
        parts = (("rule", ideas.rule), ("value order", ideas.order))
        self.subject = " and ".join(f"the {what} {name}" for what, name in parts if name)

    @property
    def compile_seconds(self) -> float:
        """The time that it took beyond its allowance."""
        return sum(search.result.compile_seconds for search in self.searches)

    def finding(self) -> Finding:
        found = self._compared(SOLUTIONS, self._problem, self._ideas.without)
        if found.verdict == "fault" or not self._ideas.near_misses:
            return found
        claim = self._compared(NEAR_MISSES, *self._ideas.near_misses)
        if claim.verdict == "passed" and found.verdict == "passed":
            return replace(claim, message=f"{found.message}\n{claim.message}")
        # A case with no perfect board still tests the rule, if that is known.
        return found if claim.verdict == "passed" and found.covered < 1 else claim

    def _whole(self, problem: Problem) -> Result:
        self.searches.append(search := Search(problem, compiled=self._compiled))
        return _uninterrupted(
            search.run(time=self._share, nodes=self._allowance.nodes, limit=self._allowance.solutions)
        )

    def _compared(self, sought: Sought, problem: Problem, without: Problem) -> Finding:
        ours, plain = self._whole(problem), self._whole(without)
        is_settled = plain.status == ours.status == "exhausted"
        share = f"{ours.solutions:,} of the {sought.counted(plain)}"
        if not (is_settled and plain.solutions == ours.solutions) and (lost := self._lost(problem, without)):
            path, cut = lost
            blame = f"The rule {self._ideas.rule} cuts at depth {len(cut)}, after {self._ideas.place(cut)}"
            lines = [f"{blame}{sought.blame} this {sought.one}:", self._ideas.show(path)]
            if is_settled:
                lines.append(f"The search finds {share}.")
            return Finding(CHECK, "fault", "\n".join(lines), float(is_settled), cut, solution=path)
        if not is_settled:
            message = f"No {sought.one} was seen to be lost by {self.subject}, but the check covers only the first "
            message += f"{plain.nodes:,} nodes, with {sought.counted(plain)}. Try a smaller case."
            return Finding(CHECK, "inconclusive", message)
        if plain.solutions != ours.solutions:
            return Finding(CHECK, "fault", f"With {self.subject}, the search finds {share}.", 1.0)
        if not plain.solutions:
            message = f"This case has no {sought.one} for {self.subject} to lose. {sought.if_none}"
            return Finding(CHECK, "inconclusive", message, 1.0)
        saved = plain.nodes - ours.nodes
        if self._ideas.rule and not saved:
            message = f"The rule {self._ideas.rule} saves none of the {plain.nodes:,} nodes, so this case doesn't "
            return Finding(CHECK, "inconclusive", f"{message}test it. Try one in which it cuts.", 1.0)
        message = f"With {self.subject}, the search loses none of the {sought.counted(plain)}"
        message += f", and saves {saved:,} of {plain.nodes:,} nodes ({saved / plain.nodes:.1%})."
        return Finding(CHECK, "passed", message, 1.0)

    def _lost(self, problem: Problem, without: Problem) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
        """The path of a solution, and that of the node at which it is lost."""
        limits = Limits(self._share, self._allowance.nodes, self._allowance.solutions)
        solutions = Solutions(Search(without, compiled=self._compiled), limits)
        deadline = perf_counter() + self._share
        for path in solutions:
            if cut := _cut_on(problem, path):
                return path, cut
            if perf_counter() > deadline:
                break
        _uninterrupted(solutions.result)
        return None


def _uninterrupted(result: Result) -> Result:
    if result.status == "interrupted":
        raise KeyboardInterrupt
    return result


def _cut_on(problem: Problem, path: tuple[int, ...]) -> tuple[int, ...] | None:
    """The first node on this path that the problem cuts."""
    state = private_copy(problem)
    for depth, option in enumerate(path):
        state.choose(depth, option)
        if not state.viable(depth + 1):
            return path[: depth + 1]
    return None
