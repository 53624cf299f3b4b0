"""The end of a call or of a generator's step: every change is written back to the object that it belongs to."""

from clew.compiler.runtime import bridge, exporting, hosted, importing, lists, python
from clew.compiler.runtime.primitives import hosted_object, hot
from clew.compiler.runtime.protocol import IS_MERGING, KEEP, MERGED, MIRRORS, SHADOWS, UNHASHED
from clew.compiler.runtime.state import state
from clew.compiler.runtime.values import CHANGED, KIND, LIST, RECORD


def commit(value: int) -> int:
    """Returns the value as an object. No deadline may cut this short, and Python's collector would find no garbage."""
    state.watch, was_collecting = 0, python.pause_collector()
    try:
        _write_back()
        return hand_over(value)
    finally:
        if was_collecting:
            python.resume_collector()


def hand_over(value: int) -> int:
    result = exporting.convert(value)
    exporting.fill_tables()
    return result


def report(error: int) -> int:
    """As `commit`. But a call that was abandoned before any effect writes nothing, since Python will make it again."""
    UNHASHED[state.session] = lists.new(lists.PRIVATE, 4)
    if state.abandoned and not state.effects:
        return python.hold(bridge.kept(bridge.place_of(error)))
    return commit(error) if state.roots else exporting.convert(error)


@hot
def _write_back() -> None:
    mirrors = MIRRORS[state.session]
    count = lists.length(mirrors)
    IS_MERGING[state.session] = 1  # nothing may be written until every clash is known
    for index in range(0 if SHADOWS[state.session] else count):  # a kernel's objects are its own
        if CHANGED[lists.item(mirrors, index)] == 1 and exporting.is_pending(lists.item(mirrors, index)):
            _reconcile(index)
    IS_MERGING[state.session] = 0
    for index in range(count):
        if CHANGED[lists.item(mirrors, index)] and exporting.is_pending(lists.item(mirrors, index)):
            exporting.fill(lists.item(mirrors, index), bridge.kept(2 * index))


def _reconcile(index: int) -> None:
    """Another thread may have changed the object meanwhile. Writing it back must not undo that."""
    theirs = importing.new_parts(index)
    if theirs == 0:
        return
    mirror, parts = lists.item(MIRRORS[state.session], index), hosted_object(None)
    if KIND[mirror] in (LIST, RECORD):
        seen, ours = python.hold(bridge.kept(2 * index + 1)), exporting.parts_of(mirror, KIND[mirror])
        parts = python.call(hosted_object(hosted.merged), python.triple(seen, python.hold(theirs), ours))
    python.release(theirs)
    if parts != hosted_object(None):
        python.set_list_item(KEEP[state.session], 2 * index + 1, parts)
        CHANGED[mirror] = MERGED
    elif not state.abandoned:
        python.abandon("it changed data that another thread was changing too")
