"""What becomes of an operation that has no row: the TypeError that Python would raise, or else an obstacle."""

import enum
import operator
import warnings
from collections.abc import Mapping, Sequence
from types import BuiltinFunctionType, FunctionType
from typing import Any

import numpy as np

from clew.compiler import shapes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.obstacles import Unsupported
from clew.compiler.read.syntax import UNBOUND
from clew.compiler.runtime import values
from clew.compiler.shapes import Shape

OUTSIDE = "do this before or after the call, in a function that is not compiled, and pass the result in as plain data"
READ_FOREIGN_ERROR = "it read an exception that was raised outside compiled code"
_FIXES = {
    "random": "draw the numbers or shuffle the options before the call, and pass them in as a list",
    "time": "read the clock outside the function; clew.run(function, *args, time=seconds) sets a deadline",
    "numpy": "keep to arrays of ints, floats and bools, and draw any random numbers before the call",
    "builtins.id": "use the object itself as the key, or give it a number of its own",
    "builtins.input": "read the input before the call, and pass it in",
    "io.open": "read or write the file outside the function",
    "io.TextIOWrapper": "use print to write, and read any input before the call",
    "builtins.bytearray": "use a list of ints",
    "builtins.vars": "name each attribute",
    "collections.namedtuple": "define the class outside the function",
    "functools.cached_property": "use property, or set the attribute in __init__",
    "queue": "use heapq on a list, or a deque",
    "types.SimpleNamespace": "use a plain class or a dataclass",
    "fractions": "keep a numerator and a denominator as two ints",
    "re": "do the matching before the call, or use the methods of strings",
}
_SAMPLES: dict[type, Any] = {
    int: 1,
    float: 1.5,
    bool: True,
    str: "a",
    range: range(1),
    slice: slice(1),
    FunctionType: lambda *_: 1,
}


def name_of(function: Any) -> str:
    owner = getattr(function, "__self__", None)
    module = getattr(function, "__module__", None) or (type(owner).__module__ if owner is not None else "builtins")
    name = getattr(function, "__qualname__", None) or getattr(function, "__name__", None) or type(function).__name__
    return (
        name if module == "__main__" else f"{'numpy' if isinstance(function, np.ufunc) else module.lstrip('_')}.{name}"
    )


FOR_CLASSES = {
    _FIXES["random"]: "draw the numbers in __init__, or search with shuffle=True",
    _FIXES["time"]: "give the search a limit with time=",
    OUTSIDE: "do this in __init__ or in solution, which are never compiled",
}
FOR_GUESTS = FOR_CLASSES | {  # a user's functions in one of clew's own kernels
    _FIXES["random"]: "draw the numbers before the search, and keep them in a global",
    OUTSIDE: "do this before the search, and keep the result in a global",
}


def fix_for(name: str) -> str:
    return _FIXES.get(name) or _FIXES.get(name.partition(".")[0], OUTSIDE)


def check_class(b: Builder, cls: type) -> None:
    ownership = b.program.survey.ownership
    if not shapes.is_from_library(cls) and (flaw := ownership.flaw(cls)):
        raise Unsupported(flaw, _fix_for_class(cls) if ownership.has_class(cls) else fix_for(name_of(cls)))


def _fix_for_class(cls: type) -> str:
    if issubclass(cls, enum.Flag):
        return "use enum.IntFlag, or plain ints as the bits"
    return "use a plain class that holds its data in attributes"


def unknown_function(function: Any) -> Unsupported:
    name = name_of(function)
    fix = _FIXES["numpy"] if getattr(function, "__objclass__", None) is np.ndarray else fix_for(name)
    return Unsupported(f"{name.removeprefix('builtins.').removeprefix('io.')} is not in the language", fix)


