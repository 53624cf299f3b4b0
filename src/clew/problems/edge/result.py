"""What an edge-matching solver reports."""

from dataclasses import dataclass, field, fields
from typing import Any

from clew.methods.estimate import Estimate
from clew.problems.edge.formats.urls import bucas_url, fits_in_letters
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.puzzle import Puzzle
from clew.running.result import Result


@dataclass(frozen=True, kw_only=True, repr=False)
class Remarks:
    """With a corner fixed, each solution stands for so many `turns`.

    Beside a profile, `theory` has the nodes that the complex theory expects. `theory_note` says of what, or why not.
    """

    turns: int | None = None
    theory: tuple[float, ...] | None = field(default=None, repr=False)
    theory_note: str | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True, repr=False)
class EdgeEstimate(Remarks, Estimate):
    """The `clew.Estimate` of an edge-matching count, as returned by `estimate`.

    Attributes:
        turns: With `fix_corner`, the number of rotations of the board that each solution stands for. Otherwise `None`.
        theory: With a profile, the number of nodes at each depth that Brendan Owen's "complex theory" predicts, or
            `None` if the theory doesn't apply.
        theory_note: What `theory` describes, or why there is none.
    """

    def _remarks(self) -> list[str]:
        fixed = f"a corner is fixed, so each solution stands for {self.turns} turns of the board"
        return super()._remarks() + [fixed] * bool(self.turns)


@dataclass(frozen=True, kw_only=True, repr=False)
class EdgeResult(Remarks, Result):
    """The `clew.Result` of an edge-matching search, with the best board that it found.

    `solution` is a perfect `Board`, or `None` if none was found, and `score` is the score of `board`. `max_depth` and
    `depth_at_stop` count filled cells, including the pinned ones.

    Attributes:
        variant: The name of the variant that ran.
        board: The best `Board` found, which may have breaks or empty cells.
        breaks: The number of mismatched joins on `board`.
        turns: With `fix_corner`, the number of rotations of the board that each solution stands for. Otherwise `None`.
        theory: With a profile, the number of nodes at each depth that Brendan Owen's "complex theory" predicts, or
            `None` if the theory doesn't apply.
        theory_note: What `theory` describes, or why there is none.
    """

    variant: str
    board: Board
    breaks: int

    @property
    def url(self) -> str | None:
        """A link that shows `board` in the viewer at e2.bucas.name, or `None` if the board has a colour above 25."""
        return bucas_url(self.board) if fits_in_letters(self.board) else None

    def statistics(self) -> dict[str, Any]:
        """Return the statistics as a dict, with the board's size, score, placements and URL."""
        board = self.board
        remarks = {entry.name: getattr(self, entry.name) for entry in fields(Remarks) if getattr(self, entry.name)}
        return super().statistics() | {
            "variant": self.variant,
            "name": board.name,
            "width": board.width,
            "height": board.height,
            "score": board.score,
            "max_score": board.max_score,
            "breaks": board.breaks,
            "placed": board.placed,
            "board": list(board.placements or ()),
            "url": self.url,
            **remarks,
        }

    def _outcome(self) -> str:
        if self.turns:
            return f"{super()._outcome()} with a corner fixed, each of which stands for {self.turns}"
        return super()._outcome() + f", best score {self.board.score} of {self.board.max_score}" * (not self.solutions)

    def _on_card(self) -> dict[str, Any]:
        """`board` shows all that `solution` and `best` would."""
        rest = {name: value for name, value in super()._on_card().items() if name not in ("solution", "best")}
        return {"board": self.board} | rest


def checked(board: Board, puzzle: Puzzle, variant: str, perfect: bool = False) -> Board:
    """Every board from a solver passes through here, and `board` shares no code with any of them."""
    if faults := board.faults(puzzle):
        raise RuntimeError(f"{variant} returned an illegal board: {faults[0]}")
    if perfect and not board.is_perfect:
        raise RuntimeError(f"{variant} returned as a solution a board that scores {board.score}")
    return board


def with_board(result: Result, variant: str, board: Board, **changes: Any) -> EdgeResult:
    values: dict[str, Any] = (
        {entry.name: getattr(result, entry.name) for entry in fields(Result)} | {"score": board.score} | changes
    )
    return EdgeResult(**values, variant=variant, board=board, breaks=board.breaks)
