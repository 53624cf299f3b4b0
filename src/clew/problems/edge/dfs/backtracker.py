"""The backtracker, as a method that looks for the best board."""

import math
from dataclasses import dataclass, replace

from clew.problems.edge.best.improvement import Effort
from clew.problems.edge.dfs.settings import TreeSettings
from clew.problems.edge.dfs.tree import Tree
from clew.problems.edge.extras.quota import search_while_promising
from clew.running.limits import Limits
from clew.running.result import Result
from clew.sharing.options import Sharing


@dataclass(frozen=True)
class Backtracker(TreeSettings):
    """Depth-first search for edge matching. docs/variants.md describes each setting."""

    def improve(self, effort: Effort) -> None:
        if self.quota:
            search_while_promising(self.search, effort)
        if effort.goes_on:
            replace(self, quota=False).search(effort, 1, effort.seed + 1)

    def search(self, effort: Effort, share: float, seed: int | None = None) -> Result:
        """Search for this share of what the effort has left, and offer it each best board."""
        left = effort.limits.time - effort.seconds, effort.limits.nodes - effort.nodes
        limits = Limits(max(0, share * left[0]), math.ceil(share * min(left[1], 2**62)), 1)
        tree = Tree(
            self, effort.puzzle, limits, {"seed": effort.seed if seed is None else seed, "compiled": effort.compiled}
        )
        before: Result | None = None

        def note(now: Result) -> None:
            nonlocal before
            effort.count(before, now)
            if before is None or now.best != before.best:
                effort.offer(tree.board_at(now.best or ()))
            effort.report()
            before = now

        note(result := tree.run(note, Sharing()))
        return result
