"""The ways to solve a sudoku."""

import threading
from dataclasses import dataclass, replace
from typing import Any

from clew.errors import InputError, check_choice
from clew.methods.method import WITH_NO_TABLE, Method
from clew.problems.sudoku.checker import checked
from clew.problems.sudoku.genetic import Genetic
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.ilp import IlpSolver
from clew.problems.sudoku.learning.solver import LearningSolver
from clew.problems.sudoku.propagation import RULES, Propagation
from clew.problems.sudoku.shape import Shape
from clew.problems.sudoku.solving import Settings, Solver, TreeSettings, TreeSolver
from clew.problems.sudoku.textbook import FewestOptions, ReadingOrder, Sudoku
from clew.problems.variants import Choice, Variant, Variants
from clew.running.budget import Budget
from clew.running.request import Request
from clew.running.result import Result

LARGEST_VECTOR_SIDE = 9  # so that a crowd fits a byte, and the sum of a grid's masks fits a lane
MOST_SOLVERS_KEPT = 4
_kept = threading.local()


@dataclass(frozen=True)
class Textbook(TreeSettings):
    cell: str = "first"

    def __post_init__(self) -> None:
        check_choice("cell", self.cell, ("first", "fewest"))

    def problem(self, puzzle: Grid) -> Sudoku:
        return ReadingOrder(puzzle) if self.cell == "first" else FewestOptions(puzzle)


@dataclass(frozen=True)
class Propagating(TreeSettings):
    rules: str = RULES[0]
    ties: str = "first"
    back_end: str = "general"

    def __post_init__(self) -> None:
        check_choice("rules", self.rules, RULES)
        check_choice("ties", self.ties, ("first", "crowded"))
        check_choice("back_end", self.back_end, ("general", "vector"))
        if self.back_end == "vector" and (self.rules, self.ties) != (RULES[-1], "crowded"):
            raise InputError("the vector back end has only locked candidates, with ties to the crowded cell")

    def problem(self, puzzle: Grid) -> Sudoku:
        return Propagation(puzzle, self.rules, self.ties == "crowded")

    @property
    def is_tree(self) -> bool:  # type: ignore[override]
        return self.back_end == "general"

    @property
    def largest_side(self) -> int | None:
        return None if self.is_tree else LARGEST_VECTOR_SIDE

    def solver(self) -> type[Solver]:
        if self.is_tree:
            return TreeSolver
        from clew.problems.sudoku.vector.solver import VectorSolver  # loads LLVM

        return VectorSolver


@dataclass(frozen=True)
class Learning(Settings):
    def solver(self) -> type[Solver]:
        return LearningSolver


@dataclass(frozen=True)
class Ilp(Settings):
    def solver(self) -> type[Solver]:
        return IlpSolver


_reading = Variant("reading-order", "textbook", None, "fill the blanks in reading order", Textbook())
_naked = Variant("naked-singles", "propagation", None, "at each node, fill cells with one candidate", Propagating())
_hidden = _naked.child("hidden-singles", "also place digits that have one place in a unit", rules=RULES[1])
_locked = _hidden.child("locked-candidates", "also strike digits where a line crosses a box", rules=RULES[2])
PROPAGATION = _locked.child("propagation", "break ties toward the units with the most candidates", ties="crowded")
VECTOR = PROPAGATION.child("vector", "the same tree in vector code, 16 puzzles at once", back_end="vector")
LEARNING = Variant("learning", "learning", None, "learn a clause from each conflict, and restart", Learning())
_genetic = Variant("genetic", "genetic", None, "breed full grids, by mixing rows and swapping digits", Genetic())

VARIANTS = Variants(
    [
        _reading.child("fewest-options", "fill the blank that the fewest digits fit", cell="fewest"),
        VECTOR,
        LEARNING,
        Variant("ilp", "ilp", None, "the 0/1 model, by HiGHS's branch and bound", Ilp()),
        _genetic.child("genetic-cut", "take the top rows from one parent, the rest from the other", crossover="cut"),
        _genetic.child("genetic-cells", "take each cell from either parent", crossover="cells"),
        _genetic.child("genetic-reset", "mutate one cell to any digit", mutation="reset"),
        _genetic.child("genetic-pairs", "count every pair of equal digits", fitness="pairs"),
    ]
)


def variant_for(shape: Shape, variant: Choice, needs_tree: bool = False) -> Variant:
    """With none named, the fastest for the shape."""
    if not variant:
        return PROPAGATION if needs_tree else VECTOR if shape.side <= LARGEST_VECTOR_SIDE else LEARNING
    found = VARIANTS.find(variant)
    if not isinstance(found.settings, Settings):
        raise InputError(f"{found.name} is not a variant of sudoku")
    if (most := found.settings.largest_side) and shape.side > most:
        raise InputError(
            f"{found.name} takes grids up to {most}x{most}; for {shape.side}x{shape.side}, use learning or propagation"
        )
    return found


def solver_for(shape: Shape, variant: Variant, compiled: bool | None = None) -> Solver:
    """Each thread keeps its latest, since setting one up takes longer than a thousand puzzles."""
    solvers: dict[Any, Solver] = vars(_kept)
    key = shape, variant.settings, compiled
    if key not in solvers:
        if len(solvers) >= MOST_SOLVERS_KEPT:
            del solvers[next(iter(solvers))]
        solvers[key] = variant.settings.solver()(shape, variant.settings, compiled)
    return solvers[key]


class ByASolver(Method):
    """One puzzle, by a variant's solver."""

    ignores = WITH_NO_TABLE | {"workers": "searches one puzzle on one core"}
    advice = "; use propagation or a textbook variant"

    def __init__(self, variant: Variant) -> None:
        self.name, self.counts, self._variant = variant.name, variant.settings.counts, variant

    def run(self, instance: Grid, request: Request, budget: Budget) -> Result:
        solver = solver_for(instance.shape, self._variant, request.compiled)
        result = solver.search(instance, request.seed, budget)
        if result.solution:
            checked(result.solution, instance)
        return replace(result, compiled=solver.compiled, compile_seconds=solver.unreported_compile_seconds())
