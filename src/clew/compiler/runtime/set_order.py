"""The order in which a kernel takes a set's members, which depends on nothing but the members.

A search is shared out, saved and resumed by its paths. So a path must lead to the same node whatever was searched
before, in any process, even if a hook takes `next(iter(self.todo))`. The ints that have bits come first, and then the
entries by their *ranks*. An entry's VALUE is its first key, which gives way to that key's rank when one is needed.
"""

from clew.compiler.runtime import bridge, comparing, errors, lists, sets, sorting, tables, tuples, watching
from clew.compiler.runtime.primitives import hot, inline
from clew.compiler.runtime.protocol import RANKED_BY_FIELDS, SLOT_COUNT
from clew.compiler.runtime.values import (
    FIELDS,
    HASH_HOOK,
    HOOKED,
    RECORD,
    SET,
    SHAPE,
    TUPLE,
    UNBOUND,
    is_unique,
    kind_of,
    small,
)


@inline
def order_of(members: int) -> int:
    """A list of the entries' positions, or 0 if there are none. It never changes, so a loop may keep it."""
    order = sets.ORDER[members]
    if tables.USED[members] == 0 or (order and lists.LENGTH[order] == tables.USED[members]):
        return order
    return _sort(members)


@hot
def _sort(members: int) -> int:
    """The old order comes first, so the sort has only to merge the new entries in."""
    used, old = tables.USED[members], sets.ORDER[members]
    order, ranks = lists.new(lists.PRIVATE, used), lists.new(lists.PRIVATE, used)
    for index in range(used):
        position = lists.item(old, index) >> 1 if old and index < lists.LENGTH[old] else index
        rank = tables.value_at(members, position)
        if rank & 1:
            rank = _rank(rank, members) & -2
            tables.VALUE[tables.entry_at(members, position)] = rank
        lists.append(order, small(position))
        lists.append(ranks, rank)
    sorting.sort(order, ranks)
    sets.ORDER[members], sets.SKIPPED[members] = order, 0
    return order


@hot
def _rank(value: int, members: int) -> int:
    """As a code, but free of addresses and of Python's hash seed. An object from Python goes by when it came."""
    if is_unique(value):
        return value
    kind, total = kind_of(value), 0
    watching.descend()
    if kind == TUPLE:
        for index in range(tuples.length(value)):
            total = comparing.mix(total, _rank(tuples.item(value, index), members))
    elif kind == SET:
        position = sets.seek(value, 0)
        while position >= 0:
            total += comparing.mix(1, _rank(sets.key_at(value, position), members))
            position = sets.seek(value, position + 1)
    elif kind == RECORD and bridge.has_trait(value, RANKED_BY_FIELDS):
        for index in range(SLOT_COUNT[bridge.described(SHAPE[value])]):
            total = comparing.mix(total, _rank(FIELDS[value, index], members))
    elif kind == RECORD and not HOOKED[value] >> HASH_HOOK & 1:
        total = bridge.place_of(value)
    elif kind < TUPLE or kind == RECORD:
        total = comparing.code_of_key(members, value)
    return total


@inline
def seek(members: int, order: int, place: int) -> int:
    """As `sets.seek`, but past the bits it counts places in the order."""
    place = sets.seek_bit(members, place)
    if place < sets.BIT_COUNT:
        return place
    while order and place - sets.BIT_COUNT < lists.LENGTH[order]:
        position = lists.item(order, place - sets.BIT_COUNT) >> 1
        if position < tables.USED[members] and tables.key_at(members, position) != UNBOUND:
            return place
        place += 1
    return -1


@inline
def key_at(members: int, order: int, place: int) -> int:
    if place < sets.BIT_COUNT:
        return sets.key_at(members, place)
    return tables.key_at(members, lists.item(order, place - sets.BIT_COUNT) >> 1)


@hot
def first(members: int) -> int:
    """Of a set that is not empty. Taking the first again and again takes linear time."""
    place = sets.seek_bit(members, 0)
    if place < sets.BIT_COUNT:
        return sets.key_at(members, place)
    order = order_of(members)
    place = seek(members, order, sets.BIT_COUNT + sets.SKIPPED[members])
    sets.SKIPPED[members] = place - sets.BIT_COUNT
    return key_at(members, order, place)


@hot
def pop(members: int) -> int:
    if sets.length(members) == 0:
        errors.fail(errors.KEY_ERROR, "pop from an empty set")
    key = first(members)
    sets.discard(members, key, 0)
    return key
