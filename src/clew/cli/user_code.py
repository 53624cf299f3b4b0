"""Making a problem from the command line's words, and showing the errors that come from it."""

import ast
import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

import clew
from clew.cli.output import BAD_INPUT
from clew.engine.hooks import Hooks
from clew.errors import InputError
from clew.user_files import load_class, split_target


def load_problem(target: str, words: list[str]) -> clew.Problem:
    """An instance of the class, made with the words as its arguments."""
    file, maker = split_target(target)[0], load_class(target)
    arguments, keywords = _arguments(words)
    try:
        inspect.signature(maker).bind(*arguments, **keywords)
    except TypeError as error:
        raise InputError(f"{file}: {maker.__name__}{inspect.signature(maker)}: {error}") from None
    problem: clew.Problem = maker(*arguments, **keywords)
    try:
        Hooks(problem, weighted=False)
    except TypeError as error:
        raise InputError(f"{file}: {error}") from None
    return problem


def _arguments(words: list[str]) -> tuple[list[Any], dict[str, Any]]:
    arguments, keywords = [], {}
    for word in words:
        if word.startswith("--"):
            raise InputError(f"there is no option {word}; give the class's own arguments as VALUE or NAME=VALUE")
        name, equals, value = word.partition("=")
        if equals and name.isidentifier():
            keywords[name] = _literal(value)
        else:
            arguments.append(_literal(word))
    return arguments, keywords


def _literal(word: str) -> Any:
    try:
        return ast.literal_eval(word)
    except (SyntaxError, ValueError, TypeError):
        return word


@contextmanager
def showing_user_errors() -> Iterator[None]:
    """Print an exception from the user's code with their frames, and without clew's."""
    try:
        yield
    except (InputError, clew.CompileError, clew.DepthLimitError, typer.Exit, BrokenPipeError):
        raise
    except Exception as error:
        shown = traceback.TracebackException.from_exception(error)
        package = Path(clew.__file__).parent
        shown.stack[:] = [
            it for it in shown.stack if package not in Path(it.filename).parents and "contextlib" not in it.filename
        ]
        print("".join(shown.format()), end="", file=sys.stderr)
        raise typer.Exit(BAD_INPUT) from None
