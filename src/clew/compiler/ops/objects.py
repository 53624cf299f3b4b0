"""Classes: making instances, asking for types, and the operators that a class defines for itself."""

import builtins
import enum
import operator
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

from clew.compiler import shapes
from clew.compiler.infer.demands import CLONED
from clew.compiler.infer.program import LIBRARY
from clew.compiler.library import intrinsics, protocols
from clew.compiler.lower import calls, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import attributes, logic
from clew.compiler.ops.attributes import call_method, class_of, has_method
from clew.compiler.ops.table import ANY, rule
from clew.compiler.read import classes, syntax
from clew.compiler.runtime import copying, values
from clew.compiler.shapes import Shape, Type


def _is_class(shape: Shape) -> bool:
    return shape.kind == values.SINGLETON and isinstance(shape.value, type)


def _is_enum(shape: Shape) -> bool:
    return _is_class(shape) and isinstance(shape.value, enum.EnumType)


def _having(name: str) -> Any:
    return lambda shape: has_method(shape, name)


# Making instances


def _members(b: Builder, cls: Value) -> Value:
    if flaw := b.program.survey.ownership.flaw(cls.shape.value):
        raise Unsupported(flaw, "use Enum, IntEnum or StrEnum, or plain ints")
    return b.tuple(map(b.constant, cls.shape.value))


rule(calls.construct, _is_enum)(
    lambda b, cls, value: calls.apply(b, protocols.member_with_value, cls, _members(b, cls), value)
)
rule(operator.getitem, _is_enum)(lambda b, cls, name: b.each(cls, lambda it: _member_named(b, it.shape.value, name)))
for _function in (iter, len, reversed):
    rule(_function, _is_enum)(
        lambda b, cls, *, _do=_function: b.each(cls, lambda it: calls.apply(b, _do, _members(b, it)))
    )


def _member_named(b: Builder, cls: Any, name: Value) -> Value:
    return calls.apply(
        b, operator.getitem, calls.apply(b, dict, **{key: b.constant(it) for key, it in cls.__members__.items()}), name
    )


@rule((shapes.Member, "<name>"))
def _name_of_member(b: Builder, item: Value) -> Value:
    members = list(item.shape.cls)  # type: ignore[call-overload]
    place = calls.apply(b, tuple.index, b.tuple(b.constant(it._value_) for it in members), b.get(item, 0))
    return calls.apply(b, operator.getitem, b.constant(tuple(it._name_ for it in members)), place)


@rule(calls.construct)
def _construct(b: Builder, given: Value, *args: Value, **keywords: Value) -> Value:
    cls = given.shape.value
    is_ours = cls.__module__.startswith(LIBRARY)
    if not is_ours and (flaw := b.program.survey.ownership.flaw(cls)):
        raise Unsupported(
            flaw,
            mistakes.fix_for(mistakes.name_of(cls))
            if "language" in flaw
            else "use a plain class that holds the data in attributes",
        )
    if getattr(cls, "__abstractmethods__", None):
        b.fail(TypeError, mistakes.message_of(object.__new__, cls))
    if issubclass(cls, tuple):
        return calls.call(b, attributes.get(b, given, "__new__"), [given, *args], keywords)
    shape = b.site(cls, lambda: Shape(values.RECORD, shapes.Instance, cls)) if is_ours else b.program.instances_of(cls)
    item = b.record(shape, {"args": b.tuple(args)} if issubclass(cls, BaseException) else {})
    owner = classes.find(cls, "__init__")[0]
    if has_method(shape, "__init__"):
        calls.call(b, attributes.member(b, owner, "__init__"), [item, *args], keywords)
    elif keywords or (args and not issubclass(cls, BaseException)):
        b.fail(TypeError, f"{cls.__name__}() takes no {'keyword ' * issubclass(cls, BaseException)}arguments")
    return item


