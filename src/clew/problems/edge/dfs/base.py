"""What the readable searches share, so that they can be checked and traced."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from clew.core.problem import Problem
from clew.problems.edge.drawing.picture import EdgePicture
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.puzzle import Puzzle
from clew.protocols import Shared


@dataclass(frozen=True)
class Boards(Shared):
    """`at` gives the board that a path stands for."""

    puzzle: Puzzle
    at: Callable[[Sequence[int]], Board]


class EdgeProblem(Problem, arithmetic="wrap"):
    """A solution is a path."""

    boards: Boards

    def _picture(self) -> EdgePicture:
        return EdgePicture(self)

    def valid(self, path: Sequence[int]) -> bool:
        board = self.boards.at(path)
        return board.is_perfect and not board.faults(self.boards.puzzle)
