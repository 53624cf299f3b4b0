"""The built-in `hash`, whose values a program can see. Tables use `comparing.code_of`, which is faster."""

from clew.compiler.runtime import bridge, comparing, hosted, integers, python, tuples, watching
from clew.compiler.runtime.primitives import call_program, hosted_object, pure, rotate_left
from clew.compiler.runtime.protocol import HASHABLE, HOOK
from clew.compiler.runtime.state import state
from clew.compiler.runtime.values import HASH_HOOK, HOOKED, RECORD, TUPLE, is_object, kind_of, small

MODULUS = (1 << 61) - 1
PRIME_1, PRIME_2, PRIME_5 = 11400714785074694791, 14029467366897019727, 2870177450012600261  # xxHash's


@pure
def hash_of(value: int) -> int:
    if value & 1 == 0:
        rest = (value >> 1) % MODULUS
        return -2 if rest == -1 else rest
    if is_object(value) and HOOKED[value] >> HASH_HOOK & 1:
        given = call_program(HOOK[state.program], small(HASH_HOOK), value, value)
        fits = integers.limb_count(given) == 1 and given != small(-1)
        return integers.low_word(given) if fits else hash_of(given)
    if kind_of(value) == TUPLE:
        return _hash_of_tuple(value)
    if kind_of(value) == RECORD and bridge.has_trait(value, HASHABLE) and bridge.place_of(value) < 0:
        return comparing.mix(0, value) >> 4
    return integers.low_word(python.ask(hosted_object(hosted.hash_of), value, 0))


def _hash_of_tuple(value: int) -> int:
    watching.descend()
    total = PRIME_5
    for index in range(tuples.length(value)):
        total = rotate_left(total + hash_of(tuples.item(value, index)) * PRIME_2, 31) * PRIME_1
    total += tuples.length(value) ^ PRIME_5 ^ 3527539
    return 1546275796 if total == -1 else total
