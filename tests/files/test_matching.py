"""No spelling of one pupil's number or name gives another pupil."""

import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clsi.files.essays.essay import Essay
from clsi.files.essays.reading import read_essays
from clsi.files.rosters.matching import Directory
from clsi.files.rosters.reading import read_class
from clsi.files.tables.columns import Columns
from clsi.files.tables.pupils import Pupil
from clsi.text.traditional import for_taiwan

BODY = "那天下午下起了大雨，我没有带伞，只好站在校门口等。雨一直没有停，后来同桌把她的伞借给了我。"
NAMES = [
    "张伟",
    "李娜",
    "王子涵",
    "高山",
    "陈明",
    "陈明天",
    "陈明雨",
    "王文章",
    "Tom",
    "Tom Lee",
    "阿依·买买提",
]
CLASS = [Pupil(str(number), name) for number, name in enumerate([*NAMES, "买买提"], 1)]
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def writers(name, text=BODY):
    return [pupil.name for pupil in Directory(CLASS).writers(Essay(name, text))]


@pytest.fixture
def roll(cases):
    def roll(essays, roster="roster.csv", **columns):
        found = read_class([cases / "pupils" / essays], Columns(**columns), None, cases / "pupils" / roster)
        return [essay.label for essay in found.essays], [notice.key for notice in found.notices]

    return roll


def test_ids_that_were_saved_as_floats(roll):
    assert roll("float_ids.csv", "roster30.csv")[0] == ["1 张伟", "2 李娜", "3 王子涵"]


@pytest.mark.parametrize("name", ["dingtalk.xlsx", "parents.zip"])
def test_what_parents_hand_in(roll, name):
    assert roll(name) == (["20240301 张伟", "20240302 李娜", "20240303 王子涵"], [])


def test_an_archive_is_named_and_its_pupil_is_not_absent(cases):
    essays, notices = read_class([cases / "pupils/photos.zip"], Columns(), None, cases / "pupils/roster.csv")
    assert essays[-1].pupil.name == "王子涵" and "王子涵.rar is an archive" in essays[-1].problem
    assert not any("absent" in notice.key for notice in notices)


def test_a_file_of_another_kind_counts_only_where_its_pupil_has_no_other(roll, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("张伟.txt", "张伟.mp3", "李娜.pptx", "课件.pptx", "王子涵.txt", "王子涵.7z"):
            archive.writestr(name, BODY)
    labels, notices = roll(tmp_path / "a.zip")
    assert ([label[9:] for label in labels], notices) == (["张伟", "李娜", "王子涵", "王子涵"], [])


@pytest.mark.parametrize(
    ("name", "writers"),
    [
        ("zip-hong-kong-names.zip", {"陳大文", "黃家明", "李嘉堃"}),
        ("zip-unicode-path.zip", {"陳大文", "王志堃", "林小喆"}),
    ],
)
def test_names_in_zips(cases, name, writers):
    assert {essay.id.rpartition("/")[2][:-4] for essay in read_essays([cases / "pupils" / name])} == writers


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("序号,提交答卷时间,1、您孩子的姓名：", "1,2026/6/8,李娜"),
        ("ID,开始时间,姓名", "1,2026/6/8,李娜"),
        ("姓名,学生姓名", "张伟,李娜"),
        ("姓名（家长）,姓名（学生）", "张伟,李娜"),
        ("家长姓名,孩子名字", "张伟,李娜"),
        ("提交者（自动）,工号", "李娜妈妈13800000000,"),
        ("班级+姓名,微信昵称", "初二3班李娜,张伟"),
        ("学号,姓名", "2.0,李娜同学"),
        ("姓名,备注", "02李娜（爸爸）,"),
    ],
)
def test_a_forms_row(roll, saved, header, row):
    assert roll(saved(f"{header},作文\n{row},{BODY}\n"), "roster30.csv")[0] == ["2 李娜"]


