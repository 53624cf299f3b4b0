"""Arithmetic on NumPy's scalars.

It is done here while the result plainly fits its class, and by NumPy otherwise, which then wraps, rounds, warns or
raises as it does. A class's hooks differ in one way, which its first release promised: narrow ints and bools count as
int64. A result that NumPy would not give is then kept, with a warning.
"""

import operator
import warnings
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from clew.compiler import parts, shapes
from clew.compiler.ir import Operand
from clew.compiler.lower import boxes, calls, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import attributes, delegation, logic, numbers, wrapping
from clew.compiler.ops.table import ANY, rule
from clew.compiler.ops.wrapping import COMPARISONS, INSTRUCTIONS, is_unsigned
from clew.compiler.runtime import floats, hosted, primitives, scalars
from clew.compiler.shapes import Scalar, Type

NUMERIC = (int, float, bool, Scalar)
WRAP_SETTING = 'for 64-bit ints that wrap around in silence, put arithmetic="wrap" in the class statement'
_TO_INT = "put int(...) around the element"
_SHIFTS = {operator.lshift: primitives.shift_left, operator.rshift: primitives.shift_right}
_OVERFLOWS = {
    operator.add: primitives.add_overflows,
    operator.sub: primitives.subtract_overflows,
    operator.mul: primitives.multiply_overflows,
}
_ON_FLOATS = {
    operator.add: primitives.float_add,
    operator.sub: primitives.float_subtract,
    operator.mul: primitives.float_multiply,
    operator.truediv: primitives.float_divide,
}
_BINARY = (*INSTRUCTIONS, *_SHIFTS, operator.floordiv, operator.mod, operator.truediv, operator.pow)


def _contents(cls: type) -> Type:
    return boxes.contents(cls)


def _scalar(b: Builder, cls: type, word: Operand) -> Value:
    return b.box(cls, Scalar, Value(word, boxes.contents(cls)))


def _plain(b: Builder, value: Value) -> Value:
    return b.get(value, 0) if value.shape.family is Scalar else value


def kind_of(value: Value) -> str:
    return {int: "i", float: "f", bool: "b"}.get(value.shape.cls) or np.dtype(value.shape.cls).kind


def _is_narrow(cls: type) -> bool:
    return issubclass(cls, np.integer) and np.dtype(cls).itemsize < 8


def _all_of(b: Builder, bits: list[Operand]) -> Operand:
    unknown = [bit for bit in bits if not isinstance(bit, int)]
    return (
        0 if 0 in bits else b.run(primitives.likely, reduce(partial(b.run, primitives.both), unknown)) if unknown else 1
    )


def _is_within(b: Builder, number: Operand, least: int, most: int) -> Operand:
    if isinstance(number, int):
        return int(least <= number <= most)
    return b.run(primitives.below, b.run(primitives.subtract, number, least), most - least + 1)


def fits(b: Builder, cls: type, value: Value) -> Operand:
    """Whether an int or a bool is one that the class can hold."""
    limits = np.iinfo(cls)
    if type(value.constant) is int:
        return int(limits.min <= value.constant <= limits.max)
    if kind_of(value) == "b" or (value.shape.cls is cls and not _is_narrow(cls)):
        return 1
    if np.dtype(cls) == np.uint64:
        if shapes.huge in value.type:
            return b.run(scalars.fits_unsigned, value)
        return 1 if is_unsigned(value) else b.run(primitives.less, -1, b.number(value))
    bits = [b.run(scalars.fits_signed, value)] if shapes.huge in value.type else list[Operand]()
    if is_unsigned(value):
        bits.append(b.run(primitives.less, -1, b.number(value)))
    return _all_of(b, [*bits, _is_within(b, b.number(value), limits.min, limits.max) if _is_narrow(cls) else 1])


def _described(b: Builder, value: Value) -> list[Value]:
    cls = np.int64 if b.is_widened and _is_narrow(value.shape.cls) else value.shape.cls
    return [b.constant(cls), _plain(b, value)]


def _by_numpy(b: Builder, function: Any, operands: list[Value], cls: type) -> Value:
    described = [item for value in operands for item in _described(b, value)]
    found = boxes.contents(cls, b.is_widened)
    return b.box(cls, Scalar, delegation.ask(b, hosted.with_numpy, [b.constant(function), *described], found))


def rounded(b: Builder, cls: type, bits: Operand) -> Operand:
    return b.run(primitives.widen_single, b.run(primitives.narrow_to_single, bits)) if cls is np.float32 else bits


