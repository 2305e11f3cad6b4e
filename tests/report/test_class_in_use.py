"""The class report as a teacher uses it: by touch, by keyboard and on paper."""

import re
from itertools import groupby

import pypdfium2
import pytest

from clsi.feedback.results import Edit, Praise
from clsi.files.essays.essay import Essay
from clsi.files.tables.pupils import Pupil
from clsi.marking.findings import Finding
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.report.classroom import write_class_report
from clsi.report.lesson import recitals, teaching_points
from clsi.scales.results import Assessment, Estimate, Note
from clsi.scales.scale import Scale

START = "雨天\n我们在见，高心极了。\n\u3000\u3000雨点像珠子一样落下来。\n"
FILLER = "那天下午下起了大雨，我没有带伞，只好站在校门口等。" * 2 + "\n"
EDITS = [
    Edit(5, 6, "再", "character", 0.95, Message("common.plain", text="first reason")),
    Edit(7, 8, "。", "punctuation", 0.9, Message("common.plain", text="second reason")),
    Edit(9, 10, "兴", "character", 0.6, Message("common.plain", text="third reason")),
]
PRAISE = Praise(START.index("雨点"), START.index("来。") + 1, "simile")
COPIED = Note("shared_passage", "ACCUSATION", "ACCUSATION")
NAMES = ["Ann", 'Bo"}</style>', "Cy", "Di", "Ed"]


def entry(name, lines=1, edits=EDITS, flags=()):
    text = START + FILLER * lines
    spans = {"shared_passage": [(len(START), len(START) + 10)]}
    assessment = Assessment(
        {"score": Estimate(3, 3.1, 2, 4)}, list(flags), percentile=62.0, spans=spans, beats_guess=True
    )
    findings = [*map(Finding.of_edit, edits), Finding.of_praise(PRAISE)]
    essay, draft = (
        Essay(f"{name}.docx", text, pupil=Pupil("", name)),
        Message("common.plain", text="A comment."),
    )
    return Script(essay, assessment, None, findings, checked=True, draft=draft)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "class.html"
    entries = [entry(name, lines) for name, lines in zip(NAMES, [1, 18, 24, 40, 1], strict=True)]
    entries[-1] = entry("Ed", flags=[COPIED])
    absent = Message("roster.absent", count=1, pupils="Flo")
    write_class_report(path, entries, {"score": Scale(1, 6, 1)}, "en", notices=[absent], checksum="0123abcd")
    return path


def test_the_lesson_starts_with_the_error_that_most_pupils_surely_make():
    guesses = [Edit(n, n + 1, "", "redundant", 0.5, Message("common.none")) for n in range(5, 10)]
    entries = [entry("a", edits=guesses), entry("b", edits=guesses), entry("c"), entry("d", edits=EDITS[:1])]
    points = teaching_points(entries)
    assert [point[:4] for point in points] == [
        ("character", 3, 2, 1),
        ("punctuation", 1, 1, 0),
        ("redundant", 10, 2, 10),
    ]
    assert [(one.essay, one.excerpt) for one in points[0].examples] == [(3, ("我们", "在", "见，高心极了。"))]


def test_no_flagged_essay_is_read_aloud():
    (recital,) = recitals([entry("a", flags=[COPIED]), entry("b")])
    assert (recital.essay, "".join(recital.excerpt)) == (2, "雨点像珠子一样落下来。")


def test_the_report_opens_with_the_lesson_and_tells_who_is_missing(report, visit):
    page = visit(report)
    assert page.inner_text("main h2 >> nth=0") == "What to teach next"
    assert "No essay from Flo" in page.inner_text("#handing-in")
    assert "0123abcd" in page.inner_text("footer")


def test_a_touch_shows_a_marks_reason_and_confidence(report, visit):
    page = visit(report, 360, has_touch=True, is_mobile=True)
    page.tap("#essay-1-edit-3")
    assert page.inner_text("#tip").split("\n") == ["心 → 兴", "third reason", "A guess · Confidence 60%"]
    box = page.locator("#tip").bounding_box()
    assert 0 <= box["x"] <= 360 - box["width"] and 0 <= box["y"] <= 800 - box["height"]
    page.tap("#essay-1 .title")
    assert page.locator("#tip").count() == 0


