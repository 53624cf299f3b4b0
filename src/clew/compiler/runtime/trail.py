"""The trail of `undo="auto"`: what `choose` is about to overwrite, so that it can be put back in reverse order.

An entry is a kind, an object and two words; that of an array's elements has their size beside the kind, and their
base for the object, which keeps them alive. An object that this very `choose` made is YOUNG, and its changes are left
off the trail: another hook may keep it, as the best answer so far.
"""

from clew.compiler.runtime import comparing, heap, lists, python, set_order, sets, tables
from clew.compiler.runtime.primitives import BYTE, HALF, QUARTER, WORD, Field, hot, inline, move
from clew.compiler.runtime.protocol import TRAIL
from clew.compiler.runtime.state import state
from clew.compiler.runtime.values import CHANGED, DEQUE, FIELDS, KIND, NONE, UNBOUND, YOUNG, is_unique

ENTRY = 32
WHAT, TARGET, PLACE, OLD = (Field(8 * index, "trail") for index in range(4))
MOST_BYTES = 2**27  # for one choice. The interpreter needs only a copy of the state, however often that changes.
SIZE_SHIFT, KIND_MASK = 8, 255
MARK, FIELD, ITEM, LONGER, ADDED, REMOVED, VALUE, NEW_KEY, ELEMENT = range(9)
SHORTER, PUSHED_LEFT, POPPED_LEFT, ITEMS, LOST_KEY, EMPTIED, BYTES = range(9, 16)


@inline
def _push(what: int, target: int, place: int, old: int) -> None:
    if state.trail_top == state.trail_end:
        _grow()
    entry = state.trail_top
    WHAT[entry], TARGET[entry], PLACE[entry], OLD[entry] = what, target, place, old
    state.trail_top = entry + ENTRY


def _grow() -> None:
    """The spare entry at the end keeps `trail_end` inside the cell."""
    used = state.trail_top - state.trail
    start = state.trail_top
    while start > state.trail and WHAT[start - ENTRY] != MARK:
        start -= ENTRY
    _check_size(state.trail_top - start)
    size = max(2 * used, 64 * ENTRY)
    larger = heap.allocate(size + ENTRY, 0)
    move(larger, state.trail, used)
    state.trail, state.trail_top, state.trail_end = larger, larger + used, larger + size
    TRAIL[state.session] = larger  # for the collector


@inline
def _check_size(size: int) -> None:
    if size >= MOST_BYTES:
        python.abandon("one call of choose made more changes than compiled code keeps for undo")


@inline
def _count_copy(size: int) -> None:
    """The first copy is free, since the state may be of any size."""
    _check_size(state.copied)
    state.copied += size + ENTRY


@inline
def _logs(target: int) -> int:
    return state.is_logging and not YOUNG[target]


@inline
def begin() -> None:
    _push(MARK, 0, 0, 0)
    state.is_logging, state.copied = 1, 0


@inline
def end() -> None:
    state.is_logging = 0
    if state.young:
        _age()


@hot
def _age() -> None:
    link = state.young
    while link:
        YOUNG[WORD[link]], link = 0, WORD[link, 1]
    state.young = 0


@inline
def after_making(value: int) -> None:
    if state.is_logging:
        link = heap.allocate(16, 0)
        WORD[link], WORD[link, 1] = value, state.young
        YOUNG[value], state.young = 1, link


@inline
def before_setting(record: int, index: int) -> None:
    if _logs(record):
        _push(FIELD, record, index, FIELDS[record, index])


@inline
def before_writing(base: int, address: int, offset: int, size: int) -> None:
    """An element of an array."""
    if state.is_logging:
        at = address + offset * size
        old = BYTE[at] if size == 1 else QUARTER[at] if size == 2 else HALF[at] if size == 4 else WORD[at]
        _push(size << SIZE_SHIFT | ELEMENT, base, at, old)


@inline
def before_writing_in(base: int, address: int, offset: int, size: int) -> None:
    """The same, where the array may be one that `choose` made."""
    if _logs(base):
        before_writing(base, address, offset, size)


