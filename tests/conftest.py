import os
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
        result = CliRunner().invoke(cli, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
