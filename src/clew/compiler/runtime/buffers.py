"""The memory of arrays, and how it crosses the border with Python.

An array is a record that says where its elements are. Its base leads to their owner: a buffer on the heap, or the
mirror of an array of Python's, which is its own base. Python gets a copy of a buffer to keep, and every array on that
buffer becomes a view of the copy. For the length of one call, as of NumPy, it is lent the buffer itself.
"""

from clew.compiler.runtime import bridge, heap, hosted, lists, python, trail
from clew.compiler.runtime.primitives import Field, hosted_object, hot, inline, move, pure
from clew.compiler.runtime.protocol import CLASS, COPIES, EFFORT, MAKE, MIRRORS, SLOT_COUNT
from clew.compiler.runtime.state import state
from clew.compiler.runtime.values import CHANGED, KIND, POINTER_TAG, RECORD, SHAPE, field

BUFFER = 0xFF  # its kind. It is no value, so it has no shape.
BYTES = field(0, "buffer")
CONTENTS = 16 - POINTER_TAG

# An array's record, as `parts.field_names` orders it. GEOMETRY has a size and a stride for each axis.
BASE, DATA, GEOMETRY = field(0, None), field(1, None), field(2, None)

# NumPy's own object. These fields are part of its binary interface.
HOST_DATA, HOST_SIZES, HOST_STRIDES, HOST_BASE = (Field(object.__basicsize__ + 8 * index) for index in (0, 2, 3, 4))
HOST_RANK = Field(object.__basicsize__ + 8, bits=32)


@pure
@hot
def new(size: int) -> int:
    """So many zero bytes."""
    buffer = heap.new(BUFFER, 16 + size, 1)
    BYTES[buffer] = size
    trail.after_making(buffer)
    return buffer


@inline
def is_array(value: int) -> int:
    """Of an object on the heap. An array that compiled code can only hold has no fields."""
    if KIND[value] != RECORD:
        return 0
    about = bridge.described(SHAPE[value])
    return CLASS[about] == hosted_object(hosted.ARRAY) and SLOT_COUNT[about] != 0


def owner_of(array: int) -> int:
    while KIND[array] != BUFFER and BASE[array] != array:
        array = BASE[array]
    return array


def export(array: int) -> int:
    owner, address = owner_of(array), DATA[array] >> 1
    if COPIES[state.session]:
        return _make(array, python.hold(hosted_object(None)), address)
    place = bridge.place_of(owner)
    if KIND[owner] != BUFFER:
        return _make(array, python.hold(bridge.kept(place)), address - HOST_DATA[bridge.kept(place)])
    if place >= 0:
        return _make(array, python.hold(bridge.kept(place)), address - owner - CONTENTS)
    item = _make(array, python.new_int(BYTES[owner]), address - owner - CONTENTS)
    bridge.share(owner, HOST_BASE[item] or item, hosted_object(None))
    write_back(owner, HOST_BASE[item] or item)
    return item


def _make(array: int, memory: int, offset: int) -> int:
    """See `ndarrays.make`."""
    about = bridge.described(SHAPE[array])
    count = SLOT_COUNT[about] - 2
    args = python.checked(python.new_tuple(2 + count))
    python.set_tuple_item(args, 0, memory)
    python.set_tuple_item(args, 1, python.new_int(offset))
    for index in range(count):
        python.set_tuple_item(args, 2 + index, python.new_int(GEOMETRY[array, index] >> 1))
    return python.call(MAKE[about], args)


def write_back(buffer: int, copy: int) -> None:
    """Nothing notes a write to an element, so a buffer that Python has seen always counts as changed."""
    move(HOST_DATA[copy], buffer + CONTENTS, BYTES[buffer])
    CHANGED[buffer] = 1


def catch_up() -> None:
    """Take in what Python has written to its copies since they were last written back."""
    mirrors = MIRRORS[state.session]
    for index in range(lists.length(mirrors)):
        buffer = lists.item(mirrors, index)
        if KIND[buffer] == BUFFER:
            move(buffer + CONTENTS, HOST_DATA[bridge.kept(2 * index)], BYTES[buffer])
            EFFORT[state.session] += BYTES[buffer] >> 6
