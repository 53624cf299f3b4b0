"""`clew sudoku solve`, `count` and `list`."""

import sys
from collections.abc import Callable
from typing import Annotated, Any, NoReturn

import typer

from clew.endings import TABLE
from clew.errors import InputError
from clew.problems import sudoku
from clew.problems.sudoku.commands.batches import BatchReport
from clew.problems.sudoku.commands.sources import Box, Framed, Puzzles, Source, Symbols, shown
from clew.problems.sudoku.drawing.text import framed
from clew.problems.sudoku.kind import SUDOKU
from clew.problems.sudoku.variants import variant_for
from clew.running.cores import AUTO
from clew.running.request import Keywords, Request
from clew.terminal import destinations, options, output
from clew.terminal.options import Declared, Json, Out, VariantName
from clew.terminal.verbs import perform
from clew.view import charts

Plot = Annotated[str | None, typer.Option(metavar="FILE.svg", help="Plot the genetic method's score by generation.")]


def command(counting: bool) -> Callable[..., None]:
    @options.searching()
    def run(
        keywords: Keywords,
        source: Source = None,
        variant: VariantName = None,
        declared: Declared = None,
        box: Box = None,
        symbols: Symbols = None,
        as_grid: Framed = None,
        plot: Plot = None,
        out: Out = None,
        as_json: Json = False,
    ) -> None:
        as_json = destinations.text_or_json(out, as_json, source, also=TABLE * (not as_grid))
        options.check_plot(plot, source)
        chosen = options.variant(SUDOKU, variant, declared)
        output.warn_unused("no grid is printed", grid=as_grid and (counting or as_json))
        puzzles = Puzzles(source, box, symbols)
        used = variant_for(puzzles.only.shape, chosen) if puzzles.only else chosen
        options.check_seed(keywords, used is None or used.settings.is_random, used)
        if plot and not (puzzles.only and chosen and chosen.family == "genetic"):
            raise InputError("--plot is for one puzzle and a genetic variant")
        keywords["limit"] = keywords["limit"] or (None if counting else 1)
        if puzzles.only is None:
            asked = Request.of("count", {**keywords, "workers": None}).given
            for name in ["method"] if keywords.get("method") else asked:
                raise InputError(f"--{name} is for one puzzle, and this is a batch")
            each: Any = {name: keywords.get(name) for name in ("time", "nodes", "limit", "seed")}
            batch = sudoku.Batch(
                puzzles.blocks, chosen, workers=AUTO if keywords["workers"] is None else keywords["workers"], **each
            )
            BatchReport(batch, puzzles.name, counting, as_json, bool(as_grid)).deliver(out)
        with output.progress_line() as keywords["progress"]:
            result = sudoku.count(puzzles.only, chosen, **keywords)
        if plot and chosen and result.history:
            destinations.save(
                plot, charts.standalone(charts.steps({chosen.name: [*enumerate(result.history, 1)]}, "generation"))
            )
        _report(result, puzzles.name, counting, as_json, as_grid, out)

    return run


def _report(
    result: sudoku.SudokuResult,
    source: str,
    counting: bool,
    as_json: bool,
    as_grid: Framed,
    out: Out,
) -> NoReturn:
    is_final = result.status in ("solved", "exhausted")
    if result.reason and not as_json:
        print(f"{source}: {result.reason}", file=sys.stderr)
    if as_json:
        text = output.to_json(SUDOKU.fields(result))
    elif counting:
        text = f"{'' if is_final else 'at least '}{result.solutions}"
    elif result.solution:
        text = shown(result.solution, as_grid, out)
    elif result.closest and result.score is not None:
        repeats = output.counted(3 * len(result.closest.cells) - int(result.score), "repeat")
        text = f"{result.status}; the best grid has {repeats}:\n{shown(result.closest, as_grid, out)}"
    else:
        text = "no solution" if is_final else "stopped before finding a solution"
    is_answer = is_final or (result.status != "interrupted" if counting else bool(result.solution or result.closest))
    destinations.deliver(text, out, output.is_result(result, is_answer, as_json))
    output.finish(result, as_json, refuted=is_final and not counting and not result.solutions)


@options.searching("list")
def list_solutions(
    keywords: Keywords,
    source: Source = None,
    variant: VariantName = None,
    box: Box = None,
    symbols: Symbols = None,
    as_grid: Framed = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Print every solution of one puzzle."""
    as_json = destinations.text_or_json(out, as_json, source, also=TABLE * (not as_grid))
    output.warn_unused("the output is JSON", grid=as_grid and as_json)
    puzzles = Puzzles(source, box, symbols)
    puzzle = puzzles.one()
    if clash := puzzle.clash():
        print(f"{puzzles.name}: {clash}", file=sys.stderr)
    convert = framed if as_grid and not as_json else str
    perform(SUDOKU, "list", puzzle, options.variant(SUDOKU, variant, None), keywords, out, as_json, convert)


@options.searching("estimate")
def estimate(
    keywords: Keywords,
    source: Source = None,
    variant: VariantName = None,
    box: Box = None,
    symbols: Symbols = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    as_json = destinations.text_or_json(out, as_json, source)
    puzzle = Puzzles(source, box, symbols).one()
    perform(SUDOKU, "estimate", puzzle, options.variant(SUDOKU, variant, None), keywords, out, as_json)
