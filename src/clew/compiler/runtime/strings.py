"""Strings. On the heap one takes a byte a character, or four if any is beyond Latin-1, and zeros fill its last word."""

from typing import Any

from clew.compiler.runtime import errors, heap, hosted, indexing, integers, lists, python
from clew.compiler.runtime.primitives import (
    BYTE,
    HALF,
    WORD,
    Field,
    below,
    hosted_object,
    hot,
    inline,
    move,
    pure,
    swap_bytes,
    unsigned_shift,
)
from clew.compiler.runtime.state import SCRATCH, state
from clew.compiler.runtime.values import FIXED_LENGTH, POINTER_TAG, SHORT_TAG, STR, field, is_short, kind_of, small

WIDTH = Field(3 - POINTER_TAG, "header", bits=8)  # as a shift: 0 or 2
CODE = field(1, None)  # for hash tables, or 0 until it is needed
TEXT = field(2, None)
EMPTY = SHORT_TAG
MOST_SHORT = 7


@inline
def length(text: int) -> int:
    return text >> 3 & 7 if text & 2 else FIXED_LENGTH[text]


@inline
def width(text: int) -> int:
    return 0 if text & 2 else WIDTH[text]


@inline
def code_point(text: int, index: int) -> int:
    if text & 2:
        return text >> (8 + 8 * index) & 0xFF
    return HALF[text + TEXT.offset, index] if WIDTH[text] else BYTE[text + TEXT.offset, index]


@inline
def _short(characters: int, count: int) -> int:
    return (characters & ((1 << 8 * count) - 1)) << 8 | count << 3 | SHORT_TAG


@inline
def character(point: int) -> int:
    return _short(point, 1) if below(point, 256) else _wide_character(point)


@pure
def _wide_character(point: int) -> int:
    result = new(1, 2)
    TEXT[result] = point
    return result


@inline
def item(text: int, position: int) -> int:
    return character(code_point(text, position))


@inline
def position(text: int, index: int) -> int:
    found = indexing.position(index, length(text))
    if not below(found, length(text)):
        indexing.out_of_range(index, "string index out of range")
    return found


@inline
def new(count: int, shift: int) -> int:
    """Fill it, and then pass it through `finish` if it might be shorter or narrower."""
    result = heap.new(STR | shift << 24, 24 + (count << shift), 1)
    FIXED_LENGTH[result] = count
    return result


@hot
def finish(text: int) -> int:
    count = FIXED_LENGTH[text]
    if WIDTH[text]:
        for index in range(count):
            if HALF[text + TEXT.offset, index] > 0xFF:
                return text
        wide, text = text, new(count, 0)
        for index in range(count):
            BYTE[text + TEXT.offset, index] = HALF[wide + TEXT.offset, index]
    return _short(TEXT[text], count) if count <= MOST_SHORT else text


@inline
def characters(text: int, slot: int) -> int:
    """Their address."""
    if text & 2 == 0:
        return text + TEXT.offset
    scratch = state.address + SCRATCH + 16 * slot
    WORD[scratch] = unsigned_shift(text, 8)
    return scratch


@pure
@hot
def from_bytes(address: int, count: int) -> int:
    result = new(count, 0)
    move(result + TEXT.offset, address, count)
    return finish(result)


@pure
def from_c(text: Any) -> int:
    count = 0
    while BYTE[text, count]:
        count += 1
    return from_bytes(text, count)


@hot
def _write(result: int, start: int, text: int) -> int:
    """Returns where the next text starts."""
    count, shift = length(text), WIDTH[result]
    if shift != width(text):
        for index in range(count):
            HALF[result + TEXT.offset, start + index] = code_point(text, index)
    elif count == 1 and shift == 0:
        BYTE[result + TEXT.offset, start] = text >> 8
    elif count:
        move(result + TEXT.offset + (start << shift), characters(text, 0), count << shift)
    return start + count


@inline
def concatenate(left: int, right: int) -> int:
    if left & right & 2 and (left & 56) + (right & 56) <= 56:
        return left + (right & 56) + ((right & -256) << (left & 56))
    return _concatenate(left, right)


@pure
@hot
def _concatenate(left: int, right: int) -> int:
    first, second = length(left), length(right)
    if first == 0 or second == 0:
        return left if first else right
    if width(left) | width(right) or first + second > 64:
        result = new(first + second, width(left) | width(right))
        _write(result, _write(result, 0, left), right)
        return result
    # Whole words are faster to copy than bytes, and may spill into the spare one.
    result = new(first + second + 8, 0)
    FIXED_LENGTH[result] = first + second
    _write_words(result + TEXT.offset, left, first)
    _write_words(result + TEXT.offset + first, right, second)
    return result


@inline
def _write_words(address: int, text: int, count: int) -> None:
    if text & 2:
        WORD[address] = unsigned_shift(text, 8)
    else:
        for offset in range(0, count, 8):
            WORD[address + offset] = TEXT[text + offset]


@pure
@hot
def join(separator: int, parts: int) -> int:
    count = lists.length(parts)
    total, shift = length(separator) * max(count - 1, 0), width(separator)
    for index in range(count):
        total += length(lists.item(parts, index))
        shift |= width(lists.item(parts, index))
    result, start = new(total, shift), 0
    for index in range(count):
        if index and separator != EMPTY:
            start = _write(result, start, separator)
        start = _write(result, start, lists.item(parts, index))
    return finish(result)


