"""Sets and frozensets: a bit for each int from -64 to 191, and a hash table for all else.

A removed member keeps its entry, and has it again when it is added back. So `remove` and `add` only flip a word,
and a loop over a set that takes each member out and puts it back sees each once, as it does in Python.
"""

from clew.compiler.runtime import comparing, errors, tables
from clew.compiler.runtime.primitives import (
    below,
    count_ones,
    hot,
    inline,
    likely,
    pure,
    rotate_left,
    trailing_zeros,
    unsigned_shift,
)
from clew.compiler.runtime.values import CHANGED, UNBOUND, field, is_unique, small

BITS = field(9, "set bits")  # LENGTH counts only the table
WORDS = 4
BIT_COUNT = 64 * WORDS
# For `set_order`: the list that it made last, and how many at its start are known to have been removed.
ORDER, SKIPPED = field(9 + WORDS, "set order"), field(10 + WORDS, "set order")


@inline
def new(header: int) -> int:
    return tables.new_sized(header, tables.TABLE_BYTES + 8 * WORDS + 16)


@inline
def length(members: int) -> int:
    total = tables.LENGTH[members] + count_ones(BITS[members, 0]) + count_ones(BITS[members, 1])
    return total + count_ones(BITS[members, 2]) + count_ones(BITS[members, 3])


@inline
def _has_bit(key: int) -> int:
    return likely(below(rotate_left(key + small(64), 63), BIT_COUNT))


@inline
def _word(key: int) -> int:
    return key >> 7 & 3


@inline
def _bit(key: int) -> int:
    return 1 << (key >> 1 & 63)


@inline
def holds(members: int, key: int, all_ints: int) -> int:
    """Unless all members are ints, the table may have one that equals a bit's int, such as True or 1.0."""
    if _has_bit(key):
        if BITS[members, _word(key)] & _bit(key):
            return 1
        if all_ints:
            return 0
    return _holds(members, key)


@pure
@hot
def _holds(members: int, key: int) -> int:
    return holds_other(members, key)


@inline
def holds_other(members: int, key: int) -> int:
    """For a key that is not an int with a bit."""
    if is_unique(key):
        return tables.find(members, key) != 0
    return holds_coded(members, key, comparing.code_of_probe(members, key))


@pure
@hot
def holds_coded(members: int, key: int, code: int) -> int:
    if _has_bit(code) and BITS[members, _word(code)] & _bit(code):
        return 1
    return tables.find_coded(members, key, code) != 0


@inline
def add(members: int, key: int, all_ints: int) -> None:
    if _has_bit(key) and (all_ints or tables.LENGTH[members] == 0):
        BITS[members, _word(key)] |= _bit(key)
    else:
        _add(members, key)
    CHANGED[members] = 1


@inline
def add_other(members: int, key: int, _: int) -> None:
    """As `add`, for a key that is not an int."""
    entry = tables.find_code(members, key) if is_unique(key) else 0
    if entry == 0:
        _add(members, key)
    elif tables.KEY[entry] == UNBOUND:
        _revive(members, entry, key)
    CHANGED[members] = 1


@hot
def _add(members: int, key: int) -> None:
    if not is_unique(key):
        _add_coded(members, key, comparing.code_of_key(members, key))
        return
    entry = tables.find_code(members, key)
    if entry and tables.KEY[entry] != UNBOUND:
        return
    if _has_bit(key):
        BITS[members, _word(key)] |= _bit(key)
    elif entry:
        _revive(members, entry, key)
    else:
        _append(members, key, key)


@hot
def _add_coded(members: int, key: int, code: int) -> None:
    if holds_coded(members, key, code):
        return
    slot = tables.home(members, code)
    while tables.SLOT[tables.INDEX[members], slot]:
        entry = tables.entry_in(members, slot)
        if tables.CODE[entry] == code and tables.KEY[entry] == UNBOUND:
            _revive(members, entry, key)
            return
        slot = (slot + 1) & tables.MASK[members]
    _append(members, key, code)


@inline
def _append(members: int, key: int, code: int) -> None:
    used = tables.USED[members]
    tables.VALUE[tables.add_entry(members, key, code)] = key
    if tables.USED[members] <= used:  # the table was compacted
        ORDER[members] = 0


@inline
def _revive(members: int, entry: int, key: int) -> None:
    tables.KEY[entry] = key
    tables.LENGTH[members] += 1
    SKIPPED[members] = 0


@inline
def discard(members: int, key: int, all_ints: int) -> int:
    """Whether it was there."""
    CHANGED[members] = 1
    if _has_bit(key) and (all_ints or tables.LENGTH[members] == 0):
        before = BITS[members, _word(key)]
        BITS[members, _word(key)] = before & ~_bit(key)
        return before & _bit(key) != 0
    return _discard(members, key)


@inline
def discard_other(members: int, key: int, _: int) -> int:
    CHANGED[members] = 1
    return _drop(members, tables.find(members, key)) if is_unique(key) else _discard(members, key)


