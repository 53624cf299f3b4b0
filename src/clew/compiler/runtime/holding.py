"""Options and keys that are no machine numbers, in the loop's tables of int64.

Such an option is kept in the list `state.held`, and a table has its *handle*: a number too low to be a small int.
A key gets a *code*, which is the same only for equal keys.
"""

from clew.compiler.runtime import comparing, copying, lists, tables, tuples
from clew.compiler.runtime.primitives import WORD, add_overflows, hot, inline
from clew.compiler.runtime.protocol import CODES
from clew.compiler.runtime.state import state
from clew.compiler.runtime.values import DICT, HEADER, KIND, NONE, POINTER_TAG, TUPLE, is_object, is_unique, small
from clew.native.primitives import AS_OFFERED, FIRST_HANDLE, IN_BEST, PER_PLACE


@inline
def _hold(index: int, value: int) -> int:
    if index >= lists.LENGTH[state.held]:
        _make_room(index)
    lists.put(state.held, index, value)
    return FIRST_HANDLE + index


def _make_room(index: int) -> None:
    while lists.LENGTH[state.held] <= index + PER_PLACE:
        lists.append(state.held, NONE)


@inline
def word_for(option: int, place: int) -> int:
    """For this place in the pool."""
    return _hold(PER_PLACE * place, option) if option & 1 else option >> 1


@inline
def is_handle(word: int) -> int:
    return add_overflows(word, word)


@inline
def option_of(word: int) -> int:
    return lists.item(state.held, word - FIRST_HANDLE) if is_handle(word) else small(word)


def option_at(index: int) -> int:
    return lists.item(state.held, index) if index < lists.LENGTH[state.held] else NONE


def copy_path(target: int, source: int, length: int) -> None:
    """To the best path. The pool's places will soon be other options'."""
    for depth in range(length):
        word = WORD[source, depth]
        WORD[target, depth] = _hold(PER_PLACE * depth + IN_BEST, option_of(word)) if is_handle(word) else word


def before_offering(option: int, place: int) -> None:
    """An option is named by what it held when it was offered, and a hook may change that."""
    _hold(PER_PLACE * place + AS_OFFERED, _as_it_is(option))


def _as_it_is(value: int) -> int:
    if not (is_object(value) and KIND[value] == TUPLE):
        return copying.shallow(value)
    result = tuples.new_as(HEADER[value], tuples.LENGTH[value])
    for index in range(tuples.LENGTH[value]):
        tuples.ITEMS[result, index] = _as_it_is(tuples.ITEMS[value, index])
    return result


@inline
def code_for(key: int, numbering: int) -> int:
    """`numbering` has how many codes have been given out, and how many keys may be kept."""
    return key if is_unique(key) else _code_for(key, numbering)


@hot
def _code_for(key: int, numbering: int) -> int:
    known = CODES[state.session]
    if known == 0 or tables.length(known) >= WORD[numbering, 1]:  # a key that comes again then gets a new code
        known = CODES[state.session] = tables.new(DICT)
    code = comparing.code_of_key(known, key)
    if code & 7 != POINTER_TAG:
        return code
    entry = tables.find_coded(known, key, code)
    if entry == 0:
        entry = tables.add_entry(known, key, code)
        WORD[numbering] += 1
        tables.VALUE[entry] = WORD[numbering] << 3 | POINTER_TAG
    return tables.VALUE[entry]
