"""A ledger or a standing as a JSON file. The manual's pages on checkpoints and campaigns describe the formats."""

import hashlib
import json
import os
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from clew.core.names import Name
from clew.core.work import Work
from clew.errors import InputError, located, warn
from clew.files import StrPath, is_stream, read_text, write_atomically
from clew.nesting import NestingError, parsed
from clew.running.result import COUNTERS
from clew.sharing.ledger import Ledger

T = TypeVar("T")


class Format(NamedTuple):
    name: str
    version: int
    search: str  # as messages call it


class Identified(Protocol):
    @property
    def parts(self) -> dict[str, Any]: ...

    def difference(self, theirs: dict[str, Any], version: int) -> str | None: ...


TREE = Format("clew checkpoint", 2, "one depth-first search")
CAMPAIGN = Format("clew campaign", 1, "a campaign of passes or restarts")
FORMATS = {each.name: each for each in (TREE, CAMPAIGN)}
SAVE_SECONDS, SAVE_SHARE = (0.25, 30), 0.1  # the least and most between checkpoints; and as a share of the run so far
SIZE_LIMIT = 2**28
SCALARS = ("max_depth", "seconds", "path", "incumbents", "cost", "best", "score")
IN_PYTHONS_ORDER = {"reorders_sets": False}
DEFAULTS = {"before_path": 0, "before_best": 0, "profile": None} | IN_PYTHONS_ORDER  # of what older files lack


class Saver:
    """One search's file, and when it is next to be saved."""

    def __init__(self, path: StrPath, form: Format, identity: Identified) -> None:
        self._path, self._form, self._identity, self._save_at = path, form, identity, 0.0

    def load(self, make: Callable[[dict[str, Any]], T]) -> T | None:
        return _read(self._path, self._form, self._identity, make)

    def is_due(self, spent: float) -> bool:
        return spent >= self._save_at

    def save(self, content: dict[str, Any], spent: float, must: bool = False) -> None:
        """A failure is only a warning, unless it `must` succeed and there is no earlier file."""
        least, most = SAVE_SECONDS
        self._save_at = spent + min(most, max(least, SAVE_SHARE * spent))
        try:
            _write(self._path, self._form, self._identity, content)
        except OSError as error:
            message = f"{os.fspath(self._path)}: can't save the checkpoint: {error.strerror}"
            if must and not os.path.exists(self._path):
                raise InputError(message) from None
            warn(f"{message}. The one before is whole, and the search goes on.")


def content_of(ledger: Ledger) -> dict[str, Any]:
    content = dict(vars(ledger))
    content["pieces"] = list(map(_piece, content.pop("works")))
    return content


def _write(path: StrPath, form: Format, identity: Identified, content: dict[str, Any]) -> None:
    content = {"format": form.name, "version": form.version, "identity": identity.parts} | content
    try:
        plain = json.loads(json.dumps(content, default=_plain))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"in a checkpoint, a cost, a score and the best node's options must be numbers, text or tuples: {error}"
        ) from None
    write_atomically(path, json.dumps(plain | {"checksum": _checksum(plain)}) + "\n")


def _read(path: StrPath, form: Format, identity: Identified, make: Callable[[dict[str, Any]], T]) -> T | None:
    if path == "-" or is_stream(path):
        raise InputError(f"{os.fspath(path)}: a checkpoint must be an ordinary file")
    if not os.path.exists(path):
        return None
    text = read_text(path, SIZE_LIMIT)
    with located(os.fspath(path)):
        content = _content(text, form)
        if difference := identity.difference(content["identity"], content["version"]):
            raise InputError(f"this checkpoint belongs to another search: {difference}")
        try:
            return make(content)
        except (KeyError, TypeError, ValueError):
            raise InputError("this checkpoint is damaged: a part of it is missing") from None


def _content(text: str, form: Format) -> dict[str, Any]:
    if not any(name in text for name in FORMATS):
        raise InputError(f"this is {'not a checkpoint' if text.strip() else 'empty, and no checkpoint'}")
    try:
        content = parsed(json.loads, text)
    except NestingError:
        raise
    except ValueError:
        raise InputError("this checkpoint is damaged: it is not whole JSON") from None
    if not (isinstance(content, dict) and (theirs := FORMATS.get(str(content.get("format"))))):
        raise InputError("this is not a checkpoint")
    if theirs != form:
        raise InputError(
            f"this checkpoint belongs to another search: it is of {theirs.search}, and this is {form.search}"
        )
    if not isinstance(content.get("version"), int):
        raise InputError("this checkpoint is damaged: it has no version")
    if content["version"] > form.version:
        raise InputError(f"this checkpoint has format version {content['version']}, which needs a newer clew")
    if content.pop("checksum", None) != _checksum(content) or not isinstance(content.get("identity"), dict):
        raise InputError("this checkpoint is damaged: its checksum does not match")
    return content


def _piece(work: Work) -> dict[str, Any]:
    parts = dict(vars(work))
    return {"widths": parts.pop("widths"), "work": parts}


def ledger_from(content: dict[str, Any]) -> Ledger:
    pieces = [IN_PYTHONS_ORDER | piece["work"] | {"widths": piece["widths"]} for piece in content["pieces"]]
    works = [Work(**{name: as_tuples(part) for name, part in piece.items()}) for piece in pieces]
    counters, content = {name: content["counters"][name] for name in COUNTERS}, DEFAULTS | content
    return Ledger(
        works, content["whole"], counters, **{name: as_tuples(content[name]) for name in (*SCALARS, *DEFAULTS)}
    )


def as_tuples(value: Any) -> Any:
    return (
        tuple(map(as_tuples, value)) if isinstance(value, list) else Name(**value) if isinstance(value, dict) else value
    )


def _plain(value: Any) -> Any:
    if isinstance(value, Name):
        return vars(value)
    if not isinstance(value, np.generic):
        raise TypeError(f"{value!r} is none of these")
    return value.item()


def _checksum(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
