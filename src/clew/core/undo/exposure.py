"""Finds the variables and containers that some code may change, by walking from the objects that it is given."""

import datetime
import functools
import gc
import io
import operator
import pathlib
import re
import struct
import sys
import types
import weakref
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Container, Iterable, MappingView
from numbers import Number
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from clew.core.copying import held
from clew.core.undo.effects import FAR, Use
from clew.core.undo.scope import ANY_USE, CONSTRUCTORS, Scope
from clew.core.undo.snapshots import KEEPERS, Keeper
from clew.core.undo.variables import ABSENT, Cell, Members, Slot, Variable, holder_of
from clew.protocols import Shared

ATOMS = frozenset({int, float, bool, str, bytes, complex, range, type(None), object, np.int64, np.float64, np.bool_})
PLAIN: dict[type, Keeper] = {kind: KEEPERS[kind] for kind in (list, set, dict, deque, OrderedDict, bytearray)}
PLAIN[Counter] = KEEPERS[dict]
CONSTANTS = (
    *(Number, np.number, np.bool_, np.character, np.datetime64, np.dtype, np.ufunc, Shared, pathlib.PurePath),
    *(datetime.date, datetime.time, datetime.timedelta, datetime.tzinfo, re.Pattern, re.Match, struct.Struct),
    *(operator.itemgetter, types.EllipsisType, types.NotImplementedType, types.CodeType, types.GenericAlias),
    *(types.UnionType, types.MemberDescriptorType, types.GetSetDescriptorType, types.WrapperDescriptorType),
    *(types.MethodDescriptorType, types.ClassMethodDescriptorType, type(vars(namedtuple("Pair", "a"))["a"])),
)
# What their objects hold is no part of a search.
BYSTANDERS = {"logging", "typing", "threading", "_thread", "numba"}
# The attributes that hold all that matters of such an object.
WRAPPERS: dict[Any, tuple[str, ...]] = {
    types.MethodType: ("__func__", "__self__"),
    types.BuiltinMethodType: ("__self__",),
    types.MethodWrapperType: ("__self__",),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    property: ("fget", "fset", "fdel"),
    functools.partial: ("func", "args", "keywords"),
    memoryview: ("obj",),
}
VIEWS: tuple[type, ...] = (types.MappingProxyType, type({}.keys()), type({}.values()), type({}.items()), MappingView)
# The use of a container's members, by the use of the container.
BELOW = {
    Use(first, last, axes): Use(inner := first if first == FAR else max(first - 1, 0), last - (last < FAR), inner)
    for first in range(FAR + 1)
    for last in range(1, FAR + 1)
    for axes in range(FAR + 1)
}


def _is_called_unseen(name: str, member: Any) -> bool:
    if name.startswith("__") and name.endswith("__"):
        return name not in CONSTRUCTORS
    is_plain = isinstance(member, (FunctionType, staticmethod, classmethod, *CONSTANTS))
    return hasattr(type(member), "__get__") and not is_plain


