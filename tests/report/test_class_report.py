import re

import numpy as np
import pytest

from clsi.feedback.results import Correction, Feedback, Span
from clsi.report.classroom import Entry, commonest_mistakes, pieces, spread, write_class_report
from clsi.scales.results import Assessment, Estimate, Influence, Note
from clsi.scales.scale import Scale

SCALES = {"score": Scale(1, 12, 1), "logic": Scale.of_grades(("差", "中", "良"))}
MARKUP = '<script>alert(1)</script><img src="x">'
TEXT = "😀 𠮷我们在见，高心极了。"


def entry(name, score, text=TEXT):
    assessment = Assessment(
        {"score": Estimate(score, score + 0.1, score - 1.24, score + 1), "logic": Estimate(2, 2.2, 1.4, 3.9)},
        influences=[Influence(Note("words", "Varied words", "用词丰富"), 0.4)],
        percentile=62.0,
    )
    corrections = [Correction(5, "在", "再", 0.9), Correction(9, "心", "兴", 0.8)] if text == TEXT else []
    return Entry(name, text, assessment, Feedback(text, corrections, [Span(3, 7, 0.2), Span(6, 9, 0.9)]))


@pytest.fixture
def report(tmp_path):
    def write(lang="zh"):
        empty = Entry("空", "", Assessment({}, [Note("empty", "It is empty", "没有内容")]), None)
        entries = [entry("a10", 9), empty, entry("a9", 10), entry(MARKUP, 2, MARKUP + "x" * 200)]
        write_class_report(tmp_path / "class.html", entries, SCALES, lang)
        return tmp_path / "class.html"

    return write


def test_marks_fall_on_their_characters_after_emoji_and_overlaps():
    found = [(p.text, p.correction and p.correction.suggested, p.shade) for p in pieces(entry("a", 3))]
    assert found == [
        ("😀 𠮷", None, 0),
        ("我们", None, 1),
        ("在", "再", 1),
        ("见，高", None, 2),
        ("心", "兴", 0),
        ("极了。", None, 0),
    ]


def test_the_class_is_counted():
    assert spread(np.array([1.0, 1, 2.5]), Scale(1, 3, 0.5)) == [
        ("1", 2),
        ("1.5", 0),
        ("2", 0),
        ("2.5", 1),
        ("3", 0),
    ]
    assert commonest_mistakes([entry("a", 1), entry("b", 2)])[0] == ("在", "再", 2, 2, "𠮷我们", "见，高")


def test_an_essay_shows_its_score_traits_reasons_and_corrections(report, visit):
    page = visit(report("en"))
    aside = page.text_content("#essay-1 aside")
    for part in ("9 / 12", "7.8 to 10", "Above 62%", "logic", "差 to 良", "Varied words", "▲ +0.40"):
        assert part in aside
    assert page.locator("#essay-1 ruby").all_text_contents() == ["在再", "心兴"]
    assert page.inner_text("#doubtful li").split() == ["空", "It", "is", "empty"]


def test_markup_shows_as_text(report, visit):
    page = visit(report())
    assert page.text_content("#essay-4 h2 span") == MARKUP
    assert page.text_content("#essay-4 .text") == MARKUP + "x" * 200
    assert page.locator("main script, main img").count() == 0


def test_the_table_sorts_by_number_with_unscored_essays_last(report, visit):
    page = visit(report())
    for order in ([MARKUP, "a10", "a9", "空"], ["a9", "a10", MARKUP, "空"]):
        page.get_by_role("button", name="分数").click()
        assert page.locator("#roll tbody th").all_text_contents() == order


def test_a_phone_needs_no_sideways_scrolling(report, visit):
    page = visit(report(), width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.click("#roll a >> nth=3")
    assert page.evaluate("(e => e.scrollWidth - e.clientWidth)(document.getElementById('essay-4'))") == 0


def test_each_essay_prints_on_its_own_page(report, visit):
    assert len(re.findall(rb"/Type\s*/Page\b", visit(report()).pdf(format="A4"))) == 1 + 4


def test_a_check_has_no_scores(tmp_path, visit):
    write_class_report(tmp_path / "c.html", [Entry("a", TEXT, None, entry("a", 1).feedback)], {}, "zh")
    page = visit(tmp_path / "c.html")
    assert page.locator("#roll thead th").all_text_contents() == ["作文", "字数", "错别字"]
    assert page.locator("#spread, aside").count() == 0
