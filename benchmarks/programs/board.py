"""Sudoku as a method that fills a list of lists in place."""

HARD = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"


class Solver:
    def __init__(self):
        self.guesses = 0

    def fits(self, board, r, c, d):
        top, left = r - r % 3, c - c % 3
        return (
            d not in board[r]
            and all(row[c] != d for row in board)
            and not any(board[top + i][left + j] == d for i in range(3) for j in range(3))
        )

    def solve(self, board):
        for r, row in enumerate(board):
            for c, cell in enumerate(row):
                if cell == "0":
                    for d in "123456789":
                        if self.fits(board, r, c, d):
                            self.guesses += 1
                            row[c] = d
                            if self.solve(board):
                                return True
                    row[c] = "0"
                    return False
        return True


def solved(solve):
    board = [list(HARD[i : i + 9]) for i in range(0, 81, 9)]
    return solve(board), "".join(map("".join, board))


if __name__ == "__main__":
    print([solved(Solver().solve) for _ in range(3)][0])
