"""The real command, in Chromium."""

import io
import signal
import sqlite3
import zipfile
from contextlib import closing

import docx
import openpyxl
import psutil
import pytest

from clsi import Scorer

expect = pytest.importorskip("playwright.sync_api").expect
MACHINE = 300_000  # milliseconds; its first check may have to build the starter model
DROPPED = """([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
}"""


def stored(tmp_path, query):
    with closing(sqlite3.connect(tmp_path / "clsi.book")) as db:
        return db.execute(query).fetchall()


def saved(page):
    expect(page.locator("#status")).to_have_text("已保存")


def mark_and_move_on(page, keys):
    address = page.url
    page.keyboard.type(keys)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: url != address)


def downloaded(page, label):
    with page.expect_download(timeout=MACHINE) as download:
        page.get_by_role("link", name=label).click()
    return download.value


def test_a_whole_assignment_through_a_kill_and_a_restart(launch, tabs, tmp_path, marked, names, roster, word):
    texts, scores = (column[::3][:14] for column in marked)
    files = {f"{n + 1:02}{names[n]}.docx": word(text) for n, text in enumerate(texts[:12])}
    files |= {"新建文档.docx": word(texts[12]), f"14{names[13]}.docx": b"PK\x03\x04 cut short"}
    marks = dict(zip((f"{n + 1:02} {name}" for n, name in enumerate(names)), scores, strict=False))
    server = launch()
    page = tabs(server.address)
    uploads = [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    page.set_input_files("[name=essays]", uploads[1:])
    dropped = page.evaluate_handle(DROPPED, [uploads[0]["name"], list(uploads[0]["buffer"])])
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})
    page.set_input_files("[name=roster]", {"name": "七（1）班.csv", "mimeType": "", "buffer": roster})
    page.fill("[name=title]", "一件难忘的事")
    page.fill("[name=high]", "６")
    page.get_by_role("button", name="导入作文").click()
    page.get_by_role("button", name="下一步").click()
    expect(page.locator("#roster")).to_contain_text("16 名学生")
    page.get_by_role("button", name="确认导入").click()

    loose_ends = page.locator("#put-right li")
    expect(loose_ends).to_have_count(2)
    loose_ends.first.locator("textarea").fill(texts[13])
    loose_ends.first.get_by_role("button", name="保存").click()
    expect(loose_ends).to_have_count(1)
    loose_ends.locator("select").select_option(label=f"13 {names[12]}")
    loose_ends.get_by_role("button", name="保存").click()
    expect(loose_ends).to_have_count(0)
    expect(page.locator("#absent")).to_contain_text(f"15 {names[14]}、16 {names[15]}")
    expect(page.locator("#machine")).to_contain_text("再评 10 篇", timeout=MACHINE)
    assert stored(tmp_path, "SELECT count(score) FROM suggestion") == [(0,)]

    page.get_by_role("link", name="开始批改").click()
    expect(page.locator("#mark")).to_be_focused()
    first = page.inner_text("#label")
    page.keyboard.press("c")
    page.keyboard.press("Control+a")
    page.keyboard.insert_text("继续努力")
    page.keyboard.press("Escape")
    for _ in range(5):
        mark_and_move_on(page, str(marks[page.inner_text("#label")]))
    expect(page.locator("#progress")).to_contain_text("5 / 14")
    expect(page.locator("#unsaved")).to_be_hidden()
    children = server.children(recursive=True)
    server.kill()
    _, alive = psutil.wait_procs(children, 20, lambda _: None)
    assert children and [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    expect(page.locator("#trouble")).to_contain_text("连不上")

    page.keyboard.type(str(marks[page.inner_text("#label")]))
    page.keyboard.press("ArrowDown")
    page.keyboard.press("c")
    expect(page.locator("#unsaved")).to_contain_text("1 处改动未保存")

    server = launch()
    saved(page)
    page.goto(server.address)
    page.get_by_role("link", name="一件难忘的事").click()
    expect(page.locator("#totals")).to_contain_text("6 / 14")
    page.get_by_role("link", name="继续批改").click()
    expect(page.locator("#mark")).to_be_focused()
    for _ in range(4):
        mark_and_move_on(page, str(marks[page.inner_text("#label")]))
    expect(page.locator("#suggestion")).to_contain_text("机器建议", timeout=MACHINE)
    expect(page.locator("#mark")).to_have_value("")
    expect(page.locator("#suggestion")).to_contain_text("还没有证明可靠")
    taker, marks[page.inner_text("#label")] = page.inner_text("#label"), int(page.inner_text("#suggestion b"))
    page.keyboard.press("t")
    saved(page)
    mark_and_move_on(page, "")
    for _ in range(3):
        expect(page.locator("#suggestion")).to_contain_text("还没有证明可靠")
        mark_and_move_on(page, str(marks[page.inner_text("#label")]))
    expect(page.locator("#go")).to_contain_text("已全部批完")
    expect(page.locator("#machine")).to_contain_text("亲自评的 13 篇", timeout=MACHINE)
    expect(page.locator("#machine .record")).to_contain_text("3 篇")

    book = openpyxl.load_workbook(io.BytesIO(downloaded(page, "成绩表").path().read_bytes()))
    rows = {f"{row[0]} {row[1]}": row for row in list(book.active.values)[1:]}
    assert [label.split()[1] for label in rows] == names
    assert {label: row[2] for label, row in rows.items() if row[2]} == marks
    assert (rows[taker][3], rows[f"16 {names[15]}"][3], rows[first][6]) == (
        "采纳机器建议",
        "未交",
        "继续努力",
    )
    packed = downloaded(page, "批改稿")
    assert packed.suggested_filename == "七（1）班 一件难忘的事 批改稿.zip"
    with zipfile.ZipFile(packed.path()) as archive:
        assert archive.namelist()[:-1] == [f"{label}.docx" for label in marks]
        assert "继续努力" in docx.Document(archive.open(f"{first}.docx")).element.xml
    assert len(Scorer.load(downloaded(page, "评分模型").path()).predict(texts)) == 14

    page.get_by_role("link", name="七（1）班").click()
    expect(page.locator(".trend")).to_have_count(2)
    page.get_by_role("link", name=first).click()
    page.click("#settings summary")
    page.get_by_role("button", name="删除这名学生", exact=True).click()
    expect(page.locator("#roll tbody tr")).to_have_count(15)
    page.get_by_role("link", name="最近的改动").click()
    page.get_by_role("button", name="彻底清除").click()
    expect(page.locator("#changes form")).to_have_count(0)
    server.send_signal(signal.SIGINT)
    assert server.wait(60) == 0
    assert first.split()[1].encode() not in (tmp_path / "clsi.book").read_bytes()
