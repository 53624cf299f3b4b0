"""The C programs that speeds are stated against. Each is built with the machine's `cc` when it is first needed."""

import functools
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

_BUILT = tempfile.TemporaryDirectory(prefix="clew-yardsticks-")


@functools.cache
def _program(name):
    if not shutil.which("cc"):
        sys.exit("This benchmark builds a C program to compare with, and there is no `cc` on the PATH.")
    program = Path(_BUILT.name, name)
    subprocess.run(["cc", "-O3", "-march=native", Path(__file__).with_name(f"{name}.c"), "-o", program], check=True)
    return program


def queens(style, n):
    """Count n queens, in the style "plain" or "bits". Returns its `solutions`, `nodes` and `seconds`."""
    return json.loads(subprocess.check_output([_program("queens"), style, str(n)]))


def edge(puzzle, nodes):
    """Search an edge-matching puzzle in strict row-major order, up to so many nodes. Returns the same keys."""
    header = puzzle.width, puzzle.height, len(puzzle.pins), nodes, 0
    sides = (colour for tile in puzzle.tiles for colour in tile)
    pins = (number for pin in puzzle.pins for number in (pin.cell, pin.piece, pin.rotation))
    text = " ".join(map(str, (*header, *sides, *pins)))
    return json.loads(subprocess.check_output([_program("edge")], input=text, text=True))
