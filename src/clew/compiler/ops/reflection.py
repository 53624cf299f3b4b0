"""Attributes whose names are values: `getattr`, `setattr`, `hasattr` and `attrgetter`."""

import operator
from collections.abc import Callable
from functools import partial, reduce

from clew.compiler import shapes
from clew.compiler.library import protocols
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import attributes
from clew.compiler.ops.table import ANY, rule
from clew.compiler.read import classes
from clew.compiler.read.syntax import UNBOUND
from clew.compiler.runtime import strings, values
from clew.compiler.shapes import Shape

_NOT_CONSTANT = "the name of this attribute is not a constant", "write the name as a literal, or use a lambda"


def _constant_name(name: Value) -> str:
    if type(name.constant) is not str:
        raise Unsupported(*_NOT_CONSTANT)
    return name.constant


def _with_name(b: Builder, item: Value, name: Value, then: Callable[[Value, str], Value]) -> Value:
    """A name that is not a constant is looked for among the attributes that the object is known to have."""
    if type(name.constant) is str:
        return then(item, name.constant)

    def trying(one: Value, names: list[str]) -> Value:
        if not names:
            b.abandon("getattr or setattr got a name that the object was not known to have")
        is_this = b.run(strings.equal, name, b.constant(names[0]))
        return b.either(is_this, lambda: then(one, names[0]), lambda: trying(one, names[1:]))

    return b.each(item, lambda one: trying(one, _known_names(b, one.shape)))


def _known_names(b: Builder, shape: Shape) -> list[str]:
    if shape.family not in attributes.OBJECTS:
        raise Unsupported(*_NOT_CONSTANT)
    survey = b.program.survey
    own = ("name", "value") if shape.family is shapes.Member else getattr(shape.cls, "_fields", ())
    names = sorted({*survey.attribute_names, *own, *(key for key in shape.fields if str(key).isidentifier())})
    return [
        name
        for name in names
        if name in own
        or (shape.family is shapes.Instance and b.read(shape.slot(name)))
        or ((id(classes.find(shape.cls, name)[0]), name) in survey.bindings and not name.startswith("__"))
    ]


@rule(getattr, ANY, str)
def _get_by_name(b: Builder, item: Value, name: Value, default: Value | None = None, /) -> Value:
    return _with_name(b, item, name, lambda one, known: attributes.get(b, one, known, default))


@rule(setattr, ANY, str)
def _set_by_name(b: Builder, item: Value, name: Value, value: Value, /) -> Value:
    return _with_name(b, item, name, lambda one, known: attributes.assign(b, one, known, value))


rule(object.__setattr__, shapes.Instance, str)(
    lambda b, item, name, value: b.each(item, lambda one: attributes.store(b, one, _constant_name(name), value))
)


@rule(hasattr, ANY, str)
def _has(b: Builder, item: Value, name: Value) -> Value:
    def of(one: Value) -> Value:
        if (
            one.shape.family not in (shapes.Instance, shapes.Static, shapes.Opaque, shapes.Member)
            and not one.shape.cls.__dictoffset__
        ):
            return b.constant(classes.find(one.shape.cls, _constant_name(name))[1] is not UNBOUND)
        found = attributes.get(b, one, _constant_name(name), b.only(shapes.done))
        return b.boolean(b.negate(b.test(found, shapes.Type({shapes.done}))))

    return b.each(item, of)


@rule(operator.attrgetter, str)
def _getter(b: Builder, *names: Value) -> Value:
    known = tuple(map(_constant_name, names))
    return b.record(b.site(known, lambda: Shape(values.RECORD, shapes.Instance, protocols.Getter, known)), {})


@rule(calls.call_object, protocols.Getter)
def _call_getter(b: Builder, getter: Value, item: Value, /) -> Value:
    def of(one: Value) -> Value:
        found = [reduce(partial(attributes.get, b), name.split("."), item) for name in one.shape.value]
        return found[0] if len(found) == 1 else b.tuple(found)

    return b.each(getter, of)


@rule(operator.methodcaller, str)
def _method_caller(b: Builder, name: Value, /, *args: Value, **named: Value) -> Value:
    return calls.apply(b, protocols.method_caller, _getter(b, name), *args, **named)
