"""Elements as machine words. An int is extended to 64 bits, a bool is 0 or 1, and any float is a double's bits."""

from typing import Any

import numpy as np

from clew.compiler import jitted, parts, shapes
from clew.compiler.arrays.words import Declined, Guard, Word
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import casts, elements
from clew.compiler.runtime import floats, primitives
from clew.compiler.runtime.primitives import Instruction

Dtype = np.dtype[Any]
BOOL, INT64, FLOAT64 = (np.dtype(name) for name in ("bool", "int64", "float64"))
INDEX = np.dtype(np.intp)
NUMBER = (int, float, bool, shapes.Scalar)

_TO_FLOAT = {
    (kind, size): Instruction(f"{sign}itofp i64 {{0}} to {text}")
    for kind, sign in zip("iub", "suu", strict=True)
    for size, text in (
        (4, "float; fpext float $1 to double; bitcast double $2 to i64"),
        (8, "double; bitcast double $1 to i64"),
    )
}


def named_by(value: Value | None, default: Dtype | None) -> Dtype | None:
    """The dtype that an argument stands for."""
    if value is None or value.type == shapes.NONE:
        return default
    name = jitted.number_class(value.constant) or value.constant
    if not (isinstance(name, str | np.dtype) or name in (int, float, bool) or name in np.sctypeDict.values()):
        raise Declined
    try:
        dtype: Dtype = np.dtype(name)
    except TypeError:
        raise Declined from None
    if not parts.is_numeric(dtype):
        raise Declined
    return dtype


def load(address: Word, dtype: Dtype) -> Word:
    return Word(address.b, elements.load(address.b, dtype.type, elements.Place(address.operand)))


def store(address: Word, dtype: Dtype, word: Word) -> None:
    elements.store(address.b, dtype.type, elements.Place(address.operand), word.operand)


def wrapped(word: Word, dtype: Dtype) -> Word:
    """What is left of a result in an element of this type."""
    if dtype.kind == "f":
        return Word(word.b, casts.rounded(word.b, dtype.type, word.operand))
    spare = 64 - 8 * dtype.itemsize
    return word << spare >> spare if dtype.kind == "i" else word & (2 ** (64 - spare) - 1)


def is_finite(word: Word) -> Word:
    return (word & floats.MAGNITUDE) < floats.INFINITY


def is_number(word: Word) -> Word:
    return (word & floats.MAGNITUDE) <= floats.INFINITY


def truth(word: Word, dtype: Dtype) -> Word:
    return word if dtype.kind == "b" else (word & floats.MAGNITUDE if dtype.kind == "f" else word).differs(0)


def less(left: Word, right: Word, dtype: Dtype) -> Word:
    if dtype.kind == "f":
        return left.through(primitives.float_less, right)
    return left < right if dtype.kind == "i" else left.below(right)


def cast(guard: Guard, word: Word, source: Dtype, target: Dtype) -> Word:
    """As `astype` does it."""
    if source == target:
        return word
    if target.kind == "b":
        return truth(word, source)
    if source.kind != "f":
        if target.kind != "f":
            return wrapped(word, target)
        return word if word.operand == 0 else word.through(_TO_FLOAT[source.kind, target.itemsize])
    if target.kind == "f":
        result = wrapped(word, target)
        if target.itemsize < source.itemsize:
            guard.require(is_finite(result) | is_finite(word).equals(0), or_warn=True)
        return result
    limits = np.iinfo(target)
    least, most = (Word(word.b, floats.as_bits(limit)) for limit in (limits.min - 1, min(limits.max + 1, 2**63)))
    guard.require(less(least, word, source) & less(word, most, source), or_warn=True)
    return word.through(primitives.truncate)


def of_number(value: Value) -> Dtype:
    """The dtype that NumPy gives a number that stands alone, if it fits."""
    if value.shape.family not in NUMBER:
        raise Declined
    return np.dtype(value.shape.cls)


def require_fit(guard: Guard, word: Word, source: Dtype, target: Dtype) -> None:
    have, want = np.iinfo(source), np.iinfo(target)
    if have.min < want.min:
        guard.require(word >= want.min)
    if have.max > want.max:
        guard.require(word.below(want.max + 1) if source.kind == "u" else word <= want.max)


def from_number(b: Builder, guard: Guard, value: Value, target: Dtype) -> Word:
    """Only if it is in the target's range, since NumPy's functions differ in what they do with one that is not."""
    source = of_number(value)
    if shapes.huge in value.type:
        guard.require(Word(b, casts.fits(b, np.int64, value)))
    word = Word(b, b.number(value))
    if source.kind in "iu" and target.kind in "iu":
        require_fit(guard, word, source, target)
        return word
    if source.kind in "iu" and target == np.float32:  # or else it matters whether it goes by way of a double
        guard.require((word + 2**53).below(2**54) if source.kind == "i" else word.below(2**53))
    return cast(guard, word, source, target)


def to_store(b: Builder, guard: Guard, value: Value, target: Dtype) -> Word:
    """Where numbers wrap around, it is cut to fit, as it would be for one element."""
    if b.dialect.wraps:
        return Word(b, casts.as_element(b, target.type, value))
    return from_number(b, guard, value, target)


def to_python(word: Word, dtype: Dtype) -> Value:
    return word.b.plain(dtype.type, word.operand)


def to_scalar(word: Word, dtype: Dtype) -> Value:
    return word.b.scalar(dtype.type, word.operand)
