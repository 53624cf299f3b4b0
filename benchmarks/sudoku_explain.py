"""Whether explanations are right, how often they guess, and how their ratings compare with Sudoku Explainer's.

    python benchmarks/sudoku_explain.py           # checks every step of 2,000 puzzles
    python benchmarks/sudoku_explain.py FOLDER    # compares ratings

FOLDER has the four files of Grant McLean's Sudoku Exchange puzzle bank. They are in the order of a hash,
so the head of a file is a uniform sample of it, and will do in its place.
"""

import random
import statistics
import sys
import time
from itertools import islice
from pathlib import Path

import numpy as np
from measure import ROOT, machine, public

from clew.problems import sudoku

sys.path.insert(0, str(ROOT / "tests"))
from sudoku_audit import audit

SEED, SAMPLE, FROM_EACH_FILE = 2026, 2000, 500
BANK = {"easy": 100_000, "medium": 352_643, "hard": 321_592, "diabolical": 119_681}  # puzzles in each whole file


def generated(count, **request):
    return list(islice(sudoku.Generator(seed=SEED, **request), count))


def published(count, name):
    return random.Random(SEED).sample(list(sudoku.read(public(f"sudoku/sets/{name}"))), count)


def agrees(step, solution):
    places_rightly = all(solution[cell] == value for cell, value in step.placed)
    return places_rightly and all(solution[cell] != value for cell, value in step.removed)


def check_steps():
    sets = {
        "Generated 9x9": generated(1500),
        "Generated 6x6, 8x8 and 10x10": generated(80, side=6) + generated(80, box="4x2") + generated(40, side=10),
        "`top1465`": published(250, "top1465.txt"),
        "`forum_hardest_11plus`": published(50, "forum_hardest_11plus.txt"),
    }
    print("| Puzzles | Count | Steps | Wrong steps | With no guess | Median, ms | Longest, ms |\n|---|" + "--:|" * 6)
    for name, puzzles in sets.items():
        steps, wrong, unguessed, times = 0, 0, 0, []
        for puzzle in puzzles:
            solution = sudoku.solve(puzzle).solution.cells
            began = time.process_time()
            explanation = sudoku.explain(puzzle)
            times.append(1000 * (time.process_time() - began))
            audit(puzzle, explanation)
            steps += len(explanation.steps)
            wrong += sum(not agrees(step, solution) for step in explanation.steps)
            unguessed += explanation.is_complete and not explanation.guesses
        counts = f"{len(puzzles):,} | {steps:,} | {wrong} | {unguessed / len(puzzles):.1%}"
        print(f"| {name} | {counts} | {statistics.median(times):,.0f} | {max(times):,.0f} |", flush=True)


def ranks(values):
    """Equal values share the mean of their ranks."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[which]


def compare_ratings(folder):
    draw = random.Random(SEED)
    files = {name: (folder / f"{name}.txt").read_text().splitlines() for name in BANK}
    homes = draw.choices(list(BANK), list(BANK.values()), k=SAMPLE)
    samples = {"The whole bank": [line for name in BANK for line in draw.sample(files[name], homes.count(name))]}
    samples |= {f"`{name}.txt`": draw.sample(lines, FROM_EACH_FILE) for name, lines in files.items()}
    print("| Sample | Puzzles | Spearman | Same rating | Within 0.2 |\n|---|" + "--:|" * 4)
    for name, lines in samples.items():
        theirs = np.array([float(line.split()[2]) for line in lines])
        ours = np.array([sudoku.rating(line.split()[1]) for line in lines])
        spearman = f"{np.corrcoef(ranks(theirs), ranks(ours))[0, 1]:.4f}" if np.ptp(theirs) else "all rate the same"
        shares = " | ".join(f"{np.mean(abs(theirs - ours) < gap):.1%}" for gap in (0.05, 0.25))
        print(f"| {name} | {len(lines):,} | {spearman} | {shares} |", flush=True)


if __name__ == "__main__":
    print(machine(), end="\n\n")
    sudoku.explain("." * 81)  # compiles the solver
    if sys.argv[1:]:
        compare_ratings(Path(sys.argv[1]))
    else:
        check_steps()
