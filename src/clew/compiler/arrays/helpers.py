"""Calls of the user's `@njit` functions. One on numbers and arrays goes straight to Numba's machine code."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from clew.compiler import jitted, shapes
from clew.compiler.arrays import asking, dtypes, samples
from clew.compiler.arrays.views import View
from clew.compiler.arrays.words import Declined, Guard, Word, when
from clew.compiler.lower import calls, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.lower.calls import Keywords
from clew.compiler.lower.routines import STATE
from clew.compiler.ndarrays import Kind
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops.table import rule
from clew.compiler.runtime import lending, primitives, values
from clew.compiler.runtime.state import SCRATCH, SIZE_CLASSES
from clew.compiler.shapes import Shape

MOST_WORDS = (SIZE_CLASSES - SCRATCH) // 8
_FIX = "take @njit off it, since clew compiles plain functions"


def _typed(
    b: Builder, function: Any, args: Sequence[Value], keywords: tuple[str, ...]
) -> tuple[tuple[Kind, ...], bool]:
    """What it may return, and whether it may write to an array."""
    try:
        combinations, is_incomplete = samples.arguments(b, args, samples.FOR_TYPES)
    except samples.NoSample as error:
        raise Unsupported(f"{function.__name__} is given a {error.args[0].cls.__name__}", _FIX) from None
    kinds, errors, writes = list[Kind](), [], False
    for given in combinations:
        found = jitted.result_type(function, given, keywords)
        if isinstance(found, Exception):
            errors.append(found)
        elif not jitted.kinds_of(found):
            raise Unsupported(f"{function.__name__} returns {found}, which is not in the language", _FIX)
        else:
            kinds += jitted.kinds_of(found)
            writes |= isinstance(jitted.result_type(function, samples.read_only(given), keywords), Exception)
    if not kinds and not is_incomplete:
        lines = re.sub(r"\x1b\[[\d;]*m", "", str(errors[0])).splitlines()
        gist = next((line for line in lines if line and not line.startswith("Failed in")), "")
        raise Unsupported(f"Numba can't compile this call of {function.__name__}: {gist.rstrip('.:')}", _FIX)
    return samples.merged(kinds), writes


def _words(b: Builder, guard: Guard, value: Value) -> tuple[Any, list[Word]]:
    """An argument as a parameter of `jitted.Signature`, and its part of the row."""
    if value.type == shapes.NONE:
        return None, []
    if value.shape.family is not np.ndarray:
        dtype = dtypes.of_number(value)
        return dtype.type, [dtypes.from_number(b, guard, value, dtype)]
    view = View.of(b, value)
    guard.require(view.is_contiguous() & int(view.rank > 0))
    return value.shape.value._replace(is_dense=False), [view.data, *view.sizes]


def _directly(
    b: Builder, function: Any, args: list[Value], names: tuple[str, ...], writes: bool, guard: Guard
) -> Value:
    pairs = [_words(b, guard, arg) for arg in args]
    words = [word for _, some in pairs for word in some]
    signature = jitted.signature(function, tuple(parameter for parameter, _ in pairs), names)
    if signature is None or max(len(words), len(signature.results)) > MOST_WORDS:
        raise Declined
    entrance = asking.constant(b, (function, signature), lambda: jitted.Entrance(function, signature)).value
    cell = b.program.shape(entrance, lambda: Shape(values.SINGLETON, shapes.Static, object, entrance.cell))
    address = partial(Word(b, cell.number).through, lending.first_word)
    when(address().equals(jitted.UNLINKED), lambda: asking.request(b, entrance, [], {}, (Kind(type(None)),)))
    target, row = address(), Word(b, STATE) + SCRATCH
    guard.require(target.differs(jitted.UNFIT))
    for index, word in enumerate(words):
        b.do("store", row.operand, index, word.operand, detail=primitives.WORD)
    has_returned = target.through(lending.call_c, row).equals(0)
    if writes:  # so Python can't make the call again, to learn the exception
        b.unless(has_returned.operand, lambda: b.abandon(f"{function.__name__}, which Numba compiled, raised an error"))
    else:
        guard.require(has_returned)
    items = [
        dtypes.to_python(row.through(primitives.WORD, index), np.dtype(cls))
        for index, cls in enumerate(signature.results)
    ]
    return b.tuple(items) if signature.is_tuple else items[0] if items else b.none


def _call_one(b: Builder, callee: Value, args: list[Value], keywords: Keywords) -> Value:
    function, every, names = callee.shape.value, [*args, *keywords.values()], tuple(keywords)
    for shape in (arg.shape for arg in every):
        if shape.family is shapes.Opaque:
            raise mistakes.opaque(shape)
    kinds, writes = _typed(b, function, every, names)
    b.program.is_final = b.procedure.has_effects = True  # it may print, or draw random numbers
    for arg in every if writes else ():
        asking.announce_writes(b, arg, is_certain=False)
    return asking.attempt(
        b,
        partial(_directly, b, function, every, names, writes),
        jitted.call,
        [callee, *args],
        keywords,
        lambda: asking.request(b, jitted.call, [callee, *args], keywords, kinds),
    )


@rule(jitted.call)
def _call(b: Builder, callee: Value, /, *args: Value, **keywords: Value) -> Value:
    def of(ones: list[Value]) -> Value:
        return _call_one(b, callee, ones[: len(args)], dict(zip(keywords, ones[len(args) :], strict=True)))

    return calls.each_of(b, [*args, *keywords.values()], of)
