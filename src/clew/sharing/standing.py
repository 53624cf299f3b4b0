"""All that a campaign has done and found, and its checkpoint. docs/reference/campaigns.md describes the format."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any

from clew.core.digests import digest
from clew.protocols import Label
from clew.running.cursor import Cursor
from clew.running.result import COUNTERS, Result
from clew.sharing import checkpoints
from clew.sharing.identity import DIFFERENCES, Identity, unusual
from clew.sharing.ledger import Ledger, Path
from clew.sharing.stints import Lead, Report

OWN_DIFFERENCES = {name: DIFFERENCES[name] for name in ("problem", "variant", "settings", "data")}


@dataclass
class Standing:
    """`stints` have been begun, and no later one takes their seeds. The other fields are as in a `Ledger`."""

    stints: int = 0
    restarts: int = 0
    is_exhausted: bool = False
    compiled: bool = True
    counters: dict[str, int] = field(default_factory=lambda: dict.fromkeys(COUNTERS, 0))
    max_depth: int = 0
    seconds: float = 0
    path: Path | None = None
    incumbents: tuple[Any, ...] = ()
    reorders_sets: bool | None = False
    cost: Any = None
    best: Path | None = None
    score: Any = None

    @classmethod
    def of(cls, content: dict[str, Any]) -> "Standing":
        counters = {name: content["counters"][name] for name in COUNTERS}
        names = [entry.name for entry in dataclasses.fields(cls) if entry.name != "counters"]
        return cls(counters=counters, **{name: checkpoints.as_tuples(content[name]) for name in names})

    @property
    def lead(self) -> Lead:
        return Lead(self.best, self.score, self.cost)

    def enter(self, report: Report, now: Result, before: Result | None, sign: int) -> bool:
        """Add what a stint has done between two of its results. True if it brought the solution to keep."""
        for name in (name for name in COUNTERS if name != "solutions"):
            self.counters[name] += getattr(now, name) - getattr(before, name, 0)
        self.max_depth, self.restarts = max(self.max_depth, now.max_depth), max(self.restarts, report.restarts)
        self.is_exhausted |= now.status == "exhausted"
        self.compiled = now.compiled
        if now.score is not None and (self.score is None or now.score > self.score):
            self.best, self.score = now.best, now.score
        is_first = not self.counters["solutions"]
        if not now.solutions or not (is_first or (sign and sign * now.cost < sign * self.cost)):  # type: ignore[operator]
            return False
        self.counters["solutions"] += 1
        self.cost = now.cost
        if at := report.solution_at:
            self.path, self.incumbents, self.reorders_sets = at.path, at.incumbents, at.reorders_sets
        return True

    def solution(self, cursor: Cursor) -> Any:
        return Ledger([], 0, path=self.path, incumbents=self.incumbents, reorders_sets=self.reorders_sets).solution(
            cursor
        )


class CampaignIdentity:
    """A puzzle's own method has only a label. Restarts have a cursor, at the start of their tree."""

    def __init__(self, subject: Label | Cursor) -> None:
        self._of_tree = None if isinstance(subject, Label) else Identity(subject)
        label = subject if isinstance(subject, Label) else subject.original._label
        self._own: dict[str, Any] = {}
        if label:
            self._own = {"problem": label.problem, "variant": label.variant, "data": digest(label.data)}
            self._own |= {} if self._of_tree else {"settings": digest(unusual(label.settings))}

    @property
    def parts(self) -> dict[str, Any]:
        return self._own | (self._of_tree.parts if self._of_tree else {})

    def difference(self, theirs: dict[str, Any], version: int) -> str | None:
        for part, wording in OWN_DIFFERENCES.items():
            if part in self._own and theirs.get(part) != self._own[part]:
                return wording.format(theirs=theirs.get(part), ours=self._own[part])
        return self._of_tree.difference(theirs, checkpoints.TREE.version) if self._of_tree else None
