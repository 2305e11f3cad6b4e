import hashlib
from pathlib import Path

import pytest

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def report(clsi):
    def write(*options):
        rows = [f"{n % 2},{int(n % 4 != 0)},{MARKUP if n < 40 else 'b'},{n % 2}" for n in range(80)]
        Path("t.csv").write_text("\n".join(["score,machine,g,second", *rows, "缺考,1,b,"]), encoding="utf-8")
        columns = "--predicted-column", "machine", "--group-column", "g", "--rater-column", "second"
        clsi("evaluate", "t.csv", *columns, "--report", "audit.html", *options)
        return Path("audit.html")

    return write


def test_the_verdict_comes_first_and_the_evidence_follows(report, visit):
    page = visit(report("--lang", "en"))
    assert "Verdict: fails" in page.inner_text("main h2 >> nth=0")
    assert page.locator(".heat tbody td").all_text_contents() == ["20", "20", "·", "40"]
    assert page.locator(".bar").all_text_contents() == ["40", "20", "40", "60"]
    assert page.locator(".groups tbody th").all_text_contents()[:2] == [MARKUP, "b"]
    assert page.locator(".groups .range").count() == 2
    assert "not a score: 缺考" in page.inner_text("#left-out")
    assert hashlib.sha256(Path("t.csv").read_bytes()).hexdigest() in page.inner_text("#settings")


def test_it_is_chinese_by_default_and_fits_a_phone(report, visit):
    page = visit(report(), width=360)
    assert "结论：未达标" in page.inner_text("#verdict")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
