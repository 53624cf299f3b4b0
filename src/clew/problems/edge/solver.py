"""Solving and counting. Every board that comes out is checked and scored by `board`, not by its solver."""

from typing import Any, Unpack, cast

from clew.core.problem import Problem
from clew.errors import InputError
from clew.methods.estimate import Estimate
from clew.problems.edge.best.method import BestBoard
from clew.problems.edge.kind import EDGE
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.puzzle import Puzzle
from clew.problems.edge.result import EdgeResult
from clew.problems.edge.variants import BEST_FOR_COUNTING, BEST_FOR_SOLVING
from clew.problems.variants import Choice
from clew.running.request import Keywords
from clew.running.search import Solutions


def solve(
    puzzle: Puzzle, variant: Choice = None, *, from_board: Board | None = None, **keywords: Unpack[Keywords]
) -> EdgeResult:
    """Search for a perfect board, and return the best one met. The keywords are those of `clew.solve`.

    The result is no worse than `from_board`, which the beam and `auto` try to repair.
    """
    if not from_board:
        return cast(EdgeResult, EDGE.search(puzzle, variant, "solve", keywords))
    chosen, request = EDGE.asked(puzzle, variant or BEST_FOR_SOLVING, "solve", keywords)
    if not EDGE.own_method(chosen, request):
        raise InputError(f"{chosen.name} searches from an empty board; auto and beam can start from yours")
    return cast(EdgeResult, BestBoard(chosen, from_board).search(puzzle, request))


def count(puzzle: Puzzle, variant: Choice = None, **keywords: Unpack[Keywords]) -> EdgeResult:
    """Count the perfect boards. Tiles that look alike are told apart by number and rotation."""
    return cast(EdgeResult, EDGE.search(puzzle, variant, "count", keywords))


def solutions(puzzle: Puzzle, variant: Choice = None, **keywords: Unpack[Keywords]) -> Solutions:
    """Iterate over the perfect boards."""
    return EDGE.solutions(puzzle, variant, keywords)


def estimate(puzzle: Puzzle, variant: Choice = None, **keywords: Any) -> Estimate:
    """Predict `count`, with the keywords of `clew.estimate`."""
    return EDGE.estimate(puzzle, variant, keywords)


def problem(puzzle: Puzzle, variant: Choice = None, seed: int = 0) -> Problem:
    """A backtracker's tree as a `Problem`, to check or to trace."""
    return EDGE.problem(puzzle, EDGE.find(variant or BEST_FOR_COUNTING), seed)
