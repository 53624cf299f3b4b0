"""The methods of lists, tuples, deques and ranges."""

import operator
import sys
from collections import deque
from typing import Any

from clew.compiler.library.intrinsics import has_type, insert, matches, new_deque, successor
from clew.compiler.ops.delegation import in_python
from clew.compiler.ops.table import implements

implements(list)(lambda items, /: [item for item in items])  # noqa: C416
implements(tuple)(lambda items, /: tuple(list(items)))  # noqa: C414


@implements(list.extend, list)
def _extend(items: list[Any], more: Any, /) -> None:
    for item in more:
        items.append(item)


@implements(operator.iadd, (list, deque))
def _add_in_place(items: Any, more: Any) -> Any:
    items.extend(more)
    return items


@implements(operator.imul, list, int)
def _repeat_in_place(items: list[Any], times: int) -> list[Any]:
    items[:] = items * times
    return items


@implements([list.count, tuple.count, deque.count], (list, tuple, deque))
def _count(items: Any, value: Any, /) -> int:
    count = 0
    for item in items:
        if matches(item, value):
            count = successor(count)
    return count


@implements([list.index, tuple.index, deque.index], (list, tuple, deque))
def _index(items: Any, value: Any, start: int = 0, stop: int = 2**61, /) -> int:
    index = max(start + len(items), 0) if start < 0 else operator.index(start)
    stop = stop + len(items) if stop < 0 else stop
    while index < stop and index < len(items):
        if matches(items[index], value):
            return index
        index += 1
    raise _not_there(items, value, "index")


NAMES_NO_VALUE = sys.version_info >= (3, 14)


def _not_there(items: Any, value: Any, method: str) -> ValueError:
    kind = "list" if has_type(items, list) else "deque" if has_type(items, deque) else "tuple"
    if NAMES_NO_VALUE or kind == "tuple" or (kind == "list" and method == "remove"):
        return ValueError(f"{kind}.{method}(x): x not in {kind}")
    return ValueError(f"{value!r} is not in {kind}")


@implements([list.remove, deque.remove], (list, deque))
def _remove(items: Any, value: Any, /) -> None:
    for index, item in enumerate(items):
        if matches(item, value):
            del items[index]
            return
    if has_type(items, list):
        raise ValueError("list.remove(x): x not in list")
    raise _not_there(items, value, "remove")


@implements(deque)
def _deque(iterable: Any = (), maxlen: int | None = None) -> deque[Any]:
    items = new_deque(maxlen)
    for item in iterable:
        items.append(item)
    return items


implements(deque.copy, deque)(lambda items, /: deque(items, items.maxlen))
implements(operator.add, deque, deque)(lambda left, right: _add_in_place(left.copy(), right))


@implements(deque.extend, deque)
def _extend_right(items: deque[Any], more: Any, /) -> None:
    for item in list(more) if has_type(more, deque) else more:
        items.append(item)


@implements(deque.extendleft, deque)
def _extend_left(items: deque[Any], more: Any, /) -> None:
    for item in list(more) if has_type(more, deque) else more:
        items.appendleft(item)


@implements(deque.insert, deque)
def _insert(items: deque[Any], index: int, value: Any, /) -> None:
    if len(items) == items.maxlen:
        raise IndexError("deque already at its maximum size")
    insert(items, index, value)


@implements(deque.rotate, deque)
def _rotate(items: deque[Any], steps: int = 1, /) -> None:
    count = len(items)
    steps = steps % count if count > 1 else 0
    if 2 * steps <= count:
        for _ in range(steps):
            items.appendleft(items.pop())
    else:
        for _ in range(count - steps):
            items.append(items.popleft())


def _count_of(span: range) -> int:
    start, stop, step = span.start, span.stop, span.step
    return max((stop - start - 1) // step + 1 if step > 0 else (start - stop - 1) // -step + 1, 0)


@implements(len, range)
def _length(span: range, /) -> int:
    count = _count_of(span)
    return count if count < 2**62 else in_python(len, span, returns=int)


implements([operator.truth, bool], range, first=True)(lambda span, /: _count_of(span) > 0)


@implements(operator.getitem, range, int)
def _range_item(span: range, index: int) -> int:
    count = _count_of(span)
    if not -count <= index < count:
        raise IndexError("range object index out of range")
    return span.start + (index + count if index < 0 else index) * span.step


@implements(operator.getitem, range, slice)
def _range_part(span: range, part: slice) -> range:
    count, step = _count_of(span), 1 if part.step is None else part.step
    if step == 0:
        raise ValueError("slice step cannot be zero")
    low, high = (-1, count - 1) if step < 0 else (0, count)
    start = _clamped(part.start, high if step < 0 else low, count, low, high)
    stop = _clamped(part.stop, low if step < 0 else high, count, low, high)
    return range(span.start + start * span.step, span.start + stop * span.step, span.step * step)


def _clamped(index: int | None, default: int, count: int, low: int, high: int) -> int:
    if index is None:
        return default
    return max(index + count, low) if index < 0 else min(index, high)


@implements(operator.contains, range)
def _range_holds(span: range, value: Any) -> bool:
    if not has_type(value, int, bool):
        return any(number == value for number in span)
    is_between = span.start <= value < span.stop if span.step > 0 else span.stop < value <= span.start
    return bool(is_between and (value - span.start) % span.step == 0)


implements(range.count, range)(lambda span, value, /: int(value in span))
implements(range.index, range)(lambda span, value, /: in_python(range.index, span, value, returns=int))
