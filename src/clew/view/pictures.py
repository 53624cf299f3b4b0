"""Pictures of a problem's state. A picture is a list of sprites: bits of SVG, which many steps can share."""

import base64
from collections.abc import Callable
from html import escape
from typing import Any, NamedTuple

import numpy as np

from clew.core.problem import Problem
from clew.protocols import showing
from clew.text import printable
from clew.view.values import plain, shown

CELL = 40
LINE, LETTER = 20, 8.5  # of text in a 14-point fixed-width font
MOST_LINES, LONGEST_LINE, MOST_CELLS = 60, 90, 4096
IMAGE = 400

View = Callable[[Any], Any]


class Spot(NamedTuple):
    """The cell of a move, and the sprite of what goes there."""

    column: int
    row: int
    sprite: str


def as_text(text: object) -> str:
    return escape(printable(str(text)))


def cell_text(column: int, row: int, text: object, attributes: str = "") -> str:
    size = min(24, 56 / max(len(str(text)), 1))
    place = f'x="{(column + 0.5) * CELL:g}" y="{(row + 0.5) * CELL + 0.35 * size:.1f}" font-size="{size:.1f}"'
    return f'<text {place} text-anchor="middle" fill="currentColor"{attributes}>{as_text(text)}</text>'


def rules(columns: int, rows: int, across: int = 1, down: int = 1) -> str:
    """The lines of a grid, every so many cells."""
    upright = "".join(f"M{column * CELL} 0v{rows * CELL}" for column in range(0, columns + 1, across))
    return upright + "".join(f"M0 {row * CELL}h{columns * CELL}" for row in range(0, rows + 1, down))


class Picture:
    """Shows a view of the user's, or failing that the attributes that the search changes."""

    background = ""
    marks_changes = True

    def __init__(self, problem: Problem, view: View | None = None) -> None:
        self.view = view or showing(problem, "view")
        self.describe = showing(problem, "describe")
        self.width = self.height = 0.0
        self.first: dict[str, list[str]] | None = None
        self.changing: dict[str, None] = {}

    def move(self, state: Any, path: list[Any], option: Any) -> tuple[str, Spot | None]:
        """An option in words, and on the board."""
        return str(self.describe(state, len(path), option)) if self.describe else str(plain(option)), None

    def solution(self, state: Any, solution: Any) -> str:
        return solution if isinstance(solution, str) else shown(solution)

    def sprites(self, state: Any, path: list[Any]) -> list[str]:
        picture = self.view(state) if self.view else "\n".join([f"path = {shown(path)}", *self.attributes(state)])
        if isinstance(picture, str):
            return self.image(picture) if picture.lstrip().startswith(("<svg", "<?xml")) else self.lines(picture)
        rows = plain(picture)
        if not (isinstance(rows, list | tuple) and all(isinstance(row, list | tuple | str) for row in rows)):
            return self.grid([rows]) if isinstance(rows, list | tuple) else self.lines(str(picture))
        return self.grid(rows) if sum(map(len, rows)) <= MOST_CELLS else self.lines(str(picture))

    def attributes(self, state: Any) -> list[str]:
        """An attribute is shown from when it first changes."""
        public = {name: value for name, value in getattr(state, "__dict__", {}).items() if not name.startswith("_")}
        texts = {name: _attribute_lines(name, value) for name, value in public.items()}
        self.first = self.first or texts
        self.changing |= dict.fromkeys(name for name in texts if texts[name] != self.first.get(name))
        return [line for name in self.changing for line in texts.get(name, ())]

    def lines(self, text: str) -> list[str]:
        lines = [
            line if len(line) <= LONGEST_LINE else line[: LONGEST_LINE - 1] + "…"
            for line in text.expandtabs().split("\n")
        ]
        lines[MOST_LINES:] = ["…"] * (len(lines) > MOST_LINES)
        self.reach(max(36, *map(len, lines)) * LETTER + 16, LINE * (len(lines) + 0.6))
        style = 'x="8" font-family="monospace" font-size="14" fill="currentColor" xml:space="preserve"'
        return [f'<text y="{LINE * row}" {style}>{as_text(line)}</text>' for row, line in enumerate(lines, 1)]

    def grid(self, rows: Any) -> list[str]:
        columns = max(map(len, rows), default=0)
        self.reach(columns * CELL, len(rows) * CELL)
        signs = {True: "●", False: "", None: ""}
        cells = (
            (x, y, signs[value] if value is None or isinstance(value, bool) else value)
            for y, row in enumerate(rows)
            for x, value in enumerate(plain(row))
        )
        return [
            f'<path d="{rules(columns, len(rows))}" stroke="#b9c0c9"/>',
            *(cell_text(*cell) for cell in cells if cell[2] != ""),
        ]

    def image(self, svg: str) -> list[str]:
        """As an image, in which no script runs."""
        self.reach(IMAGE, IMAGE)
        whole = svg if "xmlns=" in svg else svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
        source = f"data:image/svg+xml;base64,{base64.b64encode(whole.encode(errors='replace')).decode()}"
        return [f'<image width="{IMAGE}" height="{IMAGE}" href="{source}"/>']

    def reach(self, width: float, height: float) -> None:
        self.width, self.height = max(self.width, width), max(self.height, height)


def _attribute_lines(name: str, value: Any) -> list[str]:
    if isinstance(value, np.ndarray):
        numbers = value.view(np.uint8) if value.dtype == bool else value
        text = np.array2string(numbers, LONGEST_LINE - len(name) - 3, precision=4, threshold=400)
    else:
        text = shown(value)
    first, *rest = text.split("\n")
    return [f"{name} = {first}", *(" " * (len(name) + 3) + line for line in rest)]


def picture_of(problem: Problem, view: View | None) -> Picture:
    own = None if view or showing(problem, "view") else problem._picture()
    return own or Picture(problem, view)
