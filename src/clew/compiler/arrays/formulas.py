"""What each ufunc that has native code does to one element. The operands have been cast to the dtype."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from clew.compiler.arrays import dtypes
from clew.compiler.arrays.dtypes import Dtype, is_finite, is_number, less, wrapped
from clew.compiler.arrays.words import Declined, Guard, Word, all_of
from clew.compiler.runtime import floats, primitives

_DIVIDE, _REMAINDER = primitives.arithmetic("sdiv"), primitives.arithmetic("srem")


def _on_floats(instruction: Any, guard: Guard, dtype: Dtype, *operands: Word) -> Word:
    """NumPy warns where a NaN or an infinity first appears. To round a double to a single again changes nothing."""
    result = wrapped(operands[0].through(instruction, *operands[1:]), dtype)
    was_infinite = all_of(result.b, map(is_finite, operands)).equals(0)
    guard.require(is_finite(result) | (is_number(result) & was_infinite), or_warn=True)
    return result


def _arithmetic(
    on_ints: Any, on_bools: Any, on_floats: Any, guard: Guard, dtype: Dtype, left: Word, right: Word
) -> Word:
    if dtype.kind == "f":
        return _on_floats(on_floats, guard, dtype, left, right)
    return wrapped((on_bools if dtype.kind == "b" else on_ints)(left, right), dtype)


def _divide(wants_rest: bool, guard: Guard, dtype: Dtype, left: Word, right: Word) -> Word:
    if dtype.kind == "f":
        raise Declined
    guard.require(right.differs(0), or_warn=True)
    if dtype.kind == "u":
        return left.through(primitives.unsigned_remainder if wants_rest else primitives.unsigned_divide, right)
    guard.require(right.differs(-1) | left.differs(np.iinfo(dtype).min), or_warn=True)
    rest = left.through(_REMAINDER, right)
    is_too_high = rest.differs(0) & ((rest ^ right) < 0)
    return rest + is_too_high.choose(right, 0) if wants_rest else left.through(_DIVIDE, right) - is_too_high


def _shift_left(guard: Guard, dtype: Dtype, left: Word, right: Word) -> Word:
    return right.below(8 * dtype.itemsize).choose(wrapped(left << (right & 63), dtype), 0)


def _shift_right(guard: Guard, dtype: Dtype, left: Word, right: Word) -> Word:
    is_within = right.below(8 * dtype.itemsize)
    if dtype.kind == "i":
        return left >> is_within.choose(right, 63)
    return is_within.choose(left.through(primitives.unsigned_shift, right & 63), 0)


def require_order(guard: Guard, word: Word, dtype: Dtype) -> None:
    """Which NaN or which zero is the greatest depends on the instructions that NumPy uses."""
    if dtype.kind == "f":
        guard.require(is_number(word) & word.differs(~floats.MAGNITUDE))


def _extreme(is_most: bool, guard: Guard, dtype: Dtype, left: Word, right: Word) -> Word:
    require_order(guard, left, dtype)
    require_order(guard, right, dtype)
    return less(left, right, dtype).choose(*((right, left) if is_most else (left, right)))


def _equal(guard: Guard, dtype: Dtype, left: Word, right: Word) -> Word:
    return left.through(primitives.float_equal, right) if dtype.kind == "f" else left.equals(right)


def _at_most(guard: Guard, dtype: Dtype, left: Word, right: Word) -> Word:
    return left.through(primitives.float_at_most, right) if dtype.kind == "f" else less(right, left, dtype) ^ 1


def _negative(guard: Guard, dtype: Dtype, word: Word) -> Word:
    return word ^ ~floats.MAGNITUDE if dtype.kind == "f" else wrapped(-word, dtype)


def _absolute(guard: Guard, dtype: Dtype, word: Word) -> Word:
    return word & floats.MAGNITUDE if dtype.kind == "f" else wrapped(abs(word), dtype) if dtype.kind == "i" else word


def _sign(guard: Guard, dtype: Dtype, word: Word) -> Word:
    if dtype.kind == "f":
        raise Declined
    return (word > 0) - (word < 0) if dtype.kind == "i" else word.differs(0)


def _rounding(instruction: Any, guard: Guard, dtype: Dtype, word: Word) -> Word:
    return word.through(instruction) if dtype.kind == "f" else word


def _float_test(test: Callable[[Word], Word], of_ints: int, guard: Guard, dtype: Dtype, word: Word) -> Word:
    return test(word) if dtype.kind == "f" else Word(word.b, of_ints)


def _logical(function: Any, guard: Guard, dtype: Dtype, left: Word, right: Word) -> Word:
    result: Word = function(dtypes.truth(left, dtype), dtypes.truth(right, dtype))
    return result


_multiply = partial(_arithmetic, operator.mul, operator.and_, primitives.float_multiply)

# These work in the dtype of their result.
ARITHMETIC: dict[Any, Callable[..., Word]] = {
    np.add: partial(_arithmetic, operator.add, operator.or_, primitives.float_add),
    np.subtract: partial(_arithmetic, operator.sub, None, primitives.float_subtract),
    np.multiply: _multiply,
    np.square: lambda guard, dtype, word: _multiply(guard, dtype, word, word),
    np.true_divide: partial(_on_floats, primitives.float_divide),
    np.sqrt: partial(_on_floats, primitives.float_root),
    np.floor_divide: partial(_divide, False),
    np.remainder: partial(_divide, True),
    np.bitwise_and: lambda guard, dtype, left, right: left & right,
    np.bitwise_or: lambda guard, dtype, left, right: left | right,
    np.bitwise_xor: lambda guard, dtype, left, right: left ^ right,
    np.invert: lambda guard, dtype, word: word ^ 1 if dtype.kind == "b" else wrapped(word ^ -1, dtype),
    np.left_shift: _shift_left,
    np.right_shift: _shift_right,
    np.minimum: partial(_extreme, False),
    np.maximum: partial(_extreme, True),
    np.negative: _negative,
    np.positive: lambda guard, dtype, word: word,
    np.absolute: _absolute,
    np.fabs: _absolute,
    np.sign: _sign,
    np.floor: partial(_rounding, primitives.float_floor),
    np.ceil: partial(_rounding, primitives.float_ceiling),
    np.rint: partial(_rounding, primitives.float_round),
}
# These work in the dtype that their operands have in common, and give bools.
TESTS: dict[Any, Callable[..., Word]] = {
    np.equal: _equal,
    np.not_equal: lambda *args: _equal(*args) ^ 1,
    np.less: lambda guard, dtype, left, right: less(left, right, dtype),
    np.greater: lambda guard, dtype, left, right: less(right, left, dtype),
    np.less_equal: _at_most,
    np.greater_equal: lambda guard, dtype, left, right: _at_most(guard, dtype, right, left),
    np.logical_and: partial(_logical, operator.and_),
    np.logical_or: partial(_logical, operator.or_),
    np.logical_xor: partial(_logical, operator.xor),
    np.logical_not: lambda guard, dtype, word: dtypes.truth(word, dtype) ^ 1,
    np.isfinite: partial(_float_test, is_finite, 1),
    np.isnan: partial(_float_test, lambda word: is_number(word) ^ 1, 0),
    np.isinf: partial(_float_test, lambda word: is_number(word) ^ is_finite(word), 0),
}
