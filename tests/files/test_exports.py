"""Tables as forms and platforms export them, and as teachers add to them."""

import html
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from clsi.errors import ClsiError
from clsi.files.documents.pasted_markup import plain_text
from clsi.files.essays.reading import read_essays
from clsi.files.essays.training_sets import read_marked
from clsi.files.tables.columns import Columns, find_column
from clsi.files.tables.number_formats import shown
from clsi.files.tables.reading import read_table

A = "去年暑假，爸爸带我到小区后面的空地上学骑自行车。我一连摔了三跤，膝盖也擦破了，可是我没有哭。"
B = "星期天我和表哥去钓鱼，河边有很多人。我们找了一个地方坐下，等了整整一个下午，才钓到一条小鱼。"


@pytest.mark.parametrize(
    "header",
    [
        "学号,姓名,作文,\n,,正文,得分",
        "学号,姓名,第一题,\n,,作答,得分",
        "学号,姓名,第一题,第一题\n学号,姓名,作答,得分",
        "期中考试,,,\n学生信息,,作文,\n学号,姓名,内容,得分",
        "学号,姓名,作文,\n,,,得分",
        "student_id,name,text,score\n学号,姓名,作文,分数",
        "班级：3班,,日期：3月4日,\n学号,姓名,作文,分数",
        "学号/工号,学生姓名,第1题答案,第1题得分",
        "1、请输入您的学号：,2、您的姓名,3、请以“难忘”为题写一篇作文,总分",
        "Q1_学号（必填）,Q2_姓名,Q3_请在此粘贴你的作文,*得分",
        "工号,提交人,我的一天,评分",
    ],
)
def test_headers(saved, header):
    essays, scores, left_out, *_ = read_marked(saved(f"{header}\n07,张伟,{A},4\n08,李娜,{B},5"))
    [marks] = scores.values()
    assert ([(e.id, e.text) for e in essays], list(marks.values), left_out) == (
        [("07", A), ("08", B)],
        [4, 5],
        [],
    )


def test_two_header_rows_under_a_title_and_in_another_order(saved):
    [essay] = read_marked(saved(f"期中考试\n\n作文,,学号\n得分,正文,\n4,{A},07")).essays
    assert (essay.id, essay.text, essay.cells["得分"]) == ("07", A, "4")


def test_columns_under_two_headings_are_named_by_both(saved):
    table = read_table(saved("学号,第一题,,第二题,\n,作答,得分,作答,得分\n1,甲,1,乙,2"))
    with pytest.raises(ClsiError, match=r"作答 \(第一题\) or 作答 \(第二题\)"):
        find_column(table, "text")
    assert find_column(table, "score", "得分（第二题）") == "得分 (第二题)"


def test_a_heading_merged_over_two_columns_is_ambiguous(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "作文")
        sheet.merge_range("B1:C1", "分数")
        sheet.write_row("A2", [A, 1, 2])
    with pytest.raises(ClsiError, match="ambiguous"):
        read_marked(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("table", "texts"),
    [
        (f"学号,作文,正文\n1,学骑车,{A}\n2,钓鱼,{B}", [A, B]),
        (f"学号,内容,我的一天,教师评语\n1,18,{A},{B}\n2,17,{B},{A}", [A, B]),
        (f"学号,答案,补充\n1,叶绿体,{A}\n2,线粒体,{B}", ["叶绿体", "线粒体"]),
        (f"学号,作文,评语\n1,你好,{A}\n2,再见,{B}", ["你好", "再见"]),
        ("学号,作文,\n,回答,\n2,不知道,", ["回答", "不知道"]),
    ],
)
def test_the_text_column(saved, table, texts):
    assert [essay.text for essay in read_essays([saved(table)])] == texts


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (f"学号,初稿,二稿\n1,{A},{B}\n2,{B},{A}", "could be 初稿 or 二稿"),
        (f"1,{A}\n2,{B}\n3,{A}", "no text column"),
        (f"学号,评语\n1,{A}\n2,{B}", "no text column"),
        ("学号,作文\n1,难忘的一天\n2,《钓鱼》\n3,我的妈妈", "seems to hold titles"),
    ],
)
def test_a_text_column_in_doubt(saved, table, message):
    with pytest.raises(ClsiError, match=message):
        list(read_essays([saved(table)]))


@pytest.mark.parametrize(
    "rows",
    [
        "合计,,,12",
        ",平均分：,,4",
        ",,班级平均分,4",
        "4,最高分,—,5",
        "合 計（3人）,,3,12",
        "Average,,,4\nMax,,,5",
        "及格率,,,100%",
        ",,,12",
        ",,,4.00",
    ],
)
def test_summary_rows(saved, notices, rows):
    path = saved(f"学号,姓名,作文,分数\n1,张伟,{A},3\n2,Max,,4\n3,王芳,{B},5\n{rows}")
    assert [essay.id for essay in read_essays([path])] == ["1", "2", "3"]
    assert "row 5" in notices.text and "it sums up the other rows" in notices.text
    assert [essay.id for essay in read_marked(path, keep_unmarked=True).essays] == ["1", "2", "3"]


@pytest.mark.parametrize(
    "table",
    [
        "学号,答案,分数\n1,平均值,1\n2,中位数,0",
        "text,score\nmean,1\nmedian,0",
        "题目,答案,分数\n平均数,3.5,1\n平均数,,0",
        f"学号,作文,等级\n1,{A},Average\n,{B},Average",
    ],
)
def test_a_pupils_row_is_no_summary(saved, table):
    assert len(list(read_essays([saved(table)]))) == 2


def test_an_id_may_come_again_for_another_prompt(saved, notices):
    assert len(list(read_essays([saved("学号,题号,答案\n1,1,甲\n1,2,乙\n,1,丙\n,1,丁")]))) == 4
    assert not notices.text