@pure
def repeat(text: int, times: int) -> int:
    total = indexing.repeated(length(text), times)
    result, start = new(total, width(text)), 0
    while start < total:
        start = _write(result, start, text)
    return finish(result)


@inline
def part(text: int, start: int, count: int, step: int) -> int:
    if text & 2 and step == 1:
        return _short(unsigned_shift(unsigned_shift(text, 8), 8 * start), count)
    return _part(text, start, count, step)


@pure
@hot
def _part(text: int, start: int, count: int, step: int) -> int:
    shift = width(text)
    if step == 1 and shift == 0:
        if count <= MOST_SHORT:
            return _short(TEXT[text + start], count)
        result = new(count, 0)
        move(result + TEXT.offset, text + TEXT.offset + start, count)
        return result
    result = new(count, shift)
    for index in range(count):
        point = code_point(text, start + index * step)
        if shift:
            HALF[result + TEXT.offset, index] = point
        else:
            BYTE[result + TEXT.offset, index] = point
    return finish(result)


@inline
def equal(left: int, right: int) -> int:
    return left == right if (left | right) & 2 else equal_on_heap(left, right)


@pure
@hot
def equal_on_heap(left: int, right: int) -> int:
    if FIXED_LENGTH[left] != FIXED_LENGTH[right] or WIDTH[left] != WIDTH[right]:
        return 0
    for offset in range(0, FIXED_LENGTH[left] << WIDTH[left], 8):
        if TEXT[left + offset] != TEXT[right + offset]:
            return 0
    return 1


@inline
def less(left: int, right: int) -> int:
    if is_short(left) & is_short(right):
        return below(swap_bytes(unsigned_shift(left, 8)) | left & 56, swap_bytes(unsigned_shift(right, 8)) | right & 56)
    return compare(left, right) < 0


@pure
def compare(left: int, right: int) -> int:
    for index in range(min(length(left), length(right))):
        difference = code_point(left, index) - code_point(right, index)
        if difference:
            return difference
    return length(left) - length(right)


@pure
@hot
def occurs_at(text: int, piece: int, start: int) -> int:
    if start < 0 or start + length(piece) > length(text):
        return 0
    for index in range(length(piece)):
        if code_point(text, start + index) != code_point(piece, index):
            return 0
    return 1


@pure
@hot
def find(text: int, piece: int, start: int) -> int:
    if piece == EMPTY:
        return start if start <= length(text) else -1
    first = code_point(piece, 0)
    for index in range(start, length(text) - length(piece) + 1):
        if code_point(text, index) == first and (length(piece) == 1 or occurs_at(text, piece, index)):
            return index
    return -1


@pure
@hot
def is_ascii(text: int) -> int:
    if text & 2:
        return text & 0x8080808080808000 == 0
    for index in range(length(text)):
        if code_point(text, index) > 127:
            return 0
    return 1


@pure
@hot
def shift_letters(text: int, first: int, shift: int) -> int:
    result = new(length(text), 0)
    for index in range(length(text)):
        point = code_point(text, index)
        BYTE[result + TEXT.offset, index] = point + (shift >> 1 if below(point - (first >> 1), 26) else 0)
    return finish(result)


@inline
def from_integer(value: int) -> int:
    return _short(48 + (value >> 1), 1) if value & 1 == 0 and below(value, 20) else _from_integer(value)


@pure
@hot
def _from_integer(value: int) -> int:
    if value & 1:
        return python.ask(hosted_object(format), value, EMPTY)
    rest = max(value >> 1, -(value >> 1))
    end = start = state.address + SCRATCH + 32
    while rest:
        start -= 1
        BYTE[start] = 48 + rest % 10
        rest //= 10
    if value < 0:
        start -= 1
        BYTE[start] = 45
    return from_bytes(start, end - start)


@pure
@hot
def to_integer(text: int) -> int:
    count = length(text)
    negative = count > 1 and code_point(text, 0) == 45
    number = 0 if 0 < count <= 18 else -1
    for index in range(negative, min(count, 18)):
        digit = code_point(text, index) - 48
        number = number * 10 + digit if below(digit, 10) and number >= 0 else -1
    if number < 0:
        return python.ask(hosted_object(hosted.whole), text, 0)
    return small(-number if negative else number)


@inline
def from_code_point(value: int) -> int:
    if value & 1 or not below(value, small(0x110000)):
        return python.ask(hosted_object(hosted.character), value, 0)
    return character(integers.low_word(value))


@inline
def only_code_point(text: int) -> int:
    if length(text) != 1:
        _not_one_character(text)
    return code_point(text, 0)


@pure
def _not_one_character(text: int) -> None:
    message = concatenate(
        from_c("ord() expected a character, but string of length "), from_integer(small(length(text)))
    )
    errors.fail_with(errors.TYPE_ERROR, concatenate(message, from_c(" found")))


@pure
def are_all_strings(items: int) -> int:
    for index in range(lists.length(items)):
        if kind_of(lists.item(items, index)) != STR:
            return 0
    return 1
