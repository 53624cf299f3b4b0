"""The scores of `edge solve` on one worker and on two, in turn. Run it on an idle machine."""

import argparse
import statistics

from measure import EDGE, machine, require_shared

from clew.problems import edge

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=float, default=5)
    seconds = parser.parse_args().time
    require_shared()
    puzzles = map(edge.read_puzzle, sorted(EDGE.glob("study/variant_*.json")))
    pairs = [[edge.solve(it, time=seconds, workers=workers).score for workers in (1, 2)] for it in puzzles]
    one, two = map(statistics.fmean, zip(*pairs, strict=True))
    error = statistics.stdev(b - a for a, b in pairs) / len(pairs) ** 0.5
    print(f"{machine()}\nOne worker: {one:.1f}. Two: {two:.1f}. The difference has a standard error of {error:.1f}.")
