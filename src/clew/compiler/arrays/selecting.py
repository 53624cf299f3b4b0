"""Subscripts that are masks or arrays of indices, for the first axes of a view."""

from collections.abc import Callable, Sequence

from clew.compiler.arrays import dtypes, reductions, writing
from clew.compiler.arrays.views import View, for_each, require_room
from clew.compiler.arrays.words import Declined, Guard, Variable, Word, when
from clew.compiler.lower.builder import Value


def _is_mask(keys: Sequence[View]) -> bool:
    return len(keys) == 1 and keys[0].dtype.kind == "b" and keys[0].rank > 0


def _sizes(guard: Guard, whole: View, keys: Sequence[View]) -> list[Word]:
    """Of the selection."""
    if _is_mask(keys) and keys[0].rank <= whole.rank:
        for size, wanted in zip(keys[0].sizes, whole.sizes, strict=False):
            guard.require(size.equals(wanted))
        return [reductions.count_true(keys[0]), *whole.sizes[keys[0].rank :]]
    if not all(key.dtype.kind in "iu" and key.rank == 1 for key in keys) or len(keys) > whole.rank:
        raise Declined
    for key in keys[1:]:
        guard.require(key.sizes[0].equals(keys[0].sizes[0]))
    return [keys[0].sizes[0], *whole.sizes[len(keys) :]]


def _for_selected(
    guard: Guard, whole: View, keys: Sequence[View], most: Word, body: Callable[[View, Word], object]
) -> None:
    """The body gets each part that is selected, and how many came before it."""
    count = Variable(whole.b, 0)

    def visit(part: View) -> None:
        before = count.get()
        body(part, before)
        count.set(before + 1)

    def test(flag: View, part: View) -> None:
        # Another thread may have written to the mask since it was counted.
        when(flag.load() & (count.get() < most), lambda: visit(part))

    def locate(*indices: View) -> None:
        part = whole
        for index in indices:
            at = index.load()
            position = (at < 0).choose(at + part.sizes[0], at)
            guard.require(position.below(part.sizes[0]))
            part = part.at(position)
        visit(part)

    if _is_mask(keys):
        for_each([keys[0], whole], test)
    else:
        for_each(keys, locate)


def select(guard: Guard, whole: View, keys: Sequence[View]) -> Value:
    sizes = _sizes(guard, whole, keys)
    if len(sizes) > 1:
        guard.require(whole.is_in_order())
        require_room(guard, whole.dtype, sizes)
    result = View.zeros(whole.b, whole.dtype, sizes)
    _for_selected(guard, whole, keys, sizes[0], lambda part, index: writing.copy(guard, result.at(index), part))
    return result.result()


def scatter(value: Value, guard: Guard, whole: View, keys: Sequence[View]) -> Value:
    b, sizes = whole.b, _sizes(guard, whole, keys)
    for key in keys:
        guard.require(key.is_apart_from(whole))
    if value.shape.family in dtypes.NUMBER:
        word = dtypes.to_store(b, guard, value, whole.dtype)

        def write(part: View, index: Word) -> None:
            writing.before_writing(part)
            writing.fill(part, word)

    else:
        given = View.of(b, value)
        guard.require(given.is_apart_from(whole) & (given.dtype == whole.dtype and given.rank == len(sizes)))
        given = given.spread(guard, sizes)

        def write(part: View, index: Word) -> None:
            writing.before_writing(part)
            writing.copy(guard, part, given.at(index))

    if not _is_mask(keys):
        _for_selected(guard, whole, keys, sizes[0], lambda *_: None)
    guard.is_passed = True
    _for_selected(guard, whole, keys, sizes[0], write)
    return b.none
