"""The settings of the backtracker, and the rules that they give on a puzzle."""

from collections.abc import Sequence
from dataclasses import dataclass

from clew.errors import InputError, check_choice
from clew.problems.edge.dfs.domains import LOOK_AHEADS
from clew.problems.edge.dfs.rules import Rules
from clew.problems.edge.dfs.schedules import FITTED, SCALE, SCHEDULES, budgets, fitted_budgets
from clew.problems.edge.model.orders import FILL_ORDERS, VALUE_ORDERS, open_cells
from clew.problems.edge.model.puzzle import Puzzle, whole
from clew.problems.edge.settings import Settings
from clew.running.limits import positive_count

MRV = "mrv"
DEFAULT_OPENING = 6


@dataclass(frozen=True)
class TreeSettings(Settings):
    """The fields of `Backtracker`, which adds the methods that run them."""

    backend: str = "general"
    order: str | tuple[int, ...] = "row-major"
    values: str = "listed"
    look_ahead: str = "none"
    breaks: str | tuple[int, ...] = "strict"
    breaks_per_cell: int = 1
    quota: bool = False
    twins_as_one: bool = False
    restarts: int | None = None
    opening: int = DEFAULT_OPENING

    has_tree = True

    def __post_init__(self) -> None:
        check_choice("backend", self.backend, ("general", "generated"))
        check_choice("values", self.values, VALUE_ORDERS)
        check_choice("look_ahead", self.look_ahead, LOOK_AHEADS)
        check_choice("breaks_per_cell", self.breaks_per_cell, (1, 2))
        self._check_name_or_numbers("order", (*FILL_ORDERS, MRV))
        self._check_name_or_numbers("breaks", (*SCHEDULES, FITTED))
        for name in ("quota", "twins_as_one"):
            check_choice(name, getattr(self, name), (False, True))
        for name in ("restarts", "opening"):
            positive_count(name, getattr(self, name))
        if not isinstance(self.breaks, str) and not all(0 <= depth <= SCALE for depth in self.breaks):
            raise InputError(f"the depths at which breaks open go from 0 to {SCALE}, whatever the board's size")
        if self.look_ahead != "none" and not self.is_strict:
            raise InputError(
                f"look_ahead = {self.look_ahead} is unsound with breaks: it assumes that every join must match, "
                "so it would cut boards that the budget allows"
            )
        needs_tables = {
            "the generated back end": self.backend == "generated",
            "quota": self.quota,
            "twins_as_one": self.twins_as_one,
        }
        for what in (what for what, is_set in needs_tables.items() if is_set and not self.uses_tables):
            raise InputError(f"{what} needs a fixed order and no look-ahead")
        if self.backend == "generated" and self.twins_as_one:
            raise InputError("twins_as_one needs the general back end")

    def _check_name_or_numbers(self, setting: str, names: tuple[str, ...]) -> None:
        value = getattr(self, setting)
        if isinstance(value, str) or not hasattr(value, "__iter__"):
            check_choice(f"{setting}, if it is not a list,", value, names)
        else:
            object.__setattr__(self, setting, tuple(whole(entry, f"each entry of {setting}") for entry in value))

    @property
    def is_strict(self) -> bool:
        return self.breaks in ("strict", ())

    @property
    def is_dynamic(self) -> bool:
        return self.order == MRV

    @property
    def uses_tables(self) -> bool:
        return not self.is_dynamic and self.look_ahead == "none"

    @property
    def fills_the_board(self) -> bool:
        return self.breaks == FITTED

    @property
    def is_random(self) -> bool:
        return self.values == "random" or self.restarts is not None

    @property
    def loses_by_design(self) -> bool:
        """Whether its tree may lack solutions."""
        return self.quota or self.twins_as_one

    @property
    def meets_each_solution_once(self) -> bool:
        return not (self.loses_by_design or self.restarts or self.fills_the_board)

    def cells(self, puzzle: Puzzle) -> list[int]:
        """The open cells, in the fill order. Under MRV, that order only breaks ties."""
        if self.is_dynamic:
            return sorted(open_cells(puzzle, "row-major"), key=lambda cell: not puzzle.is_border(cell))
        return open_cells(puzzle, self.order)

    def rules(self, puzzle: Puzzle, seed: int, nodes: float, skews: Sequence[float] | None = None) -> Rules:
        """`nodes` and `skews` are for `fitted_budgets`."""
        cells, ranking = self.cells(puzzle), VALUE_ORDERS[self.values](puzzle, seed)
        if self.fills_the_board:
            allowed = fitted_budgets(puzzle, cells, self.breaks_per_cell, nodes, skews)
        else:
            allowed = budgets(self.breaks, puzzle.cells)
        return Rules(puzzle, cells, ranking, allowed, self.breaks_per_cell, self.twins_as_one)
