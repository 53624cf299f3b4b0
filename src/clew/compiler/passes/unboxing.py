"""Keeps numbers in machine form from the place that makes them to the places that read them.

A rule boxes each result and unboxes each operand. Here a register that may hold such a box gets a shadow register for
each of its parts, and the readers use those. A box that nothing else needs is then dead code.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from clew.compiler import flow
from clew.compiler.ir import Function, Op, Operand
from clew.compiler.runtime import floats, integers, primitives, scalars


class Boxing(NamedTuple):
    makers: tuple[Any, ...]  # their first arguments are the parts
    parts: tuple[Any, ...]  # a reader of each that is safe on any value
    readers: dict[Any, int]  # the part that each reads


SCALARS = Boxing(
    (scalars.box, scalars.no_box),
    (scalars.shape_in, scalars.number_in, scalars.itself),
    {scalars.shape_in: 0, scalars.number_in: 1, scalars.itself: 2},
)
INTS = Boxing((integers.from_signed, integers.from_unsigned), (scalars.word_in,), {integers.low_word: 0})
FLOATS = Boxing((floats.box,), (scalars.bits_in,), {floats.bits_of: 0})


def unbox(function: Function) -> None:
    for number, boxing in enumerate((SCALARS, INTS, FLOATS)):
        _shadow(function, boxing, f"#{number}.")


def _shadow(function: Function, boxing: Boxing, mark: str) -> None:
    blocks = function.blocks()
    copies: dict[Operand, list[str]] = defaultdict(list)
    boxes: list[Operand] = []
    for op in (op for block in blocks for op in block.ops):
        if op.name == "copy":
            copies[op.args[0]].append(op.targets[0])
        elif op.detail is primitives.select:
            for source in op.args[1:]:
                copies[source].append(op.targets[0])
        elif op.name == "call" and op.detail in boxing.makers:
            boxes.append(op.targets[0])
    shadowed = set(flow.reachable(boxes, lambda name: copies.get(name, ())))
    indices = range(len(boxing.parts))

    def reading(target: str, source: Operand) -> Iterator[Op]:
        for index in indices:
            if source in shadowed and source != target:
                yield Op("copy", (f"{target}{mark}{index}",), (f"{source}{mark}{index}",))
            else:
                yield Op("call", (f"{target}{mark}{index}",), (source,), boxing.parts[index])

    def rewritten(op: Op) -> Iterator[Op]:
        if op.name == "call" and op.detail in boxing.readers and op.args[0] in shadowed:
            op = Op("copy", op.targets, (f"{op.args[0]}{mark}{boxing.readers[op.detail]}",))
        yield op
        if op.targets and op.targets[0] in shadowed:
            if op.name == "call" and op.detail in boxing.makers:
                yield from (Op("copy", (f"{op.targets[0]}{mark}{index}",), (op.args[index],)) for index in indices)
            elif op.detail is primitives.select:
                ways = [f"{op.targets[0]} way {way}" for way in (1, 2)]
                yield from (new for way, source in zip(ways, op.args[1:], strict=True) for new in reading(way, source))
                for part in (f"{mark}{index}" for index in indices):
                    yield Op(op.name, (op.targets[0] + part,), (op.args[0], *(way + part for way in ways)), op.detail)
            elif op.args != op.targets:
                yield from reading(op.targets[0], op.args[0] if op.name == "copy" else op.targets[0])

    for block in blocks if shadowed else ():
        block.ops = [new for op in block.ops for new in rewritten(op)]
    function.entry.ops[:0] = [op for name in function.parameters if name in shadowed for op in reading(name, name)]