def test_the_order_of_handing_in_is_nobodys_number(roll, saved):
    sheet = saved(f"序号,作文\n1,{BODY}\n")
    assert roll(sheet, "roster30.csv")[0] == ["1"]
    assert roll(sheet, "roster30.csv", id="序号")[0] == ["1 张伟"]
    assert roll(sheet, saved("序号,姓名\n1.0,张伟\n", "roster.csv"))[0] == ["1 张伟"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *(
            (name, ["张伟"])
            for name in (
                *(
                    "张伟妈",
                    "張偉媽媽",
                    "张伟的爸爸",
                    "张伟（奶奶）",
                    "张伟家长的作文",
                    "初二三班张伟同学作文",
                ),
                *("张伟一件难忘的事", "张伟我的妈妈", "张伟春天来了", "一件难忘的事张伟", "张伟《学骑车》"),
                *(
                    "张伟妈妈的爱",
                    "张伟的读后感",
                    "张\u200b伟",
                    "01张伟爸爸",
                    "张伟 10个愿望",
                    "张伟 2024-03-12 10.11",
                ),
                *("张伟/2.jpg", "张伟.zip/作文/IMG_0002.jpg", "张伟 我的偶像李娜"),
            )
        ),
        ("子涵妈妈", ["王子涵"]),
        ("王文章的作文", ["王文章"]),
        ("Lee, Tom", ["Tom Lee"]),
        ("阿依·买买提", ["阿依·买买提"]),
        ("陈明雨我的妈妈", ["陈明雨"]),
        ("陈明天空的颜色", ["陈明", "陈明天"]),
        ("陈明 天空的颜色", ["陈明", "陈明天"]),
        ("3-1", ["王子涵", "张伟"]),
        *(
            (name, [])
            for name in (
                *(
                    "张伟强妈妈",
                    "张伟强我的妈妈",
                    "张伟?",
                    "张伟𬀩",
                    "高山流水",
                    "李娜的故事",
                    "我的偶像李娜",
                ),
                *(
                    "我的同桌——王子涵",
                    "张伟老师",
                    "子涵",
                    "10个愿望",
                    "IMG_0012",
                    "新建文档 12",
                    "B12",
                    "1.2",
                ),
            )
        ),
    ],
)
def test_a_files_name(name, expected):
    assert writers(name if name.endswith(".jpg") else f"{name}.docx") == expected


def test_a_title_is_not_cut_out_of_a_name():
    assert writers("陈明雨.docx", f"雨\n{BODY}") == ["陈明", "陈明雨"]


def test_the_teacher_under_an_essay_is_not_its_writer():
    assert writers("新建文档.docx", f"{BODY}\n指导老师：李娜") == []


NUMBERINGS = [
    [str(n) for n in range(1, 131)],
    [f"{n:02}" for n in range(1, 41)],
    [f"{group}{mark}{n}" for mark in "-" for group in (1, 2, 11, 12) for n in range(1, 25)],
    [f"{group}.{n:02}" for group in (1, 2) for n in range(1, 25)],
    [f"{letter}{n}" for letter in ("", "A", "B") for n in range(1, 25)],
    [str(n * scale) for n in range(2024030, 2024040) for scale in (1, 10, 100)],
]


def spellings(number):
    yield from (number, f" {number} ", number.translate(WIDE), number.lower(), f"{number}号", f"No.{number}")
    if number.isdecimal():
        value = int(number)
        yield from (f"{value}", f"0{number}", f"{value:.1f}", f"{value:.2f}", f"{value},0", f"'{number}")
        yield from (f"{value:,}", f"{value:.5E}", f"{value:.10e}")
    if "." in number:
        yield str(float(number))


@settings(max_examples=200)
@given(st.data())
def test_no_spelling_of_a_number_gives_another_pupil(data):
    """Whether or not its own pupil is on the roster."""
    numbers = data.draw(st.sampled_from(NUMBERINGS))
    own, listed = Pupil(data.draw(st.sampled_from(numbers)), ""), data.draw(st.booleans())
    directory = Directory([Pupil(number, "") for number in numbers if listed or number != own.number])
    for typed in spellings(own.number):
        assert directory.writers(Essay(typed, BODY, cells={"学号": typed})) in ([], [own]), typed
        assert directory.same_as(Pupil(typed, "")) in ([], [own]), typed
        if listed:
            found = directory.in_path(f"{typed}.docx")
            assert len(found) != 1 or found == [own], typed
    assert directory.same_as(own) == [own] * listed


@settings(max_examples=400)
@given(
    st.lists(
        st.builds(
            "{}{}".format, st.sampled_from("张王高"), st.text("伟明天雨文春子一家", min_size=1, max_size=2)
        ),
        min_size=2,
        max_size=40,
        unique=True,
    ),
    st.sampled_from(["", "初二3班", "作文", "一件难忘的事", "春天 ", "3班-"]),
    st.sampled_from(["{}", "{} ", "{}_", "{}的", "（{}）"]),
    st.sampled_from(
        ["", "妈妈", "家长", "作文", "文章", "明天会更好", "雨中的伞", "春天来了", "一件小事", "家", "天 (1)"]
    ),
    st.sampled_from([str, for_taiwan, " ".join]),
)
def test_no_spelling_of_a_name_gives_another_pupil(names, before, form, after, spell):
    pupils = [Pupil("", name) for name in names]
    directory = Directory(pupils)
    for own in pupils:
        title = after.removesuffix(" (1)")
        text = f"{title}\n{BODY}" if len(title) == 1 else BODY  # or nothing tells it from part of a name
        found = directory.writers(Essay(f"{before}{form.format(spell(own.name))}{after}.docx", text))
        assert len(found) != 1 or found == [own]
        assert directory.same_as(Pupil("", spell(own.name))) == [own]
