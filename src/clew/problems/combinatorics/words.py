"""Strings with forbidden neighbours, and balanced parentheses."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from clew.core.problem import Problem
from clew.errors import InputError
from clew.problems.combinatorics.items import check_paths, checked_size, cut_up

MOST_LETTERS = 4096
OPEN, CLOSE = 0, 1
CODE_POINTS = "utf-32-le", "surrogatepass"  # four bytes for each character of any string


def _code_points(text: str) -> Any:
    return np.frombuffer(text.encode(*CODE_POINTS), "<u4")


def _texts(code_points: Any) -> Iterable[str]:
    """A string for each row of a 2-D array."""
    count, length = code_points.shape
    return cut_up(code_points.tobytes().decode(*CODE_POINTS), np.full(count, length))


def _neighbours(code_points: Any) -> Any:
    """Each two that are next to each other along the last axis, as one number."""
    return code_points[..., :-1].astype(np.int64) << 32 | code_points[..., 1:]


class Strings(Problem, arithmetic="wrap"):
    """The search for every string of `length` letters from `alphabet` with no forbidden pair of neighbours.

    Depth d picks letter d. Each entry of `forbidden` is two letters: "ab" means that b may not come directly after a.
    """

    def __init__(self, alphabet: Iterable[str], length: int, forbidden: Iterable[Sequence[str]] = ()) -> None:
        self.letters = "".join(dict.fromkeys("".join(map(str, alphabet))))
        self.n, self.length = len(self.letters), checked_size("the length", length)
        if self.n > MOST_LETTERS:
            raise InputError(f"the alphabet has more letters than the limit of {MOST_LETTERS:,}")
        self.forbidden = tuple(
            "".join(map(str, word)) for word in ([forbidden] if isinstance(forbidden, str) else forbidden)
        )
        self.may_follow = np.ones((self.n, self.n), bool)
        for pair in self.forbidden:
            if len(pair) != 2 or not set(pair) <= set(self.letters):
                raise InputError(f"a forbidden pair is two letters of the alphabet {self.letters}, not {pair!r}")
            self.may_follow[self.letters.index(pair[0]), self.letters.index(pair[1])] = False
        self.picked = np.zeros(self.length, np.int64)

    def options(self, depth: int) -> range:
        return range(self.n)

    def allowed(self, depth: int, letter: int) -> bool:
        return depth == 0 or bool(self.may_follow[self.picked[depth - 1], letter])

    def choose(self, depth: int, letter: int) -> None:
        self.picked[depth] = letter

    def complete(self, depth: int) -> bool:
        return depth == self.length

    def solution(self) -> str:
        return "".join(self.letters[letter] for letter in self.picked.tolist())

    def valid(self, text: str) -> bool:
        return not any(first + second in self.forbidden for first, second in pairwise(text))

    def _solutions_at(self, paths: Any) -> Iterable[str]:
        """The letters are compared with `forbidden` itself, and not with the search's table."""
        written, forbidden = _code_points(self.letters)[paths], _neighbours(_code_points("".join(self.forbidden)))[::2]
        check_paths(paths, self.length, ~np.isin(_neighbours(written), forbidden).any(axis=1))
        return _texts(written)

    def describe(self, depth: int, letter: int) -> str:
        return self.letters[letter]

    def space(self) -> int:
        return int(self.n**self.length)


class Parentheses(Problem, arithmetic="wrap"):
    """The search for every balanced string with this many pairs of parentheses.

    Each depth adds one character. It may add "(" while some pairs are unused, and ")" while one is open.
    """

    _trusted = True

    def __init__(self, pairs: int) -> None:
        self.pairs = checked_size("the number of pairs", pairs)
        self.opened = 0
        self.picked = np.zeros(2 * self.pairs, np.int64)

    def options(self, depth: int) -> range:
        return range(2)

    def allowed(self, depth: int, sign: int) -> bool:
        return (self.opened if sign == OPEN else depth) < (self.pairs if sign == OPEN else 2 * self.opened)

    def choose(self, depth: int, sign: int) -> None:
        self.picked[depth] = sign
        self.opened += CLOSE - sign

    def undo(self, depth: int, sign: int) -> None:
        self.opened -= CLOSE - sign

    def complete(self, depth: int) -> bool:
        return depth == 2 * self.pairs

    def solution(self) -> str:
        return "".join("()"[bracket] for bracket in self.picked.tolist())

    def valid(self, text: str) -> bool:
        heights = list(accumulate((1 if bracket == "(" else -1 for bracket in text), initial=0))
        return min(heights) == heights[-1] == 0

    def _solutions_at(self, paths: Any) -> Iterable[str]:
        written = _code_points("()")[paths]
        steps = np.where(written == ord("("), 1, -1)
        check_paths(paths, 2 * self.pairs, (steps.cumsum(axis=1) >= 0).all(axis=1) & (steps.sum(axis=1) == 0))
        return _texts(written)

    def describe(self, depth: int, sign: int) -> str:
        return "()"[sign]

    def space(self) -> int:
        return 1 << 2 * self.pairs
