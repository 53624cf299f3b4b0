"""Where the sudoku commands get their puzzles."""

import itertools
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from clew.errors import InputError
from clew.files import source_name
from clew.problems.sudoku import Grid
from clew.problems.sudoku.answers import Block
from clew.problems.sudoku.drawing.text import framed
from clew.problems.sudoku.formats import reading, values

Source = Annotated[
    str | None, typer.Argument(metavar="FILE", help="A file in any format, a puzzle itself, or - for stdin.")
]
Box = Annotated[str | None, typer.Option(metavar="ROWSxCOLUMNS", help="The boxes, if not the usual: 3x2.")]
Symbols = Annotated[str | None, typer.Option(metavar="DIGITS", help="The digits in order, if not plain: 0-F.")]
Framed = Annotated[
    bool | None, typer.Option("--grid/--line", help="How to print. By default, one puzzle on a terminal is a grid.")
]


class Puzzles:
    """`only` is the puzzle, if there is just one."""

    def __init__(self, source: Source, box: Box, symbols: Symbols) -> None:
        if source is None and sys.stdin.isatty():
            raise InputError("give a file or a puzzle, or pipe puzzles in")
        source = "-" if source is None else source
        is_typed = values.is_puzzle_text(source)
        self.name = "the argument" if is_typed else source_name(source)
        blocks = (reading.blocks_of_text if is_typed else reading.blocks_of_file)(source, box, symbols)
        first = list(itertools.islice(blocks, 1))
        if not first:
            raise InputError(f"{self.name}: there is no puzzle in it")
        if len(first[0]) == 1:
            first += itertools.islice(blocks, 1)
        self.only = next(reading.puzzles_in(first, self.name)) if sum(map(len, first)) == 1 else None
        self.blocks: Iterator[Block] = itertools.chain(first, blocks)

    def one(self) -> Grid:
        return values.only(reading.puzzles_in(self.blocks, self.name), self.name)


def shown(grid: Grid, as_grid: Framed, out: str | None) -> str:
    on_terminal = out in (None, "-") and sys.stdout.isatty()
    return framed(grid) if as_grid or (as_grid is None and on_terminal) else str(grid)
