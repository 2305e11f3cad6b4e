import zipfile
from pathlib import Path

import pytest

from clsi import ClsiError
from clsi.files.essays.essay import Essay
from clsi.files.essays.reading import read_essays, source_essays
from clsi.files.essays.training_sets import read_marked
from clsi.files.rosters.mark_sheets import marked_tables
from clsi.files.rosters.matching import match_essays
from clsi.files.rosters.reading import read_class, read_roster
from clsi.files.source import Source
from clsi.files.tables.columns import Columns
from clsi.files.tables.pupils import Pupil

WANG, ZHANG, LI, PRINCE, LIU, OTHER_LIU, TOM = CLASS = [
    Pupil("01", "王子涵"),
    Pupil("20240300", "张伟"),
    Pupil("03", "李娜"),
    Pupil("2", "王子"),
    Pupil("12", "刘洋"),
    Pupil("13", "刘洋"),
    Pupil("S0042", "Tom Lee"),
]
BODY = "那天下午下起了大雨，我没有带伞，只好站在校门口等。雨一直没有停，后来同桌把她的伞借给了我。"
SHEET = "学号,姓名,分数\n01,王子涵,5\n02,张伟,3\n03,李娜,4\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text=BODY):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return Path(name)


def writers(essay):
    matching = match_essays([essay], CLASS)
    return set(matching.ambiguous.get(0, matching.matched.values()))


@pytest.mark.parametrize(
    ("name", "pupil"),
    [
        ("01王子涵.docx", WANG),
        ("20240300+张伟.docx", ZHANG),
        ("1.txt", WANG),
        ("０３.docx", LI),
        ("作文_03.docx", LI),
        ("3号.docx", LI),
        ("張偉.docx", ZHANG),
        ("张 伟的作文.docx", ZHANG),
        ("初二3班张伟.docx", ZHANG),
        ("初2（3）班 王子涵 (1).docx", WANG),
        ("王子涵2.docx", WANG),
        ("王子涵 2024-03-12.docx", WANG),
        ("王子涵第3次作文.docx", WANG),
        ("王子涵我的12个愿望.docx", WANG),
        ("王子涵 我的同桌李娜.docx", WANG),
        ("03李娜我的妈妈.docx", LI),
        ("01王子函.docx", WANG),
        ("王子.txt.gz", PRINCE),
        ("13刘洋.docx", OTHER_LIU),
        ("s0042.docx", TOM),
        ("tom_lee essay.pdf", TOM),
        ("3班.zip/20240300-张伟/附件.docx", ZHANG),
        ("12/李娜.docx", LI),
        ("新建文档.docx", None),
        ("作文2.docx", None),
        ("张伟强.docx", None),
        ("张伟强的作文.docx", None),
        ("李张伟.docx", None),
        ("我的同桌王子涵.docx", None),
        ("01赵六.docx", None),
        ("202403001.docx", None),
        ("初二3班.docx", None),
        ("03/作文.docx", None),
    ],
)
def test_a_file_goes_to_the_pupil_that_it_names(name, pupil):
    assert writers(Essay(name, BODY)) == ({pupil} if pupil else set())


@pytest.mark.parametrize(
    ("essay", "pupils"),
    [
        (Essay("刘洋.docx", BODY), {LIU, OTHER_LIU}),
        (Essay("03王子涵.docx", BODY), {WANG, LI}),
        (Essay("张伟、李娜.docx", BODY), {ZHANG, LI}),
        (Essay("王子涵.docx", f"姓名：李娜\n{BODY}"), {WANG, LI}),
        (Essay("7", BODY, pupil=Pupil("3", "张伟")), {ZHANG, LI}),
    ],
)
def test_nothing_is_guessed(essay, pupils):
    matching = match_essays([essay], CLASS)
    assert (matching.matched, set(matching.ambiguous[0])) == ({}, pupils)
    assert set(matching.absent) == set(CLASS) - pupils


def test_the_text_may_name_its_writer_and_its_title_names_nobody():
    assert writers(Essay("新建文档.docx", f"雨天\n初二（3）班 李娜\n{BODY}")) == {LI}
    assert writers(Essay("03.docx#2", f"姓名：张伟\n{BODY}")) == {ZHANG}
    assert writers(Essay("张伟雨中的伞.docx", f"雨中的伞\n{BODY}")) == {ZHANG}
    assert writers(Essay("03 夏天.docx", f"《夏天》\n{BODY}")) == {LI}


def test_a_rows_ordinal_is_nobodys_number():
    assert writers(next(read_essays([write("a.csv", f"作文\n{BODY}\n")]))) == set()
    assert writers(next(read_essays([write("a.csv", f"学号,作文\n1,{BODY}\n")]))) == {WANG}


