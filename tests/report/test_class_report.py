from dataclasses import replace

import numpy as np
import pytest

from clsi.feedback.results import Edit
from clsi.files.essays.essay import Essay
from clsi.marking.findings import Finding
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.report.classroom import spread, write_class_report
from clsi.report.lesson import commonest_mistakes
from clsi.report.manuscript import paragraphs
from clsi.scales.results import Assessment, Estimate, Influence, Note
from clsi.scales.scale import Scale

SCALES = {"score": Scale(1, 12, 1), "logic": Scale.of_grades(("差", "中", "良"))}
MARKUP = '<script>alert(1)</script><img src="x">'
TEXT = "😀 𠮷我们在见，高心极了。"
WRONG = Message("spelling_alone.homophone", found="在", suggested="再")
EDITS = [
    Edit(3, 3, "和", "missing", 0.7, Message("faults.typed_twice", found=MARKUP)),
    Edit(5, 6, "再", "character", 0.9, WRONG),
    Edit(7, 8, None, "punctuation", 0.6, Message("slips.stop")),
    Edit(9, 10, "兴", "character", 0.8, WRONG),
    Edit(10, 12, "", "redundant", 0.999, Message("faults.typed_twice", found="极了")),
]


def entry(name, score, text=TEXT):
    assessment = Assessment(
        {"score": Estimate(score, score + 0.1, score - 1.24, score + 1), "logic": Estimate(2, 2.2, 1.4, 2.9)},
        influences=[Influence(Note("words", "Varied words", "用词丰富"), 0.4)],
        percentile=62.0,
    )
    edits = EDITS if text == TEXT else []
    return Script(Essay(name, text), assessment, None, list(map(Finding.of_edit, edits)), checked=True)


@pytest.fixture
def report(tmp_path):
    def write(lang="zh"):
        empty = Script(Essay("空", ""), Assessment({}, [Note("empty", "It is empty", "没有内容")]), None)
        entries = [entry("a10", 9), empty, entry("a9", 10), entry(MARKUP, 2, MARKUP + "x" * 200)]
        write_class_report(tmp_path / "class.html", entries, SCALES, lang)
        return tmp_path / "class.html"

    return write


def test_marks_fall_on_their_characters_after_emoji():
    ((_, cut),) = paragraphs(entry("a", 3))
    assert [piece.text for piece in cut] == ["😀 𠮷", "", "我们", "在", "见", "，", "高", "心", "极了", "。"]
    assert [EDITS[piece.edit] for piece in cut if piece.is_last] == EDITS


def test_every_kind_of_edit_is_marked_and_explained(report, visit):
    page = visit(report("en"))
    assert page.locator("#essay-1 .missing ruby:has(.caret)").text_content() == "和"
    assert page.locator("#essay-1 mark").all_text_contents() == ["，"]
    assert page.text_content("#essay-1 .redundant del") == "极了"
    changes = page.locator("#essay-1 .edits b").all_text_contents()
    assert changes == ["add 和", "在 → 再", "look again", "心 → 兴", "delete 极了"]
    assert page.locator("#essay-1 .edits span").all_text_contents() == [e.message.to("en") for e in EDITS]
    assert page.inner_text("#types > li > div") == "Wrong character\n×4 in 2 essays"
    assert "该用句号" in visit(report("zh")).text_content("#essay-1 .edits")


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
    for part in ("9", "7.8 to 10", "Above 62%", "logic", "差 to 良", "Varied words", "▲ +0.40"):
        assert part in aside
    assert "/ 12" not in aside  # that is only the highest mark seen
    assert page.locator("#essay-1 .character ruby").all_text_contents() == ["在再", "心兴"]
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


def test_a_check_has_no_scores(tmp_path, visit):
    write_class_report(tmp_path / "c.html", [replace(entry("a", 1), assessment=Assessment({}))], {}, "zh")
    page = visit(tmp_path / "c.html")
    assert page.locator("#roll thead th").all_text_contents() == ["作文", "字数", "错别字", "语病和标点"]
    assert page.locator("#spread, aside").count() == 0
