"""Solving and counting one puzzle."""

import threading
from dataclasses import fields, replace
from typing import Any, Unpack

from clew import api
from clew.api import Keywords, split_keywords
from clew.core.problem import Label, Problem
from clew.errors import InputError, warn_unused
from clew.problems.sudoku.answers import SudokuResult
from clew.problems.sudoku.checker import checked
from clew.problems.sudoku.formats.values import as_grid
from clew.problems.sudoku.genetic import Genetic
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.method import Method, Request
from clew.problems.sudoku.shape import Shape
from clew.problems.sudoku.textbook import ReadingOrder
from clew.problems.sudoku.variants import LARGEST_VECTOR_SIDE, is_tree, method_class, variant_for
from clew.problems.variants import Variant
from clew.running.limits import Limits, first_unless
from clew.sharing.options import Sharing

MOST_METHODS_KEPT = 4
_kept = threading.local()


def solve(puzzle: Any, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> SudokuResult:
    """Find a solution, or `limit` of them. The puzzle is a Grid, a string, nested lists or an array."""
    return _search(as_grid(puzzle), variant, {**keywords, "limit": first_unless(keywords)})


def count(puzzle: Any, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> SudokuResult:
    """Count the solutions. With `limit=2`, the puzzle is unique if `solutions` is 1 and `status` is "exhausted"."""
    return _search(as_grid(puzzle), variant, keywords)


def solutions(puzzle: Any, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> api.Solutions:
    """Every solution, each found when it is asked for."""
    grid = as_grid(puzzle)
    if grid.clash():
        keywords["compiled"] = False  # the root is the whole tree
    return api.solutions(problem(grid, variant), **keywords).mapped(lambda it: checked(it, grid))


def problem(puzzle: Any, variant: str | Variant | None = None) -> Problem:
    """The puzzle as a `Problem`, for the variants that are one."""
    grid = as_grid(puzzle)
    chosen = variant_for(grid.shape, variant, needs_tree=True)
    if not hasattr(chosen.settings, "problem"):
        raise InputError(f"{chosen.name} is no search of a fixed tree; use propagation or a textbook variant")
    made: Problem = _Clashing(grid) if grid.clash() else chosen.settings.problem(grid)
    made._label = Label("sudoku", chosen.name, (grid.shape.box_height, grid.candidates), chosen.settings)
    return made


class _Clashing(ReadingOrder):
    def viable(self, depth: int) -> bool:
        return False


def check_request(variant: Variant, limits: Limits) -> None:
    if isinstance(variant.settings, Genetic) and limits.solutions != 1:
        raise InputError(f"{variant.name} looks for one solution, and can't count them")


def method_for(shape: Shape, variant: Variant, compiled: bool | None = None) -> Method:
    """Each thread keeps its latest, since setting one up takes longer than a thousand puzzles."""
    methods: dict[Any, Method] = vars(_kept)
    key = shape, variant.settings, compiled
    if key not in methods:
        if len(methods) >= MOST_METHODS_KEPT:
            del methods[next(iter(methods))]
        methods[key] = method_class(variant)(shape, variant.settings, compiled)
    return methods[key]


def _search(puzzle: Grid, variant: str | Variant | None, keywords: Keywords) -> SudokuResult:
    limits, progress, rest = split_keywords(keywords)
    sharing = Sharing.of(keywords)
    for_trees = [name for name in ("shuffle", "start", "checkpoint", "cluster") if keywords.get(name)]
    wants_cores = sharing.size > 1 and not sharing.is_auto
    is_small_count = puzzle.side <= LARGEST_VECTOR_SIDE and limits.solutions > 2
    chosen = variant_for(puzzle.shape, variant, needs_tree=bool(for_trees) or (wants_cores and is_small_count))
    check_request(chosen, limits)
    if clash := puzzle.clash():
        return SudokuResult.of_clash(clash)
    if for_trees and not is_tree(chosen):
        raise InputError(f"{chosen.name} takes no {for_trees[0]}; use propagation or a textbook variant")
    if for_trees or (sharing.size > 1 and is_tree(chosen)):
        result = api.count(problem(puzzle, chosen), **keywords)
    else:
        warn_unused(f"{chosen.name} searches one puzzle on one core", workers=wants_cores)
        warn_unused(f"{chosen.name} keeps no table", memory=keywords.get("memory") is not None)
        method = method_for(puzzle.shape, chosen, rest.get("compiled"))
        result = method.search(puzzle, Request(limits, rest.get("seed") or 0, progress))
        result = replace(result, compiled=method.compiled, compile_seconds=method.unreported_compile_seconds())
    if result.solution:
        checked(result.solution, puzzle)
    return SudokuResult(**{it.name: getattr(result, it.name) for it in fields(result)})