def real(b: Builder, value: Value) -> Operand:
    """The bits of the nearest float, unless it is an int past 64 bits."""
    return b.number(value if kind_of(value) == "f" else wrapping.as_float(b, value))


def _is_convertible(b: Builder, cls: type, value: Value) -> Operand:
    """Whether `real`, and then `rounded`, give what NumPy does."""
    if value.shape.family is float and cls is np.float32:
        return b.run(scalars.is_quiet, rounded(b, cls, b.number(value)), b.number(value), 0)
    if value.shape.family is int and type(value.constant) is int:
        return int(abs(value.constant) < 2**53)
    return b.run(floats.is_exact, value) if value.shape.family is int else 1


def converted(b: Builder, cls: type, value: Value, slowly: Callable[[], Value]) -> Operand:
    """The machine number of a value of one group, as an element of this class. `slowly` gives the Python number."""
    kind, given = np.dtype(cls).kind, kind_of(value)

    def checked(bit: Operand, number: Operand) -> Operand:
        word = b.either(bit, lambda: Value(number, shapes.SMALL), lambda: Value(b.number(slowly()), shapes.SMALL))
        return word.word

    if value.shape.cls is cls or (kind == given == "b"):
        return b.number(value)
    if kind == "b":
        return logic.truth(b, _plain(b, value))
    if kind == "f":
        number = rounded(b, cls, real(b, value))
        if b.dialect.wraps or (cls is np.float64 and value.shape.family is not int):
            return number
        is_plain = b.run(floats.is_finite, number) if given == "f" else _is_convertible(b, cls, value)
        return checked(is_plain if cls is np.float64 or value.shape.family is not Scalar or given == "f" else 0, number)
    if given == "f":
        number = b.run(primitives.truncate, b.number(value))
        if b.dialect.wraps:
            return number
        is_modest = b.run(
            primitives.less, b.run(primitives.both, b.number(value), floats.MAGNITUDE), floats.SMALL_LIMIT
        )
        return checked(_all_of(b, [is_modest, fits(b, cls, b.signed(number))]), number)
    return b.number(value) if b.dialect.wraps else checked(fits(b, cls, value), b.number(value))


def as_element(b: Builder, cls: type, value: Value) -> Operand:
    def slowly() -> Value:
        return delegation.ask(b, hosted.as_element, [b.constant(cls), *_described(b, value)], boxes.contents(cls))

    return converted(b, cls, value, slowly)


def _converted(b: Builder, cls: type, value: Value) -> Value:
    return Value(b.plain(cls, as_element(b, cls, value)).word, boxes.contents(cls))


def _construct(cls: type, b: Builder, value: Value, /) -> Value:
    def of(one: Value) -> Value:
        if one.shape.family is Scalar and kind_of(one) in "iu" and issubclass(cls, np.integer):  # a cast
            number = cut(b, cls, b.number(one))
        else:
            number = converted(b, cls, one, lambda: _plain(b, _by_numpy(b, cls, [one], cls)))
        return b.scalar(cls, cut(b, cls, number) if b.dialect.wraps else number)

    return b.each(value, of)


def cut(b: Builder, cls: type, number: Operand) -> Operand:
    """The lowest bits, as an int of this class has them."""
    if not _is_narrow(cls):
        return number
    spare = 64 - 8 * np.dtype(cls).itemsize
    back = primitives.shift_right if issubclass(cls, np.signedinteger) else primitives.unsigned_shift
    return b.run(back, b.run(primitives.shift_left, number, spare), spare)


for _cls in {np.dtype(code).type for code in "?bBhHiIlLqQfd"}:
    rule(_cls, NUMERIC)(partial(_construct, _cls))


# Operators


def _result_class(b: Builder, function: Any, operands: list[Value]) -> type:
    mistakes.raise_if_python_does(b, function, operands, {})
    with warnings.catch_warnings(action="ignore"):
        result = function(*(mistakes.sample(operand.shape) for operand in operands))
    if not (isinstance(result, np.generic) and parts.is_numeric(result.dtype)):
        raise mistakes.unknown_use(function, operands, {})
    return type(result)


