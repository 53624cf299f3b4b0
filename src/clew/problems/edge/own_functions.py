"""A user's function as a setting: what it must be, and how messages name it."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import numpy as np

from clew.errors import InputError, located
from clew.problems.edge.model.orders import open_cells
from clew.problems.edge.model.puzzle import Frame, whole

Rule = Callable[[Any, int], Any]  # of the board and a cell
SOUND = "__sound_with_breaks__"  # the compiler leaves a function's dunder attributes alone


def check_function(setting: str, function: Any, *parameters: str) -> None:
    """Refuse anything that can't be called with these arguments, by position, for a plain answer."""
    wanted = f"{setting} must be a function of ({', '.join(parameters)})"
    if not callable(function):
        raise InputError(f"{wanted}, not {repr(function)[:40]}")
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise InputError(f"{wanted}, but {named(function)} is async")
    try:
        signature = inspect.signature(function)
    except ValueError:  # a built-in may have none
        return
    try:
        signature.bind(*parameters)
    except TypeError:
        raise InputError(f"{wanted}, but {named(function)} takes ({', '.join(signature.parameters)})") from None


def check_returns(setting: str, function: Any) -> None:
    """A generator is true whatever it would yield."""
    if inspect.isgeneratorfunction(inspect.unwrap(function)):
        raise InputError(f"{setting} must return its answer, but {named(function)} yields")


def named(function: Any) -> str:
    """As in "short_supply (ideas.py, line 8)"."""
    function = inspect.unwrap(function)
    if isinstance(function, partial):
        return named(function.func)
    name, code = getattr(function, "__name__", type(function).__name__), getattr(function, "__code__", None)
    return f"{name} ({Path(code.co_filename).name}, line {code.co_firstlineno})" if code else name


def own_order(order: Callable[[int, int], Any], frame: Frame) -> list[int]:
    """The open cells, in the order that the function gives."""
    given = order(frame.width, frame.height)
    with located(named(order)):
        if isinstance(given, np.ndarray):
            given = given.tolist()
        if isinstance(given, str | set | frozenset) or not isinstance(given, Iterable):
            raise InputError(f"a fill order must return a list of cells, not {repr(given)[:40]}")
        return open_cells(frame, list(map(_cell, given)))


def _cell(given: Any) -> int:
    """A grid might hold the cells in order or each cell's turn, so it is not flattened."""
    if isinstance(given, list | tuple | range) or np.ndim(given):
        raise InputError(
            f"a fill order must return a flat list of cells, each width * row + column, but one is {repr(given)[:40]}"
        )
    return whole(given, "each cell (width * row + column)")


def sound_with_breaks(rule: Rule) -> Rule:
    """Declare that a pruning rule is safe in a search that allows breaks. Use it as a decorator.

    Most rules assume that every join must match, so `Backtracker` refuses to combine `prune` with `breaks` unless the
    rule has this mark. The mark claims that the rule never cuts off a full board whose breaks are within the allowance.
    `clew.check` tests that claim.
    """
    check_function("a pruning rule", rule, "board", "cell")

    @wraps(rule)
    def declared(board: Any, cell: int) -> Any:
        return rule(board, cell)

    setattr(declared, SOUND, True)
    return declared


def is_sound_with_breaks(rule: Rule) -> bool:
    return getattr(rule, SOUND, False) is True
