"""Self-avoiding walks from the middle of an 11x11 board, whose visited cells are the 121 bits of an int."""


def walks(at, seen, steps, side=11):
    if steps == 0:
        return 1
    r, c = divmod(at, side)
    total = 0
    for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        if 0 <= r + dr < side and 0 <= c + dc < side and not seen >> (to := at + dr * side + dc) & 1:
            total += walks(to, seen | 1 << to, steps - 1)
    return total


if __name__ == "__main__":
    print(walks(60, 1 << 60, 15))
