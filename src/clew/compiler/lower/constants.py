"""The types of constants. One that doesn't fit in a word is copied in with each call's roots."""

import enum
from typing import Any

from clew.compiler import parts, shapes
from clew.compiler.infer.program import Program
from clew.compiler.read.survey import LONGEST_RECORD
from clew.compiler.runtime import values
from clew.compiler.shapes import ITEM, Shape, Type

UNHELD: dict[type, str] = {bytes: "use a string, or a tuple of ints"}


def unheld_class(value: Any) -> type | None:
    """Of a literal, or a part of one, that compiled code has no value for."""
    if type(value) in (tuple, frozenset):
        return next(filter(None, map(unheld_class, value)), None)
    return type(value) if type(value) in UNHELD else None


def type_of(program: Program, value: Any) -> Type:
    if type(value) is int:
        return shapes.type_of_ints(value, value)
    if shape := shapes.scalar_shape(value):
        return shapes.BOOL if shape.cls is bool else Type({shape})
    if type(value) is complex:
        return Type({complex_shape(program, complex)})
    if type(value) not in (tuple, frozenset):
        return Type({program.singleton(value, shapes.Member if isinstance(value, enum.Enum) else shapes.Static)})
    program.kept.append(value)
    is_record = type(value) is tuple and len(value) <= LONGEST_RECORD
    return Type({_container(program, ("constant", id(value)), [value], len(value) if is_record else None)})


def complex_shape(program: Program, cls: type) -> Shape:
    def make() -> Shape:
        slots: dict[Any, shapes.Slot] = {
            name: shapes.Slot(shapes.FLOAT, tuple(shapes.FLOAT)) for name in ("real", "imag")
        }
        return Shape(values.RECORD, complex, cls, slots=slots, fields=list(slots))

    return program.shape((complex, cls), make)


def _container(program: Program, key: Any, alike: list[Any], length: int | None) -> Shape:
    """One shape for all of these, since a slot tells its shapes apart only by class."""
    shape = program.shape(key, lambda: parts.builtin_shape(type(alike[0]), length))
    if not shape.is_given:
        shape.is_given = True
        if length is not None:
            found = {index: type_of(program, value) for index, value in enumerate(alike[0])}
        else:
            items = [value for container in alike for value in container]
            nested = {cls: [value for value in items if type(value) is cls] for cls in (tuple, frozenset)}
            inner = Type(_container(program, (key, cls), some, None) for cls, some in nested.items() if some)
            found = {ITEM: inner.union(*(type_of(program, value) for value in items if type(value) not in nested))}  # type: ignore[dict-item]
        for name, held in found.items():
            shape.slots[name] = shapes.Slot(held, tuple(shapes.in_order(held)))
    return shape


def root_for(program: Program, value: Any, found: Type) -> Any:
    key = "constant", value if type(value) in (int, str) else id(value)
    program.constants[key] = value
    program.roots.slots.setdefault(key, shapes.Slot(found, tuple(found)))
    return key
