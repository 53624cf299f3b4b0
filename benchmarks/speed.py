"""Node rates as ratios to the C yardsticks, then start-up time and memory. Run it on an idle machine."""

import argparse
import runpy
import tempfile
from functools import partial

from measure import EDGE, ROOT, fresh_process, machine, node_rate, paired_rates, require_shared, yardstick

import clew
from clew.problems import edge

PUZZLE = EDGE / "study" / "variant_00.json"
QUEENS = ROOT / "examples" / "queens.py"
EDGE_VARIANTS = ("naive-codegen", "naive-clean", "break-1", "border-mrv")


def start_up():
    print("| Command | First run | Cached | Peak memory, first | Peak memory, cached | Stops late by |")
    print("|---|---|---|---|---|---|")
    commands = {"a user's Queens": ["run", QUEENS, 30, "--count"]}
    commands |= {f"`{it}`": ["edge", "solve", PUZZLE, "--variant", it] for it in EDGE_VARIANTS}
    for name, command in commands.items():
        with tempfile.TemporaryDirectory() as cache:
            _, first, first_memory = fresh_process([*command, "--nodes", 1000], cache)
            _, cached, _ = fresh_process([*command, "--nodes", 1000], cache)
            result, _, memory = fresh_process([*command, "--time", 5], cache)
        late = result["seconds"] - 5
        print(f"| {name} | {first:.1f} s | {cached:.2f} s | {first_memory:.0f} MB | {memory:.0f} MB | {late:.2f} s |")


def node_rates(pairs):
    queens = runpy.run_path(QUEENS)["Queens"]
    puzzle = edge.read_puzzle(PUZZLE)
    rows = [("a user's `Queens(13)`, bounds-checked", partial(clew.count, queens(13)), ("queens", "plain", 13))]
    rows += [
        (f"`{it}`", partial(edge.solve, puzzle, it, nodes=10**8, time=2), ("edge", PUZZLE, 10**8))
        for it in EDGE_VARIANTS
    ]
    print("| Search | M nodes/s | Against C | Range |\n|---|---|---|---|")
    for name, ours, theirs in rows:
        rate, _, ratio, low, high = paired_rates(partial(node_rate, ours), partial(yardstick, *theirs), pairs)
        print(f"| {name} | {rate / 1e6:.3g} | {ratio:.3g} | {low:.3g} to {high:.3g} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=31)
    pairs = parser.parse_args().pairs
    require_shared()
    print(machine(), end="\n\n")
    start_up()  # first, since a child's peak memory starts from this process's
    print()
    node_rates(pairs)
