"""An edge-matching board in a terminal."""

from string import ascii_lowercase

from rich.text import Text

from clew.problems.edge.drawing.palette import paint
from clew.problems.edge.formats.urls import fits_in_letters
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.puzzle import DOWN, LEFT, RIGHT, UP, Tile, opposite

CELL_WIDTH = 4
# Which side each of a tile's 4x4 dots shows. A character is two dots, one above the other.
DOTS = ((UP, UP, UP, RIGHT), (LEFT, UP, RIGHT, RIGHT), (LEFT, LEFT, DOWN, RIGHT), (LEFT, DOWN, DOWN, DOWN))
# The line and column of the character that carries a mark for each side.
MARK_AT = {UP: (0, 1), RIGHT: (0, 3), DOWN: (1, 2), LEFT: (1, 0)}
PIN_AT = (0, 2)
COLOUR_KEY = "x broken join, @ pin"
PLAIN_KEY = "colours up, right, down, left; | and -- mark broken joins, @ a pin"


def broken_sides(board: Board) -> set[tuple[int, int]]:
    """Both ends of every broken join, as (cell, side)."""
    ends = [(cell, side) for cell, side, matches in board.joins() if not matches]
    return {*ends, *((board.neighbour(cell, side) or 0, opposite(side)) for cell, side in ends)}


def coloured(board: Board) -> Text:
    marks = {(cell, *MARK_AT[side]): "x" for cell, side in broken_sides(board)}
    marks |= {(cell, *PIN_AT): "@" for cell in board.pinned}
    text = Text(no_wrap=True)
    for start in range(0, board.cells, board.width):
        for line in range(2):
            for cell in range(start, start + board.width):
                tile = board.tiles[cell]
                for column in range(CELL_WIDTH):
                    if mark := marks.get((cell, line, column)):
                        text.append(mark, "bold white on black")
                    elif tile:
                        above, below = (paint(tile[DOTS[2 * line + half][column]]) for half in range(2))
                        text.append("▀", f"{above} on {below}")
                    else:
                        text.append("." if (line, column) == (0, 1) else " ", "dim")
            text.append("\n")
    text.append(f"{COLOUR_KEY}\n" if marks else "", "dim")
    text.rstrip()
    return text


def plain(board: Board) -> str:
    """Each tile as four letters, as in a URL, or as four numbers if there are too many colours."""
    lettered, broken = fits_in_letters(board), broken_sides(board)

    def spelled(tile: Tile) -> str:
        return "".join(ascii_lowercase[colour] for colour in tile) if lettered else ",".join(map(str, tile))

    words = [spelled(tile) if tile else "...." for tile in board.tiles]
    size = max(map(len, words))
    lines = []
    for start in range(0, board.cells, board.width):
        cells = range(start, start + board.width)
        pins = ["@" if cell in board.pinned else " " if board.pinned else "" for cell in cells]
        ends = ["|" if (cell, RIGHT) in broken else " " for cell in cells]
        lines.append("".join(f"{pins[i]}{words[cell]:>{size}}{ends[i]}" for i, cell in enumerate(cells)))
        if any((cell, DOWN) in broken for cell in cells):
            lines.append("".join(f"{'--' * ((cell, DOWN) in broken):^{len(pins[0]) + size + 1}}" for cell in cells))
    if broken or board.pinned:
        lines.append(PLAIN_KEY)
    return "\n".join(line.rstrip() for line in lines)
