"""`clew queens`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from clew.api import Keywords
from clew.endings import TABLE
from clew.problems import queens
from clew.terminal import destinations, options, output
from clew.terminal.options import Json, Out, VariantName

app = typer.Typer(help="Place N queens so that none attacks another.", no_args_is_help=True)

Size = Annotated[int, typer.Argument(metavar="N", help="The number of queens, and the side of the board.")]
LARGEST_DRAWN = 40


def _columns(columns: Sequence[int]) -> str:
    return " ".join(map(str, columns))


def _drawing(columns: Sequence[int]) -> str:
    drawn = columns if len(columns) <= LARGEST_DRAWN else ()
    rows = [" ".join("Q" if it == column else "." for it in range(len(columns))) for column in drawn]
    return "\n".join([*rows, _columns(columns)])


def _command(verb: str, description: str) -> None:
    @app.command(verb, help=description)
    @options.searching(verb)
    def command(
        keywords: Keywords,
        n: Size,
        variant: VariantName = None,
        out: Out = None,
        as_json: Json = False,
    ) -> None:
        as_json = destinations.text_or_json(out, as_json, also=TABLE * (verb == "count"))
        options.check_seed(
            keywords,
            verb == "estimate" or (queens.VARIANTS.find(variant).settings.is_random if variant else verb == "solve"),
        )
        if verb == "estimate":
            output.report_estimate(queens.estimate(n, variant, **options.for_estimate(keywords)), as_json, out)
        if verb == "list":
            output.report_list(queens.solutions(n, variant, **keywords), as_json, out, _columns)
        with output.progress_line() as keywords["progress"]:
            result = (queens.count if verb == "count" else queens.solve)(n, variant, **keywords)
        if verb == "count":
            output.report_count(result, as_json, out)
        output.report_solve(result, as_json, out, _drawing)


_command("solve", "Find a placement. The last line gives each row's column, from 0.")
_command("count", "Count the placements.")
_command("estimate", options.ESTIMATE_HELP)
_command("list", "Print every placement, one a line.")
