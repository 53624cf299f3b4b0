"""`clew sudoku generate`, `play` and `export`."""

import hashlib
import math
import secrets
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from time import perf_counter
from typing import Annotated, Any

import platformdirs
import typer

from clew.endings import PAGE, TABLE, TEXT, ending_of
from clew.errors import InputError, located
from clew.problems import sudoku
from clew.problems.sudoku.commands.sources import Box, Framed, Puzzles, Source, Symbols, input_paths
from clew.problems.sudoku.drawing.booklet import Entry, booklet
from clew.problems.sudoku.drawing.page import play_page
from clew.problems.sudoku.drawing.text import framed
from clew.problems.sudoku.formats.notation import checked_symbols, fitting
from clew.problems.sudoku.generator import SYMMETRIES, of_each_level
from clew.problems.sudoku.shape import checked_box
from clew.problems.sudoku.techniques import LEVELS, NICKNAMES, checked_level
from clew.terminal import destinations, options, output
from clew.terminal.options import Json, Out, Seed, Time
from clew.text import counted

SECONDS_TO_RATE = 10  # a 9x9 needs a fraction of this, and a sparse 25x25 would take minutes

Size = Annotated[int | None, typer.Option(metavar="N", help="The side of the grid; by default 9.")]
Blanks = Annotated[int | None, typer.Option(metavar="N", help="How many blanks; by default, until no given can go.")]
Symmetry = Annotated[str, typer.Option(metavar="NAME", help=f"Of the givens: {', '.join(SYMMETRIES)}.")]
Difficulty = Annotated[str | None, typer.Option(metavar="LEVEL", help=f"What it needs: {', '.join(LEVELS)}.")]
Difficulties = Annotated[
    list[str] | None,
    typer.Option(metavar="LEVEL,...", help=f"What they need: {', '.join(LEVELS)}; or {', '.join(NICKNAMES)}."),
]


