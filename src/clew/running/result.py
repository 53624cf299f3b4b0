"""What a search reports."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

from clew.text import counted, figure, sentence

Status = Literal["solved", "exhausted", "time_limit", "node_limit", "interrupted", "gave_up", "running", "bad_input"]

COUNTERS = ("solutions", "nodes", "attempts", "backtracks")
STATISTICS = (
    "status",
    "solutions",
    "nodes",
    "attempts",
    "backtracks",
    "max_depth",
    "depth_at_stop",
    "seconds",
    "compile_seconds",
    "compiled",
)
ENDINGS = {
    "time_limit": "stopped at the time limit",
    "node_limit": "stopped at the node limit",
    "exhausted": "searched the whole tree",
    "gave_up": "gave up",
    "bad_input": "bad input",
}


def is_optimal(sign: int, status: Status, cost: Any) -> bool | None:
    """None for a search that is no optimiser."""
    return (status == "exhausted" and cost is not None) if sign else None


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """The outcome of a search: how it ended, what it found, and its statistics.

    Attributes:
        status: Why the search stopped. "solved" means that it found as many solutions as were asked for. "exhausted"
            means that nothing is left to search, so a count is exact and a cost is optimal. "time_limit", "node_limit"
            and "interrupted" mean that `time`, `nodes` or Ctrl-C stopped it. "gave_up" comes from an incomplete method,
            such as a beam, that ended without proving anything. A progress report has "running", and an unreadable
            puzzle in a sudoku batch has "bad_input".
        solutions: The number of solutions found.
        nodes: The number of nodes entered, including the root.
        attempts: The number of options examined, whether or not they were allowed.
        backtracks: The number of retreats from a node whose options ran out. Leaving a leaf or a node that was cut does
            not count.
        max_depth: The depth of the deepest node entered. The root has depth 0.
        depth_at_stop: The depth at which the search stood when it stopped.
        seconds: The time spent searching, without compiling.
        compile_seconds: The time spent compiling, or loading compiled code from the cache.
        compiled: Whether the search ran as machine code.
        solution: The first solution, or the best one for `minimize` and `maximize`. `None` if none was found.
        best: If the problem defines `score`, the path of options to the first node with the highest score.
        score: The score of the node at `best`.
        cost: For `minimize` and `maximize`, the cost of `solution`.
        optimal: For `minimize` and `maximize`, whether `solution` is proved to be the best. Otherwise `None`.
        profile: With `profile=True`, the number of nodes at each depth, starting at the root. They add up to `nodes`.
        share_done: A rough estimate of the fraction of the tree searched so far, from 0 to 1. Only the progress reports
            of an exhaustive search have it.
        seconds_left: A rough estimate of the time remaining, in the same progress reports as `share_done`.
    """

    status: Status
    solutions: int
    nodes: int
    attempts: int
    backtracks: int
    max_depth: int
    depth_at_stop: int
    seconds: float
    compile_seconds: float
    compiled: bool
    solution: Any = None
    best: tuple[Any, ...] | None = None
    score: float | None = None
    cost: float | None = None
    optimal: bool | None = None
    profile: tuple[int, ...] | None = None
    share_done: float | None = field(default=None, repr=False)
    seconds_left: float | None = field(default=None, repr=False)

    def statistics(self) -> dict[str, Any]:
        """Return the statistics as a dict, under the names that the command line's `--json` prints."""
        names: tuple[str, ...] = STATISTICS if self.optimal is None else (*STATISTICS, "cost", "optimal")
        names += () if self.profile is None else ("profile",)
        return {name: getattr(self, name) for name in names}

    def __repr__(self) -> str:
        return as_call(type(self).__name__, self._shown())

    def _repr_html_(self) -> str:
        from clew.view import cards  # not at the top, where it would slow every start

        return cards.card(sentence(self._headline()), cards.attribute_rows(self._on_card()))

    def _shown(self) -> dict[str, Any]:
        values = {entry.name: getattr(self, entry.name) for entry in fields(self) if entry.repr}
        return {name: value for name, value in values.items() if value is not None}

    def _on_card(self) -> dict[str, Any]:
        """The answer comes before the statistics."""
        shown = self._shown()
        return {name: shown[name] for name in sorted(shown, key=lambda name: name in STATISTICS)}

    def _headline(self) -> str:
        """It claims nothing of the whole tree, since the search may have had a `start` within it."""
        if self.status == "bad_input":
            return ending(self)
        if self.status == "solved" and self.cost is None:
            return f"found {self._outcome()}, and looked no further"
        how = {"exhausted": "finished", "solved": "stopped"}.get(self.status) or ending(self)
        return f"{how}: {self._outcome()}" + " so far" * (self.status != "exhausted")

    def _outcome(self) -> str:
        return counted(self.solutions, "solution") if self.cost is None else f"best cost {figure(self.cost)}"


def ending(result: Result) -> str:
    # A bound or a threshold may prove an optimum with most of the tree unseen.
    return "proved the optimum" if result.optimal else ENDINGS.get(result.status, result.status)


def as_call(name: str, values: dict[str, Any]) -> str:
    rounded = {key: round(value, 4) if key.endswith("seconds") else value for key, value in values.items()}
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in rounded.items())})"


R = TypeVar("R", bound=Result)


def amended(result: Result, maker: type[R], **changes: Any) -> R:
    """As `dataclasses.replace`, which would take a tenth of a small search. `maker` may be a subclass."""
    made = object.__new__(maker)
    vars(made).update(vars(result), **changes)
    return made
