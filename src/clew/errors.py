"""The exceptions and the warning that clew raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file, URL or argument that clew can't use. The message gives the place and the cause."""


class CompileError(Exception):
    """A class can't be compiled. The message gives the line and the way to mend it."""


class DepthLimitError(RuntimeError):
    """The path from the root outgrew its limit, usually because `complete` is never true."""


class Beyond64Bits(ArithmeticError):
    """Machine code met a value that it can't hold. All that it did before is right."""


class InterpretedWarning(UserWarning):
    """A class can't be compiled, so it runs interpreted: correctly, but far slower."""


class LineError(InputError):
    """Bad input at a known line, of a file whose name `located` adds."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(f"line {line}: {message}")
        self.line, self.cause = line, message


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
