"""How exact cover's search time grows with the items, on a chain that needs no backtracking."""

import statistics

from measure import machine

from clew.problems import cover

SIZES, RUNS = (80_000, 800_000), 5


def chain(items):
    return cover.Cover([[it] for it in range(items)] + [[it, it + 1] for it in range(items - 1)])


if __name__ == "__main__":
    print(machine())
    small, large = map(chain, SIZES)
    for variant in ("dancing-cells", "dancing-links"):
        pairs = [[cover.solve(it, variant).seconds for it in (small, large)] for _ in range(RUNS)]
        times = (
            f"{size:,} items {statistics.median(it):.3f} s"
            for size, it in zip(SIZES, zip(*pairs, strict=True), strict=True)
        )
        print(f"{variant}: {', '.join(times)}; ratio {statistics.median(b / a for a, b in pairs):.1f}")
