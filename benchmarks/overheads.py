"""What a tiny search costs, and what a listed solution costs, each against plain Python. Run it on an idle machine."""

import math
import sys
import timeit
from collections import deque

from measure import ROOT, machine, paired_rates

import clew
from clew.problems import combinatorics

sys.path.insert(0, str(ROOT / "examples"))
from queens import Queens

ITEMS, SEARCHES = 10, 2000


def plain_queens(n, placed=()):
    row = len(placed)
    free = (c for c in range(n) if all(abs(c - other) not in (0, row - r) for r, other in enumerate(placed)))
    return 1 if row == n else sum(plain_queens(n, (*placed, column)) for column in free)


def plain_permutations(path, used):
    if len(path) == len(used):
        yield tuple(path)
        return
    for item, is_used in enumerate(used):
        if not is_used:
            used[item] = True
            path.append(item)
            yield from plain_permutations(path, used)
            used[path.pop()] = False


def row(work, ours, plain, calls=1, each=1):
    def rate(function):
        return lambda: calls * each / timeit.timeit(function, number=calls)

    ours()  # compiles
    mine, theirs, ratio, low, high = paired_rates(rate(ours), rate(plain), 5)
    print(f"| {work} | {1e6 / mine:.3g} | {1e6 / theirs:.3g} | {ratio:.3g} ({low:.3g} to {high:.3g}) |", flush=True)


if __name__ == "__main__":
    print(f"{machine()}. Microseconds.\n\n| Work | clew | Plain Python | Speed against it |\n|---|--:|--:|--:|")
    row("A repeated `clew.count(Queens(4))`", lambda: clew.count(Queens(4)), lambda: plain_queens(4), calls=SEARCHES)
    for form, read in (("a tuple", iter), ("a row of `arrays()`", clew.Solutions.arrays)):
        row(
            f"A permutation of {ITEMS}, as {form}",
            lambda read=read: deque(read(combinatorics.permutations(range(ITEMS))), 0),
            lambda: deque(plain_permutations([], [False] * ITEMS), 0),
            each=math.factorial(ITEMS),
        )
