"""Checks `bound` and `key` against what really lies below each node, in a search that uses neither."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from math import inf
from typing import Any

from clew.checking.report import Finding
from clew.checking.values import exactly, key_of, same
from clew.checking.walks import Allowance, Walk, described, place
from clew.core.optimising import SIGNS
from clew.core.problem import Problem
from clew.running.request import Request
from clew.running.search import Search
from clew.view.values import plain, shown

Path = tuple[Any, ...]

LEAST_SHARE = 1e-6


@dataclass
class Below:
    """A node, and what has been found below it. `best` has for each goal a cost, its solution and its path."""

    bound: Any = None
    key: Hashable = None
    cost: Any = None  # so far; only for dominance
    is_open: bool = False
    solutions: int = 0
    best: dict[str, tuple[Any, Any, Path]] = field(default_factory=dict)

    def offer(self, goal: str, found: tuple[Any, Any, Path]) -> None:
        if goal not in self.best or SIGNS[goal] * found[0] < SIGNS[goal] * self.best[goal][0]:
            self.best[goal] = found


class Surveying(Walk):
    def __init__(self, problem: Problem, request: Request) -> None:
        super().__init__(problem, copying=True)
        self.request = request
        self.opened: defaultdict[Hashable, list[tuple[Below, Path]]] = defaultdict(list)  # by key, for dominance
        self.levels = [Below(), Below()]  # the first is above the root
        self.counts: dict[Hashable, tuple[int, Path]] = {}
        self.repeats = 0
        self.merged: tuple[tuple[int, Path], tuple[int, Path], Any] | None = None
        self.overshot: dict[str, tuple[Path, Any, tuple[Any, Any, Path]]] = {}  # for each goal, the best that is cut
        self.grazed: dict[str, tuple[Path, Any, tuple[Any, Any, Path]]] = {}  # the furthest off within the tolerance
        self.costs = Below()

    def differ(self, first: Any, second: Any) -> bool:
        """Costs with a large part in common may differ within the tolerance, and yet by much of their range."""
        if not same(first, second):
            return True
        ends = [best[0] for best in self.costs.best.values()]
        with exactly():
            return not same(first, second) and abs(first - second) > LEAST_SHARE * (max(ends) - min(ends)) > 0

    def options(self, depth: int) -> Any:
        node = self.levels[-1]
        node.is_open = True
        node.bound, node.key = (
            plain(self.ask(hook, depth)) if hook in self.hooks.defined else None for hook in ("bound", "key")
        )
        node.cost = plain(self.ask("cost", depth)) if self.request.dominance else None
        return super().options(depth)

    def choose(self, depth: int, option: int) -> None:
        super().choose(depth, option)
        self.levels.append(Below())

    def found(self, solution: Any) -> None:
        parent, depth = self.levels[-2], len(self.path)
        parent.solutions += self.weight(depth)
        for goal in SIGNS if "cost" in self.hooks.defined else ():
            parent.offer(goal, found := (plain(self.ask("cost", depth)), solution, tuple(self.path)))
            self.costs.offer(goal, found)

    def undo(self, depth: int, option: int) -> None:
        self.close(tuple(self.path))
        super().undo(depth, option)

    def close(self, path: Path) -> None:
        node, parent = self.levels.pop(), self.levels[-1]
        parent.solutions += node.solutions
        for goal, best in node.best.items():
            parent.offer(goal, best)
            if node.bound is None or not SIGNS[goal] * node.bound > SIGNS[goal] * best[0]:
                continue
            if same(node.bound, best[0]):
                cases = [self.grazed.get(goal), (path, node.bound, best)]
                self.grazed[goal] = max(filter(None, cases), key=lambda case: abs(case[1] - case[2][0]))
            elif goal not in self.overshot or SIGNS[goal] * best[0] <= SIGNS[goal] * self.overshot[goal][2][0]:
                self.overshot[goal] = path, node.bound, best
        if node.is_open and self.request.dominance:
            self.opened[self.request.dominance == "same-depth" and len(path), key_of(node.key)].append((node, path))
        elif node.is_open and "key" in self.hooks.defined:
            first = self.counts.setdefault((len(path), key_of(node.key)), (node.solutions, path))
            self.repeats += first[1] != path
            if first[0] != node.solutions and self.merged is None:
                self.merged = first, (node.solutions, path), node.key


def check_subtrees(problem: Problem, allowance: Allowance, request: Request, undoes_well: bool) -> list[Finding]:
    """Unless it `undoes_well`, the optimiser itself is not run, since its answer would be no fault of the bound's."""
    walk, goal = Surveying(problem, request), request.goal if request.sign else None
    defined = walk.hooks.defined
    has_bound = "cost" in defined and ("bound" in defined or goal is not None)
    if not (has_bound or "key" in defined):
        return []
    walk.run(allowance.share(0.8))
    if walk.is_whole:
        walk.close(())
    walk.overshot = {
        goal: case for goal, case in walk.grazed.items() if walk.differ(case[1], case[2][0])
    } | walk.overshot
    findings = [_bound(problem, walk, allowance, goal, undoes_well)] if has_bound else []
    if request.dominance:
        is_settled = undoes_well and findings[0].verdict == "passed"
        return [*findings, _dominance(problem, walk, allowance, is_settled)]
    return findings + ([_key(walk)] if "key" in defined else [])


def _unfaulted(check: str, walk: Walk, message: str) -> Finding:
    if walk.error:
        return Finding(check, "inconclusive", f"At {place(walk.last_path)}, the search raises {described(walk.error)}")
    return Finding(check, "passed" if walk.is_whole else "inconclusive", f"On {walk.extent}, {message}", walk.covered)


