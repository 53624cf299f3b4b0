"""`clew cover`."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import clew
from clew.api import Keywords
from clew.endings import TABLE
from clew.files import source_name
from clew.problems import cover
from clew.terminal import destinations, options, output
from clew.terminal.options import ESTIMATE_HELP, Json, Out, VariantName

app = typer.Typer(help="Exact cover with colours, from Knuth's DLX text.", no_args_is_help=True)

File = Annotated[str, typer.Argument(metavar="FILE", help="A line of items, then an option a line; or - for stdin.")]


def _command(verb: str, description: str) -> None:
    @app.command(verb, help=description)
    @options.searching(verb)
    def command(
        file: File, keywords: Keywords, variant: VariantName = None, out: Out = None, as_json: Json = False
    ) -> None:
        as_json = destinations.text_or_json(out, as_json, file, also=TABLE * (verb == "count"))
        options.check_seed(keywords, verb == "estimate")
        problem = cover.read(file)
        if problem.obstacle:
            print(f"{source_name(file)}: {problem.obstacle}", file=sys.stderr)
        if idle := problem.idle:
            more = f", and {len(idle) - 1:,} more like it" if len(idle) > 1 else ""
            first = problem.text(idle[0])
            output.warn(f"{source_name(file)}: left out for having no primary item: the option {first!r}{more}")

        def shown(chosen: Sequence[int]) -> str:
            return (" | " if verb == "list" else "\n").join(map(problem.text, chosen))

        if verb == "estimate":
            output.report_estimate(
                clew.estimate(cover.problem(problem, variant), **options.for_estimate(keywords)), as_json, out
            )
        if verb == "list":
            output.report_list(cover.solutions(problem, variant, **keywords), as_json, out, shown)
        with output.progress_line() as keywords["progress"]:
            result = (cover.count if verb == "count" else cover.solve)(problem, variant, **keywords)
        if verb == "count":
            output.report_count(result, as_json, out)
        output.report_solve(result, as_json, out, shown)


_command("solve", "Print the options of one exact cover. In JSON, they are their positions, from 0.")
_command("count", "Count the exact covers.")
_command("estimate", ESTIMATE_HELP)
_command("list", "Print every exact cover, one a line.")
