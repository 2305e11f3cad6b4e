import pytest
from click.testing import CliRunner

from clsi.commands import cli


@pytest.fixture(scope="session")
def small_lm(tmp_path_factory, examples):
    path = tmp_path_factory.mktemp("lm") / "small.lm"
    result = CliRunner().invoke(
        cli, ["build-lm", str(examples.parent / "lm" / "sample.txt"), "-o", str(path)]
    )
    assert result.exit_code == 0, result.output
    return path
