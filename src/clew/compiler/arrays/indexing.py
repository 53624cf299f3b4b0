"""Subscripts other than one int for each axis: slices, rows that are assigned, masks, and arrays of indices."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np

from clew.compiler import shapes
from clew.compiler.arrays import asking, dtypes, selecting, writing
from clew.compiler.arrays.views import View
from clew.compiler.arrays.words import Declined, Guard, Word
from clew.compiler.library.arrays import around
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import elements, sequences, wrapping
from clew.compiler.ops.elements import is_index
from clew.compiler.ops.table import ANY, rule
from clew.compiler.runtime import indexing, primitives
from clew.compiler.shapes import Shape

MOST_AXES = 8  # of an array whose rows are assigned


def _is_ellipsis(shape: Shape) -> bool:
    return shape.value is Ellipsis


def _is_basic(shape: Shape) -> bool:
    return is_index(shape) or _is_ellipsis(shape) or shape.family is slice or shape is shapes.none


def _is_compound(shape: Shape) -> bool:
    """Whether the key may be other than ints."""
    if shape.family is tuple:
        return any(part.family is tuple or _is_compound(part) for slot in shape.slots.values() for part in slot.type)
    return _is_ellipsis(shape) or shape.cls in (slice, np.ndarray, list, range, bool, np.bool_, type(None))


def _extent(b: Builder, part: Value, size: Word) -> tuple[Word, Word, Word | int]:
    """The first position, the count and the step."""
    if b.get(part, "step").type == shapes.NONE:
        first, end = _limit(b, part, "start", size, Word(b, 0)), _limit(b, part, "stop", size, size)
        if first.operand == 0:
            return first, end, 1
        return first, (end - first).through(primitives.most, 0), 1
    start, stop, step = (sequences.bound(b, part, name) for name in ("start", "stop", "step"))
    by = Word(b, b.run(indexing.slice_step, step))
    first = Word(b, start.word).through(indexing.slice_start, by, size)
    count = first.through(indexing.slice_count, Word(b, stop.word), by, size)
    return (count > 0).choose(first, 0), count, (count > 1).choose(by, 1)  # a huge step would overflow the stride


def _limit(b: Builder, part: Value, name: str, size: Word, default: Word) -> Word:
    """One end of a slice without a step."""

    def of(given: Value) -> Value:
        if given.type == shapes.NONE:
            return Value(default.operand, shapes.SMALL)
        if is_index(given.shape) and shapes.huge not in given.type and not wrapping.is_unsigned(given):
            at = Word(b, b.number(given))
        else:
            at = Word(b, b.run(indexing.clamp, sequences.bound(b, part, name)))
        from_end = (at + size).through(primitives.most, 0)
        return Value((at < 0).choose(from_end, at.through(primitives.least, size)).operand, shapes.SMALL)

    return Word(b, b.each(b.get(part, name), of).word)


def _view(b: Builder, whole: View, items: Sequence[Value]) -> View:
    used = sum(item.type != shapes.NONE and not _is_ellipsis(item.shape) for item in items)
    axes = list(zip(whole.sizes, whole.strides, strict=True))
    data, axis = whole.data, 0
    kept: list[tuple[Word, Word]] = []
    for item in items:
        if item.type == shapes.NONE:
            kept.append((Word(b, 1), Word(b, 0)))
        elif _is_ellipsis(item.shape):
            kept += axes[axis : axis + whole.rank - used]
            axis += whole.rank - used
        else:
            size, stride = axes[axis]
            if item.shape.family is slice:
                first, count, step = _extent(b, item, size)
                kept.append((count, stride * step))
            else:
                first = Word(b, elements.position_of(b, item, size.operand, axis).word)
            data, axis = data + first * stride, axis + 1
    kept += axes[axis:]
    return replace(whole, data=data, sizes=tuple(size for size, _ in kept), strides=tuple(by for _, by in kept))


def _subscript(
    b: Builder,
    array: Value,
    key: Value,
    basic: Callable[[View, bool], Value],
    advanced: Callable[[Value, Value, list[Value]], Value],
) -> Value:
    """`basic` gets the view, and whether it is one element. `advanced` gets the array, the key and its items."""

    def of(one: Value, whole_key: Value, items: list[Value]) -> Value:
        ellipses = sum(_is_ellipsis(item.shape) for item in items)
        used = sum(item.type != shapes.NONE for item in items) - ellipses
        if not all(_is_basic(item.shape) for item in items) or ellipses > 1 or used > one.shape.value.rank:
            is_tuple = whole_key.shape.family is tuple
            tag = tuple(item.shape for item in items)
            return advanced(one, asking.with_own_site(b, tag, lambda: b.tuple(items)) if is_tuple else whole_key, items)
        view = _view(b, View.of(b, one), items)
        return basic(view, not view.rank and not ellipses)

    def by_key(one: Value, whole_key: Value) -> Value:
        if whole_key.shape.family is not tuple:
            return of(one, whole_key, [whole_key])
        most = one.shape.value.rank + 1
        return calls.each_length(b, whole_key, most, lambda items: calls.each_of(b, items, partial(of, one, whole_key)))

    return calls.each_of(b, [array, key], lambda ones: by_key(*ones))


def _advanced(b: Builder, array: Value, items: Sequence[Value], then: Callable[..., Value], guard: Guard) -> Value:
    """There is native code if the arrays come after the first ints, and before any slice."""
    whole = View.of(b, array)
    first = next((index for index, item in enumerate(items) if not is_index(item.shape)), 0)
    keys = [View.of(b, item) for item in takewhile(lambda item: item.shape.family is np.ndarray, items[first:])]
    rest = items[first + len(keys) :]
    used = sum(key.rank if key.dtype.kind == "b" else 1 for key in keys)
    is_plain = all(is_index(item.shape) or item.shape.family is slice for item in rest)
    if not keys or not is_plain or first + used + len(rest) > whole.rank:
        raise Declined
    everything = calls.apply(b, slice, b.none)
    return then(guard, _view(b, whole, [*items[:first], *[everything] * used, *rest]), keys)


@rule(around)
def _around(b: Builder, array: Value, position: Value) -> Value:
    def of(one: Value) -> Value:
        view, rest = View.of(b, one), Word(b, b.number(position))
        data = view.data
        for size, stride in zip(view.sizes[:0:-1], view.strides[:0:-1], strict=True):
            data += rest.through(primitives.unsigned_remainder, size) * stride
            rest = rest.through(primitives.unsigned_divide, size)
        data += rest * view.strides[0] if view.rank else 0
        return replace(view, data=data, sizes=(Word(b, 1),), strides=(Word(b, view.dtype.itemsize),)).value()

    return b.each(array, of)


@asking.natively([np.take, np.ndarray.take], np.ndarray, np.ndarray)
def _take(b: Builder, guard: Guard, array: Value, indices: Value, /) -> Value:
    whole, key = View.of(b, array), View.of(b, indices)
    if whole.rank != 1 or key.dtype.kind != "i":
        raise Declined
    return selecting.select(guard, whole, [key])


@rule(operator.getitem, np.ndarray, _is_compound, first=True)
def _get(b: Builder, array: Value, key: Value) -> Value:
    return _subscript(
        b,
        array,
        key,
        lambda view, is_element: dtypes.to_scalar(view.load(), view.dtype) if is_element else view.value(),
        lambda one, by, items: asking.attempt(
            b, partial(_advanced, b, one, items, selecting.select), operator.getitem, [one, by]
        ),
    )


def _assign(b: Builder, view: View, value: Value, guard: Guard) -> Value:
    if not view.is_writable:
        raise Declined
    writing.before_writing(view)
    writing.assign(b, guard, view, value)
    return b.none


def _set(b: Builder, array: Value, key: Value, value: Value) -> Value:
    def write(target: Value, by: Value, native: Callable[[Value, Guard], Value]) -> Value:
        return b.each(
            value,
            lambda one: asking.attempt(b, partial(native, one), operator.setitem, [target, by, one], written=target),
        )

    def basic(view: View, is_element: bool) -> Value:
        if is_element and view.is_writable:  # NumPy is stricter about what goes into one element
            row = replace(view, sizes=(Word(b, 1),), strides=(Word(b, 0),)).value()
            return b.split(
                value,
                [shape for shape in value.type if shape.family in dtypes.NUMBER],
                lambda one: calls.apply(b, operator.setitem, row, b.constant(0), one),
                lambda one: asking.ask(b, operator.setitem, [row, b.constant(0), one]),
            )
        return write(view.value(), b.constant(...), partial(_assign, b, view))

    def advanced(target: Value, by: Value, items: list[Value]) -> Value:
        return write(target, by, lambda one, guard: _advanced(b, target, items, partial(selecting.scatter, one), guard))

    return b.split(
        array,
        [shape for shape in array.type if shape.value.is_writable],
        lambda one: _subscript(b, one, key, basic, advanced),
        lambda _: elements.refuse_to_write(b),
    )


def _has_rank(rank: int, shape: Shape) -> bool:
    return shape.family is np.ndarray and shape.value.rank == rank


def _has_fewer(rank: int, shape: Shape) -> bool:
    return is_index(shape) or (shape.family is tuple and shape.value is not None and shape.value < rank)


rule(operator.setitem, np.ndarray, _is_compound, first=True)(_set)
rule(operator.setitem, np.ndarray, ANY, (np.ndarray, list, tuple, range), first=True)(_set)
for _rank in range(2, MOST_AXES + 1):
    rule(operator.setitem, partial(_has_rank, _rank), partial(_has_fewer, _rank), first=True)(_set)


@rule(np.ndarray.fill, np.ndarray, dtypes.NUMBER, first=True)
def _fill(b: Builder, array: Value, value: Value, /) -> Value:
    def of(one: Value, number: Value) -> Value:
        return asking.attempt(b, partial(_assign, b, View.of(b, one), number), np.ndarray.fill, [one, number])

    return calls.each_of(b, [array, value], lambda ones: of(*ones))
