"""What a second worker gains, beside what a second copy of a C program gains; then the estimates."""

import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import yardsticks
from measure import ROOT, machine, public

import clew
from clew.problems import cover, edge, queens

sys.path.insert(0, str(ROOT / "examples"))
from queens import Queens

PAIRS = 9


class Lopsided(Queens):
    """Below every first queen but one, the tree ends after three rows."""

    def viable(self, row):
        return row != 3 or self.first == 7

    def __init__(self, n):
        super().__init__(n)
        self.first = 0

    def choose(self, row, column):
        self.mark(row, column, True)
        self.first = self.first if row else column


def machine_gain():
    alone = yardsticks.queens("bits", 15)["seconds"]  # first, so that one thread builds the program
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda _: yardsticks.queens("bits", 15)["seconds"], range(2)))
    return 2 * alone / max(together)


def gain(count):
    one, two = count(workers=1), count(workers=2)
    assert (one.solutions, one.nodes) == (two.solutions, two.nodes)
    return one.seconds / two.seconds


if __name__ == "__main__":
    six = edge.read_puzzle(public("edge/small/set1_pieces_06x06.txt"))
    counts = {
        "16 queens": partial(queens.count, 16),
        "Pentominoes 6x10": partial(cover.count, cover.read(public("cover/pentominoes_6x10.dlx"))),
        "`set1_pieces_06x06`": partial(edge.count, six),
        "A tree with 99.9% under one root option": partial(clew.count, Lopsided(15)),
    }
    print(f"{machine()}\n\n| Count | Two workers gain | Two C programs gain | Ratio |\n|---|--:|--:|--:|")
    for name, count in counts.items():
        pairs = [(gain(count), machine_gain()) for _ in range(PAIRS)]
        ours, theirs, ratio = (statistics.median(it) for it in (*zip(*pairs, strict=True), [a / b for a, b in pairs]))
        print(f"| {name} | {ours:.2f} | {theirs:.2f} | {ratio:.2f} |", flush=True)
    print("\n| Search | Nodes | Estimate / truth, five seeds | Time / truth |\n|---|--:|--:|--:|")
    for name, module, instance, variant in (
        ("14 queens, `pruned`", queens, 14, "pruned"),
        ("`set1_pieces_06x06`", edge, six, None),
    ):
        truth = module.count(instance, variant)
        guesses = [module.estimate(instance, variant, seed=it) for it in range(5)]
        spans = [
            sorted(getattr(it, figure) / getattr(truth, figure) for it in guesses) for figure in ("nodes", "seconds")
        ]
        print(f"| {name} | {truth.nodes:,} | {' | '.join(f'{it[0]:.2f} to {it[-1]:.2f}' for it in spans)} |")
