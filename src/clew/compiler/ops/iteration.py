"""Iterators. One over a built-in container is a record: the container, a position, and a way to see a change."""

import operator
from collections import OrderedDict, deque
from functools import partial
from types import GeneratorType
from typing import Any

from clew.compiler import shapes
from clew.compiler.ir import Block, Operand
from clew.compiler.library import intrinsics, protocols
from clew.compiler.lower import calls, generators, mistakes
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import attributes, logic
from clew.compiler.ops.table import rule
from clew.compiler.runtime import lists, primitives, set_order, sets, strings, tables, values
from clew.compiler.shapes import ITEM, SMALL, VALUE, Shape

SEQUENCE = (list, deque, tuple, str)
_STAMPS: dict[type, primitives.Field] = {deque: lists.VERSION, dict: tables.DELETIONS}
WALKS_SETS = "the flag of a kernel that may depend on the order of a set"
PAST_THE_END = 1 << 60  # an iterator that has finished stays so, though its container grows


def is_iterator(shape: Shape) -> bool:
    return shape.family in (shapes.Cursor, GeneratorType) or attributes.is_library_object(shape, "__next__")


def length(b: Builder, sequence: Value) -> Operand:
    """As a machine number."""
    family = sequence.shape.family
    if family is tuple:
        lengths = {shape.value for shape in sequence.type}
        return (
            int(sequence.shape.value) if len(lengths) == 1 and None not in lengths else b.emit("length", sequence.word)
        )
    if family is dict and not b.held(sequence):  # as `**keywords` usually is
        return 0
    routines: dict[type, Any] = {str: strings.length, dict: tables.LENGTH, set: sets.length, frozenset: sets.length}
    return b.run(routines.get(family, lists.LENGTH), sequence)


def item(b: Builder, sequence: Value, position: Operand) -> Value:
    if sequence.shape.family is str:
        return Value(b.run(strings.item, sequence, position), shapes.STR)
    is_tuple = sequence.shape.family is tuple
    word = b.emit("item", sequence.word, position) if is_tuple else b.run(lists.item, sequence, position)
    return b.value(word, b.held(sequence))


def _cursor(b: Builder, mode: Any, source: Value, **numbers: Operand) -> Value:
    shape = b.site((mode, source.shape.cls), lambda: Shape(values.RECORD, shapes.Cursor, type(iter(())), mode))
    return b.record(shape, {"source": source, **{name: Value(value, SMALL) for name, value in numbers.items()}})


def _stamp(b: Builder, items: Value) -> Operand:
    counter = _STAMPS.get(items.shape.family)
    return b.run(counter, items) if counter else 0


def _is_unchanged(b: Builder, cursor: Value, items: Value) -> Operand:
    return b.run(primitives.same, _stamp(b, items), b.get_word(cursor, "stamp"))


def _of_tables(mode: str, b: Builder, container: Value, backward: Value | None = None) -> Value:
    def start(table: Value) -> Value:
        position = b.run(primitives.subtract, b.run(tables.USED, table), 1) if backward else 0
        way = f"{mode} backward" if backward else mode
        if mode == "members" and b.program.is_kernel:
            b.program.widen(b.program.flag(WALKS_SETS), shapes.NONE)
            order = b.run(set_order.order_of, table)
            return _cursor(b, way, table, position=position, size=length(b, table), order=order)
        return _cursor(b, way, table, position=position, size=length(b, table), stamp=_stamp(b, table))

    return b.each(container, start)


rule(iter, is_iterator)(lambda b, iterator: iterator)
rule(iter, SEQUENCE)(
    lambda b, items: b.each(items, lambda one: _cursor(b, "forward", one, position=0, stamp=_stamp(b, one)))
)
rule(iter, (set, frozenset))(lambda b, members: _of_tables("members", b, members))
rule(iter, dict)(lambda b, table: _of_tables("keys", b, table))
rule(reversed, dict)(lambda b, table: _of_tables("keys", b, table, b.constant(True)))
rule(intrinsics.values_of)(partial(_of_tables, "values"))
rule(intrinsics.items_of)(partial(_of_tables, "items"))


@rule(reversed, SEQUENCE)
def _reversed(b: Builder, items: Value) -> Value:
    def start(one: Value) -> Value:
        return _cursor(b, "backward", one, position=b.run(primitives.subtract, length(b, one), 1), stamp=_stamp(b, one))

    return b.each(items, start)


@rule(iter, range)
def _of_range(b: Builder, span: Value) -> Value:
    def start(one: Value) -> Value:
        shape = b.site(
            (range, one.shape.value), lambda: Shape(values.RECORD, shapes.Cursor, type(iter(range(0))), one.shape.value)
        )
        fields = {name: b.get(one, name) for name in ("start", "stop", "step")}
        return b.record(shape, fields)

    return b.each(span, start)


def advance(b: Builder, iterator: Value, done: Block) -> Value:
    """The next item. If there is none, control goes to `done`."""

    def step(one: Value) -> Value:
        shape = one.shape
        if shape.family is shapes.Cursor:
            return _STEPS.get(shape.value, _step_range)(b, one, done)
        if shape.family is GeneratorType:
            return generators.resume(b, one, done)
        if shape.family is shapes.Unknown:
            _go_on_if(b, b.register(), done)
            return one
        if not shapes.defines(shape.cls, "__next__") or shape.family is not shapes.Instance:
            b.fail(TypeError, f"'{shape.cls.__name__}' object is not an iterator")
        is_ours = attributes.is_library_object(shape, "__next__")
        found = attributes.call_method(b, one, "__next__") if is_ours else calls.apply(b, protocols.next_of, one)
        got = b.new_block()
        b.block.ops[-1].exits, b.block = (got, done), got
        return b.value(found.word, found.type - {shapes.done})

    return b.each(iterator, step)


