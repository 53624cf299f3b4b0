"""A file's ending is a request for a format, so it is met or refused."""

import os
from collections.abc import Sequence
from pathlib import Path

from clew.errors import InputError
from clew.files import StrPath

TEXT, JSON, TABLE = (".txt", ".md"), (".json", ".jsonl", ".ndjson"), (".csv", ".tsv")
PAGE, PICTURE = (".html", ".htm"), (".svg",)
# An ending that is not here, such as .out, asks for nothing.
KNOWN = {
    *TEXT, *JSON, *TABLE, *PAGE, *PICTURE,
    ".pdf", ".ps", ".eps", ".tex", ".rtf", ".doc", ".docx", ".odt", ".epub", ".ppt", ".pptx",
    ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".avif", ".mp4", ".webm", ".dot",
    ".xls", ".xlsx", ".ods", ".parquet", ".feather", ".h5", ".hdf5", ".db", ".sqlite", ".npy", ".npz", ".mat",
    ".pkl", ".pickle", ".xml", ".yaml", ".yml", ".toml", ".ipynb", ".py",
    ".zip", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".tar", ".7z",
    ".lp", ".mps", ".cnf", ".dlx", ".opensudoku", ".puz", ".hnt",
}  # fmt: skip


def ending_of(path: StrPath | None) -> str:
    return Path(path or "").suffix.lower()


def check_ending(path: StrPath | None, offered: Sequence[str], what: str = "this") -> None:
    if path and (ending := ending_of(path)) in KNOWN and ending not in offered:
        names = f"; end its name in {' or '.join(offered)}" if offered else ""
        raise InputError(f"{os.fspath(path)}: {what} can't be written as {ending}{names}")
