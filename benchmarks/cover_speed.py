"""Counting exact covers on one core: each data structure, and the default against xcover. Run it on an idle machine."""

import argparse
import sys
import time
from functools import partial

from measure import machine, paired_rates, peer, public
from peers import TINY

from clew.problems import cover


def as_lists(problem):
    options = [problem.text(it).split() for it in range(len(problem.options))]
    return options, problem.items[: problem.primary], problem.items[problem.primary :]


def seconds(lists, variant=None, **limits):
    """From plain lists to the count. As for the peer, a tiny problem has loaded the machine code first."""
    cover.count(TINY["cover"][0], variant, primary=TINY["cover"][1], secondary=TINY["cover"][2])
    began = time.perf_counter()
    cover.count(lists[0], variant, primary=lists[1], secondary=lists[2], **limits)
    return time.perf_counter() - began


def latin_squares(n):
    cells = [(row, column, digit) for row in range(n) for column in range(n) for digit in range(n)]
    return [[(0, r, c), (1, r, d), (2, c, d)] for r, c, d in cells], None, None


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="one that has xcover")
    parser.add_argument("--pairs", type=int, default=5)
    arguments = parser.parse_args()
    print(f"{machine()}. Milliseconds.\n")
    print(f"| Problem | {' | '.join(f'`{it}`' for it in cover.VARIANTS)} | xcover | The default against xcover |")
    print("|---|--:|--:|--:|--:|--:|")
    for file in sorted(public("cover").glob("*.dlx")):
        lists = as_lists(cover.read(file))
        own = " | ".join(f"{1000 * seconds(lists, it):,.1f}" for it in cover.VARIANTS)
        theirs = partial(peer, arguments.python, "xcover", "cover", lists)
        _, rate, ratio, low, high = paired_rates(
            lambda it=lists: 1 / seconds(it), lambda it=theirs: 1 / it()[1], arguments.pairs
        )
        print(f"| `{file.stem}` | {own} | {1000 / rate:,.1f} | {ratio:.3g} ({low:.3g} to {high:.3g}) |", flush=True)
    for n in (9, 16):
        own = " | ".join(f"{1000 * seconds(latin_squares(n), it, nodes=10**6):,.1f}" for it in cover.VARIANTS)
        print(f"| {n}x{n} Latin squares, 10^6 nodes | {own} | | |")
