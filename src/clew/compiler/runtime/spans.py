"""Ranges and masks of bits, as the loop's frames walk them."""

from clew.compiler.runtime import big, integers
from clew.compiler.runtime.primitives import add_overflows, inline, lowest_set, pure, unsigned_divide


@inline
def end_of(start: int, stop: int, step: int) -> int:
    """Of a range of machine numbers: its first value that is past the stop."""
    low, high = (start if step > 0 else stop), (stop if step > 0 else start)
    if low >= high:
        return start
    return start + (unsigned_divide(high - low - 1, max(step, -step)) + 1) * step


@inline
def is_small(start: int, end: int, step: int) -> int:
    return not (add_overflows(start, start) | add_overflows(end - step, end - step)) or start == end


@inline
def natural(mask: int) -> int:
    """A negative mask is read as 64 bits."""
    return integers.from_unsigned(integers.low_word(mask)) if integers.is_negative(mask) else mask


@inline
def lowest_bit(mask: int) -> int:
    return _lowest_of_big(mask) if mask & 1 else lowest_set(mask) - 1


@pure
def _lowest_of_big(mask: int) -> int:
    limb = 0
    while big.LIMBS[mask, limb] == 0:
        limb += 1
    return 64 * limb + lowest_set(big.LIMBS[mask, limb])


@inline
def without_lowest(mask: int) -> int:
    if mask & 1:
        return big.bitwise(mask, big.add(mask, integers.ONE, -1), big.AND)
    return mask & (mask - integers.ONE)
