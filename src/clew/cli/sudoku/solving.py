"""`clew sudoku solve`, `count` and `list`."""

import sys
from collections.abc import Callable
from typing import Annotated, Any, NoReturn

import typer

from clew.cli import options, output
from clew.cli.options import Declared, Json, Limit, Nodes, Out, Seed, Shuffle, Time, VariantName, Workers
from clew.cli.sudoku.batches import BatchReport, json_fields
from clew.cli.sudoku.sources import Box, Framed, Puzzles, Source, Symbols, shown
from clew.engine.cores import cores
from clew.errors import InputError
from clew.problems import sudoku
from clew.view import charts
from clew.view.sudoku_text import framed

Plot = Annotated[str | None, typer.Option(metavar="FILE.svg", help="Plot the genetic method's score by generation.")]


def command(counting: bool) -> Callable[..., None]:
    def run(
        source: Source = None,
        variant: VariantName = None,
        declared: Declared = None,
        time: Time = None,
        nodes: Nodes = None,
        limit: Limit = None,
        seed: Seed = 0,
        shuffle: Shuffle = False,
        workers: Workers = None,
        box: Box = None,
        symbols: Symbols = None,
        as_grid: Framed = None,
        plot: Plot = None,
        out: Out = None,
        as_json: Json = False,
    ) -> None:
        for file in (out, plot):
            output.check_writable(file, source)
        chosen = options.variant("sudoku", variant, declared)
        puzzles = Puzzles(source, box, symbols)
        if plot and not (puzzles.only and chosen and chosen.family == "genetic"):
            raise InputError("--plot is for one puzzle and a genetic variant")
        keywords: Any = options.keywords(time, nodes, limit or (None if counting else 1), seed, shuffle, workers)
        if puzzles.only is None:
            if keywords.pop("shuffle"):
                raise InputError("--shuffle is for one puzzle")
            batch = sudoku.Batch(
                puzzles.blocks, chosen, **keywords | {"workers": cores() if workers is None else workers}
            )
            BatchReport(batch, puzzles.name, counting, as_json, bool(as_grid)).deliver(out)
        with output.progress_line() as keywords["progress"]:
            result = sudoku.count(puzzles.only, chosen, **keywords)
        if plot and chosen and result.history:
            output.save(
                plot, charts.standalone(charts.steps({chosen.name: [*enumerate(result.history, 1)]}, "generation"))
            )
        _report(result, puzzles.name, counting, as_json, as_grid, out)

    return run


def _report(
    result: sudoku.SudokuResult, source: str, counting: bool, as_json: bool, as_grid: Framed, out: Out
) -> NoReturn:
    is_final = result.status in ("solved", "exhausted")
    if result.reason and not as_json:
        print(f"{source}: {result.reason}", file=sys.stderr)
    if as_json:
        text = output.to_json(json_fields(result))
    elif counting:
        text = f"{'' if is_final else 'at least '}{result.solutions}"
    elif result.solution:
        text = shown(result.solution, as_grid, out)
    elif result.closest and result.score is not None:
        repeats = output.counted(3 * len(result.closest.cells) - int(result.score), "repeat")
        text = f"{result.status}; the best grid has {repeats}:\n{shown(result.closest, as_grid, out)}"
    else:
        text = "no solution" if is_final else "stopped before finding a solution"
    output.deliver(text, out)
    output.finish(result, as_json, refuted=is_final and not counting and not result.solutions)


def list_solutions(
    source: Source = None,
    variant: VariantName = None,
    time: Time = None,
    nodes: Nodes = None,
    limit: Limit = None,
    seed: Seed = 0,
    shuffle: Shuffle = False,
    workers: Workers = None,
    box: Box = None,
    symbols: Symbols = None,
    as_grid: Framed = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Print every solution of one puzzle."""
    output.check_writable(out, source)
    keywords = options.keywords(time, nodes, limit, seed, shuffle, workers)
    puzzles = Puzzles(source, box, symbols)
    puzzle = puzzles.one()
    if clash := puzzle.clash():
        print(f"{puzzles.name}: {clash}", file=sys.stderr)
    found = sudoku.solutions(puzzle, variant, **keywords)
    output.report_list(found.mapped(framed if as_grid and not as_json else str), as_json, out)
