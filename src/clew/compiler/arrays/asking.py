"""Calls that NumPy itself makes, on compiled code's own arrays. Each costs a few microseconds, and takes the GIL."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from clew.compiler import shapes
from clew.compiler.arrays import samples, views, writing
from clew.compiler.arrays.views import View
from clew.compiler.arrays.words import Declined, Guard, Word, go_to, mark, repeat
from clew.compiler.infer.demands import SHOWN
from clew.compiler.ir import Operand
from clew.compiler.lower import boxes, calls, constants, mistakes
from clew.compiler.lower.builder import Builder, Unreachable, Value
from clew.compiler.lower.calls import NO_KEYWORDS, Keywords
from clew.compiler.ndarrays import COMPLEX, Kind, Request
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import casts, elements, sequences, table
from clew.compiler.runtime import lending, primitives, values
from clew.compiler.shapes import Shape, Type

_UNEXPECTED = "NumPy or Numba returned a type that the call was not compiled for"
_PLAIN_TYPES: dict[type, Type] = {int: shapes.INT, float: shapes.FLOAT, bool: shapes.BOOL, str: shapes.STR}


def ask(b: Builder, function: Any, args: Sequence[Value], keywords: Keywords = NO_KEYWORDS) -> Value:
    every = [*args, *keywords.values()]

    def on_samples(*given: Any) -> Any:
        return function(*given[: len(args)], **dict(zip(keywords, given[len(args) :], strict=True)))

    try:
        found = samples.Findings(b, on_samples, every)
    except samples.NoSample as error:
        shape = error.args[0]
        if shape.family is shapes.Unknown:
            return Value(0, shapes.UNKNOWN)
        raise (
            mistakes.opaque(shape) if shape.family is shapes.Opaque else mistakes.unknown_use(function, args, keywords)
        ) from None
    if b.program.is_kernel and any("read-only" in str(error) for error in found.errors):
        elements.refuse_to_write(b)
    if not found.kinds and found.results and b.is_widened and any(map(_is_byte, args)):  # NumPy gives a float16
        b.note_oddity("a narrow element is taken as int64 here, and not when interpreted", "put int(...) around it")
        wide = [b.scalar(np.int64, b.number(arg)) if _is_byte(arg) else arg for arg in args]
        return calls.call_static(b, function, wide, keywords)
    if not found.kinds and not found.is_incomplete:
        _check_that_it_raises(function, found)
    for position in sorted(found.written):
        announce_writes(b, every[position])
    b.program.is_final = True  # NumPy may warn
    return _as_read(b, request(b, function, args, keywords, found.kinds))


def _is_byte(value: Value) -> bool:
    return len(value.type) == 1 and value.shape.cls in (np.int8, np.uint8, np.bool_)


def _as_read(b: Builder, result: Value) -> Value:
    """Where numbers wrap around, a scalar becomes what an element would."""
    return b.split(
        result,
        boxes.scalars_in(result.type) if b.dialect.wraps else (),
        lambda some: b.each(some, lambda one: elements.as_read(b, one.shape.cls, b.number(one))),
        lambda other: other,
    )


def _check_that_it_raises(function: Any, found: samples.Findings) -> None:
    """The real arguments make the same mistake as the samples if it is in the types, but not if it is in the values."""
    name = mistakes.name_of(function).removeprefix("builtins.")
    if found.results:
        result = found.results[0]
        what = f"an array of {result.dtype}" if type(result) is np.ndarray else f"a {type(result).__name__}"
        raise Unsupported(f"{name} gives {what}, which is not in the language", "keep to ints, floats and bools")
    if not any(isinstance(error, TypeError | IndexError) or "read-only" in str(error) for error in found.errors):
        raise Unsupported(f"the type that {name} gives can't be told from these arguments", mistakes.OUTSIDE)


def announce_writes(b: Builder, value: Value, is_certain: bool = True) -> None:
    """Of an array, or of those in a tuple."""

    def of(one: Value) -> Value:
        if one.shape.family is np.ndarray and one.shape.value.is_writable:
            writing.before_writing(View.of(b, one))
        elif one.shape.family is np.ndarray and b.program.is_kernel and is_certain:
            elements.refuse_to_write(b)
        elif one.shape.family is tuple and any(shape.family in (np.ndarray, tuple) for shape in b.held(one)):
            repeat(
                Word(b, b.emit("length", one.word)),
                lambda index: announce_writes(
                    b, b.value(b.emit("item", one.word, index.operand), b.held(one) - one.type), False
                ),
            )
        return b.none

    b.each(value, of)


def constant(b: Builder, key: Any, make: Callable[[], Any]) -> Shape:
    """An object of the compiler's own, which is stored with the program."""
    return b.program.shape(key, lambda: Shape(values.SINGLETON, shapes.Static, object, make()))


def request(b: Builder, function: Any, args: Sequence[Value], keywords: Keywords, kinds: tuple[Kind, ...]) -> Value:
    details = function, tuple(keywords), kinds
    items = [b.only(constant(b, (Request, *details), lambda: Request(*details))), *args, *keywords.values()]
    for item in items:
        b.demand(SHOWN, item.type)
    call = b.emit("new", *(item.word for item in items), detail=b.builtin(tuple))
    return _decoded(b, b.run(lending.call, call), kinds, ())


def _decoded(b: Builder, pair: Operand, kinds: tuple[Kind, ...], path: tuple[int, ...]) -> Value:
    """See `ndarrays.Request`. The path tells the containers that one operation makes apart."""
    which, contents = b.emit("item", pair, 0), b.emit("item", pair, 1)

    def trying(index: int) -> Value:
        if index == len(kinds):
            b.abandon(_UNEXPECTED)
        is_this = b.run(primitives.same, which, index << 1)
        return b.either(is_this, lambda: _value(b, contents, kinds[index], (*path, index)), lambda: trying(index + 1))

    return trying(0)


