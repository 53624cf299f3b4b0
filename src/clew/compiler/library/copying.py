"""`copy.copy` and `copy.deepcopy`, and the copies that `dataclasses` makes."""

import copy
import dataclasses
from collections import defaultdict, deque
from typing import Any

from clew.compiler import shapes
from clew.compiler.library.intrinsics import (
    clone,
    defines,
    field_names,
    field_values,
    has_type,
    is_atomic,
    is_dataclass,
    is_instance,
)
from clew.compiler.ops.table import implements


@implements(copy.copy)
def _copy(x: Any) -> Any:
    if is_atomic(x) or has_type(x, tuple, frozenset):
        return x
    if isinstance(x, (list, set, dict, deque)):
        return x.copy()
    return x.__copy__() if is_instance(x) and defines(x, "__copy__") else clone(x, False)


implements(copy.deepcopy)(lambda x: clone(x, True))


def _plain(item: Any, as_dict: bool) -> Any:
    """`dataclasses` takes apart those inside lists, tuples and dicts too."""
    if is_dataclass(item):
        if as_dict:
            return {name: _plain(value, True) for name, value in zip(field_names(item), field_values(item))}  # noqa: B905
        return tuple([_plain(value, False) for value in field_values(item)])
    if isinstance(item, (list, tuple)):
        parts = [_plain(part, as_dict) for part in item]
        return parts if isinstance(item, list) else tuple(parts) if has_type(item, tuple) else type(item)(*parts)
    if isinstance(item, dict):
        pairs = [(_plain(key, as_dict), _plain(value, as_dict)) for key, value in item.items()]
        return defaultdict(item.default_factory, pairs) if isinstance(item, defaultdict) else type(item)(pairs)
    return item if is_atomic(item) else clone(item, True)


implements(dataclasses.astuple, shapes.is_dataclass)(lambda obj: _plain(obj, False))
implements(dataclasses.asdict, shapes.is_dataclass)(lambda obj: _plain(obj, True))
