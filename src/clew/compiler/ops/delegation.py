"""Operations that Python does on compiled code's behalf, on copies of their arguments. Each costs a few hundred ns."""

from collections.abc import Mapping, Sequence
from typing import Any

from clew.compiler import shapes
from clew.compiler.infer.demands import SHOWN
from clew.compiler.lower import calls, words
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops.table import Pattern, rule
from clew.compiler.runtime import hosted, lists, python
from clew.compiler.shapes import Type


def packed_call(b: Builder, function: Any, args: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    items = [b.constant(function), *args, *keywords.values()]
    if keywords:
        items[:1] = b.constant(hosted.call_with_keywords), items[0], b.tuple(map(b.constant, keywords))
    for item in items:
        b.demand(SHOWN, item.type)
    return Value(b.emit("new", *(value.word for value in items), detail=b.builtin(tuple)), shapes.NOTHING)


def ask(
    b: Builder,
    function: Any,
    args: Sequence[Value],
    result: Type,
    keywords: Mapping[str, Value] = calls.NO_KEYWORDS,
    into: type | None = None,
) -> Value:
    """The result is a number, a string or None, or else a list or tuple of those."""
    call = packed_call(b, function, args, keywords)
    if into is None:
        return b.value(b.run(python.delegate, call, lists.PRIVATE), result)
    shape = b.builtin(into)
    container = b.only(shape, b.run(python.delegate, call, words.header(shape)))
    b.flow(result, container)
    return b.made(container) if into is list else container


def delegated(keys: Any, result: Type, *patterns: Pattern, into: type | None = None) -> None:
    for key in keys if isinstance(keys, list) else [keys]:
        rule(key, *patterns)(_asking(key, result, into))


def _asking(function: Any, result: Type, into: type | None) -> Any:
    return lambda b, /, *args, **keywords: ask(b, function, args, result, keywords, into)


def in_python(function: Any, *args: Any, returns: type) -> Any:
    """For the library: have Python make this call, which gives an int, a bool, a float or a string."""
    return function(*args)


@rule(in_python)
def _in_python(b: Builder, function: Value, *args: Value, returns: Value) -> Value:
    results = {int: shapes.INT, bool: shapes.BOOL, float: shapes.FLOAT, str: shapes.STR}
    return ask(b, function.shape.value, args, results[returns.shape.value])
