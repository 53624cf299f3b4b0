"""Quick proofs that a puzzle has no perfect solution. They usually point at a typo in the piece list."""

from collections import Counter

from clew.problems.edge.model.board import Board
from clew.problems.edge.model.puzzle import GREY, SIDES, Frame, Puzzle, Tile, turned

KINDS = {
    (False, False, False, False): "inner pieces",
    (False, False, False, True): "edge pieces",
    (False, False, True, True): "corner pieces",
    (False, True, False, True): "pieces with grey on opposite sides",
    (False, True, True, True): "pieces with three grey sides",
    (True, True, True, True): "all-grey pieces",
}


def obstacles(puzzle: Puzzle) -> list[str]:
    """Return a message for each simple reason why the puzzle can have no perfect board.

    It looks for a colour that is on an odd number of sides, the wrong number of corner, edge or inner pieces, and
    touching pins that don't match. These usually point to a typo in the piece list. An empty list does not prove that
    there is a solution.
    """
    found = []
    counts = Counter(colour for tile in puzzle.tiles for colour in tile if colour != GREY)
    if odd := [
        f"colour {colour} is on {count} side{'s' * (count > 1)}"
        for colour, count in sorted(counts.items())
        if count % 2
    ]:
        found.append(f"odd colour counts, where every join takes two sides: {', '.join(odd)}")
    have = Counter(grey_kind(tile) for tile in puzzle.tiles)
    need = Counter(cell_kind(puzzle, cell) for cell in range(puzzle.cells))
    if wrong := [f"{have[kind]} {kind} where {need[kind]} fit" for kind in KINDS.values() if have[kind] != need[kind]]:
        found.append(f"the wrong kinds of piece for {puzzle.size}: {', '.join(wrong)}")
    for cell, side, matches in Board.with_pins_and(puzzle, {}).joins():
        if not matches:
            found.append(f"the pins at cells {cell} and {puzzle.neighbour(cell, side)} touch and don't match")
    return found


def grey_kind(tile: Tile) -> str:
    return KINDS[min(tuple(colour == GREY for colour in turned(tile, turns)) for turns in SIDES)]  # type: ignore[index]


def cell_kind(frame: Frame, cell: int) -> str:
    up, right, down, left = (int(frame.neighbour(cell, side) is not None) for side in SIDES)
    return grey_kind((up, right, down, left))
