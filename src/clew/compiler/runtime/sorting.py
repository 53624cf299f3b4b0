"""A stable sort. Like Python's, it inserts by bisection into short runs, and then merges them."""

from clew.compiler.runtime import comparing, hosted, lists, python, watching
from clew.compiler.runtime.primitives import WORD, hosted_object, hot, inline, move
from clew.compiler.runtime.state import state
from clew.compiler.runtime.values import CHANGED, LESS

RUN = 64


def sort(items: int, keys: int) -> None:
    """Sort the items by the keys, which may be the same list.

    Where the keys have no total order, the result depends on the method. Then Python's is the one to use.
    """
    count = lists.length(items)
    order = lists.new(lists.PRIVATE, 4 * count)  # each key with its item, and as much room again for merging
    pairs = lists.DATA[order]
    for index in range(count):
        WORD[pairs, 2 * index] = lists.item(keys, index)
        WORD[pairs, 2 * index + 1] = lists.item(items, index)
    state.unordered = 0
    done = _sort_pairs(pairs, pairs + 16 * count, count)
    if state.unordered:
        places = python.ask(hosted_object(hosted.sorted_places), lists.to_tuple(keys), 0)
        for index in range(count):
            WORD[done, 2 * index + 1] = lists.item(items, lists.item(places, index) >> 1)
    for index in range(min(count, lists.length(items))):
        lists.put(items, index, WORD[done, 2 * index + 1])
    CHANGED[items] = 1


def _sort_pairs(pairs: int, spare: int, count: int) -> int:
    for start in range(0, count, RUN):
        _insert_each(pairs + 16 * start, min(RUN, count - start))
    width = RUN
    while width < count:
        for start in range(0, count, 2 * width):
            middle, end = min(start + width, count), min(start + 2 * width, count)
            _merge(spare + 16 * start, pairs + 16 * start, pairs + 16 * middle, pairs + 16 * end)
        pairs, spare, width = spare, pairs, 2 * width
    return pairs


@inline
def _less(left: int, right: int) -> int:
    if (left | right) & 1 == 0:
        return left < right
    return comparing.ordered(left, right, LESS)


def _first_run(pairs: int, count: int) -> int:
    """How many are in order from the start, once those that strictly descend are turned round."""
    if count < 2:
        return count
    descends, end = _less(WORD[pairs, 2], WORD[pairs, 0]), 2
    while end < count and _less(WORD[pairs, 2 * end], WORD[pairs, 2 * end - 2]) == descends:
        end += 1
    for index in range(2 * (end >> 1) if descends else 0):
        other = 2 * (end - 1) - index + 2 * (index & 1)
        WORD[pairs, index], WORD[pairs, other] = WORD[pairs, other], WORD[pairs, index]
    return end


@hot
def _insert_each(pairs: int, count: int) -> None:
    watching.poll()
    for index in range(_first_run(pairs, count), count):
        key, item = WORD[pairs, 2 * index], WORD[pairs, 2 * index + 1]
        low, high = 0, index
        while low < high:
            middle = (low + high) >> 1
            if _less(key, WORD[pairs, 2 * middle]):
                high = middle
            else:
                low = middle + 1
        move(pairs + 16 * (low + 1), pairs + 16 * low, 16 * (index - low))
        WORD[pairs, 2 * low] = key
        WORD[pairs, 2 * low + 1] = item


@hot
def _merge(result: int, left: int, middle: int, end: int) -> None:
    right = middle
    while left < middle and right < end:
        watching.poll()
        if _less(WORD[right], WORD[left]):
            move(result, right, 16)
            right += 16
        else:
            move(result, left, 16)
            left += 16
        result += 16
    move(result, left, middle - left)
    move(result + middle - left, right, end - right)
