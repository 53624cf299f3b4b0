"""What each lane does between sweeps: branch, retreat, or take the next puzzle. This is compiled."""

from typing import Any

import numpy as np

from clew.core import clock
from clew.core.stack import NO_LIMIT
from clew.native.primitives import bits, call_native, lowest_bit, rarely, read_shared
from clew.problems.sudoku.answers import EXHAUSTED, NODE_LIMIT, RUNNING, SOLVED, Answers
from clew.problems.sudoku.shape import Shape
from clew.problems.sudoku.vector.sweep import FULL, LANES, compiled_sweep, vectors_needed
from clew.protocols import Compilable

PAUSED, FINISHED = range(2)
ALL_LANES = 2**LANES - 1
ALIGNMENT = 64


class Lanes(Compilable):
    """A lane's frames, from `floor` to `top`, are the nodes on its path that have digits left to try.

    In a count with no limit, lanes with no puzzle left to take share the frames of the others.
    """

    _trusted = True
    _compile_time = ("cells",)

    def __init__(self, shape: Shape) -> None:
        self.cells = cells = shape.cells
        self.code = compiled_sweep(shape)
        self.sweep = self.code.address
        self.vectors = _aligned(vectors_needed(shape) * LANES)
        self.all_digits = shape.all_digits
        self.mask_of = np.array([shape.all_digits] + [1 << digit for digit in range(shape.side)], np.uint16)
        self.puzzle, self.depth, self.floor, self.top = np.zeros((4, LANES), np.int64)
        self.frames = np.zeros(LANES * cells * cells, np.uint16)
        self.frame_cell, self.frame_digits, self.frame_depth = np.zeros((3, LANES * cells), np.uint16)
        self.clock, self.tick = clock.TICKS, 0
        self.start(np.zeros((0, cells), np.uint8), None, Answers.empty(0, cells), NO_LIMIT, NO_LIMIT)

    def start(self, givens: Any, marks: Any, answers: Answers, node_limit: int, solution_limit: int) -> None:
        """`marks` apply to every puzzle. The arrays of `answers` are filled in."""
        self.givens = np.array(givens, np.uint8, order="C").ravel()
        self.marks = np.array(marks or [self.all_digits] * self.cells, np.uint16)
        self.has_marks = marks is not None
        self.status, self.solutions, self.nodes = answers.status, answers.solutions, answers.nodes
        self.opened, self.max_depth, self.depth_at_stop = answers.backtracks, answers.max_depth, answers.depth_at_stop
        self.grids = answers.grids.ravel()
        self.lanes_on = np.zeros(len(givens), np.int8)
        self.node_limit, self.solution_limit = node_limit, solution_limit
        self.shares = node_limit == solution_limit == NO_LIMIT
        self.busy = self.next_puzzle = 0

    def advance(self) -> int:
        while True:
            for lane in bits(ALL_LANES & ~self.busy):
                if self.next_puzzle < len(self.status):
                    self.take_puzzle(lane)
                elif not (self.shares and self.take_frame(lane)):
                    break
            if not self.busy:
                return FINISHED
            for lane in bits(call_native(self.sweep, self.vectors) & self.busy):
                self.go_on(lane)
            if read_shared(self.clock) != self.tick:
                return PAUSED

    def take_puzzle(self, lane: int) -> None:
        puzzle = self.next_puzzle
        self.next_puzzle += 1
        for cell in range(self.cells):
            self.vectors[cell * LANES + lane] = self.mask_of[self.givens[puzzle * self.cells + cell]]
        if rarely(self.has_marks):
            for cell in range(self.cells):
                self.vectors[cell * LANES + lane] &= self.marks[cell]
        self.occupy(lane, puzzle)
        self.nodes[puzzle] = 1

    def occupy(self, lane: int, puzzle: int) -> None:
        self.busy |= 1 << lane
        self.puzzle[lane] = puzzle
        self.lanes_on[puzzle] += 1
        self.depth[lane] = 0
        self.floor[lane] = self.top[lane] = lane * self.cells

    def take_frame(self, lane: int) -> bool:
        """Only once the puzzle's first solution is known, so that it is still the first in depth-first order."""
        for other in bits(self.busy):
            frame = self.floor[other]
            if frame < self.top[other] and self.solutions[self.puzzle[other]]:
                self.occupy(lane, self.puzzle[other])
                self.restore(lane, frame)
                if not self.enter_child(lane, frame):
                    self.floor[other] += 1
                return True
        return False

    def go_on(self, lane: int) -> None:
        """Act on the verdict on the lane's node."""
        puzzle, verdict = self.puzzle[lane], self.vectors[self.cells * LANES + lane]
        if verdict < FULL:
            self.save(lane, verdict)
            self.opened[puzzle] += 1
        elif verdict == FULL:
            self.solutions[puzzle] += 1
            if self.solutions[puzzle] == 1:
                for cell in range(self.cells):
                    self.grids[puzzle * self.cells + cell] = lowest_bit(self.vectors[cell * LANES + lane]) + 1
            if self.solutions[puzzle] >= self.solution_limit:
                self.leave(lane, SOLVED, self.depth[lane])
                return
        frame = self.top[lane] - 1
        if frame < self.floor[lane]:
            self.leave(lane, EXHAUSTED, 0)
        elif rarely(self.nodes[puzzle] >= self.node_limit):
            self.opened[puzzle] -= 1
            self.leave(lane, NODE_LIMIT, self.frame_depth[frame])
        else:
            if verdict >= FULL:
                self.restore(lane, frame)
            self.top[lane] -= not self.enter_child(lane, frame)

    def save(self, lane: int, branching_cell: int) -> None:
        frame = self.top[lane]
        self.top[lane] += 1
        for cell in range(self.cells):
            self.frames[frame * self.cells + cell] = self.vectors[cell * LANES + lane]
        self.frame_cell[frame] = branching_cell
        self.frame_digits[frame] = self.vectors[branching_cell * LANES + lane]
        self.frame_depth[frame] = self.depth[lane]

    def restore(self, lane: int, frame: int) -> None:
        for cell in range(self.cells):
            self.vectors[cell * LANES + lane] = self.frames[frame * self.cells + cell]

    def enter_child(self, lane: int, frame: int) -> bool:
        """Try the frame's lowest digit. True if it has more."""
        puzzle, digits = self.puzzle[lane], int(self.frame_digits[frame])
        self.vectors[self.frame_cell[frame] * LANES + lane] = digits & -digits
        self.frame_digits[frame] = digits & digits - 1
        self.depth[lane] = self.frame_depth[frame] + 1
        self.nodes[puzzle] += 1
        self.max_depth[puzzle] = max(self.max_depth[puzzle], self.depth[lane])
        return bool(digits & digits - 1)

    def leave(self, lane: int, status: int, depth: int) -> None:
        """Every node that was opened has been retreated from, except those on the path."""
        puzzle = self.puzzle[lane]
        self.busy &= ~(1 << lane)
        self.lanes_on[puzzle] -= 1
        if self.status[puzzle] == RUNNING and (status != EXHAUSTED or self.lanes_on[puzzle] == 0):
            self.status[puzzle] = status
            self.depth_at_stop[puzzle] = depth
            self.opened[puzzle] -= depth


def _aligned(size: int) -> Any:
    """A vector that straddled two cache lines would cost two loads."""
    memory = np.zeros(size + ALIGNMENT, np.uint16)
    return memory[-memory.ctypes.data % ALIGNMENT // memory.itemsize :][:size]
