"""Machine code on disk. An entry is a checksum, a line of JSON and an object file.

Every failure here is a miss: the caller compiles in memory and goes on.
"""

import contextlib
import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clew.files import write_atomically

MOST_ENTRIES = 2000
SUFFIX = ".clew-code"


@dataclass(frozen=True)
class Entry:
    code: bytes
    notes: dict[str, Any]


def folder() -> Path:
    if chosen := os.environ.get("CLEW_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return Path(platformdirs.user_cache_dir("clew"))


def load(key: str) -> Entry | None:
    return read(folder() / f"{key}{SUFFIX}", key)


def read(path: Path, key: str) -> Entry | None:
    """The checksum covers the key, so a file that was written for another key is a miss."""
    try:
        checksum, _, body = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    if checksum != _checksum(key, body):
        return None
    notes, _, code = body.partition(b"\n")
    return Entry(code, json.loads(notes))


def save(key: str, entry: Entry) -> None:
    with contextlib.suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write(folder() / f"{key}{SUFFIX}", key, entry)
        _drop_oldest()


def write(path: Path, key: str, entry: Entry) -> None:
    """Unlike `save`, it lets an OSError out."""
    body = json.dumps(entry.notes).encode() + b"\n" + entry.code
    write_atomically(path, _checksum(key, body) + b"\n" + body)


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).hexdigest().encode()


def _drop_oldest() -> None:
    entries = list(folder().glob(f"*{SUFFIX}"))
    if len(entries) > MOST_ENTRIES:
        for path in sorted(entries, key=os.path.getmtime)[: len(entries) - MOST_ENTRIES * 3 // 4]:
            path.unlink(missing_ok=True)
