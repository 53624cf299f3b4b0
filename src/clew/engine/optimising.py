"""What `minimize` and `maximize` add to a search."""

import math
from contextlib import suppress
from numbers import Integral
from typing import Any

from clew.engine.copying import private_copy
from clew.engine.problem import NO_INCUMBENT, Problem

# What a cost is multiplied by, so that less is better.
SIGNS = {"minimize": 1, "maximize": -1}


def first_incumbent(problem: Problem, sign: int) -> Any:
    """Worse than any cost. It is an integer, which `range` can take, unless the costs show themselves as floats."""
    with suppress(Exception):
        if not isinstance(type(problem).cost(private_copy(problem), 0), Integral):
            return sign * math.inf
    return sign * NO_INCUMBENT
