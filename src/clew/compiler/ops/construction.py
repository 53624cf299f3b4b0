"""Making instances: of plain classes, exceptions, dataclasses, named tuples and enums."""

import builtins
import dataclasses
import enum
import inspect
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from clew.compiler import shapes
from clew.compiler.infer.demands import CLONED
from clew.compiler.library import intrinsics, protocols
from clew.compiler.lower import calls, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import attributes
from clew.compiler.ops.table import rule
from clew.compiler.read import classes
from clew.compiler.runtime import copying, values
from clew.compiler.runtime.wording import message_of
from clew.compiler.shapes import Shape, is_class

_ERRORS = [value for value in vars(builtins).values() if isinstance(value, type) and issubclass(value, BaseException)]


# Enums


def _is_enum(shape: Shape) -> bool:
    return is_class(shape) and isinstance(shape.value, enum.EnumType)


def _members(b: Builder, cls: Value) -> Value:
    mistakes.check_class(b, cls.shape.value)
    return b.tuple(map(b.constant, cls.shape.value))


def _over_members(function: Any, b: Builder, cls: Value) -> Value:
    return b.each(cls, lambda one: calls.apply(b, function, _members(b, one)))


for _function in (iter, len, reversed):
    rule(_function, _is_enum)(partial(_over_members, _function))


@rule(calls.construct, _is_enum)
def _member_with_value(b: Builder, cls: Value, value: Value) -> Value:
    return calls.apply(b, protocols.member_with_value, cls, _members(b, cls), value)


@rule(operator.getitem, _is_enum)
def _member_named(b: Builder, cls: Value, name: Value) -> Value:
    def of(one: Value) -> Value:
        mistakes.check_class(b, one.shape.value)
        members = {key: b.constant(member) for key, member in one.shape.value.__members__.items()}
        return calls.apply(b, operator.getitem, calls.call_static(b, dict, [], members), name)

    return b.each(cls, of)


# Plain classes and exceptions


@rule(calls.construct)
def _construct(b: Builder, given: Value, /, *args: Value, **keywords: Value) -> Value:
    cls = given.shape.value
    mistakes.check_class(b, cls)
    if getattr(cls, "__abstractmethods__", None):
        b.fail(TypeError, message_of(object.__new__, cls))
    if issubclass(cls, tuple):
        return calls.call(b, attributes.get(b, given, "__new__"), [given, *args], keywords)
    if shapes.is_from_library(cls):
        shape = b.site(cls, lambda: Shape(values.RECORD, shapes.Instance, cls))
    else:
        shape = b.program.instances_of(cls)
    is_error = issubclass(cls, BaseException)
    item = b.record(shape, {"args": b.tuple(args)} if is_error else {})
    if attributes.has_method(shape, "__init__"):
        result = attributes.call_method(b, item, "__init__", *args, **keywords)
        b.each(result, lambda one: one if one.shape in (shapes.none, shapes.unknown) else _refuse_result(b, one))
    elif keywords or (args and not is_error):
        b.fail(TypeError, f"{cls.__name__}() takes no {'keyword ' * is_error}arguments")
    return item


def _refuse_result(b: Builder, result: Value) -> Value:
    b.fail(TypeError, f"__init__() should return None, not '{result.shape.cls.__name__}'")


rule(object.__init__)(lambda b, item: b.none)


@rule([vars(cls)["__init__"] for cls in _ERRORS if "__init__" in vars(cls)], shapes.Instance)
def _initialise_error(b: Builder, error: Value, *args: Value) -> Value:
    given = b.tuple(args)
    return b.each(error, lambda one: b.set(one, "args", given))


