"""How many cores there are, and how many to use."""

from typing import Any

from clew.errors import InputError

AUTO = "auto"
MOST_WORKERS = 1024


def cores() -> int:
    """Within the process's affinity and a container's quota."""
    import loky  # slow to import, and one worker has no need of it

    return int(loky.cpu_count())


def checked_workers(workers: Any) -> int:
    if workers is None or workers == AUTO:
        return cores() if workers else 1
    if not (hasattr(workers, "__index__") and 1 <= workers <= MOST_WORKERS):
        raise InputError(f"workers must be from 1 to {MOST_WORKERS:,}, not {workers!r}")
    return int(workers)
