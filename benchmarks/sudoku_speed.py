"""Sudoku beside tdoku and qqwing on one core, then memory and the large grids. Run it on an idle machine."""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from measure import machine, paired_rates, public, run_measured

from clew.problems import sudoku

# Each with how often it is repeated, for runs of about two seconds.
SETS = {"17clue_49151": 21, "top1465": 250, "forum_hardest_11plus": 5}


def clew_rate(file):
    """Reading, solving, proving unique, checking and printing: all but the start of Python."""
    command = [sys.executable, "-m", "clew", "sudoku", "solve", file, "--limit", "2", "--workers", "1"]
    summary = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True).stderr
    return float(re.search(r"\(([\d,]+) a second", summary)[1].replace(",", ""))


def tdoku_rate(program, file, count):
    """Its own figure, for solving and proving unique from memory."""
    printed = subprocess.check_output([program, "-s", "tdoku", "-w0", "-t2", "-r0", "-c1", "-n", str(count), file])
    return float(printed.splitlines()[-1].split(b",")[-4])


def qqwing_rate(file, count):
    """It only solves."""
    began = time.perf_counter()
    subprocess.run(["qqwing", "--solve", "--one-line"], input=file.read_bytes(), capture_output=True, check=True)
    return count / (time.perf_counter() - began)


def against_peers(folder, tdoku, pairs):
    print(
        "| Puzzles | clew, µs each | Peer | Peer, µs each | clew's rate against it | Range |\n|---|---|---|---|---|---|"
    )
    for name, repeats in SETS.items():
        lines = [f"{it}\n" for it in sudoku.read(public(f"sudoku/sets/{name}.txt"))]
        once, repeated = folder / f"{name}.txt", folder / f"{name} repeated.txt"
        once.write_text("".join(lines))
        repeated.write_text("".join(lines) * repeats)
        peers = {"tdoku": partial(tdoku_rate, tdoku, once, len(lines))} if tdoku else {}
        if name == "top1465" and shutil.which("qqwing"):
            peers["qqwing"] = partial(qqwing_rate, once, len(lines))
        for peer, theirs in peers.items():
            ours, baseline, ratio, low, high = paired_rates(partial(clew_rate, repeated), theirs, pairs)
            times = f"{1e6 / ours:.3g} | {peer} | {1e6 / baseline:.3g}"
            print(f"| `{name}` | {times} | {ratio:.3g} | {low:.3g} to {high:.3g} |")
        if not peers:
            print(f"| `{name}` | {1e6 / clew_rate(repeated):.3g} | none was given | | | |")


def million_lines(folder):
    file = folder / "million.txt"
    text = public("sudoku/sets/17clue_49151.txt").read_text().strip() + "\n"
    with file.open("w") as lines:
        lines.writelines([text] * SETS["17clue_49151"])
    _, seconds, memory = run_measured(["sudoku", "solve", file, "--out", folder / "out.txt"], folder / "cache")
    print(f"A million lines on every core, from an empty cache: {seconds:.1f} s, {memory:.0f} MB")


def large_grids():
    for name in ("16x16_lines", "25x25_lines"):
        seconds = [sudoku.solve(it).seconds for it in sudoku.read(public(f"sudoku/sets/{name}.txt"))]
        print(f"{name}: median {statistics.median(seconds):.3f} s, longest {max(seconds):.3f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tdoku", metavar="PROGRAM", help="tdoku's run_benchmark")
    parser.add_argument("--pairs", type=int, default=5)
    arguments = parser.parse_args()
    print(machine(), end="\n\n")
    with tempfile.TemporaryDirectory() as scratch:
        million_lines(Path(scratch))  # first, since a child's peak memory starts from this process's
        against_peers(Path(scratch), arguments.tdoku, arguments.pairs)
    large_grids()
