"""The report as one HTML page, with no script and nothing to load."""

from collections.abc import Callable
from functools import partial
from html import escape
from statistics import fmean

from clew.problems.kind import Exhibit
from clew.study import tables
from clew.study.analysis import Summary, curve_steps, curve_times
from clew.study.records import Record, kind_of
from clew.view import charts

STYLE = """
:root { color-scheme: light dark; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h1, p, figcaption { overflow-wrap: anywhere; }
h2 { margin-top: 2.2rem; border-bottom: 1px solid #8885; }
p { max-width: 52rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #8883; text-align: left; }
tbody th { padding-top: 1rem; }
td:first-child, .number { white-space: nowrap; }
.number { text-align: right; }
.grid { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(min(100%, var(--size)), 1fr)); }
figure { margin: 0; break-inside: avoid; }
figcaption { margin-bottom: .3rem; }
svg { width: 100%; height: auto; display: block; }
"""


def exhibits(summaries: list[Summary]) -> list[tuple[str, Exhibit]]:
    """Each variant that has one, by name."""
    kind = kind_of(summaries[0].runs[0])
    return [(summary.label("variant"), found) for summary in summaries if (found := kind.exhibit(summary.runs))]


def page(records: list[Record], families: dict[str, list[Summary]]) -> str:
    summaries = [summary for family in families.values() for summary in family]
    title, metric = escape(records[0]["study"]), summaries[0].metric
    kind, failures = kind_of(records[0]), tables.failure_table(records)
    sections = {
        "Results": _results_table(families),
        "What each change buys": _grid(_comparisons(families, metric), 28),
        "Mean best score against time": _grid(_curves(families, "curve", "seconds", curve_times), 28),
        **{
            curve.title: _grid(_curves(families, curve.key, curve.axis, partial(curve_steps, key=curve.key)), 28)
            for curve in kind.curves
        },
        "Node rates, within each family": _grid(_rates(families), 28),
        kind.exhibit_title: _grid(_exhibits(summaries), 15),
        "Failed runs": _table(failures[0], _rows(failures[1:], 4), 4) if failures else "",
    }
    body = [f"<p>{escape(paragraph)}</p>" for paragraph in tables.introduction(records, metric)]
    body += [f"<h2>{heading}</h2>\n{content}" for heading, content in sections.items() if content]
    return (
        '<!doctype html>\n<html lang="en">\n<head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{title}</title><style>{STYLE}</style></head>\n<body><h1>{title}</h1>\n"
        + "\n".join(body)
        + "\n</body></html>\n"
    )


def _rows(rows: list[list[str]], text_columns: int, tag: str = "td") -> str:
    opening = [f"<{tag}>"] * text_columns + [f'<{tag} class="number">'] * len(rows[0])
    return "".join(
        f"<tr>{''.join(f'{opening[i]}{escape(cell)}</{tag}>' for i, cell in enumerate(row))}</tr>\n" for row in rows
    )


def _table(headings: list[str], body: str, text_columns: int) -> str:
    head = _rows([headings], text_columns, "th")
    return f'<div class="scroll"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>'


def _results_table(families: dict[str, list[Summary]]) -> str:
    body = ""
    for family, members in families.items():
        headings, *rows = tables.family_table(members)
        body += f'<tr><th colspan="{len(headings)}">{escape(family)}</th></tr>' + _rows(rows, tables.TEXT_COLUMNS)
    return _table(headings, body, tables.TEXT_COLUMNS)


def _grid(figures: list[tuple[str, str]], size: int) -> str:
    items = "".join(f"<figure><figcaption>{caption}</figcaption>{picture}</figure>\n" for caption, picture in figures)
    return items and f'<div class="grid" style="--size: {size}rem">{items}</div>'


def _comparisons(families: dict[str, list[Summary]], metric: str) -> list[tuple[str, str]]:
    members = [(group, summary) for group, family in enumerate(families.values()) for summary in family]

    def spread(key: str, shown: list[tuple[int, Summary]] = members) -> str:
        spans = [(group, summary.label("variant"), summary.values(key)) for group, summary in shown]
        return charts.ranges(
            [charts.Span(name, group, fmean(all_), min(all_), max(all_)) for group, name, all_ in spans]
        )

    figures = []
    if with_mean := [(group, summary) for group, summary in members if not summary.lacking]:
        left_out = ", of the variants with a solution in every run" * (len(with_mean) < len(members))
        figures.append((f"<b>{metric}</b>: the mean, and from worst to best{left_out}", spread(metric, with_mean)))
    differences = [
        charts.Span(
            summary.label("variant"), group, step.mean, step.mean - (step.margin or 0), step.mean + (step.margin or 0)
        )
        for group, summary in members
        if (step := summary.difference)
    ]
    if differences:
        figures.append(("<b>Difference from the parent</b>, with its interval", charts.ranges(differences, zero=True)))
    return [*figures, ("<b>Depth reached</b>: the mean, and from least to most", spread("max_depth"))]


def _curves(
    families: dict[str, list[Summary]], key: str, axis: str, points_of: Callable[[list[Summary]], list[float]]
) -> list[tuple[str, str]]:
    figures = []
    for family, members in families.items():
        times = points_of(members)
        if series := {
            summary.label("variant"): points for summary in members if (points := summary.mean_curve(times, key))
        }:
            figures.append((f"<b>{escape(family)}</b>", charts.steps(series, axis)))
    return figures


def _rates(families: dict[str, list[Summary]]) -> list[tuple[str, str]]:
    return [
        (
            f"<b>{escape(family)}</b>, nodes/s",
            charts.bars(
                [(summary.label("variant"), summary.rate, tables.rate(summary.rate)) for summary in members], group
            ),
        )
        for group, (family, members) in enumerate(families.items())
    ]


def _exhibits(summaries: list[Summary]) -> list[tuple[str, str]]:
    figures = []
    for name, found in exhibits(summaries):
        text = f"{found.score} of {found.max_score} on {escape(found.instance)}"
        linked = f'<a href="{escape(found.url)}">{text}</a>' if found.url else text
        figures.append((f"<b>{escape(name)}</b><br>{linked}", found.svg))
    return figures
