"""The judge of every answer. It uses no table and no logic of the solvers."""

from typing import Any

import numpy as np

from clew.problems.sudoku.formats.values import as_grid
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.shape import Shape


def are_solutions(shape: Shape, answers: Any, givens: Any) -> Any:
    """For each row of `answers`, whether it is a full and legal grid that keeps that row of `givens`."""
    side, height, width = shape.side, shape.box_height, shape.box_width
    word = np.uint16 if side < 16 else np.uint32
    # With the grids along the last axis, each step below works on long runs of memory.
    present = np.left_shift(word(1), np.ascontiguousarray(answers.T), dtype=word)
    present = present.reshape(side // height, height, side // width, width, -1)
    legal = ~((givens != 0) & (givens != answers)).any(axis=1)
    for unit_axes in ((2, 3), (0, 1), (1, 3)):
        legal &= (np.bitwise_or.reduce(present, axis=unit_axes) == 2 ** (side + 1) - 2).all(axis=(0, 1))
    return legal


def is_solution(answer: Any, puzzle: Any) -> bool:
    """Return whether `answer` is a full, legal grid that agrees with the puzzle's givens and pencil marks."""
    answer, puzzle = as_grid(answer), as_grid(puzzle)
    if answer.shape != puzzle.shape or not all(1 <= digit <= puzzle.side for digit in answer.cells):
        return False
    if puzzle.marks and not all(mask >> digit - 1 & 1 for mask, digit in zip(puzzle.marks, answer.cells, strict=True)):
        return False
    return bool(are_solutions(puzzle.shape, *(np.array([grid.cells], np.uint8) for grid in (answer, puzzle)))[0])


def checked(answer: Grid, puzzle: Grid) -> Grid:
    if not is_solution(answer, puzzle):
        raise RuntimeError(f"the solver returned {answer}, which does not solve {puzzle}")
    return answer
