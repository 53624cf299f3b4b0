"""AoC 2023 day 12 part 2 style: 2000 rows, unfolded five times."""

import random
from functools import cache


def rows(n=2000):
    rng = random.Random(12)
    while n:
        real = "".join(rng.choice("#.") for _ in range(rng.randrange(10, 21)))
        groups = tuple(len(g) for g in real.split(".") if g)
        if groups:
            n -= 1
            yield "?".join(["".join(c if rng.random() < 0.35 else "?" for c in real)] * 5), groups * 5


@cache
def ways(s, groups):
    if not groups:
        return int("#" not in s)
    if len(s) < groups[0]:
        return 0
    total, g = 0, groups[0]
    if s[0] != "#":
        total += ways(s[1:], groups)
    if "." not in s[:g] and s[g : g + 1] != "#":
        total += ways(s[g + 1 :], groups[1:])
    return total


if __name__ == "__main__":
    print(sum(ways(s, g) for s, g in rows()))
