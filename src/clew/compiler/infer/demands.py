"""What comparing, hashing or showing a value asks of everything inside it.

The runtime does these for values of any kind, and calls the program's hook when it meets an object whose class has a
method of its own. A rule only notes a demand on its types. Here each demand is followed through the containers, to
find the types that reach the hook, and the objects that compiled code can't compare, show or hand to Python.
"""

from collections.abc import Iterable
from itertools import product
from types import CellType, FunctionType, MethodType
from typing import Any

import numpy as np

from clew.compiler import flow, parts, shapes
from clew.compiler.infer.program import Program
from clew.compiler.ir import Line
from clew.compiler.obstacles import Obstacle
from clew.compiler.read.classes import CACHED
from clew.compiler.runtime import values
from clew.compiler.shapes import ITEM, NOTHING, VALUE, Shape, Type

KEYED = "keyed"  # a key is looked for among others
SHOWN = "shown"  # Python gets a copy to read
FORMATTED = "formatted"  # and may call any of its methods for text
CLONED = "cloned"
RETURNED = "returned"  # Python gets it to keep

_SEQUENCES = (values.TUPLE, values.LIST, values.DEQUE)
_FORMATTING = ("__str__", "__repr__", "__format__", "__int__", "__float__", "__index__")
_PICKLING = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__")


def operands(program: Program, hook: int) -> tuple[shapes.Slot, shapes.Slot]:
    return program.flag((hook, 0)), program.flag((hook, 1))


def is_internal(shape: Shape) -> bool:
    """Whether Python has no object for it."""
    if shape.family is FunctionType:
        return bool(shape.value.is_library)
    is_ours = shape.family is shapes.Instance and shapes.is_from_library(shape.cls)
    return is_ours or shape.family in (shapes.Cursor, super) or shape.cls.__name__ == "generator"


