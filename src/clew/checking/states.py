"""A problem's state together with the options that belong to it."""

import re
from dataclasses import dataclass, field
from typing import Any

from clew.core.copying import private_copy, quick_copy
from clew.core.names import AGAIN, Names, is_constant
from clew.core.undo.trail import lease

DEEPEST_DESCRIBED = 4


class Choice(str):
    """Stands for an option that is an object. It means the same in every copy of the state, as the object would not."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)

    @property
    def first(self) -> "Choice":
        """The first of its node's options that is just like it."""
        return Choice(re.sub(rf"{AGAIN} \d+$", "", self))


@dataclass
class State:
    """`parts` are this copy's objects, in an order that all copies share. `fixed` are those that are never copied.

    `offered` has, for each depth, the object that each Choice stands for here.
    """

    problem: Any
    parts: list[Any]
    fixed: dict[int, Any]
    offered: list[dict[Choice, Any]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._lease = lease(self.problem) if self.problem._has_auto_undo else None

    def copy(self) -> "State":
        objects = [option for frame in self.offered for option in frame.values()]
        copies = dict(self.fixed) if objects else {}
        problem = private_copy(self.problem, copies, objects) if objects else quick_copy(self.problem, copies)
        offered = [
            {choice: copies.get(id(option), option) for choice, option in frame.items()} for frame in self.offered
        ]
        return State(problem, [copies.get(id(part), part) for part in self.parts], self.fixed, offered)

    def offer(self, depth: int, options: Any) -> Any:
        """The options, with a Choice for each that can change."""
        self.offered[depth:] = [{} for _ in range(len(self.offered[:depth]), depth + 1)]
        if isinstance(options, range) or set(map(type, options)) <= {int} or all(map(is_constant, options)):
            return options
        shown = list(options)
        for place, name in enumerate(Names(lambda: self.parts, DEEPEST_DESCRIBED).of_all(options, depth)):
            if not is_constant(options[place]):
                shown[place] = choice = Choice(name)
                self.offered[depth][choice] = options[place]
        return shown

    def option(self, depth: int, given: Any) -> Any:
        return self.offered[depth][given] if isinstance(given, Choice) else given
