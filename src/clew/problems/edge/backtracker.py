"""The backtracker, as a method that looks for the best board."""

import math
from dataclasses import dataclass

from clew.problems.edge.best.effort import Effort
from clew.problems.edge.dfs.settings import TreeSettings
from clew.problems.edge.extras.quota import QuotaRecipe
from clew.problems.edge.model.puzzle import Puzzle
from clew.problems.edge.recipe import Recipe
from clew.problems.edge.tree import Tree
from clew.running.request import Request
from clew.running.result import Result


@dataclass(frozen=True)
class Backtracker(TreeSettings):
    """The settings of a depth-first search for edge matching, for use as the `settings` of a `clew.Variant`.

    The manual's page "Edge-matching variants" has the details, and says which settings can be combined.

    Args:
        backend: "general" uses clew's usual search loop, and "generated" uses code generated for the puzzle. Both
            search the same tree.
        order: The order in which to fill the cells: "row-major", "bottom-up", "spiral-in", "spiral-out",
            "border-first", "comb", "short-comb", or "mrv" (the cell with the fewest candidates next). It may also be a
            list of cells, or a function `f(width, height)` that returns one.
        values: The order in which to try the pieces: "listed", "rare" (rarest colours first), "random", or a function
            `f(board, cell, piece, rotation)` whose lowest value is tried first.
        look_ahead: "none", "forward" (forward checking), "ac3" (arc consistency too) or "supply" (also check that
            enough sides of each colour are left). It can't be combined with breaks.
        breaks: When mismatches are allowed. "strict" allows none. "blackwood" and "verhaard" are fixed schedules, and
            "fitted" is one fitted to the puzzle and the budget. A list gives the numbers of placed tiles at which one
            more mismatch is allowed, for a board of 256 cells; they are scaled for other sizes.
        breaks_per_cell: The most mismatches at one cell, 1 or 2.
        quota: `True` makes the search use up a few colours early, and a list names those colours. This may cut off
            solutions.
        twins_as_one: Whether to use identical pieces in only one order.
        restarts: Start afresh from a new random opening after about this many nodes.
        opening: With `restarts`, how many of the first tiles are chosen at random.
        prune: A function `f(board, cell)` that is called after a tile is placed in `cell`, and returns true to cut the
            branch.
    """

    def recipe(self, puzzle: Puzzle) -> Recipe:
        return (QuotaRecipe if self.quota else Recipe)(self, puzzle)

    def improve(self, effort: Effort) -> None:
        self.recipe(effort.puzzle).improve(effort)

    def search(self, effort: Effort, share: float, seed: int | None = None) -> Result:
        """Search for this share of what the effort has left, and offer it each best board."""
        before: Result | None = None

        def note(now: Result) -> None:
            nonlocal before
            effort.count(before, now)
            if before is None or now.best != before.best:
                effort.offer(tree.board_at(now.best or ()))
            effort.report()
            before = now

        request = Request(
            time=share * effort.budget.time_left,
            nodes=math.ceil(share * min(effort.budget.limits.nodes - effort.nodes, 2**62)),
            seed=effort.seed if seed is None else seed,
            compiled=effort.compiled,
            progress=note,
        )
        tree = Tree(self, effort.puzzle, request, effort.sieve)
        note(result := tree.search(request))
        return result
