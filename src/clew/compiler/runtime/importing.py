"""Python's objects become values on the heap. Each is checked against the types that the program was compiled for."""

from collections import defaultdict
from typing import NoReturn

from clew.compiler.runtime import (
    big,
    bridge,
    comparing,
    floats,
    heap,
    hosted,
    integers,
    lists,
    python,
    sets,
    strings,
    tables,
    tuples,
    watching,
)
from clew.compiler.runtime.primitives import BYTE, HALF, WORD, cold, hosted_object, hot, inline, move, throw
from clew.compiler.runtime.protocol import (
    BEYOND_A_WORD,
    BY_OBJECT,
    BY_POSITION,
    CHOICE_COUNT,
    CHOICES,
    CLASS,
    EFFORT,
    FROZEN,
    HEADER,
    HOOK,
    KEEP,
    MAKE,
    MEMOISED,
    MIRRORS,
    MISFIT,
    OPTIONAL,
    READ,
    RESIDENT,
    SCALARS,
    SLOT_COUNT,
    SLOTS,
    TRAITS,
    UNHASHED,
    WATCHED,
    WRITTEN_THROUGH,
)
from clew.compiler.runtime.state import SCRATCH, state
from clew.compiler.runtime.values import (
    BIG,
    CHANGED,
    DEQUE,
    DICT,
    FALSE,
    FIELDS,
    FLOAT,
    KIND,
    LIST,
    NONE,
    SET,
    SHAPE,
    SINGLETON,
    SINGLETON_TAG,
    TRUE,
    TUPLE,
    UNBOUND,
    is_object,
    kind_of,
    small,
)


@hot
def _scalar(item: int) -> int:
    """UNBOUND if it is no number or string."""
    kind = python.TYPE[item]
    if kind == hosted_object(int):
        overflowed = state.address + SCRATCH
        number = python.int_value(item, overflowed)
        return _big(item) if HALF[overflowed] else integers.from_signed(number)
    if kind == hosted_object(str):
        return _string(item)
    if kind == hosted_object(float):
        return floats.box(python.float_bits(item))
    return TRUE if item == hosted_object(True) else FALSE if item == hosted_object(False) else UNBOUND


@inline
def is_plain(item: int) -> int:
    kind = python.TYPE[item]
    return kind == hosted_object(int) or kind == hosted_object(bool) or kind == hosted_object(float)


def _big(item: int) -> int:
    data = python.call_with(hosted_object(hosted.int_to_bytes), item)
    result = big.new(python.bytes_size(data) >> 3)
    move(result + big.LIMBS.offset, python.bytes_data(data), python.bytes_size(data))
    python.release(data)
    return big.finish(result)


def _string(item: int) -> int:
    count = python.str_size(item)
    if count == 1:
        python.copy_str(item, state.address + SCRATCH, 1, 0)
        return strings.character(HALF[state.address + SCRATCH])
    result = strings.new(count, 2)
    python.copy_str(item, result + strings.TEXT.offset, count, 0)
    return strings.finish(result)


def receive(item: int, header: int) -> int:
    """What a call of Python returned: a number, a string or None, or a new list or tuple of those."""
    value = _scalar(item)
    if value != UNBOUND:
        return value
    if item == hosted_object(None):
        return NONE
    is_list = python.TYPE[item] == hosted_object(list)
    if not is_list and python.TYPE[item] != hosted_object(tuple):
        python.abandon("it computed a complex number, or another value that compiled code can't hold")
    count = python.list_size(item) if is_list else python.tuple_size(item)
    result = lists.new(header, count)
    for index in range(count):
        lists.append(result, receive(python.list_item(item, index) if is_list else python.tuple_item(item, index), 0))
    return result if is_list else lists.to_tuple(result)


@cold
def misfit() -> NoReturn:
    state.outcome = MISFIT
    throw()


@hot
def admit(item: int, slot: int) -> int:
    value = _scalar(item)
    if value != UNBOUND:
        if not SCALARS[slot] >> kind_of(value) & 1:
            misfit()
        if kind_of(value) == BIG and integers.limb_count(value) > 1 and not SCALARS[slot] & BEYOND_A_WORD:
            misfit()
        return _admit_nan(item, value) if kind_of(value) == FLOAT and floats.is_nan(value) else value
    watching.descend()
    for choice in range(CHOICE_COUNT[slot]):
        shape = CHOICES[slot, choice]
        about = bridge.described(shape)
        if BYTE[about] == SINGLETON:
            if CLASS[about] == item:
                return shape << 8 | SINGLETON_TAG
        elif CLASS[about] == python.TYPE[item]:
            value = _admit_as(item, shape)
            if value != UNBOUND:
                return value
    misfit()


