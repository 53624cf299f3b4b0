import csv
import json
import signal
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from conftest import ROOT

import clew
from clew import study
from clew.methods.student import t_quantile
from clew.problems import edge
from clew.problems.edge.drawing.svg import board_svg
from clew.study.analysis import paired_difference

STUDY = """\
name = "small"
nodes = 3000
seeds = [1, 2]
instances = ["p*.json", { width = 7, seed = 5, pins = 1 }]
variants = ["naive-codegen", "shuffled"]

[[variant]]
name = "shuffled"
parent = "naive-codegen"
values = "random"
"""

USER_PROBLEM = """\
import os
import clew

class Strings(clew.Problem):
    def __init__(self, length, letters=2, key=lambda it: it):
        if length == 13: os._exit(7)
        if length < 0: raise ValueError("no such length")
        self.length, self.letters = length, letters
    def options(self, depth): return range(self.letters)
    def choose(self, depth, option): pass
    def complete(self, depth): return depth == self.length
"""


@pytest.fixture
def study_file(tmp_path):
    for seed in range(2):
        edge.write(edge.generate(8, seed=seed)[0], tmp_path / f"p{seed}.json")
    (tmp_path / "study.toml").write_text(STUDY)
    return tmp_path / "study.toml"


def outcomes(records):
    return sorted((it["variant"], it["instance"], it["seed"], it["nodes"], it["score"], it["url"]) for it in records)


def test_a_study_records_what_single_runs_give(study_file, tmp_path):
    plan = study.load(study_file)
    records = study.run(plan, tmp_path / "a.jsonl", workers=2)
    assert len(records) == 12
    assert outcomes(study.read_records(tmp_path / "a.jsonl")) == outcomes(records)
    puzzles = dict(plan.instances)
    for record in records:
        alone = edge.solve(
            puzzles[record["instance"]], plan.catalogue[record["variant"]], nodes=3000, seed=record["seed"]
        )
        assert (record["attempts"], record["url"]) == (alone.attempts, alone.url)
        assert edge.read_board(record["url"]).score == record["score"] == record["curve"][-1][1]
        assert (record["version"], record["machine"]["clew"]) == (1, clew.__version__)


@pytest.mark.parametrize("cut", [1, 2, 30, 1500])
def test_a_file_cut_anywhere_is_resumed(study_file, tmp_path, cut):
    results, plan, ran = tmp_path / "a.jsonl", study.load(study_file), []
    whole = study.run(plan, results)
    kept = b"".join(results.read_bytes().splitlines(keepends=True)[:5])[:-cut]
    results.write_bytes(kept)
    before = len(study.read_records(results))
    again = study.run(plan, results, progress=lambda done, total, record: ran.append(record))
    assert (outcomes(again), len(ran) - 1) == (outcomes(whole), 12 - before)
    assert len([json.loads(it) for it in results.read_text().splitlines()]) == 12


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_killed_study_goes_on_where_it_was(study_file, tmp_path, cli, stop, status):
    study_file.write_text(STUDY.replace("nodes = 3000", "time = 0.15"))
    command = [sys.executable, "-m", "clew", "study", "run", study_file, "--workers", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("[1/12]")
        process.send_signal(stop)
        assert "Traceback" not in process.communicate(timeout=60)[1]  # which also waits for the worker to end
    assert process.returncode == status
    first = (tmp_path / "study.jsonl").read_text().splitlines()[0]
    assert "already done" in cli("study", "run", study_file).err
    lines = (tmp_path / "study.jsonl").read_text().splitlines()
    assert (len(lines), lines[0]) == (12, first)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3000", "3001", "another budget"),
        ('"random"', '"rare"', "other settings"),
        ("pins = 1", "pins = 2", "another instance"),
    ],
)
def test_results_of_another_study_are_left_alone(study_file, tmp_path, old, new, message):
    results = tmp_path / "a.jsonl"
    study.run(study.load(study_file), results)
    before = results.read_bytes()
    study_file.write_text(STUDY.replace(old, new))
    with pytest.raises(clew.InputError, match=message):
        study.run(study.load(study_file), results)
    assert results.read_bytes() == before


