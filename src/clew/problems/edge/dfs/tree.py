"""The tree that a backtracker's settings give on one puzzle, and the ways to search it."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from time import perf_counter
from typing import Any

from clew.api import run_to_the_end
from clew.errors import InputError
from clew.methods.restarts import restarting
from clew.problems.edge.dfs.base import Boards, EdgeProblem
from clew.problems.edge.dfs.candidates import Candidates
from clew.problems.edge.dfs.domains import Domains
from clew.problems.edge.dfs.fixed_order import FixedOrder
from clew.problems.edge.dfs.rules import Rules
from clew.problems.edge.dfs.settings import TreeSettings
from clew.problems.edge.dfs.tile_sets import board_at
from clew.problems.edge.dfs.with_breaks import WithBreaks
from clew.problems.edge.extras.quota import Quota
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.puzzle import Puzzle
from clew.running.limits import Limits
from clew.running.result import Result
from clew.running.search import Progress, Search
from clew.sharing.options import Sharing
from clew.sharing.portfolio import portfolio


class Tree:
    """`keywords` are those of a `Search`. `problem` is the readable form, on the simplest state that will serve."""

    def __init__(self, settings: TreeSettings, puzzle: Puzzle, limits: Limits, keywords: dict[str, Any]) -> None:
        began = perf_counter()
        self.settings, self.puzzle, self.limits, self.keywords = settings, puzzle, limits, keywords
        self.seed = keywords.get("seed") or 0
        self.generated = settings.backend == "generated" and keywords.get("compiled") is not False
        if self.generated and keywords.get("shuffle"):
            raise InputError("generated code can't shuffle; use the general back end, or values = random")
        self.quota = Quota.derived(puzzle, settings.cells(puzzle)) if settings.quota else None
        if self.quota:
            rules = self.quota.rules(settings, puzzle, self.seed, limits.expected_nodes)
        else:
            rules = settings.rules(puzzle, self.seed, limits.expected_nodes)
        self.candidates = Candidates(rules) if settings.uses_tables else None
        self.problem = self._readable_problem(rules)
        self.problem.boards = Boards(puzzle, self.board_at)
        self._set_up = perf_counter() - began

    def _readable_problem(self, rules: Rules) -> EdgeProblem:
        if not self.candidates:
            return Domains(rules, dynamic=self.settings.is_dynamic, look_ahead=self.settings.look_ahead)
        if self.quota:
            return self.quota.problem(self.candidates)
        return (WithBreaks if self.candidates.allows_breaks else FixedOrder)(self.candidates)

    def board_at(self, path: Sequence[int]) -> Board:
        return self.candidates.board(path) if self.candidates else board_at(self.puzzle, path)

    @cached_property
    def _memory(self) -> Any:
        from clew.problems.edge.codegen.memory import Memory

        began = perf_counter()
        memory = Memory(self.candidates, self.quota) if self.candidates and self.candidates.steps else None
        self._set_up += perf_counter() - began
        return memory

    def search(self, **changes: Any) -> Search:
        """Generated searches share their memory, so only the latest can be run."""
        keywords = self.keywords | changes
        if self.generated:
            from clew.problems.edge.codegen.search import GeneratedSearch  # loads LLVM

            search: Search = GeneratedSearch(self.problem, self._memory, keywords.get("start", ()))
        else:
            search = Search(self.problem, **keywords)
        search.charge_set_up(self._set_up)
        self._set_up = 0
        return search

    def __getstate__(self) -> dict[str, Any]:
        """The memory of generated code holds addresses, so each process makes its own."""
        return {name: value for name, value in vars(self).items() if name != "_memory"}

    def search_of_its_own(self) -> Search:
        return copy.copy(self).search()

    def run(self, progress: Progress | None, sharing: Sharing, goal: str = "solve") -> Result:
        settings, limits = self.settings, self.limits
        if settings.restarts is None:
            keywords = {"time": limits.time, "nodes": limits.nodes, "limit": limits.solutions, "progress": progress}
            result = run_to_the_end(self.search_of_its_own, goal, keywords | vars(sharing))
        else:
            sharing.refuse_for("a search with restarts")
            result = portfolio(self._restarting, sharing.size, self.seed, limits, progress)
        # A quota cuts boards that may be solutions, so to run out of the rest proves nothing.
        return replace(result, status="gave_up") if result.status == "exhausted" and settings.quota else result

    def _restarting(self, seed: int, limits: Limits, progress: Progress | None) -> Result:
        own, settings = copy.copy(self), self.settings
        return restarting(
            own._scout,
            lambda path: own.search(start=path),
            limits,
            progress,
            cap=settings.restarts or 1,
            opening=settings.opening,
            seed=seed,
            set_up=self._set_up,
        )

    def _scout(self, seed: int) -> Search:
        """An opening is a few nodes, which generated code leaves to the interpreter, so that it needs no Numba."""
        compiled = False if self.generated else self.keywords.get("compiled")
        return Search(self.problem, shuffle=True, seed=seed, compiled=compiled)
