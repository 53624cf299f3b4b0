"""Memory: cells of a few sizes, freed by marking and sweeping.

Any word on the stack or in a live cell that points into a cell keeps it, as in Boehm's collector. So compiled code
counts no references and cleans nothing up after an exception, and cycles, which every recursive closure has, are freed.
Nothing moves. The time between collections grows with the live data, so their cost per byte is constant.
"""

from clew.compiler.runtime import errors, watching
from clew.compiler.runtime.primitives import (
    BYTE,
    WORD,
    Field,
    apart,
    below,
    clear,
    cold,
    hot,
    inline,
    leading_zeros,
    move,
    pure,
    spill_registers,
    stack_pointer,
)
from clew.compiler.runtime.state import ALARM, SIZE_CLASSES, state
from clew.compiler.runtime.values import HEADER, POINTER_TAG

PAGE_BITS = 14
PAGE = 1 << PAGE_BITS
GRAIN = 16  # each has a byte in `state.marks`
EXACT = 512  # cells go up by grains to here, and then double
LARGEST_CELL = 4096  # anything larger takes whole pages
CLASS_COUNT = 2 * (EXACT // GRAIN + 4)  # every size twice: with pointers in it, and without
SPARE_PAGES = 256
LEAST_THRESHOLD = 400_000  # so that a search with little live data stays in the CPU's cache

# A size class allocates from a run of free cells.
CURSOR, RUN_END = Field(0, "cursor", volatile=True), Field(8, "cursor", volatile=True)
PAGE_END, NEXT_PAGE = Field(16), Field(24)

# One record for each page. SIZE is 0 if it is free, and -n if it is the n-th after the start of a large cell.
PAGE_RECORD = 32
SIZE, RECIPROCAL, LINK = Field(0), Field(8), Field(16)
LEAF, USED = Field(24, bits=8), Field(25, bits=8)


@inline
def allocate(size: int, leaf: int) -> int:
    """The address of this many zero bytes. The collector doesn't look inside a leaf."""
    if below(EXACT, size):
        return _allocate_large(size, leaf)
    return _take_cell((size + GRAIN - 1) & -GRAIN, leaf)


@inline
def _take_cell(size: int, leaf: int) -> int:
    sized = _size_class(size, leaf)
    cell = CURSOR[sized]
    if cell + size > RUN_END[sized]:
        cell = _refill(sized, size, leaf)
    CURSOR[sized] = cell + size
    return cell


@inline
def new(header: int, size: int, leaf: int) -> int:
    value = allocate(size, leaf) + POINTER_TAG
    HEADER[value] = header
    return value


@inline
def copy_words(target: int, source: int, count: int) -> None:
    """To a new place. For a few, a loop is faster than a call of the C library."""
    if count > 12:
        move(target, source, 8 * count)
    else:
        for index in range(count):
            WORD[target, index] = WORD[source, index]


@inline
def _size_class(size: int, leaf: int) -> int:
    index = size >> 4 if size <= EXACT else EXACT // GRAIN + 54 - leading_zeros(size)
    return state.address + SIZE_CLASSES + (2 * index + leaf) * 32


@inline
def _record(page: int) -> int:
    return state.pages + page * PAGE_RECORD


@inline
def _mark_of(address: int) -> int:
    return state.marks + ((address - state.base) >> 4)


@pure
@cold
def _allocate_large(size: int, leaf: int) -> int:
    if below(LARGEST_CELL, size):
        if below(state.page_count << PAGE_BITS, size):
            errors.out_of_memory()
        if state.allocated > state.threshold:
            collect()
        count = (size + PAGE - 1) >> PAGE_BITS
        state.allocated += count << PAGE_BITS
        return _take_pages(count, count << PAGE_BITS, leaf)
    return _take_cell(1 << (64 - leading_zeros(size - 1)), leaf)


@pure
@cold
@hot
def _refill(sized: int, size: int, leaf: int) -> int:
    """Find the next run of unmarked cells. Sweeping is no more than this."""
    if state.allocated > state.threshold:
        collect()
    start = RUN_END[sized]
    while True:
        last = PAGE_END[sized] - size
        while start <= last and BYTE[_mark_of(start)]:
            start += size
        if start <= last:
            end = start + size
            while end <= last and not BYTE[_mark_of(end)]:
                end += size
            clear(start, end - start)
            break
        page = NEXT_PAGE[sized] - 1
        if page < 0:
            start = _take_pages(1, size, leaf)
            end = PAGE_END[sized] = start + PAGE // size * size
            break
        NEXT_PAGE[sized] = LINK[_record(page)]
        start = state.base + (page << PAGE_BITS)
        PAGE_END[sized] = start + PAGE
    RUN_END[sized] = end
    state.allocated += end - start
    return start


def _take_pages(count: int, size: int, leaf: int) -> int:
    first = _find_pages(count)
    if first + count > state.usable_pages:
        collect()
        first = _find_pages(count)
        if first + count > state.usable_pages:
            errors.out_of_memory()
    start = state.base + (first << PAGE_BITS)
    clear(start, min(count, state.top - first) << PAGE_BITS)
    state.top = max(state.top, first + count)
    for index in range(1, count):
        SIZE[_record(first + index)] = -index
    record = _record(first)
    SIZE[record] = size
    RECIPROCAL[record] = (1 << 32) // size + 1 if size <= LARGEST_CELL else 0
    LEAF[record] = leaf
    return start


def _find_pages(count: int) -> int:
    while state.first_free < state.top and SIZE[_record(state.first_free)]:
        state.first_free += 1
    first = page = state.first_free
    while page < state.top and page < first + count:
        if SIZE[_record(page)]:
            first = page + 1
        page += 1
    return first


@apart
@hot
def collect() -> None:
    spill_registers()
    _forget_marks()
    entries = state.entries
    _mark_stack()
    _mark_words(state.address, state.address + SIZE_CLASSES // 4)
    _mark_words(state.pins, state.pins + 8 * state.pin_count)
    while state.gray_count:
        state.gray_count -= 1
        cell = WORD[state.gray, state.gray_count]
        _mark_words(cell, cell + SIZE[_record((cell - state.base) >> PAGE_BITS)])
        if state.stack_limit == ALARM:
            # To give up here is safe: without a sweep, no cell counts as free.
            watching.attend()
            if state.entries != entries:
                return
    _sweep()


def is_marked(value: int) -> int:
    """Whether this object lived through the last collection."""
    return BYTE[_mark_of(value)]


def _forget_marks() -> None:
    clear(state.address + SIZE_CLASSES, CLASS_COUNT * 32)
    for page in range(state.top):
        if USED[_record(page)]:
            USED[_record(page)] = 0
            clear(state.marks + page * (PAGE // GRAIN), PAGE // GRAIN)
    state.gray_count = state.allocated = state.live = 0


@apart
def _mark_stack() -> None:
    """An optimised loop may keep only a pointer to just outside the cell that it walks.

    Of an array whose record was never made, there may be only the address of its elements, as a small int.
    """
    bottom = stack_pointer()
    state.live += state.stack_top - bottom
    for address in range(bottom, state.stack_top, 8):
        word = WORD[address]
        if below(word - state.base + GRAIN, (state.top << PAGE_BITS) + 2 * GRAIN):
            _mark(word)
            if word & 1 == 0:
                _mark(word - 8)
                _mark(word + 8)
        elif below((word >> 1) - state.base, state.top << PAGE_BITS):
            _mark(word >> 1)


@hot
def _mark_words(start: int, end: int) -> None:
    base, extent = state.base, state.top << PAGE_BITS
    for address in range(start, end, 8):
        if below(WORD[address] - base, extent):
            _mark(WORD[address])


@hot
def _mark(word: int) -> None:
    offset = word - state.base
    if not below(offset, state.top << PAGE_BITS):
        return
    page = offset >> PAGE_BITS
    page += min(SIZE[_record(page)], 0)
    record = _record(page)
    size = SIZE[record]
    within = ((offset & (PAGE - 1)) * RECIPROCAL[record] >> 32) * size
    if size == 0 or (within and within + size > PAGE):
        return
    cell = state.base + (page << PAGE_BITS) + within
    if not BYTE[_mark_of(cell)]:
        BYTE[_mark_of(cell)] = USED[record] = 1
        state.live += size
        if not LEAF[record]:
            WORD[state.gray, state.gray_count] = cell
            state.gray_count += 1


def _sweep() -> None:
    page = state.first_free = 0
    while page < state.top:
        record = _record(page)
        size = SIZE[record]
        count = max(size >> PAGE_BITS, 1)
        if not USED[record]:
            clear(record, count * PAGE_RECORD)
        elif size <= LARGEST_CELL:
            sized = _size_class(size, LEAF[record])
            LINK[record] = NEXT_PAGE[sized]
            NEXT_PAGE[sized] = page + 1
        page += count
    state.threshold = max(LEAST_THRESHOLD, 2 * state.live)
