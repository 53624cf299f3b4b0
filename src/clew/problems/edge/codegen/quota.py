"""The quota in generated code. It is apart from `quota`, since it loads LLVM.

A level's `spent` is the points of the tiles above it, and `needed` is the points that its own tile must have.
"""

from typing import Any

import numpy as np

from clew.problems.edge.codegen.pen import BYTE, VECTOR, WORD, Pen, Record

MOST_NEEDED = 127  # `needed` is a signed byte, and no tile has this many points


def set_points(level: Any, spent: int) -> None:
    """Fill in a level from Python."""
    level["spent"], level["needed"] = spent, np.clip(level["least_points"] - spent, 0, MOST_NEEDED)


def carry_points(pen: Pen, level: Record, child: Record, chunk: Record, lane: Any) -> None:
    """Fill in the child's level, once the tile in this lane is placed."""
    b, points = pen.builder, chunk.load("points", BYTE, lane)
    child.store("spent", spent := b.add(level.word("spent"), b.zext(points, WORD)))
    ahead = pen.least(b.sub(spent, child.word("least_points")), WORD(0))
    child.store("needed", pen.least(b.neg(ahead), WORD(MOST_NEEDED)))


def has_enough_points(pen: Pen, level: Record, chunk: Record) -> Any:
    """For each lane, whether its tile meets the quota."""
    return pen.builder.icmp_signed(">=", chunk.load("points", VECTOR), pen.splat(level.load("needed", BYTE)))
