"""Raising and catching."""

import sys
from typing import NoReturn

from clew.compiler import shapes
from clew.compiler.library import intrinsics
from clew.compiler.lower import calls, generators
from clew.compiler.lower.builder import Builder, Unreachable, Value
from clew.compiler.lower.routines import STATE
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import delegation, logic, type_tests
from clew.compiler.ops.table import rule
from clew.compiler.read import syntax
from clew.compiler.runtime import errors, integers
from clew.compiler.runtime.state import FIELDS
from clew.compiler.shapes import Type

STOPS = "StopIteration may be raised"


def _bound(b: Builder, value: Value, cls: type[Exception], message: str) -> Value:
    return b.split(value, [shapes.unbound], lambda _: b.fail(cls, message), lambda one: one)


def bound_local(b: Builder, value: Value, name: str) -> Value:
    return _bound(
        b, value, UnboundLocalError, f"cannot access local variable '{name}' where it is not associated with a value"
    )


def bound_free(b: Builder, value: Value, name: str) -> Value:
    return _bound(
        b,
        value,
        NameError,
        f"cannot access free variable '{name}' where it is not associated with a value in enclosing scope",
    )


def caught(b: Builder) -> Value:
    b.program.widen(b.program.flag(generators.CATCHES), shapes.NONE)
    return Value(b.run(errors.caught), b.read(b.program.raised))


def handling(b: Builder) -> Value:
    return Value(b.run(FIELDS["handling"], STATE), b.read(b.program.raised) | shapes.NONE)


def set_handling(b: Builder, error: Value) -> None:
    b.do("store", STATE, error.word, detail=FIELDS["handling"])


def _as_error(b: Builder, value: Value, what: str) -> Value:
    def of(one: Value) -> Value:
        shape = one.shape
        if shape.family is shapes.Static and isinstance(shape.value, type) and issubclass(shape.value, BaseException):
            return calls.call(b, one, [])
        if shape.family is shapes.Opaque and shape is not b.program.foreign_error:
            raise Unsupported("this exception was made outside compiled code", "make it where it is raised")
        if (
            shape.family is shapes.Unknown
            or issubclass(shape.cls, BaseException)
            or (what != "exceptions" and shape is shapes.none)
        ):
            return one
        b.fail(TypeError, f"{what} must derive from BaseException")

    return b.each(value, of)


def throw(b: Builder, value: Value, cause: Value | None = None) -> NoReturn:
    error = _as_error(b, value, "exceptions")
    b.program.widen(b.program.raised, error.type - shapes.UNKNOWN)
    if cause:
        b.do("store", error.word, _as_error(b, cause, "exception causes").word, detail=errors.CAUSE)
    if any(issubclass(shape.cls, StopIteration) for shape in error.type):
        for flag in (STOPS, generators.CATCHES):
            b.program.widen(b.program.flag(flag), shapes.NONE)
    b.run(errors.start, error)
    raise Unreachable


def throw_again(b: Builder, error: Value) -> NoReturn:
    b.lines = ()  # Python doesn't list a frame twice
    b.run(errors.start_again, error)
    raise Unreachable


@rule(syntax.catches)
def _catches(b: Builder, error: Value, wanted: Value) -> Value:
    found, foreign = type_tests.classes_in(b, wanted), Type({b.program.foreign_error}) & error.type
    if found is None:
        raise Unsupported("the classes of this `except` are not constant", "name them in the `except` itself")
    chosen = Type(shape for shape in error.type - foreign if issubclass(shape.cls, found))
    result = b.split(
        error,
        foreign,
        lambda one: delegation.ask(b, isinstance, [one, wanted], shapes.BOOL),
        lambda one: logic.tested(b, one, chosen),
    )
    return Value(result.word, result.type, narrows=(error.word, chosen | foreign, error.type - chosen))


rule(intrinsics.may_stop)(lambda b: b.constant(True) if b.read(b.program.flag(STOPS)) else b.constant(False))


@rule(sys.setrecursionlimit, int)
def _set_recursion_limit(b: Builder, limit: Value, /) -> Value:
    """To set it twice does no harm, so the call can still be made again."""
    delegation.ask(b, sys.setrecursionlimit, [limit], shapes.NONE)
    b.do("store", STATE, b.run(integers.low_word, limit), detail=FIELDS["depth_limit"])
    return b.none