def _widened(b: Builder, function: Any, operands: list[Value]) -> list[Value]:
    """Where NumPy would add bools up as `or` does, or refuse them, or refuse a uint64 beside a signed int."""
    kinds = [kind_of(operand) for operand in operands]
    if set(kinds) == {"b"} and function in (operator.add, operator.sub, operator.neg):
        b.note_oddity("NumPy's bools are taken as the numbers 0 and 1 here, and not when interpreted", _TO_INT)
        return [b.scalar(np.int64, b.number(operand)) for operand in operands]
    is_bitwise = function in (*_SHIFTS, operator.and_, operator.or_, operator.xor)
    is_signed = any(kind_of(operand) == "i" and operand.shape.family is Scalar for operand in operands)
    if is_bitwise and is_signed and any(map(is_unsigned, operands)):
        b.note_oddity("a signed element is taken as uint64 here, where NumPy raises a TypeError", _TO_INT)
        return [b.scalar(np.uint64, b.number(operand)) for operand in operands]
    return operands


def _operate(b: Builder, function: Any, operands: list[Value]) -> Value:
    b.program.is_final = True  # NumPy may warn
    operands = _widened(b, function, operands) if b.is_widened else operands
    cls = _result_class(b, function, operands)
    slowly = partial(_by_numpy, b, function, operands, cls)
    has_floats = any(kind_of(operand) == "f" for operand in operands)
    if function in COMPARISONS:
        return _compare_floats(b, function, operands, slowly) if has_floats else _compare_ints(b, function, operands)
    if cls is np.bool_ and function in (operator.and_, operator.or_, operator.xor):
        return b.scalar(cls, b.run(INSTRUCTIONS[function], *map(b.number, operands)))
    if cls is np.bool_ and function is operator.invert:
        return b.scalar(cls, b.negate(b.number(operands[0])))
    if function is operator.pow and operands[1].constant == 2 and issubclass(cls, np.integer) and b.is_widened:
        function, operands = operator.mul, [operands[0]] * 2
    if issubclass(cls, np.integer) and function not in (operator.pow, operator.pos, round):
        return _on_ints(b, function, operands, cls, slowly)
    if issubclass(cls, np.floating) and function not in (operator.pos, round):
        return _on_floats(b, function, operands, cls, slowly)
    if function is operator.pow and b.is_widened and boxes.form_of(cls) == scalars.SIGNED:
        return _power(b, operands, cls, slowly)
    return slowly()


def _compare_ints(b: Builder, function: Any, operands: list[Value]) -> Value:
    left, right = operands
    is_mixed = is_unsigned(left) != is_unsigned(right) and function in (operator.eq, operator.ne)
    others = [operand for operand in operands if not is_unsigned(operand)]
    is_plain = _all_of(b, [fits(b, np.uint64 if is_mixed else np.int64, operand) for operand in others])

    def exactly() -> Value:
        return b.scalar(np.bool_, logic.truth(b, wrapping.exactly(b, function, _plain(b, left), _plain(b, right))))

    if is_mixed and is_plain == 1:
        return b.scalar(np.bool_, COMPARISONS[function](b, left, right))
    return b.either(is_plain, lambda: b.scalar(np.bool_, COMPARISONS[function](b, left, right)), exactly)


def _compare_floats(b: Builder, function: Any, operands: list[Value], slowly: Callable[[], Value]) -> Value:
    cls = np.result_type(*(mistakes.sample(operand.shape) for operand in operands)).type

    def compare() -> Value:
        reals = [numbers.boxed(b, rounded(b, cls, real(b, operand))) for operand in operands]
        if function is operator.ne:
            return b.scalar(np.bool_, b.negate(logic.truth(b, calls.apply(b, operator.eq, *reals))))
        return b.scalar(np.bool_, logic.truth(b, calls.apply(b, function, *reals)))

    return b.either(_all_of(b, [_is_convertible(b, cls, operand) for operand in operands]), compare, slowly)


def _on_floats(b: Builder, function: Any, operands: list[Value], cls: type, slowly: Callable[[], Value]) -> Value:
    def compute() -> Value:
        reals = [rounded(b, cls, real(b, operand)) for operand in operands]
        if function in (operator.neg, abs):
            return b.box(cls, Scalar, calls.apply(b, function, numbers.boxed(b, reals[0])))
        if function in _ON_FLOATS:
            result = rounded(b, cls, b.run(_ON_FLOATS[function], *reals))
            return b.either(b.run(scalars.is_quiet, result, *reals), lambda: b.scalar(cls, result), slowly)
        if cls is np.float32:
            return slowly()
        # Python and NumPy agree on these, for positive numbers of a modest size.
        least, most = floats.as_bits(2.0**-20), floats.as_bits(2.0**40)
        tests = [_is_within(b, reals[0], least, most), _is_within(b, reals[1], least, most)]
        if function is operator.pow:
            tests[1] = _is_within(b, b.run(primitives.both, reals[1], floats.MAGNITUDE), 0, floats.as_bits(16.0))
        plain = [numbers.boxed(b, bits) for bits in reals]
        return b.either(_all_of(b, tests), lambda: b.box(cls, Scalar, calls.apply(b, function, *plain)), slowly)

    return b.either(_all_of(b, [_is_convertible(b, cls, operand) for operand in operands]), compute, slowly)


