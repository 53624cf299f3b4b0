"""What every sudoku solver offers."""

from collections.abc import Callable
from typing import Any

from clew.problems.sudoku.answers import INTERRUPTED, Answers, Block, SudokuResult
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.shape import Shape
from clew.problems.sudoku.textbook import Sudoku
from clew.running.budget import Budget
from clew.running.compiled import executor_for
from clew.running.cursor import Cursor
from clew.running.executors import Step
from clew.running.request import Request
from clew.running.result import Result
from clew.running.traversal import Traversal


class Solver:
    """Made once for a shape, and used for one puzzle after another, by one thread."""

    compiled = False
    puzzles_at_once = 4  # in a batch

    def __init__(self, shape: Shape, settings: Any, compiled: bool | None = None) -> None:
        self.shape, self.settings, self.wants_compiled = shape, settings, compiled
        self.compile_seconds = 0.0

    def search(self, puzzle: Grid, seed: int, budget: Budget) -> Result:
        """The givens don't clash."""
        raise NotImplementedError

    def search_all(self, block: Block, request: Request) -> Answers:
        """The request's limits are for each puzzle."""
        answers = Answers.empty(len(block), self.shape.cells)
        for index in range(len(block)):
            puzzle = block.puzzle(index)
            clash = puzzle.clash()
            result = SudokuResult.of_clash(clash) if clash else self.search(puzzle, request.seed, request.budget())
            answers.store(index, result)
            if answers.status[index] == INTERRUPTED:
                answers.status[index:] = INTERRUPTED
                break
        return answers

    def unreported_compile_seconds(self) -> float:
        seconds, self.compile_seconds = self.compile_seconds, 0.0
        return seconds

    def kernel(self, function: Callable[[Any], int], state: Any) -> Step:
        executor = executor_for(self.wants_compiled)
        step = executor.bind(function, state)
        self.compiled, self.compile_seconds = executor.is_compiled, executor.compile_seconds
        return step


class TreeSolver(Solver):
    """A `Problem` on the loop. It is made for the first puzzle, and loaded with each of the rest."""

    settings: "TreeSettings"
    _cursor: Cursor | None = None

    def search(self, puzzle: Grid, seed: int, budget: Budget) -> Result:
        if self._cursor is None:
            self._cursor = Cursor(self.settings.problem(puzzle), Request(goal="count", compiled=self.wants_compiled))
            executor = self._cursor.executor
            self.compiled, self.compile_seconds = executor.is_compiled, executor.compile_seconds

        def load(problem: Sudoku) -> None:
            problem.load(puzzle)

        self._cursor.reload(load)
        return Traversal(self._cursor, budget).finish()


class Settings:
    """The base of each variant's settings, which says what its solver can do."""

    counts = is_random = True
    is_tree = False  # whether the solver is a plain search of `TreeSettings.problem`

    @property
    def largest_side(self) -> int | None:
        """Of the grids that its solver takes, if it doesn't take all."""
        return None

    def solver(self) -> type[Solver]:
        raise NotImplementedError


class TreeSettings(Settings):
    """Those of a variant that searches a fixed tree, which can be listed, traced and checked."""

    is_tree, is_random = True, False

    def problem(self, puzzle: Grid) -> Sudoku:
        raise NotImplementedError

    def solver(self) -> type[Solver]:
        return TreeSolver
