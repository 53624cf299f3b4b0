"""The built-in functions that take iterables, and those about numbers."""

import builtins
import math
import operator
import sys
from typing import Any, NoReturn

import numpy as np

from clew.compiler import shapes
from clew.compiler.library.intrinsics import has_type, print_all, printable, sort_by
from clew.compiler.library.protocols import iterate, search
from clew.compiler.ops.delegation import in_python
from clew.compiler.ops.table import implements

SUM_COMPENSATES, SUM_COMPENSATES_INTS = sys.version_info >= (3, 12), sys.version_info >= (3, 14)
NUMBER = (int, float, bool, shapes.Scalar)

implements(
    operator.contains, lambda shape: hasattr(shape.cls, "__iter__") and shape.family not in (str, range, np.ndarray)
)(search)


@implements(sum)
def _sum(items: Any, /, start: Any = 0) -> Any:
    if has_type(start, str):
        raise TypeError("sum() can't sum strings [use ''.join(seq) instead]")
    total = start
    if not SUM_COMPENSATES:
        for item in items:
            total = total + item
        return total
    # Neumaier's summation, for as long as there are only floats and ints of a machine word.
    error, is_plain = 0.0, True
    for item in items:
        if has_type(total, float) and is_plain:
            if has_type(item, float) or (SUM_COMPENSATES_INTS and has_type(item, int, bool)):
                after = total + item
                error += (total - after) + item if abs(total) >= abs(item) else (item - after) + total
                total = after
                continue
            if not (has_type(item, int, bool) and -(2**63) <= item < 2**63):
                total, is_plain = _corrected(total, error), False
        elif has_type(total, int) and not (-(2**63) <= total < 2**63):
            is_plain = False
        total = total + item
    return _corrected(total, error) if has_type(total, float) and is_plain else total


def _corrected(total: float, error: float) -> float:
    return total + error if error and math.isfinite(error) else total


def _extreme(function: Any, beats: Any) -> None:
    empty = "arg is an empty sequence" if sys.version_info < (3, 12) else "iterable argument is empty"
    message = f"{function.__name__}() {empty}"

    def over(items: Any, /, *, key: Any = None, default: Any = _ABSENT) -> Any:
        iterator = iterate(items)
        for best in iterator:
            best_key = best if key is None else key(best)
            for item in iterator:
                item_key = item if key is None else key(item)
                if beats(item_key, best_key):
                    best, best_key = item, item_key
            return best
        if default is _ABSENT:
            raise ValueError(message)
        return default

    def among(*items: Any, key: Any = None) -> Any:
        if not items:
            in_python(function, returns=int)
        return over(items[0] if len(items) == 1 else items, key=key)

    implements(function)(over)
    implements(function)(lambda first, second, /: second if beats(second, first) else first)
    implements(function)(lambda first, second, third, /: function(function(first, second), third))
    implements(function)(lambda first, second, /, *others, key=None: over((first, second) + others, key=key))  # noqa: RUF005
    implements(function)(among)


class _ABSENT:
    """In place of an argument that was not given."""


_extreme(min, operator.lt)
_extreme(max, operator.gt)


@implements(any)
def _any(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@implements(all)
def _all(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def _sort_in_place(items: list[Any], key: Any, reverse: Any) -> None:
    keys = items if key is None else [key(item) for item in items]
    if reverse:  # turning them before and after keeps equal items in their order
        items.reverse()
        if key is not None:
            keys.reverse()
    try:
        sort_by(items, keys)
    finally:
        if reverse:
            items.reverse()


@implements(sorted)
def _sorted(items: Any, /, *, key: Any = None, reverse: Any = False) -> list[Any]:
    result = list(items)
    _sort_in_place(result, key, reverse)
    return result


@implements(list.sort, list)
def _sort(items: list[Any], /, *, key: Any = None, reverse: Any = False) -> None:
    """The list looks empty to the key and to the comparisons."""
    held = items.copy()
    items.clear()
    try:
        _sort_in_place(held, key, reverse)
    finally:
        was_changed = bool(items)
        items.clear()
        items.extend(held)
    if was_changed:
        raise ValueError("list modified during sort")


@implements(print)
def _print(*items: Any, sep: Any = None, end: Any = None, file: Any = None, flush: Any = False) -> None:
    print_all([printable(item) for item in items], sep, end, file, flush)


@implements(divmod, NUMBER, NUMBER)
def _divmod(left: Any, right: Any, /) -> tuple[Any, Any]:
    if (
        not right
        and (has_type(left, float) or has_type(right, float))
        and has_type(left, int, bool, float)
        and has_type(right, int, bool, float)
    ):
        in_python(divmod, left, right, returns=int)
    return left // right, left % right


@implements(pow, int, int, int)
def _power_modulo(base: int, exponent: int, modulus: int) -> int:
    if exponent < 0 or modulus == 0:
        return in_python(pow, base, exponent, modulus, returns=int)  # type: ignore[no-any-return]
    result = 1 % modulus
    while exponent:
        if exponent & 1:
            result = result * base % modulus
        base, exponent = base * base % modulus, exponent >> 1
    return result


implements(pow, int, int)(lambda base, exp, *, mod: pow(base, exp, mod))


@implements(math.gcd)
def _gcd(first: int, second: int, /) -> int:
    first, second = operator.index(first), operator.index(second)
    while second:
        first, second = second, first % second
    return abs(first)


@implements(math.gcd)
def _gcd_of_all(*numbers: int) -> int:
    result = 0
    for number in numbers:
        result = _gcd(result, number)
    return result


@implements(math.lcm)
def _lcm(*numbers: int) -> int:
    result = 1
    for number in map(operator.index, numbers):
        result = abs(result // _gcd(result, number) * number) if result and number else 0
    return result


@implements(math.prod)
def _product(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


@implements(math.isqrt, int, first=True)
def _root(number: int, /) -> int:
    return int(math.sqrt(number)) if 0 <= number < 2**52 else in_python(math.isqrt, number, returns=int)


implements(math.fsum)(lambda items, /: in_python(math.fsum, list(items), returns=float))


@implements(sys.exit)
def _exit(code: Any = None, /) -> NoReturn:
    raise SystemExit() if code is None else SystemExit(code)


@implements([vars(builtins)[name] for name in ("exit", "quit") if name in vars(builtins)])
def _quit(code: Any = None) -> NoReturn:
    raise SystemExit(code)
