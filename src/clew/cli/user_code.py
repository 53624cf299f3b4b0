"""Making a problem from the command line's words, and showing the errors that come from it."""

import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

import clew
from clew.errors import InputError
from clew.problems.users import UserProblem
from clew.study.subjects import BUILT_IN, find_subject
from clew.terminal.output import BAD_INPUT
from clew.user_files import split_target

PLUMBING = r"contextlib|concurrent.futures|loky|distributed"


def split_words(words: list[str], takes_flags: bool) -> tuple[list[str], dict[str, str]]:
    """The plain words, and those given as NAME=VALUE or, with `takes_flags`, as --NAME VALUE."""
    named: dict[str, str] = {}
    plain, rest = [], iter(words)
    for word in rest:
        is_flag = re.match(r"--[a-z]|-[a-z]$", word)
        if is_flag and not takes_flags:
            raise InputError(f"there is no option {word}; give the class's own arguments as VALUE or NAME=VALUE")
        name, equals, value = (word.lstrip("-") if is_flag else word).partition("=")
        if is_flag or (equals and name.isidentifier()):
            name, value = name.replace("-", "_"), value if equals else next(rest, "")
            named[name] = f"{named[name]},{value}" if is_flag and name in named else value
        else:
            plain.append(word)
    return plain, named


def load_problem(target: str, words: list[str], variant: str | None = None, seed: int = 0) -> clew.Problem:
    """A built-in problem or a class of the user's, made with the words as its arguments."""
    subject = BUILT_IN.get(target) or (
        UserProblem(target) if os.path.exists(split_target(target)[0]) else find_subject(target)
    )
    instance = subject.from_words(*split_words(words, takes_flags=target in BUILT_IN))
    if target not in BUILT_IN and variant is None:
        return subject.problem({}, instance, seed)
    return subject.problem(subject.portable(subject.variants.find(variant or subject.plain_variant)), instance, seed)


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
            it
            for it in shown.stack
            if package not in Path(it.filename).parents and not re.search(PLUMBING, it.filename)
        ]
        print("".join(shown.format()), end="", file=sys.stderr)
        raise typer.Exit(BAD_INPUT) from None
