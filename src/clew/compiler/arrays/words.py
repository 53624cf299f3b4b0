"""Machine arithmetic, loops and guards, for rules that write much of them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

from clew.compiler import shapes
from clew.compiler.ir import Block, Operand
from clew.compiler.lower.builder import Builder, Unreachable, Value
from clew.compiler.runtime import primitives
from clew.compiler.runtime.primitives import Instruction


def _operator(instruction: Instruction, neutral: int | None = None) -> Callable[["Word", "Word | int"], "Word"]:
    def apply(word: "Word", other: "Word | int") -> "Word":
        right = operand(other)
        if right == neutral:
            return word
        if instruction.fold and isinstance(word.operand, int) and isinstance(right, int):
            return Word(word.b, (int(instruction.fold(word.operand, right)) + 2**63) % 2**64 - 2**63)
        return word.through(instruction, other)

    return apply


class Word:
    """An untagged number of 64 bits. Its operators write code, unless both sides are constants. A test gives 0 or 1."""

    def __init__(self, b: Builder, operand: Operand) -> None:
        self.b, self.operand = b, operand

    @classmethod
    def untagged(cls, b: Builder, small: Operand) -> "Word":
        return cls(b, small) >> 1

    @property
    def tagged(self) -> Value:
        word = self.operand << 1 if isinstance(self.operand, int) else self.b.run(primitives.double, self.operand)
        return Value(word, shapes.SMALL)

    def through(self, routine: Any, *others: "Word | int") -> "Word":
        return Word(self.b, self.b.run(routine, self.operand, *map(operand, others)))

    def choose(self, then: "Word | int", otherwise: "Word | int") -> "Word":
        if isinstance(self.operand, int):
            return Word(self.b, operand(then if self.operand else otherwise))
        return self.through(primitives.select, then, otherwise)

    __add__, __sub__ = _operator(primitives.add, 0), _operator(primitives.subtract, 0)
    __mul__ = _operator(primitives.multiply, 1)
    __and__, __or__ = _operator(primitives.both, -1), _operator(primitives.either, 0)
    __xor__ = _operator(primitives.differ, 0)
    __lshift__, __rshift__ = _operator(primitives.shift_left, 0), _operator(primitives.shift_right, 0)
    __lt__, __gt__ = _operator(primitives.less), _operator(primitives.comparison("sgt"))
    __le__, __ge__ = _operator(primitives.comparison("sle")), _operator(primitives.comparison("sge"))
    equals, differs, below = _operator(primitives.same), _operator(primitives.unlike), _operator(primitives.below)

    def __neg__(self) -> "Word":
        return Word(self.b, 0) - self

    def __abs__(self) -> "Word":
        return (self < 0).choose(-self, self)

    def __bool__(self) -> bool:
        raise TypeError("a word has its value only when the code runs")


class Variable:
    def __init__(self, b: Builder, first: Word | int) -> None:
        self.b, self.register = b, b.register()
        self.set(first)

    def get(self) -> Word:
        return Word(self.b, self.b.emit("copy", self.register))

    def set(self, word: Word | int) -> None:
        self.b.copy(self.register, operand(word))


def operand(word: Word | int) -> Operand:
    return word.operand if isinstance(word, Word) else (word + 2**63) % 2**64 - 2**63


def all_of(b: Builder, bits: Iterable[Word]) -> Word:
    return reduce(lambda left, right: right if left.operand == 1 else left & right, bits, Word(b, 1))


def when(bit: Word, then: Callable[[], object], otherwise: Callable[[], object] = lambda: None) -> None:
    def arm(write: Callable[[], object]) -> Value:
        write()
        return bit.b.none

    bit.b.either(bit.operand, lambda: arm(then), lambda: arm(otherwise))


def leave_unless(bit: Word, way_out: Block) -> None:
    b, rest = bit.b, bit.b.new_block()
    b.do("branch", bit.operand, exits=(rest, way_out))
    b.block = rest


def go_to(b: Builder, block: Block) -> None:
    b.do("jump", exits=(block,))
    b.block = block


@contextmanager
def loop(b: Builder) -> Iterator[Callable[[Word], None]]:
    """The body runs again and again. It gets a function that leaves the loop unless a bit is set."""
    head, done = b.new_block(), b.new_block()
    go_to(b, head)
    try:
        yield partial(leave_unless, way_out=done)
        b.do("jump", exits=(head,))
    except Unreachable:
        b.dead_end()
    b.block = done


def repeat(count: Word, body: Callable[[Word], object]) -> None:
    counter = Variable(count.b, 0)
    with loop(count.b) as go_on_if:
        index = counter.get()
        go_on_if(index < count)
        body(index)
        counter.set(index.through(primitives.increase, 1))


class Declined(Exception):
    """There is no native code for these types."""


class Guard:
    """The way out of native code. It may be taken only while that code has changed nothing."""

    def __init__(self, b: Builder) -> None:
        self.way_out = b.new_block()
        self.exits = 0
        self.may_warn = False  # NumPy may, where the way out leads
        self.is_passed = False  # these tests have been made already

    def require(self, bit: Word, or_warn: bool = False) -> None:
        if bit.operand == 0:
            raise Declined
        if isinstance(bit.operand, str) and not self.is_passed:
            self.exits, self.may_warn = self.exits + 1, self.may_warn or or_warn
            leave_unless(bit.through(primitives.likely), self.way_out)


def mark(b: Builder) -> Callable[[], None]:
    """The function drops all the code that is written from here on."""
    block, count = b.block, len(b.block.ops)

    def take_back() -> None:
        b.block = block
        del block.ops[count:]

    return take_back
