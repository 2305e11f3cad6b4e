"""Which pages make an essay. Readings are written out here, so that no network is run."""

import pytest

from clsi.files.documents.layout import Margins
from clsi.files.essays.essay import Essay
from clsi.files.pictures.records import Page
from clsi.files.tables.pupils import Pupil
from clsi.handwriting.composing import Leaf
from clsi.handwriting.grouping import Bundle, Grouper
from clsi.handwriting.readings import Glyph, PageReading, WrittenLine
from clsi.handwriting.signatures import signature

ROSTER = [Pupil("1", "张伟"), Pupil("2", "李娜"), Pupil("3", "王子涵")]


def line(text, indent=0, shortfall=0):
    return WrittenLine([Glyph({character: 1.0}) for character in text], Margins(indent, shortfall))


TITLE, OPENING, MIDDLE, END = (
    line("春天", 7, 7),
    line("那天我们去", 2),
    line("公园里玩了"),
    line("很久。", 0, 9),
)
SHAPES = {
    "whole": [TITLE, OPENING, END],
    "first": [TITLE, OPENING],
    "rest": [MIDDLE, END],
    "bare": [OPENING, END],
}


def leaf(name, shape="whole", head=""):
    lines = SHAPES.get(shape, [])
    return Leaf(Page(name, b"."), PageReading(0, lines, [line(head)] if head else [], (), shape == "blank"))


def grouped(files, pupils=(), size=None):
    """Each file is a leaf or a list of them. It gives each essay's pages, and its first query."""
    stacks = [one if isinstance(one, list) else [one] for one in files]
    bundles = [Bundle(n, Essay(stack[0].page.name, ""), stack) for n, stack in enumerate(stacks)]
    return [
        " ".join(
            [
                *(one.page.name.removesuffix(".jpg") for one in essay.leaves),
                *(q.kind for q in essay.queries[:1]),
            ]
        )
        for essay in Grouper(pupils, size).essays(bundles)
    ]


@pytest.mark.parametrize("pupils", [(), ROSTER])
@pytest.mark.parametrize(
    "essays",
    [
        ["张伟-1 张伟-2", "李娜"],
        ["张伟 张伟(2)", "李娜1 李娜2"],
        ["张伟_第一页 张伟_第二页", "李娜正面 李娜反面"],
        ["01-1 01-2", "02-1 02-2", "03"],
        ["张伟/IMG_0007 张伟/IMG_0008", "李娜/1 李娜/2"],
        ["七1班/IMG_0001", "七1班/IMG_0002", "七1班/IMG_0003"],
        ["方老师/张伟", "方老师/李娜"],
        ["作文1", "作文2", "作文3"],
        ["1", "2", "3"],
    ],
)
def test_by_folders_and_files_names(essays, pupils):
    assert (
        grouped([leaf(f"{name}.jpg", "bare") for essay in essays for name in essay.split()], pupils) == essays
    )


def test_pages_go_by_their_numbers_and_not_by_their_names_order():
    assert grouped([leaf("张伟(2).jpg", "rest"), leaf("张伟.jpg", "first")]) == ["张伟 张伟(2)"]


def test_by_the_name_on_the_sheet():
    heads = ["姓名：张伟", "", "姓名：李娜", "班级：七1班 姓名：王子涵", "姓名：李娜"]
    shapes = ["first", "rest", "first", "whole", "rest"]
    pages = [leaf(f"IMG_{n}.jpg", *one) for n, one in enumerate(zip(shapes, heads, strict=True), 11)]
    assert grouped(pages, ROSTER) == grouped([pages], ROSTER) == ["IMG_11 IMG_12", "IMG_13 IMG_15", "IMG_14"]


