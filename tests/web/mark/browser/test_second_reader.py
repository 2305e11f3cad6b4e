"""From the setting to a point of the reader's in her comment."""

import runpy
from pathlib import Path

server = runpy.run_path(str(Path(__file__).parents[3] / "reader" / "conftest.py"))["server"]


def test_she_tests_the_reader_and_takes_one_of_its_points(teacher, served, tabs, server):
    from playwright.sync_api import expect

    teacher.create({"张伟.txt": "昨天下午，我和妈妈去公园。我们玩了在湖边，一直到天黑才回家。"})
    teacher.think()
    server.sentences = [("我们玩了在湖边，", "我们在湖边玩了，")]
    server.points = {"strength": ("我们玩了", "写了<b>做的事</b>。"), "next_step": ("才回家", "写一写心情。")}
    page = tabs(f"{served.address}/")
    page.click("#to-reader")
    page.fill("[name=url]", server.url.removeprefix("http://"))
    page.click("#test")
    expect(page.locator("#outcome")).to_contain_text("测试通过")
    page.press("[name=url]", "Enter")
    expect(page.locator("#outcome")).to_contain_text("已保存")

    page.goto(f"{served.address}/essays/1")
    expect(page.locator("#content")).to_contain_text("写了<b>做的事</b>")
    expect(page.locator("#remarks .tentative", has_text="在湖边玩了")).to_be_visible()
    page.locator("#content button").last.dblclick()
    expect(page.locator("#content button").last).to_be_disabled()
    expect(page.locator("#status")).to_have_attribute("data-state", "saved")
    comment = teacher.view(1)["work"]["comment"]
    assert comment.count("下一步：写一写心情。") == 1 and "做的事" not in comment
    teacher.site.reader.choose(None)