def opaque(shape: Shape) -> Unsupported:
    name = shape.value.partition(" ")[0] if shape.cls is BuiltinFunctionType else name_of(shape.cls)
    fix = _fix_for_class(shape.cls) if shape.value.startswith("the class ") else fix_for(name)
    if shape.cls is np.ndarray:
        fix = "pass its tolist() instead"
    return Unsupported(f"this uses an object that can't be compiled, since {shape.value}", fix)


def unknown_use(function: Any, args: Sequence[Value], keywords: Mapping[str, Value]) -> Unsupported:
    for shape in (arg.shape for arg in args):
        if shape.family is shapes.Opaque:
            return opaque(shape)
    if function is operator.getitem and shapes.is_class(args[0].shape):
        return Unsupported(f"{args[0].shape.value.__name__}[...] is not in the language", "leave out the brackets")
    given = ", ".join([*(arg.shape.cls.__name__ for arg in args), *(f"{name}=" for name in keywords)])
    name = name_of(function).removeprefix("builtins.").rpartition("syntax.")[2]
    is_numpy = any(arg.shape.family in (np.ndarray, shapes.Scalar) for arg in args)
    return Unsupported(f"{name}({given}) is not in the language", _FIXES["numpy"] if is_numpy else OUTSIDE)


def spread_unknown(b: Builder, args: Sequence[Value]) -> Value:
    """The call may have filled its first argument, and the code that reads that must be looked at too."""
    for shape in args[0].type if args else ():
        if shape.kind in (values.LIST, values.DEQUE, values.DICT, values.SET):
            for key in (shapes.ITEM, shapes.VALUE):
                b.program.widen(shape.slot(key), shapes.UNKNOWN)
    return Value(0, shapes.UNKNOWN)


def sample(shape: Shape) -> Any:
    """An object that has the shape's class as far as a TypeError can tell, and runs none of the user's code."""
    if shape.kind == values.SINGLETON:
        return (
            shape.value
            if shape.cls.__module__ == "builtins" and not isinstance(shape.value, type)
            else _stand_in(shape)
        )
    if shape.cls in _SAMPLES:
        return _SAMPLES[shape.cls]
    if shape.family is shapes.Scalar:
        return shape.cls(1)
    if shape.kind in (values.TUPLE, values.LIST, values.DEQUE, values.DICT, values.SET):
        return (
            shape.cls() if shape.family is not tuple or shape.cls is tuple else type(shape.cls.__name__, (tuple,), {})()
        )
    if shape.cls.__name__ == "generator":
        return (value for value in "")
    return _stand_in(shape) if shape.family is shapes.Instance else UNBOUND


def _stand_in(shape: Shape) -> Any:
    """Only a class with no operators of its own has one."""
    ordinary = {*dir(object), "__dict__", "__weakref__", "__post_init__", "__replace__", "__copy__", "__deepcopy__"}
    ordinary |= {"__annotate__", "__annotate_func__"}  # from Python 3.14
    methods = {name for name in dir(shape.cls) if name.startswith("__") and callable(getattr(shape.cls, name, None))}
    return type(shape.cls.__name__, (), {})() if methods <= ordinary else UNBOUND


def _python_error(function: Any, args: Sequence[Value], keywords: Mapping[str, Value]) -> Exception | None:
    samples = [sample(arg.shape) for arg in (*args, *keywords.values())]
    if any(value is UNBOUND for value in samples):
        return None
    with warnings.catch_warnings(action="ignore"):
        try:
            function(*samples[: len(args)], **dict(zip(keywords, samples[len(args) :], strict=True)))
        except Exception as error:
            return error
    return None


def raise_if_python_does(b: Builder, function: Any, args: Sequence[Value], keywords: Mapping[str, Value]) -> None:
    if type(error := _python_error(function, args, keywords)) is TypeError:
        b.fail(TypeError, str(error))


def takes_plain(function: Any, plain: Sequence[Value], keywords: Mapping[str, Value]) -> bool:
    """NumPy has meanings of its own for operators that Python refuses."""
    return function is operator.getitem or type(_python_error(function, plain, keywords)) is not TypeError
