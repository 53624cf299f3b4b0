"""Connect four on 5 columns x 4 rows, solved by negamax with alpha-beta."""

W, H = 5, 4
ORDER = sorted(range(W), key=lambda c: abs(c - W // 2))


def wins(cols, c, who):
    r = len(cols[c]) - 1
    for dc, dr in (1, 0), (0, 1), (1, 1), (1, -1):
        run = 1
        for s in 1, -1:
            x, y = c + s * dc, r + s * dr
            while 0 <= x < W and 0 <= y < len(cols[x]) and cols[x][y] == who:
                run, x, y = run + 1, x + s * dc, y + s * dr
        if run >= 4:
            return True
    return False


def negamax(cols, who, alpha, beta):
    moves = [c for c in ORDER if len(cols[c]) < H]
    if not moves:
        return 0
    for c in moves:
        cols[c].append(who)
        won = wins(cols, c, who)
        cols[c].pop()
        if won:
            return 1
    for c in moves:
        cols[c].append(who)
        alpha = max(alpha, -negamax(cols, -who, -beta, -alpha))
        cols[c].pop()
        if alpha >= beta:
            break
    return alpha


if __name__ == "__main__":
    print(negamax([[] for _ in range(W)], 1, -1, 1))
