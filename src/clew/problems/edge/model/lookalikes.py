"""Pieces that look alike. Using them in a fixed order, each in one of its look-alike rotations, loses no picture."""

from collections.abc import Iterable

from clew.problems.edge.model.codes import code_of, codes_of, piece_of
from clew.problems.edge.model.puzzle import Puzzle, Tile, tile_of


def distinct_codes(puzzle: Puzzle, codes: Iterable[int]) -> list[int]:
    """Without the rotations that look like a lower one of the same piece."""
    return [
        code
        for code in codes
        if all(tile_of(puzzle, code) != tile_of(puzzle, lower) for lower in range(code_of(piece_of(code), 0), code))
    ]


def earlier_lookalikes(puzzle: Puzzle, pieces: Iterable[int]) -> dict[int, int]:
    """For each of these pieces that looks like an earlier one, the latest such."""
    latest: dict[Tile, int] = {}
    earlier = {}
    for piece in pieces:
        shape = min(tile_of(puzzle, code) for code in codes_of(piece))
        if shape in latest:
            earlier[piece] = latest[shape]
        latest[shape] = piece
    return earlier


def has_lookalikes(puzzle: Puzzle) -> bool:
    return bool(earlier_lookalikes(puzzle, puzzle.loose_pieces))
