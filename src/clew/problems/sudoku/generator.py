"""New puzzles: take a random full grid, and blank its cells in a random order while one solution remains."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from time import perf_counter
from typing import Any

import numpy as np

from clew.errors import InputError, check_choice
from clew.problems.sudoku.answers import EXHAUSTED, INTERRUPTED, Answers, Block
from clew.problems.sudoku.checker import are_solutions
from clew.problems.sudoku.grid import Grid, usual_symbols
from clew.problems.sudoku.shape import Box, Shape, checked_box, shape_of
from clew.problems.sudoku.techniques import checked_level
from clew.problems.sudoku.techniques import difficulty as difficulty_of
from clew.problems.sudoku.variants import VECTOR, solver_for, variant_for
from clew.running.limits import Limits
from clew.running.request import Request

# The moves that must take the pattern of givens to itself.
SYMMETRIES: dict[str, tuple[Any, ...]] = {
    "none": (),
    "rotate-180": (np.flip,),
    "rotate-90": (np.rot90,),
    "mirror": (np.fliplr,),
    "flip": (np.flipud,),
    "diagonal": (np.transpose,),
}
# Proved minimums; 17 is McGuire, Tugemann and Civario's. Any grid needs all of its digits but one.
FEWEST_GIVENS = {4: 4, 6: 8, 9: 17}
PATIENCE = 30  # seconds without a new puzzle, when there is no time limit
GRIDS_AT_ONCE = 128


class Generator(Iterator[Grid]):
    """An endless iterator of new puzzles, each a `Grid` with exactly one solution.

    The same arguments always give the same puzzles.

    Args:
        side: The number of cells in a row. The default is 9, or the side that `box` implies.
        box: The rows and columns of a box, such as "2x3" or `(2, 3)`. By default boxes are as square as possible.
        blanks: The exact number of blank cells. By default each puzzle is minimal: removing any given would allow a
            second solution. With a symmetry, that holds for each symmetric set of givens instead.
        symmetry: The symmetry of the pattern of givens: "none", "rotate-180", "rotate-90", "mirror" (left to right),
            "flip" (top to bottom) or "diagonal".
        difficulty: The level that each puzzle must have: "singles", "locked-candidates", "pairs-and-triples" or
            "guessing". The names "easy", "medium", "hard" and "expert" mean the same four. By default any level will
            do.
        seed: The seed of the random choices. Change it to get other puzzles.
        time: The most seconds to spend on generating, over all the puzzles.

    Raises:
        InputError: If the request is known to be impossible, such as 70 blanks in a 9x9 grid.
        TimeoutError: While iterating, once `time` has run out. With no `time`, after 30 s without a new puzzle.
    """

    def __init__(
        self,
        side: int | None = None,
        *,
        box: Box = None,
        blanks: int | None = None,
        symmetry: str = "none",
        difficulty: str | None = None,
        seed: int | None = 0,
        time: float | None = None,
    ) -> None:
        self._shape = shape = shape_of(math.prod(checked_box(box) or (3, 3)) if side is None else side, box)
        check_choice("symmetry", symmetry, SYMMETRIES)
        self._orbits = _orbits(shape, symmetry)
        self._level = None if difficulty is None else checked_level(difficulty)
        self._blanks = blanks
        self._check_blanks(symmetry)
        self._time = Limits.checked(time, None, None).time
        self._time_left = self._time
        self._random = np.random.default_rng((seed or 0) % 2**63)
        self._variant = variant_for(shape, None)
        self._candidates: list[Any] = []
        self._deadline = math.inf

    def _check_blanks(self, symmetry: str) -> None:
        shape, blanks = self._shape, self._blanks
        if blanks is None:
            return
        fewest = FEWEST_GIVENS.get(shape.side, shape.side - 1)
        if not hasattr(blanks, "__index__") or not 0 <= blanks <= shape.cells - fewest:
            raise InputError(
                f"a {shape.side}x{shape.side} puzzle with one solution has at least {fewest} givens, "
                f"so from 0 to {shape.cells - fewest} blanks, not {blanks!r}"
            )
        reachable = 1
        for size in self._orbits.sum(axis=1).tolist():
            reachable |= reachable << size
        if not reachable >> int(blanks) & 1:
            raise InputError(f"no pattern of {blanks} blanks has the symmetry {symmetry}")

    def __next__(self) -> Grid:
        solver_for(self._shape, self._variant)  # compiling is off the clock
        self._deadline = perf_counter() + (PATIENCE if self._time == math.inf else self._time_left)
        try:
            while True:
                self._check_time()
                if not self._candidates:
                    self._candidates = self._dug(self._full_grids())[::-1].tolist()
                    continue
                puzzle = Grid(self._shape, tuple(self._candidates.pop()))
                if self._level is None or difficulty_of(puzzle) == self._level:
                    return puzzle
        finally:
            self._time_left = self._deadline - perf_counter()

    def _follow(self, other: "Generator") -> None:
        """Have only the time that the other has left."""
        self._time_left = other._time_left

    def _check_time(self) -> None:
        if perf_counter() >= self._deadline:
            spent = f"{PATIENCE} s without a new puzzle" if self._time == math.inf else f"{self._time:g} s"
            raise TimeoutError(f"stopped at the time limit, after {spent}")

    def _search(self, givens: Any, limit: int) -> Answers:
        shape = self._shape
        request = Request(goal="count", time=max(0, self._deadline - perf_counter()), limit=limit)
        block = Block(shape, usual_symbols(shape.side), givens, np.zeros(len(givens)))
        answers = solver_for(shape, self._variant).search_all(block, request)
        if (answers.status == INTERRUPTED).any():
            raise KeyboardInterrupt
        self._check_time()
        return answers

    def _full_grids(self) -> Any:
        """Boxes that share no line are filled at random, the solver does the rest, and the lines are shuffled."""
        shape, random = self._shape, self._random
        count = GRIDS_AT_ONCE if self._variant is VECTOR else 1
        givens = np.zeros((count, shape.cells), np.uint8)
        for box in range(min(shape.box_height, shape.box_width)):
            digits = np.tile(np.arange(1, shape.side + 1), (count, 1))
            givens[:, shape.bands[0][box, :, box].ravel()] = random.permuted(digits, axis=1)
        answers = self._search(givens, 1)
        grids = answers.grids[answers.solutions > 0].reshape(-1, shape.side, shape.side)
        for grid in grids:
            rows, columns = (
                random.permutation(random.permuted(np.arange(shape.side).reshape(-1, size), axis=1)).ravel()
                for size in (shape.box_height, shape.box_width)
            )
            grid[:] = random.permutation(shape.side)[grid[rows][:, columns] - 1] + 1
        return grids.reshape(-1, shape.cells)

    def _dug(self, grids: Any) -> Any:
        """All the grids are dug in step, so that the solver gets them as a batch."""
        puzzles, wanted = grids.copy(), self._shape.cells if self._blanks is None else self._blanks
        orders = self._random.permuted(np.tile(np.arange(len(self._orbits)), (len(grids), 1)), axis=1)
        for orbits in orders.T:
            trials = puzzles * ~self._orbits[orbits]
            tried = np.flatnonzero((trials == 0).sum(axis=1) <= wanted)
            answers = self._search(trials[tried], 2)
            kept = tried[(answers.solutions == 1) & (answers.status == EXHAUSTED)]
            puzzles[kept] = trials[kept]
        if not are_solutions(self._shape, grids, puzzles).all():
            raise RuntimeError("the generator made an illegal grid")
        return puzzles if self._blanks is None else puzzles[(puzzles == 0).sum(axis=1) == wanted]


def _orbits(shape: Shape, symmetry: str) -> Any:
    """A mask for each set of cells that are blanked together."""
    leaders = np.arange(shape.cells).reshape(shape.side, shape.side)
    for move in SYMMETRIES[symmetry] * 3:  # a cell has at most three images
        leaders = np.minimum(leaders, move(leaders))
    return np.unique(leaders)[:, None] == leaders.ravel()


def generate(side: int | None = None, **keywords: Any) -> Grid:
    """Return a new puzzle with exactly one solution, as in `generate(blanks=45, seed=1)`.

    Takes the arguments of `Generator`, and returns that generator's first puzzle. The same arguments always give the
    same puzzle, so change `seed` to get another.
    """
    return next(Generator(side, **keywords))


def of_each_level(
    levels: Sequence[str | None], count: int, side: int | None = None, *, time: float | None = None, **keywords: Any
) -> Iterator[Grid]:
    """`count` puzzles of each level in turn: those that a `Generator` gives for that level alone.

    `time` is for making all of them.
    """
    generators = [Generator(side, difficulty=level, time=time, **keywords) for level in levels]

    def puzzles() -> Iterator[Grid]:
        for before, generator in pairwise([generators[0], *generators]):
            generator._follow(before)
            yield from (next(generator) for _ in range(count))

    return puzzles()  # a bad request is refused by now, before any output
