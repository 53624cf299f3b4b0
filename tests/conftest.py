import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from measure import PUZZLES

ROOT = Path(__file__).parents[1]
# Chromium would start a process for these with every window, which doubles the cost of a page's test.
WINDOW_PARTS = (
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIReloadButton", "InitialWebUI"),
    *("PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
)

settings.register_profile(
    "clew", derandomize=True, deadline=None, database=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.load_profile("clew")


@pytest.fixture(scope="session", autouse=True)
def cold_cache(tmp_path_factory):
    """One new compile cache for the whole run, shared by parallel workers."""
    base = tmp_path_factory.getbasetemp()
    os.environ["CLEW_CACHE_DIR"] = str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache")


@pytest.fixture(scope="session", autouse=True)
def ctrl_c_works():
    """A shell starts background jobs with Ctrl-C ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def published(kind):
    """These tests need more than the benchmarks' puzzles: a collection with samples of each file format."""
    if not (PUZZLES / "edge" / "formats").is_dir():
        pytest.skip(f"the public puzzles belong to others, and {PUZZLES} lacks the full collection (see CLEW_PUZZLES)")
    return PUZZLES / kind


@pytest.fixture(scope="session")
def edge_data():
    return published("edge")


@pytest.fixture(scope="session")
def sudoku_data():
    return published("sudoku")


@pytest.fixture(scope="session")
def cover_data():
    return published("cover")


@pytest.fixture(scope="session")
def graph_data():
    return published("graphs")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[f"--disable-features={','.join(WINDOW_PARTS)}"])


@pytest.fixture
def tab(browser):
    """A page that may raise no error, and load nothing but its own file."""
    context = browser.new_context()
    page, faults = context.new_page(), []
    page.set_default_timeout(20_000)
    page.on("pageerror", faults.append)
    page.on("request", lambda it: it.url.startswith(("file:", "data:")) or faults.append(it.url))
    yield page
    context.close()
    assert not faults


@pytest.fixture(params=[True, False], ids=["compiled", "interpreted"])
def compiled(request):
    return request.param


@pytest.fixture
def python(tmp_path):
    def run(*arguments, stdin="", status=0, **variables):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | {name: str(it) for name, it in variables.items()},
            timeout=200,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, and returns what it printed."""
    from clew.cli.main import main

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["clew", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.out + printed.err
        return printed

    return run
