"""`a, b, *rest = items`"""

import operator

from clew.compiler import shapes
from clew.compiler.library import protocols
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import delegation, iteration, sequences
from clew.compiler.runtime import hosted, primitives


def unpack(b: Builder, value: Value, count: int, star: int | None) -> list[Value]:
    if shapes.unknown in value.type:
        return [Value(0, shapes.UNKNOWN)] * count
    # The parts pass through a tuple, which `passes.scalars` takes apart again.
    whole = b.each(value, lambda one: _checked(b, one, count, star))
    return calls.items_of(b, whole, count)


def _checked(b: Builder, value: Value, count: int, star: int | None) -> Value:
    family, is_counted = value.shape.family, value.shape.cls in (list, tuple, dict)
    if not any(hasattr(value.shape.cls, name) for name in ("__iter__", "__getitem__")) and not isinstance(
        value.shape.value, type
    ):
        b.fail(TypeError, f"cannot unpack non-iterable {value.shape.cls.__name__} object")
    if family not in (list, tuple, str) or star is not None:
        value = (
            calls.apply(b, list, value)
            if star is not None or family is dict
            else calls.apply(b, protocols.first_items, value, b.constant(count + 1))
        )
    size = iteration.length(b, value)
    fits = (
        int(size == count)
        if isinstance(size, int)
        else b.run(primitives.same, size, count)
        if star is None
        else b.run(primitives.less, count - 2, size)
    )
    details = [b.constant(count), b.constant(star), b.constant(is_counted)]
    b.unless(fits, lambda: delegation.ask(b, hosted.fail_to_unpack, [b.small(size), *details], shapes.NOTHING))
    if value.shape.family is tuple:
        return value
    if star is None:
        return b.tuple([iteration.item(b, value, index) for index in range(count)])
    after = count - star - 1
    rest = calls.apply(
        b, operator.getitem, value, sequences.new_slice(b, b.constant(star), b.constant(-after or None), b.none)
    )
    ends = [calls.apply(b, operator.getitem, value, b.constant(index)) for index in (*range(star), *range(-after, 0))]
    return b.tuple([*ends[:star], rest, *ends[star:]])
