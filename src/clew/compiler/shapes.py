"""Types. A type is a set of shapes, and a shape stands for all the objects that one place in the program makes.

Every value is a tagged word, so any mixture of shapes can be compiled. Types only decide which tests are needed.
"""

from dataclasses import dataclass, field
from types import CodeType, FunctionType, NoneType, NotImplementedType
from typing import Any, NamedTuple

from clew.compiler.ir import Line
from clew.compiler.read import classes
from clew.compiler.read.syntax import DONE, UNBOUND
from clew.compiler.runtime import values

LIBRARY = "clew.compiler.library"


class Family:
    """Rules are chosen by family. For a built-in type that is the type itself, and the rest are these."""


class Instance(Family):
    """Of a class that was written in Python and is compiled, or of an exception."""


class Member(Family):
    """Of an enum."""


class Scalar(Family):
    """A number of NumPy's."""


class ComplexArray(Family):
    """See `arrays.complexes`."""


class Static(Family):
    """A class, a module, or a function that is not compiled as the user's are."""


class Opaque(Family):
    """Compiled code can hold such an object and pass it on, but no more."""


class Cursor(Family):
    """An iterator over a built-in container."""


class Roots(Family):
    """The record of a call's arguments, globals and constants."""


class Unknown(Family):
    """What an obstacle gives, so that the search for more can go on."""


class Code(NamedTuple):
    """What is fixed about a function. Its record has the cells, the two kinds of default, and the attributes."""

    code: CodeType
    names: dict[str, Any]  # its globals
    defaults: int = 0
    keyword_defaults: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()  # that the caller's function has
    name: str = ""  # of the caller's function, which `functools.wraps` may have changed

    @property
    def is_library(self) -> bool:
        return str(self.names.get("__name__")).startswith(LIBRARY)


class ArrayForm(NamedTuple):
    element: type
    rank: int
    is_writable: bool | None  # None for a kernel's global, which it may not write even if Python could
    is_dense: bool = False  # the elements along its last axis are known to lie side by side


class MethodForm(NamedTuple):
    """Of a bound method that the caller gave, which may be inside the function that `clew.fast` returns."""

    outer: type
    function: Any


Type = frozenset["Shape"]
NOTHING: Type = frozenset()
VARIABLE: Any = object()  # as the constant of a value that is not one


@dataclass(slots=True, eq=False)
class Slot:
    """A place that holds values: a field, or all the items of a container."""

    type: Type = NOTHING
    given: tuple["Shape", ...] = ()  # what the survey found in it
    readers: dict[Any, None] = field(default_factory=dict)
    is_written: bool = False
    constant: Any = VARIABLE  # that is built into a kernel


# The slots of containers. A tuple of known length has 0, 1, ... and a record has its field names.
ITEM, VALUE, EXTRA = "<item>", "<value>", "<extra>"


@dataclass(slots=True, eq=False, repr=False)
class Shape:
    kind: int
    family: type
    cls: type
    value: Any = None  # a singleton itself, a function's Code, a tuple's length, a form, or why it is opaque
    number: int = 0
    slots: dict[Any, Slot] = field(default_factory=dict)
    fields: list[Any] = field(default_factory=list)  # of a record, in the order that they lie in memory
    lines: tuple[Line, ...] = ()  # where it is made
    is_given: bool = False  # by the caller
    is_sole: bool = False  # it stands for one object, which a kernel works on

    def slot(self, key: Any) -> Slot:
        if key not in self.slots:
            self.slots[key] = Slot()
        return self.slots[key]

    def index(self, key: Any) -> int:
        if key not in self.fields:
            self.fields.append(key)
        return self.fields.index(key)

    @property
    def word(self) -> int:
        """Of a singleton."""
        if self.cls is bool:
            return values.TRUE if self.value else values.FALSE
        return self.number << 8 | values.SINGLETON_TAG

    def __repr__(self) -> str:
        return (
            repr(self.value) if self.kind in (values.SINGLETON, values.BOOL) else f"{self.cls.__name__}#{self.number}"
        )


