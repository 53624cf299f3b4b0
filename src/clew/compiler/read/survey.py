"""Everything that a call can reach: its arguments, the code, the globals and class attributes that the code names.

The survey gives each of them a shape. The later stages read nothing else, so its fingerprint is the cache key, and
a call may use a program if all that it reaches has those shapes. Two places that hold one object get one shape.
"""

import builtins
import dataclasses
import enum
import importlib
import sys
from _sitebuiltins import Quitter
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any, NamedTuple

import numpy as np

from clew.compiler import jitted, parts, shapes
from clew.compiler.dialects import Dialect
from clew.compiler.ir import Line
from clew.compiler.memos import KEYWORD_MARK
from clew.compiler.ndarrays import COMPLEX
from clew.compiler.read import classes
from clew.compiler.read.names import names_in
from clew.compiler.read.syntax import UNBOUND
from clew.compiler.runtime import values
from clew.compiler.shapes import EXTRA, ITEM, VALUE, Code, Shape, Type

DEEPEST = 5  # containers nested further are taken to be a recursive structure, such as a trie
LONGEST_RECORD = 8  # a longer tuple has one type for all its items
_SCALARS = {bool: shapes.BOOL, float: shapes.FLOAT, str: shapes.STR, type(None): shapes.NONE}
_STATICS = (type, ModuleType, MethodDescriptorType, WrapperDescriptorType, np.ufunc, type(np.sum), Quitter)
_DEFAULT_FACTORY = vars(dataclasses)["_HAS_DEFAULT_FACTORY"]  # a dataclass's __init__ tests for it with `is`
_QUIET_MODULES = sys.stdlib_module_names - {"this", "antigravity", "readline", "rlcompleter"}  # on being imported
_PREDEFINED = {id(shape.value): shape for shape in (shapes.unbound, shapes.not_implemented)}


class Binding(NamedTuple):
    """A name in a module's globals, a class or an enum member."""

    owner: Any
    name: str

    @property
    def namespace(self) -> Mapping[str, Any]:
        return self.owner if isinstance(self.owner, dict) else vars(self.owner)

    @property
    def key(self) -> tuple[int, str]:
        return id(self.owner), self.name


class _Place:
    """A slot in the making."""

    def __init__(self) -> None:
        self.scalars: set[Shape] = set()
        self.drafts: dict[Any, Draft] = {}


class Draft:
    """A shape in the making. Drafts are merged, as in union-find."""

    def __init__(self, shape: Shape, parent: "Draft | None" = None) -> None:
        self.shape, self.parent = shape, parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.places: dict[Any, _Place] = defaultdict(_Place)
        self.merged_into: Draft | None = None

    def find(self) -> "Draft":
        draft = self
        while draft.merged_into:
            draft = draft.merged_into
        return draft


