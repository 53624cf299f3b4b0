"""Results as JSON Lines: one record a run, appended as it ends."""

import json
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from clew.errors import InputError, at_line, located
from clew.files import Log, StrPath, is_torn, read_lines, source_name
from clew.nesting import NestingError, parsed
from clew.problems.kind import Kind
from clew.problems.registry import BUILT_IN

Record = dict[str, Any]

VERSION = 1
SIZE_LIMIT, LONGEST_LINE = 2**30, 2**23
ZERO_AS_READ = "\ufffd".encode()
FAILED = "failed"
NO_RECORD = "this is not a record of a study's run"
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


def instance_of(record: Record) -> str:
    """One instance under two names is still one."""
    return str(record.get("instance_hash") or record["instance"])


def kind_of(record: Record) -> Kind:
    """For what it adds to a report. A user's class adds nothing, and its file is never run for a report."""
    return BUILT_IN.get(str(record.get("problem"))) or Kind()


def read_records(path: StrPath) -> list[Record]:
    """Read a study's results file, and return a list with one record, a dict, for each run.

    If a run was recorded more than once, only its latest record is returned. A last line that a crash cut short is left
    out. So are a variant's runs from before the last edit to its functions, since they must not be mixed with later
    runs.
    """
    latest: dict[tuple[str, str, int], Record] = {}
    codes = {}
    for number, line in _lines(path):
        with located(source_name(path)), at_line(number):
            record = _parse(line)
            first = next(iter(latest.values()), record)
            for key in (field for field in ("problem", "goal", "budget") if record[field] != first[field]):
                raise InputError(f"this run's {key} is {record[key]}, and the first run's is {first[key]}")
        latest.pop(place(record), None)  # so that the last record is the one written last
        latest[place(record)] = record
        codes[record["variant"]] = record.get("code")
    return [record for record in latest.values() if record.get("code") == codes[record["variant"]]]


def _lines(path: StrPath) -> Iterator[tuple[int, bytes]]:
    """Those that hold something, with their numbers."""
    lines = chain.from_iterable(read_lines(path, LONGEST_LINE, SIZE_LIMIT))
    for number, line in filter(lambda numbered: numbered[1].strip(), enumerate(lines, 1)):
        as_written = line.replace(ZERO_AS_READ, b"\0")
        if len(line) <= LONGEST_LINE and is_torn(as_written, number == 1) and next(lines, None) is None:
            return
        yield number, line


def _parse(line: bytes) -> Record:
    if len(line) > LONGEST_LINE:
        raise InputError(f"the line is longer than the limit of {LONGEST_LINE // 2**20} MiB")
    try:
        record = parsed(json.loads, line.decode(errors="replace"))
    except NestingError:
        raise
    except ValueError as error:
        raise InputError(f"{NO_RECORD}: not valid JSON: {getattr(error, 'msg', error)}") from None
    if not (isinstance(record, dict) and isinstance(record.get("version"), int)):
        raise InputError(f'{NO_RECORD}, which is an object with a whole number as its "version"')
    if record["version"] > VERSION:
        raise InputError(f"this record has format version {record['version']}, which needs a newer clew")
    numbers = {} if record.get("status") == FAILED else dict.fromkeys(NUMBERS, int | float)
    types: dict[str, Any] = LABELS | numbers | {"status": str, "score": int | float | None}
    types |= {"traits": dict | None, "group_by": list | None, "code": str | None, "max_score": int | float | None}
    types |= dict.fromkeys(["settings", "search"] & record.keys(), dict)
    types |= dict.fromkeys(["curve", *(curve.key for curve in kind_of(record).curves)], list | None)
    for key, expected in types.items():
        if not isinstance(record.get(key), expected):
            raise InputError(f'this record\'s "{key}" is missing or of the wrong type')
    for key in (field for field in numbers if not 0 <= record[field] < math.inf):
        raise InputError(f'this record\'s "{key}" is {record[key]}')
    return record


@contextmanager
def appending(path: StrPath) -> Iterator[tuple[list[Record], Callable[[Record], None]]]:
    """The records so far, and a function that adds one. Only one process at a time may hold a file."""
    with Log(path) as log:
        records = read_records(path)
        if b"\0" in next(log.lines(LONGEST_LINE), b"").rstrip(b"\0"):
            raise InputError(f"{os.fspath(path)}: save it as UTF-8, so that runs can be added to it")
        log.mend(LONGEST_LINE)
        yield records, lambda record: log.append((json.dumps(record, default=float) + "\n").encode())
