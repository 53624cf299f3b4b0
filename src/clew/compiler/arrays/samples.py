"""Finds the type of a NumPy call by making it, when compiling, on small arguments of the same types.

The samples vary in size, layout and value, since a type may depend on those. That they can miss a type does no harm:
each result is checked when the code runs.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from clew.compiler import jitted, parts, shapes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ndarrays import COMPLEX, PLAIN, Kind
from clew.compiler.runtime import values
from clew.compiler.shapes import VARIABLE, ArrayForm, Shape, Type

MOST_COMBINATIONS = 48
LARGEST_CONSTANT = 64  # a larger int may be a size, and the call may be in code that never runs
DEEPEST = 4
UNKNOWN_LENGTHS = (1, 2, 3)  # of a tuple


class Setting(NamedTuple):
    size: int
    number: int
    has_gaps: bool = False
    keeps_ints: bool = True  # the constants
    is_one_row: bool = False


SETTINGS = [
    Setting(2, 1),
    Setting(3, 0, True),
    Setting(1, 1),
    Setting(4, 2),
    Setting(2, 0, is_one_row=True),
    Setting(1, 0),
]
FOR_TYPES = Setting(2, 1, keeps_ints=False)
LAST_RESORTS = [setting._replace(keeps_ints=False) for setting in SETTINGS]


class NoSample(Exception):
    """NumPy can't be given the shape that is its argument."""


def is_written_out(b: Builder, value: Value) -> bool:
    """Whether it is a display, such as `[x, y]` or `[1, 2, 3]`, and so isn't empty."""
    if not str(value.word).startswith("%"):
        return False
    ops = [op for op in b.procedure.source.ops() if (value.word,) in (op.targets, op.args[:1]) and op is not b.place]
    if [op.name for op in ops] != ["list"]:
        return False
    extensions = (
        op.args[2]
        for op in b.procedure.source.ops()
        if op.args[1:2] == (value.word,) and len(op.args) == 3 and getattr(op.args[0], "value", None) is list.extend
    )
    return bool(ops[0].args) or any(getattr(more, "value", None) for more in extensions)


class Sampler:
    def __init__(self, b: Builder, setting: Setting) -> None:
        self.b, self.setting = b, setting
        self.is_incomplete = False  # inference has yet to find what some container holds

    def of_value(self, value: Value) -> list[Any]:
        if value.constant is not VARIABLE and self._keeps(value.constant):
            return [value.constant]
        return self._of_type(value.type, 0, not is_written_out(self.b, value))

    def _keeps(self, constant: Any) -> bool:
        if type(constant) is tuple:
            return all(map(self._keeps, constant))
        if type(constant) is int and values.SMALLEST <= constant <= values.LARGEST:
            return self.setting.keeps_ints and abs(constant) <= LARGEST_CONSTANT
        return type(constant) in PLAIN

    def _of_type(self, found: Type, depth: int, may_be_empty: bool) -> list[Any]:
        self.is_incomplete |= not found
        return [
            sample
            for shape in shapes.in_order(found - {shapes.big, shapes.huge} or found)
            for sample in self._of_shape(shape, depth, may_be_empty)
        ]

    def _of_shape(self, shape: Shape, depth: int, may_be_empty: bool) -> list[Any]:
        size, number = self.setting[:2]

        def inside(key: Any) -> list[Any]:
            return self._of_type(self.b.read(shape.slot(key)), depth + 1, may_be_empty)

        if shape.family is np.ndarray:
            return [self._array(shape.value)]
        if shape.kind == values.BOOL or (shape.kind == values.SINGLETON and _is_harmless(shape.value)):
            return [shape.value]
        if shape.family in (int, float, complex, shapes.Scalar):
            return [shape.cls(number)]
        if shapes.is_int_member(shape):  # which is what NumPy takes it for
            return [np.int64(number)]
        if shape.family is str:
            return ["left", "stable", "C"]
        if shape.family in (range, slice):
            return [range(size), range(0)] if shape.family is range else [slice(None)]
        if shape.family not in (list, tuple) or depth > DEEPEST:
            raise NoSample(shape)
        if shape.family is tuple and shape.value is not None:
            combinations = islice(product(*map(inside, range(shape.value))), MOST_COMBINATIONS)
            return [tuple.__new__(shape.cls, items) for items in combinations]
        items = inside(shapes.ITEM)
        lengths = UNKNOWN_LENGTHS if shape.family is tuple else (size,)
        found = [*([item] * length for item in items for length in lengths), *[items] * (len(items) > 1)]
        return [shape.cls(each) for each in found + [[]] * (may_be_empty and shape.family is list)]

    def _array(self, form: ArrayForm) -> Any:
        step = 1 + self.setting.has_gaps
        whole: Any = np.full((self.setting.size * step,) * form.rank, self.setting.number, form.element)
        array = whole[(*[slice(None, None, step)] * form.rank, ...)]
        array = array[:1] if self.setting.is_one_row and form.rank > 1 else array
        array.flags.writeable = bool(form.is_writable)
        return array


