"""A pupil's own slips are found. What may be our misreading costs her nothing."""

import json
import zipfile
from dataclasses import replace

import pypdfium2
import pytest
from drawn_pages import saved, squared

from clsi.feedback.checker import Checker
from clsi.feedback.prose import UNQUOTABLE
from clsi.files.essays.essay import Essay
from clsi.files.pictures.records import Box, Page, Query, Transcription, Written
from clsi.handwriting.language import choose
from clsi.handwriting.readings import Glyph
from clsi.marking import pipeline
from clsi.marking.scoring import scored
from clsi.marking.script import Script
from clsi.model.model import Model
from clsi.report.hand_back import hand_back_files
from clsi.scales.results import Assessment, Estimate, Note
from clsi.wfst.files import open_lm

SLIPS = "写作业\n那天下午，我以经写完了作业，就去找同学打球。"


def as_read(text, unsure=()):
    characters = tuple(Written(Box(0, 0, 0, 1, 1), at in unsure) for at in range(len(text)))
    return Essay("a", text, transcription=Transcription(characters))


def test_the_language_model_chooses_only_among_what_was_seen():
    def chosen(options):
        glyphs = [
            Glyph(options if character == "_" else {character: 1.0}) for character in "我_经写完了作业。"
        ]
        return choose(glyphs, open_lm(None))[1][:2]

    assert chosen({"己": 0.55, "已": 0.45}) == ("已", True)
    assert chosen({"以": 0.93, "已": 0.07}) == ("以", True)
    assert chosen({"己": 1.0}) == ("己", True) and chosen({"已": 1.0}) == ("已", False)
    assert chosen({"以": 0.99, "已": 0.01}) == ("以", False)


