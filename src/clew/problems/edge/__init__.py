"""Solve, generate, read and write edge-matching puzzles, such as Eternity II.

A `Puzzle` is a grid with one square piece for each cell, and each piece has a colour on each side. A `Board` is an
arrangement of the pieces. Two sides that touch form a join, and a join that doesn't match is called a break. A board's
score is its number of matching joins, and a perfect board is full and has no breaks.

Cells count from 0, row by row from the top left. Pieces count from 0, and a rotation is a number of clockwise quarter
turns. A function's `variant` chooses the algorithm. It is a name in `VARIANTS`, such as "beam", or a `clew.Variant`.
"""

import sys

from clew.problems.edge.backtracker import Backtracker
from clew.problems.edge.beam.search import Beam
from clew.problems.edge.formats.reading import read_board, read_puzzle
from clew.problems.edge.formats.writing import convert, write
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.generator import generate
from clew.problems.edge.model.obstacles import obstacles
from clew.problems.edge.model.puzzle import Pin, Puzzle
from clew.problems.edge.own_functions import sound_with_breaks
from clew.problems.edge.result import EdgeResult
from clew.problems.edge.solver import count, estimate, problem, solutions, solve
from clew.problems.edge.variants import VARIANTS

# This released path is not left to `clew.moved`, since importing it there would put a module in the function's place.
sys.modules[f"{__name__}.obstacles"] = sys.modules[obstacles.__module__]

__all__ = [
    "VARIANTS",
    "Backtracker",
    "Beam",
    "Board",
    "EdgeResult",
    "Pin",
    "Puzzle",
    "convert",
    "count",
    "estimate",
    "generate",
    "obstacles",
    "problem",
    "read_board",
    "read_puzzle",
    "solutions",
    "solve",
    "sound_with_breaks",
    "write",
]
