"""A kernel's session, which lasts for many calls of one function on the same objects.

The objects are copied in once. Around each step only their *watched* attributes are compared and copied, so a step
costs the same however much data the problem has. Python asks when it wants to see the rest.
"""

from clew.compiler.runtime import bridge, committing, exporting, holding, hosted, importing, lists, python, tables
from clew.compiler.runtime.primitives import WORD, Field, hosted_object, hot
from clew.compiler.runtime.protocol import (
    BY_OBJECT,
    HAS_RUN,
    HELD,
    KEEP,
    LIVE_MIRRORS,
    MAIN,
    MIRRORS,
    SHADOWS,
    SLOTS,
    SOLE,
    SOLE_COUNT,
    TRAIL,
    TRAIL_END,
    TRAIL_TOP,
    WATCH_COUNT,
    WATCHES,
)
from clew.compiler.runtime.state import state
from clew.compiler.runtime.values import FIELDS, KIND, NONE, RECORD, SHAPE, UNBOUND, is_object

# A watched attribute: its object's place among the roots, its field, its name, and whether the program assigns it.
WATCH_BYTES = 32
OWNER, FIELD, NAME, IS_WRITTEN = (Field(8 * index) for index in range(4))


def start() -> None:
    """The roots have been admitted."""
    session, soles = state.session, 0
    for index in range(lists.length(MIRRORS[session])):
        soles += bridge.has_trait(lists.item(MIRRORS[session], index), SOLE)
    if soles != SOLE_COUNT[state.program]:
        importing.misfit()
    HELD[session], SHADOWS[session] = lists.new(lists.PRIVATE, 0), lists.new(lists.PRIVATE, WATCH_COUNT[state.program])
    for _ in range(WATCH_COUNT[state.program]):
        lists.append(SHADOWS[session], UNBOUND)
    LIVE_MIRRORS[session] = lists.length(MIRRORS[session])


def step(call: int, seen: int) -> int:
    """`seen` is a list of Python's, with each watched attribute as it was when the two sides last agreed."""
    session = state.session
    HAS_RUN[session] = 1
    _copy_in(call, seen)
    if lists.length(MIRRORS[session]) > 2 * LIVE_MIRRORS[session] + 1000 + (state.live >> 8):
        bridge.forget_dead()
        LIVE_MIRRORS[session] = lists.length(MIRRORS[session])
    state.trail, state.trail_top, state.trail_end = TRAIL[session], TRAIL_TOP[session], TRAIL_END[session]
    try:
        value = bridge.run(MAIN[state.program], NONE)
    finally:
        python.take_gil()
        state.watch = state.is_logging = 0
        TRAIL[session], TRAIL_TOP[session], TRAIL_END[session] = state.trail, state.trail_top, state.trail_end
        _copy_out(call, seen)
    return exporting.convert(value)


@hot
def _copy_in(call: int, seen: int) -> None:
    for index in range(WATCH_COUNT[state.program]):
        watch = WATCHES[state.program] + WATCH_BYTES * index
        item = python.checked(python.own_attribute(python.list_item(call, OWNER[watch]), NAME[watch]))
        if item == python.list_item(seen, index):
            python.release(item)
        else:
            python.set_list_item(seen, index, item)
            _admit(watch, index, item)


@hot
def _admit(watch: int, index: int, item: int) -> None:
    owner = FIELDS[state.roots, OWNER[watch]]
    slot, old = WORD[SLOTS[bridge.described(SHAPE[owner])], FIELD[watch]], FIELDS[owner, FIELD[watch]]
    if importing.is_plain(item):
        value = importing.admit(item, slot)
    else:
        plain = python.call_with(hosted_object(hosted.plain_number), item)
        try:
            value = importing.admit(plain, slot)
            importing.hash_keys()
        finally:
            python.release(plain)
    FIELDS[owner, FIELD[watch]] = value
    lists.put(SHADOWS[state.session], index, value)
    if value != old and is_object(old) and KIND[old] == RECORD:
        _let_go(old)


def _let_go(mirror: int) -> None:
    """Of an array that has been replaced, and may be large. Another attribute that still has it keeps it in `seen`."""
    place = bridge.place_of(mirror)
    if place >= 0 and bridge.kept(place) != hosted_object(None):
        tables.delete(BY_OBJECT[state.session], bridge.object_key(bridge.kept(place), SHAPE[mirror]))
        python.set_list_item(KEEP[state.session], place, python.hold(hosted_object(None)))
        python.set_list_item(KEEP[state.session], place + 1, python.hold(hosted_object(None)))


@hot
def _copy_out(call: int, seen: int) -> None:
    shadows = SHADOWS[state.session]
    for index in range(WATCH_COUNT[state.program]):
        watch = WATCHES[state.program] + WATCH_BYTES * index
        value = FIELDS[FIELDS[state.roots, OWNER[watch]], FIELD[watch]]
        if IS_WRITTEN[watch] and value != lists.item(shadows, index):
            item = exporting.convert(value)
            python.set_list_item(seen, index, item)
            lists.put(shadows, index, value)
            python.set_own_attribute(python.list_item(call, OWNER[watch]), NAME[watch], item)
    exporting.fill_tables()


def publish(call: int, seen: int) -> int:
    """Write back all that has changed. The last item of the call lists places in `held`, whose options are returned."""
    _copy_in(call, seen)
    handles = importing.receive(python.list_item(call, python.list_size(call) - 1), lists.PRIVATE)
    options = lists.new(lists.PRIVATE, lists.length(handles))
    for index in range(lists.length(handles)):
        lists.append(options, holding.option_at(lists.item(handles, index) >> 1))
    has_run, HAS_RUN[state.session] = HAS_RUN[state.session], 0
    return committing.commit(lists.to_tuple(options)) if has_run else committing.hand_over(lists.to_tuple(options))
