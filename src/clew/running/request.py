"""The keywords of a search, declared and checked once. The command line's flags are made from the same list.

To add a keyword, give it a line in `CommonKeywords` and a field in `Request`. Then read it in a method, and put its
name in that method's `takes`. Every other method refuses it.
"""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypedDict

from clew.core.optimising import SIGNS
from clew.core.work import Work
from clew.errors import InputError, check_choice
from clew.files import StrPath
from clew.running.budget import Budget, Progress
from clew.running.cores import AUTO, checked_workers
from clew.running.limits import Limits, positive_count

MEMORY = 512  # megabytes
DOMINANCES = ("same-depth", "any-depth")
# Every method takes these.
UNIVERSAL = frozenset({"time", "nodes", "limit", "seed", "compiled", "progress", "method"})


class CommonKeywords(TypedDict, total=False):
    """For type checkers. docs/reference/searching.md describes each."""

    time: float | None
    nodes: int | None
    limit: int | None
    seed: int | None
    shuffle: bool
    workers: int | str | None
    checkpoint: StrPath | None
    cluster: Any
    method: str | None
    width: int | None
    dominance: bool | str | None
    compiled: bool | None
    memory: float | None
    profile: bool
    start: Work | Sequence[int]
    progress: Progress | None


class Keywords(CommonKeywords, total=False):
    """With those that `clew.solve` names as parameters."""

    restarts: int | None
    opening: int | None


class Count(int):
    """As the type of a flag: a whole number from 1 up."""


@dataclass(frozen=True)
class Flag:
    """A keyword on the command line. With `is_for_classes`, only `clew run` has it."""

    type: type
    metavar: str
    help: str
    is_for_classes: bool = False
    spelling: str | None = None


def _flagged(*flag: Any, default: Any = None, **more: Any) -> Any:
    return field(default=default, metadata={"flag": Flag(*flag, **more)})


@dataclass(kw_only=True)
class Request:
    """What is asked of a search. It is never changed; `but` gives another.

    `goal` is "solve", "count", "list", "minimize" or "maximize". If it is `weighted`, a solution counts by its weight.
    """

    goal: str = "solve"
    weighted: bool = False
    improved: Progress | None = None

    time: float | None = _flagged(float, "SECONDS", "Stop after this long. Compiling is not counted.")
    nodes: int | None = _flagged(Count, "N", "Stop after this many nodes.")
    limit: int | None = _flagged(Count, "N", "Stop after this many solutions.")
    seed: int = _flagged(int, "N", "The seed of whatever is random.", default=0)
    shuffle: bool = _flagged(bool, "", "Try options in an order drawn from the seed.", default=False)
    workers: Any = _flagged(int, "N", "Cores to use; by default all, on a long search.")
    checkpoint: StrPath | None = _flagged(str, "FILE", "Save the search here, and resume from here.")
    cluster: Any = _flagged(str, "ADDRESS", "Run on this Dask scheduler, or on local.")
    method: str | None = _flagged(str, "NAME", "How to search the tree: one of {methods}.")
    width: int | None = _flagged(Count, "N", "The nodes that a beam keeps at each depth; by default it widens.")
    restarts: int | None = _flagged(Count, "N", "Start afresh in a random order after about this many nodes.")
    opening: int | None = _flagged(Count, "DEPTH", "With restarts, keep the problem's own order below this depth.")
    dominance: Any = _flagged(
        str, "|".join(DOMINANCES), "Cut a key that is reached again at no better cost.", is_for_classes=True
    )
    compiled: bool | None = _flagged(
        bool, "", "Fail if it can't be compiled, or don't compile it.", True, "--compiled/--interpreted"
    )
    memory: float | None = _flagged(
        float, "MB", f"The most for key's table, or for a beam; by default {MEMORY}.", is_for_classes=True
    )
    profile: bool = _flagged(bool, "", "Give the nodes at each depth too.", default=False)
    start: Any = None
    progress: Progress | None = None

    @classmethod
    def of(cls, goal: str, keywords: Mapping[str, Any], improved: Progress | None = None) -> "Request":
        if not KEYWORDS.issuperset(keywords):
            unknown = min(keywords.keys() - KEYWORDS)
            raise TypeError(f"unknown keyword {unknown!r}; the keywords are {', '.join(Keywords.__annotations__)}")
        return cls(goal=goal, weighted=goal == "count", improved=improved, **keywords)

    def __post_init__(self) -> None:
        self.limit = 1 if self.limit is None and self.goal == "solve" else self.limit
        self.limits = Limits.checked(self.time, self.nodes, self.limit)
        self.sign = SIGNS.get(self.goal, 0)
        self.seed, self.shuffle = operator.index(self.seed or 0), bool(self.shuffle)
        self.profile = bool(self.profile)
        self.is_auto = bool(self.workers == AUTO)
        self.cores = checked_workers(self.workers)  # with "auto", a search takes them once it has lasted long enough
        if not (self.start is None or isinstance(self.start, Work)):
            self.start = Work(path) if (path := tuple(self.start)) else None
        for name in ("width", "restarts", "opening"):
            if (value := getattr(self, name)) is not None:
                setattr(self, name, positive_count(name, value))
        if self.memory is not None and not (isinstance(self.memory, int | float) and 0 <= self.memory < 2**40):
            raise InputError(f"memory must be a number of megabytes, not {self.memory!r}")
        self.dominance = DOMINANCES[0] if self.dominance is True else self.dominance or None
        if self.dominance:
            check_choice("dominance", self.dominance, DOMINANCES)
            if not self.sign:
                raise InputError("dominance compares costs, so it is only for minimize and maximize")
        values = vars(self)
        # The keywords that ask for something, apart from those that every method takes.
        self.given = [name for name in _OPTIONAL if values[name] is not None and values[name] is not False]
        self.given += ["workers"] * (self.cores > 1 and not self.is_auto)

    def but(self, **changes: Any) -> "Request":
        return replace(self, **changes)

    def budget(self) -> Budget:
        """With something to save or to shut down, SIGTERM stops the search as Ctrl-C does."""
        return Budget(self.limits, self.progress, also_terminate=self.is_kept)

    @property
    def is_kept(self) -> bool:
        """Whether its open work goes to a file or to other machines."""
        return self.checkpoint is not None or self.cluster is not None

    @property
    def megabytes(self) -> float:
        return MEMORY if self.memory is None else self.memory

    def for_a_worker(self) -> "Request":
        """With its share of the memory, and nothing that only this process can use."""
        sharers = self.cores if self.cluster is None and not self.is_auto else 1
        own = dict.fromkeys(("improved", "progress", "workers", "checkpoint", "cluster"))
        return self.but(memory=self.megabytes / sharers, **own)


KEYWORDS = frozenset(Keywords.__annotations__)
FLAGS: dict[str, tuple[Flag, Any]] = {
    entry.name: (entry.metadata["flag"], entry.default) for entry in fields(Request) if entry.metadata
}
_OPTIONAL = [name for name in Keywords.__annotations__ if name not in UNIVERSAL and name != "workers"]