def _is_harmless(item: Any) -> bool:
    """A constant that NumPy may have, since it runs none of the user's code."""
    if isinstance(item, type):
        return item in (int, float, bool) or issubclass(item, np.generic)
    return item is None or item is Ellipsis or isinstance(item, np.dtype) or jitted.is_jitted(item)


def kind_of(value: Any) -> Kind | None:
    """None if compiled code can't hold it."""
    cls = type(value)
    if cls in COMPLEX:
        return Kind(cls)
    if cls is np.ndarray or isinstance(value, np.generic):
        form = ArrayForm(value.dtype.type, value.ndim, value.flags.writeable) if cls is np.ndarray else None
        return Kind(cls, form) if parts.is_numeric(value.dtype) else None
    if cls is not list and not isinstance(value, tuple):
        return Kind(cls) if cls in PLAIN else None
    inner = [kind for item in value if (kind := kind_of(item))]
    if len(inner) < len(value):
        return None
    return Kind(cls, None, (merged(inner),) if cls is list else tuple((kind,) for kind in inner))


def merged(kinds: Iterable[Kind]) -> tuple[Kind, ...]:
    """With one kind for all lists, and one for all tuples of a length."""
    found: dict[Any, Kind] = {}
    for kind in kinds:
        key = kind.cls, kind.form, len(kind.parts)
        pairs = zip(found.get(key, kind).parts, kind.parts, strict=True)
        found[key] = kind._replace(parts=tuple(merged([*old, *new]) for old, new in pairs))
    return tuple(found.values())


def arguments(b: Builder, args: Sequence[Value], setting: Setting) -> tuple[Iterator[tuple[Any, ...]], bool]:
    """The combinations, and whether inference may yet find more."""
    sampler = Sampler(b, setting)
    choices = [sampler.of_value(arg) for arg in args]
    return islice(product(*choices), MOST_COMBINATIONS), sampler.is_incomplete


class Findings:
    """What the samples did."""

    def __init__(self, b: Builder, function: Callable[..., Any], args: Sequence[Value]) -> None:
        self.results: list[Any] = []
        self.errors: list[Exception] = []
        self.written: set[int] = set()  # the positions of the arrays that it changes
        self.is_incomplete = False
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            for settings in (SETTINGS, LAST_RESORTS):
                for setting in () if self.results else settings:
                    combinations, self.is_incomplete = arguments(b, args, setting)
                    for given in combinations:
                        self._try(function, given)

    def _try(self, function: Callable[..., Any], given: tuple[Any, ...]) -> None:
        try:
            self.results.append(function(*given))
        except Exception as error:
            self.errors.append(error)
            return
        for position, arg in enumerate(given):
            if type(arg) in (np.ndarray, tuple) and position not in self.written:
                try:
                    function(*given[:position], read_only(arg), *given[position + 1 :])
                except Exception:
                    self.written.add(position)

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return merged(filter(None, map(kind_of, self.results)))


def read_only(item: Any) -> Any:
    if type(item) is np.ndarray:
        item = item.view()
        item.flags.writeable = False
    return tuple(map(read_only, item)) if type(item) is tuple else item
