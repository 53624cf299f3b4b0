"""Solving and counting one puzzle."""

from typing import Any, Unpack, cast

from clew.core.problem import Problem
from clew.problems.sudoku.answers import SudokuResult
from clew.problems.sudoku.formats.values import as_grid
from clew.problems.sudoku.kind import SUDOKU
from clew.problems.sudoku.variants import PROPAGATION
from clew.problems.variants import Choice
from clew.running.request import Keywords
from clew.running.search import Solutions


def solve(puzzle: Any, variant: Choice = None, **keywords: Unpack[Keywords]) -> SudokuResult:
    """Find a solution, or `limit` of them. The puzzle is a Grid, a string, nested lists or an array."""
    return cast(SudokuResult, SUDOKU.search(as_grid(puzzle), variant, "solve", keywords))


def count(puzzle: Any, variant: Choice = None, **keywords: Unpack[Keywords]) -> SudokuResult:
    """Count the solutions. With `limit=2`, the puzzle is unique if `solutions` is 1 and `status` is "exhausted"."""
    return cast(SudokuResult, SUDOKU.search(as_grid(puzzle), variant, "count", keywords))


def solutions(puzzle: Any, variant: Choice = None, **keywords: Unpack[Keywords]) -> Solutions:
    """Every solution, found as they are asked for."""
    return SUDOKU.solutions(as_grid(puzzle), variant, keywords)


def problem(puzzle: Any, variant: Choice = None) -> Problem:
    """The puzzle as a `Problem`, for the variants that are one."""
    return SUDOKU.problem(as_grid(puzzle), SUDOKU.find(variant or PROPAGATION), 0)