def _int_result(b: Builder, function: Any, operands: list[Value], cls: type) -> tuple[Operand, Operand]:
    """In 64 bits, and whether NumPy would warn of an overflow of those."""
    first, *others = map(b.number, operands)
    is_uint64 = boxes.form_of(cls) == scalars.UNSIGNED
    if function in (operator.neg, abs):
        result = (
            b.run(primitives.subtract, 0, first) if function is operator.neg else wrapping.magnitude(b, operands[0])
        )
        return result, int(function is not abs) if is_uint64 else b.run(primitives.subtract_overflows, 0, first)
    if function is operator.invert:
        return b.run(primitives.differ, first, -1), 0
    if function in _SHIFTS:
        is_logical = is_uint64 and function is operator.rshift
        return wrapping.shifted(b, primitives.unsigned_shift if is_logical else _SHIFTS[function], first, *others), 0
    if function in (operator.floordiv, operator.mod):
        if is_uint64:
            return b.run(scalars.divide_unsigned, first, *others, int(function is operator.mod)), 0
        return b.run(scalars.modulo if function is operator.mod else scalars.floor_divide, first, *others), 0
    result = b.run(INSTRUCTIONS[function], first, *others)
    if is_uint64 and function in _OVERFLOWS:
        carries = {operator.add: (result, first), operator.sub: (first, *others)}
        if function is operator.mul:
            return result, b.run(primitives.unlike, b.run(primitives.multiply_high, first, *others), 0)
        return result, b.run(primitives.below, *carries[function])
    return result, b.run(_OVERFLOWS[function], first, *others) if function in _OVERFLOWS else 0


def _noting(b: Builder, is_plain: Operand, cause: str, fix: str) -> None:
    def note() -> Value:
        b.note_oddity(cause, fix)
        return b.none

    b.either(is_plain, lambda: b.none, note)


def _keep_wide(b: Builder, cls: type, bits: list[Operand]) -> None:
    cause = f"a value does not fit {np.dtype(cls).name}: it is kept as int64 here, and not when interpreted"
    _noting(b, _all_of(b, bits), cause, _TO_INT)


def _on_ints(b: Builder, function: Any, operands: list[Value], cls: type, slowly: Callable[[], Value]) -> Value:
    pythons = [operand for operand in operands if operand.shape.family is int]
    tests = [fits(b, cls, operand) for operand in pythons]
    if function in (operator.floordiv, operator.mod):
        divisor = b.number(operands[1])
        is_safe = (
            b.run(primitives.unlike, divisor, 0)
            if is_unsigned(operands[1])
            else b.negate(_is_within(b, divisor, -1, 0))
        )
    else:
        is_safe = 1

    def strictly() -> Value:
        result, overflows = _int_result(b, function, operands, cls)
        is_plain = [b.negate(overflows), fits(b, cls, b.signed(result)) if _is_narrow(cls) else 1]
        if function in _SHIFTS and _is_narrow(cls):
            is_plain.append(_is_within(b, b.number(operands[1]), 0, 31))
        return b.either(_all_of(b, is_plain), lambda: b.scalar(cls, result), slowly)

    def widely() -> Value:
        result, overflows = _int_result(b, function, operands, cls)
        if _is_narrow(cls) and function is operator.invert:  # of a value that fits, it is NumPy's
            result = b.run(primitives.select, fits(b, cls, operands[0]), cut(b, cls, result), result)
        elif _is_narrow(cls):
            _keep_wide(b, cls, [*tests, fits(b, cls, b.signed(result))])
        elif boxes.form_of(cls) == scalars.SIGNED:
            _noting(
                b, _all_of(b, [b.negate(overflows)]), "an int64 overflows, and wraps around as in NumPy", WRAP_SETTING
            )
        else:
            _noting(b, _all_of(b, tests), "a negative int is taken as uint64 here, where NumPy raises", WRAP_SETTING)
        return b.scalar(cls, result)

    if not b.is_widened:
        return b.either(_all_of(b, [*tests, is_safe]), strictly, slowly)
    has_64_bits = [fits(b, np.int64, operand) for operand in pythons]
    if boxes.form_of(cls) == scalars.UNSIGNED:
        has_64_bits = [logic.any_of(b, list(pair)) for pair in zip(has_64_bits, tests, strict=True)]
    return b.either(_all_of(b, [*has_64_bits, is_safe]), widely, slowly)


