"""Python's rules for indices and slices, which all sequences share."""

from typing import NoReturn

from clew.compiler.runtime import errors, integers
from clew.compiler.runtime.primitives import cold, inline, multiply_overflows, pure, rotate_left
from clew.compiler.runtime.values import LARGEST, NONE, SMALLEST


@inline
def position(index: int, count: int) -> int:
    """Compare the result with the count, unsigned. The rotation makes a big int's tag the sign, so it fails too."""
    if index < 0:
        return (index >> 1) + count
    return rotate_left(index, 63)


@pure
@cold
def out_of_range(index: int, message: str) -> NoReturn:
    if index & 1 and integers.limb_count(index) > 1:
        errors.fail(errors.INDEX_ERROR, "cannot fit 'int' into an index-sized integer")
    errors.fail(errors.INDEX_ERROR, message)


@inline
def clamp(value: int) -> int:
    """An int as a machine number, where all that are very large mean the same."""
    if value & 1:
        return SMALLEST if integers.is_negative(value) else LARGEST
    return value >> 1


@pure
def size(value: int) -> int:
    """An int that Python needs to fit in a C integer."""
    if value & 1 and integers.limb_count(value) > 1:
        errors.fail(errors.OVERFLOW_ERROR, "Python int too large to convert to C ssize_t")
    return clamp(value)


@pure
def repeated(count: int, times: int) -> int:
    """The length of a sequence times an int."""
    if times & 1 and integers.limb_count(times) > 1:
        errors.fail(errors.OVERFLOW_ERROR, "cannot fit 'int' into an index-sized integer")
    times = max(clamp(times), 0)
    if multiply_overflows(count, times) or count * times > 1 << 56:
        errors.out_of_memory()
    return count * times


@inline
def slice_step(step: int) -> int:
    if step == 0:
        errors.fail(errors.VALUE_ERROR, "slice step cannot be zero")
    return 1 if step == NONE else clamp(step)


@inline
def slice_start(start: int, step: int, count: int) -> int:
    if start == NONE:
        return count - 1 if step < 0 else 0
    return _bound(clamp(start), step, count)


@inline
def slice_count(start: int, stop: int, step: int, count: int) -> int:
    if stop == NONE:
        end = -1 if step < 0 else count
    else:
        end = _bound(clamp(stop), step, count)
    if step < 0:
        return (start - end - 1) // -step + 1 if end < start else 0
    return (end - start - 1) // step + 1 if start < end else 0


@inline
def _bound(index: int, step: int, count: int) -> int:
    backwards = step < 0
    return max(index + count, -backwards) if index < 0 else min(index, count - backwards)
