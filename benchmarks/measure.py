"""What the benchmarks share: the C yardsticks, paired timing, and fresh processes."""

import json
import os
import platform
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
EDGE = SHARED / "data" / "edge"
SUDOKU = SHARED / "data" / "sudoku" / "sets"


def require_shared():
    if not (SHARED / "yardsticks").is_dir():
        print(f"skipped: the yardsticks and the published puzzles are not in {SHARED}")
        sys.exit()


def machine():
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.processor()}, Python {platform.python_version()}"


def yardstick_result(*arguments):
    return json.loads(
        subprocess.check_output([sys.executable, SHARED / "yardsticks" / "yardstick", *map(str, arguments)])
    )


def yardstick(*arguments):
    """Its nodes a second."""
    result = yardstick_result(*arguments)
    return result["nodes"] / result["seconds"]


def paired_rates(ours, theirs, pairs):
    """Each side's median rate, and the median, lowest and highest ratio. Timings drift, so the two take turns."""
    rates = [(theirs(), ours()) for _ in range(pairs)]
    ratios = [mine / baseline for baseline, mine in rates]
    baseline, mine = map(statistics.median, zip(*rates, strict=True))
    return mine, baseline, statistics.median(ratios), min(ratios), max(ratios)


def node_rate(search):
    result = search()
    return result.nodes / result.seconds


def run_measured(arguments, cache):
    """Run the clew command. Returns its output, its wall time in seconds, and its peak memory in MB."""
    command = [sys.executable, "-m", "clew", *map(str, arguments)]
    environment = os.environ | {"CLEW_CACHE_DIR": str(cache)}
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment)
    printed = process.stdout.read()
    seconds = time.perf_counter() - began
    _, _, usage = os.wait4(process.pid, 0)
    return printed, seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def fresh_process(arguments, cache):
    """As `run_measured`, with the output read as JSON."""
    printed, *measures = run_measured([*arguments, "--json"], cache)
    return json.loads(printed), *measures


def peer(python, library, task, arguments, seconds=None):
    """A rival's answer and its seconds, or None and the limit."""
    command = [python, ROOT / "benchmarks" / "peers.py", library, task]
    try:
        return json.loads(subprocess.check_output(command, input=json.dumps(arguments).encode(), timeout=seconds))
    except subprocess.TimeoutExpired:
        return None, seconds
