"""The native form of each function in `clew.native.primitives`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_builtin
from numba.extending import intrinsic, models, overload, overload_method, register_model
from numba.np.arrayobj import make_array

from clew.native import primitives
from clew.native.compiler import refusals
from clew.native.primitives import BITS, RANGE, SEQUENCE

WORD = ir.IntType(64)
NO, YES = ir.IntType(1)(0), ir.IntType(1)(1)

NATIVE_FORMS: dict[Any, Any] = {}


def native_form_of(readable: Callable[..., Any]) -> Callable[[Any], Any]:
    def register(native: Any) -> Any:
        NATIVE_FORMS[readable] = intrinsic(native)
        return NATIVE_FORMS[readable]

    return register


def _over_words(result: Any, arguments: tuple[Any, ...], emit: Callable[..., Any]) -> Any:
    """An intrinsic whose arguments are integers, each widened to 64 bits."""
    if not all(isinstance(argument, types.Integer | types.Boolean) for argument in arguments):
        return None
    return result(*[types.int64] * len(arguments)), lambda _, builder, __, words: emit(builder, *words)


class BitsIterator(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("bits iterator", types.int64)


class BitsType(types.SimpleIterableType):
    def __init__(self) -> None:
        super().__init__("bits", BitsIterator())


@register_model(BitsType)
class BitsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: BitsType) -> None:
        super().__init__(manager, kind, WORD)


@register_model(BitsIterator)
class BitsIteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: BitsIterator) -> None:
        super().__init__(manager, kind, [("rest", types.EphemeralPointer(types.int64))])


@lower_builtin("getiter", BitsType)
def _iterate_bits(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.rest = cgutils.alloca_once_value(builder, arguments[0])
    return iterator._getvalue()


@lower_builtin("iternext", BitsIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    rest = context.make_helper(builder, signature.args[0], arguments[0]).rest
    mask = builder.load(rest)
    result.set_valid(builder.icmp_unsigned("!=", mask, WORD(0)))
    result.yield_(builder.cttz(mask, NO))
    builder.store(builder.and_(mask, builder.sub(mask, WORD(1))), rest)


@native_form_of(primitives.bits)
def bits(_: Any, mask: Any) -> Any:
    return _over_words(BitsType(), (mask,), lambda builder, word: word)


@native_form_of(primitives.lowest_bit)
def lowest_bit(_: Any, mask: Any) -> Any:
    return _over_words(types.int64, (mask,), lambda builder, word: builder.cttz(word, YES))


@intrinsic
def _count_ones(_: Any, mask: Any) -> Any:
    if isinstance(mask, BitsType):
        return types.int64(mask), lambda _, builder, __, words: builder.ctpop(words[0])
    return _over_words(types.int64, (mask,), lambda builder, word: builder.ctpop(word))


@intrinsic
def _leading_zeros(_: Any, mask: Any) -> Any:
    return _over_words(types.int64, (mask,), lambda builder, word: builder.ctlz(word, NO))


@overload(len)
def _length_of_bits(values):  # type: ignore[no-untyped-def]
    return (lambda values: _count_ones(values)) if isinstance(values, BitsType) else None


@overload_method(types.Integer, "bit_count")
def _bit_count(number):  # type: ignore[no-untyped-def]
    return lambda number: _count_ones(abs(number))


@overload_method(types.Integer, "bit_length")
def _bit_length(number):  # type: ignore[no-untyped-def]
    return lambda number: 64 - _leading_zeros(abs(number))


@native_form_of(primitives.scramble)
def scramble(_: Any, state: Any, value: Any) -> Any:
    def emit(builder: Any, state: Any, value: Any) -> Any:
        mixed = builder.add(state, builder.mul(builder.add(value, WORD(1)), WORD(primitives.SCRAMBLE_STEP)))
        for shift, factor in primitives.SCRAMBLE_ROUNDS:
            mixed = builder.mul(builder.xor(mixed, builder.lshr(mixed, WORD(shift))), WORD(factor))
        return builder.lshr(builder.xor(mixed, builder.lshr(mixed, WORD(31))), WORD(1))

    return _over_words(types.int64, (state, value), emit)


@native_form_of(primitives.read_shared)
def read_shared(_: Any, words: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(make_array(words)(context, builder, arguments[0]).data, "monotonic", 8)

    return types.int64(words), emit


@native_form_of(primitives.call_native)
def call_native(_: Any, address: Any, array: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = make_array(array)(context, builder, arguments[1]).data
        return builder.call(builder.inttoptr(arguments[0], ir.FunctionType(WORD, [data.type]).as_pointer()), [data])

    return types.int64(types.int64, array), emit


@native_form_of(primitives.rarely)
def rarely(_: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        expect = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(NO.type, [NO.type] * 2), "llvm.expect.i1"
        )
        return builder.call(expect, [arguments[0], NO])

    return types.boolean(types.boolean), emit


def _kind(values: Any) -> int | None:
    values = types.unliteral(values)
    item = values.iterator_type.yield_type if isinstance(values, types.IterableType) else None
    if not isinstance(item, types.Integer | types.Boolean):
        return None
    return RANGE if isinstance(values, types.RangeType) else BITS if isinstance(values, BitsType) else SEQUENCE


@native_form_of(primitives.returned_kind)
def returned_kind(context: Any, function: Any, state: Any) -> Any:
    values = function.get_call_type(context, (state, types.int64), {}).return_type
    if (kind := _kind(values)) is None:
        fix = "return a range, an integer array or clew.bits(mask), and the same kind every time"
        raise refusals.not_integers(function.dispatcher.py_func.__code__, values, fix)
    return types.int64(function, state), lambda *_: WORD(kind)


@native_form_of(primitives.kind_of)
def kind_of(_: Any, values: Any) -> Any:
    return types.int64(values), lambda *_: WORD(_kind(values))


@native_form_of(primitives.span_of)
def span_of(_: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        span = [arguments[0] if isinstance(values, BitsType) else WORD(0), WORD(0), WORD(0)]
        if isinstance(values, types.RangeType):
            parts = context.make_helper(builder, values, arguments[0])
            limits = (parts.start, parts.stop, parts.step)
            span = _span(
                context, builder, *(context.cast(builder, limit, values.dtype, types.int64) for limit in limits)
            )
        return context.make_tuple(builder, signature.return_type, span)

    return types.UniTuple(types.int64, 3)(values), emit


def _span(context: Any, builder: Any, start: Any, stop: Any, step: Any) -> list[Any]:
    with builder.if_then(cgutils.is_null(builder, step), likely=False):
        context.call_conv.return_user_exc(builder, ValueError, ("range() arg 3 must not be zero",))
    falling = cgutils.is_neg_int(builder, step)
    low, high = builder.select(falling, stop, start), builder.select(falling, start, stop)
    stride = builder.select(falling, builder.neg(step), step)
    length = builder.add(builder.udiv(builder.sub(builder.sub(high, low), WORD(1)), stride), WORD(1))
    end = builder.add(start, builder.mul(length, step))
    return [start, builder.select(builder.icmp_signed("<", low, high), end, start), step]


@native_form_of(primitives.copy_first)
def copy_first(_: Any, target: Any, source: Any, length: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        to, origin = (make_array(signature.args[i])(context, builder, arguments[i]) for i in range(2))
        cgutils.raw_memmove(builder, to.data, origin.data, arguments[2], to.itemsize)
        return context.get_dummy_value()

    return types.none(target, source, types.int64), emit


@native_form_of(primitives.copy_words)
def copy_words(_: Any, array: Any, to: Any, start: Any, length: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = make_array(array)(context, builder, arguments[0]).data
        target, source = (builder.gep(data, [offset]) for offset in arguments[1:3])
        cgutils.raw_memcpy(builder, target, source, arguments[3], array.dtype.bitwidth // 8)
        return context.get_dummy_value()

    return types.none(array, *[types.int64] * 3), emit


def _words_of(key: Any) -> list[Any]:
    return list(key) if isinstance(key, types.BaseTuple) else [key]


@native_form_of(primitives.returns_a_key)
def returns_a_key(context: Any, function: Any, state: Any) -> Any:
    key = function.get_call_type(context, (state, types.int64), {}).return_type
    if not all(isinstance(word, types.Integer | types.Boolean) for word in _words_of(key)):
        raise refusals.not_integers(function.dispatcher.py_func.__code__, key, "return an int, or a tuple of ints")
    return types.boolean(function, state), lambda *_: YES


@native_form_of(primitives.put_key)
def put_key(_: Any, table: Any, at: Any, key: Any) -> Any:
    kinds = _words_of(key)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = make_array(table)(context, builder, arguments[0])
        words = cgutils.unpack_tuple(builder, arguments[2]) if isinstance(key, types.BaseTuple) else arguments[2:]
        with builder.if_then(builder.icmp_signed("<=", builder.add(arguments[1], WORD(len(kinds))), array.nitems)):
            for place, (word, kind) in enumerate(zip(words, kinds, strict=True)):
                target = builder.gep(array.data, [builder.add(arguments[1], WORD(place))])
                builder.store(context.cast(builder, word, kind, types.int64), target)
        return WORD(len(kinds))

    return types.int64(table, types.int64, key), emit


def _hash_words(state: int, table: Any, at: int, length: int) -> int:
    for place in range(at, at + length):
        state = scramble(state, table[place])
    return state


NATIVE_FORMS[primitives.hash_words] = _hash_words


def _copy_into(target: Any, start: int, values: Any) -> int:
    for value in values:
        if start == len(target):
            return -1
        target[start] = value
        start += 1
    return start


NATIVE_FORMS[primitives.copy_into] = _copy_into
