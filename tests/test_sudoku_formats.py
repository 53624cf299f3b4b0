import csv
import re
import textwrap

import numpy as np
import pytest
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from sudokus import TWO, UNIQUE, random_grid

import clew
from clew.problems import sudoku
from clew.problems.sudoku.drawing.text import framed
from clew.problems.sudoku.formats.reading import blocks_of_text

ROWS = [UNIQUE[it : it + 9] for it in range(0, 81, 9)]
FRAMED = framed(sudoku.as_grid(UNIQUE))
PUBLISHED = {
    "snow2005.sdm": 100, "trailing_ratings.txt": 119, "bare_title_bom.txt": 5, "qqwing_readable.txt": 2,
    "qqwing_csv_with_solution.txt": 2, "p096_sudoku.txt": 50, "16x16_lines.txt": 44, "17clue_49151.txt": 49151,
    "25x25_lines.txt": 5, "4x4_288.tsv": 288, "forum_hardest_11plus.txt": 10000, "kaggle_style.csv": 1000,
    "mixed_6_12_16.txt": 11, "tdoku_counts.txt": 43, "top1465.txt": 1465, "top95.txt": 95,
}  # fmt: skip


def entries(text):
    return [
        (line, block.fault or str(block.puzzle(index)))
        for block in blocks_of_text(text)
        for index, line in enumerate(block.lines.tolist())
    ]


def test_every_published_file(sudoku_data):
    for file in sudoku_data.glob("*/*"):
        found = [it for _, answers in sudoku.count_many(file, limit=2).answered for it in answers.solutions]
        assert len(found) == PUBLISHED.get(file.name, 1), file
        expected = {"easy.ss": {0}, "25x25_lines.txt": {1, 2}, "tdoku_counts.txt": {0, 1, 2}}  # easy.ss has a clash
        assert set(found) == expected.get(file.name, {1}), file


def test_published_solutions(sudoku_data):
    euler = sudoku.solve_many(sudoku_data / "formats" / "p096_sudoku.txt")
    assert sum(int(str(it.solution)[:3]) for it in euler) == 24702
    for name, delimiter in (("kaggle_style.csv", ","), ("4x4_288.tsv", "\t")):
        _, *rows = csv.reader((sudoku_data / "sets" / name).read_text().splitlines(), delimiter=delimiter)
        assert [str(it.solution) for it in sudoku.solve_many(sudoku_data / "sets" / name)] == [it[1] for it in rows]
    mixed = sudoku_data / "sets" / "mixed_6_12_16.txt"
    assert [str(it) for it in sudoku.read(mixed)] == mixed.read_text().split()


