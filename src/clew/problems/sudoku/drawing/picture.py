"""A grid as a trace or a notebook draws it."""

from typing import Any

from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.shape import Shape
from clew.view.pictures import CELL, Spot, as_text, cell_text, rules
from clew.view.problem_pictures import Move, ProblemPicture


def grid_svg(grid: Grid) -> str:
    """Its digits, and the pencil marks of the other cells if it has any."""
    size, parts = grid.side * CELL, []
    for cell, digit in enumerate(grid.cells):
        row, column = divmod(cell, grid.side)
        if digit:
            parts.append(cell_text(column, row, grid.symbols[digit - 1]))
        elif grid.marks:
            parts += _pencil_marks(grid, grid.marks[cell], column, row)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size + 2}" height="{size + 2}" font-family="sans-serif" '
        f'viewBox="-1 -1 {size + 2} {size + 2}"><rect width="{size}" height="{size}" fill="#fff"/>'
        f"{_lines(grid.shape)}{''.join(parts)}</svg>"
    )


def _pencil_marks(grid: Grid, mask: int, column: int, row: int) -> list[str]:
    """Within the cell, they lie as the cells of a box do."""
    across, down = grid.shape.box_width, grid.shape.box_height
    size = 0.85 * CELL / max(across, down)
    return [
        f'<text x="{(column + (i % across + 0.5) / across) * CELL:.1f}" '
        f'y="{(row + (i // across + 0.5) / down) * CELL + 0.35 * size:.1f}" '
        f'font-size="{size:.1f}" text-anchor="middle" fill="#555">{as_text(symbol)}</text>'
        for i, symbol in enumerate(grid.symbols)
        if mask >> i & 1
    ]


def _lines(shape: Shape) -> str:
    side = shape.side
    return (
        f'<path d="{rules(side, side)}" stroke="#b9c0c9"/>'
        f'<path d="{rules(side, side, shape.box_width, shape.box_height)}" stroke="#1b1f24" stroke-width="2"/>'
    )


class SudokuPicture(ProblemPicture):
    def __init__(self, problem: Any) -> None:
        super().__init__()
        self.puzzle = puzzle = problem.puzzle
        side = puzzle.side
        self.reach(side * CELL, side * CELL)
        givens = (self.digit(cell, digit, ' font-weight="bold"') for cell, digit in enumerate(puzzle.cells) if digit)
        self.background = _lines(puzzle.shape) + self.numbers(side, side) + "".join(givens)

    def digit(self, cell: int, digit: int, attributes: str = ' font-style="italic"') -> str:
        row, column = divmod(cell, self.puzzle.side)
        return self.cell(column, row, self.puzzle.symbols[digit - 1], attributes)

    def move(self, state: Any, path: list[Any], option: Any) -> Move:
        cell = int(state.cell[len(path)])
        row, column = divmod(cell, self.puzzle.side)
        symbol = self.puzzle.symbols[option - 1]
        label = f"{symbol} in {self.puzzle.shape.cell_name(cell)}"
        return Move(label, symbol, Spot(column, row, self.digit(cell, option)))

    def solution(self, state: Any, solution: Any, moves: list[Move]) -> str:
        return str(solution)

    def sprites(self, state: Any, path: list[Any], moves: list[Move]) -> list[str]:
        cells = enumerate(state.solution().cells)
        return [self.digit(cell, digit) for cell, digit in cells if digit and not self.puzzle.cells[cell]]
