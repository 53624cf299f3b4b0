"""The built-in problems, by name."""

import importlib
import importlib.util
from collections.abc import Iterator, MutableMapping
from pathlib import Path

from clew.errors import InputError
from clew.problems.kind import Kind
from clew.problems.referee import Referee
from clew.problems.users import UserClass, UserReferee
from clew.problems.variants import Variants
from clew.user_files import split_target


class _Kinds(MutableMapping[str, Kind]):
    """A problem's package is imported only when its kind is looked up, since most commands need one or none."""

    def __init__(self) -> None:
        self._entries: dict[str, Kind | str] = {}  # a kind, or the package that has it

    def promise(self, name: str, package: str) -> None:
        self._entries[name] = package

    def package_of(self, name: str) -> str | None:
        entry = self._entries.get(name)
        return entry if isinstance(entry, str) else None

    def __getitem__(self, name: str) -> Kind:
        entry = self._entries[name]
        return _kinds_of(entry)[name] if isinstance(entry, str) else entry

    def __setitem__(self, name: str, kind: Kind) -> None:
        self._entries[name] = kind

    def __delitem__(self, name: str) -> None:
        del self._entries[name]

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


BUILT_IN = _Kinds()


def _kinds_of(package: str) -> dict[str, Kind]:
    return {kind.name: kind for kind in importlib.import_module(f"{package}.kind").KINDS}


def register(package: str, names: str = "") -> None:
    """Add the `KINDS` of the package's module `kind`. Without their names, that means importing it now."""
    for name in names.split() or _kinds_of(package):
        BUILT_IN.promise(name, package)


register("clew.problems.edge", "edge")
register("clew.problems.queens", "queens")
register("clew.problems.sudoku", "sudoku")
register("clew.problems.cover", "cover")
register("clew.problems.combinatorics", "subsets permutations combinations strings parentheses subset-sum budget")


def find_kind(problem: str | None, folder: Path = Path()) -> Kind:
    """A built-in problem, or FILE.py:CLASS. None stands for the problem of a study file that names none."""
    if problem is None:
        return next(kind for kind in BUILT_IN.values() if kind.is_default)
    if problem in BUILT_IN:
        return BUILT_IN[problem]
    if not split_target(problem)[0].endswith(".py"):
        raise InputError(f"the problem is one of {', '.join(BUILT_IN)} or FILE.py:CLASS, not {problem!r}")
    return UserClass(str(folder / problem))


def referee_of(kind: Kind) -> type[Referee]:
    """The `REFEREE` of its package's module `referee`, if there is one."""
    if isinstance(kind, UserClass):
        return UserReferee
    package = BUILT_IN.package_of(getattr(kind, "name", ""))
    if package and importlib.util.find_spec(module := f"{package}.referee"):
        return importlib.import_module(module).REFEREE  # type: ignore[no-any-return]
    return Referee


def variants_of(problem: str) -> Variants:
    """Return a problem's built-in variants, as a read-only mapping from names to `Variant` objects.

    `problem` is the name of a built-in problem, such as "queens", or a class of your own, as "FILE.py:CLASS". Such a
    class has one variant, named "default". Variants that a study declares are not included.
    """
    return find_kind(problem).variants
