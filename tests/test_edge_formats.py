import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from puzzles import puzzles, rotated

import clew
from clew.problems import edge

PUZZLE, SOLUTION = edge.generate(5, seed=1, pins=2)
LOOSE = PUZZLE.with_pins(())
LIST = edge.convert(LOOSE, "pieces")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(content, name="sample.txt"):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    folder = tmp_path_factory.mktemp("formats")
    return save


def lines(quads, header=""):
    return header + "".join(" ".join(map(str, it)) + "\n" for it in quads)


def laid_pins(puzzle):
    return sorted((pin.cell, pin.piece, puzzle.pinned_tile(pin)) for pin in puzzle.pins)


def shapes(puzzle):
    return [min(rotated(tile, turns) for turns in range(4)) for tile in puzzle.tiles]


@given(puzzles())
def test_puzzles_round_trip(saved, puzzle):
    assert edge.read_puzzle(saved(edge.convert(puzzle, "site-json"))) == puzzle
    hints = saved(edge.convert(puzzle, "hints"), "hints") if puzzle.pins else None
    back = edge.read_puzzle(saved(edge.convert(puzzle.with_pins(()), "pieces")), hints=hints)
    assert replace(back, name=puzzle.name) == puzzle
    if puzzle.width == puzzle.height:
        back = edge.read_puzzle(saved(edge.convert(puzzle, "csv")))
        assert shapes(back) == shapes(puzzle)
        assert laid_pins(back) == laid_pins(puzzle)


def test_a_colour_that_the_viewer_lacks_is_pointed_out():
    boards = [edge.Board(2, 1, ((0, colour, 0, 0), (0, 0, 0, colour))) for colour in (22, 23)]
    edge.convert(boards[0], "bucas-url")
    with pytest.warns(UserWarning, match="colours up to 22, so it can't draw colour 23"):
        assert edge.read_board(edge.convert(boards[1], "bucas-url")).tiles == boards[1].tiles


@pytest.mark.filterwarnings("ignore:the bucas viewer")
@given(puzzles(), st.sampled_from(["board-json", "bucas-url", "dev-url"]), st.integers(1, 30))
def test_boards_round_trip(saved, puzzle, to, nodes):
    board = edge.solve(puzzle, nodes=nodes, compiled=False).board
    if to == "dev-url" and board.width != board.height:
        return
    path = saved(edge.convert(board, to))
    alone, with_puzzle = edge.read_board(path), edge.read_board(path, puzzle)
    assert alone.tiles == board.tiles
    assert alone.pieces == board.pieces
    assert alone.pinned == board.pinned
    assert with_puzzle.tiles == board.tiles
    assert with_puzzle.pieces == board.pieces
    assert with_puzzle.faults(puzzle) == []


def test_a_board_beyond_urls_is_saved_whole(saved):
    _, board = edge.generate(33, 32)
    data = json.loads(text := edge.convert(board))
    assert data["version"] == 1
    assert not data.keys() & {"size", "board_pieces", "board_edges", "url"}
    assert edge.read_board(saved(text)) == board


def test_a_full_board_is_a_piece_set(saved):
    assert edge.read_puzzle(saved(edge.convert(SOLUTION))) == PUZZLE
    from_url = edge.read_puzzle(edge.convert(SOLUTION, "dev-url"))
    assert shapes(from_url) == shapes(PUZZLE)
    assert laid_pins(from_url) == laid_pins(PUZZLE)


