"""What the commands share: their arguments, reading a puzzle, and printing a board."""

from typing import Annotated

import typer

from clew.endings import JSON, TEXT
from clew.errors import InputError
from clew.problems import edge
from clew.problems.edge.formats import reading
from clew.problems.edge.formats.writing import FORMATS
from clew.terminal import output
from clew.text import counted

PUZZLE_HELP = "A puzzle in any format, a full board's URL, or - for stdin."
BoardSource = Annotated[str, typer.Argument(metavar="BOARD", help="A URL, a board file, or - for stdin.")]
ItsPuzzle = Annotated[str | None, typer.Option("--puzzle", metavar="PUZZLE", help="The puzzle that it belongs to.")]
Hints = Annotated[str | None, typer.Option(metavar="FILE", help="A hint file, whose pins are added to the puzzle's.")]
RowFirst = Annotated[bool, typer.Option("--row-first", help="The hint file gives the row before the column.")]
Sides = Annotated[str | None, typer.Option(metavar="ORDER", help="The order of a piece list's sides, such as udlr.")]
Format = Annotated[str | None, typer.Option("--to", metavar="FORMAT", help=f"One of {', '.join(FORMATS)}.")]

BOARD_ENDINGS = (JSON[0], TEXT[0])


def puzzle_from(source: str, hints: Hints, sides: Sides, row_first: RowFirst) -> edge.Puzzle:
    puzzle = edge.read_puzzle(source, hints=hints, sides=sides, row_first=row_first)
    warn_of_obstacles(puzzle, source)
    return puzzle


def warn_of_obstacles(puzzle: edge.Puzzle, source: str) -> None:
    for obstacle in edge.obstacles(puzzle):
        output.warn(f"{reading.name_of(source)}: no perfect solution exists: {obstacle}")


def optional_puzzle(source: ItsPuzzle, hints: Hints, sides: Sides, row_first: RowFirst) -> edge.Puzzle | None:
    if source is None and hints is not None:
        raise InputError("--hints names pieces by number, so it needs --puzzle")
    output.warn_unused("there is no --puzzle", sides=source is None and sides, row_first=source is None and row_first)
    return None if source is None else puzzle_from(source, hints, sides, row_first)


def draw(board: edge.Board) -> None:
    from rich.console import Console

    from clew.problems.edge.drawing import text as board_text

    console = Console(highlight=False)
    fits = board.width * board_text.CELL_WIDTH <= console.width and console.encoding.startswith("utf")
    if fits and console.color_system in ("256", "truecolor") and not console.no_color:
        console.print(board_text.coloured(board))
    else:
        print(board_text.plain(board))


def score_line(board: edge.Board) -> str:
    details = f"{board.placed} of {board.cells} tiles placed, {counted(board.breaks, 'break')}"
    return f"score {board.score} of {board.max_score}: {'perfect' if board.is_perfect else details}"
