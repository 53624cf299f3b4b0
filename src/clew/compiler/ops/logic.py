"""Truth, identity, and the comparisons that work on any values."""

import operator
from collections import deque
from dataclasses import replace
from functools import partial, reduce
from types import MethodType
from typing import Any

import numpy as np

from clew.compiler import shapes
from clew.compiler.ir import Operand
from clew.compiler.lower import calls, words
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops.table import rule
from clew.compiler.runtime import comparing, hashes, integers, primitives, strings, values
from clew.compiler.shapes import Shape, Type

RELATIONS = {
    operator.lt: values.LESS,
    operator.le: values.AT_MOST,
    operator.gt: values.GREATER,
    operator.ge: values.AT_LEAST,
}
SIZED = (list, deque, tuple, dict, set, frozenset, range)


def truth(b: Builder, value: Value) -> Operand:
    if value.bit is not None:
        return value.bit
    if type(value.constant) is int:
        return int(value.constant != 0)
    if value.type <= shapes.BOOL | shapes.NONE:
        return b.test(value, Type({shapes.true}))
    return truth(b, calls.apply(b, operator.truth, value)) if shapes.unknown not in value.type else b.register()


def _is_always_true(shape: Shape) -> bool:
    if shape.family in (shapes.Instance, shapes.Member):
        return (
            not any(shapes.defines(shape.cls, name) for name in ("__bool__", "__len__")) and shape.kind != values.BOXED
        )
    is_plain = not hasattr(shape.cls, "__bool__") and not hasattr(shape.cls, "__len__")
    return is_plain or isinstance(shape.value, type)


def narrowing(value: Value) -> tuple[Operand, Type, Type]:
    if shapes.unknown in value.type:
        return value.word, value.type, value.type
    never = {shapes.none, shapes.false}
    return (
        value.word,
        value.type - never,
        Type(shape for shape in value.type if not _is_always_true(shape) and shape is not shapes.true),
    )


def tested(b: Builder, value: Value, chosen: Type) -> Value:
    """Whether the value has one of these shapes, as a bool that a branch can learn from."""
    return replace(b.boolean(b.test(value, chosen)), narrows=(value.word, value.type & chosen, value.type - chosen))


def negated(b: Builder, value: Value) -> Value:
    name, if_true, if_false = value.narrows or narrowing(value)
    return replace(b.boolean(b.negate(truth(b, value))), narrows=(name, if_false, if_true))


rule(operator.not_)(negated)
rule(bool)(lambda b: b.constant(False))
TRUTH = [operator.truth, bool]
rule(TRUTH, bool)(lambda b, value: value)
rule(TRUTH, type(None))(lambda b, value: b.constant(False))
rule(TRUTH, int)(
    lambda b, value: b.boolean(int(value.word != 0) if type(value.word) is int else b.run(primitives.unlike, value, 0))
)
rule(TRUTH, float)(lambda b, value: calls.apply(b, operator.ne, value, b.constant(0.0)))
rule(TRUTH, str)(lambda b, value: b.boolean(b.run(primitives.unlike, value, strings.EMPTY)))
rule(TRUTH, _is_always_true)(lambda b, value: b.constant(True))
rule(TRUTH, SIZED)(lambda b, value: calls.apply(b, operator.truth, calls.apply(b, len, value)))


def _has_no_identity(shape: Shape) -> bool:
    return shape.family in (
        int,
        float,
        str,
        bytes,
        tuple,
        frozenset,
        range,
        complex,
        shapes.Scalar,
        MethodType,
        np.ndarray,
    )


@rule(operator.is_)
def _is(b: Builder, left: Value, right: Value) -> Value:
    for one, other in ((left, right), (right, left)):
        if len(other.type) == 1 and other.shape.kind in (values.SINGLETON, values.BOOL):
            return tested(b, one, other.type)
    doubtful = {shape.cls for shape in left.type if _has_no_identity(shape)} & {shape.cls for shape in right.type}
    if doubtful:
        name = min(cls.__name__ for cls in doubtful)
        raise Unsupported(
            f"`is` compares two objects of type {name}, whose identity is not kept", "write == or != instead"
        )
    boxed = [shape for shape in left.type & right.type if shape.kind == values.BOXED]
    if boxed:  # members of an IntEnum or a StrEnum
        return calls.each_of(b, [left, right], lambda ones: _is_same_member(b, *ones))
    return b.boolean(b.run(primitives.same, left, right) if left.type & right.type else 0)


def _is_same_member(b: Builder, left: Value, right: Value) -> Value:
    if left.shape.kind == values.BOXED and left.type == right.type:
        return calls.apply(b, operator.eq, b.get(left, 0), b.get(right, 0))
    return b.boolean(b.run(primitives.same, left, right))


rule(operator.is_not)(lambda b, left, right: negated(b, _is(b, left, right)))


def equal(b: Builder, left: Value, right: Value, routine: Any = comparing.equal_values) -> Operand:
    if words.is_unique(left.type) and words.is_unique(right.type):
        return b.run(primitives.same, left, right)
    b.demand(values.EQUAL_HOOK, left.type, right.type)
    return b.run(routine, left, right)


def _ordered(relation: int, b: Builder, left: Value, right: Value) -> Value:
    b.demand(relation, left.type, right.type)
    return b.boolean(b.run(comparing.ordered, left, right, relation))


def _is_plain(shape: Shape) -> bool:
    """Its `==` gives a bool, and the runtime knows how."""
    return shape.family not in (shapes.Scalar, np.ndarray) and not shapes.hooks(shape) >> values.EQUAL_HOOK & 1


rule(operator.eq, str, str)(lambda b, left, right: b.boolean(b.run(strings.equal, left, right)))
rule(operator.eq, _is_plain, _is_plain)(lambda b, left, right: b.boolean(equal(b, left, right)))
rule(operator.ne, _is_plain, _is_plain)(lambda b, left, right: negated(b, calls.apply(b, operator.eq, left, right)))

for _function, _relation in RELATIONS.items():
    for _family in (tuple, list, deque, str, (set, frozenset)):
        rule(_function, _family, _family)(partial(_ordered, _relation))
rule(operator.lt, str, str, first=True)(lambda b, left, right: b.boolean(b.run(strings.less, left, right)))
rule(operator.gt, str, str, first=True)(lambda b, left, right: b.boolean(b.run(strings.less, right, left)))


@rule(hash)
def _hash(b: Builder, value: Value) -> Value:
    b.demand(values.HASH_HOOK, value.type)
    return Value(b.run(integers.from_signed, b.run(hashes.hash_of, value)), shapes.INT)


def any_of(b: Builder, bits: list[Operand]) -> Operand:
    return reduce(partial(b.run, primitives.either), bits) if bits else 0
