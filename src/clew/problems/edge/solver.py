"""Solving and counting. Every board that comes out is checked and scored by `board`, not by its solver."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any, Unpack

from clew.api import Keywords, Solutions, listing, split_keywords
from clew.core.problem import Label, Problem
from clew.core.stack import NO_LIMIT
from clew.errors import InputError, located, warn_unused
from clew.methods.estimate import Estimate, estimate_by
from clew.problems.edge.best.improvement import Effort, Team
from clew.problems.edge.dfs.backtracker import Backtracker
from clew.problems.edge.dfs.tree import Tree
from clew.problems.edge.model.board import EMPTY, Board
from clew.problems.edge.model.puzzle import Puzzle
from clew.problems.edge.result import EdgeResult, checked, with_board
from clew.problems.edge.variants import BEST_FOR_COUNTING, BEST_FOR_SOLVING, VARIANTS
from clew.problems.variants import Variant
from clew.running.limits import Limits, first_unless
from clew.running.result import Result
from clew.running.search import Progress
from clew.sharing.options import Sharing
from clew.sharing.portfolio import portfolio

DEFAULT_SECONDS = 60


def solve(
    puzzle: Puzzle,
    variant: str | Variant | None = None,
    *,
    from_board: Board | None = None,
    **keywords: Unpack[Keywords],
) -> EdgeResult:
    """Search for a perfect board, and return the best one met. The keywords are those of `clew.solve`.

    The result is no worse than `from_board`, which the beam and `auto` try to repair.
    """
    keywords["limit"] = first_unless(keywords)
    _warn_of_memory(keywords)
    walks_a_tree = keywords["limit"] != 1 or any(map(keywords.get, ("start", "shuffle")))
    chosen = VARIANTS.find(variant or (BEST_FOR_COUNTING if walks_a_tree and not from_board else BEST_FOR_SOLVING))
    if isinstance(chosen.settings, Backtracker) and not chosen.settings.fills_the_board:
        if from_board:
            raise InputError(f"{chosen.name} searches from an empty board; auto and beam can start from yours")
        return _TreeRun(puzzle, chosen, keywords).finish("solve")
    if walks_a_tree:
        raise InputError(f"{chosen.name} keeps one best board, so it takes no limit, start or shuffle")
    limits, progress, rest = split_keywords(keywords)
    if keywords.get("time") is None and keywords.get("nodes") is None:
        limits = replace(limits, time=DEFAULT_SECONDS)
    elif limits.time == math.inf and limits.nodes == NO_LIMIT:
        raise InputError(f"{chosen.name} plans by its budget, so the time must be finite")
    sharing, start = Sharing.of(keywords), from_board and _starting_board(from_board, puzzle)
    sharing.refuse_for(f"the variant {chosen.name}", "naive-codegen")
    team = Team(min(sharing.size, limits.nodes))

    def run(seed: int, limits: Limits, progress: Progress | None) -> EdgeResult:
        effort = Effort(puzzle, chosen.name, limits, progress, seed, rest.get("compiled"), team)
        with effort.interrupt:
            effort.begin(start)
            if effort.goes_on:
                chosen.settings.improve(effort)
        return effort.result("gave_up" if effort.goes_on else effort.status)

    return portfolio(run, team.size, rest.get("seed") or 0, limits, progress)


def count(puzzle: Puzzle, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> EdgeResult:
    """Count the perfect boards. Tiles that look alike are told apart by number and rotation."""
    _warn_of_memory(keywords)
    return _TreeRun(puzzle, _exhaustive(variant), keywords).finish("count")


def solutions(puzzle: Puzzle, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> Solutions:
    """Iterate over the perfect boards."""
    run = _TreeRun(puzzle, _exhaustive(variant), keywords)
    return listing(run.tree.search_of_its_own, {**keywords, "progress": run.progress}).mapped(run.perfect_board)


def estimate(puzzle: Puzzle, variant: str | Variant | None = None, **keywords: Any) -> Estimate:
    """Predict `count`, with the keywords of `clew.estimate`."""
    run = _TreeRun(
        puzzle, _exhaustive(variant), {"seed": keywords.get("seed"), "compiled": keywords.pop("compiled", None)}
    )
    return estimate_by(run.tree.search(), **keywords)


def problem(puzzle: Puzzle, variant: str | Variant | None = None, seed: int = 0) -> Problem:
    """A backtracker's tree as a `Problem`, to check or to trace."""
    chosen = VARIANTS.find(variant or BEST_FOR_COUNTING)
    if not isinstance(chosen.settings, Backtracker):
        raise InputError(f"{chosen.name} is no search of a fixed tree; use a backtracker, such as naive-clean")
    made = Tree(chosen.settings, puzzle, Limits.checked(DEFAULT_SECONDS, None, None), {"seed": seed}).problem
    made._loses_by_design = chosen.settings.quota or chosen.settings.twins_as_one
    return made


def _warn_of_memory(keywords: Keywords) -> None:
    warn_unused(
        "it caps the table for key; a beam has the setting memory_mb", memory=keywords.get("memory") is not None
    )


def _exhaustive(variant: str | Variant | None) -> Variant:
    chosen = VARIANTS.find(variant or BEST_FOR_COUNTING)
    if not (isinstance(chosen.settings, Backtracker) and chosen.settings.meets_each_solution_once):
        raise InputError(f"{chosen.name} doesn't meet each solution exactly once, so it can't count or list them")
    return chosen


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


class _TreeRun:
    def __init__(self, puzzle: Puzzle, variant: Variant, keywords: Keywords) -> None:
        self.puzzle, self.variant = puzzle, variant
        self.limits, report, rest = split_keywords(keywords)
        self.progress = (lambda result: report(self.translated(result))) if report else None
        self.tree = Tree(variant.settings, puzzle, self.limits, rest)
        self.sharing = Sharing.of(keywords)
        seed = self.tree.seed if variant.settings.values == "random" else 0
        data = puzzle.width, puzzle.tiles, [(pin.cell, pin.code) for pin in sorted(puzzle.pins)], seed
        self.tree.problem._label = Label("edge matching", variant.name, data, variant.settings)
        self.board = lru_cache(maxsize=2)(self._legal_board)

    def finish(self, goal: str) -> EdgeResult:
        return self.translated(self.tree.run(self.progress, self.sharing, goal))

    def _legal_board(self, path: tuple[int, ...]) -> Board:
        return checked(self.tree.board_at(path), self.puzzle, self.variant.name)

    def perfect_board(self, path: tuple[int, ...]) -> Board:
        return checked(self.tree.board_at(path), self.puzzle, self.variant.name, perfect=True)

    def translated(self, result: Result) -> EdgeResult:
        pins = len(self.puzzle.pins)
        return with_board(
            result,
            self.variant.name,
            self.board(result.best or ()),
            solution=None if result.solution is None else self.perfect_board(result.solution),
            max_depth=result.max_depth + pins,
            depth_at_stop=result.depth_at_stop + pins,
        )
