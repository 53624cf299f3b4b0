"""Operators on arrays, and ufuncs. Each is one loop, over operands that are broadcast together."""

import operator
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from clew.compiler import ndarrays, parts, shapes
from clew.compiler.arrays import asking, dtypes, reductions, writing
from clew.compiler.arrays.dtypes import Dtype
from clew.compiler.arrays.formulas import ARITHMETIC, TESTS
from clew.compiler.arrays.views import View, for_each, require_room
from clew.compiler.arrays.words import Declined, Guard, Word
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import logic, table
from clew.compiler.ops.table import rule
from clew.compiler.shapes import VARIABLE, Shape

OPERAND = (np.ndarray, *dtypes.NUMBER, list, tuple, range, type(None))
_BINARY = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "truediv": np.true_divide,
    "floordiv": np.floor_divide,
    "mod": np.remainder,
    "pow": np.power,
    "matmul": np.matmul,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "lshift": np.left_shift,
    "rshift": np.right_shift,
}
_OTHERS: dict[Any, Any] = {
    operator.eq: np.equal,
    operator.ne: np.not_equal,
    operator.lt: np.less,
    operator.le: np.less_equal,
    operator.gt: np.greater,
    operator.ge: np.greater_equal,
    pow: np.power,
    divmod: np.divmod,
}
_UNARY: dict[Any, Any] = {
    operator.neg: np.negative,
    operator.pos: np.positive,
    operator.invert: np.invert,
    abs: np.absolute,
}


def _sample(value: Value) -> Any:
    shape = value.shape
    if shape.family is np.ndarray:
        return np.ones(1, shape.value.element)
    dtypes.of_number(value)
    return shape.cls(1)


def _result_dtype(function: Any, operands: Sequence[Value]) -> Dtype:
    given = list(map(_sample, operands))
    try:
        with warnings.catch_warnings(action="error"):
            dtype: Dtype = function(*given).dtype
    except (TypeError, Warning):
        raise Declined from None
    if not parts.is_numeric(dtype):
        raise Declined
    return dtype


def _working_dtype(ufunc: Any, operands: Sequence[Value]) -> Dtype:
    if ufunc in ARITHMETIC:
        return _result_dtype(ufunc, operands)
    given = list(map(_sample, operands))
    common = np.result_type(*given)
    if ufunc not in TESTS or (common.kind == "f" and all(np.asarray(each).dtype.kind != "f" for each in given)):
        raise Declined  # NumPy compares signed with unsigned ints exactly, and not in their common type
    return common


def _broadcast(guard: Guard, views: Sequence[View], dtype: Dtype) -> list[View]:
    """For a new array of this dtype."""
    rank = max(view.rank for view in views)
    sizes = []
    for axis in range(-rank, 0):
        size, *others = (view.sizes[axis] for view in views if view.rank >= -axis)
        for other in others:
            size = size.equals(1).choose(other, size)
        sizes.append(size)
    for view in views:
        guard.require(view.is_in_order())
    if rank > 1 and len(views) > 1:
        require_room(guard, dtype, sizes)
    return [view.spread(guard, sizes) for view in views]


def _reader(
    b: Builder, guard: Guard, operands: Sequence[Value], wanted: Sequence[Dtype]
) -> Callable[[Sequence[View]], list[Word]]:
    """The function takes an element of each array, and gives a word for every operand. Numbers are cast only once."""
    numbers = [
        None if operand.shape.family is np.ndarray else dtypes.from_number(b, guard, operand, dtype)
        for operand, dtype in zip(operands, wanted, strict=True)
    ]

    def read(elements: Sequence[View]) -> list[Word]:
        rest, words = list(elements), []
        for word, dtype in zip(numbers, wanted, strict=True):
            if word is None:
                element = rest.pop(0)
                word = dtypes.cast(guard, element.load(), element.dtype, dtype)
            words.append(word)
        return words

    return read


def _views(b: Builder, operands: Sequence[Value]) -> list[View]:
    views = [View.of(b, operand) for operand in operands if operand.shape.family is np.ndarray]
    if not all(view.rank for view in views):
        raise Declined
    return views


def _mapped(guard: Guard, views: Sequence[View], dtype: Dtype, element: Callable[[Sequence[View]], Word]) -> Value:
    sources = _broadcast(guard, views, dtype)
    result = View.zeros(sources[0].b, dtype, sources[0].sizes)
    for_each([result, *sources], lambda place, *each: place.store(element(each)))
    return result.result()


def _simplified(ufunc: Any, operands: Sequence[Value]) -> tuple[Any, Sequence[Value]]:
    is_square = ufunc is np.power and operands[0].shape.family is np.ndarray and type(operands[1].constant) is int
    if is_square and operands[1].constant == 2 and operands[0].shape.value.element is not np.bool_:
        return np.square, operands[:1]
    return ufunc, operands


def _apply(ufunc: Any, b: Builder, guard: Guard, /, *given: Value) -> Value:
    if len(given) != ufunc.nin:
        raise Declined
    ufunc, operands = _simplified(ufunc, given)
    working, views = _working_dtype(ufunc, operands), _views(b, operands)
    formula, dtype = (ARITHMETIC[ufunc], working) if ufunc in ARITHMETIC else (TESTS[ufunc], dtypes.BOOL)
    read = _reader(b, guard, operands, [working] * len(operands))
    if not views:
        return dtypes.to_scalar(formula(guard, working, *read([])), dtype)
    return _mapped(guard, views, dtype, lambda each: formula(guard, working, *read(each)))