huge = Shape(values.BIG, int, int, number=-8)  # beside `big`, it says that an int may not fit in 64 bits
small = Shape(values.SMALL, int, int, number=-7)
big = Shape(values.BIG, int, int, number=-6)
false = Shape(values.BOOL, bool, bool, False, number=-5)
true = Shape(values.BOOL, bool, bool, True, number=-4)
real = Shape(values.FLOAT, float, float, number=-3)
text = Shape(values.STR, str, str, number=-2)
unknown = Shape(values.RECORD, Unknown, Unknown, number=-1)
none = Shape(values.SINGLETON, NoneType, NoneType, None, values.NONE_SHAPE)
unbound = Shape(values.SINGLETON, Static, type(UNBOUND), UNBOUND, values.UNBOUND_SHAPE)
done = Shape(values.SINGLETON, Static, type(DONE), DONE, values.DONE_SHAPE)
not_implemented = Shape(values.SINGLETON, Static, NotImplementedType, NotImplemented, values.NOT_IMPLEMENTED_SHAPE)

SMALL, WORD, INT, BOOL = Type({small}), Type({small, big}), Type({small, big, huge}), Type({false, true})
FLOAT, STR, NONE, UNKNOWN = Type({real}), Type({text}), Type({none}), Type({unknown})


def scalar_shape(value: Any) -> Shape | None:
    kind = type(value)
    if kind is int:
        return small if values.SMALLEST <= value <= values.LARGEST else big
    if kind is bool:
        return true if value else false
    return real if kind is float else text if kind is str else None


def type_of_ints(least: int, most: int) -> Type:
    if least >= values.SMALLEST and most <= values.LARGEST:
        return SMALL
    return WORD if least >= -(2**63) and most < 2**63 else INT


def is_class(shape: Shape) -> bool:
    return shape.kind == values.SINGLETON and isinstance(shape.value, type)


def is_dataclass(shape: Shape) -> bool:
    return shape.family is Instance and hasattr(shape.cls, "__dataclass_fields__")


def is_from_library(item: Any) -> bool:
    """Of a class or a function."""
    return isinstance(item, type | FunctionType) and str(item.__module__).startswith(LIBRARY)


def is_int_member(shape: Shape) -> bool:
    """Of an IntEnum or an IntFlag."""
    return shape.family is Member and issubclass(shape.cls, int)


def in_order(shapes: Type) -> list[Shape]:
    return sorted(shapes, key=lambda shape: shape.number)


def defines(cls: type, name: str) -> bool:
    """Whether the class has this method in Python, and not from `enum`, which only restates the defaults."""
    method = classes.unwrapped(classes.find(cls, name)[1])
    return type(method) is FunctionType and method.__globals__.get("__name__") not in _NOT_COMPILED


def is_shown_as_is(shape: Shape) -> bool:
    """Whether its text says only what it is, and not what it holds."""
    if shape.family is Instance:
        return classes.find(shape.cls, "__repr__")[0] is object or shape.cls is classes.CACHED
    return shape.family is Opaque or (
        shape.is_given and shape.kind == values.RECORD and shape.family not in (slice, complex)
    )


def hooks(shape: Shape) -> int:
    """The bits of `values.HOOKED`."""
    if shape.family not in (Instance, tuple) or shape.cls is tuple:
        return 0
    return sum(1 << hook for hook, names in _HOOKS.items() if any(defines(shape.cls, name) for name in names))


_NOT_COMPILED = {"enum", "dataclasses", "reprlib", "collections", "typing"}
_HOOKS = {
    values.EQUAL_HOOK: ["__eq__"],
    values.HASH_HOOK: ["__hash__"],
    values.REPR_HOOK: ["__repr__"],
    values.LESS: ["__lt__", "__le__", "__gt__", "__ge__"],
}
