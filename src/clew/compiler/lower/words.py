"""What the compiler works out about words ahead of time. See `runtime.values` for the encoding."""

from typing import Any, NamedTuple

from clew.compiler import shapes
from clew.compiler.runtime import floats, primitives, strings, tuples, values
from clew.compiler.shapes import Shape, Type

ALL = 2**64 - 1
_ON_HEAP = {values.BIG, values.BOXED, values.LIST, values.DEQUE, values.DICT, values.SET, values.RANGE, values.RECORD}


def immediate(value: Any) -> int | None:
    """The word for a constant that fits in one."""
    kind = type(value)
    if kind is bool:
        return values.TRUE if value else values.FALSE
    if kind is int and values.SMALLEST <= value <= values.LARGEST:
        return int(value << 1)
    if kind is str and len(value) <= strings.MOST_SHORT and max(value, default="") <= "\xff":
        return int.from_bytes(value.encode("latin-1"), "little") << 8 | len(value) << 3 | values.SHORT_TAG
    if kind is float and value == value:
        biased = (floats.as_bits(value) + floats.BIAS) & ALL
        return (biased << 5 | biased >> 59) & ALL if biased >> 59 & 7 == values.FLOAT_TAG else None
    if kind is tuple and len(value) in (2, 3):
        bits = 60 // len(value)
        if all(type(item) is int and -(1 << bits - 1) <= item < 1 << bits - 1 for item in value):
            word = sum(item % (1 << bits) << 4 + bits * index for index, item in enumerate(value))
            return int(word | tuples.TRIPLE * (len(value) == 3) | values.PACKED_TAG)
    return None


def is_unique(found: Type) -> bool:
    """Whether each of these values equals only its own word, and then only a value like it."""
    return all(shape.kind in (values.SMALL, values.SINGLETON) for shape in found)


def header(shape: Shape) -> int:
    return runtime_number(shape) << 32 | shapes.hooks(shape) << 16 | shape.kind


def runtime_number(shape: Shape) -> int:
    return values.TUPLE_SHAPE if shape.cls is tuple else shape.number


class Test(NamedTuple):
    """`routine(word) == expected`, or with no routine, the word itself."""

    routine: Any
    expected: int
    cost: int


def tests(chosen: Type, others: Type) -> list[Test]:
    """Tests of which one holds for any of the chosen shapes, and none for the others."""
    on_heap = all(shape.kind in _ON_HEAP for shape in chosen | others)
    kind_of, shape_of = (values.KIND, values.SHAPE) if on_heap else (values.kind_of, values.shape_of)
    mixed = {shape.kind for shape in others}
    found = []
    for shape in shapes.in_order(chosen):
        if shape.kind in (values.SINGLETON, values.BOOL):
            found.append(Test(None, shape.word, 1))
        elif shape.kind == values.SMALL:
            found.append(Test(primitives.lowest_bit, 0, 1))
        elif shape.kind in mixed:
            found.append(Test(shape_of, runtime_number(shape), 2 if on_heap else 5))
        else:
            found.append(Test(kind_of, shape.kind, 2 if on_heap else 4))
    return list(dict.fromkeys(found))
