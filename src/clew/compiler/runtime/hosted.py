"""What the runtime asks the interpreter for: the rare cases, where being exactly Python matters more than speed."""

import operator
import time
from collections import defaultdict, deque
from itertools import compress
from typing import Any, NoReturn

import numpy as np


class Abandoned(BaseException):
    """Compiled code has met something that it can't go on from. The argument says what."""


class Stopped(BaseException):
    """A limit of `clew.run` was reached."""


class Shown:
    """Stands in for an object whose own `__repr__` has been run by compiled code."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def stop_at_node_limit() -> NoReturn:
    raise Stopped


def abandon(why: str) -> NoReturn:
    raise Abandoned(why)


def whole(value: Any, _: object) -> int:
    return int(value)


def character(point: int, _: object) -> str:
    return chr(point)


def hash_of(value: object, _: object) -> int:
    return hash(value)


def relate(pair: tuple[Any, Any], relation: int) -> bool:
    return bool((operator.lt, operator.le, operator.gt, operator.ge)[relation](*pair))


def use_as_key(key: Any, in_set: int) -> object:
    return {key} if in_set else {key: None}


def is_same_value(old: Any, new: Any) -> bool:
    """Numbers, strings and tuples may come back from compiled code as copies."""
    if old is new or type(old) is not type(new):
        return old is new
    if type(old) is tuple:
        return len(old) == len(new) and all(map(is_same_value, old, new))
    return old == new if type(old) in (int, str) else type(old) is float and old.hex() == new.hex()


def merged(seen: tuple[Any, ...], theirs: tuple[Any, ...] | None, ours: tuple[Any, ...]) -> tuple[Any, ...] | None:
    """The parts of an object that both sides have changed, or None if they changed the same one."""
    if theirs is None or not len(seen) == len(theirs) == len(ours):
        return None
    changed = [not is_same_value(old, new) for old, new in zip(seen, ours, strict=True)]
    if any(old is not new for old, new in compress(zip(seen, theirs, strict=True), changed)):
        return None
    return tuple(mine if is_mine else other for is_mine, mine, other in zip(changed, ours, theirs, strict=True))


def plain_number(value: Any) -> Any:
    """A uint64 stays one, since that is how a number says that it is unsigned."""
    return value.item() if isinstance(value, np.generic) and value.dtype != np.uint64 else value


def nones(count: int) -> list[None]:
    return [None] * count


def int_to_bytes(value: int) -> bytes:
    return value.to_bytes(8 * (value.bit_length() // 64 + 1), "little", signed=True)


def int_from_bytes(data: bytes) -> int:
    return int.from_bytes(data, "little", signed=True)


def plain_error(error: BaseException, classes: tuple[type, ...]) -> tuple[int, str] | None:
    """Which of these classes it has and its message, if there is no more to it than that."""
    while error.__traceback__ and error.__traceback__.tb_frame.f_globals is globals():
        error.__traceback__ = error.__traceback__.tb_next
    if type(error) in classes and [type(item) for item in error.args] == [str] and not error.__traceback__:
        return classes.index(type(error)), error.args[0]
    return None


def call_with_keywords(function: Any, keywords: tuple[str, ...], *args: Any) -> Any:
    split = len(args) - len(keywords)
    return function(*args[:split], **dict(zip(keywords, args[split:], strict=True)))


def print_all(items: Any, sep: Any, end: Any, file: Any, flush: Any) -> None:
    print(*items, sep=sep, end=end, file=file, flush=flush)


def fail_to_unpack(size: int, count: int, star: int | None, is_counted: bool) -> None:
    targets = "".join(f"{'*' * (index == star)}_, " for index in range(count))
    exec(f"[{targets}] = items", {"items": [0] * size if is_counted else iter(range(size))})


def fail_to_assign(given: int, count: int) -> None:
    ([0] * count)[::-1] = [0] * given


def fail_to_index(index: int, axis: int, size: int) -> None:
    np.broadcast_to(0, (1,) * axis + (size,))[(0,) * axis + (index,)]


def with_numpy(function: Any, *described: Any) -> Any:
    """The operands come as their classes and their values, in turn."""
    return function(*map(operator.call, described[::2], described[1::2])).item()


def as_element(element: type, cls: type, value: Any) -> Any:
    array: Any = np.empty(1, element)
    array[0] = cls(value)
    return array.item()


ARRAY = np.ndarray

OBJECTS: tuple[Any, ...] = (
    *(ARRAY, None, True, False, bool, int, float, str, tuple, list, dict, defaultdict, deque, format, Shown),
    *(operator.call, operator.eq, operator.mul, operator.floordiv, operator.truediv, operator.mod, operator.pow),
    *(operator.lshift, stop_at_node_limit, abandon, whole, character, hash_of, relate, use_as_key),
    plain_number,
    *(nones, merged, int_to_bytes, int_from_bytes, plain_error, fail_to_assign, fail_to_index, time.perf_counter_ns),
)
