"""A problem's hooks as plain functions."""

import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

from clew.engine.problem import Problem

REQUIRED = ("options", "choose", "complete")

# For a hook that is no plain method: a static method, or a function stored on the object.
THROUGH_THE_OBJECT: dict[str, Callable[..., Any]] = {
    "options": lambda problem, depth: problem.options(depth),
    "allowed": lambda problem, depth, option: problem.allowed(depth, option),
    "choose": lambda problem, depth, option: problem.choose(depth, option),
    "undo": lambda problem, depth, option: problem.undo(depth, option),
    "viable": lambda problem, depth: problem.viable(depth),
    "complete": lambda problem, depth: problem.complete(depth),
    "accept": lambda problem, depth: problem.accept(depth),
    "weight": lambda problem, depth: problem.weight(depth),
    "score": lambda problem, depth: problem.score(depth),
    "solution": lambda problem: problem.solution(),
}


class Hooks:
    """Hooks are looked up on the class, so data such as `self.weight = array` is never taken for one."""

    _compile_time = ("scores", "accepts")

    def __init__(self, problem: Problem, weighted: bool) -> None:
        if not isinstance(problem, Problem):
            given = f"the class {problem.__name__}" if isinstance(problem, type) else type(problem).__name__
            raise TypeError(f"expected an instance of a subclass of clew.Problem, not {given}")
        own = {name: hook for name in THROUGH_THE_OBJECT if (hook := _own_hook(problem, name))}
        if missing := [name for name in REQUIRED if name not in own]:
            raise TypeError(f"{type(problem).__name__} must define {', '.join(missing)}")
        for name, hook in own.items():
            _check_parameters(type(problem).__name__, name, hook)
        self.options = own["options"]
        self.allowed = own.get("allowed", Problem.allowed)
        self.choose = own["choose"]
        self.undo = own.get("undo", Problem.undo)
        self.viable = own.get("viable", Problem.viable)
        self.complete = own["complete"]
        self.accept = own.get("accept", Problem.viable)
        self.weight = own.get("weight", Problem.weight) if weighted else Problem.weight
        self.score = own.get("score", Problem.score)
        self.solution = own.get("solution")
        self.scores = "score" in own
        self.accepts = "accept" in own


def _check_parameters(owner: str, name: str, hook: Callable[..., Any]) -> None:
    wanted = ["self", *THROUGH_THE_OBJECT[name].__code__.co_varnames[1:]]
    try:
        inspect.signature(hook).bind(*wanted)
    except TypeError:
        raise TypeError(f"{owner}.{name} is a hook, so it must take ({', '.join(wanted)})") from None


def _own_hook(problem: Problem, name: str) -> Callable[..., Any] | None:
    if callable(getattr(problem, "__dict__", {}).get(name)):
        return THROUGH_THE_OBJECT[name]
    hook = inspect.getattr_static(type(problem), name)
    if isinstance(hook, FunctionType):
        return None if hook is getattr(Problem, name) else hook
    return THROUGH_THE_OBJECT[name] if callable(getattr(type(problem), name)) else None
