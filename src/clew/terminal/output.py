"""Results as text and JSON. Progress, summaries and warnings go to stderr."""

import json
import math
import os
import reprlib
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NoReturn

import typer

from clew import errors
from clew.methods.estimate import IGNORES_BOUND, Estimate, figures_in_words, origin
from clew.running.interrupts import Interrupt
from clew.running.result import Result, ending
from clew.running.search import Solutions
from clew.terminal import profiles
from clew.terminal.destinations import deliver, stream
from clew.text import brief, counted, duration

RAN, REFUTED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141
SECONDS_BETWEEN_LOG_LINES = 1


def warn(message: str) -> None:
    print(f"clew: warning: {brief(message)}", file=sys.stderr)


def warn_unused(why: str, **flags: object) -> None:
    """As `errors.warn_unused`, with the options spelt as flags."""
    errors.warn_unused(why, **{f"--{name.replace('_', '-')}": value for name, value in flags.items()})


def to_json(value: Any) -> str:
    return json.dumps(_plain(value))


def _plain(value: Any) -> Any:
    """A user's solution may be anything, so what JSON lacks becomes its nearest kind, or its repr."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key if isinstance(key, str) else str(_plain(key)): _plain(member) for key, member in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(
            map(_plain, value), key=lambda member: (0, member) if isinstance(member, int | float) else (1, str(member))
        )
    if isinstance(value, list | tuple):
        return [_plain(member) for member in value]
    if isinstance(value, float) and value - value != 0:  # infinite, or not a number
        return repr(value)
    return value if value is None or isinstance(value, str | int | float) else repr(value)


def rate(result: Result) -> str:
    per_second = result.nodes / max(result.seconds, 1e-9)
    return f"{per_second / 1e6:.1f} M nodes/s" if per_second >= 1e6 else f"{per_second:,.0f} nodes/s"


def summary(result: Result) -> str:
    outcome = f"{ending(result)}: {counted(result.solutions, 'solution')}"
    if not result.seconds:
        return f"{outcome}, with no search needed"
    return f"{outcome}, {counted(result.nodes, 'node')} in {result.seconds:.2f} s ({rate(result)}); " + (
        f"{result.compile_seconds:.2f} s to compile" if result.compiled else "interpreted"
    )


@contextmanager
def status_line(quiet: bool = False) -> Iterator[Callable[[float, str], None]]:
    """One line redrawn on a terminal; an occasional plain line on a pipe. It takes the seconds spent, and a text."""
    is_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb" and not quiet
    next_line = math.inf if quiet else SECONDS_BETWEEN_LOG_LINES

    def show(seconds: float, text: str) -> None:
        nonlocal next_line
        line = f"{seconds:5.1f} s  {text}"
        if is_terminal:
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            print(f"\x1b[K{line[: width - 1]}", end="\r", file=sys.stderr, flush=True)
        elif seconds >= next_line:
            print(line, file=sys.stderr, flush=True)
            next_line = seconds + max(SECONDS_BETWEEN_LOG_LINES, seconds / 4)

    try:
        yield show
    finally:
        if is_terminal:
            print("\x1b[K", end="", file=sys.stderr, flush=True)


@contextmanager
def progress_line() -> Iterator[Callable[[Result], None]]:
    def text(result: Result) -> str:
        found = counted(result.solutions, "solution") if result.score is None else f"best score {result.score}"
        found = found if result.cost is None else f"best cost {result.cost}"
        if result.share_done is not None:
            left = "" if result.seconds_left is None else f", about {duration(result.seconds_left)} left"
            found = f"{math.floor(1000 * result.share_done) / 10:.1f}% done{left}  {found}"
        return f"{found}  depth {result.max_depth}  {result.nodes:,} nodes  {rate(result)}"

    with status_line() as show:
        yield lambda result: show(result.seconds, text(result))


def finish(result: Result, as_json: bool, refuted: bool = False, has_shown_profile: bool = False) -> NoReturn:
    if not as_json:
        sys.stdout.flush()
        if result.profile is not None and not has_shown_profile:
            print(profiles.table(result.statistics()), file=sys.stderr)
        print(summary(result), file=sys.stderr)
    raise typer.Exit(INTERRUPTED if result.status == "interrupted" else REFUTED if refuted else RAN)


def is_result(result: Result, is_answer: bool, as_json: bool) -> bool:
    """The statistics of a search that ran to its limit are a result too, for whoever asked for them."""
    return is_answer or (as_json and result.status != "interrupted")


def report_solve(
    result: Result, fields: Any, out: str | None, show: Callable[[Any], str], near_miss: str | None = None
) -> NoReturn:
    """With `fields`, those are printed, as JSON. `near_miss` is what to print if there is no solution."""
    refuted, as_json = result.status == "exhausted" and not result.solutions, fields is not None
    if result.solutions:
        text = show(result.solution)
        if result.optimal is not None:
            text += f"\ncost {result.cost}, {'proved optimal' if result.optimal else 'the best found before the stop'}"
    elif near_miss:
        text = near_miss
    else:
        text = "no solution" if refuted else "stopped before finding a solution"
        text += "" if result.best is None else f"\nbest score {result.score}, at the path {list(result.best)}"
    is_answer = refuted or bool(result.solutions) or result.best is not None
    text = to_json(fields) if as_json else profiles.beneath(text, result.statistics(), out)
    deliver(text, out, is_result(result, is_answer, as_json))
    finish(result, as_json, refuted, has_shown_profile=True)


def report_improvement(result: Result) -> None:
    erase = "\x1b[K" if sys.stderr.isatty() else ""
    print(f"{erase}{result.seconds:5.1f} s  cost {result.cost}: {reprlib.repr(result.solution)}", file=sys.stderr)


def report_estimate(estimate: Estimate, as_json: bool, out: str | None) -> NoReturn:
    lines = [f"{label:10} {words}" for label, words in figures_in_words(estimate).items()]
    fields = estimate.fields()
    deliver(to_json(fields) if as_json else profiles.beneath("\n".join(lines), fields, out), out)
    if not as_json:
        print(origin(estimate), file=sys.stderr)
    if estimate.ignores_bound:
        warn(IGNORES_BOUND)
    raise typer.Exit(RAN)


def report_count(result: Result, fields: Any, out: str | None, marks_limit: bool = True) -> NoReturn:
    """Without `marks_limit`, a count that has reached the limit on solutions is a bare number."""
    is_bare = result.status == "exhausted" or (result.status == "solved" and not marks_limit)
    text = f"{'' if is_bare else 'at least '}{result.solutions}"
    as_json = fields is not None
    text = to_json(fields) if as_json else profiles.beneath(text, result.statistics(), out)
    deliver(text, out, result.status != "interrupted")
    finish(result, as_json, has_shown_profile=True)


def report_list(found: Solutions, as_json: bool, out: str | None, show: Callable[[Any], str] = str) -> NoReturn:
    """One solution a line, printed as it is found."""

    def has_answered() -> bool:
        return found.result.status == "exhausted" or (
            found.result.status != "interrupted" and found.result.solutions > 0
        )

    with Interrupt():
        lines = ((to_json({"solution": solution}) if as_json else show(solution)) + "\n" for solution in found)
        is_whole = stream(lines, out, has_answered, flushes=False)
    finish(found.result if is_whole else replace(found.result, status="interrupted"), as_json=False)
