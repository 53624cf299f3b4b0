"""Recognises a format by its content."""

from pathlib import Path

from clew.errors import InputError, located, warn_unused
from clew.files import StrPath, read_text, source_name
from clew.problems.edge.formats import hints as hint_files
from clew.problems.edge.formats import json_files, piece_lists, puzzle_csv, sat_models, urls
from clew.problems.edge.formats.rows import Table, parse_table
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.puzzle import Puzzle

SIZE_LIMIT = 4 * 2**20


def read_puzzle(
    source: StrPath, *, hints: StrPath | None = None, sides: str | None = None, row_first: bool = False
) -> Puzzle:
    """Read a `Puzzle`, detecting the format from the content.

    Args:
        source: The path of a file, "-" for standard input, or a board's URL. If it holds a full board, the board's
            tiles become the pieces.
        hints: The path of a hint file, whose pins are added to the puzzle.
        sides: The order in which a piece list gives each piece's sides, such as "udlr" for up, down, left, right. It is
            needed only if clew can't work the order out.
        row_first: Whether the hint file gives each pin's row before its column.

    Raises:
        InputError: If the source can't be read as a puzzle.
    """
    warn_unused("there is no hint file", row_first=row_first and hints is None)
    found = read(source, sides=sides)
    with located(name_of(source)):
        puzzle = found.as_puzzle() if isinstance(found, Board) else found
    return puzzle if hints is None else add_hints(puzzle, hints, row_first)


def read_board(source: StrPath, puzzle: Puzzle | None = None) -> Board:
    """Read a `Board`, detecting the format from the content.

    Args:
        source: The path of a file, "-" for standard input, or a board's URL. A URL is only parsed, and never fetched.
        puzzle: The board's puzzle. If it is given and the tiles are its pieces, the board gets that puzzle's piece
            numbers. It is required for reading a SAT solver's model.

    Raises:
        InputError: If the source can't be read as a board.
    """
    found = read(source, puzzle=puzzle)
    if isinstance(found, Puzzle):
        raise InputError(f"{name_of(source)}: this is a puzzle, and a board is needed")
    return found


def add_hints(puzzle: Puzzle, source: StrPath, row_first: bool) -> Puzzle:
    text = read_text(source, SIZE_LIMIT)
    with located(name_of(source)):
        return hint_files.with_hints(puzzle, parse_table(text), row_first)


def read(
    source: StrPath, *, puzzle: Puzzle | None = None, sides: str | None = None, row_first: bool = False
) -> Puzzle | Board:
    """Whatever the source holds. A hint file gives `puzzle` with its pins added."""
    order = sides and piece_lists.checked_order(sides)
    text = None if _is_url(source) else read_text(source, SIZE_LIMIT)
    with located(name_of(source)):
        name = "puzzle" if source == "-" else Path(source).stem
        found = urls.parse_url(str(source).strip()) if text is None else _parse(text, name, puzzle, row_first)
        if isinstance(found, Table):
            return piece_lists.parse_piece_list(found, name, order)
        warn_unused("this format fixes the order of the sides", sides=order and not puzzle)
        return _matched(found, puzzle) if puzzle and isinstance(found, Board) else found


def name_of(source: StrPath) -> str:
    return "the URL" if _is_url(source) else source_name(source)


def _is_url(source: StrPath) -> bool:
    return isinstance(source, str) and ("://" in source or "board_edges=" in source)


def _parse(text: str, name: str, puzzle: Puzzle | None, row_first: bool) -> Puzzle | Board | Table:
    """A table that is in no other format is a piece list."""
    if json_files.START.search(text):
        return json_files.parse_json(text, name, puzzle)
    if links := [word.strip("\"'<>") for word in text.split() if "board_edges=" in word]:
        if len(links) > 1:
            raise InputError(f"there are {len(links)} board URLs here; give one")
        return urls.parse_url(links[0])
    if (literals := sat_models.literals_in(text)) is not None:
        return sat_models.board_of(literals, puzzle)
    table = parse_table(text)
    if puzzle_csv.is_puzzle_csv(table):
        return puzzle_csv.parse_puzzle_csv(table, name)
    if hint_files.is_hint_file(table):
        if puzzle is None:
            raise InputError("this is a hint file, which means nothing alone; give the puzzle, and this with --hints")
        return hint_files.with_hints(puzzle, table, row_first)
    if piece_lists.is_course_solution(table):
        return piece_lists.parse_course_solution(table, name)
    return table


def _matched(board: Board, puzzle: Puzzle) -> Board:
    """Some writers set `motifs_order` only to pick the artwork, so take the reading that fits the pieces."""
    if board.size != puzzle.size:
        raise InputError(f"the board is {board.size}, but the puzzle is {puzzle.size}")
    readings = [board, urls.in_default_alphabet(board)] if board.motifs else [board]
    identified = []
    for reading in readings:
        try:
            identified.append(reading.identified(puzzle))
        except InputError:
            continue  # Board.faults says why
    return min(identified, key=lambda candidate: len(candidate.faults(puzzle)), default=board)