@pytest.mark.parametrize(
    "text",
    [
        "学号,姓名\n01,王子涵\n02,张伟\n03,李娜\n",
        "初二（3）班名单\n\n序号,學號,姓名,电话\n1,01,王子涵,5\n"
        "2,02,张\u3000伟,6\n3,03, 李娜 ,7\n4,,,\n班主任：赵老师,,,\n",
        "学号,姓名,学号,姓名\n01,王子涵,03,李娜\n02,张伟,,\n",
        "学号,姓名\n01,王子涵\0\n02,张 伟\n03,李娜\n",
        SHEET + "平均分,,4\n01,王子涵,5\n",
    ],
)
def test_a_roster_as_it_is_kept(text):
    assert [pupil.label for pupil in read_roster(write("a.csv", text)).pupils] == [
        "01 王子涵",
        "02 张伟",
        "03 李娜",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("王子涵\n张伟\n", "no column headed"),
        ("学号,姓名\n", "lists nobody"),
        ("姓名\n张伟\n李娜\n张伟\n", "张伟 is listed twice: at a.csv, row 2, and at a.csv, row 4"),
        (SHEET + "01,王子涵,2\n", "listed twice"),
    ],
)
def test_a_bad_roster_is_refused(text, words):
    with pytest.raises(ClsiError, match=words):
        read_roster(write("a.csv", text))


def test_a_class_comes_in_roster_order_and_the_rest_is_told():
    for name in ("李娜", "李娜 二稿", "x", "王子涵"):
        write(f"class/{name}.txt")
    roster = write("a.csv", "学号,姓名,电话\n01,王子涵,555\n02,张伟,556\n03,李娜,557\n")
    essays, notices = read_class([Path("class")], Columns(), None, roster)
    assert [essay.label for essay in essays] == ["01 王子涵", "03 李娜", "03 李娜", "class/x.txt"]
    assert essays[0].cells == {"学号": "01", "姓名": "王子涵"}
    assert [notice.key for notice in notices] == [
        "roster.perhaps_absent",
        "roster.unmatched",
        "roster.repeated",
    ]
    assert notices[0] == "No essay from 02 张伟, unless it is among those that match nobody"


def marks_by_text(*inputs, roster=None):
    (table,) = marked_tables(list(map(Path, inputs)), roster and Path(roster), Columns(), None)
    marked = read_marked(table)
    return {e.text: mark for e, mark in zip(marked.essays, marked.scores["分数"].values, strict=True)}


@pytest.mark.parametrize(
    ("inputs", "roster"),
    [
        (["marks.csv"], None),
        (["class", "marks.csv"], None),
        (["class"], "marks.csv"),
        (["marks.csv"], "marks.csv"),
    ],
)
def test_a_mark_sheet_and_a_folder_are_enough(inputs, roster):
    write("marks.csv", SHEET), write("class/李娜.txt", "丙"), write("class/1.txt", "甲")
    assert marks_by_text(*inputs, roster=roster) == {"甲": 5, "丙": 4}


def test_a_mark_sheet_finds_a_zip_or_loose_files():
    (
        write("a/marks.csv", SHEET),
        write("b/marks.csv", SHEET),
        write("b/张伟.txt", "乙"),
        write("b/03.txt", "丙"),
    )
    with zipfile.ZipFile("a/class.zip", "w") as archive:
        archive.writestr("张伟.txt", "乙"), archive.writestr("03.txt", "丙")
    assert marks_by_text("a/marks.csv") == marks_by_text("b/marks.csv") == {"乙": 3, "丙": 4}


def test_a_roster_joins_a_sheet_of_names_to_files_of_numbers():
    write("marks.csv", "姓名,分数\n张伟,2\n"), write("roster.csv", SHEET), write("class/02.txt", "乙")
    assert marks_by_text("marks.csv", roster="roster.csv") == {"乙": 2}


def test_a_mark_goes_to_neither_of_two_essays():
    write("marks.csv", SHEET), write("c/李娜.txt", "丙"), write("c/03.txt", "丁"), write("c/01.txt", "甲")
    assert marks_by_text("marks.csv") == {"甲": 5}


def test_of_two_assignments_neither_is_chosen():
    for name in ("张伟", "李娜", "王子涵"):
        write(f"March/{name}.txt", name), write(f"April/{name}.txt")
    write("marks.csv", SHEET), Path("April/李娜.txt").unlink()
    with pytest.raises(ClsiError, match="several places: April, March"):
        marks_by_text("marks.csv")
    assert marks_by_text("marks.csv", "March") == {"王子涵": 5, "张伟": 3, "李娜": 4}


def test_marks_without_essays_and_essays_without_marks_are_refused():
    write("a/marks.csv", SHEET), write("b/01.txt")
    with pytest.raises(ClsiError, match="no file beside it"):
        marks_by_text("a/marks.csv")
    with pytest.raises(ClsiError, match="holds essays but no marks"):
        marks_by_text("b")


def test_a_table_in_memory_opens_no_file():
    sheet = f"学号,文件名\n1,{write('private.txt').resolve()}\n".encode()
    (essay,) = source_essays(Source(Path("a.csv"), unpack=lambda: sheet))
    assert (essay.text, essay.problem.key) == ("", "roster.packed_sheet")
