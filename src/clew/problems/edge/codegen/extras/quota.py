"""The quota in generated code, where it is one more vector comparison.

A level's `spent` is the points of the tiles above it, and `needed` is the points that its own tile must have.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clew.problems.edge.codegen.memory import LANES, Fields, Memory, Shape
from clew.problems.edge.codegen.pen import BYTE, VECTOR, WORD, Pen, Record
from clew.problems.edge.dfs.candidates import Candidates
from clew.problems.edge.dfs.extras.quota import Quota

MOST_NEEDED = 127  # `needed` is a signed byte, and no tile has this many points


@dataclass(frozen=True)
class QuotaShape(Shape):
    def added_to_chunk(self) -> Fields:
        return [("points", "i1", (LANES,))]

    def added_to_level(self) -> Fields:
        return [("spent", "i8"), ("least_points", "i8"), ("needed", "i1"), ("after_needed", "u1", (7,))]

    def carry(self, pen: Pen, level: Record, child: Record, chunk: Record, lane: Any) -> None:
        b, points = pen.builder, chunk.load("points", BYTE, lane)
        child.store("spent", spent := b.add(level.word("spent"), b.zext(points, WORD)))
        ahead = pen.least(b.sub(spent, child.word("least_points")), WORD(0))
        child.store("needed", pen.least(b.neg(ahead), WORD(MOST_NEEDED)))

    def narrowed(self, pen: Pen, level: Record, chunk: Record, fits: Any) -> Any:
        b = pen.builder
        return b.and_(fits, b.icmp_signed(">=", chunk.load("points", VECTOR), pen.splat(level.load("needed", BYTE))))


class QuotaMemory(Memory):
    shape_type = QuotaShape

    def __init__(self, candidates: Candidates, quota: Quota) -> None:
        self._quota = quota
        super().__init__(candidates)

    def _describe_pieces(self, where: Any, pieces: Any, present: Any) -> None:
        super()._describe_pieces(where, pieces, present)
        self.chunks["points"][where] = self._quota.points[pieces]

    def _build_levels(self) -> None:
        super()._build_levels()
        self.levels["least_points"][:-2] = self._quota.least[1:]

    def read_state(self, problem: Any, depth: int) -> None:
        super().read_state(problem, depth)
        level = self.levels[depth]
        level["spent"], level["needed"] = problem.spent, np.clip(level["least_points"] - problem.spent, 0, MOST_NEEDED)
