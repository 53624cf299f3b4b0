"""Reading text and writing files, for every format."""

import codecs
import contextlib
import io
import itertools
import json
import math
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from clew.errors import InputError, warn

StrPath = str | os.PathLike[str]

CHUNK = 2**20
STRAY_ZEROS = 2  # more of them in the first 1,024 characters make a file binary
MOST_LINKS = 40
LOG_LINE_START = b'{"version": '
REST_OF_LINE = re.compile(rb"[^\r\n]+")
DESCRIPTOR = re.compile(r"(?:/dev|/proc/\d+(?:/task/\d+)?)/fd/(\d+)")


def _as_windows_text(error: Any) -> tuple[str, int]:
    """From a byte that is not UTF-8 to the end of its line."""
    if error.encoding != "utf-8" or not (line := REST_OF_LINE.match(error.object, error.start)):
        raise error
    return line[0].decode("cp1252", "backslashreplace"), line.end()


codecs.register_error("clew.windows", _as_windows_text)


def source_name(path: StrPath) -> str:
    return "stdin" if path == "-" else os.fspath(path)


def read_text(path: StrPath, size_limit: int = 2**27, encodings: Sequence[str] | None = None) -> str:
    """Read a text file, detecting its encoding and turning its line endings into plain newlines.

    Args:
        path: The file, or "-" for standard input.
        size_limit: The most bytes to accept, 128 MiB by default.
        encodings: The names of the encodings that the file may be in. By default it may be in UTF-8, UTF-16, UTF-32 or
            Windows-1252.

    Raises:
        InputError: If the file can't be read, is too large, or is not text.
    """
    chunks = _chunks(path, size_limit)
    text = "".join(_decoded(chunks if encodings is None else _recoded(chunks, encodings, path), path))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{source_name(path)}, line {line}: not a text file: there is a zero byte here")
    return text


def read_lines(path: StrPath, longest: int, size_limit: float = math.inf) -> Iterator[list[bytes]]:
    """The lines of a file, as UTF-8, in lists of as many as have arrived. The last is what follows the last newline.

    A line of more than `longest` bytes may be cut short, though never to `longest` or fewer.
    """
    rest, is_skipping = b"", False
    for text in _decoded(_chunks(path, size_limit), path):
        *lines, rest = (rest + text.replace("\0", "\ufffd").encode()).split(b"\n")
        if is_skipping and lines:
            lines, is_skipping = lines[1:], False
        if len(rest) > longest and not is_skipping:
            lines, is_skipping = [*lines, rest], True
        rest = b"" if is_skipping else rest
        yield lines
    yield [rest]


def read_bytes(path: StrPath, size_limit: int) -> bytes:
    return b"".join(_chunks(path, size_limit))


def decode(data: bytes) -> str:
    """Bytes as a file of them would be read."""
    return "".join(_decoded(iter([data, b""]), "the text"))


def _decoded(chunks: Iterator[bytes], path: StrPath) -> Iterator[str]:
    """Every reader's bytes become text here. Nothing is guessed from statistics, so valid UTF-8 stays UTF-8."""
    first = next(chunks)
    codec = codecs.getincrementaldecoder(json.detect_encoding(first))("clew.windows")
    decoder = io.IncrementalNewlineDecoder(codec, translate=True)
    for data in itertools.chain([first], chunks):
        try:
            text = decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            raise InputError(f"{source_name(path)}: not a text file, or a damaged one in {error.encoding}") from None
        if data is first and text[:1024].count("\0") > STRAY_ZEROS:
            raise InputError(f"{source_name(path)}: not a text file: it is full of zero bytes. Save it as UTF-8")
        yield text


def _recoded(chunks: Iterator[bytes], encodings: Sequence[str], path: StrPath) -> Iterator[bytes]:
    """As UTF-8, by the first of the encodings that fits. Most bytes fit UTF-16, so UTF-8 has the first try."""
    data = b"".join(chunks)
    for encoding in sorted(encodings, key=lambda name: codecs.lookup(name).name != "utf-8"):
        with contextlib.suppress(UnicodeError):
            if "\0" not in (text := data.decode(encoding)):
                return iter([text.encode(), b""])
    raise InputError(f"{source_name(path)}: not a text file in {' or '.join(encodings)}")


def _chunks(path: StrPath, size_limit: float) -> Iterator[bytes]:
    """The last is empty. Reads are unbuffered, so that a thread left waiting on a pipe holds no lock."""
    try:
        with contextlib.ExitStack() as opened:
            if path == "-":
                file, stated = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer), 0
            else:
                file, stated = opened.enter_context(open(path, "rb", 0)), os.path.getsize(path)
            size = 0
            while data := file.read(CHUNK):
                while size + len(data) < 4 and (more := file.read(CHUNK)):  # these tell the encoding
                    data += more
                if max(stated, size := size + len(data)) > size_limit:
                    raise InputError(f"{source_name(path)}: the file is larger than the limit of {_size(size_limit)}")
                yield data
            yield b""
    except OSError as error:
        raise InputError(f"{source_name(path)}: {error.strerror}") from None


