"""N queens as a plain recursive function. Run it with `python`, and then with `clew fast`."""

import sys


def count_queens(n):
    columns, rising, falling = set(), set(), set()

    def place(row):
        if row == n:
            return 1
        found = 0
        for col in range(n):
            if col not in columns and row + col not in rising and row - col not in falling:
                columns.add(col)
                rising.add(row + col)
                falling.add(row - col)
                found += place(row + 1)
                columns.remove(col)
                rising.remove(row + col)
                falling.remove(row - col)
        return found

    return place(0)


if __name__ == "__main__":
    print(count_queens(int(sys.argv[1]) if sys.argv[1:] else 12))
