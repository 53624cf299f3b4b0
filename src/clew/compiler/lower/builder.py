"""What a rule writes its code with. Each method both emits word operations and keeps track of types."""

import enum
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from operator import attrgetter
from typing import Any, NamedTuple, NoReturn

from clew.compiler import parts, shapes
from clew.compiler.dialects import Arithmetic
from clew.compiler.infer.program import Procedure, Program
from clew.compiler.ir import Block, Constant, Line, Op, Operand
from clew.compiler.lower import boxes, constants, words
from clew.compiler.lower.logs import LOGS
from clew.compiler.lower.routines import STATE
from clew.compiler.obstacles import Obstacle, Unsupported
from clew.compiler.runtime import errors, floats, integers, primitives, python, scalars, trail, values
from clew.compiler.runtime.primitives import Field, Instruction
from clew.compiler.runtime.state import FIELDS
from clew.compiler.shapes import ITEM, NOTHING, VARIABLE, Shape, Slot, Type

DEPTH, CLOSURE = "$depth", "$closure"
_NUMBER = attrgetter("number")


class Unreachable(Exception):
    """No value gets this far: the code before it always raises, or its types are still empty."""


@dataclass(slots=True)
class Value:
    word: Operand
    type: Type
    constant: Any = VARIABLE
    bit: Operand | None = None  # a bool as 0 or 1
    narrows: tuple[Operand, Type, Type] | None = None  # a register, its type if this is true, and if it is false
    shifts: tuple[Operand, Operand] | None = None  # it is the first shifted right by the second

    @property
    def shape(self) -> Shape:
        """Any one of its shapes, for what they have in common."""
        return min(self.type, key=_NUMBER)


class Change(NamedTuple):
    """The detail of an operation that says, in a kernel, what the next is about to change. See `passes.changes`."""

    type: Type
    log: Any  # the routine that would put it on the trail
    is_structural: bool = False  # a list's items move, or their number changes


def group(shape: Shape) -> Hashable:
    """Shapes of one group need no test to tell them apart, since the same code serves them all."""
    return shape if shape.kind in (values.RECORD, values.SINGLETON, values.BOXED, values.RANGE) else shape.cls


