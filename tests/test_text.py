"""Bytes become text in one way for every reader, within stated limits."""

import json
import sys

import pytest
from conftest import ROOT
from hypothesis import example, given, settings
from hypothesis import strategies as st

import clew
from clew import files, study
from clew.problems import edge, queens
from clew.text import stable_repr

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"))
CAPPED = """
import resource, sys
from clew.cli.main import main
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
main()
"""
READERS = [
    "cover count",
    "sudoku count",
    "edge count",
    "edge score",
    "study run",
    "study report",
    "run",
    "queens count 4 --checkpoint",
]


def by_lines(path, longest=10**6):
    return b"\n".join(line for lines in files.read_lines(path, longest) for line in lines).decode()


@given(texts, st.integers(1, 9))
@example("★ ●\n★ ●\n", 4)
@example("| \x1b[1mcovers\x1b[0m \np q r\n", 5)
@settings(max_examples=300)
def test_valid_utf_8_is_read_as_utf_8(tmp_path, monkeypatch, text, chunk):
    monkeypatch.setattr(files, "CHUNK", chunk)
    (tmp_path / "file").write_bytes(text.encode())
    assert clew.read_text(tmp_path / "file") == text
    assert by_lines(tmp_path / "file") == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@given(texts, st.sampled_from(["\n", "\r\n", "\r"]))
def test_other_forms_of_unicode(tmp_path, encoding, text, newline):
    text = f"A title\n{text}"
    (tmp_path / "file").write_text(text, encoding, newline=newline)
    assert clew.read_text(tmp_path / "file") == text
    assert by_lines(tmp_path / "file") == text


def test_windows_text(tmp_path):
    text = "a\n" * 2**20 + "“Très” dur: 5 €\né è\n"
    (tmp_path / "file").write_text(text, "cp1252")
    assert clew.read_text(tmp_path / "file") == text
    assert by_lines(tmp_path / "file") == text


def test_named_encodings(tmp_path):
    for encoding in ("shift_jis", "utf_8"):
        (tmp_path / "file").write_text("数独\r\n", encoding, newline="")
        assert clew.read_text(tmp_path / "file", encodings=["shift_jis", "utf_8"]) == "数独\n"
    with pytest.raises(clew.InputError, match="not a text file in ascii"):
        clew.read_text(tmp_path / "file", encodings=["ascii"])


def test_a_long_line_is_cut_and_keeps_its_place(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "CHUNK", 16)
    (tmp_path / "file").write_text("a\n" + "b" * 1000 + "\nc")
    first, long, last = by_lines(tmp_path / "file", 20).split("\n")
    assert (first, last) == ("a", "c")
    assert 20 < len(long) < 50


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's cap on memory, and a sparse file")
@pytest.mark.parametrize("command", READERS)
def test_a_gigabyte_of_zeros_is_refused_under_a_cap_on_memory(python, tmp_path, command):
    with open(tmp_path / "big.py", "wb") as file:
        file.truncate(10**9)
    done = python("-c", CAPPED, *command.split(), "big.py", status=2, OPENBLAS_NUM_THREADS=1)
    [message] = done.stderr.splitlines()
    assert "larger than the limit" in message or "not a text file" in message


def test_an_endless_record_is_refused_at_its_limit(tmp_path):
    (tmp_path / "runs").write_text('{"version": ' + "1" * 2**24)
    with pytest.raises(clew.InputError, match="line 1: the line is longer than the limit of 8 MiB"):
        study.read_records(tmp_path / "runs")


@pytest.mark.parametrize("levels", [101, 100_000])
@pytest.mark.parametrize(
    ("read", "form"),
    [
        (study.read_records, '{"version": 1, "curve": %s}'),
        (study.load, "instances = %s"),
        (edge.read_puzzle, '{"pieces": %s}'),
        (lambda it: queens.count(4, checkpoint=it), '{"format": "clew checkpoint", "path": %s}'),
    ],
)
def test_deep_nesting_is_refused(tmp_path, read, form, levels):
    (tmp_path / "file").write_text(form % ("[" * levels + "]" * levels))
    with pytest.raises(clew.InputError, match="the limit of 100 levels"):
        read(tmp_path / "file")


@pytest.mark.parametrize("form", ["%s = 1", "[%s]", "instances = [{ %s = 1 }]"])
def test_a_long_dotted_key_is_refused(tmp_path, form):
    (tmp_path / "file").write_text("nodes = 5\n" + form % ".".join(["a", '"b"'] * 100_000))
    with pytest.raises(clew.InputError, match=r"line 2: .* the limit of 100 levels"):
        study.load(tmp_path / "file")


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("cover count", "a\n%s"),
        ("cover count", "a %s\na"),
        ("study run", 'variants = ["%s"]\nnodes = 1'),
        ("edge count", json.dumps({"width": "%s", "height": 1, "pieces": []})),
    ],
)
def test_a_huge_name_is_cut_short(cli, tmp_path, command, text):
    (tmp_path / "file").write_text(text % ("n" * 500_000))
    printed = cli(*command.split(), "file", status=0 if text.startswith("a %") else 2).err
    assert "nnnn" in printed
    assert len(printed) < 2100


def test_addresses_are_dropped_in_either_case():
    class OnWindows:
        def __repr__(self):
            return "<Move object at 0x000001F4A2B3C9D0>"

    assert stable_repr(OnWindows()) == "<Move object>"


def test_a_graph_with_weights_on_its_vertices(cli, tmp_path):
    (tmp_path / "graph").write_text("p edge 3 2\nn 1 5\nn 2 7\ne 1 2\ne 2 3\n")
    assert "cost 2, proved optimal" in cli("run", ROOT / "examples" / "colouring.py", "graph", "--minimize").out


def test_a_record_with_an_endless_time_is_refused(tmp_path):
    record = json.loads((ROOT / "tests" / "stored" / "0.1.0" / "study.jsonl").read_text().splitlines()[0])
    (tmp_path / "runs").write_text(json.dumps(record | {"seconds": float("inf")}) + "\n")
    with pytest.raises(clew.InputError, match='line 1: this record\'s "seconds" is inf'):
        study.report(tmp_path / "runs", tmp_path / "report")
