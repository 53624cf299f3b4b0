"""All that the kind and its methods ask of a variant's settings."""

from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from clew.problems.edge.best.effort import Effort


class Settings:
    """The defaults suit a method that improves a full board. Only a subclass has fields, which checkpoints record."""

    has_tree = False  # whether it searches a fixed tree, which `Tree` then makes
    takes_width = False  # whether it defines `with_width`

    @property
    def fills_the_board(self) -> bool:
        """Whether it runs as `BestBoard`, and not as one search of its tree."""
        return True

    @property
    def meets_each_solution_once(self) -> bool:
        """Whether it can count and list."""
        return False

    @property
    def is_random(self) -> bool:
        """Whether it uses the seed."""
        return True

    def improve(self, effort: "Effort") -> None:
        """Offer the effort better boards, for as long as it goes on."""
        raise NotImplementedError

    def with_width(self, width: int) -> Self:
        """As the keyword `width` changes them."""
        raise NotImplementedError