def generate(
    count: Annotated[
        int, typer.Option(metavar="N", parser=options.whole_number, help="How many puzzles, of each level.")
    ] = 1,
    size: Size = None,
    box: Box = None,
    blanks: Blanks = None,
    minimal: Annotated[bool, typer.Option("--minimal", help="No given can go. This is the default.")] = False,
    symmetry: Symmetry = "none",
    difficulty: Difficulties = None,
    seed: Seed = 0,
    time: Time = None,
    as_grid: Framed = False,
    with_rating: Annotated[bool, typer.Option("--rating", help="Add the numeric rating to JSON or a booklet.")] = False,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write them to this file. FILE.html is a booklet to print.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Make puzzles that have exactly one solution: one a line, or a booklet to print."""
    if minimal and blanks is not None:
        raise InputError("give --minimal or --blanks, not both")
    as_json = destinations.text_or_json(out, as_json, also=(*TABLE * (not as_grid), *PAGE))
    is_booklet = ending_of(out) in PAGE
    output.warn_unused("the output is JSON", grid=as_grid and as_json)
    output.warn_unused("the output is text", rating=with_rating and not (as_json or is_booklet))
    entry = partial(_entry, seconds_to_rate=SECONDS_TO_RATE if with_rating else None)
    levels = _levels(difficulty)
    puzzles = of_each_level(levels, count, size, box=box, blanks=blanks, symmetry=symmetry, seed=seed, time=time)
    made, ending = 0, ""

    def until_the_limit() -> Iterator[sudoku.Grid]:
        nonlocal made, ending
        try:
            for puzzle in puzzles:
                made += 1
                yield puzzle
        except TimeoutError as error:
            wanted = counted(count * len(levels), "puzzle")
            stage = f", looking for {levels[made // count]}" * (len(levels) > 1)
            ending = f"{error}{stage}, with {made:,} of {wanted} made; ask for less, or give more --time"
            if not made:
                raise InputError(ending) from None

    def lines() -> Iterator[str]:
        for puzzle in until_the_limit():
            if as_json:
                yield output.to_json(_record(entry(puzzle))) + "\n"
                continue
            yield f"{framed(puzzle)}\n\n" if as_grid else f"{puzzle}\n"
            if count == 1:
                print(f"{puzzle.blanks} blanks; needs {sudoku.difficulty(puzzle)}", file=sys.stderr)

    if is_booklet:
        is_whole = _deliver_booklet(map(entry, until_the_limit()), count * len(levels), out)
    else:
        is_whole = destinations.stream(lines(), out, lambda: not ending)
    if not is_whole:
        raise typer.Exit(output.INTERRUPTED)
    if ending:
        raise InputError(ending)


def _levels(given: list[str] | None) -> list[str | None]:
    """Each once, in the order given."""
    levels = [checked_level(name.strip()) for names in given or () for name in names.split(",")]
    return [*dict.fromkeys(levels)] or [None]


def _entry(puzzle: sudoku.Grid, seconds_to_rate: float | None) -> Entry:
    solution, rating = sudoku.solve(puzzle).solution, None
    if solution is None:  # it has one, so Ctrl-C stopped the search
        raise KeyboardInterrupt
    if seconds_to_rate is not None:
        from clew.problems.sudoku.explaining.explainer import Explainer  # which loads all the techniques

        explanation = Explainer(puzzle, seconds_to_rate, only_rates=True, solution=solution).finish()
        if explanation.is_complete:
            rating = explanation.rating
        else:
            output.warn(f"a puzzle has no rating after {seconds_to_rate:g} s; `clew sudoku rate` has no such limit")
    return Entry(puzzle, solution, sudoku.difficulty(puzzle), rating)


def _record(entry: Entry) -> dict[str, Any]:
    grids = {"puzzle": str(entry.puzzle), "solution": str(entry.solution)}
    return grids | {"blanks": entry.puzzle.blanks, "difficulty": entry.level, "rating": entry.rating}


def _deliver_booklet(coming: Iterator[Entry], wanted: int, out: str | None) -> bool:
    """False after Ctrl-C. The puzzles made by then, or by the time limit, still make a whole booklet."""
    entries, began, is_whole = [], perf_counter(), False
    with suppress(KeyboardInterrupt), output.status_line() as show:
        for entry in coming:
            entries.append(entry)
            show(perf_counter() - began, f"{len(entries):,} of {counted(wanted, 'puzzle')}")
        is_whole = True
    if entries:
        is_whole &= destinations.stream([booklet(entries)], out, lambda: len(entries) == wanted)
    return is_whole


def play(
    source: Annotated[
        str | None, typer.Argument(metavar="[PUZZLE]", help="A file or a puzzle; by default a new one.")
    ] = None,
    size: Size = None,
    box: Box = None,
    symbols: Symbols = None,
    blanks: Blanks = None,
    difficulty: Difficulty = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Of the new puzzle; by default, drawn afresh.")] = None,
    opens: options.Opens = True,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="The page; by default in clew's data folder.")] = None,
) -> None:
    """Write a page on which to play a puzzle, and open it."""
    destinations.check_writable(out, PAGE, *input_paths(source) * (source is not None))
    output.warn_unused("it is for a new puzzle, and one was given", seed=source is not None and seed is not None)
    if source is None:
        given = checked_symbols(symbols)
        side = size or (len(given) if given and box is None else math.prod(checked_box(box) or (3, 3)))
        if given:
            fitting(given, side)
        if side > 9 and blanks is None and difficulty is None:
            blanks = side * side * 9 // 20  # a minimal one would be slow to make, and too hard to play
        level = difficulty or (None if blanks is not None else LEVELS[0])
        try:
            puzzle = sudoku.generate(
                side, box=box, blanks=blanks, difficulty=level, seed=secrets.randbits(63) if seed is None else seed
            )
        except TimeoutError as error:
            raise InputError(f"{error}; ask for fewer --blanks, or another --difficulty") from None
        puzzle = sudoku.as_grid(puzzle, symbols=symbols)
        page = play_page(puzzle)
    elif (size, blanks, difficulty) != (None, None, None):
        raise InputError("--size, --blanks and --difficulty are for a new puzzle, and one was given")
    else:
        puzzles = Puzzles(source, box, symbols)
        puzzle = puzzles.one()
        with located(puzzles.name):
            page = play_page(puzzle)
    if out is None:
        folder = platformdirs.user_data_path("clew", ensure_exists=True)
        out = str(folder / f"sudoku-{hashlib.sha256(f'{puzzle.shape}{puzzle}'.encode()).hexdigest()[:10]}.html")
    destinations.deliver_page(page, out, opens)


def export(
    source: Source = None,
    to: Annotated[
        str | None,
        typer.Option("--to", "--format", metavar="FORMAT", help="lp or mps; by default as --out ends, or lp."),
    ] = None,
    box: Box = None,
    symbols: Symbols = None,
    out: Out = None,
) -> None:
    """Write a puzzle's 0/1 model for an integer programming solver."""
    to = (to or ("mps" if ending_of(out) == ".mps" else "lp")).lower()
    text = sudoku.model_text(Puzzles(source, box, symbols).one(), to)
    destinations.check_writable(out, (f".{to}", *TEXT), *input_paths(source))
    destinations.deliver(text, out)
