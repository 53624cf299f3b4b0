"""Queens on a chess board."""

from collections.abc import Sequence
from typing import Any

from clew.view.pictures import CELL, Picture, Spot, rules

LARGEST_CHESS_BOARD = 100
LARGEST_AS_TEXT = 40
CROWN = "m-12 9h24v4h-24zm0-2l-3-16 8 8 7-13 7 13 8-8-3 16z"


class QueensPicture(Picture):
    marks_changes = False

    def __init__(self, problem: Any) -> None:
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
        return list(
            dict.fromkeys(self.move(state, path[:depth], option)[1].sprite for depth, option in enumerate(path))
        )


def as_line(columns: Sequence[int]) -> str:
    return " ".join(map(str, columns))


def as_text(columns: Sequence[int]) -> str:
    drawn = columns if len(columns) <= LARGEST_AS_TEXT else ()
    rows = [" ".join("Q" if column == queen else "." for column in range(len(columns))) for queen in drawn]
    return "\n".join([*rows, as_line(columns)])
