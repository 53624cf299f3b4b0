"""Compares the search with one whose cuts are overruled, and whose solutions are judged by `valid`."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import inf
from typing import Any

from clew.checking.report import Finding, Verdict
from clew.checking.states import Choice
from clew.checking.values import key_of
from clew.checking.walks import Allowance, Enough, Walk, described, place
from clew.core.problem import Problem
from clew.core.watchdog import Overrun, Watchdog
from clew.view.values import plain, shown

CHECK = "pruning"
CUTS = ("viable", "allowed")
EXTRA_DEPTH = 32
MIXED_RATIO = 1.5  # a count this far above the reference may come from a symmetry that options breaks
# What to answer below a cut where the hooks raise, so that the search retreats and goes on.
RETREAT = {"options": [], "allowed": False, "viable": False, "complete": True, "accept": False, "score": 0, "weight": 1}


@dataclass(frozen=True)
class Cut:
    hook: str
    path: tuple[Any, ...]  # of the node that it removes, or makes a dead end

    def __str__(self) -> str:
        if self.hook == "viable":
            return f"viable({len(self.path)}) is False at {place(self.path)}"
        return f"allowed({len(self.path) - 1}, {shown(self.path[-1])}) is False at {place(self.path[:-1])}"


class AsWritten(Walk):
    """On copies, so that a fault in undo is not blamed on the cuts."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, copying=True)
        self.kept: set[Hashable] = set()
        self.leaves = 0
        self.taken: dict[Any, None] = {}  # every option, wherever it was chosen
        self.is_judging = False
        self.weighted: tuple[Any, tuple[Any, ...]] | None = None  # the first weight that is not 1, and its path
        self.invalid: tuple[Any, tuple[Any, ...]] | None = None

    def choose(self, depth: int, option: int) -> None:
        self.taken.setdefault(option)
        super().choose(depth, option)

    def weight(self, depth: int) -> Any:
        if (weight := super().weight(depth)) != 1 and self.weighted is None:
            self.weighted = weight, tuple(self.path)
        return weight

    def found(self, solution: Any) -> None:
        self.kept.add(key_of(solution))
        self.leaves += 1
        self.is_judging = True
        if self.invalid is None and not self.ask("valid", solution):
            self.invalid = solution, tuple(self.path)
        self.is_judging = False


class Overruling(Walk):
    """Overrules up to `most` cuts on a path. The hooks are still called, since they may do work that others need."""

    def __init__(self, problem: Problem, written: AsWritten, overruled: list[str], most: float) -> None:
        super().__init__(problem, copying=True)
        self.written, self.overruled, self.most = written, overruled, most
        self.cuts: list[Cut] = []
        self.valid_ones = 0
        self.lost: tuple[Any, Cut] | None = None
        self.trouble: str | None = None
        self.is_stuck = False
        self.asked = 0

    def run(self, allowance: Allowance) -> Walk:
        with Watchdog(lambda: self.asked if self.cuts else None):
            return super().run(allowance)

    def ask(self, hook: str, *arguments: Any) -> Any:
        if self.is_stuck and hook != "undo":
            return RETREAT.get(hook)
        self.asked += 1
        try:
            answer = super().ask(hook, *arguments)
        except Overrun:
            self.trouble = f"at {place(tuple(self.path))} {hook} does not return"
            self.path.clear()  # so that nothing is undone on this state
            raise Enough from None
        except Exception as error:
            return self.stuck(hook, f"at {place(tuple(self.path))} {hook} raises {described(error)}")
        if (
            hook == "options"
            and self.written.is_whole
            and len(self.path) > 2 * self.written.result.max_depth + EXTRA_DEPTH
        ):
            return self.stuck(hook, f"the tree goes on below depth {len(self.path):,}, perhaps without end")
        if hook in self.overruled and not answer and len(self.cuts) < self.most:
            self.cuts.append(Cut(hook, (*self.path, *arguments[1:])))
            return True
        return answer

    def stuck(self, hook: str, why: str) -> Any:
        self.trouble, self.is_stuck = self.trouble or why, True
        return RETREAT.get(hook)

    def undo(self, depth: int, option: int) -> None:
        super().undo(depth, option)
        self.is_stuck = False
        while self.cuts and len(self.cuts[-1].path) > depth:
            self.cuts.pop()

    def found(self, solution: Any) -> None:
        if self.is_stuck or not self.ask("valid", solution):
            return
        self.valid_ones += 1
        if self.cuts and self.lost is None and key_of(solution) not in self.written.kept:  # or it is only a repeat
            self.lost = solution, self.cuts[0]


