"""The way in from Python, and the tables that pair each shared object with its copy on the heap.

Compiled code works on copies. `importing` makes them at the start of a call, one for each object, so aliases stay
aliases. `committing` writes back those that changed, whether the call returns, raises or yields.
"""

import time

from clew.compiler.runtime import (
    buffers,
    committing,
    exporting,
    heap,
    importing,
    lists,
    python,
    stepping,
    tables,
    tuples,
    watching,
)
from clew.compiler.runtime.primitives import (
    WORD,
    anchor_frame,
    apart,
    call_program,
    clear,
    contained,
    hosted_object,
    hot,
    inline,
    move,
    set_stack_pointer,
    stack_pointer,
    throw,
)
from clew.compiler.runtime.protocol import (
    BY_OBJECT,
    BY_VALUE,
    EFFORT,
    FINISHED,
    FROZEN,
    GENERATOR,
    HELD,
    KEEP,
    LIST_ALL,
    MAIN,
    MIRRORS,
    NEXT,
    OPEN,
    PUBLISH,
    RAISED,
    RESUME,
    RETURNED,
    ROOTS,
    ROOTS_SLOT,
    SESSION_FIELDS,
    SHAPE_WORDS,
    SHAPES,
    START_GENERATOR,
    STEP,
    TRAITS,
    TRY,
    UNHASHED,
)
from clew.compiler.runtime.state import SCRATCH, state
from clew.compiler.runtime.values import DICT, DONE, FOREIGN_ERROR, NONE, RECORD, SHAPE, small

STEP_NANOSECONDS = 8000  # roughly what a step costs besides its own work and the look for changes
STALE_FRAMES = 2048  # bytes of stack, where calls that have returned may have left pointers


@inline
def described(shape: int) -> int:
    return SHAPES[state.program] + 8 * SHAPE_WORDS * shape


def has_trait(value: int, trait: int) -> int:
    return TRAITS[described(SHAPE[value])] & trait != 0


def share(value: int, item: int, parts: int) -> None:
    _pair(value, item)
    python.append(KEEP[state.session], item)
    python.append(KEEP[state.session], parts)


@hot
def _pair(value: int, item: int) -> None:
    session = state.session
    tables.put(BY_VALUE[session], value + 1, 2 * lists.length(MIRRORS[session]))  # an even word is its own code
    if not state.roots or GENERATOR[session]:  # or else nothing more will be imported
        tables.put(BY_OBJECT[session], object_key(item, SHAPE[value]), value)
    lists.append(MIRRORS[session], value)


def object_key(item: int, shape: int) -> int:
    """A tuple may be in two slots of different types, and each must check its items."""
    return item ^ shape << 48 if TRAITS[described(shape)] & FROZEN else item


@hot
def place_of(value: int) -> int:
    """In KEEP, or -1."""
    entry = tables.find_code(BY_VALUE[state.session], value + 1)
    return tables.VALUE[entry] if entry else -1


def kept(place: int) -> int:
    return python.list_item(KEEP[state.session], place)


def enter(action: int, call: int, keep: int, pin: int) -> int:
    """Python calls this, with the GIL. It leaves the outcome in the state, and returns the value or the exception."""
    anchor_frame(state.entries)
    host = stack_pointer()
    state.host_stack = host - 256
    if action in (NEXT, LIST_ALL):
        clear(state.own_stack - STALE_FRAMES, STALE_FRAMES - 256)
    set_stack_pointer(state.own_stack - 256)
    result = _guarded(action, call, keep, pin)
    set_stack_pointer(host)
    return result


@apart
@contained
def _guarded(action: int, call: int, keep: int, pin: int) -> int:
    state.entries += 1
    state.stack_limit = state.stack_floor
    state.usable_pages = state.page_count - heap.SPARE_PAGES
    state.handling = NONE
    state.thread = state.abandoned = state.effects = state.session = state.roots = state.is_logging = 0
    outer = WORD[state.pins]  # a call that is waiting for Python has its session there
    result = 0
    try:
        result = _perform(action, call, keep, pin)
    except BaseException:
        python.take_gil()
        if state.outcome == RAISED:
            result = _report_error()
    WORD[state.pins] = outer
    state.error = state.session = state.roots = state.held = state.young = 0
    state.trail = state.trail_top = state.trail_end = 0
    return result or python.hold(hosted_object(None))


