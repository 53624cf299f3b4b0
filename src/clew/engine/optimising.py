"""What `minimize` and `maximize` add to a search."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from clew.engine.copying import Shared
from clew.engine.problem import NO_INCUMBENT

# What a cost is multiplied by, so that less is better.
SIGNS = {"minimize": 1, "maximize": -1}
ARITHMETIC = ("add", "sub", "mul", "truediv", "pow")
FOR_WHOLE_NUMBERS = ("floordiv", "mod", "divmod", "lshift", "rshift", "and", "or", "xor")


class NoIncumbent(Shared, float):
    """What an interpreted hook sees before the first solution, when nobody knows yet whether costs are ints or floats.

    It is infinite in comparisons, and stays so under arithmetic. Wherever only a whole number makes sense, as in
    `range(self.incumbent - 1)` or `self.incumbent // 2`, it is `whole`. It equals both.
    """

    __array_priority__ = 1  # so that NumPy leaves the operators to it
    __hash__ = float.__hash__
    whole: int

    def __new__(cls, infinity: float, whole: int) -> "NoIncumbent":
        made = super().__new__(cls, infinity)
        made.whole = whole
        return made

    def __getnewargs__(self) -> tuple[float, int]:  # type: ignore[override]
        return float(self), self.whole

    def __eq__(self, other: Any) -> Any:
        return (other == self.whole) | (other == float(self))

    def __ne__(self, other: Any) -> Any:
        return (other != self.whole) & (other != float(self))

    def __lt__(self, other: Any) -> Any:
        return float(self) < other

    def __gt__(self, other: Any) -> Any:
        return float(self) > other

    def __le__(self, other: Any) -> Any:
        return (self < other) | (self == other)

    def __ge__(self, other: Any) -> Any:
        return (self > other) | (self == other)

    def _after(self, operation: Callable[[Any], Any]) -> Any:
        value = operation(float(self))
        if not isinstance(value, float) or math.isfinite(value):
            return value
        whole = operation(self.whole)
        return NoIncumbent(value, int(whole)) if math.isinf(value) and math.isfinite(whole) else whole


def _plain(number: Any) -> Any:
    """A narrow NumPy integer could not be added to 2**62."""
    return number.item() if isinstance(number, np.generic) else number


def _operators() -> dict[str, Any]:
    methods: dict[str, Any] = {}
    for name in ("index", "int", "trunc", "floor", "ceil", "round", "invert"):
        methods[f"__{name}__"] = lambda self, *rest, name=name: getattr(self.whole, f"__{name}__")(*rest)
    for name in ("neg", "pos", "abs"):
        op = getattr(operator, name)
        methods[f"__{name}__"] = lambda self, op=op: self._after(op)
    for name in ARITHMETIC:
        op = getattr(operator, name)
        methods[f"__{name}__"] = lambda self, it, op=op: self._after(lambda own: op(own, _plain(it)))
        methods[f"__r{name}__"] = lambda self, it, op=op: self._after(lambda own: op(_plain(it), own))
    for name in FOR_WHOLE_NUMBERS:
        op = getattr(operator, f"__{name}__", divmod)
        methods[f"__{name}__"] = lambda self, it, op=op: op(self.whole, _plain(it))
        methods[f"__r{name}__"] = lambda self, it, op=op: op(_plain(it), self.whole)
    return methods | {"bit_length": lambda self: self.whole.bit_length()}


for _name, _method in _operators().items():
    setattr(NoIncumbent, _name, _method)


def no_incumbent(sign: int) -> NoIncumbent:
    """Worse than any cost."""
    return NoIncumbent(sign * math.inf, sign * NO_INCUMBENT)
