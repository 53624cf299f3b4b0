"""The native forms of `clew.native.primitives`, and of the primitives of automatic undo."""

from functools import partial
from typing import Any

import numpy as np

from clew.compiler import shapes
from clew.compiler.infer.demands import KEYED
from clew.compiler.ir import Operand
from clew.compiler.library import searching
from clew.compiler.lower import boxes, calls, options
from clew.compiler.lower.builder import Builder, Change, Value
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import elements, logic, wrapping
from clew.compiler.ops.delegation import delegated
from clew.compiler.ops.elements import Place
from clew.compiler.ops.table import rule
from clew.compiler.runtime import holding, integers, primitives, scalars, spans, trail
from clew.compiler.shapes import SMALL, WORD, Shape, Type
from clew.core.undo.trail import begin_choice, end_choice, take_back
from clew.native import primitives as readable
from clew.native.primitives import BITS, RANGE, SEQUENCE, UNKNOWN
from clew.text import brief

RANGES = "ranges"  # the key of the flag that has those among the options
_SHARED = primitives.Field(0, volatile=True)
_CALL = primitives.Instruction("inttoptr i64 {0} to ptr; call i64 $1(i64 {1})", has_effect=True)


def _word(b: Builder, value: Value) -> Operand:
    """The lowest 64 bits of an int, a bool or the like."""
    return b.each(value, lambda one: Value(b.number(one), SMALL)).word


def _data(b: Builder, array: Value) -> Operand:
    return b.each(array, lambda one: Value(elements.measure(b, one, "data"), SMALL)).word


def _done(b: Builder, _: object) -> Value:
    return b.none


# Bits


def _is_bits(shape: Shape) -> bool:
    return shape.cls is searching.Bits


@rule(readable.bits, wrapping.is_integral)
def _bits(b: Builder, mask: Value) -> Value:
    def of(one: Value) -> Value:
        if shapes.huge not in one.type or b.dialect.wraps:
            return b.signed(b.number(one))
        return Value(b.run(spans.natural, one), shapes.INT)

    is_exact = shapes.huge in mask.type and not b.dialect.wraps
    unsigned = partial(calls.apply, b, readable.bits)
    if is_exact and not mask.type <= shapes.INT:
        return b.each(mask, unsigned)
    return calls.apply(b, searching.Bits, b.each(mask, of))


def _on_mask(b: Builder, mask: Value, exactly: Any, on_word: Any) -> Operand:
    return b.run(exactly, mask) if mask.type == shapes.INT else b.run(on_word, _word(b, mask))


rule(readable.lowest_bit, wrapping.is_integral)(
    lambda b, mask: b.small(_on_mask(b, mask, spans.lowest_bit, primitives.lowest_set))
)
rule(searching.count_of)(lambda b, mask: b.small(_on_mask(b, mask, integers.bit_count, primitives.count_ones)))


@rule(searching.without_lowest)
def _without_lowest(b: Builder, mask: Value) -> Value:
    if mask.type == shapes.INT:
        return Value(b.run(spans.without_lowest, mask), shapes.INT)
    word = _word(b, mask)
    return b.signed(b.run(primitives.both, word, b.run(primitives.subtract, word, 1)))


# Frames


def _kind_flag(b: Builder, kind: int) -> shapes.Slot:
    return b.program.flag((options.OPTIONS, kind))


@rule(readable.known_kind)
def _known_kind(b: Builder) -> Value:
    met = [kind for kind in (RANGE, BITS, SEQUENCE) if b.read(_kind_flag(b, kind))]
    return b.constant(met[0] if len(met) == 1 else UNKNOWN)


@rule(readable.known_step)
def _known_step(b: Builder) -> Value:
    steps = {(shape.value or [0])[0] for shape in b.read(b.program.flag(RANGES))}
    return b.constant(steps.pop() if len(steps) == 1 else 0)