class Demands:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.seen: set[tuple[Any, ...]] = set()
        self.lines: tuple[Line, ...] = ()

    def settle(self) -> None:
        program = self.program
        for (what, *types), self.lines in list(program.demands.items()):
            if what == KEYED:
                self.keyed(*types)
            elif what == values.HASH_HOOK:
                self.hashed(types[0])
            elif what in (SHOWN, FORMATTED, RETURNED, CLONED):
                getattr(self, what)(*types)
            else:
                self.compared(what, *types)
        for shape in filter(None, program.shapes):  # last, since these have no line of their own
            if shape.kind in (values.DICT, values.SET) and shape.is_given:
                self.lines = program.first_lines
                self.keyed(shape.slot(ITEM).type, shape.slot(ITEM).type)

    def refuse(self, cause: str, fix: str, lines: tuple[Line, ...] = ()) -> None:
        self.program.obstacles.append(Obstacle((lines or self.lines)[-1], cause, fix))

    def is_new(self, *key: Any) -> bool:
        is_new = key not in self.seen
        self.seen.add(key)
        return is_new

    def reach_hook(self, hook: int, *sides: Shape) -> None:
        for slot, shape in zip(operands(self.program, hook), sides, strict=False):
            self.program.widen(slot, Type({shape}))

    def keyed(self, held: Type, keys: Type) -> None:
        self.hashed(keys)
        self.compared(values.EQUAL_HOOK, held, keys, is_key=True)

    def hashed(self, found: Type) -> None:
        for shape in found:
            if self.is_new("hash", shape):
                if shapes.hooks(shape) >> values.HASH_HOOK & 1:
                    self.reach_hook(values.HASH_HOOK, shape)
                elif shape.kind == values.TUPLE:
                    self.hashed(_items(shape))
                elif _has_foreign(shape, "__hash__"):
                    self.refuse(
                        f"hashing a {shape.cls.__name__} is not in the language",
                        "put a number, a string or a tuple that describes it in the set or dict",
                    )

    def compared(self, hook: int, lefts: Type, rights: Type, is_key: bool = False) -> None:
        bit = min(hook, values.LESS)
        for left, right in product(lefts, rights):
            if not self.is_new(hook, left, right, is_key):
                continue
            if (shapes.hooks(left) | shapes.hooks(right)) >> bit & 1:
                self.reach_hook(hook, left, right)
                if (
                    is_key
                    and not shapes.hooks(left) & shapes.hooks(right) & 1
                    and _is_builtin_value(left) | _is_builtin_value(right)
                ):
                    self.refuse(
                        "objects with an __eq__ of their own are keys beside plain values",
                        "keep the two kinds of key in two tables",
                    )
            elif left.kind == right.kind and left.kind in _SEQUENCES:
                for pair in _aligned(left, right):
                    self.compared(values.EQUAL_HOOK, *pair, is_key)
                    self.compared(hook, *pair, is_key)
            elif left.kind == right.kind and left.kind in (values.DICT, values.SET):
                self.compared(values.EQUAL_HOOK, left.slot(ITEM).type, right.slot(ITEM).type, True)
                self.compared(values.EQUAL_HOOK, right.slot(ITEM).type, left.slot(ITEM).type, True)
                self.compared(values.EQUAL_HOOK, left.slot(VALUE).type, right.slot(VALUE).type)
                if left.kind == values.DICT:
                    self.shown(Type({left, right}) if left.cls is right.cls is not dict else NOTHING)
            elif not is_key and (odd := _incomparable(left, right) or _incomparable(right, left)):
                self.refuse(
                    f"comparing a {odd.cls.__name__} in this way is not in the language",
                    "compare plain values that describe it, or use `is`",
                )

    def shown(self, found: Type) -> None:
        for shape in found:
            if self.is_new(SHOWN, shape):
                if shapes.hooks(shape) >> values.REPR_HOOK & 1:
                    self.reach_hook(values.REPR_HOOK, shape)
                elif is_internal(shape):
                    self.refuse(
                        f"turning a {shape.cls.__name__} into text is not in the language", "turn it into a list first"
                    )
                elif not shapes.is_shown_as_is(shape):
                    self.shown(self.program.contents(shape))
                if issubclass(shape.cls, BaseException) and shape.cls is not KeyError and shape.fields:
                    for part in NOTHING.union(*map(_items, shape.slot("args").type)):
                        if shapes.defines(part.cls, "__str__"):
                            self.refuse(
                                f"this shows an exception that holds a {part.cls.__name__}", "raise it with a string"
                            )

    def formatted(self, found: Type) -> None:
        for shape in found | NOTHING.union(
            *(self.program.contents(shape) for shape in found if shape.kind in (values.TUPLE, values.DICT))
        ):
            if any(shapes.defines(shape.cls, name) for name in _FORMATTING) or (
                shapes.is_shown_as_is(shape) and shape.family is shapes.Instance
            ):
                self.refuse(f"% and str.format can't format a {shape.cls.__name__}", "use an f-string")

    def cloned(self, found: Type, is_deep: bool) -> None:
        for shape in self._inside(found) if is_deep else found:
            is_odd = is_internal(shape) or shape.is_sole or shape.family in (shapes.Opaque, np.ndarray, MethodType)
            if is_odd or any(shapes.defines(shape.cls, name) for name in (*_PICKLING, *["__deepcopy__"] * is_deep)):
                self.refuse(
                    f"copying a {shape.cls.__name__} in this way is not in the language",
                    "build the copy with a comprehension, or with its class",
                )
            elif shape.kind in (values.DICT, values.SET):
                self.keyed(shape.slot(ITEM).type, shape.slot(ITEM).type)

    def returned(self, found: Type) -> None:
        for shape in flow.reachable(
            found,
            lambda shape: () if is_internal(shape) or shape is self.program.keys else self.program.contents(shape),
        ):
            if shape.family is shapes.Instance and not shape.is_sole and _has_ordered_attributes(shape):
                self.program.widen(self.program.flag((parts.ORDER, shape)), shapes.NONE)
            if is_internal(shape):
                name = (
                    "iterator"
                    if shape.family is shapes.Cursor
                    else getattr(shape.cls, "stands_for", shape.cls).__name__
                )
                self.refuse(
                    f"this {name} would outlive the call, where Python can see it",
                    "keep it in a local variable, or store a list of its items",
                    shape.lines,
                )
            elif shape.family is FunctionType and not shape.is_given and any(type(key) is str for key in shape.fields):
                self.refuse(
                    "this function has attributes, and would outlive the call", "use nonlocal variables", shape.lines
                )
            elif shape.cls is frozenset and shape.lines and self._is_hashed_too_early(shape):
                self.refuse(
                    "this frozenset would outlive the call, and its members both hold it and have a __hash__",
                    "use a set",
                    shape.lines,
                )

    def _is_hashed_too_early(self, members: Shape) -> bool:
        hooked = [
            shape for shape in self._inside(members.slot(ITEM).type) if shapes.hooks(shape) >> values.HASH_HOOK & 1
        ]
        return members in self._inside(Type(hooked))

    def _inside(self, found: Type) -> Iterable[Shape]:
        return flow.reachable(
            found, lambda shape: () if shape.family in (FunctionType, CellType) else self.program.contents(shape)
        )


def _has_ordered_attributes(shape: Shape) -> bool:
    return bool(shape.cls.__dictoffset__) and not (is_internal(shape) or issubclass(shape.cls, BaseException | CACHED))


def _items(shape: Shape) -> Type:
    return NOTHING.union(*(slot.type for key, slot in shape.slots.items() if key == ITEM or type(key) is int))


def _aligned(left: Shape, right: Shape) -> list[tuple[Type, Type]]:
    if left.kind == values.TUPLE and None not in (left.value, right.value):
        return [(left.slot(index).type, right.slot(index).type) for index in range(min(left.value, right.value))]
    return [(_items(left), _items(right))]


def _is_builtin_value(shape: Shape) -> bool:
    return shape.kind not in (values.RECORD, values.SINGLETON)


def _has_foreign(shape: Shape, name: str) -> bool:
    is_odd = shape.family in (shapes.Opaque, MethodType, slice, np.ndarray, complex, shapes.ComplexArray)
    return is_odd and getattr(shape.cls, name) not in (None, getattr(object, name))


def _incomparable(shape: Shape, other: Shape) -> Shape | None:
    """NumPy compares a scalar with a sequence item by item, and rounds an int to compare it with a float32."""
    if shape.family is shapes.Scalar and (
        other.kind in _SEQUENCES or (shape.cls is np.float32 and other.cls in (int, float))
    ):
        return shape
    return shape if _has_foreign(shape, "__eq__") and (other is not shapes.none or shape.family is np.ndarray) else None
