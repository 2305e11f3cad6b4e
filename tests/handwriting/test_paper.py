"""Pages of many kinds, each of which must give its essay and nothing else."""

import itertools

import pytest
from drawn_pages import GREEN, PEN, RED, photographed, plain_vertical, ruled, squared, write
from PIL import Image, ImageChops, ImageDraw, ImageOps

TEXT = (
    "摘豆角\n星期六的早上，我和外婆一起去河边的菜地里摘豆角。太阳刚刚升起来。\n"
    "外婆教我用手轻轻一拧，篮子慢慢地满了起来。"
)
TRADITIONAL = (
    "摘豆角\n星期六的早上，我和外婆一起去河邊的菜地裡摘豆角。太陽剛剛升起來。\n"
    "外婆說：「輕輕一擰就好。」籃子慢慢地滿了起來。"
)
SIDE, PITCH = 60, 74  # of `squared`


def square(row, column):
    return 100 + SIDE * (column + 0.5), 160 + PITCH * row + SIDE / 2


def with_dotted_crosses(page):
    draw = ImageDraw.Draw(guides := Image.new("RGB", page.size, "white"))
    for row, column, step in itertools.product(range(7), range(16), range(-28, 28, 8)):
        x, y = square(row, column)
        draw.line((x + step, y, x + step + 4, y), GREEN, 2)
        draw.line((x, y + step, x, y + step + 4), GREEN, 2)
    return ImageChops.darker(page, guides)


def on_graph_paper(page):
    draw = ImageDraw.Draw(squares := Image.new("RGB", page.size, "white"))
    for at in range(0, max(page.size), 31):
        draw.line((at, 0, at, page.height), (170, 190, 210))
        draw.line((0, at, page.width, at), (170, 190, 210))
    return ImageChops.darker(page, squares)


def with_print(page, place, lines, size):
    for number, line in enumerate(lines):
        write(page, (place[0], place[1] + 1.5 * size * number), line, size, "black", "lm")
    return page


def widened(page, left=0, top=0, right=0):
    return ImageOps.expand(page, (left, top, right, 0), "white")


def with_faint_crosses():
    page = squared(TEXT, 10, 9, gap=0, side=100, rules="black")
    draw = ImageDraw.Draw(guides := Image.new("RGB", page.size, "white"))
    for at in range(50, 1000, 100):
        draw.line((100 + at, 160, 100 + at, 1060), (200, 200, 200), 2)
        draw.line((100, min(160 + at, 1010), 1100, min(160 + at, 1010)), (200, 200, 200), 2)
    return ImageChops.darker(page, guides)


def beside(*pages):
    both = Image.new("RGB", (sum(page.width for page in pages), max(page.height for page in pages)), "white")
    for at, page in enumerate(pages):
        both.paste(page, (sum(before.width for before in pages[:at]), 0))
    return both


def part(page, start, end):
    return page.crop((round(start * page.width), 0, round(end * page.width), page.height))


def in_glare(first, last):
    page, rows = squared(TEXT), (0, 160 + first * PITCH - 4, 1160, 160 + (last + 1) * PITCH - 8)
    page.paste(squared(TEXT, rules="white").crop(rows), rows)
    return page


def shining_through(page, back):
    return ImageChops.multiply(
        page, Image.blend(Image.new("RGB", page.size, "white"), ImageOps.mirror(back), 0.27)
    )


