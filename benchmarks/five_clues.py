"""A campaign of an hour on one core, on Eternity II with its five clues alone. Give a folder for its files."""

import sys
from pathlib import Path

from measure import machine, public

from clew.problems import edge

SECONDS, MEGABYTES, KEEP = 3600, 4000, 463

if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(exist_ok=True)
    study = edge.read_puzzle(public("edge/study/variant_00.json"))
    puzzle = study.with_pins(pin for pin in study.pins if not study.is_border(pin.cell))
    files = {"checkpoint": folder / "campaign.json", "boards": folder / "boards.jsonl"}
    result = edge.solve(puzzle, time=SECONDS, memory=MEGABYTES, keep=KEEP, workers=1, **files)
    print(machine(), f"{len(puzzle.pins)} clues, {result.nodes:,} nodes in {result.seconds:.0f} s", sep="\n")
    print(f"best score {result.score}; {result.kept_in_all} boards of {KEEP} and up", result.url, sep="\n")
