"""A problem that passes each question on to another, for tools that watch a search or bend it."""

from functools import partial
from typing import Any

from clew.core.copying import detached, private_copy
from clew.core.hooks import hooks_of
from clew.core.problem import Problem
from clew.core.undo.trail import lease
from clew.native.primitives import as_list


class Relay(Problem):
    """It runs on the one loop, interpreted. `state` is its own copy of the problem, at the node `path`."""

    _is_private = True

    def __init__(self, problem: Problem) -> None:
        self.hooks = hooks_of(problem, weighted=True)
        self.copies: dict[int, Any] = {}
        self.state = private_copy(problem, self.copies)
        self._lease = lease(self.state) if problem._has_auto_undo else None
        self.path: list[Any] = []
        self.tried: list[list[int]] = []  # for each open node, its children so far, and its options not refused
        self._depth_limit = problem._depth_limit
        self._solution: Any = None
        self._answers: dict[str, Any] = {"undo": Problem.undo, "valid": Problem.valid} | self.hooks.own
        self.pass_on("score", "accept")

    def pass_on(self, *hooks: str) -> None:
        """Those of these hooks that the problem has. The loop does without the others, as it would for the problem."""
        vars(self).update({hook: partial(self.ask, hook) for hook in self.hooks.defined.intersection(hooks)})

    def ask(self, hook: str, *arguments: Any) -> Any:
        """The hook's answer, in a form that later moves can't change."""
        answer = self._answers[hook](self.state, *arguments)
        if hook in ("allowed", "viable", "complete", "accept"):
            return bool(answer)
        if hook == "options" and not isinstance(answer, range):
            return as_list(answer)
        return None if hook in ("choose", "undo") else detached(answer) if hook == "solution" else answer

    def chosen(self) -> tuple[Any, ...]:
        return tuple(self.path)

    def found(self, solution: Any) -> None:
        """Called at each solution."""

    @property
    def share_done(self) -> float:
        """How much of the tree lies before this node, if the subtrees of each node were equal."""
        done, size = 0.0, 1.0
        for tried, count in self.tried:
            size /= max(count, 1)
            done += size * max(tried - 1, 0)
        return done

    def options(self, depth: int) -> Any:
        options = self.ask("options", depth)
        self.tried[depth:] = [[0, len(options)]]
        return options

    def allowed(self, depth: int, option: int) -> bool:
        is_allowed = "allowed" not in self.hooks.defined or bool(self.ask("allowed", depth, option))
        self.tried[depth][not is_allowed] += 1 if is_allowed else -1
        return is_allowed

    def choose(self, depth: int, option: int) -> None:
        self.ask("choose", depth, option)
        self.path.append(option)

    def undo(self, depth: int, option: int) -> None:
        self.ask("undo", depth, option)
        self.path.pop()
        del self.tried[depth + 1 :]

    def viable(self, depth: int) -> bool:
        return "viable" not in self.hooks.defined or bool(self.ask("viable", depth))

    def complete(self, depth: int) -> bool:
        return bool(self.ask("complete", depth))

    def _saw_solution(self, depth: int) -> None:
        self._solution = self.ask("solution") if self.hooks.solution else self.chosen()
        self.found(self._solution)

    def weight(self, depth: int) -> Any:
        return self.ask("weight", depth) if "weight" in self.hooks.defined else 1

    def solution(self) -> Any:
        return self._solution