OTHER = "\n" + "山上有一座小屋，屋前种着几棵树。秋天一到，树叶就黄了，落在地上。" * 4
TASK = [
    "生活中总有一些小事让人难忘，回想起来，",
    "心里便暖暖的。请以一件小事为话题，写一篇",
    "文章，说说你的经历。",
]
BOOK = ["山上有一座小屋，屋前种着几棵树。", "秋天一到，树叶就黄了，落在地上。"] * 3
PAGES = {
    "a facing page of squares": lambda: beside(part(squared(OTHER), 0.6, 1), squared(TEXT)),
    "a facing page of lines": lambda: beside(part(ruled(OTHER), 0.42, 1), ruled(TEXT)),
    "glare on the first rows": lambda: in_glare(0, 1),
    "glare on a middle row": lambda: in_glare(2, 2),
    "the back shows through": lambda: shining_through(ruled(TEXT), ruled(OTHER)),
    "a comment in black": lambda: with_print(
        ruled(TEXT), (100, 690), ["教师评语：", "写得很生动，继续努力。"], 44
    ),
    "a book's cover far below": lambda: with_print(
        ruled(TEXT, rows=14), (0, 1230), ["义务教育教科书语文"], 48
    ),
    "a school's name as large as the squares": lambda: with_print(
        squared(TEXT), (100, 90), ["实验中学语文组"], 60
    ),
    "solid crosses": with_faint_crosses,
    "a task as large as the writing": lambda: with_print(widened(ruled(TEXT), top=160), (100, 60), TASK, 42),
    "a motto under the squares": lambda: with_print(
        squared(TEXT, rows=6), (100, 640), ["好好学习天天向上"], 28
    ),
    "a book behind the squares": lambda: with_print(widened(squared(TEXT), right=600), (1200, 200), BOOK, 34),
    "a book's edge beside lines": lambda: with_print(widened(ruled(TEXT), right=60), (1060, 180), BOOK, 30),
    "pencil between black rules": lambda: photographed(squared(TEXT, rules="black", pen=(150, 150, 150)), 4),
    "dotted crosses": lambda: photographed(with_dotted_crosses(squared(TEXT, rows=7)), 5),
    "graph paper": lambda: on_graph_paper(ruled(TEXT)),
    "vertical on plain paper": lambda: plain_vertical(TEXT),
    "strips between rows": lambda: squared(TEXT, rows=7),
    "black rules and no strips": lambda: squared(TEXT, rows=7, gap=0, rules="black"),
    "a phone's photograph": lambda: photographed(squared(TEXT, rules=RED)),
    "upside down": lambda: squared(TEXT, rows=7, gap=0).rotate(180),
    "on its side": lambda: photographed(squared(TEXT), 1).rotate(90, expand=True),
    "askew": lambda: squared(TEXT, rows=7).rotate(25, Image.BICUBIC, True, fillcolor="grey"),
    "two grids": lambda: squared(TEXT, 10, 5, blocks=2),
    "two grids a square apart": lambda: squared(TEXT, 10, 5, blocks=2, gutter=SIDE),
    "vertical": lambda: squared(TEXT, vertical=True, rows=8),
    "vertical with no strips, on its side": lambda: squared(TEXT, vertical=True, gap=0).rotate(
        -90, expand=True
    ),
    "lined": lambda: photographed(ruled(TEXT), 2),
    "lined, upside down": lambda: ruled(TEXT).rotate(180),
    "lined, on its side": lambda: ruled(TEXT).rotate(90, expand=True),
    "lined, in two columns": lambda: ruled(TEXT, 12, 3, blocks=2),
    "a printed heading": lambda: squared(TEXT, rows=7, head="实验中学作文纸    班级：    姓名："),
    "a printed heading over lines": lambda: ruled(TEXT, head="姓名：张伟  班级：七年级二班"),
}


@pytest.mark.parametrize("kind", PAGES)
def test_the_essay_is_read_in_its_paragraphs(transcribe, kind):
    [essay] = transcribe({"a.jpg": PAGES[kind]()})
    assert (essay["text"], essay["flags"]) == (TEXT, [])


def test_a_name_across_the_top_of_vertical_writing(transcribe, tmp_path):
    (tmp_path / "roster.csv").write_text("学号,姓名\n1,张伟\n2,李娜\n", "utf-8")
    page = squared(TEXT, vertical=True, rows=8, head="姓名：李娜")
    [essay] = transcribe({"a.jpg": page}, "--roster", "roster.csv")
    assert (essay["text"], essay["name"]) == (TEXT, "李娜")


def test_a_character_that_the_recogniser_passes_over_leaves_a_doubt(transcribe):
    page = ruled(TEXT.replace("河边", " 边"))
    draw, x, y = ImageDraw.Draw(page), 100 + 44 * 15, 200 + 72 - 28
    for step in (8, 18, 28, 36):
        draw.arc((x + step - 6, y - 8, x + step + 4, y + 8), 200, 80, PEN, 2)
    [essay] = transcribe({"a.jpg": page})
    assert any(abs(span["end"] - TEXT.index("河")) <= 1 for span in essay["unsure"])


def test_a_few_words_in_a_second_column(transcribe):
    text = TEXT[: TEXT.index("起来")] + "起来，我们就出发了，一路上说说笑笑的心里真快乐啊。"
    assert transcribe({"a.jpg": ruled(text, 16, 4, blocks=2)})[0]["text"] == text


def test_traditional_characters_stay(transcribe):
    assert transcribe({"a.jpg": squared(TRADITIONAL, rows=7)})[0]["text"] == TRADITIONAL


def test_red_ink_and_counters_are_left_out(transcribe):
    page = squared(TEXT, rows=7)
    write(page, square(6, 8), "写得很生动，继续努力", 46, RED)
    ImageDraw.Draw(page).ellipse((*square(0.6, 3.4), *square(1.5, 6.6)), outline=RED, width=4)
    write(page, (square(0, 9)[0], 160 + 2 * PITCH - 7), "100字", 13, "black")
    write(page, square(2, 16.3), "200", 24, "black")
    assert transcribe({"a.jpg": page})[0]["text"] == TEXT


def test_red_ink_alone_is_an_essay_only_if_it_is_long(transcribe):
    comment, essay = transcribe(
        {
            "a.jpg": squared("\n写得很生动，结尾还可以再具体一些。", pen=RED),
            "b.jpg": squared(OTHER, rules="black", pen=RED),
        }
    )
    assert (comment["text"], essay["text"]) == ("", OTHER.strip())


