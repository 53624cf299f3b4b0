"""Nonogram, row by row, with column prefix sets: count solutions."""

import random
from itertools import groupby


def runs(line):
    return [len(list(g)) for k, g in groupby(line) if k == "#"]


def puzzle(n, seed):
    rng = random.Random(seed)
    pic = ["".join(rng.choice("#.") for _ in range(n)) for _ in range(n)]
    return [runs(r) for r in pic], [runs(c) for c in zip(*pic)]


def lines(clue, n):
    if not clue:
        yield "." * n
        return
    for gap in range(n - sum(clue) - len(clue) + 2):
        head = ("." * gap + "#" * clue[0] + ".")[:n]
        for tail in lines(clue[1:], n - len(head)):
            yield head + tail


def solve(row_clues, col_clues):
    n = len(row_clues)
    cands = [list(lines(c, n)) for c in row_clues]
    prefixes = [{l[:i] for l in lines(c, n) for i in range(n + 1)} for c in col_clues]

    def go(r, cols):
        if r == n:
            return 1
        return sum(
            go(r + 1, [c + x for c, x in zip(cols, row)])
            for row in cands[r]
            if all(c + x in p for c, x, p in zip(cols, row, prefixes))
        )

    return go(0, [""] * n)


if __name__ == "__main__":
    print(solve(*puzzle(19, 1)))
