"""Gives an exception from compiled code the traceback that it would have had."""

import builtins
from types import TracebackType
from typing import Any

from clew.compiler.ir import Line
from clew.compiler.read.syntax import UNBOUND

_RAISE = compile("raise SystemExit", "", "exec")


def _entry(line: Line) -> TracebackType:
    """Only running code has a frame, so a stub is run under the name and line of the user's."""
    names = {"co_filename": line.code.co_filename, "co_name": line.code.co_name, "co_qualname": line.code.co_qualname}
    no_columns = bytes([0x80 | 13 << 3, 0]) * (len(_RAISE.co_code) // 2)  # in the format of co_linetable
    try:
        exec(_RAISE.replace(co_firstlineno=line.number, co_linetable=no_columns, **names), {})  # type: ignore[arg-type]
    except SystemExit as raised:
        stub = raised.__traceback__ and raised.__traceback__.tb_next
    assert stub
    return stub


def fill_error(fields: list[str], places: list[tuple[Line, ...]], error: BaseException, parts: tuple[Any, ...]) -> None:
    args, context, cause, trace = parts[:4]
    if args is not UNBOUND:
        base: Any = next(base for base in type(error).__mro__ if vars(builtins).get(base.__name__) is base)
        base.__init__(error, *args)
    if context is not UNBOUND:
        error.__context__ = context
    if cause is not UNBOUND:
        error.__cause__ = cause
    for name, value in zip(fields[4:], parts[4:], strict=True):
        if value is not UNBOUND:
            object.__setattr__(error, name, value)
    entries: dict[Line, TracebackType] = {}
    traceback = error.__traceback__ if args is UNBOUND else None
    for line in (line for place in ([] if trace is UNBOUND else trace) for line in reversed(places[place])):
        first = entries.get(line) or entries.setdefault(line, _entry(line))
        traceback = TracebackType(traceback, first.tb_frame, first.tb_lasti, line.number)
    error.__traceback__ = traceback
