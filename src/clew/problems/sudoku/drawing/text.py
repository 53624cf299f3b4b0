"""A sudoku as a framed grid, in a form that clew also reads."""

from clew.problems.sudoku import Grid


def framed(grid: Grid) -> str:
    side, height, width = grid.side, grid.shape.box_height, grid.shape.box_width
    size = max(map(len, grid.texts))
    cells = [text.rjust(size) for text in grid.texts]
    rule = "+" + ("-" * (width * (size + 1) + 1) + "+") * (side // width)
    lines = []
    for row in range(side):
        boxes = [" ".join(cells[start : start + width]) for start in range(row * side, (row + 1) * side, width)]
        lines += [rule] * (row % height == 0) + [f"| {' | '.join(boxes)} |"]
    return "\n".join([*lines, rule])