@pytest.mark.parametrize(
    "text",
    [
        UNIQUE.replace(".", "0") + "  ED=9.8/1.5/1.5  18C",
        f"{UNIQUE}:1:{'1' * 81}",
        f"My puzzles, 2020\n# from a paper\n\n{UNIQUE}\n",
        f'7,"{UNIQUE}"',
        f"id;solution;Puzzle\n1;{'1' * 81};{UNIQUE}\n",
        ",".join(UNIQUE),
        ",".join(UNIQUE).replace(".", ""),
        " ".join(ROWS),
        "/".join(ROWS),
        "Grid 01\n" + "\n".join(ROWS) + "\nSolved in 12 steps, 3 guesses\n",
        "[Puzzle]\n" + "\n".join(ROWS) + "\n[State]\n" + "123456789\n" * 9,
        "\n\n".join(" ".join(it).replace(".", "_") for it in ROWS),
        "\n".join("\t".join(it).replace(".", "") for it in ROWS),
        "\n".join(f"{it[:3]} {it[3:6]} {it[6:]}" for it in ROWS).replace(".", "0"),
        str(sudoku.as_grid(UNIQUE).tolist()).replace("],", "],\n"),
        "\n".join(",".join(f"{it:.18e}" for it in row) for row in sudoku.as_grid(UNIQUE).tolist()),
        "Made on 2020-01-31,,,,,,,,\n" + "\n,,,,,,,,\n".join(",".join(it) for it in ROWS),
        f"Easter Monster 1 {UNIQUE}",
        f"{'0123456789abcdef' * 4},{UNIQUE}",
        ",".join(f"c{it}" for it in range(81)) + "\n" + ",".join(UNIQUE),
        "Sudoku report,,,,,,,,\n" + "\n".join(map(",".join, ROWS)),
        "1\n" + "\n".join(ROWS),
        "\n".join(map(",".join, ["012345678", *ROWS])),
        "\n".join([",0,1,2,3,4,5,6,7,8", *(",".join(f"{number}{it}") for number, it in enumerate(ROWS))]),
        repr(np.array(sudoku.as_grid(UNIQUE), np.int8)),
        "board = [\n" + ",\n".join(map(str, sudoku.as_grid(UNIQUE).tolist())) + "\n]",
        f"{'1' * 81},{UNIQUE}",
        f"See https://example.org/{'0' * 16}/play?s={UNIQUE.replace('.', '0')}&level=2",
        f":0000:x:{UNIQUE.replace('2', '+2', 1)}:::",
        f'<?xml version="1.0"?><opensudoku><name>1 2 3 4</name><game data="{UNIQUE}"/></opensudoku>',
        '<opensudoku version="2">\n<folder>\n<game note="" data="version: 1&#10;'
        + "".join("5|1,2,|1|" if it == "." else f"{it}|-|0|" for it in UNIQUE)
        + '"\n/></folder></opensudoku>',
        "15.03.2024\n" + "\n".join(ROWS),
        str(np.array(sudoku.as_grid(UNIQUE), float)),
        FRAMED.replace("|", "!").replace("+", "!"),
        "Difficult\n" + "\n".join(ROWS),
        "----1----\n" + "\n".join(ROWS),
        "Ex-001\n" + "\n".join(ROWS).replace(".", "x"),
        FRAMED.replace("-", "\N{EM DASH}"),
        textwrap.indent(FRAMED.replace(".", " "), " " * 7),
        FRAMED,
        FRAMED.replace(".", " "),
        FRAMED.replace(" ", "").replace(".", " "),
        FRAMED.replace("|", "│").replace("-", "─").replace("+", "┼"),
        "\n".join(it[1:-1].rstrip() for it in FRAMED.replace(".", " ").splitlines()),
        FRAMED.replace(".", "123456789"),
        "".join("123456789" if it == "." else re.sub(f"[^{it}]", ".", "123456789") for it in UNIQUE),
    ],
)
def test_ways_to_write_one_puzzle(text):
    assert str(sudoku.as_grid(text)) == UNIQUE


@given(
    st.sampled_from([(2, 2), (2, 3), (2, 4), (3, 3), (2, 5), (3, 4), (4, 4), (4, 5), (5, 5)]),
    st.integers(0, 999),
    st.booleans(),
)
def test_what_clew_writes_it_reads(box, seed, marks):
    grid = random_grid(box, seed, 0.5, marks=marks)
    numbers = "\n".join(" ".join(f"{it:2}" for it in row) for row in grid.tolist())
    assert sudoku.as_grid(str(grid)) == sudoku.as_grid(framed(grid)) == grid
    assert sudoku.as_grid(numbers).cells == grid.cells


@pytest.mark.parametrize("symbols", ["123456789ABCDEFG", "0123456789ABCDEF", "ABCDEFGHIJKLMNOP"])
@pytest.mark.parametrize("share", [0, 0.6])
def test_alphabets(symbols, share):
    cells = random_grid((4, 4), 1, share).cells
    line = "".join(f".{symbols}"[it] for it in cells)
    for text in (line, line.lower(), "\n".join(re.findall(".{16}", line))):
        assert (sudoku.as_grid(text).cells, str(sudoku.as_grid(text))) == (cells, line)


def test_a_row_of_empty_fields_is_a_row_of_blanks():
    rows = ["." * 9, *ROWS[1:8], "." * 9]
    assert str(sudoku.as_grid("\n".join(map(",".join, rows)).replace(".", ""))) == "".join(rows)


