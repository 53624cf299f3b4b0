"""Killer sudoku (Wikipedia's example): count solutions."""

LAYOUT = "AABBBCDEF GGHHCCDEF GGIICJKKF LMMINJKOF LPPQNJOOR SPTQNUVVR STTQWUUXX SYZWWaaXX SYZWbbbcc".split()
SUMS = dict(
    zip(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabc",
        [3, 15, 22, 4, 16, 15, 25, 17, 9, 8, 20, 6, 14, 17, 17, 13, 20, 12, 27, 6, 20, 6, 10, 14, 8, 16, 15, 13, 17],
    )
)


class Cage:
    def __init__(self, total, size):
        self.total, self.size, self.digits = total, size, []

    def fits(self, d):
        if d in self.digits:
            return False
        left, rest = self.size - len(self.digits) - 1, self.total - sum(self.digits) - d
        return left <= rest <= 9 * left


def solve(layout, sums):
    cages = {k: Cage(t, "".join(layout).count(k)) for k, t in sums.items()}
    rows, cols, boxes = ([set() for _ in range(9)] for _ in range(3))
    grid, found = {}, []

    def go(k):
        if k == 81:
            found.append("".join(str(grid[divmod(i, 9)]) for i in range(81)))
            return
        r, c = divmod(k, 9)
        cage, b = cages[layout[r][c]], r // 3 * 3 + c // 3
        for d in set(range(1, 10)) - rows[r] - cols[c] - boxes[b]:
            if cage.fits(d):
                grid[r, c] = d
                rows[r].add(d)
                cols[c].add(d)
                boxes[b].add(d)
                cage.digits.append(d)
                go(k + 1)
                rows[r].remove(d)
                cols[c].remove(d)
                boxes[b].remove(d)
                cage.digits.pop()

    go(0)
    return found


if __name__ == "__main__":
    print([solve(LAYOUT, SUMS) for _ in range(6)][0])  # six times, to last a second
