"""Each built-in kernel against the same kernel in another version of clew. Run it on an idle machine.

    python benchmarks/kernel_speed.py OTHER/src [--pairs N] [NAME ...]

Both do the same nodes. Each timing is the CPU time of the whole call, after a first call that compiles.
"""

import argparse
import os
import subprocess
import sys
import time
from functools import partial

from measure import ROOT, machine, paired_rates, public

QUEENS = {"brute-force": 8, "pruned": 11, "random-order": 11, "mirror": 12, "bitboard": 13, "symmetric": 14}
EDGE_NODES = {"naive-codegen": 1e8, "naive-clean": 5e6, "spiral-in": 3e6, "border-mrv": 3e5, "mrv-fc": 1e5}
EDGE_NODES |= {"mrv-ac3": 2e4, "mrv-gacolor": 2e4, "break-1": 5e6, "verhaard-slip": 5e6, "blackwood-comb-break": 5e6}
EDGE_NODES |= {"beam-plain": 1e6, "beam": 1e6, "beam-merge": 1e6}
SUDOKUS = {"reading-order": 4, "fewest-options": 30, "naked-singles": 60, "hidden-singles": 200}
SUDOKUS |= {"locked-candidates": 200, "propagation": 200, "vector": 1400, "learning": 400}

WORKS = {f"queens {it}": f"queens.count({n}, {it!r}, workers=1)" for it, n in QUEENS.items()}
WORKS["queens fewest-options"] = "queens.count(11, 'fewest-options', workers=1)"
WORKS |= {
    f"cover {it}": f"cover.count(pentominoes, {it!r}, nodes=3e5, workers=1)"
    for it in ("dancing-links", "dancing-cells", "bit-sets")
}
WORKS |= {f"sudoku {it}": f"sudoku.count_many(grids[:{n}], {it!r}, workers=1).arrays()" for it, n in SUDOKUS.items()}
WORKS |= {f"edge {it}": f"edge.solve(puzzle, {it!r}, nodes={n}, workers=1)" for it, n in EDGE_NODES.items()}
CLASSICS = {
    "permutations": "Permutations(range(10))",
    "combinations": "Combinations(range(27), 11)",
    "subsets": "Subsets(range(24))",
    "strings": "Strings('012', 17, ['11'])",
    "parentheses": "Parentheses(14)",
    "subset-sum": "SubsetSum(range(1, 27), 130)",
    "budget": "Budget(range(1, 27), 130)",
}
WORKS |= {name: f"clew.count(classics.{problem}, workers=1)" for name, problem in CLASSICS.items()}


def serve():
    """In a process that has one version of clew: time each line that comes in."""
    from itertools import islice

    import clew
    from clew.problems import combinatorics, cover, edge, queens, sudoku

    names = {"clew": clew, "queens": queens, "cover": cover, "edge": edge, "sudoku": sudoku, "classics": combinatorics}
    names["pentominoes"] = cover.read(public("cover/pentominoes_6x10.dlx"))
    names["puzzle"] = edge.read_puzzle(public("edge/study/variant_00.json"))
    names["grids"] = list(islice(sudoku.read(public("sudoku/sets/top1465.txt")), 1400))
    for line in sys.stdin:
        began = time.process_time()
        eval(line, names)
        print(time.process_time() - began, flush=True)


def started(source):
    command, pipe = [sys.executable, __file__, "--serve"], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | {"PYTHONPATH": str(source)})


def rate(server, work):
    print(work, file=server.stdin, flush=True)
    return 1 / float(server.stdout.readline())


if __name__ == "__main__" and sys.argv[1:] == ["--serve"]:
    serve()
elif __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the folder that holds the other version's package")
    parser.add_argument("names", nargs="*", help="only the kernels whose names start so")
    parser.add_argument("--pairs", type=int, default=7)
    arguments = parser.parse_intermixed_args()
    print(f"{machine()}\n\n| Kernel | ms | Speed against the other | Range |\n|---|--:|--:|---|")
    with started(ROOT / "src") as ours, started(arguments.other) as theirs:
        for name in (it for it in WORKS if it.startswith(tuple(arguments.names or [""]))):
            sides = [partial(rate, server, WORKS[name]) for server in (ours, theirs)]
            paired_rates(*sides, 1)
            mine, _, ratio, low, high = paired_rates(*sides, arguments.pairs)
            print(f"| {name} | {1000 / mine:.0f} | {ratio:.2f} | {low:.2f} to {high:.2f} |", flush=True)
