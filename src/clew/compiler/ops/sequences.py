"""Lists, deques, tuples and ranges, and what strings have in common with them."""

import operator
from collections import deque
from functools import partial
from typing import Any

from clew.compiler import shapes
from clew.compiler.ir import Constant, Operand
from clew.compiler.library import intrinsics, protocols
from clew.compiler.lower import calls, words
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import iteration, logic
from clew.compiler.ops.iteration import SEQUENCE
from clew.compiler.ops.table import ANY, rule
from clew.compiler.runtime import comparing, indexing, lists, primitives, sorting, strings, tuples, values, wording
from clew.compiler.shapes import EXTRA, SMALL

NONE = type(None)


def new_list(b: Builder, *items: Value) -> Value:
    result = b.make(list, lists.new, max(len(items), 4), items=shapes.NOTHING.union(*(value.type for value in items)))
    for index, item in enumerate(items):
        b.run(lists.put, result, index, item)
    b.do("store", result.word, len(items), detail=lists.LENGTH)
    return result


def new_slice(b: Builder, *bounds: Value) -> Value:
    return b.record(b.builtin(slice), dict(zip(("start", "stop", "step"), bounds, strict=True)))


rule(list)(lambda b: new_list(b))
rule(tuple)(lambda b: b.tuple([]))
rule(slice)(lambda b, stop: new_slice(b, b.none, stop, b.none))
rule(slice)(lambda b, start, stop, step=None: new_slice(b, start, stop, step or b.none))
rule(len, (*SEQUENCE, dict, set, frozenset))(
    lambda b, items: b.each(items, lambda one: b.small(iteration.length(b, one)))
)


@rule(range, int, int, int)
def _range(b: Builder, *bounds: Value) -> Value:
    if not 1 <= len(bounds) <= 3:
        b.fail(TypeError, wording.message_of(range, *[1] * len(bounds)))
    start, stop, step = (b.constant(0), *bounds, b.constant(1)) if len(bounds) == 1 else (*bounds, b.constant(1))[:3]
    known = None
    if type(step.constant) is int and 0 < abs(step.constant) <= 8:
        known = step.constant, type(start.constant) is int and abs(start.constant) < 2**32
    else:
        b.unless(logic.truth(b, step), lambda: b.fail(ValueError, "range() arg 3 must not be zero"))
    return b.record(b.builtin(range, known), {"start": start, "stop": stop, "step": step})


# Indices


def _position(b: Builder, items: Value, index: Value, message: str) -> Operand:
    return b.run(lists.position, items, index, Constant(message))


@rule(operator.getitem, (list, deque), int)
def _list_item(b: Builder, items: Value, index: Value) -> Value:
    return b.each(
        items,
        lambda one: iteration.item(b, one, _position(b, one, index, f"{one.shape.cls.__name__} index out of range")),
    )


@rule(operator.getitem, tuple, int)
def _tuple_item(b: Builder, items: Value, index: Value) -> Value:
    count, at = iteration.length(b, items), index.constant
    if type(at) is int and isinstance(count, int) and -count <= at < count:
        return calls.tuple_item(b, items, at % count)
    position = b.run(tuples.position, count, index)
    return calls.tuple_item(b, items, at) if type(at) is int and 0 <= at < 2**32 else iteration.item(b, items, position)


rule(operator.getitem, str, int)(lambda b, text, index: iteration.item(b, text, b.run(strings.position, text, index)))


def _assignment_position(b: Builder, items: Value, index: Value) -> Operand:
    return _position(b, items, index, f"{'list assignment' if items.shape.cls is list else 'deque'} index out of range")


def _done(b: Builder, _: object) -> Value:
    return b.none


@rule(operator.setitem, (list, deque), int)
def _set_item(b: Builder, items: Value, index: Value, value: Value) -> Value:
    b.flow(value.type, items)
    return b.each(items, lambda one: _done(b, b.run(lists.put, one, _assignment_position(b, one, index), value)))


@rule(operator.delitem, (list, deque), int)
def _delete_item(b: Builder, items: Value, index: Value) -> Value:
    return b.each(items, lambda one: _done(b, b.run(lists.take, one, _assignment_position(b, one, index))))


# Slices


def bound(b: Builder, part: Value, name: str) -> Value:
    def plain(value: Value) -> Value:
        if not (result := calls.unboxed(b, value)).type <= shapes.INT | shapes.NONE:
            b.fail(TypeError, "slice indices must be integers or None or have an __index__ method")
        return result

    return b.each(b.get(part, name), plain)


def _extent(b: Builder, items: Value, part: Value) -> tuple[Operand, Operand, Operand]:
    """The first position, the count and the step."""
    start, stop, step = (bound(b, part, name) for name in ("start", "stop", "step"))
    size, by = iteration.length(b, items), 1 if step.type == shapes.NONE else b.run(indexing.slice_step, step)
    first = b.run(indexing.slice_start, start, by, size)
    return first, b.run(indexing.slice_count, first, stop, by, size), by


def _new_tuple(b: Builder, word: Operand, items: shapes.Type) -> Value:
    result = b.only(b.builtin(tuple), word)
    b.flow(items, result)
    return result


@rule(operator.getitem, (list, tuple, str), slice)
def _get_slice(b: Builder, items: Value, part: Value) -> Value:
    def cut(one: Value, bounds: Value) -> Value:
        extent = _extent(b, one, bounds)
        if one.shape.family is list:
            return b.make(list, lists.part, one, *extent, items=b.held(one))
        if one.shape.family is tuple:
            return _new_tuple(b, b.run(tuples.part, one, *extent, int(words.is_unique(b.held(one)))), b.held(one))
        return Value(b.run(strings.part, one, *extent), shapes.STR)

    return calls.each_of(b, [items, part], lambda ones: cut(*ones))


