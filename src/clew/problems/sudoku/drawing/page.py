"""A sudoku to play in the browser."""

from clew.errors import InputError
from clew.native.primitives import bits
from clew.problems import sudoku
from clew.view.pages import page

SECONDS_TO_SOLVE = 60


def play_page(puzzle: sudoku.Grid) -> str:
    result = sudoku.count(puzzle, limit=2, time=SECONDS_TO_SOLVE)
    if result.status == "interrupted":
        raise KeyboardInterrupt
    if result.solution is None:
        cause = "has no solution" if result.status == "exhausted" else f"was not solved in {SECONDS_TO_SOLVE} s"
        raise InputError(f"the puzzle {cause}{f': {result.reason}' if result.reason else ''}")
    is_unique = result.status == "exhausted"
    data = {
        "boxHeight": puzzle.shape.box_height,
        "boxWidth": puzzle.shape.box_width,
        "symbols": puzzle.symbols,
        "givens": puzzle.cells,
        "marks": [list(bits(mask << 1)) if mask & mask - 1 else [] for mask in puzzle.marks or [0] * len(puzzle.cells)],
        "solution": result.solution.cells,
        "isUnique": is_unique,
        "level": f"needs {sudoku.difficulty(puzzle).replace('-', ' ')}"
        if is_unique
        else f"{'has' if result.solutions > 1 else 'may have'} several solutions",
    }
    return page("play", "Sudoku", data, package=__package__)
