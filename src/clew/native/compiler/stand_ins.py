"""Compilable versions of built-ins that searches often use and Numba lacks."""

import math
from typing import Any


def _any(values: Any) -> bool:
    for value in values:  # noqa: SIM110
        if value:
            return True
    return False


def _all(values: Any) -> bool:
    for value in values:  # noqa: SIM110
        if not value:
            return False
    return True


def _reversed_range(values: range) -> range:
    return range(values.start + (len(values) - 1) * values.step, values.start - values.step, -values.step)


def _isqrt(number: int) -> int:
    if number < 0:
        raise ValueError("isqrt() argument must be nonnegative")
    root = int(math.sqrt(number))
    return root - 1 if root * root > number else root


STAND_INS: dict[Any, Any] = {any: _any, all: _all, reversed: _reversed_range, math.isqrt: _isqrt}
