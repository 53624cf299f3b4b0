"""The hash table under dicts and sets: entries in the order of insertion, and an index into them.

An entry has a key, a value and the key's code (see `comparing.code_of`). A unique word is its own code, so finding
one compares no keys. A deleted entry has UNBOUND for its key.
"""

from clew.compiler.runtime import comparing, errors, heap
from clew.compiler.runtime.primitives import Field, clear, cold, hot, inline, move, pure, unsigned_shift
from clew.compiler.runtime.state import ZEROS, state
from clew.compiler.runtime.values import CHANGED, DICT, KIND, NONE, POINTER_TAG, UNBOUND, field, is_unique

LENGTH = field(0, "table length")
ENTRIES, INDEX, MASK = field(1, "table"), field(2, "table"), field(3, "table")
CAPACITY, USED = field(4, "table"), field(5, "table used")
FIRST = field(6, "table used")  # no entry before this one is live
EXTRA = field(7, "table extra")  # a defaultdict's factory, or a frozenset's code
DELETIONS = field(8, "table deletions")  # by which a loop over a dict sees that its keys have changed
TABLE_BYTES = 80

ENTRY = 24
CODE, KEY, VALUE = Field(0, "entry code"), Field(8, "entry key"), Field(16, "entry value")
SLOT = Field(0, "table slot", bits=32)  # an entry's number from 1, or 0; the bits above the mask are a tag
GOLDEN = 0x9E3779B97F4A7C15


@inline
def new(header: int) -> int:
    return new_sized(header, TABLE_BYTES)


@inline
def new_sized(header: int, size: int) -> int:
    table = heap.new(header, size, 0)
    INDEX[table] = state.address + ZEROS
    EXTRA[table] = NONE
    return table


@inline
def length(table: int) -> int:
    return LENGTH[table]


@inline
def entry_at(table: int, position: int) -> int:
    return ENTRIES[table] + ENTRY * position


@inline
def _spread(code: int) -> int:
    return unsigned_shift((code ^ unsigned_shift(code, 29)) * GOLDEN, 32)


@inline
def home(table: int, code: int) -> int:
    return _spread(code) & MASK[table]


@inline
def entry_in(table: int, slot: int) -> int:
    return entry_at(table, (SLOT[INDEX[table], slot] & MASK[table]) - 1)


@inline
def find(table: int, key: int) -> int:
    """The key's entry, or 0."""
    if not is_unique(key):
        return _find_slowly(table, key)
    entry = find_code(table, key)
    return entry if entry and KEY[entry] != UNBOUND else 0


@inline
def find_code(table: int, code: int) -> int:
    """The one entry with this unique code, which a set may have deleted."""
    slot = home(table, code)
    while SLOT[INDEX[table], slot]:
        entry = entry_in(table, slot)
        if CODE[entry] == code:
            return entry
        slot = (slot + 1) & MASK[table]
    return 0


@pure
@hot
def _find_slowly(table: int, key: int) -> int:
    return find_coded(table, key, comparing.code_of_key(table, key))


@pure
@hot
def find_coded(table: int, key: int, code: int) -> int:
    """The tags rule out most entries, each of which would be a miss of the CPU's cache."""
    slot = home(table, code)
    while SLOT[INDEX[table], slot]:
        entry = entry_in(table, slot)
        if SLOT[INDEX[table], slot] ^ _spread(code) <= MASK[table] and CODE[entry] == code and KEY[entry] != UNBOUND:
            if code & 7 != POINTER_TAG or KEY[entry] == key or comparing.equal(KEY[entry], key):
                return entry
        slot = (slot + 1) & MASK[table]
    return 0


@hot
def add_entry(table: int, key: int, code: int) -> int:
    """For a key that is absent."""
    if USED[table] == CAPACITY[table]:
        _grow(table)
    entry = entry_at(table, USED[table])
    CODE[entry] = code
    KEY[entry] = key
    USED[table] += 1
    LENGTH[table] += 1
    _index(table, code, USED[table])
    return entry


@inline
def _index(table: int, code: int, number: int) -> None:
    slot = home(table, code)
    while SLOT[INDEX[table], slot]:
        slot = (slot + 1) & MASK[table]
    SLOT[INDEX[table], slot] = _spread(code) & ~MASK[table] | number


@cold
@hot
def _grow(table: int) -> None:
    """Deleted entries keep their places unless they are many, so a loop over the table goes on undisturbed."""
    used, live = USED[table], 0
    for position in range(used):
        live += KEY[entry_at(table, position)] != UNBOUND
    is_trailed = state.is_logging and KIND[table] == DICT  # the trail knows a deleted entry by its position
    compacts = used >= 64 and 4 * live <= used and not is_trailed
    capacity = used if compacts else max(2 * used, 8)
    slots = 4 * capacity if capacity <= 1024 else 2 * capacity
    entries, index = heap.allocate(ENTRY * capacity, 0), heap.allocate(4 * slots, 1)
    old = ENTRIES[table]
    ENTRIES[table], INDEX[table], MASK[table], CAPACITY[table] = entries, index, slots - 1, capacity
    USED[table] = FIRST[table] = 0
    for entry in range(old, old + ENTRY * used, ENTRY):
        if KEY[entry] != UNBOUND or not compacts:
            move(entry_at(table, USED[table]), entry, ENTRY)
            USED[table] += 1
            if CODE[entry] != UNBOUND:
                _index(table, CODE[entry], USED[table])


