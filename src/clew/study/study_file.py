"""A study as TOML."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from clew.errors import InputError, LineError, at_line, located
from clew.files import StrPath, read_text, source_name
from clew.nesting import MOST_LEVELS, NestingError, parsed
from clew.problems.variants import Variant, Variants
from clew.study.plan import Study
from clew.study.subjects import Subject, find_subject

SIZE_LIMIT = 2**20
KEYS = ("name", "problem", "goal", "variants", "instances", "seeds", "time", "nodes", "variant")
# The parser's time and memory grow as the square of a dotted key's length.
LONG_KEY = re.compile(
    rf"""(?m)(?:^|[\[{{,])[ \t]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*\.[ \t]*){{{MOST_LEVELS}}}"""
)


def load(path: StrPath) -> Study:
    """Files that the study names are looked for beside it."""
    with _opened(path) as (text, keys, subject):
        declared = _declared(text, keys.pop("variant", []), subject.variants)
        keys = {"name": Path(path).stem, "instances": []} | keys
        try:
            return Study(subject, **keys, declared=declared.values(), folder=Path(path).parent)
        except InputError as error:
            named = re.search(r"\b(variant|instance|seed|time|nodes|goal)", str(error))
            line = _line_of(text, f"{named[1]}s?" if named else "instances")
            raise (LineError(line, str(error)) if line else error) from None


def load_variants(path: StrPath, problem: str) -> Variants:
    """The problem's variants, with those that a study file declares."""
    with _opened(path) as (text, keys, subject):
        if subject.name != Path(problem).name:
            raise InputError(f"its variants are for {subject.name}, not {problem}")
        return _declared(text, keys.get("variant", []), subject.variants)


@contextmanager
def _opened(path: StrPath) -> Iterator[tuple[str, dict[str, Any], Subject]]:
    text = read_text(path, SIZE_LIMIT)
    with located(source_name(path)):
        keys = _keys(text)
        for key in keys.keys() - KEYS:
            raise LineError(
                _line_of(text, re.escape(key)) or 1, f"there is no key {key!r}; there are {', '.join(KEYS)}"
            )
        with at_line(_line_of(text, "problem") or 1):
            subject = find_subject(str(keys.pop("problem", "edge")), Path(path).parent)
        yield text, keys, subject


def _keys(text: str) -> dict[str, Any]:
    if key := LONG_KEY.search(text):
        raise LineError(text.count("\n", 0, key.end()) + 1, str(NestingError()))
    try:
        return parsed(tomllib.loads, text)
    except NestingError:
        raise
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else text.rstrip().count("\n") + 1
        raise LineError(line, f"not valid TOML: {cause}") from None
    except ValueError:
        raise InputError("it has too long a number") from None


def _line_of(text: str, key: str) -> int | None:
    found = re.search(rf"(?m)^[ \t]*{key}[ \t]*=", text)
    return text.count("\n", 0, found.start()) + 1 if found else None


def _declared(text: str, tables: Any, known: Variants) -> Variants:
    if not (isinstance(tables, list) and all(isinstance(it, dict) for it in tables)):
        raise InputError("declare each variant under its own [[variant]], and list those to run as `variants`")
    lines = [text.count("\n", 0, it.start()) + 1 for it in re.finditer(r"(?m)^[ \t]*\[\[\s*variant\s*\]\]", text)]
    for index, table in enumerate(tables):
        with at_line(lines[index] if index < len(lines) else _line_of(text, "variant") or 1):
            known = known.including(_variant(dict(table), known))
    return known


def _variant(keys: dict[str, Any], known: Variants) -> Variant:
    if "name" not in keys or "parent" not in keys:
        raise InputError("a variant needs a name and a parent")
    name, parent, change, family = (str(keys.pop(key, "")) for key in ("name", "parent", "change", "family"))
    return known.find(parent).child(name, change, family=family, **keys)
