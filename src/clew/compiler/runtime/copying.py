"""Copies of objects. A copy has the shape of its original, so it needs no types of its own."""

from clew.compiler.runtime import bridge, importing, lists, sets, tables, trail, tuples, watching
from clew.compiler.runtime.protocol import FROZEN, SLOT_COUNT, TRAITS
from clew.compiler.runtime.values import (
    DEQUE,
    DICT,
    FIELDS,
    HEADER,
    KIND,
    LIST,
    RECORD,
    SET,
    SHAPE,
    TUPLE,
    YOUNG,
    is_object,
)


def shallow(value: int) -> int:
    """Of an instance or a named tuple."""
    return _copy(value, 0)


def deep(value: int) -> int:
    return _copy(value, tables.new(DICT))


def _part(value: int, copies: int) -> int:
    return _copy(value, copies) if copies and is_object(value) else value


def _copy(value: int, copies: int) -> int:
    """`copies` keeps aliases and cycles as they were."""
    if not is_object(value) or KIND[value] < TUPLE:
        return value
    kind, header, about = KIND[value], HEADER[value], bridge.described(SHAPE[value])
    if kind > SET and TRAITS[about] & FROZEN:
        return value
    entry = copies and tables.find_code(copies, value + 1)
    if entry:
        return tables.VALUE[entry]
    watching.descend()
    if kind == TUPLE:
        result = tuples.new_as(header, tuples.LENGTH[value])
        for index in range(tuples.LENGTH[value]):
            tuples.ITEMS[result, index] = _part(tuples.ITEMS[value, index], copies)
    else:
        result = importing.blank(header, lists.length(value) if kind == LIST else SLOT_COUNT[about])
        YOUNG[result] = 0
        trail.after_making(result)
    if copies:
        tables.put(copies, value + 1, result)
    if kind in (LIST, DEQUE):
        for index in range(lists.length(value)):
            lists.append(result, _part(lists.item(value, index), copies))
        if kind == DEQUE:
            lists.MAXLEN[result] = lists.MAXLEN[value]
    elif kind == RECORD:
        for index in range(SLOT_COUNT[about]):
            FIELDS[result, index] = _part(FIELDS[value, index], copies)
    elif kind != TUPLE:
        _copy_entries(result, value, copies)
    return result


def _copy_entries(result: int, table: int, copies: int) -> None:
    is_set = KIND[table] == SET
    if not is_set:
        tables.EXTRA[result] = tables.EXTRA[table]
    position = sets.seek(table, 0) if is_set else tables.seek(table, 0)
    while position >= 0:
        if is_set:
            sets.add(result, _part(sets.key_at(table, position), copies), 0)
        else:
            tables.put(
                result, _part(tables.key_at(table, position), copies), _part(tables.value_at(table, position), copies)
            )
        position = sets.seek(table, position + 1) if is_set else tables.seek(table, position + 1)
