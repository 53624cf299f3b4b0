"""What an explanation is made of."""

from dataclasses import dataclass, field

GUESS = "guess"


@dataclass(frozen=True)
class Step:
    """One deduction, or one guess, in an `Explanation`.

    Cells are numbered from 0, row by row, and digits count from 1.

    Attributes:
        technique: The name of the technique, such as "XY-wing", or "guess".
        text: The reasoning, in words.
        rating: The step's difficulty, on Sudoku Explainer's scale.
        placed: The digits that the step places, as `(cell, digit)` pairs.
        removed: The candidates that the step rules out, as `(cell, digit)` pairs. This leaves out those that a
            placement removes from its own cell, row, column and box.
        cells: The cells that form the technique's pattern.
    """

    technique: str
    text: str
    rating: float
    placed: tuple[tuple[int, int], ...]
    removed: tuple[tuple[int, int], ...]
    cells: tuple[int, ...]


@dataclass(frozen=True)
class Explanation:
    """The steps that solve a puzzle, as returned by `explain`. Printing it shows them, numbered.

    Unless `status` is "solved", `rating` and `hardest` describe only the steps that were found, and not the puzzle.

    Attributes:
        steps: Each `Step`, in order.
        status: "solved", "no_solution", "several_solutions" or "time_limit".
        conclusion: The outcome in words, such as "Solved in 58 steps, with no guess. Rating 4.2 (XY-wing)."
    """

    steps: tuple[Step, ...] = field(repr=False)
    status: str
    conclusion: str

    @property
    def is_complete(self) -> bool:
        """Whether the steps fill the grid, perhaps with guesses."""
        return self.status == "solved"

    @property
    def guesses(self) -> int:
        """The number of steps that are guesses."""
        return sum(step.technique == GUESS for step in self.steps)

    @property
    def rating(self) -> float:
        """The rating of the hardest step, or 0.0 if there are no steps."""
        return max((step.rating for step in self.steps), default=0.0)

    @property
    def hardest(self) -> str:
        """The technique of the hardest step, or "none" if there are no steps."""
        return max(self.steps, key=lambda step: step.rating).technique if self.steps else "none"

    def __str__(self) -> str:
        return "\n".join([*map(numbered, range(1, len(self.steps) + 1), self.steps), self.conclusion])


def numbered(number: int, step: Step) -> str:
    return f"{number}. {step.technique[0].upper()}{step.technique[1:]} ({step.rating:.1f}): {step.text}"
