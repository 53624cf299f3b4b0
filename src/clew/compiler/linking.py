"""Joins a compiled program to the objects of this process, through the records that `runtime.protocol` defines."""

import operator
import weakref
from array import array
from functools import cache, partial
from types import MethodType
from typing import Any

from clew.compiler import parts, shapes, tracebacks
from clew.compiler.description import Admits, Layout
from clew.compiler.heaps import own_heap
from clew.compiler.loading import Compiled
from clew.compiler.memos import Memo
from clew.compiler.parts import Call, Parts
from clew.compiler.read import classes
from clew.compiler.read.survey import Survey
from clew.compiler.read.syntax import UNBOUND
from clew.compiler.runtime import errors, protocol, values

_ADDED_BY_PYTHON = frozenset({"__slotnames__", "__annotations__"})  # to a class, when they are first asked for


class Linked:
    def __init__(self, compiled: Compiled, survey: Survey, digest: str) -> None:
        (self._code, self.description), self.digest = compiled, digest
        self.is_lazy = "resume" in self.description.entries
        self._bindings = [survey.bindings[key] for key in survey.roots.fields if key in survey.bindings]
        self._getters = [partial(binding.namespace.get, binding.name, UNBOUND) for binding in self._bindings]
        self._first_binding = sum(type(name) is int for name in survey.roots.fields)
        first_constant = self._first_binding + len(self._bindings)
        roots = self.description.layouts[self.description.roots]
        self._constants = [
            self.description.constants.get(index, UNBOUND) for index in range(first_constant, len(roots.slots))
        ]
        self._class_names = [(vars(cls).keys(), set(vars(cls))) for cls in survey.classes]
        self._kept: list[Any] = []
        self._stamps: dict[int, tuple[int, int]] = {}  # of each resident table, by its pin
        self._lay_out()

    # The roots

    def _read_roots(self, call: Call) -> Parts | None:
        for names, before in self._class_names:
            if names != before and not _ADDED_BY_PYTHON.issuperset(names ^ before):
                return None
        return (*call, *map(operator.call, self._getters), *self._constants)

    def _write_roots(self, call: Call, fields: Parts) -> None:
        for index in self.description.written:
            place, value = index - self._first_binding, fields[index]
            if place >= len(self._bindings):
                call.result = None if value is UNBOUND else value
            elif value is not UNBOUND:
                owner, name = self._bindings[place]
                (owner.__setitem__ if isinstance(owner, dict) else partial(setattr, owner))(name, value)

    def _resident(self, memo: Memo) -> Parts:
        """The pin of its table for this program and thread, and the length of Python's, or -1 if that has changed."""
        heap = own_heap()
        if (self, heap) not in memo.residents:
            pin = heap.new_pin()
            memo.residents[self, heap] = pin, partial(heap.pins.__setitem__, pin, 0)
            weakref.finalize(memo, heap.free_pin, pin)
        pin = memo.residents[self, heap][0]
        before, self._stamps[pin] = self._stamps.get(pin), memo.stamp
        return pin, len(memo.table) if before == self._stamps[pin] else -1

    # The records

    def _keep(self, item: Any) -> int:
        self._kept.append(item)
        return id(item)

    def _lay_out(self) -> None:
        layouts = self.description.layouts
        slots = cache(lambda admits: self._record(admits.scalars, len(admits.choices), *admits.choices))
        table = array("Q", bytes(8 * protocol.SHAPE_WORDS * (max(layouts) + 1)))
        for number, layout in layouts.items():
            read, make, fill = map(self._keep, self._functions(layout))
            about = {
                protocol.HEADER: layout.header,
                protocol.CLASS: self._keep(_host_class(layout.shape)),
                protocol.TRAITS: self._traits(layout),
                protocol.READ: read,
                protocol.MAKE: make,
                protocol.FILL: fill,
                protocol.SLOT_COUNT: len(layout.slots),
                protocol.SLOTS: self._record(*map(slots, layout.slots)),
            }
            for field, word in about.items():
                table[protocol.SHAPE_WORDS * number + field.offset // 8] = word
        main, resume, hook = (
            self._code.find(name) if name in self.description.entries else 0 for name in ("main", "resume", "hook")
        )
        roots = slots(Admits(0, (self.description.roots,)))
        self._kept.append(table)
        first = table.buffer_info()[0], roots, main, resume, hook, self._keep(errors.CLASSES)
        self.address = self._record(*first, *self._more_words())

    def _traits(self, layout: Layout) -> int:
        return layout.traits

    def _more_words(self) -> tuple[int, ...]:
        return ()

    def _record(self, *words: int) -> int:
        self._kept.append(record := array("Q", words))
        return record.buffer_info()[0]

    def _functions(self, layout: Layout) -> tuple[Any, Any, Any]:
        shape = layout.shape
        if shape.kind == values.SINGLETON or shape.cls in (list, tuple):
            return None, None, None
        if shape.family is shapes.Roots:
            return self._read_roots, None, self._write_roots
        if issubclass(shape.cls, BaseException) and shape.fields:
            return (
                lambda _: None,
                parts.maker(shape),
                partial(tracebacks.fill_error, shape.fields, self.description.places),
            )
        if shape.family is shapes.Opaque:
            return parts.reader(shape), lambda _: object(), None
        if layout.traits & protocol.RESIDENT:
            return self._resident, parts.reader(shape), parts.filler(shape)
        return parts.reader(shape), parts.maker(shape), None if parts.is_frozen(shape) else parts.filler(shape)


def _host_class(shape: shapes.Shape) -> Any:
    """What `clew.fast` returns is a function, whatever it stands for."""
    if shape.kind == values.SINGLETON or shape.cls is classes.CACHED:
        return shape.value
    return shape.value.outer if shape.family is MethodType and shape.value else shape.cls