@pytest.mark.parametrize(
    ("item", "to", "message"),
    [
        (PUZZLE, "pieces", "can't hold pins"),
        (PUZZLE, "bucas-url", "not a puzzle's loose pieces"),
        (LOOSE, "hints", "no pins"),
        (edge.generate(3, 2)[0], "csv", "only square"),
        (edge.generate(3, 2)[1], "dev-url", "only square"),
        (edge.generate(8, inner_colours=30)[1], "bucas-url", "can't hold colour 3"),
        (edge.Board.of(LOOSE, [-1] * 25), "site-json", "only a full board"),
        (PUZZLE, "yaml", "the formats are"),
    ],
)
def test_a_lossy_conversion_is_refused(item, to, message):
    with pytest.raises(clew.InputError, match=message):
        edge.convert(item, to)


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + LIST.encode(),
        LIST.encode("utf-16"),
        LIST.encode("utf-16-le"),
        f"Pièces de mon puzzle\n{LIST}".encode("cp1252"),
        LIST.replace("\n", "\r\n\r\n"),
        LIST.replace("\n", "\r"),
        LIST.replace(" ", ";"),
        LIST.replace(" ", "\t") + "\t\t\t\nmade on a Sunday",
        f"My puzzle\n```json\n{edge.convert(LOOSE)}```\n".replace('"width": 5', '"width": "5"'),
        lines(LOOSE.tiles),
        lines(LOOSE.tiles, "5\n"),
        lines(LOOSE.tiles, "25\n"),
        lines(LOOSE.tiles, f"5 5 {LOOSE.colours}\n"),
        lines((i, *tile) for i, tile in enumerate(LOOSE.tiles, 1)),
        lines(((u, d, w, e) for u, e, d, w in LOOSE.tiles), "5\n"),
        lines(((w, u, e, d) for u, e, d, w in LOOSE.tiles), "west,north,east,south\n"),
        lines([colour or 22 for colour in tile] for tile in LOOSE.tiles),
    ],
)
def test_piece_lists_as_people_save_them(saved, content):
    assert edge.read_puzzle(saved(content)).tiles == LOOSE.tiles


def test_an_ambiguous_side_order_needs_the_option(saved):
    path = saved("2 2\n" + "0 1 1 0\n" * 4)
    with pytest.raises(clew.InputError, match="--sides"):
        edge.read_puzzle(path)
    assert edge.read_puzzle(path, sides="udlr").tiles[0] == (0, 0, 1, 1)


SITE = edge.convert(PUZZLE)
URL = edge.convert(SOLUTION, "bucas-url")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "sample.txt: the file is empty"),
        (bytes(range(256)), "not a text file"),
        (b" " * (2**22 + 1), "larger than the limit of 4 MiB"),
        (LIST[:-4], "sample.txt, line 26: .* cut off"),
        (LIST[: LIST.rindex("\n", 0, -1)], "line 25: a 5x5 board needs 25 pieces, but the file ends after 24"),
        (LIST + "1 1 1 1", "line 27: a 5x5 board needs 25 pieces, but there are 26"),
        (lines(LOOSE.tiles[:23]), "23 pieces .* fit no board"),
        (LIST + "1 l 1 1", "line 27: 'l' is not a whole number"),
        ("100000 100000\n1 1 1 1", "line 1: .* outside the limits"),
        (SITE[:200], r"line \d+: the JSON ends too soon"),
        (SITE.replace('"width": 5', '"width": "five"'), "width must be a whole number"),
        (SITE.replace(f'"pos": {PUZZLE.pins[1].cell}', '"pos": 25'), "line 35: a pin is off the board"),
        (SITE.replace('"rot"', '"turn"'), r"hints\[0\] must have"),
        ('{"version": 2, "board": [0]}', "needs a newer clew"),
        ('{"size": 2, "board": [0, 4, 8, 12]}', "needs its puzzle"),
        (URL[:120], "cut off"),
        (SITE + SITE, "line 38: a second JSON value"),
        (URL + URL, "2 board URLs"),
        ("1\n3 1 1 0", "this is a hint file"),
    ],
    ids=lambda it: repr(it)[:30],
)
def test_bad_files(saved, content, message):
    with pytest.raises(clew.InputError, match=message):
        edge.read_puzzle(saved(content))


@given(st.sampled_from([SITE, LIST, URL, edge.convert(SOLUTION), edge.convert(PUZZLE, "csv")]), st.data())
def test_damage_never_gives_another_kind_of_error(saved, text, data):
    for _ in range(20):
        start, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 6))
        junk = data.draw(st.sampled_from(["", "-1", "null", "[]", '"', "9" * 30, "\n", "1.5", "é", "{}"]))
        try:
            assert edge.read_puzzle(saved(text[:start] + junk + text[start + length :])).cells > 1
        except clew.InputError as error:
            message = str(error)
            assert "sample.txt" in message