@pytest.mark.parametrize(
    "cell",
    [
        "（空）",
        "【图片】[图片]",
        "未作答",
        "该生未提交。",
        "<p><img src='a.png'></p>",
        "https://example.com/1.jpg",
    ],
)
def test_placeholders(saved, cell):
    nothing, *answers = read_essays([saved(f"答案\n{cell}\n空\n无\n未提交的作业要补上")])
    assert (nothing.text, nothing.problem.key) == ("", "unreadable.placeholder")
    assert [answer.text for answer in answers] == ["空", "无", "未提交的作业要补上"]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>甲</p>\n<p><br></p><P>&nbsp;&nbsp;乙</P>", "甲\n乙"),
        ("甲<br>乙<BR/>丙", "甲\n乙\n丙"),
        ("甲。<p>乙。<figure data-v-1a2><p>丙", "甲。\n乙。\n丙"),
        ("<p>甲\n乙", "甲\n乙"),
        ("甲</p>乙</br>丙</body></html>丁", "甲\n乙\n丙\n丁"),
        ("<p hidden>甲<p><ruby>乙<rp>(<rt>yi<rp>)</ruby>丙</p>", "乙丙"),
        pytest.param("<font>甲<br>" * 3000, "\n".join("甲" * 3000), id="unclosed tags"),
        ("&ldquo;甲&#8221;&amp;乙", "“甲”&乙"),
        ("&lt;p&gt;甲&lt;/p&gt;", "甲"),
        ("甲_x000D_\n乙_x000D_丙", "甲\n乙\n丙"),
        ("<p>若a<b，且c>d，读<<背影>></p>", "若a<b，且c>d，读<<背影>>"),
        (
            "<style>p{}</style><!--x--><p><![if !a]>甲<![endif]><o:p></o:p></p>",
            "甲",
        ),
        (
            '<div><ruby>鱼<rt>yú</rt></ruby><span style="display: none">乙<span>丙</span></span>丁</div>',
            "鱼丁",
        ),
        *((own, own) for own in ("a<b and c>d", "a<b>c", "<stdio.h>", "R&D; x&copy=1", " 甲\r\n乙 ")),
    ],
)
def test_markup(cell, text):
    assert plain_text(cell) == text


@given(st.lists(st.text("甲ab<>&;p/，", min_size=1), min_size=1))
def test_any_paragraphs_come_back_out_of_their_markup(paragraphs):
    assert plain_text("".join(f"<p>{html.escape(text)}</p>" for text in paragraphs)) == "\n".join(paragraphs)


def test_a_web_page_with_merged_cells(saved, notices):
    page = (
        "<html><table><tr><td colspan=3>期中<tr><th rowspan=2>学号<th colspan=2>第一题<tr><th>作答<th>得分"
        f"<tr><td>07<td>{A}<br>{B}<td>4<tr style='display:none'><td>08<td>{B}<td>5</table>"
    )
    essays = read_marked(saved(page, "a.xls", "gbk")).essays
    assert [(essay.id, essay.text) for essay in essays] == [("07", f"{A}\n{B}"), ("08", B)]
    assert "row 5 is hidden" in notices.text


def test_an_opendocument_spreadsheet(tmp_path):
    rows = "".join(
        "<table:table-row>"
        + "".join(
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'
            for cell in row
        )
        + "</table:table-row>"
        for row in [("学号", "作文", "得分"), ("07", A, 4), ("08", B, 5)]
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f'<table:table table:name="一班">{rows}</table:table>')
    essays = read_marked(tmp_path / "a.ods").essays
    assert [(essay.id, essay.text) for essay in essays] == [("07", A), ("08", B)]


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (7, "0000_ ", "0007"),
        (7, '"No."000;@', "No.007"),
        (20240301, "0000\\-00\\-00", "2024-03-01"),
        (20240301, "#,##0", "20240301"),
        (0.855, "0.0%", "85.5%"),
        (3.45, "0.0_);[Red]\\(0.0\\)", "3.5"),
        (-2.5, "0", "-3"),
        (4, '0.##"分"', "4分"),
        (0, "#", "0"),
        *((85.5, code, "85.5") for code in ("General", "@", "0.00E+00", "# ?/?", '[>=60]"及格";0')),
        (1.1e17, "0", "1.1E+17"),
    ],
)
def test_number_formats(number, code, text):
    assert shown(number, code) == text


def test_an_id_kept_as_text_by_a_formula(saved):
    assert [essay.id for essay in read_essays([saved('学号,作文\n="007",好\n"\t008",好')])] == ["007", "008"]


def test_formats_errors_and_hidden_rows_of_excel_97(request, notices):
    rows = read_table(request.path.with_name("formats.xls")).rows()
    assert [(row.cells["学号"], row.cells["分数"]) for row in rows] == [("0007", "85%"), ("8", "#DIV/0!")]
    assert "row 3 is hidden" in notices.text


@pytest.mark.parametrize(("results", "cells"), [((0, 0), ["=1+1", "=1-1"]), ((2, 0), ["2", "0"])])
def test_the_zeros_of_a_program_that_cannot_calculate(tmp_path, results, cells):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "分数")
        sheet.write_formula("A2", "=1+1", None, results[0])
        sheet.write_formula("A3", "=1-1", None, results[1])
    assert read_table(tmp_path / "a.xlsx").sample("分数") == cells


def test_a_named_column_is_taken_as_it_is(saved):
    path = saved(f"学号,作文,全文\n1,学骑车,{A}")
    assert [essay.text for essay in read_essays([path], Columns(text="作文"))] == ["学骑车"]
