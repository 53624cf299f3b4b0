"""The problems that studies, checks, traces and growth charts can be given by name."""

from pathlib import Path

from clew.errors import InputError
from clew.problems.combinatorics.classics import CLASSICS
from clew.problems.kind import Subject
from clew.problems.users import UserProblem
from clew.problems.variants import Variants
from clew.study.subjects.classics import Classic
from clew.study.subjects.puzzles import Cover, Edge, Queens, Sudoku
from clew.user_files import split_target

__all__ = ["BUILT_IN", "Subject", "find_subject", "variants_of"]

BUILT_IN: dict[str, Subject] = {it.name: it for it in (Edge(), Queens(), Sudoku(), Cover(), *map(Classic, CLASSICS))}


def variants_of(problem: str) -> Variants:
    """The variants that a problem has before any is declared. A user's class has one, named "default"."""
    return find_subject(problem).variants


def find_subject(problem: str, folder: Path = Path()) -> Subject:
    if problem in BUILT_IN:
        return BUILT_IN[problem]
    if not split_target(problem)[0].endswith(".py"):
        raise InputError(f"the problem is one of {', '.join(BUILT_IN)} or FILE.py:CLASS, not {problem!r}")
    return UserProblem(str(folder / problem))
