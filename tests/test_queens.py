import json
from itertools import permutations, product

import numpy as np
import pytest

import clew
from clew.problems import queens
from clew.problems.queens import breadth
from clew.problems.queens.rows import are_valid
from clew.problems.queens.symmetric import Symmetric

COUNTS = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724]
FIGURES = ("solutions", "nodes", "attempts", "backtracks", "max_depth", "solution")


def figures(result):
    return [getattr(result, it) for it in FIGURES]


def by_pairs(n):
    return [it for it in permutations(range(n)) if all(abs(it[a] - it[b]) != a - b for a in range(n) for b in range(a))]


@pytest.mark.parametrize("variant", queens.VARIANTS)
def test_every_variant_counts_and_lists(variant):
    sizes = range(1, 9 if variant == "brute-force" else 11)
    assert [queens.count(n, variant).solutions for n in sizes] == COUNTS[: len(sizes)]
    for n in range(1, 8):
        assert sorted(queens.solutions(n, variant)) == by_pairs(n)
    assert len(list(queens.solutions(7, variant, limit=5))) == 5
    assert [queens.solve(n, variant).status for n in (3, 6)] == ["exhausted", "solved"]


def test_node_counts():
    assert [queens.count(n, "brute-force").nodes for n in range(4, 9)] == [341, 3906, 55_987, 960_800, 19_173_961]
    assert [queens.count(8, it).nodes for it in ("pruned", "bitboard", "mirror")] == [2057, 2057, 1029]


@pytest.mark.parametrize("n", [4, 5, 9, 12, 13])
def test_breadth_first_counts_the_tree_of_its_readable_variant(n):
    assert figures(queens.count(n)) == figures(clew.count(Symmetric(n)))
    assert figures(queens.count(n, nodes=300)) == figures(clew.count(Symmetric(n), nodes=300))


def test_breadth_first_with_too_little_room(monkeypatch):
    monkeypatch.setattr(breadth, "ROOM", 40)
    assert figures(queens.count(12)) == figures(clew.count(Symmetric(12)))


def test_the_checker():
    assert [it for it in permutations(range(6)) if queens.is_valid(it, 6)] == by_pairs(6)
    assert not queens.is_valid((0, 0), 2)


def test_the_checker_of_arrays_agrees():
    every = list(product(range(-1, 5), repeat=4))
    assert are_valid(np.array(every), 4).tolist() == [queens.is_valid(it, 4) for it in every]


@pytest.mark.parametrize("before", [0, 20])
def test_a_listing_refuses_a_placement_with_an_attack(before):
    with pytest.raises(RuntimeError, match=r"\(0, 1, 2, 3\), which is no solution"):
        queens.Queens(4)._solutions_at(np.array([[1, 3, 0, 2]] * before + [[0, 1, 2, 3]]))


def test_buffered_paths_of_several_depths_keep_their_order():
    class OneByOne(Symmetric):
        """`_solutions_at` is not inherited."""

    assert list(clew.solutions(queens.problem(9, "symmetric"))) == list(clew.solutions(OneByOne(9), compiled=False))


def test_large_boards(cli):
    for n in (*range(4, 60), 1001):
        assert queens.solve(n, seed=n, nodes=10**6).status == "solved"
    assert queens.is_valid(json.loads(cli("queens", "solve", 1000, "--json").out)["solution"], 1000)
    assert queens.count(40, nodes=100).status == "node_limit"
    assert "1 to 31 for this variant" in cli("queens", "count", 40, "--variant", "bitboard", status=2).err
