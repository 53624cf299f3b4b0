"""Many puzzles: in order, in constant memory, on several cores."""

import queue
import threading
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from clew.errors import InputError
from clew.problems.sudoku.answers import BAD_INPUT, EXHAUSTED, INTERRUPTED, STATUSES, Answers, Block, SudokuResult
from clew.problems.sudoku.checker import are_solutions, checked
from clew.problems.sudoku.formats.values import as_blocks
from clew.problems.sudoku.kind import SUDOKU
from clew.problems.sudoku.variants import ByASolver, solver_for, variant_for
from clew.problems.variants import Variant
from clew.running.cores import checked_workers
from clew.running.interrupts import stop_with
from clew.running.request import Request

WAITING_FOR_EACH_WORKER = 3


class Batch(Iterator[SudokuResult]):
    """A lazy iterator with a `SudokuResult` for each puzzle, as returned by `solve_many` and `count_many`.

    The results come in the order of the puzzles, which are solved as you read. The limits `time`, `nodes` and `limit`
    apply to each puzzle separately. A puzzle that can't be read gets the status "bad_input", and the rest go on.
    """

    def __init__(
        self,
        blocks: Iterable[Block],
        variant: str | Variant | None = None,
        *,
        time: float | None = None,
        nodes: int | None = None,
        limit: int | None = None,
        seed: int | None = None,
        workers: int | str | None = None,
    ) -> None:
        self._request = Request(goal="count", time=time, nodes=nodes, limit=limit, seed=seed or 0)
        self._variant = SUDOKU.find(variant) if variant else None
        if self._variant:
            ByASolver(self._variant).check(self._request)
            for name in self._variant.search:
                raise InputError(f"{self._variant.name} sets {name}, which is for one puzzle, and this is a batch")
        self._workers = checked_workers(workers)
        self._has_begun = False
        self.limit = self._request.limits.solutions
        self.compile_seconds = 0.0
        self.compiled = False
        pieces = (piece for block in blocks for piece in self._pieces(block))
        self.answered = self._here(pieces) if self._workers == 1 else self._on_threads(pieces)
        self._results = (self.result(*part, index) for part in self.answered for index in range(len(part[0])))

    def close(self) -> None:
        """Stop the workers that are solving puzzles ahead. Call this if you stop reading a batch before its end."""
        self.answered.close()

    def __next__(self) -> SudokuResult:
        self._has_begun = True
        return next(self._results)

    def arrays(self) -> dict[str, Any]:
        """Solve the whole batch, and return the results as a dict of NumPy arrays. This is far faster than iterating.

        Each statistic, such as "status", "solutions" or "nodes", is an array with an entry for each puzzle. "solution"
        has the shape `(puzzles, side, side)`, with a grid of zeros where no solution was found.

        Raises:
            InputError: If some results have already been read, or the puzzles are of different sizes.
        """
        if self._has_begun:
            raise InputError("arrays() gives a whole batch, and some of this one has been read")
        parts = list(self.answered)
        sides = {block.shape.side for block, _ in parts if not block.fault} or {9}
        if len(sides) > 1:
            raise InputError(f"one array can't hold grids of sides {' and '.join(map(str, sorted(sides)))}")
        side = sides.pop()
        blank = Answers.empty(1, side * side).grids
        whole = Answers.joined(
            [
                Answers.empty(0, side * side),
                *(replace(answers, grids=blank) if block.fault else answers for block, answers in parts),
            ]
        )
        arrays = {name: value for name, value in vars(whole).items() if name not in ("grids", "extras")}
        return arrays | {"status": np.array(STATUSES)[whole.status], "solution": whole.grids.reshape(-1, side, side)}

    def result(self, block: Block, answers: Answers, index: int) -> SudokuResult:
        is_refuted = answers.status[index] == EXHAUSTED and not answers.solutions[index]
        reason = block.fault or (block.puzzle(index).clash() if is_refuted else None)
        return answers.result(index, block, reason=reason, compiled=self.compiled)

    def _pieces(self, block: Block) -> Iterator[Block]:
        if block.fault:
            yield block
            return
        try:
            most = variant_for(block.shape, self._variant).settings.solver().puzzles_at_once
        except InputError as error:
            yield from (Block.of_fault(str(error), line) for line in block.lines)
            return
        size = min(most, max(16, -(-len(block) // self._workers)))
        for start in range(0, len(block), size):
            yield replace(block, givens=block.givens[start : start + size], lines=block.lines[start : start + size])

    def _answer(self, block: Block) -> tuple[Block, Answers]:
        if block.fault:
            answers = Answers.empty(1, block.shape.cells)
            answers.status[0] = BAD_INPUT
            return block, answers
        solver = solver_for(block.shape, variant_for(block.shape, self._variant))
        answers = solver.search_all(block, self._request)
        self.compiled = solver.compiled
        self.compile_seconds = max(self.compile_seconds, solver.unreported_compile_seconds())
        doubtful = ~are_solutions(block.shape, answers.grids, block.givens) | bool(block.marks)
        for index in np.flatnonzero(doubtful & (answers.solutions > 0)).tolist():
            checked(block.puzzle(index).filled(answers.grids[index]), block.puzzle(index))
        return block, answers

    def _here(self, pieces: Iterator[Block]) -> Generator[tuple[Block, Answers], None, None]:
        for part in map(self._answer, pieces):
            yield part
            if (part[1].status == INTERRUPTED).any():
                raise KeyboardInterrupt

    def _on_threads(self, pieces: Iterator[Block]) -> Generator[tuple[Block, Answers], None, None]:
        """Reading has a thread of its own, so that answers come out while the input is still slow to arrive."""
        waiting: queue.Queue[Future[Any] | BaseException | None] = queue.Queue(WAITING_FOR_EACH_WORKER * self._workers)
        stop = threading.Event()
        pool = ThreadPoolExecutor(self._workers, "clew sudoku", stop_with, (stop,))

        def feed() -> None:
            try:
                for piece in pieces:
                    waiting.put(pool.submit(self._answer, piece))
                waiting.put(None)
            except BaseException as error:
                waiting.put(error)

        threading.Thread(target=feed, name="clew sudoku reader", daemon=True).start()
        try:
            while (item := waiting.get()) is not None:
                if isinstance(item, BaseException):
                    raise item
                try:
                    part = item.result()
                except KeyboardInterrupt:
                    stop.set()
                    yield item.result()  # with the answers that it has so far
                    raise
                yield part
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
            while not waiting.empty():  # so that the reader can end
                waiting.get()


def solve_many(puzzles: Any, variant: str | Variant | None = None, **keywords: Any) -> Batch:
    """Solve many puzzles, and return a lazy `Batch` with a result for each.

    Args:
        puzzles: An iterable of puzzles, a NumPy array of them, or the `Path` of a file. A string is read as the
            puzzles' own text, and not as a file name.
        variant: The algorithm to use. The default is the fastest for each puzzle's size.
        **keywords: `time`, `nodes` and `limit`, which apply to each puzzle, and `seed` and `workers`, all as in
            `clew.solve`. `box` and `symbols` are as in `as_grid`.
    """
    limit = 1 if keywords.get("limit") is None else keywords["limit"]
    return count_many(puzzles, variant, **{**keywords, "limit": limit})


def count_many(
    puzzles: Any, variant: str | Variant | None = None, *, box: Any = None, symbols: str | None = None, **keywords: Any
) -> Batch:
    """Count the solutions of many puzzles, and return a lazy `Batch` with a result for each.

    Takes the same arguments as `solve_many`. To test which puzzles have exactly one solution, give `limit=2`.
    """
    return Batch(as_blocks(puzzles, box, symbols), variant, **keywords)
