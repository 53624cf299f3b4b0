"""Equality, order and hashing for values of any kind. Operations whose types are known don't come here."""

import operator
from typing import NoReturn

from clew.compiler.runtime import (
    big,
    bridge,
    floats,
    hosted,
    integers,
    lists,
    python,
    sets,
    strings,
    tables,
    tuples,
    watching,
)
from clew.compiler.runtime.primitives import (
    call_program,
    cold,
    float_equal,
    float_floor,
    float_less,
    hosted_object,
    hot,
    inline,
    multiply_high,
    pure,
    rotate_left,
)
from clew.compiler.runtime.protocol import HASHABLE, HOOK, OWN_EQUALITY
from clew.compiler.runtime.state import state
from clew.compiler.runtime.values import (
    AT_LEAST,
    AT_MOST,
    BIG,
    BOOL,
    BOXED,
    DEQUE,
    DICT,
    EQUAL_HOOK,
    FIELDS,
    FIXED_LENGTH,
    FLOAT,
    GREATER,
    HASH_HOOK,
    HOOKED,
    KIND,
    LESS,
    LIST,
    NONE,
    PACKED_TAG,
    POINTER_TAG,
    RANGE,
    RECORD,
    SET,
    SHAPE,
    STR,
    TRUE,
    TUPLE,
    TUPLE_SHAPE,
    is_object,
    is_unique,
    kind_of,
    small,
)


@inline
def _is_hooked(value: int, hook: int) -> int:
    return is_object(value) and HOOKED[value] >> hook & 1


def _hook(hook: int, left: int, right: int) -> int:
    return call_program(HOOK[state.program], small(hook), left, right)


@inline
def _plain(value: int) -> int:
    """A bool as an int, and a NumPy scalar as the number in it."""
    if kind_of(value) == BOXED:
        value = FIELDS[value]
    return small(value == TRUE) if kind_of(value) == BOOL else value


@inline
def equal_values(left: int, right: int) -> int:
    """`left == right`"""
    return left == right if is_unique(left) & is_unique(right) else equal(left, right)


@inline
def equal_items(left: int, right: int) -> int:
    """As containers compare: an object equals itself, even a NaN."""
    return left == right or (not is_unique(left) & is_unique(right) and equal(left, right))


@pure
@hot
def equal(left: int, right: int) -> int:
    kind = kind_of(left)
    if kind == STR == kind_of(right):
        return strings.equal(left, right)
    if kind == TUPLE and _are_plain_tuples(left, right):
        return _equal_tuples(left, right)
    if _is_hooked(left, EQUAL_HOOK) or _is_hooked(right, EQUAL_HOOK):
        return _hook(EQUAL_HOOK, left, right) == TRUE
    if kind <= BOXED or kind_of(right) == BOXED:
        if kind_of(_plain(left)) < BOXED:
            return kind_of(_plain(right)) < BOXED and _order_numbers(left, right) == 0
        return equal(_plain(left), _plain(right))
    if kind != kind_of(right):
        return 0
    watching.descend()
    if kind in (TUPLE, LIST, DEQUE):
        count = _length(left, kind)
        if count != _length(right, kind):
            return 0
        return _first_difference(left, right, kind) == count
    if kind == SET:
        return sets.length(left) == sets.length(right) and sets.is_subset(left, right)
    if kind == DICT:
        return _equal_dicts(left, right)
    if kind == RANGE:
        return python.ask(hosted_object(operator.eq), left, right) == TRUE
    return left == right


@inline
def _are_plain_tuples(left: int, right: int) -> int:
    return is_object(left) & is_object(right) and SHAPE[left] == TUPLE_SHAPE == SHAPE[right]


@inline
def _equal_tuples(left: int, right: int) -> int:
    """Most keys are these, so they have a loop of their own."""
    count = tuples.LENGTH[left]
    if count != tuples.LENGTH[right]:
        return 0
    watching.descend()
    for index in range(count):
        if not equal_items(tuples.ITEMS[left, index], tuples.ITEMS[right, index]):
            return 0
    return 1


