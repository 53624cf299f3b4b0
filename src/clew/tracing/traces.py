"""Making a trace, and the forms that it takes."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from clew.checking.walks import described
from clew.core.dispatch import for_functions
from clew.core.hooks import hooks_of
from clew.core.optimising import SIGNS as SIGNS_OF_GOALS
from clew.core.optimising import first_incumbent
from clew.core.problem import Problem
from clew.endings import PAGE, PICTURE, TEXT, check_ending, ending_of
from clew.errors import InputError, check_choice, warn_unused
from clew.files import StrPath, write_atomically
from clew.protocols import subject_for
from clew.running.limits import Limits, positive_count
from clew.running.result import Result
from clew.running.search import Search
from clew.text import counted
from clew.tracing import lines, notebook
from clew.tracing.animation import animation
from clew.tracing.page import trace_page
from clew.tracing.record import SEARCH, Event, Full, Record
from clew.tracing.recording import Recorder
from clew.view.pictures import Picture, View
from clew.view.problem_pictures import picture_of

if TYPE_CHECKING:
    from clew.watching.subjects import Subject

EVENTS, MOST_EVENTS, MOST_ANIMATED = 2000, 50_000, 1000
STOPS = {"solved": "the limit on solutions", "time_limit": "the time limit", "node_limit": "the node limit"}


class Trace:
    """A step-by-step recording of a search, as returned by `clew.trace`.

    Print it to read the steps, or call `save` to write a web page or an animation. A notebook shows the page inline.

    Attributes:
        events: The steps, in order. Each is a named tuple with a `kind` (such as "place", "refuse", "cut", "undo" or
            "solution"), a `depth`, a `label`, and the counts of `nodes`, `attempts`, `backtracks` and `solutions` so
            far.
        result: A `Result` with the statistics of the recorded search.
        is_cut: Whether the recording reached its limit of events before the search ended.
        error: If your code raised an exception, the trace ends there and this is the exception. Otherwise `None`.
        title: The title of the web page.
    """

    def __init__(
        self, title: str, record: Record, board: Picture, result: Result, is_cut: bool, error: Exception | None
    ) -> None:
        self.error = error
        self.title, self.result, self.is_cut = title, result, is_cut
        self.events: list[Event] = record.events
        self._record, self._board = record, board

    @property
    def ending(self) -> str:
        """A sentence that says why the trace ends."""
        legend, count = self._record.legend, len(self.events)
        if self.error:
            return f"{legend.subject} raised {described(self.error, innermost=self._record.legend is not SEARCH)}."
        if self.is_cut:
            return f"The trace stops at {counted(count, 'event')}, before {legend.subject.lower()} has finished."
        if self.result.status == "exhausted":
            return legend.finished
        return f"{legend.subject} stopped at {STOPS.get(self.result.status, 'Ctrl-C')}."

    def text(self, compact: bool = False) -> str:
        """Return the trace as text, with a line for each event, indented by its depth.

        With `compact=True`, it shows only placements, dead ends and solutions.
        """
        shown = (lines.placements if compact else lines.every_event)(self._record)
        return "\n".join([*shown, f"{self.ending} {lines.totals(self._record)}"])

    def html(self) -> str:
        """Return a self-contained web page that plays the trace, with the search tree beside the state."""
        fallback = notebook.summary(self._record, self.title, self.ending)
        return trace_page(self._record, self._board, self.title, self.ending, self.is_cut, fallback)

    def svg(self) -> str:
        """Return the trace as an animated SVG picture, which plays by itself.

        Raises:
            InputError: If the trace has more than 1,000 events.
        """
        if len(self.events) > MOST_ANIMATED + 1:
            raise InputError(f"an animation takes up to {MOST_ANIMATED:,} events, and this has {len(self.events):,}")
        return animation(self._record, self._board, self.ending)

    def rendered(self, path: StrPath, compact: bool = False) -> str:
        """Return the text that `save` would write to `path`, without writing it."""
        forms = {".html": self.html, ".htm": self.html, ".svg": self.svg}
        check_ending(path, (*PAGE, *PICTURE, *TEXT), "a trace")
        warn_unused("only text has a compact form", compact=compact and ending_of(path) in forms)
        return forms.get(ending_of(path), lambda: self.text(compact) + "\n")()

    def save(self, path: StrPath, compact: bool = False) -> None:
        """Write the trace to a file, in the format that its extension asks for.

        ".html" gives the web page, ".svg" gives the animation, and a name such as `trace.txt` gives text. `compact`
        applies only to text, as in `text`.
        """
        write_atomically(path, self.rendered(path, compact))

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return notebook.cell(self._record, self._board, self.title, self.ending, self.html())


def _trace_call(
    function: Any,
    /,
    *args: Any,
    events: int | None = None,
    view: View | None = None,
    title: str | None = None,
    time: float | None = None,
    nodes: int | None = None,
    **keywords: Any,
) -> Trace:
    from clew.watching.subjects import subject_of  # which loads the compiler

    ours = {"events": events, "view": view, "title": title, "time": time, "nodes": nodes}
    subject = subject_of("clew.trace", function, args, keywords, ours)
    return trace_subject(subject, EVENTS if events is None else events, view, title, time, nodes)


def trace_subject(
    subject: "Subject", events: int, view: View | None, title: str | None, time: float | None, nodes: int | None
) -> Trace:
    from clew.tracing.calls import record_calls

    record, board, watched = record_calls(subject, _checked_events(events), view, Limits.checked(time, nodes, None))
    print(watched.printed, end="")
    return Trace(title or subject.name, record, board, watched.result, watched.observer.is_cut, watched.error)


def _checked_events(events: int) -> int:
    if positive_count("events", events) > MOST_EVENTS:
        raise InputError(f"a trace holds up to {MOST_EVENTS:,} events, not {events}")
    return int(events)


@for_functions(_trace_call)
def trace(
    problem: Problem,
    *,
    events: int = EVENTS,
    view: View | None = None,
    title: str | None = None,
    goal: str | None = None,
    time: float | None = None,
    nodes: int | None = None,
    limit: int | None = None,
    **keywords: Any,
) -> Trace:
    """Record each step of a search, to read as text or to watch as a web page or an animation.

    The search runs interpreted, on one core. It also takes `seed` and `shuffle`, as in `clew.solve`.

    `trace(function, *args)` records the recursive calls of a plain function instead. That form takes `events`, `view`,
    `title`, `time` and `nodes`, and passes any other keyword to the function. Its `view` is given a dict of the
    variables that the current call can see.

    Args:
        problem: An instance of a `Problem` subclass, or a function followed by its arguments.
        events: The most steps to record, up to 50,000.
        view: A function that draws the current state. It is called as `view(problem)`, and returns text, rows of cells,
            or the text of an SVG picture.
        title: The title of the web page. The default is the name of the problem.
        goal: "minimize" or "maximize", to trace an optimisation.
        time: Stop after this many seconds.
        nodes: Stop after this many nodes.
        limit: Stop after this many solutions. By default the search goes on past the first.

    Returns:
        A `Trace`.
    """
    if unknown := sorted(keywords.keys() - {"seed", "shuffle", "workers", "compiled"}):
        raise TypeError(f"trace has no keyword {unknown[0]!r}")
    cores = keywords.get("workers") not in (None, 1)
    warn_unused("a trace runs interpreted, on one core", workers=cores, compiled=keywords.get("compiled"))
    events = _checked_events(events)
    hooks_of(problem)
    board = picture_of(problem, view)
    check_choice("goal", goal, (None, *SIGNS_OF_GOALS))
    recorder = Recorder(problem, board, events, SIGNS_OF_GOALS.get(goal or "", 0))
    if goal:
        hooks_of(problem, sign=recorder.sign)
        recorder.state.incumbent = first_incumbent(problem, recorder.sign)
    search = Search(
        recorder,
        compiled=False,
        goal=goal,
        seed=keywords.get("seed"),
        shuffle=keywords.get("shuffle", False),
    )
    Limits.checked(time, nodes, limit)
    is_cut, error = False, None
    try:
        result = search.run(time=time, nodes=nodes, limit=limit)
    except Exception as stop:
        if not recorder.record.events:
            raise
        is_cut, error = (True, None) if isinstance(stop, Full) else (False, stop)
        result = replace(search.result, status="node_limit" if is_cut else "interrupted", **recorder.record.counters)
    record = recorder.finish(result.status == "exhausted")
    return Trace(title or subject_for(problem), record, board, result, is_cut, error)
