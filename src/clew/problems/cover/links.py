"""Dancing links, after Knuth's Algorithm C (The Art of Computer Programming, 7.2.2.1)."""

from typing import Any

import numpy as np

from clew.problems.cover.model import Cover
from clew.problems.cover.tournament import Tournament


class Links(Tournament, bounds_check=False):
    """Each item has a ring of the entries that are still in play, through a head that follows the entries.

    An entry that leaves keeps its own links, so it can be put back, in the reverse order.
    """

    _trusted = True

    def __init__(self, cover: Cover) -> None:
        super().__init__(cover)
        self.first_head, items = len(self.entries), np.arange(len(cover.items))
        owners = np.concatenate([self.entries, items])
        ring = np.argsort(owners, kind="stable")  # each item's entries, then its head
        following = np.roll(ring, -1)
        ends = np.flatnonzero(ring >= self.first_head)
        following[ends] = ring[ends - self.lengths]
        self.down, self.up = np.zeros((2, len(ring)), np.int32)
        self.down[ring], self.up[following] = following, ring
        # The open primary items are a ring too, through the place after the last.
        self.right, self.left = (np.roll(np.arange(self.primary + 1), shift) for shift in (-1, 1))

    def scan(self) -> int:
        tightest = item = self.right[self.primary]
        while item != self.primary and self.lengths[tightest]:
            if self.lengths[item] < self.lengths[tightest]:
                tightest = item
            item = self.right[item]
        return int(tightest)

    def options(self, depth: int) -> Any:
        tightest = self.tightest() if self.has_many_open() else self.scan()
        entry = self.down[self.first_head + tightest]
        for place in range(self.lengths[tightest]):
            self.listed[place], entry = self.option_of[entry], self.down[entry]
        return self.listed[: self.lengths[tightest]]

    def choose(self, depth: int, option: int) -> None:
        touches = self.has_many_open()
        for own in range(self.starts[option], self.starts[option + 1]):
            item = self.entries[own]
            self.users[item] += 1
            if touches:
                self.touch(item)
            entry = self.down[self.first_head + item]
            while entry < self.first_head and self.users[item] == 1:
                if self.clashes(entry, own):
                    self.hide(entry, touches)
                entry = self.down[entry]
            if item < self.primary:
                self.right[self.left[item]], self.left[self.right[item]] = self.right[item], self.left[item]
                self.open_count -= 1

    def undo(self, depth: int, option: int) -> None:
        touches = self.has_many_open()
        for own in range(self.starts[option + 1] - 1, self.starts[option] - 1, -1):
            item = self.entries[own]
            entry = self.up[self.first_head + item]
            while entry < self.first_head and self.users[item] == 1:
                if self.clashes(entry, own):
                    self.unhide(entry, touches)
                entry = self.up[entry]
            self.users[item] -= 1
            if touches:
                self.touch(item)
            if item < self.primary:
                self.right[self.left[item]] = self.left[self.right[item]] = item
                self.open_count += 1

    def clashes(self, entry: int, own: int) -> bool:
        return bool(self.colours[own] == 0 or self.colours[entry] != self.colours[own])

    def hide(self, entry: int, touches: bool) -> None:
        """Take the entry's option out of every other ring."""
        option = self.option_of[entry]
        for other in range(self.starts[option], self.starts[option + 1]):
            if other != entry:
                self.down[self.up[other]], self.up[self.down[other]] = self.down[other], self.up[other]
                self.lengths[self.entries[other]] -= 1
                if touches:
                    self.touch(self.entries[other])

    def unhide(self, entry: int, touches: bool) -> None:
        option = self.option_of[entry]
        for other in range(self.starts[option], self.starts[option + 1]):
            if other != entry:
                self.down[self.up[other]] = self.up[self.down[other]] = other
                self.lengths[self.entries[other]] += 1
                if touches:
                    self.touch(self.entries[other])
