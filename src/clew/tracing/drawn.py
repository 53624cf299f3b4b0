"""The drawn boards of the built-in problems."""

from typing import Any

from clew.core.problem import Problem
from clew.problems.edge.dfs.base import EdgeProblem
from clew.problems.edge.drawing import svg as board_svg
from clew.problems.queens import rows
from clew.problems.sudoku.textbook import Sudoku
from clew.view.pictures import CELL, Board, Spot, cell_text, rules

LARGEST_CHESS_BOARD = 100
CROWN = "m-12 9h24v4h-24zm0-2l-3-16 8 8 7-13 7 13 8-8-3 16z"


class QueensBoard(Board):
    marks_changes = False

    def __init__(self, problem: rows.Board) -> None:
        super().__init__(problem)
        n = problem.n
        self.reach(n * CELL, n * CELL)
        dark = "".join(
            f"M{x * CELL} {y * CELL}h{CELL}v{CELL}h-{CELL}z" for y in range(n) for x in range(1 - y % 2, n, 2)
        )
        self.background = f'<path d="{dark}" fill="#d9dee5"/><path d="{rules(n, n, n, n)}" stroke="#8a929d"/>'

    def move(self, state: Any, path: list[Any], option: Any) -> tuple[str, Spot]:
        row, column = map(int, state.square(len(path), option))
        crown = (
            f'<path class="queen" d="M{(column + 0.5) * CELL:g} {(row + 0.5) * CELL:g}{CROWN}" fill="currentColor"/>'
        )
        return f"row {row}, column {column}", Spot(column, row, crown)

    def sprites(self, state: Any, path: list[Any]) -> list[str]:
        return list(dict.fromkeys(self.move(state, path[:depth], it)[1].sprite for depth, it in enumerate(path)))


class SudokuBoard(Board):
    def __init__(self, problem: Sudoku) -> None:
        super().__init__(problem)
        self.puzzle = puzzle = problem.puzzle
        side, shape = puzzle.side, puzzle.shape
        self.reach(side * CELL, side * CELL)
        self.background = (
            f'<path d="{rules(side, side)}" stroke="#b9c0c9"/>'
            f'<path d="{rules(side, side, shape.box_width, shape.box_height)}" stroke="#1b1f24" stroke-width="2"/>'
        ) + "".join(self.digit(cell, it, ' font-weight="bold"') for cell, it in enumerate(puzzle.cells) if it)

    def digit(self, cell: int, digit: int, attributes: str = ' font-style="italic"') -> str:
        row, column = divmod(cell, self.puzzle.side)
        return cell_text(column, row, self.puzzle.symbols[digit - 1], attributes)

    def move(self, state: Any, path: list[Any], option: Any) -> tuple[str, Spot]:
        cell = int(state.cell[len(path)])
        row, column = divmod(cell, self.puzzle.side)
        label = f"{self.puzzle.symbols[option - 1]} in {self.puzzle.shape.cell_name(cell)}"
        return label, Spot(column, row, self.digit(cell, option))

    def solution(self, state: Any, solution: Any) -> str:
        return str(solution)

    def sprites(self, state: Any, path: list[Any]) -> list[str]:
        cells = enumerate(state.solution().cells)
        return [self.digit(cell, it) for cell, it in cells if it and not self.puzzle.cells[cell]]


class EdgeBoard(Board):
    marks_changes = False

    def __init__(self, problem: EdgeProblem) -> None:
        super().__init__(problem)
        self.board_at = problem.boards.at
        board = self.board_at(())
        self.reach(board.width * CELL, board.height * CELL)
        self.background = (
            f'<rect width="{self.width}" height="{self.height}" fill="#eceae4"/>'
            f'<path d="{rules(board.width, board.height)}" stroke="#b9c0c9"/>'
        )

    def move(self, state: Any, path: list[Any], option: Any) -> tuple[str, Spot]:
        before, after = self.board_at(path), self.board_at([*path, option])
        cell = next(it for it in range(after.cells) if before.tiles[it] != after.tiles[it])
        piece, turns = divmod((after.placements or ())[cell], 4)
        label = f"piece {piece}, turned {turns}, at {after.place(cell)}"
        return label, Spot(cell % after.width, cell // after.width, board_svg.tile_svg(after, cell))

    def solution(self, state: Any, solution: Any) -> str:
        return f"score {self.board_at(solution).score}"

    def sprites(self, state: Any, path: list[Any]) -> list[str]:
        board = self.board_at(path)
        return [board_svg.tile_svg(board, cell) for cell, it in enumerate(board.tiles) if it] + board_svg.marks(board)


def drawn_board(problem: Problem) -> Board | None:
    if isinstance(problem, rows.Board) and problem.n <= LARGEST_CHESS_BOARD:
        return QueensBoard(problem)
    if isinstance(problem, Sudoku):
        return SudokuBoard(problem)
    return EdgeBoard(problem) if isinstance(problem, EdgeProblem) else None
