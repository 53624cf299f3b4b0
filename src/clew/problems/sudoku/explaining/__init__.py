"""A puzzle solved as a person would solve it, always by the easiest step that there is, and its rating."""

from typing import Any

from clew.errors import InputError
from clew.problems.sudoku.explaining.steps import Explanation, Step
from clew.problems.sudoku.formats.values import as_grid

__all__ = ["Explanation", "Step", "explain", "rating"]


def explain(puzzle: Any, *, time: float | None = None) -> Explanation:
    """Solve a puzzle as a person would, always by the easiest technique that applies, and return the steps.

    Print the `Explanation` to read them. Its `status` says whether the puzzle was solved, has no solution or has
    several, or whether the limit of `time` seconds ran out first.
    """
    from clew.problems.sudoku.explaining.explainer import Explainer  # other commands need none of the techniques

    return Explainer(as_grid(puzzle), time).finish()


def rating(puzzle: Any) -> float:
    """Return the rating of the puzzle's hardest step, on Sudoku Explainer's scale.

    For example, a hidden single in a box rates 1.2, an XY-wing 4.2, and a step that needs a guess 11.0.

    Raises:
        InputError: Unless the puzzle has exactly one solution.
    """
    from clew.problems.sudoku.explaining.explainer import Explainer

    explanation = Explainer(as_grid(puzzle), only_rates=True).finish()
    if explanation.status != "solved":
        raise InputError(f"only a puzzle with one solution has a rating. {explanation.conclusion}")
    return explanation.rating
