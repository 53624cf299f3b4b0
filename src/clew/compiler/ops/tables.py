"""Dicts and sets."""

import operator
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Sequence
from typing import Any

from clew.compiler import shapes
from clew.compiler.infer.demands import KEYED
from clew.compiler.ir import Operand
from clew.compiler.library import intrinsics, protocols
from clew.compiler.lower import calls, words
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops.iteration import WALKS_SETS
from clew.compiler.ops.table import rule
from clew.compiler.runtime import errors, primitives, set_order, sets, tables, values
from clew.compiler.shapes import EXTRA, ITEM, VALUE, Type

SET = (set, frozenset)


def _probe(b: Builder, table: Value, key: Type) -> None:
    b.demand(KEYED, b.held(table), key)
    b.program.widen(b.program.keys.slot(ITEM), key)


def new_dict(b: Builder, cls: type, keys: Sequence[Value] = (), items: Sequence[Value] = ()) -> Value:
    """If the keys are names, the shape has them, in case the dict is used for keywords."""
    names = tuple(key.constant for key in keys)
    shape = b.builtin(cls, names if all(type(name) is str for name in names) else None)
    result = b.made(b.only(shape, b.run(tables.new, words.header(shape))))
    b.flow(shapes.NONE, result, EXTRA)
    for key, value in zip(keys, items, strict=True):
        _set_item(b, result, key, value)
    return result


def keywords_in(b: Builder, table: Value) -> list[tuple[str, Value]]:
    names = table.shape.value
    if table.shape.family is not dict or names is None or (not names and b.held(table)):
        raise Unsupported(
            "the keywords that `**` passes are not known when compiling", "pass each keyword argument by name"
        )
    is_intact = [
        b.run(primitives.same, b.run(tables.LENGTH, table), len(names)),
        *(find(b, table, b.constant(name)) for name in names),
    ]
    for bit in is_intact if names else ():
        b.unless(bit, lambda: b.abandon("the keys of a dict of keywords were changed"))
    return [(name, _get_item(b, table, b.constant(name))) for name in names]


rule(dict)(lambda b, /, **named: new_dict(b, dict, list(map(b.constant, named)), list(named.values())))
rule(intrinsics.new_dict)(lambda b, cls: b.each(cls, lambda one: new_dict(b, one.shape.value)))


@rule(intrinsics.set_factory)
def set_factory(b: Builder, table: Value, factory: Value) -> Value:
    b.flow(factory.type, table, EXTRA)
    b.do("store", table.word, factory.word, detail=tables.EXTRA)
    return b.none


def find(b: Builder, table: Value, key: Value) -> Operand:
    _probe(b, table, key.type)
    return b.run(tables.find_code if words.is_unique(key.type) else tables.find, table, key)


def _found(b: Builder, table: Value, entry: Operand) -> Value:
    return b.value(b.run(tables.VALUE, entry), b.held(table, VALUE))


@rule(dict.get, dict)
def _get(b: Builder, table: Value, key: Value, default: Value | None = None, /) -> Value:
    entry = find(b, table, key)
    return b.either(entry, lambda: _found(b, table, entry), lambda: default or b.none)


rule(operator.getitem, Counter)(lambda b, table, key: _get(b, table, key, b.constant(0)))


@rule(operator.getitem, defaultdict)
def _get_or_make(b: Builder, table: Value, key: Value) -> Value:
    entry = find(b, table, key)
    return b.either(entry, lambda: _found(b, table, entry), lambda: calls.apply(b, protocols.missing, table, key))


@rule(operator.getitem, dict)
def _get_item(b: Builder, table: Value, key: Value) -> Value:
    _probe(b, table, key.type)
    return b.value(b.run(tables.get, table, key), b.held(table, VALUE))


@rule(operator.setitem, dict)
def _set_item(b: Builder, table: Value, key: Value, value: Value) -> Value:
    b.flow(key.type, table)
    b.flow(value.type, table, VALUE)
    _probe(b, table, key.type)
    b.run(tables.put, table, key, value)
    return b.none


@rule([dict.pop, OrderedDict.pop], dict)
def _pop(b: Builder, table: Value, key: Value, /) -> Value:
    _probe(b, table, key.type)
    return b.value(b.run(tables.delete, table, key), b.held(table, VALUE))


@rule(operator.delitem, lambda shape: shape.family is dict and shape.cls is not Counter)
def _delete(b: Builder, table: Value, key: Value) -> Value:
    _probe(b, table, key.type)
    b.run(tables.delete, table, key)
    return b.none


def _doing(routine: Any) -> Any:
    def write(b: Builder, container: Value) -> Value:
        b.run(routine, container)
        return b.none

    return write


