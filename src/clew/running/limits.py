"""When a run stops."""

import math
import operator
from numbers import Real
from typing import Any, NamedTuple

from clew.core.stack import NO_LIMIT
from clew.errors import InputError

USUAL_RATE = 5e7  # nodes a second


class Limits(NamedTuple):
    """Seconds, nodes and solutions that one run may add."""

    time: float
    nodes: int
    solutions: int

    @property
    def expected_nodes(self) -> float:
        """A rough size of the budget for planning, the same on every machine."""
        return min(self.time * USUAL_RATE, self.nodes)

    @classmethod
    def checked(cls, time: float | None, nodes: int | None, limit: int | None) -> "Limits":
        if time is not None and not (isinstance(time, Real) and time >= 0):
            raise InputError(f"time must be a number of seconds, 0 or more, not {time!r}")
        return cls(math.inf if time is None else time, positive_count("nodes", nodes), positive_count("limit", limit))


def positive_count(name: str, value: Any) -> int:
    if value is None:
        return NO_LIMIT
    if isinstance(value, float) and value.is_integer():  # such as 1e9
        value = int(value)
    if not hasattr(value, "__index__") or value < 1:
        raise InputError(f"{name} must be a whole number, 1 or more, not {value!r}")
    return min(operator.index(value), NO_LIMIT)
