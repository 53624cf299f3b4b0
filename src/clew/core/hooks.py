"""A problem's hooks as plain functions."""

import inspect
from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter
from types import FunctionType
from typing import Any

from clew.core.problem import Problem
from clew.core.undo.trail import begin_choice, end_choice, take_back
from clew.errors import InputError
from clew.protocols import Compilable, Shared

MOST_KEPT = 256
REQUIRED = ("options", "choose", "complete")
# A method of one of these names that takes other arguments is a helper, as `valid(self, row, column)` often is.
COMMON_WORDS = ("valid", "cost", "bound", "key")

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
    "cost": lambda problem, depth: problem.cost(depth),
    "bound": lambda problem, depth: problem.bound(depth),
    "key": lambda problem, depth: problem.key(depth),
    "solution": lambda problem: problem.solution(),
    "valid": lambda problem, solution: problem.valid(solution),
}


_members_of = attrgetter(*THROUGH_THE_OBJECT, "_count_below", "_saw_solution")
_known: dict[Any, "Hooks"] = {}


def hooks_of(
    problem: Problem, weighted: bool = False, sign: int = 0, keyed: bool = False, guided: bool = False
) -> "Hooks":
    """As `Hooks`, shared among problems for as long as their class stays as it is."""
    how = weighted, sign, keyed, guided
    if not (isinstance(problem, Problem) and THROUGH_THE_OBJECT.keys().isdisjoint(vars(problem))):
        return Hooks(problem, *how)
    key: Any = type(problem), _members_of(type(problem)), how
    try:
        known = _known.get(key)
    except TypeError:  # an array of the class's has a hook's name
        key = known = None
    hooks = known or Hooks(problem, *how)
    if key and not known:
        if len(_known) >= MOST_KEPT:
            _known.clear()
        _known[key] = hooks
    return hooks


class Hooks(Compilable, Shared):
    """Hooks are looked up on the class, so data such as `self.weight = array` is never taken for one."""

    _compile_time = ("scores", "accepts", "counts_below", "sign", "bounds", "remembers", "screens", "is_watched")

    def __init__(self, problem: Problem, weighted: bool, sign: int, keyed: bool, guided: bool) -> None:
        """`sign` is 1 to minimise, -1 to maximise, and otherwise 0. Unless it is `keyed`, `key` is not used."""
        if not isinstance(problem, Problem):
            given = f"the class {problem.__name__}" if isinstance(problem, type) else type(problem).__name__
            raise TypeError(f"expected an instance of a subclass of clew.Problem, not {given}")
        own: dict[str, Any] = {name: hook for name in THROUGH_THE_OBJECT if (hook := _own_hook(problem, name))}
        if problem._has_auto_undo:
            own.pop("undo", None)  # an inherited one
        if missing := [name for name in REQUIRED if name not in own]:
            raise TypeError(f"{type(problem).__name__} must define {', '.join(missing)}")
        for name in [name for name, hook in own.items() if not _takes_its_parameters(name, hook)]:
            if name not in COMMON_WORDS:
                wanted = ", ".join(_parameters(name))
                raise TypeError(f"{type(problem).__name__}.{name} is a hook, so it must take ({wanted})")
            del own[name]
        self._written = dict(own)
        if problem._has_auto_undo:
            own |= {"choose": _recorded(own["choose"]), "undo": _taken_back}
        if sign and "cost" not in own:
            raise InputError(f"{type(problem).__name__} must define cost(self, depth) to be minimised or maximised")
        self.sign, self.bounds, self.remembers = sign, bool(sign) and "bound" in own, keyed and "key" in own
        self.screens = self.remembers or guided
        self.cost = own["cost"] if sign else Problem.cost
        self.bound = own["bound"] if self.bounds else Problem.bound
        self.key = own["key"] if self.remembers else Problem.key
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
        self.count_below = type(problem)._count_below
        self.counts_below = weighted and self.count_below is not Problem._count_below
        self.solutions_at = vars(type(problem)).get("_solutions_at")
        self.is_watched = type(problem)._saw_solution is not Problem._saw_solution
        self.own, self.defined = own, frozenset(own)
        self.scores = "score" in own
        self.accepts = "accept" in own

    def written(self, *names: str) -> list[Callable[..., Any]]:
        """Those of these hooks that the user wrote, or all of them, for a tool that reads their code."""
        return [hook for name, hook in self._written.items() if name in names or not names]


@lru_cache(MOST_KEPT)
def _recorded(choose: Callable[..., Any]) -> Callable[..., Any]:
    def recorded_choose(problem: Any, depth: int, option: Any) -> None:
        begin_choice(problem, option)
        choose(problem, depth, option)
        end_choice(problem)

    return recorded_choose


def _taken_back(problem: Any, depth: int, option: Any) -> None:
    take_back(problem)


def _parameters(name: str) -> list[str]:
    return ["self", *THROUGH_THE_OBJECT[name].__code__.co_varnames[1:]]


@lru_cache(256)
def _takes_its_parameters(name: str, hook: Callable[..., Any]) -> bool:
    try:
        inspect.signature(hook).bind(*_parameters(name))
    except TypeError:
        return False
    return True


def _own_hook(problem: Problem, name: str) -> Callable[..., Any] | None:
    if callable(getattr(problem, "__dict__", {}).get(name)):
        return THROUGH_THE_OBJECT[name]
    hook = inspect.getattr_static(type(problem), name)
    if isinstance(hook, FunctionType):
        return None if hook is getattr(Problem, name) else hook
    return THROUGH_THE_OBJECT[name] if callable(getattr(type(problem), name)) else None
