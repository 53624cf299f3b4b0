"""A ledger as a JSON file. docs/checkpoints.md describes the format."""

import hashlib
import json
import os
from typing import Any

import numpy as np

from clew.core.names import Name
from clew.core.work import Work
from clew.errors import InputError, located
from clew.files import StrPath, is_stream, read_text, write_atomically
from clew.nesting import NestingError, parsed
from clew.running.result import COUNTERS
from clew.sharing.identity import Identity
from clew.sharing.ledger import Ledger

FORMAT, VERSION = "clew checkpoint", 2
SIZE_LIMIT = 2**28
SCALARS = ("max_depth", "seconds", "path", "incumbents", "cost", "best", "score")
IN_PYTHONS_ORDER = {"reorders_sets": False}
DEFAULTS = {"before_path": 0, "before_best": 0} | IN_PYTHONS_ORDER  # of what version 1 lacks


def save(path: StrPath, identity: Identity, ledger: Ledger) -> None:
    """Raises OSError, and then the file is as it was."""
    content: dict[str, Any] = {"format": FORMAT, "version": VERSION, "identity": identity.parts} | vars(ledger)
    content["pieces"] = list(map(_piece, content.pop("works")))
    try:
        plain = json.loads(json.dumps(content, default=_plain))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"in a checkpoint, a cost, a score and the best node's options must be numbers, text or tuples: {error}"
        ) from None
    write_atomically(path, json.dumps(plain | {"checksum": _checksum(plain)}) + "\n")


def load(path: StrPath, identity: Identity) -> Ledger | None:
    """None if there is no such file."""
    if path == "-" or is_stream(path):
        raise InputError(f"{os.fspath(path)}: a checkpoint must be an ordinary file")
    if not os.path.exists(path):
        return None
    text = read_text(path, SIZE_LIMIT)
    with located(os.fspath(path)):
        content = _content(text)
        if difference := identity.difference(content["identity"], content["version"]):
            raise InputError(f"this checkpoint belongs to another search: {difference}")
        try:
            return _ledger(content)
        except (KeyError, TypeError, ValueError):
            raise InputError("this checkpoint is damaged: a part of it is missing") from None


def _content(text: str) -> dict[str, Any]:
    if FORMAT not in text:
        raise InputError(f"this is {'not a checkpoint' if text.strip() else 'empty, and no checkpoint'}")
    try:
        content = parsed(json.loads, text)
    except NestingError:
        raise
    except ValueError:
        raise InputError("this checkpoint is damaged: it is not whole JSON") from None
    if not (isinstance(content, dict) and content.get("format") == FORMAT):
        raise InputError("this is not a checkpoint")
    if not isinstance(content.get("version"), int):
        raise InputError("this checkpoint is damaged: it has no version")
    if content["version"] > VERSION:
        raise InputError(f"this checkpoint has format version {content['version']}, which needs a newer clew")
    if content.pop("checksum", None) != _checksum(content) or not isinstance(content.get("identity"), dict):
        raise InputError("this checkpoint is damaged: its checksum does not match")
    return content


def _piece(work: Work) -> dict[str, Any]:
    parts = dict(vars(work))
    return {"widths": parts.pop("widths"), "work": parts}


def _ledger(content: dict[str, Any]) -> Ledger:
    pieces = [IN_PYTHONS_ORDER | piece["work"] | {"widths": piece["widths"]} for piece in content["pieces"]]
    works = [Work(**{name: _tuples(part) for name, part in piece.items()}) for piece in pieces]
    counters, content = {name: content["counters"][name] for name in COUNTERS}, DEFAULTS | content
    return Ledger(works, content["whole"], counters, **{name: _tuples(content[name]) for name in (*SCALARS, *DEFAULTS)})


def _tuples(value: Any) -> Any:
    return (
        tuple(map(_tuples, value)) if isinstance(value, list) else Name(**value) if isinstance(value, dict) else value
    )


def _plain(value: Any) -> Any:
    if isinstance(value, Name):
        return vars(value)
    if not isinstance(value, np.generic):
        raise TypeError(f"{value!r} is none of these")
    return value.item()


def _checksum(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
