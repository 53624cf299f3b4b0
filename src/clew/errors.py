"""The exceptions and the warnings that clew raises."""

import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from clew.text import brief


class InputError(ValueError):
    """A file, URL or argument that clew can't use. The message gives the place and the cause."""

    def __init__(self, *parts: object) -> None:
        super().__init__(*(brief(part) if isinstance(part, str) else part for part in parts))


class CompileError(Exception):
    """A function or a class can't be compiled. The message gives the line and the way to mend it."""


class DepthLimitError(RuntimeError):
    """The path from the root outgrew its limit, usually because `complete` is never true."""


class Beyond64Bits(ArithmeticError):
    """A count has outgrown the loop's machine numbers. All that the search did before is right."""


class CannotGoOn(Exception):
    """Compiled code has met something that only the interpreter can do. All that it did before is right."""

    def __init__(self, why: str, has_begun: bool = True) -> None:
        super().__init__(why)
        self.has_begun = has_begun  # the step


class InterpretedWarning(UserWarning):
    """A function or a class can't be compiled, so it runs interpreted: correctly, but far slower."""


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
