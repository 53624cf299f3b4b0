"""Finds everything that compiled code would depend on: functions, constants and the types of attributes.

The compiler reads only a survey, never the user's modules, and the cache key is a hash of the same
survey. So nothing can reach machine code without also reaching the key.
"""

import builtins
import enum
import functools
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from clew.native import primitives
from clew.native.bytecode import attribute_names, bind_direct_calls, cell_names, global_names
from clew.native.guards import Guards
from clew.native.layout import Array, Scalar, array_type, scalar_type
from clew.protocols import is_trusted

# Numba implements these itself. Their versions are in the cache key.
LIBRARIES = {"builtins", "cmath", "math", "numba", "numpy", "operator", "_operator", "heapq", "_heapq"}
LONGEST_TUPLE = 256
MISSING = object()


@dataclass(eq=False)
class Function:
    """A Python function, with a description of each outside name it reads."""

    code: CodeType
    globals: dict[str, Any] = field(default_factory=dict)
    closure: list[Any] = field(default_factory=list)
    defaults: list[Any] = field(default_factory=list)
    keyword_defaults: dict[str, Any] = field(default_factory=dict)


@dataclass
class Method:
    function: Function
    is_property: bool = False


@dataclass
class Constant:
    value: Any


@dataclass
class Library:
    """A function or type that the compiler knows by identity."""

    value: Any
    name: str


@dataclass
class Namespace:
    """A module, class or settings object, cut down to the members that the code names."""

    members: dict[str, Any]


@dataclass
class Raisable:
    name: str


@dataclass
class Opaque:
    """Something that compiled code can't use. That is an error only if it tries."""

    what: str


@dataclass(eq=False)
class State:
    """An object that compiled code gets as an argument."""

    name: str
    trusted: bool
    members: dict[str, Any] = field(default_factory=dict)

    def fields(self) -> dict[str, Scalar | Array]:
        return {name: member for name, member in sorted(self.members.items()) if isinstance(member, Scalar | Array)}


class Survey:
    """What `function(*objects)` can reach. `Compilable` has what an object may declare."""

    def __init__(self, function: Callable[..., int], objects: tuple[object, ...]) -> None:
        self.exceptions: dict[str, type[BaseException]] = {}
        self.functions: dict[Callable[..., Any], Function] = {}
        self.guards = Guards()
        self._objects = objects
        self._attributes: set[str] = set()
        self._open_namespaces: set[int] = set()
        self.states = [State(type(instance).__name__, is_trusted(type(instance))) for instance in objects]
        self.entry = self._function(function)
        done: set[str] = set()
        # Without types, any attribute name might belong to any object. Methods bring in more names.
        while names := sorted(self._attributes - done):
            done.update(names)
            for state, owner in zip(self.states, objects, strict=True):
                for name in names:
                    if (member := self._member(owner, name)) is not None:
                        state.members[name] = member
        self._close_guards()

    def _close_guards(self) -> None:
        guards = self.guards
        for owner in self._objects:
            guards.members(type(owner))
            guards.can_hold &= hasattr(owner, "__dict__") and not hasattr(owner, "__slots__")
        if guards.can_hold:
            built_in = [
                [name for name, member in state.members.items() if not isinstance(member, Scalar | Array | Opaque)]
                for state in self.states
            ]
            guards.close(self._objects, built_in)

    def _member(self, owner: object, name: str) -> Any:
        value = inspect.getattr_static(owner, name, MISSING)
        if value is MISSING:
            return None
        if name not in getattr(owner, "__dict__", ()):
            if isinstance(value, property) and isinstance(value.fget, FunctionType):
                return Method(self._function(value.fget), is_property=True)
            if isinstance(value, classmethod):  # it gets the object as `cls`, so the two must agree
                value = value.__func__
                if isinstance(value, FunctionType) and attribute_names(value.__code__) & set(
                    getattr(owner, "__dict__", ())
                ):
                    return Opaque("a class method")
            if isinstance(value, FunctionType):
                return Method(self._function(value))
            if inspect.ismemberdescriptor(value) or isinstance(value, functools.cached_property):
                value, self.guards.can_hold = getattr(owner, name, MISSING), False
        if isinstance(value, MethodType) and value.__self__ is owner:
            self.guards.can_hold = False
            return Method(self._function(value.__func__))
        if name not in getattr(owner, "_compile_time", ()) and (kind := scalar_type(value) or array_type(value)):
            return kind
        described = self._describe(value, None) if is_immutable(value) else None
        return described or Opaque(kind_name(value))

    def _function(self, function: Any) -> Function:
        if function in self.functions:
            return self.functions[function]
        code, callees = bind_direct_calls(function, [type(owner) for owner in self._objects])
        described = self.functions[function] = Function(code)
        attributes = attribute_names(code)
        self._attributes |= attributes
        self.guards.function(function, global_names(function.__code__))
        scope = vars(builtins) | function.__globals__ | callees
        for name in sorted(global_names(code) & scope.keys()):
            described.globals[name] = self._describe(scope[name], attributes)
        described.closure = [self._describe(captured, attributes) for captured in cell_values(function, code)]
        described.defaults = [self._describe(default, attributes) for default in function.__defaults__ or ()]
        for name, value in (function.__kwdefaults__ or {}).items():
            described.keyword_defaults[name] = self._describe(value, attributes)
        return described

    def _describe(self, value: Any, attributes: set[str] | None) -> Any:
        """Describe a value. `attributes` are the names that may be looked up on it."""
        if isinstance(value, staticmethod):
            value = value.__func__
        if type(value).__name__ == "CPUDispatcher":  # @njit: its own frozen globals could be stale
            value = value.py_func
        if self._is_state(value):  # as a constant it would miss the changes that the code makes
            self.guards.can_hold = False
            return Opaque("the problem's own state")
        if (constant := as_constant(value)) is not MISSING:
            self.guards.contents(value)
            return Constant(constant)
        if isinstance(value, type) and issubclass(value, BaseException):
            name = f"{value.__module__}.{value.__qualname__}"
            self.exceptions[name] = value
            return Raisable(name)
        if known_as := library_name(value):
            return Library(value, known_as)
        if isinstance(value, FunctionType):
            return self._function(value)
        if attributes is None or not is_namespace(value) or id(value) in self._open_namespaces:
            return Opaque(kind_name(value))
        self._open_namespaces.add(id(value))
        self.guards.namespace(value, attributes)
        found = {name: static_member(value, name) for name in sorted(attributes)}
        members = {
            name: self._describe(referent, attributes) for name, referent in found.items() if referent is not MISSING
        }
        self._open_namespaces.remove(id(value))
        return Namespace(members) if members or isinstance(value, ModuleType) else Opaque(kind_name(value))

    def _is_state(self, value: Any) -> bool:
        if not isinstance(value, np.ndarray):
            return any(value is owner for owner in self._objects)
        held = [attribute for owner in self._objects for attribute in getattr(owner, "__dict__", {}).values()]
        return any(
            isinstance(other, np.ndarray) and other.flags.writeable and np.may_share_memory(other, value)
            for other in held
        )


