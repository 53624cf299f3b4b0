"""What the tools that take any problem need to know of one."""

import ast
import glob
import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import clew
from clew.core.problem import Problem
from clew.errors import InputError
from clew.problems.variants import Variant, Variants
from clew.running.result import Result


class Subject(Protocol):
    """Subjects, instances and what `portable` returns are all sent to worker processes."""

    @property
    def name(self) -> str: ...

    @property
    def variants(self) -> Variants: ...

    @property
    def plain_variant(self) -> str:
        """The one to check, trace or grow when none is named."""

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        """The named instances that one entry of a study stands for."""

    def from_words(self, words: Sequence[str], named: dict[str, str]) -> Any:
        """The instance that a command line gives."""

    def sized(self, size: int) -> Any:
        """A standard instance of this size."""

    def space(self, instance: Any) -> int | None:
        """How many candidates brute force would test, if that is known."""

    def identity(self, instance: Any) -> Any:
        """Plain data that changes whenever a run's result would."""

    def portable(self, variant: Variant) -> Any:
        return variant

    def problem(self, variant: Any, instance: Any, seed: int) -> Problem: ...

    def run(self, goal: str, variant: Any, instance: Any, **keywords: Any) -> Result:
        problem = self.problem(variant, instance, keywords.get("seed") or 0)
        result: Result = getattr(clew, goal)(problem, **keywords)
        return result


def literal(word: str) -> Any:
    """A Python literal, or else text."""
    try:
        return ast.literal_eval(word)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return word


def paths_of(pattern: str | Path, folder: Path) -> list[Path]:
    return [folder / it for it in sorted(glob.glob(str(pattern), root_dir=folder))] or [folder / pattern]


def called(function: Any, *arguments: Any, **keys: Any) -> Any:
    """A wrong argument is bad input."""
    try:
        inspect.signature(function).bind(*arguments, **keys)
    except TypeError as error:
        names = ", ".join(inspect.signature(function).parameters)
        raise InputError(f"this instance: {error}; the arguments are {names}") from None
    return function(*arguments, **keys)
