"""How an object of each shape is taken apart for compiled code, and put together again. See `runtime.protocol`."""

import ctypes
import enum
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, repeat
from operator import attrgetter
from types import CellType, FunctionType, GetSetDescriptorType, MemberDescriptorType, MethodType
from typing import Any

import numpy as np

from clew.compiler import memos, ndarrays, shapes
from clew.compiler.memos import Memo
from clew.compiler.read import classes
from clew.compiler.read.syntax import UNBOUND
from clew.compiler.runtime import values
from clew.compiler.runtime.hosted import is_same_value
from clew.compiler.shapes import Shape

Parts = tuple[Any, ...]
# An instance that Python will see has this field. Its digits number the attributes in the order that it got them.
ORDER, ORDER_BASE = "<order>", 64
_DATA_OFFSET = object.__basicsize__  # of an array's address, by NumPy's C interface; `array.ctypes` is far slower
_word_at = ctypes.c_int64.from_address


class Call(list[Any]):
    """A function and its arguments."""

    result: Any = None  # what its generator returned


# The classes whose shape depends on the place where the survey finds them, with their kinds.
LOCAL: dict[type, int] = {
    **dict.fromkeys((dict, defaultdict, Counter, OrderedDict, Memo), values.DICT),
    **dict.fromkeys((set, frozenset), values.SET),
    **dict.fromkeys((CellType, slice, property, staticmethod, classmethod), values.RECORD),
    list: values.LIST,
    deque: values.DEQUE,
    tuple: values.TUPLE,
    range: values.RANGE,
}
FIELDS: dict[type, tuple[str, ...]] = {
    range: ("start", "stop", "step"),
    slice: ("start", "stop", "step"),
    property: ("fget", "fset"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    MethodType: ("__func__", "__self__"),
    CellType: ("contents",),
    classes.CACHED: memos.Fields._fields,
}


def builtin_shape(cls: type, value: Any = None) -> Shape:
    kind = LOCAL.get(cls, values.RECORD)
    return Shape(kind, dict if kind == values.DICT else cls, cls, value)


def is_numeric(dtype: "np.dtype[Any]") -> bool:
    return dtype.isnative and (dtype.kind in "biu" or dtype.type in (np.float32, np.float64))


def is_complex(array: Any) -> bool:
    return array.dtype.type in ndarrays.COMPLEX and array.dtype.isnative and array.ndim > 0


def is_data(cls: type, name: str) -> bool:
    """Whether a class attribute is a value for compiled code, and not a piece of the class's machinery."""
    item = vars(cls)[name]
    if type(item) in (MemberDescriptorType, GetSetDescriptorType) or type(item).__name__ == "_tuplegetter":
        return False
    if issubclass(cls, enum.Enum) and name.startswith("_") and name.endswith("_") and type(item) is not FunctionType:
        return False
    if name in ("__annotate__", "__annotate_func__"):  # from Python 3.14; it holds the whole namespace of the class
        return False
    return not name.startswith("__") or type(item) is FunctionType


def field_names(shape: Shape, count: int) -> list[Any]:
    """Of a record with so many parts. An instance's are not fixed, and so not known here."""
    if shape.family is np.ndarray:
        return [
            "base",
            "data",
            *(f"{measure} {axis}" for axis in range(shape.value.rank) for measure in ("size", "stride")),
        ]
    if shape.family in (complex, shapes.ComplexArray):
        return ["real", "imag"] if shape.family is complex else ["pairs"]
    if shape.family is FunctionType:
        return [*range(count - len(shape.value.attributes)), *shape.value.attributes]
    return list(FIELDS.get(shape.cls) or range(count))


def reader(shape: Shape) -> Callable[[Any], Any]:
    """The function gives None for an object that doesn't have the shape."""
    if shape.family is shapes.Opaque:
        return lambda item: None if type(item) is np.ndarray and (is_numeric(item.dtype) or is_complex(item)) else ()
    if shape.family is FunctionType:
        return partial(_read_function, shape.value)
    if shape.cls is classes.CACHED:
        return lambda item: memos.read(inner) if type(inner := classes.unwrapped(item)) is classes.CACHED else None
    if shape.family is MethodType:
        return partial(_read_method, shape.value and shape.value.function)
    if shape.family is shapes.Instance:
        return _instance_reader(shape.cls, shape.fields)
    if shape.family is np.ndarray:
        return _array_reader(shape.value)
    if shape.family is complex:
        return lambda item: (float(item.real), float(item.imag))
    if shape.family is shapes.ComplexArray:
        return partial(_read_complex_array, shape.value)
    if shape.family is bytes:  # see `arrays.keys`
        return lambda item: ((UNBOUND, item.decode("latin-1")),)
    if shape.kind == values.BOXED:
        return lambda item: (item.item() if shape.family is shapes.Scalar else item._value_,)
    if shape.kind == values.DICT:
        return _read_dict if shape.cls is not Memo else lambda memo: _read_dict(memo.table)
    if shape.cls in (CellType, deque):
        return _read_cell if shape.cls is CellType else lambda item: (item.maxlen, *item)
    if shape.cls in FIELDS:
        return lambda item: tuple(getattr(item, name) for name in FIELDS[shape.cls])
    return tuple if shape.kind != values.TUPLE else _read_named_tuple


def _read_complex_array(form: shapes.ArrayForm, array: Any) -> Parts | None:
    return (array[..., None].view(array.real.dtype),) if ndarrays.has_form(array, form) else None


def _read_named_tuple(item: tuple[Any, ...]) -> Parts | None:
    return None if getattr(item, "__dict__", None) else tuple.__getitem__(item, slice(None))


def _read_function(code: shapes.Code, item: Any) -> Parts | None:
    inner = item if item.__code__ is code.code else classes.unwrapped(item)
    if type(inner) is not FunctionType or inner.__code__ is not code.code or inner.__globals__ is not code.names:
        return None
    defaults, named = inner.__defaults__ or (), inner.__kwdefaults__ or {}
    if len(defaults) != code.defaults or tuple(named) != code.keyword_defaults or item.__name__ != code.name:
        return None
    if (classes.function_attributes(item) if item.__dict__ else ()) != code.attributes:
        return None
    return (*(inner.__closure__ or ()), *defaults, *named.values(), *map(item.__dict__.get, code.attributes))


def _read_method(function: Any, item: Any) -> Parts | None:
    item = classes.unwrapped(item)
    return (item.__func__, item.__self__) if type(item) is MethodType and item.__func__ is function else None


def _read_cell(cell: CellType) -> Parts:
    try:
        return (cell.cell_contents,)
    except ValueError:
        return (UNBOUND,)


def _read_dict(item: dict[Any, Any]) -> Parts:
    return (getattr(item, "default_factory", None), *item, *item.values())


def form_of(array: Any) -> shapes.ArrayForm:
    return shapes.ArrayForm(array.dtype.type, array.ndim, array.flags.writeable, ndarrays.is_dense(array))


def _array_reader(form: shapes.ArrayForm) -> Callable[[Any], Parts | None]:
    """An array is its own base; see `runtime.buffers`."""
    fitting = None  # what the last array that had the form was like

    def read(array: Any) -> Parts | None:
        nonlocal fitting
        if (kind := (array.dtype, array.flags.num, array.strides)) != fitting or array.dtype.type is not form.element:
            if not ndarrays.has_form(array, form):
                return None
            fitting = kind if array.size else None
        data = _word_at(id(array) + _DATA_OFFSET).value
        if form.rank == 1:
            return array, data, len(array), *kind[2]
        return array, data, *chain.from_iterable(zip(array.shape, array.strides, strict=True))

    return read


def _instance_reader(cls: type, fields: Sequence[str]) -> Callable[[Any], Parts | None]:
    known = frozenset(fields)
    attributes = (
        classes.attributes if any(classes.slot_names(cls)) or not cls.__dictoffset__ else attrgetter("__dict__")
    )

    def read(item: Any) -> Parts | None:
        found = attributes(item)
        return tuple(map(found.get, fields, repeat(UNBOUND))) if known.issuperset(found) else None

    return read


def is_frozen(shape: Shape) -> bool:
    """Whether it is made from its parts, instead of being filled with them."""
    if shape.family is FunctionType:
        return not shape.value.attributes
    mutable = (list, deque, set, dict, CellType, shapes.Instance, shapes.Roots)
    return shape.family not in mutable and shape.cls is not BaseException


def maker(shape: Shape) -> Callable[..., Any]:
    cls: Any = shape.cls
    if shape.family is FunctionType:
        return partial(_make_function, shape.value)
    if shape.family is MethodType:
        return lambda parts: MethodType(*parts) if type(parts[0]) is FunctionType else parts[0].__get__(parts[1])
    if shape.family is np.ndarray:
        return partial(ndarrays.make, shape.value)
    if shape.family is shapes.Scalar:
        return partial(_make_scalar, cls)
    if shape.family is complex:
        return lambda parts: cls(complex(*parts))
    if shape.family is shapes.ComplexArray:
        return lambda parts: parts[0].view(shape.value.element)[..., 0]
    if shape.family is bytes:
        return lambda parts: parts[0][1].encode("latin-1")
    if shape.family is shapes.Instance:
        return partial(cls.__new__, cls)
    if shape.kind == values.TUPLE:
        return partial(tuple.__new__, cls)
    if cls is deque:
        return partial(deque, ())
    return cls if cls is frozenset or not is_frozen(shape) else lambda parts: cls(*parts)


def _make_scalar(cls: Any, parts: Parts) -> Any:
    try:
        return cls(*parts)
    except OverflowError:  # a kernel has kept a narrow int's result as int64
        return np.int64(*parts)


def _make_function(code: shapes.Code, parts: Parts) -> FunctionType:
    cells = len(code.code.co_freevars)
    keywords = cells + code.defaults
    function = FunctionType(code.code, code.names, None, parts[cells:keywords] or None, parts[:cells] or None)
    function.__kwdefaults__ = dict(zip(code.keyword_defaults, parts[keywords:], strict=False)) or None
    return function


def filler(shape: Shape) -> Callable[..., None]:
    """The function takes the object and its parts, and for a dict or a set also whether it may have lost keys."""
    if shape.cls is classes.CACHED:
        return lambda item, parts: memos.write(classes.unwrapped(item), parts)
    if shape.family is FunctionType:
        names = shape.value.attributes
        return lambda item, parts: item.__dict__.update(zip(names, parts[-len(names) :], strict=True))
    if shape.family is shapes.Instance:
        return partial(_write_attributes, shape.fields)
    return _WRITERS.get(shape.cls, _write_dict)


def _write_attributes(fields: list[str], item: Any, parts: Parts) -> None:
    found = dict(zip(fields, parts, strict=True))
    order, latest = found.pop(ORDER, UNBOUND), []
    while order is not UNBOUND and order:
        order, digit = divmod(order, ORDER_BASE)
        latest.append(fields[digit - 1])
    for name in reversed(latest):
        if name in found:
            found[name] = found.pop(name)
    for name, value in found.items():
        if value is not UNBOUND:
            object.__setattr__(item, name, value)
        elif name in getattr(item, "__dict__", ()) or (name in classes.slot_names(type(item)) and hasattr(item, name)):
            object.__delattr__(item, name)  # automatic undo has taken it away again


def _write_dict(item: dict[Any, Any], parts: Parts, may_have_lost_keys: int) -> None:
    """Python may be in a loop over it, which a change of values alone must not upset."""
    middle = len(parts) // 2 + 1
    keys = parts[1:middle]
    if isinstance(item, defaultdict):
        item.default_factory = parts[0]
    if may_have_lost_keys and (len(item) > len(keys) or not all(map(is_same_value, item, keys))):
        item.clear()
    (OrderedDict if type(item) is OrderedDict else dict).update(item, zip(keys, parts[middle:], strict=True))


def _write_set(item: set[Any], parts: Parts, _: int) -> None:
    """Members that stay are left in their places, unless an equal one of another type has replaced them."""
    if item:
        new = dict(zip(parts, parts, strict=True))
        item.difference_update([old for old in item if not is_same_value(old, new.get(old, UNBOUND))])
    item.update(parts)


def _write_deque(item: deque[Any], parts: Parts) -> None:
    """As for a dict, Python may be in a loop over it."""
    if len(item) == len(parts):
        for index, (old, new) in enumerate(zip(list(item), parts, strict=True)):
            if not is_same_value(old, new):
                item[index] = new
    else:
        item.clear()
        item.extend(parts)


def _write_cell(cell: CellType, parts: Parts) -> None:
    if parts[0] is not UNBOUND:
        cell.cell_contents = parts[0]


_WRITERS: dict[type, Callable[..., None]] = {
    set: _write_set,
    deque: _write_deque,
    CellType: _write_cell,
    Memo: lambda memo, *rest: _write_dict(memo.table, *rest),
}