def test_a_spreadsheets_empty_row_may_separate_grids():
    grid = "\n".join(map(",".join, ROWS)).replace(".", "")
    assert entries("\n,,,,,,,,\n".join([grid] * 3)) == [(1, UNIQUE), (11, UNIQUE), (21, UNIQUE)]


def test_several_puzzles_on_a_line_are_refused():
    assert entries(f"{UNIQUE} {TWO}") == [(1, "there are several puzzles on this line, and each needs its own")]


def test_letters_with_zeros_for_blanks():
    grid = random_grid((5, 5), 0, 0.5)
    assert sudoku.as_grid(str(grid).replace(".", "0")) == grid


def test_a_stray_zero_byte_spoils_only_its_line(tmp_path):
    (tmp_path / "file").write_text(f"{UNIQUE}\n{UNIQUE}\0\n{UNIQUE}")
    assert [it.status for it in sudoku.solve_many(tmp_path / "file")] == ["solved", "bad_input", "solved"]


def test_typos_do_not_join_small_puzzles():
    assert len(entries(".....1..1.43.31.\n.....5..1.43.31.\n.....1..1.43.31.\n" * 7)) == 21


def test_sixteen_small_puzzles_are_not_one_large():
    assert entries(".....1..1.43.31.\n" * 16) == [(it, ".....1..1.43.31.") for it in range(1, 17)]


def test_boxes_and_symbols_can_be_named():
    tall = random_grid((3, 2), 0, 0)
    assert sudoku.as_grid(str(tall), box="3x2") == sudoku.as_grid(framed(tall)) == tall
    assert sudoku.as_grid("W..X" + "." * 12, symbols="W-Z").cells[:4] == (1, 0, 0, 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings(tmp_path, encoding, newline):
    (tmp_path / "file").write_text(f"Très dur\n{UNIQUE}\n\n{TWO}", encoding, newline=newline)
    assert [str(it) for it in sudoku.read(tmp_path / "file")] == [UNIQUE, TWO]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (UNIQUE[:80], "it has 80 cells, and a 9x9 puzzle has 81"),
        (UNIQUE + "1", "it has 82 cells, and a 9x9 puzzle has 81"),
        ("x" + UNIQUE[1:], "r1c1 is 'x', but the digits are 1 to 9"),
        (UNIQUE.replace(".", "?"), "r1c2 is '?', but the digits are 1 to 9"),
        ("not a puzzle", "this is not a puzzle"),
        ("123456789", "it has 9 cells, and a 9x9 puzzle has 81"),
        ("1" * 70_000, "the line is longer than the limit of 65,536 characters"),
    ],
    ids=range(7),
)
def test_a_bad_line_keeps_its_place(line, cause):
    assert entries(f"{UNIQUE}\n{TWO}\n{line}\n{TWO}") == [(1, UNIQUE), (2, TWO), (3, cause), (4, TWO)]


@pytest.mark.parametrize("row", range(9))
def test_a_bad_row_spoils_only_its_grid(row):
    rows = [it[:8] if number == row else it for number, it in enumerate(ROWS)]
    assert entries("\n".join([*rows, *ROWS])) == [
        (row + 1, "this row has 8 cells, and the grid's others have 9"),
        (10, UNIQUE),
    ]


@pytest.mark.parametrize("between", ["Grid 02", "", "======"])
def test_a_missing_row_spoils_only_its_grid(between):
    assert entries("\n".join([*ROWS[:8], between, *ROWS])) == [(1, "this grid has 8 rows, and needs 9"), (10, UNIQUE)]


