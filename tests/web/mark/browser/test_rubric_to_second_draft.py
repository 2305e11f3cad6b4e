"""One class, from a rubric through marking and slides to a second draft."""

import zipfile

import docx
import pytest
from pptx import Presentation

from clsi.marking.rubrics.rubric import Rubric
from clsi.web.book.rubrics import set_rubric

expect = pytest.importorskip("playwright.sync_api").expect

FIRST = "《放学》\n那天下午，我以经写完了作业。老师说，我们因该早点回家。\n弯弯的月亮像一只小船，挂在天上。"
SECOND = FIRST.replace("以经", "已经") + "\n回到家，我高心极了。"
OTHERS = ["操场上大约有十个左右的同学在跑步。", "妈妈在厨房里做饭。", "爷爷每天早上去公园。"]


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    return download.value.path()


def keys(page, *presses):
    for one in presses:
        page.keyboard.type(one) if one[0].isdigit() else page.keyboard.press(one)


def test_from_a_rubric_to_a_second_draft(teacher, served, tabs, names, roster, tmp_path):
    texts = dict(zip(names, [FIRST, *OTHERS], strict=False))
    teacher.create({f"{name}.txt": text for name, text in texts.items()}, roster=roster)
    teacher.think()
    with teacher.book.writing() as db:
        db.execute("UPDATE essay SET rank = id")
    page = tabs(f"{served.address}/assignments/1")
    page.click("#to-rubric")
    page.get_by_role("link", name="高考").click()
    expect(page.locator("#full")).to_have_text("60")
    page.fill("[name='short.under']", "60")
    page.fill("[name='short.every']", "20")
    page.locator("[name='bands.from']").first.fill("70")
    page.get_by_role("button", name="使用这个评分标准").click()
    expect(page.locator(".error")).to_contain_text("超过了满分 60")
    page.locator("[name='bands.from']").first.fill("54")
    page.get_by_role("button", name="使用这个评分标准").click()
    page.click("#go a")

    # By keyboard, with a slip. Two wrong characters cost two points.
    expect(page.locator("#deductions")).to_contain_text("以→已、因→应")
    keys(page, "81", "Enter")
    expect(page.locator("#refusal")).to_contain_text("0 到 20")
    keys(page, "18", "Enter", "19", "Enter", "19", "s", "Enter")
    expect(page.locator("#label")).to_contain_text(names[1])
    keys(page, "p")
    expect(page.locator("#mark")).to_have_value("54")
    expect(page.locator("#bands [aria-pressed=true]")).to_have_text("一类文")
    page.locator("#remarks li", has_text="因").locator("[data-action=reject]").click()
    expect(page.locator("#mark")).to_have_value("55")
    keys(page, "u")
    expect(page.locator("#mark")).to_have_value("54")
    page.click("[data-action=next]")

    # By mouse: 15 + 15 + 10, less 2 for its length, with no title waived. Then a band, and a mark in it.
    for trait, picks in enumerate([(10, 15), (10, 15), (10,)]):
        page.locator("[data-action=onward]" if trait else "[data-trait]").first.click()
        expect(page.locator("[data-trait]").nth(trait)).to_be_focused()
        for row, value in enumerate(picks):
            page.locator("#trait-pad p").nth(row).locator(f"[value='{value}']").click()
    expect(page.locator("#mark")).to_have_value("36")
    page.click("#remarks [data-action=accept]")
    page.click("#deductions [value=no_title]")
    expect(page.locator("#mark")).to_have_value("38")
    page.click("[data-action=onward]")
    expect(page.locator("#label")).to_contain_text(names[2])
    page.locator("#bands").get_by_text("三类文").click()
    page.click("#bands [data-action=pick][value='45']")
    expect(page.locator("#sum")).to_contain_text("不再另外扣分")
    page.click("#overview")
    expect(page.locator("#lesson-files")).to_be_visible()
    assert teacher.sql("SELECT mark FROM marking ORDER BY essay") == [(54,), (38,), (45,), (None,)]

    slides = Presentation(downloaded(page, "讲评课件").open("rb")).slides
    shown = ["\n".join(one.text_frame.text for one in slide.shapes if one.has_text_frame) for slide in slides]
    assert [names[0] in words for words in shown] == [False] * (len(shown) - 1) + [True]
    assert "我已经写完了作业" in shown[-1] and any(OTHERS[0] in words for words in shown)
    assert "54 / 60" in docx.Document(downloaded(page, "评语条")).tables[0].cell(0, 0).text

    page.get_by_role("button", name="收二稿").click()
    expect(page.locator("h1")).to_contain_text("二稿")
    (tmp_path / f"{names[0]}.txt").write_text(SECOND, "utf-8")
    page.set_input_files("#more [name=essays]", tmp_path / f"{names[0]}.txt")
    page.click("#more .main")
    page.click("#plan .main")
    expect(page.locator("#go a")).to_be_visible()
    teacher.think(2)
    page.click("#go a")
    told = [
        "已经改对（1 处）：我【以 → 已】经写完",
        "还没有改（1 处）：我们【因 → 应】该早点",
        "这一稿新出现的（1 处）：我高【心 → 兴】极了",
    ]
    expect(page.locator("#revision p")).to_contain_text(told)
    page.click("#beside summary")
    expect(page.locator("#two-drafts ins")).to_have_text(["已", "回到家，我高心极了。"])
    keys(page, "19", "Enter", "19", "Enter", "19", "Enter")
    with zipfile.ZipFile(downloaded(page, "批改稿")) as archive:
        handed_back = [one.text for one in docx.Document(archive.open(archive.namelist()[0])).paragraphs]
    assert set(told) < set(handed_back)
    page.click("#trail a")
    expect(page.locator("#rows tr").first).to_contain_text("54 → 55 一类文")


def test_a_suggestion_that_she_takes_fills_in_the_traits(teacher, served, tabs):
    teacher.create({"a.txt": OTHERS[1]}, high="50")
    with teacher.book.writing() as db:
        set_rubric(db, 1, Rubric.of({"traits": [{"name": name, "full": 25} for name in ("内容", "表达")]}))
    teacher.think()
    with teacher.book.writing() as db:
        db.execute(
            "UPDATE suggestion SET score = 38, low = 30, high = 45, traits = ?", ['{"内容": 20, "表达": 18}']
        )
    page = tabs(f"{served.address}/essays/1")
    page.click("[data-action=take]")
    expect(page.locator("[data-trait]").last).to_have_value("18")
    expect(page.locator("#mark")).to_have_value("38")
