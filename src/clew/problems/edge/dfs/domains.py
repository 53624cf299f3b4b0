"""Edge matching with the candidates of every open cell kept up to date: for MRV, and for look-ahead."""

from typing import Any

import numpy as np

from clew.errors import InputError
from clew.native.primitives import bits
from clew.problems.edge.dfs.rules import Rules
from clew.problems.edge.dfs.tile_sets import CODE_BITS, CODE_MASK, TileSets
from clew.problems.edge.model.codes import code_count, code_of, piece_of

# Each level includes the ones before it.
LOOK_AHEADS = ("none", "forward", "ac3", "supply")
NONE, FORWARD, ARCS, SUPPLY = range(4)

CLOSED = 2**15 - 1  # the count of a filled cell, which stays above any open one's however many pieces go
SUSPECT_BITS = 62  # colours beyond this share their bits
MOST_CELLS = 1600  # the trail grows with the square of this


class Domains(TileSets, bounds_check=False):
    """`domain[cell] & free` is an open cell's candidates, and `count[cell]` is how many they are.

    All three prunings assume that every join must match, so they are unsound under breaks.
    If `dynamic`, the next cell is the one with fewest candidates, and `order` only breaks ties.
    """

    _trusted = True

    def __init__(self, rules: Rules, dynamic: bool, look_ahead: str) -> None:
        puzzle = rules.puzzle
        if puzzle.cells > MOST_CELLS:
            raise InputError(f"MRV and look-ahead take boards of up to {MOST_CELLS:,} cells, not {puzzle.size}")
        super().__init__(rules)
        self.dynamic = dynamic
        self.look_ahead = LOOK_AHEADS.index(look_ahead)
        self.domain = np.bitwise_and.reduce(self.showing[np.arange(4), self.wanted[:-1]], axis=1)
        # One row a depth, so that nothing in it is undone.
        self.count = np.zeros((self.cells + 1, puzzle.cells), np.int16)
        self.count[0] = np.bitwise_count((self.domain & self.free).view(np.uint64)).sum(axis=1)
        self.count[0, ~self.is_open[:-1]] = CLOSED
        self.rank = np.zeros(puzzle.cells, np.int64)
        self.rank[self.order] = np.arange(self.cells)

        # Each change to a domain removes a tile, and only arcs change more than the four neighbours' words.
        changes = code_count(puzzle.cells) * puzzle.cells if self.look_ahead >= ARCS else 4 * self.words * puzzle.cells
        self.trail_at, self.trail_was = np.zeros(changes, np.int32), np.zeros(changes, np.int64)
        self.trail_size = 0
        self.trail_mark = np.zeros(self.cells + 1, np.int64)

        self.queue = np.zeros(puzzle.cells, np.int64)
        self.queued = np.zeros(puzzle.cells, bool)
        self.queue_size = 0
        # By cell and side, the colours of tiles lost since its last revision: only they can have lost support.
        self.suspects = np.zeros((puzzle.cells, 4), np.int64)
        self.suspect_bit = 1 << self.sides[self.code_at] % SUSPECT_BITS
        self.dead = np.zeros(self.cells + 1, bool)

        # By colour: the sides on free pieces, less the sides that placed tiles wait for.
        loose = [code_of(piece, 0) for piece in puzzle.loose_pieces]
        supply = np.bincount(self.sides[loose].ravel(), minlength=self.any_colour + 1)
        self.surplus = supply - np.bincount(self.wanted[self.order].ravel(), minlength=self.any_colour + 1)

    def next_cell(self, depth: int) -> Any:
        return self.tightest_cell(depth) if self.dynamic else self.order[depth]

    def tightest_cell(self, depth: int) -> Any:
        least = CLOSED * MOST_CELLS
        for cell in range(len(self.rank)):
            least = min(least, int(self.count[depth, cell]) * MOST_CELLS + self.rank[cell])
        return self.order[least % MOST_CELLS]

    def exact_fits(self, cell: int, word: int) -> Any:
        return self.free[word] & self.domain[cell, word]

    def viable(self, depth: int) -> bool:
        return self.look_ahead == NONE or not self.dead[depth]

    def choose(self, depth: int, option: int) -> None:
        cell, code = option >> CODE_BITS, option & CODE_MASK
        self.trail_mark[depth] = self.trail_size
        self.dead[depth + 1] = False
        self.move(cell, code, 1)
        self.take_piece(depth + 1, cell, piece_of(code))
        for side in range(4):
            neighbour, colour = self.across[cell, side], self.sides[code, side]
            if self.is_open[neighbour]:
                self.narrow(depth + 1, neighbour, side ^ 2, colour, 0)
                self.surplus[colour] -= 2  # one side fewer is free, and one more is waited for
                if self.look_ahead == SUPPLY and self.surplus[colour] < 0:
                    self.dead[depth + 1] = True
        while self.queue_size:
            self.queue_size -= 1
            changed = self.queue[self.queue_size]
            self.queued[changed] = False
            self.revise_neighbours(depth + 1, changed)

    def undo(self, depth: int, option: int) -> None:
        cell, code = option >> CODE_BITS, option & CODE_MASK
        for side in range(4):
            if self.is_open[self.across[cell, side]]:
                self.surplus[self.sides[code, side]] += 2
        self.move(cell, code, -1)
        while self.trail_size > self.trail_mark[depth]:
            self.trail_size -= 1
            place = self.trail_at[self.trail_size]
            self.domain[place // self.words, place % self.words] = self.trail_was[self.trail_size]

    def take_piece(self, depth: int, filled: int, piece: int) -> None:
        word, piece_bits = self.word_of[piece], self.bits_of[piece]
        # Closed cells too, since to skip them would cost more.
        for cell in range(len(self.rank)):
            self.count[depth, cell] = self.count[depth - 1, cell] - len(bits(self.domain[cell, word] & piece_bits))
        self.count[depth, filled] = CLOSED
        if self.look_ahead >= FORWARD and depth < self.cells:
            self.dead[depth] = self.count[depth, self.tightest_cell(depth)] == 0
        if self.look_ahead >= ARCS:
            for cell in self.order:
                if self.is_open[cell]:
                    self.suspect(cell, word, self.domain[cell, word] & piece_bits)
                    if depth == 1:  # the root has not been made consistent
                        self.enqueue(cell)
                        for side in range(4):
                            self.suspects[cell, side] = 2**SUSPECT_BITS - 1

    def narrow(self, depth: int, cell: int, side: int, colour: int, flip: int) -> None:
        """Keep the tiles with this colour on this side, or with `flip` -1, the tiles without it."""
        for word in range(self.words):
            was = self.domain[cell, word]
            lost = was & self.free[word] & ~(self.showing[side, colour, word] ^ flip)
            if lost:
                self.trail_at[self.trail_size] = cell * self.words + word
                self.trail_was[self.trail_size] = was
                self.trail_size += 1
                self.domain[cell, word] = was ^ lost
                self.lose(depth, cell, word, lost)

    def lose(self, depth: int, cell: int, word: int, lost: int) -> None:
        self.count[depth, cell] -= len(bits(lost))
        if self.count[depth, cell] == 0:  # forward checking: every open cell needs some tile
            self.dead[depth] = True
        elif self.look_ahead >= ARCS:
            self.suspect(cell, word, lost)

    def suspect(self, cell: int, word: int, lost: int) -> None:
        if lost:
            self.enqueue(cell)
            for bit in bits(lost):
                for side in range(4):
                    self.suspects[cell, side] |= self.suspect_bit[64 * word + bit, side]

    def enqueue(self, cell: int) -> None:
        if not self.queued[cell]:
            self.queued[cell] = True
            self.queue[self.queue_size] = cell
            self.queue_size += 1

    def revise_neighbours(self, depth: int, cell: int) -> None:
        """Mackworth's AC-3: a neighbour loses the tiles whose colour no candidate of this cell can face."""
        for side in range(4):
            neighbour, suspects = self.across[cell, side], self.suspects[cell, side]
            self.suspects[cell, side] = 0
            if self.is_open[neighbour] and not self.dead[depth]:
                for first in bits(suspects):
                    for colour in range(first, self.any_colour, SUSPECT_BITS):
                        if not self.can_show(cell, side, colour):
                            self.narrow(depth, neighbour, side ^ 2, colour, -1)

    def can_show(self, cell: int, side: int, colour: int) -> bool:
        tiles = 0
        for word in range(self.words):
            tiles |= self.domain[cell, word] & self.free[word] & self.showing[side, colour, word]
        return bool(tiles)
