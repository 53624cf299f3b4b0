"""What Python needs to know to run a compiled program. It is cached beside the machine code."""

import io
import pickle
from dataclasses import dataclass, replace
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from clew.compiler import parts, shapes
from clew.compiler.ir import Line
from clew.compiler.runtime import protocol, values
from clew.compiler.shapes import EXTRA, ITEM, VALUE, Shape, Slot

if TYPE_CHECKING:
    from clew.compiler.infer.program import Program


class Admits(NamedTuple):
    """A slot: a bit for each kind of scalar that it takes, and the numbers of its shapes."""

    scalars: int
    choices: tuple[int, ...]


class Layout(NamedTuple):
    shape: Shape  # without its slots
    header: int
    traits: int
    slots: tuple[Admits, ...]


@dataclass
class Description:
    layouts: dict[int, Layout]  # by shape number; none for those that Python never sees
    roots: int
    written: list[int]  # the fields of the roots that the program assigns
    constants: dict[Any, Any]
    entries: list[str]
    places: list[tuple[Line, ...]]
    has_guarded_yield: bool


def describe(
    program: "Program", entries: list[str], places: list[tuple[Line, ...]], has_guarded_yield: bool
) -> Description:
    from clew.compiler.infer.demands import is_internal
    from clew.compiler.lower import words

    layouts = {}
    for shape in filter(None, program.shapes):
        is_ours = str(getattr(shape.value, "__module__", "")).startswith("clew.compiler.library")
        is_ours |= isinstance(shape.value, ModuleType) and not shape.is_given
        plain = replace(shape, slots={}, lines=(), fields=list(shape.fields))
        if is_internal(shape) or is_ours or shape is shapes.done:
            plain = Shape(shape.kind, shapes.Opaque, object, number=shape.number, fields=plain.fields)
        traits = _traits(shape) | protocol.RESIDENT * (shape in program.residents)
        layouts[shape.number] = Layout(
            plain, words.header(shape), traits, tuple(_admits(shape, shape.slot(it)) for it in _slot_keys(shape))
        )
    roots = program.roots
    # Only the survey's fields are keyed by ids, which mean nothing in another process.
    constants = {index: program.constants[key] for index, key in enumerate(roots.fields) if key in program.constants}
    layouts[roots.number].shape.fields = list(range(len(roots.fields)))
    written = [index for index, key in enumerate(roots.fields) if roots.slot(key).is_written]
    return Description(layouts, roots.number, written, constants, entries, places, has_guarded_yield)


def _slot_keys(shape: Shape) -> list[Any]:
    if shape.kind == values.TUPLE:
        return [ITEM] if shape.value is None else list(range(shape.value))
    containers = {
        values.LIST: [ITEM],
        values.SET: [ITEM],
        values.DEQUE: [ITEM, EXTRA],
        values.DICT: [ITEM, VALUE, EXTRA],
    }
    return containers.get(shape.kind) or list(shape.fields)


def _admits(owner: Shape, slot: Slot) -> Admits:
    """The survey's own shapes come first, so the values that it saw are sure to be admitted."""
    may_be_unset = owner.family in (shapes.Instance, shapes.Roots)
    found = dict.fromkeys(
        [
            *slot.given,
            *shapes.in_order(slot.type),
            *[shapes.unbound] * (owner.family is shapes.Instance and may_be_unset),
        ]
    )
    kinds = {it.kind for it in found if it.number < 0} - ({values.BOOL} if not slot.type >= shapes.BOOL else set())
    return Admits(sum(1 << it for it in kinds), tuple(it.number for it in found if it.number > 0))


def _traits(shape: Shape) -> int:
    flags = {
        protocol.HASHABLE: shape.cls.__hash__ is not None,
        protocol.OWN_EQUALITY: shape.cls.__name__ in ("Counter", "OrderedDict") and shape.kind == values.DICT,
        protocol.FROZEN: parts.is_frozen(shape),
        protocol.BY_POSITION: shape.kind in (values.RECORD, values.RANGE, values.BOXED)
        or (shape.kind == values.TUPLE and shape.value is not None),
        protocol.SHOWN_AS_IS: shapes.is_shown_as_is(shape),
        protocol.ENDS_ITERATION: issubclass(shape.cls, StopIteration),
    }
    return sum(trait for trait, applies in flags.items() if applies)


def dump(description: Description, objects: list[Any]) -> bytes:
    """The survey's objects are stored as their places in its list, which is the same wherever the fingerprint is."""
    places = {id(item): index for index, item in enumerate(objects)}
    stream = io.BytesIO()
    pickler = type("Pickler", (pickle.Pickler,), {"persistent_id": lambda _, item: places.get(id(item))})
    pickler(stream).dump(description)
    return stream.getvalue()


def load(data: bytes, objects: list[Any]) -> Description:
    unpickler = type("Unpickler", (pickle.Unpickler,), {"persistent_load": lambda _, index: objects[index]})
    description: Description = unpickler(io.BytesIO(data)).load()
    return description
