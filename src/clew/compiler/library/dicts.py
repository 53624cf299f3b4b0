"""The methods of dicts and their views, `defaultdict`, `Counter` and `OrderedDict`."""

import operator
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterator
from typing import Any

from clew.compiler.library.intrinsics import (
    defines,
    first_key,
    has_value,
    items_of,
    last_key,
    matches,
    new_dict,
    set_factory,
    values_of,
)
from clew.compiler.library.iterators import standing_for
from clew.compiler.ops.table import implements
from clew.compiler.runtime.wording import message_of


class _View:
    table: Any

    def __init__(self, table: Any) -> None:
        self.table = table

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"{'o' if isinstance(self.table, OrderedDict) else ''}{type(self).__name__}({list(self)!r})"  # type: ignore[call-overload]


class _SetLike(_View):
    """`Any` here is an iterable for the arithmetic, and a set or a view for the comparisons."""

    def __and__(self: Any, other: Any) -> set[Any]:
        if isinstance(other, (set, _KEYS, _ITEMS)) and len(self) <= len(other) - (not isinstance(other, set)):
            return {item for item in self if item in other}
        return {item for item in other if item in self}

    def __or__(self: Any, other: Any) -> set[Any]:
        return set(self).union(other)

    def __ror__(self: Any, other: Any) -> set[Any]:
        return set(other).union(self)

    def __sub__(self: Any, other: Any) -> set[Any]:
        return set(self).difference(other)

    def __rsub__(self: Any, other: Any) -> set[Any]:
        return set(other).difference(self)

    def __xor__(self: Any, other: Any) -> set[Any]:
        return set(self).symmetric_difference(other)

    def __eq__(self: Any, other: Any) -> bool:
        return isinstance(other, _SETS) and len(self) == len(other) and all(item in other for item in self)

    def __le__(self: Any, other: Any) -> bool:
        return (
            len(self) <= len(other) and all(item in other for item in self)
            if isinstance(other, _SETS)
            else NotImplemented
        )

    def __ge__(self: Any, other: Any) -> bool:
        return (
            len(self) >= len(other) and all(item in self for item in other)
            if isinstance(other, _SETS)
            else NotImplemented
        )

    def __lt__(self: Any, other: Any) -> bool:
        return len(self) < len(other) and self <= other if isinstance(other, _SETS) else NotImplemented

    def __gt__(self: Any, other: Any) -> bool:
        return len(self) > len(other) and self >= other if isinstance(other, _SETS) else NotImplemented

    def isdisjoint(self: Any, other: Any) -> bool:
        return not any(item in self for item in other)

    __rand__, __rxor__ = __and__, __xor__


_KEYS: Any = type({}.keys())
_ITEMS: Any = type({}.items())
_SETS: Any = (set, frozenset, _KEYS, _ITEMS)


@standing_for(_KEYS)
class Keys(_SetLike):
    def __iter__(self) -> Any:
        return iter(self.table)

    def __reversed__(self) -> Any:
        return reversed(self.table)

    def __contains__(self, key: Any) -> bool:
        return key in self.table


@standing_for(_ITEMS)
class Items(_SetLike):
    def __iter__(self) -> Iterator[Any]:
        return items_of(self.table)

    def __reversed__(self) -> Iterator[Any]:
        return items_of(self.table, backward=True)

    def __contains__(self, item: Any) -> bool:
        return (
            isinstance(item, tuple)
            and len(item) == 2
            and item[0] in self.table
            and matches(self.table[item[0]], item[1])
        )


@standing_for(type({}.values()))
class Values(_View):
    def __iter__(self) -> Iterator[Any]:
        return values_of(self.table)

    def __reversed__(self) -> Iterator[Any]:
        return values_of(self.table, backward=True)

    def __contains__(self, value: Any) -> bool:
        return has_value(self.table, value)


def _methods(name: str) -> list[Any]:
    return list({getattr(dict, name), getattr(OrderedDict, name)})


implements(_methods("keys"), dict)(lambda table, /: Keys(table))
implements(_methods("values"), dict)(lambda table, /: Values(table))
implements(_methods("items"), dict)(lambda table, /: Items(table))
implements(OrderedDict.__reversed__, dict)(lambda table, /: reversed(table))


NOT_A_PAIR = message_of(dict, [0])


def _put_all(table: Any, source: Any) -> Any:
    if isinstance(source, dict):
        for key, value in items_of(source):
            table[key] = value
        return table
    if defines(source, "keys"):
        for key in source.keys():  # noqa: SIM118
            table[key] = source[key]
        return table
    for index, pair in enumerate(source):
        if not hasattr(pair, "__iter__"):
            raise TypeError(NOT_A_PAIR.replace("#0", f"#{index}"))
        items = pair if isinstance(pair, tuple) else tuple(pair)
        if len(items) != 2:
            raise ValueError(f"dictionary update sequence element #{index} has length {len(items)}; 2 is required")
        table[items[0]] = items[1]
    return table


@implements(_methods("update"), dict)
def _update(table: Any, source: Any, /) -> None:
    _put_all(table, source)


@implements(_methods("update"), dict)
def _update_by_name(table: Any, source: Any = (), /, **named: Any) -> None:
    _put_all(_put_all(table, source), named)


implements(dict)(lambda source, /: _put_all({}, source))
implements(dict)(lambda source, /, **named: _put_all(_put_all({}, source), named))
implements(OrderedDict)(lambda source=(), /, **named: _put_all(_put_all(new_dict(OrderedDict), source), named))
implements(dict.fromkeys)(lambda keys, value=None, /: {key: value for key in keys})  # noqa: C420
implements(OrderedDict.fromkeys)(lambda keys, value=None, /: OrderedDict((key, value) for key in keys))


