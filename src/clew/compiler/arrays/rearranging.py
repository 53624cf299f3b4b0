"""The same elements in another order: flips and diagonals, which are views, and rolls and joins, which are copies."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from clew.compiler.arrays import dtypes, formulas, writing
from clew.compiler.arrays.asking import natively
from clew.compiler.arrays.making import integer
from clew.compiler.arrays.views import View
from clew.compiler.arrays.words import Declined, Guard, Word
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import iteration
from clew.compiler.runtime import primitives


def _flip(axes: Sequence[int] | None, b: Builder, guard: Guard, array: Value, /) -> Value:
    view = View.of(b, array)
    if view.rank <= max(axes or [0]):
        raise Declined
    guard.require(view.count > 0)
    data, strides = view.data, list(view.strides)
    for axis in axes or range(view.rank):
        data, strides[axis] = data + (view.sizes[axis] - 1) * strides[axis], -strides[axis]
    return replace(view, data=data, strides=tuple(strides)).value(may_be_dense=False)


for _function, _axes in ((np.flip, None), (np.flipud, [0]), (np.fliplr, [1])):
    natively(_function, np.ndarray)(partial(_flip, _axes))


def _diagonal(b: Builder, guard: Guard, array: Value, offset: Value | None) -> View:
    view, shift = View.of(b, array), integer(b, guard, offset) if offset else Word(b, 0)
    if view.rank != 2:
        raise Declined
    guard.require((shift > -view.sizes[0]) & (shift < view.sizes[1]))
    row, column = (-shift).through(primitives.most, 0), shift.through(primitives.most, 0)
    size = (view.sizes[0] - row).through(primitives.least, view.sizes[1] - column)
    data = view.at(row).at(column).data
    return replace(view, data=data, sizes=(size,), strides=(view.strides[0] + view.strides[1],), is_writable=False)


natively(np.diag, np.ndarray)(lambda b, guard, array, /, k=None: _diagonal(b, guard, array, k).value())
natively([np.diagonal, np.ndarray.diagonal], np.ndarray)(
    lambda b, guard, array, /, offset=None: _diagonal(b, guard, array, offset).value()
)


def _joined(guard: Guard, pieces: Sequence[View]) -> Value:
    if any(piece.rank != 1 for piece in pieces):
        raise Declined
    b, dtype = pieces[0].b, np.result_type(*(piece.dtype for piece in pieces))
    result, start = View.zeros(b, dtype, [sum((piece.sizes[0] for piece in pieces), Word(b, 0))]), Word(b, 0)
    for piece in pieces:
        writing.copy(guard, result.part(start, piece.sizes[0]), piece)
        start += piece.sizes[0]
    return result.value()


@natively([np.concatenate, np.hstack], tuple)
def _concatenate(b: Builder, guard: Guard, arrays: Value, /) -> Value:
    length = iteration.length(b, arrays)
    if not isinstance(length, int) or not length:
        raise Declined
    items = calls.items_of(b, arrays, length)
    if any(len(item.type) > 1 for item in items):
        raise Declined
    return _joined(guard, [View.of(b, item) for item in items])


@natively(np.append, np.ndarray)
def _append(b: Builder, guard: Guard, array: Value, more: Value, /) -> Value:
    if more.shape.family is np.ndarray:
        return _joined(guard, [View.of(b, array), View.of(b, more)])
    last = View.zeros(b, dtypes.of_number(more), [Word(b, 1)])
    last.store(dtypes.from_number(b, guard, more, last.dtype))
    return _joined(guard, [View.of(b, array), last])


@natively(np.roll, np.ndarray)
def _roll(b: Builder, guard: Guard, array: Value, /, shift: Value) -> Value:
    view = View.of(b, array)
    if view.rank != 1:
        raise Declined
    guard.require(view.sizes[0] > 0)
    moved = formulas.ARITHMETIC[np.remainder](guard, dtypes.INT64, integer(b, guard, shift), view.sizes[0])
    cut = view.sizes[0] - moved
    return _joined(guard, [view.part(cut, moved), view.part(Word(b, 0), cut)])