@inline
def get(table: int, key: int) -> int:
    entry = find(table, key)
    if entry == 0:
        errors.fail_with(errors.KEY_ERROR, key)
    return VALUE[entry]


@inline
def put(table: int, key: int, value: int) -> None:
    if is_unique(key):
        VALUE[find_code(table, key) or add_entry(table, key, key)] = value
    else:
        _put_slowly(table, key, value)
    CHANGED[table] = 1


@hot
def _put_slowly(table: int, key: int, value: int) -> None:
    code = comparing.code_of_key(table, key)
    VALUE[find_coded(table, key, code) or add_entry(table, key, code)] = value


@hot
def delete(table: int, key: int) -> int:
    entry = find(table, key)
    if entry == 0:
        errors.fail_with(errors.KEY_ERROR, key)
    value, code = VALUE[entry], CODE[entry]
    gap = home(table, code)
    while entry_in(table, gap) != entry:
        gap = (gap + 1) & MASK[table]
    _close_gap(table, gap)
    CODE[entry] = KEY[entry] = VALUE[entry] = UNBOUND
    LENGTH[table] -= 1
    DELETIONS[table] += 1
    CHANGED[table] = 1
    # Backtracking deletes what it added last, and then leaves no trace.
    while USED[table] and KEY[entry_at(table, USED[table] - 1)] == UNBOUND:
        USED[table] -= 1
    FIRST[table] = min(FIRST[table], USED[table])
    return value


def revive(table: int, position: int, old: int) -> None:
    """Put a copy of a deleted entry back in its place."""
    for between in range(USED[table], position):
        CODE[entry_at(table, between)] = KEY[entry_at(table, between)] = VALUE[entry_at(table, between)] = UNBOUND
    move(entry_at(table, position), old, ENTRY)
    _index(table, CODE[old], position + 1)
    USED[table], FIRST[table] = max(USED[table], position + 1), min(FIRST[table], position)
    LENGTH[table] += 1
    DELETIONS[table] += 1
    CHANGED[table] = 1


@inline
def _close_gap(table: int, gap: int) -> None:
    """Knuth's Algorithm R: move back each later slot whose search would pass the gap."""
    index, mask = INDEX[table], MASK[table]
    slot = (gap + 1) & mask
    while SLOT[index, slot]:
        start = home(table, CODE[entry_in(table, slot)])
        if (slot - start) & mask >= (slot - gap) & mask:
            SLOT[index, gap] = SLOT[index, slot]
            gap = slot
        slot = (slot + 1) & mask
    SLOT[index, gap] = 0


@inline
def seek(table: int, position: int) -> int:
    """The first live entry from this position on, or -1."""
    while position < USED[table]:
        if KEY[entry_at(table, position)] != UNBOUND:
            return position
        position += 1
    return -1


def seek_back(table: int, position: int) -> int:
    while position >= 0 and KEY[entry_at(table, position)] == UNBOUND:
        position -= 1
    return position


def first(table: int) -> int:
    position = seek(table, FIRST[table])
    FIRST[table] = max(position, 0)
    return position


@inline
def key_at(table: int, position: int) -> int:
    return KEY[entry_at(table, position)]


@inline
def value_at(table: int, position: int) -> int:
    return VALUE[entry_at(table, position)]


@inline
def last_key(table: int) -> int:
    return key_at(table, USED[table] - 1)


@pure
@hot
def holds_value(table: int, value: int) -> int:
    position = 0
    while position < USED[table]:
        other = value_at(table, position)
        if other == value or (
            not is_unique(other) & is_unique(value) and other != UNBOUND and comparing.equal(other, value)
        ):
            return 1
        position += 1
    return 0


@inline
def holds_word(table: int, value: int) -> int:
    for position in range(USED[table]):
        if value_at(table, position) == value:
            return 1
    return 0


def empty(table: int) -> None:
    clear(table + LENGTH.offset, EXTRA.offset - LENGTH.offset)
    INDEX[table] = state.address + ZEROS
    DELETIONS[table] += 1
    CHANGED[table] = 1


@pure
def copy(header: int, table: int) -> int:
    result = new(header)
    copy_entries(result, table)
    EXTRA[result] = EXTRA[table]
    return result


@hot
def copy_entries(result: int, table: int) -> None:
    LENGTH[result] = LENGTH[table]
    if USED[table]:
        index_bytes = 4 * (MASK[table] + 1)
        ENTRIES[result] = heap.allocate(ENTRY * CAPACITY[table], 0)
        INDEX[result] = heap.allocate(index_bytes, 1)
        move(ENTRIES[result], ENTRIES[table], ENTRY * USED[table])
        move(INDEX[result], INDEX[table], index_bytes)
        MASK[result], CAPACITY[result], USED[result] = MASK[table], CAPACITY[table], USED[table]
