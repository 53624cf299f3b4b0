"""Pieces that look alike. Using them in a fixed order, each in one of its look-alike rotations, loses no picture."""

from collections.abc import Iterable

from clew.problems.edge.model.puzzle import SIDES, Puzzle, Tile, turned


def distinct_codes(puzzle: Puzzle, codes: Iterable[int]) -> list[int]:
    """Without the rotations that look like a lower one of the same piece."""
    tiles = puzzle.tiles
    return [
        it
        for it in codes
        if all(turned(tiles[it // 4], it % 4) != turned(tiles[it // 4], less) for less in range(it % 4))
    ]


def earlier_twins(puzzle: Puzzle, pieces: Iterable[int]) -> dict[int, int]:
    """For each of these pieces that looks like an earlier one, the latest such."""
    latest: dict[Tile, int] = {}
    earlier = {}
    for piece in pieces:
        shape = min(turned(puzzle.tiles[piece], turns) for turns in SIDES)
        if shape in latest:
            earlier[piece] = latest[shape]
        latest[shape] = piece
    return earlier


def has_twins(puzzle: Puzzle) -> bool:
    return bool(earlier_twins(puzzle, puzzle.loose_pieces))
