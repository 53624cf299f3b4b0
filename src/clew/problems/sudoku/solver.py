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
    """Solve a puzzle, and return a `SudokuResult` whose `solution` is the filled `Grid`, or `None`.

    The puzzle may be a `Grid`, a string, nested lists, an array or a `Path`. Takes the keywords of `clew.solve`. With
    `limit`, the search goes on until it has found that many solutions, and `solution` is the first.
    """
    return cast(SudokuResult, SUDOKU.search(as_grid(puzzle), variant, "solve", keywords))


def count(puzzle: Any, variant: Choice = None, **keywords: Unpack[Keywords]) -> SudokuResult:
    """Count a puzzle's solutions, and return a `SudokuResult` whose `solutions` is the count.

    To test for a unique solution, give `limit=2`: the puzzle has exactly one if `solutions` is 1 and `status` is
    "exhausted". Takes the keywords of `clew.solve`.
    """
    return cast(SudokuResult, SUDOKU.search(as_grid(puzzle), variant, "count", keywords))


def solutions(puzzle: Any, variant: Choice = None, **keywords: Unpack[Keywords]) -> Solutions:
    """Return a lazy iterator over a puzzle's solutions, each a `Grid`. Takes the keywords of `clew.solve`."""
    return SUDOKU.solutions(as_grid(puzzle), variant, keywords)


def problem(puzzle: Any, variant: Choice = None) -> Problem:
    """Return a variant's search of the puzzle as a `clew.Problem`, for example to check or trace it.

    The default variant is "propagation". One that does not search a fixed tree, such as "genetic", raises `InputError`.
    """
    return SUDOKU.problem(as_grid(puzzle), SUDOKU.find(variant or PROPAGATION), 0)
