"""Calls: finding what is called, and matching its parameters to the arguments."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from inspect import CO_VARARGS, CO_VARKEYWORDS
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType
from typing import Any, NamedTuple, NoReturn

from clew.compiler import jitted, shapes
from clew.compiler.lower import mistakes, options
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import table
from clew.compiler.runtime import primitives, tuples, values
from clew.compiler.runtime.wording import message_of
from clew.compiler.shapes import Code

Keywords = Mapping[str, Value]
NO_KEYWORDS: Keywords = MappingProxyType({})
MOST_SPREAD = 8  # items of a starred argument, unless the callee takes any number


class Bound(NamedTuple):
    named: dict[str, Any]  # without those that take their default
    rest: Sequence[Any]
    other_keywords: dict[str, Any]


def bind(
    code: CodeType, defaults: int, optional: Any, args: Sequence[Any], keywords: Mapping[str, Any]
) -> Bound | None:
    count = code.co_argcount
    names = code.co_varnames[: count + code.co_kwonlyargcount]
    bound = Bound(dict(zip(names[:count], args, strict=False)), args[count:], {})
    for name, value in keywords.items():
        if name in bound.named and name not in names[: code.co_posonlyargcount]:
            return None
        (bound.named if name in names[code.co_posonlyargcount :] else bound.other_keywords)[name] = value
    required = [*names[: count - defaults], *(name for name in names[count:] if name not in optional)]
    is_too_much = (bound.rest and not code.co_flags & CO_VARARGS) or (
        bound.other_keywords and not code.co_flags & CO_VARKEYWORDS
    )
    return None if is_too_much or any(name not in bound.named for name in required) else bound


def apply(b: Builder, function: Any, /, *args: Value, **keywords: Value) -> Value:
    """Call something that is known when compiling."""
    return call_static(b, function, args, keywords)


def call(
    b: Builder, callee: Value, args: Sequence[Value], keywords: Keywords = NO_KEYWORDS, rest: Value | None = None
) -> Value:
    """`rest` is a tuple of further arguments, whose length is not known."""

    def call_one(one: Value) -> Value:
        shape = one.shape
        if shape.family is FunctionType:
            return _call_function(b, shape.value, one, args, keywords, rest)
        if shape.family is MethodType:
            return call(b, b.get(one, "__func__"), [b.get(one, "__self__"), *args], keywords, rest)
        if shape.kind == values.SINGLETON and callable(shape.value):
            return call_static(b, shape.value, args, keywords, rest)
        if shape.family is shapes.Unknown:
            return one
        return call_static(b, call_object, [one, *args], keywords, rest)

    return b.each(callee, call_one)


def call_object(item: Any, *args: Any) -> Any:
    """The key of the rows for calling an instance."""
    return item(*args)


def construct(cls: Any, *args: Any) -> Any:
    """The key of the rows for calling a class that has none of its own."""
    return cls(*args)


def call_static(
    b: Builder, function: Any, args: Sequence[Value], keywords: Keywords, rest: Value | None = None
) -> Value:
    function = jitted.number_class(function) or function
    rows = table.rows(function)
    if b.dialect.wraps:
        rows = table.rows((table.WRAPPING, function)) + rows
    if not rows and type(function) is FunctionType and shapes.is_from_library(function):
        return _call_library(b, function, args, keywords, rest)
    if not rows and isinstance(function, type):
        function, args, rows = construct, [b.constant(function), *args], table.rows(construct)
    if not rows and jitted.is_jitted(function):
        function, args, rows = jitted.call, [b.constant(function), *args], table.rows(jitted.call)
    if not rows:
        raise mistakes.unknown_function(function)
    if any(shapes.unknown in arg.type for arg in (*args, *keywords.values())):
        return mistakes.spread_unknown(b, args)
    if rest is not None:
        for row in (row for row in rows if not row.is_rule):
            code = row.function.__code__
            pairs = [
                (pattern, shape) for pattern, value in zip(row.patterns, args, strict=False) for shape in value.type
            ]
            if (
                code.co_flags & CO_VARARGS
                and len(args) >= code.co_argcount
                and all(table.matches(*pair) for pair in pairs)
            ):
                return _call_library(b, row.function, args, keywords, rest)
        return each_length(b, rest, MOST_SPREAD, lambda more: call_static(b, function, [*args, *more], keywords))
    return _call_rows(b, function, rows, list(args), keywords)


def _call_rows(b: Builder, function: Any, rows: list[table.Row], args: list[Value], keywords: Keywords) -> Value:
    for number, row in enumerate(rows):
        fitting = [
            [shape for shape in value.type if table.matches(pattern, shape)]
            for pattern, value in zip(row.patterns, args, strict=False)
        ]
        if not all(fitting) or not _takes(row, args, keywords):
            continue
        for index, chosen in enumerate(fitting):
            if len(chosen) < len(args[index].type):  # the row is for only some of this argument's shapes
                again = partial(_call_rows_with, b, function, rows[number:], args, keywords, index)
                return b.split(args[index], chosen, again, again)
        if row.is_rule:
            result: Value = row.function(b, *args, **keywords)
            return result
        return _call_library(b, row.function, args, keywords, None)
    return each_of(b, args, lambda ones: _without_row(b, function, ones, keywords))


def _call_rows_with(
    b: Builder, function: Any, rows: list[table.Row], args: list[Value], keywords: Keywords, index: int, value: Value
) -> Value:
    return _call_rows(b, function, rows, [*args[:index], value, *args[index + 1 :]], keywords)


def _takes(row: table.Row, args: list[Value], keywords: Keywords) -> bool:
    function, given = (
        (row.function.func, row.function.args) if isinstance(row.function, partial) else (row.function, ())
    )
    every = [*given, *[Builder] * row.is_rule, *args]
    return bool(
        bind(function.__code__, len(function.__defaults__ or ()), function.__kwdefaults__ or (), every, keywords)
    )


def each_of(b: Builder, args: Sequence[Value], then: Callable[[list[Value]], Value]) -> Value:
    """As `Builder.each`, for every combination."""
    if not args:
        return then([])
    return b.each(args[0], lambda first: each_of(b, args[1:], lambda rest: then([first, *rest])))


def _without_row(b: Builder, function: Any, args: list[Value], keywords: Keywords) -> Value:
    """It is a TypeError in Python too, or a bool or the like is standing for an int, or it is an obstacle."""
    mistakes.raise_if_python_does(b, function, args, keywords)
    plain = [unboxed(b, arg) for arg in args]
    if all(new is old for new, old in zip(plain, args, strict=True)):
        raise mistakes.unknown_use(function, args, keywords)
    if any(arg.shape.family is shapes.Scalar for arg in args) and not mistakes.takes_plain(function, plain, keywords):
        raise mistakes.unknown_use(function, args, keywords)
    return call_static(b, function, plain, keywords)


def unboxed(b: Builder, value: Value) -> Value:
    """The int, float or str that a value of one group stands for."""
    if value.shape.cls is bool:
        return b.small(value.bit if value.bit is not None else b.run(primitives.unsigned_shift, value, 3))
    return b.get(value, 0) if value.shape.kind == values.BOXED and value.shape.cls is not bytes else value


def each_length(b: Builder, rest: Value, most: int, then: Callable[[list[Value]], Value]) -> Value:
    lengths = {shape.value for shape in rest.type}
    count = b.emit("length", rest.word)

    def trying(counts: list[int]) -> Value:
        if not counts:
            b.abandon("a starred argument has too many items")
        fits = 1 if len(lengths) == 1 and None not in lengths else b.run(primitives.same, count, counts[0])
        return b.either(fits, lambda: then(items_of(b, rest, counts[0])), lambda: trying(counts[1:]))

    return trying(list(range(most + 1)) if None in lengths else sorted(lengths))


def tuple_item(b: Builder, value: Value, index: int, length: int | None = None) -> Value:
    found = shapes.NOTHING
    for shape in value.type:
        if shape.value is None:
            found |= b.read(shape.slot(shapes.ITEM))
        elif length in (None, shape.value) and index < shape.value:
            found |= b.read(shape.slot(index))
    return b.value(b.emit("item", value.word, index), found)


def items_of(b: Builder, value: Value, length: int) -> list[Value]:
    return [tuple_item(b, value, index, length) for index in range(length)]


def _call_library(
    b: Builder, function: FunctionType, args: Sequence[Value], keywords: Keywords, rest: Value | None
) -> Value:
    defaults = (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    return _invoke(b, _library_code(function), None, lambda index: b.constant(defaults[index]), args, keywords, rest)


@cache
def _library_code(function: FunctionType) -> Code:
    """Its free variables are constants, like its globals."""
    free = zip(function.__code__.co_freevars, (cell.cell_contents for cell in function.__closure__ or ()), strict=True)
    names = function.__globals__ | dict(free) if function.__closure__ else function.__globals__
    return Code(function.__code__, names, len(function.__defaults__ or ()), tuple(function.__kwdefaults__ or ()))


def _call_function(
    b: Builder, code: Code, closure: Value, args: Sequence[Value], keywords: Keywords, rest: Value | None
) -> Value:
    cells = len(code.code.co_freevars)
    return _invoke(b, code, closure, lambda index: b.get(closure, cells + index), args, keywords, rest)


def _invoke(
    b: Builder,
    code: Code,
    closure: Value | None,
    default: Callable[[int], Value],
    args: Sequence[Value],
    keywords: Keywords,
    rest: Value | None,
) -> Value:
    raw, count = code.code, code.code.co_argcount
    if rest is not None and (
        len(args) < count or not raw.co_flags & CO_VARARGS or all(shape.value is not None for shape in rest.type)
    ):
        most = MOST_SPREAD if raw.co_flags & CO_VARARGS else count - len(args) + 1
        return each_length(
            b, rest, most, lambda more: _invoke(b, code, closure, default, [*args, *more], keywords, None)
        )
    is_hook = closure is not None and options.is_hook(b, code)
    args = options.for_hook(b, args) if is_hook else args
    bound = bind(raw, code.defaults, code.keyword_defaults, args, keywords)
    if bound is None:
        _refuse_arguments(b, code, len(args), keywords)
    optional = [*raw.co_varnames[count - code.defaults : count], *code.keyword_defaults]
    given = [
        bound.named.get(name) or default(optional.index(name))
        for name in raw.co_varnames[: count + raw.co_kwonlyargcount]
    ]
    if raw.co_flags & CO_VARARGS:
        given.append(_joined(b, bound.rest, rest))
    if raw.co_flags & CO_VARKEYWORDS:
        given.append(apply(b, dict, **bound.other_keywords))

    shape = closure.shape if closure else None
    procedure = b.program.procedure(code, shape, b.procedure, b.place, b.user_lines)
    for slot, value in zip(procedure.parameters.values(), given, strict=True):
        b.program.widen(slot, value.type)
    b.program.bring_up_to_date(procedure)
    environment = [closure] if closure and raw.co_freevars else []
    if procedure.frame:
        fields = dict(zip(procedure.parameters, given, strict=True)) | dict(
            zip(["<closure>"], environment, strict=False)
        )
        return b.record(procedure.frame, {"<state>": b.small(0), "<result>": b.none, **fields})
    word = b.call_procedure(procedure, *(arg.word for arg in (*environment, *given)))
    result = b.value(word, b.read(procedure.result))
    return options.from_hook(b, result) if is_hook else result


def _joined(b: Builder, first: Sequence[Value], rest: Value | None) -> Value:
    if rest is None:
        return b.tuple(first)
    head = b.tuple(first)
    result = b.only(b.builtin(tuple), b.run(tuples.concatenate, head, rest))
    b.flow(b.held(head) | b.held(rest), result)
    return result


def _refuse_arguments(b: Builder, code: Code, count: int, keywords: Keywords) -> NoReturn:
    """The call fails before any of the code runs, so Python can be asked for its words."""
    twin = FunctionType(code.code, {}, None, (None,) * code.defaults, tuple(CellType() for _ in code.code.co_freevars))
    twin.__kwdefaults__ = dict.fromkeys(code.keyword_defaults)
    b.fail(TypeError, message_of(lambda: twin(*[None] * count, **dict.fromkeys(keywords))))
