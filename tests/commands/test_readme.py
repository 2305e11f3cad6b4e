import re
import runpy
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
    def anchors(page):
        headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
        return [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]

    pages = [*ROOT.glob("*.md"), *ROOT.glob("*/README.md"), *ROOT.glob("docs/**/*.md")]
    links = [
        (page.parent / (target or page.name), anchor)
        for page in pages
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    ]
    assert links
    assert [
        (to, anchor) for to, anchor in links if not to.exists() or (anchor and anchor not in anchors(to))
    ] == []


def test_the_reference_is_what_the_commands_say():
    made = runpy.run_path(str(ROOT / "docs/reference.py"))
    assert made["PAGE"].read_text("utf-8") == made["reference"](), "run python docs/reference.py"
