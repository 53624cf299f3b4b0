"""What a tiny search and a listed solution cost against plain Python, and what starting costs. Use an idle machine."""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections import deque
from functools import partial

from measure import ROOT, machine, paired_rates

import clew
from clew.problems import combinatorics

sys.path.insert(0, str(ROOT / "examples"))
from queens import Queens

ITEMS, SEARCHES, STARTS = 10, 2000, 7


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


def start_up(work, *arguments):
    """The whole process, with an empty cache and then again."""
    pairs = []
    for _ in range(STARTS):
        with tempfile.TemporaryDirectory() as cache:
            variables = os.environ | {"CLEW_CACHE_DIR": cache}
            command = [sys.executable, *arguments]
            run = partial(subprocess.run, command, cwd=ROOT, env=variables, capture_output=True, check=True)
            pairs.append(timeit.repeat(run, number=1, repeat=2))
    first, cached = map(statistics.median, zip(*pairs, strict=True))
    print(f"| {work} | {first:.2f} | {cached:.2f} |", flush=True)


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
    print("\nSeconds.\n\n| Command | First run | Cached |\n|---|--:|--:|")
    for words in ("run examples/queens.py:Queens 8 --count", "fast examples/plain_queens.py 8", "queens count 8"):
        start_up(f"`clew {words}`", "-m", "clew", *words.split())
    start_up("`python examples/queens.py`", "examples/queens.py")