def _size(count: float) -> str:
    return f"{count // 2**20:,} MiB" if count % 2**20 == 0 else f"{count:,} bytes"


def write_atomically(path: StrPath, data: str | bytes | Iterable[str]) -> None:
    """Replace a file in one step: a reader, or a crash, sees the old content or the new."""
    with Draft(path) as draft:
        draft.write([data] if isinstance(data, str | bytes) else data)
        draft.publish()


class Draft(contextlib.ExitStack):
    """New content for a file, which stays as it was until `publish`. A pipe or a device is written to directly."""

    def __init__(self, path: StrPath) -> None:
        super().__init__()
        self._target, self._path = Path(path).resolve(), None
        if (descriptor := _descriptor_of(path)) is not None:
            sys.stdout.flush()
            self._file = self.enter_context(open(descriptor, "wb", closefd=False))  # noqa: SIM115
        elif is_stream(path):
            self._file = self.enter_context(open(path, "wb"))  # noqa: SIM115
        else:
            self._path = self._target.with_name(f".clew-{secrets.token_hex(8)}.tmp")
            self._file = open(self._path, "xb")  # noqa: SIM115
            self.callback(self._path.unlink, missing_ok=True)
            self.enter_context(self._file)

    def write(self, parts: Iterable[str | bytes]) -> None:
        self._file.writelines(
            part if isinstance(part, bytes) else part.encode(errors="backslashreplace") for part in parts
        )

    def publish(self, instead: StrPath | None = None) -> None:
        """Put the content in the file's place, or under another name."""
        self._file.flush()
        if self._path:
            os.fsync(self._file.fileno())
            self._file.close()
            if self._target.exists():
                shutil.copymode(self._target, self._path)
            os.replace(self._path, instead or self._target)


class Log(contextlib.ExitStack):
    """A file of JSON Lines that only grows, and that one process holds at a time."""

    def __init__(self, path: StrPath) -> None:
        super().__init__()
        self._name = os.fspath(path)
        if path == "-" or is_stream(path):
            raise InputError(f"{self._name}: this must be an ordinary file, since it is read again and added to")
        with contextlib.ExitStack() as opened, self._failing("can't open it"):
            self._raw = opened.enter_context(open(path, "a+b", buffering=0))
            self._lock()
            self.push(opened.pop_all())

    def _lock(self) -> None:
        """Windows and some cluster file systems, such as Lustre, have no such locks."""
        try:
            import fcntl

            fcntl.flock(self._raw, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{self._name}: another run is writing to it") from None
        except (ImportError, AttributeError, OSError):
            warn(f"{self._name}: it can't be locked here, so take care that only one run writes to it at a time")

    def lines(self, longest: int) -> Iterator[bytes]:
        """Byte for byte, with their endings. A longer line comes in parts."""
        self._raw.seek(0)
        with open(self._raw.fileno(), encoding="latin-1", newline="", closefd=False) as file:
            while line := file.readline(longest):
                yield line.encode("latin-1")

    def append(self, data: bytes) -> None:
        """It is on the disk when this returns."""
        with self._failing("can't write it"):
            rest = memoryview(data)
            while rest:
                rest = rest[self._raw.write(rest) :]
            os.fsync(self._raw.fileno())

    def mend(self, longest: int) -> None:
        """Drop a last line that a crash cut short, or else end it, so that the next begins afresh."""
        size = self._raw.seek(0, os.SEEK_END)
        self._raw.seek(max(0, size - longest))
        end = self._raw.read()
        if not (last := end[max(end.rfind(b"\n"), end.rfind(b"\r")) + 1 :]):
            return
        if is_torn(last, is_first=len(last) == size):
            with self._failing("can't write it"):
                self._raw.truncate(size - len(last))
        else:
            self.append(b"\n")

    @contextlib.contextmanager
    def _failing(self, what: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"{self._name}: {what}: {error.strerror}") from None


def is_torn(line: bytes, is_first: bool) -> bool:
    """Whether it is the start of a log's line, and not all of it. After a power cut, a file may also end in zeros."""
    text = line.rstrip(b"\0")
    if (is_first and not text) or not LOG_LINE_START.startswith(text[: len(LOG_LINE_START)]):
        return False
    try:
        _, end = json.JSONDecoder().raw_decode(text.decode("latin-1"))
    except (ValueError, RecursionError) as error:
        return isinstance(error, ValueError)
    return end == len(text) < len(line)


def is_stream(path: StrPath) -> bool:
    """Whether writing to it replaces nothing: it is a pipe, a device, or a name such as /dev/stdout."""
    return _descriptor_of(path) is not None or (os.path.exists(path) and not os.path.isfile(path))


def _descriptor_of(path: StrPath) -> int | None:
    """/dev/stdout leads through a descriptor's name to whatever the shell opened, perhaps to append to."""
    for _ in range(MOST_LINKS):
        folder, name = os.path.split(path)
        if found := DESCRIPTOR.fullmatch(os.path.join(os.path.realpath(folder), name)):
            return int(found[1])
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None
