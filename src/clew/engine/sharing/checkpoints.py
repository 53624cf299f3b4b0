"""A ledger as a JSON file. docs/checkpoints.md describes the format."""

import hashlib
import json
import os
from dataclasses import asdict, replace
from typing import Any

from clew.engine.result import COUNTERS
from clew.engine.sharing.ledger import Ledger
from clew.engine.sharing.units import Piece
from clew.engine.work import Work
from clew.errors import InputError, located
from clew.files import StrPath, read_text, write_atomically

FORMAT, VERSION = "clew checkpoint", 1
SIZE_LIMIT = 2**28
# Why a checkpoint is another search's, by the first part of its identity that differs.
DIFFERENCES = {
    "problem": "it is of {theirs}, and this is {ours}",
    "goal": "it is of a {theirs}, and this is a {ours}",
    "variant": "it is of the variant {theirs}, and this is {ours}",
    "shuffle": "its options were in another order (the seed of its shuffle was {theirs}, and this is {ours})",
    "start": "it began at another place in the tree",
    "data": "it is of another instance of the problem",
    "code": "the class's code has changed since it was saved",
    "tree": "the search no longer takes the same first steps",
}


def save(path: StrPath, identity: dict[str, Any], ledger: Ledger) -> None:
    """Raises OSError, and then the file is as it was."""
    content = {"format": FORMAT, "version": VERSION, "identity": identity} | asdict(ledger)
    try:
        plain = json.loads(json.dumps(content, default=_number))
    except (TypeError, ValueError) as error:
        raise InputError(f"a checkpoint holds only options that are numbers, text or tuples: {error}") from None
    write_atomically(path, json.dumps(plain | {"checksum": _checksum(plain)}) + "\n")


def load(path: StrPath, identity: dict[str, Any]) -> Ledger | None:
    """None if there is no such file."""
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError(f"{os.fspath(path)}: a checkpoint must be an ordinary file")
    if not os.path.exists(path):
        return None
    text = read_text(path, SIZE_LIMIT)
    with located(os.fspath(path)):
        content = _content(text)
        for part, wording in DIFFERENCES.items():
            if (theirs := content["identity"].get(part)) != (ours := identity.get(part)):
                raise InputError(
                    f"this checkpoint belongs to another search: {wording.format(theirs=theirs, ours=ours)}"
                )
        try:
            return _ledger(content)
        except (KeyError, TypeError, ValueError):
            raise InputError("this checkpoint is damaged: a part of it is missing") from None


def _content(text: str) -> dict[str, Any]:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        cause = "this checkpoint is damaged: it is not whole JSON" if FORMAT in text else None
        raise InputError(
            cause or f"this is {'not a checkpoint' if text.strip() else 'empty, and no checkpoint'}"
        ) from None
    if not (isinstance(content, dict) and content.get("format") == FORMAT):
        raise InputError("this is not a checkpoint")
    if isinstance(content.get("version"), int) and content["version"] > VERSION:
        raise InputError(f"this checkpoint has format version {content['version']}, which needs a newer clew")
    if content.pop("checksum", None) != _checksum(content) or not isinstance(content.get("identity"), dict):
        raise InputError("this checkpoint is damaged: its checksum does not match")
    return content


def _ledger(content: dict[str, Any]) -> Ledger:
    pieces = [
        Piece(Work(**{name: _tuples(part) for name, part in it["work"].items()}), tuple(it["widths"]))
        for it in content["pieces"]
    ]
    ledger = Ledger(pieces, content["whole"], {it: content["counters"][it] for it in COUNTERS})
    return replace(
        ledger,
        **{it: _tuples(content[it]) for it in ("max_depth", "seconds", "path", "incumbents", "cost", "best", "score")},
    )


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _number(value: Any) -> Any:
    if not hasattr(value, "item"):
        raise TypeError(f"{value!r} is none")
    return value.item()


def _checksum(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
