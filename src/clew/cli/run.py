"""`clew run`."""

from typing import Annotated

import typer

import clew
from clew.api import Keywords
from clew.cli.user_code import load_problem, showing_user_errors
from clew.core.memo import MEMORY
from clew.endings import TABLE
from clew.terminal import destinations, options, output
from clew.terminal.options import Json, Out
from clew.user_files import split_target


@options.searching()
def run(
    keywords: Keywords,
    target: Annotated[str, typer.Argument(metavar="FILE.py:CLASS", help="Your subclass of clew.Problem.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[ARG]...", help="Python literals or text, as VALUE or NAME=VALUE.")
    ] = None,
    count: Annotated[bool, typer.Option("--count", help="Count the solutions.")] = False,
    every: Annotated[bool, typer.Option("--list", help="Print every solution.")] = False,
    minimize: options.Minimize = False,
    maximize: options.Maximize = False,
    estimate: Annotated[bool, typer.Option("--estimate", help=options.ESTIMATE_HELP)] = False,
    compiled: options.Compiled = None,
    memory: Annotated[
        float | None, typer.Option(metavar="MB", help=f"The most for key's table; by default {MEMORY}.")
    ] = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Search a problem of your own, and print its first solution."""
    goal = options.one_of(count=count, list=every, minimize=minimize, maximize=maximize, estimate=estimate)
    as_json = destinations.text_or_json(out, as_json, split_target(target)[0], *arguments or (), also=TABLE * count)
    options.check_seed(keywords, estimate)
    keywords.update({"compiled": compiled, "memory": memory})
    with showing_user_errors():
        problem = load_problem(target, arguments or [])
        if estimate:
            output.report_estimate(clew.estimate(problem, **options.for_estimate(keywords)), as_json, out)
        if every:
            output.report_list(clew.solutions(problem, **keywords), as_json, out)
        with output.progress_line() as keywords["progress"]:
            reporting = {"improved": output.report_improvement} if minimize or maximize else {}
            result = getattr(clew, goal or "solve")(problem, **keywords, **reporting)
        (output.report_count if count else output.report_solve)(result, as_json, out)