class Survey:
    dialect: Dialect | None = None  # of a kernel's own code

    def __init__(self, function: Any, args: Sequence[Any], ownership: classes.Ownership | None = None) -> None:
        self.ownership = ownership or classes.Ownership(getattr(classes.unwrapped(function), "__module__", None))
        self.bindings: dict[tuple[int, str], Binding] = {}
        self.classes: dict[type, None] = {}  # the user's
        self.attribute_names = {"keys"}  # `dict` looks for this one
        self._holders: dict[int, Any] = {}  # the modules, classes and enum members to look those up in
        self._unique: dict[Any, Draft] = {}  # the drafts that don't depend on the place
        self._namespaces: set[int] = set()  # the dicts that hold attributes and globals
        self._seen: dict[Any, tuple[Any, Draft]] = {}
        self._roots = Draft(Shape(values.RECORD, shapes.Roots, parts.Call))
        self._waiting: deque[tuple[Draft, Any, Iterable[Any]]] = deque()
        self._waiting += ((self._roots, index, [item]) for index, item in enumerate((function, *args)))
        while self._waiting:
            while self._waiting:
                self._look_at(*self._waiting.popleft())
            self._bind_attributes()
        self.shapes: list[Shape] = []
        self.roots = self._finish()

    @property
    def first_line(self) -> Line:
        """Of the function that is called."""
        code = next(shape.value.code for shape in self.shapes if shape.family is FunctionType)
        return Line(code, code.co_firstlineno)

    @property
    def has_exposed_namespace(self) -> bool:
        """Whether a dict such as `vars(item)` is among the data. Its copy would not stay in step with the item's."""
        return not self._namespaces.isdisjoint(self._seen)

    def forget_inferences(self) -> None:
        """The compiler widens the survey's own shapes."""
        self.shapes = []
        self._finish()

    def _bind(self, owner: Any, name: str) -> None:
        binding = Binding(owner, name)
        if binding.key not in self.bindings:
            self.bindings[binding.key] = binding
            self._waiting.append((self._roots, binding.key, [binding.namespace.get(name, UNBOUND)]))

    def _read_code(self, code: CodeType, names: dict[str, Any]) -> None:
        found = names_in(code)
        self._namespaces.add(id(names))
        self.attribute_names |= found.attributes
        for name in found.globals:
            self._bind(names, name)
            if name not in names and name in vars(builtins):
                self._bind(vars(builtins), name)
        for name in found.imports:
            if name in _QUIET_MODULES:  # the code would import it, and nothing can tell when
                with suppress(ImportError):
                    importlib.import_module(name)
            self._bind(sys.modules, name)

    def _bind_attributes(self) -> None:
        for holder in list(self._holders.values()):
            named = self._names_for(holder)
            if isinstance(holder, ModuleType) or classes.is_settings(holder):
                for name in sorted(named & vars(holder).keys()):
                    self._bind(vars(holder), name)
            elif isinstance(holder, type):
                members = vars(holder).get("_member_map_", ())
                for name, item in vars(holder).items():
                    is_special = name.startswith("__") and type(item) is FunctionType and self._may_call(holder, name)
                    if (name == "__new__" and issubclass(holder, tuple)) or (
                        (is_special or name in named) and name not in members and parts.is_data(holder, name)
                    ):
                        self._bind(holder, name)
            else:
                for name in vars(holder):
                    if name.strip("_") in named or name == "_value_":
                        self._bind(holder, name)

    def _names_for(self, holder: Any) -> set[str]:
        return self.attribute_names

    def _may_call(self, cls: type, special: str) -> bool:
        return True

    def _look_at(self, owner: Draft, key: Any, items: Iterable[Any]) -> None:
        groups: dict[type, list[Any]] = defaultdict(list)
        for item in items:
            groups[type(item)].append(item)
        for kind, group in groups.items():
            if kind is int:
                self._place(owner, key).scalars |= self._type_of_ints(min(group), max(group))
            elif kind in _SCALARS:
                self._place(owner, key).scalars |= _SCALARS[kind]
            else:
                found: dict[tuple[Draft, Any], list[Any]] = defaultdict(list)
                for item in group:
                    self._add(owner, key, item, found)
                self._waiting += ((draft, name, inner) for (draft, name), inner in found.items())

    def _type_of_ints(self, least: int, most: int) -> Type:
        return shapes.INT if shapes.big in shapes.type_of_ints(least, most) else shapes.SMALL

    def _place(self, owner: Draft, key: Any) -> _Place:
        owner = owner.find()
        return owner.places[ITEM if owner.shape.cls is tuple and owner.shape.value is None else key]

    def _add(self, owner: Draft, key: Any, item: Any, found: dict[tuple[Draft, Any], list[Any]]) -> None:
        place = self._place(owner, key)
        if id(item) in _PREDEFINED:
            place.scalars.add(_PREDEFINED[id(item)])
            return
        kind = type(item)
        draft = self._local_draft(owner, place, item) if kind in parts.LOCAL else self._unique_draft(place, item)
        # A tuple is copied for each place that holds it.
        identity = (id(item), id(draft.find())) if kind is tuple else id(item)
        if identity in self._seen:
            self._merge(self._seen[identity][1], draft)
            return
        self._seen[identity] = item, draft
        shape = draft.find().shape
        if shape.kind == values.DICT:
            extra, *rest = parts.reader(shape)(item)
            found[draft, ITEM] += rest[: len(rest) // 2]
            found[draft, VALUE] += rest[len(rest) // 2 :]
            found[draft, EXTRA].append(extra)
        elif shape.kind in (values.LIST, values.DEQUE, values.SET) or (kind is tuple and shape.value is None):
            found[draft, ITEM] += item
            if kind is deque:
                found[draft, EXTRA].append(item.maxlen)
        elif shape.is_sole:  # its attributes are looked at as the code names them
            pass
        elif shape.family is shapes.Instance and shape.cls is kind and kind is not classes.CACHED:
            self._namespaces.add(id(getattr(item, "__dict__", None)))
            for name, value in classes.attributes(item).items():
                found[draft, name].append(value)
        elif shape.kind != values.SINGLETON:
            inner = parts.reader(shape)(item)
            for name, value in zip(parts.field_names(shape, len(inner)), inner, strict=True):
                found[draft, name].append(value)

    def _local_draft(self, owner: Draft, place: _Place, item: Any) -> Draft:
        kind = type(item)
        length = len(item) if kind is tuple and len(item) <= LONGEST_RECORD and len({*map(type, item)}) > 1 else None
        if kind not in place.drafts:
            ancestor: Draft | None = owner if owner.depth >= DEEPEST else None
            while ancestor and ancestor.shape.cls is not kind:
                ancestor = ancestor.parent
            place.drafts[kind] = ancestor or Draft(parts.builtin_shape(kind, length), owner)
        draft = place.drafts[kind].find()
        if draft.shape.value != length:
            self._forget_length(draft)
        return draft

    def _unique_draft(self, place: _Place, item: Any) -> Draft:
        key, make = self._classify(item)
        if key not in self._unique:
            self._unique[key] = Draft(make())
            self._meet(classes.unwrapped(item), self._unique[key].shape)
        if key not in place.drafts:
            place.drafts[key] = self._unique[key]
            if isinstance(item, enum.Enum) and self._unique[key].shape.kind == values.SINGLETON:
                for member in type(item):  # the next call may well have another
                    self._unique_draft(place, member)
        return self._unique[key]

    def _classify(self, item: Any) -> tuple[Any, "partial[Shape]"]:
        """What it has in common with all that share its shape, and how to make that shape."""
        kind, inner = type(item), classes.unwrapped(item)
        if type(inner) is FunctionType and self.ownership.has_function(inner):
            optional = len(inner.__defaults__ or ()), tuple(inner.__kwdefaults__ or ())
            code = Code(inner.__code__, inner.__globals__, *optional, classes.function_attributes(item), item.__name__)
            return (id(code.code), id(code.names), *code[2:]), partial(Shape, values.RECORD, FunctionType, kind, code)
        cached = classes.unwrapped(inner.__wrapped__) if type(inner) is classes.CACHED else None
        if type(cached) is FunctionType and self.ownership.has_function(cached):
            return (kind, id(cached.__code__)), partial(Shape, values.RECORD, shapes.Instance, classes.CACHED, kind)
        if type(inner) is MethodType:
            return (kind, id(inner.__func__), type(inner.__self__)), partial(
                Shape, values.RECORD, MethodType, MethodType, shapes.MethodForm(kind, inner.__func__)
            )
        if (
            isinstance(item, _STATICS)
            or kind in (FunctionType, classes.CACHED)
            or _is_plain_builtin(item)
            or jitted.is_jitted(item)
            or jitted.number_class(item)
            or item is _DEFAULT_FACTORY
            or item is KEYWORD_MARK
        ):
            return id(item), partial(Shape, values.SINGLETON, shapes.Static, kind, item)
        if isinstance(item, np.dtype) and parts.is_numeric(item):
            return id(item), partial(Shape, values.SINGLETON, np.dtype, kind, item)
        if kind in (np.iinfo, np.finfo):
            return id(item), partial(Shape, values.SINGLETON, kind, kind, item)
        if kind is np.ndarray and parts.is_numeric(item.dtype):
            form = self._form_of(item)
            return form, partial(Shape, values.RECORD, np.ndarray, kind, form)
        if isinstance(item, np.generic) and parts.is_numeric(item.dtype):
            return kind, partial(Shape, values.BOXED, shapes.Scalar, kind)
        if kind in COMPLEX:
            return kind, partial(Shape, values.RECORD, complex, kind)
        if kind is np.ndarray and parts.is_complex(item):
            form = self._form_of(item)._replace(is_dense=False)
            return form, partial(Shape, values.RECORD, shapes.ComplexArray, kind, form)
        if kind is bytes:
            return kind, partial(Shape, values.BOXED, bytes, kind)
        flaw = self.ownership.flaw(kind)
        if kind is BuiltinFunctionType:
            name = f"{type(item.__self__).__module__}.{item.__qualname__}".lstrip("_").removeprefix("builtins.")
            flaw = f"{name} is not in the language"
        if kind.__name__ == "cython_function_or_method":  # as NumPy's random numbers are
            flaw = f"{item.__module__}.{item.__qualname__} is not in the language"
        if isinstance(item, tuple) and getattr(item, "__dict__", None):
            flaw = f"this {kind.__name__} has attributes besides its fields"
        if kind is np.ndarray:
            flaw = f"an array of {item.dtype} is not in the language"
        if flaw or isinstance(item, BaseException):
            return (kind, flaw), partial(
                Shape, values.RECORD, shapes.Opaque, kind, flaw or "it is an exception from outside"
            )
        if isinstance(item, enum.Enum):
            if isinstance(item, int | str):
                return kind, partial(Shape, values.BOXED, shapes.Member, kind)
            return id(item), partial(Shape, values.SINGLETON, shapes.Member, kind, item)
        if isinstance(item, tuple):
            return kind, partial(Shape, values.TUPLE, tuple, kind, len(item))
        return kind, partial(Shape, values.RECORD, shapes.Instance, kind)

    def _form_of(self, array: Any) -> shapes.ArrayForm:
        return parts.form_of(array)

    def _meet(self, item: Any, shape: Shape) -> None:
        """Follow what the first object of a shape brings in."""
        if shape.family is FunctionType:
            self._read_code(shape.value.code, shape.value.names)
        elif isinstance(item, ModuleType) or (shape.family is shapes.Static and classes.is_settings(item)):
            self._holders[id(item)] = item
        elif isinstance(item, type):
            if not self.ownership.flaw(item):
                self._meet_class(item)
        elif shape.family in (shapes.Instance, shapes.Member, tuple) and shape.cls is not classes.CACHED:
            self._meet_class(shape.cls)

    def _meet_class(self, cls: type) -> None:
        for base in filter(self.ownership.has_class, cls.__mro__):
            self.classes[base] = None
            self._holders[id(base)] = base
        if issubclass(cls, enum.Enum):
            self._holders.update((id(member), member) for member in cls)

    def _forget_length(self, draft: Draft) -> None:
        if draft.shape.value is not None:
            draft.shape.value, places, draft.places = None, draft.places, defaultdict(_Place)
            for place in places.values():
                self._pour(place, draft, ITEM)

    def _merge(self, kept: Draft, other: Draft) -> None:
        kept, other = kept.find(), other.find()
        if kept is not other:
            other.merged_into = kept
            if kept.shape.cls is tuple and kept.shape.value != other.shape.value:
                self._forget_length(kept)
            for key, place in list(other.places.items()):
                self._pour(place, kept, key)

    def _pour(self, place: _Place, owner: Draft, key: Any) -> None:
        self._place(owner, key).scalars |= place.scalars
        for kind, draft in list(place.drafts.items()):
            self._merge(self._place(owner, key).drafts.setdefault(kind, draft), draft)

    def _finish(self) -> Shape:
        found = {self._roots: None}
        order = list(found)
        for draft in order:
            shape = draft.shape
            shape.is_given, shape.slots, shape.fields = True, {}, []
            self.shapes.append(shape)
            if shape.family is shapes.Instance or shape.family is shapes.Roots:
                shape.fields = parts.field_names(shape, 0) or list(draft.places)
            elif shape.kind in (values.RECORD, values.RANGE, values.BOXED):
                shape.fields = parts.field_names(shape, len(draft.places))
            for key, place in draft.places.items():
                inner = list(dict.fromkeys(each.find() for each in place.drafts.values()))
                order += (item for item in inner if item not in found)
                found.update(dict.fromkeys(inner))
                slot = shape.slot(key)
                slot.given = (*shapes.in_order(Type(place.scalars)), *(item.shape for item in inner))
                slot.type = Type(slot.given)
        return self._roots.shape


def _is_plain_builtin(item: Any) -> bool:
    """And not a method that is bound to data."""
    return type(item) is BuiltinFunctionType and (item.__self__ is None or isinstance(item.__self__, type | ModuleType))
