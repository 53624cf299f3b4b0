"""Writes to all the elements of a view."""

from collections.abc import Callable, Sequence

from clew.compiler.arrays import dtypes
from clew.compiler.arrays.views import View, for_each, shape_for
from clew.compiler.arrays.words import Guard, Word, all_of, mark, operand, repeat, when
from clew.compiler.lower.builder import Builder, Change, Value
from clew.compiler.lower.routines import STATE
from clew.compiler.runtime import primitives, trail
from clew.compiler.runtime.primitives import Instruction
from clew.compiler.runtime.state import FIELDS
from clew.compiler.shapes import Type

_SET_BYTES = Instruction(
    "inttoptr i64 {0} to ptr; trunc i64 {1} to i8; call void @llvm.memset.p0.i64(ptr $1, i8 $2, i64 {2}, i1 0)",
    "void @llvm.memset.p0.i64(ptr, i8, i64, i1)",
    has_effect=True,
)


def before_writing(view: View) -> None:
    """Every write to an array that exists already comes here first, with a view that has all the elements written."""
    b = view.b
    b.procedure.has_effects = b.program.is_final = True
    if not b.program.is_kernel:
        b.do("store", STATE, 1, detail=FIELDS["effects"])
    elif view.rank > 2:
        repeat(view.sizes[0], lambda index: before_writing(view.at(index)))
    else:
        axes: list[tuple[Word | int, Word | int]] = [(1, 0), (1, 0), *zip(view.sizes, view.strides, strict=True)]
        words = [operand(word) for axis in axes[-2:] for word in axis]
        change = Change(Type({shape_for(b, view.form)}), trail.before_overwriting)
        b.note_change(change, view.base, view.data.operand, *words, view.dtype.itemsize)


def fill(target: View, word: Word) -> None:
    def one_by_one() -> None:
        for_each([target], lambda element: element.store(word))

    def at_once() -> None:
        target.data.through(_SET_BYTES, word, target.count * target.dtype.itemsize)

    if target.dtype.itemsize == 1 or word.operand == 0 or (word.operand == -1 and target.dtype.kind != "f"):
        when(target.is_contiguous(), at_once, one_by_one)
    else:
        one_by_one()


def copy(guard: Guard, target: View, source: View) -> None:
    """To a new array of the same sizes."""
    for_each([target, source], lambda new, old: new.store(dtypes.cast(guard, old.load(), old.dtype, new.dtype)))


def compute(guard: Guard, target: View, sources: Sequence[View], element: Callable[..., Word]) -> None:
    """For a target that exists already. If an element may need NumPy, all are tried before the first is written."""
    exits, take_back = guard.exits, mark(target.b)
    for_each([target, *sources], lambda _, *each: element(*each))
    if guard.exits == exits:
        take_back()
    guard.is_passed = True
    for_each([target, *sources], lambda place, *each: place.store(element(*each)))


def assign(b: Builder, guard: Guard, target: View, value: Value) -> None:
    if value.shape.family in dtypes.NUMBER:
        fill(target, dtypes.to_store(b, guard, value, target.dtype))
        return
    source = View.of(b, value)

    def one_by_one() -> None:
        # NumPy doesn't always copy a vector that overlaps the target, and then the order of its writes shows.
        if target.rank == source.rank == 1:
            is_alike = source.strides[0].equals(target.strides[0]) & int(source.dtype == target.dtype)
            guard.require(is_alike | source.is_apart_from(target))
        safe = source.safe_from(target).spread(guard, target.sizes)
        compute(guard, target, [safe], lambda each: dtypes.cast(guard, each.load(), source.dtype, target.dtype))

    if source.dtype != target.dtype or source.rank != target.rank:
        one_by_one()
        return
    is_contiguous = source.is_contiguous() & target.is_contiguous()
    is_block = all_of(b, [is_contiguous, *map(Word.equals, source.sizes, target.sizes)])

    def at_once() -> None:
        target.data.through(primitives.move, source.data, target.count * target.dtype.itemsize)

    if is_contiguous.operand == 1:  # the sizes differ only in a mistake, or to spread one element
        guard.require(is_block)
        at_once()
    else:
        when(is_block, at_once, one_by_one)
