"""What Python needs to know to run a compiled program. It is cached beside the machine code."""

import copyreg
import io
import pickle
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from clew.compiler.ir import Line
from clew.compiler.obstacles import Obstacle
from clew.compiler.shapes import Shape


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
    layouts: dict[int, Layout]  # by shape number
    roots: int
    written: list[int]  # the fields of the roots that the program assigns
    constants: dict[Any, Any]
    entries: list[str]
    places: list[tuple[Line, ...]]
    has_guarded_yield: bool
    can_be_tried: bool  # a call leaves no trace until it is written back
    # Of a kernel:
    assigned: set[tuple[int, Any]]  # the shapes' numbers and the attributes, of its own objects
    oddities: list[Obstacle]
    holds_options: bool  # its tables may have handles
    offers_objects: bool  # and not only ints
    walks_sets: bool  # in an order that is not Python's


def dump(description: Description, objects: list[Any]) -> bytes:
    """The survey's objects are stored as their places in its list, which is the same wherever the fingerprint is."""
    places = {id(item): index for index, item in enumerate(objects)}
    stream = io.BytesIO()
    pickler = type("Pickler", (pickle.Pickler,), {"persistent_id": lambda _, item: places.get(id(item))})
    writer = pickler(stream)
    writer.dispatch_table = copyreg.dispatch_table | {np.finfo: lambda limits: (np.finfo, (limits.dtype,))}
    writer.dump(description)
    return stream.getvalue()


def load(data: bytes, objects: list[Any]) -> Description:
    unpickler = type("Unpickler", (pickle.Unpickler,), {"persistent_load": lambda _, index: objects[index]})
    description: Description = unpickler(io.BytesIO(data)).load()
    return description