def _admit_nan(item: int, value: int) -> int:
    """A container finds a NaN by its identity."""
    known = _known(item, 0)
    if not known:
        bridge.share(value, item, hosted_object(None))
    return known or value


def _known(item: int, shape: int) -> int:
    entry = tables.find_code(BY_OBJECT[state.session], bridge.object_key(item, shape))
    return tables.VALUE[entry] if entry else 0


def read(item: int, about: int) -> int:
    """None if the object has the shape's class but not its form, as when a function has other code."""
    if python.TYPE[item] == hosted_object(tuple):
        return python.hold(item)
    if python.TYPE[item] == hosted_object(list):
        return python.checked(python.list_to_tuple(item))
    return python.call_with(READ[about], item)


def _admit_as(item: int, shape: int) -> int:
    value = _known(item, shape)
    if value:
        return value if SHAPE[value] == shape else UNBOUND
    about = bridge.described(shape)
    parts = read(item, about)
    try:
        if parts == hosted_object(None):
            return UNBOUND
        count = python.tuple_size(parts)
        if TRAITS[about] & BY_POSITION and count != SLOT_COUNT[about]:
            return UNBOUND
        if TRAITS[about] & RESIDENT:
            return _resident(
                item, about, _scalar(python.tuple_item(parts, 0)) >> 1, _scalar(python.tuple_item(parts, 1))
            )
        if BYTE[about] == TUPLE:
            return _admit_tuple(item, shape, parts)
        value = blank(HEADER[about], count)
        if TRAITS[about] & MEMOISED:
            key = python.tuple_item(parts, 1) + 8  # no object is there
            if known := tables.find_code(BY_OBJECT[state.session], key):
                return tables.VALUE[known]
            tables.put(BY_OBJECT[state.session], key, value)
        bridge.share(value, item, parts)
        _fill(value, parts)
        return value
    finally:
        python.release(parts)


def _resident(item: int, about: int, pin: int, length: int) -> int:
    table = WORD[state.pins, pin]
    is_stale = TRAITS[about] & WRITTEN_THROUGH and (table == 0 or tables.EXTRA[table] != length)
    if TRAITS[about] & (WRITTEN_THROUGH | OPTIONAL) == WRITTEN_THROUGH:  # a call may have been abandoned
        is_stale = is_stale or small(tables.length(table)) != length
    if table == 0 or is_stale:
        table = WORD[state.pins, pin] = tables.new(HEADER[about])
    bridge.share(table, item, hosted_object(None))
    if is_stale:
        parts = python.call_with(MAKE[about], item)
        try:
            _fill(table, parts)
            length = small(python.tuple_size(parts) >> 1)
        finally:
            python.release(parts)
    tables.EXTRA[table], tables.DELETIONS[table] = length, 0
    return table


def _admit_tuple(item: int, shape: int, parts: int) -> int:
    about, count = bridge.described(shape), python.tuple_size(parts)
    value = tuples.new_as(HEADER[about], count)
    for index in range(count):
        part = admit(python.tuple_item(parts, index), WORD[SLOTS[about], index if TRAITS[about] & BY_POSITION else 0])
        tuples.ITEMS[value, index] = part
    value = tuples.finish(value)
    if is_object(value):
        bridge.share(value, item, parts)
    return value


def blank(header: int, count: int) -> int:
    kind = header & 0xFF
    if kind == LIST:
        return lists.new(header, count)
    if kind == DEQUE:
        return lists.new_deque(header, NONE)
    if kind == DICT:
        return tables.new(header)
    return sets.new(header) if kind == SET else heap.new(header, 8 + 8 * count, 0)


def _fill(value: int, parts: int) -> None:
    """A deque's parts start with its maxlen. A dict's are its factory, its keys and then its values."""
    kind, slots, count = KIND[value], SLOTS[bridge.described(SHAPE[value])], python.tuple_size(parts)
    if kind not in (LIST, DEQUE, DICT, SET):
        for index in range(count):
            FIELDS[value, index] = admit(python.tuple_item(parts, index), WORD[slots, index])
        return
    items = value if kind in (LIST, DEQUE) else lists.new(lists.PRIVATE, count)
    first = kind in (DEQUE, DICT)
    if first:
        extra = admit(python.tuple_item(parts, 0), WORD[slots, 1 if kind == DEQUE else 2])
        if kind == DEQUE:
            lists.MAXLEN[value] = extra
            lists.VERSION[value] += lists.length(value) != count - 1
        else:
            tables.EXTRA[value] = extra
    lists.LENGTH[items] = 0
    for index in range(first, count):
        lists.append(items, admit(python.tuple_item(parts, index), WORD[slots, kind == DICT and 2 * index > count]))
    CHANGED[value] = 0
    if items != value:
        lists.append(UNHASHED[state.session], value)
        lists.append(UNHASHED[state.session], items)


