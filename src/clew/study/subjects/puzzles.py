"""The built-in puzzles as subjects."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clew.core.problem import Problem
from clew.errors import InputError
from clew.problems import cover, edge, queens, sudoku
from clew.problems.combinatorics.items import checked_size
from clew.problems.edge.model.puzzle import whole
from clew.problems.kind import Subject, called, literal, paths_of
from clew.problems.sudoku.formats.values import is_puzzle_text
from clew.running.limits import positive_count
from clew.running.result import Result

MOST_PUZZLES = 10_000


class Edge(Subject):
    name = "edge"
    variants = edge.VARIANTS
    plain_variant = "naive-clean"

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        if isinstance(entry, edge.Puzzle):
            return [(entry.name, entry)]
        if isinstance(entry, str | Path):
            return [(path.stem, edge.read_puzzle(path)) for path in paths_of(entry, folder)]
        if not isinstance(entry, dict):
            raise InputError(f"an instance is a file, a pattern of files or a table, not {entry!r}")
        keys = dict(entry)
        name = keys.pop("name", None)
        if "file" in keys:
            paths_by_key = {key: folder / str(keys[key]) for key in ("file", "hints") if key in keys}
            keys |= paths_by_key
            source = keys.pop("file")
            puzzle = called(edge.read_puzzle, source, **keys)
            return [(str(name or source.stem), puzzle)]
        puzzle, _ = called(edge.generate, **{key: whole(it, f"an instance's {key}") for key, it in keys.items()})
        return [(str(name or puzzle.name), puzzle)]

    def from_words(self, words: Sequence[str], named: dict[str, str]) -> Any:
        """A puzzle, or the side of one to generate."""
        if len(words) == 1 and words[0].isdecimal() and not Path(words[0]).exists():
            return self.sized(int(words[0]))
        return called(edge.read_puzzle, *words, **named)

    def sized(self, size: int) -> Any:
        return edge.generate(size)[0]

    def space(self, instance: edge.Puzzle) -> int:
        loose = len(instance.loose_pieces)
        return math.factorial(loose) << 2 * loose

    def problem(self, variant: Any, instance: Any, seed: int) -> Problem:
        return edge.problem(instance, variant, seed)

    def identity(self, instance: edge.Puzzle) -> Any:
        return instance.width, instance.tiles, sorted(instance.pins)

    def run(self, goal: str, variant: Any, instance: Any, **keywords: Any) -> Result:
        return (edge.count if goal == "count" else edge.solve)(instance, variant, **keywords)


class Queens(Subject):
    name = "queens"
    variants = queens.VARIANTS
    plain_variant = "pruned"

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        n = queens.Queens(whole(entry, "an instance of queens")).n
        return [(str(n), n)]

    def from_words(self, words: Sequence[str], named: dict[str, str]) -> Any:
        return called(lambda n: self.sized(literal(n)), *words, **named)

    def sized(self, size: int) -> Any:
        return queens.Queens(size).n

    def space(self, instance: int) -> int:
        return int(instance**instance)

    def problem(self, variant: Any, instance: Any, seed: int) -> Problem:
        return queens.problem(instance, variant, seed)

    def identity(self, instance: int) -> Any:
        return instance

    def run(self, goal: str, variant: Any, instance: Any, **keywords: Any) -> Result:
        return (queens.count if goal == "count" else queens.solve)(instance, variant, **keywords)


class Sudoku(Subject):
    name = "sudoku"
    variants = sudoku.VARIANTS
    plain_variant = "fewest-options"

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        """A puzzle, a pattern of files, or a table: of `file` and `count`, or of what to generate."""
        if isinstance(entry, Path) or (isinstance(entry, str) and not is_puzzle_text(entry, folder)):
            return [it for path in paths_of(entry, folder) for it in self.instances({"file": path.resolve()}, folder)]
        if not isinstance(entry, dict):
            puzzle = sudoku.as_grid(entry)
            return [(str(puzzle), puzzle)]
        keys = dict(entry)
        name, file = keys.pop("name", None), keys.pop("file", None)
        count = positive_count("count", keys.pop("count", MOST_PUZZLES + 1 if file else 1))
        source = called(sudoku.read, folder / str(file), **keys) if file else called(sudoku.Generator, **keys)
        try:
            puzzles = list(itertools.islice(source, min(count, MOST_PUZZLES + 1)))
        except TimeoutError as error:
            raise InputError(f"generating {entry}: {error}") from None
        if len(puzzles) > MOST_PUZZLES:
            raise InputError(f"a study takes up to {MOST_PUZZLES:,} puzzles from one source; give a lower count")
        name = name or (Path(str(file)).stem if file else " ".join(f"{key}={it}" for key, it in keys.items()) or "new")
        return [(f"{name} {number}" if len(puzzles) > 1 else str(name), it) for number, it in enumerate(puzzles, 1)]

    def from_words(self, words: Sequence[str], named: dict[str, str]) -> Any:
        return called(sudoku.as_grid, *(it if is_puzzle_text(it) else Path(it) for it in words), **named)

    def sized(self, size: int) -> Any:
        return sudoku.generate(size, blanks=size * size // 2)

    def space(self, instance: sudoku.Grid) -> int:
        return int(instance.side**instance.blanks)

    def problem(self, variant: Any, instance: Any, seed: int) -> Problem:
        return sudoku.problem(instance, variant)

    def identity(self, instance: sudoku.Grid) -> Any:
        return instance.shape.box_height, instance.candidates

    def run(self, goal: str, variant: Any, instance: Any, **keywords: Any) -> Result:
        return (sudoku.count if goal == "count" else sudoku.solve)(instance, variant, **keywords)


class Cover(Subject):
    name = "cover"
    variants = cover.VARIANTS
    plain_variant = "dancing-cells"

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        if isinstance(entry, cover.Cover):
            return [(f"{len(entry.items)} items, {len(entry.options)} options", entry)]
        if not isinstance(entry, str | Path):
            raise InputError(f"an instance of cover is a file or a pattern of files, not {entry!r}")
        return [(path.stem, cover.read(path)) for path in paths_of(entry, folder)]

    def from_words(self, words: Sequence[str], named: dict[str, str]) -> Any:
        return called(cover.read, *words, **named)

    def sized(self, size: int) -> Any:
        """Dominoes on a board two squares high."""
        pairs = [((0, it), (1, it)) for it in range(checked_size("a size", size))]
        return cover.Cover(pairs + [((row, it), (row, it + 1)) for it in range(size - 1) for row in range(2)])

    def space(self, instance: cover.Cover) -> int:
        return 1 << len(instance.options)

    def identity(self, instance: cover.Cover) -> Any:
        return instance.primary, *(it.tolist() for it in (instance.starts, instance.entries, instance.colours))

    def problem(self, variant: Any, instance: Any, seed: int) -> Problem:
        return cover.problem(instance, variant)

    def run(self, goal: str, variant: Any, instance: Any, **keywords: Any) -> Result:
        return (cover.count if goal == "count" else cover.solve)(instance, variant, **keywords)
