"""Sums, extremes and searches, over a whole array or along an axis."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from clew.compiler import shapes
from clew.compiler.arrays import dtypes, formulas
from clew.compiler.arrays.asking import natively
from clew.compiler.arrays.dtypes import Dtype
from clew.compiler.arrays.views import View, for_each
from clew.compiler.arrays.words import Declined, Guard, Variable, Word, go_to, leave_unless, repeat, when
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.runtime import floats, primitives, vectors

LONGEST_FLOAT_SUM = 4096  # NumPy may add a longer one a buffer at a time

Reduction = Callable[[Guard, View], Word]


def _folded(view: View, first: Word | int, step: Callable[[Word, Word], Word]) -> Word:
    total = Variable(view.b, first)
    for_each([view], lambda element: total.set(step(total.get(), element.load())))
    return total.get()


def count_true(view: View) -> Word:
    return _folded(view, 0, lambda count, word: count + dtypes.truth(word, view.dtype))


def has_any(views: Sequence[View], test: Callable[..., Word]) -> Word:
    b = views[0].b
    found, done = Variable(b, 1), b.new_block()
    for_each(views, lambda *each: leave_unless(test(*each) ^ 1, done))
    found.set(0)
    go_to(b, done)
    return found.get()


def _any(guard: Guard, view: View) -> Word:
    return has_any([view], lambda element: dtypes.truth(element.load(), view.dtype))


def _all(guard: Guard, view: View) -> Word:
    return has_any([view], lambda element: dtypes.truth(element.load(), view.dtype) ^ 1) ^ 1


def _sum(guard: Guard, view: View) -> Word:
    if view.dtype.kind != "f":
        return _folded(view, 0, Word.__add__)
    row = view.flattened(guard)
    guard.require(row.sizes[0] <= LONGEST_FLOAT_SUM)
    total = row.data.through(vectors.float_sum, row.sizes[0], row.strides[0], view.dtype.itemsize)
    guard.require(dtypes.is_finite(total), or_warn=True)
    return total.through(primitives.float_add, 0)  # NumPy starts from 0, so the sum is never -0


def _product(guard: Guard, view: View) -> Word:
    if view.dtype.kind != "f":
        return _folded(view, 1, Word.__mul__)
    return _folded(view.flattened(guard), floats.ONE, partial(formulas.ARITHMETIC[np.multiply], guard, view.dtype))


def _extreme(ufunc: Any, guard: Guard, view: View) -> Word:
    guard.require(view.count > 0)
    return _folded(view, view.load(), partial(formulas.ARITHMETIC[ufunc], guard, view.dtype))


def _place_of_extreme(is_most: bool, guard: Guard, view: View) -> Word:
    """The first, if there are several."""
    guard.require(view.count > 0)
    best, place = Variable(view.b, view.load()), Variable(view.b, 0)

    def step(index: Word, word: Word) -> Word:
        if view.dtype.kind == "f":
            guard.require(dtypes.is_number(word))
        old = best.get()
        is_better = dtypes.less(*((old, word) if is_most else (word, old)), view.dtype)
        best.set(is_better.choose(word, old))
        place.set(is_better.choose(index, place.get()))
        return index + 1

    _folded(view, 0, step)
    return place.get()


def _along(guard: Guard, view: View, axis: int, reduction: Reduction, dtype: Dtype) -> Value:
    """NumPy's order of floats, and of the axes of a larger result, depends on the strides."""
    if view.rank != 2 or view.dtype.kind == "f":
        raise Declined
    rows = view if axis else view.transposed()
    guard.require(rows.sizes[1] > 0)
    result = View.zeros(view.b, dtype, rows.sizes[:1])
    repeat(rows.sizes[0], lambda index: result.at(index).store(reduction(guard, rows.at(index))))
    return result.value()


def _reduce(
    function: Any, reduction: Reduction, b: Builder, guard: Guard, a: Value, axis: Value | None = None
) -> Value:
    view = View.of(b, a)
    sample = np.ones((1,) * view.rank, view.dtype)
    if axis is not None and axis.type != shapes.NONE:
        if type(axis.constant) is not int or not -view.rank <= axis.constant < view.rank:
            raise Declined
        dtype = np.asarray(function(sample, axis.constant)).dtype
        if view.rank > 1:
            return _along(guard, view, axis.constant % view.rank, reduction, dtype)
        return dtypes.to_scalar(reduction(guard, view), dtype)
    result, word = function(sample), reduction(guard, view)
    return word.tagged if type(result) is int else dtypes.to_scalar(word, result.dtype)


