"""What a notebook shows for each kind of result."""

import base64
import html
import math
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from knapsack import Knapsack

import clew
from clew.problems import edge, queens, sudoku

MARKUP = '<img src=x onerror="alert(1)">'


def text_of(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def rows_of(value):
    return {
        text_of(name): text_of(cells) for name, cells in re.findall("(?s)<tr>(.*?</th>)(.*?)</tr>", value._repr_html_())
    }


def title_of(value):
    return text_of(re.search("<b>.*?</b>", value._repr_html_())[0])


def pictures_of(value):
    addresses = re.findall('src="data:image/svg\\+xml;base64,([^"]*)"', value._repr_html_())
    return [ElementTree.fromstring(base64.b64decode(address)) for address in addresses]


def letters_of(picture):
    return "".join(element.text for element in picture.findall("{*}text"))


@pytest.fixture(scope="module")
def result():
    return clew.count(queens.Queens(8), compiled=False)


def test_counts_are_exact_and_times_are_rounded(result):
    rows = rows_of(replace(result, seconds=0.123456789, compile_seconds=7321.5))
    assert rows["nodes"] == "2,057"
    assert rows["solution"] == "(0, 4, 7, 5, 2, 6, 1, 3)"
    assert rows["seconds"] == "0.12 s"
    assert rows["compile_seconds"] == "2 hours"
    assert "cost" not in rows


@pytest.mark.parametrize(
    ("cost", "shown"),
    [
        (0.1 + 0.2, "0.3"),
        (np.float64(1234567.891), "about 1,234,568"),
        (0.9999999, "about 1"),
        (99996 * 10**37, "about 1.000e+42"),
        (2**64, "18,446,744,073,709,551,616"),
        pytest.param(10**5000, "about 1.000e+5000", id="huge"),
        (math.inf, "inf"),
    ],
)
def test_a_cost(result, cost, shown):
    assert rows_of(replace(result, cost=cost))["cost"] == shown
    assert title_of(replace(result, cost=cost)) == f"Finished: best cost {shown}."


def test_an_answer_is_not_rounded():
    assert rows_of(clew.run(lambda: 123456.75, compiled=False))["value"] == "123456.75"


def test_the_title_claims_no_more_than_was_proved(result):
    sack = Knapsack([60, 100, 120], [10, 20, 30], 50)
    assert title_of(result) == "Finished: 92 solutions."
    stopped = clew.count(queens.Queens(8), nodes=120, compiled=False)
    assert title_of(stopped) == "Stopped at the node limit: 1 solution so far."
    assert title_of(clew.maximize(sack, compiled=False)) == "Finished: best cost 220."
    assert title_of(clew.maximize(sack, limit=1, compiled=False)) == "Stopped: best cost 160 so far."
    assert title_of(clew.solve(queens.Queens(8), compiled=False)) == "Found 1 solution, and looked no further."


def test_the_title_of_an_edge_result():
    puzzle, _ = edge.generate(4)
    short = edge.solve(puzzle, "naive-clean", nodes=3, compiled=False)
    assert title_of(short) == "Stopped at the node limit: 0 solutions, best score 1 of 24 so far."
    fixed = edge.count(edge.generate(3)[0], "naive-clean", fix_corner=True, compiled=False)
    assert title_of(fixed).endswith("with a corner fixed, each of which stands for 4.")


def test_a_call_shows_its_value_and_no_count_of_solutions():
    def countdown(n):
        return [n, *countdown(n - 1)] if n else []

    call = clew.run(countdown, 100, compiled=False)
    assert title_of(call) == "The function returned."
    assert rows_of(call)["value"].endswith("78, 77, ...]")
    assert "solutions" not in rows_of(call)
    assert title_of(clew.run(countdown, 100, nodes=5, compiled=False)) == "Stopped at the node limit."


def test_an_estimate_is_rounded_in_a_notebook_and_at_the_prompt():
    guess = clew.Estimate(
        nodes=27_412_345.678,
        nodes_range=(26_123_456.7, 28_765_432.1),
        solutions=0.0,
        solutions_range=(0.0, math.inf),
        seconds=1234.5678,
        seconds_range=(1000.123, 9000.456),
        probes=3000,
        repeats=20,
        ignores_bound=True,
    )
    figures = {
        "nodes": "about 27,400,000 (26,100,000 to 28,800,000)",
        "solutions": "0 by the probes, but perhaps far more: no probe found one",
        "time": "about 21 min (17 min to 2.5 hours)",
    }
    assert rows_of(guess) == figures
    assert "ignores bound" in guess._repr_html_()
    assert repr(guess) == f"<Estimate: {'; '.join(f'{name} {words}' for name, words in figures.items())}>"


def test_a_report_has_a_row_for_each_check():
    def forgetful(left, used):
        for item in range(2):
            if left and item not in used:
                used.add(item)
                forgetful(left - 1, used)

    report = clew.check(forgetful, 2, set(), compiled=False)
    assert title_of(report) == "forgetful has a fault."
    assert rows_of(report) == {finding.check: finding.verdict + finding.message for finding in report.findings}
    assert rows_of(report)["undo"].startswith("fault")


def test_an_edge_result_draws_its_board_once():
    puzzle, _ = edge.generate(3)
    solved = edge.solve(puzzle, "naive-clean", compiled=False)
    (picture,) = pictures_of(solved)
    assert picture.findtext("{*}title").endswith("12 of 12")
    assert text_of(solved.board._repr_html_()).endswith("3x3, 9 placed, score 12 of 12")


def test_a_sudoku_draws_its_digits_and_marks():
    puzzle = sudoku.as_grid("..3..3.1.4..2...")
    assert letters_of(*pictures_of(puzzle)) == "33142"
    assert letters_of(*pictures_of(sudoku.solve(puzzle, "reading-order", compiled=False))) == "1234432134122143"
    marked = sudoku.as_grid([[{1, 2}, 0, 0, 0], *[[0] * 4] * 3])
    assert letters_of(*pictures_of(marked)) == "12" + "1234" * 15


def test_a_users_text_stays_text(result):
    board = replace(edge.generate(3)[1], name=MARKUP)
    finding = clew.checking.report.Finding("undo", "fault", MARKUP)
    for value in (replace(result, solution=MARKUP), board, clew.Report(MARKUP, (finding,), result)):
        assert "<img src=x" not in value._repr_html_()
        assert MARKUP in text_of(value._repr_html_())
