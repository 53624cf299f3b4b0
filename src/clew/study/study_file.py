"""A study as TOML."""

import re
from pathlib import Path

from clew.errors import InputError, LineError, at_line
from clew.files import StrPath
from clew.problems.registry import find_kind
from clew.problems.variant_files import declared_in, line_of, opened
from clew.study.plan import Study


def load(path: StrPath) -> Study:
    """Read a `Study` from a TOML file.

    Paths in the file are relative to the file's own folder. Unless the file gives a `name`, the study is named after
    the file.
    """
    with opened(path) as (text, keys):
        with at_line(line_of(text, "problem") or 1):
            kind = find_kind(str(keys.pop("problem")) if "problem" in keys else None, Path(path).parent)
        declared = declared_in(text, keys.pop("variant", []), kind.variants, Path(path).parent)
        keys = {"name": Path(path).stem, "instances": []} | keys
        try:
            return Study(kind, **keys, declared=declared.values(), folder=Path(path).parent)
        except InputError as error:
            named = re.search(r"\b(group_by|variant|instance|seed|time|nodes|goal)", str(error))
            line = line_of(text, f"{named[1]}s?" if named else "instances")
            raise (LineError(line, str(error)) if line else error) from None