@inline
def _length(sequence: int, kind: int) -> int:
    return tuples.length(sequence) if kind == TUPLE else lists.length(sequence)


@inline
def _item(sequence: int, kind: int, index: int) -> int:
    return tuples.item(sequence, index) if kind == TUPLE else lists.item(sequence, index)


@hot
def _first_difference(left: int, right: int, kind: int) -> int:
    index = 0
    while index < min(_length(left, kind), _length(right, kind)):
        if not equal_items(_item(left, kind, index), _item(right, kind, index)):
            break
        index += 1
    return index


def _equal_dicts(left: int, right: int) -> int:
    if bridge.has_trait(left, OWN_EQUALITY) and bridge.has_trait(right, OWN_EQUALITY):
        return python.ask(hosted_object(operator.eq), left, right) == TRUE
    if tables.length(left) != tables.length(right):
        return 0
    position = tables.seek(left, 0)
    while position >= 0:
        entry = tables.entry_at(left, position)
        other = tables.find_coded(right, tables.KEY[entry], tables.CODE[entry])
        if other == 0 or not equal_items(tables.VALUE[entry], tables.VALUE[other]):
            return 0
        position = tables.seek(left, position + 1)
    return 1


def _as_float(value: int, other: int, rounds: int) -> int:
    if kind_of(value) == FLOAT:
        return floats.bits_of(value)
    return floats.from_integer(value) if rounds else floats.comparable(value, floats.bits_of(other))


def _order_numbers(left: int, right: int) -> int:
    """-1, 0, 1 or UNORDERED, for ints and floats. NumPy rounds an int to compare it with a float."""
    rounds = kind_of(left) == BOXED or kind_of(right) == BOXED
    left, right = _plain(left), _plain(right)
    if kind_of(left) != FLOAT and kind_of(right) != FLOAT:
        return big.compare(left, right)
    first, second = _as_float(left, right, rounds), _as_float(right, left, rounds)
    if float_equal(first, second):
        return 0
    return -1 if float_less(first, second) else 1 if float_less(second, first) else floats.UNORDERED


@inline
def less(left: int, right: int) -> int:
    return left < right if (left | right) & 1 == 0 else ordered(left, right, LESS)


@pure
@hot
def ordered(left: int, right: int, relation: int) -> int:
    """`left < right`, or one of the other three relations."""
    if (left | right) & 1 == 0:
        return _satisfies((left > right) - (left < right), relation)
    if left & 15 == right & 15 and left & 7 == PACKED_TAG:
        for index in range(tuples.length(left)):
            if tuples.item(left, index) != tuples.item(right, index):
                return _satisfies(tuples.item(left, index) - tuples.item(right, index), relation)
        return _satisfies(0, relation)
    if _is_hooked(left, LESS) or _is_hooked(right, LESS):
        return _hook(relation, left, right) == TRUE
    kind = kind_of(left)
    if kind == kind_of(right) and kind in (TUPLE, LIST, DEQUE):
        watching.descend()
        index = _first_difference(left, right, kind)
        if index < min(_length(left, kind), _length(right, kind)):
            return ordered(_item(left, kind, index), _item(right, kind, index), relation)
        return _satisfies(_length(left, kind) - _length(right, kind), relation)
    first, second = _plain(left), _plain(right)
    if kind_of(first) < BOXED and kind_of(second) < BOXED:
        order = _order_numbers(left, right)
        return order != floats.UNORDERED and _satisfies(order, relation)
    if kind_of(first) == STR == kind_of(second):
        return _satisfies(strings.compare(first, second), relation)
    if kind == SET == kind_of(right):
        if relation >= GREATER:
            left, right = right, left
        return sets.is_subset(left, right) and (
            relation in (AT_MOST, AT_LEAST) or sets.length(left) < sets.length(right)
        )
    return python.ask(hosted_object(hosted.relate), tuples.pair(left, right), small(relation - LESS)) == TRUE


