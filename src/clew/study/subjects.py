"""What a study needs to know of a problem: its variants, its instances, and how to run one on the other."""

import glob
import inspect
import itertools
from dataclasses import dataclass, make_dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import clew
from clew.engine.limits import positive_count
from clew.engine.result import Result
from clew.engine.variants import Variant, Variants
from clew.errors import InputError
from clew.problems import edge, queens, sudoku
from clew.problems.edge.puzzle import whole
from clew.problems.sudoku.formats.values import is_puzzle_text
from clew.user_files import load_class, split_target

MOST_PUZZLES = 10_000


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
            return [(path.stem, edge.read_puzzle(path)) for path in _paths(entry, folder)]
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


class Sudoku:
    name = "sudoku"
    variants = sudoku.VARIANTS

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        """A puzzle, a pattern of files, or a table: of `file` and `count`, or of what to generate."""
        if isinstance(entry, Path) or (isinstance(entry, str) and not is_puzzle_text(entry, folder)):
            return [it for path in _paths(entry, folder) for it in self.instances({"file": path.resolve()}, folder)]
        if not isinstance(entry, dict):
            puzzle = sudoku.as_grid(entry)
            return [(str(puzzle), puzzle)]
        keys = dict(entry)
        name, file = keys.pop("name", None), keys.pop("file", None)
        count = positive_count("count", keys.pop("count", MOST_PUZZLES + 1 if file else 1))
        source = _called(sudoku.read, folder / str(file), **keys) if file else _called(sudoku.Generator, **keys)
        try:
            puzzles = list(itertools.islice(source, min(count, MOST_PUZZLES + 1)))
        except TimeoutError as error:
            raise InputError(f"generating {entry}: {error}") from None
        if len(puzzles) > MOST_PUZZLES:
            raise InputError(f"a study takes up to {MOST_PUZZLES:,} puzzles from one source; give a lower count")
        name = name or (Path(str(file)).stem if file else " ".join(f"{key}={it}" for key, it in keys.items()) or "new")
        return [(f"{name} {number}" if len(puzzles) > 1 else str(name), it) for number, it in enumerate(puzzles, 1)]

    def identity(self, instance: sudoku.Grid) -> Any:
        return instance.shape.box_height, instance.candidates

    def portable(self, variant: Variant) -> Any:
        return variant

    def run(self, goal: str, variant: Any, instance: Any, **keywords: Any) -> Result:
        return (sudoku.count if goal == "count" else sudoku.solve)(instance, variant, **keywords)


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


BUILT_IN: dict[str, Subject] = {"edge": Edge(), "queens": Queens(), "sudoku": Sudoku()}


def variants_of(problem: str) -> Variants:
    """The variants that a problem has before any is declared. A user's class has one, named "default"."""
    return find_subject(problem).variants


def find_subject(problem: str, folder: Path = Path()) -> Subject:
    if problem in BUILT_IN:
        return BUILT_IN[problem]
    if not split_target(problem)[0].endswith(".py"):
        raise InputError(f"the problem is one of {', '.join(BUILT_IN)} or FILE.py:CLASS, not {problem!r}")
    return UserProblem(str(folder / problem))


def _paths(pattern: str | Path, folder: Path) -> list[Path]:
    return [folder / it for it in sorted(glob.glob(str(pattern), root_dir=folder))] or [folder / pattern]


def _called(function: Any, *arguments: Any, **keys: Any) -> Any:
    try:
        inspect.signature(function).bind(*arguments, **keys)
    except TypeError as error:
        raise InputError(f"an instance's table: {error}") from None
    return function(*arguments, **keys)
