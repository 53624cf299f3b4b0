"""Tile a drawn region with drawn pieces, each once, as exact cover. Try: python examples/polyominoes.py"""

from clew.problems import cover

PENTOMINOES = """
.FF I L. .N PP TTT U.U V.. W.. .X. .Y ZZ.
FF. I L. .N PP .T. UUU V.. WW. XXX YY .Z.
.F. I L. NN P. .T. ... VVV .WW .X. .Y .ZZ
... I LL N. .. ... ... ... ... ... .Y ...
... I
"""
HOLED_SQUARE = """
########
########
########
###..###
###..###
########
########
########
"""


def shapes(drawing):
    """The cells of each sign."""
    found = {}
    for row, line in enumerate(drawing.strip("\n").split("\n")):
        for column, sign in enumerate(line):
            if sign not in ". ":
                found.setdefault(sign, []).append((row, column))
    return found


def turnings(cells):
    """Each different way to lay a piece, as offsets from its first cell."""
    found = set()
    for turn in range(8):
        cells = sorted((column, row) if turn == 4 else (column, -row) for row, column in cells)
        found.add(tuple((row - cells[0][0], column - cells[0][1]) for row, column in cells))
    return sorted(found)


def tiling(region, pieces):
    """An option is a piece's letter and the cells under it."""
    board = shapes(region)["#"]
    options = [
        [letter, *placed]
        for letter, cells in shapes(pieces).items()
        for offsets in turnings(cells)
        for placed in ([(row + down, column + across) for down, across in offsets] for row, column in board)
        if set(placed) <= set(board)
    ]
    return cover.Cover(options, primary=[*board, *shapes(pieces)])


def drawn(problem, chosen):
    letters = {cell: problem.options[it][0] for it in chosen for cell in problem.options[it][1:]}
    rows, columns = (range(max(it) + 1) for it in zip(*letters, strict=True))
    return "\n".join("".join(letters.get((row, column), " ") for column in columns) for row in rows)


if __name__ == "__main__":
    puzzle = tiling(HOLED_SQUARE, PENTOMINOES)
    result = cover.count(puzzle)
    print(drawn(puzzle, result.solution), f"{result.solutions} tilings", sep="\n")
