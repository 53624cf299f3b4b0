"""Puzzles and their answers, singly and as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from clew.problems.sudoku.grid import Grid, Symbols
from clew.problems.sudoku.shape import Shape
from clew.running.result import Result

STATUSES = ("running", "solved", "exhausted", "time_limit", "node_limit", "interrupted", "gave_up", "bad_input")
RUNNING, SOLVED, EXHAUSTED, TIME_LIMIT, NODE_LIMIT, INTERRUPTED, GAVE_UP, BAD_INPUT = range(len(STATUSES))
COUNTERS = ("solutions", "nodes", "attempts", "backtracks", "max_depth", "depth_at_stop")


@dataclass(frozen=True, kw_only=True, repr=False)
class SudokuResult(Result):
    """The `clew.Result` of a sudoku search, whose `solution` is a `Grid`, or `None` if none was found.

    Attributes:
        reason: A message that names the givens that clash, or says what is wrong with the input. Otherwise `None`.
        closest: For the genetic variants, the best grid found, which may break the rules.
        history: For the genetic variants, the best `score` in each generation.
    """

    reason: str | None = None
    closest: Grid | None = None
    history: tuple[int, ...] | None = field(default=None, repr=False)

    @classmethod
    def of(cls, status: str, **known: Any) -> "SudokuResult":
        nothing = dict.fromkeys(COUNTERS, 0) | {"seconds": 0.0, "compile_seconds": 0.0, "compiled": False}
        return cls(status=status, **(nothing | known))  # type: ignore[arg-type]

    @classmethod
    def of_clash(cls, clash: str) -> "SudokuResult":
        return cls.of("exhausted", nodes=1, reason=clash)


@dataclass(frozen=True)
class Block:
    """Consecutive puzzles of one shape, a row of `givens` each, and the line on which each starts.

    A puzzle with pencil marks has a block to itself, and so has a `fault`: a line that holds no puzzle.
    """

    shape: Shape
    symbols: Symbols
    givens: Any
    lines: Any
    marks: tuple[int, ...] | None = None
    fault: str | None = None

    @classmethod
    def of(cls, puzzle: Grid, line: int) -> "Block":
        return cls(puzzle.shape, puzzle.symbols, np.array([puzzle.cells], np.uint8), np.array([line]), puzzle.marks)

    @classmethod
    def of_fault(cls, fault: str, line: int) -> "Block":
        return cls(Shape(2, 2), (), np.zeros((1, 16), np.uint8), np.array([line]), fault=fault)

    def __len__(self) -> int:
        return len(self.givens)

    def puzzle(self, index: int) -> Grid:
        return Grid(self.shape, tuple(self.givens[index].tolist()), self.symbols, self.marks)


@dataclass
class Answers:
    """An array for each statistic, with an item for each puzzle. `status` indexes STATUSES.

    `grids` has each first solution, or zeros. Where puzzles run side by side, `seconds` are shared out by nodes.
    """

    status: Any
    solutions: Any
    nodes: Any
    attempts: Any
    backtracks: Any
    max_depth: Any
    depth_at_stop: Any
    seconds: Any
    grids: Any
    extras: dict[int, dict[str, Any]] = field(default_factory=dict)  # what the genetic method adds

    @classmethod
    def empty(cls, count: int, cells: int) -> "Answers":
        counters = np.zeros((1 + len(COUNTERS), count), np.int64)
        return cls(*counters, seconds=np.zeros(count), grids=np.zeros((count, cells), np.uint8))  # type: ignore[misc]

    @classmethod
    def joined(cls, parts: Sequence["Answers"]) -> "Answers":
        names = [column.name for column in fields(cls) if column.name != "extras"]
        arrays: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
        return cls(**arrays)

    def store(self, index: int, result: Result) -> None:
        self.status[index] = STATUSES.index(result.status)
        for name in (*COUNTERS, "seconds"):
            getattr(self, name)[index] = getattr(result, name)
        if result.solution:
            self.grids[index] = result.solution.cells
        if isinstance(result, SudokuResult) and result.closest:
            self.extras[index] = {name: getattr(result, name) for name in ("closest", "score", "history")}

    def result(self, index: int, like: Grid | Block, **rest: Any) -> SudokuResult:
        numbers = {name: getattr(self, name).item(index) for name in (*COUNTERS, "seconds")}
        cells = tuple(self.grids[index].tolist())
        solution = Grid(like.shape, cells, like.symbols) if numbers["solutions"] else None
        return SudokuResult.of(
            STATUSES[self.status[index]], solution=solution, **numbers, **self.extras.get(index, {}), **rest
        )
