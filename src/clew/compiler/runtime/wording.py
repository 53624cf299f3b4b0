"""Messages that differ between versions of Python, as this one words them."""

import operator
from collections.abc import Callable
from typing import Any


def message_of(mistake: Callable[..., object], *args: Any) -> str:
    try:
        mistake(*args)
    except Exception as error:
        return str(error)
    raise AssertionError("that was no mistake")


DIVISION_BY_ZERO = message_of(operator.floordiv, 1, 0)
MODULO_BY_ZERO = message_of(operator.mod, 1, 0)
FLOAT_DIVISION_BY_ZERO = message_of(operator.truediv, 1.0, 0)
