"""`heapq` and `bisect`. The program can look at a heap, so each item must end where Python puts it."""

import bisect
import heapq
from collections.abc import Iterator
from typing import Any

from clew.compiler.library.protocols import iterate
from clew.compiler.ops.table import implements


def _lift(heap: list[Any], top: int, place: int) -> None:
    item = heap[place]
    while place > top and item < heap[parent := (place - 1) >> 1]:
        heap[place], heap[parent] = heap[parent], item
        place = parent


def _sink(heap: list[Any], place: int) -> None:
    """Floyd's way: down to a leaf along the lesser children, and then up again."""
    top, count = place, len(heap)
    while (child := 2 * place + 1) < count:
        if child + 1 < count and not heap[child] < heap[child + 1]:
            child += 1
        heap[place], heap[child] = heap[child], heap[place]
        place = child
    _lift(heap, top, place)


@implements(heapq.heappush, list)
def _push(heap: list[Any], item: Any, /) -> None:
    heap.append(item)
    _lift(heap, 0, len(heap) - 1)


@implements(heapq.heapreplace, list)
def _replace(heap: list[Any], item: Any, /) -> Any:
    if not heap:
        raise IndexError("index out of range")
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


@implements(heapq.heappop, list)
def _pop(heap: list[Any], /) -> Any:
    if not heap:
        raise IndexError("index out of range")
    last = heap.pop()
    return _replace(heap, last) if heap else last


implements(heapq.heappushpop, list)(lambda heap, item, /: _replace(heap, item) if heap and heap[0] < item else item)
implements(heapq.nsmallest)(lambda n, iterable, key=None: sorted(iterable, key=key)[:n] if n > 0 else [])
implements(heapq.nlargest)(lambda n, iterable, key=None: sorted(iterable, key=key, reverse=True)[:n] if n > 0 else [])


@implements(heapq.heapify, list)
def _heapify(heap: list[Any], /) -> None:
    for place in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, place)


def _bisect(items: Any, value: Any, low: int, high: int | None, key: Any, is_right: bool) -> int:
    if low < 0:
        raise ValueError("lo must be non-negative")
    end = len(items) if high is None or high == -1 else high
    while low < end:
        middle = (low + end) >> 1
        item = items[middle] if key is None else key(items[middle])
        if not value < item if is_right else item < value:
            low = middle + 1
        else:
            end = middle
    return low


implements(bisect.bisect_left)(lambda a, x, lo=0, hi=None, *, key=None: _bisect(a, x, lo, hi, key, False))
implements(bisect.bisect_right)(lambda a, x, lo=0, hi=None, *, key=None: _bisect(a, x, lo, hi, key, True))
implements(bisect.insort_left)(
    lambda a, x, lo=0, hi=None, *, key=None: a.insert(_bisect(a, x if key is None else key(x), lo, hi, key, False), x)
)
implements(bisect.insort_right)(
    lambda a, x, lo=0, hi=None, *, key=None: a.insert(_bisect(a, x if key is None else key(x), lo, hi, key, True), x)
)


@implements(heapq.merge)
def _merge(*iterables: Any, key: Any = None, reverse: bool = False) -> Iterator[Any]:
    """The inputs are few, so a scan finds the next. Python too stops calling the key when one input is left."""
    heads = []
    for source in map(iterate, iterables):
        for item in source:
            heads.append((item if key is None else key(item), item, source))
            break
    while len(heads) > 1:
        place = 0
        for other in range(1, len(heads)):
            if heads[place][0] < heads[other][0] if reverse else heads[other][0] < heads[place][0]:
                place = other
        _, item, source = heads[place]
        yield item
        for item in source:
            heads[place] = item if key is None else key(item), item, source
            break
        else:
            del heads[place]
    for _, item, source in heads:
        yield item
        yield from source
