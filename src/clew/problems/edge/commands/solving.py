"""`clew edge solve`."""

import contextlib
import sys
from typing import Annotated, Any

import typer

from clew.errors import InputError
from clew.files import is_stream
from clew.problems import edge
from clew.problems.edge.best.boards_file import KeptResult
from clew.problems.edge.commands.shared import (
    BOARD_ENDINGS,
    PUZZLE_HELP,
    Hints,
    RowFirst,
    Sides,
    draw,
    puzzle_from,
    score_line,
)
from clew.problems.edge.formats import urls
from clew.problems.edge.kind import EDGE
from clew.running.request import Keywords
from clew.terminal import destinations, options, output
from clew.terminal.options import Declared, Json, VariantName
from clew.text import counted

DEMONSTRATION: dict[str, Any] = {"width": 8, "inner_colours": 9, "rim_colours": 4}
DEMONSTRATION_SECONDS = 60


@options.searching()
def solve(
    keywords: Keywords,
    source: Annotated[str | None, typer.Argument(metavar="[PUZZLE]", help=PUZZLE_HELP)] = None,
    variant: VariantName = None,
    declared: Declared = None,
    hints: Hints = None,
    row_first: RowFirst = False,
    sides: Sides = None,
    start: Annotated[str | None, typer.Option("--from", metavar="BOARD", help="Start from this board.")] = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Keep the best board here, as board JSON.")] = None,
    keep: Annotated[int | None, typer.Option(metavar="SCORE", help="Add each board this good to --boards.")] = None,
    boards: Annotated[str | None, typer.Option(metavar="FILE", help="The file for --keep: a board a line.")] = None,
    memory: Annotated[float | None, typer.Option(metavar="MB", help="The most for the beam, of all workers.")] = None,
    as_json: Json = False,
) -> None:
    """Search for a perfect board, and print the best one found. With no puzzle, solve a generated one."""
    destinations.check_writable(out, BOARD_ENDINGS, source, hints)
    options.check_apart(boards=boards, out=out)
    if (keep is None) != (boards is None):
        raise InputError("--keep SCORE and --boards FILE each need the other")
    keywords["memory"] = memory
    chosen = options.variant(EDGE, variant, declared)
    options.check_seed(keywords, source is None or EDGE.is_random(chosen, "solve"), chosen)
    if source is None and hints is None:
        output.warn_unused("no puzzle is given", sides=sides, row_first=row_first)
        puzzle, _ = edge.generate(**DEMONSTRATION, seed=keywords["seed"] or 0)
        print(f"No puzzle given, so solving a generated {puzzle.size} with {puzzle.colours} colours.", file=sys.stderr)
        keywords["time"] = DEMONSTRATION_SECONDS if keywords["time"] is None else keywords["time"]
    elif source is None:
        raise InputError("--hints needs a puzzle")
    else:
        puzzle = puzzle_from(source, hints, sides, row_first)
    board = None if start is None else edge.read_board(start, puzzle)
    saved = None

    def is_a_board(result: Any) -> bool:
        """A search that is stopped at once has only the pins to show."""
        return bool(result.board.placed > len(puzzle.pins) or result.board.is_perfect)

    with output.progress_line() as show:

        def progress(result: Any) -> None:
            nonlocal saved
            show(result)
            if out and out != "-" and not is_stream(out) and result.board is not saved and is_a_board(result):
                with contextlib.suppress(InputError):  # the last save reports it, after the board is printed
                    destinations.save(out, edge.convert(saved := result.board))

        keywords["progress"] = progress
        result = edge.solve(puzzle, chosen, from_board=board, keep=keep, boards=boards, **keywords)
    if as_json:
        print(output.to_json(result.statistics()))
    elif out != "-":
        draw(result.board)
        print(score_line(result.board))
        print(result.url or "There is no URL: the viewer has letters for 25 colours. Save the board with --out.")
        if result.url and (lack := urls.lack_of_motifs(result.board)):
            output.warn(lack)
    if out and not (out == "-" and as_json):
        destinations.deliver(edge.convert(result.board), out, is_a_board(result))
    if isinstance(result, KeptResult) and not as_json:
        sys.stdout.flush()
        kept = counted(result.kept, "new board")
        print(f"kept {kept} of {keep} and up; {boards} has {result.kept_in_all:,}", file=sys.stderr)
    output.finish(result, as_json)
