import base64
import io
import itertools

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from clsi.errors import ClsiError
from clsi.files.documents.reading import read_text
from clsi.files.essays.reading import read_essays
from clsi.files.essays.training_sets import read_marked
from clsi.files.pictures.reading import as_jpeg


def png(colour):
    Image.new("RGB", (4, 4), colour).save(file := io.BytesIO(), "png")
    return file.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def field(instruction, result=None):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{k}"/></w:r>' for k in ("begin", "separate", "end")
    )
    shown = "" if result is None else separate + run(result)
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{shown}{end}"


def box(text):
    return f"<w:r><w:pict><w:txbxContent><w:p>{run(text)}</w:p></w:txbxContent></w:pict></w:r>"


@pytest.fixture
def word(tmp_path):
    """Save paragraphs, given as XML, and tables, given as rows."""

    def save(*blocks):
        document = docx.Document()
        document.styles.add_style("Key", WD_STYLE_TYPE.CHARACTER).font.hidden = True
        document.styles.add_style("Hint", WD_STYLE_TYPE.CHARACTER).base_style = document.styles["Key"]
        for block in blocks:
            if isinstance(block, str):
                document.add_paragraph()._p.extend(parse_xml(f"<w:p {nsdecls('w', 'a')}>{block}</w:p>"))
                continue
            for row, texts in zip(
                document.add_table(len(block), max(map(len, block))).rows, block, strict=True
            ):
                for cell, text in zip(row.cells, texts, strict=False):
                    cell.text = text.strip()
        document.save(tmp_path / "a.docx")
        return tmp_path / "a.docx"

    return save


@pytest.mark.parametrize(
    ("paragraphs", "text"),
    [
        ([run("甲", '<w:vanish w:val="0"/>') + run("乙", '<w:rStyle w:val="Hint"/>')], "甲"),
        (["<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>" + run("甲"), run("乙")], "甲乙"),
        ([field('HYPERLINK "x"', "甲") + field(r"eq \o\ac(○,乙)") + field("PAGE")], "甲乙"),
        ([f"<w:r><w:ruby><w:rt>{run('yú')}</w:rt><w:rubyBase>{run('鱼')}</w:rubyBase></w:ruby></w:r>"], "鱼"),
        (
            [f"<w:sdt><w:sdtPr/><w:sdtContent><w:smartTag>{run('甲')}</w:smartTag></w:sdtContent></w:sdt>"],
            "甲",
        ),
        (
            ['<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:sym w:char="2605"/><w:tab/><w:cr/></w:r>'],
            "★\t\n",
        ),
        ([run("题目") + box("整篇作文都在这里。")], "题目\n整篇作文都在这里。"),
    ],
)
def test_as_word_shows_it(word, paragraphs, text):
    assert read_text(word(*paragraphs)) == text


def test_struck_out_words_are_left_out_and_named(word, notices):
    runs = run("今天", '<w:strike w:val="0"/>') + run("非常", "<w:strike/>") + run("太", "<w:dstrike/>")
    assert read_text(word(runs + run("很开心。"))) == "今天很开心。"
    assert "struck through is left out: 非常太" in notices.text


def test_a_remark_in_a_text_box_is_named(word, notices):
    assert read_text(word(run("今天很开心。") + box("好！"))) == "今天很开心。"
    assert "text boxes is left out: 好！" in notices.text


@pytest.mark.parametrize(
    "typed",
    [
        [],
        ["我的作文"],
        ["那天放学，天忽然下起了大雨。我站在校门口，看着同学们一个个被接走，心里很着急。", "后面的见下图。"],
        [
            "一件难忘的事",
            "初二（3）班 李娜",
            "老师您好，这是孩子手写的作文，拍得不太清楚，请查收。谢谢老师，您辛苦了！",
        ],
        [
            "请以“那一刻，我长大了”为题，写一篇记叙文。",
            "要求：有真情实感，不得出现真实的校名和人名，不少于600字。",
        ],
    ],
)
def test_a_pasted_photograph_is_kept_and_not_scored(tmp_path, typed):
    document, pages = docx.Document(), (png("red"), png("blue"))
    for line in typed:
        document.add_paragraph(line)
    document.add_picture(io.BytesIO(pages[0]))
    document.add_table(1, 1).cell(0, 0).paragraphs[0].add_run().add_picture(io.BytesIO(pages[1]))
    document.save(tmp_path / "a.docx")
    [essay] = read_essays([tmp_path / "a.docx"])
    assert (essay.text, essay.problem.key) == ("", "unreadable.picture")
    assert [page.jpeg for page in essay.pages] == [as_jpeg(Image.open(io.BytesIO(one))) for one in pages]


