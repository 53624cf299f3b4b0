"""Attributes and methods. A class's own are looked up when compiling; the survey has made sure that they stay put."""

import builtins
import enum
import operator
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from functools import partial
from types import (
    FunctionType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any, NoReturn

from clew.compiler import parts, shapes
from clew.compiler.library import protocols
from clew.compiler.lower import calls, mistakes
from clew.compiler.lower.builder import Builder, Change, Value
from clew.compiler.lower.calls import Keywords
from clew.compiler.memos import Memo
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import table
from clew.compiler.ops.table import rule
from clew.compiler.read import classes
from clew.compiler.read.syntax import UNBOUND
from clew.compiler.runtime import integers, lists, primitives, tables, trail, values
from clew.compiler.runtime.wording import message_of
from clew.compiler.shapes import EXTRA, Shape

STAND_INS: dict[type, type] = {Memo: dict}  # the class whose methods are used in place of another's
_FUNCTIONS = (FunctionType, classes.CACHED, MethodDescriptorType, WrapperDescriptorType)  # that become methods
_WITHOUT_ATTRIBUTES = (type(None), bool, int, float, str, tuple, list, dict, set, frozenset, deque)
OBJECTS = (shapes.Instance, shapes.Member, tuple)


def class_of(shape: Shape) -> type:
    return STAND_INS.get(shape.cls, shape.cls) if shape.family in (shapes.Instance, dict) else shape.cls


def is_library_object(shape: Shape, having: str = "__class__") -> bool:
    return (
        shape.family is shapes.Instance and shapes.is_from_library(class_of(shape)) and hasattr(class_of(shape), having)
    )


def has_method(shape: Shape, name: str) -> bool:
    """One that is written in Python."""
    return shape.family in OBJECTS and shapes.defines(class_of(shape), name)


def member(b: Builder, owner: Any, name: str) -> Value:
    if (id(owner), name) in b.program.survey.bindings:
        b.procedure.globals.add(b.program.roots.slot((id(owner), name)))
        return b.root((id(owner), name))
    return b.constant(vars(owner)[name])


def having(name: str) -> table.Pattern:
    return lambda shape: has_method(shape, name)


def call_method(b: Builder, receiver: Value, name: str, /, *args: Value, **keywords: Value) -> Value:
    """A special method, which the instance can't override."""
    owner = classes.find(class_of(receiver.shape), name)[0]
    return calls.call(b, member(b, owner, name), [receiver, *args], keywords)


def _plain_method(b: Builder, shape: Shape, name: str) -> tuple[type, Any] | None:
    """Where to find the function, if `item.name(...)` is no more than a call of it."""
    if shape.family in (shapes.Static, shapes.Opaque, shapes.Unknown, super):
        return None
    if table.rows((shape.family, name)) or (shape.family is shapes.Instance and b.read(shape.slot(name))):
        return None
    owner, found = classes.find(class_of(shape), name)
    held = b.read(b.program.roots.slot((id(owner), name))) if (id(owner), name) in b.program.survey.bindings else ()
    return (owner, found) if type(found) in _FUNCTIONS and all(shape.cls in _FUNCTIONS for shape in held) else None


def find_method(b: Builder, owner: Value, name: str) -> Value:
    plain = [shape for shape in owner.type if _plain_method(b, shape, name)]
    return b.split(owner, plain, lambda _: b.only(shapes.done), lambda one: get(b, one, name))


def invoke(b: Builder, found: Value, owner: Value, name: str, args: Sequence[Value], keywords: Keywords) -> Value:
    def directly(one: Value) -> Value:
        where = _plain_method(b, one.shape, name)
        assert where
        return calls.call(b, member(b, where[0], name), [one, *args], keywords)

    def indirectly(_: Value) -> Value:
        return calls.call(b, b.value(found.word, found.type - {shapes.done}), args, keywords)

    plain = [shape for shape in owner.type if _plain_method(b, shape, name)]
    return b.split(
        owner, plain, lambda one: b.each(one, directly, lambda shape: _plain_method(b, shape, name)), indirectly
    )


def get(b: Builder, owner: Value, name: str, default: Value | None = None) -> Value:
    def missing(one: Value) -> Value:
        return default or _no_attribute(b, one.shape, name)

    def of(one: Value) -> Value:
        shape = one.shape
        if shape.family is shapes.Unknown:
            return one
        if shape is b.program.foreign_error:
            b.abandon(mistakes.READ_FOREIGN_ERROR)
        if shape.family is shapes.Opaque:
            raise mistakes.opaque(shape)
        if name == "__class__":
            return calls.apply(b, type, one)
        if shape.family is shapes.Static:
            return _of_static(b, shape.value, name) or missing(one)
        if shape.family is super:
            this = b.get(one, "self")
            return b.each(this, lambda each: _of_class(b, each, name, shape.value) or missing(one))
        if table.rows((shape.family, name)):
            return calls.apply(b, (shape.family, name), one)
        if default and type(classes.find(shape.cls, name)[1]) is property:
            return calls.apply(
                b, protocols.property_or, member(b, classes.find(shape.cls, name)[0], name), one, default
            )
        if (shape.cls, name) in ((StopIteration, "value"), (SystemExit, "code")):
            return calls.apply(b, protocols.first_or_none, b.get(one, "args"))
        if shape.family is shapes.Instance:
            return _of_instance(b, one, name, lambda: _of_class(b, one, name) or missing(one))
        if shape.family is FunctionType and not shape.value.is_library:
            if name == "__name__":
                return b.constant(shape.value.name or shape.value.code.co_name)
            if not name.startswith("__"):
                absent = f"'function' object has no attribute '{name}'"
                return _of_instance(b, one, name, lambda: default or b.fail(AttributeError, absent))
        if shape.family is shapes.Member and (found := _of_member(b, one, name)):
            return found
        return _of_class(b, one, name) or missing(one)

    return b.each(owner, of)


def _no_attribute(b: Builder, shape: Shape, name: str) -> NoReturn:
    if (
        shape.family not in (shapes.Instance, shapes.Member) and shape.cls.__dictoffset__ and shape.family is not dict
    ) or is_library_object(shape):
        raise Unsupported(
            f"the attribute {name} of a {shape.cls.__name__} is not in the language",
            "keep that value in a variable of its own",
        )
    b.fail(AttributeError, f"'{shape.cls.__name__}' object has no attribute '{name}'")


def _of_instance(b: Builder, item: Value, name: str, otherwise: Callable[[], Value]) -> Value:
    found = classes.find(class_of(item.shape), name)[1]
    if type(found) is property or not b.read(item.shape.slot(name)) - {shapes.unbound}:
        if is_library_object(item.shape) and found is UNBOUND and name in class_of(item.shape).__annotations__:
            return b.value(0, shapes.NOTHING)  # its __init__ is yet to be walked
        return otherwise()
    value = b.get(item, name)
    if is_library_object(item.shape) or (item.shape.is_sole and item.shape.slot(name).given):
        return value
    if name == "args" and issubclass(item.shape.cls, BaseException):
        return value
    if issubclass(item.shape.cls, BaseException) and name in ("__context__", "__cause__"):
        raise Unsupported(f"{name} is not in the language", "keep the earlier exception in a variable")
    is_set = b.run(primitives.unlike, b.get_word(item, name), values.UNBOUND)
    return b.either(is_set, lambda: b.value(value.word, value.type - {shapes.unbound}), otherwise)


def _of_member(b: Builder, item: Value, name: str) -> Value | None:
    """An enum member's own attribute."""
    shape, name = item.shape, {"name": "_name_", "value": "_value_"}.get(name, name)
    members = [shape.value] if shape.kind == values.SINGLETON else list(shape.cls)  # type: ignore[call-overload]
    if not any(name in vars(member) for member in members):
        return None
    if shape.kind == values.BOXED and name == "_value_":
        return b.get(item, 0)
    if issubclass(shape.cls, enum.Flag):
        raise Unsupported(f"the attribute {name.strip('_')} of a flag is not in the language", "use its value")
    if not all(name in vars(member) for member in members):
        raise Unsupported(f"only some members of {shape.cls.__name__} have {name}", "give it to all of them")
    found = [b.constant(each._name_) if name == "_name_" else member(b, each, name) for each in members]
    if shape.kind == values.SINGLETON:
        return found[0]
    place = calls.apply(b, tuple.index, b.tuple(b.constant(member._value_) for member in members), b.get(item, 0))
    return calls.apply(b, operator.getitem, b.tuple(found), place)


def bound(b: Builder, function: Value, receiver: Value) -> Value:
    shape = b.site((MethodType, function.shape), lambda: parts.builtin_shape(MethodType))
    return b.record(shape, {"__func__": function, "__self__": receiver})


def _of_class(b: Builder, item: Value, name: str, after: type | None = None) -> Value | None:
    cls = class_of(item.shape)
    owner, found = classes.find(cls, name, after)
    if found is UNBOUND or (
        type(found) is MemberDescriptorType and item.shape.family is shapes.Instance and owner.__module__ != "builtins"
    ):
        return None
    if type(found).__name__ == "_tuplegetter":
        return calls.tuple_item(b, item, cls._fields.index(name))  # type: ignore[attr-defined]
    if (id(owner), name) not in b.program.survey.bindings:
        if type(found) is property and shapes.is_from_library(owner):
            return calls.apply(b, found.fget, item)
        if name in ("_fields", "__match_args__"):
            return b.constant(found)
        if type(found) not in _FUNCTIONS:
            raise Unsupported(
                f"the attribute {name} of a {cls.__name__} is not in the language",
                mistakes.fix_for(mistakes.name_of(cls)),
            )

    return b.each(member(b, owner, name), lambda one: _through_descriptor(b, one, cls, item))


def _through_descriptor(b: Builder, value: Value, cls: type, item: Value | None) -> Value:
    """What a class attribute gives, when it is read from an instance or from the class."""
    kind = value.shape.cls
    if kind is staticmethod:
        return b.get(value, "__func__")
    if kind is classmethod:
        return bound(b, b.get(value, "__func__"), b.constant(cls))
    if value.shape.family is shapes.Opaque and hasattr(kind, "__get__"):
        raise mistakes.opaque(value.shape)
    if item and kind is property:
        return calls.call(b, b.get(value, "fget"), [item])
    return bound(b, value, item) if item and kind in _FUNCTIONS else value


def _of_static(b: Builder, item: Any, name: str) -> Value | None:
    if classes.is_settings(item):
        return b.root((id(vars(item)), name)) if name in vars(item) else None
    if isinstance(item, ModuleType):
        if (id(vars(item)), name) in b.program.survey.bindings:
            if b.program.survey.ownership.has_module(item.__name__):
                b.procedure.globals.add(b.program.roots.slot((id(vars(item)), name)))
            return b.root((id(vars(item)), name))
        if b.procedure.is_library:
            return b.constant(getattr(item, name))
        raise Unsupported(
            f"{item.__name__}.{name} is not there until it is first used", mistakes.fix_for(item.__name__)
        )
    if name in ("__name__", "__qualname__", "_fields"):
        return b.constant(getattr(item, name))
    if not isinstance(item, type):
        if table.rows(key := getattr(item, name, None)):  # such as np.add.reduce
            return b.constant(key)
        raise Unsupported(
            f"{mistakes.name_of(item)}.{name} is not in the language", mistakes.fix_for(mistakes.name_of(item))
        )
    if isinstance(item, enum.EnumType):
        mistakes.check_class(b, item)
        if name in item.__members__:
            return b.constant(item.__members__[name])
    if name == "_make" and issubclass(item, tuple) and getattr(item, name).__module__ == "collections":
        return bound(b, b.constant(protocols.make_named_tuple), b.constant(item))
    owner, found = classes.find(item, name)
    if (id(owner), name) in b.program.survey.bindings:
        return b.each(member(b, owner, name), lambda one: _through_descriptor(b, one, item, None))
    if found is UNBOUND and not hasattr(item, name):
        b.fail(AttributeError, f"type object '{item.__name__}' has no attribute '{name}'")
    if table.rows(key := getattr(item, name)):
        return b.constant(key)
    if table.rows(function := getattr(found, "__func__", None)):
        return bound(b, b.constant(function), b.constant(item))
    raise Unsupported(f"{item.__name__}.{name} is not in the language", mistakes.OUTSIDE)


def assign(b: Builder, owner: Value, name: str, value: Value) -> Value:
    def to(one: Value) -> Value:
        shape = one.shape
        if shape.family is shapes.Unknown:
            return one
        if has_method(shape, "__setattr__"):
            return call_method(b, one, "__setattr__", b.constant(name), value)
        if shape.family is shapes.Instance:
            return store(b, one, name, value)
        if shape.family is FunctionType and not shape.value.is_library and not name.startswith("__"):
            if shape.is_given and name not in shape.value.attributes:
                raise Unsupported(f"this function has no attribute {name} yet", "give it a first value before the call")
            return b.set(one, name, value)
        holder = vars(shape.value) if isinstance(shape.value, ModuleType) else shape.value
        if (
            shape.family is shapes.Static
            and (id(holder), name) in b.program.survey.bindings
            and not isinstance(holder, enum.EnumType)
        ):
            b.procedure.has_effects = True
            return b.set(b.roots, (id(holder), name), value)
        if shape.cls in _WITHOUT_ATTRIBUTES:
            b.fail(AttributeError, message_of(setattr, shape.cls(), name, 0))
        if shape.family is shapes.Opaque:
            raise mistakes.opaque(shape)
        what = (
            f"the class {shape.value.__name__}, which has none of its own yet,"
            if isinstance(shape.value, type)
            else f"a {shape.cls.__name__}"
        )
        raise Unsupported(
            f"setting the attribute {name} of {what} is not in the language",
            "keep the value in a variable, or on an instance of your own class",
        )

    return b.each(owner, to)


def store(b: Builder, item: Value, name: str, value: Value) -> Value:
    cls = class_of(item.shape)
    owner, found = classes.find(cls, name)
    if type(found) is property:
        if found.fset is None:
            b.fail(AttributeError, f"property '{name}' of '{cls.__qualname__}' object has no setter")
        return calls.call(b, b.get(member(b, owner, name), "fset"), [item, value])
    if (
        (name.startswith("__") and name.endswith("__"))
        or vars(builtins).get(cls.__name__) is cls
        or (issubclass(cls, BaseException) and name == "args")
    ):
        raise Unsupported(
            f"setting the attribute {name} of a {cls.__name__} is not in the language",
            "keep the value on an instance of your own class, under a name of your own",
        )
    if not cls.__dictoffset__ and type(found) is not MemberDescriptorType:
        b.fail(AttributeError, message_of(setattr, type(cls.__name__, (), {"__slots__": ()})(), name, 0))
    if b.read(b.program.flag((parts.ORDER, item.shape))):
        _note_order(b, item, name)
    return b.set(item, name, value)


def _note_order(b: Builder, item: Value, name: str) -> None:
    def note() -> Value:
        digit = min(item.shape.index(name) + 1, parts.ORDER_BASE - 1)
        order = b.run(integers.append_digit, b.get_word(item, parts.ORDER), parts.ORDER_BASE << 1, digit << 1)
        b.note_change(Change(item.type, trail.before_setting), item, item.shape.index(parts.ORDER))
        b.set_word(item, parts.ORDER, order)
        return b.none

    b.either(b.run(primitives.same, b.get_word(item, name), values.UNBOUND), note, lambda: b.none)


def _field(name: str, b: Builder, item: Value) -> Value:
    return b.get(item, name)


for _name in ("start", "stop", "step"):
    rule([(range, _name), (slice, _name)])(partial(_field, _name))
rule((property, "fget"))(partial(_field, "fget"))
rule((deque, "maxlen"))(lambda b, items: b.value(b.run(lists.MAXLEN, items), b.held(items, EXTRA)))
rule((dict, "default_factory"), defaultdict)(lambda b, items: b.value(b.run(tables.EXTRA, items), b.held(items, EXTRA)))