class Widening(Overruling):
    """Obeys the cuts, but offers at every node each option that any node took, to find what `options` leaves out."""

    def __init__(self, problem: Problem, written: AsWritten) -> None:
        super().__init__(problem, written, [], 0)

    def ask(self, hook: str, *arguments: Any) -> Any:
        answer = super().ask(hook, *arguments)
        if hook != "options" or self.is_stuck:
            return answer
        return [
            *answer,
            *(option for option in self.written.taken if option not in answer and not isinstance(option, Choice)),
        ]

    def run(self, allowance: Allowance) -> Walk:
        with Watchdog(lambda: self.asked):
            return Walk.run(self, allowance)


def check_pruning(problem: Problem, allowance: Allowance) -> Finding:
    written = AsWritten(problem)
    cuts, has_valid = [hook for hook in CUTS if hook in written.hooks.defined], "valid" in written.hooks.defined
    skipped = Finding(CHECK, "skipped", "The class has no viable, allowed or valid.")
    if not (cuts or has_valid or "weight" in written.hooks.defined):
        return skipped
    if problem._loses_by_design:
        return Finding(CHECK, "skipped", "This variant's cuts are meant to lose solutions.")
    written.run(allowance.share(0.25))
    if written.invalid:
        solution, path = written.invalid
        message = f"The search accepts {shown(solution)}, at {place(path)}, and valid refuses it."
        return Finding(CHECK, "fault", message, written.covered, path, solution=plain(solution))
    if written.error:
        message = f"At {place(written.last_path)}, {'valid' if written.is_judging else 'the search on copies'} raises "
        message += described(written.error)
        return Finding(CHECK, "fault" if written.is_judging else "inconclusive", message, written.covered)
    if not cuts and (written.weighted or not has_valid):
        return _weighed(problem, written, allowance, "The class has no cuts") if written.weighted else skipped
    if not cuts:
        message = f"There are no cuts. On {written.extent}, valid accepts every solution."
        return Finding(CHECK, "passed" if written.is_whole else "inconclusive", message, written.covered)
    return _judged(problem, written, cuts, allowance) if has_valid else _on_trust(problem, written, cuts, allowance)


def _judged(problem: Problem, written: AsWritten, cuts: list[str], allowance: Allowance) -> Finding:
    uncut = Overruling(problem, written, cuts, inf)
    uncut.run(allowance.share(0.6))
    lost = uncut.lost
    if not (uncut.is_whole or lost):  # a false cut is often the only one on its path, and that tree is far smaller
        once = Overruling(problem, written, cuts, 1)
        once.run(allowance)
        lost = once.lost
    is_settled = written.is_whole and uncut.is_whole and not uncut.trouble
    is_weighted = written.result.solutions != written.leaves
    if lost and not (is_settled and is_weighted and uncut.valid_ones == written.result.solutions):
        return _loss(written, uncut, *lost)
    if not is_settled:
        why = (
            uncut.trouble
            or (uncut.error and described(uncut.error))
            or f"the check's limits allow for only {uncut.extent}"
        )
        message = f"No lost or invalid solution was seen. But without the cuts, {why}."
        return Finding(
            CHECK, "inconclusive", message + ("" if uncut.trouble else " Try a smaller case."), uncut.covered
        )
    if written.weighted and not lost:
        return _weighed(problem, written, allowance, "The cuts remove no valid solution")
    saved, before = uncut.result.nodes - written.result.nodes, uncut.result.nodes
    how = "lose only solutions that weight counts" if lost else "lose nothing"
    message = f"The cuts {how}, and save {saved:,} of {before:,} nodes ({saved / before:.1%}). Every solution is valid."
    return Finding(CHECK, "passed", message, 1.0)


