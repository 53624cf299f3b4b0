"""What every form of a report says, as plain text and rows."""

from statistics import fmean
from typing import Any

from clew.methods.student import CONFIDENCE
from clew.problems.registry import BUILT_IN
from clew.study.analysis import EFFORTS, SHARE, Difference, Summary, is_finished, is_higher_better, measure
from clew.study.findings import Findings, Group
from clew.study.groups import EVERYTHING
from clew.study.records import FAILED, Record
from clew.text import counted

MOST_ACROSS = 6  # groups, as the columns of the overview
TEXT_COLUMNS = 2  # at the left of a family's table; the rest are numbers
RUN_COLUMNS = (
    "variant", "family", "instance", "seed", "status", "score", "cost", "solutions", "nodes", "attempts",
    "backtracks", "max_depth", "depth_at_stop", "seconds", "compile_seconds", "error",
)  # fmt: skip


def run_columns(records: list[Record]) -> list[str]:
    """With those of every built-in problem, so that the tables of all studies have one layout. Groups come last."""
    keys = list(RUN_COLUMNS)
    for column in (column for kind in BUILT_IN.values() for column in kind.columns):
        if column.key not in keys:
            keys.insert(keys.index(column.after) + 1 if column.after else len(keys), column.key)
    return keys + ["group", "max_score", SHARE] * any(run["group"] != EVERYTHING or SHARE in run for run in records)


def number(value: float, sign: str = "-") -> str:
    if value == 0 or abs(value) >= 10_000 or isinstance(value, int):
        return f"{value:{sign if value else '-'},.0f}"
    return f"{value:{sign},.1f}" if abs(value) >= 1 else f"{value:{sign}.2g}"


def rate(per_second: float) -> str:
    return f"{per_second / 1e6:.3g} M" if per_second >= 1e6 else f"{per_second:,.0f}"


def scope(records: list[Record]) -> str:
    first, budget = records[0], records[0]["budget"]
    sizes = {key: len({record[key] for record in records}) for key in ("variant", "instance", "seed")}
    grid = " x ".join(f"{size} {key}{'s' * (size > 1)}" for key, size in sizes.items())
    limits = [f"{budget[key]:,.15g} {unit}" for key, unit in (("time", "s"), ("nodes", "nodes")) if budget.get(key)]
    machines = sorted({_machine(record.get("machine")) for record in records})
    return (
        f"{first['problem']} {first['goal']}: {len(records)} runs, from {grid}, for up to {' or '.join(limits)} each. "
        f"{'; '.join(machines)}."
    )


def key_to_tables(findings: Findings) -> str:
    metric = findings.metric
    direction = "higher" if is_higher_better(metric, findings.records[0]["goal"]) else "lower"
    sentences = [
        f"The measure is {metric}, and {direction} is better.",
        "Share is the mean score as a share of its maximum." * _shows_shares(findings.overall.summaries),
        f"A difference from the parent is paired by instance and seed, with a {CONFIDENCE:.0%} Student's t interval "
        "over instances (over seeds, if there is one instance). It is not corrected for multiple comparisons.",
        "The verdict compares ratios, so it can find a winner where large instances make this interval include zero."
        * (metric in EFFORTS),
        "A finished run is solved or exhausted.",
        "A run that was cut off is worse than any that finished. There is no difference from the parent if only one "
        "run of a pair finished." * (metric in EFFORTS),
        "A run with no solution is worse than any with one, so its variant has no mean cost. There is no difference "
        "from the parent if only one run of a pair has a solution." * (metric == "cost"),
        "Node rates compare only within a family.",
    ]
    return " ".join(filter(None, sentences))


def heading(group: Group) -> str:
    return f"{group.name} ({counted(group.instances, 'instance')})"


def _machine(machine: Any) -> str:
    known = machine if isinstance(machine, dict) else {}
    return f"{known.get('cpu')}, Python {known.get('python')}, clew {known.get('clew')}"


def percent(value: float, sign: str = "-") -> str:
    return f"{value:{sign if value else '-'}.2f}%"


def _figure(summary: Summary, value: float, sign: str = "-") -> str:
    return (percent if summary.metric == SHARE else number)(value, sign)


def _interval(summary: Summary, difference: Difference) -> str:
    mean, margin = difference.mean, difference.margin
    if margin is None:
        return _figure(summary, mean, "+")
    return "{} ({} to {})".format(*(_figure(summary, value, "+") for value in (mean, mean - margin, mean + margin)))


