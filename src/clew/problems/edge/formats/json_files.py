"""Site JSON, which holds a puzzle, and board JSON."""

import json
import math
import re
import struct
from dataclasses import replace
from typing import Any

from clew.errors import InputError, LineError, warn
from clew.nesting import NestingError, parsed
from clew.problems.edge.formats import urls
from clew.problems.edge.model.board import EMPTY, Board
from clew.problems.edge.model.codes import piece_of, rotation_of
from clew.problems.edge.model.puzzle import Frame, Pin, PinError, Puzzle, whole

BOARD_VERSION = 1
BOARD_KEYS = ("board_edges", "board", "tiles", "url")
# The JSON may have a title, a comment or a Markdown fence around it.
START = re.compile(r'^[ \t]*(?=\{\s*("|\Z)|\[\s*\{)', re.MULTILINE)
PINS = re.compile(r"(?i)hints?|pins|pinned|clues|fixed|givens")
FNV_START, FNV_PRIME = 0xCBF29CE484222325, 0x100000001B3


def parse_json(text: str, name: str, puzzle: Puzzle | None) -> Puzzle | Board:
    """`puzzle` gives meaning to a board that has only piece numbers."""
    start = found.end() if (found := START.search(text)) else 0
    try:
        data, end = parsed(lambda document: json.JSONDecoder().raw_decode(document, start), text)
    except NestingError:
        raise
    except json.JSONDecodeError as error:
        ended = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the JSON ends too soon; is the file cut off?" if ended else f"not valid JSON: {error.msg}"
        raise LineError(min(error.lineno, text.rstrip().count("\n") + 1), cause) from None
    except ValueError:
        raise InputError("the JSON has too long a number") from None
    if another := START.search(text, end):
        raise LineError(text.count("\n", 0, another.end()) + 1, "a second JSON value starts here; give one")
    if not isinstance(data, dict) or not ("pieces" in data or any(data.get(key) for key in BOARD_KEYS)):
        raise InputError('expected a JSON object with "pieces" (a puzzle), or "board_edges" or "board" (a board)')
    name = str(data.get("name") or data.get("id") or name)
    return _puzzle(data, name, text) if "pieces" in data else board_from(data, name, puzzle)


def _list(data: dict[str, Any], key: str) -> list[Any]:
    items = data.get(key)
    if not isinstance(items, list | None):
        raise InputError(f'"{key}" must be a list, not {json.dumps(items)[:40]}')
    return items or []


def _frame(data: dict[str, Any], cells: int) -> Frame:
    side: Any = data.get("size", math.isqrt(cells) if math.isqrt(cells) ** 2 == cells else None)
    for key in ("width", "height"):
        if key not in data and side is None:
            raise InputError(f'"{key}" is missing')
    return Frame(data.get("width", side), data.get("height", side))


def _puzzle(data: dict[str, Any], name: str, text: str) -> Puzzle:
    pieces, pins = _list(data, "pieces"), []
    for index, hint in enumerate(_list(data, "hints")):
        if not (isinstance(hint, dict) and hint.keys() >= {"pos", "piece", "rot"}):
            raise InputError(f'hints[{index}] must have "pos", "piece" and "rot", not {json.dumps(hint)[:60]}')
        pins.append(Pin(*(whole(hint[key], f"hints[{index}].{key}") for key in ("pos", "piece", "rot"))))
    for key in (key for key, value in data.items() if value and key != "hints" and PINS.fullmatch(key)):
        warn(f'"{key}" is not read: the pins of a puzzle go under "hints"')
    frame = _frame(data, len(pieces))
    try:
        return Puzzle(frame.width, frame.height, tuple(pieces), tuple(pins), name)
    except PinError as error:
        places = [found.start() for found in re.finditer(r'"pos"\s*:', text)]
        if len(places) != len(pins):
            raise InputError(f"hints[{error.index}]: {error}") from None
        raise LineError(text.count("\n", 0, places[error.index]) + 1, str(error)) from None


def board_from(data: dict[str, Any], name: str, puzzle: Puzzle | None) -> Board:
    if whole(data.get("version", BOARD_VERSION), '"version"') > BOARD_VERSION:
        raise InputError(f"this board has format version {data['version']}, which needs a newer clew")
    codes = tuple(whole(entry, 'each entry of "board"') for entry in _list(data, "board"))
    pinned = tuple(whole(entry, 'each entry of "pinned"') for entry in _list(data, "pinned"))
    if edges := data.get("board_edges"):
        frame = _frame(data, len(str(edges)) // 4)
        board = Board(frame.width, frame.height, urls.parse_edges(str(edges), frame))
    elif tiles := _list(data, "tiles"):
        frame = _frame(data, len(tiles))
        board = Board(frame.width, frame.height, tuple(tiles))
    elif data.get("url") and not (codes and puzzle):
        board = urls.parse_url(str(data["url"]))
    elif puzzle:
        return replace(Board.of(puzzle, codes), name=name)
    else:
        raise InputError("this board has piece numbers and no colours, so it needs its puzzle: give --puzzle")
    # The colours hold. Numbers that don't even agree on which cells are filled are dropped.
    numbers_fit = [tile is None for tile in board.tiles] == [code == EMPTY for code in codes] and min(codes) >= EMPTY
    motifs = str(data.get("motifs_order"))
    return replace(
        board,
        name=name,
        placements=codes if numbers_fit else None,
        labels=None if numbers_fit else board.labels or urls.parse_labels(data.get("board_pieces"), board),
        pinned=pinned or board.pinned,
        motifs=motifs if motifs in urls.ALPHABETS else board.motifs,
    )


def format_site_json(puzzle: Puzzle) -> str:
    hints = [{"pos": pin.cell, "piece": pin.piece, "rot": pin.rotation} for pin in puzzle.pins]
    head = {"name": puzzle.name, "width": puzzle.width, "height": puzzle.height, "numColors": puzzle.colours}
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in head.items()]
    for key, items in (("pieces", puzzle.tiles), ("hints", hints)):
        body = ",".join(f"\n    {json.dumps(item)}" for item in items)
        lines.append(f'  "{key}": [{body}\n  ]' if items else f'  "{key}": []')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def format_board_json(board: Board) -> str:
    """`breaks` here is the score's shortfall, as other programs that read this file expect."""
    lettered = urls.fits_in_letters(board)
    keys = {
        "version": BOARD_VERSION,
        "name": board.name,
        "size": board.width if board.width == board.height else None,
        "width": board.width,
        "height": board.height,
        "score": board.score,
        "breaks": board.max_score - board.score,
        "board": board.placements,
        "board_hash": board.placements and board_hash(board.placements),
        "board_edges": urls.format_edges(board) if lettered else None,
        "tiles": None if lettered else board.tiles,
        "board_pieces": urls.format_labels(board),
        "pinned": board.pinned or None,
        "motifs_order": board.motifs,
        "url": urls.bucas_url(board) if lettered else None,
    }
    lines = [f'  "{key}": {json.dumps(value)}' for key, value in keys.items() if value is not None]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def board_hash(placements: tuple[int, ...]) -> int:
    """64-bit FNV-1a over each cell's piece, as two bytes, and rotation."""
    digest = FNV_START
    for code in placements:
        for byte in struct.pack(
            "<HB", *((0xFFFF, 0) if code == EMPTY else (piece_of(code) % 0x10000, rotation_of(code)))
        ):
            digest = (digest ^ byte) * FNV_PRIME % 2**64
    return digest
