"""Values on the heap become Python's objects. Each function here that returns one gives a reference to it."""

from clew.compiler.runtime import (
    big,
    bridge,
    floats,
    hosted,
    importing,
    lists,
    python,
    sets,
    strings,
    tables,
    tuples,
    watching,
)
from clew.compiler.runtime.primitives import call_program, hosted_object, hot
from clew.compiler.runtime.protocol import (
    CLASS,
    COPIES,
    FILL,
    FROZEN,
    HOOK,
    KEEP,
    MAKE,
    MIRRORS,
    RESIDENT,
    RESUME,
    SHOWN_AS_IS,
    SLOT_COUNT,
    TRAITS,
    UNHASHED,
)
from clew.compiler.runtime.state import state
from clew.compiler.runtime.values import (
    BIG,
    BOOL,
    CHANGED,
    DEQUE,
    DICT,
    FIELDS,
    FIXED_LENGTH,
    FLOAT,
    HASH_HOOK,
    HOOKED,
    KIND,
    LIST,
    RECORD,
    REPR_HOOK,
    SET,
    SHAPE,
    SINGLETON,
    SMALL,
    STR,
    TRUE,
    TUPLE,
    is_object,
    kind_of,
    shape_of,
    small,
)

MERGED = 2  # as CHANGED: its new parts are ready, in KEEP


def commit(value: int) -> int:
    """Write every change back to the object that it belongs to, and convert this value."""
    count = lists.length(MIRRORS[state.session])
    for index in range(0 if state.abandoned else count):
        if _is_pending(lists.item(MIRRORS[state.session], index)):
            _reconcile(index)
    for index in range(count):
        mirror = lists.item(MIRRORS[state.session], index)
        if _is_pending(mirror):
            _fill(mirror, bridge.kept(2 * index))
    result = _convert(value)
    _hash_keys()
    return result


def _is_pending(mirror: int) -> int:
    return CHANGED[mirror] and not bridge.has_trait(mirror, FROZEN | RESIDENT)


def _reconcile(index: int) -> None:
    """Another thread may have changed the object meanwhile. Writing it back must not undo that."""
    theirs = importing.new_parts(index)
    if theirs == 0:
        return
    mirror, parts = lists.item(MIRRORS[state.session], index), hosted_object(None)
    if KIND[mirror] in (LIST, RECORD):
        versions = python.triple(
            python.hold(bridge.kept(2 * index + 1)), python.hold(theirs), _parts(mirror, KIND[mirror])
        )
        parts = python.call(hosted_object(hosted.merged), versions)
    python.release(theirs)
    if parts == hosted_object(None):
        python.abandon("it changed data that Python was changing too, as from another thread")
    python.set_list_item(KEEP[state.session], 2 * index + 1, parts)
    CHANGED[mirror] = MERGED


def report(error: int) -> int:
    """As `commit`. But a call that was abandoned before any effect writes nothing, since Python will make it again."""
    UNHASHED[state.session] = lists.new(lists.PRIVATE, 4)
    if state.abandoned and not state.effects:
        return python.hold(bridge.kept(bridge.place_of(error)))
    return commit(error) if state.roots else _convert(error)


def snapshot(value: int) -> int:
    """A copy that Python may read, such as to print it. Nothing is shared or written back."""
    session = state.session
    outer, unhashed, holder = COPIES[session], UNHASHED[session], python.new_list(0)
    COPIES[session], UNHASHED[session] = tables.new(DICT), lists.new(lists.PRIVATE, 2)
    tables.EXTRA[COPIES[session]] = holder
    try:
        result = _convert(value)
        _hash_keys()
        return result
    finally:
        COPIES[session], UNHASHED[session] = outer, unhashed
        python.release(holder)


def _convert(value: int) -> int:
    kind = kind_of(value)
    if kind == SMALL:
        return python.checked(python.new_int(value >> 1))
    if kind == STR:
        size = 1 << strings.width(value)
        return python.checked(python.new_str(size, strings.characters(value, 0), strings.length(value)))
    if kind == BOOL:
        return python.hold(hosted_object(True) if value == TRUE else hosted_object(False))
    if kind == FLOAT:
        return _existing(value) or _create_nan(value) if floats.is_nan(value) else _new_float(value)
    if kind == SINGLETON:
        return python.hold(CLASS[bridge.described(shape_of(value))])
    if kind == BIG:
        data = python.checked(python.new_bytes(value + big.LIMBS.offset, 8 * FIXED_LENGTH[value]))
        return python.call(hosted_object(hosted.int_from_bytes), python.single(data))
    if not is_object(value):
        return _parts(value, TUPLE)
    watching.descend()
    return _existing(value) or _create(value, kind)


def _new_float(value: int) -> int:
    return python.checked(python.new_float(floats.bits_of(value)))


def _create_nan(value: int) -> int:
    item = _new_float(value)
    _remember(value, item)
    return item


