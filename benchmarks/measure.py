"""What the benchmarks share: the public puzzles, paired timing, and fresh processes."""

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
PROGRAMS = ROOT / "benchmarks" / "programs"
PUZZLES = Path(os.environ.get("CLEW_PUZZLES") or ROOT.parent / "shared" / "data").absolute()


def public(name):
    """The path of a public puzzle. Without that file, the benchmark ends here and says how to get it."""
    if not (PUZZLES / name).exists():
        sys.exit(
            f"The rest of this benchmark needs {name}, which is not in {PUZZLES}.\n"
            "Set CLEW_PUZZLES to the folder of public puzzles. docs/measurements/index.md says where each comes from."
        )
    return PUZZLES / name


def study_instances():
    return [public(f"edge/study/variant_{number:02}.json") for number in range(10)]


def machine():
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.processor()}, Python {platform.python_version()}"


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
