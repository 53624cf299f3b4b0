"""Types for a generator that Python steps. It can't be compiled again halfway, so likely changes are allowed for."""

from collections import deque

from clew.compiler import parts, shapes
from clew.compiler.infer.program import Program
from clew.compiler.memos import Memo
from clew.compiler.read.classes import CACHED
from clew.compiler.shapes import ITEM, VALUE

_CONTENTS: dict[type, list[str]] = {dict: [ITEM, VALUE], list: [ITEM], set: [ITEM], deque: [ITEM]}


def expect_changes(program: Program) -> None:
    """Between steps, Python may well fill a container that was empty, or give a best-so-far its first int."""
    key = program.shape("expected key", lambda: parts.builtin_shape(tuple))
    program.widen(key.slot(ITEM), shapes.SMALL | shapes.STR)
    for shape in program.survey.shapes:
        if parts.is_frozen(shape) or shape.cls in (CACHED, Memo):
            continue
        for name in _CONTENTS.get(shape.family, shape.fields):
            slot, is_argument = shape.slot(name), type(name) is int
            if slot.readers and not slot.type and shape.family in _CONTENTS:
                program.widen(slot, shapes.SMALL | shapes.STR | {key})
            elif slot.given and slot.type <= shapes.FLOAT | shapes.NONE and not is_argument:
                program.widen(slot, shapes.SMALL)
