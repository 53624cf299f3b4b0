"""Reading text and writing files, for every format."""

import codecs
import contextlib
import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from clew.errors import InputError

StrPath = str | os.PathLike[str]

UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")
LONGEST_LINE, CHUNK = 2**16, 2**20
# UTF-32's marks start like UTF-16's, so they come first.
MARKS = {
    codecs.BOM_UTF32_LE: "utf_32",
    codecs.BOM_UTF32_BE: "utf_32",
    codecs.BOM_UTF16_LE: "utf_16",
    codecs.BOM_UTF16_BE: "utf_16",
}


def source_name(path: StrPath) -> str:
    return "stdin" if path == "-" else os.fspath(path)


def read_text(path: StrPath, size_limit: int = 2**27, encodings: Sequence[str] = (*UNICODE, "cp1252")) -> str:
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


def read_lines(path: StrPath) -> Iterator[list[bytes]]:
    """The lines of a file of any size, as UTF-8, in lists of as many as have arrived. Long lines are cut short."""
    decoder, rest = None, b""
    for data in _chunks(path):
        is_first = decoder is None
        if decoder is None:
            decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(_encoding(data))("replace"), True)
        text = decoder.decode(data, final=not data)
        if is_first and text[:1024].count("\0") > 2:
            raise InputError(f"{source_name(path)}: not a text file in an encoding that clew reads; save it as UTF-8")
        *lines, rest = (rest + text.replace("\0", "\ufffd").encode()).split(b"\n")
        rest = rest[: 4 * LONGEST_LINE]
        yield lines
    yield [rest] if rest else []


def _chunks(path: StrPath) -> Iterator[bytes]:
    """The last is empty. Reads are unbuffered, so that a thread left waiting on a pipe holds no lock."""
    try:
        with contextlib.ExitStack() as opened:
            file = (
                getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
                if path == "-"
                else opened.enter_context(open(path, "rb", 0))
            )
            while data := file.read(CHUNK):
                yield data
            yield b""
    except OSError as error:
        raise InputError(f"{source_name(path)}: {error.strerror}") from None


def _encoding(start: bytes) -> str:
    """Without a byte order mark, UTF-16 shows as zeros in every other byte."""
    unmarked = "utf_16_le" if start[1:4:2] == b"\0\0" else "utf_16_be" if start[0:4:2] == b"\0\0" else "utf_8_sig"
    return next((name for mark, name in MARKS.items() if start.startswith(mark)), unmarked)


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