def _existing(value: int) -> int:
    copies = COPIES[state.session]
    if copies:
        entry = tables.find_code(copies, value + 1)
        if entry:
            return python.hold(tables.VALUE[entry])
        if HOOKED[value] >> REPR_HOOK & 1:
            text = call_program(HOOK[state.program], small(REPR_HOOK), value, value)
            return python.call(hosted_object(hosted.Shown), python.single(_convert(text)))
        if not bridge.has_trait(value, SHOWN_AS_IS):
            return 0
    place = bridge.place_of(value)
    if place >= 0 and not copies and HOOKED[value] >> HASH_HOOK & 1 and _is_pending(value):
        _fill(value, bridge.kept(place))  # a frozenset may be about to hash it
    return python.hold(bridge.kept(place)) if place >= 0 else 0


def _remember(value: int, item: int) -> None:
    copies = COPIES[state.session]
    if copies:
        tables.put(copies, value + 1, item)
        python.append(tables.EXTRA[copies], item)
    else:
        bridge.share(value, item, hosted_object(None))


def _create(value: int, kind: int) -> int:
    about = bridge.described(SHAPE[value])
    if TRAITS[about] & FROZEN:
        item = _parts(value, kind)
        earlier = _existing(value)  # if it is among its own parts' parts
        if earlier:
            python.release(item)
            return earlier
        if CLASS[about] != hosted_object(tuple):
            item = python.call(MAKE[about], python.single(item))
        _remember(value, item)
        return item
    if kind == LIST:
        return _create_list(value)
    if kind == DEQUE:
        item = python.call(MAKE[about], python.single(_convert(lists.MAXLEN[value])))
    else:
        item = python.call(MAKE[about], python.new_tuple(0))
    _remember(value, item)
    if not (COPIES[state.session] and TRAITS[about] & SHOWN_AS_IS):
        _fill(value, item)
    return item


@hot
def _create_list(value: int) -> int:
    """Searches return many of these, so they take the shortest way."""
    item = python.checked(python.new_list(0))
    _remember(value, item)
    for index in range(lists.length(value)):
        part = lists.item(value, index)
        part = _convert(part) if part & 1 else python.checked(python.new_int(part >> 1))
        python.append(item, part)
        python.release(part)
    if RESUME[state.program]:
        _note_written(value, python.checked(python.list_to_tuple(item)))
    return item


def _parts(value: int, kind: int) -> int:
    """In the order that `importing` takes them."""
    if kind in (DICT, SET):
        value, kind = _entries(value, kind), LIST
    if kind == TUPLE:
        count = tuples.length(value)
    else:
        count = lists.length(value) if kind in (LIST, DEQUE) else SLOT_COUNT[bridge.described(SHAPE[value])]
    parts = python.checked(python.new_tuple(count))
    for index in range(count):
        if kind == TUPLE:
            part = tuples.item(value, index)
        else:
            part = lists.item(value, index) if kind in (LIST, DEQUE) else FIELDS[value, index]
        python.set_tuple_item(parts, index, _convert(part))
    return parts


def _entries(table: int, kind: int) -> int:
    items = lists.new(lists.PRIVATE, 8)
    if kind == SET:
        position = sets.seek(table, 0)
        while position >= 0:
            lists.append(items, sets.key_at(table, position))
            position = sets.seek(table, position + 1)
        return items
    lists.append(items, tables.EXTRA[table])
    for offset in range(2):
        position = tables.seek(table, 0)
        while position >= 0:
            lists.append(items, tables.value_at(table, position) if offset else tables.key_at(table, position))
            position = tables.seek(table, position + 1)
    return items


def _fill(value: int, item: int) -> None:
    kind, is_merged = KIND[value], CHANGED[value] == MERGED and not COPIES[state.session]
    if not COPIES[state.session]:
        CHANGED[value] = 0
    parts = python.hold(bridge.kept(bridge.place_of(value) + 1)) if is_merged else _parts(value, kind)
    if kind in (DICT, SET):
        waiting = UNHASHED[state.session]
        lists.append(waiting, value)
        lists.append(waiting, python.couple(python.hold(item), parts))
    elif kind == LIST:
        python.set_list_slice(item, 0, python.list_size(item), parts)
        _note_written(value, parts)
    else:
        _note_written(value, python.call(FILL[bridge.described(SHAPE[value])], python.couple(python.hold(item), parts)))


def _hash_keys() -> None:
    """As when importing, dicts and sets are filled last."""
    waiting = UNHASHED[state.session]
    for index in range(0, lists.length(waiting), 2):
        table = lists.item(waiting, index)
        _note_written(table, python.call(FILL[bridge.described(SHAPE[table])], lists.item(waiting, index + 1)))
    lists.LENGTH[waiting] = 0


def _note_written(value: int, parts: int) -> None:
    """FILL returns the parts that READ would now give, or None if they needn't be watched."""
    if COPIES[state.session]:
        python.release(parts)
    else:
        python.set_list_item(KEEP[state.session], bridge.place_of(value) + 1, parts)
        CHANGED[value] = 0
