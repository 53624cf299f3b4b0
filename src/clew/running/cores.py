"""How many cores there are, and how many to use."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from clew.errors import InputError

AUTO = "auto"
MOST_WORKERS = 1024
CGROUP = Path("/sys/fs/cgroup")


def cores() -> int:
    """Within the process's affinity and a container's quota. loky counts them so, but is slow to import."""
    if sys.platform != "linux":
        import loky

        return int(loky.cpu_count())
    limits = len(os.sched_getaffinity(0)), _quota(), int(os.environ.get("LOKY_MAX_CPU_COUNT", MOST_WORKERS))
    return max(1, min(limits))


def _quota() -> int:
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # cgroups 2 and 1
        with suppress(OSError, ValueError):  # with no quota, the first word is "max" or -1
            share, period = (int(word) for name in names for word in (CGROUP / name).read_text().split())
            if share > 0 and period > 0:
                return math.ceil(share / period)
    return MOST_WORKERS


def checked_workers(workers: Any) -> int:
    if workers is None or workers == AUTO:
        return cores() if workers else 1
    if not (hasattr(workers, "__index__") and 1 <= workers <= MOST_WORKERS):
        raise InputError(f"workers must be from 1 to {MOST_WORKERS:,}, not {workers!r}")
    return int(workers)