def test_zeros_that_a_power_cut_left_are_dropped(study_file, tmp_path):
    study.run(plan := study.load(study_file), results := tmp_path / "a.jsonl")
    whole = results.read_bytes()
    results.write_bytes(whole + b"\0" * 9)
    study.run(plan, results)
    assert results.read_bytes() == whole


def test_a_file_that_holds_no_results_is_left_alone(study_file, tmp_path):
    (tmp_path / "notes").write_text("my notes")
    with pytest.raises(clew.InputError, match="notes, line 1: this is not a record"):
        study.run(study.load(study_file), tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "my notes"


def test_a_users_problem_with_runs_that_fail_and_crash(tmp_path, cli):
    (tmp_path / "strings.py").write_text(USER_PROBLEM)
    (tmp_path / "s.toml").write_text(
        'problem = "strings.py:Strings"\ngoal = "count"\nnodes = 1e6\ninstances = [13, -1, 2, 3]\n'
        '[[variant]]\nname = "three"\nparent = "default"\nletters = 3\n'
    )
    assert cli("study", "run", "s.toml").out == "8 runs in s.jsonl, of which 4 failed\n"
    records = {(it["variant"], it["instance"]): it for it in study.read_records(tmp_path / "s.jsonl")}
    assert [records[name, "3"]["solutions"] for name in ("default", "three")] == [8, 27]
    assert "exit code 7" in records["three", "13"]["error"]
    assert records["three", "-1"]["error"] == "ValueError: no such length"
    cli("study", "report", "s.toml")
    text = (tmp_path / "s-report" / "report.md").read_text()
    assert "| three | letters = 3 (from default) | 2, 2 failed | 2 | 26.5 | 13 | 40 | +15.5 (" in text
    assert "no such length" in text
    assert "  three" in cli("variants", "strings.py:Strings", "--variants", "s.toml").out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("nodes = 3000", "", "needs a budget"),
        ("nodes = 3000", "nodes = 3000 3", "line 2: not valid TOML"),
        ("nodes = 3000", 'time = "long"', "line 2: time must be"),
        ('"shuffled"]', '["auto"]]', "line 5: there is no variant"),
        ('["naive-codegen", "shuffled"]', "[]", "line 5: .*at least one variant"),
        ("seeds", "sedes", "line 3: there is no key 'sedes'"),
        ("[1, 2]", "1000000000000", "the limit is 100,000"),
        ("p*.json", "q*.json", r"line 4: .*q\*.json: No such file"),
        ("width", "wdith", "line 4: this instance: missing"),
        ('"shuffled"]', '"shufled"]', "line 5: .*Did you mean shuffled"),
        ('values = "random"', 'values = "random"\norder = "comb"', "line 7: .*in one setting"),
        ('"naive-codegen"\nvalues = "random"', '"mrv-fc"\nbreaks = "blackwood"', "line 7: .*unsound"),
        ('name = "shuffled"', 'name = "mrv-fc"', "line 7: there are two variants named mrv-fc"),
    ],
)
def test_bad_study_files(study_file, old, new, message):
    study_file.write_text(STUDY.replace(old, new))
    with pytest.raises(clew.InputError, match=f"study.toml.*{message}"):
        study.load(study_file)


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.names, self.links = set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.names.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]


def test_users_text_stays_text_in_reports(tmp_path):
    text = '=1|<script>alert("x")</script>'
    puzzle = edge.Puzzle(8, 8, edge.generate(8)[0].tiles, name=text)
    mine = edge.VARIANTS["naive-codegen"].child("mine", text, family=text, values="rare")
    plan = study.Study(
        "edge", [puzzle, {"width": 6, "inner_colours": 30}], ["naive-codegen", mine], nodes=500, name=text
    )
    study.run(plan, tmp_path / "a.jsonl")
    markdown, page, summary, runs = (it.read_text() for it in study.report(tmp_path / "a.jsonl", tmp_path / "out"))
    tags = Tags(page)
    assert "svg" in tags.names
    assert "script" not in tags.names | Tags(markdown.replace("\\<", "")).names
    assert all(it.startswith(("https://e2.bucas.name/#puzzle=", "data:")) and "<" not in it for it in tags.links)
    assert next(csv.DictReader(runs.splitlines()))["instance"] == f"'{text}"
    assert list(csv.DictReader(summary.splitlines()))[1]["change"] == f"'{text}"


