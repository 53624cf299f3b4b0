"""An edge matcher of your own, to stand in a study beside the built-in variants."""

import clew


class Matcher(clew.Problem):
    """Fills the board by rows. An option is 4 * piece + rotation, and a rotation is clockwise."""

    def __init__(self, puzzle, backwards=False):
        self.width, self.height, self.backwards = puzzle.width, puzzle.height, backwards
        self.tiles = [tile[-turns:] + tile[:-turns] for tile in puzzle.tiles for turns in range(4)]
        self.board = [-1] * puzzle.cells
        self.used = [False] * puzzle.cells
        self.pins = [-1] * puzzle.cells
        for pin in puzzle.pins:
            self.pins[pin.cell], self.used[pin.piece] = 4 * pin.piece + pin.rotation, True

    def options(self, cell):
        if self.pins[cell] >= 0:
            return range(self.pins[cell], self.pins[cell] + 1)
        return range(len(self.tiles) - 1, -1, -1) if self.backwards else range(len(self.tiles))

    def allowed(self, cell, option):
        up, right, down, left = self.tiles[option]
        row, column = divmod(cell, self.width)
        return (
            (option == self.pins[cell] or not self.used[option // 4])
            and up == (self.tiles[self.board[cell - self.width]][2] if row else 0)
            and left == (self.tiles[self.board[cell - 1]][1] if column else 0)
            and (right == 0) == (column == self.width - 1)
            and (down == 0) == (row == self.height - 1)
            and (right == 0 or self.suits_pin(cell + 1, 3, right))
            and (down == 0 or self.suits_pin(cell + self.width, 0, down))
        )

    def suits_pin(self, cell, side, colour):
        """A pin that lies ahead already constrains its neighbours."""
        return self.pins[cell] < 0 or self.tiles[self.pins[cell]][side] == colour

    def choose(self, cell, option):
        self.board[cell], self.used[option // 4] = option, True

    def undo(self, cell, option):
        self.board[cell], self.used[option // 4] = -1, self.pins[cell] >= 0

    def complete(self, cell):
        return cell == len(self.board)

    def score(self, cell):
        return cell

    def solution(self):
        return list(self.board)

    def describe(self, cell, option):
        row, column = divmod(cell, self.width)
        return f"piece {option // 4}, turned {option % 4}, at row {row + 1}, column {column + 1}"

    def view(self):
        pieces = [option // 4 if option >= 0 else "" for option in self.board]
        return [pieces[start : start + self.width] for start in range(0, len(pieces), self.width)]
