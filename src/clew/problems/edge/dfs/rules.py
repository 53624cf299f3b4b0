"""What a tree search for edge matching may do, worked out for one puzzle."""

from collections.abc import Sequence
from dataclasses import dataclass

from clew.problems.edge.model.puzzle import Puzzle


@dataclass(frozen=True)
class Rules:
    puzzle: Puzzle
    cells: Sequence[int]  # the open ones, in order
    ranking: Sequence[int]  # every code, in the value order
    budgets: Sequence[int]  # the most breaks, by cells filled, pins included
    per_cell: int = 1
    twins_as_one: bool = False
