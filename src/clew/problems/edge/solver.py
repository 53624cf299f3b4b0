"""Solving and counting. Every board that comes out is checked and scored by `board`, not by its solver."""

from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, Unpack

from clew.engine.api import Keywords, Solutions, split_keywords
from clew.engine.result import Result
from clew.engine.variants import Variant
from clew.problems.edge.board import Board
from clew.problems.edge.formats.urls import bucas_url, fits_in_letters
from clew.problems.edge.puzzle import Puzzle
from clew.problems.edge.variants import BEST_FOR_COUNTING, BEST_FOR_SOLVING, VARIANTS


@dataclass(frozen=True, kw_only=True, repr=False)
class EdgeResult(Result):
    """`board` is the best board found. `solution` is a perfect one, or None. Depths count the pins."""

    variant: str
    board: Board
    breaks: int

    @property
    def url(self) -> str | None:
        """The board in the bucas viewer, or None if it has colours above 25."""
        return bucas_url(self.board) if fits_in_letters(self.board) else None

    def statistics(self) -> dict[str, Any]:
        board = self.board
        return super().statistics() | {
            "variant": self.variant,
            "name": board.name,
            "width": board.width,
            "height": board.height,
            "score": board.score,
            "max_score": board.max_score,
            "breaks": board.breaks,
            "placed": board.placed,
            "board": list(board.placements or ()),
            "url": self.url,
        }


def solve(puzzle: Puzzle, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> EdgeResult:
    """Search for a perfect board, and return the best one met. The keywords are those of `clew.solve`."""
    if keywords.get("limit") is None:
        keywords["limit"] = 1
    return _Run(puzzle, variant or BEST_FOR_SOLVING, keywords).finish()


def count(puzzle: Puzzle, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> EdgeResult:
    """Count the perfect boards. Tiles that look alike are told apart by number and rotation."""
    return _Run(puzzle, variant or BEST_FOR_COUNTING, keywords).finish()


def solutions(puzzle: Puzzle, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> Solutions:
    """Iterate over the perfect boards."""
    run = _Run(puzzle, variant or BEST_FOR_COUNTING, keywords)
    return Solutions(run.search, run.limits, run.progress).mapped(run.perfect_board)


class _Run:
    def __init__(self, puzzle: Puzzle, variant: str | Variant, keywords: Keywords) -> None:
        self.puzzle, self.variant = puzzle, VARIANTS.find(variant)
        self.limits, report, rest = split_keywords(keywords)
        self.progress = (lambda result: report(self.translated(result))) if report else None
        self.search, self._board_at = self.variant.settings.prepare(puzzle, **rest)
        self.board = lru_cache(maxsize=2)(self._legal_board)

    def finish(self) -> EdgeResult:
        limits = self.limits
        result = self.search.run(time=limits.time, nodes=limits.nodes, limit=limits.solutions, progress=self.progress)
        return self.translated(result)

    def _legal_board(self, path: tuple[int, ...]) -> Board:
        board: Board = self._board_at(path)
        if faults := board.faults(self.puzzle):
            raise RuntimeError(f"{self.variant.name} returned an illegal board: {faults[0]}")
        return board

    def perfect_board(self, path: tuple[int, ...]) -> Board:
        if not (board := self.board(path)).is_perfect:
            raise RuntimeError(f"{self.variant.name} returned as a solution a board that scores {board.score}")
        return board

    def translated(self, result: Result) -> EdgeResult:
        board, pins = self.board(result.best or ()), len(self.puzzle.pins)
        values: dict[str, Any] = {it.name: getattr(result, it.name) for it in fields(result)} | {
            "solution": None if result.solution is None else self.perfect_board(result.solution),
            "score": board.score,
            "max_depth": result.max_depth + pins,
            "depth_at_stop": result.depth_at_stop + pins,
        }
        return EdgeResult(**values, variant=self.variant.name, board=board, breaks=board.breaks)
