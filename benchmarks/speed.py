"""Node rates as ratios to the C yardsticks, then start-up time and memory. Run it on an idle machine."""

import argparse
import runpy
import tempfile
from functools import partial

import yardsticks
from measure import PUZZLES, ROOT, fresh_process, machine, node_rate, paired_rates

import clew
from clew.problems import edge

QUEENS = ROOT / "examples" / "queens.py"
PUZZLE = "edge/study/variant_00.json"
EDGE_VARIANTS = ("naive-codegen", "naive-clean", "break-1", "border-mrv")
NODES = 10**8


def start_up(puzzle):
    print("| Variant | First run | Cached | Peak memory, first | Peak memory, cached | Stops late by |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in EDGE_VARIANTS:
        command = ["edge", "solve", puzzle, "--variant", name]
        with tempfile.TemporaryDirectory() as cache:
            _, first, first_memory = fresh_process([*command, "--nodes", 1000], cache)
            _, cached, _ = fresh_process([*command, "--nodes", 1000], cache)
            result, _, memory = fresh_process([*command, "--time", 5], cache)
        late = result["seconds"] - 5
        print(f"| `{name}` | {first:.1f} s | {cached:.2f} s | {first_memory:.0f} MB | {memory:.0f} MB | {late:.2f} s |")
    print()


def against_c(name, ours, theirs, pairs):
    def their_rate():
        result = theirs()
        return result["nodes"] / result["seconds"]

    _, _, ratio, low, high = paired_rates(partial(node_rate, ours), their_rate, pairs)
    print(f"| {name} | {ratio:.2g} | {low:.2g} to {high:.2g} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=15)
    pairs = parser.parse_args().pairs
    print(machine(), end="\n\n")
    if has_puzzle := (PUZZLES / PUZZLE).exists():
        start_up(PUZZLES / PUZZLE)  # first, since a child's peak memory starts from this process's
    else:
        print(f"A generated 16x16 stands in for {PUZZLE}, which is not in {PUZZLES}.\n")
    print("| Search | Node rate against C | Range |\n|---|--:|--:|")
    queens = runpy.run_path(QUEENS)["Queens"](13)
    against_c("The class `Queens(13)`", partial(clew.count, queens), partial(yardsticks.queens, "plain", 13), pairs)
    puzzle = edge.read_puzzle(PUZZLES / PUZZLE) if has_puzzle else edge.generate(16)[0]
    for variant in EDGE_VARIANTS:
        search = partial(edge.solve, puzzle, variant, nodes=NODES, time=2)
        against_c(f"`{variant}`", search, partial(yardsticks.edge, puzzle, NODES), pairs)
