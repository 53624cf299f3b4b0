"""The exceptions and the warnings that clew raises."""

import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from clew.text import brief


class InputError(ValueError):
    """Raised for a file, URL or argument that clew can't use.

    The message says what is wrong and where, for example the file and line.
    """

    def __init__(self, *parts: object) -> None:
        super().__init__(*(brief(part) if isinstance(part, str) else part for part in parts))


class CompileError(Exception):
    """Raised when `compiled=True` was given and the function or class can't be compiled.

    The message gives the line at fault and how to fix it.
    """


class DepthLimitError(RuntimeError):
    """Raised when a search goes too deep, usually because `complete` is never true.

    The limit is the problem's `depth_limit`, 1,000,000 by default. The error is also raised if the lists of options
    along one path hold more than 8,388,608 options in all.
    """


class Beyond64Bits(ArithmeticError):
    """A count has outgrown the loop's machine numbers. All that the search did before is right."""


class CannotGoOn(Exception):
    """Compiled code has met something that only the interpreter can do. All that it did before is right."""

    def __init__(self, why: str, has_begun: bool = True) -> None:
        super().__init__(why)
        self.has_begun = has_begun  # the step


class InterpretedWarning(UserWarning):
    """Warns that a function or class runs as ordinary Python, usually because it can't be compiled.

    The results are still correct, but the search is far slower than compiled code. The message gives the reason.
    """


class ArithmeticWarning(RuntimeWarning):
    """Compiled arithmetic has wrapped around, differs from NumPy's on purpose, or has become slow."""


class EndlessHookWarning(UserWarning):
    """A search had to end while a hook was still running."""


class LineError(InputError):
    """Bad input at a known line, of a file whose name `located` adds."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"line {line}: {message}")
        self.line, self.cause = line, brief(message)


@contextmanager
def at_line(line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error if isinstance(error, LineError) else LineError(line, str(error)) from None


@contextmanager
def located(source: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}{', ' if isinstance(error, LineError) else ': '}{error}") from None


def warn(message: str, category: type[Warning] = UserWarning, whole: bool = False) -> None:
    """The warning points at the nearest line outside clew. A long one is cut short, unless it is wanted whole."""
    package = os.path.dirname(__file__) + os.sep
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message if whole else brief(message), category, stacklevel=level)


def warn_unused(why: str, **options: object) -> None:
    """Name each of these options that was given. Earlier releases took them, so they are not refused."""
    for name in (name for name, value in options.items() if value):
        warn(f"{name} has no effect: {why}")


def check_choice(setting: str, value: object, choices: Iterable[object]) -> None:
    known = list(choices)
    if not any(value == choice and type(value) is type(choice) for choice in known):
        raise InputError(f"{setting} must be one of {', '.join(map(str, known))}, not {value!r}")
