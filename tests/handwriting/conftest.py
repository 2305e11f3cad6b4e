import json
import os

import pytest
from drawn_pages import FONT, saved


@pytest.fixture(scope="session", autouse=True)
def handwriting_font():
    if not FONT.exists():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("fonts-lxgw-wenkai is not installed")


@pytest.fixture
def transcribe(clsi, tmp_path):
    """Save pictures or bytes under their names, and give what `transcribe` makes of their folder."""

    def run(files, *options):
        for name, content in files.items():
            (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else saved(content))
        return json.loads(clsi("transcribe", "in", "--format", "json", *options).stdout)

    return run
