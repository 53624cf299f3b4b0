"""Operators that stay closer to Python than Numba's.

Numba makes uint8 - uint8 unsigned and uint64 & int64 signed, leaves long shifts undefined, and doesn't compare
shapes in `a += b`. Here a narrow integer counts as int64, and uint64 wins where the two meet, as a mask needs.
What 64 bits can't express leaves through `trap`, and the caller goes on interpreted.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import make_array

from clew.errors import Beyond64Bits

WORD = ir.IntType(64)
ARITHMETIC = ("add", "sub", "mul", "floordiv", "mod", "and", "or", "xor", "lshift", "rshift")
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def trap(context: Any, builder: Any, condition: Any, cause: str) -> None:
    with builder.if_then(condition, likely=False):
        context.call_conv.return_user_exc(builder, Beyond64Bits, (cause,))


def widest(*kinds: Any) -> Any:
    return types.uint64 if types.uint64 in kinds else types.int64


def _numbas_own(context: Any, function: Any, left: Any, right: Any) -> Any:
    kind = context.resolve_value_type(function)
    signature = context.resolve_function_type(kind, (left, right), {})
    in_place = function.__name__.startswith("i") and all(isinstance(operand, types.Array) for operand in (left, right))

    def emit(target: Any, builder: Any, _: Any, values: Any) -> Any:
        if in_place:
            _check_broadcast(target, builder, signature.args, values)
        return target.get_function(kind, signature)(builder, values)

    return signature and (signature.replace(), emit)


def _check_broadcast(context: Any, builder: Any, kinds: Any, values: Any) -> None:
    into, given = (
        cgutils.unpack_tuple(builder, make_array(kind)(context, builder, value).shape)[::-1]
        for kind, value in zip(kinds, values, strict=True)
    )
    for size, other in zip([*into, *[WORD(1)] * len(given)], given, strict=False):
        clash = builder.and_(builder.icmp_signed("!=", other, size), builder.icmp_signed("!=", other, WORD(1)))
        with builder.if_then(clash, likely=False):
            context.call_conv.return_user_exc(builder, ValueError, ("operands could not be broadcast together",))


def _shift(name: str, kind: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        value, distance = values
        if not context.enable_boundscheck:
            distance = builder.and_(distance, WORD(63))  # as the CPU does, at no cost
        elif name == "lshift":
            trap(context, builder, builder.icmp_unsigned(">", distance, WORD(63)), "it shifts by more than 63 bits")
        else:
            trap(context, builder, cgutils.is_neg_int(builder, distance), "it shifts by a negative count")
            too_far = builder.icmp_unsigned(">", distance, WORD(63))
            distance = builder.select(too_far, WORD(63), distance)
            value = value if kind.signed else builder.select(too_far, WORD(0), value)
        return (builder.shl if name == "lshift" else builder.ashr if kind.signed else builder.lshr)(value, distance)

    return kind(kind, types.int64), emit


def _mixed_comparison(symbol: str, left: Any, right: Any) -> Any:
    """Equality is by bits, since a mask built with `1 << 63` is negative. Order is by value."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if symbol not in ("==", "!="):
            extensions = [builder.sext if kind.signed else builder.zext for kind in signature.args]
            values = [extend(value, ir.IntType(128)) for extend, value in zip(extensions, values, strict=True)]
        return builder.icmp_signed(symbol, *values)

    return types.boolean(left, right), emit


def _careful(name: str, function: Any) -> Any:
    def typed(context: Any, left: Any, right: Any) -> Any:
        if not all(isinstance(operand, types.Integer) for operand in (left, right)):
            # Numba keeps one implementation a signature, so what it would widen to integers (a bool) goes on below.
            own = _numbas_own(context, function, left, right)
            if not (own and all(isinstance(operand_kind, types.Integer) for operand_kind in own[0].args)):
                return own
            left, right = own[0].args
        left, right = widest(left), widest(right)
        if name in ("lshift", "rshift"):
            return _shift(name, left)
        if name in COMPARISONS and left != right:
            return _mixed_comparison(COMPARISONS[name], left, right)
        kind = widest(left, right)
        if name in ("add", "sub", "mul"):  # Numba lets LLVM assume that these never wrap
            return kind(kind, kind), lambda _, builder, __, values: getattr(builder, name)(*values)
        return _numbas_own(context, function, kind, kind)

    typed.__name__ = typed.__qualname__ = function.__name__
    return intrinsic(typed)


OPERATORS = {operator.itruediv: _careful("truediv", operator.itruediv)} | {
    getattr(operator, f"__{prefix}{name}__"): _careful(name, getattr(operator, f"__{prefix}{name}__"))
    for prefix, names in (("", (*ARITHMETIC, *COMPARISONS)), ("i", ARITHMETIC))
    for name in names
}


@intrinsic
def truth(context: Any, value: Any) -> Any:
    """`bool`, which also takes the None of a function that falls off its end."""
    held = value.type if isinstance(value, types.Optional) else value
    signature = None if held == types.none else context.resolve_function_type(bool, (held,), {})

    def emit(target: Any, builder: Any, _: Any, values: Any) -> Any:
        answer = cgutils.alloca_once_value(builder, cgutils.false_bit)
        parts = target.make_helper(builder, value, values[0]) if held is not value else None
        if signature is not None:
            with builder.if_then(cgutils.as_bool_bit(builder, parts.valid) if parts else cgutils.true_bit):
                given = target.cast(builder, parts.data if parts else values[0], held, signature.args[0])
                builder.store(target.get_function(bool, signature)(builder, [given]), answer)
        return builder.load(answer)

    return (types.boolean(value), emit) if signature is not None or held == types.none else None