@rule(operator.setitem, list, slice)
def _set_slice(b: Builder, items: Value, part: Value, others: Value) -> Value:
    new = calls.apply(b, list, others)
    b.flow(b.held(new), items)
    return b.each(part, lambda one: _done(b, b.run(lists.replace_part, items, *_extent(b, items, one), new)))


rule(operator.delitem, list, slice)(
    lambda b, items, part: b.each(part, lambda one: _done(b, b.run(lists.delete_part, items, *_extent(b, items, one))))
)


# Whole sequences

rule(operator.add, list, list)(
    lambda b, left, right: b.make(list, lists.concatenate, left, right, items=b.held(left) | b.held(right))
)
rule([operator.add, operator.iadd], tuple, tuple)(
    lambda b, left, right: _new_tuple(b, b.run(tuples.concatenate, left, right), b.held(left) | b.held(right))
)
rule([operator.add, operator.iadd], str, str)(
    lambda b, left, right: Value(b.run(strings.concatenate, left, right), shapes.STR)
)


@rule([operator.mul, operator.imul], (tuple, str), int)
@rule(operator.mul, list, int)
def _repeat(b: Builder, items: Value, times: Value) -> Value:
    def of(one: Value) -> Value:
        if one.shape.family is list:
            return b.make(list, lists.repeat, one, times, items=b.held(one))
        if one.shape.family is tuple:
            return _new_tuple(b, b.run(tuples.repeat, one, times), b.held(one))
        return Value(b.run(strings.repeat, one, times), shapes.STR)

    return b.each(items, of)


rule([operator.mul, operator.imul], int, (list, tuple, str))(lambda b, times, items: _repeat(b, items, times))


@rule(intrinsics.joined)
def _joined(b: Builder, first: Value, second: Value) -> Value:
    if any(shape.value is None or shape.value > calls.MOST_SPREAD for shape in first.type | second.type):
        return calls.apply(b, operator.add, first, second)
    return calls.each_length(
        b, first, 0, lambda head: calls.each_length(b, second, 0, lambda tail: b.tuple(head + tail))
    )


rule([list, list.copy], list)(lambda b, items: b.make(list, lists.copy, items, items=b.held(items)))
rule(tuple, list)(lambda b, items: _new_tuple(b, b.run(lists.to_tuple, items), b.held(items)))
rule(tuple, lambda shape: shape.cls is tuple)(lambda b, items: items)


@rule(operator.contains, (list, deque))
def _list_holds(b: Builder, items: Value, value: Value) -> Value:
    held = b.held(items)
    b.demand(values.EQUAL_HOOK, held, value.type)
    return b.boolean(b.run(lists.holds, items, value, int(words.is_unique(held | value.type))))


@rule(operator.contains, lambda shape: shape.cls is tuple and shape.is_given and shape.value is not None)
def _tuple_holds(b: Builder, items: Value, value: Value) -> Value:
    if type(items.constant) is not tuple:
        return calls.apply(b, protocols.search, items, value)

    def trying(rest: tuple[Any, ...]) -> Value:
        if not rest:
            return b.constant(False)
        return b.either(
            logic.truth(b, _matches(b, b.constant(rest[0]), value)), lambda: b.constant(True), lambda: trying(rest[1:])
        )

    return trying(items.constant)


@rule(intrinsics.matches)
def _matches(b: Builder, item: Value, value: Value) -> Value:
    if item.type | value.type <= shapes.INT or item.type | value.type == shapes.STR:
        return calls.apply(b, operator.eq, item, value)
    return b.boolean(logic.equal(b, item, value, comparing.equal_items))


# Changes


def _store(routine: Any, b: Builder, items: Value, value: Value, /) -> Value:
    b.flow(value.type, items)
    return _done(b, b.run(routine, items, value))


def _take(routine: Any, b: Builder, items: Value, /) -> Value:
    return b.value(b.run(routine, items), b.held(items))


rule(list.append, list)(partial(_store, lists.append))
rule(deque.append, deque)(partial(_store, lists.push_right))
rule(deque.appendleft, deque)(partial(_store, lists.push_left))
rule(list.pop, list)(partial(_take, lists.pop))
rule(deque.pop, deque)(partial(_take, lists.pop_right))
rule(deque.popleft, deque)(partial(_take, lists.pop_left))
rule(list.pop, list, int)(lambda b, items, index: b.value(b.run(lists.pop_at, items, index), b.held(items)))
rule([list.clear, deque.clear], (list, deque))(lambda b, items: _done(b, b.run(lists.clear, items)))
rule([list.reverse, deque.reverse], (list, deque))(lambda b, items: _done(b, b.run(lists.reverse, items)))


@rule([list.insert, intrinsics.insert], (list, deque), int)
def _insert(b: Builder, items: Value, index: Value, value: Value) -> Value:
    b.flow(value.type, items)
    return _done(b, b.run(lists.insert, items, index, value))


@rule(list.extend, list, (list, deque))
def _extend(b: Builder, items: Value, more: Value) -> Value:
    b.flow(b.held(more), items)
    return _done(b, b.run(lists.extend, items, more))


@rule(intrinsics.sort_by)
def _sort_by(b: Builder, items: Value, keys: Value) -> Value:
    b.demand(values.LESS, b.held(keys), b.held(keys))
    return _done(b, b.run(sorting.sort, items, keys))


@rule(intrinsics.new_deque, (int, NONE))
def _new_deque(b: Builder, maxlen: Value) -> Value:
    result = b.make(deque, lists.new_deque, maxlen)
    b.flow(maxlen.type, result, EXTRA)
    return result


rule(intrinsics.successor, ANY)(lambda b, count: Value(b.run(primitives.increase, count, 2), SMALL))
