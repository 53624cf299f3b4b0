"""A user's values, short enough for a message or a picture."""

import reprlib
from typing import Any

import numpy as np

_short = reprlib.Repr()
_short.maxtuple = _short.maxlist = _short.maxset = _short.maxdict = 24
_short.maxstring = _short.maxother = 120


def plain(value: Any) -> Any:
    """With NumPy's values as Python's, two levels down."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, tuple | list):
        items = [item.tolist() if isinstance(item, np.ndarray | np.generic) else item for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value


def shown(value: Any) -> str:
    return _short.repr(plain(value))
