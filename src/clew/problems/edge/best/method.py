"""The method of the variants that fill the board, breaks and all, and improve it until the budget is spent."""

import math

from clew.core.stack import NO_LIMIT
from clew.errors import InputError, located
from clew.methods.method import Method
from clew.problems.edge.best.effort import Effort, Team
from clew.problems.edge.model.board import EMPTY, Board
from clew.problems.edge.model.puzzle import Puzzle
from clew.problems.edge.result import EdgeResult
from clew.problems.edge.settings import Settings
from clew.problems.variants import Variant
from clew.running.budget import Budget
from clew.running.request import Request
from clew.running.result import Result
from clew.sharing.portfolio import portfolio

DEFAULT_SECONDS = 60


class BestBoard(Method):
    """It runs `Settings.improve`. The result is no worse than `start`."""

    is_random = True
    advice = "; naive-codegen does"

    def __init__(self, variant: Variant, start: Board | None = None) -> None:
        self.name, self._variant, self._start = f"the variant {variant.name}", variant, start
        self._settings: Settings = variant.settings
        self.takes = frozenset({"workers", "width"} if self._settings.takes_width else {"workers"})
        self.ignores = {"memory": "keeps no table; a beam has the setting memory_mb"}

    def check(self, request: Request) -> None:
        if request.limit != 1 or request.start or request.shuffle:
            raise InputError(f"{self._variant.name} keeps one best board, so it takes no limit, start or shuffle")
        if request.limits.time == math.inf and request.limits.nodes == NO_LIMIT:
            raise InputError(f"{self._variant.name} plans by its budget, so the time must be finite")
        super().check(request)

    def search(self, instance: Puzzle, request: Request, set_up: float = 0) -> Result:
        has_limit = request.time is not None or request.nodes is not None
        return super().search(instance, request if has_limit else request.but(time=DEFAULT_SECONDS), set_up)

    def run(self, instance: Puzzle, request: Request, budget: Budget) -> Result:
        start = self._start and _starting_board(self._start, instance)
        settings = self._settings.with_width(request.width) if request.width else self._settings
        team = Team(min(request.cores, budget.limits.nodes))

        def run(seed: int, budget: Budget) -> EdgeResult:
            effort = Effort(instance, self._variant.name, budget, seed, request.compiled, team)
            with budget:
                effort.begin(start)
                if effort.goes_on:
                    settings.improve(effort)
            return effort.finish()

        return portfolio(run, team.size, request.seed, budget)


def _starting_board(board: Board, puzzle: Puzzle) -> Board:
    """A partial board may lack pins, whose cells and pieces must then be free."""
    with located("the board to start from"):
        codes = list(board.identified(puzzle.with_pins(())).placements or ())
    missing = {pin.cell: pin for pin in puzzle.pins if codes[pin.cell] == EMPTY}
    tiles = tuple(
        puzzle.pinned_tile(missing[cell]) if cell in missing else tile for cell, tile in enumerate(board.tiles)
    )
    pinned = Board(board.width, board.height, tiles, tuple(codes))
    if faults := pinned.faults(puzzle):
        raise InputError(f"the board to start from is illegal: {faults[0]}")
    return Board.of(puzzle, pinned.identified(puzzle).placements or ())
