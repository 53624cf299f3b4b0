"""`itertools`. As in Python, the combinatorial ones read their input when they are made, and the rest as they go."""

import itertools
import operator
from collections.abc import Iterator
from typing import Any

from clew.compiler.library.intrinsics import matches
from clew.compiler.library.protocols import iterate
from clew.compiler.ops.table import implements


def _pairs(firsts: list[Any], seconds: list[Any]) -> Iterator[tuple[Any, Any]]:
    for first in firsts:
        for second in seconds:
            yield first, second


def _product(pools: list[list[Any]]) -> Iterator[tuple[Any, ...]]:
    if not all(pools):
        return
    places, items = [0] * len(pools), [pool[0] for pool in pools]
    while True:
        yield tuple(items)
        last = len(pools) - 1
        while last >= 0 and places[last] == len(pools[last]) - 1:
            places[last], items[last] = 0, pools[last][0]
            last -= 1
        if last < 0:
            return
        places[last] += 1
        items[last] = pools[last][places[last]]


def _natural(count: int, name: str) -> int:
    if count < 0:
        raise ValueError(name)
    return operator.index(count)


implements(itertools.product)(lambda first, second, /: _pairs(list(first), list(second)))
implements(itertools.product)(
    lambda *iterables, repeat=1: _product(
        [list(iterable) for iterable in iterables] * _natural(repeat, "repeat argument cannot be negative")
    )
)


def _permutations(pool: list[Any], size: int) -> Iterator[tuple[Any, ...]]:
    """The items after each place are kept in their first order, so the results come in dictionary order."""
    if size > len(pool):
        return
    taken = [0] * size  # how many others have had each place, since those before it last changed
    while True:
        yield tuple(pool[:size])
        place = size - 1
        while place >= 0 and place + taken[place] == len(pool) - 1:
            pool.append(pool.pop(place))
            taken[place] = 0
            place -= 1
        if place < 0:
            return
        taken[place] += 1
        other = place + taken[place]
        pool[place], pool[other] = pool[other], pool[place]


@implements(itertools.permutations)
def _all_permutations(iterable: Any, r: int | None = None) -> Iterator[tuple[Any, ...]]:
    pool = list(iterable)
    return _permutations(pool, len(pool) if r is None else _natural(r, "r must be non-negative"))


def _combinations(pool: list[Any], size: int, gap: int) -> Iterator[tuple[Any, ...]]:
    """Each index is at least `gap` more than the one before."""
    places = [gap * index for index in range(size)]
    if places and places[-1] >= len(pool):
        return
    while True:
        yield tuple([pool[place] for place in places])
        last = size - 1
        while last >= 0 and places[last] == len(pool) - 1 - gap * (size - 1 - last):
            last -= 1
        if last < 0:
            return
        places[last] += 1
        for later in range(last + 1, size):
            places[later] = places[later - 1] + gap


implements(itertools.combinations)(
    lambda iterable, r: _combinations(list(iterable), _natural(r, "r must be non-negative"), 1)
)
implements(itertools.combinations_with_replacement)(
    lambda iterable, r: _combinations(list(iterable), _natural(r, "r must be non-negative"), 0)
)
implements(itertools.chain.from_iterable)(lambda iterables, /: (item for items in iterables for item in items))
implements(itertools.chain)(lambda *iterables: (item for items in iterables for item in items))
implements(itertools.compress)(lambda data, selectors: (item for item, wanted in zip(data, selectors) if wanted))  # noqa: B905
implements(itertools.filterfalse)(
    lambda test, items, /: (item for item in items if not (item if test is None else test(item)))
)


@implements(itertools.count)
def _count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


@implements(itertools.repeat)
def _repeat(object: Any, times: int | None = None) -> Iterator[Any]:
    for _ in itertools.count() if times is None else range(times):
        yield object


def _cycle(items: Any) -> Iterator[Any]:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def _accumulate(items: Any, function: Any, initial: Any) -> Iterator[Any]:
    for total in items if initial is None else (initial,):
        yield total
        for item in items:
            total = total + item if function is None else function(total, item)
            yield total
        return


def _slice(items: Any, start: int, stop: int | None, step: int) -> Iterator[Any]:
    index, wanted = 0, start
    while stop is None or index < stop or index < start:
        for item in items:
            if index == wanted:
                wanted += step
                yield item
            break
        else:
            return
        index += 1


@implements(itertools.islice)
def _checked_slice(items: Any, start: int | None, stop: int | None, step: int | None = None, /) -> Iterator[Any]:
    if stop is not None and stop < 0:
        raise ValueError("Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    if start is not None and start < 0:
        raise ValueError("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    if step is not None and step < 1:
        raise ValueError("Step for islice() must be a positive integer or None.")
    return _slice(iterate(items), start or 0, stop, step or 1)


def _pairwise(items: Any) -> Iterator[tuple[Any, Any]]:
    for last in items:
        for item in items:
            yield last, item
            last = item
        return


def _take_while(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


def _drop_while(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            yield item
            yield from items
            return


def _zip_longest(sources: list[Any], fill: Any) -> Iterator[tuple[Any, ...]]:
    while True:
        items, ended = [], 0
        for source in sources:
            for item in source:
                items.append(item)
                break
            else:
                items.append(fill)
                ended += 1
        if ended == len(sources):
            return
        yield tuple(items)


def _groups(items: Any, key: Any) -> Iterator[tuple[Any, Iterator[Any]]]:
    ahead: list[tuple[Any, Any]] = []  # the item that has been read and not yet given out, with its key
    current = [0]

    def look() -> bool:
        if not ahead:
            for item in items:
                ahead.append((item if key is None else key(item), item))
                break
        return bool(ahead)

    def group(number: int, wanted: Any) -> Iterator[Any]:
        while current[0] == number and look() and matches(wanted, ahead[0][0]):
            yield ahead.pop()[1]

    while look():
        wanted = ahead[0][0]
        yield wanted, group(current[0], wanted)
        current[0] += 1
        while look() and matches(wanted, ahead[0][0]):
            ahead.pop()


implements(itertools.cycle)(lambda items, /: _cycle(iterate(items)))
implements(itertools.accumulate)(
    lambda iterable, func=None, *, initial=None: _accumulate(iterate(iterable), func, initial)
)
implements(itertools.islice)(lambda items, stop, /: _checked_slice(items, 0, stop))
implements(itertools.pairwise)(lambda items, /: _pairwise(iterate(items)))
implements(itertools.takewhile)(lambda test, items, /: _take_while(test, iterate(items)))
implements(itertools.dropwhile)(lambda test, items, /: _drop_while(test, iterate(items)))
implements(itertools.zip_longest)(
    lambda *iterables, fillvalue=None: _zip_longest([iterate(iterable) for iterable in iterables], fillvalue)
)
implements(itertools.groupby)(lambda iterable, key=None: _groups(iterate(iterable), key))
