"""Reading text and writing files, for every format."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from clew.errors import InputError

StrPath = str | os.PathLike[str]

UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")


def source_name(path: StrPath) -> str:
    return "stdin" if path == "-" else os.fspath(path)


def read_text(path: StrPath, size_limit: int, encodings: Sequence[str] = (*UNICODE, "cp1252")) -> str:
    """The text of a file in any common encoding, with plain newlines. `-` is standard input."""
    from charset_normalizer import from_bytes  # slow to import, and most searches read no file

    name = source_name(path)
    try:
        if path == "-":
            data = sys.stdin.buffer.read(size_limit + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(size_limit + 1)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    if len(data) > size_limit:
        raise InputError(f"{name}: the file is larger than the limit of {size_limit // 2**20} MiB")
    # Tables of numbers look like noise to the default threshold.
    match = from_bytes(data, cp_isolation=list(encodings), threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{name}: not a text file in an encoding that clew reads; save it as UTF-8")
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: StrPath, data: str | bytes | Iterable[str]) -> None:
    """Replace a file in one step: a reader, or a crash, sees the old content or the new."""
    parts = [data] if isinstance(data, str | bytes) else data
    content = (it if isinstance(it, bytes) else it.encode() for it in parts)
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as file:  # a pipe or a device must not be replaced
            file.writelines(content)
        return
    target = Path(path).resolve()
    draft = target.with_name(f".clew-{secrets.token_hex(8)}.tmp")
    try:
        with open(draft, "xb") as file:
            file.writelines(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
