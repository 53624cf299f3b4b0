"""What `minimize` and `maximize` add to a search."""

import math
import operator
from collections.abc import Callable
from typing import Any

from clew.engine.copying import Shared
from clew.engine.problem import NO_INCUMBENT

# What a cost is multiplied by, so that less is better.
SIGNS = {"minimize": 1, "maximize": -1}


def _extended(operation: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    """The methods for an operator of which infinity is either operand."""

    def either(apply: Callable[[Any], Any], incumbent: "NoIncumbent") -> Any:
        value = apply(float(incumbent))
        if not isinstance(value, float) or math.isfinite(value):
            return value
        whole = apply(incumbent.whole)
        return NoIncumbent(value, int(whole)) if math.isinf(value) and math.isfinite(whole) else whole

    return lambda self, it: either(lambda own: operation(own, it), self), lambda self, it: either(
        lambda own: operation(it, own), self
    )


class NoIncumbent(Shared, float):
    """What an interpreted hook sees before the first solution, when nobody knows yet whether costs are ints or floats.

    It is infinite in comparisons. Where a whole number is needed, as in `range(self.incumbent - 1)`, it is `whole`.
    """

    __array_priority__ = 1  # so that NumPy's scalars leave arithmetic to it
    whole: int

    def __new__(cls, infinity: float, whole: int) -> "NoIncumbent":
        made = super().__new__(cls, infinity)
        made.whole = whole
        return made

    def __getnewargs__(self) -> tuple[float, int]:  # type: ignore[override]
        return float(self), self.whole

    def __index__(self) -> int:
        return self.whole

    def __eq__(self, other: Any) -> Any:
        return (other == self.whole) | (other == float(self))

    def __ne__(self, other: Any) -> Any:
        return (other != self.whole) & (other != float(self))

    def __neg__(self) -> "NoIncumbent":
        return NoIncumbent(-float(self), -self.whole)

    def __floordiv__(self, other: Any) -> Any:
        return self.whole // other

    def __mod__(self, other: Any) -> Any:
        return self.whole % other

    def __rshift__(self, other: Any) -> Any:
        return self.whole >> other

    __hash__ = float.__hash__
    __int__ = __trunc__ = __floor__ = __ceil__ = __index__
    __add__, __radd__ = _extended(operator.add)
    __sub__, __rsub__ = _extended(operator.sub)
    __mul__, __rmul__ = _extended(operator.mul)
    __truediv__, __rtruediv__ = _extended(operator.truediv)


def no_incumbent(sign: int) -> NoIncumbent:
    """Worse than any cost."""
    return NoIncumbent(sign * math.inf, sign * NO_INCUMBENT)
