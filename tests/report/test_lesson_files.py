import io
import zipfile
from dataclasses import replace

import docx
import pytest
from pptx import Presentation

from clsi.files.essays.essay import Essay
from clsi.files.pictures.records import Box, Transcription, Written
from clsi.files.tables.pupils import Pupil
from clsi.marking.findings import PRAISE, TEACHER, Finding
from clsi.marking.rubrics.applying import by_traits
from clsi.marking.rubrics.rubric import Rubric
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.report.deck import FAINT
from clsi.report.slides import slides_file
from clsi.report.slips import slips_file

TEXT = "我以经到家了。大约十个左右的人来了。王子涵说他很高心极了。雨点<b>像&珠子\x07一样。"
RUBRIC = Rubric.of(
    {
        "traits": [{"name": "内容", "full": 10}],
        "bands": [{"name": "=1+1", "from": 8}, {"name": "乙", "from": 0}],
        "deductions": {"no_title": 1},
    }
)


def found(words, suggested, type, **more):
    start = TEXT.index(words)
    return Finding(
        start, start + len(words), suggested, type, 0.9, Message("common.plain", text="理由"), **more
    )


@pytest.fixture
def scripts():
    wang = [found("以", "已", "character"), found("左右", "", "redundant"), found("极了", "", "redundant")]
    wang.append(found("雨点<b>像&珠子\x07一样", None, "passage", role=PRAISE, source=TEACHER, starred=True))
    li = [found("心", "兴", "character", decision="rejected"), found("家", "加", "character", tentative=True)]
    return [
        by_traits(Script(Essay(name, TEXT, pupil=Pupil("01", name)), findings=own), RUBRIC, {"内容": mark})
        for name, own, mark in (("王子涵", wang, 10), ("李思远", li, 6))
    ]


def slides(content):
    def words(shape):
        cells = [cell for row in shape.table.rows for cell in row.cells] if shape.has_table else []
        return shape.text_frame.text if shape.has_text_frame else "|".join(cell.text for cell in cells)

    return [[words(shape) for shape in slide.shapes] for slide in Presentation(io.BytesIO(content)).slides]


def test_slides_show_errors_without_names_and_praise_with_them(scripts):
    _, figures, characters, question, answer, praise = slides(slides_file("雨", scripts, None, "zh"))
    assert "平均 7.0 分，最高 9 分" in figures[1] and "内容：平均 8.0 分" in figures[1]
    assert characters[1] == "原句|误|正|篇数|我以经到家了|以|已|1"
    assert question == ["一起改病句", "大约十个左右的人来了。"]
    assert answer == ["可以这样改", "大约十个左右的人来了。\n理由"]
    assert praise == ["佳句欣赏", "雨点<b>像&珠子 一样\n——王子涵"]


def test_no_guess_is_taught_and_no_lone_quotation_mark_is_set_to_mend():
    guess = replace(found("以", "已", "character"), confidence=0.6)
    script = Script(Essay("a", TEXT), findings=[guess, found("左右", "左右”", "punctuation")])
    assert len(slides(slides_file("雨", [script], None, "zh"))) == 2
    assert "不是" not in docx.Document(io.BytesIO(slips_file("雨", [script], "zh", 10))).element.xml


def test_what_may_be_misread_is_not_put_before_the_class_as_the_pupils(scripts):
    read = Transcription(tuple(Written(Box(0, 0, 0, 1, 1), char == "十") for char in TEXT))
    script = replace(scripts[0], essay=replace(scripts[0].essay, transcription=read), starred=True)
    content = slides_file("雨", [script], None, "zh")
    assert "一起改病句" not in [heading for heading, *_ in slides(content)]
    words = Presentation(io.BytesIO(content)).slides[-1].placeholders[1].text_frame
    runs = [run for paragraph in words.paragraphs for run in paragraph.runs]
    assert [run.text for run in runs if str(run.font.color.rgb) == FAINT] == ["十"]
    assert words.text.startswith("我已经到家了。大约十个的人来了。") and "可能识别有误" in words.text


def test_with_names_off_no_part_of_the_file_has_one_and_none_has_a_formula(scripts):
    content = slides_file("雨", [replace(one, starred=True) for one in scripts], None, "zh", named=False)
    with zipfile.ZipFile(io.BytesIO(content)) as file:
        parts = b"".join(map(file.read, file.namelist()))
        (workbook,) = (file.read(name) for name in file.namelist() if name.endswith(".xlsx"))
    assert "王子涵".encode() not in parts and "李思远".encode() not in parts
    with zipfile.ZipFile(io.BytesIO(workbook)) as file:
        assert b"<f>" not in file.read("xl/worksheets/sheet1.xml")
        assert b"=1+1" in file.read("xl/sharedStrings.xml")


def test_with_names_off_a_title_has_none_either(scripts):
    titled = replace(scripts[0].essay, text=f"《我的同桌李思远》\n{TEXT}")
    content = slides_file("雨", [Script(titled, starred=True), scripts[1]], None, "zh", named=False)
    assert slides(content)[-1][1].startswith("《我的同桌××》")


def test_a_long_essay_runs_on_over_slides_and_loses_nothing():
    text = "春天来了，小草从地下探出头来。" * 90 + "\n" + "啊" * 700
    shown = slides(slides_file("雨", [Script(Essay("a", text), starred=True)], None, "zh", named=False))[2:]
    assert "".join(words for _, words in shown).replace("\n", "") == text.replace("\n", "")
    assert max(len(words) for _, words in shown) <= 11 * 35  # lines, and characters in each, at 24 points


def test_a_slip_has_the_marks_the_comment_and_the_characters_to_write(scripts):
    content = slips_file("雨", [replace(scripts[0], own_comment="<w:t>好&"), scripts[1]], "zh", 10)
    wang, li = (
        "".join(row._tr.xpath(".//w:t/text()")) for row in docx.Document(io.BytesIO(content)).tables[0].rows
    )
    assert all(
        part in wang for part in ("王子涵", "9 / 10", "内容 10 / 10", "没有标题", "<w:t>好&", "不是以 已")
    )
    assert "5 / 10" in li and "不是" not in li and "王子涵" not in li
