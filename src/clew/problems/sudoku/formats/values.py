"""Puzzles from Python's values: strings, nested lists and arrays."""

import io
import itertools
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clew.errors import InputError, warn
from clew.files import CHUNK, decode
from clew.problems.sudoku.answers import Block
from clew.problems.sudoku.formats import reading
from clew.problems.sudoku.formats.notation import Notation, checked_symbols, fitting
from clew.problems.sudoku.grid import Grid, usual_symbols
from clew.problems.sudoku.shape import SIDE_OF_CELLS, SIDES, Box, shape_of

AT_ONCE = 8000


def is_puzzle_text(word: str, folder: str | os.PathLike[str] = "") -> bool:
    """Whether a word that may be a file's name is a puzzle instead: mostly cells, or just as long as a puzzle."""
    cells = len(re.findall(r"[\dA-Zx._,/\s-]", word))
    is_like_one = (len(word) >= 4 and cells >= 0.9 * len(word)) or (len(word) in (81, 256, 625) and "/" not in word)
    holds_one = "\n" in word or bool(re.search(r"[\d._+]{81}", word))
    return (is_like_one or holds_one) and not os.path.exists(os.path.join(folder, word))


def as_grid(puzzle: Any, *, box: Box = None, symbols: str | None = None) -> Grid:
    """Convert one puzzle to a `Grid`.

    Args:
        puzzle: Text in any format that clew reads, a list of rows, a flat list of cells, a NumPy array, the `Path` of a
            file with one puzzle, or a `Grid`. In a list, a blank is 0, -1 or `None`, and a set gives a cell's pencil
            marks.
        box: The rows and columns of a box, such as "2x3" or `(2, 3)`, if they are not the usual ones for the size.
        symbols: The characters that stand for the digits, in order, such as "0-F" or "1-9A-G". By default clew works
            them out from the puzzle.

    Raises:
        InputError: If the value can't be read as exactly one puzzle.
    """
    if isinstance(puzzle, Grid):
        grid = puzzle if box is None else replace(puzzle, shape=shape_of(puzzle.side, box))
        given = checked_symbols(symbols)
        return replace(grid, symbols=fitting(given, grid.side)) if given else grid
    if isinstance(puzzle, Mapping):
        raise InputError("a puzzle is a string, nested lists or an array, not a dict; give its cells in reading order")
    if isinstance(puzzle, os.PathLike):
        return only(reading.read(puzzle, box=box, symbols=symbols), os.fspath(puzzle))
    if isinstance(puzzle, bytes):
        puzzle = decode(puzzle)
    if isinstance(puzzle, str):
        return only(reading.puzzles_in(reading.blocks_of_text(puzzle, box, symbols), "the text"), "the text")
    try:
        rows = puzzle.tolist() if hasattr(puzzle, "tolist") else list(itertools.islice(puzzle, max(SIDE_OF_CELLS) + 1))
        is_nested = len(rows) in SIDES and all(hasattr(member, "__len__") and len(member) > 2 for member in rows)
    except TypeError:
        raise InputError(f"a puzzle is a string, nested lists or an array, not {type(puzzle).__name__}") from None
    for number, row in enumerate(rows if is_nested else (), 1):
        if len(row) != len(rows):
            raise InputError(f"row {number} has {len(row)} cells, and there are {len(rows)} rows")
    cells = [cell for row in rows for cell in row] if is_nested else rows
    if len(cells) not in SIDE_OF_CELLS:
        raise InputError(f"{len(cells)} rows or cells make no grid; a side is one of {', '.join(map(str, SIDES))}")
    if any(isinstance(cell, str) for cell in cells):
        return Notation(box, checked_symbols(symbols)).grid([str(cell or ".").strip() for cell in cells])
    return as_grid(_of_numbers(cells, box), symbols=symbols)


