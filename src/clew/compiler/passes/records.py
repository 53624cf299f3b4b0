"""Spells out the records that are left as allocations, loads and stores."""

from collections.abc import Iterator

from clew.compiler import shapes
from clew.compiler.ir import Function, Op
from clew.compiler.lower import words
from clew.compiler.passes.scalars import size_of
from clew.compiler.runtime import heap, tuples, values
from clew.compiler.shapes import Shape


def expand_records(function: Function, watches_all: bool) -> None:
    """Python sees the objects that it gave. While it steps a generator, it may come to see any other too."""
    for block in function.blocks():
        block.ops = [new for op in block.ops for new in _expanded(op, watches_all)]


def _expanded(op: Op, watches_all: bool) -> Iterator[Op]:
    match op.name:
        case "new":
            yield from _allocation(op, op.detail)
        case "get" | "set":
            yield Op("load" if op.name == "get" else "store", op.targets, op.args, values.field(*op.detail))
        case "touch":
            if op.detail.is_given or watches_all:
                yield Op("store", (), (*op.args, 1), values.CHANGED)
        case "length" | "item":
            yield Op("call", op.targets, op.args, getattr(tuples, op.name))
        case _:
            yield op


def _allocation(op: Op, shape: Shape) -> Iterator[Op]:
    size, record = size_of(op), f"{op.targets[0]} new"  # the target may be among the fields
    if (
        shape.cls is tuple
        and size in (2, 3)
        and shape.value == size
        and all(shapes.small in shape.slot(index).type for index in range(size))
    ):
        yield Op("call", op.targets, op.args, tuples.pair if size == 2 else tuples.triple, (), op.lines)
        return
    if shape.family is tuple:
        yield Op("call", (record,), (words.header(shape), size), tuples.new_as, (), op.lines)
        yield from (Op("store", (), (record, index, operand), tuples.ITEMS) for index, operand in enumerate(op.args))
    else:
        yield Op("call", (record,), (words.header(shape), 8 + 8 * size, 0), heap.new, (), op.lines)
        for index, key in enumerate(shape.fields):
            word = op.args[index] if index < len(op.args) else values.UNBOUND
            yield Op("store", (), (record, word), values.field(index, f"{shape.number} {key}"))
    yield Op("copy", op.targets, (record,))
