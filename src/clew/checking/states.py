"""A problem's state together with the options that belong to it."""

from collections import Counter, deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clew.engine.copying import own_attributes, private_copy, quick_copy
from clew.engine.names import Names
from clew.text import stable_repr

DEEPEST_DESCRIBED = 4
AGAIN = " again"


class Choice(str):
    """Stands for an option that is an object. It means the same in every copy of the state, as the object would not."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


@dataclass
class State:
    """`parts` are this copy's objects, in an order that all copies share. `fixed` are those that are never copied.

    `offered` has, for each depth, the object that each Choice stands for here.
    """

    problem: Any
    parts: list[Any]
    fixed: dict[int, Any]
    offered: list[dict[Choice, Any]] = field(default_factory=list)

    def copy(self) -> "State":
        objects = [it for frame in self.offered for it in frame.values()]
        copies = dict(self.fixed) if objects else {}
        problem = private_copy(self.problem, copies, objects) if objects else quick_copy(self.problem, copies)
        offered = [{choice: copies.get(id(it), it) for choice, it in frame.items()} for frame in self.offered]
        return State(problem, [copies.get(id(it), it) for it in self.parts], self.fixed, offered)

    def offer(self, depth: int, options: Any) -> Any:
        """The options, with a Choice for each that can change."""
        self.offered[depth:] = [{} for _ in range(len(self.offered[:depth]), depth + 1)]
        if isinstance(options, range) or set(map(type, options)) <= {int, str}:
            return options
        names, times = Names(lambda: self.parts), Counter[str]()
        shown = list(options)
        for place, option in enumerate(options):
            if not _is_constant(option):
                text = _described(option, names, DEEPEST_DESCRIBED)
                shown[place] = choice = Choice(text + AGAIN * times[text])
                self.offered[depth][choice] = option
                times[text] += 1
        return shown

    def option(self, depth: int, given: Any) -> Any:
        return self.offered[depth][given] if isinstance(given, Choice) else given


def _is_constant(option: Any) -> bool:
    try:
        Names(list).text(option)
    except LookupError:
        return False
    return True


def _described(value: Any, names: Names, depth: int) -> str:
    """A part of the problem by its number, since its attributes may be scratch. Anything else by its content."""
    if _is_constant(value):
        return names.text(value)
    if (number := names.place_of(value)) is not None:
        return f"<{type(value).__name__} {number}>"
    if isinstance(value, np.ndarray) or not depth:
        return stable_repr(value.tolist() if depth else type(value).__name__)
    if isinstance(value, list | tuple | deque | set | frozenset | dict):
        texts = [_described(it, names, depth - 1) for it in (value.items() if isinstance(value, dict) else value)]
        return f"[{', '.join(sorted(texts) if isinstance(value, set | frozenset) else texts)}]"
    attributes = own_attributes(value) if hasattr(value, "__dict__") or hasattr(value, "__slots__") else {}
    if hasattr(value, "__code__"):
        cells = [it.cell_contents for it in value.__closure__ or ()]
        attributes = {"line": value.__code__.co_firstlineno, "holds": (*cells, *(value.__defaults__ or ()))}
    texts = [f"{name}={_described(it, names, depth - 1)}" for name, it in attributes.items()]
    return f"{type(value).__name__}({', '.join(texts)})" if texts else stable_repr(value)
