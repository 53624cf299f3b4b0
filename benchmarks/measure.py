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


def require_shared():
    if not (SHARED / "yardsticks").is_dir():
        print(f"skipped: the yardsticks and the published puzzles are not in {SHARED}")
        sys.exit()


def machine():
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.processor()}, Python {platform.python_version()}"


def yardstick(*arguments):
    """Its nodes a second."""
    command = [sys.executable, SHARED / "yardsticks" / "yardstick", *map(str, arguments)]
    result = json.loads(subprocess.check_output(command))
    return result["nodes"] / result["seconds"]


def paired(ours, theirs, pairs):
    """Our median rate, and the median, lowest and highest ratio. Timings drift, so the two take turns."""
    rates = []
    for _ in range(pairs):
        baseline, result = theirs(), ours()
        rates.append((result.nodes / result.seconds, baseline))
    ratios = [mine / baseline for mine, baseline in rates]
    return statistics.median(mine for mine, _ in rates), statistics.median(ratios), min(ratios), max(ratios)


def fresh_process(arguments, cache):
    """Run the clew command. Returns its JSON, its wall time in seconds, and its peak memory in MB."""
    command = [sys.executable, "-m", "clew", *map(str, arguments), "--json"]
    environment = os.environ | {"CLEW_CACHE_DIR": str(cache)}
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment)
    printed = process.stdout.read()
    seconds = time.perf_counter() - began
    _, _, usage = os.wait4(process.pid, 0)
    return json.loads(printed), seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
