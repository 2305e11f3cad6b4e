"""Marking on the picture of a handwritten essay."""

import pytest
from drawn_pages import FONT, saved, squared, write

pytestmark = pytest.mark.skipif(not FONT.exists(), reason="fonts-lxgw-wenkai is not installed")


def test_she_settles_the_unsure_characters_and_corrects_on_the_picture(teacher, served, tabs):
    from playwright.sync_api import expect

    sheet = squared("写作业\n那天下午，我写完了作业，就去找同学打球。", rows=4, gap=30)
    write(sheet, (100 + 8 * 60 - 5, 235), "以经", 26, anchor="lm")  # between the rows, and so unsure
    teacher.create({"王子涵.jpg": saved(sheet)})
    teacher.think()
    page = tabs(f"{served.address}/essays/1")
    expect(page.locator("[data-layer=unsure] rect")).to_have_count(2)
    expect(page.locator("#remarks li.is-correction")).to_have_count(0)
    for key in ("v", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("[data-layer=unsure] rect")).to_have_count(0)
    expect(page.locator("#status")).to_have_text("已保存")
    teacher.think()
    expect(page.locator("#own-pages .pen text")).to_contain_text(["已"])

    box = page.locator("#own-pages svg").bounding_box()
    scale = box["width"] / sheet.width
    for column, press in ((3, page.mouse.down), (4, page.mouse.up)):
        page.mouse.move(box["x"] + scale * (130 + 60 * column), box["y"] + scale * (190 + 2 * 90))
        press()
    page.keyboard.press("i")
    expect(page.locator("#finding [name=found]")).to_have_value("打球")
    page.keyboard.insert_text("下棋")
    page.keyboard.press("Enter")
    expect(page.locator("#own-pages .pen text")).to_contain_text(["已", "2下棋"])
