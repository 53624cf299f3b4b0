"""`undo="auto"`: three primitives, in the forms that run interpreted.

`begin_choice` takes a snapshot of what `choose` may change, `end_choice` keeps the differences, and `take_back` puts
back just those. So what the other hooks change stays changed. What `choose` may change is worked out from its code
(`effects.py`, `scope.py`) and from the objects that it can reach (`exposure.py`).
Where it can, the interpreter goes over to a journal of each change (`journal.py`), which is far quicker.
"""

import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

from clew.core.problem import Problem
from clew.core.undo.exposure import ATOMS, Exposure
from clew.core.undo.journal import Facts, Journal
from clew.core.undo.scope import ANY_USE, Scope
from clew.core.undo.snapshots import Restore
from clew.core.undo.variables import ABSENT, Variable
from clew.errors import warn
from clew.protocols import SHOWING

# They show what `choose` meets, and a search that ends within them is not worth rewriting it for.
FIRST_SNAPSHOTS = 50
EVERY_HOOK = {name for name, member in vars(Problem).items() if callable(member)} | set(SHOWING)


def begin_choice(problem: Any, option: Any) -> None:
    """`choose` is about to be called with this option."""
    _trail_of(problem).begin(option)


def end_choice(problem: Any) -> None:
    """`choose` has returned."""
    _trails[id(problem)].end()


def take_back(problem: Any) -> None:
    """Restore what the last `choose` changed, of those that have not been taken back."""
    if trail := _trails.get(id(problem)):
        trail.take_back()
        if not (trail.choices or id(problem) in _leases):
            del _trails[id(problem)]


def _trail_of(problem: Problem) -> "Trail":
    return _trails.get(id(problem)) or _trails.setdefault(id(problem), Trail(problem))


def quick_hooks(problem: Problem, choose: Any) -> tuple[Callable[..., None], Callable[..., None]]:
    """A `choose` and an `undo` for this problem alone, which keep it on lease. They do what the primitives would."""
    held, trail = lease(problem), _trail_of(problem)
    trail.allow_a_journal()
    quick_choose = partial(trail.choose, choose)
    vars(quick_choose)["lease"] = held
    return quick_choose, trail.take_back


class Lease:
    """A problem's trail lasts as long as this does. Without one, it lasts until every choice is taken back."""


def lease(problem: Any) -> Lease:
    """For whatever drives the problem, which may stop in the middle of the tree."""
    if (known := _leases.get(id(problem))) is None:
        known = _leases[id(problem)] = Lease()
        weakref.finalize(known, _trails.pop, id(problem), None)
    return known


class Trail:
    """It is kept apart from the problem, so that no copy, pickle or hash of the problem meets it."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.choices: list[list[Restore]] = []
        self._scope, self._all = Scope(problem, {"choose"}), Scope(problem, EVERY_HOOK)
        self._before: Any = None
        self._warned: set[type] = set()
        self._journal: Journal | None = None
        self._facts: Facts | None = None  # without which there will be no journal
        self._snapshots = 0
        self._plan(None)

    def allow_a_journal(self) -> None:
        if not (self._facts or self.choices):
            others = Scope(self.problem, EVERY_HOOK - {"choose"})
            self._facts = Facts(_whole(self._all, self.problem, None), _whole(others, self.problem, None))

    def _plan(self, option: Any) -> None:
        """Walk once through all that no hook can change, such as a large table, so that no node has to."""
        everything = _whole(self._all, self.problem, option)
        changeable = everything.changes() | {None}
        self._fixed = _whole(self._scope, self.problem, None, changeable)
        self._version = self._scope.version
        self._warn_of(self._fixed.opaque)

    def begin(self, option: Any) -> None:
        if self._before:  # the last choose raised
            self.end()
            self.take_back()
        fixed = self._fixed
        variables, containers = fixed.variables, fixed.containers
        if roots := self._roots(option):
            more = Exposure(self._scope, covered=fixed.seen).walk(roots)
            if self._scope.version != self._version:  # it met new code, which may use what the plan passed over
                self._plan(option)
                return self.begin(option)
            variables, containers = variables + more.variables, containers + more.containers
            if more.opaque:
                self._warn_of(more.opaque)
        values = [space.get(name, ABSENT) for space, name in variables] if variables else ()
        self._before = variables, values, containers, [keeper.save(container) for container, keeper in containers]
        return None

    def _roots(self, option: Any) -> list[Any]:
        """What the plan could not foresee."""
        roots = []
        if not (type(option) in ATOMS or (type(option) is tuple and ATOMS.issuperset(map(type, option)))):
            roots.append((option, ANY_USE))
        for space, name, use in self._fixed.loose_variables:
            if type(value := space.get(name, None)) not in ATOMS:
                roots.append((value, use))
        for container, keeper, use in self._fixed.loose_containers:
            if not ATOMS.issuperset(map(type, keeper.members(container))):
                roots += [(member, use) for member in keeper.members(container)]
        return roots

    def end(self) -> None:
        (variables, values, containers, snapshots), self._before = self._before, None
        restores: list[Restore] = []
        for variable, value in zip(variables, values, strict=False):
            if variable.space.get(variable.name, ABSENT) is not value and not self._is_incumbent(variable):
                restores.append(partial(variable.put, value))
        for (container, keeper), snapshot in zip(containers, snapshots, strict=False):
            if restore := keeper.compare(container, snapshot):
                restores.append(restore)
        self.choices.append(restores)

    def _is_incumbent(self, variable: Variable) -> bool:
        return variable.name == "incumbent" and variable.space is vars(self.problem)

    def choose(self, choose: Any, problem: Problem, depth: int, option: Any) -> None:
        """With the journal if that can be, and otherwise with snapshots."""
        if self._journal:
            if (restores := self._journal.record(choose, problem, depth, option)) is not None:
                self.choices.append(restores)
                return
            self._journal = None
        self.begin(option)
        choose(problem, depth, option)
        self.end()
        self._snapshots += 1
        if self._snapshots == FIRST_SNAPSHOTS and self._facts and not (self._all.has_hidden_calls or self._warned):
            self._journal = Journal(self._scope.is_readable, self._facts)

    def take_back(self, *_: object) -> None:
        if self._before:  # the last choose raised, and its node was never entered
            self.end()
            self.take_back()
        if self.choices:
            for restore in reversed(self.choices.pop()):
                restore()

    def _warn_of(self, opaque: list[Any]) -> None:
        for value in (value for value in opaque if type(value) not in self._warned):
            self._warned.add(type(value))
            name = next((f"self.{name}, " for name, own in vars(self.problem).items() if own is value), "")
            kind = type(value)
            what = "globals by computed names" if kind is dict else f"{name}an object of type {kind.__name__}"
            warn(
                f'{type(self.problem).__name__}.choose can reach {what}, which undo="auto" can\'t restore. '
                "If choose changes it, as next() does an iterator, the results are wrong. "
                "Keep that state in numbers and containers, or write undo yourself.",
                whole=True,
            )


def _whole(scope: Scope, problem: Problem, option: Any, changeable: Any = ()) -> Exposure:
    """New code may use what the walk has already passed over, so it is repeated until it meets none."""
    while True:
        version = scope.version
        exposure = Exposure(scope, changeable).walk([(problem, ANY_USE), (option, ANY_USE)])
        if scope.version == version:
            return exposure


# By the id of the problem, which its trail keeps alive.
_trails: dict[int, Trail] = {}
_leases: "weakref.WeakValueDictionary[int, Lease]" = weakref.WeakValueDictionary()