@rule(tuple.__new__, _is_class, tuple)
def _new_named_tuple(b: Builder, cls: Value, items: Value) -> Value:
    def make(one: Value) -> Value:
        count = len(one.shape.value._fields)
        shape = b.program.shape(one.shape.value, lambda: Shape(values.TUPLE, tuple, one.shape.value, count))
        return b.record(shape, dict(enumerate(calls.items_of(b, items, count))))

    if any(it.value is None for it in items.type):
        raise Unsupported("tuple.__new__ gets a tuple of unknown length", "pass the fields one by one")
    return b.each(cls, make)


@rule(intrinsics.replace_fields)
def replace_fields(b: Builder, item: Value, **changes: Value) -> Value:
    names = item.shape.cls._fields  # type: ignore[attr-defined]
    if not changes.keys() <= set(names):
        raise Unsupported(
            f"{item.shape.cls.__name__} has no field {min(changes.keys() - set(names))}", "name one of its fields"
        )
    fields = [changes.get(name) or calls.tuple_item(b, item, index) for index, name in enumerate(names)]
    return b.record(item.shape, dict(enumerate(fields)))


rule((tuple, "_replace"), lambda it: it.cls is not tuple)(
    lambda b, item: attributes.bound(b, b.constant(intrinsics.replace_fields), item)
)
rule((tuple, "_asdict"), lambda it: it.cls is not tuple)(
    lambda b, item: attributes.bound(b, b.constant(protocols.fields_as_dict), item)
)
rule(object.__init__)(lambda b, item: b.none)


@rule(
    [
        vars(it)["__init__"]
        for it in vars(builtins).values()
        if isinstance(it, type) and issubclass(it, BaseException) and "__init__" in vars(it)
    ],
    shapes.Instance,
)
def _initialise_error(b: Builder, error: Value, *args: Value) -> Value:
    given = b.tuple(args)
    return b.each(error, lambda it: b.set(it, "args", given) or b.none)  # type: ignore[func-returns-value]


@rule(super, _is_class)
def _super(b: Builder, cls: Value, item: Value) -> Value:
    def make(one: Value) -> Value:
        if any(_is_class(it) for it in item.type):
            raise Unsupported("super() in a class method is not in the language", "name the base class instead")
        after = one.shape.value
        return b.record(
            b.site((super, after), lambda: Shape(values.RECORD, super, super, after)),
            {"self": item.within(it for it in item.type if issubclass(it.cls, after))},
        )

    return b.each(cls, make)


@rule(intrinsics.clone)
def _clone(b: Builder, item: Value, is_deep: Value) -> Value:
    b.demand(CLONED, item.type, is_deep.constant)
    return Value(b.run(copying.deep if is_deep.constant else copying.shallow, item), item.type)


# Types


def python_class(shape: Shape) -> type:
    """The class that the same object would have in Python."""
    return getattr(shape.cls, "stands_for", shape.cls) if attributes.is_library_object(shape) else shape.cls


@rule(type)
def _type(b: Builder, item: Value) -> Value:
    for shape in item.type:
        if shape.family is shapes.Cursor or shape is b.program.foreign_error:
            raise Unsupported("the type of this object is not known when compiling", "use isinstance")
    return b.each(item, lambda it: b.constant(python_class(it.shape)), python_class)


def classes_in(b: Builder, value: Value) -> tuple[type, ...] | None:
    """If they are the same whenever this runs."""
    if len(value.type) > 1:
        return None
    shape = value.shape
    if shape.cls is tuple and shape.value is not None:
        inner = [classes_in(b, calls.tuple_item(b, value, index)) for index in range(shape.value)]
        return None if None in inner else tuple(cls for it in inner for cls in it or ())
    if _is_class(shape):
        return (shape.value,)
    if shape.family is shapes.Opaque:
        raise mistakes.opaque(shape)
    return None


@rule(isinstance, ANY, (_is_class, tuple))
def _is_instance(b: Builder, item: Value, wanted: Value) -> Value:
    found = classes_in(b, wanted)
    if found is None:
        return b.split(
            wanted,
            filter(_is_class, wanted.type),
            lambda it: b.each(it, lambda one: _is_instance(b, item, one)),
            lambda it: calls.apply(b, protocols.is_any_instance, item, it),
        )
    if b.program.foreign_error in item.type:
        return calls.apply(b, syntax.catches, item, wanted)
    return logic.tested(b, item, Type(it for it in item.type if issubclass(python_class(it), found)))


