"""Sudoku, as the tools know it. An instance is a `Grid`."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from clew.core.problem import Problem
from clew.errors import InputError
from clew.problems.kind import Curve, Kind, called, paths_of
from clew.problems.sudoku.answers import SudokuResult
from clew.problems.sudoku.checker import checked
from clew.problems.sudoku.formats.reading import read
from clew.problems.sudoku.formats.values import as_grid, is_puzzle_text
from clew.problems.sudoku.generator import Generator, generate
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.solving import TreeSettings
from clew.problems.sudoku.textbook import ReadingOrder
from clew.problems.sudoku.variants import LARGEST_VECTOR_SIDE, VARIANTS, ByASolver, variant_for
from clew.problems.variants import Variant
from clew.protocols import Label
from clew.running.limits import positive_count
from clew.running.request import Request
from clew.running.search import Solutions
from clew.text import counted

MOST_PUZZLES = 10_000


class Sudoku(Kind):
    name, variants, plain_variant = "sudoku", VARIANTS, "fewest-options"
    commands = "clew.problems.sudoku.commands"
    marks_limited_count = False  # `count --limit 2` tests uniqueness, and scripts read its 0, 1 or 2
    curves = (Curve("generations", "generation", "Mean best score by generation"),)

    def from_words(self, words: Sequence[str], named: dict[str, str]) -> Any:
        return called(as_grid, *(word if is_puzzle_text(word) else Path(word) for word in words), **named)

    def sized(self, size: int) -> Any:
        return generate(size, blanks=size * size // 2)

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        """A puzzle, a pattern of files, or a table: of `file` and `count`, or of what to generate."""
        if isinstance(entry, Path) or (isinstance(entry, str) and not is_puzzle_text(entry, folder)):
            tables = ({"file": path.resolve()} for path in paths_of(entry, folder))
            return [instance for table in tables for instance in self.instances(table, folder)]
        if not isinstance(entry, dict):
            puzzle = as_grid(entry)
            return [(str(puzzle), puzzle)]
        keys = dict(entry)
        name, file = keys.pop("name", None), keys.pop("file", None)
        count = positive_count("count", keys.pop("count", MOST_PUZZLES + 1 if file else 1))
        source = called(read, folder / str(file), **keys) if file else called(Generator, **keys)
        try:
            puzzles = list(itertools.islice(source, min(count, MOST_PUZZLES + 1)))
        except TimeoutError as error:
            raise InputError(f"generating {entry}: {error}") from None
        if len(puzzles) > MOST_PUZZLES:
            raise InputError(f"a study takes up to {MOST_PUZZLES:,} puzzles from one source; give a lower count")
        described = " ".join(f"{key}={value}" for key, value in keys.items()) or "new"
        name = name or (Path(str(file)).stem if file else described)
        return [(f"{name} {number}" if puzzles[1:] else str(name), grid) for number, grid in enumerate(puzzles, 1)]

    def identity(self, instance: Grid) -> Any:
        return instance.shape.box_height, instance.candidates

    def space(self, instance: Grid) -> int:
        return int(instance.side**instance.blanks)

    def default_variant(self, instance: Grid, request: Request) -> Variant:
        is_long_count = instance.side <= LARGEST_VECTOR_SIDE and request.limits.solutions > 2
        gains_by_cores = is_long_count and "workers" in request.given
        return variant_for(instance.shape, None, needs_tree=_needs_tree(request) or gains_by_cores)

    def is_random(self, variant: Variant | None, verb: str) -> bool:
        return bool(variant and variant.settings.is_random)

    def problem(self, instance: Grid, variant: Variant, seed: int) -> Problem:
        settings = variant_for(instance.shape, variant).settings
        if not isinstance(settings, TreeSettings):
            raise InputError(f"{variant.name} is no search of a fixed tree{ByASolver.advice}")
        made: Problem = _Clashing(instance) if instance.clash() else settings.problem(instance)
        made._label = Label("sudoku", variant.name, self.identity(instance), variant.settings)
        return made

    def own_method(self, variant: Variant, request: Request) -> ByASolver | None:
        """A solver that is kept from puzzle to puzzle serves a tree variant too, unless more is asked of the tree."""
        is_plain = not (_needs_tree(request) or request.cores > 1)
        return ByASolver(variant) if request.goal != "list" and (is_plain or not variant.settings.is_tree) else None

    def verified(self, problem: Any, solution: Any) -> Any:
        return checked(solution, problem.puzzle)

    def run(self, instance: Grid, variant: Variant, request: Request) -> SudokuResult:
        variant_for(instance.shape, variant)
        request = request.but(goal="count", weighted=True)
        if clash := instance.clash():
            self.check_request(variant, request)
            found = SudokuResult.of_clash(clash)
            return replace(found, profile=(1,) * found.nodes) if request.profile else found
        result = super().run(instance, variant, request)
        return SudokuResult(**{field.name: getattr(result, field.name) for field in fields(result)})

    def listing(self, instance: Grid, variant: Variant, request: Request) -> Solutions:
        """With a clash, the root is the whole tree."""
        return super().listing(instance, variant, request.but(compiled=False) if instance.clash() else request)

    def near_miss(self, result: SudokuResult, show: Callable[[Any], str]) -> str | None:
        if result.closest is None or result.score is None:
            return None
        repeats = 3 * len(result.closest.cells) - int(result.score)
        return f"{result.status}; the best grid has {counted(repeats, 'repeat')}:\n{show(result.closest)}"

    def fields(self, result: Any) -> dict[str, Any]:
        shown = result.statistics() | {"solution": result.solution and str(result.solution)}
        if result.closest:
            shown |= {"score": result.score, "closest": str(result.closest), "history": result.history}
        return shown | ({"reason": result.reason} if result.reason else {})  # type: ignore[no-any-return]

    def record(self, result: Any) -> dict[str, Any]:
        """The generations in which a genetic method's score rose, and its last, each with the score."""
        history = result.history or ()
        steps = [
            [number, score]
            for number, score in enumerate(history, 1)
            if number in (1, len(history)) or score != history[number - 2]
        ]
        return {"generations": steps} if steps else {}


def _needs_tree(request: Request) -> bool:
    return request.goal == "list" or bool(request.method or set(request.given) - {"workers", "memory"})


class _Clashing(ReadingOrder):
    def viable(self, depth: int) -> bool:
        return False


KINDS = [SUDOKU := Sudoku()]