def test_an_illustrated_essay_is_read(word, texts, notices):
    [essay] = read_essays([word(run(texts[0]), "<w:r><w:drawing><a:blip/></w:drawing></w:r>")])
    assert (essay.text.strip(), essay.problem, essay.pages) == (texts[0], None, ())
    assert "its picture is not" in notices.text


def test_a_photograph_in_a_class_table(tmp_path, texts):
    document = docx.Document()
    rows = [["姓名", "作文"], ["张伟", texts[0]], ["李娜", "见图"], ["王芳", texts[1]]]
    table = document.add_table(4, 2)
    for row, column in itertools.product(range(4), range(2)):
        table.cell(row, column).text = rows[row][column]
    table.cell(2, 1).paragraphs[0].add_run().add_picture(io.BytesIO(png("red")))
    document.save(tmp_path / "a.docx")
    found = [(essay.text, len(essay.pages)) for essay in read_essays([tmp_path / "a.docx"])]
    assert found == [(texts[0], 0), ("", 1), (texts[1], 0)]


@pytest.mark.parametrize(("alignment", "title"), [("center", "那一刻，我长大了"), ("left", None)])
def test_a_centred_first_line_is_the_title(word, texts, alignment, title):
    first = f'<w:pPr><w:jc w:val="{alignment}"/></w:pPr>' + run("那一刻，我长大了")
    assert next(read_essays([word(first, run(texts[0]))])).title == title


def test_squared_paper_goes_on_over_pages(word):
    first = ["   学骑车  ", "", "  去年暑假，爸", ["", "100字"]]
    path = word(run("姓名：张伟"), first, "", [[*"爸带我学骑自行", "车，"], "我很高兴。", "  完。"])
    [essay] = read_essays([path])
    assert (essay.title, essay.body) == ("学骑车", "去年暑假，爸爸带我学骑自行车，我很高兴。\n完。")


def test_one_pupils_form_is_one_essay(word, texts):
    form = [["姓名", "张伟", "班级", "3班"], ["题目", "学骑车"], ["正文", texts[0]], ["评语", "叙事完整。"]]
    [essay] = read_essays([word(form)])
    assert (essay.title, essay.body) == ("题目\t学骑车", texts[0])


def test_a_class_table_over_two_pages_has_marks(word, texts):
    header, *rows = [["姓名", "作文", "得分"], *([name, texts[0], "4"] for name in "甲乙丙丁")]
    path = word(run("期中作文"), [header, *rows[:2]], "", [header, *rows[2:]])
    assert [essay.id for essay in read_essays([path])] == list("甲乙丙丁")
    assert read_marked(path).scores["得分"].values.tolist() == [4] * 4


def test_a_whole_class_is_split_or_named(word, texts, notices):
    names = ("张伟", "李娜", "王芳")
    path = word(
        *(run(line) for name, text in zip(names, texts, strict=True) for line in (f"姓名：{name}", text))
    )
    assert [(e.id[-8:], e.body.strip()) for e in read_essays([path])] == [
        (f"a.docx#{number}", text) for number, text in enumerate(texts, 1)
    ]
    for heads in (names, ("学骑车", "钓鱼", "家的味道")):
        with pytest.raises(ClsiError, match="seems to hold several essays"):
            list(
                read_essays([word(*(run(line) for pair in zip(heads, texts, strict=True) for line in pair))])
            )
    sections = (run(line) for pair in zip(("春", "夏", "秋"), texts, strict=True) for line in pair)
    assert len(list(read_essays([word(run("四季"), *sections)]))) == 1


def test_what_platforms_save_as_doc(saved):
    xml = f'<?xml version="1.0"?><w:wordDocument {nsdecls("w")}><w:body><w:p>{run("你好。")}</w:p></w:body>'
    page = base64.b64encode("<html><p>你好。</p></html>".encode()).decode()
    archive = f"MIME-Version: 1.0\nContent-Type: text/html\nContent-Transfer-Encoding: base64\n\n{page}"
    assert read_text(saved(f"{xml}</w:wordDocument>", "a.doc")) == "你好。"
    assert read_text(saved(archive, "b.doc")) == "你好。"
