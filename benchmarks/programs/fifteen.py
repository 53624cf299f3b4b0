"""15-puzzle by IDA* with Manhattan distance (Korf's #12, 45 moves)."""

START = [14, 1, 9, 6, 4, 8, 12, 5, 7, 2, 3, 0, 10, 11, 13, 15]
NEAR = {i: [j for j in range(16) if abs(i // 4 - j // 4) + abs(i % 4 - j % 4) == 1] for i in range(16)}


def dist(tile, at):
    return abs(tile // 4 - at // 4) + abs(tile % 4 - at % 4)


def ida(start):
    board, path = list(start), [start.index(0)]

    def go(g, h, limit):
        if g + h > limit:
            return g + h
        if h == 0:
            return None
        blank, least = path[-1], 999
        for to in NEAR[blank]:
            if len(path) > 1 and to == path[-2]:
                continue
            tile = board[to]
            board[blank], board[to] = tile, 0
            path.append(to)
            t = go(g + 1, h - dist(tile, to) + dist(tile, blank), limit)
            if t is None:
                return None
            least = min(least, t)
            path.pop()
            board[blank], board[to] = 0, tile
        return least

    limit = h = sum(dist(t, i) for i, t in enumerate(board) if t)
    while limit is not None:
        limit = go(0, h, limit)
    return len(path) - 1


KORF = [
    START,
    [0, 1, 9, 7, 11, 13, 5, 3, 14, 12, 4, 2, 8, 6, 10, 15],
    [13, 8, 14, 3, 9, 1, 0, 7, 15, 5, 4, 10, 12, 2, 6, 11],
    [4, 5, 7, 2, 9, 14, 12, 13, 0, 3, 6, 11, 8, 1, 15, 10],
]
if __name__ == "__main__":
    print([ida(s) for s in KORF])