class Exposure:
    """`variables` and `containers` are what the code may change.

    With `changeable`, which says what any hook may change, the findings hold for the whole search, but for what is
    yet to be found in `loose_variables` and `loose_containers`. What is in `covered` is left out.
    """

    def __init__(self, scope: Scope, changeable: Container[Any] = (), covered: Container[Any] = ()) -> None:
        self.scope, self._changeable, self._covered = scope, changeable, covered
        self.variables: list[Variable] = []
        self.containers: list[tuple[Any, Keeper]] = []
        self.loose_variables: list[tuple[Any, str, Use]] = []
        self.loose_containers: list[tuple[Any, Keeper, Use]] = []
        self.opaque: list[Any] = []
        self.seen: dict[Any, Any] = {}  # it keeps each object alive, so that no other takes its id
        self._pending: list[tuple[Any, Use]] = []

    def walk(self, roots: Iterable[tuple[Any, Use]]) -> "Exposure":
        pending, seen, covered = self._pending, self.seen, self._covered
        pending += roots
        while pending:
            value, use = pending.pop()
            kind = type(value)
            is_container = kind in PLAIN or kind is tuple or kind is frozenset or kind is np.ndarray
            key = (id(value), use) if is_container or kind is defaultdict else id(value)
            if kind in ATOMS or key in covered or key in seen:
                continue
            seen[key] = value
            if kind in PLAIN:
                self._container(value, PLAIN[kind], use, use.first == 0)
            elif kind is np.ndarray:
                self._array(value, use)
            elif is_container:
                self._members(value, use)
            elif kind is defaultdict:  # to read it is to change it
                self._container(value, KEEPERS[dict], use, use.first == 0 or use.last > 0)
                pending.append((value.default_factory, ANY_USE))
            elif (id(kind), "instances") in covered or not self._special(value):
                self._object(value)
        return self

    def changes(self) -> set[Any]:
        """For another's `changeable`."""
        variables = {(holder_of(space), name) for space, name in self.variables}
        return variables | {id(container) for container, _ in self.containers}

    def _container(self, value: Any, keeper: Keeper, use: Use, is_exposed: bool) -> None:
        if is_exposed:
            self.containers.append((value, keeper))
        if use.last and id(value) in self._changeable:
            self.loose_containers.append((value, keeper, BELOW[use]))
        elif use.last and not ATOMS.issuperset(map(type, keeper.members(value))):
            below = BELOW[use]
            self._pending += [(member, below) for member in keeper.members(value)]

    def _members(self, value: Any, use: Use) -> None:
        if use.last and not ATOMS.issuperset(map(type, value)):
            below = BELOW[use]
            self._pending += [(member, below) for member in value]

    def _array(self, value: Any, use: Use) -> None:
        axes = FAR if value.dtype.names else max(value.ndim, 1)  # a record is a view too
        is_exposed = (use.axes < axes or use.first == 0) and value.flags.writeable
        if value.dtype.hasobject:
            self._container(value, KEEPERS[np.ndarray], ANY_USE, value.flags.writeable)
        elif is_exposed:
            self.containers.append((value, KEEPERS[np.ndarray]))

    def _variable(self, space: Any, name: str, use: Use, is_stored: bool, is_global: bool = False) -> None:
        """A global is always loose, since the caller may assign it between two solutions."""
        if is_stored:
            self.variables.append(Variable(space, name))
        if type(value := space.get(name, ABSENT)) not in ATOMS:
            self._pending.append((value, use))
        if self._changeable:
            holder = holder_of(space)
            if is_global or (holder, name) in self._changeable or holder in self._changeable:
                self.loose_variables.append((space, name, use))

    def _object(self, value: Any) -> None:
        kind = type(value)
        if (key := (id(kind), "instances")) not in self._covered and key not in self.seen:
            self.seen[key] = kind
            self._class(kind, is_called=False)
        layout = self.scope.layout(kind)
        if layout.is_opaque:
            self.opaque.append(value)
            return
        if layout.keeper:
            self._container(value, layout.keeper, ANY_USE, is_exposed=True)
            self._pending.append((value.default_factory if isinstance(value, defaultdict) else None, ANY_USE))
        elif isinstance(value, tuple | frozenset):
            self._members(value, ANY_USE)
        for descriptor, use, is_stored in layout.slots:
            self._variable(Slot(value, descriptor), descriptor.__name__, use, is_stored)
        if kind.__dictoffset__:
            space = object.__getattribute__(value, "__dict__")
            if layout.is_open:
                self._pending.append((space, ANY_USE))
            for name, use, is_stored in layout.attributes:
                if is_stored or name in space or self._changeable:
                    self._variable(space, name, use, is_stored)

    def _class(self, kind: type, is_called: bool) -> None:
        """Unless the code has the class itself, the first argument of each method is an instance."""
        scope = self.scope
        for owner in filter(scope.is_readable, kind.__mro__):
            space, members = Members(owner), dict(scope.members(owner, scope.layout(kind).is_open, is_called))
            for name, member in members.items():
                scope.has_hidden_calls |= _is_called_unseen(name, member)
                methods = (member.fget, member.fset, member.fdel) if type(member) is property else (member,)
                if isinstance(member, classmethod):
                    self._pending.append((kind, ANY_USE))
                if not is_called or name.startswith("__"):
                    for method in (method for method in methods if type(method) is FunctionType):
                        self._function(method, kind)
                    if type(member) in (property, FunctionType):
                        continue
                self._variable(space, name, scope.use_of(name), is_stored=scope.is_blind)
            for name in list(scope.stores) if is_called or "__init__" in scope.words else ():
                self._variable(space, name, scope.use_of(name), is_stored=True)

    def _function(self, function: FunctionType, owner: type | None) -> None:
        scope, cells = self.scope, zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        if not scope.is_readable(function):  # it may be a decorator's, around one of the user's
            inner: list[Any] = [value for _, cell in cells for value in held(cell) if isinstance(value, FunctionType)]
            inner += [vars(function).get("__wrapped__"), *getattr(function, "registry", {}).values()]
            self._pending += [(value, ANY_USE) for value in inner]
            return
        effects, space = scope.read(function, owner), function.__globals__
        for name, cell in cells:
            if name != "__class__":  # which `super` needs
                self._variable(Cell(cell), "", scope.use_of(name), name in effects.rebound)
        for name in effects.globals:
            if name in effects.rebound or name in space:
                is_data = not (callable(space.get(name)) or isinstance(space.get(name), ModuleType))
                self._variable(space, name, scope.use_of(name), name in effects.rebound, is_data)
        if not effects.globals.isdisjoint(("globals", "exec", "eval")):
            self.opaque.append(space)
        modules = [sys.modules.get(part) for name in effects.imports for part in (name, name.partition(".")[0])]
        given = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        self._pending += [(value, ANY_USE) for value in (*modules, *given)]
        if owner is None:
            self._namespace(vars(function))

    def _namespace(self, space: dict[str, Any]) -> None:
        scope = self.scope
        names = [name for name in space if not name.startswith("__")] if scope.is_blind else scope.words & space.keys()
        for name in {*names, *scope.stores}:
            self._variable(space, name, scope.use_of(name), scope.is_blind or name in scope.stores)

    def _module(self, module: ModuleType) -> None:
        if self.scope.is_readable(module):
            self._namespace(vars(module))
        elif module.__name__ in ("random", "numpy", "numpy.random"):  # their functions share a generator
            members = [getattr(module, name, None) for name in self.scope.words & set(dir(module))]
            self._pending += [(getattr(member, "__self__", None), ANY_USE) for member in members]
            self._pending += [(member, ANY_USE) for member in members if isinstance(member, ModuleType)]

    def _special(self, value: Any) -> bool:
        """Deal with anything but an object that has attributes or items of its own. False if it is one."""
        kind, inner = type(value), []
        if kind is FunctionType:
            self._function(value, None)
        elif isinstance(value, type):
            self._class(value, is_called=True)
        elif isinstance(value, ModuleType):
            self._module(value)
        elif self.scope.is_readable(kind) and not isinstance(value, Shared):
            return False
        elif kind in WRAPPERS:
            inner = [getattr(value, name) for name in WRAPPERS[kind]]
        elif kind is functools.cached_property:
            self.scope.note_cache(value)
            inner = [value.func]
        elif isinstance(value, VIEWS):
            inner = gc.get_referents(value)
        elif isinstance(value, weakref.ref):
            inner = [value()]
        elif kind in (slice, operator.attrgetter, operator.methodcaller):
            self.scope.widen(is_blind=kind is not slice, is_loose=True)
        elif callable(value) and hasattr(value, "__wrapped__"):  # as by functools.cache
            inner = [value.__wrapped__]
        elif callable(value) and hasattr(value, "__self__"):  # a method of an extension's
            inner = [value.__self__]
        elif isinstance(value, io.IOBase):  # what is only written can't steer the search
            return value.closed or not value.readable() or value in (sys.stdout, sys.stderr)
        else:
            return isinstance(value, CONSTANTS) or kind.__module__.partition(".")[0] in BYSTANDERS
        self._pending += [(part, ANY_USE) for part in inner]
        return True
