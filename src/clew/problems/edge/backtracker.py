"""The settings of the backtracker, and the search that they describe."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from clew.engine.search import Search
from clew.engine.variants import check_choice
from clew.errors import InputError
from clew.problems.edge.board import Board
from clew.problems.edge.candidates import Candidates
from clew.problems.edge.problem import FixedOrder
from clew.problems.edge.puzzle import Puzzle

BoardAt = Callable[[Sequence[int]], Board]


@dataclass(frozen=True)
class Backtracker:
    backend: str = "general"

    def __post_init__(self) -> None:
        check_choice("backend", self.backend, ("general", "generated"))

    def prepare(self, puzzle: Puzzle, **keywords: Any) -> tuple[Search, BoardAt]:
        """The search, given the keywords of a `Search`, and the board at each of its paths."""
        began = perf_counter()
        candidates = Candidates(puzzle)
        problem = FixedOrder(candidates)
        set_up = perf_counter() - began
        if self.backend == "general" or keywords.get("compiled") is False:
            search = Search(problem, **keywords)
        elif keywords.get("shuffle"):
            raise InputError("generated code can't shuffle; use a variant with the general back end")
        else:
            from clew.problems.edge.codegen.search import GeneratedSearch  # loads LLVM

            search = GeneratedSearch(problem, candidates, keywords.get("start", ()))
        search.charge_set_up(set_up)
        return search, candidates.board
