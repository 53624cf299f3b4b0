"""A beam that keeps one of each set of partial boards with the same future."""

import numpy as np

from clew.native.primitives import copy_words
from clew.problems.edge.beam.outlook import Outlook
from clew.problems.edge.beam.route import BLANK, SCRAP, Route
from clew.problems.edge.beam.sweep import BREAKS, SPARE, Sweep

HASH = SPARE  # the word of a record that holds its key
KEY_MASK = 2**62 - 1


class MergingSweep(Sweep):
    """A board's key is a sum over the pieces that it has used and the colours that wait in its slots."""

    _trusted = True

    def start(self, route: Route, outlook: Outlook, capacity: int, most_breaks: int, seed: int) -> None:
        if capacity > self.capacity:
            self.seen = np.zeros(1 << (2 * capacity).bit_length(), np.int32)
        super().start(route, outlook, capacity, most_breaks, seed)
        # Random keys, small enough that no sum of them overflows.
        keys = np.random.default_rng(0).integers(2**51, size=route.slots + route.puzzle.cells)
        keys[[BLANK, SCRAP]] = 0
        self.read_key, self.written_key = keys[route.reads.ravel()], keys[route.writes.ravel()]
        self.piece_key = keys[route.slots :]

    def admit(self, at: int, piece: int, tile: int, wanted: int) -> None:
        if not self.merged(at, piece, tile, wanted):
            self.kept += 1

    def merged(self, at: int, piece: int, tile: int, wanted: int) -> bool:
        """Boards with the same pieces left and the same colours waiting have the same future, so keep the better."""
        key = self.wide[at + HASH] + self.piece_key[piece]
        for side in range(4):
            key += self.written_key[4 * self.depth + side] * (tile >> 8 * side & 255)
            key -= self.read_key[4 * self.depth + side] * (wanted >> 8 * side & 255)
        key &= KEY_MASK
        self.wide[at + HASH] = key
        # A cache, not a set: an entry from another level or board fails the test on the key. Equal boards are cousins,
        # and so lie close together, which lets the table be small enough to stay in the CPU's cache.
        entry = key & min(len(self.seen), 2**17) - 1
        other = self.new + int(self.seen[entry]) * self.words
        if self.seen[entry] >= self.kept or self.wide[other + HASH] != key:
            self.seen[entry] = self.kept
            return False
        if self.quads[2 * at + BREAKS] < self.quads[2 * other + BREAKS]:
            copy_words(self.wide, other, at, self.words)
        return True
