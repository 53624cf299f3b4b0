import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from queens import Queens
from trees import timeless, trees, walk

import clew
from clew.methods.restarts import luby
from clew.problems.queens import is_valid


def test_luby():
    assert [luby(it) for it in range(1, 16)] == [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]


@settings(max_examples=40)
@given(trees, st.sampled_from([None, 1, 2]), st.integers(0, 9))
def test_restarts_find_a_solution_exactly_when_there_is_one(tree, opening, seed):
    expected = walk(tree)
    result = clew.solve(tree, restarts=4, opening=opening, seed=seed, compiled=False)
    assert result.status == ("solved" if expected.found else "exhausted")
    assert result.solution in expected.found if expected.found else result.score == expected.score


@pytest.mark.parametrize("opening", [None, 2])
def test_restarts_prove_that_there_is_no_solution(opening, compiled):
    assert clew.solve(Queens(3), restarts=2, opening=opening, compiled=compiled).status == "exhausted"


def test_restarts_escape_a_barren_subtree():
    assert clew.solve(Queens(30), nodes=200_000).status == "node_limit"
    assert is_valid(clew.solve(Queens(30), restarts=1000, nodes=200_000).solution, 30)


@pytest.mark.parametrize("opening", [None, 3])
def test_restarts_are_seeded_and_keep_to_the_node_limit(opening):
    def run(seed, **keywords):
        return timeless(clew.solve(Queens(12), restarts=5, opening=opening, seed=seed, **keywords))

    assert run(1, compiled=True) == run(1, compiled=False) != run(2)
    assert [run(1, nodes=it)["nodes"] for it in range(1, 13)] == list(range(1, 13))


def test_restarts_refuse_to_count():
    with pytest.raises(clew.InputError, match="only for the first"):
        clew.solve(Queens(8), restarts=100, limit=5)
