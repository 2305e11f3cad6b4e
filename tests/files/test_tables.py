import csv
import io
import json

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from clsi.errors import ClsiError
from clsi.files.essays.reading import read_essays
from clsi.files.essays.training_sets import read_marked, read_references
from clsi.files.tables.columns import Columns
from clsi.files.tables.reading import read_table

LONG_ID = "110101200901011234"


def summary(path, **options):
    essays, scores, *_ = read_marked(path, **options)
    (marked,) = scores.values()
    return [(essay.id, essay.text, mark) for essay, mark in zip(essays, marked.values, strict=True)]


@given(
    rows=st.lists(
        st.tuples(st.text("0123456789", min_size=1), st.text('好a,;|\t"\r\n =😊\u2028')), min_size=1
    ),
    header=st.sampled_from([("id", "text"), ("学号", "作文"), ("學號", "內容")]),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from([[], [["期中考试"], []], [["期中考试", ""], ["", ""]]]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_saved_table_reads_back(tmp_path_factory, rows, header, delimiter, encoding, title, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([*title, header, *rows])
    path = tmp_path_factory.mktemp("table") / "a.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    table = read_table(path)
    assert table.header == list(header)
    assert [(row.number, *row.cells.values()) for row in table.rows()] == [
        (number, *row) for number, row in enumerate(rows, len(title) + 2)
    ]


@given(
    st.binary() | st.lists(st.sampled_from(["text", "score", *'1,;"\n{}[]: '])).map("".join).map(str.encode)
)
def test_any_bytes_give_essays_or_a_message(tmp_path_factory, content):
    path = tmp_path_factory.mktemp("table") / "a.csv"
    path.write_bytes(content)
    try:
        assert read_marked(path).essays
    except ClsiError as error:
        assert "a.csv" in str(error)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.csv", "期中考试\n\n学号;作文;得分（满分100）\n007;你好，世界;85,5\n;;\n", "gbk"),
        ("a.csv", "學號,姓名,內容,成績\r007,林美美,你好，世界,８５．５分\r", "big5"),
        ("a.csv", 'Student_ID, TEXT, Score\n007, "你好，世界", 85.5\n', "utf-8"),
        ("a.csv", ",序号,学号,内容,作文,分数,\n,1,007,20,你好，世界,85.5,\n", "utf-8"),
        ("a.txt", "id\ttext\tscore\r\n007\t你好，世界\t85.5\r\n", "utf-16"),
        ("a.jsonl", json.dumps({"id": "007", "text": "你好，世界", "score": 85.5}), "utf-8-sig"),
        ("a.json", json.dumps([{"id": "007", "text": "你好，世界", "score": 85.5}], indent=1), "utf-8"),
    ],
)
def test_saved_forms_equal_the_clean_one(saved, name, text, encoding):
    path = saved(text, name, encoding)
    assert summary(path) == [("007", "你好，世界", 85.5)]
    assert [essay.id for essay in read_essays([path])] == ["007"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("作文,分数,成绩\n好,1,2", "could be 分数 or 成绩. Name one with --score-column"),
        ("text,score,score\n好,1,2", "ambiguous"),
        ("id,words,score\n1,好,2", "Its columns are: id, words, score. Name one with --text-column"),
        ("id,score,text\n1,2,好\n2,3,好,很好", "row 3: 4 cells under a header of 3"),
        ('id,score,text\n1,2,"好\n2,3,好', "row 2: a double quote is unmatched"),
        ("text,score\n好,1\n\n好,2\n好,8O", "row 5: '8O'"),
        ("text,score\n", "no rows"),
    ],
)
def test_a_message_names_the_cause(saved, text, message):
    with pytest.raises(ClsiError, match=message):
        read_marked(saved(text))


def test_rows_left_out_are_listed(saved):
    path = saved("id,text,score\n1,好,0\n2,好,缺考\n3,好,\n4,,1\n平均分,,0.5")
    assert summary(path) == [("1", "好", 0)]
    assert [(place[-5:], reason) for place, reason in read_marked(path).left_out] == [
        ("row 3", "score is '缺考'"),
        ("row 4", "score is blank"),
        ("row 5", "the text is blank"),
        ("row 6", "it sums up the other rows"),
    ]
    assert [essay.id for essay in read_marked(path, keep_unmarked=True).essays] == ["1", "3", "4"]


def test_several_score_columns_and_no_prompt_from_title_or_topic(saved):
    path = saved("title,score,topic,text\n春,3,2,好")
    essays, scores, *_ = read_marked(path, Columns(scores=("Topic", "score")))
    assert essays[0].prompt is None
    assert [(name, *marked.values) for name, marked in scores.items()] == [("topic", 2), ("score", 3)]


def test_references(saved):
    path = saved("prompt,question,text\n001,为何,甲\n001,为何,乙")
    assert read_references(path) == {"001": ["甲", "乙"]}


def test_workbook(tmp_path, caplog):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet("说明").write("A1", "请勿改动")
        sheet = workbook.add_worksheet()
        sheet.merge_range("B1:E1", "期中考试")
        sheet.write_row("B3", ["学号", "作文", "分数", "题目"])
        sheet.write_row("B4", [LONG_ID, "一\n二", 0])
        sheet.write_row("B5", [7, "三", "85分"], workbook.add_format({"num_format": "0000"}))
        sheet.write_row("B6", [float(LONG_ID), "四", 0.1 + 0.2])
        sheet.merge_range("E4:E6", "春天")
    path = tmp_path / "a.xlsx"
    assert summary(path) == [
        (LONG_ID, "一\n二", 0),
        ("0007", "三", 85),
        ("1.10101200901011E+17", "四", 0.3),
    ]
    assert [essay.prompt for essay in read_essays([path])] == ["春天"] * 3
    assert "row 6: the id 1.10101200901011E+17 has lost digits" in caplog.text
    assert "not 说明" in caplog.text


def test_a_stray_cell_far_away_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "x")
    with pytest.raises(ClsiError, match="1,048,576 rows by 16,384 columns"):
        read_table(tmp_path / "a.xlsx")


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("clsi.files.tables.workbooks.MAX_WORKBOOK_BYTES", 10**6)
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet().write_column("A1", [f"{row}{'好' * 30_000}" for row in range(12)])
    with pytest.raises(ClsiError, match="limit of 1 MB"):
        read_table(tmp_path / "a.xlsx")


def test_excel_97(request):
    assert summary(request.path.with_name("marks.xls")) == [
        ("007", "你好，\n世界", 85.5),
        (LONG_ID, "再见", 0),
    ]


def test_a_sheet_for_each_class_is_read_but_not_a_copy(tmp_path, notices):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for name, row in {"1班": ["张伟", 4], "2班": ["李娜", 5], "备份": ["张伟", 4]}.items():
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["姓名", "分数"])
            sheet.write_row(1, 0, row)
    table = read_table(tmp_path / "a.xlsx")
    assert [(row.cells["姓名"], table.place(row)[-11:]) for row in table.rows()] == [
        ("张伟", "[1班], row 2"),
        ("李娜", "[2班], row 2"),
    ]
    assert "not 备份" in notices.text