@rule(readable.kind_of)
def _kind_of(b: Builder, given: Value) -> Value:
    def kind(number: int) -> Value:
        b.program.widen(_kind_flag(b, number), shapes.NONE)
        return b.constant(number)

    def of(one: Value) -> Value:
        if not _is_bits(one.shape):
            return kind(RANGE if one.shape.family is range else SEQUENCE)
        mask = b.get(one, "mask")
        fits = b.run(scalars.fits_unsigned, mask) if shapes.huge in mask.type else 1
        return b.either(fits, lambda: kind(BITS), lambda: kind(SEQUENCE))

    return b.each(given, of)


@rule(readable.span_of)
def _span_of(b: Builder, given: Value) -> Value:
    def parts(one: Value) -> Value:
        if _is_bits(one.shape):
            options.offer(b, SMALL)
            return b.tuple([b.signed(b.number(b.get(one, "mask"))), b.constant(0), b.constant(0)])
        return _span_of_range(b, one) if one.shape.family is range else b.value(0, shapes.NOTHING)

    return b.each(given, parts)


def _span_of_range(b: Builder, span: Value) -> Value:
    """Its options are small ints, unless it is known to start where they may not be."""
    b.program.widen(b.program.flag(RANGES), span.type)
    bounds = start, _, _ = [b.get(span, name) for name in ("start", "stop", "step")]
    options.offer(b, WORD if start.type == WORD or options.wraps(b) else SMALL)
    for bound in (bound for bound in bounds if shapes.huge in bound.type):
        b.unless(b.run(scalars.fits_signed, bound), lambda: b.abandon("a range of options goes past 64 bits"))
    first, stop, by = map(b.number, bounds)
    by = (span.shape.value or [by])[0]
    end = b.run(spans.end_of, first, stop, by)
    if options.offered(b) != WORD and any(bound.type != SMALL for bound in bounds):
        b.unless(b.run(spans.is_small, first, end, by), lambda: b.abandon("a range of options goes past 62 bits"))
    return b.tuple([b.signed(first), b.signed(end), b.signed(by)])


@rule(searching.word_for)
def _word_for(b: Builder, option: Value, place: Value, is_from_array: Value) -> Value:
    """The elements of an array become Python's numbers, as they do in its `tolist`."""
    boxed = boxes.scalars_in(option.type) if is_from_array.type == {shapes.true} or options.wraps(b) else ()
    plain = b.split(option, boxed, lambda some: b.each(some, lambda one: b.get(one, 0)), lambda other: other)
    if options.wraps(b) and plain.type <= shapes.INT | shapes.BOOL:
        plain = b.signed(_word(b, plain))
    options.offer(b, plain.type)
    if not options.are_held(b):
        return b.signed(b.number(plain))
    b.note_change(Change(plain.type, holding.before_offering), plain, b.number(place))
    return b.signed(b.run(holding.word_for, plain, b.number(place)))


@rule(readable.copy_path)
def _copy_path(b: Builder, target: Value, source: Value, length: Value) -> Value:
    count, places = _word(b, length), (_data(b, target), _data(b, source))
    if options.are_held(b):
        return _done(b, b.run(holding.copy_path, *places, count))
    return _done(b, b.run(primitives.move, *places, b.run(primitives.multiply, count, 8)))


@rule(readable.as_number)
def _as_number(b: Builder, word: Value) -> Value:
    def of(option: Value) -> Value:
        is_known = option.shape.family is shapes.Instance and not any(
            hasattr(option.shape.cls, name) for name in ("__int__", "__index__")
        )
        return b.constant(0) if is_known else b.signed(b.number(calls.apply(b, searching.number_for, option)))

    return b.each(options.option_of(b, word), of) if options.are_held(b) else word


@rule(readable.as_int)
def _as_int(b: Builder, word: Value) -> Value:
    if not options.are_ints(options.offered(b)):
        raise Unsupported("beam search needs options that are ints", "offer numbers, and look the options up in a list")
    if options.are_held(b):
        b.unless(
            b.negate(b.run(holding.is_handle, b.number(word))),
            lambda: b.abandon("an option is past 62 bits, or only some are NumPy's"),
        )
    return word


