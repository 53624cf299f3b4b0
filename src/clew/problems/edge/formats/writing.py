"""Writes a puzzle or a board in a named format, or says what that format can't hold."""

from collections.abc import Callable
from functools import partial

from clew.endings import TEXT, check_ending, ending_of
from clew.errors import InputError, warn
from clew.files import StrPath, write_atomically
from clew.problems.edge.formats import cnf, hints, json_files, piece_lists, puzzle_csv, urls
from clew.problems.edge.model.board import EMPTY, Board
from clew.problems.edge.model.codes import piece_of, rotation_of
from clew.problems.edge.model.puzzle import Pin, Puzzle


def _piece_list(puzzle: Puzzle) -> str:
    if puzzle.pins:
        raise InputError(
            f"a piece list can't hold pins, and this puzzle has {len(puzzle.pins)}; "
            "save them with --to hints, then convert with --no-pins"
        )
    return piece_lists.format_piece_list(puzzle)


PUZZLE_FORMATS: dict[str, Callable[[Puzzle], str]] = {
    "site-json": json_files.format_site_json,
    "csv": puzzle_csv.format_puzzle_csv,
    "pieces": _piece_list,
    "cnf": cnf.format_cnf,
}
BOARD_FORMATS: dict[str, Callable[[Board], str]] = {
    "board-json": json_files.format_board_json,
    "bucas-url": partial(urls.bucas_url, with_pins=True),
    "dev-url": urls.dev_url,
}
FORMATS = (*PUZZLE_FORMATS, "hints", *BOARD_FORMATS)
OWN_ENDINGS = {
    "site-json": ".json",
    "board-json": ".json",
    "csv": ".csv",
    "pieces": ".puz",
    "hints": ".hnt",
    "cnf": ".cnf",
}
TELLING_ENDINGS = (".csv", ".hnt", ".cnf")  # each chooses its format
ENDINGS = (*dict.fromkeys(OWN_ENDINGS.values()), *TEXT)


def convert(item: Puzzle | Board, to: str | None = None) -> str:
    """Return a puzzle or a board as text in the format `to`.

    The formats for a puzzle are "site-json" (the default), "csv", "pieces" and "cnf". A full board can be written in
    those too, as a set of pieces. The formats for a board are "board-json" (the default), "bucas-url" and "dev-url".
    The format "hints" holds a puzzle's pins, or each of a board's tiles as a pin.

    Raises:
        InputError: If the format is unknown, or can't hold the item. For example, "pieces" can't hold pins.
    """
    to = to or ("site-json" if isinstance(item, Puzzle) else "board-json")
    if to in PUZZLE_FORMATS:
        return PUZZLE_FORMATS[to](item.as_puzzle() if isinstance(item, Board) else item)
    if to == "hints":
        return hints.format_hints(item, item.pins if isinstance(item, Puzzle) else _as_pins(item))
    if to not in BOARD_FORMATS:
        raise InputError(f"there is no format {to!r}; the formats are {', '.join(FORMATS)}")
    if isinstance(item, Puzzle):
        raise InputError(f"{to} holds placed tiles, not a puzzle's loose pieces; use {' or '.join(PUZZLE_FORMATS)}")
    text = BOARD_FORMATS[to](item).rstrip("\n") + "\n"
    if to == "bucas-url" and (lack := urls.lack_of_motifs(item)):
        warn(lack)
    return text


def format_for(item: Puzzle | Board, path: StrPath | None, to: str | None) -> str:
    """The format that is named, or else the one that the file's ending asks for. The two must agree."""
    default = "site-json" if isinstance(item, Puzzle) else "board-json"
    to = to or next(
        (name for name, ending in OWN_ENDINGS.items() if ending_of(path) == ending in TELLING_ENDINGS), default
    )
    if to in FORMATS:
        check_ending(path, [*filter(None, [OWN_ENDINGS.get(to)]), *TEXT], f"the format {to}")
    return to


def write(item: Puzzle | Board, path: StrPath, to: str | None = None) -> None:
    """Save a puzzle or a board to a file, atomically, so that a crash never leaves half a file.

    `to` is one of the formats of `convert`. Without it, the extension ".csv", ".hnt" or ".cnf" chooses the format, and
    otherwise the item is written as JSON. An extension that contradicts the format raises `InputError`.
    """
    write_atomically(path, convert(item, format_for(item, path, to)))


def _as_pins(board: Board) -> list[Pin]:
    if board.placements is None:
        raise InputError("a hint names a piece and its rotation, which needs the piece list: give --puzzle")
    return [Pin(cell, piece_of(code), rotation_of(code)) for cell, code in enumerate(board.placements) if code != EMPTY]
