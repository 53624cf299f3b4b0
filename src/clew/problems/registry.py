"""The built-in problems, by name."""

import importlib
from pathlib import Path

from clew.errors import InputError
from clew.problems.kind import Kind
from clew.problems.users import UserClass
from clew.problems.variants import Variants
from clew.user_files import split_target

BUILT_IN: dict[str, Kind] = {}


def register(package: str) -> None:
    """Add the `KINDS` of the package's module `kind`."""
    BUILT_IN.update({kind.name: kind for kind in importlib.import_module(f"{package}.kind").KINDS})


register("clew.problems.edge")
register("clew.problems.queens")
register("clew.problems.sudoku")
register("clew.problems.cover")
register("clew.problems.combinatorics")


def find_kind(problem: str | None, folder: Path = Path()) -> Kind:
    """A built-in problem, or FILE.py:CLASS. None stands for the problem of a study file that names none."""
    if problem is None:
        return next(kind for kind in BUILT_IN.values() if kind.is_default)
    if problem in BUILT_IN:
        return BUILT_IN[problem]
    if not split_target(problem)[0].endswith(".py"):
        raise InputError(f"the problem is one of {', '.join(BUILT_IN)} or FILE.py:CLASS, not {problem!r}")
    return UserClass(str(folder / problem))


def variants_of(problem: str) -> Variants:
    """The variants that a problem has before any is declared. A user's class has one, named "default"."""
    return find_kind(problem).variants
