"""A study's report: Markdown, CSV and one HTML page."""

import csv
import io
import os
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clew.endings import check_ending
from clew.errors import InputError, located
from clew.files import StrPath, write_atomically
from clew.study import tables
from clew.study.findings import Findings, Group, read_findings
from clew.study.page import exhibits, page
from clew.study.records import kind_of
from clew.study.verdict import Verdict
from clew.text import printable

TERMINAL_WIDTH = 100


def report(
    results: StrPath, folder: StrPath, metric: str | None = None, group_by: str | Sequence[str] | None = None
) -> list[Path]:
    """Write a report on a study's results, as Markdown, a web page and two CSV files.

    Args:
        results: The results file that `run` wrote.
        folder: The folder to write to. It is created if necessary.
        metric: What to rank the variants by: "score", "cost", "solutions", "max_depth", "nodes" or "seconds". The
            default depends on the study's goal and problem.
        group_by: How to group the instances, in place of the study's own `group_by`.

    Returns:
        The paths of `report.md`, `report.html`, `summary.csv` and `runs.csv`.
    """
    check_folder(folder)
    return write(read_findings(results, metric, group_by), folder)


def check_folder(folder: StrPath) -> None:
    if not os.path.isdir(folder):
        check_ending(folder, (), "a report is a folder of files, so it")


def write(findings: Findings, folder: StrPath) -> list[Path]:
    columns = tables.run_columns(findings.records)
    with located(findings.source):
        contents = {
            "report.md": markdown(findings),
            "report.html": page(findings),
            "summary.csv": _csv(
                [tables.summary_row(group, own) for group in findings.groups for own in group.summaries]
            ),
            "runs.csv": _csv([{key: record.get(key) for key in columns} for record in findings.records]),
        }
    try:
        os.makedirs(folder, exist_ok=True)
        for name, content in contents.items():
            write_atomically(Path(folder, name), content)
    except OSError as error:
        raise InputError(f"{os.fspath(folder)}: can't write the report there: {error.strerror}") from None
    return [Path(folder, name) for name in contents]


def for_terminal(findings: Findings) -> str:
    """The verdict, and each variant's mean in each group."""
    title, rows = tables.overview(findings)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
    verdict = textwrap.wrap(findings.overall.verdict.text, TERMINAL_WIDTH, break_on_hyphens=False)
    return "\n".join(map(printable, [*verdict, "", f"{title}:", *lines, ""]))


def fields(findings: Findings) -> dict[str, Any]:
    """As `--json` prints them."""

    def of_verdict(verdict: Verdict) -> dict[str, Any]:
        return {"winner": verdict.winner, "leaders": verdict.leaders, "verdict": verdict.text}

    groups = [
        {"group": group.name, "instances": group.instances}
        | of_verdict(group.verdict)
        | {"variants": [tables.summary_row(group, summary) for summary in group.summaries]}
        for group in findings.groups
    ]
    return {"metric": findings.metric} | of_verdict(findings.overall.verdict) | {"groups": groups}


def markdown(findings: Findings) -> str:
    records = findings.records
    parts = [f"# {_text(records[0]['study'])}", _verdict(findings.overall.verdict)]
    if findings.is_split:
        title, rows = tables.overview(findings)
        parts += [f"{title}:", _table(rows, 1)]
    parts += [_text(tables.scope(records)), _text(tables.key_to_tables(findings))]
    for group in findings.groups:
        if findings.is_split:
            parts += [f"## {_text(tables.heading(group))}", _verdict(group.verdict)]
        for family, members in group.families.items():
            level = "###" if findings.is_split else "##"
            parts += [f"{level} {_text(family)}", _table(tables.family_table(members), tables.TEXT_COLUMNS)]
    if failures := tables.failure_table(records):
        parts += ["## Failed runs", _table(failures, len(failures[0]))]
    links = {group.name: _links(group) for group in findings.groups}
    if shown := [f"### {_text(name)}\n\n" * findings.is_split + own for name, own in links.items() if own]:
        parts += [f"## {kind_of(records[0]).exhibit_title}", *shown]
    return "\n\n".join(parts) + "\n"


def _verdict(verdict: Verdict) -> str:
    return " ".join([f"**{_text(verdict.headline)}**", *map(_text, verdict.details)])


def _links(group: Group) -> str:
    return "\n".join(
        f"- {_text(name)}: [{exhibit.score} on {_text(exhibit.instance)}]({exhibit.url})"
        for name, exhibit in exhibits(group.summaries)
        if exhibit.url
    )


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
