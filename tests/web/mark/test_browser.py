"""The real command, in Chromium."""

import io
import re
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
PATIENCE = 30_000  # milliseconds
MACHINE = 300_000  # its first check may have to build the starter model
SLIPS = "那天下午，我以经写完了作业。𠮷老师说，我们因该早点回家。我去学校，弟弟也去学校。"
DROPPED = """([name, bytes]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
}"""


@pytest.fixture
def tabs(browser):
    """Opens tabs, and fails on a script's error or a breach of the content policy."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 650}), []
    context.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)

    def open_tab(address):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        return page

    yield open_tab
    context.close()
    assert faults == []


def stored(tmp_path, query):
    with closing(sqlite3.connect(tmp_path / "clsi.book")) as db:
        return db.execute(query).fetchall()


def saved(page):
    expect(page.locator("#status")).to_have_text("已保存")


def compose(page, spelling, text):
    """As a pinyin input method does, with an Enter that belongs to the input method."""
    session = page.context.new_cdp_session(page)
    session.send("Input.imeSetComposition", {"text": spelling, "selectionStart": 0, "selectionEnd": 0})
    for key, code in (("Enter", "Enter"), ("n", "KeyN"), ("ArrowDown", "ArrowDown")):
        event = {"type": "rawKeyDown", "key": key, "code": code, "windowsVirtualKeyCode": 229}
        session.send("Input.dispatchKeyEvent", event)
    yield
    session.send("Input.insertText", {"text": text})


def type_chinese(page, spelling, text):
    list(compose(page, spelling, text))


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
    type_chinese(page, "jixunuli", "继续努力")
    page.keyboard.press("Escape")
    for _ in range(5):
        mark_and_move_on(page, str(marks[page.inner_text("#label")]))
    expect(page.locator("#progress")).to_contain_text("5 / 14")
    children = server.children(recursive=True)
    server.kill()
    _, alive = psutil.wait_procs(children, 20, lambda _: None)
    assert children and [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    expect(page.locator("#trouble")).to_contain_text("连不上")

    server = launch()
    page.goto(server.address)
    page.get_by_role("link", name="一件难忘的事").click()
    expect(page.locator("#totals")).to_contain_text("5 / 14")
    page.get_by_role("link", name="继续批改").click()
    expect(page.locator("#mark")).to_be_focused()
    for _ in range(5):
        mark_and_move_on(page, str(marks[page.inner_text("#label")]))
    expect(page.locator("#suggestion")).to_contain_text("机器建议", timeout=MACHINE)
    expect(page.locator("#mark")).to_have_value("")
    taker, marks[page.inner_text("#label")] = page.inner_text("#label"), int(page.inner_text("#suggestion b"))
    page.keyboard.press("t")
    saved(page)
    mark_and_move_on(page, "")
    for _ in range(3):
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
    packed = downloaded(page, "Word 批改稿")
    assert packed.suggested_filename == "一件难忘的事 Word 批改稿.zip"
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
    server.send_signal(signal.SIGINT)
    assert server.wait(60) == 0
    assert first.split()[1].encode() not in (tmp_path / "clsi.book").read_bytes()


@pytest.fixture
def desk(launch, tabs, tmp_path):
    """The marking page of the first of two essays that have the same slips."""
    for name, ending in (("甲.txt", "<b>完</b>"), ("乙.txt", "天黑了。")):
        (tmp_path / name).write_text(SLIPS + ending, "utf-8")
    server = launch("甲.txt", "乙.txt", "--range", 0, 60, "--prompt", "放学")
    page = tabs(server.address.replace("assignments/1", "essays/1"))
    expect(page.locator("#remarks")).to_contain_text("以 → 已", timeout=MACHINE)
    return page


def test_corrections_by_keyboard_input_method_and_mouse_can_all_be_undone(desk, tmp_path):
    page, press = desk, desk.keyboard.press
    assert "<b>完</b>" in page.inner_text("#manuscript")
    for key in ("ArrowDown", "r"):
        press(key)
    expect(page.locator("#remarks li.rejected")).to_contain_text("以 → 已")
    press("e")
    expect(page.locator("[name=found]")).to_have_value("因")
    type_chinese(page, "benying", "本应")
    expect(page.locator("#correction")).to_be_visible()
    press("Enter")
    expect(page.locator("#remarks li.own")).to_contain_text("因 → 本应")

    press("i")
    type_chinese(page, "quxuexiao", "去学校")
    for key in ("Enter", "ArrowDown", "Enter"):  # the second place
        press(key)
    type_chinese(page, "qulexuexiao", "去了学校")
    press("Enter")
    expect(page.locator("#remarks li.own")).to_have_count(2)
    page.evaluate("""() => {
        const node = [...document.querySelectorAll("#manuscript [data-start]")]
            .find((one) => one.textContent.includes("老师说")).firstChild, at = node.data.indexOf("老师说");
        getSelection().setBaseAndExtent(node, at + 2, node, at + 3);
    }""")
    page.get_by_role("button", name="添加批改").click()
    page.fill("[name=fix]", "叮嘱")
    page.fill("[name=note]", "用词更准确")
    press("Enter")
    expect(page.locator("#remarks li.own")).to_have_count(3)
    said, gap = SLIPS.index("说"), SLIPS.rindex("学校")
    assert stored(tmp_path, "SELECT start, stop, suggested, type FROM correction ORDER BY start") == [
        (said, said + 1, "叮嘱", "word"),
        (SLIPS.index("因"), SLIPS.index("该"), "本应", "word"),
        (gap, gap, "了", "missing"),
    ]

    page.focus("#comment")
    press("Control+a")
    for _ in compose(page, "xiedehao", "写得好"):
        page.wait_for_timeout(1500)  # longer than the pause before a save, and than that between refreshes
        assert stored(tmp_path, "SELECT count(comment) FROM marking") == [(0,)]
    saved(page)
    assert stored(tmp_path, "SELECT comment FROM marking WHERE essay = 1") == [("写得好",)]

    press("Alt+m")
    page.keyboard.type("61")
    press("Enter")
    expect(page.locator("#refusal")).to_contain_text("0 到 60")
    expect(page.locator("#mark")).to_have_value("61")
    press("Control+a")
    type_chinese(page, "45", "４５。５")
    assert page.url.endswith("/essays/1")
    mark_and_move_on(page, "")
    assert stored(tmp_path, "SELECT mark FROM marking ORDER BY essay") == [(45.5,), (None,)]
    expect(page.locator("#remarks summary")).to_contain_text("已略去 1 处")
    assert "已" not in page.inner_text("#manuscript")

    for version in range(7, 13):
        press("Control+z")
        while stored(tmp_path, "SELECT version FROM marking WHERE essay = 1") != [(version,)]:
            page.wait_for_timeout(20)
        expect(page.locator("#status")).to_have_text("已撤销")
    page.wait_for_url("**/essays/1")
    assert stored(tmp_path, "SELECT mark, comment FROM marking WHERE essay = 1") == [(None, None)]
    assert stored(tmp_path, "SELECT count(decision), (SELECT count(*) FROM correction) FROM finding") == [
        (0, 0)
    ]
    press("Control+y")
    expect(page.locator("#remarks li.rejected")).to_have_count(1)


def test_neither_a_second_tab_nor_a_failed_save_loses_work_in_silence(desk, tabs, tmp_path):
    one, two = desk, tabs(desk.url)
    one.fill("#comment", "第一个标签页")
    saved(one)
    two.fill("#mark", "50")
    two.keyboard.press("Enter")
    expect(two.locator("#conflict")).to_be_visible()
    expect(two.locator("#status")).to_have_text("未保存")
    assert stored(tmp_path, "SELECT mark, comment FROM marking WHERE essay = 1") == [(None, "第一个标签页")]
    two.get_by_role("button", name="仍然保存我的改动").click()
    saved(two)
    expect(two.locator("#comment")).to_have_value("第一个标签页")
    one.get_by_role("button", name="载入那边的改动").click()
    expect(one.locator("#mark")).to_have_value("50")
    expect(one.get_by_role("button", name=re.compile("^撤销"))).to_be_disabled()
    two.close()

    (tmp_path / "clsi.book").rename(tmp_path / "elsewhere")
    one.fill("#mark", "52")
    one.keyboard.press("Enter")
    expect(one.locator("#failure")).to_contain_text("打不开")
    expect(one.locator("#status")).to_have_text("未保存")
    assert one.url.endswith("/essays/1")
    (tmp_path / "elsewhere").rename(tmp_path / "clsi.book")
    one.locator("#failure").get_by_role("button", name="重试").click()
    saved(one)
    expect(one.locator("#failure")).to_be_hidden()
    assert stored(tmp_path, "SELECT mark, comment FROM marking WHERE essay = 1") == [(52, "第一个标签页")]
