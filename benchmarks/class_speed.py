"""Classes with ordinary state, against the plain recursive programs that they were ported from.

    python benchmarks/class_speed.py [--pairs N] [--only compiled|interpreted] [NAME ...]

Each timing is the CPU time of the whole call, after a first call that compiles. The sides take turns.
"""

import argparse
import runpy
import statistics
import time
from functools import partial
from types import SimpleNamespace

from measure import PROGRAMS, machine
from ports import PORTS

import clew

FLOOR_AGAINST_PYTHON, FLOOR_AGAINST_OWN_UNDO, MOST_INTERPRETED = 8, 0.6, 2.5


def solutions_and_attempts(result):
    return result.solutions, result.attempts


def works(name):
    """The plain call, and the same work as a function of a class and the search's keywords."""
    plain = SimpleNamespace(**runpy.run_path(str(PROGRAMS / f"{name}.py")))
    match name:
        case "queens":
            return lambda: plain.count(12), lambda port, **how: solutions_and_attempts(clew.count(port(12), **how))
        case "killer":
            puzzles = [(plain.LAYOUT, plain.SUMS)] * 6
            return (
                lambda: [plain.solve(*puzzle) for puzzle in puzzles],
                lambda port, **how: [list(clew.solutions(port(*puzzle), **how)) for puzzle in puzzles],
            )
        case "maze":
            maze = plain.junctions(5, 6)
            return lambda: plain.longest(*maze), lambda port, **how: clew.maximize(port(*maze), **how).cost
        case "money":
            words = ["SEND", "MORE"], "MONEY"
            return lambda: plain.solve(*words), lambda port, **how: list(clew.solutions(port(*words), **how))
        case "roster":
            return lambda: plain.count(plain.staff(), 7), lambda port, **how: clew.count(port(7), **how).solutions
        case "jobshop":
            shops = [plain.FT06, *(plain.shop(6, 6, seed) for seed in range(3))]
            return (
                lambda: [plain.makespan(shop) for shop in shops],
                lambda port, **how: [clew.minimize(port(shop), **how).cost for shop in shops],
            )


def rounds(calls, count):
    """The seconds of each call, for each round. All must give one answer."""
    answers = []

    def seconds(call):
        began = time.process_time()
        answers.append(call())
        return time.process_time() - began

    timings = [[seconds(call) for call in calls] for _ in range(count)]
    assert all(answer == answers[0] for answer in answers), answers
    return zip(*timings, strict=True)


def ratio(above, below):
    return statistics.median(first / second for first, second in zip(above, below, strict=True))


def compiled(names, pairs):
    print(
        "| Program | CPython, s | Compiled, s | Speed against CPython | Against its own undo |\n|---|--:|--:|--:|--:|"
    )
    gains, shares = [], []
    for name in names:
        program, search = works(name)
        searches = [partial(search, port, compiled=True) for port in PORTS[name]]
        rounds(searches, 1)
        plain, automatic, own = rounds([program, *searches], pairs)
        gains.append(ratio(plain, automatic))
        shares.append(ratio(own, automatic))
        times = f"{statistics.median(plain):.2f} | {statistics.median(automatic):.3f}"
        print(f"| `{name}` | {times} | {gains[-1]:.1f} | {shares[-1]:.2f} |", flush=True)
    gain, share = map(statistics.geometric_mean, (gains, shares))
    print(f"| Geometric mean | | | {gain:.1f} | {share:.2f} |")
    print(f"| Floor | | | {FLOOR_AGAINST_PYTHON} | {FLOOR_AGAINST_OWN_UNDO} |\n")


def interpreted(names, pairs):
    print("| Program | CPython, s | Cost interpreted, with its own undo | With automatic undo |\n|---|--:|--:|--:|")
    for name in names:
        program, search = works(name)
        searches = [partial(search, port, compiled=False) for port in PORTS[name]]
        plain, automatic, own = rounds([program, *searches], pairs)
        costs = f"{ratio(own, plain):.2f} | {ratio(automatic, plain):.2f}"
        print(f"| `{name}` | {statistics.median(plain):.2f} | {costs} |", flush=True)
    print(f"| At most | | {MOST_INTERPRETED} | |\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(PORTS)}")
    parser.add_argument("--pairs", type=int, default=5)
    parser.add_argument("--only", choices=["compiled", "interpreted"])
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - PORTS.keys():
        parser.error(f"no port of {', '.join(sorted(unknown))}")
    print(machine(), end="\n\n")
    for table in (compiled, interpreted):
        if arguments.only in (None, table.__name__):
            table(arguments.names or list(PORTS), arguments.pairs)
