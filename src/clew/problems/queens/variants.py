"""The ways to place queens."""

from dataclasses import dataclass

from clew.errors import InputError, check_choice
from clew.problems.queens.breadth import BreadthFirst
from clew.problems.queens.fewest import FewestOptions
from clew.problems.queens.rows import Bitboard, BruteForce, Mirror, Queens, QueensSearch
from clew.problems.variants import Variant, Variants

SEARCHES: dict[tuple[str, str], type[QueensSearch]] = {
    ("full boards", "none"): BruteForce,
    ("arrays", "none"): Queens,
    ("arrays", "mirror"): Mirror,
    ("bits", "none"): Bitboard,
    ("bits", "all"): BreadthFirst,
}


class Settings:
    """All that the kind asks of a variant's settings. Only a subclass has fields, which checkpoints record."""

    seeds_its_tree = False  # whether each seed gives another tree

    @property
    def is_shuffled(self) -> bool:
        """Whether the loop is to shuffle each node's options."""
        return False

    @property
    def is_random(self) -> bool:
        return self.seeds_its_tree or self.is_shuffled

    @property
    def uses_symmetry(self) -> bool:
        """Whether a solution stands for its `images` too."""
        return False

    def problem(self, n: int, seed: int) -> QueensSearch:
        raise NotImplementedError


@dataclass(frozen=True)
class RowByRow(Settings):
    """`test` is how attacks are found, and `order` is how a row tries its columns."""

    test: str = "full boards"
    symmetry: str = "none"
    order: str = "ascending"

    def __post_init__(self) -> None:
        check_choice("test", self.test, ("full boards", "arrays", "bits"))
        check_choice("symmetry", self.symmetry, ("none", "mirror", "all"))
        check_choice("order", self.order, ("ascending", "random"))
        if (self.test, self.symmetry) not in SEARCHES:
            raise InputError("symmetry = mirror needs test = arrays, and symmetry = all needs test = bits")

    @property
    def is_shuffled(self) -> bool:
        return self.order == "random"

    @property
    def uses_symmetry(self) -> bool:
        return self.symmetry != "none"

    def problem(self, n: int, seed: int) -> QueensSearch:
        return SEARCHES[self.test, self.symmetry](n)


@dataclass(frozen=True)
class Fewest(Settings):
    restarts: bool = False
    seeds_its_tree = True

    def __post_init__(self) -> None:
        check_choice("restarts", self.restarts, (False, True))

    def problem(self, n: int, seed: int) -> QueensSearch:
        return FewestOptions(n, seed)


_brute = Variant("brute-force", "row by row", None, "try every column in every row, and test full boards", RowByRow())
PRUNED = _brute.child("pruned", "skip the columns and diagonals that are taken", test="arrays")
BITBOARD = PRUNED.child("bitboard", "keep the columns and diagonals as bits", test="bits")
SYMMETRIC = BITBOARD.child("symmetric", "search one of each eight symmetric middles", symmetry="all")
_fewest = Variant("fewest-options", "fewest options", None, "fill the row with the fewest free squares", Fewest())
RESTARTS = _fewest.child("restarts", "start afresh when stuck, with new random columns", restarts=True)

VARIANTS = Variants(
    [
        PRUNED.child("random-order", "columns in an order drawn from the seed", order="random"),
        PRUNED.child("mirror", "keep the first queen in the left half, and count twice", symmetry="mirror"),
        SYMMETRIC,
        RESTARTS,
    ]
)
