"""What every way of solving offers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any

from clew.problems.sudoku.answers import INTERRUPTED, Answers, Block, SudokuResult
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.shape import Shape
from clew.running.limits import Limits
from clew.running.result import Result
from clew.running.search import Progress, Search


@dataclass(frozen=True)
class Request:
    """What is asked of each puzzle."""

    limits: Limits
    seed: int = 0
    progress: Progress | None = None


class Method:
    """Made once for a shape, and used for one puzzle after another, by one thread."""

    compiled = False
    puzzles_at_once = 4  # in a batch

    def __init__(self, shape: Shape, settings: Any, compiled: bool | None = None) -> None:
        self.shape, self.settings, self.wants_compiled = shape, settings, compiled
        self.compile_seconds = 0.0

    def search(self, puzzle: Grid, request: Request) -> Result:
        """The givens don't clash."""
        raise NotImplementedError

    def search_all(self, block: Block, request: Request) -> Answers:
        answers = Answers.empty(len(block), self.shape.cells)
        for index in range(len(block)):
            puzzle = block.puzzle(index)
            clash = puzzle.clash()
            answers.store(index, SudokuResult.of_clash(clash) if clash else self.search(puzzle, request))
            if answers.status[index] == INTERRUPTED:
                answers.status[index:] = INTERRUPTED
                break
        return answers

    def unreported_compile_seconds(self) -> float:
        seconds, self.compile_seconds = self.compile_seconds, 0.0
        return seconds

    def kernel(self, function: Callable[[Any], int], make: Callable[[Shape], Any]) -> tuple[Any, Callable[[], int]]:
        """A new object, and the function on it as machine code."""
        from clew.native.kernel import Kernel  # loads LLVM

        began = perf_counter()
        state = make(self.shape)
        self.compiled = self.wants_compiled is not False
        call = Kernel(function, state) if self.compiled else partial(function, state)
        self.compile_seconds += perf_counter() - began
        return state, call


class TreeMethod(Method):
    """A `Problem` on the engine. `settings.problem` makes it."""

    _search: Search | None = None

    def search(self, puzzle: Grid, request: Request) -> Result:
        if self._search is None:
            self._search = Search(self.settings.problem(puzzle), compiled=self.wants_compiled)
            self.compiled, self.compile_seconds = self._search.result.compiled, self._search.result.compile_seconds
        self._search._start_over(lambda problem: problem.load(puzzle))
        limits = request.limits
        return self._search.run(time=limits.time, nodes=limits.nodes, limit=limits.solutions, progress=request.progress)
