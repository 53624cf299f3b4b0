"""The functions that most programs call."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypedDict, Unpack

from clew.core.hooks import Hooks
from clew.core.memo import checked_memory
from clew.core.problem import Problem
from clew.core.work import Work
from clew.errors import InputError, warn_unused
from clew.files import StrPath
from clew.methods.restarts import checked_restarts, restarting
from clew.running.interrupts import Interrupt
from clew.running.limits import Limits, first_unless
from clew.running.result import Result
from clew.running.search import Progress, Search
from clew.sharing.coordinator import Coordinator
from clew.sharing.options import KEYWORDS as SHARING_KEYWORDS
from clew.sharing.options import Sharing
from clew.sharing.portfolio import portfolio


class Keywords(TypedDict, total=False):
    """What the searches share. docs/api.md describes each."""

    time: float | None
    nodes: int | None
    limit: int | None
    seed: int | None
    shuffle: bool
    workers: int | str | None
    checkpoint: StrPath | None
    cluster: Any
    compiled: bool | None
    memory: float | None
    start: Work | Sequence[int]
    progress: Progress | None


class Solutions(Iterator[Any]):
    """A problem's solutions, each found when it is asked for. `result` has the statistics so far."""

    def __init__(self, search: Search | Coordinator, limits: Limits, progress: Progress | None) -> None:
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
    keywords["limit"] = first_unless(keywords)
    if restarts is None and opening is None:
        return run_to_the_end(_maker(problem, keywords, weighted=False), "solve", keywords)
    limits, progress, rest = split_keywords(keywords)
    cap, depth = checked_restarts(restarts, opening)
    seed, sharing = rest.pop("seed", None) or 0, Sharing.of(keywords)
    sharing.refuse_for("a search with restarts")
    if rest.pop("start", ()):
        raise InputError("restarts search the whole tree, so they take no start")

    def search(**how: Any) -> Search:
        made = Search(problem, weighted=False, **(rest | how))
        rest["compiled"] = made.result.compiled and rest.get("compiled")  # so that it warns only once
        return made

    def run(seed: int, limits: Limits, progress: Progress | None) -> Result:
        return restarting(
            lambda drawn: search(shuffle=True, seed=drawn),
            lambda path: search(start=path, seed=seed),
            limits, progress, cap=cap, opening=depth, seed=seed,
        )  # fmt: skip

    return portfolio(run, sharing.size, seed, limits, progress)


def count(problem: Problem, **keywords: Unpack[Keywords]) -> Result:
    """Count the solutions. The count is exact when `Result.status` is "exhausted"."""
    return run_to_the_end(_maker(problem, keywords), "count", keywords)


def solutions(problem: Problem, **keywords: Unpack[Keywords]) -> Solutions:
    """Iterate over the solutions, searching only as far as they are read. One worker keeps depth-first order."""
    return listing(_maker(problem, keywords, weighted=False), keywords)


def minimize(problem: Problem, *, improved: Progress | None = None, **keywords: Unpack[Keywords]) -> Result:
    """Find the solution of least `cost`, cutting where `bound` can't beat the best so far.

    `improved` is given a Result for each better solution. `Result.optimal` says whether the last is proved best.
    """
    return _optimise(problem, "minimize", improved, keywords)


def maximize(problem: Problem, *, improved: Progress | None = None, **keywords: Unpack[Keywords]) -> Result:
    """As `minimize`, for the greatest `cost`."""
    return _optimise(problem, "maximize", improved, keywords)


def _optimise(problem: Problem, goal: str, improved: Progress | None, keywords: Keywords) -> Result:
    limits, progress = split_keywords(keywords)[:2]
    found = Solutions(_runner(_maker(problem, keywords, goal=goal), goal, keywords), limits, progress)
    reported = None
    with Interrupt(also_terminate=Sharing.of(keywords).has_to_close):
        for _ in found:
            if improved and found.result.cost != reported:
                reported = found.result.cost
                improved(found.result)
    return found.result


def run_to_the_end(make: Callable[[], Search], goal: str, keywords: Mapping[str, Any]) -> Result:
    """`make` gives the search, and may be sent to other processes."""
    limits, progress = split_keywords(keywords)[:2]
    runner = _runner(make, goal, keywords)
    for _ in runner._run(limits, progress, every_solution=False):
        pass
    return runner.result


def listing(make: Callable[[], Search], keywords: Mapping[str, Any]) -> Solutions:
    limits, progress, _ = split_keywords(keywords)
    if keywords.get("checkpoint") is not None:
        raise InputError(
            "a list takes no checkpoint, which could not tell what has been read of it; count or solve does"
        )
    in_order = {"workers": None} if Sharing.of(keywords).is_auto else {}
    return Solutions(_runner(make, "list", {**keywords, **in_order}), limits, progress)


def _maker(problem: Problem, keywords: Keywords, **how: Any) -> Callable[[], Search]:
    rest, sharing = split_keywords(keywords)[2], Sharing.of(keywords)
    if rest.get("memory") is not None:
        is_remembered = Hooks(problem, False).remembers and not how.get("goal")
        warn_unused("it caps the table for key, and this search has none", memory=not is_remembered)
    if sharing.cluster is None and not sharing.is_auto:
        rest["memory"] = checked_memory(rest.get("memory")) / sharing.size
    return partial(Search, problem, **rest, **how)


def _runner(make: Callable[[], Search], goal: str, keywords: Mapping[str, Any]) -> Search | Coordinator:
    sharing = Sharing.of(keywords)
    return Coordinator(make, sharing, goal) if sharing.is_wanted else make()


def split_keywords(given: Mapping[str, Any]) -> tuple[Limits, Progress | None, dict[str, Any]]:
    """The limits, the progress function, and the keywords of a `Search`. Those of `Sharing` are left out."""
    known = Keywords.__annotations__
    if unknown := sorted(given.keys() - known):
        raise TypeError(f"unknown keyword {unknown[0]!r}; the keywords are {', '.join(known)}")
    keywords = {name: it for name, it in given.items() if name not in SHARING_KEYWORDS}
    limits = Limits.checked(*(keywords.pop(name, None) for name in ("time", "nodes", "limit")))
    return limits, keywords.pop("progress", None), keywords
