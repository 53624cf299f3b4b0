import json
import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import clew
from clew import study
from clew.problems import cover

PUBLISHED = {
    "pentominoes_3x20": 8, "pentominoes_4x15": 1472, "pentominoes_6x10": 9356, "pentominoes_8x8": 520,
    "soma_cube": 11_520, "filomino_8x8": 1, "knuth_dlx2": 1,
}  # fmt: skip
SMALL = "| a note\na b | x\n\na x:red\nb x:red\nb x:blue\nx\na b\n"

entries = st.dictionaries(st.sampled_from("abcdxy"), st.sampled_from(["", "", ":1", ":2"]), max_size=4)
options = st.lists(
    entries.map(lambda it: [item + (colour if item in "xy" else "") for item, colour in it.items()]), max_size=9
)


def brute_force(rows):
    def fits(chosen):
        items = [it for option in chosen for it in rows[option]]
        shared = ([it for it in items if it[0] == name] for name in "xy")
        return sorted(it for it in items if it in "abcd") == [*"abcd"] and all(
            len(it) < 2 or (len(set(it)) == 1 and ":" in it[0]) for it in shared
        )

    usable = [number for number, it in enumerate(rows) if set(it) & set("abcd")]
    return sorted(it for size in range(5) for it in combinations(usable, size) if fits(it))


def figures(result):
    return result.solutions, result.nodes, result.backtracks, result.solution


@pytest.mark.parametrize("variant", cover.VARIANTS)
@given(options)
def test_equal_to_brute_force(variant, compiled, rows):
    rows += [["a"], ["b", "x:1"], ["c", "y"], ["d", "x:1"]][: len(rows) % 5]
    found = cover.solutions(rows, variant, primary="abcd", secondary="xy", compiled=compiled)
    assert sorted(found) == brute_force(rows)


@pytest.mark.parametrize("seed", range(6))
def test_the_structures_search_one_tree(seed):
    draw = random.Random(seed)
    primary = draw.choice([12, 64, 70, 130])
    rows = [
        [
            *{min(primary - 1, start + draw.randrange(5)) for _ in range(3)},
            cover.Coloured(-1 - draw.randrange(40), draw.randrange(2)),
        ]
        for start in draw.choices(range(primary), k=primary * draw.choice([4, 12]))
    ]
    problem = cover.Cover(rows + [[it] for it in range(primary)], secondary=range(-40, 0))
    assert len({figures(cover.count(problem, it, nodes=20_000)) for it in cover.VARIANTS}) == 1


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_counts(cover_data, name):
    result = cover.count(cover.read(cover_data / f"{name}.dlx"))
    assert (result.status, result.solutions) == ("exhausted", PUBLISHED[name])


def test_python_values():
    matrix = [[1, 0, 1], [0, 1, 0], [1, 1, 0]]
    assert list(cover.solutions(matrix)) == list(cover.solutions(np.array(matrix, bool))) == [(0, 1)]
    assert list(cover.solutions(matrix, secondary=[2])) == [(0, 1), (2,)]
    assert cover.solve({"both": [(0, 0), None], "one": [None]}).solution == ("both",)
    assert cover.count([]).solutions == 1
    with pytest.raises(clew.InputError, match="could be a 0/1 matrix"):
        cover.count([[1, 0], [0, 1]])
    with pytest.raises(clew.InputError, match=r"option 0: an item is not hashable"):
        cover.count([[[1, 2]]])


def test_the_order_does_not_depend_on_the_hash_seed(python):
    script = (
        "from itertools import combinations; from clew.problems import cover;"
        "print(list(cover.solutions({frozenset(it) for it in combinations('abcdef', 2)}, compiled=False)))"
    )
    assert len({python("-c", script, PYTHONHASHSEED=it).stdout for it in range(3)}) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b a\na b", "line 1: the item 'a' is listed twice"),
        ("a | x | y\na", "line 1: the line of items has a second |"),
        ("a b\n\n| c\na\nb c", "line 5: 'c' is neither a primary nor a secondary item"),
        ("a | x\na x:1 x:2", "line 2: the item 'x' is in it twice"),
        ("a b\nb\na:1", "line 3: 'a' is a primary item, so it takes no colour"),
        ("\x1b[1m| a note\na\na", "a control character"),
        ("| nothing", "there is no line of items"),
        ("My puzzle\na b\na b", "a title must start with |"),
    ],
)
def test_malformed_files(cli, tmp_path, text, message):
    (tmp_path / "bad.dlx").write_text(text)
    assert message in cli("cover", "count", "bad.dlx", status=2).err


def test_commands(cli, tmp_path):
    (tmp_path / "small.dlx").write_text(SMALL, "utf-16", newline="\r\n")
    assert cli("cover", "count", "small.dlx").out == "2\n"
    assert cli("cover", "solve", "small.dlx").out == "a x:red\nb x:red\n"
    assert cli("cover", "list", "small.dlx").out == "a x:red | b x:red\na b\n"
    assert json.loads(cli("cover", "solve", "small.dlx", "--json").out)["solution"] == [0, 1]
    assert "place a x:red" in cli("trace", "cover", "small.dlx").out
    (tmp_path / "gap.dlx").write_text("a b c\na c\n")
    assert "'b' is in no option" in cli("cover", "solve", "gap.dlx", status=1).err
    records = study.run(study.Study("cover", ["small.dlx"], goal="count", nodes=99, folder=tmp_path), tmp_path / "runs")
    assert [it["solutions"] for it in records] == [2, 2, 2]


@pytest.mark.parametrize("variant", cover.VARIANTS)
def test_check_passes(variant):
    rows = [[f"r{row}", f"c{column}", f"d:{(row + column) % 2}"] for row in range(4) for column in range(4)]
    assert clew.check(cover.problem(rows, variant, secondary="d")).status == "passed"