@pytest.mark.parametrize(
    ("freedom", "t"), [(1, 12.706), (2, 4.303), (3, 3.182), (9, 2.262), (30, 2.042), (1000, 1.962)]
)
def test_t_quantiles_match_the_tables(freedom, t):
    assert t_quantile(freedom) == pytest.approx(t, abs=1e-3)


def test_repeated_seeds_do_not_narrow_the_interval():
    def runs(scores, seeds):
        return [{"instance": i, "seed": seed, "score": it} for i, it in enumerate(scores) for seed in range(seeds)]

    once, often = (paired_difference(runs([11, 22, 33, 9], it), runs([10, 20, 30], it), "score") for it in (1, 20))
    assert once == often
    assert (once.mean, once.margin, once.samples) == (2, pytest.approx(4.303 / 3**0.5, abs=1e-3), 3)


def test_a_run_that_was_cut_off_is_not_taken_for_a_cheap_one(tmp_path):
    study.run(study.Study("queens", [16], goal="count", nodes=1000), tmp_path / "a.jsonl")
    row = study.report(tmp_path / "a.jsonl", tmp_path)[0].read_text().splitlines()[-1].split(" | ")
    assert row[2:8] == ["1", "0", "at least 1,000.0", "cut off", "cut off", ""]


def test_a_mended_variant_is_run_again(study_file, tmp_path):
    study_file.write_text(STUDY.replace('values = "random"', "order = [99]").replace("small", "a → b"))
    assert sum(it["status"] == "failed" for it in study.run(study.load(study_file), tmp_path / "a.jsonl")) == 6
    assert study.load(study_file).name == "a → b"
    study_file.write_text(STUDY)
    assert all(it["status"] == "node_limit" for it in study.run(study.load(study_file), tmp_path / "a.jsonl"))


def test_variants_are_listed_under_their_parents(cli):
    assert "\n  spiral-in " in (text := cli("variants", "edge").out)
    assert "\n    spiral-out " in text
    listed = json.loads(cli("variants", "edge", "--json").out)["variants"]
    assert {it["name"]: it["parent"] for it in listed}["mrv-gacolor"] == "mrv-ac3"


def test_the_example_study_loads():
    assert len(study.load(ROOT / "examples" / "study.toml").jobs()) >= 60


def test_a_drawing_marks_each_break_and_pin(cli, tmp_path):
    puzzle, solution = edge.generate(5, pins=2)
    codes = list(solution.placements)
    codes[6], codes[18], codes[24] = codes[18], codes[6], -1
    board = edge.Board.of(puzzle, codes)
    marks = [it.get("class") for it in ElementTree.fromstring(board_svg(board))]
    assert (marks.count("break"), marks.count("pin")) == (board.breaks, 2)
    edge.write(board, tmp_path / "board.json")
    drawing = "".join(cli("edge", "show", "board.json").out.splitlines()[:-2])
    assert (drawing.count("|") + drawing.count("--"), drawing.count("@")) == (board.breaks, 2)
    assert board.breaks > 3


def reported(tmp_path, goal, costs, metric=None):
    """The report's four texts. `costs` has each variant's, by instance, and "base" is the parent of the rest."""
    same = {"version": 1, "study": "costs", "problem": "mine.py:Mine", "goal": goal, "budget": {"nodes": 9}, "seed": 0}
    same |= {"family": "all", "status": "node_limit", "solutions": 1, "nodes": 9, "max_depth": 1, "seconds": 1}
    records = [
        same | {"variant": name, "parent": None if name == "base" else "base", "instance": str(place), "cost": cost}
        for name, by_instance in costs.items()
        for place, cost in enumerate(by_instance)
    ]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return [path.read_text() for path in study.report(tmp_path / "a.jsonl", tmp_path, metric)]


def last_summary(*arguments):
    return list(csv.DictReader(reported(*arguments)[2].splitlines()))[-1]


