"""How a backtracker's settings become the parts of a search."""

from typing import TYPE_CHECKING

from clew.methods.method import Method
from clew.problems.edge.best.effort import Effort
from clew.problems.edge.dfs.base import EdgeProblem
from clew.problems.edge.dfs.candidates import Candidates
from clew.problems.edge.dfs.fixed_order import FixedOrder
from clew.problems.edge.dfs.rules import Rules
from clew.problems.edge.dfs.with_breaks import WithBreaks
from clew.problems.edge.model.puzzle import Puzzle

if TYPE_CHECKING:
    from clew.problems.edge.backtracker import Backtracker
    from clew.problems.edge.codegen.memory import Memory


class Recipe:
    """For one puzzle. A subclass in `extras` adds a rule of its own, and `Backtracker.recipe` chooses."""

    def __init__(self, settings: "Backtracker", puzzle: Puzzle) -> None:
        self.settings, self.puzzle = settings, puzzle

    def rules(self, seed: int, nodes: float) -> Rules:
        return self.settings.rules(self.puzzle, seed, nodes)

    def problem(self, candidates: Candidates) -> EdgeProblem:
        """The readable search of these tables."""
        return (WithBreaks if candidates.allows_breaks else FixedOrder)(candidates)

    def memory(self, candidates: Candidates) -> "Memory":
        """The same search, laid out for generated code."""
        from clew.problems.edge.codegen.memory import Memory

        return Memory(candidates)

    def method(self, plain: Method) -> Method:
        """What runs a search for which `plain` was asked."""
        return plain

    def improve(self, effort: Effort) -> None:
        self.settings.search(effort, 1, effort.seed + 1)
