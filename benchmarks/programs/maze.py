"""AoC 2023 day 23 style: longest simple path over a junction graph."""

import random
from collections import defaultdict


def junctions(h, w):
    rng, adj = random.Random(23), defaultdict(dict)
    for r in range(h):
        for c in range(w):
            for q in (r + 1, c), (r, c + 1):
                if q[0] < h and q[1] < w:
                    adj[r, c][q] = adj[q][r, c] = rng.randrange(50, 400)
    return adj, (0, 0), (h - 1, w - 1)


def longest(adj, start, goal):
    seen = {start}

    def go(at):
        if at == goal:
            return 0
        best = float("-inf")
        for to, steps in adj[at].items():
            if to not in seen:
                seen.add(to)
                best = max(best, steps + go(to))
                seen.remove(to)
        return best

    return go(start)


if __name__ == "__main__":
    print(longest(*junctions(5, 6)))
