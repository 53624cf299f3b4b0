"""What a second worker adds to the score of `edge solve`. Run it on an idle machine."""

import argparse
import statistics

from measure import machine, study_instances

from clew.problems import edge

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", type=float, default=5)
    seconds = parser.parse_args().time
    puzzles = map(edge.read_puzzle, study_instances())
    pairs = [[edge.solve(it, time=seconds, workers=workers).score for workers in (1, 2)] for it in puzzles]
    gains = [two - one for one, two in pairs]
    error = statistics.stdev(gains) / len(gains) ** 0.5
    print(f"{machine()}\nThe mean score changes by {statistics.fmean(gains):+.1f}. Its standard error is {error:.1f}.")
