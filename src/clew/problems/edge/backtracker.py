"""The settings of the backtracker, and the search that they describe."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any

from clew.engine.problem import Problem
from clew.engine.search import Search
from clew.engine.variants import check_choice
from clew.errors import InputError
from clew.problems.edge.board import Board
from clew.problems.edge.candidates import Candidates
from clew.problems.edge.domains import LOOK_AHEADS, Domains
from clew.problems.edge.fixed_order import FixedOrder
from clew.problems.edge.orders import FILL_ORDERS, VALUE_ORDERS, open_cells
from clew.problems.edge.puzzle import Puzzle, whole
from clew.problems.edge.schedules import SCALE, SCHEDULES, budgets
from clew.problems.edge.tile_sets import board_at
from clew.problems.edge.with_breaks import WithBreaks

BoardAt = Callable[[Sequence[int]], Board]

MRV = "mrv"


@dataclass(frozen=True)
class Backtracker:
    """Depth-first search for edge matching. docs/edge-variants.md describes each setting."""

    backend: str = "general"
    order: str | tuple[int, ...] = "row-major"
    values: str = "listed"
    look_ahead: str = "none"
    breaks: str | tuple[int, ...] = "strict"
    breaks_per_cell: int = 1

    def __post_init__(self) -> None:
        check_choice("backend", self.backend, ("general", "generated"))
        check_choice("values", self.values, VALUE_ORDERS)
        check_choice("look_ahead", self.look_ahead, LOOK_AHEADS)
        check_choice("breaks_per_cell", self.breaks_per_cell, (1, 2))
        self._check_name_or_numbers("order", (*FILL_ORDERS, MRV))
        self._check_name_or_numbers("breaks", tuple(SCHEDULES))
        if not isinstance(self.breaks, str) and not all(0 <= it <= SCALE for it in self.breaks):
            raise InputError(f"the depths at which breaks open go from 0 to {SCALE}, whatever the board's size")
        if self.look_ahead != "none" and not self.is_strict:
            raise InputError(
                f"look_ahead = {self.look_ahead} is unsound with breaks: it assumes that every join must match, "
                "so it would cut boards that the budget allows"
            )
        if self.backend == "generated" and not (self._uses_tables and self.is_strict):
            raise InputError("the generated back end needs a fixed order, no look-ahead and no breaks")

    def _check_name_or_numbers(self, setting: str, names: tuple[str, ...]) -> None:
        value = getattr(self, setting)
        if isinstance(value, str) or not hasattr(value, "__iter__"):
            check_choice(f"{setting}, if it is not a list,", value, names)
        else:
            object.__setattr__(self, setting, tuple(whole(it, f"each entry of {setting}") for it in value))

    @property
    def is_strict(self) -> bool:
        return self.breaks in ("strict", ())

    @property
    def _uses_tables(self) -> bool:
        return self.order != MRV and self.look_ahead == "none"

    def problem(self, puzzle: Puzzle, seed: int = 0) -> tuple[Problem, BoardAt]:
        """The readable Problem, on the simplest state that serves these settings, and the board at each path."""
        if self._uses_tables:
            candidates = Candidates(puzzle, *self._rules(puzzle, seed))
            return (WithBreaks if candidates.allows_breaks else FixedOrder)(candidates), candidates.board
        problem = Domains(puzzle, *self._rules(puzzle, seed), dynamic=self.order == MRV, look_ahead=self.look_ahead)
        return problem, partial(board_at, puzzle)

    def _rules(self, puzzle: Puzzle, seed: int) -> tuple[list[int], list[int], list[int], int]:
        """The open cells in order, the tiles in order, the budget of breaks by cells filled, and the cap."""
        if self.order == MRV:  # this order only breaks ties
            cells = sorted(open_cells(puzzle, "row-major"), key=lambda cell: not puzzle.is_border(cell))
        else:
            cells = open_cells(puzzle, self.order)
        return cells, VALUE_ORDERS[self.values](puzzle, seed), budgets(self.breaks, puzzle.cells), self.breaks_per_cell

    def prepare(self, puzzle: Puzzle, **keywords: Any) -> tuple[Search, BoardAt]:
        """The search, given the keywords of a `Search`, and the board at each of its paths."""
        began, seed = perf_counter(), keywords.get("seed") or 0
        if self.backend == "general" or keywords.get("compiled") is False:
            problem, board = self.problem(puzzle, seed)
            search = Search(problem, **keywords)
        elif keywords.get("shuffle"):
            raise InputError("generated code can't shuffle; use the general back end, or values = random")
        else:
            from clew.problems.edge.codegen.search import GeneratedSearch  # loads LLVM

            began = perf_counter()
            candidates = Candidates(puzzle, *self._rules(puzzle, seed))
            search, board = GeneratedSearch(candidates, keywords.get("start", ())), candidates.board
        so_far = search.result
        search.charge_set_up(perf_counter() - began - so_far.seconds - so_far.compile_seconds)
        return search, board
