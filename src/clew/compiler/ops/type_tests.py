"""`type`, `isinstance` and the patterns of `match`. Each is a test of shapes, and often needs no code at all."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import FunctionType, GeneratorType, NoneType

from clew.compiler import shapes
from clew.compiler.library import intrinsics, protocols
from clew.compiler.lower import calls, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import attributes, logic
from clew.compiler.ops.table import ANY, rule
from clew.compiler.read import classes, syntax
from clew.compiler.runtime import values
from clew.compiler.shapes import Shape, Type, is_class


def python_class(shape: Shape) -> type:
    """The class that the same object would have in Python."""
    return getattr(shape.cls, "stands_for", shape.cls) if attributes.is_library_object(shape) else shape.cls


def _whether(test: Callable[[Shape], object], b: Builder, item: Value) -> Value:
    return logic.tested(b, item, Type(filter(test, item.type)))


def _is_made_otherwise(shape: Shape) -> bool:
    """Whether it stands for an iterator of a class that compiled code doesn't name."""
    return shape.family is shapes.Cursor or (shape.family is GeneratorType and shape.value.is_library)


@rule(type)
def _type(b: Builder, item: Value) -> Value:
    if any(map(_is_made_otherwise, item.type)):
        raise Unsupported("the type of this iterator is not known when compiling", "use isinstance")
    return b.split(
        item,
        [b.program.foreign_error],
        lambda _: b.abandon(mistakes.READ_FOREIGN_ERROR),
        lambda known: b.each(known, lambda one: b.constant(python_class(one.shape)), python_class),
    )


def classes_in(b: Builder, value: Value) -> tuple[type, ...] | None:
    """If they are the same whenever this runs."""
    shape = value.shape
    if shape.family is shapes.Opaque:
        raise mistakes.opaque(shape)
    if len(value.type) == 1 and shape.cls is tuple and shape.value is not None:
        inner = [classes_in(b, item) for item in calls.items_of(b, value, shape.value)]
        return None if None in inner else tuple(cls for value in inner for cls in value or ())
    return (shape.value,) if len(value.type) == 1 and is_class(shape) else None


@rule(isinstance, ANY, (is_class, tuple))
def _is_instance(b: Builder, item: Value, wanted: Value) -> Value:
    found = classes_in(b, wanted)
    if found is None:
        return b.split(
            wanted,
            filter(is_class, wanted.type),
            lambda one: b.each(one, partial(_is_instance, b, item)),
            lambda one: calls.apply(b, protocols.is_any_instance, item, one),
        )
    if b.program.foreign_error in item.type:
        return calls.apply(b, syntax.catches, item, wanted)
    return _whether(lambda shape: issubclass(python_class(shape), found), b, item)


@rule(issubclass, is_class, is_class)
def _is_subclass(b: Builder, cls: Value, base: Value) -> Value:
    return calls.each_of(b, [cls, base], lambda ones: b.constant(issubclass(ones[0].shape.value, ones[1].shape.value)))


@rule(operator.or_, (is_class, tuple), (is_class, NoneType))
def _union(b: Builder, left: Value, right: Value) -> Value:
    """`int | str` is taken as a tuple, which means the same to `isinstance`."""
    if classes_in(b, left) in (None, ()):
        raise mistakes.unknown_use(operator.or_, [left, right], {})
    return b.tuple([left, b.constant(NoneType) if right.type == shapes.NONE else right])


@rule(intrinsics.has_type)
def _has_type(b: Builder, item: Value, *wanted: Value) -> Value:
    return _whether(lambda shape: shape.cls in [cls.constant for cls in wanted], b, item)


@rule(intrinsics.defines)
def _defines(b: Builder, item: Value, name: Value) -> Value:
    return _whether(lambda shape: attributes.has_method(shape, name.constant), b, item)


def _is_users_object(shape: Shape) -> bool:
    return shape.family is shapes.Instance and not attributes.is_library_object(shape)


def _is_atomic(shape: Shape) -> bool:
    return shape.kind < values.TUPLE or shape.kind in (values.SINGLETON, values.RANGE) or shape.family is FunctionType


def _is_sequence(shape: Shape) -> bool:
    return issubclass(python_class(shape), Sequence) and not issubclass(shape.cls, str | bytes | bytearray)


rule(intrinsics.is_instance)(partial(_whether, _is_users_object))
rule(intrinsics.is_dataclass)(partial(_whether, shapes.is_dataclass))
rule(intrinsics.is_atomic)(partial(_whether, _is_atomic))
rule(callable)(partial(_whether, lambda shape: classes.find(shape.cls, "__call__")[1] is not syntax.UNBOUND))
rule(syntax.is_mapping)(partial(_whether, lambda shape: issubclass(shape.cls, Mapping)))
rule(syntax.is_sequence)(partial(_whether, _is_sequence))


@rule(syntax.match_keys)
def _match_keys(b: Builder, subject: Value, *keys: Value) -> Value:
    def trying(found: list[Value]) -> Value:
        if len(found) == len(keys):
            return b.tuple(found)
        key = keys[len(found)]
        is_there = logic.truth(b, calls.apply(b, operator.contains, subject, key))
        return b.either(
            is_there, lambda: trying([*found, calls.apply(b, operator.getitem, subject, key)]), lambda: b.none
        )

    return trying([])


@rule(syntax.match_class, ANY, is_class)
def _match_class(b: Builder, subject: Value, cls: Value, count: Value, *keywords: Value) -> Value:
    wanted = cls.shape.value
    by_position = getattr(wanted, "__match_args__", [None] * (wanted.__module__ == "builtins"))  # None is the subject
    if len(cls.type) > 1 or count.constant > len(by_position):
        cause = f"the pattern doesn't fit the __match_args__ of {wanted.__name__}"
        raise Unsupported(cause, "name each attribute in the pattern")
    names = [*by_position[: count.constant], *(arg.constant for arg in keywords)]

    def trying(item: Value, found: list[Value]) -> Value:
        if len(found) == len(names):
            return b.tuple(found)
        name = names[len(found)]
        value = attributes.get(b, item, name, b.only(shapes.done)) if name else item
        return b.split(value, [shapes.done], lambda _: b.none, lambda one: trying(item, [*found, one]))

    chosen = [shape for shape in subject.type if issubclass(python_class(shape), wanted)]
    return b.split(subject, chosen, lambda one: trying(one, []), lambda _: b.none)
