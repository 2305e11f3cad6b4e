import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("name", "made"), [("README.md", "class.html"), ("README.zh-CN.md", "班级报告.html")]
)
def test_its_commands_run(clsi, name, made):
    for folder in ("examples", "lm"):
        shutil.copytree(ROOT / folder, folder)
    for command in re.findall(r"^\$ clsi (.+)", (ROOT / name).read_text(encoding="utf-8"), re.MULTILINE):
        clsi(*shlex.split(command))
    assert "101" in Path(made).read_text(encoding="utf-8")


def test_links_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
