"""A column is the essay's mark only if it can be."""

import json
import math
from pathlib import Path

import docx
import numpy as np
import pytest

from clsi.errors import ClsiError
from clsi.files.essays.reading import read_essays
from clsi.files.essays.teachers_mark import MarkReader
from clsi.files.essays.training_sets import read_marked
from clsi.files.tables.mark_limits import limits_of, possible_limits

BODY = "那天下午下起了大雨，我没有带伞，只好站在校门口等。雨一直没有停，后来同桌把她的伞借给了我。"


@pytest.fixture
def marks(saved):
    """Of a table whose rows have the essay at the `@`: a number, None, or the key of the refusal."""

    def marks(text, column=None):
        essays = list(read_essays([saved(text.replace("@", BODY).replace(" ", "\n").replace("_", " "))]))
        reader, found = MarkReader.for_essays(essays, column), []
        for essay in essays:
            try:
                mark = reader(essay)
                found.append(None if mark is None or math.isnan(mark) else mark)
            except ClsiError as error:
                found.append(error.args[0].key.removeprefix("own_marks."))
        return found

    return marks


def name_line(path):
    return docx.Document(path).paragraphs[0].text


@pytest.mark.parametrize(
    "table",
    [
        "作文,语文,数学,英语,总分 @,30,31,28,89 @,21,26,25,72",
        "作文,國文,數學,總成績 @,80,90,85 @,70,60,65",
        "作文,语,数,外,成绩 @,80,90,85,85 @,70,60,65,65",
        "作文,语文,数学,等级 @,80,90,A @,70,60,C",
        "作文,基础知识,阅读,总分 @,20,30,88 @,18,25,75",
        "正文,作文,总分 @,45,88 @,38,75",
        "作文,成绩（数学） @,88 @,75",
        "text,Maths,English,Total @,30,30,60 @,20,25,45",
        "作文,总分 @,0 @,0",
        "作文,得分 @,0.0 @,0.0",
        "作文,总分 @,60 @,60 @,60",
        "text,grade @,5 @,5 @,5",
        "提交答卷时间,总分,作文 2026/6/8,4,@ 2026/6/8,2,@",
        "Timestamp,Score,essay 2026/6/8,0_/_5,@ 2026/6/8,3_/_5,@",
    ],
)
def test_a_column_that_cannot_be_the_mark_is_asked_about(marks, table, notices, tmp_path):
    assert set(marks(table)) == {None}
    assert "Which column is meant?" in notices.text
    with pytest.raises(ClsiError, match="Which column is meant"):
        read_marked(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("作文,内容,表达,总分 @,20,25,45 @,18,20,38 @,,,0", [45, 38, None]),
        ("作文,语文,数学,总分,作文分 @,80,90,170,45 @,70,60,130,38", [45, 38]),
        ("text,maths,english,score @,80,90,4 @,70,60,3", [4, 3]),
        ("提交时间,总分,作文,分数 2026/6/8,0,@,5 2026/6/8,0,@,3", [5, 3]),
        ("提交时间,作文,总分 2026/6/8,@,45 2026/6/8,@,38", [45, 38]),
        ("作文,分数 @,4 @,0 @,45 @,-1 @,缺考 @,8O", [4, 0, "too_high", "too_low", None, "unread"]),
        ("作文,总分 @,351 @,332", ["too_high", "too_high"]),
        ("```csv 学号,作文,分数 ,,（满分60） 1,@,45 ```", [45]),
        ("作文,等级 @,一类文 @,三类文", [3, 1]),
    ],
)
def test_marks_with_no_model(marks, table, expected):
    assert marks(table) == expected


def test_a_column_that_she_names_is_the_mark(marks):
    assert marks("作文,语文,数学,总分 @,80,90,170 @,70,60,130", "总分") == [170, 130]


@pytest.mark.parametrize(
    ("seen", "marks", "others"),
    [((1, 6), [1, 4.5, 6], [0, 7, 45, -1]), ((62, 90), [20, 100], [0, 4, 101]), ((35, 49), [53, 60], [99])],
)
def test_a_mark_may_lie_beyond_those_seen(seen, marks, others):
    low, high = possible_limits(*seen)
    assert [mark for mark in marks + others if low <= mark <= high] == marks


