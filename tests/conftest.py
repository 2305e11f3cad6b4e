import csv
import importlib
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from clsi.commands import cli

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLSI_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("CLSI_LANG", "en")
        yield


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("CLSI_SHARED", ROOT.parent / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("the public data is not in ../shared or CLSI_SHARED")
    return folder


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture
def clsi(tmp_path, monkeypatch):
    """Run the command line in an empty folder, and check its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(
            cli, list(map(str, arguments)), input=stdin, prog_name="clsi", catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="session")
def kenlm():
    """The real KenLM. CI must have it; elsewhere it may not build."""
    if os.environ.get("CI"):
        return importlib.import_module("kenlm")
    return pytest.importorskip("kenlm", reason="kenlm is not installed; it needs a C++ compiler")


@pytest.fixture(scope="session")
def marked(examples):
    """The example essays' texts and scores."""
    with (examples / "essays.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [int(row["score"]) for row in rows]


@pytest.fixture(scope="session")
def scorer(marked):
    """The default method with the starter model, fitted on the examples."""
    from clsi import Scorer

    return Scorer().fit(*marked)


@pytest.fixture(scope="session")
def model_file(scorer, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "examples.model"
    scorer.save(path)
    return path


@pytest.fixture(scope="session")
def essay(examples):
    return (examples / "essay.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("there is no chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