def is_immutable(value: Any) -> bool:
    """Whether an attribute that is no field can be built into the code."""
    if isinstance(value, tuple):
        return all(is_immutable(member) for member in value)
    return value is None or isinstance(value, staticmethod) or callable(value) or bool(scalar_type(value))


def as_constant(value: Any) -> Any:
    """The value in a form that Numba can freeze, or MISSING."""
    if isinstance(value, enum.IntEnum | enum.IntFlag):
        return int(value)
    if value is None or type(value) in (bool, float, complex, str) or isinstance(value, np.number | np.bool_):
        return value
    if type(value) is int:
        return value if -(2**63) <= value < 2**64 else MISSING
    if array_type(value):
        return np.array(value, order="C")
    if type(value) is range:
        value = list(value[: LONGEST_TUPLE + 1]) if not value[LONGEST_TUPLE:] else MISSING
    if not isinstance(value, list | tuple):
        return MISSING
    items = [as_constant(member) for member in value]
    if any(item is MISSING for item in items):
        return MISSING
    if len(items) > LONGEST_TUPLE:
        return np.array(items) if {type(item) for item in items} in ({int}, {float}, {bool}) else MISSING
    return type(value)(*items) if hasattr(value, "_fields") else tuple(items)


def library_name(value: Any) -> str | None:
    if isinstance(value, np.ufunc):
        name = value.__name__
        return f"numpy.{name}" if getattr(np, name, None) is value else None
    module = getattr(value, "__module__", None)
    if not callable(value) or not isinstance(module, str) or module.startswith("numpy.random") or is_random(value):
        return None
    if module.partition(".")[0] in LIBRARIES or module == primitives.__name__:
        if module.startswith("numba.core.types"):
            return f"numba.{value}"
        if hasattr(value, "__qualname__") and not module.startswith("numba.") and value is not print:
            return f"{module}.{value.__qualname__}"
    return None


def is_namespace(value: Any) -> bool:
    return not is_random(value) and (hasattr(value, "__dict__") or hasattr(value, "__slots__"))


def static_member(owner: Any, name: str) -> Any:
    """A member, found without running any of the owner's code."""
    value = inspect.getattr_static(owner, name, MISSING)
    if isinstance(owner, type):
        return owner.__members__.get(name, value) if isinstance(owner, enum.EnumType) else value
    if inspect.ismemberdescriptor(value):
        return getattr(owner, name, MISSING)
    if isinstance(value, FunctionType) and name not in getattr(owner, "__dict__", ()):
        return MethodType(value, owner)
    return value


def cell_values(function: FunctionType, code: CodeType) -> Iterator[Any]:
    """What the closure holds, with None for the cells that the code no longer reads."""
    read = cell_names(code)
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        try:
            yield cell.cell_contents if name in read else None
        except ValueError:
            yield MISSING


def is_random(value: Any) -> bool:
    """Numba keeps its own generators, which ignore the seeds set from Python."""
    owner = type(getattr(value, "__self__", value))
    names = (value.__name__,) if isinstance(value, ModuleType) else (owner.__module__,)
    return any(name == "random" or name.startswith("numpy.random") for name in names)


def kind_name(value: Any) -> str:
    """What to call a value in a warning."""
    if value is print:
        return "print"
    if is_random(value):
        return "a source of random numbers"
    if isinstance(value, int):
        return "an integer beyond 64 bits"
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype}"
    name = "class" if isinstance(value, type) else "function" if callable(value) else type(value).__name__
    return f"{'an' if name[0].lower() in 'aeio' else 'a'} {name}"
