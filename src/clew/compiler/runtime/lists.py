"""Lists, and deques, which are lists with room at the front."""

from clew.compiler.runtime import comparing, errors, heap, hosted, indexing, python, tuples
from clew.compiler.runtime.primitives import Field, below, cold, hosted_object, hot, inline, move, pure
from clew.compiler.runtime.values import CHANGED, DEQUE, KIND, LIST, NONE, POINTER_TAG, field, is_unique, small

LENGTH, DATA, CAPACITY = field(0, "length"), field(1, "data"), field(2, "capacity")
FRONT, MAXLEN, VERSION = field(3, "deque"), field(4, "deque"), field(5, "deque")
ITEM = Field(0, "item")
PRIVATE = LIST  # the header of a list that only the runtime sees
MOST_INSIDE = 60  # so many items share a cell with their list


@inline
def new(header: int, capacity: int) -> int:
    if capacity > MOST_INSIDE:
        return _new_large(header, capacity)
    result = heap.new(header, 32 + 8 * capacity, 0)
    DATA[result] = result - POINTER_TAG + 32 if capacity else 0
    CAPACITY[result] = capacity
    return result


@pure
def _new_large(header: int, capacity: int) -> int:
    result = heap.new(header, 32, 0)
    DATA[result] = heap.allocate(8 * capacity, 0)
    CAPACITY[result] = capacity
    return result


@pure
def new_deque(header: int, maxlen: int) -> int:
    if maxlen != NONE and indexing.size(maxlen) < 0:
        errors.fail(errors.VALUE_ERROR, "maxlen must be non-negative")
    result = heap.new(header, 56, 0)
    MAXLEN[result] = maxlen
    return result


@inline
def length(items: int) -> int:
    return LENGTH[items]


@inline
def item(items: int, position: int) -> int:
    return ITEM[DATA[items], position]


@inline
def put(items: int, position: int, value: int) -> None:
    ITEM[DATA[items], position] = value
    CHANGED[items] = 1


@inline
def position(items: int, index: int, message: str) -> int:
    found = indexing.position(index, LENGTH[items])
    if not below(found, LENGTH[items]):
        indexing.out_of_range(index, message)
    return found


@cold
def reserve(items: int, count: int) -> None:
    """Make room for this many in all."""
    if count > CAPACITY[items]:
        _move_to(items, 0, max(count, 2 * LENGTH[items], 8))


@hot
def _move_to(items: int, front: int, capacity: int) -> None:
    data = heap.allocate(8 * (front + capacity), 0) + 8 * front
    heap.copy_words(data, DATA[items], LENGTH[items])
    DATA[items] = data
    CAPACITY[items] = capacity
    if KIND[items] == DEQUE:
        FRONT[items] = front


@inline
def append(items: int, value: int) -> None:
    count = LENGTH[items]
    if count == CAPACITY[items]:
        reserve(items, count + 1)
    put(items, count, value)
    LENGTH[items] = count + 1


@inline
def pop(items: int) -> int:
    count = LENGTH[items] - 1
    if count < 0:
        errors.fail(errors.INDEX_ERROR, "pop from empty list")
    LENGTH[items] = count
    CHANGED[items] = 1
    return item(items, count)


def pop_at(items: int, index: int) -> int:
    indexing.size(index)
    if LENGTH[items] == 0:
        errors.fail(errors.INDEX_ERROR, "pop from empty list")
    return take(items, position(items, index, "pop index out of range"))


def take(items: int, position: int) -> int:
    value = item(items, position)
    if position == 0 and LENGTH[items] > MOST_INSIDE and KIND[items] == LIST:
        _drop_first(items)
    else:
        _resize_gap(items, position, 1, 0)
    return value


@inline
def _drop_first(items: int) -> None:
    put(items, 0, 0)
    DATA[items] += 8
    CAPACITY[items] -= 1
    LENGTH[items] -= 1


def insert(items: int, index: int, value: int) -> None:
    indexing.size(index)
    start = indexing.slice_start(index, 1, LENGTH[items])
    _resize_gap(items, start, 0, 1)
    put(items, start, value)


def clear(items: int) -> None:
    _resize_gap(items, 0, LENGTH[items], 0)


@hot
def _resize_gap(items: int, start: int, old: int, new: int) -> None:
    count = LENGTH[items]
    if count - old + new > CAPACITY[items]:
        reserve(items, count - old + new)
    gap = DATA[items] + 8 * start
    move(gap + 8 * new, gap + 8 * old, 8 * (count - start - old))
    LENGTH[items] = count - old + new
    CHANGED[items] = 1
    if KIND[items] == DEQUE:
        VERSION[items] += 1