@implements(_methods("setdefault"), dict)
def _set_default(table: Any, key: Any, default: Any = None, /) -> Any:
    if key not in table:
        table[key] = default
    return table[key]


@implements(_methods("pop"), dict)
def _pop_or(table: Any, key: Any, default: Any, /) -> Any:
    return table.pop(key) if table and key in table else default


@implements(dict.popitem, dict)
def _pop_last(table: Any, /) -> tuple[Any, Any]:
    if not table:
        raise KeyError("popitem(): dictionary is empty")
    key = last_key(table)
    return key, table.pop(key)


@implements(OrderedDict.popitem, dict)
def _pop_an_end(table: Any, /, last: bool = True) -> tuple[Any, Any]:
    if not table:
        raise KeyError("dictionary is empty")
    key = last_key(table) if last else first_key(table)
    return key, table.pop(key)


@implements(OrderedDict.move_to_end, dict)
def _move_to_end(table: Any, /, key: Any, last: bool = True) -> None:
    value, rest = table.pop(key), {} if last else dict(table)
    if not last:
        table.clear()
    table[key] = value
    _put_all(table, rest)


@implements(defaultdict)
def _default_dict(factory: Any = None, source: Any = (), /, **named: Any) -> Any:
    if factory is not None and not callable(factory):
        raise TypeError("first argument must be callable or None")
    table = new_dict(defaultdict)
    set_factory(table, factory)
    return _put_all(_put_all(table, source), named)


# Counter


def _tally(counts: Any, source: Any, sign: int) -> Any:
    if isinstance(source, dict):
        is_empty = not counts
        for key, count in items_of(source):
            counts[key] = counts[key] - count if sign < 0 else count if is_empty else count + counts[key]
    elif source is not None:
        for item in source:
            counts[item] += sign
    return counts


implements(Counter)(lambda source=None, /: _tally(new_dict(Counter), source, 1))
implements(Counter)(lambda source=None, /, **named: _tally(Counter(source), named, 1))
implements(Counter.total, Counter)(lambda counts, /: sum(values_of(counts)))
implements(Counter.elements, Counter)(lambda counts, /: (key for key, count in items_of(counts) for _ in range(count)))


@implements(Counter.update, Counter)
def _count_in(counts: Any, source: Any = None, /, **named: Any) -> None:
    _tally(_tally(counts, source, 1), named, 1)


@implements(Counter.subtract, Counter)
def _count_out(counts: Any, source: Any = None, /, **named: Any) -> None:
    _tally(_tally(counts, source, -1), named, -1)


@implements(operator.delitem, Counter)
def _forget(counts: Any, key: Any) -> None:
    if key in counts:
        counts.pop(key)


@implements(Counter.most_common, Counter)
def _most_common(counts: Any, /, n: int | None = None) -> list[tuple[Any, Any]]:
    ranked = sorted(items_of(counts), key=lambda item: item[1], reverse=True)
    return ranked if n is None else ranked[: max(n, 0)]


def _positive(items: Any) -> Any:
    return _put_all(new_dict(Counter), ((key, count) for key, count in items if count > 0))


def _combined(left: Any, right: Any, combine: Any) -> Any:
    both = [(key, combine(count, right[key])) for key, count in items_of(left)]
    return _positive(both + [(key, combine(0, count)) for key, count in items_of(right) if key not in left])


def _counter_operator(function: Any, in_place: Any, combine: Any) -> None:
    def change(left: Any, right: Any) -> Any:
        result = _combined(left, right, combine)
        left.clear()
        return _put_all(left, result)

    implements(function, Counter, Counter)(lambda left, right: _combined(left, right, combine))
    implements(in_place, Counter, dict)(lambda left, right: change(left, Counter(right)))


_counter_operator(operator.add, operator.iadd, operator.add)
_counter_operator(operator.sub, operator.isub, operator.sub)
_counter_operator(operator.or_, operator.ior, max)
_counter_operator(operator.and_, operator.iand, lambda first, second: first if first < second else second)
implements(operator.pos, Counter)(lambda counts: _positive(items_of(counts)))
implements(operator.neg, Counter)(lambda counts: _positive((key, 0 - count) for key, count in items_of(counts)))


def _all_counts(left: Any, right: Any, relation: Any) -> bool:
    return all(relation(left[key], right[key]) for key in left) and all(
        relation(left[key], right[key]) for key in right
    )


implements(operator.eq, Counter, Counter, first=True)(lambda left, right: _all_counts(left, right, operator.eq))
implements(operator.le, Counter, Counter)(lambda left, right: _all_counts(left, right, operator.le))
implements(operator.ge, Counter, Counter)(lambda left, right: _all_counts(left, right, operator.ge))
implements(operator.lt, Counter, Counter)(lambda left, right: left <= right and left != right)
implements(operator.gt, Counter, Counter)(lambda left, right: left >= right and left != right)


@implements(operator.or_, dict, dict)
def _merged(left: Any, right: Any) -> Any:
    """A defaultdict or an OrderedDict on either side gives its class to the result."""
    like = left if isinstance(left, (defaultdict, OrderedDict)) else right
    if isinstance(like, defaultdict):
        return _put_all(defaultdict(like.default_factory, left), right)
    return _put_all(OrderedDict(left) if isinstance(like, OrderedDict) else dict(left), right)


implements(operator.ior, dict)(_put_all)