def test_hint_files(saved):
    swapped = lines((p.piece + 1, p.cell // 5 + 1, p.cell % 5 + 1, p.rotation) for p in PUZZLE.pins)
    assert edge.read_puzzle(saved(LIST), hints=saved(swapped, "h"), row_first=True).pins == PUZZLE.pins
    for content, message in [("1\n1 6 1 0", "h, line 2: a pin is off the board"), ("2\n1 1 1 0", "line 1: .*cut off")]:
        with pytest.raises(clew.InputError, match=message):
            edge.read_puzzle(saved(LIST), hints=saved(content, "h"))


def test_url_rules():
    board = edge.read_board("https://x.invalid/?board_w=9&board_h=1&puzzle=a+b%20#board_w=2&board_edges=abaaaaab&z=1")
    assert board.name == "a+b%20"
    assert board.size == "2x1"
    assert board.score == 1
    url = edge.convert(replace(board, name="a&board_w=7#<b>"), "bucas-url")
    assert edge.read_board(url).name == "a_board_w_7__b_"
    assert edge.read_board(url).size == "2x1"


def test_the_edges_of_board_json_hold(saved):
    data = json.loads(edge.convert(SOLUTION)) | {"score": 1, "board": list(range(25)), "board_hash": 0}
    board = edge.read_board(saved(json.dumps(data)), PUZZLE)
    assert board.score == 40
    assert board.placements == SOLUTION.placements


def test_published_files(edge_data):
    folder = edge_data / "formats"
    study = edge.read_puzzle(edge_data / "study" / "variant_00.json")
    for name, hints in [("variant_00.csv", None), ("variant_00.puz", folder / "variant_00_xy.hnt")]:
        same = edge.read_puzzle(folder / name, hints=hints)
        assert same.tiles == study.tiles
        assert sorted(same.pins) == sorted(study.pins)
    original = edge.read_puzzle(folder / "e2pieces_nesw_original_e2rs.txt", hints=folder / "e2hints_for_nesw_e2rs.txt")
    assert len(original.pins) == 5
    assert edge.read_puzzle(folder / "e2pieces_nswe_lumy.txt").tiles[:100] == original.tiles[:100]
    course = edge.read_puzzle(folder / "eternity_B.txt")
    solution = edge.read_board(folder / "solution_B_mouton.txt", course)
    assert solution.score == 84
    assert solution.faults(course) == []
    for name, score in [("producer__v00.json", 456), ("border_first_lcv__v00.json", 346)]:
        board = edge.read_board(edge_data / "boards" / name, study)
        assert board.score == score
        assert board.faults(study) == []
    published = json.loads((edge_data / "boards" / "producer__v00.json").read_text())
    ours = json.loads(edge.convert(edge.read_board(edge_data / "boards" / "producer__v00.json")))
    assert all(ours[key] == published[key] for key in ("breaks", "board", "board_edges", "board_pieces"))


def test_every_published_puzzle_reads_and_only_the_typo_is_flagged(edge_data):
    paths = [it for name in ("formats", "small", "study") for it in (edge_data / name).iterdir()]
    found = {it.name: edge.obstacles(edge.read_puzzle(it)) for it in paths if not it.match("*h[in][nt]*")}
    assert len(found) > 30
    [(name, [obstacle])] = [it for it in found.items() if it[1]]
    assert name == "e2pieces_urdl_header_barr.txt"
    assert "odd colour counts" in obstacle


def test_numbers_as_numpy_saves_them(saved):
    puzzle = edge.generate(4)[0]
    text = "\n".join(" ".join(f"{it:.18e}" for it in tile) for tile in puzzle.tiles)
    assert edge.read_puzzle(saved(text), sides="urdl").tiles == puzzle.tiles
    with pytest.raises(clew.InputError, match=r"'1\.5e\+00' is not a whole number"):
        edge.read_puzzle(saved(f"{text}\n1 2 1.5e+00 3"))


def test_a_spreadsheets_failed_cell_is_no_comment(saved):
    text = edge.convert(edge.generate(3)[0], "csv").replace(",0,0,0", ",#DIV/0!,1,1", 1)
    with pytest.raises(clew.InputError, match="line 2: '#DIV/0!' is not a whole number"):
        edge.read_puzzle(saved(text))
