"""The methods of sets. Where equal members differ in type, as 1 and 1.0 do, each keeps the one that CPython keeps."""

import operator
from typing import Any

from clew.compiler.library.intrinsics import add, copy_set, has_any, has_type, select, update
from clew.compiler.ops.table import implements

SET = (set, frozenset)


def _methods(name: str) -> list[Any]:
    return [getattr(set, name), getattr(frozenset, name)]


def add_all(members: Any, items: Any) -> Any:
    if has_type(items, set, frozenset):
        update(members, items)
    else:
        for item in items:
            add(members, item)
    return members


implements(set)(lambda items, /: add_all(set(), items))
implements(frozenset)(lambda items, /: add_all(frozenset(), items))


def _as_set(items: Any) -> Any:
    return items if has_type(items, set, frozenset) else set(items)


def _common(members: Any, items: Any) -> Any:
    others = _as_set(items)
    if has_type(items, set, frozenset) and len(others) > len(members):
        return select(members, members, others, True)
    return select(members, others, members, True)


def _without(members: Any, items: Any) -> Any:
    return select(members, members, _as_set(items), False)


def _either(members: Any, items: Any) -> Any:
    others = _as_set(items)
    return add_all(select(members, members, others, False), select(members, others, members, False))


def _discard_all(members: set[Any], items: Any) -> set[Any]:
    if has_type(items, set) and items is members:
        members.clear()
    for item in items:
        members.discard(item)
    return members


def _keep_common(members: set[Any], items: Any) -> set[Any]:
    common = _common(members, items)
    members.clear()
    return add_all(members, common)  # type: ignore[no-any-return]


def _toggle_all(members: set[Any], items: Any) -> set[Any]:
    for item in list(_as_set(items)):
        if item in members:
            members.remove(item)
        else:
            members.add(item)
    return members


implements(operator.ior, set, SET)(add_all)
implements(operator.iand, set, SET)(_keep_common)
implements(operator.isub, set, SET)(_discard_all)
implements(operator.ixor, set, SET)(_toggle_all)
implements([operator.or_, operator.ior], SET, SET)(lambda members, others: add_all(copy_set(members), others))
implements([operator.and_, operator.iand], SET, SET)(_common)
implements([operator.sub, operator.isub], SET, SET)(_without)
implements([operator.xor, operator.ixor], SET, SET)(_either)
implements(_methods("intersection"), SET)(_common)
implements(_methods("difference"), SET)(_without)
implements(_methods("symmetric_difference"), SET)(_either)
implements(_methods("issubset"), SET)(lambda members, items, /: not has_any(members, _as_set(items), False))


@implements(_methods("issuperset"), SET)
def _is_superset(members: Any, items: Any, /) -> bool:
    return (
        not has_any(items, members, False)
        if has_type(items, set, frozenset)
        else all(item in members for item in items)
    )


@implements(_methods("isdisjoint"), SET)
def _is_disjoint(members: Any, items: Any, /) -> bool:
    if not has_type(items, set, frozenset):
        return not any(item in members for item in items)
    return not (has_any(items, members, True) if len(items) < len(members) else has_any(members, items, True))


@implements(set.symmetric_difference_update, set)
def _toggle(members: set[Any], items: Any, /) -> None:
    _toggle_all(members, items)


def _for_each(keys: Any, step: Any, is_in_place: bool) -> None:
    def fold(members: Any, /, *others: Any) -> Any:
        result = members if is_in_place else copy_set(members)
        for items in others:
            result = step(result, items)
        return None if is_in_place else result

    implements(keys, SET)(fold)


_for_each(_methods("union"), add_all, False)
_for_each(_methods("intersection"), _common, False)
_for_each(_methods("difference"), _without, False)
_for_each(set.update, add_all, True)
_for_each(set.intersection_update, _keep_common, True)
_for_each(set.difference_update, _discard_all, True)
