"""Tim Peters' merge sort, with Munro and Wild's order of merges.

It makes the comparisons that CPython makes, in the same order. That decides the result when the keys have no total
order, as with a `__lt__` that is true for ties, a NaN, or sets.
"""

import sys

from clew.compiler.runtime import comparing, heap, lists, watching
from clew.compiler.runtime.primitives import WORD, Field, hot, inline, leading_zeros, move

PAIR = 16  # a key, and then its item
ITEM = Field(8)
STREAK = 7  # after so many wins of one run, it pays to search for the end of its streak
DESCENT_HAS_TIES = sys.version_info >= (3, 13)

# A run, of which a merge uses up the start or the end.
RUN = 24
START, COUNT, POWER = Field(0), Field(8), Field(16)
MOST_RUNS = 66

# What the merges of one sort share.
SPARE, PATIENCE, IS_UPWARD, OUT, RUNS = Field(0), Field(8), Field(16), Field(24), 32


@hot
def sort(items: int, keys: int) -> None:
    """Sort the items by the keys, which may be the same list."""
    count = lists.length(items)
    pairs = heap.allocate(PAIR * count + PAIR, 0)
    for index in range(count):
        WORD[pairs + PAIR * index] = lists.item(keys, index)
        ITEM[pairs + PAIR * index] = lists.item(items, index)
    try:
        if count < 64:
            _insert_each(pairs, _find_run(pairs, count), count)
        else:
            _merge_runs(pairs, count)
    finally:
        for index in range(count):
            lists.put(items, index, ITEM[pairs + PAIR * index])


@inline
def _less(pairs: int, left: int, right: int) -> int:
    return comparing.less(WORD[pairs + PAIR * left], WORD[pairs + PAIR * right])


@hot
def _reverse(pairs: int, start: int, end: int) -> None:
    for index in range((end - start) >> 1):
        low, high = pairs + PAIR * (start + index), pairs + PAIR * (end - 1 - index)
        WORD[low], ITEM[low], WORD[high], ITEM[high] = WORD[high], ITEM[high], WORD[low], ITEM[low]


@hot
def _end_of_slope(pairs: int, end: int, count: int, descends: int) -> int:
    while end < count and _less(pairs, end, end - 1) == descends:
        end += 1
    return end


@hot
def _find_run(pairs: int, count: int) -> int:
    """How many are in order from the start, once those that descend are turned round."""
    end = _end_of_slope(pairs, min(1, count), count, 0)
    if end == count or (end > 1 and (not DESCENT_HAS_TIES or _less(pairs, 0, end - 1))):
        return end
    if not DESCENT_HAS_TIES:
        end = _end_of_slope(pairs, 2, count, 1)
        _reverse(pairs, 0, end)
        return end
    _reverse(pairs, 0, end)  # each group of ties is turned twice, and so keeps its order
    ties, end = end, end + 1
    while end < count:
        if _less(pairs, end, end - 1):
            _reverse(pairs, ties, end)
            ties = end
        elif _less(pairs, end - 1, end):
            break
        end += 1
    _reverse(pairs, ties, end)
    _reverse(pairs, 0, end)
    return _end_of_slope(pairs, end, count, 0)


@hot
def _insert_each(pairs: int, done: int, count: int) -> None:
    watching.poll()
    for index in range(done, count):
        low, high = 0, index
        while low < high:
            middle = (low + high) >> 1
            if _less(pairs, index, middle):
                high = middle
            else:
                low = middle + 1
        key, item, place = WORD[pairs + PAIR * index], ITEM[pairs + PAIR * index], pairs + PAIR * low
        move(place + PAIR, place, PAIR * (index - low))
        WORD[place], ITEM[place] = key, item


def _merge_runs(pairs: int, count: int) -> None:
    work = heap.allocate(RUNS + RUN * MOST_RUNS, 0)
    SPARE[work], PATIENCE[work] = heap.allocate(PAIR * (count >> 1) + PAIR, 0), STREAK
    halvings = 58 - leading_zeros(count)
    shortest = (count + (1 << halvings) - 1) >> halvings  # from 32 to 64, so that the merges come out even
    done, first, top = 0, work + RUNS, work + RUNS - RUN
    while done < count:
        start = pairs + PAIR * done
        found = _find_run(start, count - done)
        length = max(found, min(shortest, count - done))
        _insert_each(start, found, length)
        if done:
            power = _power(2 * done - COUNT[top], 2 * done + length, count)
            while top > first and POWER[top - RUN] > power:
                top -= RUN
                _merge(work, top)
            POWER[top] = power
        top += RUN
        START[top], COUNT[top] = start, length
        done += length
    while top > first:
        top -= RUN
        if top > first and COUNT[top - RUN] < COUNT[top + RUN]:
            _merge(work, top - RUN)
            move(top, top + RUN, RUN)
        else:
            _merge(work, top)


