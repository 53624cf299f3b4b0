"""The table behind a function with `functools.cache` or `lru_cache`, as compiled code sees it.

The table of an unbounded cache is a dict, which could be copied in and written back like any other. But many short
calls would then take quadratic time. So a table of immutable keys and results is *resident*: it stays on the heap from
call to call, and its new entries are *written through* to Python's dict. That costs as much as computing them, so for
a function without effects it stops at a limit. A bounded cache is resident only if its results depend on the arguments
alone, since none of them can be written through.
"""

import functools
import gc
from collections.abc import Callable
from typing import Any, NamedTuple


def _table_of(cached: Any) -> dict[Any, Any]:
    return next(item for item in gc.get_referents(cached) if type(item) is dict and item is not vars(cached))


def _keyword_mark() -> object:
    """What Python puts in a key before the keywords."""
    probe = functools.cache(lambda name: None)
    probe(name=None)
    return next(iter(_table_of(probe)))[0]


KEYWORD_MARK = _keyword_mark()


class Fields(NamedTuple):
    function: Any
    table: "Memo"
    maxsize: int | None
    typed: bool | None  # None for False, so that its type tells the compiler
    hits: int
    misses: int
    size: int
    clears: int
    unseen: int | None
    mark: object


class Memo:
    """There is one for each cached function. It adds the work of compiled code to `cache_info` and `cache_clear`."""

    def __init__(self, cached: Any) -> None:
        self._info, self._clear = cached.cache_info, cached.cache_clear
        self.settings = cached.cache_parameters()
        self.is_bounded = self.settings["maxsize"] is not None
        # Python's table for a bounded cache is a linked list, which is out of reach.
        self.table = {} if self.is_bounded else _table_of(cached)
        self.hits = self.misses = self.size = 0
        self.clears = 0
        self.residents: dict[Any, tuple[int, Callable[[], None]]] = {}  # for each, its pin and how to empty it
        cached.cache_info, cached.cache_clear, cached._clew_memo = self.info, self.clear, (self, id(cached))

    @classmethod
    def of(cls, cached: Any) -> "Memo":
        memo, owner = vars(cached).get("_clew_memo", (None, 0))
        return memo if memo and owner == id(cached) else cls(cached)

    def info(self) -> Any:
        own = self._info()
        size = max(self.size, own.currsize)
        return own._replace(hits=own.hits + self.hits, misses=own.misses + self.misses, currsize=size)

    def clear(self) -> None:
        self._clear()
        self.table.clear()
        self.clears += 1
        self.hits = self.misses = self.size = 0
        for _, empty in self.residents.values():
            empty()

    @property
    def stamp(self) -> tuple[int, int]:
        """It changes when Python adds to the table, and when anyone empties it."""
        return self._info().misses, self.clears

    @property
    def unseen(self) -> int | None:
        """How many results Python holds that compiled code can't see, if any."""
        return (self._info().currsize or None) if self.is_bounded else None


def read(cached: Any) -> Fields:
    memo = Memo.of(cached)
    counts = memo.hits, memo.misses, memo.size
    return Fields(
        cached.__wrapped__,
        memo,
        memo.settings["maxsize"],
        memo.settings["typed"] or None,
        *counts,
        0,
        memo.unseen,
        KEYWORD_MARK,
    )


def write(cached: Any, parts: tuple[Any, ...]) -> None:
    memo, fields = Memo.of(cached), Fields(*parts)
    if fields.clears:
        memo._clear()
        memo.clears += 1
    memo.hits, memo.misses, memo.size = fields.hits, fields.misses, fields.size