def _go_on_if(b: Builder, bit: Operand, done: Block, cursor: Value | None = None, end: int = PAST_THE_END) -> None:
    more, finished = b.new_block(), b.new_block()
    b.do("branch", bit, exits=(more, finished))
    b.block = finished
    if cursor:
        b.set_word(cursor, "position", end)
    b.do("jump", exits=(done,))
    b.block = more


def _step_sequence(b: Builder, cursor: Value, done: Block) -> Value:
    source, position, is_forward = (
        b.get(cursor, "source"),
        b.get_word(cursor, "position"),
        cursor.shape.value == "forward",
    )
    if source.shape.family is deque:
        is_same = _is_unchanged(b, cursor, source)
        is_over = b.run(primitives.same, position, PAST_THE_END) if is_forward else b.run(primitives.less, position, 0)
        b.unless(logic.any_of(b, [is_same, is_over]), lambda: b.fail(RuntimeError, "deque mutated during iteration"))
    _go_on_if(b, b.run(primitives.below, position, length(b, source)), done, cursor, PAST_THE_END if is_forward else -1)
    b.set_word(cursor, "position", b.run(primitives.increase, position, 1 if is_forward else -1))
    return item(b, source, position)


def _step_table(b: Builder, cursor: Value, done: Block) -> Value:
    table, position = b.get(cursor, "source"), b.get_word(cursor, "position")
    mode, _, backward = cursor.shape.value.partition(" ")
    _go_on_if(b, b.run(primitives.unlike, position, PAST_THE_END), done)
    kind = "Set" if mode == "members" else "dictionary"
    changed = "OrderedDict mutated" if table.shape.cls is OrderedDict else f"{kind} changed size"
    is_same = b.run(primitives.same, length(b, table), b.get_word(cursor, "size"))
    b.unless(is_same, lambda: b.fail(RuntimeError, f"{changed} during iteration"))
    if mode == "members":
        walk, where = (set_order, [table, b.get_word(cursor, "order")]) if b.program.is_kernel else (sets, [table])
        found = b.run(walk.seek, *where, position)
    else:  # what Python does then depends on how much room its table has
        b.unless(_is_unchanged(b, cursor, table), lambda: b.abandon("a dict's keys changed during a loop over it"))
        found = b.run(tables.seek_back if backward else tables.seek, table, position)
    _go_on_if(b, b.run(primitives.less, -1, found), done, cursor)
    b.set_word(cursor, "position", b.run(primitives.increase, found, -1 if backward else 1))
    if mode == "members":
        return b.value(b.run(walk.key_at, *where, found), b.held(table))
    key = b.value(b.run(tables.key_at, table, found), b.held(table, ITEM))
    value = b.value(b.run(tables.value_at, table, found), b.held(table, VALUE))
    return key if mode == "keys" else value if mode == "values" else b.tuple([key, value])


def _step_range(b: Builder, cursor: Value, done: Block) -> Value:
    """Its shape's value is the step if that is a constant, with whether the start is one too."""
    at, stop = b.get(cursor, "start"), b.get(cursor, "stop")
    constant, starts_near_zero = cursor.shape.value or (None, False)
    step = b.get(cursor, "step") if constant is None else b.constant(constant)
    # A count from near zero would take years to outgrow a small int, and one that stops at a small int never does.
    stays_small = (
        constant is not None
        and not b.dialect.wraps
        and at.type == SMALL
        and (starts_near_zero or (stop.type == SMALL and abs(constant) == 1))
    )

    def is_before(relation: Any) -> Value:
        return calls.apply(b, relation, at, stop)

    rises = int(constant > 0) if constant else logic.truth(b, calls.apply(b, operator.gt, step, b.constant(0)))
    _go_on_if(b, logic.truth(b, b.either(rises, lambda: is_before(operator.lt), lambda: is_before(operator.gt))), done)
    after = (
        Value(b.run(primitives.increase, at, step), SMALL) if stays_small else calls.apply(b, operator.add, at, step)
    )
    b.flow(after.type, cursor, "start")
    b.set_word(cursor, "start", after.word)
    return at


_STEPS = {"forward": _step_sequence, "backward": _step_sequence} | dict.fromkeys(
    ("members", "keys", "values", "items", "keys backward", "values backward", "items backward"), _step_table
)


def returned(b: Builder, iterator: Value) -> Value:
    return b.each(iterator, lambda one: b.get(one, "<result>") if one.shape.family is GeneratorType else b.none)


rule(intrinsics.returned)(returned)


@rule(intrinsics.check_iterator)
def _check_iterator(b: Builder, item: Value) -> Value:
    def of(one: Value) -> Value:
        if one.shape.family is shapes.Opaque:
            raise mistakes.opaque(one.shape)
        return (
            b.none
            if hasattr(one.shape.cls, "__next__")
            else b.fail(TypeError, f"'{one.shape.cls.__name__}' object is not an iterator")
        )

    return b.each(item, of)