class Builder:
    def __init__(self, program: Program, procedure: Procedure) -> None:
        self.program, self.procedure = program, procedure
        self.dialect = procedure.dialect
        self.block = Block()
        self.place: Any = None  # the operation that is being lowered
        self.lines: tuple[Line, ...] = ()  # for a traceback, so none in the library
        self._count = 0

    # Words

    def register(self) -> str:
        self._count += 1
        return f"${self._count}"

    def emit(self, name: str, *args: Operand, detail: Any = None) -> str:
        target = self.register()
        self.block.ops.append(Op(name, (target,), args, detail, (), self.lines))
        return target

    def do(self, name: str, *args: Operand, detail: Any = None, exits: tuple[Block, ...] = ()) -> None:
        self.block.ops.append(Op(name, (), args, detail, exits, self.lines))

    def copy(self, target: str, word: Operand) -> None:
        self.block.ops.append(Op("copy", (target,), (word,)))

    def run(self, routine: Any, *args: "Operand | Value") -> str:
        """A function of the runtime, an instruction, or the load of a field."""
        if self.program.is_kernel and routine in LOGS and isinstance(args[0], Value):
            log, count, is_structural = LOGS[routine]
            self.note_change(Change(args[0].type, log, is_structural), *args[:count])
        name = "instruction" if isinstance(routine, Instruction) else "load" if isinstance(routine, Field) else "call"
        return self.emit(name, *(arg.word if isinstance(arg, Value) else arg for arg in args), detail=routine)

    def note_change(self, change: Change, *args: "Operand | Value") -> None:
        if self.program.is_kernel:
            words = tuple(arg.word if isinstance(arg, Value) else arg for arg in args)
            self.block.ops.append(Op("change", (), words, change, (), self.user_lines))

    def negate(self, bit: Operand) -> Operand:
        return int(not bit) if isinstance(bit, int) else self.run(primitives.same, bit, 0)

    # Values

    def value(self, word: Operand, found: Type) -> Value:
        if not found:
            raise Unreachable
        if len(found) == 1 and (only := next(iter(found))).kind in (values.SINGLETON, values.BOOL):
            return Value(only.word, found, only.value, int(only.value) if only.cls is bool else None)
        return Value(word, found)

    def only(self, shape: Shape, word: Operand = 0) -> Value:
        return self.value(word, Type({shape}))

    @property
    def none(self) -> Value:
        return self.only(shapes.none)

    def boolean(self, bit: Operand) -> Value:
        if isinstance(bit, int):
            return self.only(shapes.true if bit else shapes.false)
        return Value(self.run(primitives.select, bit, values.TRUE, values.FALSE), shapes.BOOL, bit=bit)

    def small(self, number: Operand) -> Value:
        if isinstance(number, int):
            return self.constant(number)
        return Value(self.run(primitives.double, number), shapes.SMALL)

    def signed(self, number: Operand) -> Value:
        if isinstance(number, int):
            return self.constant((number + 2**63) % 2**64 - 2**63)
        return Value(self.run(integers.from_signed, number), shapes.WORD)

    def scalar(self, cls: type, number: Operand) -> Value:
        """NumPy's, from a machine number."""
        shape = self.program.shape(cls, lambda: Shape(values.BOXED, shapes.Scalar, cls))
        shape.index(0)
        self.program.widen(shape.slot(0), boxes.contents(cls, self.program.is_kernel))
        return self.only(shape, self.run(scalars.box, shape.number, number, 0, boxes.form_of(cls)))

    def number(self, value: Value) -> Operand:
        """The machine number in a value of one group: a float's bits, a bool's bit, or an int's lowest 64."""
        constant, family = value.constant, value.shape.family
        if type(constant) in (int, bool, float):
            return floats.as_bits(constant) if type(constant) is float else (constant + 2**63) % 2**64 - 2**63
        if family is bool:
            return self.run(primitives.unsigned_shift, value, 3) if value.bit is None else value.bit
        if value.type == shapes.SMALL:
            return self.run(primitives.shift_right, value, 1)
        return self.run({int: integers.low_word, float: floats.bits_of}.get(family, scalars.number_in), value)

    def plain(self, cls: type, number: Operand) -> Value:
        """The Python number that a scalar of this class stands for."""
        form, found = boxes.form_of(cls), boxes.contents(cls, self.program.is_kernel)
        if form == scalars.TRUTH:
            return self.boolean(number)
        if found == shapes.SMALL:
            return self.small(number)
        routines = {scalars.SIGNED: integers.from_signed, scalars.UNSIGNED: integers.from_unsigned}
        return Value(self.run(routines.get(form, floats.box), number), found)

    def constant(self, value: Any) -> Value:
        if isinstance(value, enum.Enum) and isinstance(value, int | str):
            return self.box(type(value), shapes.Member, self.constant(value._value_))
        if type(value) is bool:
            return self.boolean(int(value))
        if unheld := constants.unheld_class(value):
            self.note_obstacle(Unsupported(f"{unheld.__name__} is not in the language", constants.UNHELD[unheld]))
            return Value(0, shapes.UNKNOWN)
        found, word = constants.type_of(self.program, value), words.immediate(value)
        if word is None and self.dialect.wraps and (found == shapes.WORD or (found == shapes.FLOAT and value == value)):
            routine = floats.box if found == shapes.FLOAT else integers.from_signed
            return Value(self.run(routine, self.number(Value(0, found, value))), found, value)
        if word is None and next(iter(found)).kind != values.SINGLETON:
            return replace(self.root(constants.root_for(self.program, value, found)), constant=value)
        return replace(self.value(word or 0, found), constant=value)

    # Slots and shapes

    def read(self, slot: Slot) -> Type:
        slot.readers[self.procedure] = None
        return slot.type

    def held(self, value: Value, key: Any = ITEM) -> Type:
        """What this slot may hold, over all the value's shapes. A tuple's items are in all of its slots."""
        found = NOTHING
        for shape in value.type:
            is_record = shape.kind == values.TUPLE and shape.value is not None
            for each in range(shape.value) if is_record and key == ITEM else [key]:
                found |= self.read(shape.slot(each))
        return found

    def flow(self, more: Type, value: Value, key: Any = ITEM) -> None:
        for shape in value.type:
            shape.slot(key).is_written = True
            self.program.widen(shape.slot(key), more)

    @property
    def user_lines(self) -> tuple[Line, ...]:
        return self.lines or self.procedure.lines

    def site(self, tag: Hashable, make: Callable[[], Shape]) -> Shape:
        """The shape of what this operation makes."""
        shape = self.program.shape((self.procedure, self.place, tag), make)
        shape.lines = self.user_lines
        return shape

    def builtin(self, cls: type, value: Any = None) -> Shape:
        return self.site((cls, value), lambda: parts.builtin_shape(cls, value))

    def make(self, cls: type, routine: Any, *args: "Operand | Value", items: Type = NOTHING) -> Value:
        """A container, from a function of the runtime that takes its header first."""
        shape = self.builtin(cls)
        result = self.only(shape, self.run(routine, words.header(shape), *args))
        self.flow(items, result)
        return self.made(result)

    def made(self, value: Value) -> Value:
        self.note_change(Change(value.type, trail.after_making), value)
        return value

    def demand(self, *what: Hashable) -> None:
        self.program.demands.setdefault(what, self.user_lines)

    # Records

    def record(self, shape: Shape, fields: dict[Any, Value]) -> Value:
        for key, value in fields.items():
            self.program.widen(shape.slot(key), value.type)
            shape.index(key)
        given = (fields[key].word if key in fields else values.UNBOUND for key in shape.fields)
        result = self.only(shape, self.emit("new", *given, detail=shape))
        return result if parts.is_frozen(shape) else self.made(result)

    def tuple(self, items: Iterable[Value]) -> Value:
        fields = dict(enumerate(items))
        return self.record(self.builtin(tuple, len(fields)), fields)

    def box(self, cls: type, family: type, inner: Value) -> Value:
        if family is shapes.Scalar:
            return self.scalar(cls, self.number(inner))
        return self.record(self.program.shape(cls, lambda: Shape(values.BOXED, family, cls)), {0: inner})

    def get_word(self, record: Value, key: Any) -> str:
        shape = record.shape
        return self.emit("get", record.word, detail=(shape.index(key), f"{shape.number} {key}"))

    def set_word(self, record: Value, key: Any, word: Operand) -> None:
        shape = record.shape
        self.do("set", record.word, word, detail=(shape.index(key), f"{shape.number} {key}"))

    def get(self, record: Value, key: Any) -> Value:
        if record.shape.family is shapes.Scalar:
            return self.plain(record.shape.cls, self.number(record))
        if record.shape.slot(key).constant is not VARIABLE:
            return self.constant(record.shape.slot(key).constant)
        found = self.read(record.shape.slot(key))
        return self.value(self.get_word(record, key) if found else 0, found)

    def set(self, record: Value, key: Any, value: Value) -> Value:
        self.flow(value.type, record, key)
        self.note_change(Change(record.type, trail.before_setting), record, record.shape.index(key))
        self.set_word(record, key, value.word)
        self.do("touch", record.word, detail=record.shape)
        return self.none

    @property
    def roots(self) -> Value:
        return self.only(self.program.roots, self.run(FIELDS["roots"], STATE))

    def root(self, key: Any) -> Value:
        return self.get(self.roots, key)

    # Control

    def new_block(self) -> Block:
        return Block(handler=self.block.handler)

    def either(self, bit: Operand, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        if isinstance(bit, int):
            return then() if bit else otherwise()
        arms, join, target = (self.new_block(), self.new_block()), self.new_block(), self.register()
        self.do("branch", bit, exits=arms)
        results: list[tuple[Block, Value]] = []
        for block, arm in zip(arms, (then, otherwise), strict=True):
            self.block = block
            try:
                value = arm()
                results.append((self.block, value))
            except Unreachable:
                self.dead_end()
            except Unsupported as error:
                self.note_obstacle(error)
                results.append((self.block, Value(0, shapes.UNKNOWN)))
        if len(results) == 1:  # so that the value keeps its one register
            self.block, value = results[0]
            return value
        found = NOTHING.union(*(value.type for _, value in results))
        for block, value in results:
            self.block = block
            is_plain = boxes.scalars_in(found) and not boxes.scalars_in(value.type)
            self.copy(target, self.run(scalars.no_box, 0, 0, value) if is_plain else value.word)
            self.do("jump", exits=(join,))
        self.block = join
        bits = [value.bit for _, value in results]
        if results and None not in bits:  # or else LLVM would have to see through the tags
            bit = self.register()
            for (block, _), known in zip(results, bits, strict=True):
                block.ops.insert(-1, Op("copy", (bit,), (known,)))  # type: ignore[arg-type]
            return replace(self.value(target, found), bit=bit) if len(found) > 1 else self.value(target, found)
        return self.value(target, found)

    def note_obstacle(self, error: Unsupported) -> None:
        self.program.obstacles.append(Obstacle(self.user_lines[-1], error.cause, error.fix))

    def note_oddity(self, cause: str, fix: str) -> None:
        """If a kernel gets here, it goes on, and Python warns of it after the step."""
        oddity = Obstacle(self.user_lines[-1], cause, fix)
        self.program.oddities[oddity] = None
        self.do("store", STATE, 1 + list(self.program.oddities).index(oddity), detail=FIELDS["oddity"])

    @property
    def is_widened(self) -> bool:
        return self.dialect.arithmetic is not Arithmetic.STRICT

    def unless(self, bit: Operand, otherwise: Callable[[], object]) -> None:
        """Go on if the bit is set. The other way must raise."""

        def fail() -> NoReturn:
            otherwise()
            raise Unreachable

        self.either(bit, lambda: self.none, fail)

    def dead_end(self) -> None:
        last = self.block.ops[-1].detail if self.block.ops else None
        if getattr(last, "__annotations__", {}).get("return") is not NoReturn:
            self.run(python.impossible)
        self.do("unreachable")

    def fail(self, cls: type[BaseException], message: str) -> NoReturn:
        number = self.program.instances_of(cls).number
        if message.isascii():
            self.run(errors.fail, number, Constant(message))
        else:
            self.run(errors.fail_with, number, self.constant(message))
        raise Unreachable

    def abandon(self, why: str) -> NoReturn:
        self.run(python.abandon, Constant(why))
        raise Unreachable

    def split(
        self, value: Value, chosen: Iterable[Shape], then: Callable[[Value], Value], otherwise: Callable[[Value], Value]
    ) -> Value:
        inside = value.type.intersection(chosen)
        if inside in (value.type, NOTHING):
            return (then if inside else otherwise)(value)
        return self.either(
            self.test(value, inside),
            lambda: then(self._narrowed(value, inside)),
            lambda: otherwise(self._narrowed(value, value.type - inside)),
        )

    def _narrowed(self, value: Value, found: Type) -> Value:
        """Once it is known to be no scalar, its use must not keep a scalar's box from being removed."""
        has_left_scalars = boxes.scalars_in(value.type) and not boxes.scalars_in(found)
        return self.value(self.run(scalars.itself, value) if has_left_scalars else value.word, found)

    def each(self, value: Value, rule: Callable[[Value], Value], key: Callable[[Shape], Hashable] = group) -> Value:
        """Apply the rule to each group of the value's shapes, behind a test."""
        first = key(value.shape)
        return self.split(
            value, [shape for shape in value.type if key(shape) == first], rule, lambda rest: self.each(rest, rule, key)
        )

    def test(self, value: Value, chosen: Type) -> Operand:
        """Whether the value has one of these shapes."""
        others = value.type - chosen
        if not others or others == value.type:
            return int(not others)
        if boxed := boxes.scalars_in(value.type):
            return self._test_with_scalars(value, chosen, boxed)
        tests, opposite = words.tests(chosen, others), words.tests(others, chosen)
        inverted = sum(test.cost for test in opposite) < sum(test.cost for test in tests)
        found: dict[Any, Operand] = {None: value.word}
        bits: list[Operand] = []
        for test in opposite if inverted else tests:
            if test.routine not in found:
                found[test.routine] = self.run(test.routine, value)
            bits.append(self.run(primitives.same, found[test.routine], test.expected))
        bit = reduce(lambda left, right: self.run(primitives.either, left, right), bits)
        return self.negate(bit) if inverted else bit

    def _test_with_scalars(self, value: Value, chosen: Type, boxed: Type) -> Operand:
        number = self.run(scalars.shape_in, value)

        def is_among(some: Type) -> Operand:
            bits = [self.run(primitives.same, number, shape.number) for shape in shapes.in_order(some)]
            return reduce(lambda left, right: self.run(primitives.either, left, right), bits) if bits else 0

        rest = value.type - boxed
        if rest.isdisjoint(chosen):
            return is_among(boxed & chosen)
        if rest <= chosen:
            return self.negate(is_among(boxed - chosen))
        inner = self.either(
            is_among(boxed),
            lambda: self.boolean(is_among(boxed & chosen)),
            lambda: self.boolean(self.test(self._narrowed(value, rest), chosen)),
        )
        assert inner.bit is not None
        return inner.bit

    def call_procedure(self, procedure: Procedure, *args: Operand) -> str:
        return self.emit("call", DEPTH, *args, detail=procedure.lowered)
