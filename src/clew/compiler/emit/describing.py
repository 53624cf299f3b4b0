"""Writes a program's `Description`."""

from collections import Counter, OrderedDict
from dataclasses import replace
from enum import Enum
from types import ModuleType
from typing import Any

from clew.compiler import parts, shapes
from clew.compiler.description import Admits, Description, Layout
from clew.compiler.infer.demands import is_internal
from clew.compiler.infer.program import Program
from clew.compiler.ir import Line
from clew.compiler.lower import generators, words
from clew.compiler.lower.options import OPTIONS, are_ints, needs_handles
from clew.compiler.ops.iteration import WALKS_SETS
from clew.compiler.read.classes import CACHED
from clew.compiler.runtime import protocol, values
from clew.compiler.shapes import EXTRA, ITEM, VALUE, Shape, Slot
from clew.core.names import is_record

_SLOTS = {values.LIST: [ITEM], values.SET: [ITEM], values.DEQUE: [ITEM, EXTRA], values.DICT: [ITEM, VALUE, EXTRA]}


def describe(program: Program, entries: list[str], places: list[tuple[Line, ...]]) -> Description:
    roots, offered = program.roots, program.flag(OPTIONS).type
    soles = [shape for shape in program.survey.shapes if shape.is_sole]
    return Description(
        layouts={shape.number: _layout(program, shape) for shape in program.shapes if shape},
        roots=roots.number,
        written=[index for index, key in enumerate(roots.fields) if roots.slot(key).is_written],
        constants={index: program.constants[key] for index, key in enumerate(roots.fields) if key in program.constants},
        entries=entries,
        places=places,
        has_guarded_yield=bool(program.flag(generators.GUARDED_YIELD).type),
        can_be_tried=not (program.is_final or program.residents),
        assigned={(shape.number, name) for shape in soles for name, slot in shape.slots.items() if slot.is_written},
        oddities=list(program.oddities),
        holds_options=needs_handles(offered),
        offers_objects=not are_ints(offered),
        walks_sets=bool(program.flag(WALKS_SETS).type),
    )


def _layout(program: Program, shape: Shape) -> Layout:
    is_library_global = shapes.is_from_library(shape.value) or (
        isinstance(shape.value, ModuleType) and not shape.is_given
    )
    if is_internal(shape) or is_library_global:  # Python never sees it, and loading its class would load the compiler
        plain = Shape(shape.kind, shapes.Opaque, object, number=shape.number)
    else:
        plain = replace(shape, slots={}, lines=(), fields=shape.fields if shape.family is not shapes.Roots else [])
    slots = tuple(_admits(shape, shape.slot(name)) for name in _slot_keys(shape))
    return Layout(plain, words.header(shape), _traits(shape) | program.residents.get(shape, 0), slots)


def _slot_keys(shape: Shape) -> list[Any]:
    if shape.kind == values.TUPLE:
        return [ITEM] if shape.value is None else list(range(shape.value))
    return _SLOTS.get(shape.kind) or list(shape.fields)


def _admits(owner: Shape, slot: Slot) -> Admits:
    """The survey's own shapes come first, so the values that it saw are sure to be admitted."""
    found = [*slot.given, *shapes.in_order(slot.type)]
    is_optional = owner.family is shapes.Instance and not owner.is_sole
    if is_optional or (owner.family in (shapes.Instance, shapes.Roots) and not slot.given):
        found.append(shapes.unbound)
    kinds = {shape.kind for shape in found if shape.number < 0 and (shape.cls is not bool or slot.type >= shapes.BOOL)}
    scalars = sum(1 << kind for kind in kinds) | protocol.BEYOND_A_WORD * (shapes.huge in found)
    return Admits(scalars, tuple(dict.fromkeys(shape.number for shape in found if shape.number > 0)))


def _traits(shape: Shape) -> int:
    has_length = shape.kind == values.TUPLE and shape.value is not None
    flags = {
        protocol.HASHABLE: shape.cls.__hash__ is not None,
        protocol.OWN_EQUALITY: shape.kind == values.DICT and shape.cls in (Counter, OrderedDict),
        protocol.FROZEN: parts.is_frozen(shape),
        protocol.BY_POSITION: has_length or shape.kind in (values.RECORD, values.RANGE, values.BOXED),
        protocol.SHOWN_AS_IS: shapes.is_shown_as_is(shape),
        protocol.MEMOISED: shape.cls is CACHED and shape.family is shapes.Instance,
        protocol.SOLE: shape.is_sole,
        protocol.RANKED_BY_FIELDS: is_record(shape.cls) or issubclass(shape.cls, Enum),
        protocol.ENDS_ITERATION: issubclass(shape.cls, StopIteration),
    }
    return sum(trait for trait, applies in flags.items() if applies)