@hot
def before_overwriting(base: int, address: int, rows: int, row_stride: int, count: int, stride: int, size: int) -> None:
    """Rows of an array's elements."""
    if not _logs(base):
        return
    if stride == size and row_stride == count * size:
        rows, count = 1, rows * count
    for row in range(rows):
        start = address + row * row_stride
        if stride == size and count > 1:
            _count_copy(count * size)
            old = heap.allocate(count * size, 1)
            move(old, start, count * size)
            _push(count * size << SIZE_SHIFT | BYTES, base, start, old)
        else:
            for index in range(count):
                before_writing(base, start + index * stride, 0, size)


# Lists and deques


@inline
def before_putting(items: int, position: int) -> None:
    if _logs(items):
        _push(ITEM, items, position, lists.item(items, position))


@inline
def before_appending(items: int) -> None:
    if _logs(items):
        _push(LONGER, items, lists.LENGTH[items], 0)


@inline
def before_popping(items: int) -> None:
    if _logs(items) and lists.LENGTH[items]:
        _push(SHORTER, items, 0, lists.item(items, lists.LENGTH[items] - 1))


@inline
def before_rearranging(items: int) -> None:
    latest = state.trail_top - ENTRY
    if _logs(items) and not (WHAT[latest] == ITEMS and TARGET[latest] == items):
        _count_copy(8 * lists.LENGTH[items])
        _push(ITEMS, items, 0, lists.copy(lists.PRIVATE, items))


@hot
def before_pushing_right(deque: int) -> None:
    if lists.MAXLEN[deque] == NONE:
        before_appending(deque)
    else:
        before_rearranging(deque)


@hot
def before_pushing_left(deque: int) -> None:
    if lists.MAXLEN[deque] != NONE:
        before_rearranging(deque)
    elif _logs(deque):
        _push(PUSHED_LEFT, deque, 0, 0)


@hot
def before_popping_left(deque: int) -> None:
    if _logs(deque) and lists.LENGTH[deque]:
        _push(POPPED_LEFT, deque, 0, lists.item(deque, 0))


# Dicts


@inline
def before_storing(table: int, key: int) -> None:
    if _logs(table):
        entry = tables.find(table, key)
        _push(VALUE if entry else NEW_KEY, table, key, tables.VALUE[entry] if entry else 0)


