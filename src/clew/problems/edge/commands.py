"""`clew edge`."""

import contextlib
import json
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

import typer

from clew.endings import JSON, PAGE, PICTURE, TABLE, TEXT
from clew.errors import InputError
from clew.files import is_stream
from clew.problems import edge
from clew.problems.edge.drawing.svg import board_svg
from clew.problems.edge.formats import reading, urls
from clew.problems.edge.formats.writing import ENDINGS, FORMATS, format_for
from clew.problems.edge.kind import EDGE
from clew.problems.kind import VERBS
from clew.running.request import Keywords
from clew.terminal import destinations, options, output
from clew.terminal.options import Declared, Json, Out, Seed, VariantName
from clew.terminal.verbs import perform

app = typer.Typer(help="Edge-matching puzzles, such as Eternity II.", no_args_is_help=True)

PUZZLE_HELP = "A puzzle in any format, a full board's URL, or - for stdin."
BoardSource = Annotated[str, typer.Argument(metavar="BOARD", help="A URL, a board file, or - for stdin.")]
ItsPuzzle = Annotated[str | None, typer.Option("--puzzle", metavar="PUZZLE", help="The puzzle that it belongs to.")]
Hints = Annotated[str | None, typer.Option(metavar="FILE", help="A hint file, whose pins are added to the puzzle's.")]
RowFirst = Annotated[bool, typer.Option("--row-first", help="The hint file gives the row before the column.")]
Sides = Annotated[str | None, typer.Option(metavar="ORDER", help="The order of a piece list's sides, such as udlr.")]
Format = Annotated[str | None, typer.Option("--to", metavar="FORMAT", help=f"One of {', '.join(FORMATS)}.")]

BOARD_ENDINGS = (JSON[0], TEXT[0])
DEMONSTRATION: dict[str, Any] = {"width": 8, "inner_colours": 9, "rim_colours": 4}
DEMONSTRATION_SECONDS = 60


def _puzzle(source: str, hints: Hints, sides: Sides, row_first: RowFirst) -> edge.Puzzle:
    puzzle = edge.read_puzzle(source, hints=hints, sides=sides, row_first=row_first)
    _warn_of_obstacles(puzzle, source)
    return puzzle


def _warn_of_obstacles(puzzle: edge.Puzzle, source: str) -> None:
    for obstacle in edge.obstacles(puzzle):
        output.warn(f"{reading.name_of(source)}: no perfect solution exists: {obstacle}")


def _optional_puzzle(source: ItsPuzzle, hints: Hints, sides: Sides, row_first: RowFirst) -> edge.Puzzle | None:
    if source is None and hints is not None:
        raise InputError("--hints names pieces by number, so it needs --puzzle")
    output.warn_unused("there is no --puzzle", sides=source is None and sides, row_first=source is None and row_first)
    return None if source is None else _puzzle(source, hints, sides, row_first)


def _draw(board: edge.Board) -> None:
    from rich.console import Console

    from clew.problems.edge.drawing import text as board_text

    console = Console(highlight=False)
    fits = board.width * board_text.CELL_WIDTH <= console.width and console.encoding.startswith("utf")
    if fits and console.color_system in ("256", "truecolor") and not console.no_color:
        console.print(board_text.coloured(board))
    else:
        print(board_text.plain(board))


def _score_line(board: edge.Board) -> str:
    details = f"{board.placed} of {board.cells} tiles placed, {output.counted(board.breaks, 'break')}"
    return f"score {board.score} of {board.max_score}: {'perfect' if board.is_perfect else details}"


@app.command()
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
    as_json: Json = False,
) -> None:
    """Search for a perfect board, and print the best one found. With no puzzle, solve a generated one."""
    destinations.check_writable(out, BOARD_ENDINGS, source, hints)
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
        puzzle = _puzzle(source, hints, sides, row_first)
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
        result = edge.solve(puzzle, chosen, from_board=board, **keywords)
    if as_json:
        print(output.to_json(result.statistics()))
    elif out != "-":
        _draw(result.board)
        print(_score_line(result.board))
        print(result.url or "There is no URL: the viewer has letters for 25 colours. Save the board with --out.")
        if result.url and (lack := urls.lack_of_motifs(result.board)):
            output.warn(lack)
    if out and not (out == "-" and as_json):
        destinations.deliver(edge.convert(result.board), out, is_a_board(result))
    output.finish(result, as_json)


def _on_perfect_boards(verb: str) -> Callable[..., None]:
    @options.searching(verb)
    def command(
        keywords: Keywords,
        source: Annotated[str, typer.Argument(metavar="PUZZLE", help=PUZZLE_HELP)],
        variant: VariantName = None,
        declared: Declared = None,
        hints: Hints = None,
        row_first: RowFirst = False,
        sides: Sides = None,
        out: Out = None,
        as_json: Json = False,
    ) -> None:
        as_json = destinations.text_or_json(out, as_json, source, hints, also=TABLE * (verb == "count"))
        puzzle, chosen = _puzzle(source, hints, sides, row_first), options.variant(EDGE, variant, declared)
        perform(EDGE, verb, puzzle, chosen, keywords, out, as_json, _board_json if as_json else _board_line)

    return command


def _board_json(board: edge.Board) -> Any:
    return json.loads(edge.convert(board))


def _board_line(board: edge.Board) -> str:
    """Either form is read as a board. A URL has letters for only so many colours."""
    return urls.bucas_url(board) if urls.fits_in_letters(board) else json.dumps(_board_json(board))