def _power(b: Builder, operands: list[Value], cls: type, slowly: Callable[[], Value]) -> Value:
    base, exponent = operands

    def compute() -> Value:
        whole = wrapping.exactly(b, operator.pow, b.signed(b.number(base)), b.small(b.number(exponent)))
        whole = b.value(whole.word, whole.type & shapes.INT)

        def keep() -> Value:
            if _is_narrow(cls):
                _keep_wide(b, cls, [fits(b, cls, whole)])
            return b.scalar(cls, b.number(whole))

        return b.either(fits(b, np.int64, whole), keep, slowly)

    tests = [fits(b, np.int64, operand) for operand in operands]
    return b.either(_all_of(b, [*tests, _is_within(b, b.number(exponent), 0, 63)]), compute, slowly)


def _operator_rule(keys: list[Any], *patterns: Any) -> None:
    def write(b: Builder, *operands: Value) -> Value:
        if len(operands) != len(patterns):
            raise mistakes.unknown_use(keys[0], operands, {})
        return calls.each_of(b, operands, lambda ones: _operate(b, keys[0], ones))

    rule(keys, *patterns, first=True)(write)


for _function in (*_BINARY, *COMPARISONS):
    _keys = [_function] if _function in COMPARISONS else numbers.with_in_place(_function)
    _operator_rule(_keys + [pow] * (_function is operator.pow), Scalar, NUMERIC)
    _operator_rule(_keys + [pow] * (_function is operator.pow), NUMERIC, Scalar)
for _unary in list[Any]([operator.neg, operator.pos, operator.invert, abs]):
    _operator_rule([_unary], Scalar)


def _truth(b: Builder, value: Value) -> Value:
    if kind_of(value) == "f":
        return calls.apply(b, bool, _plain(b, value))
    return b.boolean(b.number(value) if kind_of(value) == "b" else b.run(primitives.unlike, b.number(value), 0))


rule(logic.TRUTH, Scalar)(lambda b, value, /: b.each(value, partial(_truth, b)))
rule(np.generic.item, Scalar)(lambda b, value: b.each(value, lambda one: b.get(one, 0)))


def _count_bits(b: Builder, value: Value) -> Value:
    return b.small(b.run(primitives.count_ones, wrapping.magnitude(b, value)))


def _measure_bits(b: Builder, value: Value) -> Value:
    if not b.is_widened:
        b.fail(AttributeError, f"'numpy.{value.shape.cls.__name__}' object has no attribute 'bit_length'")
    if not b.dialect.wraps:
        b.note_oddity("NumPy's ints have no bit_length, so this fails when interpreted", _TO_INT)
    return attributes.bound(b, b.constant(int.bit_length), _plain(b, value))


for _cls in {np.dtype(code).type for code in "bBhHiIlLqQ"}:
    rule(_cls.bit_count, Scalar)(lambda b, value, /: b.each(value, partial(_count_bits, b)))
rule((Scalar, "bit_length"), lambda shape: issubclass(shape.cls, np.integer))(_measure_bits)


@rule([operator.eq, operator.ne], ANY, ANY)
def _compare_with_other(b: Builder, left: Value, right: Value) -> Value:
    """Only scalars and arrays come this far. With a sequence, NumPy would make an array."""
    raise mistakes.unknown_use(operator.eq, [left, right], {})


def _with_none(function: Any, b: Builder, left: Value, right: Value) -> Value:
    result = function(np.int64(0), None)
    return b.constant(result) if type(result) is bool else b.scalar(np.bool_, int(result))


for _function in (operator.eq, operator.ne):
    rule(_function, Scalar, type(None), first=True)(partial(_with_none, _function))
    rule(_function, type(None), Scalar, first=True)(partial(_with_none, _function))


@rule(round, Scalar, int, first=True)
def _round(b: Builder, value: Value, digits: Value) -> Value:
    return calls.each_of(b, [value, digits], lambda ones: _operate(b, round, ones))