@hot
def before_deleting(table: int, key: int) -> None:
    entry = _logs(table) and tables.find(table, key)
    if entry:
        old = heap.allocate(tables.ENTRY, 0)
        move(old, entry, tables.ENTRY)
        _push(LOST_KEY, table, (entry - tables.ENTRIES[table]) // tables.ENTRY, old)


def before_emptying(table: int) -> None:
    """Emptying leaves the old entries and their index as they are."""
    if _logs(table):
        old = heap.allocate(tables.EXTRA.offset - tables.LENGTH.offset, 0)
        move(old, table + tables.LENGTH.offset, tables.EXTRA.offset - tables.LENGTH.offset)
        _push(EMPTIED, table, 0, old)


# Sets


@inline
def before_adding(members: int, key: int, all_ints: int) -> None:
    if _logs(members) and not sets.holds(members, key, all_ints):
        _push(ADDED, members, all_ints, key)


@inline
def before_discarding(members: int, key: int, all_ints: int) -> None:
    if _logs(members) and sets.holds(members, key, all_ints):
        _push(REMOVED, members, all_ints, key if all_ints and is_unique(key) else _member_like(members, key))


def _member_like(members: int, key: int) -> int:
    """True may stand for 1."""
    code = comparing.code_of_probe(members, key)
    entry = tables.find_coded(members, key, code)
    return tables.KEY[entry] if entry else code


@hot
def before_updating(members: int, others: int) -> None:
    position = sets.seek(others, 0) if _logs(members) else -1
    while position >= 0:
        before_adding(members, sets.key_at(others, position), 0)
        position = sets.seek(others, position + 1)


def before_taking_one(members: int) -> None:
    if _logs(members) and sets.length(members):
        _push(REMOVED, members, 0, set_order.first(members))


def before_taking_all(members: int) -> None:
    position = sets.seek(members, 0) if _logs(members) else -1
    while position >= 0:
        _push(REMOVED, members, 0, sets.key_at(members, position))
        position = sets.seek(members, position + 1)


# The way back


@inline
def take_back(kinds: int) -> None:
    """`kinds` has a bit for each of the commonest kinds that the program can log, which are undone in line."""
    entry = state.trail_top - ENTRY
    while WHAT[entry] != MARK:
        what, target, place, old = WHAT[entry], TARGET[entry], PLACE[entry], OLD[entry]
        if kinds >> ELEMENT & 1 and what & KIND_MASK == ELEMENT:
            _put_element(place, what >> SIZE_SHIFT, old)
        elif kinds >> ADDED & 1 and what == ADDED:
            sets.discard(target, old, place)
        elif kinds >> ITEM & 1 and what == ITEM:
            if place < lists.LENGTH[target]:  # another hook may have made it shorter
                lists.put(target, place, old)
        elif kinds >> FIELD & 1 and what == FIELD:
            FIELDS[target, place], CHANGED[target] = old, 1
        elif kinds >> LONGER & 1 and what == LONGER and KIND[target] != DEQUE:
            lists.LENGTH[target], CHANGED[target] = min(place, lists.LENGTH[target]), 1
        elif kinds >> REMOVED & 1 and what == REMOVED:
            sets.add(target, old, place)
        else:
            _undo(what, target, place, old)
        entry -= ENTRY
    state.trail_top = entry


@inline
def _put_element(address: int, size: int, old: int) -> None:
    if size == 1:
        BYTE[address] = old
    elif size == 8:
        WORD[address] = old
    elif size == 4:
        HALF[address] = old
    else:
        QUARTER[address] = old


@hot
def _undo(what: int, target: int, place: int, old: int) -> None:
    if what == VALUE:
        tables.put(target, place, old)
    elif what == NEW_KEY:
        if tables.find(target, place):
            tables.delete(target, place)
    elif what & KIND_MASK == BYTES:
        move(place, old, what >> SIZE_SHIFT)
    elif what & KIND_MASK == ELEMENT:
        _put_element(place, what >> SIZE_SHIFT, old)
    elif what == ADDED:
        sets.discard(target, old, place)
    elif what == REMOVED:
        sets.add(target, old, place)
    elif what == LOST_KEY:
        _put_entry_back(target, place, old)
    elif what == EMPTIED:
        _refill(target, old)
    else:
        _undo_in_sequence(what, target, place, old)


@hot
def _undo_in_sequence(what: int, items: int, place: int, old: int) -> None:
    if what == SHORTER:
        lists.append(items, old)
    elif what == LONGER:
        lists.LENGTH[items], CHANGED[items] = min(place, lists.LENGTH[items]), 1
    elif what == PUSHED_LEFT:
        lists.pop_left(items)
    elif what == POPPED_LEFT:
        lists.push_left(items, old)
    else:
        lists.LENGTH[items] = 0
        lists.extend(items, old)
    if KIND[items] == DEQUE:
        lists.VERSION[items] += 1


def _put_entry_back(table: int, position: int, old: int) -> None:
    is_free = position >= tables.USED[table] or tables.key_at(table, position) == UNBOUND
    if position >= tables.CAPACITY[table] or not is_free or tables.find(table, tables.KEY[old]):
        python.abandon("another hook has added to a dict from which choose deleted a key")
    tables.revive(table, position, old)


def _refill(table: int, old: int) -> None:
    if tables.LENGTH[table]:
        python.abandon("another hook has added to a dict that choose emptied")
    move(table + tables.LENGTH.offset, old, tables.EXTRA.offset - tables.LENGTH.offset)
    CHANGED[table] = 1
