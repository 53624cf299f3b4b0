"""For each kind of container: a snapshot, what has changed since, and how to put back just that.

The methods of the built-in type are used throughout, so that a subclass's own never run.
"""

import random
from array import array
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, compress, count
from operator import is_not
from typing import Any, NamedTuple

import numpy as np

from clew.core.undo.set_tables import Table, put_table, table_of

Restore = Callable[[], object]


class Keeper(NamedTuple):
    save: Callable[[Any], Any]
    compare: Callable[[Any, Any], Restore | None]  # of the container and its snapshot; None if nothing has changed
    members: Callable[[Any], Iterable[Any]]


def _nothing(_: Any) -> tuple[()]:
    return ()


def _sequence(base: Any, has_objects: bool) -> Keeper:
    """Lists and deques hold objects, and their items go by identity. The others hold numbers."""

    def compare(target: Any, before: list[Any]) -> Restore | None:
        if base.__len__(target) != len(before):
            return partial(refill, target, before)
        now = base.__iter__(target)
        changed = list(compress(count(), map(is_not, now, before) if has_objects else map(_differ, now, before)))
        return partial(put_back, target, [(place, before[place]) for place in changed]) if changed else None

    def refill(target: Any, before: list[Any]) -> None:
        if base is deque:
            deque.clear(target)
        else:
            base.__delitem__(target, slice(None))
        base.extend(target, before)

    def put_back(target: Any, items: list[tuple[int, Any]]) -> None:
        for place, item in items:
            if place < base.__len__(target):  # another hook may have made it shorter
                base.__setitem__(target, place, item)

    save = list.copy if base is list else lambda target: list(base.__iter__(target))
    return Keeper(save, compare, base.__iter__ if has_objects else _nothing)


def _differ(first: Any, second: Any) -> bool:
    """0.0 is not -0.0, and a NaN is like any other."""
    return repr(first) != repr(second) if type(first) is float else bool(first != second)


def _compare_set(target: set[Any], before: Table) -> Restore | None:
    after = table_of(target)
    return None if after == before else partial(_restore_set, target, before, after.members)


def _restore_set(target: set[Any], before: Table, after: set[Any]) -> None:
    """These operations use the hashes that the sets have stored, so a member's own may have changed meanwhile."""
    if set.__eq__(target, after):
        put_table(target, before)
    else:  # another hook has changed it
        set.difference_update(target, after - before.members)
        set.update(target, before.members - after)


def _mapping(base: Any) -> Keeper:
    def save(target: Any) -> tuple[list[Any], list[Any]]:
        return list(base.keys(target)), list(base.values(target))

    def compare(target: Any, before: tuple[list[Any], list[Any]]) -> Restore | None:
        keys, values = before
        if base.__len__(target) < len(keys) or any(map(is_not, base.keys(target), keys)):
            return partial(rebuild, target, before, save(target))
        changed = list(compress(zip(keys, values, strict=True), map(is_not, base.values(target), values)))
        added = list(base.keys(target))[len(keys) :]
        return partial(put_back, target, changed, added) if changed or added else None

    def put_back(target: Any, changed: list[tuple[Any, Any]], added: list[Any]) -> None:
        for key in reversed(added):
            if next(base.__reversed__(target), None) is key and base.__len__(target):
                base.popitem(target)  # which needs no hash: the key's may have changed
            elif base.__contains__(target, key):
                base.__delitem__(target, key)
        for key, value in changed:
            base.__setitem__(target, key, value)

    def rebuild(target: Any, before: tuple[list[Any], ...], after: tuple[list[Any], ...]) -> None:
        """The keys go back to their old order. Those that other hooks have added since come last."""
        now = save(target)
        pairs = dict(zip(*before, strict=True))
        if len(now[0]) != len(after[0]) or any(map(is_not, chain(*now), chain(*after))):
            chosen, present = (dict(zip(*state, strict=True)) for state in (after, now))
            left_alone = {key for key, value in chosen.items() if key in pairs and pairs[key] is value}
            pairs |= {key: present[key] for key in present if key in left_alone or not (key in pairs or key in chosen)}
            pairs = {key: value for key, value in pairs.items() if key in present or key not in left_alone}
        base.clear(target)
        for key, value in pairs.items():
            base.__setitem__(target, key, value)

    return Keeper(save, compare, lambda target: chain(base.keys(target), base.values(target)))


def _save_array(target: Any) -> Any:
    return list(_members_of_array(target)) if target.dtype.hasobject else np.ndarray.tobytes(target)


def _members_of_array(target: Any) -> Iterable[Any]:
    return np.asarray(target).ravel().tolist() if target.dtype.hasobject else ()


def _compare_array(target: Any, before: Any) -> Restore | None:
    """Numbers go by their bytes, for the sake of NaN and -0.0."""
    now = _save_array(target)
    if isinstance(now, bytes) and now == before:
        return None
    if len(now) != len(before):
        raise TypeError('undo="auto" can\'t restore an array that choose resized in place. Assign a new array instead.')
    if isinstance(now, list):
        changed = [(place, before[place]) for place in compress(count(), map(is_not, now, before))]
        return partial(_put_objects, np.asarray(target), changed) if changed else None
    raw = f"u{target.itemsize}" if target.itemsize in (1, 2, 4, 8) else f"V{target.itemsize}"
    [places] = (np.frombuffer(now, raw) != np.frombuffer(before, raw)).nonzero()
    return partial(np.ndarray.put, target, places, np.frombuffer(before, target.dtype)[places])


def _put_objects(target: Any, items: list[tuple[int, Any]]) -> None:
    for place, item in items:
        target[np.unravel_index(place, target.shape)] = item


def _as_a_whole(read: Callable[[Any], Any], write: Callable[[Any, Any], object], is_plain: bool = False) -> Keeper:
    """A state that is not plain has arrays in it, which `==` can't compare."""

    def compare(target: Any, before: Any) -> Restore | None:
        is_same = read(target) == before if is_plain else _frozen(read(target)) == _frozen(before)
        return None if is_same else partial(write, target, before)

    return Keeper(read, compare, _nothing)


def _frozen(state: Any) -> Any:
    if isinstance(state, dict):
        return {name: _frozen(part) for name, part in state.items()}
    return state.tobytes() if isinstance(state, np.ndarray) else state


KEEPERS: dict[type, Keeper] = {
    list: _sequence(list, True),
    deque: _sequence(deque, True),
    bytearray: _sequence(bytearray, False),
    array: _sequence(array, False),
    set: Keeper(table_of, _compare_set, set.__iter__),
    OrderedDict: _mapping(OrderedDict),
    dict: _mapping(dict),
    np.ndarray: Keeper(_save_array, _compare_array, _members_of_array),
    random.Random: _as_a_whole(random.Random.getstate, random.Random.setstate, is_plain=True),
}


def keeper_of(kind: type) -> Keeper | None:
    if keeper := next((KEEPERS[base] for base in kind.__mro__ if base in KEEPERS), None):
        return keeper
    if not any(base.__module__.startswith("numpy.random") for base in kind.__mro__):  # which is slow to import
        return None
    if issubclass(kind, np.random.RandomState):
        return _as_a_whole(partial(np.random.RandomState.get_state, legacy=False), np.random.RandomState.set_state)
    if issubclass(kind, np.random.Generator | np.random.BitGenerator):
        return _as_a_whole(lambda rng: _bits(rng).state, lambda rng, state: setattr(_bits(rng), "state", state))
    return None


def _bits(generator: Any) -> Any:
    return getattr(generator, "bit_generator", generator)
