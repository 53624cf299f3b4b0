"""The assignments made so far, the learnt clauses, and all that follows from them. This is compiled."""

from functools import cache
from typing import Any

import numpy as np

from clew.problems.sudoku.shape import Shape
from clew.protocols import Compilable

# Literal 2v says that variable v is true, and 2v + 1 that it is false.
UNKNOWN, TRUE, FALSE = range(3)
# Why a literal holds. The kind is in the low two bits, and the rest is a variable, a group or a clause.
DECIDED, RIVAL, GROUP, CLAUSE = range(4)
# A clause is a header and its literals. It is on the watch lists of its first two, linked through NEXT and NEXT + 1.
SIZE, GLUE, NEXT, HEADER = 0, 1, 2, 4
ARENA = 2**23
NO_CONFLICT = -1


@cache
def groups_of(shape: Shape) -> Any:
    """For each variable, its cell and then its digit in each of the cell's units."""
    cells, digits = np.divmod(np.arange(shape.cells * shape.side), shape.side)
    in_units = shape.cells + shape.homes[cells].astype(np.int32) * shape.side + digits[:, None]
    return np.column_stack([cells, in_units]).astype(np.int32)


class Trail(Compilable):
    _trusted = True

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.variables = variables = shape.cells * shape.side
        self.groups = groups_of(shape)
        self.level_of, self.reason, self.trail, self.level_start = np.zeros((4, variables + 2), np.int32)
        self.because = np.zeros(variables, np.int32)
        self.arena = np.zeros(ARENA, np.int32)

    def load(self, candidates: Any) -> None:
        shape = self.shape
        possible = (np.array(candidates)[:, None] >> np.arange(shape.side) & 1).ravel().astype(bool)
        self.value = np.where(possible[:, None], UNKNOWN, [FALSE, TRUE]).astype(np.int8).ravel()
        self.level_of[:] = 0
        self.members = (np.argsort(self.groups.ravel(), kind="stable") // 4).astype(np.int32).reshape(-1, shape.side)
        self.size = np.full(len(self.members), shape.side, np.int32)
        self.not_false = possible[self.members].sum(axis=1, dtype=np.int32)
        self.watcher = np.zeros(2 * self.variables, np.int32)
        self.arena_end = HEADER  # so that 0 can end a list
        self.clauses = self.level = self.assigned = self.head = self.culprit = 0

    def assign(self, literal: int, reason: int) -> None:
        variable = literal >> 1
        self.value[literal], self.value[literal ^ 1] = TRUE, FALSE
        self.level_of[variable], self.reason[variable] = self.level, reason
        self.trail[self.assigned] = literal
        self.assigned += 1
        for kind in range(4):
            self.not_false[self.groups[variable, kind]] -= literal & 1

    def open_level(self) -> None:
        self.level_start[self.level] = self.assigned
        self.level += 1

    def back_to(self, level: int) -> None:
        if level >= self.level:
            return
        for place in range(self.level_start[level], self.assigned):
            literal = self.trail[place]
            self.value[literal] = self.value[literal ^ 1] = UNKNOWN
            for kind in range(4):
                self.not_false[self.groups[literal >> 1, kind]] += literal & 1
        self.assigned = self.head = self.level_start[level]
        self.level = level

    def propagate(self) -> int:
        """On a conflict, returns the reason why the false literal `culprit` should hold."""
        while self.head < self.assigned:
            literal = self.trail[self.head]
            self.head += 1
            for kind in range(4):
                group = self.groups[literal >> 1, kind]
                conflict = self.fill(group) if literal & 1 else self.exclude(group, literal >> 1)
                if conflict != NO_CONFLICT:
                    return conflict
            conflict = self.visit_watchers(literal ^ 1)
            if conflict != NO_CONFLICT:
                return conflict
        return NO_CONFLICT

    def imply(self, literal: int, reason: int) -> int:
        if self.value[literal] == FALSE:
            self.culprit = literal
            return reason
        if self.value[literal] == UNKNOWN:
            self.assign(literal, reason)
        return NO_CONFLICT

    def exclude(self, group: int, holder: int) -> int:
        for place in range(self.size[group]):
            other = self.members[group, place]
            if other != holder and self.imply(2 * other + 1, holder << 2 | RIVAL) != NO_CONFLICT:
                return holder << 2 | RIVAL
        return NO_CONFLICT

    def fill(self, group: int) -> int:
        if self.not_false[group] > 1:
            return NO_CONFLICT
        last = self.members[group, 0]
        for place in range(1, self.size[group]):
            other = self.members[group, place]
            last = last if self.value[2 * other] == FALSE else other
        return self.imply(2 * last, group << 2 | GROUP)

    def visit_watchers(self, failed: int) -> int:
        """Each clause that watched a literal now false watches another, or implies its last."""
        clause, self.watcher[failed] = self.watcher[failed], 0
        conflict = NO_CONFLICT
        while clause:
            first = clause + HEADER
            slot = 0 if self.arena[first] == failed else 1
            following, other = self.arena[clause + NEXT + slot], self.arena[first + 1 - slot]
            if conflict == NO_CONFLICT and self.value[other] != TRUE:
                place, end = first + 2, first + self.arena[clause + SIZE]
                while place < end and self.value[self.arena[place]] == FALSE:
                    place += 1
                if place < end:
                    self.arena[first + slot], self.arena[place] = self.arena[place], failed
                else:
                    conflict = self.imply(other, clause << 2 | CLAUSE)
            self.watch(clause, slot)
            clause = following
        return conflict

    def watch(self, clause: int, slot: int) -> None:
        literal = self.arena[clause + HEADER + slot]
        self.arena[clause + NEXT + slot], self.watcher[literal] = self.watcher[literal], clause

    def explain(self, literal: int, reason: int) -> int:
        """Put in `because` the false literals that force this one, and return how many there are."""
        kind, source = reason & 3, reason >> 2
        if kind == RIVAL:
            self.because[0] = 2 * source + 1
            return 1
        count = 0
        for place in range(self.size[source] if kind == GROUP else self.arena[source + SIZE]):
            other = 2 * self.members[source, place] if kind == GROUP else self.arena[source + HEADER + place]
            self.because[count] = other
            count += other != literal
        return count

    def add_clause(self, literals: Any, size: int, glue: int) -> int:
        clause = self.arena_end
        self.arena[clause + SIZE], self.arena[clause + GLUE] = size, glue
        for place in range(size):
            self.arena[clause + HEADER + place] = literals[place]
        self.arena_end += HEADER + size
        self.clauses += 1
        self.watch(clause, 0)
        self.watch(clause, 1)
        return clause

    def drop_false_members(self) -> None:
        """At level 0. A group keeps one member, to be its culprit."""
        for group in range(len(self.size)):
            kept = 0
            for place in range(self.size[group]):
                if self.value[2 * self.members[group, place]] != FALSE:
                    self.members[group, kept] = self.members[group, place]
                    kept += 1
            self.size[group] = max(kept, 1)