def test_the_keyboard_reaches_each_mark(report, visit):
    page = visit(report)
    page.focus("#roll-2")
    for key in ("Enter", "Tab", "Tab"):
        page.keyboard.press(key)
    assert page.get_attribute("#essay-2-edit-1", "aria-describedby") == "tip"
    assert "Confidence 95%" in page.inner_text("#tip")
    page.keyboard.press("Tab")
    assert "second reason" in page.inner_text("#tip")
    page.keyboard.press("Escape")
    assert page.locator("#tip").count() == 0
    page.keyboard.press("Space")
    assert "second reason" in page.inner_text("#tip")


def test_a_guess_looks_unlike_a_certainty_without_colour(report, visit):
    page = visit(report)
    look = (
        "e => [getComputedStyle(e.querySelector('del')).borderStyle, getComputedStyle(e, '::after').content]"
    )
    assert page.eval_on_selector("#essay-1-edit-1", look) == ["solid", '"1"']
    assert page.eval_on_selector("#essay-1-edit-3", look) == ["dashed", '"3?"']


def test_a_flag_shows_its_passage(report, visit):
    page = visit(report)
    for place in ("#doubtful .passage", "#essay-5 .passage", "#essay-5 .flagged"):
        assert page.locator(place).all_inner_texts() == [FILLER[:10]]


def test_the_way_back_leads_to_the_list_that_she_came_from(report, visit):
    page = visit(report)
    seen = "e => (box => box.top >= 0 && box.top < innerHeight)(e.getBoundingClientRect())"
    for link, target, essay, name in [
        ("#doubtful-5", "#essay-5", 5, "Need a human look"),
        ("#example-1-1", "#essay-1-edit-1", 1, "What to teach next"),
        ("#roll-4", "#essay-4", 4, "All essays"),
    ]:
        page.click(link)
        assert page.eval_on_selector(target, "e => e.matches(':target')")
        assert page.eval_on_selector(f"#essay-{essay} .back", seen)
        assert page.inner_text(f"#essay-{essay} .back") == f"Back to: {name}"
        page.click(f"#essay-{essay} .back")
        assert page.eval_on_selector(link, seen)
        assert page.eval_on_selector(link, "e => e === document.activeElement")


def printed(page, paper):
    """Whose each page is, by the line at its head, and its text."""
    pages = [
        sheet.get_textpage().get_text_bounded() for sheet in pypdfium2.PdfDocument(page.pdf(format=paper))
    ]
    return [
        ("teacher" if "For the teacher" in text else [name for name in NAMES if name in text], text)
        for text in pages
    ]


@pytest.mark.parametrize("paper", ["A4", "A5"])
def test_no_sheet_has_two_pupils_and_every_page_has_a_name(report, visit, paper):
    pages = printed(visit(report), paper)
    runs = [(owner, len(list(own))) for owner, own in groupby(owner for owner, _ in pages)]
    assert [owner for owner, _ in runs] == ["teacher", *([name] for name in NAMES)]
    assert [count % 2 for _, count in runs] == [0] * 6
    assert max(count for _, count in runs) > 2
    pupils = "".join(text for owner, text in pages if owner != "teacher")
    assert len(re.findall(r"A\s+comment", pupils)) == 5
    assert len(re.findall(r"Machine's\s+score", pupils)) == 4  # not on the flagged essay
    assert "ACCUSATION" not in pupils and "62%" not in pupils
    assert "ACCUSATION" in "".join(text for _, text in pages)


def test_printing_on_one_side_needs_no_blank_page(report, visit):
    page = visit(report)
    page.uncheck("#both-sides")
    assert [owner for owner, _ in printed(page, "A4")].count(["Ann"]) == 1


def test_paragraphs_are_indented_by_two_characters_whatever_was_typed(report, visit):
    page = visit(report)
    page.emulate_media(media="print")
    indent = """lines => lines.map(p => (p.firstChild.getClientRects()[0].x - p.getBoundingClientRect().x)
        / parseFloat(getComputedStyle(p).fontSize))"""
    assert page.eval_on_selector_all("#essay-1 .body", indent) == pytest.approx([2, 2, 2], abs=0.01)
    assert page.inner_text("#essay-1 .body >> nth=1").startswith("雨点")
