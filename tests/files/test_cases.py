"""Small imitations of the files that schools hand in, each with its right result."""

import json

import pytest

from clsi.errors import ClsiError
from clsi.files.essays.reading import input_files, read_essays
from clsi.files.essays.training_sets import read_marked

SENTENCE = "周末我和爷爷去河边钓鱼，心里非常高兴。"
PUPILS = ["20240300", "20240301", "20240302"]
OPENINGS = ["春分那天", "初一的时", "电梯猛地"]


@pytest.fixture
def read(cases):
    return lambda name: list(read_essays([cases / name]))


@pytest.fixture
def audit(clsi, cases):
    return lambda name, *options, status=0: clsi(
        "evaluate", cases / name, "--format", "json", "--predicted-column", *options, status=status
    )


def test_a_total_row_is_not_audited(audit):
    found = json.loads(audit("audit-total-row.csv", "机评").stdout)
    assert (found["n"], round(found["qwk"], 3)) == (200, -0.094)
    assert [(o["place"], o["detail"]) for o in found["left_out"]] == [
        ("row 202", "it sums up the other rows")
    ]


def test_a_mean_row_is_not_trained_on(clsi, cases):
    result = clsi("fit", cases / "fit-mean-row.csv", "--method", "length")
    assert "in steps of 1\n" in result.stdout
    assert "row 16: it sums up the other rows" in result.stderr


def test_a_second_raters_code_is_listed(audit):
    options = ("rater-code-99.csv", "machine", "--rater-column", "second")
    found = json.loads(audit(*options, "--range", 1, 6).stdout)
    assert found["human_human_qwk"] == 1
    assert {o["detail"] for o in found["second_scores_left_out"]} == {"99 (outside 1 to 6)"}
    assert "second is 99, far from the other marks (1 to 6)" in audit(*options).stderr


@pytest.mark.parametrize(
    ("name", "ids", "notice"),
    [
        ("two-header.xlsx", PUPILS, ""),
        ("two-header-b.xlsx", PUPILS, ""),
        ("zuowen-is-title.xlsx", PUPILS, "read from the column '请在此粘贴全文'"),
        ("wjx.xlsx", PUPILS, "read from the column '3、请以"),
        ("html-style.xls", ["0", "1", "2"], ""),
        ("class-table.docx", ["0", "1"], "an essay a row"),
    ],
)
def test_each_pupil_has_an_essay(read, notices, name, ids, notice):
    assert [(essay.id, essay.text[:4]) for essay in read(name)] == list(zip(ids, OPENINGS, strict=False))
    assert notice in notices.text if notice else not notices.text


def test_a_zip_is_a_folder(read, cases):
    names = ["20240300+张伟.docx", "20240301+李娜.docx", "20240302+王芳.docx"]
    found = [(essay.id.partition("class.zip/")[2], essay.text[:4]) for essay in read("class.zip")]
    assert found == list(zip(names, OPENINGS, strict=True))
    assert input_files([cases / "class.zip"]) == [cases / "class.zip"]


@pytest.mark.parametrize(
    ("name", "count", "notice"),
    [("dup.csv", 5, "2 ids are repeated: 01, 02"), ("hidden.xlsx", 4, "rows 3, 4 are hidden")],
)
def test_a_notice(read, notices, name, count, notice):
    assert len(read(name)) == count
    assert notice in notices.text


@pytest.mark.parametrize(("table", "method"), [("essays.csv", "length"), ("answers.csv", "short-answer")])
def test_placeholders_get_no_score(clsi, cases, examples, table, method):
    clsi("fit", examples / table, "--method", method)
    result = clsi("score", cases / "placeholders.csv", "--format", "json")
    assert [row["score"] for row in json.loads(result.stdout)] == [None] * 4
    assert "row 5 has no score: there is only '未提交'" in result.stderr


@pytest.mark.parametrize("name", ["word-paste.csv", "html.doc", "grid.docx"])
def test_the_same_essay_as_the_plain_one(read, name):
    [plain], [essay] = read("cr.txt"), read(name)
    assert essay.text.split("\n") == plain.text.splitlines()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *((f"docx-{kind}.docx", SENTENCE) for kind in ("altchunk", "null-image", "strict", "hidden-text")),
        ("docx-pinyin-eq-field.docx", "周末我和爷爷去河边钓鱼。"),
        ("docx-placeholder.docx", ""),
        ("docx-page-break.docx", "第一页的标题\n第二页的正文"),
        ("docx-emoji.docx", "今天很开心😊"),
        ("big5-hkscs.txt", "放學後，我們在學校裏看着天空，想起綫上的同學。大家都很高興，約好明天再來。"),
    ],
)
def test_what_is_shown(read, name, text):
    assert [essay.text for essay in read(name)] == [text]


def test_ids_are_as_shown(read, notices):
    assert [essay.id for essay in read("xlsx-id-format.xlsx")[:4]] == ["0007", "2024007", "007", "4"]
    padded = read("xlsx-padded-id-empty-fill.xlsx")
    assert (len(padded), padded[0].id, notices.text) == (40, "007", "")


def test_a_percentage_is_as_a_typed_one(audit):
    assert "row 2: '85%' is a percentage" in audit("xlsx-percent-mark.xlsx", "机器", status=1).stderr


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("xlsx-two-row-header.xlsx", "the score is ambiguous: it could be 内容 or 表达"),
        ("formula-uncached.xlsx", "得分 is a formula with no saved result"),
    ],
)
def test_the_cause_is_named(cases, name, cause):
    with pytest.raises(ClsiError, match=cause):
        read_marked(cases / name)


def test_error_cells_are_named(cases):
    mark, text = (reason for _, reason in read_marked(cases / "xlsx-error-cells.xlsx").left_out)
    assert mark == "分数 is the error #DIV/0!"
    assert text.startswith("the cell shows the error #NAME?")
    assert text.to("zh").startswith("单元格显示的是错误值 #NAME?")


@pytest.mark.parametrize("name", ["comment_in_story.txt", "open2.txt"])
def test_a_pupils_own_lines_are_not_set_aside(read, name):
    [essay] = read(f"marks/{name}")
    assert essay.body == essay.text


def test_a_slip_after_a_quoted_comment_is_found(clsi, cases):
    [found] = json.loads(clsi("check", cases / "marks/comment_in_story.txt", "--format", "json").stdout)
    assert "眼泪已经流了下来" in found["corrected"]


@pytest.mark.parametrize("name", ["photo_in_word2.docx", "xlsx-wps-cell-picture.xlsx"])
def test_a_picture_gets_no_score(clsi, cases, model_file, name):
    result = clsi("score", cases / "marks" / name, "--model", model_file, "--format", "json")
    essay = json.loads(result.stdout)[-1]
    assert essay["score"] is None and "picture" in result.stderr