def test_a_code_does_not_stretch_the_limits():
    assert limits_of(np.array([41, 45, 48, 50, 52, 44, 39, 99, -1, 47])) == (0, 60)
    assert limits_of(np.array([41, 45, 48, 50, 52, 44, 99, 99, 47])) == (0, 60)
    assert limits_of(np.array([1, 3, 4, 6, 5, 2, 45, 99, -1, 4])) == (0, 6)
    assert limits_of(np.array([0, 0, 0, 0, 0, 0, 0, 5, 45, 52, 48]))[1] >= 52


def test_with_no_model_marks_that_share_no_scale_are_printed_for_nobody(clsi, cases):
    sheet = cases / "marks/off_scale.csv"
    assert "row 2: 45 and the other marks" in clsi("check", sheet, "--hand-back", "b").stderr
    assert all(len(name_line(path).split()) == 2 for path in Path("b").glob("2*"))
    clsi("check", sheet, "--hand-back", "b", "--score-column", "分数")
    assert name_line("b/20240301 张伟.docx").endswith("45")


@pytest.mark.parametrize("command", ["score", "check"])
def test_a_total_of_all_subjects_is_printed_for_nobody(clsi, cases, model_file, command):
    inputs = [cases / "marks/all-subjects", "--roster", cases / "marks/all-subjects-roster.csv"]
    result = clsi(command, *inputs, *(["-m", model_file] if command == "score" else []), "--hand-back", "b")
    assert "it may sum up 语文, 数学, 英语" in result.stderr
    assert "351" not in result.stdout + name_line("b/张伟.docx")


def test_marks_off_the_scale_are_refused_by_row(clsi, cases, model_file):
    sheet = cases / "marks/off_scale.csv"
    result = clsi("score", sheet, "-m", model_file, "--hand-back", "b", "--format", "json")
    assert [(one["final"], one["flags"][-1]) for one in json.loads(result.stdout)] == [
        (None, "refused_mark")
    ] * 3
    for words in ("row 2: 45 is too high", "row 3: 99 is too high", "row 4: -1 is too low"):
        assert words in result.stderr
    assert [name_line(path) for path in sorted(Path("b").glob("2*"))] == [
        "20240301 张伟",
        "20240302 李娜",
        "20240303 王子涵",
    ]


def test_a_stray_mark_is_not_learnt(clsi, saved, marked):
    rows = [f'"{text}",{mark}' for text, mark in zip(marked[0][:20], [55, -1, *marked[1][2:20]], strict=True)]
    sheet = saved("\n".join(["作文,分数", *rows]))
    result = clsi("fit", sheet, "--method", "length")
    assert "1 to 6 in steps" in result.stdout and "row 2: 分数 is 55" in result.stderr
    assert "Left out" not in clsi("fit", sheet, "--method", "length", "--range", -1, 60).stderr


def test_fit_says_what_it_sets_aside(clsi, saved, marked):
    texts, scores = marked
    rows = [f'{score},"{text}"' for text, score in zip(texts[:12], scores, strict=False)]
    table = saved("\n".join(["score,text", *rows, f'3,"{BODY}\n评语：叙事完整。"']), "a.csv")
    assert "the teacher's comment '评语：叙事完整。'" in clsi("fit", table).stderr


@pytest.mark.parametrize("command", ["score", "check"])
def test_what_is_set_aside_is_said(clsi, saved, model_file, command):
    essay = saved(f"雨天\n姓名：张伟\n{BODY}\n评语：叙事完整。", "a.txt")
    result = clsi(command, essay, *(["-m", model_file] if command == "score" else []), "--format", "json")
    assert (
        "the title '雨天', the name line '姓名：张伟', the teacher's comment '评语：叙事完整。'"
        in result.stderr
    )
    assert json.loads(result.stdout)[0]["set_aside"][0] == {"part": "title", "start": 0, "end": 2}
