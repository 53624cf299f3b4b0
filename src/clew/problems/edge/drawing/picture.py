"""A board as a trace draws it."""

from typing import Any

from clew.problems.edge.drawing import svg
from clew.problems.edge.model.codes import piece_of, rotation_of
from clew.view.pictures import CELL, Picture, Spot, rules


class EdgePicture(Picture):
    marks_changes = False

    def __init__(self, problem: Any) -> None:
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
        cell = next(cell for cell in range(after.cells) if before.tiles[cell] != after.tiles[cell])
        code = after.placements[cell]
        label = f"piece {piece_of(code)}, turned {rotation_of(code)}, at {after.place(cell)}"
        return label, Spot(cell % after.width, cell // after.width, svg.tile_svg(after, cell))

    def solution(self, state: Any, solution: Any) -> str:
        return f"score {self.board_at(solution).score}"

    def sprites(self, state: Any, path: list[Any]) -> list[str]:
        board = self.board_at(path)
        return [svg.tile_svg(board, cell) for cell, tile in enumerate(board.tiles) if tile] + svg.marks(board)
