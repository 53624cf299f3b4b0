"""Sorting and searching short vectors. For a long one, NumPy's own code repays the cost of asking."""

from functools import partial

import numpy as np

from clew.compiler.arrays import asking, dtypes, formulas
from clew.compiler.arrays.asking import natively
from clew.compiler.arrays.views import View, for_each
from clew.compiler.arrays.words import Declined, Guard, Variable, Word, loop, repeat
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops.table import rule

LONGEST = 100
_STABLE = ("stable", "mergesort")


def _vector(b: Builder, guard: Guard, array: Value, kind: Value | None) -> View:
    view = View.of(b, array)
    if view.rank != 1 or (kind and kind.constant not in (None, "quicksort", "heapsort", *_STABLE)):
        raise Declined
    guard.require(view.sizes[0] <= LONGEST)
    if view.dtype.kind == "f":
        for_each([view], lambda element: formulas.require_order(guard, element.load(), view.dtype))
    return view


def _sort(keys: View, places: View | None = None) -> None:
    """By insertion, which is stable. `places` gets the position that each key had."""

    def insert(index: Word) -> None:
        key, hole = keys.at(index).load(), Variable(keys.b, index)
        with loop(keys.b) as go_on_if:
            go_on_if((at := hole.get()) > 0)
            go_on_if(dtypes.less(key, keys.at(at - 1).load(), keys.dtype))
            for view in filter(None, (keys, places)):
                view.at(at).store(view.at(at - 1).load())
            hole.set(at - 1)
        keys.at(hole.get()).store(key)
        if places:
            places.at(hole.get()).store(index)

    repeat(keys.sizes[0], insert)


@natively(np.sort, np.ndarray)
def _sorted(b: Builder, guard: Guard, array: Value, /, *, kind: Value | None = None) -> Value:
    result = _vector(b, guard, array, kind).copy()
    _sort(result)
    return result.value()


@rule(np.ndarray.sort, np.ndarray, first=True)
def _sort_in_place(b: Builder, array: Value, /) -> Value:
    def native(one: Value, guard: Guard) -> Value:
        view = _vector(b, guard, one, None)
        guard.require(view.strides[0].differs(0) & bool(view.is_writable))
        _sort(view)
        return b.none

    asking.announce_writes(b, array)
    return b.each(array, lambda one: asking.attempt(b, partial(native, one), np.ndarray.sort, [one]))


@natively([np.argsort, np.ndarray.argsort], np.ndarray)
def _order(b: Builder, guard: Guard, array: Value, /, *, kind: Value | None = None) -> Value:
    keys = _vector(b, guard, array, kind).copy()
    places = View.zeros(b, dtypes.INDEX, keys.sizes)
    _sort(keys, places)
    if not (kind and kind.constant in _STABLE):  # the order of ties then depends on the CPU
        repeat(
            keys.sizes[0] - 1,
            lambda at: guard.require(dtypes.less(keys.at(at).load(), keys.at(at + 1).load(), keys.dtype)),
        )
    return places.value()


@natively([np.searchsorted, np.ndarray.searchsorted], np.ndarray, dtypes.NUMBER)
def _search(b: Builder, guard: Guard, array: Value, value: Value, /, side: Value | None = None) -> Value:
    view = _vector(b, guard, array, None)
    dtype = np.result_type(view.dtype, dtypes.of_number(value))
    if side and side.constant not in ("left", "right"):
        raise Declined
    key, count, last = dtypes.from_number(b, guard, value, dtype), Variable(b, 0), Variable(b, 1)
    formulas.require_order(guard, key, dtype)

    def visit(element: View) -> None:
        word = dtypes.cast(guard, element.load(), view.dtype, dtype)
        is_before = (
            dtypes.less(key, word, dtype) ^ 1 if side and side.constant == "right" else dtypes.less(word, key, dtype)
        )
        guard.require(is_before <= last.get())  # or else it matters how NumPy bisects
        last.set(is_before)
        count.set(count.get() + is_before)

    for_each([view], visit)
    return dtypes.to_scalar(count.get(), dtypes.INDEX)
