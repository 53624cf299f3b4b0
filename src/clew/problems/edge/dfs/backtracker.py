"""The settings of the backtracker, and the search that they describe."""

import math
from dataclasses import dataclass, replace

from clew.errors import InputError
from clew.methods.restarts import checked_restarts
from clew.problems.edge.best.improvement import Effort
from clew.problems.edge.dfs.domains import LOOK_AHEADS
from clew.problems.edge.dfs.rules import Rules
from clew.problems.edge.dfs.schedules import FITTED, SCALE, SCHEDULES, budgets, fitted_budgets
from clew.problems.edge.dfs.tree import Tree
from clew.problems.edge.extras.quota import Quota
from clew.problems.edge.model.codes import piece_of
from clew.problems.edge.model.orders import FILL_ORDERS, VALUE_ORDERS, open_cells
from clew.problems.edge.model.puzzle import Puzzle, whole
from clew.problems.variants import check_choice
from clew.running.limits import Limits
from clew.running.result import Result
from clew.sharing.options import Sharing

MRV = "mrv"
DEFAULT_OPENING = 6
QUOTA_TRIAL, DEEP = 0.15, 0.9  # a share of the budget, and of the cells


@dataclass(frozen=True)
class Backtracker:
    """Depth-first search for edge matching. docs/variants.md describes each setting."""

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

    def __post_init__(self) -> None:
        check_choice("backend", self.backend, ("general", "generated"))
        check_choice("values", self.values, VALUE_ORDERS)
        check_choice("look_ahead", self.look_ahead, LOOK_AHEADS)
        check_choice("breaks_per_cell", self.breaks_per_cell, (1, 2))
        self._check_name_or_numbers("order", (*FILL_ORDERS, MRV))
        self._check_name_or_numbers("breaks", (*SCHEDULES, FITTED))
        for name in ("quota", "twins_as_one"):
            check_choice(name, getattr(self, name), (False, True))
        checked_restarts(1 if self.restarts is None else self.restarts, self.opening)
        if not isinstance(self.breaks, str) and not all(0 <= it <= SCALE for it in self.breaks):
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
        for what in (it for it, is_set in needs_tables.items() if is_set and not self.uses_tables):
            raise InputError(f"{what} needs a fixed order and no look-ahead")
        if self.backend == "generated" and self.twins_as_one:
            raise InputError("twins_as_one needs the general back end")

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
    def is_dynamic(self) -> bool:
        return self.order == MRV

    @property
    def uses_tables(self) -> bool:
        return not self.is_dynamic and self.look_ahead == "none"

    @property
    def fills_the_board(self) -> bool:
        return self.breaks == FITTED

    @property
    def meets_each_solution_once(self) -> bool:
        return not (self.quota or self.twins_as_one or self.restarts or self.fills_the_board)

    def rules(self, puzzle: Puzzle, seed: int, nodes: float) -> Rules:
        if self.is_dynamic:  # this order only breaks ties
            cells = sorted(open_cells(puzzle, "row-major"), key=lambda cell: not puzzle.is_border(cell))
        else:
            cells = open_cells(puzzle, self.order)
        ranking = VALUE_ORDERS[self.values](puzzle, seed)
        quota = Quota.derived(puzzle, cells) if self.quota else None
        if quota:
            ranking.sort(key=lambda code: -quota.points[piece_of(code)])
        if self.fills_the_board:
            allowed = fitted_budgets(puzzle, cells, self.breaks_per_cell, quota, nodes)
        else:
            allowed = budgets(self.breaks, puzzle.cells)
        return Rules(puzzle, cells, ranking, allowed, self.breaks_per_cell, quota, self.twins_as_one)

    def improve(self, effort: Effort) -> None:
        """The quota is dropped if a trial with it never nears a full board, or once it leaves nothing to search."""
        is_hopeless = self.quota and self.search(effort, QUOTA_TRIAL).max_depth < len(effort.puzzle.loose_pieces) * DEEP
        if self.quota and not is_hopeless and effort.goes_on:
            self.search(effort, 1, effort.seed + 1)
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