rule(operator.contains, dict)(lambda b, table, key: b.boolean(b.run(primitives.unlike, find(b, table, key), 0)))
rule([dict.clear, OrderedDict.clear], dict)(_doing(tables.empty))
rule(intrinsics.first_key)(
    lambda b, table: b.value(b.run(tables.key_at, table, b.run(tables.first, table)), b.held(table))
)
rule(intrinsics.last_key)(lambda b, table: b.value(b.run(tables.last_key, table), b.held(table)))


@rule(intrinsics.has_value)
def _has_value(b: Builder, table: Value, value: Value) -> Value:
    b.demand(values.EQUAL_HOOK, b.held(table, VALUE), value.type)
    return b.boolean(
        b.run(
            tables.holds_word if words.is_unique(b.held(table, VALUE) | value.type) else tables.holds_value,
            table,
            value,
        )
    )


def _copy(b: Builder, cls: type, table: Value) -> Value:
    result = b.make(cls, tables.copy, table, items=b.held(table))
    b.flow(b.held(table, VALUE), result, VALUE)
    b.flow(b.held(table, EXTRA), result, EXTRA)
    return result


rule([defaultdict.copy, Counter.copy, OrderedDict.copy], dict)(
    lambda b, table: b.each(table, lambda one: _copy(b, one.shape.cls, one))
)


@rule([dict.copy, dict], dict)
def _plain_copy(b: Builder, table: Value) -> Value:
    result = _copy(b, dict, table)
    set_factory(b, result, b.none)
    return result


# Sets


def new_set(b: Builder, *members: Value) -> Value:
    result = b.make(set, sets.new)
    for member in members:
        _add(b, result, member)
    return result


def _has_only_true_ints(b: Builder, members: Value) -> int:
    return int(not any(shape.kind in (values.BOOL, values.FLOAT, values.BOXED) for shape in b.held(members)))


def _with_key(b: Builder, routine: Any, members: Value, key: Value) -> Operand:
    _probe(b, members, key.type)
    return b.run(routine, members, key, _has_only_true_ints(b, members))


@rule([set.add, intrinsics.add], SET)
def _add(b: Builder, members: Value, key: Value, /) -> Value:
    b.flow(key.type, members)
    _with_key(b, sets.add if shapes.small in key.type else sets.add_other, members, key)
    return b.none


@rule(operator.contains, SET)
def _holds(b: Builder, members: Value, key: Value) -> Value:
    if shapes.small in key.type:
        return b.boolean(_with_key(b, sets.holds, members, key))
    _probe(b, members, key.type)
    return b.boolean(b.run(sets.holds_other, members, key))


def _discard(b: Builder, members: Value, key: Value) -> Operand:
    return _with_key(b, sets.discard if shapes.small in key.type else sets.discard_other, members, key)


@rule(set.discard, set)
def _discard_quietly(b: Builder, members: Value, key: Value, /) -> Value:
    _discard(b, members, key)
    return b.none


@rule(set.remove, set)
def _remove(b: Builder, members: Value, key: Value, /) -> Value:
    b.unless(_discard(b, members, key), lambda: b.run(errors.fail_with, errors.KEY_ERROR, key))
    return b.none


@rule(set.pop, set)
def _pop_member(b: Builder, members: Value, /) -> Value:
    b.program.widen(b.program.flag(WALKS_SETS), shapes.NONE)
    return b.value(b.run(set_order.pop if b.program.is_kernel else sets.pop, members), b.held(members))


rule(set)(lambda b: new_set(b))
rule(frozenset)(lambda b: b.make(frozenset, sets.new))
rule(set.clear, set)(_doing(sets.empty))
rule([frozenset, frozenset.copy], frozenset)(lambda b, members: members)
rule([set, set.copy], SET)(lambda b, members: b.make(set, sets.copy, members, items=b.held(members)))
rule(frozenset, set)(lambda b, members: b.make(frozenset, sets.copy, members, items=b.held(members)))
rule(intrinsics.copy_set)(
    lambda b, members: b.each(members, lambda one: b.make(one.shape.cls, sets.copy, one, items=b.held(one)))
)


@rule([set.update, intrinsics.update], SET, SET)
def _update(b: Builder, members: Value, others: Value) -> Value:
    b.flow(b.held(others), members)
    _probe(b, members, b.held(others))
    b.run(sets.update, members, others)
    return b.none


@rule(intrinsics.select)
def _select(b: Builder, like: Value, members: Value, others: Value, shared: Value) -> Value:
    _probe(b, others, b.held(members))
    return b.each(
        like,
        lambda one: b.make(one.shape.cls, sets.select, members, others, int(shared.constant), items=b.held(members)),
    )


@rule(intrinsics.has_any)
def _has_any(b: Builder, members: Value, others: Value, shared: Value) -> Value:
    _probe(b, others, b.held(members))
    return b.boolean(b.run(sets.has_any, members, others, int(shared.constant)))
