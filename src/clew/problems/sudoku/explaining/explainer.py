"""Takes the easiest step that there is, again and again."""

from collections.abc import Iterator
from dataclasses import replace

from clew.problems.sudoku.explaining.counting import SolutionFinder
from clew.problems.sudoku.explaining.effort import Effort, OutOfTime, OutOfWork
from clew.problems.sudoku.explaining.ladder import LADDER, NEEDS_ONE_SOLUTION
from clew.problems.sudoku.explaining.masks import members
from clew.problems.sudoku.explaining.position import Position
from clew.problems.sudoku.explaining.steps import GUESS, Explanation, Step
from clew.problems.sudoku.grid import Grid
from clew.text import counted

GUESS_RATING = 11.0


class Explainer:
    """Iterating gives each step as it is found. `explanation` is what there is so far.

    A solver first tells whether there is one solution. A caller who has proved that may give the `solution`.
    With `only_rates`, the steps end as soon as the rating is known.
    """

    def __init__(
        self, puzzle: Grid, time: float | None = None, only_rates: bool = False, solution: Grid | None = None
    ) -> None:
        self._puzzle, self._time, self._only_rates = puzzle, time, only_rates
        self._solutions = [solution] if solution else []
        self._steps: list[Step] = []
        self._status = "interrupted"

    def finish(self) -> Explanation:
        for _ in self:
            pass
        return self.explanation

    def __iter__(self) -> Iterator[Step]:
        try:
            finder = SolutionFinder(self._time)
            self._solutions = self._solutions or finder.solutions(self._puzzle)
            if self._solutions:
                yield from self._steps_on(Position(self._puzzle, Effort(finder.time_left)))
            self._status = ("no_solution", "solved", "several_solutions")[len(self._solutions)]
        except OutOfTime:
            self._status = "time_limit"

    def _steps_on(self, board: Position) -> Iterator[Step]:
        if self._only_rates and len(self._solutions) > 1:
            return
        while board.empty and (step := self._next_step(board)):
            self._verify(step)
            board.apply(step)
            self._steps.append(step)
            yield step
            if self._only_rates and step.technique == GUESS:
                return

    def _next_step(self, board: Position) -> Step | None:
        is_unique = len(self._solutions) == 1
        excuse = "None of clew's techniques applies"
        board.effort.begin_step()
        try:
            for technique in LADDER:
                board.effort.check()
                if (is_unique or technique not in NEEDS_ONE_SOLUTION) and (step := technique(board)):
                    return step
        except OutOfWork:
            excuse = "The search for a deduction has reached its limit of work"
        return self._guess(board, excuse) if is_unique else None

    def _guess(self, board: Position, excuse: str) -> Step:
        cell = min(members(board.empty), key=lambda cell: board.candidates[cell].bit_count())
        value = self._solutions[0].cells[cell]
        text = (
            f"{excuse}, so this is a guess and not a deduction. "
            f"The candidates of {board.cell(cell)} are {board.digits(board.candidates[cell])}. "
            f"Take {board.symbols[value - 1]}, which is what the solution has there."
        )
        return Step(GUESS, text, GUESS_RATING, ((cell, value),), (), (cell,))

    def _verify(self, step: Step) -> None:
        for solution in self._solutions:
            places_wrongly = any(solution.cells[cell] != value for cell, value in step.placed)
            if places_wrongly or any(solution.cells[cell] == value for cell, value in step.removed):
                raise RuntimeError(f"a bug in clew: in {self._puzzle}, a solution contradicts this step: {step.text}")

    @property
    def explanation(self) -> Explanation:
        so_far = Explanation(tuple(self._steps), self._status, "")
        return replace(so_far, conclusion=self._conclusion(so_far))

    def _conclusion(self, so_far: Explanation) -> str:
        count = len(so_far.steps)
        steps = counted(count, "step")
        if so_far.status == "no_solution":
            return f"The puzzle has no solution{f': {clash}' if (clash := self._puzzle.clash()) else ''}."
        if so_far.status == "solved":
            if not count:
                return "The grid is already full."
            guesses = {0: "no guess", 1: "1 guess"}.get(so_far.guesses, f"{so_far.guesses} guesses")
            return f"Solved in {steps}, with {guesses}. Rating {so_far.rating:.1f} ({so_far.hardest})."
        several = self._difference() + " The steps hold in all of them." * bool(count) if self._solutions[1:] else ""
        if so_far.status == "several_solutions":
            return several
        stop = "Stopped at the time limit" if so_far.status == "time_limit" else "Interrupted"
        if not self._solutions:
            return f"{stop}, before it was known whether the puzzle has exactly one solution."
        return f"{stop}, after {steps}. {several}".strip()

    def _difference(self) -> str:
        first, second = (solution.cells for solution in self._solutions)
        cell = next(cell for cell in range(len(first)) if first[cell] != second[cell])
        one, other = (self._puzzle.symbols[value - 1] for value in sorted((first[cell], second[cell])))
        name = self._puzzle.shape.cell_name(cell)
        return f"The puzzle has several solutions: {name} is {one} in one, and {other} in another."
