"""What a study needs to know of a problem: its variants, its instances, and how to run one on the other."""

import glob
import inspect
from dataclasses import dataclass, make_dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import clew
from clew.engine.result import Result
from clew.engine.variants import Variant, Variants
from clew.errors import InputError
from clew.problems import edge, queens
from clew.problems.edge.puzzle import whole
from clew.user_files import load_class, split_target


class Subject(Protocol):
    """Subjects, instances and what `portable` returns are all sent to worker processes."""

    @property
    def name(self) -> str: ...

    @property
    def variants(self) -> Variants: ...

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        """The named instances that one entry of a study stands for."""

    def identity(self, instance: Any) -> Any:
        """Plain data that changes whenever a run's result would."""

    def portable(self, variant: Variant) -> Any: ...

    def run(self, goal: str, variant: Any, instance: Any, **keywords: Any) -> Result: ...


class Edge:
    name = "edge"
    variants = edge.VARIANTS

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        if isinstance(entry, edge.Puzzle):
            return [(entry.name, entry)]
        if isinstance(entry, str | Path):
            paths = [folder / it for it in sorted(glob.glob(str(entry), root_dir=folder))] or [folder / entry]
            return [(path.stem, edge.read_puzzle(path)) for path in paths]
        if not isinstance(entry, dict):
            raise InputError(f"an instance is a file, a pattern of files or a table, not {entry!r}")
        keys = dict(entry)
        name = keys.pop("name", None)
        if "file" in keys:
            paths_by_key = {key: folder / str(keys[key]) for key in ("file", "hints") if key in keys}
            keys |= paths_by_key
            source = keys.pop("file")
            puzzle = _called(edge.read_puzzle, source, **keys)
            return [(str(name or source.stem), puzzle)]
        puzzle, _ = _called(edge.generate, **{key: whole(it, f"an instance's {key}") for key, it in keys.items()})
        return [(str(name or puzzle.name), puzzle)]

    def identity(self, instance: edge.Puzzle) -> Any:
        return instance.width, instance.tiles, sorted(instance.pins)

    def portable(self, variant: Variant) -> Any:
        return variant

    def run(self, goal: str, variant: Any, instance: Any, **keywords: Any) -> Result:
        return (edge.count if goal == "count" else edge.solve)(instance, variant, **keywords)


class Queens:
    name = "queens"
    variants = queens.VARIANTS

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        n = queens.Queens(whole(entry, "an instance of queens")).n
        return [(str(n), n)]

    def identity(self, instance: int) -> Any:
        return instance

    def portable(self, variant: Variant) -> Any:
        return variant

    def run(self, goal: str, variant: Any, instance: Any, **keywords: Any) -> Result:
        return (queens.count if goal == "count" else queens.solve)(instance, variant, **keywords)


@dataclass(frozen=True)
class UserProblem:
    """An instance is the class's leading arguments. Its parameters with defaults are the settings."""

    target: str

    @property
    def name(self) -> str:
        return Path(self.target).name

    @property
    def variants(self) -> Variants:
        file, _ = split_target(self.target)
        return _root_variant(self.target, Path(file).read_bytes() if Path(file).is_file() else b"")

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        arguments = tuple(entry) if isinstance(entry, list | tuple) else (entry,)
        return [(" ".join(map(str, arguments)) or "default", arguments)]

    def identity(self, instance: Any) -> Any:
        return instance, Path(split_target(self.target)[0]).read_bytes().hex()

    def portable(self, variant: Variant) -> Any:
        """Only what differs from the defaults, which may be objects that can't be sent."""
        return (self.portable(variant.parent) if variant.parent else {}) | variant.changed

    def run(self, goal: str, variant: Any, instance: Any, **keywords: Any) -> Result:
        problem = load_class(self.target)(*instance, **variant)
        return (clew.count if goal == "count" else clew.solve)(problem, **keywords)


@cache
def _root_variant(target: str, source: bytes) -> Variants:
    """Made once for each text of the file, so that every variant declared on it has the same root."""
    parameters = inspect.signature(load_class(target)).parameters.values()
    defaults = {it.name: it.default for it in parameters if it.default is not it.empty}
    settings = make_dataclass("Settings", list(defaults), frozen=True)(**defaults)
    return Variants([Variant("default", "default", None, "the class's own defaults", settings)])


BUILT_IN: dict[str, Subject] = {"edge": Edge(), "queens": Queens()}


def variants_of(problem: str) -> Variants:
    """The variants that a problem has before any is declared. A user's class has one, named "default"."""
    return find_subject(problem).variants


def find_subject(problem: str, folder: Path = Path()) -> Subject:
    if problem in BUILT_IN:
        return BUILT_IN[problem]
    if not split_target(problem)[0].endswith(".py"):
        raise InputError(f"the problem is one of {', '.join(BUILT_IN)} or FILE.py:CLASS, not {problem!r}")
    return UserProblem(str(folder / problem))


def _called(function: Any, *arguments: Any, **keys: Any) -> Any:
    try:
        inspect.signature(function).bind(*arguments, **keys)
    except TypeError as error:
        raise InputError(f"an instance's table: {error}") from None
    return function(*arguments, **keys)
