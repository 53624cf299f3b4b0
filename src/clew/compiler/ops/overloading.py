"""The operators and built-ins that a class defines for itself. These rows come before all others."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from clew.compiler import shapes
from clew.compiler.library import protocols
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import logic
from clew.compiler.ops.attributes import call_method, has_method, having
from clew.compiler.ops.table import ANY, rule
from clew.compiler.read import classes
from clew.compiler.runtime import primitives, values
from clew.compiler.runtime.wording import message_of

_ARITHMETIC = "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift"
_MIRRORS = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}


def _forward(name: str, b: Builder, item: Value, /, *args: Value, **keywords: Value) -> Value:
    return b.each(item, lambda one: call_method(b, one, name, *args, **keywords))


def _checked(check: Any, name: str, b: Builder, item: Value) -> Value:
    return calls.apply(b, check, _forward(name, b, item))


def _as_bool(name: str, b: Builder, item: Value, *args: Value) -> Value:
    return b.boolean(logic.truth(b, _forward(name, b, item, *args)))


for _name in ("getitem", "setitem", "delitem", "neg", "pos", "invert", "index"):
    rule(getattr(operator, _name), having(f"__{_name}__"), first=True)(partial(_forward, f"__{_name}__"))
for _function in [abs, iter, reversed, int, float, round]:
    _name = f"__{getattr(_function, '__name__', '')}__"
    rule(_function, having(_name), first=True)(partial(_forward, _name))
rule(calls.call_object, having("__call__"))(partial(_forward, "__call__"))
rule(operator.contains, having("__contains__"), first=True)(partial(_as_bool, "__contains__"))
rule(len, having("__len__"), first=True)(partial(_checked, protocols.checked_length, "__len__"))
rule(logic.TRUTH, having("__len__"), first=True)(lambda b, item: calls.apply(b, bool, calls.apply(b, len, item)))
rule(logic.TRUTH, having("__bool__"), first=True)(partial(_checked, protocols.checked_truth, "__bool__"))


class _Operator(NamedTuple):
    function: Any
    names: tuple[str, ...]  # of the left operand's methods, in order
    reflected: str  # of the right one's

    @property
    def is_comparison(self) -> bool:
        return self.reflected.strip("_") in _MIRRORS


def _as_base(b: Builder, value: Value) -> Value:
    """A named tuple as a tuple, and a member of an IntEnum as an int."""
    if value.shape.family is tuple and value.shape.cls is not tuple:
        return b.tuple(calls.items_of(b, value, value.shape.value))
    return calls.unboxed(b, value)


def _attempts(b: Builder, op: _Operator, left: Value, right: Value) -> list[Callable[[], Value]]:
    """In Python's order. A method that a class inherits from tuple, int or str takes its turn like any other."""
    attempts: list[Callable[[], Value]] = [
        partial(call_method, b, left, name, right) for name in op.names if has_method(left.shape, name)
    ]
    if (
        not attempts
        and values.RECORD not in (left.shape.kind, right.shape.kind)
        and hasattr(left.shape.cls, op.names[-1])
    ):
        bases = [
            cls for cls in (tuple, int, str) if issubclass(left.shape.cls, cls) and issubclass(right.shape.cls, cls)
        ]
        attempts += [lambda: calls.apply(b, op.function, _as_base(b, left), _as_base(b, right))] * bool(bases)
    mine, theirs = left.shape.cls, right.shape.cls
    if has_method(right.shape, op.reflected) and (op.is_comparison or mine is not theirs):
        overrides = op.is_comparison or classes.find(theirs, op.reflected) != classes.find(mine, op.reflected)
        goes_first = theirs is not mine and issubclass(theirs, mine) and overrides
        attempts.insert(0 if goes_first else len(attempts), partial(call_method, b, right, op.reflected, left))
    return attempts


def _binary(op: _Operator, b: Builder, left: Value, right: Value) -> Value:
    def trying(attempts: list[Callable[[], Value]], ones: list[Value]) -> Value:
        if attempts:
            return b.split(
                attempts[0](), [shapes.not_implemented], lambda _: trying(attempts[1:], ones), lambda one: one
            )
        if op.function in (operator.eq, operator.ne):
            return b.boolean(b.run(primitives.same if op.function is operator.eq else primitives.unlike, *ones))
        b.fail(TypeError, message_of(op.function, *(type(arg.shape.cls.__name__, (), {})() for arg in ones)))

    return calls.each_of(b, [left, right], lambda ones: trying(_attempts(b, op, *ones), ones))


def _add_rows(op: _Operator) -> None:
    rule(op.function, ANY, having(op.reflected), first=True)(partial(_binary, op))
    rule(op.function, tuple(map(having, op.names)), ANY, first=True)(partial(_binary, op))


def _not_equal(b: Builder, left: Value, right: Value) -> Value:
    """`object.__ne__` asks `__eq__`, but `tuple.__ne__` doesn't."""
    if all(shape.family is tuple for shape in left.type | right.type):
        return calls.each_of(
            b, [left, right], lambda ones: calls.apply(b, operator.ne, *(_as_base(b, arg) for arg in ones))
        )
    return logic.negated(b, calls.apply(b, operator.eq, left, right))


rule(operator.ne, having("__eq__"), ANY, first=True)(_not_equal)
rule(operator.ne, ANY, having("__eq__"), first=True)(_not_equal)
for _name in _ARITHMETIC.split():
    _add_rows(_Operator(getattr(operator, f"__{_name}__"), (f"__{_name}__",), f"__r{_name}__"))
    _add_rows(_Operator(getattr(operator, f"__i{_name}__"), (f"__i{_name}__", f"__{_name}__"), f"__r{_name}__"))
for _name, _mirror in _MIRRORS.items():
    _add_rows(_Operator(getattr(operator, _name), (f"__{_name}__",), f"__{_mirror}__"))