def hash_keys() -> None:
    """Dicts and sets are filled last, since a key's `__hash__` may read objects that were still blank."""
    waiting = UNHASHED[state.session]
    for index in range(0, lists.length(waiting), 2):
        table, items = lists.item(waiting, index), lists.item(waiting, index + 1)
        if KIND[table] == SET:
            sets.empty(table)
            for position in range(lists.length(items)):
                sets.add(table, lists.item(items, position), 0)
        else:
            count = lists.length(items) >> 1
            if tables.USED[table] and not _has_keys(table, items, count):  # if it has, a loop over it may go on
                tables.empty(table)
            for position in range(count):
                tables.put(table, lists.item(items, position), lists.item(items, count + position))
        CHANGED[table] = 0
    UNHASHED[state.session] = lists.new(lists.PRIVATE, 4)


def _has_keys(table: int, keys: int, count: int) -> int:
    if tables.length(table) != count:
        return 0
    position = -1
    for index in range(count):
        position = tables.seek(table, position + 1)
        old, new = tables.key_at(table, position), lists.item(keys, index)
        is_copy = kind_of(old) == kind_of(new) and (
            kind_of(old) < TUPLE or (kind_of(old) == TUPLE and not HOOK[state.program])
        )
        if old != new and not (is_copy and comparing.equal(old, new)):
            return 0
    return 1


@hot
def _is_plainly_unchanged(item: int, seen: int, count: int) -> int:
    """A list or a dict can be compared with its parts in place."""
    if python.TYPE[item] == hosted_object(list) and python.list_size(item) == count:
        for index in range(count):
            if python.list_item(item, index) != python.tuple_item(seen, index):
                return 0
        return 1
    if python.TYPE[item] == hosted_object(defaultdict):
        factory = python.checked(python.attribute(item, "default_factory"))
        python.release(factory)
        if factory != python.tuple_item(seen, 0):
            return 0
    elif python.TYPE[item] != hosted_object(dict):
        return 0
    if python.dict_size(item) != count >> 1:
        return 0
    cursor = state.address + SCRATCH  # and after it the key and the value
    WORD[cursor] = 0
    for index in range(1, (count >> 1) + 1):
        python.dict_next(item, cursor, cursor + 8, cursor + 16)
        if WORD[cursor, 1] != python.tuple_item(seen, index) or WORD[cursor, 2] != python.tuple_item(
            seen, index + (count >> 1)
        ):
            return 0
    return 1


@hot
def new_parts(index: int) -> int:
    """The parts of the i-th shared object if they are not those last seen, or else 0."""
    about = bridge.described(SHAPE[lists.item(MIRRORS[state.session], index)])
    seen = bridge.kept(2 * index + 1)
    EFFORT[state.session] += 16
    if TRAITS[about] & (FROZEN | WATCHED) or seen == hosted_object(None):
        return 0
    item, count = bridge.kept(2 * index), python.tuple_size(seen)
    EFFORT[state.session] += count
    if _is_plainly_unchanged(item, seen, count):
        return 0
    parts = read(item, about)
    if parts == hosted_object(None) or python.tuple_size(parts) != count:
        return parts
    for position in range(count):
        if python.tuple_item(parts, position) != python.tuple_item(seen, position):
            return parts
    python.release(parts)
    return 0


def is_any_changed() -> int:
    for index in range(lists.length(MIRRORS[state.session])):
        parts = new_parts(index)
        if parts:
            python.release(parts)
            return 1
    return 0


def refresh() -> None:
    for index in range(lists.length(MIRRORS[state.session])):
        parts = new_parts(index)
        if parts:
            value = lists.item(MIRRORS[state.session], index)
            about = bridge.described(SHAPE[value])
            python.set_list_item(KEEP[state.session], 2 * index + 1, parts)
            if parts == hosted_object(None) or (
                TRAITS[about] & BY_POSITION and python.tuple_size(parts) != SLOT_COUNT[about]
            ):
                misfit()
            _fill(value, parts)
    hash_keys()