def test_a_sheet_that_is_half_covered_is_left_out_and_asked_about(transcribe):
    [essay] = transcribe({"a.jpg": widened(beside(squared(TEXT), part(squared(OTHER), 0.5, 1)), right=200)})
    assert (essay["text"], essay["flags"]) == (TEXT, ["pages_in_doubt"])


def test_struck_words_are_left_out_and_listed(transcribe):
    page = squared(TEXT.replace("去河边", "去学校的河边"), rows=7)
    ImageDraw.Draw(page).line((*square(2, -0.4), *square(2.04, 2.4)), PEN, 3)
    [essay] = transcribe({"a.jpg": page})
    assert essay["text"] == TEXT
    assert len(essay["left_out"]) == 1


def test_words_above_a_line_go_into_it(transcribe):
    text = TEXT.replace("起来。\n", "起来，叶子上还挂着亮晶晶的露水，空气里有一股泥土的香味。\n").replace(
        "慢慢地", "就"
    )
    page = ruled(text.replace("轻轻", ""), rows=7, step=96)
    write(page, (100 + 44 * 8, 200 + 4 * 96 - 72), "轻轻", 26)
    [essay] = transcribe({"a.jpg": page})
    assert essay["text"] == text
    assert "轻轻" in [text[span["start"] : span["end"]] for span in essay["unsure"]]


def test_a_character_that_is_crossed_out_is_not_passed_as_sure(transcribe):
    page = squared(TEXT.replace("去河边", "去到河边"), rows=7)
    for lean in (0.42, -0.42):
        ImageDraw.Draw(page).line((*square(1.66, -lean), *square(2.34, lean)), PEN, 3)
    [essay] = transcribe({"a.jpg": page})
    unsure = {at for span in essay["unsure"] for at in range(span["start"], span["end"])}
    assert "".join(one for at, one in enumerate(essay["text"]) if at not in unsure).count("到") == 0


def test_a_column_whose_rules_are_lost_is_not_dropped_in_silence(transcribe):
    page = squared(TEXT, rows=7, rules=RED)
    page.paste(squared(TEXT, rows=7, rules="white").crop((1003, 0, *page.size)), (1003, 0))
    [essay] = transcribe({"a.jpg": page})
    assert len(essay["text"]) == len(TEXT)


def test_struck_words_on_lined_paper(transcribe):
    page = ruled(TEXT.replace("星期六", "星期六有一天"))
    ImageDraw.Draw(page).line((100 + 44 * 5, 244, 100 + 44 * 8, 246), PEN, 3)
    assert transcribe({"a.jpg": page})[0]["text"] == TEXT


def test_sentences_beside_the_grid_are_not_left_out_in_silence(transcribe):
    page = squared(TEXT, rows=7)
    write(page, (100, 90), "我们走了很久，才走到河边，天已经大亮了。", 48, anchor="lm")
    [essay] = transcribe({"a.jpg": page})
    assert (essay["text"], essay["flags"]) == (TEXT, ["pages_in_doubt"])


def test_words_between_the_rows_go_in_their_place_as_unsure(transcribe):
    page = squared(TEXT.replace("河边的", ""), rows=7, gap=30)
    write(page, (100, 160 + 2 * 90 - 15), "河边的", 26, anchor="lm")
    [essay] = transcribe({"a.jpg": page})
    assert essay["text"] == TEXT
    assert [TEXT[span["start"] : span["end"]] for span in essay["unsure"]] == ["河边的"]


def test_a_title_above_the_grid_and_a_line_below_it(transcribe):
    title, body = TEXT.split("\n", 1)
    page = squared("\n" + body, rows=4, head=f"题目：{title}")
    write(page, (100, 160 + 4 * PITCH + 25), "慢地满了起来。", 44, anchor="lm")
    assert transcribe({"a.jpg": page})[0]["text"] == TEXT


def test_what_is_no_essay_gets_a_message_and_the_rest_go_on(transcribe):
    whole = squared(TEXT, rows=7)
    files = {
        "blank.jpg": photographed(squared("")),
        "cut.jpg": b"\xff\xd8\xff\xe0" + bytes(100),
        "essay.jpg": whole,
        "sunset.jpg": Image.effect_mandelbrot((900, 700), (-1, -0.5, 0, 0.5), 60).convert("RGB"),
        "thin.jpg": Image.new("RGB", (3000, 2)),
    }
    blank, cut, essay, sunset, thin = transcribe(files)
    assert essay["text"] == TEXT
    assert "a blank page" in blank["reasons"][0] and "it is damaged" in cut["reasons"][0]
    assert "no Chinese essay" in sunset["reasons"][0] and thin["flags"] == ["unreadable"]
