"""A private copy of a problem, so that the caller's object is left as it was."""

import copy
from collections import defaultdict
from types import CellType, FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

ATOMS = {bool, int, float, str}
UNCOPYABLE = (TypeError, ValueError, copy.Error)


class Shared:
    """Never changed once made, so that copies of a problem can share it."""

    def __deepcopy__(self: T, _: object) -> T:
        return self


def private_copy(problem: T) -> T:
    """A deep copy in which arrays that shared memory still do.

    Read-only arrays, and things that can't be copied (an open file, a lock), are shared instead.
    """
    attributes = _attributes(problem)
    twin = object.__new__(type(problem))
    copies: dict[int, Any] = {id(problem): twin}
    contents = _contents(problem, attributes)
    _copy_arrays([it for it in contents if type(it) is np.ndarray and not it.dtype.hasobject], copies)
    functions = [it for it in contents if isinstance(it, FunctionType) and (it.__closure__ or it.__defaults__)]
    copies.update({id(it): _with_new_cells(it) for it in functions})
    copies.update({id(it): it for it in contents if type(it) is object})  # sentinels, known by identity alone
    # Made here, since deepcopy would recurse along a chain of linked objects.
    linked = [it for it in contents if _is_plain_object(it)]
    copies.update({id(it): object.__new__(type(it)) for it in linked})
    for owner, parts in ((problem, attributes), *((it, vars(it)) for it in linked)):
        for name, value in parts.items():
            object.__setattr__(copies[id(owner)], name, _copied(value, copies))
    for function in functions:
        _rebind(copies[id(function)], copies)
    return twin


def _is_plain_object(value: Any) -> bool:
    special = (
        "__deepcopy__",
        "__slots__",
        "__setstate__",
        "__new__",
        "__reduce__",
        "__reduce_ex__",
        "__getstate__",
        "__hash__",
    )
    is_ordinary = all(getattr(type(value), it, None) is getattr(object, it, None) for it in special)
    return is_ordinary and hasattr(value, "__dict__")


def _copied(value: Any, copies: dict[int, Any]) -> Any:
    known = len(copies)
    try:
        return copy.deepcopy(value, copies)
    except UNCOPYABLE:
        while len(copies) > known:  # these are half made
            copies.popitem()
        return value


def quick_copy(problem: T) -> T:
    """As `private_copy`, and far faster for a problem that holds only numbers and separate arrays."""
    attributes = getattr(problem, "__dict__", None)
    arrays = [it for it in (attributes or {}).values() if type(it) is np.ndarray and it.flags.writeable]
    is_simple = (
        attributes is not None and not hasattr(problem, "__slots__") and all(map(_is_simple, attributes.values()))
    )
    if not (attributes and is_simple and len({id(_owner(it)) for it in arrays}) == len(arrays)):
        return private_copy(problem)
    twin = object.__new__(type(problem))
    copies = {id(it): it.copy() for it in arrays}
    vars(twin).update({name: copies.get(id(it), it) for name, it in attributes.items()})
    return twin


def _is_simple(value: Any) -> bool:
    if type(value) is np.ndarray:
        return not value.dtype.hasobject
    return type(value) in ATOMS or value is None or isinstance(value, np.generic | Shared)


def detached(value: Any) -> Any:
    """A solution that later moves can't change, even if it is the search's own array or list."""
    if isinstance(value, Shared):
        return value
    if type(value) in (tuple, list) and set(map(type, value)) <= ATOMS:
        return value[:]
    try:
        return copy.deepcopy(value)
    except UNCOPYABLE:
        return value


def _attributes(problem: object) -> dict[str, Any]:
    """The object's own attributes, and the arrays of its class, which a hook might write."""
    members = {name: it for owner in reversed(type(problem).__mro__) for name, it in vars(owner).items()}
    return {name: it for name, it in members.items() if isinstance(it, np.ndarray)} | own_attributes(problem)


def own_attributes(value: object) -> dict[str, Any]:
    """Those in its dict, and those in its slots."""
    state: Any = object.__getstate__(value)
    own, slots = state if isinstance(state, tuple) else (state, None)
    return dict(own or {}) | (slots or {})


def _contents(problem: object, attributes: dict[str, Any]) -> list[Any]:
    """Everything that the attributes hold, at any depth."""
    found: dict[int, Any] = {id(problem): None}
    pending = list(attributes.values())
    while pending:
        value = pending.pop()
        if type(value) in ATOMS or id(value) in found:
            continue
        found[id(value)] = value
        if isinstance(value, dict | list | tuple | set | frozenset):
            pending += [*value, *value.values()] if isinstance(value, dict) else value
        elif not isinstance(value, type | ModuleType | FunctionType | Shared):
            pending += getattr(value, "__dict__", {}).values()
    return list(found.values())


def _with_new_cells(function: FunctionType) -> FunctionType:
    cells = tuple(CellType(*held(it)) for it in function.__closure__ or ())
    twin = FunctionType(function.__code__, function.__globals__, None, function.__defaults__, cells)
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


def held(cell: CellType) -> list[Any]:
    try:
        return [cell.cell_contents]
    except ValueError:
        return []


def _rebind(function: FunctionType, copies: dict[int, Any]) -> None:
    """A lambda that closed over the problem, or over a part of it, must see the copy."""
    for cell in function.__closure__ or ():
        for value in held(cell):
            cell.cell_contents = copies.get(id(value), value)
    function.__defaults__ = tuple(copies.get(id(it), it) for it in function.__defaults__ or ()) or None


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
