"""The operations of `read` that don't change the flow of control. Each returns the values of its targets."""

import builtins
import sys
from collections.abc import Callable
from types import CellType, FunctionType
from typing import Any

from clew.compiler import shapes
from clew.compiler.ir import Op
from clew.compiler.lower import calls
from clew.compiler.lower.builder import CLOSURE, Builder, Value
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import attributes, errors, iteration, sequences, tables, unpacking
from clew.compiler.read.captures import ITSELF, SETTLED, captures
from clew.compiler.runtime import values
from clew.compiler.shapes import Code, Shape


def _global(b: Builder, op: Op) -> Value:
    names, name = b.procedure.code.names, op.detail
    if b.procedure.is_library:
        return b.constant(names[name] if name in names else getattr(builtins, name))

    def builtin(_: Value) -> Value:
        if (id(vars(builtins)), name) not in b.program.survey.bindings:
            b.fail(NameError, f"name {name!r} is not defined")
        return b.root((id(vars(builtins)), name))

    slot = b.program.roots.slot((id(names), name))
    b.procedure.globals.add(slot)
    return b.split(b.root((id(names), name)), [shapes.unbound], builtin, lambda one: one)


def _set_global(b: Builder, op: Op, value: Value) -> None:
    b.procedure.has_effects = True
    b.set(b.roots, (id(b.procedure.code.names), op.detail), value)


def _import(b: Builder, op: Op) -> Value:
    module = b.root((id(sys.modules), op.detail))
    if shapes.unbound in module.type:
        raise Unsupported(f"{op.detail} has not been imported yet", "import it at the top of the file")
    return module


def _cell(b: Builder, op: Op, value: Value) -> Value:
    return b.record(b.builtin(CellType), {"contents": value})


def _contents(b: Builder, cell: Value) -> Value:
    return b.each(cell, lambda one: b.get(one, "contents"))


def _captured(b: Builder, name: str) -> Value | None:
    """The value of a free variable, if the closure has it beside its cell."""
    closure = b.procedure.closure
    if closure and name in b.procedure.code.code.co_freevars:
        if (ITSELF, name) in closure.slots:
            return b.only(closure, CLOSURE)
        if (SETTLED, name) in closure.slots:
            return b.get(b.only(closure, CLOSURE), (SETTLED, name))
    return None


def _cell_get(b: Builder, op: Op, cell: Value) -> Value:
    is_free = op.args[0] in b.procedure.code.code.co_freevars
    captured = _captured(b, op.detail) if is_free else None
    return captured or (errors.bound_free if is_free else errors.bound_local)(b, _contents(b, cell), op.detail)


def _cell_set(b: Builder, op: Op, cell: Value, value: Value) -> None:
    b.each(cell, lambda one: b.set(one, "contents", value))


def _function(b: Builder, op: Op, *fields: Value) -> Value:
    code = Code(op.detail.code, b.procedure.code.names, op.detail.defaults, op.detail.keyword_defaults)
    shape = b.site(FunctionType, lambda: Shape(values.RECORD, FunctionType, FunctionType, code))
    known = captures(b.procedure.code.code, b.procedure.source).get(op, {})
    parts: dict[Any, Value] = dict(enumerate(fields))
    for name, register, cell in zip(code.code.co_freevars, op.args, fields, strict=False):
        if known.get(name) == ITSELF:
            shape.slot((ITSELF, name))
        elif known.get(name) == SETTLED:
            value = _contents(b, cell)
            parts[SETTLED, name] = b.value(value.word, value.type - {shapes.unbound})
        elif register == name and (captured := _captured(b, name)):
            parts[SETTLED, name] = captured
    return b.record(shape, parts)


def _arguments(names: tuple[str, ...], args: tuple[Value, ...]) -> tuple[list[Value], dict[str, Value]]:
    split = len(args) - len(names)
    return list(args[:split]), dict(zip(names, args[split:], strict=True))


def _call_spread(b: Builder, op: Op, callee: Value, iterable: Value, *named: Value) -> Value:
    rest = calls.apply(b, tuple, iterable)

    def expanding(keywords: dict[str, Value], pending: list[tuple[str, Value]]) -> Value:
        if not pending:
            return calls.call(b, callee, [], keywords, rest)
        (name, value), *later = pending
        if not name.startswith("**"):
            if name in keywords:
                b.abandon("a call has one keyword twice")
            return expanding(keywords | {name: value}, later)
        return b.each(
            value,
            lambda one: expanding(keywords, [*tables.keywords_in(b, one), *later]),
            lambda shape: (shape.family, shape.value),
        )

    return rest if shapes.unknown in rest.type else expanding({}, list(zip(op.detail, named, strict=True)))


def _unsupported(b: Builder, op: Op, *args: Value) -> None:
    raise Unsupported(*op.detail)


STATEMENTS: dict[str, Callable[..., Any]] = {
    "copy": lambda b, op, value: value,
    "global": _global,
    "set_global": _set_global,
    "import": _import,
    "cell": _cell,
    "cell_get": _cell_get,
    "cell_set": _cell_set,
    "function": _function,
    "tuple": lambda b, op, *items: b.tuple(items),
    "list": lambda b, op, *items: sequences.new_list(b, *items),
    "set": lambda b, op, *items: tables.new_set(b, *items),
    "dict": lambda b, op, *items: tables.new_dict(b, dict, items[::2], items[1::2]),
    "slice": lambda b, op, *bounds: sequences.new_slice(b, *bounds),
    "attribute": lambda b, op, owner: attributes.get(b, owner, op.detail),
    "set_attribute": lambda b, op, owner, value: attributes.assign(b, owner, op.detail, value),
    "method": lambda b, op, owner: attributes.find_method(b, owner, op.detail),
    "invoke": lambda b, op, found, owner, *args: attributes.invoke(
        b, found, owner, op.detail[0], *_arguments(op.detail[1], args)
    ),
    "call": lambda b, op, callee, *args: calls.call(b, callee, *_arguments(op.detail, args)),
    "call_spread": _call_spread,
    "unpack": lambda b, op, value: unpacking.unpack(b, value, len(op.targets), op.detail),
    "returned": lambda b, op, iterator: iteration.returned(b, iterator),
    "caught": lambda b, op: errors.caught(b),
    "handling": lambda b, op: errors.handling(b),
    "set_handling": lambda b, op, error: errors.set_handling(b, error),
    "raise": lambda b, op, *args: errors.throw(b, *args),
    "reraise": lambda b, op, error: errors.throw_again(b, error),
    "unsupported": _unsupported,
}
