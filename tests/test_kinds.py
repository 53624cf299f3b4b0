"""A new built-in problem is a package and one line, and a keyword is declared once."""

import ast
import csv
import json
import re
from dataclasses import fields

import pytest
from conftest import ROOT

import clew
from clew import study
from clew.methods.registry import METHODS
from clew.problems import registry
from clew.problems.kind import Column, Curve, Exhibit
from clew.running.request import FLAGS, KEYWORDS, UNIVERSAL, Request

PAIRINGS_OF_7 = 52  # OEIS A014552, with each reversal counted


@pytest.fixture
def toy(cli):
    registry.register("toy_kind")
    yield cli
    del registry.BUILT_IN["langford"]


def fields_of(printed):
    return json.loads(printed.out)


def test_it_is_in_the_help(toy):
    assert "Find Langford pairings." in toy("--help").out


@pytest.mark.parametrize("variant", ["smallest-first", "largest-first"])
def test_count(toy, variant):
    result = fields_of(toy("langford", "count", 7, "--variant", variant, "--json"))
    assert result["solutions"] == PAIRINGS_OF_7
    assert result["compiled"]


def test_solve(toy):
    assert fields_of(toy("langford", "solve", 3, "--json"))["solution"] == [1, 2, 0]


def test_no_solution(toy):
    assert fields_of(toy("langford", "solve", 5, "--json", status=1))["status"] == "exhausted"


def test_list(toy):
    assert toy("langford", "list", 3).out.splitlines() == ["(1, 2, 0)", "(2, 0, 1)"]


def test_estimate(toy):
    nodes = fields_of(toy("langford", "count", 7, "--json"))["nodes"]
    assert fields_of(toy("langford", "estimate", 7, "--json"))["nodes"] == pytest.approx(nodes, rel=0.3)


def test_a_method(toy):
    result = fields_of(toy("langford", "count", 7, "--method", "discrepancy", "--json"))
    assert result["solutions"] == PAIRINGS_OF_7


def test_workers_and_a_checkpoint(toy):
    command = ("langford", "count", 7, "--checkpoint", "saved", "--workers", 2, "--json")
    toy(*command, "--nodes", 500)
    assert fields_of(toy(*command))["solutions"] == PAIRINGS_OF_7


def test_bad_input(toy):
    assert toy("langford", "count", "seven", status=2).err == "clew: langford takes one whole number\n"


def test_variants(toy):
    assert "place the widest pair first" in toy("variants", "langford").out


def test_check(toy):
    assert fields_of(toy("check", "langford", 4, "--json"))["ok"]


def test_trace(toy, tmp_path):
    toy("trace", "langford", 3, "--out", "tree.html")
    assert "<html" in (tmp_path / "tree.html").read_text()


def test_growth(toy):
    nodes = fields_of(toy("langford", "count", 4, "--json"))["nodes"]
    assert re.search(rf"\b{nodes}\b", toy("growth", "langford", "3..4").out)


def test_study(toy, tmp_path):
    head = 'problem = "langford"\ngoal = "count"\ninstances = [7]\ntime = 9\n'
    (tmp_path / "study.toml").write_text(head + 'variants = ["smallest-first", "largest-first"]\n')
    toy("study", "run", "study.toml", "--workers", 1)
    records = study.read_records(tmp_path / "study.jsonl")
    assert {record["variant"]: record["solutions"] for record in records} == {
        "smallest-first": PAIRINGS_OF_7,
        "largest-first": PAIRINGS_OF_7,
    }


def test_a_wrong_solution_never_gets_out(toy, monkeypatch):
    monkeypatch.setattr("toy_kind.kind.Pairs.valid", lambda self, path: False)
    with pytest.raises(RuntimeError, match="which is no solution"):
        registry.find_kind("langford").search(3, None, "solve", {"compiled": False})


def test_the_caller_overrules_a_variant(toy):
    kind = registry.find_kind("langford")
    variant = kind.find("largest-first").child("always-compiled", compiled=True)
    assert not kind.search(3, variant, "count", {"compiled": False}).compiled


@pytest.mark.parametrize("package", ["study", "view", "cli", "terminal"])
def test_the_tools_know_no_problem_by_name(package):
    """import-linter keeps out imports. This keeps out comparisons with a name."""
    for path in (ROOT / "src" / "clew" / package).rglob("*.py"):
        constants = {node.value for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant)}
        assert constants & {"edge", "queens", "sudoku", "cover"} == set(), path


def test_each_keyword_is_a_field_of_a_request():
    assert {field.name for field in fields(Request)} - {"goal", "weighted", "improved"} == KEYWORDS


def test_each_keyword_is_taken_by_a_method():
    assert UNIVERSAL.union(*(method.takes for method in METHODS.values())) == KEYWORDS


@pytest.mark.parametrize("keyword", sorted(KEYWORDS))
def test_each_keyword_is_in_the_manual(keyword):
    assert f"`{keyword}`" in (ROOT / "docs" / "reference" / "searching.md").read_text()


def test_each_flag_is_offered_for_classes(cli):
    assert set(re.findall(r"--(\w+)", cli("run", "--help").out)) >= FLAGS.keys()


def test_an_unknown_keyword():
    with pytest.raises(TypeError, match="unknown keyword 'node'"):
        clew.count(None, node=5)


def test_a_kind_declares_what_its_reports_show(toy, tmp_path, monkeypatch):
    kind = registry.find_kind("langford")
    declared = {
        "record": lambda result: {"first_place": result.solution[0], "rounds": [[1, 2], [4, 3]]},
        "exhibit": lambda records: Exhibit(3, 3, "3", "<svg></svg>", None),
        "columns": (Column("first_place"),),
        "curves": (Curve("rounds", "round", "Score by round"),),
        "exhibit_title": "Best rows",
    }
    for name, value in declared.items():
        monkeypatch.setattr(kind, name, value)
    interpreted = kind.find("smallest-first").child("interpreted", compiled=False)
    study.run(study.Study("langford", [3], [interpreted], nodes=99), "a.jsonl")
    _, page, _, runs = (path.read_text() for path in study.report("a.jsonl", tmp_path))
    assert next(csv.DictReader(runs.splitlines()))["first_place"] == "1"
    assert "<h2>Score by round</h2>" in page
    assert "<h2>Best rows</h2>" in page