@inline
def _drop(members: int, entry: int) -> int:
    if entry:
        tables.KEY[entry] = UNBOUND
        tables.LENGTH[members] -= 1
    return entry != 0


@hot
def _discard(members: int, key: int) -> int:
    code = key if is_unique(key) else comparing.code_of_probe(members, key)
    if _has_bit(code) and BITS[members, _word(code)] & _bit(code):
        BITS[members, _word(code)] ^= _bit(code)
        return 1
    return _drop(members, tables.find(members, key) if is_unique(key) else tables.find_coded(members, key, code))


@inline
def seek(members: int, position: int) -> int:
    """The first member from this position on, or -1. The bits come first, and then the entries."""
    position = seek_bit(members, position)
    if position < BIT_COUNT:
        return position
    found = tables.seek(members, position - BIT_COUNT)
    return found + BIT_COUNT if found >= 0 else -1


@inline
def seek_bit(members: int, position: int) -> int:
    """If there is none, the result is BIT_COUNT, or the position itself if that is higher."""
    while position < BIT_COUNT:
        rest = unsigned_shift(BITS[members, position >> 6], position & 63)
        if rest:
            return position + trailing_zeros(rest)
        position = (position | 63) + 1
    return position


@inline
def key_at(members: int, position: int) -> int:
    if position < BIT_COUNT:
        return small(((position + 64) & (BIT_COUNT - 1)) - 64)
    return tables.key_at(members, position - BIT_COUNT)


def pop(members: int) -> int:
    """It goes on from where it last stopped, so emptying a set takes linear time."""
    if length(members) == 0:
        errors.fail(errors.KEY_ERROR, "pop from an empty set")
    position = seek(members, BIT_COUNT + tables.FIRST[members] if length(members) == tables.LENGTH[members] else 0)
    if position < 0:
        position = seek(members, 0)
    tables.FIRST[members] = max(position - BIT_COUNT, 0)
    key = key_at(members, position)
    discard(members, key, 0)
    return key


def empty(members: int) -> None:
    tables.empty(members)
    ORDER[members] = 0
    for index in range(WORDS):
        BITS[members, index] = 0


@pure
@hot
def copy(header: int, members: int) -> int:
    result = new(header)
    for index in range(WORDS):
        BITS[result, index] = BITS[members, index]
    if 2 * tables.LENGTH[members] > tables.USED[members]:
        tables.copy_entries(result, members)
        ORDER[result] = ORDER[members]
    elif tables.LENGTH[members]:
        for position in range(tables.USED[members]):
            entry = tables.entry_at(members, position)
            if tables.KEY[entry] != UNBOUND:
                _append(result, tables.KEY[entry], tables.CODE[entry])
    return result


@inline
def _code_at(members: int, position: int) -> int:
    return (
        key_at(members, position)
        if position < BIT_COUNT
        else tables.CODE[tables.entry_at(members, position - BIT_COUNT)]
    )


@hot
def update(members: int, others: int) -> None:
    CHANGED[members] = 1
    position = 0
    if tables.LENGTH[members] == 0:
        position = BIT_COUNT
        for index in range(WORDS):
            BITS[members, index] |= BITS[others, index]
    position = seek(others, position)
    while position >= 0:
        _take(members, others, position)
        position = seek(others, position + 1)


def _take(members: int, others: int, position: int) -> None:
    key = key_at(others, position)
    if is_unique(key):
        _add(members, key)
    else:
        _add_coded(members, key, _code_at(others, position))


@pure
@hot
def select(header: int, members: int, others: int, shared: int) -> int:
    """The members that the others have, or else those that they lack."""
    result = new(header)
    if tables.LENGTH[members] | tables.LENGTH[others] == 0:
        for index in range(WORDS):
            BITS[result, index] = BITS[members, index] & (BITS[others, index] ^ (shared - 1))
        return result
    position = seek(members, 0)
    while position >= 0:
        if holds_coded(others, key_at(members, position), _code_at(members, position)) == shared:
            _take(result, members, position)
        position = seek(members, position + 1)
    return result


@pure
@hot
def has_any(members: int, others: int, shared: int) -> int:
    """Whether `select` would find one."""
    if tables.LENGTH[members] | tables.LENGTH[others] == 0:
        found = 0
        for index in range(WORDS):
            found |= BITS[members, index] & (BITS[others, index] ^ (shared - 1))
        return found != 0
    position = seek(members, 0)
    while position >= 0:
        if holds_coded(others, key_at(members, position), _code_at(members, position)) == shared:
            return 1
        position = seek(members, position + 1)
    return 0


@pure
def is_subset(members: int, others: int) -> int:
    return length(members) <= length(others) and not has_any(members, others, 0)


@pure
@hot
def code_of(members: int) -> int:
    total, position = 0, seek(members, 0)
    while position >= 0:
        total += comparing.mix(1, _code_at(members, position))
        position = seek(members, position + 1)
    return total
