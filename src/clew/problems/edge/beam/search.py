"""The beam's settings, and passes of it fitted to the budget."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from clew.core.watchdog import Overrun, Watchdog
from clew.errors import CannotGoOn, CompileError, EndlessHookWarning, InputError, check_choice, warn
from clew.native.primitives import scramble
from clew.problems.edge.beam.extras.merging import MergingRecords
from clew.problems.edge.beam.extras.shrinking import shrinking
from clew.problems.edge.beam.judged import JudgedAndMergingRecords, JudgedRecords
from clew.problems.edge.beam.outlook import Outlook
from clew.problems.edge.beam.pace import Pace
from clew.problems.edge.beam.records import Records
from clew.problems.edge.beam.route import Route
from clew.problems.edge.beam.stage import FINISHED
from clew.problems.edge.beam.sweep import Sweep
from clew.problems.edge.best.effort import Effort
from clew.problems.edge.model import orders
from clew.problems.edge.model.board import EMPTY, Board
from clew.problems.edge.own_functions import check_function, check_returns, named, own_order
from clew.problems.edge.settings import Settings
from clew.running.compiled import executor_for
from clew.running.executors import Executor
from clew.running.failures import report_interpreted

ESTIMATES = ("breaks", "counts", "colours")
ORDERS = {
    "row-major": orders.row_major,
    "comb": orders.short_comb,
    "double-comb": orders.double_comb,
    "shrinking": shrinking,
}
MOST_WIDTH, MOST_MEGABYTES = 10**9, 10**7

FIRST_WIDTH = 64
# Narrow passes give good boards early, and measure the speed. Each is this much wider, within its share of the budget.
GROWTH, WARM_UP_SHARE = 10, 0.04
START_SHARE = 0.1  # goes to repairing a board that the user gave
TIME_MARGIN = 0.99
MOST_GROWTH = 200  # of a pass that finds the machine faster than the narrow ones suggested
REPAIR_WIDTHS = (300, 1000, 3000, 10_000, 30_000)


@dataclass(frozen=True)
class Beam(Settings):
    """The settings of a beam search for edge matching, for use as the `settings` of a `clew.Variant`.

    The search fills the cells in order and allows breaks. After each cell it keeps only the most promising partial
    boards. The manual's page "Edge-matching variants" has the details.

    Args:
        estimate: How to rank partial boards. "breaks" counts only their breaks. "counts" adds an estimate of how badly
            the remaining pieces will fit, and "colours" also rewards using up a group of colours early. A function
            `f(board)` gives your own estimate of the breaks still to come.
        order: The order in which to fill the cells: "row-major", "comb", "double-comb", "shrinking", or a function
            `f(width, height)` that returns a list of cells.
        turn: Whether to start from the corner that meets the pins soonest.
        merge: Whether to keep only one of the boards that have the same pieces left and the same colours to match.
        repair: The fraction of the budget, from 0 to 1, to spend on re-solving regions that have breaks.
        width: Make one pass that keeps this many boards. By default the width is fitted to the budget.
        memory_mb: The most megabytes to use, which caps the width.
    """

    estimate: str | Callable[[Any], float] = "breaks"
    order: str | Callable[[int, int], Any] = "row-major"
    turn: bool = False
    merge: bool = False
    repair: float = 0
    width: int | None = None
    memory_mb: int = 1400

    takes_width = True

    def __post_init__(self) -> None:
        if callable(self.estimate):
            check_function("estimate", self.estimate, "board")
            check_returns("estimate", self.estimate)
        else:
            check_choice("estimate, if it is not a function,", self.estimate, ESTIMATES)
        if callable(self.order):
            check_function("order", self.order, "width", "height")
        else:
            check_choice("order, if it is not a function,", self.order, ORDERS)
        for name in ("turn", "merge"):
            check_choice(name, getattr(self, name), (False, True))
        if not (isinstance(self.repair, int | float) and 0 <= self.repair <= 1):
            raise InputError(f"repair is a share of the budget, from 0 to 1, not {self.repair!r}")
        width = 1 if self.width is None else self.width
        for name, value, most in (("width", width, MOST_WIDTH), ("memory_mb", self.memory_mb, MOST_MEGABYTES)):
            if not (type(value) is int and 1 <= value <= most):
                raise InputError(f"{name} is a whole number from 1 to {most:,}, not {value!r}")

    def with_width(self, width: int) -> Self:
        return replace(self, width=width)

    def with_memory(self, megabytes: int) -> Self:
        return replace(self, memory_mb=megabytes)

    def improve(self, effort: Effort) -> None:
        sweeper = Sweeper(self, effort)
        if self.width:
            sweeper.sweep_board(self.width)
            return
        sweeper.mend_start()
        sweeper.warm_up()
        sweeper.use_up(1 - self.repair)
        while effort.goes_on:
            sweeper.repair()


class Sweeper:
    """Makes the passes of one effort, over the whole board or over a damaged region."""

    def __init__(self, settings: Beam, effort: Effort) -> None:
        self.settings, self.effort = settings, effort
        puzzle = effort.puzzle
        order = partial(own_order, settings.order) if callable(settings.order) else ORDERS[settings.order]
        cells = (
            orders.pins_first(puzzle, orders.turnings(puzzle, order))
            if settings.turn
            else orders.open_cells(puzzle, order(puzzle))
        )
        self.route = Route(puzzle, Board.with_pins_and(puzzle, {}), cells)
        self.outlook = Outlook(self.route, settings.estimate)
        self.most_bytes = settings.memory_mb * 10**6 // effort.team.size
        self.sweep = Sweep(self._records(), executor_for(effort.compiled), self.most_bytes)
        self.pace = Pace(effort, len(self.route.cells))
        self.chance = random.Random(f"beam {effort.seed}")
        self.own_score = 0  # of the best whole pass
        self._passes, self._narrow_width = 0, FIRST_WIDTH
        self._is_running = False  # and not compiling, which may outlast the limit

    def _records(self) -> Records:
        estimate, merges = self.settings.estimate, self.settings.merge
        if not callable(estimate):
            return (MergingRecords if merges else Records)(self.route, self.outlook)
        records = (JudgedAndMergingRecords if merges else JudgedRecords)(self.route, self.outlook)
        records.take_estimate(estimate)
        return records

    def mend_start(self) -> None:
        if start := self.effort.start:
            self._lay_again(start, {cell for cell, tile in enumerate(start.tiles) if not tile}, REPAIR_WIDTHS[2])
            while self.effort.goes_on and self.effort.spent < START_SHARE:
                self.repair()

    def warm_up(self, budget: float = WARM_UP_SHARE) -> None:
        """Ever wider passes, none of which takes more than this share. A later call goes on from there."""
        effort, most_width, share = self.effort, self.sweep.most_width, self.outlook.share
        while effort.goes_on and self._narrow_width < min(most_width, self.pace.width_for(budget, share)):
            self.sweep_board(self._narrow_width)
            self._narrow_width *= GROWTH

    def use_up(self, until: float) -> None:
        """Passes as wide as time and memory allow, until this share of the budget has gone."""
        effort = self.effort
        while effort.goes_on and effort.spent < until:
            left = (until - effort.spent) * TIME_MARGIN
            self.sweep_board(self.pace.width_for(left, self.outlook.share), effort.spent + left)

    def sweep_board(self, width: int, until: float | None = None) -> None:
        """With `until`, the width follows the pace, so that the pass ends when that share of the budget has gone."""
        effort = self.effort
        board = self._run(self.route, self.outlook, width, effort.puzzle.max_score, until)
        if board:
            self.own_score = max(self.own_score, board.score)
            effort.offer(board)
            self._keep_boards(self.route)
            effort.is_optimal = self.sweep.is_exact and board.placed == board.cells

    def repair(self) -> None:
        """Lift the tiles of a damaged rectangle, and lay them again with no more breaks than they had."""
        board = self.effort.board
        self._lay_again(board, self._damaged_region(board), self.chance.choice(REPAIR_WIDTHS))

    def _lay_again(self, board: Board, cells: set[int], width: int) -> None:
        effort, puzzle = self.effort, self.effort.puzzle
        lifted = cells - {pin.cell for pin in puzzle.pins}
        around = Board.of(
            puzzle, [EMPTY if cell in lifted else code for cell, code in enumerate(board.placements or ())]
        )
        order = self.chance.choice(orders.turnings(puzzle, orders.row_major, short_side_only=False))
        route = Route(puzzle, around, [cell for cell in order if cell in lifted])
        estimate = self.settings.estimate
        outlook = Outlook(route, "counts" if estimate == "colours" else estimate, like=self.outlook)
        effort.nodes += 1  # the root, so that even an empty region uses up a budget of nodes
        fits = route.cells and self.sweep.records.fits(route, outlook)
        if fits and (mended := self._run(route, outlook, width, effort.board.breaks - around.breaks)):
            effort.offer(mended, ties=True)
            self._keep_boards(route)

    def _keep_boards(self, route: Route) -> None:
        """Of the pass that has just ended."""
        if (least := self.effort.least_kept) is not None:
            boards = self.sweep.boards(route.puzzle.max_score - least - route.around.breaks)
            around = dict(enumerate(route.around.placements or ()))
            self.effort.keep([*(around | dict(zip(route.cells, codes, strict=True))).values()] for codes, _ in boards)

    def _damaged_region(self, board: Board) -> set[int]:
        """A rectangle of random shape over a random break."""
        chance = self.chance
        row, column = divmod(
            chance.choice([cell for cell, _, matches in board.joins() if not matches] or [0]), board.width
        )
        short, long = chance.randint(3, 8), chance.randint(6, 20)
        height, width = (
            min(*lengths) for lengths in zip(chance.sample([short, long], 2), (board.height, board.width), strict=True)
        )
        top = min(max(0, row - chance.randrange(height)), board.height - height)
        left = min(max(0, column - chance.randrange(width)), board.width - width)
        return {y * board.width + x for y in range(top, top + height) for x in range(left, left + width)}

    def _run(
        self, route: Route, outlook: Outlook, width: int, most_breaks: int, until: float | None = None
    ) -> Board | None:
        """One pass, and its best board."""
        sweep = self._sweep_with_care if callable(self.settings.estimate) else self._sweep
        if not sweep(route, outlook, width, most_breaks, until) or (found := self.sweep.best()) is None:
            return None
        board = route.board(found[0])
        if board.breaks != route.around.breaks + found[1]:
            raise RuntimeError(f"the beam counted {found[1]} new breaks on a board that has {board.breaks}")
        return board

    def _sweep_with_care(
        self, route: Route, outlook: Outlook, width: int, most_breaks: int, until: float | None
    ) -> bool:
        """A user's estimate may need the interpreter, for this pass and the later ones, or may never return."""
        effort, name = self.effort, f"The estimate {named(self.settings.estimate)}"
        watchdog = Watchdog(lambda: effort.attempts if effort.budget.is_overdue() and self._is_running else None)
        try:
            with watchdog:
                return self._sweep(route, outlook, width, most_breaks, until)
        except (CompileError, CannotGoOn) as error:
            report_interpreted(name, str(error), effort.compiled)
        except Overrun:
            if not watchdog.has_raised:
                raise
            warn(f"{name} was still running a second after the search had to stop", EndlessHookWarning)
            return False
        effort.compiled, self.sweep = False, Sweep(self._records(), Executor(), self.most_bytes)
        return self._sweep_with_care(route, outlook, min(width, FIRST_WIDTH) if until else width, most_breaks, None)

    def _sweep(self, route: Route, outlook: Outlook, width: int, most_breaks: int, until: float | None) -> bool:
        """Whether there were nodes enough for it."""
        effort, sweep = self.effort, self.sweep
        self._passes, self._is_running = self._passes + 1, False
        nodes, attempts, most_nodes = effort.nodes, effort.attempts, effort.budget.limits.nodes - effort.nodes
        if most_nodes < max(1, len(route.cells)):
            effort.lacks_nodes = True
            return False
        width = max(1, min(width, sweep.most_width, int(most_nodes / max(1, outlook.share.sum()))))
        compiling = sweep.executor.compile_seconds
        try:
            seed, growth = scramble(effort.seed, self._passes), 1 if until is None else MOST_GROWTH
            sweep.start(route, outlook, width, most_breaks, seed, most_nodes, growth)
        finally:
            effort.count_compiling(sweep.executor.compile_seconds - compiling)
        self._is_running = True
        self.pace.begin(sweep, until, is_whole_board=route is self.route)
        while True:
            event = sweep.advance()
            effort.nodes, effort.attempts = nodes + sweep.nodes, attempts + sweep.attempts
            effort.report()
            self.pace.adjust()
            if event == FINISHED:
                return True
