"""A fill order for the beam that ends by peeling a corner."""

from clew.problems.edge.model.orders import SHORT_TEETH, comb
from clew.problems.edge.model.puzzle import Frame


def shrinking(frame: Frame, rows: int | None = None, side: int = SHORT_TEETH) -> list[int]:
    """The comb, until a block `side` wide is left. That is peeled from whichever of its top and left is shorter."""
    rows = max(0, frame.height - SHORT_TEETH) if rows is None else rows
    cells = comb(frame, rows)
    top, left = rows, max(0, frame.width - side)
    cells = cells[: len(cells) - (frame.height - top) * (frame.width - left)]
    while top < frame.height and left < frame.width:
        if frame.width - left <= frame.height - top:
            cells += range(top * frame.width + left, (top + 1) * frame.width)
            top += 1
        else:
            cells += range(top * frame.width + left, frame.cells, frame.width)
            left += 1
    return cells
