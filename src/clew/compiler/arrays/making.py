"""New arrays, copies, and views of another shape."""

from dataclasses import replace
from functools import partial

import numpy as np

from clew.compiler import shapes
from clew.compiler.arrays import asking, dtypes, samples, writing
from clew.compiler.arrays.asking import natively
from clew.compiler.arrays.dtypes import FLOAT64, INT64, Dtype
from clew.compiler.arrays.views import View, product, require_room
from clew.compiler.arrays.words import Declined, Guard, Word, repeat
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import iteration, sequences
from clew.compiler.runtime import primitives

LONGEST_RANGE = 1 << 40  # NumPy finds the length of a range by dividing floats


def _dtype(name: Value | None, default: Dtype) -> Dtype:
    found = dtypes.named_by(name, default)
    assert found is not None
    return found


def integer(b: Builder, guard: Guard, value: Value) -> Word:
    def of(one: Value) -> Value:
        if dtypes.of_number(one).kind not in "iu" or one.shape.cls is np.uint64:
            raise Declined
        return Value(dtypes.from_number(b, guard, one, INT64).operand, shapes.SMALL)

    return Word(b, b.each(value, of).word)


def _sizes(b: Builder, guard: Guard, shape: Value) -> list[Word]:
    if shape.shape.family is not tuple:
        return [integer(b, guard, shape)]
    length = iteration.length(b, shape)
    if not isinstance(length, int) or not length:
        raise Declined
    return [integer(b, guard, item) for item in calls.items_of(b, shape, length)]


def _new(b: Builder, guard: Guard, shape: Value, dtype: Dtype) -> View:
    sizes = _sizes(b, guard, shape)
    require_room(guard, dtype, sizes)
    return View.zeros(b, dtype, sizes)


def _new_like(b: Builder, guard: Guard, model: Value, dtype: Value | None) -> View:
    view = View.of(b, model)
    guard.require(view.is_in_order())
    return View.zeros(b, _dtype(dtype, view.dtype), view.sizes)


def _filled(guard: Guard, view: View, value: Value) -> View:
    writing.fill(view, dtypes.from_number(view.b, guard, value, view.dtype))
    return view


@natively([np.zeros, np.empty])
def _zeros(b: Builder, guard: Guard, shape: Value, dtype: Value | None = None) -> Value:
    return _new(b, guard, shape, _dtype(dtype, FLOAT64)).value()


@natively(np.ones)
def _ones(b: Builder, guard: Guard, shape: Value, dtype: Value | None = None) -> Value:
    return _filled(guard, _new(b, guard, shape, _dtype(dtype, FLOAT64)), b.constant(1)).value()


@natively(np.full)
def _full(b: Builder, guard: Guard, shape: Value, fill_value: Value, dtype: Value | None = None) -> Value:
    return _filled(guard, _new(b, guard, shape, _dtype(dtype, dtypes.of_number(fill_value))), fill_value).value()


@natively([np.zeros_like, np.empty_like], np.ndarray)
def _zeros_like(b: Builder, guard: Guard, model: Value, /, dtype: Value | None = None) -> Value:
    return _new_like(b, guard, model, dtype).result()


@natively(np.ones_like, np.ndarray)
def _ones_like(b: Builder, guard: Guard, model: Value, /, dtype: Value | None = None) -> Value:
    return _filled(guard, _new_like(b, guard, model, dtype), b.constant(1)).result()


@natively(np.full_like, np.ndarray)
def _full_like(b: Builder, guard: Guard, model: Value, /, fill_value: Value, dtype: Value | None = None) -> Value:
    return _filled(guard, _new_like(b, guard, model, dtype), fill_value).result()


@natively(np.arange)
def _arange(b: Builder, guard: Guard, /, *bounds: Value, dtype: Value | None = None) -> Value:
    element, given = _dtype(dtype, INT64), [integer(b, guard, bound) for bound in bounds]
    if not 1 <= len(given) <= 3 or element.kind not in "iu":
        raise Declined
    start, stop, step = [Word(b, 0), *given, Word(b, 1)] if len(given) == 1 else [*given, Word(b, 1)][:3]
    for bound in given:
        guard.require((bound + LONGEST_RANGE).below(2 * LONGEST_RANGE))
    guard.require(step.differs(0))
    for end in (start, start + step, stop):
        dtypes.require_fit(guard, end, INT64, element)
    span = (step < 0).choose(start - stop, stop - start).through(primitives.most, 0)
    count = (span + abs(step) - 1).through(primitives.unsigned_divide, abs(step))
    require_room(guard, element, [count])
    result = View.zeros(b, element, [count])
    repeat(count, lambda index: result.at(index).store(start + index * step))
    return result.value()


# Copies


@natively(np.ndarray.copy, np.ndarray)
def _copy(b: Builder, guard: Guard, array: Value, /) -> Value:
    return View.of(b, array).copy().value()


