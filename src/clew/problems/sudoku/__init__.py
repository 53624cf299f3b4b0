"""Solve, count, explain, rate and generate sudoku, from 4x4 to 25x25, singly or in batches.

Wherever a function takes a puzzle, it may be a `Grid`, text such as "..3..3.1.4..2...", nested lists, a NumPy array, or
the `Path` of a file. A function's `variant` chooses the algorithm. It is a name in `VARIANTS`, such as "propagation",
or a `clew.Variant`. By default clew picks the fastest for the grid's size and the keywords given.
"""

from clew.problems.sudoku.answers import SudokuResult
from clew.problems.sudoku.batch import Batch, count_many, solve_many
from clew.problems.sudoku.checker import is_solution
from clew.problems.sudoku.explaining import explain, rating
from clew.problems.sudoku.formats.reading import read
from clew.problems.sudoku.formats.values import as_grid
from clew.problems.sudoku.generator import Generator, generate
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.ilp import model_text
from clew.problems.sudoku.solver import count, problem, solutions, solve
from clew.problems.sudoku.techniques import difficulty
from clew.problems.sudoku.variants import VARIANTS

__all__ = [
    "VARIANTS",
    "Batch",
    "Generator",
    "Grid",
    "SudokuResult",
    "as_grid",
    "count",
    "count_many",
    "difficulty",
    "explain",
    "generate",
    "is_solution",
    "model_text",
    "problem",
    "rating",
    "read",
    "solutions",
    "solve",
    "solve_many",
]