app.command("count", help="Count the perfect boards. No symmetry is removed.")(_on_perfect_boards("count"))
app.command("list", help="Print every perfect board, one a line.")(_on_perfect_boards("list"))
app.command("estimate", help=VERBS["estimate"])(_on_perfect_boards("estimate"))


@app.command()
def score(
    source: BoardSource,
    its_puzzle: ItsPuzzle = None,
    hints: Hints = None,
    row_first: RowFirst = False,
    sides: Sides = None,
    as_json: Json = False,
) -> None:
    """Score a board. With --puzzle, also check its pieces, pins and rim, and exit with 1 if it is illegal."""
    puzzle = _optional_puzzle(its_puzzle, hints, sides, row_first)
    board = edge.read_board(source, puzzle)
    faults = board.faults(puzzle)
    if as_json:
        names = ("name", "width", "height", "score", "max_score", "breaks", "placed")
        legal = not faults if puzzle else None
        print(output.to_json({name: getattr(board, name) for name in names} | {"legal": legal, "faults": faults}))
    else:
        verdict = ["legal: its pieces, pins and rim are the puzzle's"] if puzzle and not faults else []
        print(_score_line(board), *verdict, *(f"illegal: {fault}" for fault in faults), sep="\n")
    raise typer.Exit(output.REFUTED if puzzle and faults else output.RAN)


@app.command()
def show(
    source: BoardSource,
    its_puzzle: ItsPuzzle = None,
    hints: Hints = None,
    row_first: RowFirst = False,
    sides: Sides = None,
    out: Annotated[str | None, typer.Option("--out", "--svg", metavar="FILE", help="Write SVG here instead.")] = None,
) -> None:
    """Draw a board, with its breaks and pins marked."""
    destinations.check_writable(out, (*PICTURE, *PAGE, ".xml"), source, its_puzzle, hints)
    board = edge.read_board(source, _optional_puzzle(its_puzzle, hints, sides, row_first))
    if out:
        destinations.deliver(board_svg(board), out)
    else:
        _draw(board)
        print(_score_line(board))


@app.command()
def convert(
    source: Annotated[str, typer.Argument(metavar="IN", help="A puzzle, board, URL or hint file, or - for stdin.")],
    to: Format = None,
    its_puzzle: ItsPuzzle = None,
    hints: Hints = None,
    row_first: RowFirst = False,
    sides: Sides = None,
    no_pins: Annotated[bool, typer.Option("--no-pins", help="Leave the pins out.")] = False,
    out: Out = None,
) -> None:
    """Write a puzzle or board in another format, or say what that format can't hold."""
    destinations.check_writable(out, ENDINGS, source, hints)
    puzzle = None if its_puzzle is None else _puzzle(its_puzzle, hints, sides, row_first)
    item = reading.read(source, puzzle=puzzle, sides=sides, row_first=row_first)
    if hints and puzzle is None:
        item = reading.add_hints(item.as_puzzle() if isinstance(item, edge.Board) else item, hints, row_first)
    if no_pins:
        item = item.with_pins(()) if isinstance(item, edge.Puzzle) else replace(item, pinned=())
    if isinstance(item, edge.Puzzle) and puzzle is None:
        _warn_of_obstacles(item, source)
    destinations.deliver(edge.convert(item, format_for(item, out, to)), out)


@app.command()
def generate(
    size: Annotated[str | None, typer.Option(metavar="N|WxH", help="The board's size.  [default: 8]")] = None,
    width: Annotated[int | None, typer.Option(metavar="N", help="The width, in place of --size.")] = None,
    height: Annotated[int | None, typer.Option(metavar="N", help="The height, in place of --size.")] = None,
    inner_colours: Annotated[int | None, typer.Option(metavar="N", help="By default, the hardest number.")] = None,
    rim_colours: Annotated[int | None, typer.Option(metavar="N", help="Colours of the joins along the rim.")] = None,
    pins: Annotated[int, typer.Option(metavar="N", help="Pin this many pieces of the solution.")] = 0,
    seed: Seed = 0,
    to: Format = None,
    solution: Annotated[str | None, typer.Option(metavar="FILE", help="Write a solution here.")] = None,
    out: Out = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print site JSON, which is the default.")] = False,
) -> None:
    """Make a solvable puzzle by Eternity II's recipe."""
    destinations.check_writable(out, ENDINGS)
    destinations.check_writable(solution, BOARD_ENDINGS)
    options.check_apart(out=out, solution=solution)
    output.warn_unused("--json asks for site JSON", to=as_json and to not in (None, "site-json"))
    output.warn_unused("--width and --height are given", size=size and None not in (width, height))
    across, times, down = (size or str(width or height or 8)).lower().partition("x")
    if not (across.isdecimal() and (down if times else across).isdecimal()):
        raise InputError(f"a size is a number, or WIDTHxHEIGHT such as 10x8, not {size or width or height!r}")
    puzzle, board = edge.generate(
        int(across) if width is None else width,
        int(down or across) if height is None else height,
        seed=seed,
        inner_colours=inner_colours,
        rim_colours=rim_colours,
        pins=pins,
    )
    destinations.deliver(edge.convert(puzzle, format_for(puzzle, out, "site-json" if as_json else to)), out)
    if solution:
        destinations.deliver(edge.convert(board), solution)
