"""A private copy of a problem, so that the caller's object is left as it was."""

import copy
from collections import defaultdict
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

ATOMS = {bool, int, float, str}
UNCOPYABLE = (TypeError, ValueError, copy.Error)


def private_copy(problem: T) -> T:
    """A deep copy in which arrays that shared memory still do.

    Read-only arrays, and things that can't be copied (an open file, a lock), are shared instead.
    """
    attributes = _attributes(problem)
    twin = object.__new__(type(problem))
    copies: dict[int, Any] = {id(problem): twin}
    _copy_arrays([it for it in _contents(attributes) if type(it) is np.ndarray and not it.dtype.hasobject], copies)
    for name, value in attributes.items():
        attempt = dict(copies)
        try:
            value = copy.deepcopy(value, attempt)
            copies = attempt
        except UNCOPYABLE:
            pass
        object.__setattr__(twin, name, value)
    return twin


def detached(value: Any) -> Any:
    """A solution that later moves can't change, even if it is the search's own array or list."""
    if type(value) in (tuple, list) and set(map(type, value)) <= ATOMS:
        return value[:]
    try:
        return copy.deepcopy(value)
    except UNCOPYABLE:
        return value


def _attributes(problem: object) -> dict[str, Any]:
    """The object's own attributes, and the arrays of its class, which a hook might write."""
    members = {name: it for owner in reversed(type(problem).__mro__) for name, it in vars(owner).items()}
    state: Any = object.__getstate__(problem)
    own, slots = state if isinstance(state, tuple) else (state, None)
    return {name: it for name, it in members.items() if isinstance(it, np.ndarray)} | (own or {}) | (slots or {})


def _contents(attributes: dict[str, Any]) -> list[Any]:
    found = list(attributes.values())
    return found + [it for value in found if isinstance(value, list | tuple) for it in value]


def _copy_arrays(arrays: list[Any], copies: dict[int, Any]) -> None:
    sharing = defaultdict(list)
    for array in arrays:
        sharing[id(_owner(array))].append(array)
    for views in sharing.values():
        owner = _owner(views[0])
        if not any(view.flags.writeable for view in views):
            copies.update({id(view): view for view in views})
        elif len(views) > 1 and owner.flags.forc:
            memory = owner.ravel("K").copy()
            for view in views:
                offset = view.ctypes.data - owner.ctypes.data if view.size else 0
                copies[id(view)] = np.ndarray(view.shape, view.dtype, memory, offset, view.strides)


def _owner(array: Any) -> Any:
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array
