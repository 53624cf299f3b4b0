"""`copy.copy` and `copy.deepcopy`."""

import copy
from collections import deque
from typing import Any

from clew.compiler.library.intrinsics import clone, defines, has_type, is_atomic, is_instance
from clew.compiler.ops.table import implements


@implements(copy.copy)
def _copy(x: Any) -> Any:
    if is_atomic(x) or has_type(x, tuple, frozenset):
        return x
    if isinstance(x, (list, set, dict, deque)):
        return x.copy()
    return x.__copy__() if is_instance(x) and defines(x, "__copy__") else clone(x, False)


implements(copy.deepcopy)(lambda x: clone(x, True))
