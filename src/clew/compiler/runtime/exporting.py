"""Values on the heap become Python's objects. Each function here that returns one gives a reference to it."""

from clew.compiler.runtime import (
    big,
    bridge,
    buffers,
    floats,
    heap,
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
from clew.compiler.runtime.primitives import call_program, hosted_object, hot, inline, unsigned_shift
from clew.compiler.runtime.protocol import (
    CLASS,
    CONVERSIONS,
    COPIES,
    FILL,
    FILLING,
    FORWARDED,
    FROZEN,
    GENERATOR,
    HOOK,
    IS_MERGING,
    KEEP,
    MAKE,
    MERGED,
    MOST_OPTIONAL,
    OPTIONAL,
    RECENT,
    RESIDENT,
    SHOWN_AS_IS,
    SLOT_COUNT,
    TRAITS,
    UNHASHED,
    WATCHED,
    WRITTEN_THROUGH,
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
    STR,
    TRUE,
    TUPLE,
    TUPLE_SHAPE,
    field,
    is_object,
    kind_of,
    shape_of,
    small,
)

# A large result repeats its strings and pairs. RECENT has a Python list of those last made, and their words.
RECENT_BITS, FEW_CONVERSIONS = 10, 100
OBJECTS, WORDS = field(0, None), field(1, None)
BRIEF = 8  # a new tuple of so few numbers and strings is not worth remembering


def snapshot(value: int) -> int:
    """A copy that Python may read, such as to print it. Nothing is shared or written back."""
    session = state.session
    outer, unhashed, holder = COPIES[session], UNHASHED[session], python.new_list(0)
    COPIES[session], UNHASHED[session] = tables.new(DICT), lists.new(lists.PRIVATE, 2)
    tables.EXTRA[COPIES[session]] = holder
    try:
        result = convert(value)
        fill_tables()
        return result
    finally:
        COPIES[session], UNHASHED[session] = outer, unhashed
        python.release(holder)


@hot
def convert(value: int) -> int:
    if value & 1 == 0:
        return python.checked(python.new_int(value >> 1))
    kind = kind_of(value)
    if kind == STR or (kind == TUPLE and not is_object(value)):
        return _convert_repeated(value, kind)
    if kind < TUPLE or kind == SINGLETON:
        return _convert_scalar(value, kind)
    if CHANGED[value] == FORWARDED:
        return python.hold(lists.CAPACITY[value])
    watching.descend()
    return _existing(value) or _create(value, kind)


def _convert_scalar(value: int, kind: int) -> int:
    if kind == BOOL:
        return python.hold(hosted_object(True) if value == TRUE else hosted_object(False))
    if kind == SINGLETON:
        return python.hold(CLASS[bridge.described(shape_of(value))])
    if kind == BIG:
        data = python.checked(python.new_bytes(value + big.LIMBS.offset, 8 * FIXED_LENGTH[value]))
        return python.call(hosted_object(hosted.int_from_bytes), python.single(data))
    if kind == FLOAT and not floats.is_nan(value):
        return python.checked(python.new_float(floats.bits_of(value)))
    return _existing(value) or _create(value, kind)


@inline
def _recent() -> int:
    """0 while there has been little to convert."""
    CONVERSIONS[state.session] += 1
    if CONVERSIONS[state.session] == FEW_CONVERSIONS:
        _start_recent()
    return RECENT[state.session]


def _start_recent() -> None:
    recent = heap.new(RECORD, 16 + (8 << RECENT_BITS), 0)
    OBJECTS[recent] = python.call(hosted_object(hosted.nones), python.single(python.new_int(1 << RECENT_BITS)))
    bridge.share(recent, OBJECTS[recent], hosted_object(None))
    python.release(OBJECTS[recent])
    RECENT[state.session] = recent


@hot
def _convert_repeated(value: int, kind: int) -> int:
    recent, place = _recent(), unsigned_shift(value * tables.GOLDEN, 64 - RECENT_BITS)
    if recent and WORDS[recent, place] == value:
        return python.hold(python.list_item(OBJECTS[recent], place))
    if kind == STR:
        size = 1 << strings.width(value)
        item = python.checked(python.new_str(size, strings.characters(value, 0), strings.length(value)))
    else:
        item = parts_of(value, TUPLE)
    if recent:
        WORDS[recent, place] = value
        python.set_list_item(OBJECTS[recent], place, python.hold(item))
    return item


def is_pending(mirror: int) -> int:
    if bridge.has_trait(mirror, OPTIONAL) and tables.EXTRA[mirror] >= small(MOST_OPTIONAL):
        return tables.DELETIONS[mirror] != 0 and CHANGED[mirror]
    is_private = bridge.has_trait(mirror, FROZEN | RESIDENT | WATCHED) and not bridge.has_trait(mirror, WRITTEN_THROUGH)
    return CHANGED[mirror] and not is_private


@hot
def _existing(value: int) -> int:
    if COPIES[state.session]:
        return _existing_copy(value)
    place = bridge.place_of(value)
    if place < 0:
        return 0
    if (
        HOOKED[value] >> HASH_HOOK & 1
        and CHANGED[value] != FILLING
        and is_pending(value)
        and not IS_MERGING[state.session]
    ):
        fill(value, bridge.kept(place))  # a frozenset may be about to hash it
    return python.hold(bridge.kept(place))


def _existing_copy(value: int) -> int:
    entry = tables.find_code(COPIES[state.session], value + 1)
    if entry:
        return python.hold(tables.VALUE[entry])
    if HOOKED[value] >> REPR_HOOK & 1:
        text = call_program(HOOK[state.program], small(REPR_HOOK), value, value)
        return python.call(hosted_object(hosted.Shown), python.single(convert(text)))
    if buffers.is_array(value):  # Python may have only a stale copy, or one that it could write to
        return 0
    place = bridge.place_of(value) if bridge.has_trait(value, SHOWN_AS_IS) else -1
    return python.hold(bridge.kept(place)) if place >= 0 else 0


def _remember(value: int, item: int) -> int:
    copies = COPIES[state.session]
    if copies:
        tables.put(copies, value + 1, item)
        python.append(tables.EXTRA[copies], item)
    else:
        bridge.share(value, item, hosted_object(None))
    return item


@inline
def _are_flat(words: int, count: int) -> int:
    for index in range(count):
        word = lists.ITEM[words, index]
        if is_object(word) and KIND[word] != STR:
            return 0
    return 1


@hot
def _create(value: int, kind: int) -> int:
    """Searches return many small lists and tuples, so those take a short way."""
    if kind == LIST and not (COPIES[state.session] | GENERATOR[state.session]):
        if _are_flat(lists.DATA[value], lists.length(value)) and _recent():
            return _forward_list(value)
    elif SHAPE[value] == TUPLE_SHAPE and tuples.LENGTH[value] <= BRIEF:
        if _are_flat(value + tuples.ITEMS.offset, tuples.LENGTH[value]) and _recent():
            return parts_of(value, TUPLE)
    return _create_shared(value, kind)


@hot
def _forward_list(value: int) -> int:
    """The program has ended, so the list itself can say where its object is."""
    item = python.checked(python.new_list(lists.length(value)))
    for index in range(lists.length(value)):
        python.set_list_item(item, index, convert(lists.item(value, index)))
    python.append(OBJECTS[RECENT[state.session]], item)
    CHANGED[value], lists.CAPACITY[value] = FORWARDED, item
    return item


def _create_shared(value: int, kind: int) -> int:
    about = bridge.described(SHAPE[value])
    if kind == FLOAT:  # a container finds a NaN by its identity
        return _remember(value, python.checked(python.new_float(floats.bits_of(value))))
    if buffers.is_array(value):
        return _remember(value, buffers.export(value))
    if TRAITS[about] & FROZEN:
        item = parts_of(value, kind)
        earlier = _existing(value)  # if it is among its own parts' parts
        if earlier:
            python.release(item)
            return earlier
        return _remember(
            value, item if CLASS[about] == hosted_object(tuple) else python.call(MAKE[about], python.single(item))
        )
    if kind == LIST:
        item = python.checked(python.new_list(0))
    else:
        item = python.call(
            MAKE[about], python.single(convert(lists.MAXLEN[value])) if kind == DEQUE else python.new_tuple(0)
        )
    _remember(value, item)
    if not (COPIES[state.session] and TRAITS[about] & SHOWN_AS_IS):
        fill(value, item)
    return item


@hot
def parts_of(value: int, kind: int) -> int:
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
        python.set_tuple_item(parts, index, convert(part))
    return parts


@hot
def _entries(table: int, kind: int) -> int:
    if kind == SET:
        items, position = lists.new(lists.PRIVATE, sets.length(table)), sets.seek(table, 0)
        while position >= 0:
            lists.append(items, sets.key_at(table, position))
            position = sets.seek(table, position + 1)
        return items
    count, position = tables.length(table), -1
    if bridge.has_trait(table, WRITTEN_THROUGH):
        known = 0 if tables.DELETIONS[table] else tables.EXTRA[table] >> 1
        end = max(known, min(count, MOST_OPTIONAL)) if bridge.has_trait(table, OPTIONAL) else count
        count, position, tables.EXTRA[table] = end - known, known - 1, small(end)
    items = lists.new(lists.PRIVATE, 1 + 2 * count)
    lists.LENGTH[items] = 1 + 2 * count
    lists.put(items, 0, tables.EXTRA[table])
    for index in range(1, 1 + count):
        position = tables.seek(table, position + 1)
        lists.put(items, index, tables.key_at(table, position))
        lists.put(items, index + count, tables.value_at(table, position))
    return items


def fill(value: int, item: int) -> None:
    """Give the object the value's parts. If that is cut short, the value is still pending."""
    kind, is_shared = KIND[value], not COPIES[state.session]
    if kind == buffers.BUFFER:
        buffers.write_back(value, item)
        return
    if is_shared and CHANGED[value] == MERGED:
        parts = python.hold(bridge.kept(bridge.place_of(value) + 1))
    else:
        if is_shared:
            CHANGED[value] = FILLING
        parts = parts_of(value, kind)
    if kind in (DICT, SET):
        may_have_lost_keys = python.new_int(kind == SET or tables.DELETIONS[value])
        lists.append(UNHASHED[state.session], value)
        lists.append(UNHASHED[state.session], python.triple(python.hold(item), parts, may_have_lost_keys))
    elif kind == LIST:
        python.set_list_slice(item, 0, python.list_size(item), parts)
        python.release(parts)
        _note_filled(value)
    else:
        _call_filler(value, python.couple(python.hold(item), parts))


def fill_tables() -> None:
    """As when importing, dicts and sets are filled last."""
    waiting = UNHASHED[state.session]
    for index in range(0, lists.length(waiting), 2):
        _call_filler(lists.item(waiting, index), lists.item(waiting, index + 1))
    lists.LENGTH[waiting] = 0


def _call_filler(value: int, args: int) -> None:
    python.release(python.call(FILL[bridge.described(SHAPE[value])], args))
    _note_filled(value)


def _note_filled(value: int) -> None:
    if not COPIES[state.session]:
        CHANGED[value] = 0
        if GENERATOR[state.session]:
            place = bridge.place_of(value)
            parts = importing.read(bridge.kept(place), bridge.described(SHAPE[value]))
            python.set_list_item(KEEP[state.session], place + 1, parts)
