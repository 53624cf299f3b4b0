"""Compare compiled random programs with CPython. Run it from tests/, as `python -m fuzzing FIRST LAST`."""

import argparse
import pkgutil
import sys
from collections import Counter

from fuzzing.judge import Judge, program
from fuzzing.shrink import shrink


def survey(judge, seeds):
    counts = Counter(same=0, differs=0, refused=0, crashed=0)
    for seed in seeds:
        kind, detail = judge(seed)
        counts[kind] += 1
        if kind != "same":
            print(f"{seed} {kind}: {' '.join(detail.split())[:240]}", flush=True)
    print(f"{len(seeds)} programs: " + ", ".join(f"{count} {kind}" for kind, count in counts.items()))
    return counts["same"] == len(seeds)


def show(judge, seed, shrinking):
    source = program(seed, judge.wrap)
    verdict = judge(source)
    if shrinking and verdict.kind != "same":
        source = shrink(source, lambda candidate: judge(candidate).kind == verdict.kind)
        verdict = judge(source)
    print(source)
    print("\n".join(f"# {line}" for line in ": ".join(filter(None, verdict)).splitlines()))
    return verdict.kind == "same"


def main():
    parser = argparse.ArgumentParser(prog="python -m fuzzing", description=__doc__)
    parser.add_argument("first", type=int, nargs="?", help="the first seed")
    parser.add_argument("last", type=int, nargs="?", help="the last seed, which is run too")
    parser.add_argument("--show", type=int, metavar="SEED", help="print a program and its verdict")
    parser.add_argument("--shrink", type=int, metavar="SEED", help="the same, cut down to what makes it fail")
    parser.add_argument("--timeout", type=float, default=60, help="seconds until a program counts as hung")
    parser.add_argument("--wrap", default="fuzzing.judge:compiled", metavar="MODULE:NAME", help="the wrapper to test")
    parser.add_argument("--classes", action="store_true", help="Problem classes with automatic undo")
    options = parser.parse_args()
    single = options.show if options.shrink is None else options.shrink
    if (single is None) == (options.last is None):
        parser.error("give FIRST and LAST, or --show SEED, or --shrink SEED")
    with Judge(None if options.classes else pkgutil.resolve_name(options.wrap), options.timeout) as judge:
        if single is None:
            return survey(judge, range(options.first, options.last + 1))
        return show(judge, single, shrinking=options.shrink is not None)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
