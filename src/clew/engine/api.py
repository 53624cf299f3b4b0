"""The functions that most programs call."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypedDict, Unpack

from clew.engine.limits import Limits
from clew.engine.problem import Problem
from clew.engine.restarts import checked_restarts, restarting
from clew.engine.result import Result
from clew.engine.search import Progress, Search
from clew.engine.work import Work
from clew.errors import InputError


class Keywords(TypedDict, total=False):
    """What `solve`, `count` and `solutions` share. docs/api.md describes each."""

    time: float | None
    nodes: int | None
    limit: int | None
    seed: int | None
    shuffle: bool
    workers: int | None
    compiled: bool | None
    start: Work | Sequence[int]
    progress: Progress | None


class Solutions(Iterator[Any]):
    """A problem's solutions, each found when it is asked for. `result` has the statistics so far."""

    def __init__(self, search: Search, limits: Limits, progress: Progress | None) -> None:
        self._search = search
        self._found = search._run(limits, progress, every_solution=True)

    def mapped(self, convert: Callable[[Any], Any]) -> "Solutions":
        """The same search, with each solution passed through `convert`."""
        return self._through(lambda found: map(convert, found))

    def _through(self, stage: Callable[[Iterator[Any]], Iterator[Any]]) -> "Solutions":
        self._found = stage(self._found)
        return self

    def __next__(self) -> Any:
        return next(self._found)

    @property
    def result(self) -> Result:
        return self._search.result


def solve(
    problem: Problem, *, restarts: int | None = None, opening: int | None = None, **keywords: Unpack[Keywords]
) -> Result:
    """Search until the first solution, or until `limit` of them. `Result.solution` is the first.

    With `restarts`, the search starts afresh after about that many nodes, in a new order drawn from the seed.
    `opening` keeps the problem's own order below that depth.
    """
    if keywords.get("limit") is None:
        keywords["limit"] = 1
    if restarts is None and opening is None:
        return _run(problem, weighted=False, **keywords)
    limits, progress, rest = split_keywords(keywords)
    cap, depth = checked_restarts(restarts, opening)
    seed = rest.pop("seed", None) or 0
    if rest.pop("start", ()):
        raise InputError("restarts search the whole tree, so they take no start")

    def search(**how: Any) -> Search:
        made = Search(problem, weighted=False, **(rest | how))
        rest["compiled"] = made.result.compiled and rest.get("compiled")  # so that it warns only once
        return made

    return restarting(
        lambda drawn: search(shuffle=True, seed=drawn),
        lambda path: search(start=path, seed=seed),
        limits, progress, cap=cap, opening=depth, seed=seed,
    )  # fmt: skip


def count(problem: Problem, **keywords: Unpack[Keywords]) -> Result:
    """Count the solutions. The count is exact when `Result.status` is "exhausted"."""
    return _run(problem, weighted=True, **keywords)


def solutions(problem: Problem, **keywords: Unpack[Keywords]) -> Solutions:
    """Iterate over the solutions in depth-first order, searching only as far as they are read."""
    return Solutions(*_prepare(problem, False, **keywords))


def _run(problem: Problem, weighted: bool, **keywords: Any) -> Result:
    search, limits, progress = _prepare(problem, weighted, **keywords)
    return search.run(time=limits.time, nodes=limits.nodes, limit=limits.solutions, progress=progress)


def _prepare(problem: Problem, weighted: bool, **keywords: Any) -> tuple[Search, Limits, Progress | None]:
    limits, progress, rest = split_keywords(keywords)
    return Search(problem, weighted=weighted, **rest), limits, progress


def split_keywords(given: Mapping[str, Any]) -> tuple[Limits, Progress | None, dict[str, Any]]:
    """The limits, the progress function, and the keywords of a `Search`."""
    keywords = dict(given)
    known = Keywords.__annotations__
    if unknown := sorted(keywords.keys() - known):
        raise TypeError(f"unknown keyword {unknown[0]!r}; the keywords are {', '.join(known)}")
    limits = Limits.checked(*(keywords.pop(name, None) for name in ("time", "nodes", "limit")))
    if (workers := keywords.pop("workers", None)) not in (None, 1):
        raise InputError(f"a search runs on one core, so workers must be 1, not {workers!r}")
    return limits, keywords.pop("progress", None), keywords
