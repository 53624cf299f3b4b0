"""Tells a plain search from a function that makes a `Problem`: on the command line, both are `FILE.py:NAME`."""

import functools
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from importlib import import_module
from types import FunctionType, MethodType, ModuleType
from typing import TYPE_CHECKING, Any

from clew.core.problem import Problem
from clew.errors import InputError, located
from clew.native.bytecode import instructions, nested_codes
from clew.problems.kind import literal, with_bools
from clew.problems.registry import BUILT_IN
from clew.terminal.verbs import split_words
from clew.user_files import load_search, split_target

if TYPE_CHECKING:
    from clew.watching.subjects import Subject


def search_in(target: str, words: list[str], has_variant: bool) -> "Subject | Callable[..., Problem] | None":
    """The call, or else the class or function that makes the problem. None for a built-in one.

    What the file prints as it loads goes to stderr, so that it stays out of a trace or of JSON.
    """
    file = split_target(target)[0]
    if target in BUILT_IN or not os.path.exists(file) or has_variant:
        return None
    with redirect_stdout(sys.stderr):
        found: Callable[..., Any] = load_search(target)
        is_function = isinstance(found, FunctionType | MethodType) or hasattr(found, "__wrapped__")
        if isinstance(found, type) or not is_function:
            return found
        plain, named = split_words(words, takes_flags=False)
        with located(file):
            call = _call(found, plain, named)
            if not _may_make_a_problem(call):
                return call
        if isinstance(made := found(*call.args, **call.keywords), Problem):
            return functools.wraps(found)(lambda *args, **keywords: made)
        return _call(load_search(target), plain, named)  # afresh, since the call may have changed its globals


def _call(function: Any, plain: list[str], named: dict[str, str]) -> "Subject":
    from clew.watching.subjects import Subject  # which loads the compiler

    keywords = {name: literal(word) for name, word in named.items()}
    return Subject(function, *with_bools(function, list(map(literal, plain)), keywords))


def _may_make_a_problem(call: "Subject") -> bool:
    """Only a call can tell for sure, and a plain search may be too long to call with no limits."""
    functions: list[FunctionType] = []
    holders = call.reach(functions.append)
    codes = [code for function in functions for code in nested_codes(function.__code__)]
    names = {word for code in codes for name in code.co_names for word in name.split(".")}
    reached = [holder.target for holder in holders.known.values()]
    for module in {step.argval for code in codes for step in instructions(code) if step.opname == "IMPORT_NAME"}:
        with suppress(ImportError, ValueError):  # as the function itself would import it
            reached += [value for name, value in vars(import_module(module)).items() if name in names]
    return {"clew", "Problem"} <= names or {"clew", "problems"} <= names or any(map(_is_of_a_problem, reached))


def _is_of_a_problem(value: Any) -> bool:
    home = value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))
    return home.startswith("clew.problems") or issubclass(value if isinstance(value, type) else type(value), Problem)


def refuse_for_a_function(**flags: object) -> None:
    for name in (name for name, value in flags.items() if value):
        raise InputError(f"--{name} is for a Problem; a plain function takes its own arguments as VALUE or NAME=VALUE")
