"""Results as JSON Lines: one record a run, appended as it ends."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from clew.errors import InputError, LineError, located
from clew.files import UNICODE, StrPath, read_text, source_name

Record = dict[str, Any]

VERSION = 1
SIZE_LIMIT = 2**30
FAILED = "failed"
LABELS = {
    "study": str,
    "problem": str,
    "goal": str,
    "budget": dict,
    "variant": str,
    "family": str,
    "instance": str,
    "seed": int,
}
NUMBERS = ("solutions", "nodes", "max_depth", "seconds")


def place(record: Record) -> tuple[str, str, int]:
    return record["variant"], record["instance"], record["seed"]


def read_records(path: StrPath) -> list[Record]:
    """The latest record of each run. A last line that a crash cut short is left out."""
    *lines, last = read_text(path, SIZE_LIMIT, UNICODE).split("\n")
    latest: dict[tuple[str, str, int], Record] = {}
    with located(source_name(path)):
        for number, line in enumerate(lines if _is_torn(last) else [*lines, last], 1):
            if line.strip():
                record = _parse(number, line)
                first = next(iter(latest.values()), record)
                for key in (it for it in ("problem", "goal", "budget") if record[it] != first[it]):
                    raise LineError(number, f"this run's {key} is {record[key]}, and the first run's is {first[key]}")
                latest[place(record)] = record
    return list(latest.values())


def _is_torn(line: str) -> bool:
    """Whether this is the start of one of our records, and not all of it."""
    try:
        json.loads(line)
    except ValueError:
        return '{"version": '.startswith(line[:12])
    return False


def _parse(number: int, line: str) -> Record:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    if not (isinstance(record, dict) and isinstance(record.get("version"), int)):
        raise LineError(number, "this is not a record of a study's run")
    if record["version"] > VERSION:
        raise LineError(number, f"this record has format version {record['version']}, which needs a newer clew")
    numbers = {} if record.get("status") == FAILED else dict.fromkeys(NUMBERS, int | float)
    kinds: dict[str, Any] = LABELS | numbers | {"status": str, "score": int | float | None}
    kinds |= dict.fromkeys(("curve", "generations"), list | None)
    for key, kind in kinds.items():
        if not isinstance(record.get(key), kind):
            raise LineError(number, f'this record\'s "{key}" is missing or of the wrong type')
    return record


@contextmanager
def appending(path: StrPath) -> Iterator[tuple[list[Record], Callable[[Record], None]]]:
    """The records so far, and a function that adds one. Only one process at a time may hold a file."""
    if path == "-":
        raise InputError("results go to a file, so that the study can be resumed")
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0), 0o666)
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: {error.strerror}") from None
    with open(descriptor, "ab", buffering=0) as file:
        _lock(descriptor, path)
        records = read_records(path)
        content = Path(path).read_bytes()
        if b"\0" in content:
            raise InputError(f"{os.fspath(path)}: save it as UTF-8, so that runs can be added to it")
        last = content[content.rfind(b"\n") + 1 :]
        if _is_torn(last.decode(errors="replace")):
            file.truncate(len(content) - len(last))
        else:
            file.write(b"\n")

        def append(record: Record) -> None:
            line = memoryview((json.dumps(record) + "\n").encode())
            while line:
                line = line[file.write(line) :]
            os.fsync(descriptor)

        yield records, append


def _lock(descriptor: int, path: StrPath) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{os.fspath(path)}: another study is writing to it") from None
