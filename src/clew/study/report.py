"""A study's report: Markdown, CSV and one HTML page."""

import csv
import io
import os
import re
from pathlib import Path
from typing import Any

from clew.endings import check_ending
from clew.errors import InputError, located
from clew.files import StrPath, source_name, write_atomically
from clew.study import tables
from clew.study.analysis import Summary, summarise
from clew.study.page import exhibits, page
from clew.study.records import Record, kind_of, read_records
from clew.text import printable


def report(results: StrPath, folder: StrPath, metric: str | None = None) -> list[Path]:
    """Write report.md, report.html, summary.csv (by variant) and runs.csv into the folder, and return their paths."""
    if not os.path.isdir(folder):
        check_ending(folder, (), "a report is a folder of files, so it")
    records = read_records(results)
    with located(source_name(results)):
        families = summarise(records, metric)
        if not families:
            raise InputError(
                f"every run failed, the first with {records[0].get('error')}" if records else "it has no runs"
            )
        columns = tables.run_columns()
        contents = {
            "report.md": markdown(records, families),
            "report.html": page(records, families),
            "summary.csv": _csv([tables.summary_row(summary) for family in families.values() for summary in family]),
            "runs.csv": _csv([{key: record.get(key) for key in columns} for record in records]),
        }
    try:
        os.makedirs(folder, exist_ok=True)
        for name, content in contents.items():
            write_atomically(Path(folder, name), content)
    except OSError as error:
        raise InputError(f"{os.fspath(folder)}: can't write the report there: {error.strerror}") from None
    return [Path(folder, name) for name in contents]


def markdown(records: list[Record], families: dict[str, list[Summary]]) -> str:
    summaries = [summary for family in families.values() for summary in family]
    parts = [f"# {_text(records[0]['study'])}", *map(_text, tables.introduction(records, summaries[0].metric))]
    for family, members in families.items():
        parts += [f"## {_text(family)}", _table(tables.family_table(members), tables.TEXT_COLUMNS)]
    if failures := tables.failure_table(records):
        parts += ["## Failed runs", _table(failures, len(failures[0]))]
    if links := [
        f"- {_text(name)}: [{exhibit.score} on {_text(exhibit.instance)}]({exhibit.url})"
        for name, exhibit in exhibits(summaries)
        if exhibit.url
    ]:
        parts += [f"## {kind_of(records[0]).exhibit_title}", "\n".join(links)]
    return "\n\n".join(parts) + "\n"


def _text(text: str) -> str:
    """Users' text stays text."""
    return re.sub(r"[\\`*\[\]<>|&#~!]|(?<!\w)_|_(?!\w)", r"\\\g<0>", printable(text))


def _table(rows: list[list[str]], text_columns: int) -> str:
    lines = ["| " + " | ".join(map(_text, row)) + " |" for row in rows]
    lines.insert(1, "|" + "---|" * text_columns + "--:|" * (len(rows[0]) - text_columns))
    return "\n".join(lines)


def _csv(rows: list[dict[str, Any]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)])
    return buffer.getvalue()


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)
