"""Small random edge-matching puzzles, and a brute-force solver that shares no code with clew's."""

from hypothesis import strategies as st

from clew.problems import edge


def rotated(tile, turns):
    return tuple(tile[(side - turns) % 4] for side in range(4))


@st.composite
def puzzles(draw, sizes=((3, 3), (4, 3), (2, 4), (4, 2), (3, 2), (2, 2), (1, 4), (2, 1))):
    """Cut from a solution, with few colours so that tiles repeat. Some are then spoiled, by a tile or by a pin."""
    width, height = draw(st.sampled_from(sizes))
    chance = draw(st.randoms(use_true_random=True))
    palette = chance.sample(range(1, 26), chance.choice([3, 4, 5] if width * height > 8 else [1, 2, 3]))
    across = [[0, *chance.choices(palette, k=width - 1), 0] for _ in range(height)]
    down = [[0] * width, *(chance.choices(palette, k=width) for _ in range(height - 1)), [0] * width]
    laid = [(down[y][x], across[y][x + 1], down[y + 1][x], across[y][x]) for y in range(height) for x in range(width)]
    if chance.random() < 0.15:
        cell = chance.randrange(len(laid))
        laid[cell] = tuple(it and chance.choice(palette) for it in laid[cell])
    cells, turns = chance.sample(range(len(laid)), len(laid)), [chance.randrange(4) for _ in laid]
    tiles = [rotated(laid[cell], -it) for cell, it in zip(cells, turns, strict=True)]
    pinned = chance.sample(range(len(laid)), min(len(laid), chance.choice([0, 0, 1, 2, 3])))
    return edge.Puzzle(width, height, tiles, [(cells[piece], piece, turns[piece]) for piece in pinned])


def brute_force(puzzle):
    """Every perfect board, as 4 * piece + rotation a cell."""
    width, height = puzzle.width, puzzle.height
    pins = {cell: 4 * piece + turns for cell, piece, turns in puzzle.pins}
    laid = [rotated(tile, turns) for tile in puzzle.tiles for turns in range(4)]
    boards = [()]
    for cell in range(width * height):
        y, x = divmod(cell, width)
        rim = [y == 0, x == width - 1, y == height - 1, x == 0]
        codes = [it for it in range(len(laid)) if [c == 0 for c in laid[it]] == rim and pins.get(cell, it) == it]
        boards = [
            (*board, code)
            for board in boards
            for code in codes
            if (not x or laid[board[-1]][1] == laid[code][3])
            and (not y or laid[board[-width]][2] == laid[code][0])
            and all(it // 4 != code // 4 for it in board)
        ]
    return sorted(boards)