@hot
def extend(items: int, more: int) -> None:
    start, count = LENGTH[items], LENGTH[more]
    if start + count > CAPACITY[items]:
        reserve(items, start + count)
    heap.copy_words(DATA[items] + 8 * start, DATA[more], count)
    LENGTH[items] = start + count
    CHANGED[items] = 1


@pure
@hot
def part(header: int, items: int, start: int, count: int, step: int) -> int:
    result = new(header, count)
    LENGTH[result] = count
    if step == 1:
        heap.copy_words(DATA[result], DATA[items] + 8 * start, count)
    else:
        for index in range(count):
            ITEM[DATA[result], index] = item(items, start + index * step)
    return result


@inline
def copy(header: int, items: int) -> int:
    return part(header, items, 0, LENGTH[items], 1)


def replace_part(items: int, start: int, count: int, step: int, others: int) -> None:
    """The others are a different list."""
    if step == 1:
        _resize_gap(items, start, count, LENGTH[others])
    elif count != LENGTH[others]:
        python.ask(hosted_object(hosted.fail_to_assign), small(LENGTH[others]), small(count))
    for index in range(LENGTH[others]):
        put(items, start + index * step, item(others, index))


def delete_part(items: int, start: int, count: int, step: int) -> None:
    if count == 0:
        return
    if step < 0:
        start, step = start + (count - 1) * step, -step
    kept = start
    for index in range(start, LENGTH[items]):
        if (index - start) % step or (index - start) // step >= count:
            put(items, kept, item(items, index))
            kept += 1
    _resize_gap(items, kept, LENGTH[items] - kept, 0)


@pure
@hot
def concatenate(header: int, left: int, right: int) -> int:
    first, second = LENGTH[left], LENGTH[right]
    result = new(header, first + second)
    LENGTH[result] = first + second
    heap.copy_words(DATA[result], DATA[left], first)
    heap.copy_words(DATA[result] + 8 * first, DATA[right], second)
    return result


@pure
@hot
def repeat(header: int, items: int, times: int) -> int:
    count = LENGTH[items]
    total = indexing.repeated(count, times)
    result = new(header, total)
    LENGTH[result] = total
    data = DATA[result]
    for index in range(total):
        ITEM[data, index] = item(items, index) if index < count else ITEM[data, index - count]
    return result


def reverse(items: int) -> None:
    last = LENGTH[items] - 1
    for index in range((last + 1) >> 1):
        value = item(items, index)
        put(items, index, item(items, last - index))
        put(items, last - index, value)


@inline
def to_tuple(items: int) -> int:
    return tuples.from_words(DATA[items], LENGTH[items], 0)


@inline
def holds(items: int, value: int, all_unique: int) -> int:
    index = 0
    while index < LENGTH[items]:
        other = item(items, index)
        if other == value:
            return 1
        if not (all_unique or is_unique(other) & is_unique(value)) and comparing.equal(other, value):
            return 1
        index += 1
    return 0


@inline
def push_right(deque: int, value: int) -> None:
    append(deque, value)
    VERSION[deque] += 1
    if _is_overfull(deque):
        pop_left(deque)


def push_left(deque: int, value: int) -> None:
    if FRONT[deque] == 0:
        _move_to(deque, LENGTH[deque] + 8, 2 * LENGTH[deque] + 8)
    FRONT[deque] -= 1
    DATA[deque] -= 8
    CAPACITY[deque] += 1
    LENGTH[deque] += 1
    VERSION[deque] += 1
    put(deque, 0, value)
    if _is_overfull(deque):
        pop_right(deque)


@inline
def _is_overfull(deque: int) -> int:
    return MAXLEN[deque] & 1 == 0 and LENGTH[deque] > MAXLEN[deque] >> 1


@inline
def pop_right(deque: int) -> int:
    if LENGTH[deque] == 0:
        errors.fail(errors.INDEX_ERROR, "pop from an empty deque")
    VERSION[deque] += 1
    return pop(deque)


@inline
def pop_left(deque: int) -> int:
    if LENGTH[deque] == 0:
        errors.fail(errors.INDEX_ERROR, "pop from an empty deque")
    value = item(deque, 0)
    _drop_first(deque)
    FRONT[deque] = FRONT[deque] + 1 if CAPACITY[deque] else 0  # a pointer to the very end doesn't keep its cell
    VERSION[deque] += 1
    return value
