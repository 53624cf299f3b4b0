"""The entry point."""

import sys
import warnings
from typing import Annotated, Any

import typer

import clew
from clew.cli import edge, queens, run
from clew.cli.output import BAD_INPUT, INTERRUPTED, warn

app = typer.Typer(
    help="A backtracking engine: plain Python at the speed of C, with exact node counts.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
# Unknown options are let through so that a negative number can be an argument.
app.command("run", context_settings={"ignore_unknown_options": True})(run.run)
app.add_typer(edge.app, name="edge")
app.add_typer(queens.app, name="queens")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"clew {clew.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def _show_warning(message: Any, *_: Any, **__: Any) -> None:
    warn(str(message))


def main() -> None:
    warnings.showwarning = _show_warning
    try:
        app(prog_name="clew")
    except (clew.InputError, clew.CompileError, clew.DepthLimitError) as error:
        print(f"clew: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
