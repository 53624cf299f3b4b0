"""An array while a rule works on it: where its elements are, as machine words."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations

import numpy as np

from clew.compiler import parts, shapes
from clew.compiler.arrays import dtypes
from clew.compiler.arrays.dtypes import Dtype
from clew.compiler.arrays.words import Declined, Guard, Variable, Word, all_of, repeat, when
from clew.compiler.ir import Operand
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops.elements import MAKES_ARRAYS
from clew.compiler.runtime import buffers, primitives, values, vectors
from clew.compiler.shapes import ArrayForm, Shape, Type

MOST_BYTES = 1 << 40  # NumPy has its own words for a size that can't be allocated


def shape_for(b: Builder, form: ArrayForm) -> Shape:
    """All arrays of one form have one shape, whoever made them."""
    return b.program.shape(("view", form), lambda: Shape(values.RECORD, np.ndarray, np.ndarray, form))


def note_making(b: Builder) -> None:
    b.program.widen(b.program.flag(MAKES_ARRAYS), shapes.NONE)


def record(b: Builder, form: ArrayForm, base: Operand, numbers: Sequence[Value]) -> Value:
    """The numbers are the address, and a size and a stride for each axis. Only the runtime looks at the base."""
    shape = shape_for(b, form)
    fields = [Value(base, Type({shape})), *numbers]
    return b.record(shape, dict(zip(parts.field_names(shape, 0), fields, strict=True)))


@dataclass(frozen=True, eq=False)
class View:
    dtype: Dtype
    base: Operand
    data: Word
    sizes: tuple[Word, ...]
    strides: tuple[Word, ...]
    is_writable: bool | None = True

    @classmethod
    def of(cls, b: Builder, array: Value) -> "View":
        if array.shape.family is not np.ndarray:
            raise Declined
        form, dtype = array.shape.value, np.dtype(array.shape.value.element)
        sizes, strides = (
            [Word.untagged(b, b.get_word(array, f"{measure} {axis}")) for axis in range(form.rank)]
            for measure in ("size", "stride")
        )
        if form.is_dense:
            strides[-1] = Word(b, dtype.itemsize)
        data = Word.untagged(b, b.get_word(array, "data"))
        return cls(dtype, b.get_word(array, "base"), data, tuple(sizes), tuple(strides), form.is_writable)

    @classmethod
    def on(cls, buffer: Word, dtype: Dtype, sizes: Sequence[Word]) -> "View":
        """All of a buffer, in C's order."""
        note_making(buffer.b)
        return cls.in_order(buffer.operand, buffer + buffers.CONTENTS, dtype, sizes)

    @classmethod
    def in_order(cls, base: Operand, data: Word, dtype: Dtype, sizes: Sequence[Word]) -> "View":
        strides = [Word(data.b, dtype.itemsize)]
        for size in reversed(sizes[1:]):
            strides.insert(0, size * strides[0])
        return cls(dtype, base, data, tuple(sizes), tuple(strides[: len(sizes)]))

    @classmethod
    def zeros(cls, b: Builder, dtype: Dtype, sizes: Sequence[Word]) -> "View":
        return cls.on((product(b, sizes) * dtype.itemsize).through(buffers.new), dtype, sizes)

    @property
    def b(self) -> Builder:
        return self.data.b

    @property
    def rank(self) -> int:
        return len(self.sizes)

    @property
    def count(self) -> Word:
        return product(self.b, self.sizes)

    @property
    def form(self) -> ArrayForm:
        is_dense = self.rank > 0 and self.strides[-1].operand == self.dtype.itemsize
        return ArrayForm(self.dtype.type, self.rank, self.is_writable, is_dense)

    def value(self, may_be_dense: bool = True) -> Value:
        numbers = [self.data, *(word for axis in zip(self.sizes, self.strides, strict=True) for word in axis)]
        form = self.form if may_be_dense else self.form._replace(is_dense=False)
        return record(self.b, form, self.base, [word.tagged for word in numbers])

    def result(self) -> Value:
        """For an operation that NumPy may do instead, and then lay out in another order."""
        return self.value(may_be_dense=self.rank == 1)

    def at(self, index: Word) -> "View":
        return replace(self, data=self.data + index * self.strides[0], sizes=self.sizes[1:], strides=self.strides[1:])

    def part(self, start: Word, size: Word) -> "View":
        """Along the first axis."""
        return replace(self, data=self.at(start).data, sizes=(size, *self.sizes[1:]))

    def transposed(self) -> "View":
        return replace(self, sizes=self.sizes[::-1], strides=self.strides[::-1])

    def load(self) -> Word:
        return dtypes.load(self.data, self.dtype)

    def store(self, word: Word) -> None:
        dtypes.store(self.data, self.dtype, word)

    def is_contiguous(self) -> Word:
        """In C's order."""
        expected, bits = Word(self.b, self.dtype.itemsize), []
        for size, stride in zip(self.sizes[::-1], self.strides[::-1], strict=True):
            bits.append(stride.equals(expected) if self.rank == 1 else stride.equals(expected) | size.equals(1))
            expected = size * expected
        return all_of(self.b, bits)

    def is_in_order(self) -> Word:
        """Whether NumPy, which keeps the order of its operands' axes, would lay out a result in C's."""
        axes = zip(self.sizes, self.strides, strict=True)
        return all_of(
            self.b,
            (
                (abs(outer) >= abs(inner)) | rows.equals(1) | columns.equals(1)
                for (rows, outer), (columns, inner) in combinations(axes, 2)
            ),
        )

    def flattened(self, guard: Guard) -> "View":
        if self.rank == 1:
            return self
        guard.require(self.is_contiguous())
        return replace(self, sizes=(self.count,), strides=(Word(self.b, self.dtype.itemsize),))

    def spread(self, guard: Guard, sizes: Sequence[Word]) -> "View":
        """Broadcast to these sizes."""
        if self.rank > len(sizes):
            raise Declined
        strides = [Word(self.b, 0)] * (len(sizes) - self.rank)
        for size, stride, wanted in zip(self.sizes, self.strides, sizes[len(strides) :], strict=True):
            if size is not wanted:
                guard.require(size.equals(wanted) | size.equals(1))
            strides.append(stride if size is wanted else size.equals(wanted).choose(stride, 0))
        return replace(self, sizes=tuple(sizes), strides=tuple(strides))

    def _extent(self) -> tuple[Word, Word]:
        start, end = self.data, self.data + self.dtype.itemsize
        for size, stride in zip(self.sizes, self.strides, strict=True):
            reach = (size - 1) * stride
            start, end = start + reach.through(primitives.least, 0), end + reach.through(primitives.most, 0)
        return start, end

    def is_apart_from(self, other: "View") -> Word:
        (start, end), (other_start, other_end) = self._extent(), other._extent()
        return (end <= other_start) | (other_end <= start)

    def copy(self) -> "View":
        """In C's order."""
        if self.rank not in (1, 2):
            result = View.zeros(self.b, self.dtype, self.sizes)
            for_each([result, self], lambda new, old: new.store(old.load()))
            return result
        rows = (self.sizes[0], self.strides[0]) if self.rank == 2 else (1, 0)
        buffer = self.data.through(vectors.gather, *rows, self.sizes[-1], self.strides[-1], self.dtype.itemsize)
        return View.on(buffer, self.dtype, self.sizes)

    def safe_from(self, target: "View") -> "View":
        """With the elements as they are now, whatever is then written to the target."""
        variables = [Variable(self.b, word) for word in (self.data, *self.strides)]

        def move_away() -> None:
            copy = self.copy()
            for variable, word in zip(variables, (copy.data, *copy.strides), strict=True):
                variable.set(word)

        when(self.is_apart_from(target).equals(0), move_away)
        data, *strides = (variable.get() for variable in variables)
        return replace(self, data=data, strides=tuple(strides))


def product(b: Builder, sizes: Sequence[Word]) -> Word:
    return reduce(operator.mul, sizes) if sizes else Word(b, 1)


def require_room(guard: Guard, dtype: Dtype, sizes: Sequence[Word]) -> None:
    """The sizes are those of an array that could exist."""
    total: Word | int = dtype.itemsize
    for size in sizes:
        guard.require(size.below(MOST_BYTES) & size.through(primitives.multiply_overflows, total).equals(0))
        total = size.through(primitives.most, 1) * total
    if isinstance(total, Word):
        guard.require(total < MOST_BYTES)


def for_each(views: Sequence[View], body: Callable[..., object]) -> None:
    """The body gets each element of the first, in C's order, and the part of each other view that has its indices."""
    if not views[0].rank:
        body(*views)
    else:
        repeat(views[0].sizes[0], lambda index: for_each([view.at(index) for view in views], body))
