"""`clew run`."""

from typing import Annotated

import typer

import clew
from clew.cli import options, output
from clew.cli.options import Json, Limit, Nodes, Out, Seed, Shuffle, Time, Workers
from clew.cli.user_code import load_problem, showing_user_errors


def run(
    target: Annotated[str, typer.Argument(metavar="FILE.py:CLASS", help="Your subclass of clew.Problem.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[ARG]...", help="Python literals or text, as VALUE or NAME=VALUE.")
    ] = None,
    count: Annotated[bool, typer.Option("--count", help="Count the solutions.")] = False,
    every: Annotated[bool, typer.Option("--list", help="Print every solution.")] = False,
    compiled: options.Compiled = None,
    time: Time = None,
    nodes: Nodes = None,
    limit: Limit = None,
    seed: Seed = 0,
    shuffle: Shuffle = False,
    workers: Workers = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Search a problem of your own, and print its first solution."""
    if count and every:
        raise clew.InputError("give --count or --list, not both")
    output.check_writable(out, target.partition(":")[0])
    keywords = options.keywords(time, nodes, limit, seed, shuffle, workers)
    keywords["compiled"] = compiled
    with showing_user_errors():
        problem = load_problem(target, arguments or [])
        if every:
            output.report_list(clew.solutions(problem, **keywords), as_json, out)
        with output.progress_line() as keywords["progress"]:
            result = (clew.count if count else clew.solve)(problem, **keywords)
        (output.report_count if count else output.report_solve)(result, as_json, out)