def _key(walk: Surveying) -> Finding:
    if walk.merged is None:
        return _unfaulted(
            "key", walk, f"a key comes again {walk.repeats:,} times, always with as many solutions below."
        )
    (count, first), (other, second), key = walk.merged
    message = (
        f"key({len(first)}) is {shown(key)} at {place(first)} and at {place(second)}, but they have {count:,} and "
        f"{other:,} solutions below them. The key must hold all that later choices depend on."
    )
    return Finding("key", "fault", message, walk.covered, second)


def _dominance(problem: Problem, walk: Surveying, allowance: Allowance, is_settled: bool) -> Finding:
    """Of two nodes with one key, the one that has cost no more must have a solution as good as any below the other.

    If the rest `is_settled`, the optimiser itself is run too, since a node may be cut for one that is above it.
    """
    goal, sign = walk.request.goal, walk.request.sign
    if walk.error:
        raised = f"At {place(walk.last_path)}, the search raises {described(walk.error)}"
        message = f"{raised}\nWith dominance, cost and key are called at inner nodes too."
        return Finding("key", "fault", message, walk.covered, tuple(walk.last_path))

    def best_below(opened: tuple[Below, Path]) -> Any:
        return sign * opened[0].best[goal][0] if goal in opened[0].best else inf

    for nodes in walk.opened.values():
        worst = None  # of the nodes that have cost no more than this one
        for opened in sorted(nodes, key=lambda opened: (sign * opened[0].cost, -best_below(opened))):
            worst = max(worst or opened, opened, key=best_below)
            if best_below(opened) < best_below(worst) and (
                best_below(worst) == inf or walk.differ(best_below(opened), best_below(worst))
            ):
                return _false_dominance(walk, worst, opened)
    repeats = sum(len(nodes) - 1 for nodes in walk.opened.values())
    if is_settled and walk.levels[0].best:
        cost, solution, path = walk.levels[0].best[goal]
        search = Search(problem, goal=goal, compiled=False, dominance=walk.request.dominance)
        result = search.run(time=max(allowance.seconds, 1) if allowance.deadline < inf else None)
        if result.status == "exhausted" and walk.differ(result.cost, cost):
            ending = f"With dominance, {goal} ends with the cost {shown(result.cost)}"
            message = f"{ending}, but {shown(solution)} has {shown(cost)}."
            return Finding("key", "fault", message, 1.0, path, solution=plain(solution))
    return _unfaulted(
        "key", walk, f"a key comes again {repeats:,} times, and a worse cost never leads to a better one."
    )


def _false_dominance(walk: Surveying, kept: tuple[Below, Path], cut: tuple[Below, Path]) -> Finding:
    goal = walk.request.goal
    cost, solution, _ = cut[0].best[goal]
    lacks = f"the best has the cost {shown(kept[0].best[goal][0])}" if goal in kept[0].best else "there is no solution"
    message = (
        f"key is {shown(kept[0].key)} at {place(kept[1])}, where cost is {shown(kept[0].cost)}, and at "
        f"{place(cut[1])}, where it is {shown(cut[0].cost)}. So dominance may cut the second. But below it lies "
        f"{shown(solution)}, with the cost {shown(cost)}, and below the first {lacks}. The key must hold all that "
        "later choices and costs depend on."
    )
    return Finding("key", "fault", message, walk.covered, cut[1], solution=plain(solution))


def _bound(problem: Problem, walk: Surveying, allowance: Allowance, goal: str | None, undoes_well: bool) -> Finding:
    """With no goal named, a bound is a fault only if it is false for both."""
    sound = [direction for direction in ([goal] if goal else SIGNS) if direction not in walk.overshot]
    if not sound:
        lines = [_false_bound(walk, direction) for direction in ([goal] if goal else SIGNS)]
        path, _, (_, solution, _) = walk.overshot[goal or "minimize"]
        return Finding("bound", "fault", "\n".join(lines), walk.covered, path, solution=plain(solution))
    if goal is None:
        false_for = [_false_bound(walk, direction) for direction in walk.overshot]
        finding = _unfaulted("bound", walk, f"bound holds for {' and '.join(sound)}.")
        if not false_for or walk.error:
            return finding
        return Finding(
            "bound", "inconclusive", f"{finding.message} {false_for[0]}\nName the goal to settle it.", walk.covered
        )
    if not (undoes_well and walk.is_whole and walk.levels[0].best):
        return _unfaulted("bound", walk, "no bound cuts a better solution.")
    cost, solution, path = walk.levels[0].best[goal]
    result = Search(problem, goal=goal, compiled=False).run(
        time=max(allowance.seconds, 1) if allowance.deadline < inf else None
    )
    if result.status == "exhausted" and walk.differ(result.cost, cost):
        message = f"{goal} ends with the cost {shown(result.cost)}, but {shown(solution)} has {shown(cost)}. "
        message += "A hook that reads incumbent cuts it."
        return Finding("bound", "fault", message, 1.0, path, solution=plain(solution))
    return _unfaulted(
        "bound", walk, f"no bound cuts a better solution. The optimum, {shown(cost)}, takes {result.nodes:,} nodes."
    )


def _false_bound(walk: Surveying, goal: str) -> str:
    path, bound, (cost, solution, _) = walk.overshot[goal]
    is_optimum = walk.is_whole and same(cost, walk.levels[0].best[goal][0])
    return (
        f"For {goal}, bound({len(path)}) is {shown(bound)} at {place(path)}, but below it lies "
        f"{'the optimum ' * is_optimum}{shown(solution)}, with the cost {shown(cost)}."
    )
