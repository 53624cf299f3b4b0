"""The entry point."""

import os
import sys
import warnings
from typing import Annotated, Any

import typer

import clew
from clew.cli import classics, cover, edge, growth, inspecting, queens, run, study, sudoku
from clew.cli.output import BAD_INPUT, INTERRUPTED, PIPE_CLOSED, warn

app = typer.Typer(
    help="A backtracking engine: plain Python at the speed of C, with exact node counts.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
# Unknown options are let through so that a negative number can be an argument.
TAKES_NUMBERS = {"ignore_unknown_options": True}
for _command in (run.run, inspecting.check, inspecting.trace):
    app.command(context_settings=TAKES_NUMBERS)(_command)
app.command()(growth.growth)
app.add_typer(edge.app, name="edge")
app.add_typer(queens.app, name="queens")
app.add_typer(sudoku.app, name="sudoku")
app.add_typer(cover.app, name="cover")
app.add_typer(study.app, name="study")
app.command("variants")(study.variants)
for _name, _help in classics.HELP.items():
    app.command(_name, help=_help, context_settings=TAKES_NUMBERS, rich_help_panel="Classics")(classics.command(_name))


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
        try:
            app(prog_name="clew")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        # Typer's status for a closed pipe is 1, which here means "no solution".
        sys.exit(PIPE_CLOSED if isinstance(stop.__context__, BrokenPipeError) else stop.code)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print(f"clew: {error.filename or 'output'}: {error.strerror}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try to flush it again
        sys.exit(PIPE_CLOSED if isinstance(error, BrokenPipeError) else BAD_INPUT)
    except (clew.InputError, clew.CompileError, clew.DepthLimitError) as error:
        print(f"clew: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