def _converted(b: Builder, guard: Guard, array: Value, dtype: Value | None) -> Value:
    view = View.of(b, array)
    element = _dtype(dtype, view.dtype)
    guard.require(view.is_in_order())
    if element == view.dtype:
        return replace(view.copy(), dtype=element).result()
    result = View.zeros(b, element, view.sizes)
    writing.copy(guard, result, view)
    return result.result()


natively(np.copy, np.ndarray)(lambda b, guard, array, /: _converted(b, guard, array, None))


@natively(np.ndarray.astype, np.ndarray)
def _as_type(b: Builder, guard: Guard, array: Value, /, dtype: Value) -> Value:
    if dtype.type == shapes.NONE:
        raise Declined
    return _converted(b, guard, array, dtype)


def _from_items(b: Builder, guard: Guard, items: Value, dtype: Value | None) -> Value:
    held = b.held(items)
    found = {dtypes.of_number(b.only(shape)) for shape in held}
    element = dtypes.named_by(dtype, next(iter(found)) if len(found) == 1 else None)
    if element is None:
        raise Declined
    count = Word(b, iteration.length(b, items))

    def copy() -> Value:
        result = View.zeros(b, element, [count])

        def put(index: Word, item: Value) -> Value:
            result.at(index).store(dtypes.from_number(b, guard, item, element))
            return b.none

        repeat(count, lambda index: b.each(iteration.item(b, items, index.operand), partial(put, index)))
        return result.value()

    if (dtype is not None and dtype.type != shapes.NONE) or samples.is_written_out(b, items):
        return copy()
    return b.either((count > 0).operand, copy, lambda: View.zeros(b, FLOAT64, [count]).value())


@natively([np.array, np.asarray], (list, tuple))
def _array(b: Builder, guard: Guard, items: Value, /, dtype: Value | None = None) -> Value:
    return _from_items(b, guard, items, dtype)


@natively(np.array, np.ndarray)
def _array_copy(b: Builder, guard: Guard, array: Value, /, dtype: Value | None = None) -> Value:
    return _converted(b, guard, array, dtype)


natively([np.asarray, np.asanyarray], np.ndarray)(lambda b, guard, array, /: array)


@natively(np.ndarray.tolist, np.ndarray)
def _to_list(b: Builder, guard: Guard, array: Value, /) -> Value:
    def of(view: View) -> Value:
        if not view.rank:
            return dtypes.to_python(view.load(), view.dtype)
        result = asking.with_own_site(b, (view.rank, view.dtype), lambda: sequences.new_list(b))
        repeat(view.sizes[0], lambda index: calls.apply(b, list.append, result, of(view.at(index))))
        return result

    return of(View.of(b, array))


@natively(np.ndarray.item, np.ndarray)
def _item(b: Builder, guard: Guard, array: Value, /) -> Value:
    view = View.of(b, array)
    guard.require(view.count.equals(1))
    return dtypes.to_python(view.load(), view.dtype)


# Other shapes


@natively(np.ndarray.flatten, np.ndarray)
def _flatten(b: Builder, guard: Guard, array: Value, /) -> Value:
    copy = View.of(b, array).copy()
    return View.on(Word(b, copy.base), copy.dtype, [copy.count]).value()


@natively([np.ravel, np.ndarray.ravel], np.ndarray)
def _ravel(b: Builder, guard: Guard, array: Value, /) -> Value:
    view = View.of(b, array)
    is_view = view.is_contiguous() | (view.count <= int(view.rank == 1))
    flat = replace(view, sizes=(view.count,), strides=(Word(b, view.dtype.itemsize),))
    return b.either(is_view.operand, flat.value, lambda: _flatten(b, guard, array))


def _reshaped(guard: Guard, view: View, sizes: list[Word]) -> Value:
    if not view.is_writable:  # a copy would be writable
        raise Declined
    guard.require(view.is_contiguous())
    known = [size for size in sizes if size.operand != -1]
    require_room(guard, view.dtype, known)
    if len(known) == len(sizes) - 1:
        guard.require(product(view.b, known) > 0)
        rest = view.count.through(primitives.unsigned_divide, product(view.b, known))
        sizes = [rest if size.operand == -1 else size for size in sizes]
    guard.require(product(view.b, sizes).equals(view.count) & (len(known) >= len(sizes) - 1))
    return View.in_order(view.base, view.data, view.dtype, sizes).value(may_be_dense=False)


@natively(np.ndarray.reshape, np.ndarray)
def _reshape(b: Builder, guard: Guard, array: Value, first: Value, /, *others: Value) -> Value:
    sizes = [integer(b, guard, size) for size in (first, *others)] if others else _sizes(b, guard, first)
    return _reshaped(guard, View.of(b, array), sizes)


natively(np.reshape, np.ndarray)(lambda b, guard, array, shape, /: _reshape(b, guard, array, shape))