@rule(super, is_class)
def _super(b: Builder, cls: Value, item: Value) -> Value:
    if any(map(is_class, item.type)):
        raise Unsupported("super() in a class method is not in the language", "name the base class instead")

    def make(one: Value) -> Value:
        after = one.shape.value
        shape = b.site((super, after), lambda: Shape(values.RECORD, super, super, after))
        fitting = [shape for shape in item.type if issubclass(shape.cls, after)]
        wrong = "super() got an object of another class"
        return b.split(item, fitting, lambda one: b.record(shape, {"self": one}), lambda _: b.abandon(wrong))

    return b.each(cls, make)


@rule(intrinsics.clone)
def _clone(b: Builder, item: Value, is_deep: Value) -> Value:
    b.demand(CLONED, item.type, is_deep.constant)
    return Value(b.run(copying.deep if is_deep.constant else copying.shallow, item), item.type)


@rule(object.__new__, is_class)
def _new_blank(b: Builder, given: Value) -> Value:
    def of(one: Value) -> Value:
        cls = one.shape.value
        mistakes.check_class(b, cls)
        if cls.__new__ is not object.__new__ or getattr(cls, "__abstractmethods__", None):
            raise Unsupported(f"object.__new__({cls.__name__}) is not in the language", "call the class")
        return b.record(b.program.instances_of(cls), {})

    return b.each(given, of)


# Dataclasses


def _over_fields(b: Builder, item: Value, read: Callable[[Value, str], Value]) -> Value:
    return b.each(item, lambda one: b.tuple([read(one, field.name) for field in dataclasses.fields(one.shape.cls)]))


rule(intrinsics.field_names)(lambda b, item: _over_fields(b, item, lambda _, name: b.constant(name)))
rule(intrinsics.field_values)(lambda b, item: _over_fields(b, item, partial(attributes.get, b)))


@rule(dataclasses.replace, shapes.is_dataclass)
def _replace(b: Builder, item: Value, /, **changes: Value) -> Value:
    def of(one: Value) -> Value:
        cls: Any = one.shape.cls
        given = [field.name for field in dataclasses.fields(cls) if field.init]
        if {*changes, *inspect.signature(cls).parameters} - {*given}:
            raise Unsupported(f"this replace needs more than the fields that {cls.__name__} takes", "call the class")
        kept = {name: attributes.get(b, one, name) for name in given if name not in changes}
        return calls.call_static(b, cls, [], changes | kept)

    return b.each(item, of)


# Named tuples


def _is_named_tuple(shape: Shape) -> bool:
    return shape.family is tuple and shape.cls is not tuple


@rule(tuple.__new__, is_class, tuple)
def _new_named_tuple(b: Builder, cls: Value, items: Value) -> Value:
    def make(one: Value, fields: list[Value]) -> Value:
        named = one.shape.value
        if len(fields) != len(named._fields):
            b.fail(TypeError, f"Expected {len(named._fields)} arguments, got {len(fields)}")
        shape = b.program.shape(named, lambda: Shape(values.TUPLE, tuple, named, len(fields)))
        return b.record(shape, dict(enumerate(fields)))

    return b.each(cls, lambda one: calls.each_length(b, items, len(one.shape.value._fields), partial(make, one)))


@rule(intrinsics.replace_fields)
def _replace_fields(b: Builder, item: Value, /, **changes: Value) -> Value:
    def of(one: Value) -> Value:
        names = classes.find(one.shape.cls, "_fields")[1]
        if wrong := changes.keys() - set(names):
            raise Unsupported(f"{one.shape.cls.__name__} has no field {min(wrong)}", "name one of its fields")
        fields = [changes.get(name) or calls.tuple_item(b, one, index) for index, name in enumerate(names)]
        return b.record(one.shape, dict(enumerate(fields)))

    return b.each(item, of)


def _method(function: Any, b: Builder, item: Value) -> Value:
    return attributes.bound(b, b.constant(function), item)


rule((tuple, "_replace"), _is_named_tuple)(partial(_method, intrinsics.replace_fields))
rule((tuple, "_asdict"), _is_named_tuple)(partial(_method, protocols.fields_as_dict))