def _of_numbers(cells: list[Any], box: Box) -> Grid:
    """A cell may also be a collection of candidates."""
    shape = shape_of(SIDE_OF_CELLS[len(cells)], box)
    digits, marks = range(1, shape.side + 1), []
    for place, cell in enumerate(cells):
        is_several = isinstance(cell, set | frozenset | list | tuple)
        candidates = list(cell) if is_several else digits if cell is None or cell in (0, -1) or cell != cell else [cell]
        if not candidates or not all(candidate in digits for candidate in candidates):
            raise InputError(f"{shape.cell_name(place)} is {cell!r}, but the digits are 1 to {shape.side}")
        marks.append(sum({1 << int(candidate) - 1 for candidate in candidates}))
    return Grid.of_candidates(shape, marks)


def only(puzzles: Iterator[Grid], source: str) -> Grid:
    found = list(itertools.islice(puzzles, 2))
    if len(found) != 1:
        raise InputError(f"{source} has {'several puzzles, and one is needed' if found else 'no puzzle'}")
    return found[0]


def as_blocks(puzzles: Any, box: Box = None, symbols: str | None = None) -> Iterator[Block]:
    """An item's place, from 1, stands for its line."""
    if isinstance(puzzles, os.PathLike):
        return reading.blocks_of_file(puzzles, box, symbols)
    if isinstance(puzzles, str):
        if not is_puzzle_text(puzzles):
            raise InputError(f"a string is the puzzles' own text; for a file, give Path({puzzles[:80]!r})")
        return reading.blocks_of_text(puzzles, box, symbols)
    if isinstance(puzzles, io.TextIOBase):
        chunks = iter(lambda: "".join(puzzles.readlines(CHUNK)).encode(errors="replace").splitlines(), [])
        return reading.Reader(chunks, box, symbols).blocks()
    if not isinstance(puzzles, Iterable):
        raise InputError(f"a batch is an iterable of puzzles, an array or a Path, not {type(puzzles).__name__}")
    if isinstance(puzzles, Mapping):
        warn("the puzzles are a dict's keys, and its values are not used; for those, give .values()")
    read = partial(as_grid, box=box, symbols=symbols)
    if isinstance(puzzles, np.ndarray):
        return _array_blocks(puzzles, box, read) if symbols is None else _item_blocks(iter(puzzles), read, False)
    return _item_blocks(iter(puzzles), read, is_usual=box is None and symbols is None)


def _array_blocks(puzzles: Any, box: Box, read: Callable[[Any], Grid]) -> Iterator[Block]:
    side = SIDE_OF_CELLS.get(int(np.prod(puzzles.shape[1:])), 0)
    is_plain = puzzles.dtype.kind in "iu" and puzzles.shape[1:] in ((side, side), (side * side,))
    for start in range(0, len(puzzles), AT_ONCE):
        part = puzzles[start : start + AT_ONCE]
        if is_plain and part.min() >= 0 and part.max() <= side:
            givens = part.reshape(len(part), -1).astype(np.uint8)
            yield Block(shape_of(side, box), usual_symbols(side), givens, start + 1 + np.arange(len(part)))
        else:
            yield from _item_blocks(iter(part), read, False, start + 1)


def _item_blocks(puzzles: Iterator[Any], read: Callable[[Any], Grid], is_usual: bool, line: int = 1) -> Iterator[Block]:
    while items := list(itertools.islice(puzzles, AT_ONCE)):
        if is_usual and (block := _plain_strings(items, line)):
            yield block
        else:
            yield from reading.joining(_item_block(item, read, number) for number, item in enumerate(items, line))
        line += len(items)


def _plain_strings(items: list[Any], line: int) -> Block | None:
    """A short cut for the usual batch: 81 characters each."""
    items = [item.strip() if isinstance(item, str) else "" for item in items]
    if set(map(len, items)) != {81}:
        return None
    givens = np.frombuffer("".join(items).encode("ascii", "replace").translate(reading.CODES), np.uint8).reshape(-1, 81)
    return Block(shape_of(9), usual_symbols(9), givens, line + np.arange(len(items))) if givens.max() <= 9 else None


def _item_block(item: Any, read: Callable[[Any], Grid], line: int) -> Block:
    try:
        return Block.of(read(item), line)
    except InputError as error:
        return Block.of_fault(str(error), line)
