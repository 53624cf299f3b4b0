"""The commands, and what becomes of their errors."""

import errno
import importlib
import io
import os
import sys
import warnings
from typing import Annotated, Any, NoReturn

import typer

import clew
from clew.cli import fast, growth, inspecting, run, study
from clew.problems.registry import BUILT_IN
from clew.terminal.output import BAD_INPUT, INTERRUPTED, PIPE_CLOSED, warn
from clew.terminal.verbs import TAKES_NUMBERS, add_commands


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="A backtracking engine: plain Python at the speed of C, with exact node counts.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for command in (run.run, inspecting.check, inspecting.trace):
        app.command(context_settings=TAKES_NUMBERS)(command)
    app.command(context_settings=fast.PASSES_ON)(fast.fast)
    app.command()(growth.growth)
    app.command("variants")(study.variants)
    for kind in BUILT_IN.values():
        if kind.commands:
            app.add_typer(importlib.import_module(kind.commands).app, name=kind.name)
        else:
            add_commands(app, kind)
    app.add_typer(study.app, name="study")
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"clew {clew.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


app = make_app()


def _show_warning(message: Any, *_: Any, **__: Any) -> None:
    warn(str(message))


def _mend_streams() -> None:
    """A stream that the shell closed is None. Its stand-in fails as a closed one would, but lets messages go."""
    for name, flags, mode in (("stdin", os.O_WRONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.open(os.devnull, flags), mode, closefd=False))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # its encoding may lack a character of the user's


def _stop(status: int, message: object) -> NoReturn:
    print(f"clew: {message}", file=sys.stderr)
    sys.exit(status)


def main() -> None:
    warnings.showwarning = _show_warning
    _mend_streams()
    try:
        try:
            app(prog_name="clew")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        if stop.__context__ and isinstance(stop.__context__.__cause__, KeyboardInterrupt):
            _stop(INTERRUPTED, "interrupted")
        # Typer's status for a closed pipe is 1, which here means "no solution".
        sys.exit(PIPE_CLOSED if isinstance(stop.__context__, BrokenPipeError) else stop.code)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try to flush it again
        if isinstance(error, BrokenPipeError):
            sys.exit(PIPE_CLOSED)
        cause = "it is closed" if error.errno == errno.EBADF else error.strerror
        _stop(BAD_INPUT, f"{error.filename or 'output'}: {cause}")
    except (clew.InputError, clew.CompileError, clew.DepthLimitError) as error:
        _stop(BAD_INPUT, error)
    except MemoryError:
        _stop(BAD_INPUT, "out of memory")
    except KeyboardInterrupt:
        _stop(INTERRUPTED, "interrupted")