@pytest.mark.parametrize(
    ("goal", "best", "worst", "word"), [("minimize", "-2", "6", "lower"), ("maximize", "6", "-2", "higher")]
)
def test_the_goal_says_which_cost_is_better(tmp_path, goal, best, worst, word):
    costs = {"base": [1, 7], "child": [-2, 6]}
    row = last_summary(tmp_path, goal, costs)
    assert row["metric"] == "cost"
    assert row["best"] == best
    assert row["worst"] == worst
    assert row["difference"] == "-2.0"
    assert f"cost, and {word} is better" in reported(tmp_path, goal, costs)[0]


def test_the_cost_of_an_unfinished_run_is_no_lower_bound(tmp_path):
    assert "at least" not in reported(tmp_path, "minimize", {"base": [3]})[0]


@pytest.mark.parametrize("goal", ["minimize", "maximize"])
def test_a_run_with_no_solution_never_helps_its_variant(tmp_path, goal):
    costs = {"base": [5, 90], "child": [4, None]}
    row = last_summary(tmp_path, goal, costs)
    assert row["best"] == "4"
    assert row["mean"] == ""
    assert row["worst"] == ""
    assert row["difference"] == ""
    markdown, page, *_ = reported(tmp_path, goal, costs)
    assert "| no solution in 1 of 2 | 4 | no solution |" in markdown
    assert "<title>child: 4 " not in page


def test_an_instance_that_neither_solves_is_not_paired(tmp_path):
    assert last_summary(tmp_path, "minimize", {"base": [5, None], "child": [4, None]})["difference"] == "-1"


def test_a_study_with_no_solution_at_all_has_a_report(tmp_path):
    assert last_summary(tmp_path, "minimize", {"base": [None], "child": [None]})["best"] == ""


@pytest.mark.parametrize("cost", [[1, 2], float("inf"), float("nan"), 10**400], ids=["pair", "inf", "nan", "huge"])
def test_costs_that_have_no_mean_are_reported_by_nodes(tmp_path, cost):
    assert last_summary(tmp_path, "minimize", {"base": [1, cost]})["metric"] == "nodes"


def test_only_an_optimiser_has_a_cost(tmp_path):
    with pytest.raises(clew.InputError, match="one of solutions, max_depth, nodes, seconds, not 'cost'"):
        reported(tmp_path, "count", {"base": [None]}, "cost")


def test_an_optimisers_study_from_run_to_report(tmp_path, cli):
    (tmp_path / "strings.py").write_text(USER_PROBLEM + "    def cost(self, depth): return depth\n")
    interpreted = study.variants_of("strings.py:Strings")["default"].child("interpreted", compiled=False)
    study.run(study.Study("strings.py:Strings", [2, 3], [interpreted], goal="maximize", nodes=99), "a.jsonl")
    cli("study", "report", "a.jsonl", "--metric", "cost")
    assert "| 2.5 | 3 | 2 |" in (tmp_path / "a-report" / "report.md").read_text()


def test_the_columns_of_runs_are_those_of_the_release(tmp_path):
    assert reported(tmp_path, "minimize", {"base": [1]})[3].splitlines()[0] == (
        "variant,family,instance,seed,status,score,cost,breaks,solutions,nodes,attempts,backtracks,max_depth,"
        "depth_at_stop,seconds,compile_seconds,url,error"
    )


def test_the_best_boards_of_a_stored_study(tmp_path):
    markdown, page, *_ = study.report(ROOT / "tests" / "stored" / "0.1.0" / "study.jsonl", tmp_path)
    assert "## Best boards" in markdown.read_text()
    assert "<h2>Best boards</h2>" in page.read_text()


def test_an_edit_to_the_studys_own_class_is_named_as_the_cause(cli, tmp_path):
    source = (ROOT / "examples" / "queens.py").read_text()
    (tmp_path / "own.py").write_text(source)
    (tmp_path / "own.toml").write_text('problem = "own.py:Queens"\ninstances = [4]\nnodes = 100')
    cli("study", "run", "own.toml", "--workers", 1)
    (tmp_path / "own.py").write_text(source + "LIMIT = 1\n")
    assert "an earlier version of own.py:Queens" in cli("study", "run", "own.toml", "--workers", 1, status=2).err
