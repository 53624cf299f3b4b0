"""The interpreted searches that the checks compare."""

import traceback
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from clew.checking.states import State
from clew.core.ownership import is_users_file
from clew.core.problem import Problem
from clew.core.relay import Relay
from clew.errors import EndlessHookWarning
from clew.running.result import Result
from clew.running.search import Search
from clew.sharing.reach import parts_of
from clew.text import counted
from clew.view.values import shown

MEMORY_FOR_COPIES = 2**29
PACKAGE = str(Path(__file__).parents[1])


@dataclass(frozen=True)
class Allowance:
    """The terms on which each of a check's searches runs. They all share one deadline."""

    deadline: float
    nodes: int
    solutions: int
    seed: int
    shuffle: bool

    @property
    def seconds(self) -> float:
        return max(0, self.deadline - perf_counter())

    def after(self, seconds: float) -> "Allowance":
        """Those seconds, such as the compiler's, don't count."""
        return replace(self, deadline=self.deadline + seconds)

    def share(self, share: float) -> "Allowance":
        return replace(self, deadline=perf_counter() + share * self.seconds)


class Enough(Exception):
    """A walk has seen what it came for."""


class Walk(Relay):
    """With `copying`, each child gets its own copy of the state, so that undo can't matter."""

    result: Result

    def __init__(self, problem: Problem, copying: bool) -> None:
        super().__init__(problem)
        self.copying = copying
        self.error: Exception | None = None
        self.covered = 0.0
        self.last_path: tuple[Any, ...] = ()
        parts = parts_of(problem)
        fixed = {id(part): part for part in parts if self.copies.get(id(part), part) is part}
        self.here = State(self.state, [self.copies.get(id(part), part) for part in parts], fixed)
        self._parents: list[State] = []  # each open node's state, as `options` left it
        self._is_spent = False
        if copying:
            size = 1000 + sum(
                value.nbytes for value in getattr(problem, "__dict__", {}).values() if isinstance(value, np.ndarray)
            )
            self._depth_limit = min(self._depth_limit, MEMORY_FOR_COPIES // size)

    def run(self, allowance: Allowance) -> "Walk":
        search = Search(self, compiled=False, seed=allowance.seed, shuffle=allowance.shuffle)
        try:
            with warnings.catch_warnings(action="error", category=EndlessHookWarning):
                search.run(time=allowance.seconds, nodes=allowance.nodes, limit=allowance.solutions)
        except Enough:
            pass
        except Exception as error:
            self.error = error
        self.result, self.last_path = search.result, tuple(self.path)
        self.covered = 1.0 if self.is_whole else min(self.share_done, 0.999)
        self._unwind()
        if self.result.status == "interrupted":
            raise KeyboardInterrupt
        return self

    @property
    def is_whole(self) -> bool:
        return self.result.status == "exhausted"

    @property
    def extent(self) -> str:
        nodes = self.result.nodes
        if self.is_whole:
            return f"all {nodes:,} nodes" if nodes > 1 else "the one node"
        share = (
            "under 0.01%"
            if self.covered < 1e-4
            else f"about {100 * self.covered:.2g}%"
            if self.covered < 0.99
            else "nearly all"
        )
        return f"the first {counted(nodes, 'node')}, {share} of the tree"

    @property
    def outcome(self) -> str:
        count, nodes = self.result.solutions, self.result.nodes
        return f"{count:,} solution{'s' * (count != 1)} in {'' if self.is_whole else 'its first '}{nodes:,} nodes"

    def _unwind(self) -> None:
        """State outside the object, in a global, is not copied. It must be left as it was found."""
        with suppress(Exception):
            for depth, option in reversed(list(enumerate(self.path))):
                self.hooks.undo(self.state, depth, self.here.option(depth, option))
                self.stand(self._parents[depth] if self.copying else self.here)

    def stand(self, state: State) -> None:
        self.here, self.state = state, state.problem

    def chosen(self) -> tuple[Any, ...]:
        return tuple(self.here.option(depth, choice) for depth, choice in enumerate(self.path))

    def options(self, depth: int) -> Any:
        options = super().options(depth)
        self._parents[depth:], self._is_spent = [self.here], True
        return options

    def allowed(self, depth: int, option: int) -> bool:
        if self.copying and self._is_spent:
            self.stand(self._parents[depth].copy())
            self._is_spent = False
        return super().allowed(depth, option)

    def undo(self, depth: int, option: int) -> None:
        super().undo(depth, option)
        self._is_spent = True
        if self.copying:
            self.stand(self._parents[depth])

    def ask(self, hook: str, *arguments: Any) -> Any:
        """Outside this, an option that is an object goes by its Choice."""
        if hook == "options":
            return self.here.offer(arguments[0], super().ask(hook, *arguments))
        if hook in ("allowed", "choose", "undo"):
            arguments = arguments[0], self.here.option(*arguments)
        if self.copying and hook == "undo":
            with suppress(Exception):  # on a copy that is about to go, and only for the sake of globals
                super().ask(hook, *arguments)
            return None
        return super().ask(hook, *arguments)


def place(path: tuple[Any, ...]) -> str:
    return f"the path {shown(list(path))}" if path else "the root"


def described(error: BaseException, innermost: bool = False) -> str:
    """With the line of the user's code that raised it: that of the hook, or else the innermost."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(PACKAGE)]
    frames = [frame for frame in reversed(frames) if is_users_file(frame.filename)] if innermost else frames
    line = f" ({Path(frames[0].filename).name}, line {frames[0].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{line}"