def _chosen(test: Any) -> Any:
    return lambda b, item: logic.tested(b, item, Type(it for it in item.type if test(python_class(it))))


rule(operator.or_, (_is_class, tuple), (_is_class, type(None)))(
    lambda b, left, right: b.tuple([left, b.constant(type(None)) if right.type == shapes.NONE else right])
)
rule(issubclass, _is_class, _is_class)(
    lambda b, *both: calls.each_of(b, both, lambda ones: b.constant(issubclass(*(it.shape.value for it in ones))))
)
rule(intrinsics.has_type)(
    lambda b, item, *wanted: logic.tested(
        b, item, Type(it for it in item.type if it.cls in [cls.constant for cls in wanted])
    )
)
rule(intrinsics.is_instance)(
    lambda b, item: logic.tested(
        b,
        item,
        Type(
            it
            for it in item.type
            if it.family is shapes.Instance
            and not attributes.is_library_object(it)
            and not issubclass(it.cls, BaseException)
        ),
    )
)
rule(intrinsics.is_atomic)(
    lambda b, item: logic.tested(
        b,
        item,
        Type(
            it
            for it in item.type
            if it.kind
            in (
                values.SMALL,
                values.BIG,
                values.BOOL,
                values.FLOAT,
                values.STR,
                values.SINGLETON,
                values.BOXED,
                values.RANGE,
            )
            or it.family is FunctionType
        ),
    )
)
rule(intrinsics.defines)(
    lambda b, item, name: logic.tested(b, item, Type(it for it in item.type if has_method(it, name.constant)))
)
rule(callable)(
    lambda b, item: logic.tested(
        b, item, Type(it for it in item.type if classes.find(class_of(it), "__call__")[1] is not syntax.UNBOUND)
    )
)
rule(syntax.is_mapping)(_chosen(lambda cls: issubclass(cls, Mapping)))
rule(syntax.is_sequence)(
    _chosen(lambda cls: issubclass(cls, Sequence) and not issubclass(cls, str | bytes | bytearray))
)


@rule(syntax.match_keys)
def _match_keys(b: Builder, subject: Value, *keys: Value) -> Value:
    def trying(found: list[Value]) -> Value:
        if len(found) == len(keys):
            return b.tuple(found)
        is_there = logic.truth(b, calls.apply(b, operator.contains, subject, keys[len(found)]))
        return b.either(
            is_there,
            lambda: trying([*found, calls.apply(b, operator.getitem, subject, keys[len(found)])]),
            lambda: b.none,
        )

    return trying([])


@rule(syntax.match_class, ANY, _is_class)
def _match_class(b: Builder, subject: Value, cls: Value, count: Value, *keywords: Value) -> Value:
    wanted = cls.shape.value
    names = [*getattr(wanted, "__match_args__", [None])[: count.constant], *(it.constant for it in keywords)]
    if (
        len(cls.type) > 1
        or len(names) != count.constant + len(keywords)
        or (None in names and wanted.__module__ != "builtins")
    ):
        raise Unsupported(
            f"the pattern doesn't fit the __match_args__ of {wanted.__name__}", "name each attribute in the pattern"
        )

    def trying(item: Value, found: list[Value]) -> Value:
        if len(found) == len(names):
            return b.tuple(found)
        value = attributes.get(b, item, names[len(found)], b.only(shapes.done)) if names[len(found)] else item
        return b.split(value, [shapes.done], lambda _: b.none, lambda it: trying(item, [*found, it]))

    chosen = [it for it in subject.type if issubclass(python_class(it), wanted)]
    return b.split(subject, chosen, lambda it: trying(it, []), lambda _: b.none)


# Operators


def _forward(keys: Any, name: str) -> None:
    rule(keys, _having(name), first=True)(
        lambda b, item, *args: b.each(item, lambda it: call_method(b, it, name, *args))
    )


for _name in ("getitem", "setitem", "delitem", "neg", "pos", "invert", "index"):
    _forward(getattr(operator, _name), f"__{_name}__")
