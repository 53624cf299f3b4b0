"""The URLs of two viewers: Jef Bucas's e2.bucas.name, and Raphaël Anjou's eternity2.dev."""

import math
import re
from dataclasses import replace
from string import ascii_lowercase

from clew.errors import InputError
from clew.problems.edge.model.board import EMPTY, Board
from clew.problems.edge.model.codes import rotation_of
from clew.problems.edge.model.puzzle import GREY, Frame, Tile, checked_tile

LAST_LETTER = len(ascii_lowercase) - 1
LAST_MOTIF, MOST_NUMBERED = 22, 999
# For each `motifs_order`, what a, b, c and so on stand for in the default alphabet.
ALPHABETS = {
    "jef": "atojeqlgbupkfrmhcwvsnid",
    "marie": "abglqejotchmrfkpudinsvw",
    "jblackwood": "abglqejotchmrfkpudinsvw",
}


def parse_url(url: str) -> Board:
    """The viewers decode neither percent signs nor pluses, so neither does this."""
    before, _, fragment = url.replace("&amp;", "&").partition("#")
    pairs = (pair.partition("=") for part in (before.split("?", 1)[-1], fragment) for pair in part.split("&"))
    keys = {key: value for key, _, value in pairs}
    if "board_edges" not in keys:
        raise InputError("the URL has no board_edges")
    edges = keys["board_edges"]
    side = keys.get("puzzle_size", str(math.isqrt(len(edges) // 4)))
    frame = Frame(*(_number(keys.get(key, side), key) for key in ("board_w", "board_h")))
    pinned = {_number(hint.partition(".")[0], "each of hints") for hint in keys.get("hints", "").split("-") if hint}
    return Board(
        frame.width,
        frame.height,
        parse_edges(edges, frame),
        name=keys.get("puzzle") or "puzzle",
        pinned=tuple(sorted(pinned)),
        labels=parse_labels(keys.get("board_pieces"), frame),
        motifs=keys.get("motifs_order") if keys.get("motifs_order") in ALPHABETS else None,
    )


def _number(text: str, what: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise InputError(f"{what} must be a whole number, not {text[:30]!r}")
    return int(text)


def parse_edges(edges: str, frame: Frame) -> tuple[Tile | None, ...]:
    if stray := re.search("[^a-z]", edges):
        raise InputError(f"board_edges has {stray[0]!r} at letter {stray.start() + 1}; it takes only a to z")
    if len(edges) != 4 * frame.cells:
        cut = "; is it cut off?" if len(edges) < 4 * frame.cells else ""
        raise InputError(f"board_edges has {len(edges)} letters, but {frame.size} needs {4 * frame.cells}{cut}")
    quads = (
        [ascii_lowercase.index(letter) for letter in edges[start : start + 4]] for start in range(0, len(edges), 4)
    )
    return tuple(checked_tile(quad, "a tile") if any(quad) else None for quad in quads)


def parse_labels(digits: object, frame: Frame) -> tuple[int, ...] | None:
    """`board_pieces` is only advice, so a damaged one is dropped."""
    if not (isinstance(digits, str) and re.fullmatch("[0-9]*", digits) and len(digits) == 3 * frame.cells):
        return None
    return tuple(int(digits[start : start + 3]) - 1 for start in range(0, len(digits), 3))


def in_default_alphabet(board: Board) -> Board:
    alphabet = ALPHABETS.get(board.motifs or "", "")
    meaning = {colour: ascii_lowercase.index(letter) for colour, letter in enumerate(alphabet)}
    tiles = tuple(
        tile and checked_tile([meaning.get(colour, colour) for colour in tile], "a tile") for tile in board.tiles
    )
    return replace(board, tiles=tiles, motifs=None)


def fits_in_letters(board: Board) -> bool:
    return all(GREY < max(tile) <= LAST_LETTER for tile in board.tiles if tile)


def lack_of_motifs(board: Board) -> str | None:
    highest = max((max(tile) for tile in board.tiles if tile), default=GREY)
    cause = f"the bucas viewer has motifs for colours up to {LAST_MOTIF}, so it can't draw colour {highest}"
    return f"{cause}; clew still reads the URL" if highest > LAST_MOTIF else None


def format_edges(board: Board) -> str:
    if not fits_in_letters(board):
        highest = max(max(tile) for tile in board.tiles if tile)
        raise InputError(
            f"a URL writes colours as the letters a to z, so it can't hold colour {highest}"
            if highest > LAST_LETTER
            else "a URL can't tell an all-grey tile from an empty cell"
        )
    return "".join(ascii_lowercase[colour] for tile in board.tiles for colour in tile or (GREY,) * 4)


def format_labels(board: Board) -> str | None:
    pieces = board.pieces
    if pieces is None or board.cells > MOST_NUMBERED or not all(EMPTY <= piece < MOST_NUMBERED for piece in pieces):
        return None
    return "".join(f"{piece + 1:03}" for piece in pieces)


def bucas_url(board: Board, with_pins: bool = False) -> str:
    """The viewer ignores pins, but clew reads them back."""
    name = re.sub(r"[^A-Za-z0-9_+.-]", "_", board.name)
    start = f"https://e2.bucas.name/#puzzle={name}&board_w={board.width}&board_h={board.height}"
    return start + _contents(board if with_pins else replace(board, pinned=()))


def dev_url(board: Board) -> str:
    if board.width != board.height:
        raise InputError(f"an eternity2.dev URL holds only square boards, and this one is {board.size}")
    name = re.sub(r"[^A-Za-z0-9_]", "_", board.name)
    return f"https://eternity2.dev/viewer?puzzle={name}&puzzle_size={board.width}" + _contents(board)


def _contents(board: Board) -> str:
    hints = [
        f"{cell}.{rotation_of(board.placements[cell])}" if board.placements else str(cell) for cell in board.pinned
    ]
    keys = {
        "board_edges": format_edges(board),
        "board_pieces": format_labels(board),
        "hints": "-".join(hints),
        "motifs_order": board.motifs,
    }
    return "".join(f"&{key}={value}" for key, value in keys.items() if value)