def test_a_slip_that_is_plainly_written_is_found_and_handed_back(clsi, tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("IMG_1.jpg", saved(squared(SLIPS, rows=4, head="姓名：张伟")))
    (tmp_path / "roster.csv").write_text("学号,姓名\n1,张伟\n2,李娜\n", "utf-8")
    for _ in range(2):  # the second run replaces the first's files
        result = clsi(
            "check", "class.zip", "--roster", "roster.csv", "--format", "json", "--hand-back", "back"
        )
    [essay] = json.loads(result.stdout)
    assert (essay["name"], essay["transcription"]) == ("张伟", SLIPS)
    assert [(SLIPS[edit["start"]], edit["suggested"]) for edit in essay["edits"]] == [("以", "已")]
    with pypdfium2.PdfDocument(tmp_path / "back" / "1 张伟.pdf") as document:
        assert [one.type for one in document[0].get_objects()].count(pypdfium2.raw.FPDF_PAGEOBJ_IMAGE) == 1
        assert "1已" in document[0].get_textpage().get_text_range()
        assert "评语" in "".join(page.get_textpage().get_text_range() for page in document)
    assert (
        b"/FontFile2" in (tmp_path / "back" / "1 张伟.pdf").read_bytes()
    )  # so that any viewer shows the mark
    assert "clsi" in clsi("check", "back", status=1).stderr  # and are not taken for essays


@pytest.mark.parametrize(
    ("beats_guess", "flags", "is_shown"),
    [(True, [], True), (False, [], False), (True, [Note("off_topic", "Off topic", "离题")], False)],
)
def test_a_score_that_word_withholds_is_not_on_the_pages_either(beats_guess, flags, is_shown):
    essay = replace(as_read(SLIPS), pages=(Page("a", saved(squared(SLIPS, rows=4))),))
    assessment = Assessment({"score": Estimate(47, 47, 40, 50)}, flags, beats_guess=beats_guess)
    (_, content), _ = hand_back_files([Script(essay, assessment)])
    with pypdfium2.PdfDocument(content) as document:
        assert ("47" in document[0].get_textpage().get_text_range()) == is_shown


@pytest.mark.parametrize(("unsure", "fixes"), [("", ["已"]), ("以", []), ("经", ["已"]), ("球", ["已"])])
def test_no_finding_touches_an_unsure_character(unsure, fixes):
    essay = as_read(SLIPS, list(map(SLIPS.index, unsure)))
    [script] = pipeline.checked(Checker(open_lm(None), jobs=1), [Script(essay)])
    assert [edit.suggested for edit in script.edits] == fixes


def test_a_fault_of_punctuation_waits_for_the_teacher():
    text = "妈妈说：“快点回家吃饭。我就跑回去了。"
    typed, read = pipeline.checked(
        Checker(open_lm(None), jobs=1), map(Script, [Essay("a", text), as_read(text)])
    )
    assert [edit.type for edit in typed.edits] == ["punctuation"]
    assert not read.edits and {one.type for one in read.findings if one.tentative} == {"punctuation"}


def test_a_mark_that_could_be_nothing_else_is_corrected():
    essay = as_read("你今天为什么没有来学校呢。我们都很想你。")
    plain, alike = (
        replace(essay, transcription=Transcription((Written(Box(0, 0, 0, 1, 1), False, others),) * 20))
        for others in ("", "，")
    )
    scripts = pipeline.checked(Checker(open_lm(None), jobs=1), map(Script, [plain, alike]))
    assert [[edit.suggested for edit in script.edits] for script in scripts] == [["？"], []]


def test_a_finding_that_only_just_passes_waits_for_the_teacher():
    [typed] = pipeline.checked(Checker(open_lm(None), jobs=1), [Script(Essay("a", SLIPS))])
    checker = Checker(open_lm(None), min_confidence=typed.edits[0].confidence - 0.01, jobs=1)
    scripts = (next(pipeline.checked(checker, [Script(one)])) for one in (Essay("a", SLIPS), as_read(SLIPS)))
    assert [len(script.edits) for script in scripts] == [1, 0]


def test_a_comment_quotes_nothing_unsure():
    text = "那天我回到家。妈妈笑着说：“你今天真是长大了！”我听了很高兴。"
    sure, unsure = (
        next(pipeline.checked(Checker(open_lm(None), jobs=1), [Script(as_read(text, places))])).draft.to("zh")
        for places in ([], [text.index("笑")])
    )
    assert "笑着说" in sure and "着说" not in unsure and UNQUOTABLE not in unsure


def test_an_example_stops_short_of_an_unsure_character():
    text = "那天下午的风很大，我和和弟弟一起去公园放风筝。"
    [script] = pipeline.checked(Checker(open_lm(None), jobs=1), [Script(as_read(text, [text.index("园")]))])
    assert "“我和和弟弟一起去公”" in script.draft.to("zh")


def test_unsure_characters_cost_no_points(model_file, marked):
    right = max(marked[0], key=len) + "我已经知道，应该认真学习，因为时间非常宝贵。"
    wrong = (
        right.replace("已经", "己经").replace("应该", "因该").replace("时间", "时问").replace("非常", "非长")
    )
    places = [at for at, (a, b) in enumerate(zip(right, wrong, strict=True)) if a != b]
    model = Model.load(model_file)
    clean, blamed, spared = (
        next(scored(model, [essay], None, False, 1)).estimate.raw
        for essay in (as_read(right), as_read(wrong), as_read(wrong, places))
    )
    assert blamed < clean
    assert spared == pytest.approx(clean, abs=0.02)


def test_much_unsure_text_or_a_lost_page_withholds_the_score(model_file, essay):
    whole = as_read(essay)
    lost = replace(whole, transcription=replace(whole.transcription, queries=(Query("unread", "2.jpg"),)))
    scripts = scored(Model.load(model_file), [as_read(essay, range(0, 999, 3)), lost], None, False, 1)
    found = [(script.estimate, [flag.code for flag in script.flags]) for script in scripts]
    assert found == [(None, ["illegible"]), (None, ["pages_in_doubt"])]


def test_a_model_is_fitted_on_pictures_and_scores_them(clsi, tmp_path, marked):
    (tmp_path / "a.jpg").write_bytes(saved(squared(SLIPS, rows=4)))
    rows = ["file,score", "a.jpg,1"]
    for number, (text, score) in enumerate(list(zip(*marked, strict=True))[:12]):
        (tmp_path / f"{number}.txt").write_text(text, "utf-8")
        rows.append(f"{number}.txt,{score}")
    (tmp_path / "marks.csv").write_text("\n".join(rows))
    assert "13 texts" in clsi("fit", "marks.csv").stdout
    [essay] = json.loads(clsi("score", "a.jpg", "--format", "json").stdout)
    assert essay["transcription"] == SLIPS and essay["score"] is not None


def test_a_writer_of_traditional_characters_gets_no_stray_simplified_one():
    glyphs = [Glyph({character: 1.0}) for character in "現在我离開了家鄉，卻總是想念那裡的風。"]
    assert "".join(one.character for one in choose(glyphs, open_lm(None))[:5]) == "現在我離開"
