"""`enum.IntFlag`. Its values are boxed ints, as an IntEnum's are, but any combination of bits is one."""

import enum
import operator
from functools import partial
from typing import Any

from clew.compiler import shapes
from clew.compiler.lower import calls, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import logic
from clew.compiler.ops.table import rule
from clew.compiler.shapes import Shape

_ODD_BITS = "an IntFlag is negative, or has bits beyond those of its class"


def is_flag(shape: Shape) -> bool:
    return shape.family is shapes.Member and issubclass(shape.cls, enum.IntFlag)


def _is_flag_class(shape: Shape) -> bool:
    return shapes.is_class(shape) and issubclass(shape.value, enum.IntFlag)


def _as_flag(b: Builder, cls: type, number: Value) -> Value:
    """What a negative one stands for differs between versions of Python."""
    b.unless(logic.truth(b, calls.apply(b, operator.ge, number, b.constant(0))), lambda: b.abandon(_ODD_BITS))
    return b.box(cls, shapes.Member, number)


def _combine(function: Any, b: Builder, left: Value, right: Value) -> Value:
    def of(ones: list[Value]) -> Value:
        number = calls.apply(b, function, *(calls.unboxed(b, one) for one in ones))
        return _as_flag(b, next(one.shape.cls for one in ones if is_flag(one.shape)), number)

    return calls.each_of(b, [left, right], of)


for _name in ("or", "and", "xor"):
    _function = getattr(operator, f"__{_name}__")
    for _key in (_function, getattr(operator, f"i{_name}")):
        rule(_key, is_flag, (is_flag, int, bool), first=True)(partial(_combine, _function))
        rule(_key, int, is_flag, first=True)(partial(_combine, _function))


@rule(operator.invert, is_flag, first=True)
def _invert(b: Builder, flags: Value) -> Value:
    def of(one: Value) -> Value:
        number, every = b.get(one, 0), b.constant((~one.shape.cls(0))._value_)
        beyond = calls.apply(b, operator.and_, number, b.constant(~every.constant))
        b.unless(logic.truth(b, logic.negated(b, beyond)), lambda: b.abandon(_ODD_BITS))
        return b.box(one.shape.cls, shapes.Member, calls.apply(b, operator.xor, number, every))

    return b.each(flags, of)


@rule(operator.contains, is_flag, is_flag, first=True)
def _contains(b: Builder, flags: Value, some: Value) -> Value:
    def of(ones: list[Value]) -> Value:
        if ones[0].shape.cls is not ones[1].shape.cls:
            raise mistakes.unknown_use(operator.contains, ones, {})
        whole, part = (b.get(one, 0) for one in ones)
        return calls.apply(b, operator.eq, calls.apply(b, operator.and_, whole, part), part)

    return calls.each_of(b, [flags, some], of)


@rule(calls.construct, _is_flag_class, (is_flag, int), first=True)
def _construct(b: Builder, cls: Value, number: Value) -> Value:
    mistakes.check_class(b, cls.shape.value)
    return b.each(number, lambda one: _as_flag(b, cls.shape.value, calls.unboxed(b, one)))


def _refuse(function: Any, b: Builder, /, *args: Value) -> Value:
    """The int that it stands for would raise TypeError."""
    raise mistakes.unknown_use(function, args, {})


for _function in (len, iter, operator.contains):
    rule(_function, is_flag)(partial(_refuse, _function))