@given(st.text('0123456789._ |-+,;\nAGaz#[]"', max_size=300))
def test_no_text_breaks_the_reader(text):
    assert all(1 <= line <= text.count("\n") + 1 for line, _ in entries(text))


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("x_grid_dropped.txt", [1, 1, 1]),
        ("removed_candidates.txt", [0]),
        ("collection.opensudoku", [1, 1]),
        ("capital_x.ss", [1]),
        ("dash_blanks.txt", [1]),
        ("minus_one_blanks.txt", [1]),
        ("frame_en_dash.txt", [1]),
        ("frame_indent_3.txt", [1]),
        ("link.txt", [1]),
    ],
)
def test_files_that_people_bring(cli, name, counts):
    assert cli("sudoku", "count", ROOT / "tests" / "inputs" / name).out.split() == list(map(str, counts))


def written(grid, blank, layout):
    cells = [blank if it == "." else it for it in grid.texts]
    rows = [cells[it : it + grid.side] for it in range(0, len(cells), grid.side)]
    gap = " " * (len(blank) > 1)
    if layout == "line":
        return gap.join(cells)
    if layout == "framed":
        return framed(grid).replace(".", blank)
    return "\n".join({"rows": gap, "spaced": " ", "commas": ","}[layout].join(it) for it in rows)


layouts = st.sampled_from(["line", "rows", "spaced", "commas", "framed"])
gaps = st.sampled_from(["\n\n", "\n\nGrid 7\n", "\n# next\n"])


@given(
    st.sampled_from([(2, 2), (2, 3), (3, 3), (3, 3), (4, 4)]),
    st.sampled_from([".", "x", "X", "-", "-1", "\N{EN DASH}"]),
    layouts,
    gaps,
    st.integers(0, 999),
)
@settings(max_examples=150)
def test_every_kind_of_blank_in_every_layout(box, blank, layout, gap, seed):
    grids = [random_grid(box, seed + it, 0.4 + 0.15 * it * (box != (2, 2))) for it in range(3)]
    text = (gap.replace("Grid 7", "") if layout == "line" else gap).join(written(it, blank, layout) for it in grids)
    assert [it for _, it in entries(text)] == list(map(str, grids))


@given(st.sampled_from("?*o#@~\N{BULLET}\N{WHITE SQUARE}"), layouts, gaps, st.integers(0, 999))
@settings(max_examples=100)
def test_a_grid_with_an_unknown_blank_keeps_its_place_and_names_it(blank, layout, gap, seed):
    odd = random_grid((3, 3), seed, 0.7)
    odd = odd.filled([cell or (place % 9 == 0 and blank == "#") for place, cell in enumerate(odd.cells)])  # no comment
    text = gap.join(["\n".join(ROWS), written(odd, blank, layout), "\n".join(ROWS)])
    first, (_, refusal), last = entries(text)
    assert (first[1], last[1]) == (UNIQUE, UNIQUE)
    assert repr(blank) in refusal


@pytest.mark.parametrize("empty", [(0,), (3,), (8,), (0, 8), (3, 4, 5)])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_row_of_dashes_is_a_row_of_blanks(empty, gap):
    rows = ["." * 9 if number in empty else it for number, it in enumerate(ROWS)]
    text = gap.join(["\n".join(rows), "\n".join(ROWS)]).replace(".", "-")
    assert [it for _, it in entries(text)] == ["".join(rows), UNIQUE]


@given(st.sampled_from([(2, 3), (3, 2), (3, 3)]), st.integers(0, 999), st.integers(0, 8))
@settings(max_examples=100)
def test_a_frame_with_spaces_for_blanks(box, seed, indent):
    grid = random_grid(box, seed, 0.5)
    assert sudoku.as_grid(textwrap.indent(framed(grid).replace(".", " "), " " * indent)) == grid


def test_four_givens_in_each_row_are_no_smaller_grid():
    grid = sudoku.as_grid("1234....." + "...1234.." + "4.....123" + ".1234...." + "." * 45)
    assert sudoku.as_grid(framed(grid).replace(".", " ")) == grid


