"""A stack that remembers how many solutions lie below each key."""

from typing import Any

from clew.core.stack import HIT, MISS, NOT_YET, Stack
from clew.errors import Beyond64Bits, InputError
from clew.native.primitives import hash_words, put_key, rarely

MEMORY = 512  # megabytes
FIRST_SLOTS = 1024
WINDOW = 8  # the slots that an entry may take in a full table
MOVED_AT_ONCE = 2**14
PARTIAL = -1
# An entry is the node's depth + 1 (0 in an empty slot), its count, and its key.
DEPTH, COUNT, KEY = range(3)
# While a table grows, the two before it may still be alive. Interpreted, a word is also an object.
GROWTH_OVERHEAD, WORD_BYTES, OBJECT_BYTES = 1.75, 8, 56


def checked_memory(memory: Any) -> float:
    if memory is not None and not (isinstance(memory, int | float) and 0 <= memory < 2**40):
        raise InputError(f"memory must be a number of megabytes, not {memory!r}")
    return MEMORY if memory is None else memory


class RememberingStack(Stack):
    """An open-addressed table, which doubles when it is half full. At its cap, a new entry takes the place of the
    deepest one nearby, whose subtree is likely the cheapest to search again.

    `entries` has the entry in the making for each open node. Its COUNT is the solutions found before that node,
    or PARTIAL if the search has not seen all that is below it.
    """

    def __init__(self, depth_limit: int, shuffled: bool, seed: int, memory: float) -> None:
        super().__init__(depth_limit, shuffled, seed)
        self.memory = memory
        self.words = self.wanted_words = self.slots = self.filled = self.to_move = 0
        self.is_full = False
        self.entries, self.table, self.old_table = (self._table(0) for _ in range(3))

    def recall(self, key: Any) -> int:
        """On a hit, the subtree's solutions have been added."""
        at = self.depth * self.words
        self.wanted_words = KEY + put_key(self.entries, at + KEY, key)
        if rarely(self.must_grow() or self.to_move > 0):
            self.move_some()
            return NOT_YET
        self.entries[at + DEPTH], self.entries[at + COUNT] = self.depth + 1, self.solutions
        slot = self.slot_for(self.entries, at)
        if not self.is_same(slot, self.entries, at) or (self.table[slot + COUNT] and self.lists_solutions):
            return MISS
        total = self.solutions + self.table[slot + COUNT]
        if rarely(total < 0):
            raise Beyond64Bits("the count is past 2**63")
        self.solutions = total
        return HIT

    def remember(self) -> None:
        """On leaving a node whose options have run out."""
        at = self.depth * self.words
        if at >= len(self.entries) or self.entries[at + COUNT] == PARTIAL:
            return
        self.entries[at + COUNT] = self.solutions - self.entries[at + COUNT]
        if not (self.entries[at + COUNT] and self.lists_solutions):
            self.store(self.entries, at)

    def store(self, source: Any, at: int) -> None:
        slot = self.slot_for(source, at)
        self.filled += self.table[slot + DEPTH] == 0
        for word in range(self.words):
            self.table[slot + word] = source[at + word]

    def slot_for(self, source: Any, at: int) -> int:
        """Where the entry is, or else where it should go."""
        first = hash_words(source[at + DEPTH], source, at + KEY, self.words - KEY) % self.slots
        deepest = slot = first * self.words
        for _ in range(min(self.slots, WINDOW) if self.is_full else self.slots):
            if self.table[slot + DEPTH] == 0 or self.is_same(slot, source, at):
                return slot
            if self.table[slot + DEPTH] > self.table[deepest + DEPTH]:
                deepest = slot
            slot = 0 if slot + self.words == len(self.table) else slot + self.words
        return deepest

    def is_same(self, slot: int, source: Any, at: int) -> bool:
        is_same = self.table[slot + DEPTH] == source[at + DEPTH]
        for word in range(KEY, self.words):
            is_same &= self.table[slot + word] == source[at + word]
        return bool(is_same)

    def must_grow(self) -> bool:
        is_crowded = 2 * self.filled >= self.slots and not self.is_full
        return is_crowded or len(self.entries) < (self.depth + 1) * self.wanted_words

    def move_some(self) -> None:
        for _ in range(min(self.to_move, MOVED_AT_ONCE)):
            self.to_move -= 1
            if self.old_table[self.to_move * self.words + DEPTH]:
                self.store(self.old_table, self.to_move * self.words)

    # The rest runs only in Python.

    def fresh(self) -> Stack:
        return RememberingStack(self.depth_limit, self.shuffled, self.seed, self.memory)

    def use_lists(self) -> None:
        super().use_lists()
        self.entries, self.table, self.old_table = [], [], []
        self.words = self.slots = self.filled = self.to_move = 0
        self.is_full = False

    def make_room_to_remember(self) -> None:
        self.words = self.wanted_words
        if (known := len(self.entries)) < (self.depth + 1) * self.words:
            self._extend("entries", 2 * (self.depth + 1) * self.words)
            self.entries[known:] = [PARTIAL] * (len(self.entries) - known)
        if 2 * self.filled >= self.slots and not (self.is_full or self.to_move):
            in_lists = isinstance(self.table, list)
            most = int(self.memory * 1e6 / GROWTH_OVERHEAD / self.words / (OBJECT_BYTES if in_lists else WORD_BYTES))
            self.old_table, self.to_move, self.filled = self.table, self.slots, 0
            self.is_full = max(FIRST_SLOTS, 4 * self.slots) > most
            self.slots = max(1, most) if self.is_full else max(FIRST_SLOTS, min(2 * self.slots, most // 2))
            self.table = [0] * (self.slots * self.words) if in_lists else self._table(self.slots * self.words)

    def mark_partial(self) -> None:
        self.entries[:] = [PARTIAL] * len(self.entries)
