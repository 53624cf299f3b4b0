"""The rules behind `library.entries`."""

import operator
from typing import Any

from clew.compiler import shapes
from clew.compiler.infer import demands
from clew.compiler.library import entries
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Unreachable, Value
from clew.compiler.ops import attributes, logic
from clew.compiler.ops.table import rule
from clew.compiler.runtime import primitives, values, watching

RESULT = "<result>"
_HOOKED = {values.EQUAL_HOOK: operator.eq, values.HASH_HOOK: hash, values.REPR_HOOK: repr}
_HOOKED |= {hook: function for function, hook in logic.RELATIONS.items()}


@rule(entries.call_as_asked)
def _call_as_asked(b: Builder) -> Value:
    function, *args = (b.root(name) for name in b.program.roots.fields if type(name) is int)
    split = len(args) - len(b.program.keywords)
    return calls.call(b, function, args[:split], dict(zip(b.program.keywords, args[split:], strict=True)))


@rule(entries.hand_over)
def _hand_over(b: Builder, value: Value) -> Value:
    if value.type != shapes.NONE:
        b.set(b.roots, RESULT, value)
    return b.none


@rule(entries.apply_hook)
def _apply_hook(b: Builder, which: Value, left: Value, right: Value) -> Value:
    b.run(watching.descend)

    def trying(hooks: list[tuple[int, Any]]) -> Value:
        if not hooks:
            raise Unreachable
        (hook, function), *rest = hooks
        lefts, rights = map(b.read, demands.operands(b.program, hook))
        is_this = b.run(primitives.same, which, hook << 1) if lefts else 0
        return b.either(
            is_this,
            lambda: _run(b, function, b.value(left.word, lefts), Value(right.word, rights)),
            lambda: trying(rest),
        )

    return trying(list(_HOOKED.items()))


def _run(b: Builder, function: Any, left: Value, right: Value) -> Value:
    if function is repr:
        return calls.apply(b, repr, left)
    if function is hash:
        given = b.each(left, lambda one: attributes.call_method(b, one, "__hash__"))
        wrong = "__hash__ method should return an integer"
        return b.split(
            given, shapes.INT | shapes.BOOL, lambda one: calls.apply(b, int, one), lambda _: b.fail(TypeError, wrong)
        )
    return b.boolean(logic.truth(b, calls.apply(b, function, left, right)))
