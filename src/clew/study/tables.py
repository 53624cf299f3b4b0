"""What every form of a report says, as plain text and rows."""

from statistics import fmean
from typing import Any

from clew.problems.registry import BUILT_IN
from clew.study.analysis import CONFIDENCE, Difference, Summary, is_higher_better
from clew.study.records import FAILED, Record

TEXT_COLUMNS = 2  # at the left of a family's table; the rest are numbers
RUN_COLUMNS = (
    "variant", "family", "instance", "seed", "status", "score", "cost", "solutions", "nodes", "attempts",
    "backtracks", "max_depth", "depth_at_stop", "seconds", "compile_seconds", "error",
)  # fmt: skip


def run_columns() -> list[str]:
    """With those of every built-in problem, so that the tables of all studies have one layout."""
    keys = list(RUN_COLUMNS)
    for column in (column for kind in BUILT_IN.values() for column in kind.columns):
        if column.key not in keys:
            keys.insert(keys.index(column.after) + 1 if column.after else len(keys), column.key)
    return keys


def number(value: float, sign: str = "-") -> str:
    if value == 0 or abs(value) >= 10_000 or isinstance(value, int):
        return f"{value:{sign if value else '-'},.0f}"
    return f"{value:{sign},.1f}" if abs(value) >= 1 else f"{value:{sign}.2g}"


def rate(per_second: float) -> str:
    return f"{per_second / 1e6:.3g} M" if per_second >= 1e6 else f"{per_second:,.0f}"


def introduction(records: list[Record], metric: str) -> list[str]:
    first, budget = records[0], records[0]["budget"]
    sizes = {key: len({record[key] for record in records}) for key in ("variant", "instance", "seed")}
    grid = " x ".join(f"{size} {key}{'s' * (size > 1)}" for key, size in sizes.items())
    limits = [f"{budget[key]:,.15g} {unit}" for key, unit in (("time", "s"), ("nodes", "nodes")) if budget.get(key)]
    machines = sorted({_machine(record.get("machine")) for record in records})
    direction = "higher" if is_higher_better(metric, first["goal"]) else "lower"
    of_costs = (
        "A run with no solution is worse than any with one, so its variant has no mean cost. There is no difference "
        "from the parent if only one run of a pair has a solution."
    )
    return [
        f"{first['problem']} {first['goal']}: {len(records)} runs, from {grid}, for up to {' or '.join(limits)} each. "
        f"{'; '.join(machines)}.",
        f"The measure is {metric}, and {direction} is better. A difference "
        f"from the parent is paired by instance and seed, with a {CONFIDENCE:.0%} Student's t interval over instances "
        "(over seeds, if there is one instance). A finished run is solved or exhausted, and nodes and seconds are "
        "paired only between finished runs. Node rates compare only within a family.",
        *[of_costs] * (metric == "cost"),
    ]


def _machine(machine: Any) -> str:
    known = machine if isinstance(machine, dict) else {}
    return f"{known.get('cpu')}, Python {known.get('python')}, clew {known.get('clew')}"


def interval(difference: Difference | None) -> str:
    if difference is None:
        return ""
    mean, margin = difference.mean, difference.margin
    bounds = "" if margin is None else f" ({number(mean - margin, '+')} to {number(mean + margin, '+')})"
    return number(mean, "+") + bounds


def family_table(summaries: list[Summary]) -> list[list[str]]:
    """The headings, then a row for each variant."""
    fastest = max(summary.rate for summary in summaries) or 1
    rows = [["Variant", "Change", "Runs", "Finished", "Mean", "Best", "Worst", "Against parent", "Depth", "Nodes/s"]]
    for summary in summaries:
        parent = summary.label("parent")
        rows.append(
            [
                summary.label("variant"),
                summary.label("change") + (f" (from {parent})" if parent else ""),
                f"{len(summary.runs)}" + (f", {summary.failures} failed" if summary.failures else ""),
                str(summary.finished),
                _mean(summary),
                *("no solution" if value is None else number(value) for value in (summary.best, summary.worst)),
                interval(summary.difference),
                number(fmean(summary.values("max_depth"))),
                f"{rate(summary.rate)} ({summary.rate / fastest:.0%})",
            ]
        )
    return rows


def _mean(summary: Summary) -> str:
    if summary.mean is None:
        return f"no solution in {summary.lacking} of {len(summary.runs)}"
    return "at least " * summary.is_lower_bound + number(summary.mean)


def failure_table(records: list[Record]) -> list[list[str]]:
    """Empty if no run failed."""
    rows = [
        [str(record.get(key)) for key in ("variant", "instance", "seed", "error")]
        for record in records
        if record["status"] == FAILED
    ]
    return rows and [["Variant", "Instance", "Seed", "Error"], *rows]


def summary_row(summary: Summary) -> dict[str, Any]:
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
    }
