import csv
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from puzzles import rotated

import clew
from clew.problems import edge

TILES = [(0, 1, 2, 0), (0, 0, 3, 1), (2, 4, 0, 0), (3, 0, 0, 4)]
SQUARE = edge.Puzzle(2, 2, TILES)


@pytest.mark.parametrize(
    ("placements", "score", "breaks"),
    [
        ([0, 4, 8, 12], 4, 0),
        ([0, 4, 8, -1], 2, 0),
        ([0, -1, -1, 12], 0, 0),
        ([0, 15, 8, 5], 1, 3),
        ([2, 6, -1, -1], 0, 1),
    ],
)
def test_score(placements, score, breaks):
    board = edge.Board.of(SQUARE, placements)
    assert board.score == score
    assert board.breaks == breaks


def test_published_boards_get_their_scores(edge_data):
    with open(edge_data / "boards" / "boards.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    boards = [edge.read_board(row["url"]) for row in rows]
    assert [(it.score, it.placed) for it in boards] == [(int(it["score"]), int(it["placed"])) for it in rows]
    assert 469 in [it.score for it in boards]


@pytest.mark.parametrize(
    ("placements", "fault"),
    [([0, 1, 8, 12], "more often"), ([1, 4, 8, 12], "grey"), ([7, 1, 8, 12], "piece 0 is not on its pin")],
)
def test_faults(placements, fault):
    pinned = SQUARE.with_pins([(0, 0, 0)])
    assert edge.Board.of(pinned, [0, 4, 8, 12]).faults(pinned) == []
    assert any(fault in it for it in edge.Board.of(pinned, placements).faults(pinned))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((2, 3, TILES), "needs 6 pieces, but there are 4"),
        ((65, 1, TILES), "outside the limits"),
        ((2, 2, [*TILES[:3], (0, 0, 1)]), "piece 3 must be four colours"),
        ((2, 2, [*TILES[:3], (0, 0, 1, 256)]), "colour 256"),
        ((2, 2, TILES, [(4, 0, 0)]), "off the board"),
        ((2, 2, TILES, [(0, 4, 0)]), "names piece 4"),
        ((2, 2, TILES, [(0, 0, 4)]), "rotation 4"),
        ((2, 2, TILES, [(0, 0, 0), (0, 1, 3)]), "two pins are on one cell"),
        ((2, 2, TILES, [(0, 0, 0), (1, 0, 1)]), "two pins use one piece"),
        ((2, 2, TILES, [(0, 0, 1)]), "grey"),
    ],
)
def test_bad_puzzles(arguments, message):
    with pytest.raises(clew.InputError, match=message):
        edge.Puzzle(*arguments)


def test_obstacles():
    assert edge.obstacles(SQUARE) == []
    [odd] = edge.obstacles(edge.Puzzle(2, 2, [*TILES[:3], (3, 0, 0, 1)]))
    assert "colour 1 is on 3 sides, colour 4 is on 1 side" in odd
    assert "3 corner pieces where 4 fit" in edge.obstacles(edge.Puzzle(2, 2, [*TILES[:3], (3, 0, 4, 0)]))[0]
    assert "touch and don't match" in edge.obstacles(SQUARE.with_pins([(0, 0, 0), (1, 3, 3)]))[0]


@given(st.integers(2, 12), st.integers(2, 12), st.integers(0, 1000))
def test_generated_puzzles_follow_the_recipe(width, height, seed):
    puzzle, solution = edge.generate(width, height, seed=seed, pins=2)
    assert solution.is_perfect
    assert solution.faults(puzzle) == edge.obstacles(puzzle) == []
    assert len({rotated(tile, turns) for tile in puzzle.tiles for turns in range(4)}) == 4 * puzzle.cells
    beside_grey = {tile[side] for tile in puzzle.tiles for side in range(4) if 0 in (tile[side - 1], tile[side - 3])}
    counts = Counter(colour for tile in puzzle.tiles for colour in tile if colour)
    assert sum(counts[it] for it in beside_grey) == 4 * (width + height - 2)
    for kind in (beside_grey - {0}, counts.keys() - beside_grey):
        assert max((counts[a] - counts[b] for a in kind for b in kind), default=0) <= 2


def test_generation_is_seeded_and_gives_nothing_away():
    puzzle, solution = edge.generate(16, seed=5)
    assert puzzle == edge.generate(16, seed=5)[0]
    assert puzzle.tiles != edge.generate(16, seed=6)[0].tiles
    assert puzzle.colours == 22
    assert sum(piece == cell for cell, piece in enumerate(solution.pieces)) < 8
    assert min(Counter(it % 4 for it in solution.placements).values()) > 40


def test_too_few_colours_are_refused():
    with pytest.raises(clew.InputError, match="too few for 64 distinct tiles"):
        edge.generate(8, inner_colours=2, rim_colours=2)