def test_a_stack_is_split_by_the_number_of_pages():
    stack = [leaf(f"p{n}", shape) for n, shape in enumerate(["first", "rest", "whole", "blank"], 11)]
    assert grouped([stack], size=2) == ["p11 p12", "p13 p14"]
    assert grouped([stack[:3]], size=2) == ["p11 p12 uneven", "p13 uneven"]
    assert grouped([stack]) == ["p11 p12 p13 p14 two_titles"]


def test_the_number_of_pages_tells_that_a_folder_is_not_one_pupils():
    names = [f"{folder}/IMG_{number}" for folder in "abc" for number in (11, 12)]
    assert grouped([leaf(f"{name}.jpg") for name in names], size=1) == names


def test_an_unsure_grouping_is_queried():
    first, rest = leaf("IMG_11.jpg", "first"), leaf("IMG_12.jpg", "rest")
    assert grouped([first, rest]) == ["IMG_11 continued", "IMG_12 continues"]
    assert grouped([first, rest], size=2) == ["IMG_11 IMG_12"]
    assert grouped([leaf("IMG_11.jpg", head="姓名：张伟"), leaf("IMG_12.jpg", "bare")]) == [
        "IMG_11 IMG_12 unnamed"
    ]
    two = [leaf("张伟/1.jpg", "first", "姓名：张伟"), leaf("张伟/2.jpg", "rest", "姓名：李娜")]
    assert grouped(two) == ["张伟/1 张伟/2 two_names"]


def test_a_title_that_is_not_on_the_first_page():
    rest, first = "张伟/3fa85f6457174562", "张伟/c9bf9e57168544c8"
    assert grouped([leaf(f"{rest}.jpg", "rest"), leaf(f"{first}.jpg", "first")]) == [f"{first} {rest}"]
    assert grouped([leaf("张伟/1.jpg", "rest"), leaf("张伟/2.jpg", "first")]) == ["张伟/1 张伟/2 late_title"]
    assert grouped([[leaf("p11", "rest"), leaf("p12", "first")]], size=2) == ["p11 p12 late_title"]


def test_a_page_that_was_sent_twice_is_queried():
    lines = [line("星期六的早上，我和外婆一起去河边的菜地里摘豆角。")]
    again = [Leaf(Page(f"张伟/{n}.jpg", b"."), PageReading(0, lines, [])) for n in (2, 3)]
    assert grouped([leaf("张伟/1.jpg", "first"), *again]) == ["张伟/1 张伟/2 张伟/3 twice"]


def test_a_page_with_no_title_after_a_full_one_is_queried():
    pages = [leaf("IMG_11.jpg"), leaf("IMG_12.jpg", "bare")]
    assert grouped(pages) == ["IMG_11 continued", "IMG_12 continues"]


@pytest.mark.parametrize(
    "reading",
    [
        PageReading(0, [TITLE], [line("七（1）班李娜")]),
        PageReading(0, [TITLE], [line("李娜Date")]),
        PageReading(0, [line("2号李娜"), TITLE, OPENING], []),
        PageReading(0, [TITLE, OPENING, END, line("李娜", 12)], []),
    ],
)
def test_a_name_with_no_label(reading):
    assert signature(reading, ROSTER).name == "李娜"


def test_a_name_on_the_last_page_alone_does_not_part_it_from_the_first():
    pages = [leaf("IMG_11.jpg", "first"), leaf("IMG_12.jpg", "rest", "姓名：李娜")]
    assert grouped(pages, ROSTER) == ["IMG_11 continued", "IMG_12 continues"]


def test_the_roster_settles_a_name_among_its_readings():
    written = line("姓名：王子函学号：3")
    written.glyphs[5] = Glyph({"函": 0.9, "涵": 0.1})
    assert signature(PageReading(0, [], [written]), ROSTER) == Pupil("3", "王子涵")


@pytest.mark.parametrize(
    "head", ["姓名：班级：", "指导老师：李娜", "不得书写考生姓名应试号码", "我的同桌李娜"]
)
def test_what_is_no_signature(head):
    assert signature(leaf("a", head=head).reading, ROSTER) is None
