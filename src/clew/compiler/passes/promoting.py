"""Keeps the attributes of a kernel's objects in registers for a whole step.

Each of those objects is the only one of its shape, so an attribute is known by its region, whichever register holds the
object. It is loaded on the way in, with the measures of an array that it holds, and stored on every way out.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from clew.compiler import shapes
from clew.compiler.ir import Block, Function, Op, Operand
from clew.compiler.lower import boxes
from clew.compiler.lower.routines import STATE
from clew.compiler.runtime import floats, integers, scalars
from clew.compiler.runtime.state import FIELDS
from clew.compiler.shapes import Shape, Type


class _Attribute(NamedTuple):
    owner: Shape
    place: int
    type: Type


class _Number(NamedTuple):
    """`box` and `unbox` cancel out in `unboxing`. The other two do the same out of line, on the way in and out."""

    box: Any
    unbox: Any
    read: Any
    write: Any


_NUMBERS = {
    shapes.WORD: _Number(integers.from_signed, integers.low_word, scalars.read_int, scalars.write_int),
    shapes.FLOAT: _Number(floats.box, floats.bits_of, scalars.read_float, scalars.write_float),
}


def _as_number(attribute: _Attribute) -> _Number | None:
    is_always_set = attribute.owner.slot(attribute.owner.fields[attribute.place]).given
    return _NUMBERS.get(attribute.type) if is_always_set else None


def promote(function: Function, others: Iterable[Function], roots: Shape, pinned: set[str]) -> None:
    """`pinned` has the regions that the runtime may read or write meanwhile."""
    owners = {shape: key for key in roots.fields if type(key) is int for shape in roots.slot(key).type if shape.is_sole}
    attributes = {
        f"{shape.number} {name}": _Attribute(shape, index, shape.slot(name).type)
        for shape in owners
        for index, name in enumerate(shape.fields)
    }
    used, written = _regions([function], "get", "set"), _regions([function], "set")
    barred = _regions(others, "set") | (written & (_regions(others, "get") | pinned))
    chosen = {region: attributes[region] for region in sorted(used - barred) if region in attributes}
    arrays = _array_registers(function, {region for region in chosen.keys() - written if _is_array(chosen[region])})

    start = [Op("load", ("@roots",), (STATE,), FIELDS["roots"])]
    for shape, key in owners.items():
        start.append(Op("get", (f"@{shape.number}",), ("@roots",), (roots.index(key), f"{roots.number} {key}")))
    for region, attribute in chosen.items():
        start.append(Op("get", (f"@{region} at first",), (f"@{attribute.owner.number}",), (attribute.place, region)))
        held = f"@{region} at first"
        if number := _as_number(attribute):
            start.append(Op("call", (f"@{region} number",), (held,), number.read))
            start.append(Op("call", (held := f"@{region} box",), (f"@{region} number",), number.box))
        start.append(Op("copy", (f"@{region}",), (held,)))
    measures: dict[str, Op] = {}

    def rewritten(op: Op) -> Op:
        if op.name == "get" and op.args[0] in arrays:
            name = f"@{arrays[op.args[0]]} {op.detail[0]}"
            measures[name] = Op("get", (name,), (f"@{arrays[op.args[0]]}",), op.detail)
            return Op("copy", op.targets, (name,))
        if op.name in ("get", "set") and op.detail[1] in chosen:
            register = (f"@{op.detail[1]}",)
            return Op("copy", op.targets, register) if op.name == "get" else Op("copy", register, op.args[1:])
        return op

    stored = {region: attribute for region, attribute in chosen.items() if region in written}
    ends = Block([Op("throw")]), Block([Op("return", (), ("@result",))])
    leaving = Block([*_stores(stored), Op("branch", (), ("@raises",), exits=ends)])
    raising = Block([Op("copy", ("@raises",), (1,)), Op("jump", exits=(leaving,))])
    start += Op("copy", ("@raises",), (0,)), Op("copy", ("@result",), (0,))
    for block in function.blocks():
        block.ops = [rewritten(op) for op in block.ops if not (op.name == "touch" and op.detail in owners)]
        block.handler = block.handler or raising
        if block.ops[-1].name == "return":
            block.ops[-1:] = Op("copy", ("@result",), block.ops[-1].args), Op("jump", exits=(leaving,))
    touches = [Op("touch", (), (f"@{shape.number}",), shape) for shape in owners]
    function.entry = Block([*start, *measures.values(), *touches, Op("jump", exits=(function.entry,))])


def _regions(functions: Iterable[Function], *names: str) -> set[str]:
    return {op.detail[1] for function in functions for op in function.ops() if op.name in names}


def _is_array(attribute: _Attribute) -> bool:
    return len(attribute.type) == 1 and all(shape.family is np.ndarray for shape in attribute.type)


def _array_registers(function: Function, regions: set[str]) -> dict[Operand, str]:
    """Those that only ever hold the array of one of these attributes."""
    definitions: dict[Operand, list[Op]] = defaultdict(list)
    for op in function.ops():
        for target in op.targets:
            definitions[target].append(op)
    found: dict[Operand, str] = {}
    for name, ops in definitions.items():  # a copy comes after its source, but for one that goes round a loop
        sources = {
            op.detail[1] if op.name == "get" else found.get(op.args[0]) if op.name == "copy" else None for op in ops
        }
        if len(sources) == 1 and sources <= regions and name not in function.parameters:
            found[name] = str(sources.pop())
    return found


def _stores(attributes: dict[str, _Attribute]) -> Iterator[Op]:
    """A number is taken apart and boxed again, so that `unboxing` finds no other need for its box."""
    numbers, ops = count(), list[Op]()

    def call(routine: Any, *args: Operand) -> str:
        ops.append(Op("call", (f"@out {next(numbers)}",), args, routine))
        return ops[-1].targets[0]

    for region, attribute in attributes.items():
        word = held = f"@{region}"
        owner, index, found = attribute
        if boxed := boxes.scalars_in(found):
            word = call(scalars.itself, held)
            number, given = call(scalars.number_in, held), call(scalars.shape_in, held)
            for shape in shapes.in_order(boxed):
                word = call(scalars.box_if, word, given, shape.number, number, boxes.form_of(shape.cls))
        elif form := _as_number(attribute):
            word = call(form.write, call(form.unbox, held))
        ops.append(Op("set", (), (f"@{owner.number}", word), (index, region)))
    return iter(ops)