def test_a_row_of_dashes_between_whole_grids_is_a_frame():
    rule = "\n---------\n"
    banded = rule.join("\n".join(ROWS[it : it + 3]) for it in (0, 3, 6))
    for grid, count in (("\n".join(ROWS), 12), (banded, 2)):
        assert [it for _, it in entries(rule.join([grid] * count).replace(".", "-"))] == [UNIQUE] * count


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n".join(f"Row {number}: {it}" for number, it in enumerate(ROWS)), "beside their cells, such as 'Row'"),
        ("\n".join(ROWS).translate(str.maketrans("123456789.", "ABCDEFGHIZ")), "r1c1 is 'B'"),
        ("\n".join([*ROWS[:8], "abcdefg68"]), "r9c1 is 'a'"),
        (ROWS[0], "it has 9 cells, like a row, but is in no whole grid"),
        ("https://example.org/?load=N4IgzglgXgpiBcBOANCALhNAb/O+QGUBXAEwHsBrIkVAQyLQAtSAnBEAORgHcACAER", "this link"),
        (UNIQUE + "+", "it has 82 cells, counting '+'"),
        (f":0000:x:{UNIQUE}:12::", "its digit, row and column, not '12'"),
        (str(random_grid((5, 5), 0, 0.5)).replace(".", "x"), "X is one of this grid's digits"),
        ('<opensudoku>\n<game data="123"/></opensudoku>', "this game's data has 3 cells"),
        ("<opensudoku>\n<name>", "the XML ends too soon"),
        ("<opensudoku>" + "<a>" * 200, "the limit of 100 levels"),
    ],
    ids=range(11),
)
def test_a_refusal_names_its_cause(text, cause):
    [(_, refusal)] = entries(text)
    assert cause in refusal


def test_hodokus_removed_candidates_narrow_the_count():
    counts = [sudoku.count(f":0000:x:{TWO}:{it}::").solutions for it in ("", "427", "427 627", "911")]
    assert counts == [2, 1, 0, 2]
    assert [it.solutions for it in sudoku.count_many([f":0000:x:{TWO}:311::", TWO])] == [0, 2]


@pytest.mark.parametrize("puzzle", [UNIQUE, ".....1..1.43.31."])
def test_a_second_puzzle_is_seen_on_any_line(puzzle):
    found = [it for _, it in entries(f"{puzzle}\n{puzzle} 1.5\n{puzzle},{puzzle}\n{puzzle}")]
    assert found == [puzzle, puzzle, "there are several puzzles on this line, and each needs its own", puzzle]


def test_no_grid_is_taken_for_labels_or_for_a_saved_game():
    rows = ["123456789", *ROWS[1:]]
    assert [it for _, it in entries("\n".join([*rows, "Grid 02", *ROWS]))] == ["".join(rows), UNIQUE]
    assert len(entries("\n".join([*ROWS, "[Solution]", *["123456789"] * 9, "Grid 02", *ROWS]))) == 2


def test_symbols_apply_to_numbers_too():
    assert str(sudoku.as_grid([1, -1, 0, 4] + [0] * 12, symbols="A-D")) == "A..D" + "." * 12
    with pytest.raises(clew.InputError, match="not a dict"):
        sudoku.as_grid(dict.fromkeys(range(16), 0))


def test_python_values():
    rows = sudoku.as_grid(UNIQUE).tolist()
    with_none = [[it or None for it in row] for row in rows]
    for value in (rows, with_none, np.array(rows), np.array(rows, float).ravel(), ROWS, list(UNIQUE), UNIQUE.encode()):
        assert str(sudoku.as_grid(value)) == UNIQUE
    assert np.array(sudoku.as_grid(UNIQUE)).tolist() == rows


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (7, "not int"),
        ([[0] * 9] * 8, "row 1 has 9 cells, and there are 8 rows"),
        ([[0] * 9] * 8 + [[0] * 7], "row 9 has 7 cells"),
        ([10] + [0] * 80, "r1c1 is 10"),
        ([1.5] + [0] * 80, "r1c1 is 1.5"),
        ("", "has no puzzle"),
        (f"{TWO}\n{TWO}", "several puzzles"),
    ],
)
def test_bad_values(value, cause):
    with pytest.raises(clew.InputError, match=cause):
        sudoku.solve(value)