def _weighed(problem: Problem, written: AsWritten, allowance: Allowance, why: str) -> Finding:
    """A weight that no cut accounts for is no fault, since `options` may leave out what it stands for."""
    if "valid" in written.hooks.defined and written.is_whole:
        wide = Widening(problem, written)
        if wide.run(allowance).is_whole and not wide.trouble and wide.valid_ones == written.result.solutions:
            message = f"{why}. options leaves out {wide.valid_ones - written.leaves:,}, and weight counts just so many."
            return Finding(CHECK, "passed", message, 1.0)
    weight, path = written.weighted or (1, ())
    message = (
        f"weight({len(path)}) is {shown(weight)} at {place(path)}, so the count is {written.result.solutions:,} "
        f"and not {written.leaves:,}. {why}, so that is right only if options leaves the others out, "
        "and the check found no sign of that."
    )
    return Finding(CHECK, "inconclusive", message, written.covered, path)


def _loss(written: AsWritten, uncut: Overruling, solution: Any, cut: Cut) -> Finding:
    verdict: Verdict = "fault"
    found, lines = written.result.solutions, [f"{cut}, which loses the valid solution {shown(solution)}."]
    if written.hooks.solution and not written.is_whole:
        verdict = "inconclusive"
        lines.append(
            f"Unless it is found again later: the check's limits allow for only {written.extent}. Try a smaller case."
        )
    elif written.leaves != found and written.is_whole and uncut.is_whole and found < MIXED_RATIO * uncut.valid_ones:
        lines.append(f"weight does not make up for the cuts: it counts {found:,}, and there are {uncut.valid_ones:,}.")
    elif "weight" in written.hooks.defined and (uncut.valid_ones <= found or not written.is_whole):
        verdict = "inconclusive"
        lines.append("It may be one that weight counts. Try a smaller case.")
    elif written.is_whole and uncut.is_whole:
        lines.append(f"The search finds {found:,} of the {uncut.valid_ones:,} solutions.")
        lines.append("If you skip them on purpose, as for symmetry, count them with weight, or make valid reject them.")
    return Finding(CHECK, verdict, "\n".join(lines), uncut.covered, cut.path, solution=plain(solution))


def _on_trust(problem: Problem, written: AsWritten, cuts: list[str], allowance: Allowance) -> Finding:
    """`accept` can clear a `viable`, but can't convict one: it may rely on that `viable` having been obeyed."""
    lines = [f"The class has no valid, so {' and '.join(cuts)} {'is' if len(cuts) == 1 else 'are'} taken on trust."]
    if "viable" in cuts:
        uncut = Overruling(problem, written, ["viable"], inf)
        uncut.run(allowance.share(0.5))
        if uncut.lost:
            solution, cut = uncut.lost
            lines.append(f"{cut}, and below it lies {shown(solution)}. If that is a solution, the cut is false.")
        elif uncut.is_whole and not uncut.trouble:
            saved = uncut.result.nodes - written.result.nodes
            lines.append(f"viable cuts nothing that the other hooks would accept, and saves {saved:,} nodes.")
    if written.weighted:
        lines.append(f"So is weight, by which the count is {written.result.solutions:,} and not {written.leaves:,}.")
    lines.append("Define valid(self, solution) to have the cuts checked.")
    return Finding(CHECK, "trusted", "\n".join(lines))
