"""Strings, and turning values into them."""

import operator
from functools import reduce
from typing import Any

from clew.compiler import shapes
from clew.compiler.infer.demands import FORMATTED
from clew.compiler.library import intrinsics
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import attributes, delegation
from clew.compiler.ops.delegation import ask, delegated
from clew.compiler.ops.table import ANY, rule
from clew.compiler.read import syntax
from clew.compiler.runtime import hosted, primitives, python, strings
from clew.compiler.shapes import BOOL, SMALL, STR, Shape

rule(ord, str)(lambda b, text: b.small(b.run(strings.only_code_point, text)))
rule(chr, int)(lambda b, point: Value(b.run(strings.from_code_point, point), STR))
rule(str.isascii, str)(lambda b, text: b.boolean(b.run(strings.is_ascii, text)))
rule(operator.contains, str, str)(
    lambda b, text, piece: b.boolean(b.run(primitives.less, -1, b.run(strings.find, text, piece, 0)))
)
rule(intrinsics.find)(
    lambda b, text, piece, start: b.small(b.run(strings.find, text, piece, b.run(primitives.shift_right, start, 1)))
)
rule(intrinsics.occurs_at)(
    lambda b, text, piece, start: b.boolean(
        b.run(strings.occurs_at, text, piece, b.run(primitives.shift_right, start, 1))
    )
)
rule(intrinsics.shift_letters)(
    lambda b, text, first, shift: Value(b.run(strings.shift_letters, text, first, shift), STR)
)
rule(syntax.concatenate)(
    lambda b, *parts: reduce(lambda left, right: calls.apply(b, operator.add, left, right), parts or [b.constant("")])
)


@rule(str.join, str, list)
def _join(b: Builder, separator: Value, parts: Value, /) -> Value:
    are_strings = 1 if b.held(parts) <= STR else b.run(strings.are_all_strings, parts)
    return b.either(
        are_strings,
        lambda: Value(b.run(strings.join, separator, parts), STR),
        lambda: ask(b, str.join, [separator, parts], STR),
    )


def _as_text(b: Builder, name: str, value: Value) -> Value:
    return b.split(
        value,
        STR,
        lambda one: one,
        lambda each: b.each(
            each, lambda one: b.fail(TypeError, f"{name} returned non-string (type {one.shape.cls.__name__})")
        ),
    )


def by_method(b: Builder, value: Value, name: str, *args: Value) -> Value:
    return b.each(value, lambda one: _as_text(b, name, attributes.call_method(b, one, name, *args)))


rule(str)(lambda b: b.constant(""))
rule(str, str)(lambda b, text: text)
rule([str, repr], int)(lambda b, value: Value(b.run(strings.from_integer, value), STR))
rule(str, attributes.having("__str__"))(lambda b, value: by_method(b, value, "__str__"))
rule(repr, attributes.having("__repr__"))(lambda b, value: by_method(b, value, "__repr__"))
rule(format, attributes.having("__format__"))(
    lambda b, value, spec=None: by_method(b, value, "__format__", spec or b.constant(""))
)
rule(format)(lambda b, value: calls.apply(b, format, value, b.constant("")))


def _is_formatted_as_str(shape: Shape) -> bool:
    return shape.family in (int, str) or attributes.has_method(shape, "__str__")


@rule(format, _is_formatted_as_str, str)
def _format(b: Builder, value: Value, spec: Value) -> Value:
    is_empty = int(spec.constant == "") if type(spec.constant) is str else b.run(primitives.same, spec, strings.EMPTY)
    return b.either(is_empty, lambda: calls.apply(b, str, value), lambda: ask(b, format, [value, spec], STR))


@rule(intrinsics.printable)
def printable(b: Builder, value: Value) -> Value:
    """Python is shown a copy, and must not run the user's methods on it."""
    chosen = [shape for shape in value.type if attributes.has_method(shape, "__str__")]
    return b.split(value, chosen, lambda one: by_method(b, one, "__str__"), lambda one: one)


@rule(intrinsics.print_all)
def _print_all(b: Builder, items: Value, *options: Value) -> Value:
    b.procedure.has_effects = b.program.is_final = True
    if any(shape.family is shapes.Instance for option in options for shape in option.type):
        raise Unsupported("print can't write to an object of your own class", "call its write method instead")
    b.run(python.delegate_effect, delegation.packed_call(b, hosted.print_all, [items, *options], {}))
    return b.none


def _formatting(function: Any) -> Any:
    def write(b: Builder, template: Value, /, *args: Value, **keywords: Value) -> Value:
        for value in (*args, *keywords.values()):
            b.demand(FORMATTED, value.type)
        return ask(b, function, [template, *args], STR, keywords)

    return write


rule(str.format, str)(_formatting(str.format))
rule([operator.mod, operator.imod], str, first=True)(_formatting(operator.mod))
delegated([str, repr, ascii], STR, ANY)
delegated(format, STR, ANY, str)


def delegate_the_rest() -> None:
    """These rows come after the library's, which take the common cases."""
    results = {
        STR: "capitalize casefold center expandtabs ljust lower lstrip removeprefix removesuffix replace "
        "rjust rstrip strip swapcase title upper zfill",
        SMALL: "count find index rfind rindex",
        BOOL: "endswith isalnum isalpha isdecimal isdigit isidentifier islower isnumeric "
        "isprintable isspace istitle isupper startswith",
    }
    for result, names in results.items():
        delegated([getattr(str, name) for name in names.split()], result, str)
    delegated([str.split, str.rsplit, str.splitlines], STR, str, into=list)
    delegated([str.partition, str.rpartition], STR, str, into=tuple)
    delegated(str.translate, STR, str, dict)