def _value(b: Builder, word: Operand, kind: Kind, path: tuple[int, ...]) -> Value:
    if kind.form:
        views.note_making(b)
        numbers = [Value(b.emit("item", word, index), shapes.SMALL) for index in range(1, 2 + 2 * kind.form.rank)]
        return views.record(b, kind.form, b.emit("item", word, 0), numbers)
    if kind.cls in COMPLEX:
        parts = {name: Value(b.emit("item", word, index), shapes.FLOAT) for index, name in enumerate(("real", "imag"))}
        return b.record(constants.complex_shape(b.program, kind.cls), parts)
    if issubclass(kind.cls, np.generic):
        return b.scalar(kind.cls, b.number(Value(word, boxes.contents(kind.cls))))
    if kind.cls is list:
        result = with_own_site(b, path, lambda: sequences.new_list(b))
        repeat(
            Word(b, b.emit("length", word)),
            lambda index: calls.apply(
                b, list.append, result, _decoded(b, b.emit("item", word, index.operand), kind.parts[0], path)
            ),
        )
        return result
    if not issubclass(kind.cls, tuple):
        return b.value(word, _PLAIN_TYPES.get(kind.cls, shapes.NONE))
    items = [_decoded(b, b.emit("item", word, index), part, (*path, index)) for index, part in enumerate(kind.parts)]
    if kind.cls is tuple:
        return with_own_site(b, path, lambda: b.tuple(items))
    named = b.program.shape(kind.cls, lambda: Shape(values.TUPLE, tuple, kind.cls, len(items)))
    return b.record(named, dict(enumerate(items)))


def with_own_site(b: Builder, tag: Any, make: Callable[[], Value]) -> Value:
    """The container gets a shape of its own, though the operation makes others of its class."""
    place, b.place = b.place, (b.place, tag)
    try:
        return make()
    finally:
        b.place = place


def _kinds(b: Builder, found: Type) -> tuple[Kind, ...]:
    def of(shape: Shape) -> Kind:
        if shape.family is tuple:
            return Kind(tuple, None, tuple(_kinds(b, b.read(shape.slot(index))) for index in range(shape.value)))
        if shape.family is list:
            return Kind(list, None, (_kinds(b, b.read(shape.slot(shapes.ITEM))),))
        return Kind(shape.cls, shape.value if shape.family is np.ndarray else None)

    return samples.merged(map(of, shapes.in_order(found)))


def _twin(b: Builder, value: Value) -> Value:
    """A record that Python is given must be on the heap, so the rare way makes its own."""
    if value.shape.family is np.ndarray:
        return View.of(b, value).value()
    if value.shape.family is shapes.Scalar:
        return b.scalar(value.shape.cls, b.number(value))
    return value


def attempt(
    b: Builder,
    native: Callable[[Guard], Value],
    function: Any,
    args: Sequence[Value],
    keywords: Keywords = NO_KEYWORDS,
    otherwise: Callable[[], Value] | None = None,
    written: Value | None = None,
) -> Value:
    """Write native code for a call, and have NumPy make it where that code gives up. Each argument has one shape.

    `written` is an array that NumPy would write to. The native code announces its own writes to it.
    """
    guard, take_back = Guard(b), mark(b)
    try:
        result: Value | None = native(guard)
    except Declined:
        take_back()
        return otherwise() if otherwise else ask(b, function, args, keywords)
    except Unreachable:
        if not guard.exits:
            raise
        b.dead_end()
        result = None
    if result is not None and not guard.exits:
        return _as_read(b, result)
    b.program.is_final |= guard.may_warn
    target, join, found = b.register(), b.new_block(), result.type if result else shapes.NOTHING
    if result:
        b.copy(target, result.word)
        b.do("jump", exits=(join,))
    b.block = guard.way_out
    try:
        if written:
            announce_writes(b, written)
        answer = request(b, function, [_twin(b, arg) for arg in args], keywords, _kinds(b, found))
        if answer.type == shapes.INT and shapes.huge not in found:  # the rare way must not slow the common one
            b.unless(casts.fits(b, np.int64, answer), lambda: b.abandon(_UNEXPECTED))
            answer = b.signed(b.number(answer))
        b.copy(target, answer.word)
        found |= answer.type
        go_to(b, join)
    except Unreachable:
        if result is None:
            raise
        b.dead_end()
        b.block = join
    return _as_read(b, b.value(target, found))


def _call_natively(native: Any, function: Any, b: Builder, /, *args: Value, **keywords: Value) -> Value:
    def of(ones: list[Value]) -> Value:
        given, named = ones[: len(args)], dict(zip(keywords, ones[len(args) :], strict=True))
        return attempt(b, lambda guard: native(b, guard, *given, **named), function, given, named)

    code, bound = (native.func, native.args) if isinstance(native, partial) else (native, ())
    defaults = len(code.__defaults__ or ()), code.__kwdefaults__ or ()
    if not calls.bind(code.__code__, *defaults, [*bound, b, Guard, *args], keywords):
        return ask(b, function, args, keywords)
    return calls.each_of(b, [*args, *keywords.values()], of)


def natively(functions: Any, *patterns: table.Pattern) -> Callable[[table.F], table.F]:
    """As `rule`, for native code that takes a `Guard` after the builder, and may raise `Declined`."""

    def add(native: table.F) -> table.F:
        for function in functions if isinstance(functions, list) else [functions]:
            table.rule(function, *patterns, first=True)(partial(_call_natively, native, function))
        return native

    return add
