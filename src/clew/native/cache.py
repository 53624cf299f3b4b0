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

import platformdirs

from clew.files import write_atomically

MOST_ENTRIES = 2000
SUFFIX = ".clew-code"


@dataclass(frozen=True)
class Entry:
    code: bytes
    notes: dict[str, Any]


def folder() -> Path:
    return Path(os.environ.get("CLEW_CACHE_DIR") or platformdirs.user_cache_dir("clew"))


def load(key: str) -> Entry | None:
    try:
        checksum, _, body = (folder() / f"{key}{SUFFIX}").read_bytes().partition(b"\n")
    except OSError:
        return None
    if checksum != _checksum(key, body):
        return None
    notes, _, code = body.partition(b"\n")
    return Entry(code, json.loads(notes))


def save(key: str, entry: Entry) -> None:
    body = json.dumps(entry.notes).encode() + b"\n" + entry.code
    with contextlib.suppress(OSError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(folder() / f"{key}{SUFFIX}", _checksum(key, body) + b"\n" + body)
        _drop_oldest()


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).hexdigest().encode()


def _drop_oldest() -> None:
    entries = list(folder().glob(f"*{SUFFIX}"))
    if len(entries) > MOST_ENTRIES:
        for path in sorted(entries, key=os.path.getmtime)[: len(entries) - MOST_ENTRIES * 3 // 4]:
            path.unlink(missing_ok=True)
