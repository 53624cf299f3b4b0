"""Queens, Golomb rulers and colouring beside OR-Tools CP-SAT, NuCS and python-constraint2, each on one core."""

import argparse
import random
import sys
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np
from measure import ROOT, machine, peer, public

import clew

sys.path.insert(0, str(ROOT / "examples"))
from colouring import Colouring, read_dimacs
from golomb import Golomb
from queens import Queens

SECONDS, START_UP = 20, 4


def graphs():
    """The last is easy but for a small hard part, which a plain search meets last and must solve again and again."""
    found = {it: read_dimacs(public(f"graphs/{it}.col")) for it in ("anna", "queen6_6", "myciel4")}
    draw, small = random.Random(0), found.pop("myciel4")
    mixed = np.pad(small, (0, 60))
    for a, b in combinations(range(len(small), len(mixed)), 2):
        mixed[a, b] = mixed[b, a] = (a - b) % 2 and draw.random() < 0.4
    return found | {"`myciel4` beside a random bipartite graph": mixed}


def tasks(folder):
    yield "Count 11 queens", "queens", [11], lambda: clew.count(Queens(11))
    for marks in (8, 10, 11):
        yield f"Golomb, {marks} marks", "golomb", [marks], lambda marks=marks: clew.minimize(Golomb(marks))
    for name, joined in graphs().items():
        edges, clique = np.argwhere(np.triu(joined)).tolist(), []
        for vertex in np.argsort(-joined.sum(axis=1)).tolist():  # the rivals get a clique, to fix its colours
            clique += [vertex] * bool(joined[vertex, clique].all())
        (folder / "graph").write_text(f"p edge {len(joined)} 0\n" + "".join(f"e {a + 1} {b + 1}\n" for a, b in edges))
        label = f"Colour {name if ' ' in name else f'`{name}`'}"
        yield (
            label,
            "colouring",
            [len(joined), edges, clique],
            lambda: clew.minimize(Colouring(folder / "graph"), time=SECONDS),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="one that has ortools, nucs and python-constraint2")
    python = parser.parse_args().python
    print(f"{machine()}\n\n| Task | clew | CP-SAT | NuCS | python-constraint2 |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, task, arguments, ours in tasks(Path(scratch)):
            result = ours()
            runs = [((result.cost or result.solutions) if result.status == "exhausted" else None, result.seconds)]
            runs += [peer(python, it, task, arguments, SECONDS + START_UP) for it in ("ortools", "nucs", "constraint")]
            assert len({answer for answer, _ in runs} - {None}) <= 1, runs
            cells = (
                f"{seconds:.2g}" if answer and seconds < SECONDS else f"over {SECONDS}" for answer, seconds in runs
            )
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
