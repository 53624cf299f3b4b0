"""Sudoku fixtures, and a solver that shares nothing with clew's."""

import random

from clew.problems import sudoku

TWO = "349618572782359...651742389273895...195476238864231957527164893918523764436987125"
SEVENTY_EIGHT = "060070082480001700000820500000100970000002051516097000000048000650709800000000097"
UNIQUE = "2....1..34...6...9.....82....74..1...6.3..5...9...6.......5......1.3...7......968"


def brute_force(grid, limit=10**9):
    """The solutions, each as a tuple of digits."""
    side, height, width = grid.side, grid.shape.box_height, grid.shape.box_width
    homes = [(r, side + c, 2 * side + r // height * height + c // width) for r in range(side) for c in range(side)]
    used, digits, marks, found = [0] * 3 * side, [0] * side**2, grid.candidates, []

    def fitting(cell):
        row, column, box = homes[cell]
        return marks[cell] & ~(used[row] | used[column] | used[box])

    def fill(blanks):
        if not blanks:
            found.append(tuple(digits))
            return
        cell = min(blanks, key=lambda it: fitting(it).bit_count())
        for digit in range(side):
            if fitting(cell) >> digit & 1 and len(found) < limit:
                digits[cell] = digit + 1
                for unit in homes[cell]:
                    used[unit] ^= 1 << digit
                fill([it for it in blanks if it != cell])
                for unit in homes[cell]:
                    used[unit] ^= 1 << digit

    fill(list(range(side**2)))
    return found


def random_grid(box, seed, blank_share, spoil=False, marks=False):
    """Part of a full grid, perhaps with one more digit at random, or with pencil marks in its blanks."""
    draw, (height, width) = random.Random(seed), box
    side = height * width
    rows, columns = (
        [
            band * size + it
            for band in draw.sample(range(side // size), side // size)
            for it in draw.sample(range(size), size)
        ]
        for size in box
    )
    names = draw.sample(range(1, side + 1), side)
    full = [names[(r % height * width + r // height + c) % side] for r in rows for c in columns]
    cells = [0 if draw.random() < blank_share else it for it in full]
    if spoil:
        cells[draw.choice([i for i, it in enumerate(cells) if not it] or [0])] = draw.randint(1, side)
    if marks:
        cells = [it or {true, *draw.sample(names, side // 2)} for it, true in zip(cells, full, strict=True)]
    return sudoku.as_grid(cells, box=box)
