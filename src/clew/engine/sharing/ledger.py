"""All that a shared search has found, and all that it has left."""

from dataclasses import dataclass, field
from typing import Any

from clew.engine.copying import detached
from clew.engine.result import COUNTERS
from clew.engine.search import Search
from clew.engine.sharing.units import Outcome, Piece

Path = tuple[int, ...]


@dataclass
class Ledger:
    """`whole` is the share of the tree that the search began with. `path` leads to its first or best solution."""

    pieces: list[Piece]
    whole: float
    counters: dict[str, int] = field(default_factory=lambda: dict.fromkeys(COUNTERS, 0))
    max_depth: int = 0
    seconds: float = 0
    path: Path | None = None
    incumbents: tuple[Any, ...] = ()  # that the nodes on `path` saw
    cost: Any = None
    best: Path | None = None
    score: Any = None

    def enter(self, piece: Piece, outcome: Outcome, sign: int) -> bool:
        """Replace a piece by what came of it. True if it brought the solution to keep."""
        result, place = outcome.result, next(i for i, it in enumerate(self.pieces) if it is piece)
        self.pieces[place : place + 1] = [outcome.left] if outcome.left else []
        is_new = bool(result.solutions) and (self.path is None or (sign != 0 and sign * result.cost < sign * self.cost))  # type: ignore[operator]
        if is_new and (at := outcome.solution_at):
            self.path, self.incumbents, self.cost = at.path, at.incumbents, result.cost
        for name in COUNTERS:
            self.counters[name] += is_new if sign and name == "solutions" else getattr(result, name)
        self.max_depth = max(self.max_depth, result.max_depth)
        if result.score is not None and (self.score is None or result.score > self.score):
            self.best, self.score = result.best, result.score
        return is_new

    def solution(self, search: Search) -> Any:
        """The value of the solution at `path`, which an earlier run found, by walking to it."""
        hooks, path = search._hooks, self.path
        if path is None or hooks.solution is None:
            return path
        problem = search._copy()
        for depth in range(len(path) + 1):
            if depth < len(self.incumbents):
                problem.incumbent = self.incumbents[depth]
            hooks.viable(problem, depth)
            hooks.complete(problem, depth)
            if depth < len(path):
                next(iter(hooks.options(problem, depth)), None)  # a generator does nothing until it is read
                hooks.allowed(problem, depth, path[depth])
                hooks.choose(problem, depth, path[depth])
        return detached(hooks.solution(problem))
