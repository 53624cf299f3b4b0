"""The searches that a user drives: `clew.Search`, run by run, and `clew.Solutions`, solution by solution."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from clew.core.optimising import SIGNS
from clew.core.problem import Problem
from clew.core.work import Work, share_ahead
from clew.errors import InputError, check_choice
from clew.running.budget import Budget, Progress
from clew.running.cursor import Cursor
from clew.running.limits import Limits, positive_count
from clew.running.request import Request
from clew.running.result import Result
from clew.running.runs import Listing, Run, padded
from clew.running.traversal import Traversal, made_within


class Search:
    """A depth-first search that you can run in steps, stopping and resuming as you like.

    Creating it searches nothing: call `run`, as often as you need. It works on a copy, so `problem` is left unchanged.
    `seed`, `shuffle`, `compiled` and `dominance` are as in `clew.solve`.

    Args:
        problem: An instance of a `Problem` subclass.
        start: The part of the tree to search: the subtree below a path of options such as `(0, 2)`, or the
            `open_work()` of another search. The default is the whole tree.
        weighted: Whether each solution adds the problem's `weight` to the count, rather than 1.
        goal: "minimize" or "maximize", to optimise the problem's `cost`. By default the search counts solutions.
        memory: The most megabytes to use for the table of a problem with `key`.
        profile: Whether results have the number of nodes at each depth.
    """

    def __init__(
        self,
        problem: Problem,
        *,
        start: Work | Sequence[int] = (),
        seed: int | None = None,
        shuffle: bool = False,
        compiled: bool | None = None,
        weighted: bool = True,
        goal: str | None = None,
        memory: float | None = None,
        dominance: bool | str | None = None,
        profile: bool = False,
    ) -> None:
        check_choice("goal", goal, (None, *SIGNS))
        request = Request(
            goal=goal or "count",
            weighted=bool(weighted and not goal),
            start=start,
            seed=seed or 0,
            shuffle=shuffle,
            compiled=compiled,
            memory=memory,
            dominance=dominance,
            profile=profile,
        )
        self._budget, self._has_run = request.budget(), False
        self._cursor = made_within(self._budget, lambda: Cursor(problem, request))
        self._whole, self._unspent = share_ahead(self._cursor.stack), self._budget.spent

    def run(
        self,
        *,
        time: float | None = None,
        nodes: int | None = None,
        limit: int | None = None,
        progress: Progress | None = None,
        until_depth: int | None = None,
    ) -> Result:
        """Continue the search from where it last stopped, until it ends or reaches a limit.

        Args:
            time: Stop after this many more seconds.
            nodes: Stop after this many more nodes.
            limit: Stop after this many more solutions.
            progress: A function that is called with a `Result` about ten times a second.
            until_depth: Stop just before entering a node at this depth. `arrival` is then the path to that node.

        Returns:
            A `Result` that covers this run and all the earlier ones.
        """
        self._cursor.stop_at(until_depth)
        return self._begin(Limits.checked(time, nodes, limit), progress).finish()

    def _begin(self, limits: Limits, progress: Progress | None) -> Traversal:
        """Set-up, and a Ctrl-C during it, count against the next run."""
        before, budget = self._budget, Budget(limits, progress)
        budget.follow(before.seconds - self._unspent)
        budget.charge(self._unspent)
        if before.is_interrupted and not self._has_run:
            budget.interrupt()
        traversal = Traversal(self._cursor, budget, self._whole)
        self._budget, self._unspent, self._has_run = budget, 0.0, True
        return traversal

    def charge_set_up(self, seconds: float) -> None:
        """Add time spent preparing the problem to the search time, and count it against the next run's `time`."""
        self._budget.charge(seconds)
        self._unspent += seconds

    @property
    def arrival(self) -> tuple[int, ...] | None:
        """The path to the node before which `run(until_depth=...)` stopped, or `None` if it didn't stop at one."""
        return self._cursor.arrival

    def skip_arrival(self) -> None:
        """Skip the subtree at `arrival`, so that the next run goes on as if it had been searched."""
        self._cursor.skip_arrival()

    def open_work(self) -> Work | None:
        """Return the part of the tree that is still to be searched, or `None` if the search has finished.

        Pass the `Work` as `start` to another search, or divide it first with `Work.split` or `Work.halves`.
        """
        work = self._cursor.open_work()
        return work and replace(work, path=self._cursor.paths.outward(work.path))

    @property
    def result(self) -> Result:
        """The `Result` of all the runs so far."""
        return self._cursor.result(self._budget.status, self._budget.seconds)


def _refuse_to_read() -> None:
    raise InputError("this listing is being read by arrays(), so it can't also be read one solution at a time")


class Solutions(Iterator[Any]):
    """A lazy iterator over a problem's solutions, as returned by `clew.solutions`.

    The search advances as you read from the iterator, and `result` has its statistics so far. For millions of
    solutions, `arrays` is faster than reading them one at a time.
    """

    def __init__(self, search: Run | Search, limits: Limits | None = None, progress: Progress | None = None) -> None:
        """A run has its limits already."""
        if isinstance(search, Search):
            search = search._begin(limits or Limits.checked(None, None, None), progress)
        self._run = search
        self._found = search.found(Listing.VALUES)
        self._why_no_arrays: str | None = None

    def __next__(self) -> Any:
        return next(self._found)

    @property
    def result(self) -> Result:
        """The `Result` of the search so far."""
        return self._run.result

    def mapped(self, convert: Callable[[Any], Any]) -> "Solutions":
        """Pass each solution from now on through `convert`, and return this same iterator."""
        self._found = map(convert, self._found)
        return self

    def expanded(self, images: Callable[[Any], Iterable[Any]], most: int) -> "Solutions":
        """Replace each solution by the items of `images(solution)`, and return this same iterator.

        This restores the solutions that a search left out by symmetry. The iterator ends after `most` items in all.
        """
        self._found = islice(chain.from_iterable(map(images, self._found)), most)
        self._why_no_arrays = "a path of this search stands for several solutions"
        return self

    def arrays(self, size: int = 65_536, fill: int = -1) -> Iterator[Any]:
        """Iterate over the solutions in blocks, each a 2-D NumPy array of `int64` with one row per solution.

        A row is the solution's path, that is, the options chosen, even if the problem defines `solution`. Read the
        solutions either this way or one at a time, not both.

        Args:
            size: The number of rows in each array. The last array may have fewer.
            fill: The value that pads the end of a short path, since each array is as wide as its longest path.

        Raises:
            InputError: If the iterator has already been read from, or if one path stands for several solutions.
        """
        if why := self._why_no_arrays or (self._run.has_begun and "this listing has been read from already"):
            raise InputError(f"arrays() can't give the paths: {why}")
        if not (hasattr(fill, "__index__") and -(2**63) <= fill < 2**63):
            raise InputError(f"fill must be a 64-bit integer, not {fill!r}")
        size = positive_count("size", size)
        self._found, self._why_no_arrays = iter(_refuse_to_read, None), "it has been called already"
        return padded(self._run.paths(size), size, fill)
