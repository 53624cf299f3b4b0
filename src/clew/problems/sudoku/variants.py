"""The ways to solve a sudoku."""

from dataclasses import dataclass

from clew.errors import InputError
from clew.problems.sudoku.genetic import Genetic, GeneticMethod
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.ilp import IlpMethod
from clew.problems.sudoku.learning.method import LearningMethod
from clew.problems.sudoku.method import Method, TreeMethod
from clew.problems.sudoku.propagation import RULES, Propagation
from clew.problems.sudoku.shape import Shape
from clew.problems.sudoku.textbook import FewestOptions, ReadingOrder, Sudoku
from clew.problems.variants import Variant, Variants, check_choice

LARGEST_VECTOR_SIDE = 9  # so that a crowd fits a byte, and the sum of a grid's masks fits a lane


@dataclass(frozen=True)
class Textbook:
    cell: str = "first"

    def __post_init__(self) -> None:
        check_choice("cell", self.cell, ("first", "fewest"))

    def problem(self, puzzle: Grid) -> Sudoku:
        return ReadingOrder(puzzle) if self.cell == "first" else FewestOptions(puzzle)


@dataclass(frozen=True)
class Propagating:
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


@dataclass(frozen=True)
class Learning:
    pass


@dataclass(frozen=True)
class Ilp:
    pass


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


def variant_for(shape: Shape, variant: str | Variant | None, needs_tree: bool = False) -> Variant:
    """With none named, the fastest for the shape."""
    if not variant:
        return PROPAGATION if needs_tree else VECTOR if shape.side <= LARGEST_VECTOR_SIDE else LEARNING
    found = VARIANTS.find(variant)
    if _is_vector(found) and shape.side > LARGEST_VECTOR_SIDE:
        raise InputError(
            f"{found.name} takes grids up to 9x9; for {shape.side}x{shape.side}, use learning or propagation"
        )
    return found


def is_tree(variant: Variant) -> bool:
    """Whether it is a `Problem` on the engine."""
    return isinstance(variant.settings, Textbook | Propagating) and not _is_vector(variant)


def _is_vector(variant: Variant) -> bool:
    return getattr(variant.settings, "back_end", None) == "vector"


def method_class(variant: Variant) -> type[Method]:
    if _is_vector(variant):
        from clew.problems.sudoku.vector.method import VectorMethod  # loads LLVM

        return VectorMethod
    methods: dict[type, type[Method]] = {Learning: LearningMethod, Ilp: IlpMethod, Genetic: GeneticMethod}
    if not (is_tree(variant) or type(variant.settings) in methods):
        raise InputError(f"{variant.name} is not a variant of sudoku")
    return methods.get(type(variant.settings), TreeMethod)
