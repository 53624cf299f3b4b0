"""Whether a perfect solution is within reach of a tree search. The method is Brendan Owen's "complex theory"."""

import math
from collections import Counter
from collections.abc import Sequence

from clew.problems.edge.model.board import Board
from clew.problems.edge.model.codes import ROTATIONS
from clew.problems.edge.model.obstacles import cell_kind, grey_kind
from clew.problems.edge.model.puzzle import GREY, SIDES, Puzzle, turned


def match_odds(puzzle: Puzzle) -> dict[bool, float]:
    """The chance that two sides match: for a join along the rim (True), and for any other."""
    sides: dict[bool, Counter[int]] = {True: Counter(), False: Counter()}
    for tile in puzzle.tiles:
        for side in SIDES:
            if tile[side] != GREY:
                sides[GREY in (tile[side - 1], tile[side - 3])][tile[side]] += 1
    pairs = {kind: max(1, counts.total() * (counts.total() - 1)) for kind, counts in sides.items()}
    return {
        kind: max(1, sum(count * (count - 1) for count in counts.values())) / pairs[kind]
        for kind, counts in sides.items()
    }


def cell_outlooks(puzzle: Puzzle, cells: Sequence[int]) -> list[tuple[int, list[bool]]]:
    """For each cell in turn: how many tiles could go there, and whether each join it makes is along the rim."""
    pinned = {pin.piece for pin in puzzle.pins}
    left = Counter(grey_kind(tile) for piece, tile in enumerate(puzzle.tiles) if piece not in pinned)
    placed = {cell for cell, tile in enumerate(Board.with_pins_and(puzzle, {}).tiles) if tile}
    outlooks = []
    for cell in cells:
        across = [puzzle.neighbour(cell, side) for side in SIDES]
        joins = [None in (across[side - 1], across[side - 3]) for side in SIDES if across[side] in placed]
        outlooks.append((max(1, left[kind := cell_kind(puzzle, cell)]) * (1 if None in across else ROTATIONS), joins))
        left[kind] -= 1
        placed.add(cell)
    return outlooks


def log_nodes_per_solution(puzzle: Puzzle, cells: Sequence[int]) -> float:
    """The base 10 logarithm of the nodes that a strict search can expect to need, if there is a solution."""
    odds = match_odds(puzzle)
    lookalikes = Counter(min(turned(tile, turns) for turns in SIDES) for tile in puzzle.tiles)
    logs = [0.0]
    for tiles, joins in cell_outlooks(puzzle, cells):
        logs.append(logs[-1] + math.log10(tiles) + sum(math.log10(odds[along_rim]) for along_rim in joins))
    # A puzzle cut from a solution has at least that one, turned as its pins allow, with its lookalikes in any order.
    turns = 1 if puzzle.pins else 4 if puzzle.width == puzzle.height else 2
    planted = math.log10(turns) + sum(math.lgamma(count + 1) for count in lookalikes.values()) / math.log(10)
    peak = max(logs)
    return peak + math.log10(sum(10 ** (log - peak) for log in logs)) - max(logs[-1], planted)