# Counts and keys


@rule(readable.as_count)
def _as_count(b: Builder, weight: Value, is_stored: Value) -> Value:
    def of(one: Value) -> Value:
        if not wrapping.is_integral(one.shape):
            if is_stored.constant is not False:
                raise Unsupported("a class with key has a weight that is no int", "return an int from weight")
            return one
        if shapes.huge in one.type or wrapping.is_unsigned(one):
            b.unless(b.run(scalars.fits_signed, calls.unboxed(b, one)), lambda: b.abandon("a weight is past 2**63"))
        return b.signed(b.number(one))

    return b.each(weight, of)


@rule(readable.put_key)
def _put_key(b: Builder, table: Value, at: Value, key: Value, numbering: Value) -> Value:
    lengths = {shape.value if shape.cls is tuple else None for shape in key.type}
    length = lengths.pop() if len(lengths) == 1 else None
    parts = [key] if length is None else calls.items_of(b, key, length)

    def code(part: Value) -> Operand:
        is_word = all(wrapping.is_integral(shape) and shape is not shapes.huge for shape in part.type)
        is_unsigned = [shape.cls is np.uint64 for shape in part.type]
        if is_word and (all(is_unsigned) or not any(is_unsigned) or options.wraps(b)):
            return _word(b, part)
        b.demand(KEYED, part.type, part.type)
        return b.run(holding.code_for, part, _data(b, numbering))

    def store() -> Value:
        for index, part in enumerate(parts):
            elements.store(b, np.int64, Place(_data(b, table), b.run(primitives.add, first, index)), code(part))
        return b.none

    first, room = _word(b, at), elements.measure(b, table, "size 0")
    b.either(b.run(primitives.less, room, b.run(primitives.add, first, len(parts))), lambda: b.none, store)
    return b.constant(len(parts))


# For kernels

delegated(brief, shapes.STR, str)  # for the message of an InputError


@rule(readable.scramble, wrapping.is_integral, wrapping.is_integral)
def _scramble(b: Builder, state: Value, value: Value) -> Value:
    step = b.run(primitives.multiply, b.run(primitives.add, _word(b, value), 1), readable.SCRAMBLE_STEP)
    mixed = b.run(primitives.add, _word(b, state), step)
    for shift, factor in (*readable.SCRAMBLE_ROUNDS, (31, 1)):
        folded = b.run(primitives.differ, mixed, b.run(primitives.unsigned_shift, mixed, shift))
        mixed = b.run(primitives.multiply, folded, factor)
    return b.signed(b.run(primitives.unsigned_shift, mixed, 1))


rule(readable.read_shared)(lambda b, words: b.signed(b.run(_SHARED, _data(b, words))))
rule(readable.call_native)(lambda b, address, array: b.signed(b.run(_CALL, _word(b, address), _data(b, array))))


@rule(readable.rarely)
def _rarely(b: Builder, condition: Value) -> Value:
    bit = logic.truth(b, condition)
    return b.boolean(bit if isinstance(bit, int) else b.run(primitives.unlikely, bit))


@rule(readable.copy_words)
def _copy_words(b: Builder, array: Value, to: Value, start: Value, length: Value) -> Value:
    size, data = np.dtype(array.shape.value.element).itemsize, _data(b, array)
    target, source, count = (b.run(primitives.multiply, _word(b, each), size) for each in (to, start, length))
    places = b.run(primitives.add, data, target), b.run(primitives.add, data, source)
    return _done(b, b.run(primitives.move, *places, count))


# Automatic undo. `passes.changes` decides what goes on the trail.

rule(begin_choice)(lambda b, problem, option: _done(b, b.run(trail.begin)))
rule(end_choice)(lambda b, problem: _done(b, b.run(trail.end)))
rule(take_back)(lambda b, problem: _done(b, b.note_change(Change(Type(), trail.take_back))))