def _update(function: Any, ufunc: Any, b: Builder, left: Value, right: Value, guard: Guard) -> Value:
    if not left.shape.value.is_writable:
        raise Declined
    _result_dtype(function, [left, right])  # the result may not go into the target
    ufunc, operands = _simplified(ufunc, [left, right])
    working, (target, *others) = _working_dtype(ufunc, operands), _views(b, operands)
    read = _reader(b, guard, operands, [working] * len(operands))
    sources = [target, *(other.safe_from(target).spread(guard, target.sizes) for other in others)]

    def element(*each: View) -> Word:
        return dtypes.cast(guard, ARITHMETIC[ufunc](guard, working, *read(each)), working, target.dtype)

    writing.compute(guard, target, sources, element)
    return b.none


def _in_place(function: Any, ufunc: Any, b: Builder, left: Value, right: Value) -> Value:
    def of(ones: list[Value]) -> Value:
        asking.announce_writes(b, ones[0])
        asking.attempt(b, partial(_update, function, ufunc, b, ones[0], ones[1]), ndarrays.Discarding(function), ones)
        return b.none

    calls.each_of(b, [left, right], of)
    return left


def _widen(function: Any, ufunc: Any, b: Builder, left: Value, right: Value, /) -> Value:
    """Where numbers wrap around, a Python number may have been an element, so it must not take an array's dtype."""

    def operate(operands: list[Value]) -> Value:
        return asking.attempt(b, lambda guard: _apply(ufunc, b, guard, *operands), function, operands)

    def of(one: Value) -> Value:
        is_number = one.shape.family in (int, float) and one.constant is VARIABLE and shapes.huge not in one.type
        return b.scalar(np.dtype(one.shape.cls).type, b.number(one)) if is_number else one

    return calls.each_of(b, [left, right], lambda ones: operate(list(map(of, ones))))


def _is_narrow(shape: Shape) -> bool:
    return shape.family is np.ndarray and np.dtype(shape.value.element).itemsize < 8


def _add_operator(function: Any, ufunc: Any) -> None:
    for patterns in ((_is_narrow, (int, float)), ((int, float), _is_narrow)):
        rule((table.WRAPPING, function), *patterns)(partial(_widen, function, ufunc))
    asking.natively(function, OPERAND, np.ndarray)(partial(_apply, ufunc))
    asking.natively(function, np.ndarray, OPERAND)(partial(_apply, ufunc))


for _name, _ufunc in _BINARY.items():
    _function, _in_place_function = getattr(operator, f"__{_name}__"), getattr(operator, f"__i{_name}__")
    _add_operator(_function, _ufunc)
    # A list is left out, since `+=` extends it.
    asking.natively(_in_place_function, (*dtypes.NUMBER, tuple), np.ndarray)(partial(_apply, _ufunc))
    rule(_in_place_function, np.ndarray, OPERAND, first=True)(partial(_in_place, _in_place_function, _ufunc))
for _function, _ufunc in _OTHERS.items():
    _add_operator(_function, _ufunc)
for _function, _ufunc in _UNARY.items():
    asking.natively(_function, np.ndarray)(partial(_apply, _ufunc))
for _ufunc in (*ARITHMETIC, *TESTS):
    asking.natively(_ufunc)(partial(_apply, _ufunc))


@asking.natively(np.where)
def _where(b: Builder, guard: Guard, /, *operands: Value) -> Value:
    if len(operands) == 1:
        return reductions.nonzero(b, guard, *operands)
    if len(operands) != 3 or not (views := _views(b, operands)):
        raise Declined
    dtype = _result_dtype(np.where, operands)
    read = _reader(b, guard, operands, [dtypes.BOOL, dtype, dtype])
    return _mapped(guard, views, dtype, lambda each: Word.choose(*read(each)))


@asking.natively(operator.contains, np.ndarray)
def _contains(b: Builder, guard: Guard, array: Value, value: Value, /) -> Value:
    dtypes.of_number(value)
    working = _working_dtype(np.equal, [array, value])
    read = _reader(b, guard, [array, value], [working] * 2)
    found = reductions.has_any([View.of(b, array)], lambda *each: TESTS[np.equal](guard, working, *read(each)))
    return b.boolean(found.operand)


@asking.natively(np.array_equal, np.ndarray, np.ndarray)
def _are_equal(b: Builder, guard: Guard, left: Value, right: Value, /) -> Value:
    working, views = _working_dtype(np.equal, [left, right]), _views(b, [left, right])
    if views[0].rank != views[1].rank:
        return b.constant(False)
    for size, other in zip(views[0].sizes, views[1].sizes, strict=True):
        guard.require(size.equals(other))
    read = _reader(b, guard, [left, right], [working] * 2)
    differs = reductions.has_any(views, lambda *each: TESTS[np.not_equal](guard, working, *read(each)))
    return b.boolean((differs ^ 1).operand)


@asking.natively(logic.TRUTH, np.ndarray)
def _truth(b: Builder, guard: Guard, array: Value, /) -> Value:
    view = View.of(b, array)
    guard.require(view.count.equals(1))
    return b.boolean(dtypes.truth(view.load(), view.dtype).operand)