for _function in (abs, len, iter, reversed, int, float, round):
    _forward(_function, f"__{_function.__name__}__")


@rule(calls.call_object, _having("__call__"))
def _call(b: Builder, item: Value, *args: Value, **keywords: Value) -> Value:
    owner = classes.find(class_of(item.shape), "__call__")[0]
    return calls.call(b, attributes.member(b, owner, "__call__"), [item, *args], keywords)


@rule(operator.contains, _having("__contains__"), first=True)
def _contains(b: Builder, item: Value, value: Value) -> Value:
    return b.boolean(logic.truth(b, b.each(item, lambda it: call_method(b, it, "__contains__", value))))


rule(logic.TRUTH, _having("__len__"), first=True)(lambda b, item: b.boolean(logic.truth(b, calls.apply(b, len, item))))
_forward(logic.TRUTH, "__bool__")


def _binary(b: Builder, function: Any, names: tuple[str, ...], reflected: str, left: Value, right: Value) -> Value:
    """Python's protocol: each method in turn, until one doesn't return NotImplemented."""
    tries = [(left, name, right) for name in names if has_method(left.shape, name)]
    is_comparison = function in (*logic.RELATIONS, operator.eq, operator.ne)
    if has_method(right.shape, reflected) and (is_comparison or left.shape.cls is not right.shape.cls):
        is_subclass = right.shape.cls is not left.shape.cls and issubclass(right.shape.cls, left.shape.cls)
        overrides = classes.find(right.shape.cls, reflected)[1] is not classes.find(left.shape.cls, reflected)[1]
        tries.insert(0 if is_subclass and (is_comparison or overrides) else len(tries), (right, reflected, left))
    if not tries or any(
        it.shape.family not in (shapes.Instance, shapes.Member)
        and hasattr(it.shape.cls, name)
        and not has_method(it.shape, name)
        and it.shape.cls is not other.shape.cls
        and it.shape.family is other.shape.family
        for it, name, other in [(left, names[-1], right)]
    ):
        raise Unsupported(
            f"{function.__name__} mixes {left.shape.cls.__name__} with {right.shape.cls.__name__}",
            "convert one to the other's type",
        )

    def trying(rest: list[tuple[Value, str, Value]]) -> Value:
        if rest:
            result = call_method(b, rest[0][0], rest[0][1], rest[0][2])
            return b.split(result, [shapes.not_implemented], lambda _: trying(rest[1:]), lambda it: it)
        if function in (operator.eq, operator.ne):
            return b.boolean(
                b.run(logic.primitives.same if function is operator.eq else logic.primitives.unlike, left, right)
            )
        nothing = [type(it.shape.cls.__name__, (), {})() for it in (left, right)]
        b.fail(TypeError, mistakes.message_of(function, *nothing))

    return trying(tries)


def _binary_rule(function: Any, names: tuple[str, ...], reflected: str) -> None:
    def write(b: Builder, left: Value, right: Value) -> Value:
        return calls.each_of(b, [left, right], lambda ones: _binary(b, function, names, reflected, *ones))

    rule(function, ANY, _having(reflected), first=True)(write)
    rule(function, tuple(map(_having, names)), ANY, first=True)(write)


for _name in (
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "matmul",
    "and",
    "or",
    "xor",
    "lshift",
    "rshift",
):
    _binary_rule(getattr(operator, f"__{_name}__"), (f"__{_name}__",), f"__r{_name}__")
    _binary_rule(getattr(operator, f"__i{_name}__"), (f"__i{_name}__", f"__{_name}__"), f"__r{_name}__")
for _pattern in ((_having("__eq__"), ANY), (ANY, _having("__eq__"))):
    rule(operator.ne, *_pattern, first=True)(
        lambda b, left, right: logic.negated(b, calls.apply(b, operator.eq, left, right))
    )
for _name, _reflected in (("lt", "gt"), ("le", "ge"), ("gt", "lt"), ("ge", "le"), ("eq", "eq"), ("ne", "ne")):
    _binary_rule(getattr(operator, _name), (f"__{_name}__",), f"__{_reflected}__")
