"""The manual's examples run, and its links lead somewhere. CONTRIBUTING.md says what each kind of block means."""

import doctest
import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
CLUSTERS = ROOT / "docs" / "how-to" / "clusters.md"
ENVIRONMENT = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
PUBLIC = [
    "clew",
    "clew.study",
    *(f"clew.problems.{it}" for it in ("queens", "combinatorics", "cover", "sudoku", "edge")),
]

pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page):
    return re.findall(r"(?ms)^```(.*?)\n(.*?)^```", page.read_text())


def run_commands(block, cli):
    assert block.startswith("$ ")
    for command, expected in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
        status = 1 if command.endswith("# exits with 1") else 0
        program, *arguments = shlex.split(command, comments=True)
        if program == "clew" and "2>&1" not in arguments:  # in this process, which is far quicker
            printed = cli(*arguments, status=status).out
        else:
            environment = os.environ | ENVIRONMENT | {"PYTHONUNBUFFERED": "1"}
            done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, text=True, env=environment)
            assert done.returncode == status, done.stdout
            printed = done.stdout
        assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), f"{command}\n{printed}"


def run_doctest(block, names, page):
    assert block.startswith(">>> ")
    examples = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
    examples.globs = names  # later blocks use what this one defines
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples, clear_globs=False).failed == 0


def named_file(block):
    return Path(re.match(r"# (\w+\.\w+)\n", block)[1])


def apply_diff(block):
    file, lines = named_file(block), block.splitlines(keepends=True)[1:]
    old, new = ("".join(line[1:] or "\n" for line in lines if line[0] != sign) for sign in "+-")
    assert file.read_text().count(old) == 1
    file.write_text(file.read_text().replace(old, new))


@pages
def test_examples(page, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("clew.checking.SECONDS", 100)  # so that a check's verdict doesn't depend on the machine's load
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # an edit within the same second would go unnoticed
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    names, found = {"__name__": "manual"}, blocks(page)
    for index, (language, block) in enumerate(found):
        if language == "pycon":
            run_doctest(block, names, page)
        elif language == "console":
            run_commands(block, cli)
        elif language in ("python", "toml"):
            file = named_file(block)
            assert any(file.stem in later for _, later in found[index + 1 :]), f"nothing uses {file}"
            file.write_text(block)
            importlib.invalidate_caches()
        elif language == "diff":
            apply_diff(block)
        elif language == "sh" and not (page == CLUSTERS and "dask" in block):  # test_cluster.py runs those
            assert re.fullmatch(
                r"((make|pip install|\. \.venv/bin/activate|\.venv/bin/python benchmarks/).*\n)+", block
            )
        else:
            assert language in ("sh", "{eval-rst}"), f"no test runs a block of {language!r}"


@pages
def test_what_a_page_says_to_run_exists(page):
    text = page.read_text()
    for target in re.findall(r"(?m)(?:^|`)make ([\w-]+)(?=`|$|  )", text):
        assert f"\n{target}:" in (ROOT / "Makefile").read_text()
    for extras in re.findall(r"pip install '\.\[(.*?)\]'", text):
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        assert set(extras.split(",")) <= project["optional-dependencies"].keys()
    for path in re.findall(r"\b(?:benchmarks|tests|examples)/[\w/]+\.py\b", text):
        assert (ROOT / path).exists()


@pages
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings]


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_is_in_the_reference(module):
    listed = re.findall(r":: ([\w.]+)", (ROOT / "docs" / "reference" / "api.md").read_text())
    names = set(importlib.import_module(module).__all__) - {"VARIANTS"}  # the module's docstring describes those
    assert {f"{module}.{name}" for name in names} <= set(listed)
