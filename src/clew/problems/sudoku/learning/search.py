"""Deciding, learning from conflicts, restarting and counting. This is compiled."""

from typing import Any

import numpy as np

from clew.core import clock
from clew.native.primitives import read_shared, scramble
from clew.problems.sudoku.answers import EXHAUSTED, NODE_LIMIT, RUNNING, SOLVED
from clew.problems.sudoku.learning.trail import (
    ARENA,
    CLAUSE,
    DECIDED,
    FALSE,
    GLUE,
    HEADER,
    NO_CONFLICT,
    SIZE,
    TRUE,
    UNKNOWN,
    Trail,
)
from clew.problems.sudoku.shape import Shape

CONFLICTS_BETWEEN_RESTARTS = 100
DECAY = 0.95
FIRST_CLAUSE_LIMIT, CLAUSE_LIMIT_STEP = 2000, 200
HIGHEST_GLUE = 255


class Learner(Trail):
    """After a solution, the search goes on inside a `cube`: a list of literals that it always decides first.

    The cubes follow each other as in depth-first search, so no solution is met twice and none is stored.
    """

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.side = shape.side
        self.learnt, self.live, self.cube = np.zeros((3, self.variables + 1), np.int32)
        self.is_flipped = np.zeros(self.variables + 1, bool)
        self.with_glue = np.zeros(HIGHEST_GLUE + 1, np.int64)
        self.clock, self.tick = clock.TICKS, 0
        self.start([shape.all_digits] * shape.cells, 0, 1, 1)

    def start(self, candidates: Any, seed: int, node_limit: int, solution_limit: int) -> None:
        self.load(candidates)
        self.seed, self.node_limit, self.solution_limit = seed % 2**63, node_limit, solution_limit
        self.activity = np.zeros(self.variables)
        self.seen_at, self.level_seen_at = np.zeros((2, self.variables + 2), np.int64)
        self.grid = np.zeros(self.shape.cells, np.uint8)
        self.bump = 1.0
        self.nodes, self.clause_limit, self.fixed = 1, FIRST_CLAUSE_LIMIT, -1
        self.solutions = self.conflicts = self.max_depth = self.cube_size = self.live_count = self.restart_at = 0
        self.has_begun = False

    def advance(self) -> int:
        if not self.has_begun and not self.begin():
            return EXHAUSTED
        while True:
            conflict = self.propagate()
            if conflict != NO_CONFLICT:
                self.conflicts += 1
                if self.level == 0:
                    return EXHAUSTED
                self.learn(conflict)
                if self.arena_end + HEADER + self.variables > ARENA:
                    self.back_to(0)
                    self.forget()
            elif self.conflicts >= self.restart_at:
                self.restart()
            else:
                status = self.follow_cube() if self.level < self.cube_size else self.decide()
                if status != RUNNING:
                    return status
            if read_shared(self.clock) != self.tick:
                return RUNNING

    def begin(self) -> bool:
        self.has_begun = True
        for variable in range(self.variables):
            self.activity[variable] = scramble(self.seed, variable) * 2.0**-73  # only to break ties
        self.drop_false_members()
        for group in range(len(self.size)):  # noqa: SIM110
            if self.fill(group) != NO_CONFLICT:
                return False
        return True

    def decide(self) -> int:
        """Set the most active open variable true (Moskewicz and others' VSIDS), or record a solution."""
        chosen, highest = -1, -1.0
        for place in range(self.live_count):
            variable = self.live[place]
            activity = self.activity[variable] if self.value[2 * variable] == UNKNOWN else -1.0
            if activity > highest:
                chosen, highest = variable, activity
        if chosen < 0:
            return self.record_solution()
        if self.nodes >= self.node_limit:
            return NODE_LIMIT
        self.enter(2 * chosen)
        return RUNNING

    def enter(self, literal: int) -> None:
        self.open_level()
        self.assign(literal, DECIDED)
        self.nodes += 1
        self.max_depth = max(self.max_depth, self.level)

    def follow_cube(self) -> int:
        literal = self.cube[self.level]
        if self.value[literal] == FALSE:
            return self.next_cube(self.level + 1)
        if self.value[literal] == TRUE:
            self.open_level()
        elif self.nodes >= self.node_limit:
            return NODE_LIMIT
        else:
            self.enter(literal)
        return RUNNING

    def record_solution(self) -> int:
        self.solutions += 1
        for variable in range(self.variables if self.solutions == 1 else 0):
            if self.value[2 * variable] == TRUE:
                self.grid[variable // self.side] = variable % self.side + 1
        if self.solutions >= self.solution_limit:
            return SOLVED
        for level in range(self.cube_size, self.level):
            self.cube[level], self.is_flipped[level] = self.trail[self.level_start[level]], False
        return self.next_cube(self.level)

    def next_cube(self, size: int) -> int:
        """The cube's first `size` literals have no more solutions."""
        while size and self.is_flipped[size - 1]:
            size -= 1
        if not size:
            return EXHAUSTED
        self.cube[size - 1] ^= 1
        self.is_flipped[size - 1] = True
        self.cube_size = size
        self.back_to(size - 1)
        return RUNNING

    def learn(self, conflict: int) -> None:
        """Add the conflict's clause, jump back to the level where it implies a literal, and assign that."""
        size = self.shortened(self.first_unique_cut(conflict))
        glue = 0  # the levels in the clause: Audemard and Simon's measure of its worth
        for place in range(1, size):
            level = self.level_of[self.learnt[place] >> 1]
            glue += self.level_seen_at[level] != self.conflicts
            self.level_seen_at[level] = self.conflicts
            if level > self.level_of[self.learnt[1] >> 1]:
                self.learnt[1], self.learnt[place] = self.learnt[place], self.learnt[1]
        self.back_to(self.level_of[self.learnt[1] >> 1] if size > 1 else 0)
        reason = self.add_clause(self.learnt, size, min(glue, HIGHEST_GLUE)) << 2 | CLAUSE if size > 1 else DECIDED
        self.assign(self.learnt[0], reason)
        self.bump /= DECAY
        if self.bump > 1e100:
            for variable in range(self.variables):
                self.activity[variable] *= 1e-100
            self.bump *= 1e-100

    def first_unique_cut(self, conflict: int) -> int:
        """Replace literals of this level by their reasons, latest first, until one is left. Returns the size."""
        count = self.explain(self.culprit, conflict)
        self.because[count] = self.culprit
        count, size, pending, place = count + 1, 1, 0, self.assigned
        while True:
            for index in range(count):
                variable = self.because[index] >> 1
                if self.seen_at[variable] != self.conflicts and self.level_of[variable]:
                    self.seen_at[variable] = self.conflicts
                    self.activity[variable] += self.bump
                    self.learnt[size] = self.because[index]
                    size += self.level_of[variable] < self.level
                    pending += self.level_of[variable] == self.level
            place -= 1
            while self.seen_at[self.trail[place] >> 1] != self.conflicts:
                place -= 1
            literal = self.trail[place]
            pending -= 1
            if not pending:
                self.learnt[0] = literal ^ 1
                return size
            count = self.explain(literal, self.reason[literal >> 1])

    def shortened(self, size: int) -> int:
        """Drop each literal whose reasons are all in the clause."""
        kept = 1
        for place in range(1, size):
            literal = self.learnt[place]
            reason = self.reason[literal >> 1]
            is_needed = reason == DECIDED
            for index in range(0 if is_needed else self.explain(literal ^ 1, reason)):
                variable = self.because[index] >> 1
                is_needed |= (self.seen_at[variable] != self.conflicts) & (self.level_of[variable] > 0)
            self.learnt[kept] = literal
            kept += is_needed
        return kept

    def restart(self) -> None:
        self.back_to(0)
        self.restart_at = self.conflicts + CONFLICTS_BETWEEN_RESTARTS
        if self.assigned > self.fixed:
            self.fixed, self.live_count = self.assigned, 0
            self.drop_false_members()
            for variable in range(self.variables):
                self.live[self.live_count] = variable
                self.live_count += self.value[2 * variable] == UNKNOWN
        if self.clauses > self.clause_limit:
            self.forget()
            self.clause_limit += CLAUSE_LIMIT_STEP

    def forget(self) -> None:
        """At level 0, where no reason is read again: keep the half of the clauses with the least glue."""
        self.with_glue[:] = 0
        clause, end = HEADER, self.arena_end
        while clause < end:
            self.with_glue[self.arena[clause + GLUE]] += 1
            clause += HEADER + self.arena[clause + SIZE]
        cut, surplus = 0, self.with_glue[0] - self.clauses // 2
        while surplus < 0:
            cut += 1
            surplus += self.with_glue[cut]
        self.watcher[:] = 0
        clause, self.arena_end, self.clauses = HEADER, HEADER, 0
        while clause < end:
            size, glue = self.arena[clause + SIZE], self.arena[clause + GLUE]
            surplus -= glue == cut  # of those at the cut, the oldest go
            if (glue < cut or (glue == cut and surplus < 0)) and self.arena_end < ARENA // 2:
                self.add_clause(self.arena[clause + HEADER :], size, glue)
            clause += HEADER + size
