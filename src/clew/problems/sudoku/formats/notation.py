"""From the texts of its cells to a grid: which symbols are digits, and which are blanks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from clew.errors import InputError, LineError
from clew.problems.sudoku.formats.cells import is_blank, is_other_blank
from clew.problems.sudoku.grid import FROM_ZERO, LETTERS, NO_CANDIDATE, Grid, Symbols, usual_symbols
from clew.problems.sudoku.shape import SIDE_OF_CELLS, SIDES, Box, shape_of

SHOWN = 12


@dataclass
class Notation:
    """How a file's puzzles are to be understood. `given` are the symbols, if the user named them."""

    box: Box = None
    given: Symbols | None = None
    latest: Symbols = ()

    def grid(self, typed: list[str], lines: Sequence[int] = (), across: int = 1) -> Grid:
        """`lines` has the line of each row, if the grid takes several, and `across` the boxes that a frame shows."""
        side = SIDE_OF_CELLS[len(typed)]
        drawn = (across, side // across) if 1 < across < side and side % across == 0 else None
        shape = shape_of(side, self.box or drawn)
        cells = ["." if is_other_blank(entry) else entry.upper() for entry in typed]
        is_numbers = side > 9 and _are_numbers(cells)
        if is_numbers:
            cells = [entry[1] if len(entry) == 2 and entry[0] == "0" else entry for entry in cells]
        symbols = self.symbols(cells, side, is_numbers)
        cells = _with_other_blanks(cells, typed, symbols)
        masks = {".": shape.all_digits, "0": shape.all_digits, NO_CANDIDATE: 0}
        masks |= {symbol: 1 << digit for digit, symbol in enumerate(symbols)}
        for place, cell in enumerate(cells):
            if cell not in masks:
                is_marks = not is_numbers and set(cell) <= set(symbols) and len(set(cell)) == len(cell)
                if not (is_blank(cell) or is_marks):
                    shown = typed[place] if len(typed[place]) <= SHOWN else typed[place][:SHOWN] + "..."
                    cause = f"{shape.cell_name(place)} is {shown!r}, but the digits are {_spelt(symbols)}"
                    raise LineError(lines[place // side], cause) if lines else InputError(cause)
                masks[cell] = shape.all_digits if is_blank(cell) else sum(masks[symbol] for symbol in cell)
        self.latest = symbols
        return Grid.of_candidates(shape, [masks[text] for text in cells], symbols)

    def symbols(self, cells: list[str], side: int, is_numbers: bool) -> Symbols:
        """0 is a digit if the highest of 1 to `side` is missing, and the blanks are other marks or the grid is full."""
        if self.given:
            return fitting(self.given, side)
        if side <= 9:
            return usual_symbols(side)
        used = {symbol for cell in set(cells) if not is_blank(cell) for symbol in ([cell] if is_numbers else cell)}
        if used - {"0"} and not any(symbol.isdigit() for symbol in used - {"0"}):
            return self.latest if len(self.latest) == side and used - {"0"} <= set(self.latest) else LETTERS[:side]
        series = tuple(map(str, range(side + 1))) if is_numbers else FROM_ZERO[: side + 1]
        has_zero_digit = "0" in used and (any(map(is_blank, cells)) or cells.count("0") == side)
        from_zero = has_zero_digit or ("0" not in used and self.latest == series[:-1])
        if from_zero and series[-1] not in used:
            return series[:-1]
        return series[1:] if used - {"0"} else usual_symbols(side)


def _are_numbers(cells: list[str]) -> bool:
    filled = {cell for cell in cells if not is_blank(cell)}
    has_two_figures = any(len(cell) == 2 and cell.isdigit() for cell in filled)
    return has_two_figures and all(len(cell) <= 2 for cell in filled) and sum(not cell.isdigit() for cell in filled) < 2


def _with_other_blanks(cells: list[str], typed: list[str], symbols: Symbols) -> list[str]:
    """x, - and -1 are blanks only in a grid that has no other kind: beside dots, they must mean something else."""
    others = {cell.upper() for cell in typed if is_other_blank(cell)}
    if not others:
        return cells
    kinds = others - set(symbols)
    has_usual = any(is_blank(cell) or (not cell.strip("0") and "0" not in symbols) for cell in typed)
    blank = kinds.pop() if len(kinds) == 1 and not has_usual else None
    if "X" in symbols and not (blank or has_usual) and typed.count("x") + typed.count("X") > len(symbols):
        raise InputError("X is one of this grid's digits, so it can't be its blank too; write blanks as dots")
    return [
        text.upper() if is_other_blank(text) and text.upper() != blank else cell
        for cell, text in zip(cells, typed, strict=True)
    ]


def _spelt(symbols: Symbols) -> str:
    """As a range, if the refused character can't be taken to lie within it."""
    is_usual = symbols[-1].isdigit() or "".join(symbols) in f"{''.join(FROM_ZERO)} {''.join(LETTERS)}"
    return f"{symbols[0]} to {symbols[-1]}" if is_usual else ", ".join(symbols)


def fitting(symbols: Symbols, side: int) -> Symbols:
    if len(symbols) != side:
        raise InputError(f"{len(symbols)} symbols were given, and this grid is {side}x{side}")
    return symbols


def checked_symbols(symbols: str | None) -> Symbols | None:
    """From characters and ranges, as in "1-9A-G"."""
    if symbols is None:
        return None
    spelt = re.sub(
        r"(\w)-(\w)",
        lambda span: "".join(c for c in map(chr, range(ord(span[1]), ord(span[2]) + 1)) if c.isalnum()),
        symbols.upper(),
    )
    if len(spelt) not in SIDES or len(set(spelt)) != len(spelt) or not (spelt.isascii() and spelt.isalnum()):
        raise InputError(
            f"symbols are a different letter or figure for each digit, as in 1-9A-G or 0-F; not {symbols!r}"
        )
    return tuple(spelt)