@inline
def _satisfies(order: int, relation: int) -> int:
    if order == 0:
        return relation in (AT_MOST, AT_LEAST)
    return (order > 0) == (relation >= GREATER)


@inline
def mix(total: int, word: int) -> int:
    factor = (total ^ word) + 0x2545F4914F6CDD1D
    return multiply_high(factor, tables.GOLDEN) ^ factor * tables.GOLDEN


@inline
def _as_code(total: int) -> int:
    return total << 3 | POINTER_TAG


@inline
def code_of_key(table: int, key: int) -> int:
    return code_of(key, table, key)


@pure
def code_of_probe(members: int, key: int) -> int:
    """A set may be looked for in a set, as if it were frozen."""
    return _as_code(sets.code_of(key)) if kind_of(key) == SET else code_of(key, members, key)


@pure
@hot
def code_of(value: int, table: int, key: int) -> int:
    """The same for equal values. If some unique word equals the value, it is that word; if not, it ends in 001.

    The value is part of this key for this table, which an error may need to name.
    """
    if is_unique(value):
        return value
    kind = kind_of(value)
    if kind == STR:
        if strings.CODE[value] == 0:
            count = FIXED_LENGTH[value] << strings.WIDTH[value]
            strings.CODE[value] = _code_of_words(value + strings.TEXT.offset, count)
        return strings.CODE[value]
    if _is_hooked(value, HASH_HOOK):
        return _as_code(mix(0, code_of(_hook(HASH_HOOK, value, value), table, key)))
    if kind == TUPLE:
        return _as_code(tuples.CODE[value]) if tuples.CODE[value] else _code_of_tuple(value, table, key)
    if kind in (BOOL, BOXED):
        return code_of(_plain(value), table, key)
    if kind == BIG:
        return _code_of_words(value + big.LIMBS.offset, 8 * integers.limb_count(value))
    if kind == FLOAT:
        bits = floats.bits_of(value)
        if floats.is_finite(bits) and float_equal(bits, float_floor(bits)):
            return code_of(floats.to_integer(bits), table, key)
        return _as_code(mix(0, bits if float_equal(bits, bits) else value))
    if not bridge.has_trait(value, HASHABLE):
        _unhashable(table, key)
    if kind == SET:
        if tables.EXTRA[value] == NONE:
            tables.EXTRA[value] = _as_code(sets.code_of(value))
        return tables.EXTRA[value]
    return _as_code(mix(0, value if kind == RECORD else kind))


@hot
def _code_of_words(address: int, count: int) -> int:
    total = count
    for offset in range(0, count, 8):
        total = mix(total, FIELDS[address + offset - FIELDS.offset])
    return _as_code(total)


@hot
def _code_of_tuple(value: int, table: int, key: int) -> int:
    watching.descend()
    count = tuples.LENGTH[value]
    total, first, second, code = count, 0, 0, 0
    for index in range(count):
        first, second = second, code
        code = tuples.ITEMS[value, index]
        if not is_unique(code):
            code = code_of(code, table, key)
        total = rotate_left(total, 23) + (code ^ code >> 32) * tables.GOLDEN  # the products needn't wait for each other
    if count in (2, 3) and (first | second | code) & 1 == 0:  # it may equal a packed tuple
        packed = tuples.pair(second, code) if count == 2 else tuples.triple(first, second, code)
        if is_unique(packed):
            return packed
    total = mix(0, total) & 0xFFFFFFFF
    if not HOOK[state.program]:  # or else an item's hash might change
        tuples.CODE[value] = total
    return _as_code(total)


@cold
def _unhashable(table: int, key: int) -> NoReturn:
    python.ask(hosted_object(hosted.use_as_key), key, small(KIND[table] == SET))
    python.abandon("a key can't be hashed in compiled code")
