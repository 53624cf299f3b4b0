"""Two changes to Numba that have no hook. They hold only while clew compiles, under Numba's lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba import types
from numba.core.registry import cpu_target
from numba.extending import intrinsic
from numba.np import arrayobj

from clew.native.compiler.arithmetic import widest


@intrinsic
def _raise_shape_error(_: Any, given: Any, wanted: Any) -> Any:
    """Numba's own takes two seconds to compile its message."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        context.call_conv.return_user_exc(builder, ValueError, ("could not broadcast the array into the slice",))
        builder.position_at_end(builder.append_basic_block())
        return context.get_dummy_value()

    return types.none(given, wanted), emit


@contextmanager
def patched_numba() -> Iterator[None]:
    context, raise_shape_error = cpu_target.typing_context, arrayobj.raise_with_shape_context
    unify = context.unify_pairs

    def unify_integers(first: Any, second: Any) -> Any:
        """A variable that holds both int64 and uint64 would become a float."""
        kind = unify(first, second)
        are_integers = all(isinstance(operand, types.Integer) for operand in (first, second))
        return (
            widest(types.unliteral(first), types.unliteral(second)) if are_integers and kind == types.float64 else kind
        )

    context.unify_pairs, arrayobj.raise_with_shape_context = unify_integers, _raise_shape_error
    try:
        yield
    finally:
        del context.unify_pairs
        arrayobj.raise_with_shape_context = raise_shape_error