def _shows_shares(summaries: list[Summary]) -> bool:
    return all(summary.metric in ("score", SHARE) and summary.share is not None for summary in summaries)


def family_table(summaries: list[Summary]) -> list[list[str]]:
    """The headings, then a row for each variant."""
    fastest = max(summary.rate for summary in summaries) or 1
    has_share = _shows_shares(summaries) and summaries[0].metric != SHARE
    rows = []
    for summary in summaries:
        parent, absent = summary.label("parent"), "cut off" if summary.metric in EFFORTS else "no solution"
        least = "at least " * summary.has_partial_counts
        rows.append(
            {
                "Variant": summary.label("variant"),
                "Change": summary.label("change") + (f" (from {parent})" if parent else ""),
                "Runs": f"{len(summary.runs)}" + (f", {summary.failures} failed" if summary.failures else ""),
                "Finished": str(summary.finished),
                "Mean": _mean(summary) + _over_fewer(summary),
                **({"Share": percent(summary.share or 0)} if has_share else {}),
                "Best": absent if summary.best is None else least + _figure(summary, summary.best),
                "Worst": absent if summary.worst is None else _worst(summary, summary.worst),
                "Against parent": _interval(summary, summary.difference) if summary.difference else "",
                "Depth": number(fmean(summary.values("max_depth"))),
                "Nodes/s": f"{rate(summary.rate)} ({summary.rate / fastest:.0%})",
            }
        )
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def _worst(summary: Summary, worst: float) -> str:
    """The least count is exact if a run that finished has it."""
    is_exact = any(measure(run, summary.metric) == worst and is_finished(run) for run in summary.runs)
    return "at least " * (summary.has_partial_counts and not is_exact) + _figure(summary, worst)


def _over_fewer(summary: Summary) -> str:
    """Marks a mean that does not compare with the others."""
    runs = len(summary.runs)
    return f" (only {runs:,} of {runs + summary.failures + summary.missing:,} runs)" * bool(summary.missing)


def _mean(summary: Summary) -> str:
    if summary.least_mean is not None:
        return f"at least {number(summary.least_mean)}"
    if summary.mean is None:
        return f"no solution in {summary.lacking} of {len(summary.runs)}"
    return _figure(summary, summary.mean)


def overview(findings: Findings) -> tuple[str, list[list[str]]]:
    """A title, and a table of each variant's mean in each group. Only shares have a mean over all the groups."""
    in_shares = _shows_shares(findings.overall.summaries)
    variants = [summary.label("variant") for summary in findings.overall.summaries]
    rows = [["Group", *variants]]
    for group in findings.groups + [findings.overall] * (in_shares and findings.is_split):
        cells = {
            summary.label("variant"): (percent(summary.share or 0) if in_shares else _mean(summary))
            + _over_fewer(summary)
            + f", {summary.failures} failed" * bool(summary.failures)
            for summary in group.summaries
        }
        rows.append([group.name or "All groups", *(cells.get(name, "no result") for name in variants)])
    if len(findings.groups) <= max(MOST_ACROSS, len(variants)):
        rows = [list(column) for column in zip(*rows, strict=True)]
        rows[0][0] = "Variant"
    return "Mean score as a share of its maximum" if in_shares else f"Mean {findings.metric}", rows


def failure_table(records: list[Record]) -> list[list[str]]:
    """Empty if no run failed."""
    rows = [
        [str(record.get(key)) for key in ("variant", "instance", "seed", "error")]
        for record in records
        if record["status"] == FAILED
    ]
    return rows and [["Variant", "Instance", "Seed", "Error"], *rows]


def summary_row(group: Group, summary: Summary) -> dict[str, Any]:
    mean, margin = (summary.difference.mean, summary.difference.margin) if summary.difference else (None, None)
    return {key: summary.label(key) for key in ("variant", "family", "parent", "change")} | {
        "metric": summary.metric,
        "runs": len(summary.runs),
        "failed": summary.failures,
        "finished": summary.finished,
        "mean": summary.mean,
        "best": summary.best,
        "worst": summary.worst,
        "difference": mean,
        "difference_low": None if mean is None or margin is None else mean - margin,
        "difference_high": None if mean is None or margin is None else mean + margin,
        "mean_max_depth": fmean(summary.values("max_depth")),
        "nodes_per_second": summary.rate,
        "group": group.name,
        f"mean_{SHARE}": summary.share,
        "mean_at_least": summary.least_mean,
        "missing": summary.missing,
    }