def _power(left: int, right: int, count: int) -> int:
    """How many halvings of the whole it takes to part the middles of two runs, which are given doubled."""
    power = 1
    while left >= count or right < count:
        if left >= count:
            left, right = left - count, right - count
        left, right, power = 2 * left, 2 * right, power + 1
    return power


@inline
def _precedes(pair: int, key: int, with_ties: int) -> int:
    return not comparing.less(key, WORD[pair]) if with_ties else comparing.less(WORD[pair], key)


@hot
def _gallop(run: int, key: int, with_ties: int, from_start: int) -> int:
    """How many of the run precede the key. It takes doubling strides from one end, and then bisects."""
    pairs, origin, stride = START[run], 0 if from_start else COUNT[run] - 1, 1
    rises = _precedes(pairs + PAIR * origin, key, with_ties)
    low, high = origin + 1 if rises else 0, COUNT[run] if rises else origin
    while low <= (probe := origin + stride if rises else origin - stride) < high:
        if _precedes(pairs + PAIR * probe, key, with_ties):
            low = probe + 1
        else:
            high = probe
        stride = 2 * stride + 1
    while low < high:
        middle = (low + high) >> 1
        if _precedes(pairs + PAIR * middle, key, with_ties):
            low = middle + 1
        else:
            high = middle
    return low


def _merge(work: int, left: int) -> None:
    """With the run after it. The shorter one is set aside, and the merge starts from the end where that leaves room."""
    right = left + RUN
    start, total = START[left], COUNT[left] + COUNT[right]
    in_place = _gallop(left, WORD[START[right]], 1, 1)
    START[left] += PAIR * in_place
    COUNT[left] -= in_place
    if COUNT[left]:
        COUNT[right] = _gallop(right, WORD[START[right] - PAIR], 0, 0)
    if COUNT[left] and COUNT[right]:
        is_upward = IS_UPWARD[work] = COUNT[left] <= COUNT[right]
        aside, staying = left if is_upward else right, right if is_upward else left
        OUT[work] = START[left] if is_upward else START[right] + PAIR * COUNT[right]
        move(SPARE[work], START[aside], PAIR * COUNT[aside])
        START[aside] = SPARE[work]
        try:
            _take(work, staying, 1)
            _interleave(work, left, right)
            _take(work, staying, COUNT[staying])
        finally:
            _take(work, aside, COUNT[aside])
    START[left], COUNT[left] = start, total


@inline
def _next_key(work: int, run: int) -> int:
    return WORD[START[run] if IS_UPWARD[work] else START[run] + PAIR * (COUNT[run] - 1)]


@inline
def _take(work: int, run: int, count: int) -> None:
    COUNT[run] -= count
    if IS_UPWARD[work]:
        move(OUT[work], START[run], PAIR * count)
        OUT[work] += PAIR * count
        START[run] += PAIR * count
    else:
        OUT[work] -= PAIR * count
        move(OUT[work], START[run] + PAIR * COUNT[run], PAIR * count)


@inline
def _is_open(work: int, left: int, right: int) -> int:
    """The last of the run that was set aside is known to come last."""
    return COUNT[left] > IS_UPWARD[work] and COUNT[right] > 1 - IS_UPWARD[work]


@hot
def _interleave(work: int, left: int, right: int) -> None:
    winner = wins = 0
    while _is_open(work, left, right):
        watching.poll()
        if wins >= PATIENCE[work]:
            _take_streaks(work, left, right)
            wins = 0
        else:
            run = right if comparing.less(_next_key(work, right), _next_key(work, left)) == IS_UPWARD[work] else left
            _take(work, run, 1)
            winner, wins = run, wins + 1 if run == winner else 1


def _take_streaks(work: int, left: int, right: int) -> None:
    """For as long as they are long. The longer that is, the sooner the next merge tries it."""
    PATIENCE[work] += 1
    longest = STREAK
    while longest >= STREAK:
        PATIENCE[work] = max(PATIENCE[work] - 1, 1)
        longest = _take_streak(work, left, right)
        if _is_open(work, left, right):
            longest = max(longest, _take_streak(work, right, left))
        if not _is_open(work, left, right):
            return
    PATIENCE[work] += 1


def _take_streak(work: int, run: int, other: int) -> int:
    """And then the one of the other run that ends it."""
    count = _gallop(run, _next_key(work, other), run < other, IS_UPWARD[work])
    if not IS_UPWARD[work]:
        count = COUNT[run] - count
    _take(work, run, count)
    if _is_open(work, min(run, other), max(run, other)):
        _take(work, other, 1)
    return count