_REDUCTIONS: dict[str, Reduction] = {
    "sum": _sum,
    "prod": _product,
    "any": _any,
    "all": _all,
    "min": partial(_extreme, np.minimum),
    "max": partial(_extreme, np.maximum),
    "amin": partial(_extreme, np.minimum),
    "amax": partial(_extreme, np.maximum),
    "argmin": partial(_place_of_extreme, False),
    "argmax": partial(_place_of_extreme, True),
    "count_nonzero": lambda guard, view: count_true(view),
}
for _name, _reduction in _REDUCTIONS.items():
    for _owner in (np, np.ndarray):
        if _function := getattr(_owner, _name, None):
            natively(_function, np.ndarray)(partial(_reduce, _function, _reduction))


@natively(np.flatnonzero, np.ndarray)
def _flat_nonzero(b: Builder, guard: Guard, array: Value, /) -> Value:
    view = View.of(b, array)
    result, found = View.zeros(b, dtypes.INDEX, [count_true(view)]), Variable(b, 0)

    def step(index: Word, word: Word) -> Word:
        def note() -> None:
            result.at(count).store(index)
            found.set(count + 1)

        count = found.get()
        # Another thread may have written to the array since it was counted.
        when(dtypes.truth(word, view.dtype) & (count < result.sizes[0]), note)
        return index + 1

    _folded(view, 0, step)
    return result.value()


@natively([np.nonzero, np.ndarray.nonzero], np.ndarray)
def nonzero(b: Builder, guard: Guard, array: Value, /) -> Value:
    view = View.of(b, array)
    if view.rank not in (1, 2):
        raise Declined
    flat = _flat_nonzero(b, guard, array)
    if view.rank == 1:
        return b.tuple([flat])
    table = _coordinates(View.of(b, flat), view.sizes[1]).transposed()
    return b.tuple(table.at(Word(b, axis)).value() for axis in range(2))


def _coordinates(positions: View, width: Word) -> View:
    """A row and a column for each."""
    b = positions.b
    table = View.zeros(b, dtypes.INDEX, [positions.sizes[0], Word(b, 2)])

    def split(index: Word) -> None:
        for axis, part in enumerate((primitives.unsigned_divide, primitives.unsigned_remainder)):
            table.at(index).at(Word(b, axis)).store(positions.at(index).load().through(part, width))

    repeat(positions.sizes[0], split)
    return table


@natively(np.argwhere, np.ndarray)
def _where_nonzero(b: Builder, guard: Guard, array: Value, /) -> Value:
    """NumPy's is the transpose of an array in C's order."""
    view = View.of(b, array)
    if view.rank != 2:
        raise Declined
    table = _coordinates(View.of(b, _flat_nonzero(b, guard, array)), view.sizes[1])
    return table.transposed().copy().transposed().value(may_be_dense=False)


@natively([np.mean, np.ndarray.mean], np.ndarray)
def _mean(b: Builder, guard: Guard, array: Value, /) -> Value:
    """Ints are added as floats, but no order rounds a sum of few and modest ones."""
    view = View.of(b, array)
    if view.dtype == np.float32 or view.dtype == np.uint64:
        raise Declined
    guard.require((view.count - 1).below(LONGEST_FLOAT_SUM), or_warn=True)
    if view.dtype == np.int64:
        for_each([view], lambda element: guard.require((element.load() + 2**40).below(2**41)))
    total = _sum(guard, view) if view.dtype.kind == "f" else _sum(guard, view).through(primitives.to_float)
    return dtypes.to_scalar(
        total.through(primitives.float_divide, view.count.through(primitives.to_float)), dtypes.FLOAT64
    )


@natively([np.cumsum, np.ndarray.cumsum], np.ndarray)
def _running_sum(b: Builder, guard: Guard, array: Value, /) -> Value:
    view = View.of(b, array)
    if view.dtype.kind == "f":
        raise Declined
    result, total = View.zeros(b, np.ones(1, view.dtype).cumsum().dtype, [view.count]), Variable(b, 0)

    def step(index: Word, word: Word) -> Word:
        total.set(total.get() + word)
        result.at(index).store(total.get())
        return index + 1

    _folded(view, 0, step)
    return result.value()


@natively([np.dot, np.ndarray.dot, operator.matmul], np.ndarray, np.ndarray)
def _dot(b: Builder, guard: Guard, first: Value, second: Value, /) -> Value:
    """Of vectors of ints. The order in which floats are added is that of NumPy's BLAS."""
    left, right = View.of(b, first), View.of(b, second)
    dtype = np.result_type(left.dtype, right.dtype)
    if not left.rank == right.rank == 1 or dtype.kind not in "iu":
        raise Declined
    guard.require(left.sizes[0].equals(right.sizes[0]))
    total = Variable(b, 0)
    for_each([left, right], lambda one, other: total.set(total.get() + one.load() * other.load()))
    return dtypes.to_scalar(dtypes.wrapped(total.get(), dtype), dtype)