def _perform(action: int, call: int, keep: int, pin: int) -> int:
    state.outcome, watch = RAISED, state.watch
    if action >= STEP:
        return _go_on(action, call, keep, pin)
    if action in (TRY, OPEN):
        state.watch = 0  # its deadline is for the steps alone
    if action in (NEXT, LIST_ALL):
        WORD[state.pins] = state.session = WORD[state.pins, pin]
        state.roots = ROOTS[state.session]
        _catch_up()
        value = run(RESUME[state.program], GENERATOR[state.session]) if action == NEXT else _list_all(call)
    else:
        WORD[state.pins] = state.session = heap.new(RECORD, 8 + 8 * SESSION_FIELDS, 0)
        KEEP[state.session] = keep
        _new_tables()
        state.roots = ROOTS[state.session] = importing.admit(call, ROOTS_SLOT[state.program])
        importing.hash_keys()
        if action == OPEN:
            stepping.start()
            GENERATOR[state.session], WORD[state.pins, pin], state.outcome = NONE, state.session, RETURNED
            return 0
        value = run(MAIN[state.program], NONE)
    if action == TRY:
        return _try_steps(value, pin, watch)
    if action == START_GENERATOR:
        GENERATOR[state.session], WORD[state.pins, pin] = value, state.session
    outcome = FINISHED if value == DONE else RETURNED
    if value == DONE or action == START_GENERATOR:
        value = NONE
    result = committing.commit(value)
    state.outcome = outcome
    return result


def _go_on(action: int, call: int, seen: int, pin: int) -> int:
    WORD[state.pins] = state.session = WORD[state.pins, pin]
    state.roots, state.held, result = ROOTS[state.session], HELD[state.session], 0
    if action == STEP:
        result = stepping.step(call, seen)
    elif action == PUBLISH:
        result = stepping.publish(call, seen)
    else:
        importing.refresh()
    state.outcome = RETURNED
    return result


def _new_tables() -> None:
    session = state.session
    MIRRORS[session], UNHASHED[session] = lists.new(lists.PRIVATE, 16), lists.new(lists.PRIVATE, 4)
    BY_OBJECT[session], BY_VALUE[session] = tables.new(DICT), tables.new(DICT)


@apart
def run(function: int, argument: int) -> int:
    began = 0 if RESUME[state.program] | GENERATOR[state.session] else _now()
    python.restore_gil(1)
    value = call_program(function, argument, NONE, NONE)
    python.take_gil()
    state.running = began and _now() - began
    return value


def _list_all(target: int) -> int:
    """Into this list of Python's, which gets them even if the generator is stopped."""
    items, generator = lists.new(lists.PRIVATE, 8), GENERATOR[state.session]
    share(items, target, hosted_object(None))
    GENERATOR[state.session] = 0
    python.restore_gil(1)
    while (item := call_program(RESUME[state.program], generator, NONE, NONE)) != DONE:
        lists.append(items, item)
        watching.poll()
    python.take_gil()
    return DONE


def _try_steps(generator: int, most: int, watch: int) -> int:
    """Gives the count of steps, the nanoseconds that they took, and those that it takes to hand an item over."""
    began, count = _now(), 0
    importing.is_any_changed()
    handing, began = _now() - began + STEP_NANOSECONDS, _now()
    try:
        state.watch = watch
        while count * handing < most and run(RESUME[state.program], generator) != DONE:
            count += 1
    except BaseException:
        python.take_gil()
        if SHAPE[state.error] == FOREIGN_ERROR and not state.effects:  # Python knows whether it is a signal's
            state.abandoned = 1
            throw()
    state.watch, state.outcome = 0, RETURNED
    return exporting.convert(tuples.triple(small(count), small(_now() - began), small(handing)))


def _now() -> int:
    reading = python.call(hosted_object(time.perf_counter_ns), python.new_tuple(0))
    nanoseconds = python.int_value(reading, state.address + SCRATCH)
    python.release(reading)
    return nanoseconds


def _report_error() -> int:
    """A second Ctrl-C may come while the changes are written back. The last error is the one to report."""
    for _ in range(3):
        try:
            return committing.report(state.error)
        except BaseException:
            continue
    return 0


def _catch_up() -> None:
    """Between two steps of a generator, Python may change whatever it shares with it."""
    session = state.session
    if EFFORT[session] > (state.live >> 3) + 4 * state.top + 1000:
        forget_dead()
    buffers.catch_up()
    if importing.is_any_changed():
        forget_dead()  # the caller may do as it likes with what the generator has let go of
        importing.refresh()


@apart
def _set_mirrors_aside() -> int:
    """In a leaf, where the collector doesn't see them."""
    mirrors = MIRRORS[state.session]
    values = heap.allocate(8 * lists.length(mirrors), 1)
    move(values, lists.DATA[mirrors], 8 * lists.length(mirrors))
    _new_tables()
    return values


@apart
def forget_dead() -> None:
    session = state.session
    count = python.list_size(KEEP[session]) >> 1
    values = _set_mirrors_aside()
    clear(stack_pointer() - STALE_FRAMES, STALE_FRAMES - 16)
    heap.collect()
    keep, place = KEEP[session], 0
    for index in range(count):
        if heap.is_marked(WORD[values, index]):
            python.set_list_item(keep, place, python.hold(kept(2 * index)))
            python.set_list_item(keep, place + 1, python.hold(kept(2 * index + 1)))
            _pair(WORD[values, index], kept(place))
            place += 2
    python.set_list_slice(keep, place, 2 * count, 0)
    EFFORT[session] = 0
